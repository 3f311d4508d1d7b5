"""From a recipe or a directory of instances to a trained selector that picks tuned SCIP settings."""

import math
from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
from pydantic import JsonValue
from sklearn.base import clone

from aslib_mip.building import read_recipe
from aslib_mip.building.plan import list_instances
from aslib_mip.configuration.space import Configuration, create_configured_algorithm
from aslib_mip.deployment import TrainedSelector, load_model
from aslib_mip.deployment.instances import compute_instances
from aslib_mip.deployment.trained_selector import INFO_FILE, TrainedSelectorInfo
from aslib_mip.features import STEPS, resolve_steps
from aslib_mip.runs import JOURNAL_FILE, Journal, NoteEntry, TrialEntry
from aslib_mip.scenario import Instances
from aslib_mip.scenario.added_steps import get_step_names
from aslib_mip.scenario.metadata import MAIN_SET
from aslib_mip.selectors import DGCAC, ISAC, Hydra, Selector
from aslib_mip.selectors.clustered import Clustered, OneCluster
from aslib_mip.selectors.scaling import FeatureScaler
from aslib_mip.solvers.scip import ScipSolver
from aslib_mip.utils.errors import InputError, create_unknown_name_error
from aslib_mip.utils.extras import require_extra
from aslib_mip.utils.progress import track_progress
from aslib_mip.utils.storage import require_empty_directory
from aslib_mip.utils.threads import limit_to_one_thread
lazy from aslib_mip.configuration.portfolio import build_portfolio, create_portfolio_scenario
lazy from aslib_mip.configuration.search import Search

METHODS: dict[str, Callable[[], Selector]] = {
    "smac": OneCluster,
    "isac": ISAC,
    "dgcac": DGCAC,
    "dgcac-g": lambda: DGCAC(n_clusters=None),
    "hydra": lambda: Hydra(steps=("static",)),
}
HYDRA_ROUND_COUNT = 4
_COMPONENT_COUNT = 7  # of the features, for SMAC's model; its own default
_PREPARATION_STAGE = "features and clusters"


def configure(
    source: str | Path,
    method: str | Clustered,
    budget: float,
    out: str | Path,
    *,
    cutoff: float | None = None,
    size: int | None = None,
    seed: int = 0,
    jobs: int | None = None,
    scheduler: str | None = None,
) -> TrainedSelector:
    """Tune SCIP's parameters with SMAC, and save the result. The same call resumes.

    Parameters
    ----------
    source : str or pathlib.Path
        A recipe in TOML, or a directory of instances. Those with the role ``test``, or outside the main set, are
        not used.
    method : str or Clustered
        ``smac``, ``isac``, ``dgcac``, ``dgcac-g`` or ``hydra``, or a clustering selector.
    budget : float
        The CPU seconds for everything: features, training, SMAC's own work and the runs.
    out : str or pathlib.Path
        The directory for the journal, the trained selector, and a ``.set`` file for each configuration.
    cutoff : float, optional
        The CPU seconds for each run.
    size : int, optional
        The number of clusters, or of Hydra's rounds.
    seed : int
        The seed of SMAC and of the selector.
    jobs : int, optional
        The number of runs at once. By default one per physical core.
    scheduler : str, optional
        The address of a Dask scheduler to run on.

    Returns
    -------
    TrainedSelector
        A selector among the tuned configurations.
    """
    require_extra("configure", "configure")
    output_directory, selector = Path(out), _create_selector(method, size, seed)
    if not 0 < budget < math.inf:
        raise InputError(f"budget must be a positive number of CPU seconds, got {budget}")
    recipe = read_recipe(source, cutoff=cutoff)
    conditions = recipe.get_run_conditions(MAIN_SET)
    specs = [spec for spec in list_instances(recipe).values() if spec.set == MAIN_SET and spec.role != "test"]
    if not specs:
        raise InputError(f"{source}: has no instances to train on")
    if not (output_directory / JOURNAL_FILE).exists():
        require_empty_directory(output_directory)
    arguments: dict[str, JsonValue] = {
        "method": repr(selector),
        "size": size,
        "budget": budget,
        "cutoff": conditions.cutoff,
        "seed": seed,
    }
    journal: Journal[TrialEntry | NoteEntry] = Journal(
        output_directory / JOURNAL_FILE, (TrialEntry, NoteEntry), [ScipSolver]
    )
    # Idle threads spin, and would be charged to the budget.
    with journal, limit_to_one_thread():
        spent_seconds = round(sum(entry.seconds for entry in journal.entries))
        with track_progress("CPU seconds", round(budget), spent_seconds) as advance:
            search = Search(journal, conditions, seed, jobs, scheduler, advance)  # its clock starts here
            search.files = {spec.name: spec.open_file() for spec in specs}
            _record_arguments(search, arguments)
            selector, instances = _prepare_search(search, selector, output_directory / "clusters")
            configurations = _tune(search, selector, instances, _get_remaining_budget(search, budget), size)
        trained = _create_trained_selector(search, selector, configurations, recipe.name, arguments)
        trained.save(output_directory)
    for name in configurations:
        text = ScipSolver.format_parameters(trained.get_algorithm(name).parameters)
        (output_directory / f"{name}.set").write_text(f"# The parameters that differ from SCIP's defaults.\n{text}")
    return trained


