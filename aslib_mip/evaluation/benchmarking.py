"""Scores selectors on every track under the leaderboard's protocol, beside the published baselines."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from aslib_mip.evaluation.baselines import PublishedBaselines
from aslib_mip.evaluation.cross_validation import cross_validate
from aslib_mip.evaluation.evaluator import get_selector_name
from aslib_mip.evaluation.folds import Learner
from aslib_mip.evaluation.result import Result
from aslib_mip.evaluation.result_list import ResultList
from aslib_mip.evaluation.scorer import Scorer
from aslib_mip.evaluation.tracks import OFFICIAL_SEEDS, format_track_title, list_tracks, resolve_track
from aslib_mip.scenario import Scenario
from aslib_mip.scenario.splits import OFFICIAL
from aslib_mip.selectors import Selector, SelectorLike, contract, create_selector
from aslib_mip.selectors.registry import BASELINES
from aslib_mip.sources import load
from aslib_mip.utils.errors import InputError, MissingStepError, create_unknown_name_error
from aslib_mip.utils.logs import logger

type ScenarioLike = Scenario | str | Path

DEFAULT_BASELINES = ("auto", "random-forest", "hydra", "isac", "dgcac", "gnn")


def benchmark(
    selectors: SelectorLike | Sequence[SelectorLike] | Mapping[str, SelectorLike],
    *,
    tracks: Sequence[ScenarioLike | tuple[ScenarioLike, str]] | None = None,
    baselines: Sequence[str] = DEFAULT_BASELINES,
    against: str | None = None,
    one_seed: bool = False,
    jobs: int | None = None,
) -> ResultList:
    """Score selectors on every track, as a submission would be scored, beside the baselines' published decisions.

    A selector is left out of a track that lacks one of its feature steps.

    Parameters
    ----------
    selectors : selector, sequence or mapping
        One or several selectors as :func:`evaluate` takes them, or a mapping from the names to show to selectors.
    tracks : sequence, optional
        Each is a scenario, or a pair of a scenario and a named split. The default is all of the leaderboard's tracks.
    baselines : sequence of str
        The baselines to list on the tracks where they have published decisions. They are not trained again.
    against : str, optional
        A baseline that each selector is also compared with, in a paired test.
    one_seed : bool, default=False
        Whether to train with seed 0 only, and not with the seeds 0 to 4.
    jobs : int, optional
        The number of processes. The default is one per core for long evaluations.

    Returns
    -------
    ResultList
        For each track, the results of the selectors and then those of the baselines.
    """
    estimators = _create_selectors(selectors)
    baseline_names = [baselines] if isinstance(baselines, str) else list(baselines)
    requested_baselines = [*baseline_names, *([against] if against else [])]
    for name in requested_baselines:
        if name not in BASELINES:
            raise create_unknown_name_error("baseline", name, BASELINES)
    if isinstance(tracks, str | Path | Scenario):
        tracks = [tracks]
    # All scenarios are loaded first, so that a failed download or a wrong name does not follow hours of training.
    loaded_tracks = [_load_track(track) for track in tracks or list_tracks()]

    results = ResultList()
    for track in loaded_tracks:
        published = PublishedBaselines(track.scenario.checksum, track.scorer)
        baseline_results = {name: published.score(name) for name in published.names if name in requested_baselines}
        reference = baseline_results.get(against) if against else None
        if against and not reference:
            logger.info(f"{track.title} has no published decisions of {against} to compare with.")
        for name, selector in estimators:
            try:
                result = _score_selector(track, name, selector, OFFICIAL_SEEDS[: 1 if one_seed else None], jobs)
            except MissingStepError as error:
                logger.info(f"Skipping {track.title}: {error}")
                continue
            results.append(track.scorer.compare(result, reference) if reference else result)
        results += [baseline_results[name] for name in baseline_names if name in baseline_results]
    if not results:
        raise InputError("no selector can be evaluated on any of the tracks")
    return results


@dataclass(frozen=True)
class _Track:
    scenario: Scenario
    scorer: Scorer

    @property
    def title(self) -> str:
        return format_track_title(self.scenario.label, self.scorer.splits)


def _load_track(track: ScenarioLike | tuple[ScenarioLike, str]) -> _Track:
    source, split = track if isinstance(track, tuple) else (track, OFFICIAL)
    scenario = load(source)
    return _Track(scenario, Scorer(*resolve_track(scenario, split), split))


def _create_selectors(
    selectors: SelectorLike | Sequence[SelectorLike] | Mapping[str, SelectorLike],
) -> list[tuple[str, Selector]]:
    if isinstance(selectors, Mapping):
        return [(name, create_selector(reference)) for name, reference in selectors.items()]
    references = selectors if isinstance(selectors, list | tuple) else [selectors]
    return [(get_selector_name(reference, created := create_selector(reference)), created) for reference in references]


def _score_selector(track: _Track, name: str, selector: Selector, seeds: Sequence[int], jobs: int | None) -> Result:
    logger.info(f"Evaluating {name} on {track.title}.")
    scenario, folds = resolve_track(contract.add_declared_steps(track.scenario, [selector], jobs), track.scorer.splits)
    learners = [Learner(name, selector, scenario.metadata.ranking_measure, seed) for seed in seeds]
    scorer = Scorer(scenario, folds, track.scorer.splits, references=track.scorer.references)
    return scorer.score_seeds(name, cross_validate(scenario, learners, folds, jobs))
