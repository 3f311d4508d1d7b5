"""The tables of bound trajectories, and the integrals that the runs table stores for them."""

from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd

from aslib_mip.scenario.metadata import Metadata
from aslib_mip.scoring.costs import NO_TRAJECTORY, Floats, Indices
from aslib_mip.scoring.integrals import Trajectories, integrate_gaps
from aslib_mip.utils.errors import InputError, format_names

RUN_KEY = ("instance", "algorithm", "seed")
STEP_KEY = ("instance", "step")
BOUND_COLUMNS = ("time", "primal_bound", "dual_bound")
OBJECTIVE_COLUMNS = ("maximize", "best_objective")
type TableSource = pd.DataFrame | Callable[[], pd.DataFrame]


class TrajectoryTables:
    """The trajectories of a scenario's runs and probes. A table that is given as a function is loaded on first use."""

    def __init__(self, run_table: TableSource, step_table: TableSource | None) -> None:
        self._sources = {"runs": run_table, "steps": step_table}

    def get_run_table(self) -> pd.DataFrame:
        """A copy of the events of the runs."""
        return self._get_table("runs")

    def get_step_table(self) -> pd.DataFrame | None:
        """A copy of the events of the probes, if there is such a table."""
        return self._get_table("steps")

    def create_arrays(self, instance_table: pd.DataFrame, runs: pd.DataFrame, steps: Sequence[str]) -> Trajectories:
        """A trajectory for each row of ``runs``, followed by one for each of instances x ``steps``."""
        trajectories = index_trajectories(self.get_run_table(), runs, RUN_KEY, instance_table)
        step_keys = pd.MultiIndex.from_product([instance_table.index, steps], names=STEP_KEY).to_frame(index=False)
        if (step_table := self.get_step_table()) is None:
            step_table = pd.DataFrame(columns=[*STEP_KEY, *BOUND_COLUMNS])
        return trajectories.concatenate(index_trajectories(step_table, step_keys, STEP_KEY, instance_table))

    def _get_table(self, name: str) -> pd.DataFrame | None:
        table = self._sources[name]
        if callable(table):
            table = self._sources[name] = table()
        return None if table is None else table.copy(deep=False)


def add_integrals(
    metadata: Metadata, instance_table: pd.DataFrame, runs: pd.DataFrame, trajectories: pd.DataFrame
) -> pd.DataFrame:
    """Compute the columns ``pdi`` and ``primal_integral`` of a runs table.

    A run with status ``ok`` accrues nothing after its ``time``, and one with status ``timeout`` accrues until the
    cutoff with its last bounds. Any other run costs 100 x cutoff.

    Parameters
    ----------
    metadata : Metadata
        Gives the cutoff of each instance set.
    instance_table : DataFrame
        Indexed by instance, with the columns ``set``, ``maximize`` and ``best_objective``.
    runs : DataFrame
        With the columns ``instance``, ``algorithm``, ``seed``, ``time`` and the final ``status``.
    trajectories : DataFrame
        With the columns ``instance``, ``algorithm``, ``seed``, ``time``, ``primal_bound`` and ``dual_bound``.

    Returns
    -------
    DataFrame
        A copy of ``runs`` with both integrals, in percent x seconds.
    """
    instance_indices = instance_table.index.get_indexer(pd.Index(runs["instance"]))
    cutoffs = metadata.get_cutoffs(instance_table["set"])[instance_indices]
    bounds = index_trajectories(trajectories, runs, RUN_KEY, instance_table)
    is_measured = runs["status"].isin(["ok", "timeout"]).to_numpy()
    indices = np.where(is_measured, np.arange(len(runs)), NO_TRAJECTORY)[:, None]
    budgets = np.full(indices.shape, np.inf)
    end_times = np.where(runs["status"] == "ok", np.minimum(runs["time"].to_numpy(float), cutoffs), cutoffs)
    best_objectives = get_best_objectives(instance_table)[instance_indices]
    return runs.assign(
        pdi=integrate_gaps(bounds, indices, budgets, end_times),
        primal_integral=integrate_gaps(bounds, indices, budgets, end_times, best_objectives),
    )


def index_trajectories(
    events: pd.DataFrame, owners: pd.DataFrame, key: Sequence[str], instance_table: pd.DataFrame
) -> Trajectories:
    """Convert a table of events to one trajectory for each row of ``owners``, matched by the columns ``key``."""
    indices = find_owner_indices(events, owners, key)
    times = events["time"].to_numpy(float)
    signs = _get_objective_signs(instance_table)[instance_table.index.get_indexer(pd.Index(owners["instance"]))]
    primal_bounds, dual_bounds = (signs[indices] * events[column].to_numpy(float) for column in BOUND_COLUMNS[1:])
    trajectories = Trajectories.from_events(indices, len(owners), times, primal_bounds, dual_bounds)
    decreases = np.flatnonzero(np.diff(trajectories.times) < 0) + 1
    if not (times >= 0).all() or not np.isin(decreases, trajectories.offsets).all():
        raise InputError(f"trajectories: time must be non-negative and sorted within each {', '.join(key)}")
    return trajectories


def find_owner_indices(events: pd.DataFrame, owners: pd.DataFrame, key: Sequence[str]) -> Indices:
    """For each event, the index of the row of ``owners`` that has the same values in the columns ``key``."""
    # The events of a run are usually adjacent, so only the first of each such block is looked up.
    keys = events[list(key)]
    starts_block = np.ones(len(keys), bool)
    starts_block[1:] = np.any([np.asarray(keys[name].array[1:] != keys[name].array[:-1]) for name in key], axis=0)
    blocks = pd.MultiIndex.from_frame(keys[starts_block])
    indices = pd.MultiIndex.from_frame(owners[list(key)]).get_indexer(blocks)
    if (indices < 0).any():
        raise InputError(f"trajectories: unknown {', '.join(key)}: {format_names(blocks[indices < 0])}")
    return indices[np.cumsum(starts_block) - 1]


def get_best_objectives(instance_table: pd.DataFrame) -> Floats:
    """Each instance's reference objective, negated if it is maximized."""
    return _get_objective_signs(instance_table) * instance_table["best_objective"].to_numpy(float, na_value=np.nan)


def _get_objective_signs(instance_table: pd.DataFrame) -> Floats:
    return np.where(instance_table["maximize"].to_numpy(bool, na_value=False), -1.0, 1.0)
