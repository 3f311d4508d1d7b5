"""Arguments that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

ScenarioName = Annotated[str, Argument(metavar="SCENARIO", help="A name, name@version, a directory or a URL.")]
Source = Annotated[Path, Argument(metavar="RECIPE|DIRECTORY", help="A recipe in TOML, or a directory of instances.")]
Seeds = Annotated[int | None, Option(help="The number of seeds. [default: the recipe's, or 3]")]
Cutoff = Annotated[float | None, Option(help="CPU seconds for each run. [default: the recipe's, or 60]")]
Gap = Annotated[float | None, Option(help="The relative gap that counts as solved. [default: the recipe's, or 0]")]
Json = Annotated[bool, Option("--json", help="Print JSON.")]
OutputDirectory = Annotated[Path, Option("--out", help="The output directory.")]
Jobs = Annotated[int | None, Option(help="Processes at once. [default: one per core]")]
Scheduler = Annotated[str | None, Option(metavar="ADDRESS", help="Run on this Dask scheduler.")]
Seed = Annotated[int, Option(min=0, max=2**32 - 1, help="The selector's random_state.")]
Steps = Annotated[str | None, Option(metavar="A,B", help="Feature steps: names, probes or file.py:Class.")]
PredictSeconds = Annotated[
    float | None,
    Option(metavar="SECONDS", help="For a file of predictions, the CPU time of predicting for one instance."),
]
OneSeed = Annotated[bool, Option("--one-seed", help="Use selector seed 0 only; the result is marked as such.")]
UserSolvers = Annotated[
    list[str] | None, Option("--solvers", metavar="FILE.py:CLASS", help="Your solver, if one is used. Repeatable.")
]
Independent = Annotated[
    bool, Option("--independent", help="Instances with similar names or features are separate draws, not relatives.")
]


def split_names(text: str | None) -> list[str] | None:
    """Split the value of a comma-separated option."""
    return None if text is None else [name.strip() for name in text.split(",") if name.strip()]
