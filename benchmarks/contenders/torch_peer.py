"""Both models in PyTorch, with constant products hoisted and a fused optimiser."""

from collections.abc import Callable
from typing import Any

import numpy as np
import torch
from sklearn.metrics import average_precision_score, roc_auc_score
from torch import Tensor, nn
from torch.nn import functional

from ..harness import Outcome, Settings, timed
from . import workload


def has_device(name: str) -> bool:
    return name == "cpu" or torch.cuda.is_available()


def csr(entries: Tensor, values: Tensor, shape: tuple[int, int]) -> Tensor:
    matrix = torch.sparse_coo_tensor(entries, values, shape).coalesce().to_sparse_csr()
    offsets, columns = matrix.crow_indices().int(), matrix.col_indices().int()
    return torch.sparse_csr_tensor(offsets, columns, matrix.values(), shape)


class Product(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, dense: Tensor, matrix: Tensor, transpose: Tensor) -> Tensor:
        context.transpose = transpose
        return matrix @ dense

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, None, None]:
        return context.transpose @ gradient, None, None


def multiplier(entries: Tensor, values: Tensor, shape: Any) -> Callable[[Tensor], Tensor]:
    """Multiplies by a constant sparse matrix, whose transpose is stored for the gradient."""
    matrix, transpose = csr(entries, values, shape), csr(entries.flip(0), values, shape[::-1])
    return lambda dense: Product.apply(dense, matrix, transpose)


def normalised(edges: Tensor, nodes: int) -> Callable[[Tensor], Tensor]:
    scale = torch.bincount(edges[0], minlength=nodes).float().rsqrt()
    return multiplier(edges, scale[edges[0]] * scale[edges[1]], (nodes, nodes))


class Hgcnmda(nn.Module):
    """Starts from hgcn's initial weights. `forward` gives every logit, which is the faster way."""

    def __init__(self, data: dict[str, Any]) -> None:
        super().__init__()
        self.sides = list(data["shape"])
        self.features = torch.tensor(data["features"])
        genes = np.hstack([data["row_genes"], data["column_genes"] + [[self.sides[0]], [0]]])
        shape = (sum(self.sides), len(self.features))
        self.pool = multiplier(torch.tensor(genes), torch.ones(genes.shape[1]), shape)
        self.pooled_features = self.pool(self.features)

        weights = {name: torch.tensor(value) for name, value in data["weights"].items()}
        self.row_read_outs = nn.ParameterList(weights[f"row_read_out{i}"] for i in range(3))
        self.column_read_outs = nn.ParameterList(weights[f"column_read_out{i}"] for i in range(3))
        self.decoder = nn.Parameter(weights["decoder.weight"])
        layers = [weights[f"convolution{i}.weight"] for i in range(2)]
        self.make_layers(torch.tensor(data["edges"]), layers)

    def make_layers(self, edges: Tensor, weights: list[Tensor]) -> None:
        genes = len(self.features)
        self.propagate = normalised(torch.cat([edges, torch.arange(genes).expand(2, -1)], 1), genes)
        self.propagated_features = self.propagate(self.features)
        self.layers = nn.ParameterList(weights)

    def pooled_layers(self) -> list[Tensor]:
        hidden = (self.propagated_features @ self.layers[0]).relu_()
        return [self.pool(hidden), self.pool(self.propagate(hidden)) @ self.layers[1]]

    def forward(self) -> Tensor:
        levels = []
        for i, pooled in enumerate([self.pooled_features, *self.pooled_layers()]):
            rows, columns = pooled.split(self.sides)
            both = torch.cat([rows @ self.row_read_outs[i], columns @ self.column_read_outs[i]])
            levels.append(functional.normalize(both))
        rows, columns = ((levels[0].relu() + levels[1].relu() + levels[2]) / 3).split(self.sides)
        return rows @ self.decoder @ columns.T


