"""Collects a fitted selector's decisions, and measures the CPU time of one."""

import statistics
from collections.abc import Callable

import numpy as np

from aslib_mip.evaluation.decisions import Decisions
from aslib_mip.scenario import Instances
from aslib_mip.scenario.views import create_prediction_view
from aslib_mip.selectors import Selector, contract
from aslib_mip.selectors.timing import call_timed

_TIMED_INSTANCE_COUNT = 5


def collect_decisions(
    selector: Selector, steps: list[str], test: Instances, warm_up: Instances, is_charged: bool
) -> Decisions:
    """Predict for ``test``, which ``selector`` sees through ``steps`` only, after an untimed call on ``warm_up``.

    The prediction time is the median over some instances that are passed on their own, or the time for all instances
    divided by their number if that is more. Of ``predict`` and ``schedule``, the slower counts.
    """

    def time_single_instance(method: str, source: Instances, index: int) -> float:
        view = create_prediction_view(source, np.array([index]), steps, test.cutoff)
        return call_timed(contract.call_selector_code, method, getattr(selector, method), view)[1]

    def predict_timed[T](method: str, predict_all: Callable[[Selector, Instances], T]) -> tuple[T, float]:
        time_single_instance(method, warm_up, 0)
        # Single instances go first, so that a selector cannot answer them from a cache that the whole fold has filled.
        indices = range(min(len(test), _TIMED_INSTANCE_COUNT if is_charged else 1))
        single_seconds = statistics.median(time_single_instance(method, test, index) for index in indices)
        view = create_prediction_view(test, np.arange(len(test)), steps, test.cutoff)
        result, total_seconds = call_timed(predict_all, selector, view)
        return result, max(single_seconds, total_seconds / len(test))

    ranking, schedules, ranking_seconds, schedule_seconds = None, None, 0.0, 0.0
    if contract.can_rank(selector):
        ranking, ranking_seconds = predict_timed("predict", contract.predict_ranking)
    if contract.can_schedule(selector):
        schedules, schedule_seconds = predict_timed("schedule", contract.predict_schedules)
    return Decisions(steps, ranking, schedules, predict_seconds=max(ranking_seconds, schedule_seconds))
