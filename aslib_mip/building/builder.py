"""Runs what a recipe still needs, then writes the scenario."""

import hashlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing
from pathlib import Path

from aslib_mip.building.assembly import assemble_scenario
from aslib_mip.building.inspection import FileIdentity, inspect_instances
from aslib_mip.building.output_directory import validate_output_directory
from aslib_mip.building.plan import BUILD_ENTRY_TYPES, BuildEntry, Plan
from aslib_mip.building.recipe import Recipe
from aslib_mip.building.recipe_reader import read_recipe
from aslib_mip.execution import Task, execute_tasks
from aslib_mip.runs import JOURNAL_FILE, BlockEntry, Journal
from aslib_mip.scenario import Scenario, write_scenario
from aslib_mip.scenario.files import METADATA_FILE
from aslib_mip.sources import load
from aslib_mip.utils.cores import get_worker_count
from aslib_mip.utils.errors import InputError
from aslib_mip.utils.logs import logger
from aslib_mip.utils.progress import track_progress


def build(
    recipe: str | Path | Recipe,
    out: str | Path,
    *,
    name: str | None = None,
    licence: str | None = None,
    settings: Sequence[str] | None = None,
    seeds: int | None = None,
    cutoff: float | None = None,
    gap: float | None = None,
    steps: Sequence[str] | None = None,
    measure: str | None = None,
    memory_mb: int | None = None,
    independent: bool = False,
    jobs: int | None = None,
    scheduler: str | None = None,
) -> Scenario:
    """Solve instances under every algorithm and seed, and write a scenario. The same call resumes.

    Each argument from ``name`` to ``memory_mb`` that is not None replaces the recipe's key of the same name.

    Parameters
    ----------
    recipe : str, pathlib.Path or Recipe
        A recipe in TOML, or a directory of instances.
    out : str or pathlib.Path
        The scenario's directory, which also holds the journal.
    name, licence : str, optional
        The scenario's name and license.
    settings : sequence of str, optional
        The algorithms: SCIP settings, solvers (``highs``, ``file.py:Class``), or paths of SCIP ``.set`` files.
    seeds : int, optional
        The number of seeds.
    cutoff : float, optional
        The CPU seconds for each run.
    gap : float, optional
        The relative gap at which an instance counts as solved.
    steps : sequence of str, optional
        The feature steps.
    measure : str, optional
        The ranking measure: ``time``, ``par10``, ``pdi`` or ``primal_integral``.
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
    Scenario
        The finished scenario.
    """
    output_directory, jobs = Path(out).expanduser(), get_worker_count(jobs)
    recipe = read_recipe(
        recipe,
        name=name,
        licence=licence,
        settings=settings,
        seeds=seeds,
        cutoff=cutoff,
        gap=gap,
        steps=steps,
        measure=measure,
        memory_mb=memory_mb,
        independent=independent,
    )
    plan = Plan(recipe)
    validate_output_directory(output_directory, plan.instances)
    with open_journal(plan, output_directory) as journal:
        scenario = complete_plan(plan, journal, jobs, scheduler, output_directory)
        # Without its metadata the directory counts as unfinished, so a crash between two tables resumes.
        (output_directory / METADATA_FILE).unlink(missing_ok=True)
        write_scenario(scenario, output_directory)
    return load(output_directory)


def open_journal(plan: Plan, output_directory: Path) -> Journal[BuildEntry]:
    """Open the journal of a build or a comparison."""
    return Journal(output_directory / JOURNAL_FILE, BUILD_ENTRY_TYPES, plan.list_solvers())


def complete_plan(
    plan: Plan, journal: Journal[BuildEntry], jobs: int, scheduler: str | None, output_directory: Path | None = None
) -> Scenario:
    """Run what the journal lacks, and assemble all results. The instances are stored in ``output_directory``."""
    entries = [entry for entry in journal.entries if entry.instance in plan.instances]
    for entry in entries:
        if isinstance(entry, BlockEntry):
            conditions = plan.get_run_conditions(entry.instance)
            journal.require_unchanged("cutoff", entry.cutoff, conditions.cutoff)
            journal.require_unchanged("memory limit", entry.memory_limit_mb, conditions.memory_mb)
            journal.require_unchanged("gap", entry.gap, conditions.gap)
    identities = inspect_instances(plan, {entry.sha256 for entry in entries}, output_directory)
    for entry in entries:
        sha256 = identities[entry.instance].sha256
        journal.require_unchanged(
            f"content of {entry.instance}", f"SHA-256 {entry.sha256:.12}", f"SHA-256 {sha256:.12}"
        )
        plan.add_entry(entry)
    _run_missing_work(plan, journal, identities, jobs, scheduler)
    return assemble_scenario(plan, identities)


def _run_missing_work(
    plan: Plan, journal: Journal[BuildEntry], identities: Mapping[str, FileIdentity], jobs: int, scheduler: str | None
) -> None:
    block_count, missing_count = plan.count_blocks(), len(plan.list_missing_blocks())
    finished_count = block_count - missing_count
    if outdated_count := plan.count_outdated_blocks():
        logger.info(
            f"{outdated_count} finished blocks will run again, with all algorithms: they lack one of the algorithms, "
            "or the trajectories that the ranking measure needs."
        )
    run_counts = [len(plan.get_algorithms(instance)) for instance in plan.instances]
    size = " to ".join(map(str, sorted({min(run_counts), max(run_counts)})))
    logger.info(f"{block_count} blocks of {size} runs: {finished_count} in the journal, {missing_count} to run.")
    with (
        track_progress("Blocks", block_count, finished_count) as advance,
        closing(execute_tasks(_create_tasks(plan, identities), jobs, scheduler)) as entries,
    ):
        for entry in entries:
            journal.add(entry)
            plan.add_entry(entry)
            if isinstance(entry, BlockEntry):
                advance()


def _create_tasks(plan: Plan, identities: Mapping[str, FileIdentity]) -> Iterator[Task[BuildEntry]]:
    # Shuffling the instances keeps a machine's drift from looking like a difference between families.
    for name in sorted(plan.list_unfinished_instances(), key=lambda name: hashlib.sha256(name.encode()).digest()):
        file = plan.instances[name].open_file()
        if file.sha256 != identities[name].sha256:
            raise InputError(f"{file.label}: changed since the build began")
        yield from plan.create_tasks(name, file)
