"""Commands for the leaderboard, reports and cards."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option, Typer

from aslib_mip.cli.options import (
    Jobs,
    Json,
    OneSeed,
    OutputDirectory,
    PredictSeconds,
    ScenarioName,
    UserSolvers,
    split_names,
)
from aslib_mip.cli.output import escape_control_characters, print_json, print_summary, print_table
lazy from aslib_mip import leaderboard
lazy from aslib_mip.leaderboard import Entry
lazy from aslib_mip.report import write_card, write_report
lazy from aslib_mip.utils.errors import format_names
lazy from aslib_mip.utils.formatting import format_gain, format_percent
lazy from aslib_mip.utils.logs import logger
lazy from aslib_mip.utils.progress import show_activity

app = Typer()
SubmissionsDirectory = Annotated[Path, Option(help="The directory of submissions.")]
KnownOnly = Annotated[bool, Option("--known-only", help="Refuse submissions for a scenario that is not published.")]

_MAX_PRINTED_PORTFOLIO_SIZE = 3


@app.command("submit")
def write_submission(
    scenario: ScenarioName,
    selector: Annotated[str, Argument(help="A name, file.py:Class, module:Class, or a JSON file of predictions.")],
    out: OutputDirectory,
    splits: Annotated[str, Option(metavar="NAME", help="One of the scenario's named splits.")] = "official",
    steps: Annotated[
        str | None, Option(metavar="A,B", help="The feature steps that a file of predictions depends on.")
    ] = None,
    predict_seconds: PredictSeconds = None,
    name: Annotated[str | None, Option(help="The entry's name. [default: the selector's]")] = None,
    description: Annotated[str, Option(help="What the selector does.")] = "",
    authors: Annotated[list[str] | None, Option("--author", help="An author's name. Repeatable.")] = None,
    code: Annotated[str, Option(metavar="URL", help="The address of the selector's code.")] = "",
    command: Annotated[
        str | None, Option(help="A command that writes this submission to {out}. [default: this one, for a selector]")
    ] = None,
    outside_data: Annotated[str, Option(help="Any data used besides each fold's training instances.")] = "",
    one_seed: OneSeed = False,
    jobs: Jobs = None,
    as_json: Json = False,
) -> None:
    """Run a selector under the official protocol and write its submission."""
    with show_activity("Evaluating"):
        leaderboard.submit(
            scenario,
            selector,
            out,
            splits=splits,
            steps=split_names(steps),
            predict_seconds=predict_seconds,
            name=name,
            description=description,
            authors=authors or (),
            code=code,
            command=command,
            outside_data=outside_data,
            one_seed=one_seed,
            jobs=jobs,
        )
        entry = leaderboard.verify(out)
    _print_entry(entry, as_json)


@app.command("verify")
def verify_submission(
    directory: Annotated[Path, Argument(help="A submission.")],
    rerun: Annotated[bool, Option("--rerun", help="RUN THE SUBMITTER'S COMMAND, compare, and mark the entry.")] = False,
    submissions: SubmissionsDirectory = Path("leaderboard"),
    known_only: KnownOnly = False,
    as_json: Json = False,
) -> None:
    """Validate a submission and compute its score."""
    with show_activity("Verifying"):
        entry = leaderboard.verify(directory, known_only=known_only)
    if rerun:
        is_marked = leaderboard.rerun_submission(directory, submissions)
        outcome = "Marked as re-run." if is_marked else f"The submission is not in {submissions}, so it is not marked."
        logger.info(f"The command gave the same decisions. {outcome}")
    _print_entry(entry, as_json)


@app.command("audit")
def audit_submission(
    directory: Annotated[Path, Argument(help="A submission on a generated scenario.")],
    selector: Annotated[
        str | None, Option(metavar="FILE.py:CLASS", help="Its selector. [default: the one in its command]")
    ] = None,
    count: Annotated[int, Option(help="The number of new instances.")] = 300,
    seed: Annotated[int | None, Option(help="Repeat the audit with this seed, unrecorded. [default: random]")] = None,
    submissions: SubmissionsDirectory = Path("leaderboard"),
    solvers: UserSolvers = None,
    jobs: Jobs = None,
    as_json: Json = False,
) -> None:
    """RUN THE SUBMITTER'S SELECTOR on new instances, solve them, and say whether the claimed gain holds."""
    outcome = leaderboard.audit(
        directory, selector, count=count, seed=seed, submissions=submissions, solvers=solvers or (), jobs=jobs
    )
    summary = {
        "verdict": outcome.verdict,
        "claimed_gain": format_percent(outcome.claimed_gain),
        "measured_gain": format_gain(outcome.gain, outcome.interval),
        "shortfall": format_gain(outcome.claimed_gain - outcome.gain, outcome.shortfall_interval),
        "new_instances": outcome.instance_count,
        "seed": outcome.seed,
    }
    print_summary(outcome.model_dump(mode="json") if as_json else summary, as_json)
    if outcome.verdict == "fails":
        raise Exit(1)


