"""Writes the card that is published with a scenario. Every figure on it is measured when it is written."""

from collections.abc import Sequence
from pathlib import Path

from aslib_mip.building.replay import replay
from aslib_mip.formats.croissant import (
    CROISSANT_FILE,
    CROISSANT_MARKER,
    Documentation,
    read_publication,
    write_croissant,
)
from aslib_mip.formats.dataset_index import INDEX_FILE, INDEX_MARKER, write_dataset_index
from aslib_mip.generators import list_generators
from aslib_mip.report.gains import (
    compute_detectable_difference,
    compute_headroom_by_cutoff,
    headroom,
    score_label_lookup,
)
from aslib_mip.report.performance import algorithm_table, compute_solver_table
from aslib_mip.report.timing_noise import summarize_replay
from aslib_mip.scenario import Scenario
from aslib_mip.scenario.problem_store import STORED
from aslib_mip.scenario.splits import OFFICIAL
from aslib_mip.solvers import resolve_solver
from aslib_mip.sources import load
from aslib_mip.sources.origins import GENERATED
from aslib_mip.utils.logs import logger
from aslib_mip.utils.pages import render_template, write_page
from aslib_mip.utils.storage import require_replaceable

CARD_FILE = "README.md"
_CARD_MARKER = "The headroom is the seed-oracle's gain."  # every release has written this sentence
_DATASET_DIRECTORY_NAME = "scenarios"


def write_card(
    directory: str | Path,
    limits: str = "",
    jobs: int | None = None,
    *,
    solvers: Sequence[str] = (),
    url: str | None = None,
    creators: Sequence[str] = (),
    date_published: str | None = None,
) -> Path:
    """Replay 2% of a built scenario's runs, then write README.md and croissant.json into its directory.

    If the parent directory is named ``scenarios``, its README.md is rewritten as a Hugging Face dataset index.
    An existing file is replaced only if this function wrote it. ``url``, ``creators`` and ``date_published`` are
    required by Croissant; each defaults to its value in the existing croissant.json. Otherwise ``url`` is the card's
    relative address, and the others are omitted.

    Parameters
    ----------
    directory : str or Path
        A scenario that :func:`aslib_mip.build` wrote.
    limits : str, optional
        Limitations to state besides those that follow from the scenario's metadata.
    jobs : int, optional
        Number of parallel processes. By default, one per physical core.
    solvers : sequence of str, optional
        Your own solvers that the scenario was built with, as ``file.py:Class`` or ``module:Class``.
    url : str, optional
        The address at which the scenario is published.
    creators : sequence of str, optional
        The names of the groups or organizations that made the scenario.
    date_published : str, optional
        The date of publication, as YYYY-MM-DD.

    Returns
    -------
    Path
        The card.
    """
    directory = Path(directory)
    parent = directory.resolve().parent
    is_in_dataset = parent.name == _DATASET_DIRECTORY_NAME
    require_replaceable(directory / CARD_FILE, _CARD_MARKER)
    require_replaceable(directory / CROISSANT_FILE, CROISSANT_MARKER)
    if is_in_dataset:
        require_replaceable(parent / INDEX_FILE, INDEX_MARKER)
    publication = read_publication(directory, url=url, creators=creators, date_published=date_published)

    for solver in solvers:
        resolve_solver(solver)  # imports it, which a name in a stored scenario never does
    scenario = load(directory)
    timing_noise = summarize_replay(replay(scenario, jobs))
    documentation = _create_documentation(scenario, limits)
    write_page(
        directory / CARD_FILE,
        "report/card.md",
        scenario=scenario,
        info=scenario.info(),
        documentation=documentation,
        timing_noise=timing_noise,
        **_measure_scenario(scenario, jobs),
    )
    write_croissant(scenario, directory, publication, documentation)
    if is_in_dataset:
        logger.info(f"Updated {write_dataset_index(parent)}")
    return directory / CARD_FILE


def _create_documentation(scenario: Scenario, limits: str) -> Documentation:
    def render_paragraph(name: str) -> str:
        return " ".join(render_template(f"report/{name}.md", scenario=scenario, info=scenario.info()).split())

    families, origins = scenario.instance_table["family"], scenario.instance_table["origin"]
    return Documentation(
        method=render_paragraph("method"),
        limitations=f"{render_paragraph('limitations')} {limits}".strip(),
        biases=render_paragraph("biases"),
        has_synthetic_data=bool((families.isin(list_generators()) | (origins == GENERATED)).any()),
        source_datasets=[origin for origin in origins.unique() if origin not in (STORED, GENERATED)],
    )


def _measure_scenario(scenario: Scenario, jobs: int | None) -> dict[str, object]:
    """Compute the card's tables and figures, as variables of its template."""
    gains = headroom(scenario, jobs)
    forest = next((result for result in gains.results if result.selector == "random-forest"), None)
    has_folds = gains["oracle"].splits == OFFICIAL
    lookups = [score_label_lookup(scenario, column) for column in ("family", "shape") if has_folds]
    return {
        "headroom": gains,
        "has_folds": has_folds,
        "cutoffs": compute_headroom_by_cutoff(scenario),
        "label_lookups": [result for result in lookups if result],
        "algorithms": algorithm_table(scenario),
        "solvers": compute_solver_table(scenario),
        "detectable_difference": forest and compute_detectable_difference(scenario, forest, jobs),
    }
