import shutil

import pytest
from helpers import ROOT

import aslib_mip as am
from aslib_mip.leaderboard import build_site, rerun_submission

SLOW_SELECTOR = """
import time
import aslib_mip as am

class Slow(am.selectors.ISAC):
    def predict(self, test):
        end_time = time.process_time() + 0.03
        while time.process_time() < end_time:
            pass
        return super().predict(test)
"""


@pytest.fixture
def write_entry(tmp_path, edit_json):
    """Copy a published entry with another format version and prediction time."""

    def write(format_version, predict_seconds):
        directory = shutil.copytree(ROOT / "leaderboard/synthetic-mix/isac", tmp_path / "board/entry")
        edit_json(directory / "submission.json", lambda info: info.update(format_version=format_version))
        edit_json(
            directory / "decisions.json", lambda rows: [row.update(predict_seconds=predict_seconds) for row in rows]
        )
        return directory

    return write


@pytest.mark.parametrize("format_version", [1, 2])
def test_the_stated_time_is_charged(write_entry, format_version):
    result = am.verify(write_entry(format_version, 0.11)).result
    free = am.verify(ROOT / "leaderboard/synthetic-mix/isac").result
    assert result.costs["cost"].min() == pytest.approx(free.costs["cost"].min() + 0.1)


def test_format_2_must_state_the_time(write_entry):
    with pytest.raises(am.InputError, match="every record needs predict_seconds"):
        am.verify(write_entry(2, None))


def test_format_1_without_the_time_is_listed_apart(write_entry, tmp_path, page):
    (track,) = build_site(tmp_path / "site", write_entry(1, None).parent)
    page.goto((tmp_path / "site" / track.page).as_uri())
    assert page.locator("#untimed tbody td:nth-child(2)").all_inner_texts() == ["17.3%"]
    assert track.rerun_standings == track.other_standings == []


def test_predictions_that_read_a_step_need_the_time(tmp_path):
    scenario = am.load("synthetic-mix")
    with pytest.raises(am.InputError, match=r"predict_seconds .* is required"):
        am.submit(scenario, scenario.costs, tmp_path / "entry", name="untimed")


def test_a_rerun_refuses_an_understated_time(built_scenario, tmp_path, edit_json):
    (tmp_path / "slow.py").write_text(SLOW_SELECTOR)
    directory = am.submit(built_scenario, f"{tmp_path}/slow.py:Slow", tmp_path / "entry", one_seed=True, jobs=1)
    assert rerun_submission(directory, tmp_path)
    edit_json(directory / "decisions.json", lambda records: [record.update(predict_seconds=0) for record in records])
    with pytest.raises(am.InputError, match=r"take 3\d\.\d ms for an instance, more than 1\.5 times the 10\.0 ms"):
        rerun_submission(directory, tmp_path)
