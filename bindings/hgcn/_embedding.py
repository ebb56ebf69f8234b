from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from . import _native
from ._errors import InputError
from ._running import run
from ._settings import given, take_run_settings
from ._tables import Inputs, Table, display_order


@dataclass(frozen=True, eq=False)
class Embedding:
    """One vector for each node."""

    __module__ = "hgcn"

    nodes: pd.Index
    #: Nodes x dimensions; ``torch.from_numpy`` takes it.
    vectors: NDArray[np.float32]

    def to_frame(self) -> pd.DataFrame:
        """The vectors with their nodes as the index, which `Study` takes as ``features``."""
        return pd.DataFrame(self.vectors, self.nodes)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
        return self.vectors.astype(dtype or self.vectors.dtype, copy=bool(copy))


def node2vec(
    edges: Table,
    *,
    nodes: Sequence[Any] | None = None,
    progress: bool | None = None,
    **options: Any,
) -> Embedding:
    """node2vec embeddings (Grover and Leskovec 2016) of an undirected graph.

    Args:
        edges: Pairs of nodes, or a square 0/1 matrix. A matrix gets one vector for each row, in
            its own order, and zeros for a row without edges.
        nodes: The names of an array's rows.
        options: ``dimensions``, ``p``, ``q`` and the rest of ``hgcn.options("node2vec")``; also
            ``seed``, ``threads`` and ``cache``.
    """
    settings = take_run_settings(options)
    inputs = Inputs(None if nodes is None else {"node": list(nodes)})
    shape: tuple[int, ...] = () if isinstance(edges, pd.DataFrame) else getattr(edges, "shape", ())
    if len(shape) == 2 and shape[1] not in (2, shape[0]):
        raise InputError(f"edges: expected two columns or a square matrix, got the shape {shape}")
    source = inputs.pairs("edges", edges, ("node", "node"))
    ids, vectors = run(
        lambda monitor: _native.embed(source, inputs.frames, given(**options), settings, monitor),
        progress,
    )
    order = display_order(ids)
    embedding = Embedding(pd.Index(ids, name="node")[order], vectors[order])
    if (rows := inputs.matrix_nodes.get("node")) is None:
        return embedding
    frame = embedding.to_frame().reindex(rows.map(str).rename("node"), fill_value=0)
    return Embedding(frame.index, np.ascontiguousarray(frame.to_numpy(np.float32, copy=True)))
