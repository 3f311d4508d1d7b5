"""A small scenario with simulated runs, for checking that a selector works. Its scores mean nothing."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from aslib_mip.features import STEPS, FeatureStep, bipartite_graph, isac_features, random_walks, static_features
from aslib_mip.features.base import compute_step_features
from aslib_mip.generators import create_generator
from aslib_mip.problem import Problem
from aslib_mip.runs import StepRecord, StepStatus
from aslib_mip.scenario import Scenario
from aslib_mip.scenario.feature_tables import create_feature_tables, create_step_infos
from aslib_mip.scenario.from_runs import create_scenario_from_runs
from aslib_mip.utils.user_code import call_user_code

_CUTOFF, _SEEDS, _INSTANCES_PER_FAMILY = 10.0, (1, 2), 10
_ALGORITHMS = ("default", "emphasis_hardlp", "presolving_off", "separating_off")
_SHAPES: dict[str, dict[str, float]] = {
    "auction": {"n_items": 10, "n_bids": 20},
    "set-cover": {"n_rows": 10, "n_cols": 20, "density": 0.3},
    "independent-set": {"n_nodes": 15},
    "facility-location": {"n_customers": 4, "n_facilities": 3},
}


def create_toy_scenario(own_steps: Iterable[FeatureStep] = ()) -> Scenario:
    """Create 40 tiny instances of four families, each family with an algorithm of its own that is fastest."""
    rng, own_steps = np.random.RandomState(0), list(own_steps)
    steps = STEPS | {step.name: step for step in own_steps}
    families, runs, results, graphs = {}, [], {}, {}
    for fastest_algorithm, (family, shape) in zip(_ALGORITHMS, _SHAPES.items(), strict=True):
        for generator_seed in range(_INSTANCES_PER_FAMILY):
            problem = create_generator(family, **shape).generate(generator_seed)
            name = problem.name
            families[name], graphs[name] = family, bipartite_graph(problem)
            computed = {"static": static_features(problem), "isac": isac_features(problem)}
            computed |= {step.name: _compute_features(step, problem) for step in own_steps}
            for step in steps:
                values = computed[step].values() if step in computed else rng.rand(len(steps[step].provides))
                results[name, step] = StepRecord(version=1, status=StepStatus.OK, cost=0.01, values=tuple(values))
            for algorithm in _ALGORITHMS:
                for seed in _SEEDS:
                    time = min(rng.lognormal(0 if algorithm == fastest_algorithm else 1.5, 0.4), _CUTOFF)
                    runs.append((name, algorithm, seed, "ok" if time < _CUTOFF else "timeout", time, 40 * time))
    features, feature_steps = create_feature_tables(list(families), steps, results)
    return create_scenario_from_runs(
        "toy",
        pd.DataFrame(runs, columns=["instance", "algorithm", "seed", "status", "time", "pdi"]),
        _CUTOFF,
        steps=create_step_infos(steps),
        features=features,
        feature_steps=feature_steps,
        families=list(families.values()),
        arrays={"graph": graphs, "walks": {name: random_walks(graph) for name, graph in graphs.items()}},
    )


def _compute_features(step: FeatureStep, problem: Problem) -> dict[str, float]:
    return call_user_code(f"the feature step '{step.name}'", compute_step_features, step, problem)
