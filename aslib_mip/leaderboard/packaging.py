"""Copies the decisions of the re-run baselines into the package: ``python -m aslib_mip.leaderboard.packaging``."""

import shutil
from pathlib import Path

from aslib_mip.evaluation import baselines
from aslib_mip.leaderboard.site import verify_tracks
from aslib_mip.selectors.registry import BASELINES


def package_baselines(submissions_directory: Path) -> None:
    """Replace the package's decisions with those of the re-run entries that run a baseline under its own name."""
    tracks = verify_tracks(submissions_directory, known_only=True)
    shutil.rmtree(baselines.DATA_DIRECTORY, ignore_errors=True)
    for track in tracks:
        published = baselines.PublishedBaselines(track.board.scenario.checksum, track.board.scorer)
        for entry in (standing.entry for standing in track.rerun_standings):
            if entry.info.name in BASELINES and entry.info.name == entry.info.selector_reference:
                published.write(entry.info.name, entry.decisions_by_seed, entry.info.outside_data)


if __name__ == "__main__":
    package_baselines(Path("leaderboard"))
