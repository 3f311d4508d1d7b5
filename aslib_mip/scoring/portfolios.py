"""Rankings of algorithms, the portfolios that their first members form, and the references for both."""

import math
from functools import cache
from itertools import combinations

import numpy as np

from aslib_mip.scoring.costs import Floats, Indices, average_over_seeds
from aslib_mip.scoring.measures import Measure

Ranking = Indices
MAX_ENUMERATED_PORTFOLIOS = 4000  # every size of a portfolio of 14 algorithms has fewer
_BATCH_SIZE = 64


def rank_algorithms(scores: Floats) -> Ranking:
    """Sort each row's algorithm indices from the lowest score to the highest, with ties in index order.

    An infinite score excludes an algorithm: the first choice is repeated in its position.

    >>> rank_algorithms(np.array([[2.0, 1.0, np.inf]]))
    array([[1, 0, 1]])
    """
    ranking = np.argsort(scores, axis=1, kind="stable")
    return np.where(np.take_along_axis(scores, ranking, axis=1) == np.inf, ranking[:, :1], ranking)


def compute_portfolio_costs(member_costs: Floats) -> Floats:
    """From instances x members in rank order, the cost of running the first 1, 2, ... members in parallel."""
    return np.minimum.accumulate(member_costs, axis=1)


def find_single_best(costs: Floats, measure: Measure) -> int:
    """The index of the algorithm with the best score on ``costs``, which is instances x algorithms."""
    return int(np.argmin(measure.score(costs)))


def find_best_portfolios(costs: Floats, measure: Measure, max_size: int) -> list[list[int]]:
    """For each size from 1 to ``max_size``, the fixed set of algorithms with the best score on ``costs``.

    The search is exhaustive up to 4,000 candidates of a size. Beyond that it adds the best algorithm to the best
    portfolio of the previous size.
    """
    algorithm_costs = np.ascontiguousarray(measure.to_additive(costs).T)
    algorithms = range(len(algorithm_costs))
    portfolios = [[find_single_best(costs, measure)]]
    for size in range(2, max_size + 1):
        if math.comb(len(algorithms), size) <= MAX_ENUMERATED_PORTFOLIOS:
            candidates = _list_subsets(len(algorithms), size)
        else:
            candidates = np.array([[*portfolios[-1], added] for added in algorithms if added not in portfolios[-1]])
        portfolios.append(candidates[np.argmin(_sum_portfolio_costs(algorithm_costs, candidates))].tolist())
    return portfolios


@cache
def _list_subsets(count: int, size: int) -> Indices:
    return np.array(list(combinations(range(count), size)))


def _sum_portfolio_costs(algorithm_costs: Floats, candidates: Indices) -> Floats:
    """The total cost of each row of ``candidates``. ``algorithm_costs`` is algorithms x instances."""
    totals = []
    for batch in np.split(candidates, range(_BATCH_SIZE, len(candidates), _BATCH_SIZE)):
        costs = algorithm_costs[batch[:, 0]]
        for members in batch.T[1:]:
            np.minimum(costs, algorithm_costs[members], out=costs)
        totals.append(costs.sum(axis=1))
    return np.concatenate(totals)


def compute_greedy_order(additive_costs: Floats, weights: Floats) -> list[int]:
    """Order all algorithms so that each lowers the weighted cost of the portfolio before it most."""
    order: list[int] = []
    remaining = np.argsort(weights @ additive_costs, kind="stable").tolist()
    portfolio_costs = np.full(len(additive_costs), np.inf)
    while remaining:
        totals = weights @ np.minimum(additive_costs[:, remaining], portfolio_costs[:, None])
        order.append(remaining.pop(int(np.argmin(totals))))
        portfolio_costs = np.minimum(portfolio_costs, additive_costs[:, order[-1]])
    return order


def compute_seed_oracle_rankings(costs: Floats) -> Ranking:
    """From the costs of instances x algorithms x seeds: for each seed, the ranking by the other seeds."""
    present = ~np.isnan(costs)
    rankings = np.empty(costs.shape, np.intp)
    for seed in range(costs.shape[2]):
        others = present.copy()
        others[:, :, seed] = present[:, :, seed] & (present.sum(axis=2) == 1)  # a single run stands for all seeds
        rankings[:, :, seed] = rank_algorithms(average_over_seeds(np.where(others, costs, np.nan)))
    return rankings


def compute_seed_oracle_member_costs(costs: Floats, rankings: Ranking) -> Floats:
    """The cost of the seed-oracle's first, second, ... choice on the held-out seed, averaged over seeds."""
    absent = np.isnan(costs)
    chosen = np.take_along_axis(np.where(absent, average_over_seeds(costs)[:, :, None], costs), rankings, axis=1)
    return average_over_seeds(np.where(absent.all(axis=1, keepdims=True), np.nan, chosen))
