import numpy as np
import pytest
from sklearn.ensemble import AdaBoostRegressor, ExtraTreesRegressor, RandomForestRegressor
from sklearn.multioutput import MultiOutputRegressor

from aslib_mip.selectors.bagging import BaggedTrees, compute_feature_importances
from aslib_mip.selectors.trees import pack_regressor


@pytest.mark.parametrize(
    "regressor",
    [
        RandomForestRegressor(30, random_state=0),
        ExtraTreesRegressor(30, min_samples_leaf=2, random_state=0),
        MultiOutputRegressor(AdaBoostRegressor(RandomForestRegressor(3), n_estimators=5, random_state=0)),
    ],
    ids=["forest", "extra trees", "boosted"],
)
def test_packed_predictions_match_scikit_learn(regressor):
    rng = np.random.RandomState(0)
    inputs, test_inputs = rng.normal(size=(60, 5)).round(1), rng.normal(size=(3000, 5)).round(2)
    targets = np.column_stack([inputs[:, 0] + rng.normal(size=60), inputs[:, 1], np.ones(60)])
    predictor = pack_regressor(regressor.fit(inputs, targets))
    assert predictor != regressor.predict
    np.testing.assert_array_equal(predictor(test_inputs), regressor.predict(test_inputs))


@pytest.mark.parametrize("output_count", [1, 3])
def test_bagged_trees_are_those_of_scikit_learns_forest(output_count):
    rng = np.random.RandomState(0)
    inputs, targets, test_inputs = (
        rng.normal(size=(60, 9)),
        rng.normal(size=(60, output_count)),
        rng.normal(size=(99, 9)),
    )
    expected = RandomForestRegressor(20, max_features=1 / 3, random_state=4).fit(inputs, targets.squeeze())
    forest = BaggedTrees(20, 1 / 3, 4).fit(inputs, targets)
    np.testing.assert_array_equal(pack_regressor(forest)(test_inputs).squeeze(), expected.predict(test_inputs))
    np.testing.assert_allclose(compute_feature_importances(forest.estimators_), expected.feature_importances_)
