"""Commands that export and import scenarios."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Literal

from typer import Option, Typer

from aslib_mip.cli.options import Independent, Json, OutputDirectory, ScenarioName
from aslib_mip.cli.output import print_summary
from aslib_mip.utils.errors import InputError
from aslib_mip.utils.storage import require_empty_directory
lazy from aslib_mip.formats.aslib import write_aslib
lazy from aslib_mip.formats.staging import stage_directory
lazy from aslib_mip.formats.tables import read_table_scenario, write_csv
lazy from aslib_mip.scenario import write_scenario
lazy from aslib_mip.sources import load
lazy from aslib_mip.utils.progress import show_activity

app = Typer()

_PARAMETER = re.compile(r"\b(cutoff|measure|quality|time_column|time_unit|status_map|ignore_columns|decimal)=('?)")


@app.command("export")
def export_scenario(
    scenario: ScenarioName,
    file_format: Annotated[Literal["aslib", "csv"], Option("--format", case_sensitive=False)],
    output_directory: OutputDirectory,
    average_seeds: Annotated[bool, Option("--average-seeds", help="ASlib: one repetition, for the R tools.")] = False,
    wide: Annotated[bool, Option("--wide", help="CSV: a column of runs per algorithm.")] = False,
) -> None:
    """Write a scenario in ASlib's format or as CSV tables."""
    if wide and file_format != "csv":
        raise InputError("--wide requires --format csv")
    if average_seeds and file_format != "aslib":
        raise InputError("--average-seeds requires --format aslib")
    require_empty_directory(output_directory)  # before a download
    with show_activity("Exporting"):
        if file_format == "aslib":
            write_aslib(load(scenario), output_directory, average_seeds=average_seeds)
        else:
            write_csv(load(scenario), output_directory, wide=wide)


@app.command("import")
def import_tables(
    runs: Annotated[Path, Option(metavar="TABLE", help="A row per run, or a column per algorithm.")],
    features: Annotated[Path, Option(metavar="TABLE", help="A row per instance, or per instance and feature.")],
    output_directory: OutputDirectory,
    cutoff: Annotated[float | None, Option(help="The runs' time limit in seconds.")] = None,
    measure: Annotated[
        str | None, Option(metavar="NAME", help="Rank by time, par10, pdi or primal_integral. [default: time]")
    ] = None,
    quality: Annotated[str | None, Option(metavar="NAME", help="Rank by this column, which is not a time.")] = None,
    maximize: Annotated[bool, Option("--maximize", help="Higher quality is better.")] = False,
    default: Annotated[str | None, Option(metavar="ALGORITHM", help="The default algorithm.")] = None,
    independent: Independent = False,
    time_column: Annotated[str | None, Option(metavar="HEADER", help="The column with the run time.")] = None,
    time_unit: Annotated[
        str | None, Option(metavar="UNIT", help="The unit of times that state none: ms, min, ... [default: s]")
    ] = None,
    status_map: Annotated[
        list[str] | None, Option(metavar="WORD=STATUS,...", help="Your own status words or codes: 2=ok,9=timeout.")
    ] = None,
    ignore_columns: Annotated[
        list[str] | None, Option(metavar="A,B", help="Columns to omit from either table.")
    ] = None,
    decimal: Annotated[Literal[".", ","] | None, Option(help="The decimal mark, if it is ambiguous.")] = None,
    as_json: Json = False,
) -> None:
    """Create a scenario from your own tables: CSV, gzipped CSV, Parquet or xlsx."""
    with (
        stage_directory(output_directory) as staging_directory,
        _translate_parameter_names(),
        show_activity("Importing"),
    ):
        scenario = read_table_scenario(
            runs,
            features,
            name=output_directory.resolve().name,
            cutoff=cutoff,
            measure=measure,
            quality=quality,
            maximize=maximize,
            default=default,
            independent=independent,
            time_column=time_column,
            time_unit=time_unit,
            status_map=_parse_status_map(status_map or []),
            # A header may itself contain a comma.
            ignore_columns=[*(ignore_columns or []), *_split_items(ignore_columns or [])],
            decimal=decimal,
        )
        write_scenario(scenario, staging_directory)
    print_summary(load(output_directory).info(), as_json)


@contextmanager
def _translate_parameter_names() -> Iterator[None]:
    """Rewrite ``time_unit=`` in an error message as ``--time-unit``."""

    def format_flag(match: re.Match[str]) -> str:
        return f"--{match[1].replace('_', '-')}{" '" if match[2] else ''}"

    try:
        yield
    except InputError as error:
        raise InputError(_PARAMETER.sub(format_flag, str(error))) from None


def _split_items(values: Sequence[str]) -> list[str]:
    return [item.strip() for value in values for item in value.split(",") if item.strip()]


def _parse_status_map(values: Sequence[str]) -> dict[str, str]:
    status_map = {}
    for item in _split_items(values):
        word, separator, status = item.rpartition("=")
        if not separator:
            raise InputError(f"--status-map needs items of the form WORD=STATUS, got '{item}'")
        status_map[word.strip()] = status.strip()
    return status_map
