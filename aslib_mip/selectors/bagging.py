"""Fits the trees of a random forest without scikit-learn's overhead for each estimator."""

from collections.abc import Iterable, Iterator
from typing import Self

import numpy as np
from sklearn import config_context
from sklearn.base import BaseEstimator
lazy from sklearn.tree import DecisionTreeRegressor

from aslib_mip.scoring.costs import Floats

type WeightedSample = tuple[Floats, np.random.RandomState]
"""The weight of each row in one tree, and the generator that chooses that tree's features."""


class BaggedTrees(BaseEstimator):
    """The trees that ``RandomForestRegressor`` fits with the same parameters. ``pack_regressor`` predicts from them."""

    def __init__(self, n_trees: int, max_features: float, random_state: int) -> None:
        self.n_trees = n_trees
        self.max_features = max_features
        self.random_state = random_state

    def fit(self, inputs: Floats, targets: Floats) -> Self:
        self.estimators_ = fit_trees(inputs, targets, self._draw_samples(len(inputs)), max_features=self.max_features)
        return self

    def _draw_samples(self, row_count: int) -> Iterator[WeightedSample]:
        rng = np.random.RandomState(self.random_state)  # seeding a generator again is much faster than creating one
        for seed in rng.randint(np.iinfo(np.int32).max, size=self.n_trees):
            rng.seed(seed)
            counts = np.bincount(rng.randint(0, row_count, row_count), minlength=row_count)
            rng.seed(seed)
            yield counts.astype(float), rng


def fit_trees(
    inputs: Floats, targets: Floats, samples: Iterable[WeightedSample], **parameters: object
) -> list[DecisionTreeRegressor]:
    """Fit a tree with ``parameters`` on each sample. ``inputs`` and ``targets`` must be finite."""
    tree_inputs = np.asfortranarray(inputs, np.float32)
    with config_context(skip_parameter_validation=True, assume_finite=True):
        trees = [
            DecisionTreeRegressor(random_state=rng, **parameters).fit(tree_inputs, targets, weights, check_input=False)
            for weights, rng in samples
        ]
    for tree in trees:
        tree.random_state = None  # the shared generator would be saved with each tree
    return trees


def compute_feature_importances(trees: Iterable[DecisionTreeRegressor]) -> Floats:
    """Average the trees' impurity decreases as ``RandomForestRegressor`` does. They sum to 1, or are all 0."""
    importances = np.sum([tree.tree_.compute_feature_importances() for tree in trees], axis=0)
    return importances / (importances.sum() or 1)
