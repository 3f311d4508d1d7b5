"""Evaluates selectors and predictions on a scenario."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import TypeGuard

from aslib_mip.evaluation.comparer import Comparer
from aslib_mip.evaluation.cross_validation import cross_validate
from aslib_mip.evaluation.decision_costs import lacks_prediction_time
from aslib_mip.evaluation.folds import Learner
from aslib_mip.evaluation.predictions import (
    ParsedPredictions,
    Predictions,
    get_predictions_name,
    is_predictions,
    read_predictions,
)
from aslib_mip.evaluation.result import Result
from aslib_mip.evaluation.result_list import ResultList
from aslib_mip.evaluation.scorer import Scorer
from aslib_mip.scenario import Scenario
from aslib_mip.scenario.added_steps import DeclaredSteps, add_feature_steps
from aslib_mip.scenario.splits import OFFICIAL, get_folds, resolve_split
from aslib_mip.selectors import Regression, Selector, SelectorLike, SingleBest, create_selector
from aslib_mip.selectors.contract import add_declared_steps
from aslib_mip.selectors.registry import ORACLES
from aslib_mip.sources import load
from aslib_mip.utils.errors import InputError
from aslib_mip.utils.logs import logger


def evaluate(
    scenario: Scenario | str | Path,
    selector: SelectorLike | Predictions,
    *,
    measure: str | None = None,
    train_measure: str | None = None,
    portfolio: int = 1,
    splits: str | None = None,
    cutoff: float | None = None,
    steps: DeclaredSteps | None = None,
    predict_seconds: float | None = None,
    against: str | None = None,
    seed: int = 0,
    jobs: int | None = None,
) -> Result:
    """Cross-validate a selector, or score predictions.

    Parameters
    ----------
    scenario : Scenario, str or Path
        Anything that :func:`aslib_mip.load` takes.
    selector : str, Selector, regressor, DataFrame, mapping or Path
        A selector: a baseline's name, ``file.py:Class``, a :class:`Selector` or a scikit-learn regressor. Or
        predictions for the test instances: a DataFrame of scores (instances x algorithms, lower is better), a mapping
        from each instance to an algorithm, ranking or schedule, or a JSON, CSV, Parquet or xlsx file of either.
    measure : str, optional
        The measure to score. The default is the scenario's ranking measure.
    train_measure : str, optional
        The measure to train on. The default is ``measure``.
    portfolio : int, default=1
        Also score portfolios of 2 to this many algorithms.
    splits : str, optional
        The name of a split, ``random:N`` or ``none``. The default is ``official``.
    cutoff : float, optional
        Train and score at this shorter cutoff, as with :meth:`Scenario.with_cutoff`.
    steps : sequence of str or FeatureStep, optional
        For predictions, the feature steps that they were made from, which are charged. By default a JSON file is
        charged the steps that it lists, and other predictions the scenario's default steps.
    predict_seconds : float, optional
        For predictions, the CPU time that predicting for one instance takes. Without it, none is charged.
    against : str, optional
        A baseline to compare with in a paired test, by its published decisions. Where there are none, the name of a
        selector of the same call.
    seed : int, default=0
        The selector's ``random_state``.
    jobs : int, optional
        The number of processes, which does not change the result. The default is one per core for long evaluations.

    Returns
    -------
    Result
        The score, its comparison with the references, and the cost of each instance.
    """
    return evaluate_all(
        scenario,
        [selector],
        measure=measure,
        train_measure=train_measure,
        portfolio=portfolio,
        splits=splits,
        cutoff=cutoff,
        steps=steps,
        predict_seconds=predict_seconds,
        against=against,
        seed=seed,
        jobs=jobs,
    )[0]


def evaluate_all(
    scenario: Scenario | str | Path,
    selectors: Sequence[SelectorLike | Predictions] | None = None,
    *,
    measure: str | None = None,
    train_measure: str | None = None,
    portfolio: int = 1,
    splits: str | None = None,
    cutoff: float | None = None,
    steps: DeclaredSteps | None = None,
    predict_seconds: float | None = None,
    against: str | None = None,
    seed: int = 0,
    jobs: int | None = None,
) -> ResultList:
    """Evaluate several selectors on the same folds.

    Parameters
    ----------
    scenario : Scenario, str or Path
        Anything that :func:`aslib_mip.load` takes.
    selectors : sequence, optional
        Selectors or predictions, as in :func:`evaluate`. The default is the quick baselines that apply.
    measure : str, optional
        The measure to score. The default is the scenario's ranking measure.
    train_measure : str, optional
        The measure to train on. The default is ``measure``.
    portfolio : int, default=1
        Also score portfolios of 2 to this many algorithms.
    splits : str, optional
        The name of a split, ``random:N`` or ``none``. The default is ``official``.
    cutoff : float, optional
        Train and score at this shorter cutoff, as with :meth:`Scenario.with_cutoff`.
    steps : sequence of str or FeatureStep, optional
        The feature steps that predictions are charged for, as in :func:`evaluate`.
    predict_seconds : float, optional
        For predictions, the CPU time that predicting for one instance takes. Without it, none is charged.
    against : str, optional
        A baseline to compare with in a paired test, by its published decisions. Where there are none, the name of a
        selector of the same call.
    seed : int, default=0
        The selectors' ``random_state``.
    jobs : int, optional
        The number of processes, which does not change the results. The default is one per core for long evaluations.

    Returns
    -------
    ResultList
        A list with a result for each selector, in the same order.
    """
    if (steps, predict_seconds) != (None, None) and not any(map(is_predictions, selectors or ())):
        raise InputError(
            "steps= and predict_seconds= apply to predictions only; a selector declares its steps, and is timed"
        )
    split, original = splits or OFFICIAL, load(scenario)
    estimators = {
        position: create_selector(candidate)
        for position, candidate in enumerate(selectors or ())
        if not is_predictions(candidate) and not _is_oracle(candidate)
    }
    scenario = add_feature_steps(add_declared_steps(original, estimators.values(), jobs), steps or (), jobs)
    if cutoff is not None:
        scenario = scenario.with_cutoff(cutoff)
    # Without a named split, the predictions determine it, and with it the groups.
    unresolved, scenario = scenario, resolve_split(scenario, split)
    measure = scenario.metadata.resolve_measure_name(measure)
    train_measure = scenario.metadata.resolve_measure_name(train_measure or measure)

    @cache
    def get_scorer() -> Scorer:
        return Scorer(scenario, get_folds(scenario, split), split, measure, portfolio)

    scored: dict[int, tuple[Result, Scorer]] = {}
    learners: dict[int, Learner] = {}
    for position, candidate in enumerate(list_quick_baselines(get_scorer()) if selectors is None else selectors):
        if is_predictions(candidate):
            source = scenario if splits else unresolved
            parsed = read_predictions(candidate, source, splits, steps, predict_seconds)
            scored[position] = _score_predictions(source, get_predictions_name(candidate), parsed, measure, portfolio)
        elif _is_oracle(candidate):
            scored[position] = get_scorer().score_oracle(candidate), get_scorer()
        else:
            selector = estimators[position] if position in estimators else create_selector(candidate)
            # The single best is the reference, so it is always chosen by the measure that is scored.
            learner_measure = measure if type(selector) is SingleBest else train_measure
            learners[position] = Learner(get_selector_name(candidate, selector), selector, learner_measure, seed)

    comparer = Comparer(against, original, train_measure, is_shortened=scenario.metadata.original_cutoff is not None)
    if learners:
        names = [*(result.selector for result, _ in scored.values()), *(each.name for each in learners.values())]
        comparer.validate(get_scorer(), names)
        all_decisions = cross_validate(scenario, list(learners.values()), get_scorer().folds, jobs)
        for (position, learner), decisions in zip(learners.items(), all_decisions, strict=True):
            scored[position] = get_scorer().score(learner.name, decisions, learner.measure, seed), get_scorer()
    return ResultList(comparer.compare_all([scored[position] for position in sorted(scored)]))


def list_quick_baselines(scorer: Scorer) -> list[str]:
    """The names of the baselines that take seconds, as far as they apply to the scorer's scenario."""
    is_applicable = {
        "default": scorer.scenario.metadata.default_algorithm is not None,
        "single-best": True,
        "featureless": True,
        "random-forest": bool(scorer.scenario.metadata.default_steps),
        "seed-oracle": scorer.has_seed_oracle,
        "oracle": True,
    }
    return [name for name in is_applicable if is_applicable[name]]


def get_selector_name(reference: SelectorLike, selector: Selector) -> str:
    """The name in results of ``selector``, which was created from ``reference``."""
    if isinstance(reference, str):
        return reference.rpartition(":")[2]
    return type(selector.regressor if isinstance(selector, Regression) else selector).__name__


def _is_oracle(candidate: object) -> TypeGuard[str]:
    return isinstance(candidate, str) and candidate in ORACLES


def _score_predictions(
    scenario: Scenario, name: str, predictions: ParsedPredictions, measure: str, portfolio: int
) -> tuple[Result, Scorer]:
    folds, split, decisions = predictions
    if portfolio > 1 and any(each.ranking is None for each in decisions):
        raise InputError(
            f"{name}: portfolio={portfolio} needs rankings (the same steps, then algorithms without budgets), "
            "but these are schedules, which run on one core"
        )
    scorer = Scorer(scenario, folds, split, measure, portfolio)
    result = scorer.score(name, decisions)
    if lacks_prediction_time(scenario, decisions):
        logger.info(f"{name}: prediction time is not charged, since predict_seconds is not given.")
    return result, scorer
