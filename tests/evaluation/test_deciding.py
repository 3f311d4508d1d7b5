"""The measurement of prediction time, and its charge."""

import subprocess
import sys
import time
from dataclasses import replace

import numpy as np
import pytest
from helpers import make_scenario

import aslib_mip as am
from aslib_mip.selectors.base import create_score_table


def use_cpu(seconds):
    end_time = time.process_time() + seconds
    while time.process_time() < end_time:
        pass


class Working(am.Selector):
    """Picks the first algorithm after calling `work(self, test)`."""

    def __init__(self, work=None):
        self.work = work

    def fit(self, train):
        self.seen_ = set()
        return self

    def predict(self, test):
        self.work(self, test)
        return create_score_table(np.arange(len(test.algorithms)), test)


def work_once_per_instance(selector, test):
    values = set(test.features.iloc[:, 0])
    use_cpu(0.03 * len(values - selector.seen_))
    selector.seen_ |= values


def work_in_a_child_process(selector, test):
    subprocess.run([sys.executable, "-S", "-c", "import time\nwhile time.process_time() < 0.03: pass"], check=True)


def with_own_runs(scenario):
    return replace(scenario, metadata=scenario.metadata.model_copy(update={"solver": "SCIP"}))


@pytest.fixture
def scenario():
    return with_own_runs(make_scenario([[1, 2]] * 6, groups=list("aaabbb"), steps={"static": (0.5, "ok", ())}))


@pytest.mark.parametrize(
    "work",
    [
        lambda selector, test: use_cpu(0.03),
        lambda selector, test: len(test) > 1 and use_cpu(0.03 * len(test)),
        work_once_per_instance,
        work_in_a_child_process,
    ],
    ids=["in each call", "only for a whole fold", "cached by features", "in a child process"],
)
def test_work_in_predict_is_charged_beyond_10_ms(scenario, work):
    result = am.evaluate(scenario, Working(work), jobs=1)
    assert result.predict_seconds >= 0.03
    assert result.score == pytest.approx(1 + 0.5 + result.predict_seconds - 0.01)


def test_waiting_is_not_cpu_time(scenario):
    result = am.evaluate(scenario, Working(lambda selector, test: time.sleep(0.02)), jobs=1)
    assert (result.score, result.charged_predict_seconds) == pytest.approx((1.5, 0))


def test_other_peoples_runs_are_not_charged():
    result = am.evaluate(make_scenario([[1, 2]] * 2), Working(lambda selector, test: use_cpu(0.02)), jobs=1)
    assert (result.score, result.charged_predict_seconds) == pytest.approx((1, 0))


@pytest.mark.parametrize("decision", ["default", [["b", 0.25], "default"]], ids=["ranking", "schedule"])
@pytest.mark.parametrize(("predict_seconds", "charge"), [(0.004, 0), (0.21, 0.2)])
def test_stated_time_delays_the_decision(scenario, decision, predict_seconds, charge):
    predictions = dict.fromkeys(scenario.instances, decision)
    result = am.evaluate(scenario, predictions, steps=["static"], predict_seconds=predict_seconds)
    assert result.score == pytest.approx(result.score_without_feature_cost + 0.5 + charge)


@pytest.mark.parametrize("decision", ["default", [["b", 0.25], "default"]], ids=["ranking", "schedule"])
def test_an_instance_that_a_step_solves_needs_no_prediction(decision):
    scenario = with_own_runs(make_scenario([[1, 2]] * 2, steps={"static": (0.5, "presolved", ())}))
    predictions = dict.fromkeys(scenario.instances, decision)
    assert am.evaluate(scenario, predictions, steps=["static"], predict_seconds=1).score == pytest.approx(0.5)


@pytest.mark.parametrize("measure", ["pdi", "primal_integral"])
def test_the_charged_time_counts_at_the_full_gap(built_scenario, measure):
    predictions = dict.fromkeys(built_scenario.instances, "default")
    costs = [am.evaluate(built_scenario, predictions, measure=measure, predict_seconds=t).costs for t in (0, 0.11)]
    np.testing.assert_allclose(costs[1]["cost"] - costs[0]["cost"], 10)


@pytest.mark.parametrize("predict_seconds", [-1, float("nan"), float("inf")])
def test_an_impossible_time_is_refused(scenario, predict_seconds):
    with pytest.raises(am.InputError, match="predict_seconds must be finite and at least 0"):
        am.evaluate(scenario, dict.fromkeys(scenario.instances, "b"), predict_seconds=predict_seconds)
