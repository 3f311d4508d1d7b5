"""Scores submissions from their decisions. No submitter's code runs here."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import batched
from pathlib import Path

import numpy as np

from aslib_mip.evaluation import Result
from aslib_mip.evaluation.decision_costs import lacks_prediction_time
from aslib_mip.evaluation.decisions import Decisions
from aslib_mip.evaluation.scorer import Scorer
from aslib_mip.evaluation.tracks import resolve_track
from aslib_mip.leaderboard.flags import OracleCheck
from aslib_mip.leaderboard.locating import find_scenario_source
from aslib_mip.leaderboard.marks import Audit
from aslib_mip.leaderboard.records import parse_records
from aslib_mip.leaderboard.simultaneous import GainEstimate, estimate_gain
from aslib_mip.leaderboard.submission import DECISIONS_FILE, INFO_FILE, Submission, SubmissionInfo, read_submission
from aslib_mip.scenario import Scenario
from aslib_mip.scenario.added_steps import add_step_costs
from aslib_mip.scenario.splits import OFFICIAL
from aslib_mip.scoring.costs import Floats
from aslib_mip.scoring.measures import compute_relative_gain
from aslib_mip.selectors.contract import validate_names
from aslib_mip.sources import load
from aslib_mip.utils.errors import InputError, prefix_errors

MAX_PORTFOLIO_SIZE = 14


@dataclass(frozen=True)
class Entry:
    """A verified submission with its scores.

    Attributes
    ----------
    info : SubmissionInfo
        The content of submission.json.
    digest : str
        The SHA-256 of the submission's files.
    result : Result
        The scores, averaged over the selector's seeds.
    spread : float or None
        The standard deviation of the gain over the selector's seeds, or None with one seed.
    flagged_sizes : list of int
        The portfolio sizes at which the decisions are implausibly close to the oracle's.
    is_untimed : bool
        Whether it is a format 1 submission without the prediction time that its track charges. It is listed apart.
    audit : Audit or None
        Its latest audit, on a leaderboard.
    decisions_by_seed : sequence
        The decisions of each selector seed on each fold.
    costs : numpy.ndarray
        Each test instance's cost, averaged over the selector's seeds as the score averages.
    estimate : GainEstimate
        The gain over the single best with its sampling error, for comparisons between entries.
    """

    info: SubmissionInfo
    digest: str
    result: Result
    spread: float | None
    flagged_sizes: list[int]
    is_untimed: bool
    audit: Audit | None
    decisions_by_seed: Sequence[Sequence[Decisions]] = field(repr=False)
    costs: Floats
    estimate: GainEstimate

    @property
    def flagged(self) -> bool:
        """Whether the entry is flagged at any portfolio size or failed an audit, which excludes it from leading."""
        return bool(self.flagged_sizes) or (self.audit is not None and self.audit.verdict == "fails")


class Board:
    """The entries of one track, which is a scenario with one of its splits, best first."""

    def __init__(self, scenario: Scenario, split: str = OFFICIAL) -> None:
        self.scenario = scenario
        self.split = split
        self.measure = scenario.get_measure()
        self.entries: list[Entry] = []
        resolved, folds = resolve_track(scenario, split)
        self.scorer = Scorer(resolved, folds, split, None, min(MAX_PORTFOLIO_SIZE, len(scenario.algorithms)))

    def add_submission(self, submission: Submission, audit: Audit | None = None) -> Entry:
        """Verify and score ``submission``, and insert its entry by score."""
        self._require_same_scenario(submission)
        scorer, decisions_path = self._get_scorer(submission), submission.directory / DECISIONS_FILE
        decisions = parse_records(submission.records, scorer.scenario, scorer.folds, decisions_path)
        decisions_by_seed = list(batched(decisions, len(scorer.folds), strict=True))
        with prefix_errors(decisions_path):
            result = scorer.score_seeds(submission.info.name, decisions_by_seed)
        is_untimed = lacks_prediction_time(self.scenario, decisions)
        if is_untimed and submission.info.format_version > 1:
            raise InputError(
                f"{decisions_path}: every record needs predict_seconds, which {self.scenario.label} charges"
            )

        costs, single_best_costs = scorer.average_seed_costs(result), scorer.references.single_best
        seed_scores = self.measure.score(result.costs["cost"].to_numpy().reshape(result.seed_count, -1), axis=1)
        seed_gains = compute_relative_gain(seed_scores, self.measure.score(single_best_costs))
        groups = scorer.scenario.instance_table["group"].to_numpy()[scorer.test_indices]
        estimate = estimate_gain(costs, single_best_costs, groups, self.measure)
        entry = Entry(
            info=submission.info,
            digest=submission.digest,
            result=replace(result, outside_data=submission.info.outside_data),
            spread=float(np.nan_to_num(seed_gains).std(ddof=1)) if result.seed_count > 1 else None,
            flagged_sizes=self._oracle_check.find_flagged_sizes(result, decisions_by_seed),
            is_untimed=is_untimed,
            audit=audit,
            decisions_by_seed=decisions_by_seed,
            costs=costs,
            estimate=replace(estimate, gain=float(seed_gains.mean())),
        )
        self.entries.append(entry)
        self.entries.sort(key=lambda entry: (self.measure.sign * entry.result.score, entry.info.name))
        return entry

    @cached_property
    def oracle(self) -> Result:
        return self.scorer.score_oracle("oracle")

    @cached_property
    def seed_oracle(self) -> Result | None:
        """The seed-oracle's result, or None if the runs have one seed."""
        return self.scorer.score_oracle("seed-oracle") if self.scorer.has_seed_oracle else None

    @cached_property
    def references(self) -> list[Result]:
        """The results of the oracles, the single best and the default."""
        oracles = [self.oracle] if self.seed_oracle is None else [self.oracle, self.seed_oracle]
        return [*oracles, *self.scorer.score_fixed_choices()]

    @cached_property
    def _oracle_check(self) -> OracleCheck:
        return OracleCheck(self.scorer.scenario, self.scorer.test_indices, self.oracle, self.seed_oracle)

    def _get_scorer(self, submission: Submission) -> Scorer:
        """Get a scorer that also charges the submission's own feature steps."""
        scorer, step_seconds = self.scorer, submission.info.step_seconds
        if not step_seconds:
            return scorer
        test_instances = scorer.scenario.features.index[scorer.test_indices].tolist()
        with prefix_errors(submission.directory / INFO_FILE):
            for step, seconds in step_seconds.items():
                if step in scorer.scenario.steps:
                    raise InputError(f"step_seconds lists '{step}', whose costs are part of {self.scenario.label}")
                validate_names(f"step_seconds of '{step}'", "instance", seconds, test_instances)
        scenario = add_step_costs(scorer.scenario, step_seconds)
        return Scorer(scenario, scorer.folds, self.split, None, scorer.max_size, scorer.references)

    def _require_same_scenario(self, submission: Submission) -> None:
        info, scenario = submission.info, self.scenario
        if (info.scenario_label, info.scenario_checksum) != (scenario.label, scenario.checksum):
            raise InputError(
                f"{submission.directory / INFO_FILE}: made for {info.scenario_label} with checksum "
                f"{info.scenario_checksum:.12}, and {scenario.label} has {scenario.checksum:.12}"
            )


def create_board(submission: Submission, source: str | Path) -> Board:
    """Create an empty board for the track of ``submission``, loading its scenario from ``source``."""
    with prefix_errors(submission.directory / INFO_FILE):
        return Board(load(source), submission.info.split)


def verify(directory: str | Path, *, known_only: bool = False) -> Entry:
    """Validate a submission and compute its scores, without running the submitter's code.

    Parameters
    ----------
    directory : str or Path
        The submission.
    known_only : bool, default=False
        Whether to refuse a submission whose scenario is not published.

    Returns
    -------
    Entry
        The submission's metadata, scores and flags.
    """
    submission = read_submission(Path(directory))
    return create_board(submission, find_scenario_source(submission, known_only=known_only)).add_submission(submission)
