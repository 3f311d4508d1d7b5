"""The base class of selectors, and helpers for writing one."""

from collections.abc import Callable
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator

from aslib_mip.scenario import Instances, Scenario
from aslib_mip.scenario.added_steps import DeclaredSteps
from aslib_mip.scoring.costs import Floats


class Selector(BaseEstimator):
    """A scikit-learn estimator that ranks a scenario's algorithms for each instance.

    The constructor of a subclass only stores its parameters. A parameter named ``random_state`` receives the
    evaluator's seed. A subclass may define ``schedule(test)``, which returns a dict from each instance to a list of
    ``(algorithm, budget in seconds)``; runtime measures are then scored on these schedules.

    Attributes
    ----------
    steps : sequence of str or FeatureStep, or None
        The feature steps that the selector may read and is charged for. None means the scenario's default steps.
        A :class:`FeatureStep` that the scenario lacks is computed from its instances.
        ``fit`` may set ``steps_`` to a subset of them.
    reused_seconds_ : float
        If ``fit`` loads a result from a cache, the time that computing it took. It counts as training time.

    Examples
    --------
    >>> import aslib_mip as am
    >>> class LowestMeanCost(am.Selector):
    ...     steps = ()
    ...
    ...     def fit(self, train):
    ...         self.means_ = train.costs.mean()
    ...         return self
    ...
    ...     def predict(self, test):
    ...         return pd.DataFrame([self.means_] * len(test), index=test.instances)
    >>> am.check_selector(LowestMeanCost())
    """

    steps: DeclaredSteps | None = None
    reused_seconds_ = 0.0

    def fit(self, train: Scenario) -> Self:
        """Learn from the training instances.

        Parameters
        ----------
        train : Scenario
            The training instances with their runs and the declared feature steps. ``train.costs`` is the target.

        Returns
        -------
        Selector
            This selector.
        """
        return self

    def predict(self, test: Instances) -> pd.DataFrame:
        """Score every algorithm on every test instance.

        Parameters
        ----------
        test : Instances
            The test instances with the declared feature steps, and without runs.

        Returns
        -------
        pandas.DataFrame
            Scores, instances x algorithms. Lower is better, and infinity excludes an algorithm from a portfolio.
        """
        raise NotImplementedError(f"{type(self).__name__} has no predict method")


type SelectorLike = str | Selector | BaseEstimator | Callable[[], BaseEstimator]
"""What :func:`create_selector` accepts: a name, a selector, a scikit-learn regressor, or a class or factory of one."""


def create_score_table(scores: ArrayLike, test: Instances) -> pd.DataFrame:
    """Label ``scores`` as ``predict`` returns them. A single row is repeated for all instances."""
    values = np.broadcast_to(np.asarray(scores, float), (len(test), len(test.algorithms)))
    return pd.DataFrame(values.copy(), test.features.index, test.algorithms)


def get_additive_costs(train: Scenario) -> Floats:
    """Return ``train.costs`` on the scale that the score averages: shifted logarithms for an SGM, else unchanged."""
    return train.get_measure().to_additive(train.costs.to_numpy())


def reshape_targets(costs: Floats) -> Floats:
    """Flatten a single column of costs, since scikit-learn expects a vector for one output."""
    return costs.ravel() if costs.shape[1] == 1 else costs
