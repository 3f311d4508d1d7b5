"""The arrays that describe a mixed-integer linear program."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import IntEnum

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import csr_array

from aslib_mip.problem.special_constraints import (
    ConstraintKind,
    IndicatorConstraints,
    SemiContinuousVariables,
    SpecialOrderedSets,
)
from aslib_mip.utils.errors import InputError


class VarType(IntEnum):
    """The type of a variable. Only presolving finds implicit integers."""

    BINARY = 0
    INTEGER = 1
    IMPLICIT_INTEGER = 2
    CONTINUOUS = 3


@dataclass(frozen=True, eq=False, repr=False)
class Problem:
    """Minimize (or maximize) ``c @ x + offset`` subject to ``lhs <= A @ x <= rhs`` and ``lb <= x <= ub``.

    Special constraints are stored apart from these arrays, which then describe a relaxation of the problem.

    Parameters
    ----------
    A : scipy.sparse.csr_array
        The constraint matrix, with sorted indices, no duplicates and no stored zeros.
    c : numpy.ndarray
        The objective coefficients.
    lhs, rhs : numpy.ndarray
        The left and right side of each row; infinite where a row has none.
    lb, ub : numpy.ndarray
        The lower and upper bound of each variable; infinite where a variable has none.
    vtype : numpy.ndarray
        The :class:`VarType` of each variable.
    maximize : bool, default False
        Whether the objective is maximized.
    offset : float, default 0.0
        The constant term of the objective.
    name : str, default "problem"
        The name of the instance.
    var_names, row_names : sequence of str, optional
        The names of the variables and of the rows.
    sos : SpecialOrderedSets, optional
        The SOS1 and SOS2 constraints.
    indicators : IndicatorConstraints, optional
        The indicator constraints. Their rows are not part of ``A``.
    semi_continuous : SemiContinuousVariables, optional
        The semi-continuous and semi-integer variables.
    """

    A: csr_array
    c: NDArray[np.float64]
    lhs: NDArray[np.float64]
    rhs: NDArray[np.float64]
    lb: NDArray[np.float64]
    ub: NDArray[np.float64]
    vtype: NDArray[np.int8]
    maximize: bool = False
    offset: float = 0.0
    name: str = "problem"
    var_names: Sequence[str] | None = None
    row_names: Sequence[str] | None = None
    sos: SpecialOrderedSets | None = None
    indicators: IndicatorConstraints | None = None
    semi_continuous: SemiContinuousVariables | None = None

    def __post_init__(self) -> None:
        row_fields = dict.fromkeys(("lhs", "rhs", "row_names"), self.n_rows)
        variable_fields = dict.fromkeys(("c", "lb", "ub", "vtype", "var_names"), self.n_vars)
        for field, size in (row_fields | variable_fields).items():
            values = getattr(self, field)
            if values is not None and len(values) != size:
                raise InputError(f"{self.name}: {field} has {len(values)} entries, but A needs {size}")
        self._validate_special_constraints()

    def _validate_special_constraints(self) -> None:
        for field in ("sos", "indicators", "semi_continuous"):
            constraints = getattr(self, field)
            if constraints and not 0 <= constraints.variables.min() <= constraints.variables.max() < self.n_vars:
                raise InputError(f"{self.name}: {field}.variables must be between 0 and {self.n_vars - 1}")
        if self.indicators:
            if self.indicators.A.shape[1] != self.n_vars:
                raise InputError(f"{self.name}: indicators.A must have {self.n_vars} columns")
            if not self.is_binary[self.indicators.variables].all():
                raise InputError(f"{self.name}: indicators.variables must be binary variables")
        if self.semi_continuous and self.lb[self.semi_continuous.variables].any():
            raise InputError(f"{self.name}: lb must be 0 for semi_continuous.variables")

    @property
    def n_rows(self) -> int:
        """The number of linear rows."""
        return int(self.A.shape[0])

    @property
    def n_vars(self) -> int:
        """The number of variables."""
        return int(self.A.shape[1])

    @property
    def nnz(self) -> int:
        """The number of nonzeros in ``A``."""
        return int(self.A.nnz)

    @property
    def is_integer(self) -> NDArray[np.bool_]:
        """A mask of the variables that are required to be integral."""
        return self.vtype <= VarType.INTEGER

    @property
    def is_binary(self) -> NDArray[np.bool_]:
        """A mask of the integer variables whose bounds are within 0 and 1, whatever their declared type."""
        return self.is_integer & (self.lb >= 0) & (self.ub <= 1)

    @property
    def costs_to_minimize(self) -> NDArray[np.float64]:
        """The objective coefficients, negated if the problem is maximized."""
        return 0.0 - self.c if self.maximize else self.c

    @property
    def special_constraint_counts(self) -> dict[ConstraintKind, int]:
        """The number of special constraints of every kind, including zeros."""
        counts = dict.fromkeys(ConstraintKind, 0)
        if self.sos:
            counts[ConstraintKind.SOS1] = int(np.count_nonzero(self.sos.types == 1))
            counts[ConstraintKind.SOS2] = int(np.count_nonzero(self.sos.types == 2))
        if self.indicators:
            counts[ConstraintKind.INDICATOR] = len(self.indicators)
        if self.semi_continuous:
            integer_count = int(np.count_nonzero(self.is_integer[self.semi_continuous.variables]))
            counts[ConstraintKind.SEMI_INTEGER] = integer_count
            counts[ConstraintKind.SEMI_CONTINUOUS] = len(self.semi_continuous) - integer_count
        return counts

    @property
    def special_constraint_kinds(self) -> frozenset[ConstraintKind]:
        """The kinds of special constraints that the problem has; empty if it is purely linear."""
        return frozenset(kind for kind, count in self.special_constraint_counts.items() if count)

    def __repr__(self) -> str:
        special = "".join(f", {count} {kind}" for kind, count in self.special_constraint_counts.items() if count)
        return (
            f"Problem({self.name!r}, {'maximise' if self.maximize else 'minimise'}, {self.n_vars} variables "
            f"({self.is_integer.sum()} integer), {self.n_rows} rows, {self.nnz} nonzeros{special})"
        )


def make_semi_continuous(problem: Problem, columns: ArrayLike) -> Problem:
    """Allow the variables at ``columns`` to be 0 as well as within their bounds."""
    unique_columns = np.unique(np.asarray(columns, np.intp))
    for column in unique_columns[problem.ub[unique_columns] < 0][:1].tolist():
        name = problem.var_names[column] if problem.var_names else column
        raise InputError(f"the semi-continuous variable '{name}' has a negative upper bound, which is not supported")
    variables = unique_columns[problem.lb[unique_columns] > 0]  # the bounds of the others include 0 already
    if len(variables) == 0:
        return problem
    lb = problem.lb.copy()
    lb[variables] = 0
    return replace(problem, lb=lb, semi_continuous=SemiContinuousVariables(variables, problem.lb[variables]))


def drop_variables(problem: Problem, columns: ArrayLike) -> Problem:
    """Remove the variables at ``columns``, which only rows, indicator rows and the objective may refer to."""
    kept = np.delete(np.arange(problem.n_vars), np.asarray(columns, np.intp))
    sos, indicators, semi_continuous = problem.sos, problem.indicators, problem.semi_continuous
    if sos:
        sos = replace(sos, variables=np.searchsorted(kept, sos.variables))
    if indicators:
        indicators = replace(indicators, variables=np.searchsorted(kept, indicators.variables), A=indicators.A[:, kept])
    if semi_continuous:
        semi_continuous = replace(semi_continuous, variables=np.searchsorted(kept, semi_continuous.variables))
    return replace(
        problem,
        A=problem.A[:, kept],
        c=problem.c[kept],
        lb=problem.lb[kept],
        ub=problem.ub[kept],
        vtype=problem.vtype[kept],
        var_names=problem.var_names and [problem.var_names[column] for column in kept.tolist()],
        sos=sos,
        indicators=indicators,
        semi_continuous=semi_continuous,
    )
