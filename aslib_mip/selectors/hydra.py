"""Hydra's selector (Xu et al. 2011): for each pair of algorithms, a classifier votes for the better one."""

from collections.abc import Sequence
from itertools import combinations
from typing import Self, override

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator
lazy from sklearn.linear_model import LogisticRegression
lazy from sklearn.neighbors import KNeighborsClassifier
lazy from sklearn.svm import SVC
lazy from sklearn.tree import DecisionTreeClassifier

from aslib_mip.scenario import Instances, Scenario
from aslib_mip.scoring.costs import Floats
from aslib_mip.selectors.base import Selector, create_score_table, get_additive_costs
from aslib_mip.selectors.forest import CostSensitiveForest
from aslib_mip.selectors.packing import PackedEstimator
from aslib_mip.selectors.scaling import FeatureScaler
from aslib_mip.selectors.voters import Voters
from aslib_mip.utils.errors import create_unknown_name_error

CLASSIFIERS = ("forest", "tree", "knn", "svm", "logistic")
_NEIGHBOR_COUNT = 5


class Hydra(Selector, PackedEstimator[Voters]):
    """Rank algorithms by the votes of pairwise classifiers, breaking ties by training score.

    A training instance is weighted by the pair's cost difference on it, except for k-NN, which takes no weights.

    Parameters
    ----------
    classifier : {"forest", "tree", "knn", "svm", "logistic"}, default="forest"
        The classifier that is fitted for each pair of algorithms.
    n_trees : int, default=99
        Number of trees in each forest.
    steps : sequence of str, optional
        The feature steps to read. By default, the scenario's default steps.
    random_state : int, default=0
        Seed of the forests and trees.
    """

    def __init__(
        self,
        classifier: str = "forest",
        n_trees: int = 99,
        steps: Sequence[str] | None = None,
        random_state: int = 0,
    ) -> None:
        self.classifier = classifier
        self.n_trees = n_trees
        self.steps = steps
        self.random_state = random_state

    @override
    def fit(self, train: Scenario) -> Self:
        if self.classifier not in CLASSIFIERS:
            raise create_unknown_name_error("classifier", self.classifier, CLASSIFIERS)
        self.scaler_ = FeatureScaler().fit(train.features)
        inputs = self.scaler_.transform(train.features)
        costs = get_additive_costs(train)
        self.ranks_ = np.argsort(np.argsort(costs.mean(axis=0), kind="stable"))
        self.voters_ = [
            self._fit_voter(inputs, costs[:, second] - costs[:, first], pair_index)
            for pair_index, (first, second) in enumerate(combinations(range(costs.shape[1]), 2))
        ]
        self.packed_ = self._pack()
        return self

    @override
    def predict(self, test: Instances) -> pd.DataFrame:
        first_wins = self.packed_(self.scaler_.transform(test.features))
        algorithm_count = len(self.ranks_)
        is_first, is_second = np.eye(algorithm_count)[np.array(np.triu_indices(algorithm_count, 1))]
        loss_counts = (1 - first_wins) @ is_first + first_wins @ is_second
        tie_break = self.ranks_ / (2 * algorithm_count)  # less than half a vote
        return create_score_table(loss_counts + tie_break, test)

    @override
    def _pack(self) -> Voters:
        return Voters(self.voters_)

    def _fit_voter(self, inputs: Floats, advantages: Floats, pair_index: int) -> BaseEstimator | float:
        """Fit a classifier of whether the pair's first algorithm wins. A constant vote is returned as a float."""
        has_winner = advantages != 0
        inputs, advantages = inputs[has_winner], advantages[has_winner]
        labels = (advantages > 0).astype(float)
        if len(np.unique(labels)) < 2:
            return float(labels[0]) if len(labels) else 0.5
        if self.classifier == "knn":
            return KNeighborsClassifier(min(_NEIGHBOR_COUNT, len(labels))).fit(inputs, labels)

        seed = int(np.random.SeedSequence([self.random_state, pair_index]).generate_state(1)[0])
        classifiers = {
            "forest": CostSensitiveForest(self.n_trees, seed),
            "tree": DecisionTreeClassifier(random_state=seed),
            "svm": SVC(),
            "logistic": LogisticRegression(max_iter=1000),
        }
        weights = np.abs(advantages)
        return classifiers[self.classifier].fit(inputs, labels, sample_weight=weights / weights.mean())
