"""Runs the shell steps of the leaderboard's GitHub workflow."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml
from helpers import ROOT

STEPS = yaml.safe_load((ROOT / ".github/workflows/leaderboard.yml").read_text())["jobs"]["site"]["steps"]


def run_step(name_prefix, directory, **environment):
    (script,) = [step["run"] for step in STEPS if step.get("name", "").startswith(name_prefix)]
    environment = os.environ | environment | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    return subprocess.run(["bash", "-e", "-c", script], cwd=directory, env=environment, check=False).returncode


@pytest.fixture
def checkout(tmp_path):
    """A base branch without submissions, and a pull request that adds one."""
    for directory in (tmp_path / "leaderboard", tmp_path / "proposed/leaderboard"):
        directory.mkdir(parents=True)
        (directory / "rerun.json").write_text("{}")
        (directory / "audits.json").write_text("{}")
    shutil.copytree(ROOT / "leaderboard/aslib-MIP-2016/hydra", tmp_path / "proposed/leaderboard/new")
    return tmp_path


def test_a_proposed_submission_is_verified_and_shown(checkout, mirror):
    repository = {"GITHUB_SERVER_URL": "https://example.org", "GITHUB_REPOSITORY": "owner/name"}
    assert run_step("Take the proposed", checkout) == 0
    assert run_step("Verify every", checkout, ASLIB_MIP_MIRROR=str(mirror), **repository) == 0
    assert 'href="https://example.org/owner/name/tree/HEAD/docs"' in (checkout / "site/index.html").read_text()
    assert "hydra" in (checkout / "site/aslib-mip-2016-v1.html").read_text()


@pytest.mark.parametrize("name", ["rerun.json", "audits.json"])
def test_a_change_to_the_marks_fails(checkout, name):
    (checkout / "proposed/leaderboard" / name).write_text(json.dumps({"0": "new"}))
    assert run_step("Take the proposed", checkout) != 0


def test_a_symbolic_link_fails(checkout):
    (checkout / "proposed/leaderboard/link").symlink_to("new")
    assert run_step("Take the proposed", checkout) != 0
