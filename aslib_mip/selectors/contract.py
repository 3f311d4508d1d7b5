"""Calls a selector and validates what it returns. A contract violation is an error, never a score."""

import math
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from numbers import Real

import numpy as np
import pandas as pd
from sklearn.base import clone

from aslib_mip.scenario import Instances, Scenario
from aslib_mip.scenario.added_steps import add_feature_steps, get_step_names, list_steps
from aslib_mip.scoring.portfolios import Ranking, rank_algorithms
from aslib_mip.scoring.schedules import Schedule, Slot, StepSlot
from aslib_mip.selectors.base import Selector
from aslib_mip.utils.errors import MissingStepError, SelectorError, create_unknown_name_error, format_names
from aslib_mip.utils.user_code import call_user_code


def call_selector_code[T](description: str, function: Callable[..., T], *args: object) -> T:
    """Return ``function(*args)``, reporting an exception as a :class:`SelectorError`."""
    return call_user_code(description, function, *args, error_type=SelectorError)


def add_declared_steps(scenario: Scenario, selectors: Iterable[Selector], jobs: int | None = None) -> Scenario:
    """Return ``scenario`` with the feature steps that ``selectors`` bring, computed from its instances."""
    steps = [step for selector in selectors if selector.steps is not None for step in list_steps(selector.steps)]
    return add_feature_steps(scenario, steps, jobs)


def get_declared_steps(selector: Selector, scenario: Scenario) -> list[str]:
    """Name the feature steps that ``selector`` may read. All of them must exist in ``scenario``."""
    steps = get_step_names(
        scenario.metadata.default_steps if selector.steps is None else selector.steps, scenario.steps
    )
    if missing_steps := [step for step in steps if step not in scenario.steps]:
        available = format_names(scenario.steps, max_count=12) or "none"
        raise MissingStepError(
            f"needs the feature step {format_names(missing_steps)}, and {scenario.label} has: {available}"
        )
    return steps


def fit_selector(selector: Selector, train: Scenario, seed: int) -> tuple[Selector, list[str]]:
    """Fit a seeded clone of ``selector`` on a training view. Return it and the steps that it reads at prediction."""
    declared_steps = list(train.steps)
    selector = call_selector_code("clone", clone, selector)
    selector.set_params(**{key: seed for key in selector.get_params() if key.split("__")[-1] == "random_state"})
    call_selector_code("fit", selector.fit, train)
    fitted_steps = getattr(selector, "steps_", None)
    steps = declared_steps if fitted_steps is None else get_step_names(fitted_steps, train.steps)
    if undeclared_steps := [step for step in steps if step not in declared_steps]:
        raise SelectorError(f"steps_ may only narrow steps, and adds {format_names(undeclared_steps)}")
    return selector, steps


def can_rank(selector: Selector) -> bool:
    """Return whether ``predict`` is to be called: it is overridden, or there is no ``schedule`` either."""
    return type(selector).predict is not Selector.predict or not can_schedule(selector)


def can_schedule(selector: Selector) -> bool:
    return callable(getattr(selector, "schedule", None))


def predict_ranking(selector: Selector, test: Instances) -> Ranking:
    """Call ``predict``, and return each instance's algorithm indices, best first."""
    instances, algorithms = test.instances, list(test.algorithms)  # read first: the selector may mutate its view
    return parse_scores(call_selector_code("predict", selector.predict, test), instances, algorithms)


def parse_scores(scores: object, instances: Sequence[str], algorithms: Sequence[str]) -> Ranking:
    """Validate a table of scores as ``predict`` returns it, and convert it to algorithm indices, best first."""
    if isinstance(scores, np.ndarray) and scores.shape == (len(instances), len(algorithms)):
        scores = pd.DataFrame(scores, instances, algorithms)
    if not isinstance(scores, pd.DataFrame):
        actual = f"{type(scores).__name__} {getattr(scores, 'shape', '')}".strip()
        raise SelectorError(f"predict must return a DataFrame of instances x algorithms, not {actual}")
    if len(scores) != len(instances):
        raise SelectorError(f"predict returned {len(scores)} rows for {len(instances)} instances")
    table = scores.set_axis(instances) if scores.index.equals(pd.RangeIndex(len(instances))) else scores
    validate_names("predict", "instance", table.index, instances)
    validate_names("predict", "algorithm", table.columns, algorithms)

    try:
        values = table.loc[list(instances), list(algorithms)].to_numpy(float, na_value=np.nan)
    except TypeError, ValueError:
        raise SelectorError("predict returned scores that aren't numbers") from None
    if nan_columns := np.flatnonzero(np.isnan(values).any(axis=0)).tolist():
        raise SelectorError(f"predict returned NaN for {format_names(algorithms[column] for column in nan_columns)}")
    if (values == np.inf).all(axis=1).any():
        raise SelectorError("predict gave every algorithm an infinite score")
    return rank_algorithms(values)


def predict_schedules(selector: Selector, test: Instances) -> list[Schedule]:
    """Call ``schedule``, and return the validated schedules in the order of ``test.instances``."""
    instances, algorithms = test.instances, list(test.algorithms)
    schedules = call_selector_code("schedule", selector.schedule, test)
    if isinstance(schedules, list) and len(schedules) == len(instances):
        schedules = dict(zip(instances, schedules, strict=True))
    if not isinstance(schedules, Mapping | pd.Series):
        raise SelectorError("schedule must return a dict from each instance to its (algorithm, budget) pairs")
    validate_names("schedule", "instance", schedules.keys(), instances)
    return [parse_schedule(schedules[instance], algorithms) for instance in instances]


def parse_schedule(entries: object, algorithms: Sequence[str], steps: Sequence[str] = ()) -> Schedule:
    """Parse a list of ``(algorithm, budget)`` pairs, algorithms that run until the cutoff, and names in ``steps``."""
    if not isinstance(entries, list | tuple):
        raise SelectorError(f"a schedule is a list of (algorithm, budget) pairs, not {entries!r:.80}")
    return [_parse_slot(entry, algorithms, steps) for entry in entries]


def _parse_slot(entry: object, algorithms: Sequence[str], steps: Sequence[str]) -> Slot | StepSlot:
    match entry:
        case str() if entry in steps and entry not in algorithms:
            return StepSlot(steps.index(entry))
        case str():
            algorithm, budget = entry, math.inf
        case [str(algorithm), Real() as seconds] if float(seconds) >= 0 and not isinstance(seconds, bool):
            budget = float(seconds)
        case _:
            raise SelectorError(f"{entry!r:.80} is not an algorithm with a budget of 0 seconds or more")
    if algorithm not in algorithms:
        raise create_unknown_name_error("algorithm", algorithm, algorithms)
    return Slot(algorithms.index(algorithm), budget)


def validate_names(source: str, kind: str, actual: Iterable[Hashable], expected: Sequence[str]) -> None:
    """Raise a :class:`SelectorError` if a name in ``actual`` is unknown or duplicated, or one is missing."""
    counts = Counter(iter(actual))  # without iter, Counter would use a mapping's values as counts
    known_names = set(expected)
    violations: list[tuple[str, Sequence[Hashable]]] = [
        (f"an unknown {kind}", [name for name in counts if name not in known_names]),
        (f"the same {kind} twice", [name for name, count in counts.items() if count > 1]),
        (f"nothing for the {kind}", [name for name in expected if name not in counts]),
    ]
    for cause, names in violations:
        if names:
            raise SelectorError(f"{source} has {cause}: {format_names(names)}")
