"""Solves instances with each trained selector's pick, since what ``configure`` finds is in no scenario's table."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import override

import numpy as np
import pandas as pd

from aslib_mip.building import Recipe, read_recipe
from aslib_mip.building.builder import complete_plan, open_journal
from aslib_mip.building.plan import Plan
from aslib_mip.comparison.result import DEFAULT, Comparison
from aslib_mip.deployment import TrainedSelector, load_model
from aslib_mip.deployment.trained_selector import rank_timed
from aslib_mip.features import resolve_steps
from aslib_mip.problem import read_problem
from aslib_mip.scenario import Scenario
from aslib_mip.scenario.costs import compute_prediction_charge
from aslib_mip.scenario.files import METADATA_FILE
from aslib_mip.scenario.metadata import MAIN_SET
from aslib_mip.scoring.costs import average_over_seeds
from aslib_mip.solvers import Algorithm
from aslib_mip.utils.cores import get_worker_count
from aslib_mip.utils.errors import InputError, create_unknown_name_error
from aslib_mip.utils.progress import track_progress


def compare(
    source: str | Path,
    models: Sequence[str | Path] | Mapping[str, TrainedSelector],
    out: str | Path,
    *,
    against: str = DEFAULT,
    seeds: int | None = None,
    cutoff: float | None = None,
    gap: float | None = None,
    measure: str | None = None,
    memory_mb: int | None = None,
    independent: bool = False,
    jobs: int | None = None,
    scheduler: str | None = None,
) -> Comparison:
    """Solve instances with SCIP's default and with each trained selector's first pick. The same call resumes.

    Each argument from ``seeds`` to ``memory_mb`` that is not None replaces the recipe's key of the same name.

    Parameters
    ----------
    source : str or pathlib.Path
        A recipe in TOML, or a directory of instances.
    models : sequence of paths, or mapping of str to TrainedSelector
        The trained selectors' directories, or the loaded ones by name.
    out : str or pathlib.Path
        The directory for the journal.
    against : str
        The name of the reference that gains are measured against.
    seeds : int, optional
        The number of seeds.
    cutoff : float, optional
        The CPU seconds for each run.
    gap : float, optional
        The relative gap at which an instance counts as solved.
    measure : str, optional
        The measure that is compared: ``time``, ``par10``, ``pdi`` or ``primal_integral``.
    memory_mb : int, optional
        The memory for each run.
    independent : bool
        For a directory: similar names or features do not make its instances related.
    jobs : int, optional
        The number of runs at once. By default one per physical core.
    scheduler : str, optional
        The address of a Dask scheduler to run on.

    Returns
    -------
    Comparison
        Each instance's costs, with each selector charged for its own feature steps and prediction time.
    """
    output_directory, jobs, selectors = Path(out).expanduser(), get_worker_count(jobs), _load_selectors(models)
    if against not in (DEFAULT, *selectors):
        raise create_unknown_name_error("model", against, [DEFAULT, *selectors])
    if (output_directory / METADATA_FILE).exists():
        raise InputError(f"{output_directory}: holds a scenario; a comparison needs a directory of its own")
    recipe = read_recipe(
        source,
        settings=[DEFAULT],
        seeds=seeds,
        cutoff=cutoff,
        gap=gap,
        measure=measure,
        memory_mb=memory_mb,
        independent=independent,
    )
    plan = _ComparisonPlan(recipe, selectors)
    with open_journal(plan, output_directory) as journal:
        scenario = complete_plan(plan, journal, jobs, scheduler)
    costs, parts = _compute_costs(scenario, selectors, plan.predict_seconds), _assign_parts(scenario, selectors)
    return Comparison(costs, parts, scenario.instance_table["group"], scenario.get_measure(), against, scenario.cutoff)


class _ComparisonPlan(Plan):
    """Each trained selector is one algorithm, whose solver and parameters differ between instances."""

    def __init__(self, recipe: Recipe, selectors: Mapping[str, TrainedSelector]) -> None:
        steps = resolve_steps(["static"])
        for selector in selectors.values():
            steps |= selector.get_steps()
        super().__init__(recipe, steps)
        self.algorithms |= dict.fromkeys(selectors, self.algorithms[DEFAULT])
        self._picks: dict[str, dict[str, Algorithm]] = {}
        self.predict_seconds: dict[str, list[float]] = {name: [] for name in selectors}
        with track_progress("Picking", len(self.instances)) as advance:
            for instance, spec in self.instances.items():
                problem = read_problem(spec.open_file())
                self._picks[instance] = dict(self.algorithms)
                for name, selector in selectors.items():
                    ranking, seconds = rank_timed(selector, problem)
                    self._picks[instance][name] = selector.get_algorithm(list(selector.info.algorithms)[ranking[0]])
                    self.predict_seconds[name].append(seconds)
                advance()

    @override
    def get_algorithms(self, instance: str) -> Mapping[str, Algorithm]:
        return self._picks[instance]


def _load_selectors(models: Sequence[str | Path] | Mapping[str, TrainedSelector]) -> dict[str, TrainedSelector]:
    if isinstance(models, Mapping):
        validate_selector_names(list(models))
        return dict(models)
    directories = [models] if isinstance(models, str | Path) else models
    return dict(zip(get_selector_names(directories), map(load_model, directories), strict=True))


def get_selector_names(directories: Sequence[str | Path]) -> list[str]:
    """Name trained selectors after their directories."""
    names = [Path(directory).resolve().name for directory in directories]
    validate_selector_names(names)
    return names


def validate_selector_names(names: list[str]) -> None:
    """Refuse names that would not tell the columns of a comparison apart."""
    if not names or len({DEFAULT, *names}) <= len(names):
        raise InputError(f"models must list one or more, each with a name of its own other than '{DEFAULT}'")


def _compute_costs(
    scenario: Scenario, selectors: Mapping[str, TrainedSelector], predict_seconds: Mapping[str, list[float]]
) -> pd.DataFrame:
    costs = scenario.costs.copy()
    for name, selector in selectors.items():
        delay = compute_prediction_charge(scenario, float(np.median(predict_seconds[name])))
        seed_costs = scenario.compute_seed_costs(steps=list(selector.info.steps), delay=delay)
        costs[name] = average_over_seeds(seed_costs[:, scenario.algorithms.index(name)])
    return costs


def _assign_parts(scenario: Scenario, selectors: Mapping[str, TrainedSelector]) -> pd.Series:
    """Separate the instances that any selector was trained on, since they would flatter it, and each set."""
    table = scenario.instance_table
    training_sha256 = [sha256 for selector in selectors.values() for sha256 in selector.info.training_sha256]
    prefixes = (table["set"] + ", ").where(table["set"] != MAIN_SET, "")
    return prefixes + np.where(table["sha256"].isin(training_sha256), "trained on", "new")
