"""Pre-schedules: short runs of other algorithms before the selected one."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.sparse import csr_array
from sklearn.base import BaseEstimator

from aslib_mip.scenario import Scenario
from aslib_mip.scoring.costs import Floats, Indices
from aslib_mip.scoring.integrals import compute_start_times
from aslib_mip.scoring.measures import Measure, compute_relative_gain, parse_measure
from aslib_mip.scoring.schedules import compute_finish_times, get_solving_times

type Slots = list[tuple[int, float]]
"""Pairs of an algorithm's index and its budget in seconds."""

# Candidate budgets, as fractions of the cutoff.
_SHORT_BUDGETS = (0.001, 0.003, 0.01, 0.03, 0.1)
_LONG_BUDGETS = (0.2, 0.4)
_MIN_COMMON_GAIN = 0.02
_MIN_INSTANCE_GAIN = 0.1
_MAX_ADDED_SLOTS = 3
_MAX_NEIGHBORS = 300


class Prescheduler(BaseEstimator):
    """Learns slots that gain on all training instances, and adds slots that gain on a test instance's neighbors."""

    def fit(self, train: Scenario, picks: Indices, feature_costs: Floats) -> Self:
        """Learn the common slots from each instance's cross-validated pick and its feature cost in seconds."""
        measure = train.get_measure()
        self.times_ = get_solving_times(train.run_arrays, measure)
        self.feature_costs_ = feature_costs
        self.measure_ = measure.model_dump()
        self.cutoff_ = float(train.run_arrays.cutoff.max())
        search = self._create_search(np.arange(len(train)), picks, np.ones(len(train)))
        self.common_slots_ = search.extend_slots([], _SHORT_BUDGETS, _MIN_COMMON_GAIN)
        return self

    def create_slots(self, pick: int, weights: csr_array | None, cutoff: float | None) -> Slots:
        """Create the slots that precede ``pick``. ``weights`` is one row over the training instances."""
        slots = self.common_slots_
        if weights is not None:
            nearest = np.argsort(-weights.data, kind="stable")[:_MAX_NEIGHBORS]
            search = self._create_search(weights.indices[nearest], np.full(len(nearest), pick), weights.data[nearest])
            slots = search.extend_slots(slots, _SHORT_BUDGETS + _LONG_BUDGETS, _MIN_INSTANCE_GAIN)
        scale = (cutoff or self.cutoff_) / self.cutoff_  # the test set may have another cutoff
        return [(algorithm, scale * budget) for algorithm, budget in slots if algorithm != pick]

    def _create_search(self, rows: Indices, picks: Indices, weights: Floats) -> _SlotSearch:
        measure = parse_measure(self.measure_)
        return _SlotSearch(self.times_[rows], picks, self.feature_costs_[rows], weights, self.cutoff_, measure)


@dataclass(frozen=True)
class _SlotSearch:
    """A greedy search for slots on weighted training instances, each with its pick and feature cost.

    ``times`` is instances x algorithms x seeds, and infinite for unsolved runs.
    """

    times: Floats
    picks: Indices
    feature_costs: Floats
    weights: Floats
    cutoff: float
    measure: Measure

    def extend_slots(self, slots: Slots, budget_fractions: tuple[float, ...], min_gain: float) -> Slots:
        """Add the best slot while its relative gain is at least ``min_gain``. Slots are sorted by budget."""
        budgets = self.cutoff * np.array(budget_fractions)
        for _ in range(_MAX_ADDED_SLOTS):
            algorithms = [algorithm for algorithm in range(self.times.shape[1]) if algorithm not in dict(slots)]
            if not algorithms:
                break
            current_score, scores = self._score_insertions(slots, np.array(algorithms), budgets)
            gain = compute_relative_gain(scores.min(), current_score)
            if np.isnan(gain) or gain < min_gain:
                break
            row, column = np.unravel_index(np.argmin(scores), scores.shape)
            slots = sorted([*slots, (algorithms[row], float(budgets[column]))], key=lambda slot: slot[1])
        return slots

    def _score_insertions(self, slots: Slots, algorithms: Indices, budgets: Floats) -> tuple[float, Floats]:
        """Score ``slots`` followed by the pick, and the same with one more slot, as ``algorithms`` x ``budgets``."""
        times = np.ascontiguousarray(self.times.transpose(1, 2, 0))  # algorithms x seeds x instances
        slot_algorithms, slot_budgets = np.array([*slots, (0, np.inf)]).T
        # Instances x slots. The pick runs last, and only there.
        sequences = np.tile(slot_algorithms.astype(int), (len(self.picks), 1))
        durations = np.where(sequences == self.picks[:, None], 0, slot_budgets)
        sequences[:, -1], durations[:, -1] = self.picks, np.inf
        solving_times = self.times[np.arange(len(self.picks))[:, None], sequences].transpose(2, 0, 1)
        finish_times = compute_finish_times(solving_times, durations)
        start_times = compute_start_times(durations)

        is_pick = algorithms[:, None, None] == self.picks
        new_times, scores = times[algorithms], []
        for budget, position in zip(budgets, np.searchsorted(slot_budgets, budgets, "right"), strict=True):
            # The new slot matters only to runs that no earlier slot solves. It solves them or delays them.
            is_reached = (solving_times[..., :position] > durations[:, :position]).all(axis=-1)
            duration = np.where(is_pick, 0, budget)
            new_finish_times = np.where(
                new_times <= duration, start_times[:, position] + new_times, finish_times + duration
            )
            scores.append(self._score_finish_times(np.where(is_reached, new_finish_times, finish_times)))
        return float(self._score_finish_times(finish_times)), np.column_stack(scores)

    def _score_finish_times(self, finish_times: Floats) -> Floats:
        """Aggregate the last two axes, which are seeds and instances."""
        costs = self.measure.apply_penalty(self.feature_costs + finish_times, np.array(True), np.array(self.cutoff))
        additive_costs = self.measure.to_additive(costs.mean(axis=-2))
        return self.measure.from_additive((additive_costs * self.weights).sum(axis=-1) / self.weights.sum())
