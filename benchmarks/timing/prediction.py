"""The CPU time in which each baseline but the neural ones decides for one instance, as `evaluate` measures it."""

from stopwatch import get_mirror

import aslib_mip as am
from aslib_mip.evaluation.folds import FoldJob, Learner
from aslib_mip.evaluation.tracks import resolve_track
from aslib_mip.selectors.registry import BASELINES
from aslib_mip.utils.errors import MissingStepError

NEURAL_BASELINES = ("dgcac", "dgcac-g", "gnn")

get_mirror()
for label in ("synthetic-mix", "zib-mc"):
    scenario, folds = resolve_track(am.load(label), "official")
    for name in [name for name in BASELINES if name not in NEURAL_BASELINES]:
        try:
            job = FoldJob.from_fold(Learner(name, BASELINES[name](), scenario.measure), scenario, folds[0], 1)
        except MissingStepError:
            continue
        print(f"{label}, {name}: {1000 * job.run()[0].predict_seconds:.1f} ms", flush=True)
