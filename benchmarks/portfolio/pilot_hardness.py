"""Measures how long the fastest of the four solvers needs on other draws of mip-families. The same command resumes.

    python benchmarks/portfolio/pilot_hardness.py generators/hardness-pilot.jsonl

Which solver was fastest is not recorded, so the recipe's ranges cannot be chosen by it.
"""

import json
from dataclasses import dataclass
from pathlib import Path

import pandas as pd
import typer

from aslib_mip.building import read_recipe
from aslib_mip.execution import Sandbox, Task, execute_tasks
from aslib_mip.problem import ProblemFile, read_problem
from aslib_mip.runs import RunConditions, RunStatus, execute_run, stage_problem
from aslib_mip.solvers import create_algorithm

RECIPE_PATH = Path(__file__).parents[2] / "generators/mip-families.toml"
SOLVER_SEED, GENERATOR_SEED_OFFSET = 1001, 900_000
MIN_SECONDS, MAX_SECONDS = 0.5, 5.0


@dataclass(frozen=True)
class Race(Task[dict]):
    """Runs each solver for at most the best time so far. The time is None if none solves within MAX_SECONDS."""

    file: ProblemFile

    def run(self, sandbox: Sandbox) -> dict:
        problem, best_seconds = read_problem(self.file), None
        with stage_problem(sandbox, self.file, RunConditions(MAX_SECONDS).limits) as staged:
            for name in ("cpsat", "highs", "default", "cbc"):
                algorithm, conditions = create_algorithm(name), RunConditions(best_seconds or MAX_SECONDS)
                if algorithm.solver.has_valid_proofs(problem):
                    record, _ = execute_run(sandbox, staged, name, algorithm, SOLVER_SEED, conditions)
                    if record.status == RunStatus.OK and record.time < conditions.cutoff:
                        best_seconds = record.time
        return {"instance": self.file.name, "sha256": self.file.sha256, "seconds": best_seconds}


def draw_files(count: int) -> list[tuple[str, ProblemFile]]:
    """Draw ``count`` instances of each family from the ranges of the main set."""
    sources = [
        source.model_copy(update={"first_seed": source.first_seed + GENERATOR_SEED_OFFSET, "count": count})
        for source in read_recipe(RECIPE_PATH).sources
        if source.set == "main"
    ]
    return [(spec.family, spec.open_file()) for source in sources for spec in source.list_instances()]


def summarize(seconds: pd.Series) -> pd.Series:
    counts = {"too_easy": (seconds < MIN_SECONDS).sum(), "too_hard": (seconds > MAX_SECONDS).sum()}
    return pd.Series({"draws": len(seconds), "median": round(seconds.median(), 2)} | counts, dtype=object)


def main(results_path: Path, count: int = 5, jobs: int | None = None) -> None:
    files = draw_files(count)
    results_path.touch()
    seconds = {row["sha256"]: row["seconds"] for row in map(json.loads, results_path.read_text().splitlines())}
    with results_path.open("a", buffering=1) as results:
        for row in execute_tasks((Race(file) for _, file in files if file.sha256 not in seconds), jobs):
            results.write(json.dumps(row) + "\n")
            seconds[row["sha256"]] = row["seconds"]
    times = pd.Series([seconds[file.sha256] or float("inf") for _, file in files], [family for family, _ in files])
    print(times.groupby(level=0).apply(summarize).unstack().to_string())
    print(summarize(times).to_string())


if __name__ == "__main__":
    typer.run(main)
