"""Converts the table of runs to arrays. A table with a missing, duplicated or impossible run is refused."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from aslib_mip.scenario.metadata import Metadata
from aslib_mip.scenario.trajectories import OBJECTIVE_COLUMNS, RUN_KEY, get_best_objectives
from aslib_mip.scoring.costs import Indices, Mask, RunArrays
from aslib_mip.utils.errors import InputError

RUN_COLUMNS = ("instance", "algorithm", "seed", "status", "time", "pdi", "objective", "nodes", "lp_iterations")
RUN_STATUSES = ("ok", "timeout", "memout", "not_applicable", "crash", "other")
CRASH_STATUSES = ("memout", "crash")


class ScoredTables:
    """A snapshot of the columns that costs are computed from, which caches their arrays.

    Under copy-on-write the snapshot shares its memory with the tables until somebody edits them.
    """

    def __init__(
        self, metadata: Metadata, instance_table: pd.DataFrame, runs: pd.DataFrame, run_arrays: RunArrays | None = None
    ) -> None:
        self._run_arrays = run_arrays
        self._metadata = metadata
        self._instance_table = instance_table.filter(["set", *OBJECTIVE_COLUMNS])
        measure_columns = [measure.column for measure in metadata.measures.values()]
        self._runs = runs.filter(list(dict.fromkeys([*RUN_KEY, "status", *measure_columns])))

    def get_run_arrays(self) -> RunArrays:
        if self._run_arrays is None:
            self._run_arrays = build_run_arrays(self._metadata, self._instance_table, self._runs)
        return self._run_arrays

    def validate_unchanged(self, instance_table: pd.DataFrame, runs: pd.DataFrame) -> None:
        """Refuse tables that were edited in place, since cached results would ignore the edit."""
        for name, table, snapshot in [
            ("instance_table", instance_table, self._instance_table),
            ("runs", runs, self._runs),
        ]:
            if not table.filter(snapshot.columns).equals(snapshot):
                raise InputError(
                    f"{self._metadata.name}: {name} was edited in place, but a Scenario is immutable; "
                    f"use dataclasses.replace(scenario, {name}=...)"
                )


def select_runs(run_arrays: RunArrays, indices: Indices) -> tuple[Indices, RunArrays]:
    """The rows of the runs table that belong to these instances, and the arrays of a table of just those rows."""
    arrays = run_arrays.take(indices)
    is_selected = np.zeros(np.count_nonzero(run_arrays.present), bool)
    is_selected[arrays.trajectory_indices[arrays.present]] = True
    new_rows = np.append(np.cumsum(is_selected) - 1, -1)  # an absent run keeps the index -1
    return np.flatnonzero(is_selected), replace(arrays, trajectory_indices=new_rows[arrays.trajectory_indices])


def find_indices(values: pd.Series, known_values: Sequence[object] | pd.Index) -> Indices:
    """The index of each value in ``known_values``, or -1."""
    codes, distinct_values = pd.factorize(values, use_na_sentinel=False)
    return pd.Index(known_values).get_indexer(distinct_values)[codes]


def build_run_arrays(metadata: Metadata, instance_table: pd.DataFrame, runs: pd.DataFrame) -> RunArrays:
    """Arrange the runs as instances x algorithms x seeds."""
    row_indices = _locate_runs(metadata, instance_table, runs)
    present = row_indices >= 0
    statuses = find_indices(runs["status"], RUN_STATUSES)
    _refuse_runs(metadata, runs, statuses < 0, "an unknown status")

    def find_status(*names: str) -> Mask:
        return np.isin(statuses, [RUN_STATUSES.index(name) for name in names])

    solved, values = find_status("ok"), {}
    for measure in metadata.measures.values():
        raw_values = runs[measure.column].to_numpy(float, na_value=np.nan)
        if measure.is_runtime or measure.is_integral:  # an unsolved run is penalized, so it needs no value
            is_invalid = (raw_values < 0) | (solved & np.isnan(raw_values))
        else:
            is_invalid = ~np.isfinite(raw_values)
        _refuse_runs(metadata, runs, is_invalid, f"a missing or impossible {measure.column}")
        values[measure.column] = np.where(present, raw_values[row_indices], np.nan)
    return RunArrays(
        values=values,
        solved=present & solved[row_indices],
        timed_out=present & find_status("timeout")[row_indices],
        crashed=present & find_status(*CRASH_STATUSES)[row_indices],
        present=present,
        trajectory_indices=row_indices,
        cutoff=metadata.get_cutoffs(instance_table["set"]),
        best_objectives=(
            get_best_objectives(instance_table) if metadata.has_trajectories else np.full(len(present), np.nan)
        ),
    )


def _locate_runs(metadata: Metadata, instance_table: pd.DataFrame, runs: pd.DataFrame) -> Indices:
    """Instances x algorithms x seeds: the row of each run in ``runs``, or -1 where the metadata expects none."""
    algorithms, sets = list(metadata.algorithms), list(metadata.sets.values())
    set_indices = find_indices(instance_table["set"], list(metadata.sets))
    if (set_indices < 0).any():
        raise InputError(f"{metadata.name}: {instance_table.index[np.argmin(set_indices)]} is in an unknown set")
    instance_indices = find_indices(runs["instance"], instance_table.index)
    algorithm_indices = find_indices(runs["algorithm"], algorithms)
    _refuse_runs(metadata, runs, instance_indices < 0, "an unknown instance")
    _refuse_runs(metadata, runs, algorithm_indices < 0, "an unknown algorithm")

    seed_indices = np.choose(set_indices[instance_indices], [find_indices(runs["seed"], each.seeds) for each in sets])
    seed_counts = np.array([[each.fewer_seeds.get(name, len(each.seeds)) for name in algorithms] for each in sets])
    is_unlisted = (seed_indices < 0) | (seed_indices >= seed_counts[set_indices[instance_indices], algorithm_indices])
    _refuse_runs(metadata, runs, is_unlisted, "an unlisted seed")

    is_expected = np.arange(seed_counts.max()) < seed_counts[set_indices][:, :, None]
    cells = instance_indices, algorithm_indices, seed_indices
    row_indices = np.full(is_expected.shape, -1)
    row_indices[cells] = np.arange(len(runs))
    _refuse_runs(metadata, runs, row_indices[cells] != np.arange(len(runs)), "the same instance, algorithm and seed")
    if len(missing := np.argwhere(is_expected & (row_indices < 0))):
        instance, algorithm, seed = missing[0]
        raise InputError(
            f"{metadata.name}: {len(missing)} of the runs missing, first {algorithms[algorithm]} on "
            f"{instance_table.index[instance]}, seed {sets[set_indices[instance]].seeds[seed]}"
        )
    return row_indices


def _refuse_runs(metadata: Metadata, runs: pd.DataFrame, is_invalid: Mask, cause: str) -> None:
    if is_invalid.any():
        run = runs.iloc[int(np.argmax(is_invalid))]
        raise InputError(
            f"{metadata.name}: {cause} in {is_invalid.sum()} of the runs, "
            f"first {run['algorithm']} on {run['instance']}, seed {run['seed']}"
        )
