import gc
import pickle
import types

import numpy as np
import pandas as pd
import pytest
from scoring_helpers import Fixed, create_random_scenario

import aslib_mip as am
from aslib_mip.scenario import write_scenario
from aslib_mip.selectors.base import create_score_table
from aslib_mip.testing.toy import create_toy_scenario


def collect_views(scenario, declared_steps):
    """The training and test views that a selector is given, for each fold."""
    views = []

    class Recording(am.Selector):
        steps = declared_steps

        def fit(self, train):
            self.train_ = train
            return self

        def predict(self, test):
            views.append((self.train_, test))
            return create_score_table(np.arange(len(test.algorithms)), test)

    am.evaluate(scenario, Recording(), jobs=1)
    return list({id(train): (train, test) for train, test in views}.values())  # the whole fold is predicted last


def find_reachable_objects(root):
    """Every object that attributes, containers, closures and array bases lead to."""
    visited, pending = {}, [root]
    while pending:
        item = pending.pop()
        if id(item) not in visited and not isinstance(item, type | types.ModuleType):
            visited[id(item)] = item
            pending += (item.__closure__ or ()) if isinstance(item, types.FunctionType) else gc.get_referents(item)
            pending += [item.base] if isinstance(item, np.ndarray) else []
    return list(visited.values())


def assert_values_absent(views, hidden_values):
    arrays = [item for item in find_reachable_objects(views) if isinstance(item, np.ndarray) and item.dtype == float]
    assert not any(np.isin(hidden_values, array).any() for array in arrays)
    pickled = pickle.dumps(views)
    assert not any(value.tobytes() in pickled for value in hidden_values)


@pytest.fixture(scope="module")
def scenario():
    return create_toy_scenario()


@pytest.fixture(scope="module")
def views(scenario):
    return collect_views(scenario, ("isac", "graph"))


@pytest.fixture(scope="module")
def test_instances(scenario, views):
    return sorted(set(scenario.instances) - set(views[0][0].instances))


def test_a_test_view_has_opaque_names_and_no_runs(views, test_instances):
    test = views[0][1]
    assert (len(test_instances), test.instances) == (4, ["test-0", "test-1", "test-2", "test-3"])
    assert not any(hasattr(test, name) for name in ("runs", "costs", "performance", "instance_table", "metadata"))


@pytest.mark.parametrize("position", [0, 1])
def test_a_view_has_the_declared_steps_only(views, position):
    view = views[0][position]
    assert {name.partition(".")[0] for name in view.features} == {"isac"}
    assert set(view.feature_steps["step"]) == set(view.steps) == {"isac", "graph"}
    with pytest.raises(am.InputError, match="must name it in its steps"):
        view.walks()


def test_views_hold_no_test_run_and_no_undeclared_feature(scenario, views, test_instances):
    runs = scenario.runs
    test_times = runs.loc[runs["instance"].isin(test_instances) & (runs["status"] == "ok"), "time"]
    assert not any(item is scenario or item is runs for item in find_reachable_objects(views[0]))
    assert_values_absent(views[0], np.r_[test_times, scenario.get_step_features(["root"]).iloc[:, 0]])


def test_views_hold_no_name_of_a_test_instance(scenario, views, test_instances):
    train, test = map(pickle.dumps, views[0])
    assert not any(name.encode() in train for name in test_instances)
    assert not any(name.encode() in test for name in [*scenario.instances, "set-cover"])


def test_the_order_of_a_test_view_does_not_reveal_the_family(views):
    assert len({tuple(test.features["isac.variables"]) for _, test in views if len(test) == 4}) > 3


def test_views_hold_no_trajectory_or_best_objective_of_a_test_instance(tmp_path):
    write_scenario(create_random_scenario(3), tmp_path)
    scenario = am.load(tmp_path)
    train, test = collect_views(scenario, ("probe",))[0]
    hidden = scenario.trajectories[~scenario.trajectories["instance"].isin(train.instances)]
    assert len(hidden) > 0
    assert_values_absent((train, test), hidden["time"].to_numpy())
    assert train.instance_table["best_objective"].index.tolist() == train.instances
    assert b"best_objective" not in pickle.dumps(test)
    assert str(tmp_path).encode() not in pickle.dumps((train, test))


def test_a_training_view_holds_its_own_trajectories():
    scenario = create_random_scenario(3)
    train, _ = next(scenario.iter_folds(steps=["static"]))
    expected = scenario.trajectories[scenario.trajectories["instance"].isin(train.instances)]
    pd.testing.assert_frame_equal(train.trajectories, expected.reset_index(drop=True))
    assert train.step_trajectories.empty


def test_a_training_view_charges_a_probe_as_the_scenario_does():
    scenario = create_random_scenario(3)
    train, _ = next(scenario.iter_folds(steps=["probe"]))
    expected = scenario.compute_seed_costs(steps=["probe"])[scenario.features.index.get_indexer(train.instances)]
    np.testing.assert_array_equal(train.compute_seed_costs(steps=["probe"]), expected)


def test_test_graphs_have_no_targets(scenario):
    pytest.importorskip("torch_geometric")
    train, test = collect_views(scenario, ("graph",))[0]
    assert train.graphs()[0].y.shape == (1, 4)
    assert "y" not in test.graphs()[0]
    assert test.graphs()[0].instance == "test-0"


def test_a_selector_cannot_alter_the_scenario(toy):
    class Mutating(am.Selector):
        def fit(self, train):
            train.runs["time"], train.features.iloc[:] = 0.0, 0.0
            train.algorithms.reverse()
            train.metadata.measures.clear()
            return self

        def predict(self, test):
            test.feature_steps["cost"] = 0.0
            return create_score_table(np.arange(4), test)

    assert am.evaluate(toy, Mutating(), jobs=1).score == am.evaluate(toy, Fixed(range(4), None), jobs=1).score


def test_iter_folds_tests_every_instance_once_under_its_name(scenario):
    folds = list(scenario.iter_folds())
    assert sorted(name for _, test in folds for name in test.instances) == sorted(scenario.instances)
    assert all(set(train.instances).isdisjoint(test.instances) and not hasattr(test, "runs") for train, test in folds)


def test_iter_folds_refuses_an_unknown_step(scenario):
    with pytest.raises(am.InputError, match="unknown feature step 'statik'"):
        next(scenario.iter_folds(steps=["statik"]))
