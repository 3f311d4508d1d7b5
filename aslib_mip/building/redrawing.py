"""Draws new instances like those of a generated scenario, and solves them under that scenario's conditions."""

import json
import tempfile
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import override

from aslib_mip.building.builder import complete_plan, open_journal
from aslib_mip.building.plan import BuildEntry, Plan
from aslib_mip.building.recipe import Recipe
from aslib_mip.building.replay import create_stored_algorithms
from aslib_mip.building.sources.generated import GeneratorSource
from aslib_mip.execution import DEFAULT_MEMORY_MB
from aslib_mip.features import resolve_steps
from aslib_mip.generators import list_generators
from aslib_mip.problem import ProblemFile
from aslib_mip.runs import BlockEntry, RunRecord, RunStatus, Trajectory
from aslib_mip.scenario import Scenario
from aslib_mip.solvers import Algorithm
from aslib_mip.utils.errors import InputError, format_names


class RedrawPlan(Plan):
    """One new instance for each of ``templates``, with its family and parameters and one of ``generator_seeds``.

    The templates are instances of one set of ``scenario``. ``step_names`` are the feature steps to compute.
    """

    def __init__(
        self, scenario: Scenario, templates: Sequence[str], generator_seeds: Sequence[int], step_names: Collection[str]
    ) -> None:
        super().__init__(_create_recipe(scenario, templates, generator_seeds), {})
        self._measures, self.algorithms = scenario.metadata.measures, create_stored_algorithms(scenario.metadata)
        steps = resolve_steps(["static", *step_names], self.algorithms, is_stored=True)
        self.steps = {name: steps[name] for name in scenario.steps if name in steps}
        self._selected: Mapping[str, Collection[str]] = {}

    def open_files(self) -> Iterator[tuple[str, ProblemFile]]:
        """Generate each instance, in the order of the templates."""
        return ((name, spec.open_file()) for name, spec in self.instances.items())

    def solve(self, algorithm_names: Sequence[Collection[str]], jobs: int) -> Scenario:
        """Run the given algorithms on each instance with one seed. In the result, the others are not applicable."""
        self._selected = dict(zip(self.instances, algorithm_names, strict=True))
        with tempfile.TemporaryDirectory() as directory, open_journal(self, Path(directory)) as journal:
            scenario = complete_plan(self, journal, jobs, None)
        # The shifts are those of the original main set, whichever set the templates are in.
        measures = scenario.metadata.measures | self._measures
        return replace(scenario, metadata=scenario.metadata.model_copy(update={"measures": measures}))

    @override
    def get_algorithms(self, instance: str) -> Mapping[str, Algorithm]:
        return {name: self.algorithms[name] for name in self._selected[instance]}

    @override
    def add_entry(self, entry: BuildEntry) -> None:
        if isinstance(entry, BlockEntry):
            omitted_runs = [
                RunRecord(
                    algorithm=name,
                    setting=algorithm.digest,
                    status=RunStatus.NOT_APPLICABLE,
                    time=0,
                    trajectory=Trajectory(),
                )
                for name, algorithm in self.algorithms.items()
                if name not in self._selected[entry.instance]
            ]
            entry = entry.model_copy(update={"runs": (*entry.runs, *omitted_runs)})
        super().add_entry(entry)


def require_generated(scenario: Scenario, instances: Sequence[str]) -> None:
    """Refuse instances that were not drawn from an installed generator and run by this package."""
    rows = scenario.instance_table.reindex(instances, columns=["family", "parameters"])
    is_generated = rows["parameters"].notna() & rows["family"].isin(list_generators()) & scenario.metadata.has_own_runs
    if not is_generated.all():
        raise InputError(
            f"new instances cannot be drawn for {scenario.label}: "
            f"no installed generator made {format_names(rows.index[~is_generated].unique(), max_count=3)}"
        )


def _create_recipe(scenario: Scenario, templates: Sequence[str], generator_seeds: Sequence[int]) -> Recipe:
    metadata, rows = scenario.metadata, scenario.instance_table.loc[list(templates)]
    sources = [
        GeneratorSource(generator=family, count=1, first_seed=seed, parameters=json.loads(parameters))
        for family, parameters, seed in zip(rows["family"], rows["parameters"], generator_seeds, strict=True)
    ]
    return Recipe.model_validate(
        {
            "name": metadata.name,
            "seeds": 1,
            "cutoff": metadata.sets[rows["set"].iloc[0]].cutoff,
            "step_cutoff": metadata.step_cutoff,
            "measure": metadata.ranking_measure,
            "gap": metadata.gap,
            "memory_mb": metadata.memory_limit_mb or DEFAULT_MEMORY_MB,
            "settings": ["default"],
            "sources": sources,
        }
    )
