"""Re-runs a submitter's command. This executes the submitter's code, so only a maintainer's request starts it."""

import shlex
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import fmean

from aslib_mip.leaderboard.locating import find_scenario_source
from aslib_mip.leaderboard.marks import contains_submission, write_rerun_mark
from aslib_mip.leaderboard.submission import OUT_PLACEHOLDER, Submission, read_submission
from aslib_mip.scoring.costs import FREE_PREDICTION_SECONDS
from aslib_mip.sources import load
from aslib_mip.utils.errors import InputError, format_names
from aslib_mip.utils.logs import logger

# Timings vary, and so does the speed of machines.
_MAX_TIME_RATIO = 1.5


def rerun_submission(directory: str | Path, submissions: str | Path = "leaderboard") -> bool:
    """Run a submission's command in the working directory, and require the same decisions in about the stated time.

    This executes the submitter's code.

    Parameters
    ----------
    directory : str or Path
        The submission.
    submissions : str or Path, default="leaderboard"
        The leaderboard's directory. A submission inside it is marked as re-run in its rerun.json.

    Returns
    -------
    bool
        Whether the submission was marked.
    """
    directory, submissions = Path(directory).resolve(), Path(submissions).resolve()
    submission = read_submission(directory)
    with tempfile.TemporaryDirectory() as temporary_directory:
        output_directory = Path(temporary_directory, "submission")
        _run_command(submission, output_directory)
        repeated = read_submission(output_directory)
    expected, actual = _index_decisions(submission), _index_decisions(repeated)
    if differences := sorted(key for key in expected.keys() | actual.keys() if expected.get(key) != actual.get(key)):
        raise InputError(f"{directory}: its command gives other decisions for {format_names(differences, max_count=3)}")
    _require_stated_times(submission, repeated)

    if not contains_submission(submissions, submission):
        return False
    write_rerun_mark(submissions, submission)
    return True


def _run_command(submission: Submission, output_directory: Path) -> None:
    """Run the command without a shell."""
    command = submission.info.command
    if OUT_PLACEHOLDER not in command:
        raise InputError(f"{submission.directory}: needs a command that writes the submission to {OUT_PLACEHOLDER}")
    try:
        arguments = [argument.replace(OUT_PLACEHOLDER, str(output_directory)) for argument in shlex.split(command)]
    except ValueError as error:
        raise InputError(f"{submission.directory}: its command cannot be parsed: {error}") from None
    if arguments[0] == "aslib-mip":
        arguments[:1] = [sys.executable, "-m", "aslib_mip"]
    logger.info(f"Running {command!r}")
    process = subprocess.run(arguments, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, check=False)
    if process.returncode:
        raise InputError(f"{submission.directory}: its command exited with code {process.returncode}")


def _index_decisions(submission: Submission) -> dict[str, object]:
    return {
        f"{instance} (seed {record.seed}, {kind})": (record.fold, sorted(record.steps), decision)
        for record in submission.records
        for kind, decisions in [("ranking", record.rankings), ("schedule", record.schedules)]
        for instance, decision in (decisions or {}).items()
    }


def _require_stated_times(submission: Submission, repeated: Submission) -> None:
    """Refuse a submission whose prediction and own feature steps take much longer than it states."""
    if not load(find_scenario_source(submission)).metadata.charges_prediction:
        return
    stated_seconds, measured_seconds = _compute_stated_seconds(submission), _compute_stated_seconds(repeated)
    is_timed = all(record.predict_seconds is not None for record in submission.records)
    if is_timed and measured_seconds > _MAX_TIME_RATIO * stated_seconds:
        raise InputError(
            f"{submission.directory}: its prediction and its own feature steps take {1000 * measured_seconds:.1f} ms "
            f"for an instance, more than {_MAX_TIME_RATIO} times the {1000 * stated_seconds:.1f} ms that it states"
        )


def _compute_stated_seconds(submission: Submission) -> float:
    """Add the mean times of its own steps and of its prediction, which counts as at least the free time."""
    predict_seconds = fmean(record.predict_seconds or 0 for record in submission.records)
    step_seconds = sum(fmean(seconds.values()) for seconds in submission.info.step_seconds.values() if seconds)
    return max(predict_seconds, FREE_PREDICTION_SECONDS) + step_seconds
