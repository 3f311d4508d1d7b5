"""A track as the site presents it: its board, its rankings and its role in the overall ranking."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property

from aslib_mip.evaluation.tracks import OVERALL_TRACKS, format_track_title
from aslib_mip.leaderboard.board import Board
from aslib_mip.leaderboard.standings import Standing, rank_track
from aslib_mip.leaderboard.submission import SubmissionInfo
from aslib_mip.scenario.splits import OFFICIAL


@dataclass(frozen=True)
class Track:
    """``page`` is the file name of the track's page. ``rerun_digests`` identifies the re-run entries."""

    board: Board
    page: str
    is_published: bool
    rerun_digests: Collection[str]

    @property
    def title(self) -> str:
        title = format_track_title(self.board.scenario.label, self.board.split)
        return title if self.is_published else f"{title} (unpublished)"

    @cached_property
    def charges_features(self) -> bool:
        return self.board.measure.charges_steps and self.board.scenario.info()["steps_charged"]

    @cached_property
    def rerun_standings(self) -> list[Standing]:
        entries = self.board.entries
        return rank_track([entry for entry in entries if entry.digest in self.rerun_digests and not entry.is_untimed])

    @cached_property
    def other_standings(self) -> list[Standing]:
        entries = self.board.entries
        return rank_track(
            [entry for entry in entries if entry.digest not in self.rerun_digests and not entry.is_untimed]
        )

    @cached_property
    def untimed_standings(self) -> list[Standing]:
        return rank_track([entry for entry in self.board.entries if entry.is_untimed])

    @property
    def leader(self) -> Standing | None:
        """The best entry that is re-run and not flagged."""
        return next((standing for standing in self.rerun_standings if standing.is_leader), None)

    @property
    def verdict(self) -> str:
        """Whether any re-run entry is significantly better than the single best."""
        if self.leader is None:
            return "No re-run entry is ranked yet."
        if self.leader.gain_interval is None:
            return "Too few independent instances to test for significance."
        winner_count = sum(standing.beats_single_best for standing in self.rerun_standings)
        if winner_count == 0:
            return "No entry significantly beats the single best."
        verb = "beats" if winner_count == 1 else "beat"
        return f"{winner_count} of {len(self.rerun_standings)} entries significantly {verb} the single best."


def create_page_name(info: SubmissionInfo, used_names: Collection[str]) -> str:
    """Create a file name for the page of a submission's track that is not in ``used_names``."""
    suffix = "" if info.split == OFFICIAL else f"-{info.split}"
    stem = re.sub(r"[^a-z0-9]+", "-", f"{info.scenario}-v{info.scenario_version}{suffix}".lower())
    return f"{stem}-{len(used_names)}.html" if f"{stem}.html" in used_names else f"{stem}.html"


def select_overall_tracks(tracks: Sequence[Track]) -> list[Track]:
    """Select those of ``OVERALL_TRACKS`` that have a leader or, while none has, the other tracks with one.

    The latter are limited to SGM scores: a few timeouts decide a gain in PAR10, which would dominate the mean.
    """
    ranked_tracks = [track for track in tracks if track.leader]
    main_tracks = [
        track
        for track in ranked_tracks
        if track.is_published and (track.board.scenario.label, track.board.split) in OVERALL_TRACKS
    ]
    return main_tracks or [track for track in ranked_tracks if track.board.measure.is_geometric]
