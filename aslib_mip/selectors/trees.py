"""Fitted decision trees in one set of arrays, which predict together."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from scipy.sparse import csr_array
from sklearn.base import BaseEstimator
lazy from sklearn.ensemble import AdaBoostRegressor, ExtraTreesRegressor, RandomForestRegressor
lazy from sklearn.multioutput import MultiOutputRegressor

from aslib_mip.scoring.costs import Floats, Indices
from aslib_mip.selectors.bagging import BaggedTrees

type Predictor = Callable[[Floats], Floats]

_MAX_BATCH_ELEMENTS = 2**16


@dataclass(frozen=True)
class PackedTrees:
    """The nodes of many trees. A leaf has a negative feature index.

    ``children`` is 2 x nodes, left and then right, and ``values`` is nodes x outputs.
    """

    roots: Indices
    features: Indices
    thresholds: Floats
    children: Indices
    values: Floats

    @classmethod
    def from_estimators(cls, estimators: Sequence[BaseEstimator]) -> Self:
        """Pack scikit-learn trees. The outputs of a classifier are the weights of its classes."""
        trees = [estimator.tree_ for estimator in estimators]
        return cls.concatenate(
            [
                cls(
                    np.zeros(1, np.intp),
                    tree.feature,
                    tree.threshold,
                    np.array([tree.children_left, tree.children_right]),
                    tree.value.reshape(tree.node_count, -1),
                )
                for tree in trees
            ]
        )

    @classmethod
    def concatenate(cls, parts: Sequence[PackedTrees]) -> Self:
        """Join the trees of ``parts``, in order."""
        offsets = np.cumsum([0, *(len(part.features) for part in parts[:-1])])
        return cls(
            roots=np.concatenate([part.roots + offset for part, offset in zip(parts, offsets, strict=True)]),
            features=np.concatenate([part.features for part in parts]),
            thresholds=np.concatenate([part.thresholds for part in parts]),
            children=np.hstack([part.children + offset for part, offset in zip(parts, offsets, strict=True)]),
            values=np.concatenate([part.values for part in parts]),
        )

    def find_leaves(self, inputs: Floats) -> Indices:
        """Find the node at which each row ends in each tree, as rows x trees. ``inputs`` has no NaN."""
        batch_size = max(_MAX_BATCH_ELEMENTS // len(self.roots), 1)
        batches = np.split(inputs.astype(np.float32), range(batch_size, len(inputs), batch_size))
        return np.concatenate([self._descend(batch) for batch in batches])

    def predict_means(self, inputs: Floats, forest_count: int = 1) -> Floats:
        """Average the leaves' values within consecutive forests of equal size, as rows x forests x outputs."""
        leaves, forest_size = self.find_leaves(inputs).ravel(), len(self.roots) // forest_count
        row_offsets = np.arange(0, len(leaves) + 1, forest_size)
        members = csr_array((np.ones(len(leaves)), leaves, row_offsets), (len(row_offsets) - 1, len(self.values)))
        return (members @ self.values / forest_size).reshape(len(inputs), forest_count, self.values.shape[1])

    @cached_property
    def _node_table(self) -> np.ndarray:
        """Each node's feature, threshold and children in 16 adjacent bytes, since a descent waits mostly for memory."""
        thresholds = self.thresholds.astype(np.float32)
        # Rounding down keeps the outcome of comparing with a float32 input.
        thresholds = np.where(thresholds > self.thresholds, np.nextafter(thresholds, -np.inf), thresholds)
        return np.column_stack([self.features, thresholds.view(np.int32), *self.children]).astype(np.int32)

    def _descend(self, inputs: np.ndarray) -> Indices:
        # There is one entry for each pair of a row and a tree. `pending` indexes those that may not be at a leaf yet.
        leaves = np.tile(self.roots, len(inputs))
        row_offsets = np.repeat(np.arange(len(inputs)) * inputs.shape[1], len(self.roots))
        pending, nodes = np.arange(len(leaves)), leaves
        while len(pending):
            records = self._node_table.take(nodes, axis=0)
            inner = np.flatnonzero(records[:, 0] >= 0)
            pending, (features, thresholds, left, right) = pending.take(inner), records.take(inner, axis=0).T
            goes_right = inputs.take(row_offsets.take(pending) + features) > thresholds.view(np.float32)
            leaves[pending] = nodes = left + goes_right * (right - left)
        return leaves.reshape(len(inputs), len(self.roots))


def pack_regressor(regressor: BaseEstimator) -> Predictor:
    """Return a faster equivalent of a fitted regressor's ``predict`` if it consists of forests, else that method."""
    if _is_forest(regressor):
        return _ForestPredictor(PackedTrees.from_estimators(regressor.estimators_))
    if isinstance(regressor, MultiOutputRegressor) and all(map(_is_boosted_forest, regressor.estimators_)):
        return _BoostedForestPredictor(regressor.estimators_)
    return regressor.predict


def _is_forest(regressor: BaseEstimator) -> bool:
    return type(regressor) in (BaggedTrees, RandomForestRegressor, ExtraTreesRegressor)


def _is_boosted_forest(regressor: BaseEstimator) -> bool:
    return type(regressor) is AdaBoostRegressor and _is_forest(regressor.estimator)


@dataclass(frozen=True)
class _ForestPredictor:
    trees: PackedTrees

    def __call__(self, inputs: Floats) -> Floats:
        return self.trees.predict_means(inputs)[:, 0]


class _BoostedForestPredictor:
    """For each output, the weighted median of its forests' predictions, as in ``AdaBoostRegressor``."""

    def __init__(self, boosters: Sequence[AdaBoostRegressor]) -> None:
        forests = [forest for booster in boosters for forest in booster.estimators_]
        self._trees = PackedTrees.from_estimators([tree for forest in forests for tree in forest.estimators_])
        # Boosting can stop early, so the outputs have different numbers of forests.
        self._weights = [booster.estimator_weights_[: len(booster.estimators_)] for booster in boosters]
        self._offsets = np.cumsum([len(weights) for weights in self._weights])

    def __call__(self, inputs: Floats) -> Floats:
        means = self._trees.predict_means(inputs, self._offsets[-1])[:, :, 0]
        means_by_output = np.split(means, self._offsets[:-1], axis=1)
        return np.column_stack(list(map(_compute_weighted_medians, means_by_output, self._weights, strict=True)))


def _compute_weighted_medians(values: Floats, weights: Floats) -> Floats:
    order, rows = np.argsort(values, axis=1), np.arange(len(values))
    cumulative_weights = np.cumsum(weights[order], axis=1)
    positions = (cumulative_weights >= 0.5 * cumulative_weights[:, -1:]).argmax(axis=1)
    return values[rows, order[rows, positions]]
