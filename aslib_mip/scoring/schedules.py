"""Schedules, simulated as in the 2017 Open Algorithm Selection Challenge (Lindauer et al. 2019).

A schedule is a sequence of slots on one core. It ends when a slot solves the instance, or at the cutoff. A slot that
does not solve the instance uses its whole budget.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from aslib_mip.scoring.costs import NO_TRAJECTORY, Floats, Indices, RunArrays, StepArrays
from aslib_mip.scoring.integrals import compute_start_times
lazy from aslib_mip.scoring.measures import Measure


class Slot(NamedTuple):
    """A schedule slot that runs the algorithm at index ``algorithm`` for at most ``budget`` seconds."""

    algorithm: int
    budget: float


class StepSlot(NamedTuple):
    """A schedule slot that computes the feature step at index ``step``."""

    step: int


Schedule = Sequence[Slot | StepSlot]


@dataclass(frozen=True)
class Timelines:
    """Schedules applied to runs. In each array the first axis is the instance and the last is the slot.

    Attributes
    ----------
    budgets : ndarray
        The seconds that each slot may take.
    solving_times : ndarray
        The seconds that the slot would need to solve the instance; infinite if it cannot.
    trajectory_indices : ndarray of int
        The trajectory whose bounds the slot contributes, or ``NO_TRAJECTORY``.
    """

    budgets: Floats
    solving_times: Floats
    trajectory_indices: Indices


def create_run_timelines(runs: RunArrays, steps: StepArrays, time_column: str) -> Timelines:
    """Instances x algorithms x seeds x slots: all of ``steps``, and then one run until the cutoff."""

    def append_run(step_values: np.ndarray, run_values: np.ndarray) -> np.ndarray:
        step_slots = np.broadcast_to(step_values[:, None, None], (*run_values.shape, step_values.shape[1]))
        return np.concatenate([step_slots, run_values[..., None]], axis=-1)

    return Timelines(
        budgets=append_run(steps.seconds, np.full(runs.solved.shape, np.inf)),
        solving_times=append_run(
            np.where(steps.solved, steps.seconds, np.inf), np.where(runs.solved, runs.values[time_column], np.inf)
        ),
        trajectory_indices=append_run(
            steps.trajectory_indices, np.where(runs.solved | runs.timed_out, runs.trajectory_indices, NO_TRAJECTORY)
        ),
    )


def create_schedule_timelines(
    schedules: Sequence[Schedule], runs: RunArrays, steps: StepArrays, time_column: str
) -> Timelines:
    """Instances x seeds x slots: each instance's schedule on every seed, padded with empty slots."""
    shape = len(schedules), runs.present.shape[2], max(map(len, schedules), default=0)
    budgets, solving_times, trajectory_indices = np.zeros(shape), np.full(shape, np.inf), np.full(shape, NO_TRAJECTORY)
    times, solved, timed_out, crashed, run_trajectories = map(
        runs.fill_missing_seeds,
        (runs.values[time_column], runs.solved, runs.timed_out, runs.crashed, runs.trajectory_indices),
    )
    for instance, schedule in enumerate(schedules):
        for position, slot in enumerate(schedule):
            cell = instance, slice(None), position
            if isinstance(slot, StepSlot):
                step = instance, slot.step
                budgets[cell] = steps.seconds[step]
                solving_times[cell] = steps.seconds[step] if steps.solved[step] else np.inf
                trajectory_indices[cell] = steps.trajectory_indices[step]
            else:
                run = instance, slot.algorithm
                # A failed run contributes no bounds, unless its budget stops it before it crashes.
                is_stopped = crashed[run] & (times[run] > slot.budget) & (slot.budget < runs.cutoff[instance])
                has_bounds = solved[run] | timed_out[run] | is_stopped
                budgets[cell] = slot.budget
                solving_times[cell] = np.where(solved[run], times[run], np.inf)
                trajectory_indices[cell] = np.where(has_bounds, run_trajectories[run], NO_TRAJECTORY)
    return Timelines(budgets, solving_times, trajectory_indices)


def compute_finish_times(solving_times: Floats, budgets: Floats) -> Floats:
    """When the first of the slots along the last axis solves the instance; infinite if none does.

    >>> float(compute_finish_times(np.array([5.0, 3.0, 1.0]), np.array([2.0, 4.0, np.inf])))
    5.0
    """
    finish_times = np.where(solving_times <= budgets, compute_start_times(budgets) + solving_times, np.inf)
    return finish_times.min(axis=-1, initial=np.inf)


def get_solving_times(runs: RunArrays, measure: Measure) -> Floats:
    """Instances x algorithms x seeds in a runtime measure's column, infinite where the run is unsolved."""
    return runs.fill_missing_seeds(np.where(runs.solved, runs.values[measure.column], np.inf))
