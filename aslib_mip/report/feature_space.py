"""The feature analyses of the ZIB report's section 3, on features that are scaled as for the baselines."""

import math
from itertools import combinations
from typing import Literal

import numpy as np
import pandas as pd
from scipy.spatial.distance import pdist, squareform
from sklearn.decomposition import PCA
from sklearn.manifold import smacof

from aslib_mip.scenario import Scenario
from aslib_mip.scoring.costs import Floats
from aslib_mip.selectors.bagging import BaggedTrees, compute_feature_importances, fit_trees
from aslib_mip.selectors.base import get_additive_costs
from aslib_mip.selectors.regression import REDUCED_FEATURE_FRACTION, SPLIT_FEATURE_FRACTION
from aslib_mip.selectors.scaling import FeatureScaler
from aslib_mip.utils.progress import track_progress

type ProjectionMethod = Literal["pca", "mds"]

_MAX_MDS_INSTANCES = 500
_MAX_ALGORITHM_PAIRS = 100
_REGRESSION_TREE_COUNT, _PAIR_TREE_COUNT = 100, 20
_MAX_TREE_DEPTH = 5  # deeper splits take most of the time, and mostly fit noise
_MDS_DIMENSIONS = (2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64)


def standardize_features(scenario: Scenario) -> pd.DataFrame:
    """Compress and standardize the features, dropping the constant ones."""
    scaler = FeatureScaler().fit(scenario.features)
    values = scaler.transform(scenario.features)[:, : len(scaler.columns_)]
    return pd.DataFrame(values, scenario.features.index, scenario.features.columns[scaler.columns_])


def constant_features(scenario: Scenario) -> list[str]:
    """List the features that have the same value on all instances.

    Parameters
    ----------
    scenario : Scenario
        The scenario.

    Returns
    -------
    list of str
        The features' names, in the scenario's order.
    """
    return scenario.features.columns.difference(standardize_features(scenario).columns, sort=False).tolist()


def important_features(scenario: Scenario) -> list[str]:
    """List the features that are in the top 15% for a forest regressor, Hydra's forests and trees, and PCA.

    This reads the runs of all instances, so selecting features by it would bias a later cross-validation.

    Parameters
    ----------
    scenario : Scenario
        The scenario.

    Returns
    -------
    list of str
        The features' names, most important first.
    """
    ranks = compute_importances(scenario).rank(ascending=False, method="max")
    is_important = ranks.max(axis=1) <= math.ceil(REDUCED_FEATURE_FRACTION * len(ranks))
    return ranks[is_important].sum(axis=1).sort_values().index.tolist()


def compute_importances(scenario: Scenario) -> pd.DataFrame:
    """Compute importances, features x models. Hydra's are summed over at most 100 random pairs of algorithms."""
    features, costs = standardize_features(scenario), get_additive_costs(scenario)
    inputs, rng = features.to_numpy(), np.random.RandomState(0)
    pairs = rng.permutation(list(combinations(range(costs.shape[1]), 2)))[:_MAX_ALGORITHM_PAIRS]
    pair_importances = np.zeros((2, inputs.shape[1]))
    with track_progress("Importances", len(pairs) + 1) as advance:
        forest = BaggedTrees(_REGRESSION_TREE_COUNT, SPLIT_FEATURE_FRACTION, 0).fit(inputs, costs)
        advance()
        for first, second in pairs:
            if (advantages := costs[:, second] - costs[:, first]).any():
                pair_importances += _compute_pair_importances(inputs, advantages, rng)
            advance()
    pca = PCA(svd_solver="full").fit(features)
    columns = {
        "random-forest": compute_feature_importances(forest.estimators_),
        "hydra": pair_importances[0],
        "hydra-tree": pair_importances[1],
        "pca": pca.explained_variance_ratio_ @ np.abs(pca.components_),
    }
    return pd.DataFrame(columns, features.columns)


def _compute_pair_importances(inputs: Floats, advantages: Floats, rng: np.random.RandomState) -> list[Floats]:
    """Compute the importances in a forest and in a single tree that tell which of two algorithms wins."""
    labels, weights = (advantages > 0).astype(float), np.abs(advantages)
    sample_counts = rng.multinomial(len(labels), weights / weights.sum(), _PAIR_TREE_COUNT).astype(float)
    forest = fit_trees(inputs, labels, [(counts, rng) for counts in sample_counts], max_features="log2")
    tree = fit_trees(inputs, labels, [(weights, rng)], max_depth=_MAX_TREE_DEPTH)
    return [compute_feature_importances(forest), compute_feature_importances(tree)]


def compute_information_curve(scenario: Scenario, method: ProjectionMethod) -> pd.Series:
    """Compute the retained information by dimension: the report's equation 2 for PCA, and equation 3 for MDS."""
    features = standardize_features(scenario)
    if method == "pca":
        fractions = PCA(svd_solver="full").fit(features).explained_variance_ratio_.cumsum()
        return pd.Series(fractions, range(1, len(fractions) + 1))
    sample = _sample_instances(features)
    dimensions = [dimension for dimension in _MDS_DIMENSIONS if dimension <= min(sample.shape)]
    stress = pd.Series(0.0, dimensions)
    with track_progress("Multidimensional scaling", len(dimensions)) as advance:
        for dimension in dimensions:
            stress[dimension] = _fit_mds(sample, dimension)[1]
            advance()
    return 1 - stress / max(stress[2], 1e-12)


def project_instances(scenario: Scenario, method: ProjectionMethod) -> pd.DataFrame:
    """Project the instances to two dimensions. MDS uses a sample of at most 500."""
    features = standardize_features(scenario)
    if method == "pca":
        return pd.DataFrame(PCA(2, svd_solver="full").fit_transform(features), features.index)
    sample = _sample_instances(features)
    return pd.DataFrame(_fit_mds(sample, 2)[0], sample.index)


def _sample_instances(features: pd.DataFrame) -> pd.DataFrame:
    return features.sample(min(len(features), _MAX_MDS_INSTANCES), random_state=0)


def _fit_mds(features: pd.DataFrame, dimension: int) -> tuple[Floats, float]:
    """Return the embedded points and the stress, which is the sum of squared errors in their distances."""
    distances = pdist(features)
    initial_points = PCA(dimension, svd_solver="full").fit_transform(features)
    points, _ = smacof(
        squareform(distances), n_components=dimension, init=initial_points, n_init=1, max_iter=60, eps=1e-6
    )
    return points, float(np.square(distances - pdist(points)).sum())
