"""The recommended selector."""

import math
from collections.abc import Sequence
from typing import Self, override

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from aslib_mip.scenario import Instances, Scenario
from aslib_mip.scoring.costs import Floats, Indices, average_over_seeds
from aslib_mip.scoring.portfolios import compute_greedy_order
from aslib_mip.scoring.prerequisites import add_prerequisites
from aslib_mip.scoring.splits import assign_inner_folds
from aslib_mip.selectors.base import Selector, create_score_table
from aslib_mip.selectors.neighborhood import ForestNeighborhood
from aslib_mip.selectors.prescheduling import Prescheduler

_INNER_FOLD_COUNT = 3
_INNER_TREE_COUNT = 50
_MAX_STEP_SET_COUNT = 4
_TIE_BREAK_WEIGHT = 1e-6  # of the mean cost over all training instances
_DAMPING_SCALE = 0.6  # differences in log cost beyond this are mostly seed noise


class Auto(Selector):
    """Build each instance's portfolio from the costs on similar training instances.

    The first member has the lowest expected cost, and each further member lowers the portfolio's expected cost most.
    Cross-validation within the training instances selects the feature steps whose gain exceeds their cost, possibly
    none. For a runtime measure, the schedule runs other algorithms briefly before the selected one.

    Parameters
    ----------
    n_trees : int, default=500
        Number of trees in the forest that defines the similarity of instances.
    steps : sequence of str, optional
        The feature steps to select from. By default, the scenario's default steps.
    random_state : int, default=0
        Seed of the forest.
    """

    def __init__(self, n_trees: int = 500, steps: Sequence[str] | None = None, random_state: int = 0) -> None:
        self.n_trees = n_trees
        self.steps = steps
        self.random_state = random_state

    @override
    def fit(self, train: Scenario) -> Self:
        measure = train.get_measure()
        self.costs_ = _compute_relative_costs(train)
        self.steps_ = list(train.steps)
        self.prescheduler_: Prescheduler | None = None
        targets = _compute_log_costs(train)

        has_step_costs = measure.charges_steps and train.get_step_seconds(self.steps_).any()
        can_cross_validate = train.instance_table["group"].nunique() >= _INNER_FOLD_COUNT
        if (has_step_costs or measure.is_runtime) and can_cross_validate:
            step_sets = _list_step_sets(train) if has_step_costs else [self.steps_]
            trials = [(steps, self._cross_validate_picks(train, steps, targets)) for steps in step_sets]
            self.steps_, picks = min(trials, key=lambda trial: _score_picks(train, *trial))
            if measure.is_runtime:
                self.prescheduler_ = Prescheduler().fit(train, picks, train.get_step_seconds(self.steps_))

        self.neighborhood_ = ForestNeighborhood(self.n_trees, self.random_state)
        self.neighborhood_.fit(train.get_step_features(self.steps_), targets)
        return self

    @override
    def predict(self, test: Instances) -> pd.DataFrame:
        weights = self.neighborhood_.compute_weights(test.features)
        mean_costs = self.costs_.mean(axis=0)
        orders = []
        for index in range(len(test)):
            neighbors = weights[[index]]
            costs = np.vstack([self.costs_[neighbors.indices], mean_costs])
            orders.append(compute_greedy_order(costs, np.append(neighbors.data, _TIE_BREAK_WEIGHT)))
        return create_score_table(np.argsort(orders, axis=1), test)

    def schedule(self, test: Instances) -> dict[str, list[tuple[str, float]]]:
        """Create each instance's schedule, which ends with the selected algorithm.

        Parameters
        ----------
        test : Instances
            The test instances.

        Returns
        -------
        dict
            For each instance, a list of ``(algorithm, budget in seconds)``. The last budget is infinite.
        """
        weights = self.neighborhood_.compute_weights(test.features)
        schedules = {}
        for index, pick in enumerate(_pick_lowest_expected_cost(weights, self.costs_)):
            neighbors = weights[[index]] if self.steps_ else None
            slots = self.prescheduler_.create_slots(pick, neighbors, test.cutoff) if self.prescheduler_ else []
            schedules[test.instances[index]] = [
                (test.algorithms[algorithm], budget) for algorithm, budget in [*slots, (pick, math.inf)]
            ]
        return schedules

    def _cross_validate_picks(self, train: Scenario, steps: list[str], targets: Floats) -> Indices:
        """Select an algorithm for each training instance with a forest that was fitted without its inner fold."""
        folds = assign_inner_folds(train.instance_table["group"].tolist(), _INNER_FOLD_COUNT)
        features = train.get_step_features(steps)
        picks = np.zeros(len(train), int)
        for fold in range(_INNER_FOLD_COUNT):
            is_held_out = folds == fold
            neighborhood = ForestNeighborhood(_INNER_TREE_COUNT if steps else 1, self.random_state)
            neighborhood.fit(features[~is_held_out], targets[~is_held_out])
            weights = neighborhood.compute_weights(features[is_held_out])
            picks[is_held_out] = _pick_lowest_expected_cost(weights, self.costs_[~is_held_out])
        return picks


def _pick_lowest_expected_cost(weights: csr_array, costs: Floats) -> Indices:
    return np.argmin(weights @ costs + _TIE_BREAK_WEIGHT * costs.mean(axis=0), axis=1)


def _compute_relative_costs(train: Scenario) -> Floats:
    """Compute costs relative to each instance's median, on the scale that the score averages."""
    measure = train.get_measure()
    # Averaging after the logarithm gives one slow seed less weight than it has in the score.
    costs = average_over_seeds(measure.to_additive(train.compute_seed_costs()))
    relative_costs = costs - np.median(costs, axis=1, keepdims=True)
    if not measure.is_geometric:
        return relative_costs
    return _DAMPING_SCALE * np.arcsinh(relative_costs / _DAMPING_SCALE)


def _compute_log_costs(train: Scenario) -> Floats:
    measure = train.get_measure()
    costs = train.costs.to_numpy()
    return np.log(costs + measure.shift) if measure.is_runtime or measure.is_integral else costs


def _list_step_sets(train: Scenario) -> list[list[str]]:
    """List the candidate step sets: none, then growing prefixes of the steps sorted by mean cost."""
    steps = sorted(train.steps, key=lambda step: train.get_step_seconds([step]).mean())
    counts = np.unique(np.linspace(1, len(steps), _MAX_STEP_SET_COUNT).round().astype(int))
    return [[], *(add_prerequisites(steps[:count], train.steps) for count in counts)]


def _score_picks(train: Scenario, steps: list[str], picks: Indices) -> float:
    """Score one algorithm index per training instance, with ``steps`` charged."""
    seed_costs = train.compute_seed_costs(steps=steps)[np.arange(len(train)), picks]
    return float(train.get_measure().score(average_over_seeds(seed_costs)))
