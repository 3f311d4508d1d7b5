"""The content of scenario.json."""

import hashlib
import json
from collections.abc import Iterable
from operator import not_
from typing import Self

import numpy as np
from pydantic import Field, model_validator

from aslib_mip.scoring.costs import Floats
from aslib_mip.scoring.measures import AnyMeasure
from aslib_mip.utils.errors import create_unknown_name_error
from aslib_mip.utils.records import Record

FORMAT_VERSION = 2
MAIN_SET = "main"
_FORMAT_2_FIELDS = (
    "algorithm_solvers",
    "solver_versions",
    "gap",
    "has_trajectories",
    "transfer_from",
    "original_cutoff",
)
_MEASURE_ALIASES = {"integral": "pdi", "runtime": "time", "primal-integral": "primal_integral"}


class StepInfo(Record):  # numpydoc ignore=PR01
    """A feature step of a scenario.

    Attributes
    ----------
    version : int or None
        The version of the step's code; None if other software computed it.
    requires : tuple of str
        The steps that must run first.
    provides : tuple of str
        The names of its features.
    probe_algorithm : str or None
        For a probe, the algorithm that it runs briefly.
    """

    version: int | None = None
    requires: tuple[str, ...] = ()
    provides: tuple[str, ...] = ()
    probe_algorithm: str | None = Field(default=None, exclude_if=not_)


class InstanceSet(Record):  # numpydoc ignore=PR01
    """How the instances of one set were run.

    Attributes
    ----------
    seeds : tuple of int
        The seeds of the runs.
    cutoff : float or None
        The time limit in seconds; None if the runs are not timed.
    fewer_seeds : dict of str to int
        The number of seeds of each algorithm that lacks the last ones.
    """

    seeds: tuple[int, ...] = Field(min_length=1)
    cutoff: float | None = Field(gt=0)
    fewer_seeds: dict[str, int] = Field(default_factory=dict)


