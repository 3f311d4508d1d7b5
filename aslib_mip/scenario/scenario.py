"""Instances together with the runs of every algorithm on them."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import InitVar, dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd
lazy from datasets import Dataset

from aslib_mip.scenario.instances import Instances
from aslib_mip.scenario.metadata import MAIN_SET, Metadata, StepInfo
from aslib_mip.scenario.problem_store import ProblemStore
from aslib_mip.scenario.run_arrays import ScoredTables
from aslib_mip.scenario.trajectories import TrajectoryTables
from aslib_mip.scoring.costs import Floats, Indices, RunArrays, average_over_seeds
from aslib_mip.scoring.integrals import Trajectories
from aslib_mip.scoring.measures import Measure
from aslib_mip.scoring.schedules import Schedule
from aslib_mip.utils.errors import InputError
lazy from aslib_mip.problem import Problem, ProblemFile, read_problem
lazy from aslib_mip.scenario import costs, cutoffs, exports, views
lazy from aslib_mip.scenario.added_steps import DeclaredSteps


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Scenario(Instances):
    """A benchmark's data. :func:`aslib_mip.load` opens one.

    A scenario is immutable. ``dataclasses.replace(scenario, runs=...)`` gives a changed copy.

    Parameters
    ----------
    features : DataFrame
        Instances x features.
    feature_steps : DataFrame
        The ``cost`` and ``status`` of each ``instance`` and ``step``.
    arrays : mapping
        For the steps ``graph`` and ``walks``, a mapping from each instance to its result.
    metadata : Metadata
        The name, measures, algorithms, steps and limits.
    instance_table : DataFrame
        Each instance's ``family``, ``group`` and ``set``.
    runs : DataFrame
        The raw values of each ``instance``, ``algorithm`` and ``seed``.
    splits : DataFrame
        The ``role`` of each ``instance`` in each ``fold`` of each split.
    measure : str
        The name of the measure that ``costs`` is in.
    trajectory_tables : TrajectoryTables or None
        The source of ``trajectories`` and ``step_trajectories``.
    directory : Path or None
        Where the scenario is stored.
    problem_store : ProblemStore or None
        The instances' problem files.
    load_scenario : callable or None
        Opens the scenario that ``metadata.transfer_from`` names.
    known_run_arrays : RunArrays or None
        The arrays of ``runs``, if these were already validated. A changed copy does not inherit them.

    Attributes
    ----------
    algorithms : list of str
        The algorithms' names.
    steps : mapping
        The description of each feature step.
    cutoff : float or None
        The cutoff of the main set.
    """

    metadata: Metadata
    instance_table: pd.DataFrame
    runs: pd.DataFrame
    splits: pd.DataFrame
    measure: str
    trajectory_tables: TrajectoryTables | None = None
    directory: Path | None = None
    problem_store: ProblemStore | None = None
    load_scenario: Callable[[str], Scenario] | None = None
    known_run_arrays: InitVar[RunArrays | None] = None
    algorithms: list[str] = field(init=False)
    steps: Mapping[str, StepInfo] = field(init=False)
    cutoff: float | None = field(init=False)
    _scored_tables: ScoredTables = field(init=False)

    def __post_init__(self, known_run_arrays: RunArrays | None) -> None:
        object.__setattr__(self, "algorithms", list(self.metadata.algorithms))
        object.__setattr__(self, "steps", self.metadata.steps)
        object.__setattr__(self, "cutoff", self.metadata.sets[MAIN_SET].cutoff)
        scored_tables = ScoredTables(self.metadata, self.instance_table, self.runs, known_run_arrays)
        object.__setattr__(self, "_scored_tables", scored_tables)

    @property
    def name(self) -> str:
        """The name without the version."""
        return self.metadata.name

    @property
    def label(self) -> str:
        """The name and version as :func:`aslib_mip.load` takes them, and the cutoff if it was shortened."""
        suffix = f" (cutoff {self.cutoff:g} s)" if self.metadata.original_cutoff else ""
        return f"{self.name}@{self.metadata.version}{suffix}"

    @property
    def checksum(self) -> str:
        """The SHA-256 of the metadata, which includes the checksums of the tables."""
        return self.metadata.compute_checksum()

    @property
    def trajectories(self) -> pd.DataFrame | None:
        """The ``primal_bound`` and ``dual_bound`` of each run over ``time``, loaded on first use; or None."""
        return self.trajectory_tables.get_run_table() if self.trajectory_tables else None

    @property
    def step_trajectories(self) -> pd.DataFrame | None:
        """The same as ``trajectories`` for the probes among the feature steps."""
        return self.trajectory_tables.get_step_table() if self.trajectory_tables else None

    @property
    def run_arrays(self) -> RunArrays:
        """The runs as arrays of instances x algorithms x seeds."""
        self._scored_tables.validate_unchanged(self.instance_table, self.runs)
        return self._scored_tables.get_run_arrays()

    @cached_property
    def trajectory_arrays(self) -> Trajectories | None:
        """The trajectories of the runs and probes as arrays; None if they were not recorded."""
        tables = self.trajectory_tables
        return tables.create_arrays(self.instance_table, self.runs, list(self.steps)) if tables else None

    @property
    def costs(self) -> pd.DataFrame:
        """The performance in ``measure``, negated if that is maximized: lower is better."""
        return self.get_measure().sign * self.performance()

    def __repr__(self) -> str:
        return f"Scenario({self.label}: {len(self)} instances x {len(self.algorithms)} algorithms)"

    def _repr_html_(self) -> str:
        return exports.format_html(self)

    def info(self) -> dict[str, Any]:
        """Summarize the scenario.

        Returns
        -------
        dict
            Its sizes, solvers, limits, measures, steps and splits, ready for JSON.
        """
        return exports.summarize_scenario(self)

    def get_measure(self, measure: str | None = None) -> Measure:
        """Look up a measure.

        Parameters
        ----------
        measure : str, optional
            Its name. The default is ``self.measure``.

        Returns
        -------
        Measure
            Its unit, direction and shift. Its ``score(costs)`` is the benchmark's score.
        """
        return self.metadata.measures[self.metadata.resolve_measure_name(measure or self.measure)]

    def performance(self, measure: str | None = None) -> pd.DataFrame:
        """Get the value of each algorithm on each instance, penalized and averaged over seeds.

        Parameters
        ----------
        measure : str, optional
            The measure's name. The default is ``self.measure``.

        Returns
        -------
        DataFrame
            Instances x algorithms.
        """
        values = self.get_measure(measure).sign * average_over_seeds(self.compute_seed_costs(measure))
        return pd.DataFrame(values, self.features.index, pd.Index(self.algorithms, name="algorithm"))

    def get_run_costs(self, measure: str | None = None) -> pd.DataFrame:
        """Get the penalized cost of every run, with a censoring mask.

        Parameters
        ----------
        measure : str, optional
            The measure's name. The default is ``self.measure``.

        Returns
        -------
        DataFrame
            The columns ``instance``, ``algorithm``, ``seed``, ``cost`` and ``censored``, in the order of ``runs``.
            A run is censored if it did not solve the instance within the cutoff.
        """
        return costs.create_run_cost_table(self, self.get_measure(measure))

    def compute_seed_costs(self, measure: str | None = None, steps: Iterable[str] = (), delay: float = 0) -> Floats:
        """Compute what choosing each algorithm costs on each seed.

        Parameters
        ----------
        measure : str, optional
            The measure's name. The default is ``self.measure``.
        steps : iterable of str
            The feature steps that run first. They are charged with their prerequisites.
        delay : float, default=0
            The seconds between those steps and the run, such as a charged prediction time.

        Returns
        -------
        ndarray
            Instances x algorithms x seeds; NaN where an algorithm or an instance set has fewer seeds.
        """
        return costs.compute_seed_costs(self, self.get_measure(measure), steps, delay)

    def compute_schedule_costs(
        self, instance_indices: Indices, schedules: Sequence[Schedule], measure: str | None = None, delay: float = 0
    ) -> Floats:
        """Compute what schedules cost, averaged over seeds.

        Parameters
        ----------
        instance_indices : ndarray of int
            The instances, as indices into ``instances``.
        schedules : sequence of schedules
            One for each instance. Slots are indices into ``algorithms`` and ``steps``.
        measure : str, optional
            The measure's name. The default is ``self.measure``.
        delay : float, default=0
            The seconds before each schedule's first run, such as a charged prediction time.

        Returns
        -------
        ndarray
            The cost for each instance.
        """
        return costs.compute_schedule_costs(self, self.get_measure(measure), instance_indices, schedules, delay)

    def get_step_seconds(self, steps: Iterable[str]) -> Floats:
        """Get the time that is charged for feature steps.

        Parameters
        ----------
        steps : iterable of str
            Names of feature steps. Their prerequisites are included.

        Returns
        -------
        ndarray
            The seconds for each instance.
        """
        return costs.sum_step_seconds(self, steps)

    def with_cutoff(self, cutoff: float) -> Scenario:
        """Derive the scenario that a shorter cutoff would have given.

        Statuses, times and integrals are recomputed, and the shifts of the measures stay. Integrals that have no
        trajectories and quality measures cannot be recomputed and are dropped.

        Parameters
        ----------
        cutoff : float
            The cutoff of every instance set, in seconds.

        Returns
        -------
        Scenario
            A scenario in memory with its own checksum, so it cannot be submitted as the original.
        """
        return cutoffs.shorten_cutoff(self, cutoff)

    def iter_folds(
        self, split: str = "official", *, steps: DeclaredSteps | None = None, measure: str | None = None
    ) -> Iterator[tuple[Scenario, Instances]]:
        """Iterate over the folds of a split, for a training loop of one's own.

        Parameters
        ----------
        split : str, default="official"
            The name of the split.
        steps : sequence of str or FeatureStep, optional
            The feature steps that the views hold; by default the scenario's default steps. Pass the same to
            :func:`aslib_mip.evaluate`, which charges them.
        measure : str, optional
            The measure of the training scenario's ``costs``. The default is ``self.measure``.

        Returns
        -------
        iterator of (Scenario, Instances)
            For each fold, the training instances with their runs, and the test instances under their own names.
        """
        return views.iter_fold_views(self, split, steps, measure)

    def get_problem_file(self, instance: str) -> ProblemFile:
        """Get an instance's MPS or LP file, downloading or regenerating it if need be.

        Parameters
        ----------
        instance : str
            The instance's name.

        Returns
        -------
        ProblemFile
            The file, verified against its checksum.
        """
        if self.problem_store is None:
            raise InputError(f"{self.label} has tables only, and no problem files")
        return self.problem_store.get_file(instance)

    def problem(self, instance: str) -> Problem:
        """Read an instance.

        Parameters
        ----------
        instance : str
            The instance's name.

        Returns
        -------
        Problem
            The MIP as arrays.
        """
        return read_problem(self.get_problem_file(instance))

    def get_tables(self) -> dict[str, pd.DataFrame]:
        """Get the tables as they are stored.

        Returns
        -------
        dict of str to DataFrame
            The five tables of every scenario, and the trajectories if there are any.
        """
        return exports.collect_tables(self)

    def to_datasets(self) -> dict[str, Dataset]:
        """Convert the tables for the Hugging Face ``datasets`` library.

        Returns
        -------
        dict of str to datasets.Dataset
            One for each stored table.
        """
        return exports.convert_to_datasets(self)

    def validate_runs(self) -> None:
        """Raise an :class:`InputError` if runs are missing, duplicated or impossible, as any scoring would."""
        _ = self.run_arrays

    def _get_graph_targets(self) -> Floats:
        return self.costs.to_numpy()
