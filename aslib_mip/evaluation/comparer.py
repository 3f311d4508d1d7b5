"""Compares results with the reference that ``against`` names."""

from collections.abc import Sequence
from dataclasses import dataclass

from aslib_mip.evaluation.baselines import PublishedBaselines
from aslib_mip.evaluation.result import Result
from aslib_mip.evaluation.scorer import Scorer
from aslib_mip.scenario import Scenario
from aslib_mip.utils.errors import InputError, format_names


@dataclass(frozen=True)
class Comparer:
    """Finds ``against`` among the published baselines of ``scenario`` or else among the results. None compares nothing.

    The baselines were trained on the ranking measure at the full cutoff, and would be at a disadvantage otherwise.
    """

    against: str | None
    scenario: Scenario
    train_measure: str
    is_shortened: bool

    def validate(self, scorer: Scorer, result_names: Sequence[str]) -> None:
        """Refuse a reference that is neither published for the folds of ``scorer`` nor among ``result_names``."""
        if self.against is not None:
            self._find_published(scorer, result_names)

    def compare_all(self, scored: Sequence[tuple[Result, Scorer]]) -> list[Result]:
        """Compare each result, which is given with its scorer."""
        if self.against is None:
            return [result for result, _ in scored]
        references = {}
        for scorer in dict.fromkeys(scorer for _, scorer in scored):
            peers = {result.selector: result for result, other in scored if _have_same_folds(scorer, other)}
            published = self._find_published(scorer, list(peers))
            references[scorer] = published.score(self.against) if published else peers[self.against]
        return [scorer.compare(result, references[scorer]) for result, scorer in scored]

    def _find_published(self, scorer: Scorer, result_names: Sequence[str]) -> PublishedBaselines | None:
        """The published baselines if ``against`` is one of them, or None if it is only among ``result_names``."""
        measures = {self.train_measure, scorer.measure_name}
        is_comparable = not self.is_shortened and measures == {self.scenario.metadata.ranking_measure}
        baselines = PublishedBaselines(self.scenario.checksum, scorer)
        published_names = baselines.names if is_comparable else []
        if self.against in published_names:
            return baselines
        if self.against in result_names:
            return None
        raise InputError(
            f"against='{self.against}' has no published decisions for this scenario, split, measure and cutoff; "
            f"list it among the selectors, or choose from: {format_names([*result_names, *published_names], 40)}"
        )


def _have_same_folds(first: Scorer, second: Scorer) -> bool:
    return first.splits == second.splits and first.test_indices.tolist() == second.test_indices.tolist()
