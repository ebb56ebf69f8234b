"""Leaves each row's inputs in the scratch folder, as plain arrays that any contender can load."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

import hgcn

from ..harness import Settings
from . import ours, workload


def hgcnmda(settings: Settings) -> None:
    # The values of the features do not change the cost of an epoch, so few walks will do.
    features = hgcn.node2vec(settings.protein_network, walks=2, progress=False).to_frame()
    features -= features.mean()
    features = features.div(np.linalg.norm(features, axis=1), axis=0)
    settings.save("gene_features", features)
    study = ours.hgcnmda_study(settings)

    def read(file: Path, types: tuple[str, str]) -> Any:
        table = pd.read_csv(file, dtype=str, keep_default_na=False, encoding_errors="replace")
        ends = np.stack(
            [
                study.nodes(kind)
                .str.lower()
                .get_indexer(table.iloc[:, end].str.strip().str.lower())
                for end, kind in enumerate(types)
            ]
        )
        return np.unique(ends[:, (ends >= 0).all(0)], axis=1)

    folder = settings.protein_network.parent
    edges = read(settings.protein_network, ("gene", "gene"))
    weights = ours.untrained_hgcnmda(settings, study).weights()
    arrays = {
        "shape": study.shape,
        "links": ours.positions(study, study.types, study.links),
        "edges": np.unique(np.hstack([edges, edges[::-1]]), axis=1),
        "row_genes": read(folder / "bio-diease-gene.csv", ("disease", "gene")),
        "column_genes": read(folder / "bio-mirna-gene.csv", ("mirna", "gene")),
        "features": features.loc[study.nodes("gene")].to_numpy(np.float32),
        "weights": {name: np.array(value) for name, value in weights.items()},
    }
    settings.save("hgcnmda", arrays)


def gclmi(settings: Settings) -> None:
    study = ours.gclmi_study(settings)

    def profiles(kind: str) -> Any:
        file = settings.data / "lncrnasnp" / f"{kind}_expression.tsv"
        table = pd.read_csv(file, sep="\t", index_col=0)
        return table.reindex(study.nodes(kind), fill_value=0).to_numpy(np.float32)

    arrays = {
        "shape": study.shape,
        "links": ours.positions(study, study.types, study.links),
        "features": [profiles(kind) for kind in study.types],
    }
    settings.save("gclmi", arrays)


def graph(settings: Settings, p: float, q: float) -> None:
    """The protein network with its nodes numbered, and walks on it for gensim, which has none."""
    ends = pd.read_csv(settings.protein_network).to_numpy()
    edges = np.unique(ends, return_inverse=True)[1].reshape(-1, 2).astype(np.int32)
    settings.save("edges", edges)
    options = workload.node2vec_options(settings)
    walks = biased_walks(edges, options["walks"], options["length"], p, q)
    np.savetxt(settings.scratch / "walks.txt", walks, fmt="%d")


def biased_walks(edges: Any, walks: int, length: int, p: float, q: float) -> Any:
    """node2vec's walks, by rejection, all advancing at once."""
    nodes = int(edges.max()) + 1
    adjacent = np.zeros((nodes, nodes), bool)
    adjacent[tuple(edges.T)] = adjacent[tuple(edges.T[::-1])] = True
    sources, targets = adjacent.nonzero()
    offsets = np.searchsorted(sources, np.arange(nodes + 1))
    random = np.random.default_rng(0)

    def neighbours(current: Any) -> Any:
        return targets[random.integers(offsets[current], offsets[current + 1])]

    steps = [np.concatenate([random.permutation(nodes) for _ in range(walks)])]
    steps.append(neighbours(steps[0]))
    while len(steps) < length:
        step = np.empty_like(steps[0])
        waiting = np.arange(len(step))
        while len(waiting):
            previous, drawn = steps[-2][waiting], neighbours(steps[-1][waiting])
            weight = np.select([drawn == previous, adjacent[previous, drawn]], [1 / p, 1], 1 / q)
            step[waiting] = drawn
            waiting = waiting[random.uniform(0, max(1, 1 / p, 1 / q), len(waiting)) >= weight]
        steps.append(step)
    return np.column_stack(steps)


def scores(settings: Settings, positive_share: float) -> None:
    count = 1_000_000 if settings.quick else 10_000_000
    random = np.random.default_rng(0)
    labels = random.random(count) < positive_share
    settings.save("scores", (random.standard_normal(count, np.float32) + labels, labels))
