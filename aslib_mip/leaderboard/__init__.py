"""Submissions, their verification, and the site that ranks them."""

from aslib_mip.leaderboard.board import Entry, verify
from aslib_mip.leaderboard.marks import Audit
from aslib_mip.leaderboard.rerunning import rerun_submission
from aslib_mip.leaderboard.site import build_site
from aslib_mip.leaderboard.submitting import submit
lazy from aslib_mip.leaderboard.auditing import audit

__all__ = ["Audit", "Entry", "audit", "build_site", "rerun_submission", "submit", "verify"]
