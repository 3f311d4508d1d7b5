"""Each command that reads a scenario, on the largest published one and on ten renamed copies of its instances."""

import tempfile
from functools import partial
from pathlib import Path

import pandas as pd
from stopwatch import get_mirror, measure_seconds, run_cli

import aslib_mip as am
from aslib_mip.scenario import create_scenario, write_scenario


def create_copy(table, copy):
    """Rename the instances, and change the numbers slightly, since repeated values are quicker to parse and to fit."""
    numbers = table.select_dtypes(float) * (1 - copy / 2**20)
    return pd.concat([table.drop(columns=numbers.columns), numbers], axis=1)[table.columns].assign(
        instance=table["instance"] + f"/{copy}"
    )


def write_copies(scenario, count, directory):
    def repeat(table):
        return pd.concat([create_copy(table, copy) for copy in range(count)])

    def repeat_indexed(table):
        return repeat(table.rename_axis("instance").reset_index()).set_index("instance")

    instance_table = repeat_indexed(scenario.instance_table)
    copies = create_scenario(
        scenario.metadata.model_copy(update={"name": "copies", "converted_from": {}, "files": {}}),
        instance_table=instance_table.assign(group=instance_table.index),
        runs=repeat(scenario.runs),
        features=repeat_indexed(scenario.features),
        feature_steps=repeat(scenario.feature_steps),
    )
    write_scenario(copies, directory)


def list_commands(directory):
    scenario, tables = directory / "scenario", directory / "csv"
    table_options = ["--runs", tables / "runs.csv", "--features", tables / "features.csv", "--cutoff", 600]
    return {
        "info": ["info", scenario],
        "validate": ["validate", scenario],
        "evaluate featureless": ["evaluate", scenario, "featureless"],
        "submit featureless": ["submit", scenario, "featureless", "--out", directory / "entries/featureless"],
        "verify": ["verify", directory / "entries/featureless"],
        "leaderboard": ["leaderboard", "--submissions", directory / "entries", "--out", directory / "site"],
        "export to ASlib": ["export", scenario, "--format", "aslib", "--out", directory / "aslib"],
        "export to CSV": ["export", scenario, "--format", "csv", "--out", tables],
        "import": ["import", *table_options, "--out", directory / "imported"],
        "fit random-forest": ["fit", scenario, "random-forest", "--out", directory / "model"],
        "report": ["report", scenario, "--out", directory / "report"],
    }


get_mirror()
largest = am.load("zib-mc")
for count in (1, 10):
    with tempfile.TemporaryDirectory() as name:
        write_copies(largest, count, Path(name, "scenario"))
        for label, arguments in list_commands(Path(name)).items():
            print(f"{count} x zib-mc, {label}: {measure_seconds(partial(run_cli, *arguments)):.1f} s", flush=True)

for label, call, arguments in [
    (
        "evaluate --against",
        partial(am.evaluate, "zib-mc", "featureless", against="hydra"),
        ["evaluate", "zib-mc", "featureless", "--against", "hydra"],
    ),
    ("benchmark featureless", partial(am.benchmark, "featureless"), ["benchmark", "featureless"]),
]:
    print(f"{label}: API {measure_seconds(call):.1f} s, command {measure_seconds(partial(run_cli, *arguments)):.1f} s")
