import numpy as np
import pandas as pd
import pytest
from helpers import KNAPSACK_LP, make_problem, run_cli_json, run_expecting_error

import aslib_mip as am
from aslib_mip.execution import InProcessSandbox
from aslib_mip.features import STEPS, compute_steps, resolve_steps, static_features
from aslib_mip.problem import to_problem_file
from aslib_mip.runs import RunConditions

INDEPENDENT_SET = am.generators.IndependentSet(n_nodes=50, graph_type="erdos_renyi").generate(1)


def compute_record(sandbox, source, name, cutoff=30):
    return compute_steps(sandbox, source, resolve_steps([name]), RunConditions(cutoff))[name].record


@pytest.mark.parametrize("name", STEPS)
def test_a_step_gives_its_columns_cost_and_status(sandbox, name):
    record = compute_record(sandbox, INDEPENDENT_SET, name)
    assert record.status in (("ok", "presolved") if name == "root" else ("ok",))
    assert (record.cost > 0, len(record.values)) == (True, len(STEPS[name].provides))


def test_the_root_step_has_scips_counters_and_repeats(sandbox):
    first, second = (compute_record(sandbox, INDEPENDENT_SET, "root").values for _ in range(2))
    features = dict(zip(STEPS["root"].feature_names, first, strict=True))
    assert features["presolvedprob_num_variables"] == 50
    assert features["separator_clique_cuts_found"] > 0 < features["lp_dual_lp_iterations"]
    assert first == second


def test_a_step_in_process_has_the_same_values_and_a_cost(sandbox):
    record = compute_record(InProcessSandbox(), INDEPENDENT_SET, "static")
    assert (record.values, record.cost > 0) == (compute_record(sandbox, INDEPENDENT_SET, "static").values, True)


def test_a_step_can_solve_the_instance(sandbox):
    assert compute_record(sandbox, make_problem([[1, 1]], [-np.inf], [2], "BB"), "static_default").status == "presolved"


def test_a_step_can_time_out(sandbox):
    record = compute_record(sandbox, am.generators.SetCover(n_rows=2000).generate(), "root", cutoff=0.1)
    assert (record.status, record.values, record.cost >= 0.1) == ("timeout", (), True)


@pytest.mark.parametrize("cutoff", [0.3, 0.5])
def test_a_root_node_that_is_interrupted_between_cutting_rounds_is_a_timeout(sandbox, cutoff):
    record = compute_record(sandbox, am.generators.SetCover().generate(), "root", cutoff)
    assert (record.status, record.values) == ("timeout", ())


def test_a_file_that_cannot_be_read_within_the_memory_fails_every_step(sandbox):
    file = to_problem_file(am.generators.SetCover(n_rows=10_000).generate())
    results = compute_steps(sandbox, file, resolve_steps(["static", "graph"]), RunConditions(30, memory_mb=1))
    assert [(record.status, record.values) for record, _ in results.values()] == [("memout", ())] * 2


def test_the_command_prints_the_steps_with_their_prerequisites(tmp_path):
    (tmp_path / "a.lp").write_text(KNAPSACK_LP)
    (result,) = run_cli_json("features", tmp_path / "a.lp", "--steps", "static,walks")
    assert list(result["steps"]) == ["static", "graph", "walks"]
    assert (
        result["features"]
        == pd.Series(static_features(am.read_problem(tmp_path / "a.lp"))).add_prefix("static.").to_dict()
    )


def test_the_command_names_an_unreadable_file(tmp_path):
    (tmp_path / "b.lp").write_text(KNAPSACK_LP.replace("2 a + 3 b", "2 a + [ a * b ]"))
    assert "b.lp: " in run_expecting_error("features", tmp_path / "b.lp", "--steps", "root")
