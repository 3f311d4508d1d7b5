"""A trained selector, with all that it needs to pick algorithms for a new instance."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from pydantic import Field, JsonValue

from aslib_mip.deployment.instances import compute_instances
from aslib_mip.deployment.storage import load_selector, save_selector
from aslib_mip.features import resolve_steps
from aslib_mip.features.base import Step
from aslib_mip.features.probes import PROBE_NAME
from aslib_mip.features.registry import StepLike
from aslib_mip.problem import Problem, to_problem
from aslib_mip.runs import RunConditions
from aslib_mip.scenario import Scenario
from aslib_mip.scenario.added_steps import find_computable_steps
from aslib_mip.scenario.files import compute_file_sha256
from aslib_mip.scenario.metadata import MAIN_SET
from aslib_mip.scenario.views import create_training_view
from aslib_mip.selectors import Selector, SelectorLike, contract, create_selector
from aslib_mip.selectors.timing import call_timed
from aslib_mip.solvers import Algorithm, Parameters, Solver, SolverLike, resolve_solver
from aslib_mip.solvers.registry import SCIP, resolve_stored_solver
from aslib_mip.sources import load
from aslib_mip.utils.errors import InputError, create_unknown_name_error, prefix_errors
from aslib_mip.utils.records import Record, translate_validation_errors, validate_format_version
from aslib_mip.utils.storage import require_replaceable, write_atomically
from aslib_mip.utils.text import parse_json, read_text

FORMAT_VERSION = 2
INFO_FILE, SELECTOR_FILE = "model.json", "selector.skops"
_DEFAULT_STEP_CUTOFF = 60


class TrainedSelectorInfo(Record):
    """The content of model.json.

    ``algorithms`` has each one's parameters, or None for one from outside data. ``algorithm_solvers`` names its
    solver, which is SCIP in format 1. ``steps`` has the version of each step that the selector reads, and
    ``training_sha256`` the checksums of its training instances, as far as they are known.
    """

    format_version: int = Field(default=FORMAT_VERSION, le=FORMAT_VERSION)
    trained_on: str
    algorithms: dict[str, Parameters | None]
    algorithm_solvers: dict[str, str] = Field(default_factory=dict)
    steps: dict[str, int | None]
    step_cutoff: float
    gap: float = 0
    solver: str | None
    details: dict[str, JsonValue] = Field(default_factory=dict)
    training_sha256: tuple[str, ...] = ()
    sha256: str = ""


@dataclass(frozen=True)
class TrainedSelector:
    """What :func:`fit` and :func:`configure` return, and :func:`load_model` opens.

    Parameters
    ----------
    selector : Selector
        The fitted selector.
    info : TrainedSelectorInfo
        Its algorithms, feature steps and training data.
    """

    selector: Selector
    info: TrainedSelectorInfo

    def pick(self, model: object, k: int = 1) -> list[str]:
        """Rank the algorithms for an instance, computing only the features that the selector reads.

        Parameters
        ----------
        model : str, pathlib.Path, Problem or a modeling library's model
            An MPS or LP file, or a PySCIPOpt, highspy, PuLP or Pyomo model.
        k : int
            The number of algorithms.

        Returns
        -------
        list of str
            The names of at most ``k`` algorithms, best first.
        """
        names = list(self.info.algorithms)
        if not 1 <= k <= len(names):
            raise InputError(f"k must be between 1 and {len(names)}, got {k}")
        return list(dict.fromkeys(names[index] for index in rank_timed(self, to_problem(model))[0][:k]))

    def get_solver(self, name: str) -> type[Solver]:
        """Get an algorithm's solver, whose library need not be installed.

        Parameters
        ----------
        name : str
            One of the names that :meth:`pick` returns.

        Returns
        -------
        type
            The adapter class.
        """
        if name not in self.info.algorithms:
            raise create_unknown_name_error("algorithm", name, self.info.algorithms)
        return resolve_stored_solver(self.info.algorithm_solvers.get(name, SCIP))

    def get_algorithm(self, name: str) -> Algorithm:
        """Get an algorithm, with its parameters checked against the installed solver.

        Parameters
        ----------
        name : str
            One of the names that :meth:`pick` returns.

        Returns
        -------
        Algorithm
            Its ``solver`` (whose ``name`` is, for example, ``"highs"``) and its ``parameters``.
        """
        solver, parameters = self.get_solver(name), self.info.algorithms[name]
        if parameters is None:
            raise InputError(f"{self.info.trained_on} has no solver parameters for '{name}', so it cannot be run")
        solver.require_installed()
        with prefix_errors(f"algorithm {name}"):
            return Algorithm(solver, solver.normalize_parameters(parameters) if parameters else {})

    def get_steps(self) -> dict[str, Step]:
        """Get the feature steps that the selector reads, refusing those that this release cannot compute.

        Returns
        -------
        dict
            The steps by name, with their prerequisites.
        """
        for name, version in self.info.steps.items():
            if version is None:
                raise InputError(f"the step '{name}' of {self.info.trained_on} is outside data, and cannot be computed")
        probed_names = {match["algorithm"] for name in self.info.steps if (match := PROBE_NAME.fullmatch(name))}
        algorithms = {name: self.get_algorithm(name) for name in probed_names & self.info.algorithms.keys()}
        steps = resolve_steps(self.info.steps, algorithms, is_stored=True)
        for name, version in self.info.steps.items():
            if version != steps[name].version:
                raise InputError(
                    f"the selector was trained on version {version} of the step '{name}', "
                    f"now {steps[name].version}; fit it again"
                )
        return {name: steps[name] for name in [*self.info.steps, *steps]}  # in the order of the training columns

    def save(self, folder: str | Path) -> None:
        """Write the selector, replacing only an earlier trained selector.

        Parameters
        ----------
        folder : str or pathlib.Path
            The output directory.
        """
        directory = Path(folder)
        require_replaceable(directory / INFO_FILE, '"trained_on"')
        save_selector(self.selector, directory / SELECTOR_FILE)
        changes = {"format_version": FORMAT_VERSION, "sha256": compute_file_sha256(directory / SELECTOR_FILE)}
        with write_atomically(directory / INFO_FILE) as temporary_path:
            text = self.info.model_copy(update=changes).model_dump_json(indent=1)
            temporary_path.write_text(text + "\n", encoding="utf-8")


def rank_timed(trained: TrainedSelector, problem: Problem) -> tuple[list[int], float]:
    """Rank the algorithms' indices for an instance, and measure the CPU seconds of that without the feature steps."""
    info = trained.info
    conditions = RunConditions(info.step_cutoff, gap=info.gap)
    test = compute_instances([("test-0", problem)], trained.get_steps(), list(info.algorithms), conditions)
    ranking, seconds = call_timed(contract.predict_ranking, trained.selector, test)
    return ranking[0].tolist(), seconds


