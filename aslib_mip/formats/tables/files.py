"""Reads delimited text, Parquet files and workbooks as rows of text."""

import csv
import gzip
import io
import zlib
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import pandas as pd
import pyarrow as pa
lazy import python_calamine

from aslib_mip.utils.errors import InputError, format_names
from aslib_mip.utils.text import read_text

SAMPLE_ROW_COUNT = 50
_MAX_TEXT_MIB = 1024
_DELIMITERS = ",;\t|"


class FileRows(NamedTuple):
    """The rows that are not blank, by line number. ``delimiter`` is None unless the file is text."""

    rows: dict[int, list[str]]
    delimiter: str | None = None


def read_rows(path: Path, sheet_name: str) -> FileRows:
    """Read a file in the format that its suffix names. Of several worksheets, read ``sheet_name``."""
    match path.suffix.lower():
        case ".parquet" | ".pq":
            return _read_parquet(path)
        case ".xlsx" | ".xlsm" | ".xls" | ".ods":
            return _read_workbook(path, sheet_name)
        case ".gz":
            return _split_text(path, _read_gzip(path))
        case _:
            return _split_text(path, read_text(path, _MAX_TEXT_MIB))


def _read_parquet(path: Path) -> FileRows:
    try:
        frame = pd.read_parquet(path)
    except (OSError, pa.ArrowException) as error:
        raise InputError(f"{path}: cannot be read as Parquet: {error}") from None
    if any(frame.index.names) or not isinstance(frame.index, pd.RangeIndex):
        frame = frame.reset_index(names=[name or "" for name in frame.index.names], allow_duplicates=True)
    header = [" ".join(filter(None, name)) if isinstance(name, tuple) else str(name) for name in frame.columns]
    return FileRows({0: header} | _convert_to_text(frame))


def _read_workbook(path: Path, sheet_name: str) -> FileRows:
    try:
        frames = pd.read_excel(path, sheet_name=None, header=None, dtype=object, na_filter=False, engine="calamine")
    except (OSError, python_calamine.CalamineError) as error:
        raise InputError(f"{path}: cannot be read as a workbook: {error}") from None
    sheets = {name: frame for name, frame in frames.items() if min(frame.shape) >= 2}  # not notes
    candidates = [name for name in sheets if name.strip().lower() == sheet_name] or list(sheets)
    if len(candidates) > 1:
        raise InputError(f"{path}: has the worksheets {format_names(sheets)}; rename the one to read to '{sheet_name}'")
    return FileRows(_convert_to_text(sheets[candidates[0]]) if candidates else {})


def _convert_to_text(frame: pd.DataFrame) -> dict[int, list[str]]:
    rows = frame.astype("str").fillna("").to_numpy().tolist()
    return {number: row for number, row in enumerate(rows, 1) if not _is_blank(row)}


def _read_gzip(path: Path) -> str:
    max_length = _MAX_TEXT_MIB * 2**20
    try:
        with gzip.open(path, "rt", encoding="utf-8-sig") as file:
            text = file.read(max_length + 1)
    except (OSError, EOFError, zlib.error, UnicodeDecodeError) as error:
        raise InputError(f"{path}: cannot be read as gzipped UTF-8 text: {error}") from None
    if len(text) > max_length:
        raise InputError(f"{path}: larger than the limit of {_MAX_TEXT_MIB} MiB when decompressed")
    return text


def _split_text(path: Path, text: str) -> FileRows:
    stream = io.StringIO(text)
    try:
        delimiter = _detect_delimiter(stream)
        return FileRows(dict(_iter_rows(stream, delimiter, strict=True)), delimiter)
    except csv.Error as error:
        raise InputError(f"{path}: not a CSV table: {error}") from None


def _detect_delimiter(stream: io.StringIO) -> str:
    """Return the delimiter that gives the most rows the same number of cells."""

    def count_regular_rows(delimiter: str) -> tuple[int, int]:
        sample = islice(_iter_rows(stream, delimiter, strict=False), SAMPLE_ROW_COUNT)
        widths = Counter(len(row) for _, row in sample if len(row) > 1)
        return max(((row_count, width) for width, row_count in widths.items()), default=(0, 0))

    delimiter = max(_DELIMITERS, key=count_regular_rows)
    # Spaces also occur in names and around other delimiters, so they need a clear majority.
    return " " if count_regular_rows(" ")[0] > 2 * count_regular_rows(delimiter)[0] else delimiter


def _iter_rows(stream: io.StringIO, delimiter: str, *, strict: bool) -> Iterator[tuple[int, list[str]]]:
    stream.seek(0)
    reader = csv.reader(stream, delimiter=delimiter, skipinitialspace=True, strict=strict)
    return ((reader.line_num, row) for row in reader if not _is_blank(row))


def _is_blank(row: list[str]) -> bool:
    return not "".join(row).strip()
