import numpy as np
import pytest
from helpers import make_scenario
from sklearn.model_selection import GridSearchCV
from sklearn.neighbors import KNeighborsRegressor

import aslib_mip as am
from aslib_mip.selectors import GridSearch, RandomForest, Regression

NEIGHBOR_SEARCH = GridSearch(Regression(KNeighborsRegressor()), {"regressor__n_neighbors": [1, 15]})


def test_the_contract_holds():
    am.check_selector(NEIGHBOR_SEARCH)


def test_inner_folds_hold_whole_groups():
    # The members of a group are copies, so one neighbor is perfect if a group is divided, and is otherwise misled.
    times = np.repeat([[1, 9], [1, 9], [2, 1]] * 10, 3, axis=0)
    groups = np.repeat(np.arange(30), 3)
    scenario = make_scenario(times, features=groups.astype(float), groups=groups.astype(str))
    assert NEIGHBOR_SEARCH.fit(scenario).best_params_ == {"regressor__n_neighbors": 15}


@pytest.mark.parametrize(("cost", "expected"), [(0.1, ["static"]), (6.0, [])])
def test_candidates_are_charged_for_their_steps(cost, expected):
    scenario = make_scenario([[2, 6]] * 15 + [[6, 2]] * 15, steps={"static": (cost, "ok", ())})
    search = GridSearch(RandomForest(3), {"steps": [["static"], []]})
    assert am.evaluate(scenario, search, splits="random:1", jobs=1).steps == expected


@pytest.mark.parametrize(
    "search",
    [NEIGHBOR_SEARCH, GridSearchCV(KNeighborsRegressor(), {"n_neighbors": [1, 15]}, cv=3)],
    ids=["ours", "sklearn"],
)
def test_a_folds_test_runs_do_not_affect_its_choices(search):
    rng = np.random.default_rng(0)
    times = rng.uniform(1, 9, (40, 2))
    first = am.evaluate(make_scenario(times), search, jobs=1).costs.query("fold == 1")
    rows = make_scenario(times).features.index.get_indexer(first.index)
    picks = np.abs(times[rows] - first[["cost"]].to_numpy()).argmin(axis=1)
    times[rows] = times[rows, ::-1]
    second = am.evaluate(make_scenario(times), search, jobs=1).costs.query("fold == 1")
    np.testing.assert_allclose(second["cost"], times[rows, picks])


def test_a_saved_search_picks_the_same(built_scenario, tmp_path):
    trained = am.fit(built_scenario, GridSearch(RandomForest(), {"n_trees": [1, 3]}))
    trained.save(tmp_path)
    problem = built_scenario.problem(built_scenario.instances[0])
    assert am.load_model(tmp_path).pick(problem, 3) == trained.pick(problem, 3)