def fit(
    scenario: Scenario | str | Path, selector: SelectorLike, *, measure: str | None = None, seed: int = 0
) -> TrainedSelector:
    """Train a selector on all instances of a scenario's main set.

    Parameters
    ----------
    scenario : Scenario, str or pathlib.Path
        Anything that :func:`load` takes.
    selector : str, Selector or scikit-learn regressor
        A name, ``file.py:Class``, ``module:Class``, or the object.
    measure : str, optional
        The measure to train on. By default the scenario's ranking measure.
    seed : int
        The selector's ``random_state``.

    Returns
    -------
    TrainedSelector
        The fitted selector with the scenario's algorithms.
    """
    unfitted = create_selector(selector)
    if not contract.can_rank(unfitted):
        raise InputError(f"{type(unfitted).__name__} has no predict method, so it cannot pick an algorithm")
    scenario = contract.add_declared_steps(load(scenario), [unfitted])
    indices = np.flatnonzero(scenario.instance_table["set"] == MAIN_SET)
    train = create_training_view(scenario, indices, contract.get_declared_steps(unfitted, scenario), measure)
    fitted, steps = contract.fit_selector(unfitted, train, seed)
    metadata = scenario.metadata
    info = TrainedSelectorInfo(
        trained_on=scenario.label,
        algorithms=dict(metadata.algorithms) if metadata.has_own_runs else dict.fromkeys(metadata.algorithms),
        algorithm_solvers=metadata.algorithm_solvers,
        steps={name: step.version for name, step in scenario.steps.items() if name in steps},
        step_cutoff=metadata.step_cutoff or scenario.cutoff or _DEFAULT_STEP_CUTOFF,
        gap=metadata.gap,
        solver=metadata.solver,
        details={"selector": type(fitted).__name__, "measure": train.measure, "seed": seed},
        training_sha256=tuple(scenario.instance_table.iloc[indices].get("sha256", ())),
    )
    return TrainedSelector(fitted, info)


def load_model(
    folder: str | Path,
    selector: SelectorLike | None = None,
    *,
    solvers: Sequence[SolverLike] = (),
    feature_steps: Sequence[StepLike] = (),
) -> TrainedSelector:
    """Open a trained selector. It holds no code, so classes of your own that it uses must be passed.

    Parameters
    ----------
    folder : str or pathlib.Path
        A directory that :func:`fit` or :func:`configure` wrote.
    selector : str or type, optional
        Your selector's class, if it holds one. Passing it says that you trust the file.
    solvers : sequence of str or type
        Your solver adapters that its algorithms use.
    feature_steps : sequence of str or type
        Your feature steps that it reads, other than those that ``selector`` declares.

    Returns
    -------
    TrainedSelector
        The selector, ready to pick.
    """
    info_path, selector_path = Path(folder) / INFO_FILE, Path(folder) / SELECTOR_FILE
    if not info_path.is_file():
        raise InputError(f"{folder}: not a trained selector that fit or configure wrote (no {INFO_FILE})")
    content = parse_json(read_text(info_path, limit_mib=256), info_path)
    validate_format_version(content, FORMAT_VERSION, info_path)
    with translate_validation_errors(info_path):
        info = TrainedSelectorInfo.model_validate(content)
    if not selector_path.is_file() or compute_file_sha256(selector_path) != info.sha256:
        raise InputError(f"{selector_path}: missing, or not the file that {INFO_FILE} was saved with")
    # Resolving a class lets the stored names find it.
    for solver in solvers:
        resolve_solver(solver)
    resolve_steps(feature_steps)
    if selector is not None and (declared_steps := create_selector(selector).steps) is not None:
        find_computable_steps(declared_steps, info.steps)
    return TrainedSelector(load_selector(selector_path, selector), info)
