"""The built-in feature steps, other than probes."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import override

import numpy as np
from scipy.sparse import csr_array
lazy from pyscipopt import Model

from aslib_mip.execution import Stopwatch
from aslib_mip.features.base import FeatureStep, IsolatedStep, Step, StepContext, StepOutput
from aslib_mip.features.graph import bipartite_graph
from aslib_mip.features.isac import isac_features
from aslib_mip.features.lp_relaxation import LP_FEATURE_NAMES, compute_lp_features
from aslib_mip.features.presolved import compute_presolved_features, count_other_constraints
from aslib_mip.features.root import compute_root_features, extract_statistics_features
from aslib_mip.features.special_constraints import compute_special_constraint_features
from aslib_mip.features.static import static_features
from aslib_mip.features.statistics import Features
from aslib_mip.features.structure import compute_structure_features
from aslib_mip.features.walks import random_walks
from aslib_mip.problem import Problem
from aslib_mip.runs import StepStatus
from aslib_mip.solvers import Parameters, Solver, Termination
from aslib_mip.solvers.highs import HighsSolver
from aslib_mip.solvers.scip import ScipSolver, get_termination, load_configured_model
from aslib_mip.solvers.scip_settings import get_zib_parameters

FEATURE_SEED = 0  # scored runs have seeds from 1, so no feature sees a scored run's random choices
_LP_CPU_SECONDS = 0.3
_EMPTY_PROBLEM = Problem(csr_array((0, 0)), *np.zeros((5, 0)), vtype=np.zeros(0, np.int8))  # type: ignore[misc]


class _ArrayStep(FeatureStep):
    needs_isolation = False

    def __init__(self, name: str, compute_features: Callable[[Problem], Features]) -> None:
        self.name, self._compute_features = name, compute_features

    @cached_property
    @override
    def feature_names(self) -> Sequence[str]:
        return tuple(self._compute_features(_EMPTY_PROBLEM))

    @override
    def compute(self, problem: Problem) -> Features:
        return self._compute_features(problem)


class _LpStep(FeatureStep):
    name = "lp"
    feature_names = LP_FEATURE_NAMES
    libraries = HighsSolver.libraries
    solvers = (HighsSolver,)

    @override
    def compute(self, problem: Problem) -> Features:
        return compute_lp_features(problem, _LP_CPU_SECONDS)


class _GraphStep(IsolatedStep):
    name = "graph"
    feature_names = ()
    needs_isolation = False

    @override
    def run_timed(self, stopwatch: Stopwatch, context: StepContext) -> StepOutput:
        problem = context.problem.load_arrays()
        with stopwatch:
            graph = bipartite_graph(problem)
        return StepOutput(StepStatus.OK, {}, graph if context.keep_arrays else None)


class _WalksStep(IsolatedStep):
    name = "walks"
    requires = ("graph",)
    feature_names = ()
    needs_isolation = False

    @override
    def run_timed(self, stopwatch: Stopwatch, context: StepContext) -> StepOutput:
        graph = bipartite_graph(context.problem.load_arrays())
        with stopwatch:
            walks = random_walks(graph)
        return StepOutput(StepStatus.OK, {}, walks if context.keep_arrays else None)


class _PresolvedStep(IsolatedStep):
    solvers: tuple[type[Solver], ...] = (ScipSolver,)

    def __init__(self, name: str, setting: str) -> None:
        self.name, self._setting = name, setting

    @cached_property
    @override
    def feature_names(self) -> Sequence[str]:
        return tuple(static_features(_EMPTY_PROBLEM) | count_other_constraints(Counter()))

    @override
    def run_timed(self, stopwatch: Stopwatch, context: StepContext) -> StepOutput:
        scip_model = _load_scip_model(context, get_zib_parameters(self._setting))
        with stopwatch:
            scip_model.presolve()
            if scip_model.getStatus() == "unknown" and not stopwatch.stop_requested:
                return StepOutput(StepStatus.OK, compute_presolved_features(scip_model))
            return StepOutput(_get_step_status(scip_model, stopwatch), {})


class _RootStep(IsolatedStep):
    name = "root"
    solvers: tuple[type[Solver], ...] = (ScipSolver,)

    @cached_property
    @override
    def feature_names(self) -> Sequence[str]:
        return tuple(extract_statistics_features({}))

    @override
    def run_timed(self, stopwatch: Stopwatch, context: StepContext) -> StepOutput:
        scip_model = _load_scip_model(context, {"limits/nodes": 1})
        with stopwatch:
            scip_model.optimize()
            # SCIP can report the node limit for a root node that was interrupted.
            is_complete = scip_model.getStatus() == "nodelimit" and not stopwatch.stop_requested
            status = StepStatus.OK if is_complete else _get_step_status(scip_model, stopwatch)
            has_features = status in (StepStatus.OK, StepStatus.PRESOLVED)
            return StepOutput(status, compute_root_features(scip_model) if has_features else {})


def _load_scip_model(context: StepContext, parameters: Parameters) -> Model:
    mps_path = context.problem.write_mps(context.problem.load_arrays())
    return load_configured_model(mps_path, parameters, FEATURE_SEED, context.conditions.memory_mb)


def _get_step_status(scip_model: Model, stopwatch: Stopwatch) -> StepStatus:
    """Get the status of a step in which SCIP stopped before the step's end."""
    termination = get_termination(scip_model)
    if termination.is_proof:
        return StepStatus.PRESOLVED
    if termination == Termination.MEMORY_LIMIT:
        return StepStatus.MEMOUT
    return StepStatus.TIMEOUT if stopwatch.stop_requested else StepStatus.OTHER


STEPS: dict[str, Step] = {
    step.name: step
    for step in [
        _ArrayStep("static", static_features),
        _ArrayStep("isac", isac_features),
        _GraphStep(),
        _WalksStep(),
        _PresolvedStep("static_fast", "presolving_fast"),
        _PresolvedStep("static_default", "default"),
        _RootStep(),
        _ArrayStep("structure", compute_structure_features),
        _ArrayStep("special", compute_special_constraint_features),
        _LpStep(),
    ]
}
