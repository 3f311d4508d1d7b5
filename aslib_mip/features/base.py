"""The contract of a feature step."""

import math
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from aslib_mip.execution import Sandbox, Stopwatch
from aslib_mip.problem import Problem
from aslib_mip.runs import RunConditions, StagedProblem, StepRecord, StepStatus
from aslib_mip.runs.staging import READER_LIBRARIES
from aslib_mip.solvers import Solver
from aslib_mip.utils.errors import InputError, format_names


@dataclass(frozen=True)
class StepContext:
    """The instance that a step runs on, and its limits. ``keep_arrays`` requests the graph and the walks."""

    problem: StagedProblem
    conditions: RunConditions
    keep_arrays: bool = False


class StepOutput(NamedTuple):
    """What a step's process returns: its status, its features, and the graph or walks if they were requested."""

    status: StepStatus
    features: Mapping[str, float]
    array: object = None


class StepResult(NamedTuple):
    """A step's journal record, and its graph or walks if they were requested."""

    record: StepRecord
    array: object = None


class Step(ABC):
    """Anything that a scenario lists as a feature step. Most subclass :class:`FeatureStep`."""

    name: str
    version: int = 1
    requires: tuple[str, ...] = ()
    needs_isolation = True
    """False if the step is quick and safe enough to run in the caller's process when one instance is solved."""

    @property
    @abstractmethod
    def feature_names(self) -> Sequence[str]:
        """The names of the features, in order."""

    @property
    def provides(self) -> tuple[str, ...]:
        """The step's columns in a scenario: ``STEP.FEATURE``."""
        return tuple(f"{self.name}.{feature}" for feature in self.feature_names)

    @property
    def solvers(self) -> tuple[type[Solver], ...]:
        """The solvers whose versions determine the features."""
        return ()

    @abstractmethod
    def execute(self, sandbox: Sandbox, context: StepContext) -> StepResult:  # numpydoc ignore=PR01,RT01
        """Compute and time the features. The runner calls this."""

    def matches_record(self, record: StepRecord) -> bool:  # numpydoc ignore=PR01,RT01
        """Say whether a journal's record was computed by this definition of the step."""
        return record.version == self.version


class IsolatedStep(Step):
    """A step that is one call in the sandbox."""

    libraries: tuple[str, ...] = READER_LIBRARIES

    @abstractmethod
    def run_timed(self, stopwatch: Stopwatch, context: StepContext) -> StepOutput:  # numpydoc ignore=PR01,RT01
        """Compute the features inside the sandbox, with the work that is charged in ``with stopwatch:``."""

    def execute(self, sandbox: Sandbox, context: StepContext) -> StepResult:  # numpydoc ignore=PR01,RT01
        """Compute and time the features. The runner calls this."""
        outcome = sandbox.call(self.run_timed, context, limits=context.conditions.limits, libraries=self.libraries)
        status, features, array = outcome.value or StepOutput(StepStatus(outcome.status), {})
        if status == StepStatus.PRESOLVED and outcome.cpu_seconds > context.conditions.cutoff:
            status = StepStatus.TIMEOUT
        values = tuple(_replace_non_finite(features).values())
        cost = round(outcome.cpu_seconds, 6)
        return StepResult(
            StepRecord(version=self.version, status=status, cost=cost, values=values, error=outcome.error), array
        )


class FeatureStep(IsolatedStep):
    """Base class of feature steps that compute numbers from an instance's arrays.

    Each instance's step runs in a process of its own, under a time limit, and its CPU time is its cost.

    Attributes
    ----------
    name : str
        The step's name, which prefixes its columns.
    version : int
        Raise it whenever the values change, so that journals and trained selectors notice.
    feature_names : sequence of str
        The features that ``compute`` returns.
    """

    @abstractmethod
    def compute(self, problem: Problem) -> Mapping[str, float]:
        """Compute the features of an instance.

        Parameters
        ----------
        problem : Problem
            The instance, without its names.

        Returns
        -------
        mapping of str to float
            A value for each of ``feature_names``. One that is not finite is stored as 0.
        """

    def run_timed(self, stopwatch: Stopwatch, context: StepContext) -> StepOutput:  # numpydoc ignore=PR01,RT01
        """Compute the features on the stopwatch."""
        problem = context.problem.load_arrays()
        with stopwatch:
            return StepOutput(StepStatus.OK, compute_step_features(self, problem))


def compute_step_features(step: FeatureStep, problem: Problem) -> dict[str, float]:
    """Call ``compute``, and put its features in the declared order, with 0 for those that are not finite."""
    features = step.compute(problem)
    if mismatched_names := set(features).symmetric_difference(step.feature_names):
        raise InputError(f"compute and feature_names differ in {format_names(sorted(mismatched_names))}")
    return _replace_non_finite({name: float(features[name]) for name in step.feature_names})


def _replace_non_finite(features: Mapping[str, float]) -> dict[str, float]:
    return {name: value if math.isfinite(value) else 0.0 for name, value in features.items()}
