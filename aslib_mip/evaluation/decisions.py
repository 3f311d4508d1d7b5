"""What a selector decided for a fold's test instances. Scores are computed from this alone."""

from dataclasses import asdict, dataclass, replace
from typing import Any, Self

import numpy as np

from aslib_mip.scoring.costs import Indices
from aslib_mip.scoring.portfolios import Ranking
from aslib_mip.scoring.schedules import Schedule, Slot, StepSlot


@dataclass(frozen=True)
class Decisions:
    """A ranking, a schedule or both for each test instance of a fold, in the fold's order.

    ``steps`` run, and are charged, before anything else. ``predict_seconds`` is the CPU time for one instance.
    """

    steps: list[str]
    ranking: Ranking | None = None
    schedules: list[Schedule] | None = None
    train_seconds: float | None = None
    predict_seconds: float | None = None

    def take(self, indices: Indices) -> Self:
        """Select instances by index."""
        ranking = None if self.ranking is None else self.ranking[indices]
        schedules = None if self.schedules is None else [self.schedules[index] for index in indices]
        return replace(self, ranking=ranking, schedules=schedules)

    def is_equivalent(self, other: Decisions) -> bool:
        """Whether the two differ at most in their timings."""
        first, second = (replace(each, train_seconds=None, predict_seconds=None).to_json() for each in (self, other))
        return first == second

    def to_json(self) -> dict[str, Any]:
        """The fields as plain values."""
        return asdict(self) | {"ranking": None if self.ranking is None else self.ranking.tolist()}

    @classmethod
    def from_json(cls, content: dict[str, Any]) -> Self:
        """The inverse of :meth:`to_json`."""
        ranking, schedules = content["ranking"], content["schedules"]
        if schedules is not None:
            schedules = [[Slot(*slot) if len(slot) == 2 else StepSlot(*slot) for slot in slots] for slots in schedules]
        ranking = None if ranking is None else np.array(ranking)
        return cls(content["steps"], ranking, schedules, content["train_seconds"], content["predict_seconds"])
