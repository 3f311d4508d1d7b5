"""The selector contract as a test, like scikit-learn's ``check_estimator``."""

from pathlib import Path

import numpy as np
from sklearn.base import clone

from aslib_mip.evaluation.folds import seed_global_state
from aslib_mip.features import STEPS
from aslib_mip.scenario import Instances, Scenario
from aslib_mip.scenario.added_steps import find_computable_steps
from aslib_mip.scenario.views import create_prediction_view, create_training_view
from aslib_mip.scoring.costs import Indices
from aslib_mip.selectors import Selector, SelectorLike, contract, create_selector
from aslib_mip.sources import load
from aslib_mip.utils.errors import AslibMipError, SelectorError
lazy from aslib_mip.testing.toy import create_toy_scenario

_MAX_SINGLE_PREDICTIONS = 8


def check_selector(selector: SelectorLike, scenario: Scenario | str | Path | None = None) -> None:
    """Test a selector against the selector contract.

    ``fit`` must return ``self`` and leave the parameters unchanged, the predictions must be well-formed, equal seeds
    must give equal decisions, and an instance's decision must not depend on the other test instances.

    Parameters
    ----------
    selector : str, Selector, regressor or callable
        The selector, in any form that :func:`aslib_mip.selectors.create_selector` accepts.
    scenario : Scenario, str or Path, optional
        The scenario to train and predict on. By default, a toy scenario of 40 instances.

    Raises
    ------
    SelectorError
        For the first violation.

    Examples
    --------
    >>> check_selector("featureless")
    """
    selector = create_selector(selector)
    try:
        if scenario is None:
            _run_checks(selector, create_toy_scenario(find_computable_steps(selector.steps or (), STEPS).values()))
        else:
            _run_checks(selector, contract.add_declared_steps(load(scenario), [selector]))
    except AslibMipError as error:
        raise SelectorError(f"{type(selector).__name__}: {error}") from error.__cause__


def _run_checks(selector: Selector, scenario: Scenario) -> None:
    rows = np.random.RandomState(0).permutation(len(scenario))
    test_count = max(len(rows) // 4, 1)
    test_rows, train_rows = rows[:test_count], np.sort(rows[test_count:])
    declared_steps = contract.get_declared_steps(selector, scenario)

    def create_train() -> Scenario:
        return create_training_view(scenario, train_rows, declared_steps)

    def create_test(rows: Indices, steps: list[str]) -> Instances:
        return create_prediction_view(scenario, rows, steps, scenario.cutoff)

    _check_fit(selector, create_train())

    with seed_global_state(0):
        fitted, steps = contract.fit_selector(selector, create_train(), seed=0)
        expected = _predict_decisions(fitted, create_test(test_rows, steps))
    with seed_global_state(0):
        refitted, _ = contract.fit_selector(selector, create_train(), seed=0)
        if _predict_decisions(refitted, create_test(test_rows, steps)) != expected:
            raise SelectorError("two fits with one seed decide differently; add a random_state parameter")

    for index in range(min(test_count, _MAX_SINGLE_PREDICTIONS)):
        if _predict_decisions(fitted, create_test(test_rows[[index]], steps)) != [expected[index]]:
            raise SelectorError("its decision for an instance depends on the other test instances, or is random")


def _check_fit(selector: Selector, train: Scenario) -> None:
    selector = contract.call_selector_code("clone", clone, selector)
    parameters = selector.get_params(deep=False)
    if contract.call_selector_code("fit", selector.fit, train) is not selector:
        raise SelectorError("fit must return self")
    for name, value in selector.get_params(deep=False).items():
        if value is not parameters[name]:
            raise SelectorError(f"fit changes the parameter {name}; store the fitted value in {name}_")


def _predict_decisions(selector: Selector, test: Instances) -> list[list[int]]:
    """Return each instance's scheduled algorithm indices, or its first choice. Both methods are validated."""
    decisions = []
    if contract.can_rank(selector):
        decisions = contract.predict_ranking(selector, test)[:, :1].tolist()
    if contract.can_schedule(selector):
        decisions = [[slot[0] for slot in schedule] for schedule in contract.predict_schedules(selector, test)]
    return decisions
