"""Cross-validation of selectors, the scoring of their decisions, and the results."""

lazy from aslib_mip.evaluation.benchmarking import benchmark
lazy from aslib_mip.evaluation.evaluator import evaluate, evaluate_all
lazy from aslib_mip.evaluation.result import Result
lazy from aslib_mip.evaluation.result_list import ResultList

__all__ = ["Result", "ResultList", "benchmark", "evaluate", "evaluate_all"]
