"""Calls code that a user supplied, reports its exceptions on one line, and finds its source files."""

import sys
import traceback
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from aslib_mip.utils.errors import AslibMipError, InputError

_MAX_MESSAGE_LENGTH = 300


def call_user_code[T](
    description: str, function: Callable[..., T], *args: Any, error_type: type[AslibMipError] = InputError
) -> T:
    """Return ``function(*args)``. An exception becomes an ``error_type`` that names its class, file and line."""
    try:
        return function(*args)
    except AslibMipError:
        raise
    except (Exception, SystemExit) as error:
        frames = traceback.extract_tb(error.__traceback__)[1:]
        user_frames = [frame for frame in frames if "site-packages" not in frame.filename] or frames
        location = f" ({Path(user_frames[-1].filename).name}, line {user_frames[-1].lineno})" if user_frames else ""
        message = " ".join(str(error).split())[:_MAX_MESSAGE_LENGTH]
        raise error_type(f"{description} raised {type(error).__name__}: {message}{location}") from error


def find_source_files(instance: object, method_names: Iterable[str]) -> list[Path] | None:
    """The files that define these methods; None if files do not determine the class, as in a notebook or a closure."""
    methods = [getattr(instance, name, None) for name in method_names]
    paths = [Path(code.co_filename) for method in methods if (code := getattr(method, "__code__", None))]
    is_dynamic = "ipykernel" in sys.modules or "<locals>" in type(instance).__qualname__
    return None if is_dynamic or not all(path.is_file() for path in paths) else paths
