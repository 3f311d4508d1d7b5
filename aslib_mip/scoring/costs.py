"""The arrays that costs are computed from: a scenario's runs and feature steps."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]
Mask = NDArray[np.bool_]

NO_TRAJECTORY = -1
FREE_PREDICTION_SECONDS = 0.01


@dataclass(frozen=True)
class RunArrays:
    """A scenario's runs as arrays of instances x algorithms x seeds.

    Attributes
    ----------
    values : mapping of str to ndarray
        The raw values of each measure's column.
    solved, timed_out, crashed : ndarray of bool
        Whether the status is ``ok``, ``timeout``, or one of ``crash`` and ``memout``.
    present : ndarray of bool
        False only where an algorithm or an instance set has fewer seeds than others.
    trajectory_indices : ndarray of int
        Each run's row in the runs table, which is also the index of its trajectory.
    cutoff, best_objectives : ndarray of shape (instances,)
        Each instance's cutoff, and the reference of its primal integral as a minimization problem.
    """

    values: Mapping[str, Floats]
    solved: Mask
    timed_out: Mask
    crashed: Mask
    present: Mask
    trajectory_indices: Indices
    cutoff: Floats
    best_objectives: Floats

    def take(self, instance_indices: Indices) -> Self:
        """Select instances by index."""
        values = {column: array[instance_indices] for column, array in self.values.items()}
        arrays = {name: array[instance_indices] for name, array in vars(self).items() if name != "values"}
        return type(self)(values=values, **arrays)

    def fill_missing_seeds[T: np.generic](self, array: NDArray[T]) -> NDArray[T]:
        """Give an algorithm that has fewer seeds than others a value for every seed, by cycling through its own."""
        seed_indices = np.arange(self.present.shape[2]) % self.present.sum(axis=2, keepdims=True)
        return np.take_along_axis(array, seed_indices, axis=2)


@dataclass(frozen=True)
class StepArrays:
    """Feature steps as arrays of instances x steps, in the order in which they run.

    Attributes
    ----------
    seconds : ndarray
        The time that is charged.
    solved : ndarray of bool
        Whether the step solved the instance.
    trajectory_indices : ndarray of int
        The trajectory of a probe, or ``NO_TRAJECTORY``.
    """

    seconds: Floats
    solved: Mask
    trajectory_indices: Indices

    def take(self, instance_indices: Indices) -> Self:
        """Select instances by index."""
        return type(self)(**{name: array[instance_indices] for name, array in vars(self).items()})

    def append_delay(self, seconds: float) -> Self:
        """Add a last step that takes ``seconds`` on every instance and achieves nothing."""
        values = {"seconds": seconds, "solved": False, "trajectory_indices": NO_TRAJECTORY}
        padding = (0, 0), (0, 1)
        return type(self)(**{name: np.pad(vars(self)[name], padding, constant_values=values[name]) for name in values})

    def sum_seconds(self) -> Floats:
        """Each instance's total time. Steps after one that solves the instance do not run."""
        is_solved_earlier = np.cumsum(self.solved, axis=1) > self.solved
        return np.where(is_solved_earlier, 0, self.seconds).sum(axis=1)


def average_over_seeds(costs: Floats) -> Floats:
    """The arithmetic mean along the last axis, ignoring the NaN of absent runs."""
    return np.nanmean(costs, axis=-1) if np.isnan(costs).any() else costs.mean(axis=-1)  # mean is three times as fast
