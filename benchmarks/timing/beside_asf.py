"""Reading ASlib scenarios, and ten-fold evaluation on MIP-2016, beside the asf package."""

from functools import partial

from asf.predictors import RandomForestClassifierWrapper, RandomForestRegressorWrapper
from asf.scenario.aslib_reader import read_aslib_scenario
from asf.selectors import PairwiseClassifier, PerformanceModel
from stopwatch import get_mirror, measure_seconds, run_cli

import aslib_mip as am
from aslib_mip.selectors import Hydra, RandomForest

MIP_2016 = get_mirror() / "aslib/MIP-2016"


def evaluate_with_asf(selector_class, model_class):
    features, performance, _, folds, _, _, cutoff, _ = read_aslib_scenario(str(MIP_2016))
    features = features.fillna(0)
    for fold in range(1, 11):
        is_test = folds["fold"] == fold
        fitted = selector_class(model_class=model_class, budget=cutoff)  # 100 trees per forest by default
        fitted.fit(features[~is_test], performance[~is_test])
        fitted.predict(features[is_test])


def print_comparison(label, asf_seconds, our_seconds):
    print(f"{label}: asf {asf_seconds:.2f} s, ours {our_seconds:.2f} s, {asf_seconds / our_seconds:.1f}x", flush=True)


for name in ("MIP-2016", "SAT12-INDU", "GRAPHS-2015", "SAT18-EXP-ALGO", "OPENML-WEKA-2017"):
    directory = get_mirror() / "aslib" / name
    print_comparison(
        f"read {name}",
        measure_seconds(partial(read_aslib_scenario, str(directory)), 5),
        measure_seconds(partial(am.load, directory), 5),
    )

asf_seconds = measure_seconds(partial(evaluate_with_asf, PerformanceModel, RandomForestRegressorWrapper))
print_comparison(
    "forest, 500 trees in all, one core each",
    asf_seconds,
    measure_seconds(partial(am.evaluate, MIP_2016, RandomForest(500), jobs=1)),
)
print_comparison(
    "forest, 100 trees for each prediction",
    asf_seconds,
    measure_seconds(partial(am.evaluate, MIP_2016, RandomForest(100))),
)
print_comparison(
    "the same by command, start-up included",
    asf_seconds,
    measure_seconds(partial(run_cli, "evaluate", MIP_2016, "random-forest")),
)
asf_seconds = measure_seconds(partial(evaluate_with_asf, PairwiseClassifier, RandomForestClassifierWrapper))
print_comparison(
    "Hydra, 100 trees a pair", asf_seconds, measure_seconds(partial(am.evaluate, MIP_2016, Hydra(n_trees=100)))
)
print_comparison(
    "the same with one job", asf_seconds, measure_seconds(partial(am.evaluate, MIP_2016, Hydra(n_trees=100), jobs=1))
)
print_comparison(
    "99 trees by command, start-up included",
    asf_seconds,
    measure_seconds(partial(run_cli, "evaluate", MIP_2016, "hydra")),
)
