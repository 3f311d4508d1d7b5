"""The similarity of instances, measured by the leaves that they share in a forest."""

from typing import Self, override

import numpy as np
import pandas as pd
from scipy.sparse import csr_array
lazy from sklearn.ensemble import ExtraTreesRegressor

from aslib_mip.scoring.costs import Floats, Indices
from aslib_mip.selectors.base import reshape_targets
from aslib_mip.selectors.packing import PackedEstimator
from aslib_mip.selectors.scaling import FeatureScaler
from aslib_mip.selectors.trees import PackedTrees

_FEATURE_FRACTION_PER_SPLIT = 0.15
_MIN_FEATURES_PER_SPLIT = 5


class ForestNeighborhood(PackedEstimator[tuple[PackedTrees, csr_array]]):
    """Weights each training instance by how often it shares a leaf with a test instance.

    The targets are centered per instance, so the trees split on how the algorithms compare and not on hardness.
    """

    def __init__(self, n_trees: int, random_state: int) -> None:
        self.n_trees = n_trees
        self.random_state = random_state

    def fit(self, features: pd.DataFrame, log_costs: Floats) -> Self:
        centered = log_costs - log_costs.mean(axis=1, keepdims=True)
        targets = np.sign(centered) * np.sqrt(np.abs(centered))  # otherwise a few outliers determine every split
        self.scaler_ = FeatureScaler().fit(features)
        inputs = self.scaler_.transform(features)
        feature_count = inputs.shape[1]
        max_features = max(
            round(_FEATURE_FRACTION_PER_SPLIT * feature_count), min(feature_count, _MIN_FEATURES_PER_SPLIT)
        )
        self.forest_ = ExtraTreesRegressor(
            self.n_trees, max_features=max_features, min_samples_leaf=2, random_state=self.random_state
        )
        self.leaves_ = self.forest_.fit(inputs, reshape_targets(targets)).apply(inputs)
        self.packed_ = self._pack()
        return self

    def compute_weights(self, features: pd.DataFrame) -> csr_array:
        """Compute the weights, test instances x training instances. Each row sums to 1."""
        trees, leaf_weights = self.packed_
        return _encode_leaves(trees.find_leaves(self.scaler_.transform(features)), len(trees.values)) @ leaf_weights

    @override
    def _pack(self) -> tuple[PackedTrees, csr_array]:
        """Pack the trees, with the weight that each node gives to each training instance."""
        trees = PackedTrees.from_estimators(self.forest_.estimators_)
        train_leaves = _encode_leaves(self.leaves_ + trees.roots, len(trees.values))
        leaf_sizes = np.maximum(train_leaves.sum(axis=0), 1)
        return trees, csr_array(train_leaves.multiply(1 / (self.n_trees * leaf_sizes)).T)


def _encode_leaves(leaves: Indices, node_count: int) -> csr_array:
    """One-hot encode node indices, instances x trees."""
    row_offsets = leaves.shape[1] * np.arange(len(leaves) + 1)
    return csr_array((np.ones(leaves.size), leaves.ravel(), row_offsets), (len(leaves), node_count))
