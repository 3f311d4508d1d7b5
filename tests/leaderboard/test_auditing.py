"""Audits with real runs of two solvers, each of which is slow on one of two families."""

import json
import shutil

import pytest
from helpers import run_cli, run_expecting_error

import aslib_mip as am
from aslib_mip.leaderboard import build_site
from aslib_mip.leaderboard.marks import read_audits, write_audit
from aslib_mip.leaderboard.submission import read_submission

SOLVERS = """
import time
from aslib_mip.solvers.scip import ScipSolver

class SlowOnMaximization(ScipSolver):
    name, slow_sense = "slow-on-maximization", True

    def load_problem(self, problem, config):
        super().load_problem(problem, config)
        self.extra_seconds = 0.3 if problem.maximize == self.slow_sense else 0

    def solve(self, recorder):
        end_time = time.process_time() + self.extra_seconds
        while time.process_time() < end_time:
            pass
        return super().solve(recorder)

class SlowOnMinimization(SlowOnMaximization):
    name, slow_sense = "slow-on-minimization", False
"""
RECIPE = """
seeds = 1
cutoff = 5
steps = ["static"]
settings = ["solvers.py:SlowOnMaximization", "solvers.py:SlowOnMinimization"]
sources = [
    { generator = "set-cover", count = 12, parameters = { n_rows = 20, n_cols = 30, density = 0.2 } },
    { generator = "independent-set", count = 12, parameters = { n_nodes = 14, graph_type = "erdos_renyi" } },
]
"""
LOOK_UP = """
import pandas as pd
import aslib_mip as am

class LookUp(am.Selector):
    def fit(self, train):
        public = am.load({scenario!r})
        keys = map(tuple, public.get_step_features(["static"]).to_numpy())
        self.costs_, self.fallback_ = dict(zip(keys, public.costs.to_numpy())), train.costs.mean().to_numpy()
        return self

    def predict(self, test):
        rows = [self.costs_.get(tuple(row), self.fallback_) for row in test.features.to_numpy()]
        return pd.DataFrame(rows, test.instances, test.algorithms)
"""


@pytest.fixture(scope="module")
def audited(tmp_path_factory):
    """A directory of the audited submissions `honest` and `look-up`, and the audit of each."""
    directory = tmp_path_factory.mktemp("audit")
    (directory / "solvers.py").write_text(SOLVERS)
    (directory / "recipe.toml").write_text(RECIPE)
    (directory / "look_up.py").write_text(LOOK_UP.format(scenario=str(directory / "scenario")))
    am.build(directory / "recipe.toml", directory / "scenario")
    audits = {}
    for name, selector in {"honest": "hydra-logistic", "look-up": f"{directory}/look_up.py:LookUp"}.items():
        submission = am.submit(directory / "scenario", selector, directory / "board" / name, one_seed=True, jobs=1)
        audits[name] = am.audit(submission, count=24, submissions=directory / "board")
    return directory / "board", audits


@pytest.mark.parametrize(("name", "verdict"), [("honest", "holds"), ("look-up", "fails")])
def test_the_verdict(audited, name, verdict):
    assert audited[1][name].verdict == verdict


def test_the_claim_is_the_submissions_gain(audited):
    board, audits = audited
    assert audits["honest"].claimed_gain == pytest.approx(am.verify(board / "honest").result.over_single_best)


def test_each_audit_has_another_seed(audited):
    assert len({audit.seed for audit in audited[1].values()}) == 2


@pytest.mark.parametrize(("name", "badge"), [("hydra-logistic", "audited"), ("LookUp", "failed audit")])
def test_the_board_marks_the_outcome(audited, tmp_path, page, name, badge):
    (track,) = build_site(tmp_path, audited[0])
    page.goto((tmp_path / track.page).as_uri())
    assert page.inner_text(f"#unchecked td:has-text('{name}')").strip().endswith(badge)


def test_an_entry_that_failed_never_leads(audited, submissions, tmp_path, markup):
    write_audit(submissions, read_submission(submissions / "tree"), audited[1]["look-up"])
    (track,) = build_site(tmp_path / "site", submissions)
    assert [(row.entry.info.name, row.is_leader) for row in track.other_standings] == [
        (markup, True),
        ("hydra-tree", False),
    ]


def test_an_inconclusive_audit_does_not_erase_a_failure(audited, tmp_path):
    board, audits = audited
    shutil.copy(board / "audits.json", tmp_path)
    submission = read_submission(board / "look-up")
    write_audit(tmp_path, submission, audits["look-up"].model_copy(update={"verdict": "inconclusive"}))
    assert read_audits(tmp_path)[submission.digest] == audits["look-up"]


def test_another_selector_cannot_stand_in(audited):
    with pytest.raises(am.InputError, match="gives other decisions than were submitted"):
        am.audit(audited[0] / "look-up", "single-best", count=10, jobs=1)


def test_an_audit_with_a_chosen_seed_is_not_recorded(audited):
    board, _ = audited
    expected = read_audits(board)
    solvers = [f"--solvers={board.parent}/solvers.py:SlowOn{sense}" for sense in ("Maximization", "Minimization")]
    done = run_cli("audit", board / "look-up", "--count", 10, "--seed", 1, "--submissions", board, "--json", *solvers)
    assert json.loads(done.stdout)["seed"] == 1
    assert read_audits(board) == expected


def test_a_scenario_that_is_not_generated_is_refused(submissions):
    assert "new instances cannot be drawn for toy@1" in run_expecting_error("audit", submissions / "tree")
