"""Commands that list, describe, download and validate scenarios."""

from typing import Annotated

from typer import Exit, Option, Typer

from aslib_mip.cli.options import Json, ScenarioName
from aslib_mip.cli.output import escape_control_characters, print_json, print_summary, print_table
lazy from aslib_mip.sources import list_scenarios, load, validate
lazy from aslib_mip.sources.datasets import find_dataset
lazy from aslib_mip.utils.progress import show_activity, track_progress

app = Typer()


@app.command("list")
def print_scenario_names(as_json: Json = False) -> None:
    """List the scenarios that are known by name."""
    rows = [{"name": name, "description": description} for name, description in list_scenarios().items()]
    if as_json:
        print_json(rows)
    else:
        print_table(rows, left=2)


@app.command("info")
def describe_scenario(scenario: ScenarioName, as_json: Json = False) -> None:
    """Describe a scenario."""
    loaded_scenario = load(scenario)
    attributes = loaded_scenario.info()
    if dataset := find_dataset(loaded_scenario):
        attributes |= {"citation": dataset.citation, "caveat": dataset.caveat}
    print_summary(attributes, as_json)


@app.command("download")
def download_scenario(
    scenario: ScenarioName,
    with_problem_files: Annotated[
        bool, Option("--models", help="Also download the instance files, which graphs() needs.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Download and verify a scenario, so that it loads offline."""
    loaded_scenario = load(scenario)
    if with_problem_files:
        with track_progress("Instances", len(loaded_scenario)) as advance:
            for instance in loaded_scenario.instances:
                loaded_scenario.get_problem_file(instance)
                advance()
    directory = loaded_scenario.directory and str(loaded_scenario.directory)
    print_summary(
        {"scenario": loaded_scenario.label, "folder": directory, "checksum": loaded_scenario.checksum}, as_json
    )


@app.command("validate")
def validate_scenario(scenario: ScenarioName, as_json: Json = False) -> None:
    """Check a scenario's checksums, runs, features and folds."""
    with show_activity("Validating"):
        faults = validate(scenario)
    if as_json:
        print_json({"scenario": scenario, "valid": not faults, "faults": faults})
    else:
        print("\n".join(map(escape_control_characters, faults or [f"{scenario}: valid"])))
    raise Exit(1 if faults else 0)
