"""Features of a formulation's structure, most of which are shares that do not depend on its size."""

import numpy as np
from numpy.typing import NDArray

from aslib_mip.features.color_refinement import compute_color_features
from aslib_mip.features.row_classes import ROW_CLASSES, classify_rows, is_integral
from aslib_mip.features.statistics import Features, RowReducer, Vector, compute_share, summarize
from aslib_mip.problem import Problem
from aslib_mip.scoring.costs import Mask

_CLASSES_BY_ROW_KIND = {
    "partitioning": ("set_partitioning", "cardinality"),
    "packing": ("set_packing",),
    "covering": ("set_covering",),
    "knapsack": ("invariant_knapsack", "equation_knapsack", "binpacking", "knapsack", "integer_knapsack"),
    "precedence": ("precedence",),
    "variable_bound": ("variable_bound",),
}
_TYPES_BY_RESTRICTED_KIND = {
    **dict.fromkeys(("partitioning", "packing", "covering"), ("binary",)),
    "knapsack": ("binary", "integer"),
}
_GENERAL_CLASSES = ("aggregation", "mixed_binary", "general_linear")
_BIG_M_RATIOS = (10, 1000)
_FEASIBILITY_TOLERANCE = 1e-6


def compute_structure_features(problem: Problem) -> Features:
    """Compute the features of the step ``structure``. Special constraints are ignored.

    Parameters
    ----------
    problem : Problem
        The problem. Its objective is described as one to minimize.

    Returns
    -------
    dict of str to float
        The features. An undefined statistic is 0.
    """
    graph = _TypedGraph(problem)
    return {
        **_describe_neighborhoods(graph),
        **_describe_locks(graph),
        **_describe_big_m_rows(graph),
        **_describe_continuous_variables(graph),
        **_describe_trivial_points(problem),
        **compute_color_features(problem),
    }


class _TypedGraph:
    """The bipartite graph of a problem, with a mask for each type of variable."""

    def __init__(self, problem: Problem) -> None:
        self.problem, self.rows = problem, RowReducer(problem.A)
        self.is_binary = problem.is_binary
        self.is_continuous = ~problem.is_integer
        self.types = {
            "binary": self.is_binary,
            "integer": problem.is_integer & ~self.is_binary,
            "continuous": self.is_continuous,
        }
        self.is_equation = problem.lhs == problem.rhs
        self.degrees = np.bincount(problem.A.indices, minlength=problem.n_vars)

    def count_by_variable(self, is_selected_nonzero: Mask) -> NDArray[np.intp]:
        return np.bincount(self.problem.A.indices[is_selected_nonzero], minlength=self.problem.n_vars)

    def count_by_row(self, is_selected_variable: Mask) -> Vector:
        return self.rows.reduce(np.add, is_selected_variable[self.problem.A.indices].astype(np.int32))

    def find_nonzeros(self, is_selected_row: Mask) -> Mask:
        return np.repeat(is_selected_row, self.rows.lengths)


def _describe_neighborhoods(graph: _TypedGraph) -> Features:
    """For each type of variable, its degrees, and the share of its variables that are in a row of each kind."""
    classes, _ = classify_rows(graph.problem, graph.rows)

    def find_rows(class_names: tuple[str, ...]) -> Mask:
        return np.isin(classes, [ROW_CLASSES.index(name) for name in class_names])

    row_kinds = {kind: find_rows(class_names) for kind, class_names in _CLASSES_BY_ROW_KIND.items()}
    row_kinds["equation"] = find_rows(_GENERAL_CLASSES) & graph.is_equation
    row_kinds["inequality"] = find_rows(_GENERAL_CLASSES) & ~graph.is_equation
    features = {}
    for kind, is_of_kind in row_kinds.items():
        counts = graph.count_by_variable(graph.find_nonzeros(is_of_kind))
        features[f"nonzeros_in_{kind}"] = int(counts.sum()) / max(graph.problem.nnz, 1)
        for name in _TYPES_BY_RESTRICTED_KIND.get(kind, graph.types):
            features[f"{name}_in_{kind}"] = compute_share(counts[graph.types[name]] > 0)
    for name, mask in graph.types.items():
        features |= summarize(f"{name}_log_degree", np.log1p(graph.degrees[mask]))
    return features