class Gclmi(nn.Module):
    def __init__(self, data: dict[str, Any], links: Tensor) -> None:
        super().__init__()
        self.sides = list(data["shape"])
        edges = torch.stack([links[0], links[1] + self.sides[0]])
        features = torch.block_diag(*map(torch.tensor, data["features"]))
        self.inputs = features + self.propagate(torch.cat([edges, edges.flip(0)], 1), features)
        width = workload.gclmi_options()["width"]
        self.weight, self.bias, self.decoder = (
            nn.Parameter(nn.init.xavier_uniform_(torch.empty(rows, width)))
            for rows in (features.shape[1], len(features), width)
        )

    def propagate(self, edges: Tensor, features: Tensor) -> Tensor:
        return normalised(edges, len(features))(features)

    def forward(self) -> Tensor:
        rows, columns = torch.addmm(self.bias, self.inputs, self.weight).relu_().split(self.sides)
        return rows @ (columns @ self.decoder.T).T


def root_mean_square(scores: Tensor, labels: Tensor) -> Tensor:
    return functional.mse_loss(scores, labels).sqrt()


def trainer(model: nn.Module, known: Tensor, options: dict[str, Any]) -> Callable[[], Tensor]:
    """A function that runs one epoch on the `known` matrix of links, and returns its error."""
    loss = (
        root_mean_square
        if isinstance(model, Gclmi)
        else functional.binary_cross_entropy_with_logits
    )
    links = known.flatten().nonzero()[:, 0]
    unknown = (~known & known.any(0) & known.any(1, keepdim=True)).flatten().nonzero()[:, 0]
    count = options.get("negative_ratio", 1) * len(links)
    labels = torch.cat([torch.ones(len(links)), torch.zeros(count)])
    adam = torch.optim.Adam(
        model.parameters(), options["learning_rate"], weight_decay=options["l2"], fused=True
    )

    def epoch() -> Tensor:
        draws = torch.randint(len(unknown), (count,), device=unknown.device)
        cells = torch.cat([links, unknown.index_select(0, draws)])
        error = loss(model().flatten().index_select(0, cells), labels)
        adam.zero_grad()
        error.backward()
        adam.step()
        return error.detach()

    return epoch


def link_matrix(shape: tuple[int, int], links: Any) -> Tensor:
    matrix = torch.zeros(shape, dtype=torch.bool)
    matrix[tuple(torch.tensor(links))] = True
    return matrix


def time_epochs(settings: Settings, make: Callable[[dict[str, Any]], nn.Module]) -> Outcome:
    data = settings.load("hgcnmda")
    model = make(data)
    first_scores = model().detach().numpy()
    known = link_matrix(data["shape"], data["links"])
    epoch = trainer(model, known, workload.hgcnmda_options(settings))
    seconds, loss = timed(epoch, repeats=workload.COMPARED_EPOCH)
    return Outcome(seconds, {"first scores": first_scores, "loss": float(loss)})


def cross_validate(
    settings: Settings,
    data: dict[str, Any],
    make: Callable[[Tensor], nn.Module],
    options: dict[str, Any],
) -> Outcome:
    """On the folds that hgcn used, against all unknown pairs."""

    def run_fold(held_out: Any, epochs: int) -> tuple[float, float]:
        # Only set-up runs under the device mode, which slows every call.
        with torch.device(settings.device):
            test = link_matrix(data["shape"], held_out)
            known = link_matrix(data["shape"], data["links"]) & ~test
            model = make(known.nonzero().T)
            epoch = trainer(model, known, options)
        for _ in range(epochs):
            epoch()
        labels, scores = test[~known].cpu(), model().detach()[~known].cpu()
        return roc_auc_score(labels, scores), average_precision_score(labels, scores)

    folds = settings.load("folds")
    run_fold(folds[0], 1)  # Starts the device.
    seconds, areas = timed(lambda: [run_fold(fold, options["epochs"]) for fold in folds])
    return Outcome(seconds, {"AUROC": float(np.mean(areas, axis=0)[0])})


def hgcnmda_epoch(settings: Settings) -> Outcome:
    return time_epochs(settings, Hgcnmda)


def gclmi_folds(settings: Settings, model: type[Gclmi] = Gclmi) -> Outcome:
    data = settings.load("gclmi")
    return cross_validate(
        settings, data, lambda links: model(data, links), workload.gclmi_options()
    )
