"""Computes the feature package of zib-mc-graphs@2. Maintainers run this once; users load the result.

    python -m aslib_mip.sources.zib_features JOURNAL [--jobs N]

The same command resumes an interrupted run. When all steps are in the journal, it writes the package and the
scenario's digest to ``aslib_mip/sources/data``, which makes the version known to :func:`aslib_mip.load`.
"""

import json
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

import pandas as pd
import typer

from aslib_mip.execution import execute_tasks
from aslib_mip.features import StepsTask, resolve_steps
from aslib_mip.features.computation import select_step_records
from aslib_mip.runs import Journal, RunConditions, StepRecord, StepsEntry
from aslib_mip.scenario import Scenario
from aslib_mip.scenario.feature_tables import create_feature_tables, create_step_infos
from aslib_mip.scenario.groups import find_related_groups
from aslib_mip.sources import collection, mip_real, miplib, origins, zib
from aslib_mip.sources.datasets import DIGESTS_PATH, ZIB_MC_GRAPHS_2
from aslib_mip.sources.digest import compute_digest
from aslib_mip.sources.feature_package import FeatureMetadata, FeaturePackage, get_package_directory
from aslib_mip.sources.specification import Dataset
from aslib_mip.utils.errors import InputError
from aslib_mip.utils.logs import logger
from aslib_mip.utils.progress import track_progress
from aslib_mip.utils.storage import write_atomically

STEP_NAMES = ("static", "isac", "graph", "walks", "static_fast", "static_default", "root", "structure", "special", "lp")
_DESCRIPTION = (
    "The instances of zib-mc whose files are in MIPLIB 2017 or in the CBC developers' collection, with our own "
    "feature steps. These are timed on other hardware than the runs, so their cost is not charged."
)


def list_instances() -> pd.DataFrame:
    """Return the ``origin``, ``sha256`` and application ``group`` of each zib-mc instance that has a file."""
    names = miplib.select(list="zib").index.union(collection.catalog().query("in_zib").index)
    return mip_real.catalog().loc[names, ["origin", "sha256", "group"]]


def publish_features(dataset: Dataset, instances: pd.DataFrame, journal_path: Path, jobs: int | None = None) -> None:
    """Compute the features of ``instances``, then write the feature package and the digest of ``dataset``."""
    digests = json.loads(DIGESTS_PATH.read_bytes())
    if dataset.label in digests:
        raise InputError(f"{dataset.label} already has a digest in {DIGESTS_PATH}; a published version never changes")
    scenario = zib.convert_runs(dataset, dataset.files.fetch())
    instances = instances.loc[[name for name in scenario.instances if name in instances.index]]
    features, feature_steps = compute_features(instances, STEP_NAMES, journal_path, jobs)
    package = _create_package(scenario, instances, features, feature_steps)
    package.write(get_package_directory(dataset))
    digests[dataset.label] = compute_digest(dataset.convert())
    with write_atomically(DIGESTS_PATH) as temporary_path:
        temporary_path.write_text(json.dumps(digests, indent=1, sort_keys=True) + "\n", encoding="utf-8")
    logger.info(f"Wrote {get_package_directory(dataset)} and {DIGESTS_PATH}")


def compute_features(
    instances: pd.DataFrame, step_names: Sequence[str], journal_path: Path, jobs: int | None
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Compute the steps that the journal lacks, and return the tables ``features`` and ``feature_steps``."""
    steps, conditions = resolve_steps(step_names), RunConditions(zib.CUTOFF)
    records: dict[tuple[str, str], StepRecord] = {}

    def add_records(entry: StepsEntry) -> None:
        if entry.sha256 == instances["sha256"].get(entry.instance) and entry.conditions == conditions:
            records.update(select_step_records(entry, steps))

    solvers = [solver for step in steps.values() for solver in step.solvers]
    with Journal(journal_path, (StepsEntry,), solvers) as journal:
        for entry in journal.entries:
            add_records(entry)
        missing = {name: {key: steps[key] for key in steps if (name, key) not in records} for name in instances.index}
        pending = [name for name in missing if missing[name]]
        tasks = (
            StepsTask(origins.get_problem_file(instances["origin"][name], name), missing[name], conditions)
            for name in pending
        )
        with (
            track_progress("Features", len(instances), len(instances) - len(pending)) as advance,
            closing(execute_tasks(tasks, jobs)) as entries,
        ):
            for entry in entries:
                journal.add(entry)
                add_records(entry)
                advance()
    return create_feature_tables(list(instances.index), steps, records)


def _create_package(
    scenario: Scenario, instances: pd.DataFrame, features: pd.DataFrame, feature_steps: pd.DataFrame
) -> FeaturePackage:
    steps = create_step_infos(resolve_steps(STEP_NAMES))
    zib_table = scenario.instance_table.loc[features.index]
    group_keys = [zib_table["group"].tolist(), instances["group"].tolist()]
    instance_table = zib_table.assign(
        group=find_related_groups(features[list(steps["static"].provides)], group_keys),
        origin=instances["origin"],
        sha256=instances["sha256"],
        format="mps",
    )
    metadata = FeatureMetadata(description=_DESCRIPTION, steps=steps, default_steps=("static",), step_cutoff=zib.CUTOFF)
    return FeaturePackage(metadata, instance_table, features, feature_steps)


def main(journal: Path, jobs: int | None = None) -> None:
    """Compute the feature package of zib-mc-graphs@2, resuming from JOURNAL."""
    publish_features(ZIB_MC_GRAPHS_2, list_instances(), journal, jobs)


if __name__ == "__main__":
    typer.run(main)
