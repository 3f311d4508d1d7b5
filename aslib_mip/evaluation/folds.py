"""Trains a selector on one fold and collects its decisions."""

import hashlib
import random
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from aslib_mip.evaluation.deciding import collect_decisions
from aslib_mip.evaluation.decisions import Decisions
from aslib_mip.scenario import Instances, Scenario
from aslib_mip.scenario.views import create_prediction_view, create_training_view, get_test_cutoff
from aslib_mip.scoring.costs import Indices
from aslib_mip.scoring.splits import Fold
from aslib_mip.selectors import Selector, contract
from aslib_mip.utils.errors import InputError, prefix_errors
from aslib_mip.utils.threads import limit_to_one_thread

MAX_SEED = 2**32 - 1


@dataclass(frozen=True)
class Learner:
    """A selector with the measure that it trains on and its seed."""

    name: str
    selector: Selector
    measure: str
    seed: int = 0

    def validate_for(self, scenario: Scenario) -> None:
        """Refuse an invalid seed, and feature steps that ``scenario`` lacks."""
        if not 0 <= self.seed <= MAX_SEED:
            raise InputError(f"seed must be between 0 and {MAX_SEED}, got {self.seed}")
        with prefix_errors(self.name):
            contract.get_declared_steps(self.selector, scenario)


@dataclass(frozen=True)
class FoldJob:
    """All that a worker needs for one fold, and nothing that the selector may not see.

    ``test`` holds the fold's test instances in the order of ``permutation``.
    """

    learner: Learner
    fold_number: int
    train: Scenario
    test: Instances
    permutation: Indices

    @classmethod
    def from_fold(cls, learner: Learner, scenario: Scenario, fold: Fold, fold_number: int) -> Self:
        """Create the views that ``learner`` is given on ``fold``."""
        steps = contract.get_declared_steps(learner.selector, scenario)
        # The order depends on the hidden names: in an order that a selector can derive, a position reveals the family.
        digest = hashlib.sha256(repr([learner.seed, *scenario.features.index[fold.test]]).encode()).digest()
        permutation = np.random.RandomState(list(digest)).permutation(len(fold.test))
        train = create_training_view(scenario, fold.train, steps, learner.measure)
        test = create_prediction_view(scenario, fold.test[permutation], steps, get_test_cutoff(scenario, fold))
        return cls(learner, fold_number, train, test, permutation)

    def run(self, *other_tests: Instances) -> list[Decisions]:
        """Fit the selector, and predict for the fold and then for each of ``other_tests``. Output goes to stderr."""
        label = f"{self.learner.name}, fold {self.fold_number}"
        with prefix_errors(label), seed_global_state(self.learner.seed), redirect_stdout(sys.stderr):
            # The selector may modify its training view.
            warm_up = create_prediction_view(self.train, np.arange(1), list(self.train.steps), self.test.cutoff)
            is_charged, start_time = self.train.metadata.charges_prediction, time.perf_counter()
            selector, steps = contract.fit_selector(self.learner.selector, self.train, self.learner.seed)
            train_seconds = time.perf_counter() - start_time + selector.reused_seconds_
            shuffled, *others = (
                collect_decisions(selector, steps, test, warm_up, is_charged) for test in (self.test, *other_tests)
            )
        return [replace(shuffled.take(np.argsort(self.permutation)), train_seconds=train_seconds), *others]


@contextmanager
def seed_global_state(seed: int) -> Iterator[None]:
    """Use one thread and seeded global generators, so that a result does not depend on where a fold runs."""
    python_state, numpy_state = random.getstate(), np.random.get_state()
    random.seed(seed)
    np.random.seed(seed)
    if torch := sys.modules.get("torch"):
        torch.manual_seed(seed)
    try:
        with limit_to_one_thread():
            yield
    finally:
        random.setstate(python_state)
        np.random.set_state(numpy_state)
