"""What decisions cost on each test instance of a split."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from aslib_mip.evaluation.decisions import Decisions
from aslib_mip.scenario import Scenario
from aslib_mip.scenario.costs import build_step_arrays
from aslib_mip.scoring.costs import Floats, average_over_seeds
from aslib_mip.scoring.portfolios import compute_portfolio_costs
from aslib_mip.scoring.prerequisites import add_prerequisites
from aslib_mip.scoring.schedules import Schedule, Slot, StepSlot
from aslib_mip.scoring.splits import Fold


class DecisionCosts:
    """Computes the costs of a selector's decisions for each of ``folds``, with a row for each test of an instance."""

    def __init__(self, scenario: Scenario, folds: Sequence[Fold], max_size: int) -> None:
        self._scenario, self._folds, self._max_size = scenario, folds, max_size
        self._step_names = list(scenario.steps)
        self.get_algorithm_costs = cache(self._compute_algorithm_costs)
        self._get_step_seconds = cache(scenario.get_step_seconds)
        self._get_step_arrays = cache(lambda: build_step_arrays(scenario, self._step_names))

    def compute_costs(self, fold_decisions: Sequence[Decisions], measure_name: str, delay: float = 0) -> Floats:
        """Tests x portfolio sizes. A schedule is for one core, so larger portfolios are NaN without a ranking.

        ``delay`` is the charged prediction time.
        """
        fold_costs, scheduled_indices, schedules, is_scheduled = [], [], [], []
        for fold, decisions in zip(self._folds, fold_decisions, strict=True):
            fold_costs.append(self._compute_ranking_costs(fold, decisions, measure_name, delay))
            is_scheduled += [decisions.schedules is not None] * len(fold.test)
            if decisions.schedules is not None:
                first_slots = self._create_step_slots(decisions)
                schedules += [[*first_slots, *_omit_slots(schedule, first_slots)] for schedule in decisions.schedules]
                scheduled_indices += fold.test.tolist()
        costs = np.concatenate(fold_costs)
        if schedules:
            indices = np.array(scheduled_indices)
            costs[is_scheduled, 0] = self._scenario.compute_schedule_costs(indices, schedules, measure_name, delay)
        return costs

    def compute_step_seconds(self, fold_decisions: Sequence[Decisions]) -> Floats:
        """For each test, the time of the declared steps and of the other steps that its schedule lists."""
        fold_seconds = []
        for fold, decisions in zip(self._folds, fold_decisions, strict=True):
            seconds = self._get_step_seconds(tuple(decisions.steps))[fold.test]
            first_slots = self._create_step_slots(decisions)
            for row, schedule in enumerate(decisions.schedules or ()):
                if step_indices := _list_step_indices(_omit_slots(schedule, first_slots)):
                    seconds[row] += self._get_step_arrays().seconds[fold.test[row], step_indices].sum()
            fold_seconds.append(seconds)
        return np.concatenate(fold_seconds)

    def list_steps(self, fold_decisions: Sequence[Decisions]) -> list[str]:
        """All steps that any of the decisions is charged for."""
        steps = {step for decisions in fold_decisions for step in decisions.steps}
        schedules = [schedule for decisions in fold_decisions for schedule in decisions.schedules or ()]
        steps |= {self._step_names[index] for schedule in schedules for index in _list_step_indices(schedule)}
        return add_prerequisites(steps, self._scenario.steps)

    def _compute_algorithm_costs(self, measure_name: str, steps: tuple[str, ...], delay: float) -> Floats:
        """Instances x algorithms: the cost of computing ``steps`` and then running the algorithm."""
        return average_over_seeds(self._scenario.compute_seed_costs(measure_name, steps, delay))

    def _compute_ranking_costs(self, fold: Fold, decisions: Decisions, measure_name: str, delay: float) -> Floats:
        if decisions.ranking is None:
            return np.full((len(fold.test), self._max_size), np.nan)
        algorithm_costs = self.get_algorithm_costs(measure_name, tuple(decisions.steps), delay)[fold.test]
        member_costs = np.take_along_axis(algorithm_costs, decisions.ranking[:, : self._max_size], axis=1)
        return compute_portfolio_costs(member_costs)

    def _create_step_slots(self, decisions: Decisions) -> list[StepSlot]:
        steps = add_prerequisites(decisions.steps, self._scenario.steps)
        return [StepSlot(self._step_names.index(step)) for step in steps]


def lacks_prediction_time(scenario: Scenario, fold_decisions: Sequence[Decisions]) -> bool:
    """Whether the decisions read a feature step and do not all state a prediction time that ``scenario`` charges."""
    schedules = (schedule for decisions in fold_decisions for schedule in decisions.schedules or ())
    reads_steps = any(decisions.steps for decisions in fold_decisions) or any(map(_list_step_indices, schedules))
    is_timed = all(decisions.predict_seconds is not None for decisions in fold_decisions)
    return scenario.metadata.charges_prediction and reads_steps and not is_timed


def remove_steps(decisions: Decisions) -> Decisions:
    """The same choices without any feature step: no time is charged, and no solution of a step counts."""
    if decisions.schedules is None:
        return Decisions([], decisions.ranking)
    schedules: list[Schedule] = [[slot for slot in slots if isinstance(slot, Slot)] for slots in decisions.schedules]
    return Decisions([], decisions.ranking, schedules)


def _omit_slots(schedule: Schedule, omitted: Sequence[StepSlot]) -> Schedule:
    return [slot for slot in schedule if slot not in omitted]


def _list_step_indices(schedule: Schedule) -> list[int]:
    return [slot.step for slot in schedule if isinstance(slot, StepSlot)]
