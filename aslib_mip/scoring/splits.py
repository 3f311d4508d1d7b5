"""Partitions of instances into training and test sets."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from aslib_mip.scoring.costs import Indices

FOLD_COUNT = 10


class Fold(NamedTuple):
    """The indices of the training and test instances. The test instances of one ``pool`` are scored together."""

    train: Indices
    test: Indices
    pool: int = 0


def assign_folds(groups: Sequence[str], strata: Sequence[str]) -> Indices:
    """Assign each instance a fold from 0: ten folds of even size, or one per group if there are fewer groups.

    No group is divided, and the single-instance groups of each stratum are distributed evenly.
    """
    _, first_members, group_indices, sizes = np.unique(
        groups, return_index=True, return_inverse=True, return_counts=True
    )
    tie_breakers = np.random.RandomState(0).permutation(len(sizes))
    fold_sizes = np.zeros(min(FOLD_COUNT, len(sizes)), int)
    group_folds = np.empty(len(sizes), np.intp)
    for group in np.lexsort((tie_breakers, np.asarray(strata)[first_members], -sizes)):
        group_folds[group] = np.argmin(fold_sizes)
        fold_sizes[group_folds[group]] += sizes[group]
    return group_folds[group_indices]


def assign_inner_folds(groups: Sequence[str], fold_count: int) -> Indices:
    """Each training instance's fold from 0 to ``fold_count - 1``, which is at most 10. A fold holds whole groups."""
    return assign_folds(groups, [""] * len(groups)) % fold_count


def create_random_splits(instance_indices: Indices, count: int) -> list[Fold]:
    """The ZIB report's protocol: ``count`` independent 80/20 splits that ignore groups."""
    test_count = math.ceil(len(instance_indices) / 5)
    orders = (np.random.RandomState(repeat).permutation(instance_indices) for repeat in range(count))
    return [Fold(np.sort(order[test_count:]), np.sort(order[:test_count]), pool) for pool, order in enumerate(orders)]
