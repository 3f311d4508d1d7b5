"""Adds feature steps that a selector declares to a scenario that was built without them."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace

import numpy as np
import pandas as pd

from aslib_mip.scenario.metadata import StepInfo
from aslib_mip.scenario.scenario import Scenario
from aslib_mip.utils.errors import InputError, MissingStepError
lazy from aslib_mip.execution import DEFAULT_MEMORY_MB
lazy from aslib_mip.features import STEPS, FeatureStep, resolve_steps
lazy from aslib_mip.features.cache import REFERENCE_STEP, TimedStep, compute_cached_step, hash_step_definition
lazy from aslib_mip.features.registry import FEATURE_STEPS, StepLike
lazy from aslib_mip.runs import RunConditions
lazy from aslib_mip.scenario.feature_tables import create_feature_tables, create_step_infos

type DeclaredSteps = StepLike | Iterable[StepLike]


def list_steps(steps: DeclaredSteps) -> list[StepLike]:
    """List declared steps, of which a single one may stand for a list."""
    return list(steps) if isinstance(steps, Iterable) and not isinstance(steps, str) else [steps]


def get_step_names(steps: DeclaredSteps, known_names: Collection[str]) -> list[str]:
    """Name each step once. ``known_names`` are the steps of the scenario."""
    resolved = (_resolve_step(step, known_names) for step in list_steps(steps))
    return list(dict.fromkeys(step if isinstance(step, str) else step.name for step in resolved))


def find_computable_steps(steps: DeclaredSteps, known_names: Collection[str]) -> dict[str, FeatureStep]:
    """Find the steps that are given as code, or by the name of an installed step that is not in ``known_names``."""
    found: dict[str, FeatureStep] = {}
    for step in (_resolve_step(step, known_names) for step in list_steps(steps)):
        if isinstance(step, str):
            continue
        if hash_step_definition(found.setdefault(step.name, step)) != hash_step_definition(step):
            raise InputError(f"two different feature steps have name='{step.name}'; rename one")
    return found


def add_feature_steps(scenario: Scenario, steps: DeclaredSteps, jobs: int | None = None) -> Scenario:
    """Return a copy of ``scenario`` with those of ``steps`` that it lacks and that can be computed from its instances.

    Their costs are scaled to the scenario's hardware. The scenario that ``transfer`` trains on gets them too.
    """
    computable_steps = find_computable_steps(steps, scenario.steps)
    for name, step in computable_steps.items():
        if name in scenario.steps:
            _require_same_definition(scenario, step)
        elif scenario.problem_store is not None:
            scenario = _compute_step(scenario, step, jobs)
        elif name not in STEPS:
            raise MissingStepError(f"the feature step '{name}' needs problem files, and {scenario.label} has none")
    if computable_steps and (load := scenario.load_scenario):
        all_steps = list(computable_steps.values())
        scenario = replace(scenario, load_scenario=lambda label: add_feature_steps(load(label), all_steps, jobs))
    return scenario


def add_step_costs(scenario: Scenario, step_seconds: Mapping[str, Mapping[str, float]]) -> Scenario:
    """Return a copy with steps that have no features, given their seconds by instance. Other instances cost 0."""
    for name, seconds in step_seconds.items():
        costs = [seconds.get(instance, 0.0) for instance in scenario.instances]
        rows = pd.DataFrame({"instance": scenario.instances, "step": name, "cost": costs, "status": "ok"})
        scenario = _append_steps(scenario, {name: StepInfo()}, scenario.features[[]], rows)
    return scenario


def _resolve_step(step: StepLike, known_names: Collection[str]) -> str | FeatureStep:
    if isinstance(step, str):
        is_reference = ":" in step or step.lower().endswith(".py")
        if step in known_names or not (is_reference or step in FEATURE_STEPS.list_names()):
            return step
    *_, resolved = resolve_steps([step]).values()
    return resolved if isinstance(resolved, FeatureStep) else resolved.name


def _require_same_definition(scenario: Scenario, step: FeatureStep) -> None:
    stored = scenario.steps[step.name]
    if (stored.version, stored.provides) != (step.version, step.provides):
        raise InputError(
            f"{scenario.label} has a feature step '{step.name}' with another version or other feature_names; "
            "give yours another name"
        )


def _compute_step(scenario: Scenario, step: FeatureStep, jobs: int | None) -> Scenario:
    metadata, steps = scenario.metadata, {step.name: step}
    conditions = RunConditions(
        metadata.step_cutoff or scenario.cutoff or np.inf, metadata.memory_limit_mb or DEFAULT_MEMORY_MB
    )
    checksums = scenario.instance_table["sha256"].to_dict()
    results = compute_cached_step(step, checksums, scenario.get_problem_file, conditions, jobs)
    records = {(instance, step.name): result.record for instance, result in results.items()}
    features, rows = create_feature_tables(scenario.instances, steps, records)
    rows["cost"] = (rows["cost"] * _compute_hardware_factor(scenario, results)).round(6)
    # `compute` receives only the problem, so the step depends on no other.
    infos = {step.name: create_step_infos(steps)[step.name].model_copy(update={"requires": ()})}
    return _append_steps(scenario, infos, features, rows)


def _compute_hardware_factor(scenario: Scenario, results: Mapping[str, TimedStep]) -> float:
    """The median ratio of the reference step's stored cost to its cost here; 1 if the scenario stores none."""
    stored = scenario.feature_steps[scenario.feature_steps["step"] == REFERENCE_STEP]
    ratios = [
        cost / results[instance].reference_cost
        for instance, cost in zip(stored["instance"], stored["cost"], strict=True)
        if cost > 0 and results[instance].reference_cost > 0
    ]
    return float(np.median(ratios)) if ratios else 1.0


def _append_steps(
    scenario: Scenario, infos: Mapping[str, StepInfo], features: pd.DataFrame, step_rows: pd.DataFrame
) -> Scenario:
    return replace(
        scenario,
        metadata=scenario.metadata.model_copy(update={"steps": {**scenario.steps, **infos}}),
        features=scenario.features.join(features),
        feature_steps=pd.concat([scenario.feature_steps, step_rows], ignore_index=True),
        directory=None,
    )
