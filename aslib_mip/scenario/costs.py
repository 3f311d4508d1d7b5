"""Applies a measure to a scenario's runs, feature steps and trajectories."""

from collections.abc import Iterable, Sequence
from itertools import takewhile

import numpy as np
import pandas as pd

from aslib_mip.scenario.run_arrays import find_indices
from aslib_mip.scenario.scenario import Scenario
from aslib_mip.scenario.trajectories import RUN_KEY
from aslib_mip.scoring.costs import (
    FREE_PREDICTION_SECONDS,
    NO_TRAJECTORY,
    Floats,
    Indices,
    StepArrays,
    average_over_seeds,
)
from aslib_mip.scoring.integrals import Trajectories
from aslib_mip.scoring.measures import Measure
from aslib_mip.scoring.prerequisites import add_prerequisites
from aslib_mip.scoring.schedules import Schedule, StepSlot
from aslib_mip.utils.errors import InputError

_STATUSES_WITH_BOUNDS = ("ok", "timeout", "presolved")


def compute_seed_costs(scenario: Scenario, measure: Measure, steps: Iterable[str], delay: float = 0) -> Floats:
    """Instances x algorithms x seeds: the cost of each run after ``steps`` and ``delay``; NaN for an absent run."""
    runs, step_names = scenario.run_arrays, add_prerequisites(steps, scenario.steps)
    # Without steps, the integrals in the runs table apply and the trajectories need not be loaded.
    trajectories = _load_trajectories(scenario, measure) if step_names or delay else None
    costs = measure.compute_run_costs(runs, build_step_arrays(scenario, step_names).append_delay(delay), trajectories)
    return np.where(runs.present, costs, np.nan)


def compute_schedule_costs(
    scenario: Scenario, measure: Measure, instance_indices: Indices, schedules: Sequence[Schedule], delay: float = 0
) -> Floats:
    """The cost of each of these instances' schedules, averaged over seeds. ``delay`` follows their first steps."""
    runs = scenario.run_arrays.take(instance_indices)
    steps = build_step_arrays(scenario, list(scenario.steps)).take(instance_indices).append_delay(delay)
    if delay:
        schedules = [_insert_after_first_steps(schedule, StepSlot(len(scenario.steps))) for schedule in schedules]
    costs = measure.compute_schedule_costs(schedules, runs, steps, _load_trajectories(scenario, measure))
    return average_over_seeds(np.where(runs.present.any(axis=1), costs, np.nan))


def compute_prediction_charge(scenario: Scenario, predict_seconds: float | None) -> float:
    """The seconds that are charged for a prediction that takes ``predict_seconds``."""
    return max((predict_seconds or 0) - FREE_PREDICTION_SECONDS, 0.0) if scenario.metadata.charges_prediction else 0.0


def sum_step_seconds(scenario: Scenario, steps: Iterable[str]) -> Floats:
    """The seconds that each instance is charged for ``steps`` and their prerequisites."""
    return build_step_arrays(scenario, add_prerequisites(steps, scenario.steps)).sum_seconds()


def create_run_cost_table(scenario: Scenario, measure: Measure) -> pd.DataFrame:
    """The key, ``cost`` and ``censored`` of each row of the runs table."""
    runs = scenario.run_arrays
    censored = ~runs.solved
    for runtime in [other for other in scenario.metadata.measures.values() if other.is_runtime][:1]:
        censored |= runs.values[runtime.column] > runs.cutoff[:, None, None]
    order = np.argsort(runs.trajectory_indices[runs.present])
    costs = compute_seed_costs(scenario, measure, ())
    return scenario.runs[list(RUN_KEY)].assign(cost=costs[runs.present][order], censored=censored[runs.present][order])


def build_step_arrays(scenario: Scenario, steps: Sequence[str]) -> StepArrays:
    """Instances x ``steps``. If the scenario does not charge steps, they take no time and achieve nothing."""
    shape = len(scenario), len(steps)
    arrays = StepArrays(np.zeros(shape), np.zeros(shape, bool), np.full(shape, NO_TRAJECTORY))
    row_indices = np.flatnonzero(scenario.feature_steps["step"].isin(steps))
    table = scenario.feature_steps.take(row_indices)
    cells = find_indices(table["instance"], scenario.features.index), find_indices(table["step"], steps)
    if len(table) != arrays.seconds.size or (cells[0] < 0).any() or table.duplicated(["instance", "step"]).any():
        raise InputError(f"{scenario.name}: feature_steps must have one row for each instance and step")
    if scenario.metadata.charge_steps:
        arrays.seconds[cells] = table["cost"].fillna(0)
        arrays.solved[cells] = table["status"] == "presolved"
        # The trajectories of the steps follow those of the runs, as instances x all of the scenario's steps.
        step_indices = find_indices(table["step"], list(scenario.steps))
        indices = len(scenario.runs) + cells[0] * len(scenario.steps) + step_indices
        arrays.trajectory_indices[cells] = np.where(table["status"].isin(_STATUSES_WITH_BOUNDS), indices, NO_TRAJECTORY)
    return arrays


def _insert_after_first_steps(schedule: Schedule, slot: StepSlot) -> Schedule:
    step_count = len(list(takewhile(lambda each: isinstance(each, StepSlot), schedule)))
    return [*schedule[:step_count], slot, *schedule[step_count:]]


def _load_trajectories(scenario: Scenario, measure: Measure) -> Trajectories | None:
    return scenario.trajectory_arrays if measure.is_integral else None
