"""Confidence intervals that hold for many entries at once.

A leader is picked after the scores are known, so among many equal entries it is significantly ahead of some in
ordinary paired tests. These intervals cover all differences together with probability 95% (Tukey's all-pairs method,
with an estimated covariance), and so remain valid for whichever entry leads.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import ndtr, stdtrit

from aslib_mip.scoring.costs import Floats
from aslib_mip.scoring.intervals import MIN_GROUP_COUNT
from aslib_mip.scoring.measures import Measure, compute_relative_gain

type Interval = tuple[float, float]

_DRAW_COUNT = 4000


@dataclass(frozen=True)
class GainEstimate:
    """A gain over the single best with its sampling error.

    ``deviations`` has one value per group of instances: the change in the gain when that group is left out, scaled
    so that the sum of squares is the jackknife variance. ``group_count`` determines the degrees of freedom.
    """

    gain: float
    deviations: pd.Series
    group_count: int


def estimate_gain(costs: Floats, reference_costs: Floats, groups: ArrayLike, measure: Measure) -> GainEstimate:
    """Estimate the gain of ``costs`` over ``reference_costs``. ``groups`` labels each instance's resampling unit."""
    additive_costs = pd.DataFrame(measure.to_additive(np.column_stack([costs, reference_costs])))
    by_group = additive_costs.groupby(np.asarray(groups))
    sums, sizes = by_group.sum(), by_group.size()
    means_without_group = (sums.sum() - sums).div(sizes.sum() - sizes, axis=0)
    gains_without_group = compute_relative_gain(*measure.from_additive(means_without_group.to_numpy()).T)
    deviations = (gains_without_group - gains_without_group.mean()) * np.sqrt(1 - 1 / len(sizes))
    gain = compute_relative_gain(measure.score(costs), measure.score(reference_costs))
    return GainEstimate(float(gain), pd.Series(deviations, sizes.index), len(sizes))


def average_estimates(estimates: Sequence[GainEstimate]) -> GainEstimate:
    """Average one selector's gains on several tracks. A group that occurs in several is left out of all at once."""
    deviations = pd.concat([estimate.deviations for estimate in estimates]).groupby(level=0).sum(skipna=False)
    return GainEstimate(
        float(np.mean([estimate.gain for estimate in estimates])),
        deviations / len(estimates),
        min(estimate.group_count for estimate in estimates),
    )


def compute_gain_intervals(estimates: Sequence[GainEstimate]) -> list[Interval] | None:
    """Compute simultaneous 95% intervals of the gains. Return None if they cannot be estimated."""
    deviations = _stack_deviations(estimates)
    if deviations is None:
        return None
    single_best = np.zeros((len(deviations), 1))
    critical_value = _compute_critical_value(deviations, single_best, estimates[0].group_count)
    return _create_intervals([estimate.gain for estimate in estimates], deviations, critical_value)


def compute_leader_intervals(estimates: Sequence[GainEstimate]) -> list[Interval] | None:
    """Compute simultaneous 95% intervals of each gain minus the first. Return None if they cannot be estimated."""
    deviations = _stack_deviations(estimates)
    if deviations is None:
        return None
    critical_value = _compute_critical_value(deviations, deviations, estimates[0].group_count)
    differences = [estimate.gain - estimates[0].gain for estimate in estimates]
    return _create_intervals(differences, deviations - deviations[:, :1], critical_value)


def _stack_deviations(estimates: Sequence[GainEstimate]) -> Floats | None:
    if not estimates or estimates[0].group_count < MIN_GROUP_COUNT:
        return None
    deviations = np.column_stack([estimate.deviations for estimate in estimates])
    return deviations if np.isfinite(deviations).all() else None


def _compute_critical_value(deviations: Floats, reference_deviations: Floats, group_count: int) -> float:
    """Compute the 95% quantile of the largest |t| over all differences of a column and a reference column."""
    noise = _draw_noise(len(deviations))
    draws, reference_draws = noise @ deviations, noise @ reference_deviations
    max_z_scores = np.zeros(_DRAW_COUNT)
    for column in range(reference_deviations.shape[1]):
        standard_errors = np.linalg.norm(deviations - reference_deviations[:, [column]], axis=0)
        z_scores = np.abs(draws - reference_draws[:, [column]]) / np.where(standard_errors > 0, standard_errors, np.inf)
        max_z_scores = np.maximum(max_z_scores, z_scores.max(axis=1))
    # The standard errors are estimated, so the normal quantile becomes the t quantile of the same tail probability.
    return float(-stdtrit(group_count - 1, ndtr(-np.quantile(max_z_scores, 0.95))))


@lru_cache(maxsize=1)
def _draw_noise(group_count: int) -> Floats:
    return np.random.RandomState(0).standard_normal((_DRAW_COUNT, group_count))


def _create_intervals(centers: Sequence[float], deviations: Floats, critical_value: float) -> list[Interval]:
    half_widths = (critical_value * np.linalg.norm(deviations, axis=0)).tolist()
    return [(center - width, center + width) for center, width in zip(centers, half_widths, strict=True)]
