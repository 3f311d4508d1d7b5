"""Runs learners on the folds of a split, in parallel and resumably."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from itertools import product
from typing import Any

from aslib_mip.evaluation.checkpoints import Checkpoints, list_module_paths
from aslib_mip.evaluation.decisions import Decisions
from aslib_mip.evaluation.folds import FoldJob, Learner
from aslib_mip.evaluation.parallel import run_jobs
from aslib_mip.scenario import Scenario
from aslib_mip.scoring.splits import Fold
from aslib_mip.selectors.contract import get_declared_steps
from aslib_mip.utils.logs import logger
from aslib_mip.utils.progress import track_progress


def cross_validate(
    scenario: Scenario, learners: Sequence[Learner], folds: Sequence[Fold], jobs: int | None = None
) -> list[list[Decisions]]:
    """Each learner's decisions for each fold."""
    for learner in learners:
        learner.validate_for(scenario)
    checkpoints = [Checkpoints(learner, scenario, folds) for learner in learners]
    finished = [each.load() for each in checkpoints]
    scenario = _load_declared_arrays(scenario, learners)

    def create_job(key: tuple[int, int]) -> Callable[[], tuple[Decisions, list[str]]]:
        learner_index, fold_index = key
        job = FoldJob.from_fold(learners[learner_index], scenario, folds[fold_index], fold_index + 1)
        return partial(_run_fold, job)

    # A selector can also depend on data files or the environment, so one stored fold must be reproduced first.
    replays = [(learner_index, min(stored)) for learner_index, stored in enumerate(finished) if stored]
    for (learner_index, fold_index), (decisions, _) in run_jobs(replays, create_job, jobs):
        if not decisions.is_equivalent(finished[learner_index][fold_index]):
            checkpoints[learner_index].clear()
            finished[learner_index] = {fold_index: decisions}

    keys = list(product(range(len(learners)), range(len(folds))))
    pending = [(learner, fold) for learner, fold in keys if fold not in finished[learner]]
    if sum(map(len, finished)) > len(replays):
        logger.info(f"Resuming: {len(keys) - len(pending)} of {len(keys)} folds are done.")
    with track_progress("Folds", len(keys), len(keys) - len(pending)) as advance:
        for (learner_index, fold_index), (decisions, module_paths) in run_jobs(pending, create_job, jobs):
            finished[learner_index][fold_index] = decisions
            checkpoints[learner_index].save(fold_index, decisions, module_paths)
            advance()
    for each in checkpoints:
        each.clear()
    return [[by_fold[index] for index in range(len(folds))] for by_fold in finished]


def _run_fold(job: FoldJob) -> tuple[Decisions, list[str]]:
    return job.run()[0], list_module_paths()


def _load_declared_arrays(scenario: Scenario, learners: Sequence[Learner]) -> Scenario:
    """A copy that holds the graphs and walks that the learners read in memory, so that all folds share them."""
    declared_steps = {step for learner in learners for step in get_declared_steps(learner.selector, scenario)}
    arrays: dict[str, dict[str, Any]] = {step: {} for step in scenario.arrays if step in declared_steps}
    if not arrays:
        return scenario
    with track_progress("Graphs", len(scenario)) as advance:
        for instance in scenario.instances:
            for step, results in arrays.items():
                results[instance] = scenario.arrays[step][instance]
            advance()
    return replace(scenario, arrays=arrays)
