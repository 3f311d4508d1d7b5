"""Stores the finished folds of an evaluation until all of them are done, so that it can resume."""

import json
import pickle
import shutil
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path

import joblib
import psutil

from aslib_mip.evaluation.decisions import Decisions
from aslib_mip.evaluation.folds import Learner
from aslib_mip.scenario import Scenario
from aslib_mip.scoring.splits import Fold
from aslib_mip.utils.registry import register_file_modules
from aslib_mip.utils.storage import get_cache_directory, write_atomically
from aslib_mip.utils.user_code import find_source_files
from aslib_mip.utils.version import __version__

_MIN_TRAIN_SECONDS = 0.05  # a faster fold is not worth storing


class Checkpoints:
    """The stored folds of one learner.

    They are keyed by the data, the folds and the selector's parameters. Each records the size and modification time
    of every module that was loaded when it finished, including those imported in ``fit``, and is valid only while
    these are unchanged. Nothing is stored for a selector whose code is not in files, as in a notebook.
    """

    def __init__(self, learner: Learner, scenario: Scenario, folds: Sequence[Fold]) -> None:
        key = _compute_key(learner, scenario, folds)
        self._directory = get_cache_directory("evaluations") / key if key else None

    def load(self) -> dict[int, Decisions]:
        """The decisions by fold index; none at all if the code of any stored fold has changed."""
        paths = self._directory.glob("[0-9]*.json") if self._directory else ()
        records = {int(path.stem): json.loads(path.read_bytes()) for path in paths}
        if any(_get_file_states(record["files"]) != record["files"] for record in records.values()):
            self.clear()
            return {}
        return {index: Decisions.from_json(record["decisions"]) for index, record in records.items()}

    def save(self, fold_index: int, decisions: Decisions, module_paths: Iterable[str]) -> None:
        """Store a fold. ``module_paths`` are the modules of the process that computed it."""
        if self._directory is None or (decisions.train_seconds or 0) <= _MIN_TRAIN_SECONDS:
            return
        states = _get_file_states({*module_paths, *list_module_paths()})
        # A file that was modified after this process started may differ from the module that was loaded from it.
        start_time = psutil.Process().create_time() + 1  # Linux reports it up to a second early
        if all(state is None or state[0] < start_time for state in states.values()):
            with write_atomically(self._directory / f"{fold_index}.json") as temporary_path:
                temporary_path.write_text(json.dumps({"files": states, "decisions": decisions.to_json()}))

    def clear(self) -> None:
        """Delete the stored folds."""
        if self._directory:
            shutil.rmtree(self._directory, ignore_errors=True)


def list_module_paths() -> list[str]:
    """The files of the modules that this process has loaded."""
    with register_file_modules():
        modules = list(sys.modules.values())
    paths = (vars(module).get("__file__") for module in modules if hasattr(module, "__dict__"))
    return [path for path in paths if isinstance(path, str)]


def _get_file_states(paths: Iterable[str]) -> dict[str, list[float] | None]:
    """The modification time and size of each file, or None if it does not exist."""
    states: dict[str, list[float] | None] = dict.fromkeys(paths)
    for path in states:
        try:
            status = Path(path).stat()
        except OSError:
            continue
        states[path] = [status.st_mtime, status.st_size]
    return states


def _compute_key(learner: Learner, scenario: Scenario, folds: Sequence[Fold]) -> str | None:
    """A hash of the evaluation's inputs; None if files and parameters do not determine the selector."""
    selector = learner.selector
    source_paths = find_source_files(selector, ("fit", "predict", "schedule"))
    if source_paths is None:
        return None
    code = __version__, type(selector).__module__, type(selector).__qualname__, source_paths, sys.path, Path.cwd()
    data = scenario.checksum, scenario.instance_table, scenario.features, scenario.feature_steps, scenario.run_arrays
    try:
        return joblib.hash((code, selector.get_params(), data, folds, learner.measure, learner.seed))
    except pickle.PicklingError, TypeError, AttributeError:
        return None
