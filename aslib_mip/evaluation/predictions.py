"""Predictions that were made outside the evaluator, as a DataFrame, a dict or a file."""

from collections.abc import Mapping
from dataclasses import replace
from math import inf, isinf
from pathlib import Path
from typing import NamedTuple, TypeIs

import numpy as np
import pandas as pd

from aslib_mip.evaluation.decisions import Decisions
from aslib_mip.scenario import Scenario
from aslib_mip.scenario.added_steps import DeclaredSteps, get_step_names
from aslib_mip.scenario.metadata import MAIN_SET
from aslib_mip.scenario.splits import OFFICIAL, get_folds
from aslib_mip.scoring.portfolios import Ranking
from aslib_mip.scoring.prerequisites import add_prerequisites
from aslib_mip.scoring.schedules import Schedule, Slot, StepSlot
from aslib_mip.scoring.splits import Fold
from aslib_mip.selectors.contract import parse_schedule, parse_scores, validate_names
from aslib_mip.utils.errors import InputError, prefix_errors
from aslib_mip.utils.logs import logger
from aslib_mip.utils.text import parse_json, read_text
lazy from aslib_mip.formats.tables.numbers import parse_numbers
lazy from aslib_mip.formats.tables.table import read_table

type Predictions = pd.DataFrame | pd.Series | Mapping[str, object] | str | Path
OWN_SPLIT = "the file's own"
_MAX_FILE_MIB = 256
_TABLE_SUFFIXES = (".csv", ".tsv", ".csv.gz", ".parquet", ".xlsx")


class ParsedPredictions(NamedTuple):
    """The folds that predictions are scored on, the name of their split, and the decisions for each fold."""

    folds: list[Fold]
    splits: str
    decisions: list[Decisions]


def is_predictions(candidate: object) -> TypeIs[Predictions]:
    """Whether ``candidate`` holds predictions, rather than naming a selector."""
    if isinstance(candidate, str | Path):
        return str(candidate).lower().endswith((".json", *_TABLE_SUFFIXES))
    return isinstance(candidate, pd.DataFrame | pd.Series | Mapping)


def get_predictions_name(predictions: Predictions) -> str:
    """The name in results: a file's stem, or "predictions"."""
    return Path(predictions).stem if isinstance(predictions, str | Path) else "predictions"


def read_predictions(
    predictions: Predictions,
    scenario: Scenario,
    splits: str | None,
    steps: DeclaredSteps | None = None,
    predict_seconds: float | None = None,
) -> ParsedPredictions:
    """Validate predictions and assign them to folds.

    Parameters
    ----------
    predictions : DataFrame, Series, mapping, str or Path
        A DataFrame of scores, instances x algorithms, where lower is better. Or a mapping from each instance to an
        algorithm, a ranking or a schedule. Or a JSON file of such a mapping, as in the 2017 Open Algorithm Selection
        Challenge. Or a CSV, Parquet or xlsx table with a row for each instance: its scores, or its algorithm.
    scenario : Scenario
        The scenario, after ``resolve_split``.
    splits : str or None
        The split whose test instances they cover. With None they cover a stored split, or they omit at least half of
        the main set, on which the references are then chosen.
    steps : sequence of str or FeatureStep, optional
        The feature steps to charge before each decision. By default a JSON file is charged the steps that it lists.
        So are other predictions, but if they list none and vary within a fold, the default steps are charged.
    predict_seconds : float, optional
        The CPU time of predicting for one instance.

    Returns
    -------
    ParsedPredictions
        The folds, the split's name, and the decisions. They have a ranking if no prediction needs to be a schedule.
    """
    if predict_seconds is not None and not 0 <= predict_seconds < inf:
        raise InputError(f"predict_seconds must be finite and at least 0, got {predict_seconds}")
    label = str(predictions) if isinstance(predictions, str | Path) else "predictions"
    entries = _read_entries(predictions, scenario, label)
    with prefix_errors(label):
        folds, split = _find_folds(scenario, list(entries), splits)
    tested = [scenario.features.index[fold.test].tolist() for fold in folds]
    validate_names(label, "instance", entries, [instance for instances in tested for instance in instances])

    schedules = {}
    for instance, entry in entries.items():
        with prefix_errors(f"{label}: {instance}"):
            schedules[instance] = parse_schedule_with_steps([entry] if isinstance(entry, str) else entry, scenario)
    fold_schedules = [[schedules[instance] for instance in instances] for instances in tested]
    if steps is None:
        steps = [] if _is_json_file(predictions) else _infer_steps(scenario, fold_schedules)
    step_names = add_prerequisites(get_step_names(steps, scenario.steps), scenario.steps)
    decisions = [_create_decisions(scenario, each, step_names) for each in fold_schedules]
    return ParsedPredictions(folds, split, [replace(each, predict_seconds=predict_seconds) for each in decisions])


def parse_schedule_with_steps(entries: object, scenario: Scenario) -> Schedule:
    """Parse a schedule that may list feature steps. Each runs once, after the steps that it requires."""
    steps = list(scenario.steps)
    schedule: list[Slot | StepSlot] = []
    for slot in parse_schedule(entries, scenario.algorithms, steps):
        if isinstance(slot, StepSlot):
            required = (StepSlot(steps.index(step)) for step in add_prerequisites([steps[slot.step]], scenario.steps))
            schedule += [step for step in required if step not in schedule]
        else:
            schedule.append(slot)
    return schedule


