from dataclasses import replace

import pytest
from helpers import ROOT, run_cli_json

import aslib_mip as am
from aslib_mip.selectors import Hydra


def test_the_gain_is_over_the_published_entry_without_training_it(monkeypatch):
    monkeypatch.setattr(Hydra, "fit", None)
    result = am.evaluate("synthetic-mix", "single-best", against="hydra")
    entry = am.verify(ROOT / "leaderboard/synthetic-mix/hydra")
    assert result.over_reference == pytest.approx(1 - result.score / entry.result.score, abs=1e-4)
    assert result.reference_interval[0] < result.over_reference < result.reference_interval[1] < 0


def test_against_the_single_best_is_the_headline_figure():
    (row,) = run_cli_json("evaluate", "miplib-2017", "default", "--against", "single-best")
    assert row["over_reference"] == pytest.approx(row["over_single_best"])
    assert row["reference_interval"] == pytest.approx(row["interval"])


def test_predictions_are_compared_too():
    scenario = am.load("miplib-2017")
    assert am.evaluate(scenario, dict.fromkeys(scenario.instances, "default"), against="default").over_reference == 0


def test_without_published_decisions_a_selector_of_the_same_call_is_the_reference(toy):
    first, second = am.evaluate_all(toy, ["default", "hydra-tree"], against="default", jobs=1)
    assert (first.over_reference, second.over_reference) == (0, pytest.approx(second.improvement))


@pytest.mark.parametrize(
    "options",
    [
        {"cutoff": 1},
        {"measure": "time", "train_measure": "pdi"},
        {"train_measure": "time"},
        {"splits": "within-family"},
    ],
)
def test_decisions_for_other_conditions_are_not_used(options):
    with pytest.raises(am.InputError, match="against='hydra' has no published decisions"):
        am.evaluate("miplib-2017", "featureless", against="hydra", **options)


def test_decisions_for_other_folds_are_not_used():
    scenario = am.load("miplib-2017")
    reordered = replace(scenario, splits=scenario.splits.assign(fold=11 - scenario.splits["fold"]))
    with pytest.raises(am.InputError, match="against='hydra' has no published decisions"):
        am.evaluate(reordered, "featureless", against="hydra")
