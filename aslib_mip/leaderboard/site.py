"""Builds the leaderboard as static pages."""

import inspect
import re
from pathlib import Path

from aslib_mip.evaluation.tracks import OVERALL_TRACKS, format_track_title
from aslib_mip.leaderboard.board import create_board
from aslib_mip.leaderboard.figures import plot_performance_profile, plot_portfolio_gains
from aslib_mip.leaderboard.locating import find_scenario_source
from aslib_mip.leaderboard.marks import read_audits, read_rerun_marks
from aslib_mip.leaderboard.standings import rank_overall
from aslib_mip.leaderboard.submission import INFO_FILE, OUT_PLACEHOLDER, Submission, SubmissionInfo, read_submission
from aslib_mip.leaderboard.tracks import Track, create_page_name, select_overall_tracks
from aslib_mip.selectors.registry import BASELINES
from aslib_mip.utils.errors import InputError
from aslib_mip.utils.pages import write_page
from aslib_mip.utils.progress import show_activity, track_progress
from aslib_mip.utils.storage import require_replaceable
from aslib_mip.utils.version import __version__

INDEX_PAGE = "index.html"
# Every release has written these strings into its pages.
_INDEX_MARKER = "<title>Leaderboard · aslib_mip</title>"
_TRACK_MARKER = "<h2>Re-run by a maintainer</h2>"

type TrackKey = tuple[str | Path, str]
"""What ``load`` takes for the scenario, and the split."""


def build_site(
    out: str | Path, submissions: str | Path = "leaderboard", *, known_only: bool = False, repository_url: str = ""
) -> list[Track]:
    """Verify all submissions, and write a front page and one page per track.

    Parameters
    ----------
    out : str or Path
        The directory to write. Existing pages are replaced only if this function wrote them.
    submissions : str or Path, default="leaderboard"
        The directory that is searched recursively for submissions.
    known_only : bool, default=False
        Whether to refuse a submission whose scenario is not published.
    repository_url : str, optional
        The URL of the source repository on GitHub, for links to the manual, the data and the citation.

    Returns
    -------
    list of Track
        The tracks with their entries, sorted by title.
    """
    output_directory, submissions_directory = Path(out), Path(submissions)
    if repository_url and not re.fullmatch(r"https?://\S+", repository_url):
        raise InputError(f"repository_url must start with http:// or https://, got '{repository_url}'")
    require_replaceable(output_directory / INDEX_PAGE, _INDEX_MARKER)
    tracks = verify_tracks(submissions_directory, known_only=known_only)
    for track in tracks:
        require_replaceable(output_directory / track.page, _TRACK_MARKER)

    with track_progress("Pages", len(tracks)) as advance:
        for track in tracks:
            _write_track_page(output_directory, track)
            advance()
    _write_index_page(output_directory, tracks, repository_url.rstrip("/"))
    return tracks


def verify_tracks(submissions_directory: Path, *, known_only: bool) -> list[Track]:
    """Verify and score all submissions, and return their tracks sorted by title."""
    with show_activity("Reading submissions"):
        submissions_by_track = _read_submissions(submissions_directory, known_only)
    rerun_digests, audits = read_rerun_marks(submissions_directory), read_audits(submissions_directory)
    tracks: list[Track] = []
    with track_progress("Submissions", sum(map(len, submissions_by_track.values()))) as advance:
        for (source, _), track_submissions in submissions_by_track.items():
            board = create_board(track_submissions[0], source)
            for submission in track_submissions:
                board.add_submission(submission, audits.get(submission.digest))
                advance()
            page = create_page_name(track_submissions[0].info, [track.page for track in tracks])
            tracks.append(Track(board, page, source == board.scenario.label, rerun_digests))
    return sorted(tracks, key=lambda track: track.title)


def _read_submissions(directory: Path, known_only: bool) -> dict[TrackKey, list[Submission]]:
    submissions_by_track: dict[TrackKey, list[Submission]] = {}
    for parent in sorted({path.parent for path in directory.rglob(INFO_FILE, case_sensitive=False)}):
        submission = read_submission(parent)
        key = find_scenario_source(submission, known_only=known_only), submission.info.split
        submissions_by_track.setdefault(key, []).append(submission)
    if not submissions_by_track:
        raise InputError(f"{directory}: contains no submission")
    return submissions_by_track


def _write_track_page(output_directory: Path, track: Track) -> None:
    leader = next((row.entry for row in [*track.rerun_standings, *track.other_standings] if row.is_leader), None)
    write_page(
        output_directory / track.page,
        "leaderboard/track.html",
        track=track,
        plotted_entry=leader,
        portfolio_figure=leader and plot_portfolio_gains(track.board, leader),
        profile_figure=leader and plot_performance_profile(track.board, leader),
        describe_selector=_describe_selector,
        out_placeholder=OUT_PLACEHOLDER,
    )


def _write_index_page(output_directory: Path, tracks: list[Track], repository_url: str) -> None:
    overall_tracks = select_overall_tracks(tracks)
    overall_titles = [track.title for track in overall_tracks]
    main_titles = [format_track_title(*track) for track in OVERALL_TRACKS]
    write_page(
        output_directory / INDEX_PAGE,
        "leaderboard/index.html",
        tracks=tracks,
        overall_tracks=overall_tracks,
        overall_standings=rank_overall([[row.entry for row in track.rerun_standings] for track in overall_tracks]),
        missing_titles=[title for title in main_titles if title not in overall_titles],
        repository_url=repository_url,
        version=__version__,
    )


def _describe_selector(info: SubmissionInfo) -> str:
    """Return the submitter's description or, if the command runs a baseline, the baseline's docstring summary."""
    if info.description or info.selector_reference not in BASELINES:
        return info.description
    baseline = BASELINES[info.selector_reference]()
    summary = (inspect.getdoc(baseline) or "").partition("\n")[0]
    return f"The baseline {baseline!r}. {summary}"
