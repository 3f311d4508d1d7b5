"""Bipartite graphs as a PyTorch Geometric dataset."""

from collections.abc import Mapping, Sequence

import numpy as np
import torch
from numpy.typing import NDArray
from torch_geometric.data import Dataset, HeteroData

from aslib_mip.features import Graph

EDGES = ("constraint", "contains", "variable")


class GraphDataset(Dataset):
    """Items are ``HeteroData`` with ``variable`` and ``constraint`` nodes, and ``y`` of 1 x algorithms."""

    def __init__(
        self, instances: Sequence[str], graphs: Mapping[str, Graph], costs: NDArray[np.float64] | None
    ) -> None:
        super().__init__()
        self._instances, self._graphs, self._costs = instances, graphs, costs

    def len(self) -> int:
        return len(self._instances)

    def get(self, idx: int) -> HeteroData:
        graph = self._graphs[self._instances[idx]]
        data = HeteroData(instance=self._instances[idx])
        data["variable"].x = torch.tensor(graph.variables)
        data["constraint"].x = torch.tensor(graph.constraints)
        data[EDGES].edge_index = torch.from_numpy(graph.edge_index)
        data[EDGES].edge_attr = torch.tensor(graph.edges.data[:, None])
        if self._costs is not None:
            data.y = torch.tensor(self._costs[idx : idx + 1], dtype=torch.float32)
        return data
