"""Hydra's cost-sensitive forest."""

from typing import Self

import numpy as np
from sklearn.base import BaseEstimator

from aslib_mip.scoring.costs import Floats
from aslib_mip.selectors.bagging import fit_trees
from aslib_mip.selectors.trees import PackedTrees


class CostSensitiveForest(BaseEstimator):
    """A binary classifier: the majority vote of trees that are fitted on weighted bootstrap samples.

    Each split considers log2(n) + 1 of the n features. Hydra fits thousands of tiny trees, for which the overhead
    per scikit-learn estimator dominates fitting and saving. So all nodes are stored in one set of arrays.
    """

    def __init__(self, n_trees: int, random_state: int) -> None:
        self.n_trees = n_trees
        self.random_state = random_state

    def fit(self, inputs: Floats, labels: Floats, sample_weight: Floats) -> Self:
        rng = np.random.RandomState(self.random_state)
        sample_counts = rng.multinomial(len(labels), sample_weight / sample_weight.sum(), self.n_trees).astype(float)
        # For labels 0 and 1, squared error equals the Gini impurity, and a regressor skips the validation of classes.
        samples = ((counts, rng) for counts in sample_counts)
        max_features = int(np.log2(inputs.shape[1])) + 1
        trees = PackedTrees.from_estimators(fit_trees(inputs, labels, samples, max_features=max_features))
        self.roots_, self.features_, self.thresholds_ = trees.roots, trees.features, trees.thresholds
        self.children_, self.values_ = trees.children, trees.values[:, 0]
        return self

    def get_trees(self) -> PackedTrees:
        """Get the trees, whose one output is the weighted fraction of the label 1."""
        return PackedTrees(self.roots_, self.features_, self.thresholds_, self.children_, self.values_[:, None])
