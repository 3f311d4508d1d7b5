"""MIPLIB's classes of linear constraints."""

import numpy as np
from numpy.typing import NDArray

from aslib_mip.features.statistics import RowReducer, Vector
from aslib_mip.problem import Problem, VarType

ROW_CLASSES = (
    "empty",
    "free",
    "singleton",
    "aggregation",
    "precedence",
    "variable_bound",
    "set_partitioning",
    "set_packing",
    "set_covering",
    "cardinality",
    "invariant_knapsack",
    "equation_knapsack",
    "binpacking",
    "knapsack",
    "integer_knapsack",
    "mixed_binary",
    "general_linear",
)
_TOLERANCE = 1e-9
# Bit flags of a nonzero: the type of its variable, whether that is an integer that can be negative, and whether the
# coefficient is fractional.
_BINARY, _INTEGER, _CONTINUOUS, _SIGNED, _FRACTIONAL = 1, 2, 4, 8, 16


def classify_rows(problem: Problem, rows: RowReducer) -> tuple[NDArray[np.intp], NDArray[np.bool_]]:
    """Find for each row the index of the first of ``ROW_CLASSES`` that matches, and whether the row is a clique.

    A row is read as ``<=`` (a two-sided row by its right side), with the binaries of negative coefficients
    complemented. It is a clique if it then says that at most one of two or more binaries is 1.
    """
    values, lengths = problem.A.data, rows.lengths
    weights = np.abs(values)
    flags = _compute_row_flags(problem, rows)
    type_flags = flags & (_BINARY | _INTEGER | _CONTINUOUS)

    has_rhs, is_equation = np.isfinite(problem.rhs), problem.lhs == problem.rhs
    is_free = ~has_rhs & np.isinf(problem.lhs)
    sides = np.where(has_rhs, problem.rhs, np.where(is_free, 0, -problem.lhs))
    sums, weight_sums = rows.reduce(np.add, values), rows.reduce(np.add, weights)
    negative_weights = (weight_sums - np.where(has_rhs, sums, -sums)) / 2
    capacities = sides + negative_weights
    max_weights = rows.reduce(np.maximum, weights)

    is_binary = type_flags == _BINARY
    has_equal_weights = is_binary & _is_close(rows.reduce(np.minimum, weights), max_weights)
    max_counts = capacities / np.where(rows.is_nonempty, max_weights, 1)
    is_at_most_one = has_equal_weights & _is_close(max_counts, 1)
    is_at_least_one = has_equal_weights & _is_close(max_counts, lengths - 1)
    limits_count = has_equal_weights & is_integral(max_counts)
    has_integral_data = (flags & _FRACTIONAL == 0) & is_integral(capacities)
    has_capacity_as_weight = rows.reduce(np.logical_or, weights == rows.broadcast(capacities)) > 0
    is_pair, has_one_type = lengths == 2, type_flags & (type_flags - 1) == 0
    is_nonnegative = (flags & (_CONTINUOUS | _SIGNED) == 0) & (negative_weights == 0) & (sides >= 0)
    matches = {
        "empty": lengths == 0,
        "free": is_free,
        "singleton": lengths == 1,
        "aggregation": is_pair & is_equation,
        "precedence": is_pair & has_one_type & (np.abs(sums) <= _TOLERANCE * max_weights),
        "variable_bound": is_pair,
        "set_partitioning": is_equation & (is_at_most_one | is_at_least_one),
        "set_packing": is_at_most_one,
        "set_covering": is_at_least_one,
        "cardinality": limits_count & is_equation,
        "invariant_knapsack": limits_count,
        "equation_knapsack": is_binary & has_integral_data & is_equation,
        "binpacking": is_binary & has_integral_data & has_capacity_as_weight,
        "knapsack": is_binary & has_integral_data,
        "integer_knapsack": has_integral_data & is_nonnegative,
        "mixed_binary": type_flags & _INTEGER == 0,
        "general_linear": np.ones(len(lengths), bool),
    }
    is_clique = (lengths >= 2) & ~is_free & (is_at_most_one | (is_equation & is_at_least_one))
    return np.argmax([matches[name] for name in ROW_CLASSES], axis=0), is_clique


def _compute_row_flags(problem: Problem, rows: RowReducer) -> NDArray[np.uint8]:
    """Compute the union of the flags of each row's nonzeros."""
    variable_flags = np.array([_BINARY, _INTEGER, _INTEGER, _CONTINUOUS], np.uint8)[problem.vtype]
    variable_flags[problem.is_binary] = _BINARY
    variable_flags[(problem.lb < 0) & (problem.vtype != VarType.CONTINUOUS)] |= _SIGNED
    coefficient_flags = (~is_integral(problem.A.data)).view(np.uint8) * np.uint8(_FRACTIONAL)
    return rows.reduce(np.bitwise_or, variable_flags[problem.A.indices] | coefficient_flags).astype(np.uint8)


def is_integral(values: Vector) -> NDArray[np.bool_]:
    return np.abs(values - np.rint(values)) <= _TOLERANCE


def _is_close(values: Vector, target: NDArray[np.number] | float) -> NDArray[np.bool_]:
    return np.abs(values - target) <= _TOLERANCE * np.abs(target)