@app.command("leaderboard")
def build_leaderboard(
    out: OutputDirectory,
    submissions: SubmissionsDirectory = Path("leaderboard"),
    known_only: KnownOnly = False,
    repository_url: Annotated[str, Option(metavar="URL", help="The GitHub repository that the site links to.")] = "",
    as_json: Json = False,
) -> None:
    """Verify all submissions and write the site."""
    tracks = leaderboard.build_site(out, submissions, known_only=known_only, repository_url=repository_url)
    if not as_json:
        print(escape_control_characters(str(out / "index.html")))
        return
    print_json(
        [
            _serialize_entry(entry) | {"rerun": entry.digest in track.rerun_digests}
            for track in tracks
            for entry in track.board.entries
        ]
    )


@app.command("report")
def write_scenario_report(
    scenario: ScenarioName, out: OutputDirectory, jobs: Jobs = None, as_json: Json = False
) -> None:
    """Write a page on whether a scenario is worth selecting on."""
    with show_activity("Analyzing"):
        path = write_report(scenario, out, jobs)
    print_summary({"page": str(path)}, as_json)


@app.command("card")
def write_scenario_card(
    directory: Annotated[Path, Argument(help="A scenario that build wrote.")],
    limits: Annotated[str, Option(help="Further limitations to state.")] = "",
    url: Annotated[str | None, Option(help="Where the scenario is published, for croissant.json.")] = None,
    creators: Annotated[list[str] | None, Option("--creator", help="The group that made it. Repeatable.")] = None,
    date_published: Annotated[str | None, Option(metavar="YYYY-MM-DD", help="When it was published.")] = None,
    solvers: UserSolvers = None,
    jobs: Jobs = None,
    as_json: Json = False,
) -> None:
    """Replay 2% of a scenario's runs, and write its card and Croissant metadata."""
    path = write_card(
        directory, limits, jobs, solvers=solvers or (), url=url, creators=creators or (), date_published=date_published
    )
    print_summary({"card": str(path)}, as_json)


def _serialize_entry(entry: Entry) -> dict[str, object]:
    flags: dict[str, object] = {
        "flagged": entry.flagged,
        "flagged_sizes": entry.flagged_sizes,
        "untimed": entry.is_untimed,
    }
    flags["audit"] = entry.audit and entry.audit.model_dump(mode="json")
    return entry.result.to_dict() | {"spread": entry.spread} | flags


def _print_entry(entry: Entry, as_json: bool) -> None:
    if as_json:
        print_json(_serialize_entry(entry))
        return
    print(escape_control_characters(entry.result.heading))
    print_table([entry.result.format_cells(_MAX_PRINTED_PORTFOLIO_SIZE)])
    if entry.is_untimed:
        print("It states no prediction time, so none is charged, and the leaderboard lists it apart.")
    if entry.flagged_sizes:
        sizes = format_names(entry.flagged_sizes)
        print(f"Flagged at portfolio size {sizes}: closer to the oracle than is plausible without the test runs.")
