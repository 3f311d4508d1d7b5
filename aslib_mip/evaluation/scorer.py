"""Scores decisions against a scenario's runs."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain

import numpy as np
import pandas as pd

from aslib_mip.evaluation.decision_costs import DecisionCosts, remove_steps
from aslib_mip.evaluation.decisions import Decisions
from aslib_mip.evaluation.references import References, compute_references
from aslib_mip.evaluation.result import Result
from aslib_mip.scenario import Scenario
from aslib_mip.scenario.costs import compute_prediction_charge
from aslib_mip.scenario.splits import IN_SAMPLE, describe_split, get_split_groups
from aslib_mip.scenario.views import get_test_cutoff
from aslib_mip.scoring import portfolios
from aslib_mip.scoring.costs import Floats
from aslib_mip.scoring.intervals import compute_gain_interval
from aslib_mip.scoring.measures import Measure, Par10Measure, TimeMeasure, compute_relative_gain, divide_or_nan
from aslib_mip.scoring.splits import Fold
from aslib_mip.utils.errors import InputError

# From a measure's name to the costs of one selector, as tests x portfolio sizes.
type CostFunction = Callable[[str], Floats]


class Scorer:
    """Scores any decisions on one scenario, split and measure.

    Arrays have a row for each *test*: the test instances of the first fold, then those of the second, and so on.
    Scores and their ratios are computed within each pool of folds, and then averaged over the pools.
    """

    def __init__(
        self,
        scenario: Scenario,
        folds: Sequence[Fold],
        splits: str,
        measure: str | None = None,
        portfolio: int = 1,
        references: References | None = None,
    ) -> None:
        algorithms, default = scenario.algorithms, scenario.metadata.default_algorithm
        if not 1 <= portfolio <= len(algorithms):
            raise InputError(f"portfolio must be between 1 and {len(algorithms)}, got {portfolio}")
        self.scenario, self.folds, self.splits, self.max_size = scenario, folds, splits, portfolio
        self.measure_name = scenario.metadata.resolve_measure_name(measure)
        self.measure = scenario.get_measure(self.measure_name)
        self.cutoff = get_test_cutoff(scenario, folds[0])
        self.question = describe_split(scenario, splits)

        test_counts = [len(fold.test) for fold in folds]
        self.test_indices = np.concatenate([fold.test for fold in folds])
        self.fold_numbers = np.repeat(np.arange(1, len(folds) + 1), test_counts)
        self.pools = np.repeat([fold.pool for fold in folds], test_counts)
        self.groups = pd.factorize(get_split_groups(scenario, splits))[0][self.test_indices]

        self._decision_costs = DecisionCosts(scenario, folds, portfolio)
        self._algorithm_costs = self._decision_costs.get_algorithm_costs(self.measure_name, (), 0)
        self._default_algorithm = algorithms.index(default) if default else None
        self._repeated_scorers = {1: self}
        self.references = references or compute_references(
            self._algorithm_costs, folds, self.measure, portfolio, self._default_algorithm
        )

    @property
    def can_score_schedules(self) -> bool:
        """Whether the measure is defined for schedules: runtime, or an integral of trajectories."""
        return self.measure.is_runtime or (self.measure.is_integral and self.scenario.metadata.has_trajectories)

    @property
    def has_seed_oracle(self) -> bool:
        """Whether every test instance has at least two seeds."""
        seed_counts = self.scenario.run_arrays.present[self.test_indices].any(axis=1).sum(axis=1)
        return bool(seed_counts.min() > 1)

    def score(
        self, name: str, decisions: Sequence[Decisions], train_measure: str | None = None, seed: int = 0
    ) -> Result:
        """Score a selector, given its decisions for each fold."""
        if not self.can_score_schedules:
            if any(each.ranking is None for each in decisions):
                raise InputError(
                    f"{name}: schedules can be scored on time, or on an integral with trajectories, "
                    f"but not on {self.measure_name} of {self.scenario.label}"
                )
            decisions = [replace(each, schedules=None) for each in decisions]
        stated_seconds = [each.predict_seconds for each in decisions]
        predict_seconds = None if None in stated_seconds else _average_defined(stated_seconds)
        delay = compute_prediction_charge(self.scenario, predict_seconds)
        compute_costs = partial(self._decision_costs.compute_costs, decisions, delay=delay)
        free_costs = self._decision_costs.compute_costs([remove_steps(each) for each in decisions], self.measure_name)
        return replace(
            self._create_result(name, compute_costs, free_costs[:, 0]),
            train_measure=train_measure or self.measure_name,
            seed=seed,
            steps=self._decision_costs.list_steps(decisions),
            feature_seconds=float(self._decision_costs.compute_step_seconds(decisions).mean()),
            train_seconds=_average_defined([each.train_seconds for each in decisions]),
            predict_seconds=predict_seconds,
            charged_predict_seconds=delay,
        )

    def score_seeds(self, name: str, decisions_by_seed: Sequence[Sequence[Decisions]]) -> Result:
        """Score a selector's decisions under several of its seeds, on a named split. Gains are averaged over them."""
        result = self._get_repeated_scorer(len(decisions_by_seed)).score(name, list(chain(*decisions_by_seed)))
        return replace(result, seed_count=len(decisions_by_seed))

    def average_seed_costs(self, result: Result) -> Floats:
        """Each test's cost, averaged over the selector's seeds on the scale of the score."""
        return self.measure.score(result.costs["cost"].to_numpy().reshape(result.seed_count, -1), axis=0)

    def compare(self, result: Result, reference: Result) -> Result:
        """Add to ``result`` its gain over ``reference``, with the paired interval."""
        costs, reference_costs = self.average_seed_costs(result), self.average_seed_costs(reference)
        return replace(
            result,
            reference=reference.selector,
            over_reference=self.compute_gain(costs, reference_costs),
            reference_interval=self.compute_interval(costs, reference_costs),
        )

    def score_oracle(self, name: str) -> Result:
        """Score ``oracle`` or ``seed-oracle``. Each chooses by this scorer's measure, and pays for no features."""
        if name == "oracle":
            ranking = portfolios.rank_algorithms(self._algorithm_costs)
            return self.score(name, [Decisions([], ranking[fold.test]) for fold in self.folds])
        if not self.has_seed_oracle:
            raise InputError(f"seed-oracle needs two seeds or more, and {self.scenario.label} has one")
        rankings = portfolios.compute_seed_oracle_rankings(self.scenario.compute_seed_costs(self.measure_name))

        def compute_costs(measure_name: str) -> Floats:
            seed_costs = self.scenario.compute_seed_costs(measure_name)
            member_costs = portfolios.compute_seed_oracle_member_costs(seed_costs, rankings[:, : self.max_size])
            return portfolios.compute_portfolio_costs(member_costs[self.test_indices])

        return self._create_result(name, compute_costs, compute_costs(self.measure_name)[:, 0])

    def score_fixed_choices(self) -> list[Result]:
        """Score ``single-best`` and, if there is one, ``default``, without running them as selectors."""
        choices = {"single-best": self.references.single_best_algorithms}
        if self._default_algorithm is not None:
            choices["default"] = [self._default_algorithm] * len(self.folds)
        return [self.score(name, self._choose_in_each_fold(algorithms)) for name, algorithms in choices.items()]

    def compute_gain(self, costs: Floats, reference: Floats) -> float | None:
        """1 - score / reference score, from the costs of each test; None if it is undefined."""
        return _average_defined(compute_relative_gain(self._score_pools(costs), self._score_pools(reference)))

    def compute_interval(self, costs: Floats, reference: Floats) -> tuple[float, float] | None:
        """The 95% interval of :meth:`compute_gain`."""
        return compute_gain_interval(costs, reference, self.groups, self.pools, self.measure, self.cutoff)

    def _get_repeated_scorer(self, count: int) -> Scorer:
        """A scorer that has these folds ``count`` times, each time as a pool of their own."""
        if count not in self._repeated_scorers:
            folds = [fold._replace(pool=pool) for pool in range(count) for fold in self.folds]
            self._repeated_scorers[count] = Scorer(
                self.scenario, folds, self.splits, self.measure_name, self.max_size, self.references.repeat(count)
            )
        return self._repeated_scorers[count]

    def _choose_in_each_fold(self, algorithms: Sequence[int]) -> list[Decisions]:
        return [
            Decisions([], np.full((len(fold.test), self.max_size), algorithm))
            for fold, algorithm in zip(self.folds, algorithms, strict=True)
        ]

    def _create_result(self, name: str, compute_costs: CostFunction, free_costs: Floats) -> Result:
        """The result of a selector without steps or timings. ``free_costs`` are its costs if features were free."""
        references = self.references
        costs_by_size = list(compute_costs(self.measure_name).T)
        costs = costs_by_size[0]
        over_default = [self.compute_gain(each, references.default) for each in costs_by_size]
        over_single_best = [self.compute_gain(each, references.single_best) for each in costs_by_size]
        over_best_fixed = list(map(self.compute_gain, costs_by_size, references.best_fixed.T, strict=True))
        intervals = list(map(self.compute_interval, costs_by_size, references.best_fixed.T, strict=True))
        scores, best_scores, oracle_scores = map(self._score_pools, (costs, references.single_best, references.oracle))
        cost_columns = {
            "fold": self.fold_numbers,
            "cost": costs,
            "single_best": references.single_best,
            "oracle": references.oracle,
            "default": references.default,
        }
        return Result(
            scenario=self.scenario.name,
            scenario_version=self.scenario.metadata.version,
            selector=name,
            measure=self.measure_name,
            train_measure=self.measure_name,
            splits=self.splits,
            question=self.question,
            in_sample=self.splits == IN_SAMPLE,
            cutoff=self.cutoff,
            original_cutoff=self.scenario.metadata.original_cutoff,
            n_instances=len(np.unique(self.test_indices)),
            score=self.measure.sign * float(scores.mean()),
            sgm=self._compute_sgm(costs, compute_costs),
            par10=self._compute_par10(costs, compute_costs),
            improvement=over_default[0],
            over_single_best=over_single_best[0],
            interval=intervals[0],
            gap_closed=_average_defined(divide_or_nan(best_scores - scores, best_scores - oracle_scores)),
            portfolio=over_default,
            portfolio_over_single_best=over_single_best,
            portfolio_over_best_fixed=over_best_fixed,
            portfolio_intervals=intervals,
            score_without_feature_cost=self.measure.sign * float(self._score_pools(free_costs).mean()),
            over_single_best_without_feature_cost=self.compute_gain(free_costs, references.single_best),
            costs=pd.DataFrame(cost_columns, self.scenario.features.index[self.test_indices]),
        )

    def _compute_sgm(self, costs: Floats, compute_costs: CostFunction) -> float | None:
        """The SGM to show beside the score: the score itself, that of time for PAR10, or that of the qualities."""
        if self.measure.is_geometric:
            return _average_defined(self._score_pools(costs))
        if self.measure.is_runtime:
            return self._score_in_measure("time", compute_costs)
        qualities, geometric = self.measure.sign * costs, TimeMeasure(column="", shift=self.measure.shift)
        return _average_defined(self._score_pools(qualities, geometric)) if qualities.min() > -geometric.shift else None

    def _compute_par10(self, costs: Floats, compute_costs: CostFunction) -> float | None:
        """The PAR10 to show beside the score. A quality has none."""
        if isinstance(self.measure, Par10Measure):
            return _average_defined(self._score_pools(costs))
        return self._score_in_measure("par10", compute_costs) if self.measure.charges_steps else None

    def _score_in_measure(self, measure_name: str, compute_costs: CostFunction) -> float | None:
        """The score of the same decisions in another measure; None if the scenario lacks it."""
        if (measure := self.scenario.metadata.measures.get(measure_name)) is None:
            return None
        return _average_defined(self._score_pools(compute_costs(measure_name)[:, 0], measure))

    def _score_pools(self, costs: Floats, measure: Measure | None = None) -> Floats:
        """The score of each pool, from the cost of each test."""
        measure = measure or self.measure
        return measure.from_additive(np.bincount(self.pools, measure.to_additive(costs)) / np.bincount(self.pools))


def _average_defined(values: Sequence[float | None] | Floats) -> float | None:
    """The mean of the values that are neither None nor NaN; None if there are none."""
    array = np.asarray(values, float)
    return None if np.isnan(array).all() else float(np.nanmean(array))
