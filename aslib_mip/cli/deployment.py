"""Commands that train selectors, compare them, and solve new instances with one."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

from aslib_mip.cli.options import (
    Cutoff,
    Gap,
    Independent,
    Jobs,
    Json,
    OutputDirectory,
    ScenarioName,
    Scheduler,
    Seed,
    Seeds,
    Source,
    UserSolvers,
)
from aslib_mip.cli.output import print_json, print_summary, print_table
from aslib_mip.utils.errors import InputError
lazy from aslib_mip import comparison, configuration, deployment
lazy from aslib_mip.comparison.runner import get_selector_names
lazy from aslib_mip.deployment.solution import SOLUTION_MARKER
lazy from aslib_mip.problem import get_instance_name
lazy from aslib_mip.utils.progress import show_activity
lazy from aslib_mip.utils.storage import require_empty_directory, require_replaceable, write_atomically

app = Typer()
SelectorDirectory = Annotated[Path, Option("--out", metavar="MODEL", help="The trained selector's directory.")]
UserSelector = Annotated[
    str | None, Option("--selector", metavar="FILE.py:CLASS", help="Your selector, if one is used.")
]
UserSteps = Annotated[
    list[str] | None, Option("--feature-steps", metavar="FILE.py:CLASS", help="Your step, if one is used. Repeatable.")
]
_SETTINGS_MARKER = "# Written by aslib-mip solve"


@app.command()
def fit(
    scenario: ScenarioName,
    selector: Annotated[str, Argument(help="A name, file.py:Class or module:Class.")],
    out: SelectorDirectory,
    measure: Annotated[str | None, Option(help="The measure to train on. [default: the scenario's]")] = None,
    seed: Seed = 0,
    as_json: Json = False,
) -> None:
    """Train a selector on a whole scenario and save it."""
    require_empty_directory(out)
    with show_activity("Training"):
        trained = deployment.fit(scenario, selector, measure=measure, seed=seed)
        trained.save(out)
    print_summary({"model": str(out), "trained_on": trained.info.trained_on, **trained.info.details}, as_json)


@app.command()
def configure(
    source: Source,
    method: Annotated[str, Option(help="smac, isac, dgcac, dgcac-g or hydra.")],
    budget: Annotated[float, Option(metavar="SECONDS", help="CPU seconds for the whole method.")],
    out: SelectorDirectory,
    cutoff: Cutoff = None,
    size: Annotated[int | None, Option(help="The number of clusters, or of Hydra's rounds.")] = None,
    seed: Seed = 0,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    as_json: Json = False,
) -> None:
    """Tune SCIP with SMAC and save the result. The same command resumes."""
    trained = configuration.configure(
        source, method, budget, out, cutoff=cutoff, size=size, seed=seed, jobs=jobs, scheduler=scheduler
    )
    details = {key: value for key, value in trained.info.details.items() if key != "configurations"}
    print_summary({"model": str(out), "settings": list(trained.info.algorithms), **details}, as_json)


@app.command()
def compare(
    source: Source,
    models: Annotated[list[Path], Argument(help="Directories that fit or configure wrote.")],
    out: OutputDirectory,
    against: Annotated[str, Option(metavar="NAME", help="The reference that gains are measured against.")] = "default",
    seeds: Seeds = None,
    cutoff: Cutoff = None,
    gap: Gap = None,
    measure: Annotated[str | None, Option(help="time, par10, pdi or primal_integral. [default: time]")] = None,
    independent: Independent = False,
    selector: UserSelector = None,
    solvers: UserSolvers = None,
    feature_steps: UserSteps = None,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    as_json: Json = False,
) -> None:
    """Solve instances with each trained selector's pick and with SCIP's default. The same command resumes."""
    selectors = {
        name: deployment.load_model(directory, selector, solvers=solvers or (), feature_steps=feature_steps or ())
        for name, directory in zip(get_selector_names(models), models, strict=True)
    }
    result = comparison.compare(
        source,
        selectors,
        out,
        against=against,
        seeds=seeds,
        cutoff=cutoff,
        gap=gap,
        measure=measure,
        independent=independent,
        jobs=jobs,
        scheduler=scheduler,
    )
    if as_json:
        print_json(result.compute_rows())
    else:
        print_table(result.format_rows(), left=2)


@app.command()
def solve(
    file: Annotated[Path, Argument(help="An MPS or LP file, compressed or not.")],
    model: Annotated[Path, Option(help="The directory that fit or configure wrote.")],
    out: Annotated[Path | None, Option(help="The solution's file. [default: NAME.sol, here]")] = None,
    settings_out: Annotated[
        Path | None, Option(help="Write the picked solver's settings file, and don't solve.")
    ] = None,
    portfolio: Annotated[int, Option(metavar="K", help="Race K algorithms and stop at the first to finish.")] = 1,
    time_limit: Annotated[float | None, Option(min=0.001, help="CPU seconds. [default: none]")] = None,
    gap: Annotated[float, Option(help="The relative gap that counts as solved.")] = 0,
    selector: UserSelector = None,
    solvers: UserSolvers = None,
    feature_steps: UserSteps = None,
    as_json: Json = False,
) -> None:
    """Pick an algorithm for an instance, solve it and write the solution."""
    if settings_out and (out or portfolio > 1):
        raise InputError("--settings-out writes one algorithm and no solution; omit --out and --portfolio")
    trained = deployment.load_model(model, selector, solvers=solvers or (), feature_steps=feature_steps or ())
    if settings_out:
        print_summary(_write_settings(file, trained, settings_out), as_json)
        return
    output_path = out or Path(f"{get_instance_name(file)}.sol")
    require_replaceable(output_path, SOLUTION_MARKER)
    with show_activity("Solving"):
        solution = deployment.solve(file, trained, portfolio=portfolio, time_limit=time_limit, gap=gap)
    text = solution.text
    if text is None:
        output_path.unlink(missing_ok=True)  # an earlier solution would pass for this instance's
    else:
        _write_text(output_path, text)
    summary = {key: value for key, value in vars(solution).items() if key != "values"}
    print_summary({**summary, "file": None if text is None else str(output_path)}, as_json)


def _write_settings(file: Path, trained: deployment.TrainedSelector, output_path: Path) -> dict[str, str]:
    """Write the picked algorithm's parameters in its solver's format, and return a summary."""
    (name,) = trained.pick(file)
    algorithm = trained.get_algorithm(name)
    solver = algorithm.solver
    header = f"{_SETTINGS_MARKER} for {solver.name}\n" if solver.has_settings_comments else ""
    text = header + solver.format_parameters(algorithm.parameters)
    if not (output_path.is_file() and output_path.read_bytes() == text.encode()):
        require_replaceable(output_path, _SETTINGS_MARKER)
        _write_text(output_path, text)
    return {"algorithm": name, "solver": solver.name, "file": str(output_path)}


def _write_text(path: Path, text: str) -> None:
    with write_atomically(path) as temporary_path:
        temporary_path.write_text(text, encoding="utf-8")
