"""File to arrays, and the steps static and structure, against SCIP's own read of each MIPLIB file in the mirror."""

import time

import pandas as pd
from pyscipopt import Model
from stopwatch import get_mirror, measure_seconds, run_cli

import aslib_mip as am
from aslib_mip.features import static_features
from aslib_mip.features.structure import compute_structure_features


def measure_file(path):
    """Measure SCIP's read in CPU seconds, and our steps as multiples of it."""
    scip_model = Model()
    scip_model.hideOutput()
    scip_seconds = measure_seconds(lambda: scip_model.readProblem(str(path)), clock=time.process_time)
    problems = []
    read_seconds = measure_seconds(lambda: problems.append(am.read_problem(path)), clock=time.process_time)
    static_seconds = measure_seconds(lambda: static_features(problems[0]), clock=time.process_time)
    structure_seconds = measure_seconds(lambda: compute_structure_features(problems[0]), clock=time.process_time)
    return {
        "nonzeros": problems[0].nnz,
        "scip_seconds": scip_seconds,
        "arrays_ratio": read_seconds / scip_seconds,
        "static_ratio": static_seconds / scip_seconds,
        "structure_ratio": structure_seconds / scip_seconds,
    }


paths = sorted(get_mirror().glob("miplib/instances/*.mps.gz"))
table = pd.DataFrame(map(measure_file, paths), paths)
print(f"Medians of {len(table)} files:\n{table.median().round(3).to_string()}")
print(table.groupby(pd.cut(table["nonzeros"], [0, 1e4, 1e5, 1e7])).median().round(3))
command_seconds = measure_seconds(lambda: run_cli("features", *paths, "--jobs", 1, "--json"))
print(f"aslib-mip features on all files, one job: {command_seconds:.1f} s")
command_seconds = measure_seconds(lambda: run_cli("features", *paths, "--steps", "structure", "--jobs", 1, "--json"))
print(f"the same with --steps structure: {command_seconds:.1f} s")
print(f"SCIP's read of all files: {table['scip_seconds'].sum():.1f} s")
