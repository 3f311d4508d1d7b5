"""Writes a submission, from a selector that is run under the official protocol or from finished predictions."""

import shlex
from collections.abc import Sequence
from pathlib import Path

from aslib_mip.evaluation.cross_validation import cross_validate
from aslib_mip.evaluation.decision_costs import lacks_prediction_time
from aslib_mip.evaluation.evaluator import get_selector_name
from aslib_mip.evaluation.folds import Learner
from aslib_mip.evaluation.predictions import Predictions, is_predictions, read_predictions
from aslib_mip.evaluation.tracks import OFFICIAL_SEEDS, resolve_track
from aslib_mip.leaderboard.locating import locate_scenario
from aslib_mip.leaderboard.records import create_record, parse_records
from aslib_mip.leaderboard.submission import OUT_PLACEHOLDER, SubmissionInfo, write_submission
from aslib_mip.scenario import Scenario
from aslib_mip.scenario.added_steps import DeclaredSteps, add_feature_steps
from aslib_mip.scenario.splits import OFFICIAL
from aslib_mip.scoring.splits import Fold
from aslib_mip.selectors import SelectorLike, create_selector
from aslib_mip.sources import load
from aslib_mip.utils.errors import InputError
from aslib_mip.utils.records import translate_validation_errors
from aslib_mip.utils.storage import require_empty_directory


def submit(
    scenario: Scenario | str | Path,
    selector: SelectorLike | Predictions | Sequence[Predictions],
    out: str | Path,
    *,
    splits: str = OFFICIAL,
    steps: DeclaredSteps | None = None,
    predict_seconds: float | None = None,
    name: str | None = None,
    description: str = "",
    authors: Sequence[str] = (),
    code: str = "",
    command: str | None = None,
    outside_data: str = "",
    one_seed: bool = False,
    jobs: int | None = None,
) -> Path:
    """Write a leaderboard submission: the decisions on every test instance of a split, for the seeds 0 to 4.

    Parameters
    ----------
    scenario : Scenario, str or Path
        A published scenario's name, or a scenario's directory or URL.
    selector : str, Selector, regressor, DataFrame, dict, Path or list
        A selector to cross-validate, or predictions from your own training loop as :func:`aslib_mip.evaluate` takes
        them. One set of predictions is a submission with one seed; a list has one set for each of the five seeds.
    out : str or Path
        The directory to write. It must be empty or not exist.
    splits : str, default="official"
        The name of one of the scenario's splits.
    steps : sequence of str or FeatureStep, optional
        For predictions, the feature steps that they depend on, which are charged. The default is as in
        :func:`aslib_mip.evaluate`.
    predict_seconds : float, optional
        For predictions, the CPU time that predicting for one instance takes. It is required where it is charged.
    name : str, optional
        The entry's name. By default, the selector's; predictions require one.
    description : str, optional
        What the selector does, shown on the leaderboard.
    authors : sequence of str, optional
        The authors' names.
    code : str, optional
        The URL of the selector's code.
    command : str, optional
        A command that writes the same submission to ``{out}``, for a maintainer to re-run. It is filled in if
        ``selector`` is a selector's name.
    outside_data : str, optional
        Any data used besides each fold's training instances, including earlier tuning on this scenario.
    one_seed : bool, default=False
        Whether to run the selector with seed 0 only. The entry is marked as such.
    jobs : int, optional
        Number of parallel processes. By default, one per physical core.

    Returns
    -------
    Path
        The submission's directory.
    """
    output_directory = Path(out)
    require_empty_directory(output_directory)
    original = load(scenario)
    location = locate_scenario(original, scenario, output_directory)
    resolve_track(original, splits)  # raises for an unknown split

    prediction_sets = _list_prediction_sets(selector)
    if prediction_sets is None:
        if (steps, predict_seconds) != (None, None):
            raise InputError("steps and predict_seconds apply to predictions only; a selector declares its own steps")
        estimator = create_selector(selector)
        name, steps = name or get_selector_name(selector, estimator), estimator.steps
        if command is None and isinstance(selector, str):
            command = _format_command(location.source, selector, splits, one_seed)
    elif name is None:
        raise InputError("name is required for a submission of predictions")

    with translate_validation_errors("the submission"):
        info = SubmissionInfo(
            name=name,
            description=description,
            authors=(authors,) if isinstance(authors, str) else tuple(authors),
            code=code,
            command=command or "",
            outside_data=outside_data,
            scenario=original.name,
            scenario_version=original.metadata.version,
            scenario_checksum=original.checksum,
            split=splits,
            scenario_folder=location.folder,
            scenario_url=location.url,
        )

    resolved, folds = resolve_track(add_feature_steps(original, steps or (), jobs), splits)
    if prediction_sets is None:
        seeds = OFFICIAL_SEEDS[:1] if one_seed else OFFICIAL_SEEDS
        learners = [Learner(info.name, estimator, resolved.metadata.ranking_measure, seed) for seed in seeds]
        decisions_by_seed = cross_validate(resolved, learners, folds, jobs)
    else:
        decisions_by_seed = [
            read_predictions(each, resolved, splits, steps, predict_seconds).decisions for each in prediction_sets
        ]

    records = [
        create_record(decisions, resolved, fold, fold_number, seed)
        for seed, fold_decisions in enumerate(decisions_by_seed)
        for fold_number, (fold, decisions) in enumerate(zip(folds, fold_decisions, strict=True), 1)
    ]
    decisions = parse_records(records, resolved, folds, info.name)  # raises for what verification would refuse
    if lacks_prediction_time(original, decisions):
        raise InputError(f"predict_seconds (--predict-seconds) is required, since {original.label} charges that time")
    step_seconds = _tabulate_step_seconds(
        resolved, [step for step in resolved.steps if step not in original.steps], folds
    )
    write_submission(output_directory, info.model_copy(update={"step_seconds": step_seconds}), records)
    return output_directory


def _tabulate_step_seconds(scenario: Scenario, steps: list[str], folds: list[Fold]) -> dict[str, dict[str, float]]:
    test_indices = [index for fold in folds for index in fold.test]
    instances = scenario.features.index[test_indices]
    return {
        step: dict(zip(instances, scenario.get_step_seconds([step])[test_indices].tolist(), strict=True))
        for step in steps
    }


def _list_prediction_sets(selector: object) -> list[Predictions] | None:
    """Return one set of predictions per seed, or None if ``selector`` is to be trained."""
    if not isinstance(selector, list | tuple):
        return [selector] if is_predictions(selector) else None
    if len(selector) not in (1, len(OFFICIAL_SEEDS)):
        raise InputError(f"a list must have 1 or {len(OFFICIAL_SEEDS)} sets of predictions, got {len(selector)}")
    return list(selector)


def _format_command(source: str, selector: str, split: str, one_seed: bool) -> str:
    arguments = ["aslib-mip", "submit", source, selector]
    if split != OFFICIAL:
        arguments += ["--splits", split]
    if one_seed:
        arguments.append("--one-seed")
    return f"{shlex.join(arguments)} --out {OUT_PLACEHOLDER}"
