"""The package's exceptions, and helpers that format their messages."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches


class AslibMipError(ValueError):
    """Base class of the package's errors. The message is one line that names the input and the cause."""


class InputError(AslibMipError):
    """A file, name or parameter value is invalid."""


class DownloadError(AslibMipError):
    """A file could not be downloaded, or does not match its pinned checksum."""


class SelectorError(AslibMipError):
    """A selector raised an exception or violated the selector contract."""


class MissingStepError(SelectorError):
    """A selector reads a feature step that the scenario lacks and that cannot be computed for it."""


class SolverError(AslibMipError):
    """A solver is not installed, failed, or violated the solver contract."""


def format_names(names: Iterable[object], max_count: int = 5) -> str:
    """Join names for a message, truncating the list after ``max_count`` items.

    >>> format_names("abc", max_count=2)
    'a, b and 1 more'
    """
    texts = [str(name) for name in names]
    remainder = f" and {len(texts) - max_count} more" if len(texts) > max_count else ""
    return ", ".join(texts[:max_count]) + remainder


def create_unknown_name_error(kind: str, name: object, known_names: Iterable[str]) -> InputError:
    """Create the error for a name that is not in ``known_names``, with the closest match as a hint."""
    choices = list(known_names)
    matches = get_close_matches(str(name), choices, n=1, cutoff=0.8)
    hint = f"did you mean '{matches[0]}'?" if matches else f"choose from: {format_names(choices, 40) or 'none'}"
    return InputError(f"unknown {kind} '{name}'; {hint}")


@contextmanager
def prefix_errors(label: object) -> Iterator[None]:
    """Prepend ``label`` to the message of an :class:`AslibMipError` raised in the block, keeping its class."""
    try:
        yield
    except AslibMipError as error:
        raise type(error)(f"{label}: {error}") from error.__cause__
