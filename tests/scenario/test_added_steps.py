from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from helpers import run_cli_json

import aslib_mip as am
from aslib_mip.leaderboard import rerun_submission
from aslib_mip.scenario.added_steps import add_feature_steps

SOURCE = """
import os, time
import aslib_mip as am
from sklearn.tree import DecisionTreeRegressor

class Size(am.FeatureStep):
    name = "size"
    feature_names = ("columns",)

    def compute(self, problem):
        with open(os.environ["CALL_LOG"], "a") as log:
            log.write(".")
        end_time = time.process_time() + 0.02
        while time.process_time() < end_time:
            pass
        return {"columns": problem.n_vars + float(os.environ["SIZE_OFFSET"])}

class BySize(am.selectors.RandomForest):
    def __init__(self):
        super().__init__(5, steps=[Size])
"""


class Failing(am.FeatureStep):
    name = "failing"
    feature_names = ("x",)

    def compute(self, problem):
        return {"x": 1 / 0}


@pytest.fixture
def source(tmp_path, monkeypatch):
    """The file of a step that logs its calls to calls.log beside it, and of a selector that declares the step."""
    monkeypatch.setenv("CALL_LOG", str(tmp_path / "calls.log"))
    monkeypatch.setenv("SIZE_OFFSET", "0")
    (tmp_path / "mine.py").write_text(SOURCE)
    return tmp_path / "mine.py"


def get_sizes(scenario, source):
    return add_feature_steps(scenario, [f"{source}:Size"]).features["size.columns"]


def test_the_values_are_those_of_the_instances(built_scenario, source):
    expected = [built_scenario.problem(instance).n_vars for instance in built_scenario.instances]
    assert get_sizes(built_scenario, source).tolist() == expected


def test_a_second_use_computes_only_a_sample(built_scenario, source):
    first = get_sizes(built_scenario, source)
    source.with_name("calls.log").unlink()
    pd.testing.assert_series_equal(get_sizes(built_scenario, source), first)
    assert source.with_name("calls.log").read_text() == "..."


def test_an_edit_that_affects_no_sampled_instance_is_noticed(built_scenario, source):
    get_sizes(built_scenario, source)
    source.write_text(SOURCE + "\n# edited")
    source.with_name("calls.log").unlink()
    get_sizes(built_scenario, source)
    assert len(source.with_name("calls.log").read_text()) == len(built_scenario)


def test_a_change_outside_the_file_is_noticed(built_scenario, source, monkeypatch):
    first = get_sizes(built_scenario, source)
    monkeypatch.setenv("SIZE_OFFSET", "7")
    pd.testing.assert_series_equal(get_sizes(built_scenario, source), first + 7)


def test_costs_are_scaled_to_the_scenarios_hardware(built_scenario, source):
    steps = built_scenario.feature_steps
    slower = replace(built_scenario, feature_steps=steps.assign(cost=10 * steps["cost"]))
    costs = [
        add_feature_steps(each, [f"{source}:Size"]).get_step_seconds(["size"]) for each in (built_scenario, slower)
    ]
    np.testing.assert_allclose(costs[1], 10 * costs[0], rtol=1e-3)


def test_the_step_is_charged(built_scenario, source):
    result = am.evaluate(built_scenario, f"{source}:BySize", jobs=1)
    assert result.steps == ["size"]
    assert result.score - result.score_without_feature_cost == pytest.approx(result.feature_seconds, rel=0.2)


def test_an_own_training_loop_gets_the_features(built_scenario, source):
    train, test = next(built_scenario.iter_folds(steps=[f"{source}:Size"]))
    assert list(train.features) == list(test.features) == ["size.columns"]


def test_a_submission_is_scored_without_the_code(built_scenario, source, tmp_path):
    expected = am.evaluate(built_scenario, f"{source}:BySize", jobs=1)
    directory = am.submit(built_scenario, f"{source}:BySize", tmp_path / "entry", one_seed=True, jobs=1)
    source.unlink()
    assert run_cli_json("verify", directory)["score"] == pytest.approx(expected.score)


def test_a_rerun_refuses_understated_costs(built_scenario, source, tmp_path):
    source.write_text(SOURCE.replace("0.02", "0.1"))
    directory = am.submit(built_scenario, f"{source}:BySize", tmp_path / "entry", one_seed=True, jobs=1)
    info = am.verify(directory).info
    free_step = {"size": dict.fromkeys(info.step_seconds["size"], 0.0)}
    (directory / "submission.json").write_text(info.model_copy(update={"step_seconds": free_step}).model_dump_json())
    with pytest.raises(am.InputError, match=r"more than 1\.5 times the 10\.0 ms that it states"):
        rerun_submission(directory, tmp_path)


def test_a_trained_selector_computes_the_step_in_another_process(built_scenario, source, instance_directory, tmp_path):
    trained, path = am.fit(built_scenario, f"{source}:BySize"), next(instance_directory.glob("*.mps*"))
    trained.save(tmp_path / "model")
    arguments = "--model", tmp_path / "model", "--selector", f"{source}:BySize", "--settings-out", tmp_path / "a.set"
    assert [run_cli_json("solve", path, *arguments)["algorithm"]] == trained.pick(path)


def test_the_checker_computes_the_step_on_the_toy_instances(source):
    am.check_selector(f"{source}:BySize")
    assert len(source.with_name("calls.log").read_text()) == 40


def test_a_failing_step_is_an_error_that_names_the_instance(built_scenario):
    with pytest.raises(am.InputError, match=r"'failing' fails on \S+-\d+: division by zero"):
        add_feature_steps(built_scenario, [Failing])


def test_two_steps_with_one_name_are_refused(built_scenario):
    class Other(Failing):
        pass

    with pytest.raises(am.InputError, match="two different feature steps have name='failing'"):
        add_feature_steps(built_scenario, [Failing, Other])


def test_a_scenario_without_problem_files_is_refused(source, toy):
    with pytest.raises(am.SelectorError, match="'size' needs problem files, and toy@1 has none"):
        am.evaluate(toy, f"{source}:BySize")
