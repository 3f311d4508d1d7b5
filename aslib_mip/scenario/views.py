"""What a selector is given. A view is a copy with no reference to what it omits."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from aslib_mip.scenario.added_steps import DeclaredSteps, add_feature_steps, get_step_names, list_steps
from aslib_mip.scenario.factory import create_scenario
from aslib_mip.scenario.instances import ARRAY_STEPS, Instances
from aslib_mip.scenario.metadata import MAIN_SET
from aslib_mip.scenario.problem_store import PROBLEM_COLUMNS
from aslib_mip.scenario.run_arrays import find_indices, select_runs
from aslib_mip.scenario.scenario import Scenario
from aslib_mip.scenario.splits import get_folds, resolve_split
from aslib_mip.scoring.costs import Indices
from aslib_mip.scoring.prerequisites import add_prerequisites
from aslib_mip.scoring.splits import Fold
from aslib_mip.utils.logs import logger


def create_training_view(
    scenario: Scenario, indices: Indices, steps: Sequence[str], measure: str | None = None, *, arrays: bool = True
) -> Scenario:
    """The instances at ``indices`` with their runs and trajectories, and the features of ``steps`` only.

    ``arrays=False`` omits the graphs and walks.
    """
    names = scenario.features.index.take(indices)
    instances = _select_instances(scenario if arrays else replace(scenario, arrays={}), indices, names, steps)

    def select_rows(table: pd.DataFrame | None, *, by_step: bool = False) -> pd.DataFrame | None:
        if table is None:
            return None
        is_selected = find_indices(table["instance"], names) >= 0
        if by_step:
            is_selected &= table["step"].isin(steps).to_numpy()
        return _copy_rows(table, np.flatnonzero(is_selected))

    run_rows, run_arrays = select_runs(scenario.run_arrays, indices)

    changes = {
        "files": {},
        "converted_from": {},
        "transfer_from": None,
        "steps": instances.steps,
        "default_steps": tuple(step for step in scenario.metadata.default_steps if step in steps),
    }
    return create_scenario(
        scenario.metadata.model_copy(update=changes, deep=True),
        instance_table=scenario.instance_table.take(indices).drop(columns=list(PROBLEM_COLUMNS), errors="ignore"),
        runs=_copy_rows(scenario.runs, run_rows),
        features=instances.features,
        feature_steps=instances.feature_steps,
        splits=select_rows(scenario.splits),
        trajectories=select_rows(scenario.trajectories),
        step_trajectories=select_rows(scenario.step_trajectories, by_step=True),
        measure=measure or scenario.measure,
        arrays=instances.arrays,
        run_arrays=run_arrays,  # validating and arranging the runs again would dominate a quick fit
    )


def create_prediction_view(
    source: Instances, indices: Indices, steps: Sequence[str], cutoff: float | None
) -> Instances:
    """The instances at ``indices`` with the features of ``steps``, under names that give only their position."""
    names = pd.Index([f"test-{position}" for position in range(len(indices))], name="instance")
    return replace(_select_instances(source, indices, names, steps), cutoff=cutoff)


def get_test_cutoff(scenario: Scenario, fold: Fold) -> float | None:
    """The cutoff of the instance set that ``fold`` tests on."""
    return scenario.metadata.sets[scenario.instance_table["set"].iloc[fold.test[0]]].cutoff


def iter_fold_views(
    scenario: Scenario, split: str, steps: DeclaredSteps | None, measure: str | None
) -> Iterator[tuple[Scenario, Instances]]:
    """The training view and the test instances of each fold. See :meth:`Scenario.iter_folds`."""
    steps = list_steps(scenario.metadata.default_steps if steps is None else steps)
    scenario = resolve_split(add_feature_steps(scenario, steps), split)
    steps = get_step_names(steps, scenario.steps)
    add_prerequisites(steps, scenario.steps)  # refuses unknown steps
    for fold in get_folds(scenario, split):
        test = _select_instances(scenario, fold.test, scenario.features.index.take(fold.test), steps)
        train = create_training_view(scenario, fold.train, steps, measure)
        yield train, replace(test, cutoff=get_test_cutoff(scenario, fold))


def select_main_set(scenario: Scenario) -> Scenario:
    """The scenario without its other instance sets, for formats that have a single cutoff."""
    if len(scenario.metadata.sets) == 1:
        return scenario
    logger.info(f"Using only the main set of {scenario.label}, since its other sets have other cutoffs or seeds.")
    indices = np.flatnonzero(scenario.instance_table["set"] == MAIN_SET)
    main = create_training_view(scenario, indices, [step for step in scenario.steps if step not in ARRAY_STEPS])
    return replace(main, metadata=main.metadata.model_copy(update={"sets": {MAIN_SET: main.metadata.sets[MAIN_SET]}}))


def _copy_rows(table: pd.DataFrame, rows: Indices) -> pd.DataFrame:
    """Copy by position, since a slice or a mask can share memory with the omitted rows. Columnwise is twice as fast."""
    columns = {
        name: pd.Series(column.array.take(rows), dtype=column.dtype, copy=False) for name, column in table.items()
    }
    return pd.DataFrame(columns, copy=False)


def _select_instances(source: Instances, indices: Indices, new_names: pd.Index, steps: Sequence[str]) -> Instances:
    """Copy the instances at ``indices`` with the results of ``steps``, renamed to ``new_names``."""
    names, features = source.features.index.take(indices), source.get_step_features(steps)
    step_table = source.feature_steps[["instance", "step", "cost", "status"]]
    positions = find_indices(step_table["instance"], names)
    rows = np.flatnonzero((positions >= 0) & step_table["step"].isin(steps))
    rows = rows[np.argsort(positions[rows], kind="stable")]  # the table's own order would reveal the names
    return Instances(
        features=pd.DataFrame(features.to_numpy(float)[indices], new_names, features.columns.tolist()),
        feature_steps=step_table.take(rows).assign(instance=new_names.take(positions[rows])).reset_index(drop=True),
        algorithms=list(source.algorithms),
        steps={
            name: info.model_copy(update={"requires": tuple(step for step in info.requires if step in steps)})
            for name, info in source.steps.items()
            if name in steps
        },
        cutoff=source.cutoff,
        arrays={
            step: {new_name: source.arrays[step][name] for new_name, name in zip(new_names, names, strict=True)}
            for step in ARRAY_STEPS
            if step in steps and step in source.arrays
        },
    )
