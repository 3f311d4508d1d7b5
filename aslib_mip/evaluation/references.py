"""The costs that a selector is compared with. None of the references pays for features."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from aslib_mip.scoring.costs import Floats
from aslib_mip.scoring.measures import Measure
from aslib_mip.scoring.portfolios import find_best_portfolios
from aslib_mip.scoring.splits import Fold


@dataclass(frozen=True)
class References:
    """The references' costs, with a row for each test of an instance in the order of the folds.

    Attributes
    ----------
    single_best_algorithms : list of int
        For each fold, the algorithm with the best score on its training instances.
    best_fixed : ndarray of shape (tests, sizes)
        The fixed portfolio of each size with the best score on the fold's training instances.
    oracle : ndarray of shape (tests,)
        The best algorithm for each instance.
    default : ndarray of shape (tests,)
        The default algorithm; NaN if there is none.
    """

    single_best_algorithms: list[int]
    best_fixed: Floats
    oracle: Floats
    default: Floats

    @property
    def single_best(self) -> Floats:
        """The best fixed portfolio of size 1."""
        return self.best_fixed[:, 0]

    def repeat(self, count: int) -> References:
        """The references of the same folds, ``count`` times in a row."""
        arrays = (np.concatenate([array] * count) for array in (self.best_fixed, self.oracle, self.default))
        return References(self.single_best_algorithms * count, *arrays)


def compute_references(
    costs: Floats, folds: Sequence[Fold], measure: Measure, max_size: int, default_algorithm: int | None
) -> References:
    """Compute the references from ``costs``, which is instances x algorithms."""
    single_best_algorithms, best_fixed = [], []
    for fold in folds:
        fold_portfolios = find_best_portfolios(costs[fold.train], measure, max_size)
        single_best_algorithms.append(fold_portfolios[0][0])
        best_fixed.append(np.column_stack([costs[fold.test][:, members].min(axis=1) for members in fold_portfolios]))
    test_costs = costs[np.concatenate([fold.test for fold in folds])]
    return References(
        single_best_algorithms,
        best_fixed=np.concatenate(best_fixed),
        oracle=test_costs.min(axis=1),
        default=np.full(len(test_costs), np.nan) if default_algorithm is None else test_costs[:, default_algorithm],
    )