def _describe_locks(graph: _TypedGraph) -> Features:
    """A row locks a direction of a variable if moving that way can violate it."""
    problem, is_positive = graph.problem, graph.problem.A.data > 0
    has_lhs, has_rhs = graph.find_nonzeros(np.isfinite(problem.lhs)), graph.find_nonzeros(np.isfinite(problem.rhs))
    is_locked_up = graph.count_by_variable(np.where(is_positive, has_rhs, has_lhs)) > 0
    is_locked_down = graph.count_by_variable(np.where(is_positive, has_lhs, has_rhs)) > 0
    is_in_equation = graph.count_by_variable(graph.find_nonzeros(graph.is_equation)) > 0
    return {
        "share_roundable": compute_share(~(is_locked_up & is_locked_down)[problem.is_integer]),
        "share_integers_in_equation": compute_share(is_in_equation[problem.is_integer]),
        "share_equations": compute_share(graph.is_equation),
    }


def _describe_big_m_rows(graph: _TypedGraph) -> Features:
    """In inequalities with binary and other variables, compare the largest magnitudes of the two groups."""
    matrix = graph.problem.A
    magnitudes, is_binary_nonzero = np.abs(matrix.data), graph.is_binary[matrix.indices]
    binary_maxima = graph.rows.reduce(np.maximum, magnitudes * is_binary_nonzero)
    other_maxima = graph.rows.reduce(np.maximum, magnitudes * ~is_binary_nonzero)
    is_mixed = (binary_maxima > 0) & (other_maxima > 0) & ~graph.is_equation
    ratios = np.divide(binary_maxima, other_maxima, out=np.zeros(len(is_mixed)), where=is_mixed)
    is_big_m = ratios >= _BIG_M_RATIOS[0]
    is_in_big_m_row = graph.count_by_variable(graph.find_nonzeros(is_big_m)) > 0
    return {
        **{f"share_big_m_{ratio}": compute_share(ratios >= ratio) for ratio in _BIG_M_RATIOS},
        "share_disjunctive": compute_share(is_big_m & (graph.count_by_row(~graph.is_binary) >= 2)),
        "binary_in_big_m": compute_share(is_in_big_m_row[graph.is_binary]),
        **summarize("big_m_log_ratio", np.log(ratios[is_mixed])),
    }


def _describe_continuous_variables(graph: _TypedGraph) -> Features:
    """Shares of the continuous variables with properties that suggest integral values."""
    problem, rows = graph.problem, graph.rows
    has_integral_bounds = _is_integral_or_infinite(problem.lb) & _is_integral_or_infinite(problem.ub)
    has_integral_sides = _is_integral_or_infinite(problem.lhs) & _is_integral_or_infinite(problem.rhs)
    is_integral_row = has_integral_sides & (rows.reduce(np.logical_or, ~is_integral(problem.A.data)) == 0)
    is_unit = np.abs(problem.A.data) == 1
    has_unit_column = graph.count_by_variable(~is_unit) == 0
    has_integral_rows = graph.count_by_variable(graph.find_nonzeros(~is_integral_row)) == 0
    is_defining_row = graph.is_equation & is_integral_row & (graph.count_by_row(graph.is_continuous) == 1)
    properties = {
        "bounded": np.isfinite(problem.lb) & np.isfinite(problem.ub),
        "unit_column": has_unit_column,
        "integral_data": has_integral_bounds & has_integral_rows,
        "implied_integer": graph.count_by_variable(graph.find_nonzeros(is_defining_row) & is_unit) > 0,
        "flow": has_unit_column & (graph.count_by_variable(graph.find_nonzeros(graph.is_equation)) == 2),
    }
    return {
        **{f"continuous_{name}": compute_share(mask[graph.is_continuous]) for name, mask in properties.items()},
        "share_integral_rows": compute_share(is_integral_row),
        "share_integral_costs": compute_share(is_integral(problem.c[problem.c != 0])),
    }


def _describe_trivial_points(problem: Problem) -> Features:
    """The share of rows that are violated with each variable at a bound. An infinite bound is replaced by 0."""
    zero = np.clip(0, problem.lb, problem.ub)
    lower, upper = (np.where(np.isfinite(bounds), bounds, zero) for bounds in (problem.lb, problem.ub))
    points = {"lower": lower, "upper": upper, "cheapest": np.where(problem.costs_to_minimize < 0, upper, lower)}
    features = {}
    for name, point in points.items():
        activities = problem.A @ point
        violations = np.maximum(problem.lhs - activities, activities - problem.rhs)
        features[f"violated_at_{name}"] = compute_share(violations > _FEASIBILITY_TOLERANCE)
    return features


def _is_integral_or_infinite(values: Vector) -> Mask:
    return is_integral(np.where(np.isfinite(values), values, 0))
