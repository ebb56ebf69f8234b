"""The settings and yardsticks that hold for every contender."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..harness import Settings

FOLDS = 5
#: The epoch whose loss is compared. Every contender starts from the same weights.
COMPARED_EPOCH = 20
ADAM = {"learning_rate": 0.01, "anneal": False}


def hgcnmda_options(settings: Settings) -> dict[str, Any]:
    """The paper's network, on given features, with uniform negatives."""
    epochs = COMPARED_EPOCH if settings.quick else 300
    return {"layers": 2, "width": 32, "epochs": epochs, "l2": 1e-4, **ADAM}


def gclmi_options() -> dict[str, Any]:
    return {"width": 64, "negative_ratio": 3, "epochs": 250, "l2": 3e-4, **ADAM}


def gclmi_repeats(settings: Settings) -> int:
    return 1 if settings.quick else 20


def node2vec_options(settings: Settings) -> dict[str, int]:
    walks = 1 if settings.quick else 10
    return {"dimensions": 128, "walks": walks, "length": 80, "window": 10, "negatives": 5}


def edge_auroc(edges: NDArray[np.int32], vectors: NDArray[np.float32]) -> float:
    """How well cosine ranks edges above random pairs of the same degrees."""
    samples = 20_000
    random = np.random.default_rng(0)
    unit = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)

    def cosines(pairs: NDArray[np.int32]) -> NDArray[np.float32]:
        return np.einsum("ij,ij->i", unit[pairs[:, 0]], unit[pairs[:, 1]])

    true = cosines(random.choice(edges, samples))
    false = np.sort(cosines(random.choice(edges.ravel(), (samples, 2))))
    return float(np.searchsorted(false, true).mean() / samples)
