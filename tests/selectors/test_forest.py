import numpy as np
from sklearn.tree import DecisionTreeRegressor

from aslib_mip.selectors.forest import CostSensitiveForest
from aslib_mip.selectors.voters import Voters


def test_predictions_match_the_majority_of_scikit_learn_trees():
    rng = np.random.RandomState(0)
    inputs, weights = rng.normal(size=(80, 8)), rng.random_sample(80)
    labels = (inputs[:, 0] + rng.normal(size=80) > 0).astype(float)
    rng = np.random.RandomState(3)
    samples = rng.multinomial(80, weights / weights.sum(), 9)
    trees = [DecisionTreeRegressor(max_features=4, random_state=rng).fit(inputs, labels, counts) for counts in samples]
    test_inputs = rng.normal(size=(300, 8))
    expected = np.mean([tree.predict(test_inputs) for tree in trees], axis=0) > 0.5
    voters = Voters([CostSensitiveForest(9, 3).fit(inputs, labels, weights)])
    assert (voters(test_inputs)[:, 0] == expected).all()