class Metadata(Record):  # numpydoc ignore=PR01
    """All that describes a scenario apart from its tables.

    Attributes
    ----------
    format_version : int
        The format of the file that this was read from. Writing sets it to :attr:`required_format_version`.
    name, description, licence : str
        As published.
    version : int
        The scenario's version. A published version never changes.
    measures : dict of str to Measure
        The measures by name.
    ranking_measure : str
        The measure that is scored by default.
    sets : dict of str to InstanceSet
        The instance sets, among them ``main``.
    algorithms : dict of str to dict
        The parameters in which each algorithm differs from its solver's defaults.
    default_algorithm : str or None
        The reference of ``improvement``.
    steps : dict of str to StepInfo
        The feature steps.
    default_steps : tuple of str
        The steps of a selector that declares none.
    charge_steps : bool
        Whether the time of feature steps is added to costs.
    step_cutoff : float or None
        The time limit of a feature step in seconds.
    solver : str or None
        The solvers and their versions, for display.
    memory_limit_mb : int or None
        The memory limit of a run.
    hardware : tuple of str
        The CPU models that the runs used.
    files, converted_from : dict of str to str
        The SHA-256 of each stored file, and of each original file of a converted data set.
    algorithm_solvers, solver_versions : dict of str to str
        Each algorithm's solver, and each solver's version. Empty in format 1.
    gap : float
        The relative gap at which a run counts as solved.
    has_trajectories : bool
        Whether bound trajectories are stored and the integrals are computed from them.
    transfer_from : str or None
        The published scenario, as ``name@version``, that the split ``transfer`` trains on.
    original_cutoff : float or None
        In a scenario derived by ``with_cutoff``, the cutoff of the main set's runs.
    """

    format_version: int = Field(default=1, ge=1, le=FORMAT_VERSION)
    name: str
    version: int = Field(default=1, ge=1)
    description: str = ""
    licence: str = ""
    measures: dict[str, AnyMeasure]
    ranking_measure: str
    sets: dict[str, InstanceSet]
    algorithms: dict[str, dict[str, bool | int | float | str]] = Field(min_length=1)
    default_algorithm: str | None = None
    steps: dict[str, StepInfo]
    default_steps: tuple[str, ...]
    charge_steps: bool = True
    step_cutoff: float | None = None
    solver: str | None = None
    memory_limit_mb: int | None = None
    hardware: tuple[str, ...] = ()
    files: dict[str, str] = Field(default_factory=dict)
    converted_from: dict[str, str] = Field(default_factory=dict)
    # Format 2. A field at its default is not written, so a scenario that uses none of them stays in format 1.
    algorithm_solvers: dict[str, str] = Field(default_factory=dict, exclude_if=not_)
    solver_versions: dict[str, str] = Field(default_factory=dict, exclude_if=not_)
    gap: float = Field(default=0, ge=0, exclude_if=not_)
    has_trajectories: bool = Field(default=False, exclude_if=not_)
    transfer_from: str | None = Field(default=None, pattern=r"^[\w.-]+@\d+$", exclude_if=not_)
    original_cutoff: float | None = Field(default=None, gt=0, exclude_if=not_)

    @model_validator(mode="after")
    def _validate_references(self) -> Self:
        required_steps = [name for step in self.steps.values() for name in step.requires]
        for kind, names, known_names in [
            ("measure", [self.ranking_measure], list(self.measures)),
            ("instance set", [MAIN_SET], list(self.sets)),
            ("algorithm", [self.default_algorithm] if self.default_algorithm else [], list(self.algorithms)),
            ("algorithm", list(self.algorithm_solvers), list(self.algorithms)),
            ("feature step", [*self.default_steps, *required_steps], list(self.steps)),
        ]:
            for name in names:
                if name not in known_names:
                    raise create_unknown_name_error(kind, name, known_names)
        is_timed = any(measure.is_runtime or measure.is_integral for measure in self.measures.values())
        if is_timed and not all(instance_set.cutoff for instance_set in self.sets.values()):
            raise ValueError("runs that are timed need a cutoff")
        return self

    @property
    def has_own_runs(self) -> bool:
        """Whether this package's runner made the runs, so that they can be repeated."""
        return self.solver is not None and not self.converted_from

    @property
    def charges_prediction(self) -> bool:
        """Whether a selector's prediction time is charged, which needs runs that are timed as it is."""
        return self.has_own_runs and self.charge_steps

    @property
    def required_format_version(self) -> int:
        """The oldest format that can store this metadata."""
        has_probes = any(step.probe_algorithm for step in self.steps.values())
        return 2 if has_probes or any(getattr(self, name) for name in _FORMAT_2_FIELDS) else 1

    def compute_checksum(self) -> str:
        """Hash the fields that differ from their defaults, which include the checksums of the tables.

        Submissions pin this value: renaming a field or changing a default invalidates them. Adding a field does not.

        Returns
        -------
        str
            A hexadecimal SHA-256.
        """
        # Converting on another machine gives other Parquet bytes for the same data.
        excluded = {"format_version", "files", "hardware"} if self.converted_from else {"format_version"}
        content = self.model_dump(mode="json", exclude=excluded, exclude_defaults=True)
        return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()

    def get_cutoffs(self, set_names: Iterable[str]) -> Floats:
        """Look up the cutoffs of instance sets.

        Parameters
        ----------
        set_names : iterable of str
            Names of instance sets, such as the column ``set`` of the instance table.

        Returns
        -------
        ndarray
            The cutoff for each name, infinite where the set has none.
        """
        return np.array([self.sets[name].cutoff or np.inf for name in set_names])

    def resolve_measure_name(self, name: str | None) -> str:
        """Find the key in ``measures`` that a name refers to.

        Parameters
        ----------
        name : str or None
            A measure's name in any letter case, or an alias. None stands for the ranking measure.

        Returns
        -------
        str
            The key.
        """
        if name is None:
            return self.ranking_measure
        keys = {key.lower(): key for key in self.measures}
        for spelling in (name.lower(), _MEASURE_ALIASES.get(name.lower())):
            if spelling in keys:
                return keys[spelling]
        error = create_unknown_name_error("measure", name, self.measures)
        if self.original_cutoff and not self.has_trajectories:
            raise type(error)(f"{error} (without trajectories, only runtime can be recomputed for a shorter cutoff)")
        raise error
