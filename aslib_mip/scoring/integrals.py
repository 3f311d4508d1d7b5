"""Primal and primal-dual integrals of bound trajectories (Berthold 2013), in percent x seconds."""

from dataclasses import dataclass
from typing import Self

import numpy as np
lazy import pandas as pd  # the solvers' watchdog imports this module, and must not load pandas

from aslib_mip.scoring.costs import NO_TRAJECTORY, Floats, Indices

FULL_GAP = 100.0
OBJECTIVE_TOLERANCE = 1e-6


@dataclass(frozen=True)
class Trajectories:
    """The bounds of many runs over time, as minimization problems. A missing bound is infinite.

    Trajectory ``i`` consists of the events ``offsets[i]:offsets[i + 1]``, sorted by time.
    """

    offsets: Indices
    times: Floats
    primal_bounds: Floats
    dual_bounds: Floats

    @classmethod
    def from_events(
        cls, indices: Indices, count: int, times: Floats, primal_bounds: Floats, dual_bounds: Floats
    ) -> Self:
        """Group events into ``count`` trajectories by ``indices``. NaN stands for a missing bound."""
        order = np.argsort(indices, kind="stable")
        return cls(
            offsets=np.concatenate([[0], np.cumsum(np.bincount(indices, minlength=count))]),
            times=times[order],
            primal_bounds=np.where(np.isnan(primal_bounds), np.inf, primal_bounds)[order],
            dual_bounds=np.where(np.isnan(dual_bounds), -np.inf, dual_bounds)[order],
        )

    def concatenate(self, other: Trajectories) -> Self:
        """Append the trajectories of ``other``, whose indices then follow these."""
        return type(self)(
            offsets=np.concatenate([self.offsets, other.offsets[1:] + len(self.times)]),
            times=np.concatenate([self.times, other.times]),
            primal_bounds=np.concatenate([self.primal_bounds, other.primal_bounds]),
            dual_bounds=np.concatenate([self.dual_bounds, other.dual_bounds]),
        )


def compute_gaps(upper_bounds: Floats, lower_bounds: Floats) -> Floats:
    """Berthold's gap in percent: ``(upper - lower) / max(|upper|, |lower|)``, at most 100.

    It is 100 if a bound is missing or the signs differ, and 0 if the bounds meet within 1e-6 or cross.

    >>> compute_gaps(np.array([10, 1, 1e-13, np.inf]), np.array([8.0, -1, 0, 0])).tolist()
    [20.0, 100.0, 0.0, 100.0]
    """
    with np.errstate(invalid="ignore", divide="ignore"):
        differences = upper_bounds - lower_bounds
        gaps = FULL_GAP * differences / np.maximum(np.abs(upper_bounds), np.abs(lower_bounds))
    return np.where(differences <= OBJECTIVE_TOLERANCE, 0, np.fmin(gaps, FULL_GAP))


def compute_start_times(budgets: Floats) -> Floats:
    """The start time of each slot along the last axis, if every slot uses its whole budget."""
    start_times = np.zeros(budgets.shape)
    np.cumsum(budgets[..., :-1], axis=-1, out=start_times[..., 1:])
    return start_times


def integrate_gaps(
    trajectories: Trajectories,
    trajectory_indices: Indices,
    budgets: Floats,
    end_times: Floats,
    best_objectives: Floats | None = None,
) -> Floats:
    """Integrate the gap of timelines, each a sequence of slots that replay trajectories and share their bounds.

    Parameters
    ----------
    trajectories : Trajectories
        The recorded bounds.
    trajectory_indices : ndarray of shape (timelines, slots)
        The trajectory that each slot replays from its start, or ``NO_TRAJECTORY``.
    budgets : ndarray of shape (timelines, slots)
        The duration of each slot in seconds. Later events of its trajectory are ignored.
    end_times : ndarray of shape (timelines,)
        The upper limit of each integral.
    best_objectives : ndarray of shape (timelines,), optional
        If given, the gap is between the primal bound and this value (the primal integral). Otherwise it is between
        the primal and the dual bound.

    Returns
    -------
    ndarray of shape (timelines,)
        The integrals in percent x seconds. The gap is 100 until the first event.
    """
    # List the events of all slots, sorted by timeline and then by time.
    used_slots = np.flatnonzero(trajectory_indices != NO_TRAJECTORY)
    used_indices = trajectory_indices.ravel()[used_slots]
    event_counts = np.diff(trajectories.offsets)[used_indices]
    slots = np.repeat(used_slots, event_counts)
    shifts = trajectories.offsets[used_indices] - (np.cumsum(event_counts) - event_counts)
    events = np.arange(len(slots)) + np.repeat(shifts, event_counts)
    timelines = slots // max(budgets.shape[1], 1)
    times = compute_start_times(budgets).ravel()[slots] + trajectories.times[events]
    in_time = (trajectories.times[events] <= budgets.ravel()[slots]) & (times < end_times[timelines])
    events, timelines, times = events[in_time], timelines[in_time], times[in_time]

    primal_bounds = _accumulate_minimum(trajectories.primal_bounds[events], timelines)
    if best_objectives is None:
        gaps = compute_gaps(primal_bounds, -_accumulate_minimum(-trajectories.dual_bounds[events], timelines))
    else:
        gaps = compute_gaps(primal_bounds, best_objectives[timelines])

    # The gap is a step function: each value holds until the timeline's next event, or its end.
    is_first = np.diff(timelines, prepend=-1) != 0
    is_last = np.diff(timelines, append=-1) != 0
    durations = np.where(is_last, end_times[timelines], np.roll(times, -1)) - times
    first_times = end_times.astype(float)
    first_times[timelines[is_first]] = times[is_first]
    return FULL_GAP * first_times + np.bincount(timelines, gaps * durations, minlength=len(end_times))


def _accumulate_minimum(values: Floats, groups: Indices) -> Floats:
    return pd.Series(values).groupby(groups, sort=False).cummin().to_numpy()
