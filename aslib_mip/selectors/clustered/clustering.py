"""Cluster centers by k-means, or by g-means (Hamerly and Elkan 2004), which also determines their number."""

import numpy as np
from scipy.special import log_ndtr
lazy from scipy.spatial.distance import cdist
lazy from sklearn.cluster import KMeans

from aslib_mip.scoring.costs import Floats, Indices

# Song et al. 2023, section 4.1.3.
_MIN_CLUSTER_SIZE = 5
_MAX_DEPTH = 6
_CRITICAL_VALUE = 1.8692  # Hamerly and Elkan's, for a significance level of 0.0001


def find_nearest_centers(points: Floats, centers: Floats) -> Indices:
    return cdist(points, centers).argmin(axis=1)


def fit_k_means(points: Floats, cluster_count: int, seed: int) -> Floats:
    """Return ``cluster_count`` centers, or fewer if there are fewer distinct points."""
    cluster_count = min(cluster_count, len(np.unique(points, axis=0)))
    return KMeans(cluster_count, n_init=10, random_state=seed).fit(points).cluster_centers_


def fit_g_means(points: Floats, seed: int, depth: int = 0) -> Floats:
    """Return the centers after bisecting recursively while a cluster is not Gaussian along the axis of its split."""
    point_count = len(points)
    if depth < _MAX_DEPTH and point_count >= 2 * _MIN_CLUSTER_SIZE:
        centers = fit_k_means(points, 2, seed)
        labels = find_nearest_centers(points, centers)
        if np.bincount(labels, minlength=2).min() >= _MIN_CLUSTER_SIZE:
            correction = 1 + 4 / point_count - 25 / point_count**2
            if correction * compute_anderson_darling(points @ (centers[0] - centers[1])) > _CRITICAL_VALUE:
                return np.vstack([fit_g_means(points[labels == label], seed, depth + 1) for label in (0, 1)])
    return points.mean(axis=0, keepdims=True)


def compute_anderson_darling(values: Floats) -> float:
    """Compute the statistic A^2 against a normal distribution with the sample's mean and variance."""
    count = len(values)
    z_scores = np.sort(values - values.mean()) / values.std(ddof=1)
    weights = 2 * np.arange(1, count + 1) - 1
    return float(-count - np.mean(weights * (log_ndtr(z_scores) + log_ndtr(-z_scores[::-1]))))
