"""Tests a submission's gain on new instances. This executes the submitter's code, so only a maintainer starts it."""

import secrets
from collections.abc import Sequence
from datetime import date
from pathlib import Path

import numpy as np

from aslib_mip.building.redrawing import RedrawPlan, require_generated
from aslib_mip.evaluation.folds import Learner
from aslib_mip.evaluation.scorer import Scorer
from aslib_mip.evaluation.tracks import resolve_track
from aslib_mip.leaderboard.audit_trial import AuditTrial
from aslib_mip.leaderboard.board import create_board
from aslib_mip.leaderboard.locating import find_scenario_source
from aslib_mip.leaderboard.marks import Audit, Verdict, contains_submission, write_audit
from aslib_mip.leaderboard.submission import Submission, read_submission
from aslib_mip.scoring.costs import Floats, Indices
from aslib_mip.scoring.intervals import MIN_GROUP_COUNT, bootstrap_gains, compute_gain_interval
from aslib_mip.scoring.measures import compute_relative_gain
from aslib_mip.selectors import Selector, SelectorLike, contract, create_selector
from aslib_mip.solvers import SolverLike, resolve_solver
from aslib_mip.utils.cores import get_worker_count
from aslib_mip.utils.errors import InputError
from aslib_mip.utils.logs import logger

DEFAULT_COUNT, MAX_COUNT = 300, 100_000
_MIN_GENERATOR_SEED, _MAX_GENERATOR_SEED = 2**24, 2**32


def audit(
    directory: str | Path,
    selector: SelectorLike | None = None,
    *,
    count: int = DEFAULT_COUNT,
    seed: int | None = None,
    submissions: str | Path = "leaderboard",
    solvers: Sequence[SolverLike] = (),
    jobs: int | None = None,
) -> Audit:
    """Test whether a submission's gain holds on new instances, which are solved now. This runs the submitter's code.

    Each new instance is drawn with the generator and the parameters of a test instance. The selector is trained on
    that instance's fold, must repeat the submitted decisions there, and then decides for the new instance.

    Parameters
    ----------
    directory : str or Path
        A submission on a generated scenario.
    selector : str, Selector or regressor, optional
        The submission's selector. By default, the one that its command names.
    count : int, default=300
        The number of new instances.
    seed : int, optional
        The seed of the new instances, to repeat an audit. By default it is random. An audit with a given seed is not
        recorded, since the submitter may know that seed.
    submissions : str or Path, default="leaderboard"
        The leaderboard's directory. The audit of a submission inside it is recorded in its audits.json.
    solvers : sequence of str or type
        Your solver adapters that the scenario's algorithms use.
    jobs : int, optional
        The number of processes. By default, one per physical core.

    Returns
    -------
    Audit
        The verdict, with the claimed and the measured gain.
    """
    if not MIN_GROUP_COUNT <= count <= MAX_COUNT:
        raise InputError(f"count must be between {MIN_GROUP_COUNT} and {MAX_COUNT}, got {count}")
    if seed is not None and seed < 0:
        raise InputError(f"seed must be at least 0, got {seed}")
    for solver in solvers:
        resolve_solver(solver)
    submission = read_submission(Path(directory))
    board = create_board(submission, find_scenario_source(submission))
    entry, scorer = board.add_submission(submission), board.scorer
    audit_seed = secrets.randbits(48) if seed is None else seed
    rng = np.random.default_rng(audit_seed)

    # Sorting by test puts the new instances in the order of the folds.
    tests = np.sort(np.resize(rng.permutation(len(scorer.test_indices)), count))
    templates = scorer.scenario.features.index[scorer.test_indices[tests]].tolist()
    require_generated(board.scenario, templates)
    if (group_count := len(np.unique(scorer.groups[tests]))) < MIN_GROUP_COUNT:
        raise InputError(f"an audit needs {MIN_GROUP_COUNT} groups of instances, and count={count} has {group_count}")

    estimator = _create_submitted_selector(submission, selector)
    scenario, _ = resolve_track(contract.add_declared_steps(board.scenario, [estimator], jobs), board.split)
    learner = Learner(entry.info.name, estimator, scorer.measure_name, int(rng.integers(len(entry.decisions_by_seed))))
    generator_seeds = _MIN_GENERATOR_SEED + rng.choice(_MAX_GENERATOR_SEED - _MIN_GENERATOR_SEED, count, replace=False)
    plan = RedrawPlan(scenario, templates, generator_seeds.tolist(), contract.get_declared_steps(estimator, scenario))
    fold_indices = scorer.fold_numbers[tests] - 1
    rows_by_fold = {int(index): np.flatnonzero(fold_indices == index) for index in np.unique(fold_indices)}
    trial = AuditTrial(scenario, scorer, plan, rows_by_fold)
    logger.info(f"Auditing {entry.info.name} on {count} new instances, with the seed {audit_seed}.")
    decisions = trial.decide(learner, entry.decisions_by_seed[learner.seed], jobs)
    measured = trial.measure_costs(decisions, get_worker_count(jobs))

    claimed = entry.costs[tests], scorer.references.single_best[tests]
    outcome = _compare_gains(claimed, measured, scorer, scorer.groups[tests], audit_seed)
    if seed is None and contains_submission(Path(submissions), submission):
        write_audit(Path(submissions), submission, outcome)
        logger.info(f"The audit is recorded in {submissions}.")
    return outcome


def decide_verdict(claimed_gain: float, shortfall_interval: tuple[float, float]) -> Verdict:
    """A claim fails if the shortfall exceeds what other hardware can explain, and holds if it cannot be large.

    >>> [decide_verdict(0.2, interval) for interval in [(0.03, 0.09), (0.01, 0.06), (-0.1, 0.12)]]
    ['fails', 'holds', 'inconclusive']
    """
    low, high = shortfall_interval
    if low > max(claimed_gain / 10, 0.01):
        return "fails"
    return "holds" if high <= max(claimed_gain / 2, 0.05) else "inconclusive"


def _create_submitted_selector(submission: Submission, selector: SelectorLike | None) -> Selector:
    reference = submission.info.selector_reference if selector is None else selector
    if reference is None:
        raise InputError(f"{submission.directory}: its command names no selector; pass selector= (--selector)")
    return create_selector(reference)


def _compare_gains(
    claimed: tuple[Floats, Floats], measured: tuple[Floats, Floats], scorer: Scorer, groups: Indices, seed: int
) -> Audit:
    """Both pairs hold the costs of the selector and of the single best. A new instance is paired with its template."""
    measure, pools = scorer.measure, np.zeros_like(groups)
    claimed_gain, gain = (float(compute_relative_gain(*map(measure.score, costs))) for costs in (claimed, measured))
    shortfalls = bootstrap_gains(*claimed, groups, pools, measure) - bootstrap_gains(*measured, groups, pools, measure)
    low, high = np.quantile(shortfalls, [0.025, 0.975]).tolist()
    return Audit(
        verdict=decide_verdict(claimed_gain, (low, high)),
        claimed_gain=claimed_gain,
        gain=gain,
        interval=compute_gain_interval(*measured, groups, pools, measure, scorer.cutoff) or (gain, gain),
        shortfall_interval=(low, high),
        instance_count=len(groups),
        seed=seed,
        date=date.today(),
    )
