"""The one function that assembles a scenario from its tables."""

from collections.abc import Callable
from pathlib import Path

import pandas as pd

from aslib_mip.scenario.instances import StepResults
from aslib_mip.scenario.metadata import Metadata
from aslib_mip.scenario.problem_store import ProblemStore
from aslib_mip.scenario.scenario import Scenario
from aslib_mip.scenario.splits import create_standard_splits
from aslib_mip.scenario.trajectories import OBJECTIVE_COLUMNS, TableSource, TrajectoryTables
from aslib_mip.scoring.costs import RunArrays
from aslib_mip.scoring.measures import TIME
from aslib_mip.utils.errors import InputError, format_names


def create_scenario(
    metadata: Metadata,
    *,
    instance_table: pd.DataFrame,
    runs: pd.DataFrame,
    features: pd.DataFrame,
    feature_steps: pd.DataFrame,
    splits: pd.DataFrame | None = None,
    trajectories: TableSource | None = None,
    step_trajectories: TableSource | None = None,
    measure: str | None = None,
    arrays: StepResults | None = None,
    directory: Path | None = None,
    problem_store: ProblemStore | None = None,
    load_scenario: Callable[[str], Scenario] | None = None,
    run_arrays: RunArrays | None = None,
) -> Scenario:
    """Assemble a scenario. Later edits to the tables that are passed do not affect it.

    Parameters
    ----------
    metadata : Metadata
        The name, measures, algorithms, steps and limits.
    instance_table : DataFrame
        Indexed by instance, with the columns ``family``, ``group`` and ``set``; with trajectories also ``maximize``
        and ``best_objective``.
    runs : DataFrame
        The columns ``instance``, ``algorithm``, ``seed``, ``status``, and that of each measure.
    features : DataFrame
        Instances x features, with the index of ``instance_table``.
    feature_steps : DataFrame
        The columns ``instance``, ``step``, ``cost`` and ``status``.
    splits : DataFrame, optional
        The columns ``name``, ``fold``, ``instance`` and ``role``. The default is the standard splits.
    trajectories : DataFrame or callable, optional
        The bounds of the runs, or a function that loads them. Required if ``metadata.has_trajectories``.
    step_trajectories : DataFrame or callable, optional
        The same for probes.
    measure : str, optional
        The measure of ``costs``. The default is the ranking measure.
    arrays : mapping, optional
        The results of the steps ``graph`` and ``walks``. By default ``problem_store`` computes them on demand.
    directory : Path, optional
        Where the scenario is stored.
    problem_store : ProblemStore, optional
        The instances' problem files.
    load_scenario : callable, optional
        Opens the scenario that ``metadata.transfer_from`` names.
    run_arrays : RunArrays, optional
        The arrays of ``runs``, if these were already validated.

    Returns
    -------
    Scenario
        The scenario. Its runs are validated when they are first scored.
    """
    if instance_table.index.has_duplicates or not instance_table.index.equals(features.index):
        raise InputError(f"{metadata.name}: instances and features must list the same instances, once and in one order")
    if metadata.has_trajectories != (trajectories is not None):
        raise InputError(f"{metadata.name}: trajectories must be given if and only if has_trajectories is true")
    if metadata.has_trajectories and (missing := [name for name in OBJECTIVE_COLUMNS if name not in instance_table]):
        raise InputError(f"{metadata.name}: trajectories need the instance columns {format_names(missing)}")
    if metadata.has_trajectories and TIME not in {each.column for each in metadata.measures.values()}:
        raise InputError(f"{metadata.name}: trajectories need a measure of the column {TIME}")
    if arrays is None:
        arrays = problem_store.get_step_results() if problem_store else {}
    return Scenario(
        metadata=metadata,
        instance_table=instance_table.copy(deep=False),
        runs=runs.copy(deep=False),
        features=features.copy(deep=False),
        feature_steps=feature_steps.copy(deep=False),
        splits=create_standard_splits(instance_table) if splits is None else splits.copy(deep=False),
        trajectory_tables=None if trajectories is None else TrajectoryTables(trajectories, step_trajectories),
        measure=metadata.resolve_measure_name(measure),
        arrays=arrays,
        directory=directory,
        problem_store=problem_store,
        load_scenario=load_scenario,
        known_run_arrays=run_arrays,
    )
