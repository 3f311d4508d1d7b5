"""Measures the CPU time that a fitted selector needs to decide for one instance."""

import gc
from collections.abc import Callable

from aslib_mip.execution.process_tree import measure_own_tree_cpu_seconds


def call_timed[T](function: Callable[..., T], *args: object) -> tuple[T, float]:
    """Return ``function(*args)`` and its CPU seconds, including those of other threads and of child processes."""
    # The duration of a garbage collection depends on the evaluator's objects, not on the selector's.
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        start_seconds = measure_own_tree_cpu_seconds()
        result = function(*args)
        return result, max(measure_own_tree_cpu_seconds() - start_seconds, 0)
    finally:
        if was_enabled:
            gc.enable()
