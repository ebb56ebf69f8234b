"""The models of `torch_peer`, with PyTorch Geometric's layers for the graph convolutions."""

from typing import Any

from torch import Tensor, nn
from torch_geometric.nn import GCNConv, LGConv
from torch_geometric.utils import to_torch_csr_tensor

from ..harness import Outcome, Settings
from . import torch_peer, workload


class Hgcnmda(torch_peer.Hgcnmda):
    def __init__(self, data: dict[str, Any], layout: str) -> None:
        super().__init__(data)
        if layout == "csr":
            self.graph = to_torch_csr_tensor(self.graph, size=len(self.features))

    def make_layers(self, edges: Tensor, weights: list[Tensor]) -> None:
        self.graph = edges
        self.layers = nn.ModuleList(GCNConv(*w.shape, cached=True, bias=False) for w in weights)
        for layer, weight in zip(self.layers, weights, strict=True):
            layer.lin.weight = nn.Parameter(weight.T.contiguous())

    def pooled_layers(self) -> list[Tensor]:
        hidden = self.layers[0](self.features, self.graph).relu_()
        return [self.pool(hidden), self.pool(self.layers[1](hidden, self.graph))]


class Gclmi(torch_peer.Gclmi):
    def propagate(self, edges: Tensor, features: Tensor) -> Tensor:
        return LGConv()(features, edges)


def hgcnmda_epoch(settings: Settings, layout: str) -> Outcome:
    return torch_peer.time_epochs(settings, lambda data: Hgcnmda(data, layout))


def hgcnmda_folds(settings: Settings, layout: str) -> Outcome:
    data = settings.load("hgcnmda")
    options = workload.hgcnmda_options(settings)
    return torch_peer.cross_validate(settings, data, lambda _: Hgcnmda(data, layout), options)


def gclmi_folds(settings: Settings) -> Outcome:
    return torch_peer.gclmi_folds(settings, Gclmi)
