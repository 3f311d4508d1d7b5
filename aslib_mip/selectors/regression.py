"""Selectors that predict each algorithm's cost."""

import math
from collections.abc import Sequence
from typing import Self, override

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, clone
from sklearn.utils import get_tags
lazy from sklearn.ensemble import AdaBoostRegressor, RandomForestRegressor
lazy from sklearn.multioutput import MultiOutputRegressor

from aslib_mip.scenario import Instances, Scenario
from aslib_mip.scoring.costs import Floats, Indices
from aslib_mip.selectors.bagging import BaggedTrees, compute_feature_importances
from aslib_mip.selectors.base import Selector, create_score_table, get_additive_costs
from aslib_mip.selectors.packing import PackedEstimator
from aslib_mip.selectors.scaling import FeatureScaler
from aslib_mip.selectors.trees import Predictor, pack_regressor

REDUCED_FEATURE_FRACTION = 0.15  # the ZIB report's estimate of the features' intrinsic dimension
SPLIT_FEATURE_FRACTION = 1 / 3  # Breiman's default for regression
_BOOSTING_ROUNDS = 10


class _CostRegression(Selector, PackedEstimator[Predictor]):
    @override
    def fit(self, train: Scenario) -> Self:
        self.scaler_ = FeatureScaler().fit(train.features)
        inputs = self.scaler_.transform(train.features)
        targets = get_additive_costs(train)
        self.columns_ = self._select_columns(inputs, targets)
        self.model_ = self._create_regressor(targets.shape[1])
        self.model_.fit(inputs[:, self.columns_], targets)
        self.packed_ = self._pack()
        return self

    @override
    def predict(self, test: Instances) -> pd.DataFrame:
        costs = self.packed_(self.scaler_.transform(test.features)[:, self.columns_])
        return create_score_table(np.reshape(costs, (len(test), -1)), test)

    @override
    def _pack(self) -> Predictor:
        return pack_regressor(self.model_)

    def _create_regressor(self, output_count: int) -> BaseEstimator:
        raise NotImplementedError

    def _select_columns(self, inputs: Floats, targets: Floats) -> Indices:
        return np.arange(inputs.shape[1])


def _supports_multiple_outputs(regressor: BaseEstimator) -> bool:
    # A pipeline's tags are those of its last step, although a filter such as SelectKBest takes a single target.
    has_univariate_filter = any(name.endswith("__score_func") for name in regressor.get_params())
    return get_tags(regressor).target_tags.multi_output and not has_univariate_filter


class Regression(_CostRegression):
    """Predict each algorithm's cost with a scikit-learn regressor, from compressed and standardized features.

    Parameters
    ----------
    regressor : sklearn.base.BaseEstimator
        A regressor or pipeline. It is fitted once if it supports multiple outputs, and otherwise once per algorithm.
    steps : sequence of str, optional
        The feature steps to read. By default, the scenario's default steps.
    """

    def __init__(self, regressor: BaseEstimator, steps: Sequence[str] | None = None) -> None:
        self.regressor = regressor
        self.steps = steps

    def _create_regressor(self, output_count: int) -> BaseEstimator:
        regressor = clone(self.regressor)
        is_multi_output = _supports_multiple_outputs(regressor) and output_count > 1
        return regressor if is_multi_output else MultiOutputRegressor(regressor)


class RandomForest(_CostRegression):
    """Predict each algorithm's cost with a random forest, as in the ZIB report (Georges et al. 2018).

    Parameters
    ----------
    n_trees : int, default=100
        Number of trees.
    boosted : bool, default=False
        Whether to divide the trees among ten rounds of AdaBoost, fitted separately for each algorithm.
    reduced : bool, default=False
        Whether to keep only the 15% of features that are most important in a first forest.
    steps : sequence of str, optional
        The feature steps to read. By default, the scenario's default steps.
    random_state : int, default=0
        Seed of the forests.
    """

    def __init__(
        self,
        n_trees: int = 100,
        boosted: bool = False,
        reduced: bool = False,
        steps: Sequence[str] | None = None,
        random_state: int = 0,
    ) -> None:
        self.n_trees = n_trees
        self.boosted = boosted
        self.reduced = reduced
        self.steps = steps
        self.random_state = random_state

    def _create_regressor(self, output_count: int) -> BaseEstimator:
        if not self.boosted:
            return self._create_forest()
        tree_count = math.ceil(self.n_trees / _BOOSTING_ROUNDS)
        forest = RandomForestRegressor(tree_count, max_features=SPLIT_FEATURE_FRACTION, random_state=self.random_state)
        return MultiOutputRegressor(
            AdaBoostRegressor(forest, n_estimators=_BOOSTING_ROUNDS, random_state=self.random_state)
        )

    def _select_columns(self, inputs: Floats, targets: Floats) -> Indices:
        if not self.reduced:
            return super()._select_columns(inputs, targets)
        importances = compute_feature_importances(self._create_forest().fit(inputs, targets).estimators_)
        column_count = math.ceil(REDUCED_FEATURE_FRACTION * len(importances))
        return np.sort(np.argsort(-importances, kind="stable")[:column_count])

    def _create_forest(self) -> BaggedTrees:
        return BaggedTrees(self.n_trees, SPLIT_FEATURE_FRACTION, self.random_state)
