"""Computes a feature step that a scenario lacks, and caches each instance's result on disk."""

import hashlib
import inspect
import shutil
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import closing
from pathlib import Path

import cloudpickle

from aslib_mip.execution import execute_tasks
from aslib_mip.features.base import FeatureStep
from aslib_mip.features.builtin_steps import STEPS
from aslib_mip.features.computation import StepsTask
from aslib_mip.problem import ProblemFile
from aslib_mip.runs import RunConditions, StepRecord, StepStatus
from aslib_mip.utils.errors import InputError
from aslib_mip.utils.progress import track_progress
from aslib_mip.utils.records import Record
from aslib_mip.utils.storage import get_cache_directory, write_atomically
from aslib_mip.utils.user_code import find_source_files
from aslib_mip.utils.version import __version__

REFERENCE_STEP = "static"
_RECOMPUTED_COUNT = 3


class TimedStep(Record):
    """A step's record on one instance, with the cost of the reference step that was computed directly before it."""

    record: StepRecord
    reference_cost: float


def hash_step_definition(step: FeatureStep) -> str:
    """Hash the step's attributes and the files of its methods or, where it has none as in a notebook, its code."""
    functions = [member for cls in type(step).__mro__ for member in vars(cls).values() if inspect.isfunction(member)]
    paths = sorted({Path(function.__code__.co_filename) for function in functions})
    if find_source_files(step, ["compute"]) is not None:
        code = [path.read_bytes() for path in paths if path.is_file()], type(step).__qualname__, vars(step)
    else:
        code = step  # type: ignore[assignment]
    return hashlib.sha256(cloudpickle.dumps((__version__, step.name, step.version, code))).hexdigest()


def compute_cached_step(
    step: FeatureStep,
    checksums: Mapping[str, str],
    open_file: Callable[[str], ProblemFile],
    conditions: RunConditions,
    jobs: int | None,
) -> dict[str, TimedStep]:
    """Compute ``step`` on the instances that the cache lacks. ``checksums`` has each instance's SHA-256."""
    key = hashlib.sha256(repr((hash_step_definition(step), conditions)).encode()).hexdigest()
    directory = get_cache_directory("steps", key)
    # A checksum comes from a scenario's table, so it is not used as a file name itself.
    paths = {name: directory / hashlib.sha256(sha256.encode()).hexdigest() for name, sha256 in checksums.items()}
    results = {name: TimedStep.model_validate_json(path.read_bytes()) for name, path in paths.items() if path.exists()}

    def compute(instances: Iterable[str]) -> Iterator[tuple[str, TimedStep]]:
        steps = {REFERENCE_STEP: STEPS[REFERENCE_STEP], step.name: step}
        with closing(
            execute_tasks((StepsTask(open_file(name), steps, conditions) for name in instances), jobs)
        ) as done:
            for entry in done:
                record, reference = entry.steps[step.name], entry.steps[REFERENCE_STEP]
                if record.status == StepStatus.CRASH and reference.status == StepStatus.OK:
                    raise InputError(f"the feature step '{step.name}' fails on {entry.instance}: {record.error}")
                yield entry.instance, TimedStep(record=record, reference_cost=reference.cost)

    # The values can also depend on imported modules and data files, so some cached ones must be reproduced first.
    finished = [name for name, result in results.items() if result.record.status == StepStatus.OK]
    sample = finished[:: max(len(finished) // _RECOMPUTED_COUNT, 1)][:_RECOMPUTED_COUNT]
    if sample and any(new.record.values != results[name].record.values for name, new in list(compute(sample))):
        shutil.rmtree(directory)
        results = {}

    with track_progress(f"Step {step.name}", len(paths), len(results)) as advance:
        for name, result in compute([name for name in paths if name not in results]):
            with write_atomically(paths[name]) as temporary_path:
                temporary_path.write_text(result.model_dump_json(), encoding="utf-8")
            results[name] = result
            advance()
    return results
