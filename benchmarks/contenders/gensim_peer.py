"""gensim's skip-gram from a corpus file, its mode that scales best with threads."""

from gensim.models import Word2Vec

from ..harness import Outcome, Settings, timed
from . import workload


def embed(settings: Settings, _p: float, _q: float) -> Outcome:
    options = workload.node2vec_options(settings)
    seconds, model = timed(
        lambda: Word2Vec(
            corpus_file=str(settings.scratch / "walks.txt"),
            vector_size=options["dimensions"],
            window=options["window"],
            negative=options["negatives"],
            sg=1,
            min_count=0,
            epochs=1,
            workers=settings.threads,
        )
    )
    vectors = model.wv[[str(node) for node in range(len(model.wv))]]
    return Outcome(seconds, {"edge AUROC": workload.edge_auroc(settings.load("edges"), vectors)})
