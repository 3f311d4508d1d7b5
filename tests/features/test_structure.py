import numpy as np
import pytest
from features.row_examples import create_problem_of_every_class, permute_and_negate
from helpers import make_problem

import aslib_mip as am
from aslib_mip.features.structure import compute_structure_features
from aslib_mip.generators import create_generator

INF = np.inf


def assert_features(problem, expected):
    features = compute_structure_features(problem)
    assert {name: features[name] for name in expected} == pytest.approx(expected)


def test_neighborhoods_of_each_variable_type():
    rows = [[1, 1, 1, 0, 0, 0], [0, 0, -5, 0, 1, 0], [0, 0, 0, 2, 1, 0.5]]
    expected = {"binary_in_partitioning": 1, "binary_in_variable_bound": 1 / 3, "continuous_in_variable_bound": 1 / 2}
    expected |= {"integer_in_inequality": 1, "continuous_in_inequality": 1, "binary_in_inequality": 0}
    expected |= {"nonzeros_in_partitioning": 3 / 8, "nonzeros_in_equation": 0, "binary_log_degree_max": np.log(3)}
    assert_features(make_problem(rows, [1, -INF, -INF], [1, 0, 7], "BBBICC"), expected)


def test_a_variable_is_roundable_unless_both_directions_are_locked():
    rows = [[1, 1, 0, 0], [1, -1, 0, 0], [0, 0, 1, 1]]
    expected = {"share_roundable": 1 / 3, "share_integers_in_equation": 1 / 3, "share_equations": 1 / 3}
    assert_features(make_problem(rows, [-INF, -INF, 1], [1, 0, 1], "BBBC"), expected)


def test_big_m_rows():
    rows = [[5000, 0, 1, -1], [-20, 0, 2, 0], [0, 1, 1, 0], [0, 9000, 1, 0]]
    expected = {"share_big_m_10": 2 / 4, "share_big_m_1000": 1 / 4, "share_disjunctive": 1 / 4}
    expected |= {"binary_in_big_m": 1 / 2, "big_m_log_ratio_median": np.log(10), "big_m_log_ratio_min": 0}
    assert_features(make_problem(rows, [-INF, -INF, -INF, 3], [4990, 0, 3, 3], "BBCC"), expected)


def test_integrality_of_continuous_variables():
    rows = [[3, 1, 0, 0, 0], [0, 0, 1, 1, 0], [0, 0, -1, 0, 0.5]]
    problem = make_problem(rows, [4, 2, 0], [4, 2, 0], "ICCCC", ub=[INF, INF, 3, INF, INF])
    expected = {"implied_integer": 1 / 4, "flow": 1 / 4, "unit_column": 3 / 4, "integral_data": 2 / 4, "bounded": 1 / 4}
    assert_features(problem, {f"continuous_{name}": share for name, share in expected.items()})


@pytest.mark.parametrize(
    ("family", "expected"),
    [
        ("set-cover", {"violated_at_lower": 1, "violated_at_upper": 0, "violated_at_cheapest": 1}),
        ("multidimensional-knapsack", {"violated_at_lower": 0, "violated_at_upper": 1, "violated_at_cheapest": 1}),
    ],
)
def test_trivial_points_of_covering_and_packing_problems(family, expected):
    assert_features(create_generator(family).generate(0), expected | {"share_roundable": 1})


@pytest.mark.parametrize("seed", range(5))
def test_features_ignore_order_and_sense(seed):
    problem = create_problem_of_every_class()
    assert_features(permute_and_negate(problem, seed), compute_structure_features(problem))


def test_problem_without_rows_has_finite_features():
    assert np.isfinite([*compute_structure_features(make_problem(np.zeros((0, 2)), [], [], "BC")).values()]).all()


def test_a_build_stores_the_step(tmp_path):
    problem = create_generator("job-shop", n_jobs=3, n_machines=3).generate(0)
    am.write_problem(problem, tmp_path / "job-shop.mps")
    scenario = am.build(tmp_path, tmp_path / "out", settings=["default"], seeds=1, steps=["structure"])
    stored = scenario.get_step_features(["structure"]).iloc[0].tolist()
    assert stored == pytest.approx(list(compute_structure_features(problem).values()))
