"""The selector contract and the baselines."""

from aslib_mip.selectors.auto import Auto
from aslib_mip.selectors.base import Selector, SelectorLike
from aslib_mip.selectors.clustered import DGCAC, ISAC
from aslib_mip.selectors.featureless import Default, Featureless, FeaturelessGreedy, SingleBest
from aslib_mip.selectors.gnn import GNN
from aslib_mip.selectors.grid_search import GridSearch
from aslib_mip.selectors.hydra import Hydra
from aslib_mip.selectors.registry import create_selector, list_selector_names
from aslib_mip.selectors.regression import RandomForest, Regression

__all__ = [
    "DGCAC",
    "GNN",
    "ISAC",
    "Auto",
    "Default",
    "Featureless",
    "FeaturelessGreedy",
    "GridSearch",
    "Hydra",
    "RandomForest",
    "Regression",
    "Selector",
    "SelectorLike",
    "SingleBest",
    "create_selector",
    "list_selector_names",
]
