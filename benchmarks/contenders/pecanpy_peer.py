"""PecanPy, in the mode that its documentation gives for each kind of walk on a sparse graph."""

import sys
from unittest.mock import MagicMock

import numpy as np

from ..harness import Outcome, Settings, timed
from . import workload


def embed(settings: Settings, p: float, q: float) -> Outcome:
    # PecanPy uses nptyping for annotations alone, and nptyping does not load under NumPy 2.
    sys.modules["nptyping"] = MagicMock()
    from pecanpy import pecanpy

    edges = settings.load("edges")
    file = settings.scratch / "edges.edg"
    np.savetxt(file, edges, fmt="%d", delimiter="\t")
    mode = pecanpy.FirstOrderUnweighted if p == q == 1 else pecanpy.SparseOTF
    graph = mode(p=p, q=q, workers=settings.threads)
    graph.read_edg(str(file), weighted=False, directed=False)

    options = workload.node2vec_options(settings)
    seconds, vectors = timed(
        lambda: graph.embed(
            dim=options["dimensions"],
            num_walks=options["walks"],
            walk_length=options["length"] - 1,  # It counts steps, not nodes.
            window_size=options["window"],
        )
    )
    vectors = vectors[np.argsort(np.array(graph.nodes, int))]
    return Outcome(seconds, {"edge AUROC": workload.edge_auroc(edges, vectors)})
