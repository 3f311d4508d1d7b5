import io

import pandas as pd
import pytest
from helpers import ROOT, run_cli, run_cli_json, run_expecting_error
from sklearn.linear_model import Ridge

import aslib_mip as am
from aslib_mip.evaluation.tracks import list_tracks


@pytest.fixture(scope="module")
def results():
    tracks = ["miplib-2017", ("synthetic-tuned", "larger")]
    return am.benchmark({"a_b|c&d": Ridge()}, tracks=tracks, baselines=["hydra"], against="hydra", one_seed=True)


def test_a_selector_scores_as_its_submission_and_its_published_decisions():
    trained, published = am.benchmark("isac", tracks="miplib-2017", baselines=["isac"], jobs=1)
    expected = am.verify(ROOT / "leaderboard/miplib-2017/isac").result
    assert (trained.score, trained.interval) == (published.score, published.interval)
    assert (published.score, published.interval) == (expected.score, expected.interval)


def test_the_frame_is_labeled_by_track_and_selector(results):
    frame = results.to_frame()
    assert frame.index.tolist() == [
        ("miplib-2017@1", "a_b|c&d"),
        ("miplib-2017@1", "hydra"),
        ("synthetic-tuned@1, larger", "a_b|c&d"),
    ]
    assert tuple(frame.iloc[0][["reference_interval_low", "reference_interval_high"]]) == results[0].reference_interval


@pytest.mark.parametrize(("table_format", "name"), [("latex", r"a\_b|c\&d"), ("markdown", r"a\_b\|c\&d")])
def test_a_name_stays_text_in_a_table(results, table_format, name):
    assert name in results.format_table(table_format)


def test_the_table_marks_fewer_seeds(results):
    table = results.format_table()
    assert ")+" in table.splitlines()[1]
    assert table.endswith("+ one selector seed.\n")


def test_the_csv_has_the_numbers(results):
    table = pd.read_csv(io.StringIO(results.format_table("csv")))
    assert table["over_single_best"].tolist() == pytest.approx([result.over_single_best for result in results])


def test_the_plot_has_a_point_for_each_result(results):
    figure = results.plot()
    figure.savefig(io.BytesIO())
    points = [line.get_xdata()[0] for axes in figure.axes for line in axes.lines if line.get_marker() == "o"]
    assert points == [result.over_single_best for result in results]


def test_the_command_covers_every_track_and_skips_those_without_the_step(mirror):
    rows = run_cli_json("benchmark", "isac", "--one-seed", "--baselines", "auto")
    labels = {name: [row["scenario"] for row in rows if row["selector"] == name] for name in ("isac", "auto")}
    assert len(labels["auto"]) == len(list_tracks())
    assert set(labels["auto"]) - set(labels["isac"]) == {"zib-mc", "aslib/MIP-2016"}


def test_the_command_writes_latex():
    output = run_cli("benchmark", "single-best", "--track", "miplib-2017,official", "--format", "LaTeX").stdout
    assert r"single-best & 0.0\% (0.0\% to 0.0\%) \\" in output


@pytest.mark.parametrize(
    ("arguments", "message"),
    [(["--against", "hydro"], "did you mean 'hydra'"), (["--track", "miplib-2017,none"], "named splits")],
)
def test_a_wrong_name_is_refused(arguments, message):
    assert message in run_expecting_error("benchmark", "featureless", *arguments)
