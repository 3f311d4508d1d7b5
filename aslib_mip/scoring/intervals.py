"""Intervals of a paired gain, by a Bayesian bootstrap (Rubin 1981) over groups of related instances.

A plain bootstrap is too narrow for few groups, because a small sample often lacks the rare instances on which two
selectors differ most. Each limit therefore gives a small random weight to one unobserved group that is as unfavorable
to it as the observed range of costs allows, as the Jeffreys interval does for a proportion.
"""

from functools import cache, lru_cache

import numpy as np
from scipy.special import gammaincinv

from aslib_mip.scoring.costs import Floats, Indices
from aslib_mip.scoring.measures import Measure, compute_relative_gain

MIN_GROUP_COUNT = 10
RESAMPLE_COUNT = 2000
# The expected weight of the unobserved group, where that of an observed one is 1. Both values are set by simulation.
UNOBSERVED_GROUP_WEIGHT = 0.15
UNOBSERVED_OUTLIER_WEIGHT = 0.5


def compute_gain_interval(
    costs: Floats, reference: Floats, groups: Indices, pools: Indices, measure: Measure, cutoff: float | None = None
) -> tuple[float, float] | None:
    """Compute the 95% interval of the relative gain of ``costs`` over ``reference``.

    Parameters
    ----------
    costs, reference : ndarray of shape (tests,)
        The paired costs of each test of an instance.
    groups : ndarray of int, shape (tests,)
        The unit that is resampled.
    pools : ndarray of int, shape (tests,)
        The gain is computed within each pool and then averaged. A named split has one, ``random:N`` has N.
    measure : Measure
        Aggregates costs to a score.
    cutoff : float, optional
        The cutoff of the runs. With it, a PAR10 interval allows for a timeout even if none was observed.

    Returns
    -------
    tuple of float or None
        The limits; None for fewer than 10 groups or an undefined gain. Identical costs give ``(0, 0)``.
    """
    groups = np.unique(groups, return_inverse=True)[1]
    if groups.max() + 1 < MIN_GROUP_COUNT or np.isnan(costs).all():
        return None
    if np.allclose(costs, reference, rtol=1e-12, atol=0):
        return None if np.isnan(compute_relative_gain(measure.score(costs), measure.score(reference))) else (0.0, 0.0)
    means, reference_means, total_weights = _resample_means(costs, reference, groups, pools, measure)

    group_means = [np.bincount(groups, measure.to_additive(side)) / np.bincount(groups) for side in (costs, reference)]
    best, worst, expected_weight = np.min(group_means), np.max(group_means), UNOBSERVED_GROUP_WEIGHT
    if cutoff is not None and (outlier_cost := measure.get_outlier_cost(cutoff)) is not None:
        worst, expected_weight = measure.to_additive(np.array([outlier_cost]))[0], UNOBSERVED_OUTLIER_WEIGHT
    weights = _compute_unobserved_weights(expected_weight)
    shares = weights / (weights + total_weights)

    def compute_limit(unobserved_cost: float, unobserved_reference: float, quantile: float) -> float:
        gains = _compute_gains(
            means + shares * (unobserved_cost - means),
            reference_means + shares * (unobserved_reference - reference_means),
            measure,
        )
        return float(np.quantile(gains, quantile))

    limits = compute_limit(worst, best, 0.025), compute_limit(best, worst, 0.975)
    return None if np.isnan(limits).any() else limits


def bootstrap_gains(costs: Floats, reference: Floats, groups: Indices, pools: Indices, measure: Measure) -> Floats:
    """The gain in each resample of the observed groups. Calls with the same ``groups`` use the same weights."""
    means, reference_means, _ = _resample_means(
        costs, reference, np.unique(groups, return_inverse=True)[1], pools, measure
    )
    return _compute_gains(means, reference_means, measure)


@cache
def _compute_unobserved_weights(expected_weight: float) -> Floats:
    """Evenly spaced quantiles of a gamma distribution, which have less noise than random draws from it."""
    return gammaincinv(expected_weight, (np.arange(RESAMPLE_COUNT) + 0.5) / RESAMPLE_COUNT)


def _resample_means(
    costs: Floats, reference: Floats, groups: Indices, pools: Indices, measure: Measure
) -> tuple[Floats, Floats, Floats]:
    """The weighted means of both additive costs as pools x resamples, and each resample's total weight."""
    shape = pools.max() + 1, groups.max() + 1
    cells = np.ravel_multi_index((pools, groups), shape)
    sums = [
        np.bincount(cells, values, shape[0] * shape[1]).reshape(shape)
        for values in (np.ones(len(costs)), measure.to_additive(costs), measure.to_additive(reference))
    ]
    weights, total_weights = _draw_group_weights(int(shape[1]))
    weighted_sizes, cost_sums, reference_sums = np.split(np.vstack(sums) @ weights, len(sums))
    return cost_sums / weighted_sizes, reference_sums / weighted_sizes, total_weights


@lru_cache(maxsize=1)
def _draw_group_weights(group_count: int) -> tuple[Floats, Floats]:
    """Groups x resamples, and each resample's sum. The stream of ``RandomState`` is fixed across NumPy versions."""
    weights = np.random.RandomState(0).standard_exponential((group_count, RESAMPLE_COUNT))
    return weights, weights.sum(axis=0)


def _compute_gains(means: Floats, reference_means: Floats, measure: Measure) -> Floats:
    """The gain of each resample, averaged over the pools in which it is defined."""
    gains = compute_relative_gain(measure.from_additive(means), measure.from_additive(reference_means))
    is_defined = np.isfinite(gains)
    defined_counts = np.where(is_defined.any(axis=0), is_defined.sum(axis=0), np.nan)
    return np.where(is_defined, gains, 0).sum(axis=0) / defined_counts
