import json
import shutil

import pytest
import yaml

import aslib_mip as am
from aslib_mip import report

PUBLICATION = {"url": "https://example.org/two", "creators": ["A test group"], "date_published": "2020-02-03"}


@pytest.fixture(scope="module")
def directory(two_solver_scenario):
    return report.write_card(two_solver_scenario.directory, "Only a test.", jobs=1, **PUBLICATION).parent


@pytest.fixture(scope="module")
def card(directory):
    return (directory / "README.md").read_text()


@pytest.fixture(scope="module")
def croissant(directory):
    return json.loads((directory / "croissant.json").read_text())


@pytest.fixture
def copied_directory(directory, tmp_path):
    return shutil.copytree(directory.parent, tmp_path / "scenarios") / directory.name


def test_the_card_reports_a_real_replay(card):
    assert "6 runs were replayed" in card
    assert "6 runs that were solved both times changed" in card


@pytest.mark.parametrize("fraction", [0.25, 1])
def test_the_card_has_the_evaluated_headroom_at_a_cutoff(two_solver_scenario, card, fraction):
    cutoff = fraction * two_solver_scenario.cutoff
    gain = am.evaluate(two_solver_scenario.with_cutoff(cutoff), "seed-oracle").over_single_best
    (row,) = [line for line in card.splitlines() if line.startswith(f"| {cutoff:g} s |")]
    assert row.split(" | ")[2] == f"{gain:z.1%}"


def test_the_card_names_each_solver_with_its_version(two_solver_scenario, card):
    for solver, version in two_solver_scenario.metadata.solver_versions.items():
        assert version in card
        assert f"| `{solver}` |" in card.partition("By solver")[2]


def test_the_scenario_stays_valid(directory):
    assert am.validate(directory) == []


def test_the_index_lists_the_trajectories_and_the_real_license(directory):
    header = yaml.safe_load((directory.parent / "README.md").read_text().split("---")[1])
    assert {"two/runs.parquet", "two/trajectories.parquet"} <= {config["data_files"] for config in header["configs"]}
    assert header["license"] == "cc0-1.0"


def test_croissant_has_each_tables_checksum(two_solver_scenario, croissant):
    expected = {name: sha256 for name, sha256 in two_solver_scenario.metadata.files.items() if "/" not in name}
    assert {file["name"]: file["sha256"] for file in croissant["distribution"]} == expected


def test_mlcroissant_reads_the_trajectories(two_solver_scenario, directory):
    dataset = pytest.importorskip("mlcroissant").Dataset(directory / "croissant.json")
    times = [record["trajectories/time"] for record in dataset.records("trajectories")]
    assert times == pytest.approx(two_solver_scenario.trajectories["time"].tolist())


def test_mlcroissant_reads_the_required_fields(directory):
    metadata = pytest.importorskip("mlcroissant").Dataset(directory / "croissant.json").metadata
    assert (metadata.url, metadata.creators[0].name, metadata.date_published.year, metadata.license) == (
        "https://example.org/two",
        "A test group",
        2020,
        ["CC0-1.0"],
    )


def test_croissant_has_the_fields_that_neurips_requires(croissant):
    rai_fields = (
        "dataLimitations dataBiases personalSensitiveInformation dataUseCases dataSocialImpact hasSyntheticData"
    )
    assert {f"rai:{name}" for name in rai_fields.split()} | {"prov:wasDerivedFrom", "prov:wasGeneratedBy"} <= set(
        croissant
    )
    assert croissant["rai:dataLimitations"].endswith("Only a test.")


def test_a_second_card_keeps_the_publication_facts(copied_directory, croissant):
    report.write_card(copied_directory, "Only a test.", jobs=1)
    assert json.loads((copied_directory / "croissant.json").read_text()) == croissant


def test_unknown_publication_facts_are_omitted(copied_directory):
    (copied_directory / "croissant.json").unlink()
    report.write_card(copied_directory, jobs=1)
    content = json.loads((copied_directory / "croissant.json").read_text())
    assert (content["url"], content.get("creator"), content.get("datePublished")) == ("README.md", None, None)


@pytest.mark.parametrize("name", ["README.md", "croissant.json", "../README.md"])
def test_a_users_file_is_refused_before_the_replay(copied_directory, name):
    (copied_directory / "replay.jsonl").unlink()
    (copied_directory / name).write_text("mine")
    with pytest.raises(am.InputError, match="exists"):
        report.write_card(copied_directory, jobs=1)
    assert ((copied_directory / name).read_text(), (copied_directory / "replay.jsonl").exists()) == ("mine", False)


def test_an_invalid_date_is_refused(copied_directory):
    with pytest.raises(am.InputError, match="date_published"):
        report.write_card(copied_directory, date_published="3 Feb")
