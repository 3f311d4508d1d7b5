"""Converts between a submission's records, which use names, and the evaluator's decisions, which use indices."""

import math
from collections.abc import Sequence

import numpy as np
from pydantic import JsonValue

from aslib_mip.evaluation.decisions import Decisions
from aslib_mip.evaluation.predictions import parse_schedule_with_steps
from aslib_mip.evaluation.tracks import OFFICIAL_SEEDS
from aslib_mip.leaderboard.submission import FoldRecord
from aslib_mip.scenario import Scenario
from aslib_mip.scoring.prerequisites import add_prerequisites
from aslib_mip.scoring.schedules import Schedule, Slot, StepSlot
from aslib_mip.scoring.splits import Fold
from aslib_mip.selectors.contract import validate_names
from aslib_mip.utils.errors import AslibMipError, InputError, create_unknown_name_error, format_names


def create_record(decisions: Decisions, scenario: Scenario, fold: Fold, fold_number: int, seed: int) -> FoldRecord:
    instances = scenario.features.index[fold.test]
    rankings = schedules = None
    if decisions.ranking is not None:
        rankings = {
            instance: [scenario.algorithms[index] for index in dict.fromkeys(ranking)]
            for instance, ranking in zip(instances, decisions.ranking, strict=True)
        }
    if decisions.schedules is not None:
        schedules = {
            instance: [_serialize_slot(slot, scenario) for slot in schedule]
            for instance, schedule in zip(instances, decisions.schedules, strict=True)
        }
    return FoldRecord(
        seed=seed,
        fold=fold_number,
        steps=tuple(decisions.steps),
        train_seconds=None if decisions.train_seconds is None else round(decisions.train_seconds, 4),
        predict_seconds=None if decisions.predict_seconds is None else round(decisions.predict_seconds, 5),
        rankings=rankings,
        schedules=schedules,
    )


def _serialize_slot(slot: Slot | StepSlot, scenario: Scenario) -> JsonValue:
    if isinstance(slot, StepSlot):
        return list(scenario.steps)[slot.step]
    algorithm = scenario.algorithms[slot.algorithm]
    return algorithm if math.isinf(slot.budget) else [algorithm, slot.budget]


def parse_records(
    records: Sequence[FoldRecord], scenario: Scenario, folds: Sequence[Fold], label: object
) -> list[Decisions]:
    """Return the decisions ordered by seed and then by fold. ``label`` names the records in an error."""
    seeds = tuple(sorted({record.seed for record in records}))
    if seeds not in (OFFICIAL_SEEDS, OFFICIAL_SEEDS[:1]):
        actual = format_names(seeds) or "none"
        raise InputError(f"{label}: the seeds must be {format_names(OFFICIAL_SEEDS)}, or 0 alone, got {actual}")
    records = sorted(records, key=lambda record: (record.seed, record.fold))
    keys = [f"seed {record.seed}, fold {record.fold}" for record in records]
    expected_keys = [f"seed {seed}, fold {number}" for seed in seeds for number in range(1, len(folds) + 1)]
    test_instances = [scenario.features.index[fold.test].tolist() for fold in folds]

    decisions = []
    context = ""
    try:
        validate_names("the list", "record", keys, expected_keys)
        for key, record in zip(keys, records, strict=True):
            context = f"{key}: "
            decisions.append(_parse_record(record, scenario, test_instances[record.fold - 1]))
    except AslibMipError as error:
        raise InputError(f"{label}: {context}{error}") from None
    return decisions


def _parse_record(record: FoldRecord, scenario: Scenario, instances: list[str]) -> Decisions:
    add_prerequisites(record.steps, scenario.steps)  # raises for an unknown step
    if record.rankings is None and record.schedules is None:
        raise InputError("needs rankings or schedules")
    ranking = schedules = None
    if record.rankings is not None:
        validate_names("rankings", "instance", record.rankings, instances)
        indices = {algorithm: index for index, algorithm in enumerate(scenario.algorithms)}
        rankings = [_parse_ranking(instance, record.rankings[instance], indices) for instance in instances]
        if not record.steps:
            _require_constant("rankings", rankings, instances)
        ranking = np.array(rankings)
    if record.schedules is not None:
        validate_names("schedules", "instance", record.schedules, instances)
        schedules = [parse_schedule_with_steps(record.schedules[instance], scenario) for instance in instances]
        if not record.steps:
            _require_constant("schedules", [_truncate_after_first_step(schedule) for schedule in schedules], instances)
    return Decisions(list(record.steps), ranking, schedules, record.train_seconds, record.predict_seconds)


def _parse_ranking(instance: str, algorithms: list[str], indices: dict[str, int]) -> list[int]:
    """Convert names to indices. A partial ranking is padded with its first choice, which changes no portfolio."""
    if not algorithms or len(set(algorithms)) < len(algorithms):
        raise InputError(f"{instance}: a ranking lists one algorithm or more, each once")
    try:
        ranking = [indices[algorithm] for algorithm in algorithms]
    except KeyError as error:
        raise InputError(f"{instance}: {create_unknown_name_error('algorithm', error.args[0], indices)}") from None
    return ranking + ranking[:1] * (len(indices) - len(ranking))


def _truncate_after_first_step(schedule: Schedule) -> list[tuple[int] | tuple[int, float]]:
    """Return the slots that are decided before any feature is known."""
    step_indices = [index for index, slot in enumerate(schedule) if isinstance(slot, StepSlot)]
    return list(schedule[: step_indices[0] + 1] if step_indices else schedule)


def _require_constant(field: str, decisions: Sequence[object], instances: list[str]) -> None:
    """Without a feature, a decision that differs between instances can only be a look-up by name, or random."""
    for instance, decision in zip(instances, decisions, strict=True):
        if decision != decisions[0]:
            raise InputError(
                f"the {field} of {instances[0]} and {instance} differ before any feature is read; "
                "list the feature steps that they depend on in steps"
            )
