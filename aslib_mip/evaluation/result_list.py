"""Several results as a DataFrame, a paper's table or a plot."""

import re
from typing import Literal

import numpy as np
import pandas as pd
lazy from matplotlib.figure import Figure

from aslib_mip.evaluation.result import Result
from aslib_mip.utils.errors import create_unknown_name_error
from aslib_mip.utils.formatting import format_gain
lazy from aslib_mip.formats.tables.names import escape_cells
lazy from aslib_mip.utils.pages import create_figure, escape_label

type TableFormat = Literal["text", "markdown", "latex", "csv"]

TABLE_FORMATS: tuple[TableFormat, ...] = ("text", "markdown", "latex", "csv")
_INTERVAL_COLUMNS = ("interval", "reference_interval")
_OUTSIDE_DATA_MARK, _ONE_SEED_MARK = "*", "+"
_MAX_PANEL_COLUMNS = 3


class ResultList(list[Result]):  # numpydoc ignore=PR01
    """A list of :class:`Result`, as :func:`evaluate_all` and :func:`benchmark` return it."""

    def to_frame(self) -> pd.DataFrame:
        """Tabulate the results.

        Returns
        -------
        DataFrame
            A row for each result, indexed by ``track`` and ``selector``, with its attributes. The limits of an interval
            are two columns, such as ``interval_low`` and ``interval_high``. Those of larger portfolios are omitted.
        """
        rows = []
        for result in self:
            row = {name: value for name, value in result.to_dict().items() if not name.startswith("portfolio")}
            for name in row.keys() & _INTERVAL_COLUMNS:
                row[f"{name}_low"], row[f"{name}_high"] = row.pop(name) or (np.nan, np.nan)
            rows.append(row | {"track": result.track, "steps": ",".join(result.steps)})
        return pd.DataFrame(rows).set_index(["track", "selector"])

    def format_table(self, table_format: TableFormat = "text") -> str:
        """Format the gains with their intervals as a table of selectors x tracks, followed by its legend.

        Parameters
        ----------
        table_format : {"text", "markdown", "latex", "csv"}, default="text"
            LaTeX needs the package booktabs. CSV has the numbers of :meth:`to_frame` instead.

        Returns
        -------
        str
            The table.
        """
        validate_table_format(table_format)
        if table_format == "csv":
            table = self.to_frame().reset_index()
            return table.assign(**table.select_dtypes("str").apply(escape_cells)).to_csv(
                index=False, lineterminator="\n"
            )
        cells, legend = self._create_cells(), self._create_legend()
        if table_format == "latex":
            column_format = "l" + "r" * (cells.shape[1] - 1)
            return cells.to_latex(index=False, escape=True, column_format=column_format) + f"% {legend}\n"
        if table_format == "markdown":
            cells, legend = cells.map(_escape_markdown).rename(columns=_escape_markdown), _escape_markdown(legend)
        style = "pipe" if table_format == "markdown" else "plain"
        alignments = ["left"] + ["right"] * (cells.shape[1] - 1)
        return f"{cells.to_markdown(index=False, tablefmt=style, colalign=alignments)}\n\n{legend}\n"

    def plot(self) -> Figure:
        """Plot each selector's gain over the single best, with its 95% interval.

        Returns
        -------
        matplotlib.figure.Figure
            A panel for each track.
        """
        tracks, names = list(dict.fromkeys(result.track for result in self)), self._name_rows()
        rows = list(dict.fromkeys(names))
        column_count = min(len(tracks), _MAX_PANEL_COLUMNS)
        row_count = -(-len(tracks) // column_count)
        figure = create_figure(1.6 + 2.8 * column_count, row_count * (1 + 0.3 * len(rows)))
        grid = figure.subplots(row_count, column_count, sharey=True, squeeze=False).ravel()
        panels = dict(zip(tracks, grid, strict=False))
        for result, name in zip(self, names, strict=True):
            axes, row = panels[result.track], rows.index(name)
            axes.plot(result.interval or (np.nan, np.nan), (row, row), color="tab:blue")
            axes.plot(np.array(result.over_single_best, float), row, marker="o", color="tab:blue")
            axes.annotate(self._format_marks(result), (result.over_single_best or 0, row - 0.15))
        for track, axes in panels.items():
            axes.axvline(0, color="gray", linestyle="--")
            axes.set(title=escape_label(track), ylim=(len(rows) - 0.5, -0.7))
            axes.set_yticks(range(len(rows)), list(map(escape_label, rows)))
            axes.xaxis.set_major_formatter("{x:.0%}")
        for axes in grid[len(tracks) :]:
            axes.remove()
        figure.supxlabel(self._create_legend(), fontsize="medium", wrap=True)
        return figure

    def _name_rows(self) -> list[str]:
        """Name each result's row. A name that recurs on a track is numbered from its second occurrence."""
        table = pd.DataFrame({"track": [each.track for each in self], "name": [each.selector for each in self]})
        numbers = table.groupby(["track", "name"]).cumcount() + 1
        return table["name"].where(numbers == 1, table["name"] + " (" + numbers.astype(str) + ")").tolist()

    def _create_cells(self) -> pd.DataFrame:
        columns: dict[str, dict[str, str]] = {}
        for result, name in zip(self, self._name_rows(), strict=True):
            cells = columns.setdefault(result.track, {})
            cells[name] = format_gain(result.over_single_best, result.interval) + self._format_marks(result)
            if result.reference:
                cells[f"{name} over {result.reference}"] = format_gain(result.over_reference, result.reference_interval)
        return pd.DataFrame(columns).fillna("-").rename_axis("selector").reset_index()

    def _format_marks(self, result: Result) -> str:
        has_fewer_seeds = result.seed_count < max(each.seed_count for each in self)
        return _OUTSIDE_DATA_MARK * bool(result.outside_data) + _ONE_SEED_MARK * has_fewer_seeds

    def _create_legend(self) -> str:
        marks = "".join(map(self._format_marks, self))
        notes = {_OUTSIDE_DATA_MARK: "used outside data", _ONE_SEED_MARK: "one selector seed"}
        suffix = "".join(f"; {mark} {note}" for mark, note in notes.items() if mark in marks)
        return f"Gain over the single best (95% interval){suffix}."


def validate_table_format(table_format: str) -> None:
    """Refuse a format that :meth:`ResultList.format_table` does not write."""
    if table_format not in TABLE_FORMATS:
        raise create_unknown_name_error("format", table_format, TABLE_FORMATS)


def _escape_markdown(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|&$~]", r"\\\g<0>", " ".join(text.split()))
