"""The specification of a third-party data set, and its conversion to a cached scenario."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

from aslib_mip.scenario import Scenario, write_scenario
from aslib_mip.scenario.files import METADATA_FILE
from aslib_mip.sources.digest import compute_digest
from aslib_mip.sources.downloads import create_checksum_check, fetch_file
from aslib_mip.utils.errors import AslibMipError
from aslib_mip.utils.progress import show_activity
from aslib_mip.utils.storage import get_cache_directory


@dataclass(frozen=True, kw_only=True)
class PinnedFiles:
    """Files under ``origin_url``, or under ``mirror_directory`` of a mirror, with the SHA-256 of each path."""

    origin_url: str
    mirror_directory: str
    checksums: Mapping[str, str]

    def fetch(self) -> dict[str, Path]:
        """Return a verified local copy of each file, by its path in ``checksums``."""
        return {
            path: fetch_file(
                f"{self.mirror_directory}/{path}", f"{self.origin_url}/{quote(path)}", create_checksum_check(sha256)
            )
            for path, sha256 in self.checksums.items()
        }


@dataclass(frozen=True, kw_only=True)
class Dataset:
    """One version of a scenario that is converted from third-party files.

    Attributes
    ----------
    name, version, description, license, citation
        What ``aslib-mip list`` and ``aslib-mip info`` show.
    caveat
        A fact that the files misstate or omit, and that a user needs to interpret scores.
    files
        The converter's input.
    converter
        Creates the scenario from this specification and the local path of each file.
    digest
        The :func:`compute_digest` of the converter's output. Without one, the output is neither verified nor cached.
    """

    name: str
    version: int = 1
    description: str
    license: str
    citation: str
    caveat: str = ""
    files: PinnedFiles
    converter: Callable[[Dataset, Mapping[str, Path]], Scenario]
    digest: str | None

    @property
    def label(self) -> str:
        return f"{self.name}@{self.version}"

    def convert(self) -> Scenario:
        """Fetch the files and run the converter. An output that does not match ``digest`` is rejected."""
        scenario = self.converter(self, self.files.fetch())
        if self.digest and (actual_digest := compute_digest(scenario)) != self.digest:
            raise AslibMipError(
                f"{self.label}: the converted tables have digest {actual_digest}, expected {self.digest}; "
                "scores would not be comparable, so report this with your versions of pandas and NumPy"
            )
        return scenario

    def load(self, read_directory: Callable[[Path], Scenario]) -> Scenario:
        """Open the cached scenario with ``read_directory``, converting it on first use."""
        if self.digest is None:
            return self.convert()
        directory = get_cache_directory("converted", f"{self.name}-{self.digest[:16]}")
        if not (directory / METADATA_FILE).exists():
            with show_activity(f"Converting {self.label}"):
                write_scenario(self.convert(), directory)
        return read_directory(directory)
