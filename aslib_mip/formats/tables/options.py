"""The user's statements about a table of runs, and those that the table makes about itself."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from aslib_mip.formats.tables.durations import SECONDS_PER_UNIT, find_title_unit, parse_seconds, split_unit
from aslib_mip.formats.tables.names import normalize_header
from aslib_mip.formats.tables.statuses import contains_only_codes
from aslib_mip.formats.tables.table import Table
from aslib_mip.scenario.run_arrays import RUN_STATUSES
from aslib_mip.scoring.measures import Measure, create_runtime_measures
from aslib_mip.utils.errors import InputError, create_unknown_name_error, format_names

TIMED_MEASURES = create_runtime_measures(1, with_trajectories=True)
_CUTOFF_HEADERS = ("cutoff", "cutofftime", "timelimit", "timeout")
_SETTING_HEADERS = ("measure", "defaultalgorithm", "hastrajectories", "timeunit", "unit", "units")
_QUALITY = re.compile(r"(minimize|maximize) (.+)")


@dataclass(frozen=True, kw_only=True)
class RunOptions:
    """How to interpret a table of runs. All fields but the last are parameters of :func:`read_table_scenario`."""

    cutoff: float | None = None
    measure: str | None = None
    quality: str | None = None
    maximize: bool = False
    default: str | None = None
    time_column: str | None = None
    time_unit: str | None = None
    status_map: Mapping[str, str] = field(default_factory=dict)
    has_trajectories: bool = False

    def __post_init__(self) -> None:
        if self.cutoff is not None and not 0 < self.cutoff < float("inf"):
            raise InputError(f"cutoff must be positive and finite, got {self.cutoff}")
        if self.maximize and not self.quality:
            raise InputError("a runtime cannot be maximized; name the measure with quality=")
        if self.quality in ("instance", "algorithm", "seed", "status"):
            raise InputError(f"quality='{self.quality}' is reserved for another column")
        if self.quality and self.measure:
            raise InputError("pass either measure= or quality=, not both")
        if self.measure not in (None, *TIMED_MEASURES):
            raise create_unknown_name_error("measure", self.measure, TIMED_MEASURES)
        if self.time_unit not in (None, *SECONDS_PER_UNIT):
            raise create_unknown_name_error("time unit", self.time_unit, ("ns", "us", "ms", "s", "min", "h"))
        for status in self.status_map.values():
            if status not in RUN_STATUSES:
                raise create_unknown_name_error("status", status, RUN_STATUSES)

    @property
    def value_column(self) -> str:
        """The column of the scenario's runs by which it is ranked."""
        return self.quality or TIMED_MEASURES[self.measure or "time"].column


def format_measure(name: str, measure: Measure) -> str:
    """Return the value of the column ``measure`` for a scenario that is ranked by ``measure``."""
    if name in TIMED_MEASURES and type(measure) is type(TIMED_MEASURES[name]):
        return name
    return f"{'maximize' if measure.maximize else 'minimize'} {name}"


def is_formatted_measure(text: str) -> bool:
    """Return whether :func:`format_measure` could have returned ``text``."""
    return text in TIMED_MEASURES or bool(_QUALITY.fullmatch(text))


def is_setting_header(header: str) -> bool:
    """Return whether a column under this header describes the whole table."""
    return normalize_header(header) in _SETTING_HEADERS or split_unit(header)[0] in _CUTOFF_HEADERS


def find_setting_columns(table: Table) -> list[str]:
    """Return the columns that describe the whole table."""
    return [column for column in table.cells if is_setting_header(column) and not _is_flag(table, column)]


def apply_table_settings(table: Table, options: RunOptions) -> RunOptions:
    """Fill in the options that the user left out from the table's constant columns and its title."""
    time_unit = options.time_unit or _read_time_unit(table, options)
    options = replace(
        options,
        time_unit=time_unit,
        cutoff=options.cutoff or _read_cutoff(table, time_unit),
        has_trajectories=(table.get_constant(table.find_column("hastrajectories")) or "").lower() == "true",
        default=options.default or table.get_constant(table.find_column("defaultalgorithm")),
    )
    stated_measure = table.get_constant(table.find_column("measure"))
    if stated_measure is None:
        return options
    if quality := _QUALITY.fullmatch(stated_measure):
        if options.measure or options.quality not in (None, quality[2]):
            return options
        return replace(options, quality=quality[2], maximize=options.maximize or quality[1] == "maximize")
    if options.quality or options.measure:
        return options
    measure = stated_measure.lower().replace("runtime", "time")
    if measure not in TIMED_MEASURES:
        advice = f"if it is none of {format_names(TIMED_MEASURES)}, pass it as quality="
        raise table.create_error(f"unknown measure '{stated_measure}'; {advice}")
    return replace(options, measure=measure)


def _is_flag(table: Table, column: str) -> bool:
    """``timeout`` and ``time_limit`` name either the cutoff, or whether each run reached it."""
    cells = table.cells[column]
    has_limit = cells.str.fullmatch(r"[\d.,]+").all() and not cells.str.fullmatch(r"[01](\.0)?").all()
    return split_unit(column)[0] in ("timeout", "timelimit") and not has_limit and contains_only_codes(cells)


def _read_time_unit(table: Table, options: RunOptions) -> str | None:
    column = table.find_column("timeunit", "unit", "units")
    unit = None if options.quality else table.get_constant(column)
    if unit and unit.lower() not in SECONDS_PER_UNIT:
        raise table.create_error(f"{column}: '{unit}' is not a time unit; pass time_unit=")
    return unit.lower() if unit else find_title_unit(table)


def _read_cutoff(table: Table, time_unit: str | None) -> float | None:
    columns = [column for column in find_setting_columns(table) if split_unit(column)[0] in _CUTOFF_HEADERS]
    if not columns:
        return None
    units = [split_unit(column)[1] or time_unit for column in columns]
    cutoffs = parse_seconds(table, table.cells[columns].drop_duplicates(), units).stack().dropna().unique()
    if len(cutoffs) > 1:
        raise table.create_error(f"has several cutoffs: {format_names(cutoffs)}")
    if len(cutoffs) and not 0 < cutoffs[0] < float("inf"):
        raise table.create_error(f"{columns[0]} must be positive and finite, got {cutoffs[0]}")
    return float(cutoffs[0]) if len(cutoffs) else None
