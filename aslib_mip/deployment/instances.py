"""Computes the ``Instances`` that a selector predicts from, for instances outside any scenario."""

from collections.abc import Callable, Iterable, Mapping, Sequence

from aslib_mip.execution import InProcessSandbox, Sandbox
from aslib_mip.features import compute_steps
from aslib_mip.features.base import Step
from aslib_mip.problem import Problem, ProblemFile
from aslib_mip.runs import RunConditions
from aslib_mip.scenario import Instances
from aslib_mip.scenario.feature_tables import create_feature_tables, create_step_infos


def compute_instances(
    sources: Iterable[tuple[str, ProblemFile | Problem]],
    steps: Mapping[str, Step],
    algorithms: Sequence[str],
    conditions: RunConditions,
    advance: Callable[[], None] = lambda: None,
) -> Instances:
    """Compute the steps of the named instances. If no step needs a process of its own, none is started.

    ``advance`` is called after each instance.
    """
    names, records = [], {}
    arrays: dict[str, dict[str, object]] = {}
    with Sandbox() if any(step.needs_isolation for step in steps.values()) else InProcessSandbox() as sandbox:
        for name, source in sources:
            names.append(name)
            results = compute_steps(sandbox, source, steps, conditions, keep_arrays=True) if steps else {}
            for step_name, (record, array) in results.items():
                records[name, step_name] = record
                if array is not None:
                    arrays.setdefault(step_name, {})[name] = array
            advance()
    features, feature_steps = create_feature_tables(names, steps, records)
    return Instances(
        features=features,
        feature_steps=feature_steps,
        algorithms=list(algorithms),
        steps=create_step_infos(steps),
        cutoff=conditions.cutoff,
        arrays=arrays,
    )
