import numpy as np
import pytest
from sklearn.base import clone
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

from aslib_mip.selectors.voters import Voters


@pytest.mark.parametrize(
    "classifier", [LogisticRegression(), SVC(), KNeighborsClassifier(4), DecisionTreeClassifier(max_depth=3)], ids=repr
)
def test_votes_match_scikit_learn(classifier):
    rng = np.random.RandomState(0)
    inputs, test_inputs = rng.normal(size=(60, 5)), rng.normal(size=(200, 5))
    labels = (inputs + rng.normal(size=inputs.shape) > 0).astype(float)
    subsets = [rng.permutation(60)[:count] for count in (60, 12, 40)]
    classifiers = [clone(classifier).fit(inputs[rows], labels[rows, index]) for index, rows in enumerate(subsets)]
    expected = np.column_stack([np.full(200, 0.5), *(each.predict(test_inputs) for each in classifiers)])
    np.testing.assert_array_equal(Voters([0.5, *classifiers])(test_inputs), expected)


def test_all_voters_may_be_constant():
    assert Voters([1.0, 0.0])(np.zeros((1, 3))).tolist() == [[1, 0]]
