"""The experiment of an audit: a selector's decisions on new instances, and their measured costs."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from aslib_mip.building.redrawing import RedrawPlan
from aslib_mip.deployment.instances import compute_instances
from aslib_mip.evaluation.decision_costs import DecisionCosts
from aslib_mip.evaluation.decisions import Decisions
from aslib_mip.evaluation.folds import FoldJob, Learner
from aslib_mip.evaluation.parallel import run_jobs
from aslib_mip.evaluation.scorer import Scorer
from aslib_mip.scenario import Instances, Scenario
from aslib_mip.scenario.costs import compute_prediction_charge
from aslib_mip.scenario.views import create_prediction_view
from aslib_mip.scoring.costs import Floats, Indices
from aslib_mip.scoring.prerequisites import add_prerequisites
from aslib_mip.scoring.schedules import Slot
from aslib_mip.scoring.splits import Fold
from aslib_mip.utils.errors import InputError
from aslib_mip.utils.progress import track_progress


@dataclass(frozen=True)
class AuditTrial:
    """The new instances of ``plan``. ``rows_by_fold`` has their indices by the index of their template's fold."""

    scenario: Scenario
    scorer: Scorer
    plan: RedrawPlan
    rows_by_fold: dict[int, Indices]

    def decide(self, learner: Learner, submitted: Sequence[Decisions], jobs: int | None) -> list[Decisions]:
        """Train on each fold, require the submitted decisions, and return those for the new instances."""
        instances = self._compute_instances()

        def create_job(index: int) -> Callable[[], list[Decisions]]:
            job = FoldJob.from_fold(learner, self.scenario, self.scorer.folds[index], index + 1)
            view = create_prediction_view(instances, self.rows_by_fold[index], list(job.test.steps), job.test.cutoff)
            return partial(job.run, view)

        decisions = {}
        with track_progress("Folds", len(self.rows_by_fold)) as advance:
            for index, (repeated, decisions[index]) in run_jobs(list(self.rows_by_fold), create_job, jobs):
                if self._summarize(repeated) != self._summarize(submitted[index]):
                    raise InputError(
                        f"{learner.name}: the selector gives other decisions than were submitted for seed "
                        f"{learner.seed}, fold {index + 1}"
                    )
                advance()
        if not self.scorer.can_score_schedules:
            decisions = {index: replace(each, schedules=None) for index, each in decisions.items()}
        return [decisions[index] for index in self.rows_by_fold]

    def measure_costs(self, decisions: Sequence[Decisions], jobs: int) -> tuple[Floats, Floats]:
        """Solve the new instances, and return the costs of ``decisions`` and those of the single best."""
        single_best = [
            Decisions([], np.full((len(rows), 1), self.scorer.references.single_best_algorithms[index]))
            for index, rows in self.rows_by_fold.items()
        ]
        pairs = zip(_list_algorithms(decisions), _list_algorithms(single_best), strict=True)
        solved = self.plan.solve([[self.scenario.algorithms[k] for k in own | best] for own, best in pairs], jobs)
        costs = DecisionCosts(solved, [Fold(rows[:0], rows) for rows in self.rows_by_fold.values()], 1)
        delay = compute_prediction_charge(solved, float(np.mean([each.predict_seconds or 0 for each in decisions])))
        measure = self.scorer.measure_name
        return costs.compute_costs(decisions, measure, delay)[:, 0], costs.compute_costs(single_best, measure)[:, 0]

    def _compute_instances(self) -> Instances:
        conditions = self.plan.get_step_conditions(next(iter(self.plan.instances)))
        with track_progress("Features", len(self.plan.instances)) as advance:
            return compute_instances(
                self.plan.open_files(), self.plan.steps, self.scenario.algorithms, conditions, advance
            )

    def _summarize(self, decisions: Decisions) -> object:
        """Reduce decisions to what determines their score on one core."""
        first_choices = None if decisions.ranking is None else decisions.ranking[:, 0].tolist()
        return add_prerequisites(decisions.steps, self.scenario.steps), first_choices, decisions.schedules


def _list_algorithms(fold_decisions: Sequence[Decisions]) -> list[set[int]]:
    """List for each instance the algorithms that its decision runs on one core."""
    algorithms: list[set[int]] = []
    for decisions in fold_decisions:
        if decisions.schedules is not None:
            algorithms += [{slot.algorithm for slot in each if isinstance(slot, Slot)} for each in decisions.schedules]
        elif decisions.ranking is not None:
            algorithms += [{index} for index in decisions.ranking[:, 0].tolist()]
    return algorithms
