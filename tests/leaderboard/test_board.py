import pytest
from helpers import ROOT

import aslib_mip as am
from aslib_mip.evaluation.baselines import PublishedBaselines
from aslib_mip.evaluation.scorer import Scorer
from aslib_mip.leaderboard import build_site
from aslib_mip.leaderboard.board import Board
from aslib_mip.selectors.registry import BASELINES


@pytest.mark.parametrize("name", ["synthetic-tuned", "miplib-2017"])
def test_the_references_score_as_the_selectors_of_their_names(name):
    scenario = am.load(name)
    references = Board(scenario).references
    assert [result.selector for result in references] == ["oracle", "seed-oracle", "single-best", "default"]
    for result in references:
        expected = am.evaluate(scenario, result.selector, portfolio=len(scenario.algorithms), jobs=1)
        assert (result.score, result.interval, result.portfolio) == (
            expected.score,
            expected.interval,
            expected.portfolio,
        )


@pytest.fixture(scope="module")
def tracks(mirror, tmp_path_factory):
    """Verifying also pins the checksums and folds of the converted scenarios, on which stored submissions depend."""
    return build_site(tmp_path_factory.mktemp("site"), ROOT / "leaderboard", known_only=True)


def test_the_committed_submissions_are_rerun_and_unflagged(tracks):
    entries = [standing.entry for track in tracks for standing in track.rerun_standings]
    assert len(entries) >= 105
    assert not any(entry.flagged for entry in entries)


def test_the_released_gains_are_unchanged(tracks):
    entries = [entry for track in tracks for entry in track.board.entries]
    gains = {(entry.info.scenario_label, entry.info.name): entry.result.over_single_best for entry in entries}
    released_gains = {
        ("synthetic-mix@1", "hydra"): 0.189,
        ("synthetic-mix@1", "auto"): 0.187,
        ("synthetic-mix@1", "random-forest-root"): -0.858,
        ("synthetic-tuned@1", "random-forest"): 0.341,
        ("miplib-2017@1", "gnn"): -0.050,
        ("zib-mc-graphs@1", "isac"): -0.087,
    }
    assert {key: round(gains[key], 3) for key in released_gains} == released_gains


def test_the_package_has_the_committed_baselines(tracks):
    for track in tracks:
        scorer = Scorer(track.board.scorer.scenario, track.board.scorer.folds, track.board.split)
        published = PublishedBaselines(track.board.scenario.checksum, scorer)
        expected = {entry.info.name: entry.result for entry in track.board.entries if entry.info.name in BASELINES}
        assert published.names == sorted(expected)
        for name, result in expected.items():
            actual = published.score(name)
            assert (actual.score, actual.predict_seconds) == (result.score, result.predict_seconds), (track.title, name)
