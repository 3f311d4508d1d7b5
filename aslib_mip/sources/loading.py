"""Resolves a name, directory or URL to a scenario."""

from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from aslib_mip.scenario import Scenario, find_faults, read_scenario
from aslib_mip.scenario.files import METADATA_FILE
from aslib_mip.sources.datasets import DATASETS
from aslib_mip.sources.published import find_published_scenarios
from aslib_mip.sources.remote import download_scenario, is_remote
from aslib_mip.utils.errors import InputError, create_unknown_name_error
from aslib_mip.utils.text import index_files_by_lowercase_name
lazy from aslib_mip.formats.aslib import read_aslib
lazy from aslib_mip.problem import ProblemFile
lazy from aslib_mip.sources import origins


class _Version(NamedTuple):
    """One version of a scenario that is known by name."""

    name: str
    number: int
    description: str
    load: Callable[[], Scenario]


def list_scenarios() -> dict[str, str]:
    """List the scenarios that :func:`load` knows by name.

    Returns
    -------
    dict of str to str
        The one-line description of each scenario's latest version, by name.
    """
    return {version.name: version.description for version in _list_versions()}


def list_scenario_labels() -> list[str]:
    """List every version that :func:`load` knows by name, as ``NAME@VERSION``."""
    return [f"{version.name}@{version.number}" for version in _list_versions()]


def load(scenario: str | Path | Scenario) -> Scenario:
    """Open a scenario, downloading and converting it on first use if necessary.

    Parameters
    ----------
    scenario : str, pathlib.Path or Scenario
        One of:

        - ``NAME`` or ``NAME@VERSION``: a scenario in ``aslib-mip list``, by default at its latest version.
        - A directory in this package's format or in ASlib's.
        - ``https://HOST/DIRECTORY`` or ``hf://datasets/OWNER/REPOSITORY[@REVISION]/DIRECTORY``.
        - A :class:`Scenario`, which is returned as it is.

    Returns
    -------
    Scenario
        The scenario, with its files verified against their checksums.

    Raises
    ------
    InputError
        If the name is unknown, or the directory is not a valid scenario.
    DownloadError
        If a file cannot be downloaded, or does not match its checksum.

    Examples
    --------
    >>> load("miplib-2017@1").label
    'miplib-2017@1'
    """
    if isinstance(scenario, Scenario):
        return scenario
    if isinstance(scenario, Path):
        return _read_directory(scenario)
    if is_remote(scenario):
        return _read_directory(download_scenario(scenario))
    directory = Path(scenario).expanduser()
    versions = _find_versions(scenario)
    if not versions and directory.exists():
        return _read_directory(directory)
    if _has_metadata(directory) or _has_aslib_description(directory):
        latest = versions[-1]
        # A directory named aslib/NAME is a checkout of the data set itself.
        if latest.name.startswith("aslib/"):
            return _read_directory(directory)
        raise InputError(
            f"{scenario}: both a directory and a known scenario; pass ./{scenario} or {latest.name}@{latest.number}"
        )
    return _select_version(scenario, versions, kind="scenario or directory").load()


def validate(scenario: str | Path | Scenario) -> list[str]:
    """Check a scenario's checksums, runs, features and splits.

    Parameters
    ----------
    scenario : str, pathlib.Path or Scenario
        Anything that :func:`load` accepts.

    Returns
    -------
    list of str
        One line for each fault. The list is empty if the scenario is valid.
    """
    if not isinstance(scenario, Scenario) and _has_metadata(directory := Path(scenario).expanduser()):
        return find_faults(directory)  # load() would stop at the first corrupt file.
    return find_faults(load(scenario))


def _list_versions() -> list[_Version]:
    """List all known versions. Those of one scenario are in ascending order."""
    published = [
        _Version(metadata.name, metadata.version, metadata.description, partial(_read_directory, directory))
        for directory, metadata in find_published_scenarios().items()
    ]
    converted = [
        _Version(dataset.name, dataset.version, dataset.description, partial(dataset.load, _read_directory))
        for dataset in DATASETS
    ]
    return published + converted


def _find_versions(label: str) -> list[_Version]:
    name = label.partition("@")[0].lower()
    return [version for version in _list_versions() if version.name.lower() == name]


def _select_version(label: str, versions: list[_Version], kind: str) -> _Version:
    if not versions:
        raise create_unknown_name_error(kind, label, list_scenarios())
    by_number = {str(version.number): version for version in versions}
    number = label.partition("@")[2] or str(versions[-1].number)
    if number not in by_number:
        raise create_unknown_name_error(f"version of {versions[-1].name}", number, by_number)
    return by_number[number]


def _has_metadata(directory: Path) -> bool:
    return (directory / METADATA_FILE).is_file()


def _has_aslib_description(directory: Path) -> bool:
    return "description.txt" in index_files_by_lowercase_name(directory)


def _read_directory(directory: Path) -> Scenario:
    if _has_metadata(directory):
        return read_scenario(directory, _fetch_problem_file, load=_load_known_scenario)
    if _has_aslib_description(directory):
        return read_aslib(directory)
    if (directory / "journal.jsonl").exists():
        raise InputError(f"{directory}: its build is unfinished; the same build command resumes it")
    raise InputError(f"{directory}: not a scenario directory (no {METADATA_FILE} and no description.txt)")


def _fetch_problem_file(row: pd.Series) -> ProblemFile:
    """Fetch the file of an instance, given its row of the instance table."""
    origin, instance = row["origin"], str(row.name)
    if origin == origins.GENERATED:
        return origins.regenerate_problem_file(row)
    if origin in origins.LIBRARIES:
        return origins.get_problem_file(origin, instance)
    return _load_known_scenario(origin).get_problem_file(instance)


@cache
def _load_known_scenario(label: str) -> Scenario:
    """Load a scenario that another one refers to. A downloaded file must not be able to name a directory or URL."""
    return _select_version(label, _find_versions(label), kind="scenario").load()
