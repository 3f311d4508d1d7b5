"""How often the 95% interval of a sample of groups contains the gain on the whole scenario.

Each population is a selector's cross-validated costs. Groups are drawn from it with replacement.
"""

import sys

import numpy as np
import pandas as pd

import aslib_mip as am
from aslib_mip.scoring.intervals import compute_gain_interval

# The weights of the unobserved group were chosen on the first four.
SCENARIOS = (
    "synthetic-mix",
    "miplib-2017",
    "zib-mc",
    "aslib/MIP-2016",
    "synthetic-tuned",
    "aslib/SAT11-INDU",
    "aslib/MAXSAT12-PMS",
)
SELECTORS = ("sklearn.linear_model:Ridge", "hydra-knn", "oracle")
GROUP_COUNTS = (10, 20, 50, 100)
SAMPLE_COUNT = int(sys.argv[1]) if len(sys.argv) > 1 else 400


def simulate_coverage(scenario, result, group_count):
    rng = np.random.default_rng(0)
    costs, reference = result.costs[["cost", "single_best"]].to_numpy().T
    members = list(result.costs.groupby(scenario.instance_table["group"]).indices.values())
    covered_count = 0
    for _ in range(SAMPLE_COUNT):
        sample = [members[index] for index in rng.integers(len(members), size=group_count)]
        rows, groups = np.concatenate(sample), np.repeat(np.arange(group_count), list(map(len, sample)))
        low, high = compute_gain_interval(
            costs[rows], reference[rows], groups, np.zeros_like(groups), scenario.get_measure(), scenario.cutoff
        )
        covered_count += low <= result.over_single_best <= high
    return covered_count / SAMPLE_COUNT


coverages = {}
for scenario in map(am.load, SCENARIOS):
    for result in am.evaluate_all(scenario, SELECTORS):
        coverages[scenario.name, result.selector] = [simulate_coverage(scenario, result, n) for n in GROUP_COUNTS]
print(pd.DataFrame(coverages, [f"{count} groups" for count in GROUP_COUNTS]).T.to_string(float_format="{:.1%}".format))