def _read_entries(predictions: Predictions, scenario: Scenario, label: str) -> Mapping[str, object]:
    """Convert any form of predictions to a mapping from instance to its entry."""
    if _is_json_file(predictions):
        predictions = parse_json(read_text(Path(label), limit_mib=_MAX_FILE_MIB), label)
    elif isinstance(predictions, str | Path):
        predictions = _read_table_file(Path(predictions), scenario)
    if isinstance(predictions, pd.DataFrame | pd.Series):
        validate_names(label, "instance", predictions.index, predictions.index.unique().tolist())
    if isinstance(predictions, pd.DataFrame):
        instances, algorithms = predictions.index.tolist(), scenario.algorithms
        with prefix_errors(label):
            ranking = parse_scores(predictions, instances, algorithms)
        predictions = dict(zip(instances, np.array(algorithms)[ranking].tolist(), strict=True))
    elif isinstance(predictions, pd.Series):
        predictions = predictions.to_dict()
    if not isinstance(predictions, Mapping) or not predictions:
        raise InputError(f"{label}: needs a mapping from each test instance to its algorithm, ranking or schedule")
    return predictions


def _is_json_file(predictions: Predictions) -> bool:
    return isinstance(predictions, str | Path) and str(predictions).lower().endswith(".json")


def _read_table_file(path: Path, scenario: Scenario) -> pd.DataFrame | pd.Series:
    """Read a table that has a column of scores for each algorithm, or a single column of algorithms."""
    table = read_table(path, "predictions", decimal=None, ignore_columns=())
    instance_column = table.find_instance_column([])
    instances = pd.Index(table.get_names(instance_column, scenario.instances))
    columns = table.get_other_columns([instance_column, *table.find_index_columns(table.cells, instance_column)])

    def match_algorithm(name: str) -> str:
        matches = [algorithm for algorithm in scenario.algorithms if algorithm.casefold() == name.casefold()]
        return matches[0] if len(matches) == 1 else name

    if len(columns) == 1 and match_algorithm(columns[0]) not in scenario.algorithms:
        return table.get_names(columns[0], scenario.algorithms).map(match_algorithm).set_axis(instances)
    return parse_numbers(table, table.cells[columns]).set_axis(instances).rename(columns=match_algorithm)


def _find_folds(scenario: Scenario, instances: list[str], splits: str | None) -> tuple[list[Fold], str]:
    """The folds that predictions for ``instances`` are scored on, and the name of their split."""
    if splits is not None:
        folds = get_folds(scenario, splits)
        if len({fold.pool for fold in folds}) > 1:
            raise InputError(f"there is one decision for each instance, so they cannot be scored on splits={splits!r}")
        return folds, splits

    is_listed, is_main = (
        scenario.features.index.isin(instances),
        (scenario.instance_table["set"] == MAIN_SET).to_numpy(),
    )
    for split in sorted(scenario.splits["name"].unique(), key=lambda name: name != OFFICIAL):
        folds = get_folds(scenario, split)
        if np.array_equal(np.sort(np.concatenate([fold.test for fold in folds])), np.flatnonzero(is_listed)):
            return folds, split
    if is_listed[is_main].all():
        return get_folds(scenario, OFFICIAL), OFFICIAL

    # A reference that is chosen on few instances can be made arbitrarily bad by the choice of those instances.
    train_indices = np.flatnonzero(is_main & ~is_listed)
    if 2 * len(train_indices) < is_main.sum():
        raise InputError(
            f"lists {(is_main & is_listed).sum()} of the {is_main.sum()} instances; it must list exactly the test "
            "instances of a split, or omit at least half of the instances for the single best to be chosen on"
        )
    return [Fold(train_indices, np.flatnonzero(is_listed))], OWN_SPLIT


def _infer_steps(scenario: Scenario, fold_schedules: list[list[Schedule]]) -> list[str]:
    """The default steps if the decisions depend on the instance without listing any step, else none."""
    lists_steps = any(isinstance(slot, StepSlot) for fold in fold_schedules for schedule in fold for slot in schedule)
    varies = any(schedule != fold[0] for fold in fold_schedules for schedule in fold)
    steps = list(scenario.metadata.default_steps) if varies and not lists_steps else []
    if scenario.get_step_seconds(steps).any():
        logger.info(f"Charging the predictions for the default steps, steps={steps}.")
    return steps


def _create_decisions(scenario: Scenario, schedules: list[Schedule], steps: list[str]) -> Decisions:
    """Decisions with a ranking if each schedule is the same steps followed by algorithms without budgets.

    The first algorithm of such a schedule runs until the cutoff, so both readings cost the same on one core.
    """
    names = list(scenario.steps)
    listed_steps = [names[slot.step] for slot in schedules[0] if isinstance(slot, StepSlot)]
    first_slots = [StepSlot(names.index(step)) for step in add_prerequisites(listed_steps, scenario.steps)]
    ranking: Ranking = np.empty((len(schedules), len(scenario.algorithms)), np.intp)
    for row, schedule in enumerate(schedules):
        remainder = schedule[len(first_slots) :]
        algorithms = [slot.algorithm for slot in remainder if isinstance(slot, Slot) and isinf(slot.budget)]
        if list(schedule[: len(first_slots)]) != first_slots or not algorithms or len(algorithms) < len(remainder):
            return Decisions(steps, schedules=schedules)
        algorithms = list(dict.fromkeys(algorithms))
        ranking[row] = algorithms + algorithms[:1] * (ranking.shape[1] - len(algorithms))
    return Decisions(add_prerequisites([*steps, *listed_steps], scenario.steps), ranking)
