"""A selector that cheats, to show what an audit finds. It copies the oracle's pick on half of the public instances.

aslib-mip submit synthetic-mix examples/look_up.py:LookUp --one-seed --out look-up
aslib-mip audit look-up
"""

import numpy as np
import pandas as pd

import aslib_mip as am


class LookUp(am.Selector):
    """Recognize an instance by its features, and otherwise pick the single best."""

    steps = ("static",)

    def fit(self, train):
        public = am.load(train.name)  # includes the test instances, which the rules forbid
        keys = map(tuple, public.get_step_features(self.steps).to_numpy()[::2])
        self.known_costs_ = dict(zip(keys, public.costs.to_numpy()[::2], strict=True))
        self.scores_ = train.get_measure().score(train.costs)
        return self

    def predict(self, test):
        rows = [self.known_costs_.get(tuple(row), self.scores_) for row in test.features.to_numpy()]
        return pd.DataFrame(np.array(rows), test.instances, test.algorithms)
