"""The comparisons: who does which work, and how closely their results must agree."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np


@dataclass(frozen=True)
class Row:
    title: str
    #: Functions of `contenders`, as "module.function". `prepare` is not timed.
    prepare: str | None
    ours: str
    #: By label, a function and its arguments.
    peers: dict[str, tuple[Any, ...]]
    #: The largest absolute difference allowed in each result.
    tolerances: dict[str, float]
    #: Passed to every function of the row, after the settings.
    arguments: tuple[Any, ...] = field(default=())
    needs_gpu: bool = False

    def disagreements(self, ours: dict[str, Any], theirs: dict[str, Any]) -> list[str]:
        found = []
        for name, tolerance in self.tolerances.items():
            same_shape = np.shape(ours[name]) == np.shape(theirs[name])
            gap = np.abs(np.subtract(ours[name], theirs[name])).max() if same_shape else np.inf
            if not gap <= tolerance:  # Written so that NaN fails.
                found.append(f"{name} differs by {gap:.3g}, more than {tolerance:g}")
        return found


def node2vec(p: float, q: float) -> Row:
    return Row(
        f"node2vec, p = {p:g}, q = {q:g}",
        "inputs.graph",
        "ours.node2vec",
        {"gensim, walks not timed": ("gensim_peer.embed",), "PecanPy": ("pecanpy_peer.embed",)},
        {"edge AUROC": 0.01},
        (p, q),
    )


def metrics(positive_share: float) -> Row:
    return Row(
        f"AUROC and AUPRC, {positive_share:.0%} positive",
        "inputs.scores",
        "ours.areas",
        {"scikit-learn": ("sklearn_peer.areas",)},
        {"AUROC": 1e-9, "AUPRC": 1e-9},
        (positive_share,),
    )


ROWS = {
    "hgcnmda": Row(
        "HGCNMDA epoch",
        "inputs.hgcnmda",
        "ours.hgcnmda_epoch",
        {
            "PyTorch Geometric, edge list": ("geometric_peer.hgcnmda_epoch", "edges"),
            "PyTorch Geometric, CSR": ("geometric_peer.hgcnmda_epoch", "csr"),
            "hand-tuned PyTorch": ("torch_peer.hgcnmda_epoch",),
        },
        # Each draws its own negatives, so only the start is the same to rounding.
        {"first scores": 1e-5, "loss": 0.015},
    ),
    "node2vec": node2vec(1, 1),
    "node2vec-biased": node2vec(0.5, 2),
    "gclmi": Row(
        "GCLMI, 5 folds x 20 repeats",
        "inputs.gclmi",
        "ours.gclmi_folds",
        {"PyTorch, G hoisted": ("torch_peer.gclmi_folds",)},
        {"AUROC": 0.01},
    ),
    "metrics": metrics(0.01),
    "metrics-balanced": metrics(0.5),
    "reading": Row(
        "Reading the protein network",
        None,
        "ours.read_network",
        {
            "pandas, C engine": ("pandas_peer.read_network", "c"),
            "pandas, Arrow engine": ("pandas_peer.read_network", "pyarrow"),
        },
        {"nodes": 0, "edges": 0},
    ),
    "gpu-hgcnmda": Row(
        "HGCNMDA, 5 folds, on a GPU",
        "inputs.hgcnmda",
        "ours.hgcnmda_folds",
        {
            "PyTorch Geometric, edge list": ("geometric_peer.hgcnmda_folds", "edges"),
            "PyTorch Geometric, CSR": ("geometric_peer.hgcnmda_folds", "csr"),
        },
        {"AUROC": 0.01},
        needs_gpu=True,
    ),
    "gpu-gclmi": Row(
        "GCLMI, 5 folds x 20 repeats, on a GPU",
        "inputs.gclmi",
        "ours.gclmi_folds",
        {"PyTorch Geometric, G hoisted": ("geometric_peer.gclmi_folds",)},
        {"AUROC": 0.01},
        needs_gpu=True,
    ),
}
