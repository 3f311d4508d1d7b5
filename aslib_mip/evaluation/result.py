"""A selector's score on a scenario."""

from dataclasses import dataclass, field, fields
from typing import Any

import pandas as pd

from aslib_mip.evaluation.tracks import format_track_title
from aslib_mip.utils.formatting import format_gain, format_number, format_percent, format_percent_range

type Interval = tuple[float, float]


@dataclass(frozen=True, eq=False, kw_only=True)
class Result:
    """A selector's score on one split of a scenario. Ratios are fractions, and None where they are undefined.

    Parameters
    ----------
    scenario : str
        The scenario's name.
    scenario_version : int
        Its version.
    selector : str
        The selector's name.
    measure, train_measure : str
        The measure that was scored, and the one that the selector was trained on.
    splits : str
        The name of the split.
    question : str
        What the split tests on, such as "instances of unseen families".
    in_sample : bool
        Whether the selector was trained on the instances that it was scored on.
    cutoff : float or None
        The cutoff of the test instances in seconds.
    original_cutoff : float or None
        The scenario's own cutoff, if a shorter one was scored.
    seed : int
        The selector's ``random_state``.
    seed_count : int
        The number of selector seeds, from ``seed`` up, over which the figures are averaged.
    outside_data : str
        For a published baseline, what it used besides each fold's training instances.
    n_instances : int
        The number of test instances.
    score : float
        The SGM, PAR10 or mean quality, whichever ``measure`` is ranked by.
    sgm, par10 : float or None
        The SGM of the measure (of time, for PAR10), and the PAR10 of the same decisions.
    improvement, over_single_best : float or None
        1 - score / reference score, against the default algorithm and against the single best.
    interval : tuple of float or None
        The 95% interval of ``over_single_best``; None for fewer than 10 groups.
    gap_closed : float or None
        0 at the single best, and 1 at the oracle.
    portfolio, portfolio_over_single_best : list
        ``improvement`` and ``over_single_best`` of the first 1, 2, ... algorithms. These compare k cores with one.
    portfolio_over_best_fixed, portfolio_intervals : list
        For each size k, the gain over the best fixed portfolio of k algorithms, and its 95% interval.
    score_without_feature_cost, over_single_best_without_feature_cost : float
        The same choices if feature steps and prediction took no time.
    steps : list of str
        The feature steps that were charged.
    feature_seconds : float
        Their mean time for an instance.
    train_seconds, predict_seconds : float or None
        The wall time of training on a fold, and the CPU time of predicting for one instance.
    charged_predict_seconds : float
        The part of ``predict_seconds`` that was charged.
    reference : str or None
        The selector that ``against`` named.
    over_reference : float or None
        1 - score / its score.
    reference_interval : tuple of float or None
        The paired 95% interval of ``over_reference``.
    costs : DataFrame
        For each test of an instance, its ``fold``, its ``cost`` and the costs of the references.
    """

    scenario: str
    scenario_version: int
    selector: str
    measure: str
    train_measure: str
    splits: str
    question: str
    in_sample: bool
    cutoff: float | None
    original_cutoff: float | None
    seed: int = 0
    seed_count: int = 1
    outside_data: str = ""
    n_instances: int
    score: float
    sgm: float | None
    par10: float | None
    improvement: float | None
    over_single_best: float | None
    interval: Interval | None
    gap_closed: float | None
    portfolio: list[float | None]
    portfolio_over_single_best: list[float | None]
    portfolio_over_best_fixed: list[float | None]
    portfolio_intervals: list[Interval | None]
    score_without_feature_cost: float
    over_single_best_without_feature_cost: float | None
    steps: list[str] = field(default_factory=list)
    feature_seconds: float = 0.0
    train_seconds: float | None = None
    predict_seconds: float | None = None
    charged_predict_seconds: float = 0.0
    reference: str | None = None
    over_reference: float | None = None
    reference_interval: Interval | None = None
    costs: pd.DataFrame = field(repr=False)

    @property
    def heading(self) -> str:
        """One line that says what was scored."""
        cutoff = f" (cutoff {self.cutoff:g} s)" if self.original_cutoff else ""
        trained = f" (trained on {self.train_measure})" if self.train_measure != self.measure else ""
        splits = "in-sample" if self.in_sample else f"splits: {self.splits} ({self.question})"
        label = f"{self.scenario}@{self.scenario_version}{cutoff}"
        return f"{label}, {self.measure}{trained}, {splits}, {self.n_instances} instances"

    @property
    def track(self) -> str:
        """The scenario's label, followed by the split unless that is ``official``."""
        return format_track_title(f"{self.scenario}@{self.scenario_version}", self.splits)

    def to_dict(self) -> dict[str, Any]:
        """Convert the result to plain values.

        Returns
        -------
        dict
            All attributes but ``costs``, ready for JSON. Those of the reference are omitted if there is none.
        """
        omitted = ["costs"] if self.reference else ["costs", "reference", "over_reference", "reference_interval"]
        return {each.name: getattr(self, each.name) for each in fields(self) if each.name not in omitted}

    def format_cells(self, max_portfolio_size: int | None = None) -> dict[str, str]:
        """Format the main figures as the row of a table.

        Parameters
        ----------
        max_portfolio_size : int, optional
            The largest portfolio to show. By default all that were scored are shown.

        Returns
        -------
        dict of str to str
            The text under each column header; "-" for an undefined figure.
        """
        cells = {
            "selector": self.selector,
            "over single best": format_percent(self.over_single_best),
            "95% interval": format_percent_range(self.interval),
            "SGM": format_number(self.sgm),
            "PAR10": format_number(self.par10),
            "mean": format_number(self.score) if self.score not in (self.sgm, self.par10) else "-",
            "over default": format_percent(self.improvement),
            "gap closed": "-" if self.gap_closed is None else f"{self.gap_closed:z.2f}",
            "features free": format_number(self.score_without_feature_cost),
            "predict ms": "-" if self.predict_seconds is None else f"{1000 * self.predict_seconds:.1f}",
        }
        portfolios = list(zip(self.portfolio_over_best_fixed, self.portfolio_intervals, strict=True))
        for size, (gain, interval) in enumerate(portfolios[1:max_portfolio_size], 2):
            cells[f"k={size} over best fixed"] = format_gain(gain, interval)
        if self.reference:
            cells[f"over {self.reference}"] = format_gain(self.over_reference, self.reference_interval)
        return cells

    def __repr__(self) -> str:
        cells = {name: text for name, text in self.format_cells().items() if text != "-"}
        width = max(map(len, cells))
        return "\n".join([self.heading, *(f"  {name:<{width}} {text}" for name, text in cells.items())])

    def _repr_html_(self) -> str:
        table = pd.DataFrame([self.format_cells()], [self.heading])
        return table.loc[:, table.iloc[0] != "-"].to_html(border=0)
