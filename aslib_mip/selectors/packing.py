"""The base class of estimators that predict from packed arrays."""

from typing import Any, override

from sklearn.base import BaseEstimator


class PackedEstimator[T](BaseEstimator):
    """An estimator whose ``fit`` sets ``packed_`` to the result of ``_pack``.

    A scikit-learn estimator needs about 0.1 ms for each call, which for an ensemble of hundreds exceeds the free
    prediction time. ``packed_`` holds their parameters as arrays. It is not saved, but derived again on loading.
    """

    packed_: T

    def _pack(self) -> T:
        raise NotImplementedError

    @override
    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in super().__getstate__().items() if name != "packed_"}

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(state)
        if any(name.endswith("_") for name in state):
            self.packed_ = self._pack()