def _create_selector(method: str | Clustered, size: int | None, seed: int) -> Selector:
    if isinstance(method, str) and method not in METHODS:
        raise create_unknown_name_error("method", method, METHODS)
    selector = METHODS[method]() if isinstance(method, str) else clone(method)
    if size is not None and (size < 1 or isinstance(selector, OneCluster)):
        raise InputError(f"size must be 1 or more, and does not apply to smac; got {size}")
    parameters = {"random_state": seed} | ({"n_clusters": size} if size else {})
    return selector.set_params(**{key: value for key, value in parameters.items() if key in selector.get_params()})


def _record_arguments(search: Search, arguments: dict[str, JsonValue]) -> None:
    """Start the journal with the call's arguments, or require them to be those that it starts with."""
    checksums: JsonValue = {name: file.sha256[:16] for name, file in search.files.items()}
    task = arguments | {"gap": search.conditions.gap, "instances": checksums}
    if not search.journal.entries:
        search.add_note(_PREPARATION_STAGE, task=task)
    first_entry = search.journal.entries[0]
    recorded = {"gap": 0} | ((first_entry.task or {}) if isinstance(first_entry, NoteEntry) else {})
    if recorded.pop("instances", checksums) != checksums:
        raise InputError(f"{search.journal.path}: made with other instances; use another output directory")
    for key, value in recorded.items():
        search.journal.require_unchanged(key, value, task.get(key))


def _prepare_search(search: Search, selector: Selector, clusters_directory: Path) -> tuple[Selector, Instances]:
    """Compute the features, and fit the clusters or load those that an interrupted call saved."""
    step_names = get_step_names(selector.steps or (), STEPS)
    steps = resolve_steps(["static", *step_names])
    instances = compute_instances(search.files.items(), steps, [], search.conditions)
    # Steps that ran in this process are on its own clock already.
    is_isolated = any(step.needs_isolation for step in steps.values())
    external_seconds = float(instances.feature_steps["cost"].sum()) if is_isolated else 0.0
    components = _compute_principal_components(instances.get_step_features(["static"]))
    search.features = dict(zip(search.files, components, strict=True))
    instances = replace(instances, features=instances.get_step_features(step_names))
    if (clusters_directory / INFO_FILE).exists():
        selector = load_model(clusters_directory, selector).selector
    elif isinstance(selector, Clustered):
        selector.fit_clusters(instances)
        external_seconds += selector.reused_seconds_
        _create_trained_selector(search, selector, {}, "", {}).save(clusters_directory)
    search.add_note(_PREPARATION_STAGE, external_seconds=external_seconds)
    return selector, instances


def _compute_principal_components(features: pd.DataFrame) -> list[list[float]]:
    vectors, singular_values, _ = np.linalg.svd(FeatureScaler().fit(features).transform(features), full_matrices=False)
    return (vectors * singular_values)[:, :_COMPONENT_COUNT].tolist()


def _get_remaining_budget(search: Search, budget: float) -> float:
    preparation_seconds = search.spent_seconds[_PREPARATION_STAGE]
    if preparation_seconds >= budget and not search.list_trials():
        raise InputError(
            f"features and clusters alone took {preparation_seconds:.0f} CPU seconds, of budget={budget:g}"
        )
    return budget - preparation_seconds


def _tune(
    search: Search, selector: Selector, instances: Instances, budget: float, size: int | None
) -> dict[str, Configuration]:
    """Find the configurations, and fit the selector to pick among them."""
    if not isinstance(selector, Clustered):
        members, costs = build_portfolio(search, size or HYDRA_ROUND_COUNT, budget)
        selector.fit(create_portfolio_scenario(instances, costs, search.conditions.cutoff))
        return members
    labels, names = selector.predict_clusters(instances), instances.features.index
    clusters = {f"cluster-{index + 1}": names[labels == index].tolist() for index in range(len(selector.centers_))}
    selector.assign_algorithm_per_cluster()
    return search.tune(clusters, budget / len(clusters))


def _create_trained_selector(
    search: Search,
    selector: Selector,
    configurations: Mapping[str, Configuration],
    source_name: str,
    arguments: Mapping[str, JsonValue],
) -> TrainedSelector:
    trials, step_names = search.list_trials(), get_step_names(selector.steps or (), STEPS)
    steps = resolve_steps(step_names)
    details = {
        **arguments,
        "configurations": configurations,
        "trials": len(trials),
        "cpu_seconds": round(sum(search.spent_seconds.values()), 3),
        "preparing_seconds": round(search.spent_seconds[_PREPARATION_STAGE], 3),
        "solver_seconds": round(sum(entry.runs[0].time for entry in trials), 3),
        "smac_seconds": round(sum(entry.own_seconds for entry in trials), 3),
    }
    info = TrainedSelectorInfo(
        trained_on=source_name,
        algorithms={name: create_configured_algorithm(values).parameters for name, values in configurations.items()},
        steps={name: steps[name].version for name in step_names},
        step_cutoff=search.conditions.cutoff,
        solver=ScipSolver.get_version(),
        details=details,  # type: ignore[arg-type]
        training_sha256=tuple(file.sha256 for file in search.files.values()),
    )
    return TrainedSelector(selector, info)
