"""The two files of a submission: its metadata and its decisions. Neither contains a score."""

import hashlib
import re
import shlex
from contextlib import suppress
from dataclasses import dataclass
from operator import not_
from pathlib import Path
from typing import Annotated

from pydantic import Field, JsonValue, TypeAdapter, model_validator

from aslib_mip.scenario.splits import OFFICIAL
from aslib_mip.utils.errors import InputError
from aslib_mip.utils.records import Record, translate_validation_errors, validate_format_version
from aslib_mip.utils.storage import write_atomically
from aslib_mip.utils.text import index_files_by_lowercase_name, parse_json, read_text

FORMAT_VERSION = 2
INFO_FILE = "submission.json"
DECISIONS_FILE = "decisions.json"
OUT_PLACEHOLDER = "{out}"

type ShortText = Annotated[str, Field(min_length=1, max_length=100)]
type Seconds = Annotated[float, Field(ge=0)]


class _RCompatibleRecord(Record):
    """Accepts JSON from R, which writes ``[1]`` for ``1`` or, with ``auto_unbox``, ``"a"`` for ``["a"]``."""

    @model_validator(mode="before")
    @classmethod
    def _normalize_fields(cls, content: object) -> object:
        if not isinstance(content, dict):
            return content
        return {name: _normalize_field(name, value) for name, value in content.items()}


def _normalize_field(name: str, value: object) -> object:
    if name in ("rankings", "schedules") and isinstance(value, dict):
        return {instance: _wrap_string(decision) for instance, decision in value.items()}
    if name == "step_seconds" and isinstance(value, dict):
        return {
            step: {key: _unwrap_list(each) for key, each in seconds.items()} if isinstance(seconds, dict) else seconds
            for step, seconds in value.items()
        }
    if name in ("authors", "steps"):
        return _wrap_string(value)
    return _unwrap_list(value)


def _unwrap_list(value: object) -> object:
    return value[0] if isinstance(value, list) and len(value) == 1 else value


def _wrap_string(value: object) -> object:
    return [value] if isinstance(value, str) else value


class SubmissionInfo(_RCompatibleRecord):
    """The content of submission.json.

    A scenario that is not published is located by ``scenario_url``, or by ``scenario_folder``, which is relative to
    the submission. ``step_seconds`` has the cost on each test instance of each feature step that the scenario lacks.
    Format 2 added it, ``description``, ``split`` and ``scenario_url``.
    """

    format_version: int = Field(default=FORMAT_VERSION, ge=1, le=FORMAT_VERSION)
    name: ShortText
    description: str = Field(default="", max_length=2000, exclude_if=not_)
    authors: tuple[ShortText, ...] = Field(default=(), max_length=50)
    code: str = Field(default="", max_length=500)
    command: str = Field(default="", max_length=2000)
    outside_data: str = Field(default="", max_length=2000)
    scenario: ShortText
    scenario_version: int
    scenario_checksum: str
    split: ShortText = OFFICIAL
    scenario_folder: str | None = None
    scenario_url: str | None = None
    step_seconds: dict[ShortText, dict[str, Seconds]] = Field(default_factory=dict, exclude_if=not_)

    @property
    def scenario_label(self) -> str:
        return f"{self.scenario}@{self.scenario_version}"

    @property
    def selector_reference(self) -> str | None:
        """The selector that ``command`` names, if that is a plain ``aslib-mip submit``."""
        with suppress(ValueError):
            match shlex.split(self.command):
                case ["aslib-mip", "submit", source, selector, *_] if not source.startswith("-"):
                    return selector
        return None

    @property
    def code_url(self) -> str | None:
        """``code`` if it is an HTTP URL, which is safe to link to."""
        return self.code if re.fullmatch(r"https?://\S+", self.code) else None


class FoldRecord(_RCompatibleRecord):
    """The decisions of one seed on one fold. A ranking may omit algorithms."""

    seed: int
    fold: int
    steps: tuple[str, ...]
    train_seconds: Seconds | None = None
    predict_seconds: Seconds | None = None
    rankings: dict[str, list[str]] | None = None
    schedules: dict[str, list[JsonValue]] | None = None


@dataclass(frozen=True)
class Submission:
    """A parsed submission. ``digest`` is the SHA-256 of the text of both files."""

    directory: Path
    info: SubmissionInfo
    records: list[FoldRecord]
    digest: str


def read_submission(directory: Path) -> Submission:
    paths = index_files_by_lowercase_name(directory)
    if INFO_FILE not in paths:
        raise InputError(f"{directory}: not a submission (no {INFO_FILE})")
    info_path = paths[INFO_FILE]
    decisions_path = paths.get(DECISIONS_FILE, directory / DECISIONS_FILE)
    info_text = read_text(info_path, limit_mib=64)
    decisions_text = read_text(decisions_path, limit_mib=256)

    content = parse_json(info_text, info_path)
    validate_format_version(content, FORMAT_VERSION, info_path)
    with translate_validation_errors(info_path):
        info = SubmissionInfo.model_validate(content)
    with translate_validation_errors(decisions_path):
        records = TypeAdapter(list[FoldRecord]).validate_python(parse_json(decisions_text, decisions_path))
    return Submission(directory, info, records, hashlib.sha256(f"{info_text}\0{decisions_text}".encode()).hexdigest())


def write_submission(directory: Path, info: SubmissionInfo, records: list[FoldRecord]) -> None:
    """Write the decisions, one record per line, and then the metadata."""
    lines = ",\n".join(record.model_dump_json(exclude_none=True) for record in records)
    texts = {DECISIONS_FILE: f"[\n{lines}\n]", INFO_FILE: info.model_dump_json(indent=1, exclude_none=True)}
    for name, text in texts.items():
        with write_atomically(directory / name) as temporary_path:
            temporary_path.write_text(text + "\n", encoding="utf-8")
