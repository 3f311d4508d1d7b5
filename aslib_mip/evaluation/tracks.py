"""The benchmark's tracks. A track is a scenario with one of its named splits."""

from aslib_mip.scenario import Scenario
from aslib_mip.scenario.splits import (
    IN_SAMPLE,
    OFFICIAL,
    RANDOM_PREFIX,
    TRANSFER,
    WITHIN_FAMILY,
    get_folds,
    resolve_split,
)
from aslib_mip.scoring.splits import Fold
from aslib_mip.sources.loading import list_scenario_labels
from aslib_mip.utils.errors import InputError

OFFICIAL_SEEDS = (0, 1, 2, 3, 4)

# Pairs of a scenario's label and a split.
OVERALL_TRACKS = (
    ("mip-real@1", OFFICIAL),
    ("mip-families@1", OFFICIAL),
    ("mip-families@1", "larger"),
    ("zib-mc-graphs@2", OFFICIAL),
)
_OTHER_TRACKS = (
    ("mip-families@1", WITHIN_FAMILY),
    ("mip-real@1", TRANSFER),
    ("synthetic-mix@1", OFFICIAL),
    ("synthetic-tuned@1", OFFICIAL),
    ("miplib-2017@1", OFFICIAL),
    ("zib-mc@1", OFFICIAL),
    ("zib-mc-graphs@1", OFFICIAL),
    ("aslib/MIP-2016@1", OFFICIAL),
)


def list_tracks() -> list[tuple[str, str]]:
    """The label and split of each track whose scenario is published."""
    labels = list_scenario_labels()
    return [(label, split) for label, split in (*OVERALL_TRACKS, *_OTHER_TRACKS) if label in labels]


def resolve_track(scenario: Scenario, split: str) -> tuple[Scenario, list[Fold]]:
    """The scenario to score a named split on, and the split's folds."""
    if split == IN_SAMPLE or split.startswith(RANDOM_PREFIX):
        raise InputError(f"a track needs one of the scenario's named splits, got '{split}'")
    resolved = resolve_split(scenario, split)
    return resolved, get_folds(resolved, split)


def format_track_title(scenario_label: str, split: str) -> str:
    """The label, followed by the split unless that is ``official``."""
    return scenario_label if split == OFFICIAL else f"{scenario_label}, {split}"
