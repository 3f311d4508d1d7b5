"""Runs a sample of a scenario's blocks again, to measure how much its timings vary."""

import math
from collections.abc import Mapping
from contextlib import closing

import pandas as pd

from aslib_mip.building.run_tables import mark_wrong_answers, tabulate_blocks, tabulate_trajectories
from aslib_mip.building.verification import find_incorrect_results
from aslib_mip.execution import DEFAULT_MEMORY_MB, execute_tasks
from aslib_mip.runs import Block, BlockEntry, Journal, RunConditions
from aslib_mip.runs.journal import get_solver_versions
from aslib_mip.scenario import Metadata, Scenario, add_integrals
from aslib_mip.solvers import Algorithm
from aslib_mip.solvers.registry import SCIP, resolve_stored_solver
from aslib_mip.utils.errors import InputError
from aslib_mip.utils.progress import track_progress

REPLAY_FILE = "replay.jsonl"
REPLAY_SHARE = 0.02
_KEY_COLUMNS = ["instance", "seed", "algorithm"]
_REPLAYED_COLUMNS = ["status", "time", "pdi", "primal_integral", "lp_iterations", "cpu"]


def replay(scenario: Scenario, jobs: int | None = None) -> pd.DataFrame:
    """Return the sampled runs, with their second results in columns that end in ``_again``.

    It resumes from a journal beside the scenario, and reuses only blocks of the same algorithms and conditions.
    """
    algorithms = create_stored_algorithms(scenario.metadata)
    solvers = [algorithm.solver for algorithm in algorithms.values()]
    if scenario.directory is None or ", ".join(get_solver_versions(solvers).values()) != scenario.metadata.solver:
        raise InputError(
            f"{scenario.label}: a replay needs a scenario directory that build wrote, and its solver versions installed"
        )
    all_keys = scenario.runs[["instance", "seed"]].drop_duplicates()
    sample = all_keys.sample(max(math.ceil(REPLAY_SHARE * len(all_keys)), min(len(all_keys), 2)), random_state=0)
    keys = [(name, int(seed)) for name, seed in sample.to_numpy()]
    with Journal(scenario.directory / REPLAY_FILE, (BlockEntry,), solvers) as journal:
        reusable_entries = (entry for entry in journal.entries if _is_reusable(entry, scenario, algorithms))
        blocks = {(entry.instance, entry.seed): entry for entry in reusable_entries}
        missing_keys = [key for key in keys if key not in blocks]
        tasks = (
            Block(scenario.get_problem_file(name), seed, algorithms, _get_conditions(scenario, name))
            for name, seed in missing_keys
        )
        with track_progress("Replay", len(missing_keys)) as advance, closing(execute_tasks(tasks, jobs)) as entries:
            for entry in entries:
                journal.add(entry)
                blocks[entry.instance, entry.seed] = entry
                advance()
    replayed_runs = _tabulate_replay(scenario, [blocks[key] for key in keys])
    return scenario.runs.merge(replayed_runs, on=_KEY_COLUMNS, suffixes=("", "_again"))


def create_stored_algorithms(metadata: Metadata) -> dict[str, Algorithm]:
    """Create the algorithms that a scenario was run with."""
    return {
        name: Algorithm(resolve_stored_solver(metadata.algorithm_solvers.get(name, SCIP)), parameters)
        for name, parameters in metadata.algorithms.items()
    }


def _get_conditions(scenario: Scenario, instance: str) -> RunConditions:
    metadata = scenario.metadata
    cutoff = metadata.sets[scenario.instance_table.loc[instance, "set"]].cutoff
    return RunConditions(cutoff or 0, metadata.memory_limit_mb or DEFAULT_MEMORY_MB, metadata.gap)


def _is_reusable(entry: BlockEntry, scenario: Scenario, algorithms: Mapping[str, Algorithm]) -> bool:
    return (
        entry.sha256 == scenario.instance_table["sha256"].get(entry.instance)
        and entry.conditions == _get_conditions(scenario, entry.instance)
        and entry.has_runs_of(algorithms)
        and (entry.has_trajectories or not scenario.metadata.has_trajectories)
    )


def _tabulate_replay(scenario: Scenario, blocks: list[BlockEntry]) -> pd.DataFrame:
    metadata, runs = scenario.metadata, tabulate_blocks(blocks, scenario.algorithms)
    runs = mark_wrong_answers(runs, find_incorrect_results(runs, scenario.instance_table, metadata.gap))
    if metadata.has_trajectories:
        runs = add_integrals(metadata, scenario.instance_table, runs, tabulate_trajectories(runs, _KEY_COLUMNS))
    return runs.filter([*_KEY_COLUMNS, *_REPLAYED_COLUMNS])
