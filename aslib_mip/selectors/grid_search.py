"""Hyperparameter search within the training instances."""

from collections.abc import Mapping, Sequence
from typing import Any, Self, override

import numpy as np
import pandas as pd
from sklearn.base import clone
lazy from sklearn.model_selection import ParameterGrid

from aslib_mip.scenario import Instances, Scenario
from aslib_mip.scenario.added_steps import DeclaredSteps
from aslib_mip.scenario.views import create_prediction_view, create_training_view
from aslib_mip.scoring.costs import Floats, Indices, average_over_seeds
from aslib_mip.scoring.splits import assign_inner_folds
from aslib_mip.selectors import contract
from aslib_mip.selectors.base import Selector
from aslib_mip.utils.errors import SelectorError


class GridSearch(Selector):
    """Choose a selector's parameters by cross-validation within the training instances, and fit it on all of them.

    The inner folds hold whole groups. Each candidate is scored as the benchmark scores its first choices, with its
    feature steps charged. Schedules are not used.

    Parameters
    ----------
    selector : Selector
        The selector to tune. A candidate may read fewer feature steps than it does.
    param_grid : dict or list of dict
        The values to try for each parameter, as for scikit-learn's ``GridSearchCV``.
    n_folds : int, default=3
        Number of inner folds, from 2 to 10.
    random_state : int, default=0
        Seed of every candidate.

    Attributes
    ----------
    scores_ : list of float
        The score of each candidate, in the order of scikit-learn's ``ParameterGrid``. Lower is better.
    best_params_ : dict
        The parameters of the best candidate.
    best_selector_ : Selector
        That candidate, fitted on all training instances.
    """

    def __init__(
        self,
        selector: Selector,
        param_grid: Mapping[str, Sequence[Any]] | Sequence[Mapping[str, Sequence[Any]]],
        n_folds: int = 3,
        random_state: int = 0,
    ) -> None:
        self.selector = selector
        self.param_grid = param_grid
        self.n_folds = n_folds
        self.random_state = random_state

    @property
    def steps(self) -> DeclaredSteps | None:  # type: ignore[override]
        """The feature steps of ``selector``."""
        if not isinstance(self.selector, Selector):
            raise SelectorError(f"selector must be an aslib_mip.Selector, got {self.selector!r:.80}")
        return self.selector.steps

    @override
    def fit(self, train: Scenario) -> Self:
        groups = train.instance_table["group"]
        if not 2 <= self.n_folds <= min(groups.nunique(), 10):
            raise SelectorError(f"n_folds must be between 2 and {min(groups.nunique(), 10)}, got {self.n_folds}")
        folds, grid = assign_inner_folds(groups.tolist(), self.n_folds), list(ParameterGrid(self.param_grid))
        candidates = [clone(self.selector).set_params(**parameters) for parameters in grid]
        self.scores_ = [
            float(train.get_measure().score(self._cross_validate(each, train, folds))) for each in candidates
        ]
        best_index = int(np.argmin(self.scores_))
        self.best_params_ = grid[best_index]
        self.best_selector_, self.steps_ = self._fit_candidate(candidates[best_index], train, np.arange(len(train)))
        return self

    @override
    def predict(self, test: Instances) -> pd.DataFrame:
        return self.best_selector_.predict(test)

    def _cross_validate(self, candidate: Selector, train: Scenario, folds: Indices) -> Floats:
        """Compute the cost of each training instance's pick, made without its inner fold."""
        costs = np.zeros(len(train))
        for fold in range(self.n_folds):
            rows = np.flatnonzero(folds == fold)
            fitted, steps = self._fit_candidate(candidate, train, np.flatnonzero(folds != fold))
            picks = contract.predict_ranking(fitted, create_prediction_view(train, rows, steps, train.cutoff))[:, 0]
            costs[rows] = average_over_seeds(train.compute_seed_costs(steps=steps)[rows, picks])
        return costs

    def _fit_candidate(self, candidate: Selector, train: Scenario, rows: Indices) -> tuple[Selector, list[str]]:
        view = create_training_view(train, rows, contract.get_declared_steps(candidate, train))
        return contract.fit_selector(candidate, view, self.random_state)
