"""Commands that score selectors."""

from itertools import groupby
from typing import Annotated, Literal

from typer import Argument, Option, Typer

from aslib_mip.cli.options import Jobs, Json, OneSeed, PredictSeconds, ScenarioName, Seed, split_names
from aslib_mip.cli.output import escape_control_characters, print_json, print_table
lazy from aslib_mip.evaluation import benchmark, evaluate_all
lazy from aslib_mip.evaluation.benchmarking import DEFAULT_BASELINES
lazy from aslib_mip.utils.progress import show_activity

app = Typer()
Against = Annotated[str | None, Option(metavar="NAME", help="Also test against this baseline's published decisions.")]


@app.command()
def evaluate(
    scenario: ScenarioName,
    selectors: Annotated[
        list[str] | None,
        Argument(help="Names, file.py:Class, module:Class or a file of predictions. [default: the quick baselines]"),
    ] = None,
    measure: Annotated[
        str | None, Option(help="time, par10, pdi or primal_integral. [default: the scenario's]")
    ] = None,
    train_measure: Annotated[str | None, Option(help="The measure to train on. [default: --measure]")] = None,
    portfolio: Annotated[int, Option(metavar="K", help="Also score portfolios of 2 to K algorithms.")] = 1,
    splits: Annotated[str | None, Option(metavar="NAME|random:N|none", help="[default: official]")] = None,
    cutoff: Annotated[
        float | None,
        Option(metavar="SECONDS", help="Train and score at this shorter cutoff. [default: the scenario's]"),
    ] = None,
    steps: Annotated[
        str | None, Option(metavar="A,B", help="The feature steps to charge a file of predictions for.")
    ] = None,
    predict_seconds: PredictSeconds = None,
    against: Against = None,
    seed: Seed = 0,
    jobs: Jobs = None,
    as_json: Json = False,
) -> None:
    """Cross-validate selectors on a scenario."""
    with show_activity("Evaluating"):
        results = evaluate_all(
            scenario,
            selectors or None,
            measure=measure,
            train_measure=train_measure,
            portfolio=portfolio,
            splits=splits,
            cutoff=cutoff,
            steps=split_names(steps),
            predict_seconds=predict_seconds,
            against=against,
            seed=seed,
            jobs=jobs,
        )
    if as_json:
        return print_json([result.to_dict() for result in results])
    for heading, group in groupby(results, key=lambda result: result.heading):
        print(escape_control_characters(heading))
        print_table([result.format_cells() for result in group])
    return None


@app.command("benchmark")
def run_benchmark(
    selectors: Annotated[list[str], Argument(help="Names, file.py:Class or module:Class.")],
    tracks: Annotated[
        list[str] | None,
        Option("--track", metavar="SCENARIO[,SPLIT]", help="Repeatable. [default: all of the leaderboard's tracks]"),
    ] = None,
    baselines: Annotated[
        str | None, Option(metavar="A,B", help="The published baselines to list. [default: the six main ones]")
    ] = None,
    against: Against = None,
    table_format: Annotated[
        Literal["text", "markdown", "latex", "csv"],
        Option("--format", case_sensitive=False, help="The table's format."),
    ] = "text",
    one_seed: OneSeed = False,
    jobs: Jobs = None,
    as_json: Json = False,
) -> None:
    """Score selectors on every track, as one table with the baselines."""
    with show_activity("Evaluating"):
        results = benchmark(
            selectors,
            tracks=[_parse_track(track) for track in tracks or ()],
            baselines=DEFAULT_BASELINES if baselines is None else split_names(baselines) or (),
            against=against,
            one_seed=one_seed,
            jobs=jobs,
        )
    if as_json:
        print_json([result.to_dict() for result in results])
    else:
        print(*map(escape_control_characters, results.format_table(table_format).splitlines()), sep="\n")


def _parse_track(text: str) -> str | tuple[str, str]:
    scenario, separator, split = text.rpartition(",")
    return (scenario.strip(), split.strip()) if separator else text
