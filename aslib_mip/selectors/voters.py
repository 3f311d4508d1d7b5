"""Evaluates all of Hydra's binary classifiers at once."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator
lazy from scipy.spatial.distance import cdist
lazy from sklearn.linear_model import LogisticRegression
lazy from sklearn.neighbors import KNeighborsClassifier
lazy from sklearn.svm import SVC
lazy from sklearn.tree import DecisionTreeClassifier

from aslib_mip.scoring.costs import Floats, Indices
from aslib_mip.selectors.forest import CostSensitiveForest
from aslib_mip.selectors.trees import PackedTrees, Predictor


class Voters:
    """Maps inputs to votes, as rows x voters. A voter is a constant, or a fitted classifier of the labels 0 and 1.

    All classifiers have the same class.
    """

    def __init__(self, voters: Sequence[BaseEstimator | float]) -> None:
        self._constants = np.array([voter if isinstance(voter, float) else np.nan for voter in voters])
        classifiers = [voter for voter in voters if not isinstance(voter, float)]
        self._predict: Predictor | None = (
            _PREDICTORS[type(classifiers[0]).__name__](classifiers) if classifiers else None
        )

    def __call__(self, inputs: Floats) -> Floats:
        votes = np.tile(self._constants, (len(inputs), 1))
        if self._predict:
            votes[:, np.isnan(self._constants)] = self._predict(inputs)
        return votes


class _ForestVotes:
    def __init__(self, forests: Sequence[CostSensitiveForest]) -> None:
        self._trees = PackedTrees.concatenate([forest.get_trees() for forest in forests])
        self._forest_count = len(forests)

    def __call__(self, inputs: Floats) -> np.ndarray:
        return self._trees.predict_means(inputs, self._forest_count)[:, :, 0] > 0.5


class _TreeVotes:
    def __init__(self, classifiers: Sequence[DecisionTreeClassifier]) -> None:
        self._trees = PackedTrees.from_estimators(classifiers)
        self._labels = self._trees.values.argmax(axis=1)

    def __call__(self, inputs: Floats) -> np.ndarray:
        return self._labels[self._trees.find_leaves(inputs)]


class _LogisticVotes:
    def __init__(self, classifiers: Sequence[LogisticRegression]) -> None:
        self._coefficients = np.vstack([classifier.coef_ for classifier in classifiers]).T
        self._intercepts = np.concatenate([classifier.intercept_ for classifier in classifiers])

    def __call__(self, inputs: Floats) -> np.ndarray:
        return inputs @ self._coefficients + self._intercepts > 0


class _SupportVectorVotes:
    def __init__(self, classifiers: Sequence[SVC]) -> None:
        vectors = [classifier.support_vectors_ for classifier in classifiers]
        counts = [len(each) for each in vectors]
        self._points, self._point_indices = _deduplicate_rows(vectors)
        self._offsets = np.cumsum(counts) - counts
        self._gammas = np.repeat([classifier._gamma for classifier in classifiers], counts)
        self._coefficients = np.concatenate([classifier.dual_coef_[0] for classifier in classifiers])
        self._intercepts = np.concatenate([classifier.intercept_ for classifier in classifiers])

    def __call__(self, inputs: Floats) -> np.ndarray:
        return np.array([self._vote(distances) for distances in cdist(inputs, self._points, "sqeuclidean")])

    def _vote(self, squared_distances: Floats) -> np.ndarray:
        terms = self._coefficients * np.exp(-self._gammas * squared_distances[self._point_indices])
        return np.add.reduceat(terms, self._offsets) + self._intercepts >= 0


class _NeighborVotes:
    def __init__(self, classifiers: Sequence[KNeighborsClassifier]) -> None:
        counts = np.array([classifier.n_samples_fit_ for classifier in classifiers])
        self._points, point_indices = _deduplicate_rows([classifier._fit_X for classifier in classifiers])
        # Each classifier is a row, which is padded with an index past the last point.
        is_used = np.arange(counts.max()) < counts[:, None]
        self._point_indices, self._labels = np.full(is_used.shape, len(self._points)), np.zeros(is_used.shape)
        self._point_indices[is_used] = point_indices
        self._labels[is_used] = np.concatenate([classifier._y for classifier in classifiers])
        self._neighbor_counts = np.array([classifier.n_neighbors for classifier in classifiers])

    def __call__(self, inputs: Floats) -> np.ndarray:
        return np.array([self._vote(distances) for distances in cdist(inputs, self._points, "sqeuclidean")])

    def _vote(self, point_distances: Floats) -> np.ndarray:
        distances = np.append(point_distances, np.inf)[self._point_indices]
        rows, label_sums = np.arange(len(distances)), np.zeros(len(distances))
        for rank in range(self._neighbor_counts.max()):
            nearest = distances.argmin(axis=1)
            label_sums += self._labels[rows, nearest] * (rank < self._neighbor_counts)
            distances[rows, nearest] = np.inf
        return 2 * label_sums > self._neighbor_counts


def _deduplicate_rows(matrices: Sequence[Floats]) -> tuple[Floats, Indices]:
    """Return the distinct rows of ``matrices``, and the index among them of each row of their concatenation."""
    indices_by_row: dict[bytes, int] = {}
    indices = [indices_by_row.setdefault(row.tobytes(), len(indices_by_row)) for each in matrices for row in each]
    return np.array([np.frombuffer(row) for row in indices_by_row]), np.array(indices)


_PREDICTORS: dict[str, Callable[[Any], Predictor]] = {
    "CostSensitiveForest": _ForestVotes,
    "DecisionTreeClassifier": _TreeVotes,
    "LogisticRegression": _LogisticVotes,
    "SVC": _SupportVectorVotes,
    "KNeighborsClassifier": _NeighborVotes,
}
