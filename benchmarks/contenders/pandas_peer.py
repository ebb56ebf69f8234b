import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from ..harness import Outcome, Settings, timed


def read_network(settings: Settings, engine: str) -> Outcome:
    """To the graph that a study holds: numbered nodes, and each edge once, in order.

    Identifiers are parsed as integers, which is far faster than as text, and suits this file.
    """

    def read() -> csr_array:
        table = pd.read_csv(settings.protein_network, engine=engine, dtype=np.int32)
        codes, nodes = pd.factorize(table.to_numpy().ravel("F"))
        ends = codes.astype(np.int32).reshape(2, -1)
        upper = np.minimum(*ends), np.maximum(*ends)
        return csr_array((np.ones(len(table), bool), upper), (len(nodes), len(nodes)))

    seconds, graph = timed(read, repeats=15)
    return Outcome(seconds, {"nodes": graph.shape[0], "edges": int(graph.nnz)})
