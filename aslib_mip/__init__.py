"""A benchmark for algorithm selection in mixed-integer programming."""

from aslib_mip.utils.version import __version__

# Lazy, so that the command line and the solver's workers start quickly.
lazy from aslib_mip import features, generators, report, selectors, sources
lazy from aslib_mip.building import build
lazy from aslib_mip.comparison import Comparison, compare
lazy from aslib_mip.configuration import configure
lazy from aslib_mip.deployment import Solution, TrainedSelector, fit, load_model, solve
lazy from aslib_mip.evaluation import Result, ResultList, benchmark, evaluate, evaluate_all
lazy from aslib_mip.features import FeatureStep
lazy from aslib_mip.generators import Generator, ProblemBuilder
lazy from aslib_mip.leaderboard import audit, submit, verify
lazy from aslib_mip.problem import Problem, read_problem, to_problem, write_problem
lazy from aslib_mip.scenario import Instances, Scenario
lazy from aslib_mip.selectors import Selector
lazy from aslib_mip.solvers import (
    BoundRecorder,
    Solver,
    SolverConfig,
    SolverResult,
    Termination,
    UnsupportedProblemError,
)
lazy from aslib_mip.sources import load, validate
lazy from aslib_mip.testing.feature_steps import check_feature_step
lazy from aslib_mip.testing.generators import check_generator
lazy from aslib_mip.testing.selectors import check_selector
lazy from aslib_mip.testing.solvers import check_solver
lazy from aslib_mip.utils.errors import AslibMipError, DownloadError, InputError, SelectorError, SolverError

__all__ = [
    "AslibMipError",
    "BoundRecorder",
    "Comparison",
    "DownloadError",
    "FeatureStep",
    "Generator",
    "InputError",
    "Instances",
    "Problem",
    "ProblemBuilder",
    "Result",
    "ResultList",
    "Scenario",
    "Selector",
    "SelectorError",
    "Solution",
    "Solver",
    "SolverConfig",
    "SolverError",
    "SolverResult",
    "Termination",
    "TrainedSelector",
    "UnsupportedProblemError",
    "__version__",
    "audit",
    "benchmark",
    "build",
    "check_feature_step",
    "check_generator",
    "check_selector",
    "check_solver",
    "compare",
    "configure",
    "evaluate",
    "evaluate_all",
    "features",
    "fit",
    "generators",
    "load",
    "load_model",
    "read_problem",
    "report",
    "selectors",
    "solve",
    "sources",
    "submit",
    "to_problem",
    "validate",
    "verify",
    "write_problem",
]
