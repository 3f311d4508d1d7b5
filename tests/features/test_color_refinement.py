from itertools import permutations

import numpy as np
import pytest
from helpers import make_problem

from aslib_mip.features.color_refinement import compute_color_features


def create_random_problem(seed):
    rng = np.random.default_rng(seed)
    matrix = rng.choice([0, 1, -1, 2], (3, 6), p=[0.5, 0.4, 0.05, 0.05])
    return make_problem(matrix, [-np.inf] * 3, rng.choice([1, 2], 3, p=[0.8, 0.2]), "B" * 6, c=rng.random(6) < 0.9)


def count_classes_without_hashing(problem):
    matrix = problem.A.toarray()

    def refine(colors, lines, neighbor_colors):
        return [
            (color, tuple(sorted((value, other) for value, other in zip(line, neighbor_colors, strict=True) if value)))
            for color, line in zip(colors, lines, strict=True)
        ]

    variables, rows = list(problem.c), list(problem.rhs)
    for _ in range(3):
        rows = refine(rows, matrix, variables)
        variables = refine(variables, matrix.T, rows)
    return len(set(variables)), len(set(rows))


def count_orbits(problem):
    rows, images = np.column_stack([problem.A.toarray(), problem.rhs]), []
    for order in map(list, permutations(range(problem.n_vars))):
        if (problem.c[order] == problem.c).all() and sorted(rows[:, [*order, -1]].tolist()) == sorted(rows.tolist()):
            images.append(order)
    return len(set(np.min(images, axis=0)))


@pytest.mark.parametrize("seed", range(20))
def test_hashed_colors_give_the_classes_of_exact_refinement(seed):
    problem = create_random_problem(seed)
    features = compute_color_features(problem)
    counts = features["symmetry_variable_classes"] * 6, features["symmetry_row_classes"] * 3
    assert counts == pytest.approx(count_classes_without_hashing(problem))


@pytest.mark.parametrize("seed", range(10))
def test_classes_of_tiny_problems_are_the_orbits_found_by_brute_force(seed):
    problem = create_random_problem(seed)
    assert compute_color_features(problem)["symmetry_variable_classes"] * 6 == pytest.approx(count_orbits(problem))


def test_costs_break_the_symmetry_but_not_the_pattern():
    features = compute_color_features(make_problem([[1, 1, 1, 1]], [1], [1], "BBBB", c=[0.0, -0.0, 2, 3]))
    expected = {"symmetry_variable_shared": 0.5, "symmetry_variable_log_size": np.log(2) / 2}
    expected |= {"pattern_variable_shared": 1, "pattern_variable_classes": 0.25, "pattern_row_shared": 0}
    assert {name: features[name] for name in expected} == pytest.approx(expected)
