"""Progress reports on stderr."""

import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta
from functools import cache

lazy from rich import progress as rich_progress
lazy from rich.console import Console

from aslib_mip.utils.logs import logger

_SECONDS_BEFORE_FIRST_LINE, _SECONDS_BETWEEN_LOG_LINES = 2, 15


@contextmanager
def track_progress(label: str, total: int, completed: int = 0) -> Iterator[Callable[..., None]]:
    """Yield a function to call after each unit of work, or with an amount of it.

    A terminal shows a bar with the time left; a log file gets a line after 2 seconds, and then every 15.
    """
    report_progress = _show_bar if sys.stderr.isatty() else _log_progress
    with report_progress(label, total, completed) as advance:
        yield advance


@contextmanager
def show_activity(label: str) -> Iterator[None]:
    """Show that work of unknown length is going on: its elapsed time on a terminal, else one line after 2 seconds."""
    if sys.stderr.isatty():
        with _create_display(rich_progress.SpinnerColumn(), rich_progress.TimeElapsedColumn()) as display:
            display.add_task(label, total=None)
            yield
        return
    timer = threading.Timer(_SECONDS_BEFORE_FIRST_LINE, logger.info, [f"{label}..."])
    timer.start()
    try:
        yield
    finally:
        timer.cancel()
        timer.join()


@contextmanager
def _show_bar(label: str, total: int, completed: int) -> Iterator[Callable[..., None]]:
    columns = [
        rich_progress.BarColumn(),
        rich_progress.MofNCompleteColumn(),
        rich_progress.TimeRemainingColumn(),
        rich_progress.TextColumn("left"),
    ]
    with _create_display(*columns) as bar:
        task = bar.add_task(label, total=total, completed=completed)
        yield lambda amount=1: bar.advance(task, amount)


def _create_display(*columns: rich_progress.ProgressColumn) -> rich_progress.Progress:
    return rich_progress.Progress(
        rich_progress.TextColumn("{task.description}", markup=False),
        *columns,
        console=_get_console(),
        transient=True,
        redirect_stdout=False,
        refresh_per_second=2,
        speed_estimate_period=float("inf"),
    )


@cache
def _get_console() -> Console:
    """Displays can be nested only if they share a console."""
    return Console(stderr=True)


@contextmanager
def _log_progress(label: str, total: int, completed: int) -> Iterator[Callable[..., None]]:
    start_time = time.monotonic()
    next_line_time = start_time + _SECONDS_BEFORE_FIRST_LINE
    advanced = 0.0

    def advance(amount: float = 1) -> None:
        nonlocal advanced, next_line_time
        advanced += amount
        now = time.monotonic()
        if now >= next_line_time:
            next_line_time = now + _SECONDS_BETWEEN_LOG_LINES
            seconds_per_unit = (now - start_time) / max(advanced, 1e-9)
            remaining_time = timedelta(seconds=round(seconds_per_unit * max(total - completed - advanced, 0)))
            logger.info(f"{label}: {completed + advanced:.0f}/{total}, {remaining_time} left")

    yield advance
