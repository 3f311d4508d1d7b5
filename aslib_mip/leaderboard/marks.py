"""The maintainers' records of re-runs and audits. Each applies to the submission with its digest, and to no other."""

import json
from datetime import date
from pathlib import Path
from typing import Literal

from pydantic import TypeAdapter

from aslib_mip.leaderboard.submission import Submission
from aslib_mip.utils.records import Record, translate_validation_errors
from aslib_mip.utils.storage import write_atomically
from aslib_mip.utils.text import read_text

RERUN_FILE = "rerun.json"
AUDITS_FILE = "audits.json"

type Verdict = Literal["holds", "fails", "inconclusive"]


class Audit(Record):  # numpydoc ignore=PR01
    """The outcome of :func:`aslib_mip.audit`. Gains are over the single best, as fractions.

    Attributes
    ----------
    verdict : {"holds", "fails", "inconclusive"}
        Whether the claimed gain holds on new instances.
    claimed_gain : float
        The submission's gain on the test instances that the new ones were drawn for.
    gain : float
        The gain on the new instances.
    interval, shortfall_interval : tuple of float
        The 95% intervals of ``gain``, and of ``claimed_gain - gain``.
    instance_count : int
        The number of new instances.
    seed : int
        The seed from which they were drawn.
    date : datetime.date
        The day of the audit.
    """

    verdict: Verdict
    claimed_gain: float
    gain: float
    interval: tuple[float, float]
    shortfall_interval: tuple[float, float]
    instance_count: int
    seed: int
    date: date


def read_rerun_marks(submissions_directory: Path) -> dict[str, str]:
    """Read the digests of the re-run submissions, each with the submission's relative path."""
    return _read_marks(submissions_directory / RERUN_FILE, TypeAdapter(dict[str, str]))


def read_audits(submissions_directory: Path) -> dict[str, Audit]:
    """Read the latest audit of each submission, by digest."""
    return _read_marks(submissions_directory / AUDITS_FILE, TypeAdapter(dict[str, Audit]))


def contains_submission(submissions_directory: Path, submission: Submission) -> bool:
    """Return whether ``submission`` belongs to the leaderboard in ``submissions_directory``."""
    return submissions_directory.resolve() in submission.directory.resolve().parents


def write_rerun_mark(submissions_directory: Path, submission: Submission) -> None:
    """Mark ``submission`` as re-run, replacing the mark of an earlier submission in its directory."""
    relative_path = submission.directory.resolve().relative_to(submissions_directory.resolve()).as_posix()
    marks = {digest: path for digest, path in read_rerun_marks(submissions_directory).items() if path != relative_path}
    marks[submission.digest] = relative_path
    _write_marks(submissions_directory / RERUN_FILE, dict(sorted(marks.items(), key=lambda mark: mark[1])))


def write_audit(submissions_directory: Path, submission: Submission, audit: Audit) -> None:
    """Record the audit of ``submission``. An inconclusive one does not replace a verdict."""
    audits = read_audits(submissions_directory)
    earlier = audits.get(submission.digest, audit)
    if audit.verdict != "inconclusive" or earlier.verdict == "inconclusive":
        audits[submission.digest] = audit
    _write_marks(
        submissions_directory / AUDITS_FILE, {key: each.model_dump(mode="json") for key, each in audits.items()}
    )


def _read_marks[T](path: Path, adapter: TypeAdapter[dict[str, T]]) -> dict[str, T]:
    with translate_validation_errors(path):
        return adapter.validate_json(read_text(path)) if path.exists() else {}


def _write_marks(path: Path, marks: object) -> None:
    with write_atomically(path) as temporary_path:
        temporary_path.write_text(json.dumps(marks, indent=1) + "\n", encoding="utf-8")
