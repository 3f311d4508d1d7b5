"""Indicators of symmetry and regularity, from color refinement on the bipartite graph.

Variables that a symmetry of the formulation exchanges keep the same color in every round. The converse need not hold.
"""

import math

import numpy as np
from numpy.typing import NDArray

from aslib_mip.features.statistics import Features, Vector
from aslib_mip.problem import Problem

type Colors = NDArray[np.uint64]

_ROUND_COUNT = 3


def compute_color_features(problem: Problem) -> Features:
    """Describe the color classes with all numbers of the problem, and with its pattern of signs and types only."""
    costs, variable_types = problem.costs_to_minimize, problem.is_integer.astype(float)
    exact_colors = refine_colors(
        problem,
        _hash_values(variable_types, costs, problem.lb, problem.ub),
        _hash_values(problem.lhs, problem.rhs),
        _hash_values(problem.A.data),
    )
    pattern_colors = refine_colors(
        problem,
        _hash_values(variable_types),
        _hash_values((problem.lhs == problem.rhs).astype(float)),
        _hash_values(np.sign(problem.A.data)),
    )
    return _describe_classes("symmetry", *exact_colors) | _describe_classes("pattern", *pattern_colors)


def refine_colors(problem: Problem, variables: Colors, rows: Colors, nonzeros: Colors) -> tuple[Colors, Colors]:
    """Refine the colors of the variables and rows by the multisets of their neighbors' and nonzeros' colors."""
    row_indices, column_indices = np.repeat(np.arange(problem.n_rows), np.diff(problem.A.indptr)), problem.A.indices
    # A multiset is hashed as a sum modulo 2^64, which does not depend on the order. An odd factor is invertible.
    factors = nonzeros | np.uint64(1)
    for _ in range(_ROUND_COUNT):
        rows = _add_neighbors(rows, row_indices, variables[column_indices] * factors)
        variables = _add_neighbors(variables, column_indices, rows[row_indices] * factors)
    return variables, rows


def _add_neighbors(colors: Colors, indices: NDArray[np.integer], neighbor_colors: Colors) -> Colors:
    sums = colors.copy()
    np.add.at(sums, indices, neighbor_colors)
    return _mix_bits(sums)


def _hash_values(*vectors: Vector) -> Colors:
    hashes = np.zeros(len(vectors[0]), np.uint64)
    for vector in vectors:
        hashes = _mix_bits(hashes + (vector + 0.0).view(np.uint64))  # adding 0.0 turns -0.0 into 0.0
    return hashes


def _mix_bits(values: Colors) -> Colors:
    """Apply the bijective output function of SplitMix64 (Steele et al. 2014)."""
    values = values + np.uint64(0x9E3779B97F4A7C15)
    values = (values ^ (values >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    values = (values ^ (values >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return values ^ (values >> np.uint64(31))


def _describe_classes(prefix: str, variable_colors: Colors, row_colors: Colors) -> Features:
    features: Features = {}
    for kind, colors in {"variable": variable_colors, "row": row_colors}.items():
        sizes, count = np.unique(colors, return_counts=True)[1], max(len(colors), 1)
        features |= {
            f"{prefix}_{kind}_classes": len(sizes) / count,
            f"{prefix}_{kind}_shared": int(sizes[sizes > 1].sum()) / count,
            f"{prefix}_{kind}_log_size": math.fsum(sizes * np.log(sizes)) / count,
        }
    return features
