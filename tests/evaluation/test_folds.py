import sys

import numpy as np
import pandas as pd
import pytest
from helpers import make_scenario

import aslib_mip as am
from aslib_mip.selectors import RandomForest
from aslib_mip.selectors.base import create_score_table


class Altered(am.Selector):
    def __init__(self, change=None):
        self.change = change

    def predict(self, test):
        return self.change(create_score_table(np.arange(len(test.algorithms)), test))


def test_training_on_the_integral_and_scoring_on_time():
    scenario = make_scenario([[1, 2]] * 4, pdi=[[50, 5]] * 4)
    featureless, best = am.evaluate_all(scenario, ["featureless", "single-best"], train_measure="pdi")
    assert (featureless.score, best.score, best.over_single_best) == pytest.approx((2, 1, 0))


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda scores: 1 / 0, r"predict raised ZeroDivisionError: division by zero \(test_folds.py, line"),
        (lambda scores: sys.exit(0), "raised SystemExit"),
        (lambda scores: scores.assign(default=np.nan), "NaN for default"),
        (lambda scores: scores.assign(gurobi=0), "an unknown algorithm: gurobi"),
        (lambda scores: scores.drop(columns="default"), "nothing for the algorithm: default"),
        (lambda scores: scores[1:], "3 rows for 4 instances"),
        (lambda scores: pd.concat([scores[:1], scores[:-1]]), "the same instance twice"),
        (lambda scores: scores.assign(default="fast"), "numbers"),
        (lambda scores: scores + np.inf, "every algorithm an infinite score"),
        (lambda scores: scores.idxmin(axis=1), "must return a DataFrame"),
        (lambda scores: None, "must return a DataFrame"),
    ],
)
def test_a_broken_selector_gets_an_error_with_fold_and_cause(change, cause):
    with pytest.raises(am.SelectorError, match=f"Altered, fold 1: .*{cause}"):
        am.evaluate(make_scenario([[1, 2]] * 40), Altered(change))


def test_rows_and_columns_are_matched_by_label(toy):
    class Reversed(RandomForest):
        def predict(self, test):
            return super().predict(test).iloc[::-1, ::-1]

    assert am.evaluate(toy, Reversed(5), jobs=1).score == am.evaluate(toy, RandomForest(5), jobs=1).score


def test_the_seed_reaches_the_selector(toy):
    class Seeded(am.Selector):
        steps = ()

        def __init__(self, random_state=None):
            self.random_state = random_state

        def predict(self, test):
            return create_score_table(np.arange(4) != self.random_state, test)

    costs = am.evaluate(toy, Seeded(), seed=2, jobs=1).costs["cost"]
    pd.testing.assert_series_equal(costs, toy.costs.iloc[:, 2][costs.index], check_names=False)
