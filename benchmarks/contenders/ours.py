"""hgcn, through its public Python calls."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

import hgcn

from ..harness import Outcome, Settings, timed
from . import workload


def run_settings(settings: Settings) -> dict[str, Any]:
    return {"threads": settings.threads, "device": settings.device, "progress": False}


def hgcnmda_study(settings: Settings) -> hgcn.Study:
    folder = settings.data / "hgcnmda"
    return hgcn.Study(
        folder / "bio-diease-mirna.csv",
        ("disease", "mirna"),
        networks={
            ("disease", "gene"): folder / "bio-diease-gene.csv",
            ("mirna", "gene"): folder / "bio-mirna-gene.csv",
            ("gene", "gene"): settings.protein_network,
        },
        features={"gene": settings.load("gene_features")},
        require="gene",
        progress=False,
    )


def hgcnmda_model(settings: Settings, **changes: Any) -> dict[str, Any]:
    given = {"name": "hgcnmda", "features": "given", "centre": False, "negatives": "uniform"}
    return {**given, "negative_ratio": 1, **workload.hgcnmda_options(settings), **changes}


def untrained_hgcnmda(settings: Settings, study: hgcn.Study) -> hgcn.Model:
    model = hgcnmda_model(settings, epochs=1, learning_rate=1e-30)
    return hgcn.train(study, model, **run_settings(settings))


def gclmi_study(settings: Settings) -> hgcn.Study:
    folder = settings.data / "lncrnasnp"
    types = ("lncrna", "mirna")
    return hgcn.Study(
        folder / "links.tsv",
        types,
        nodes={kind: folder / f"{kind}_nodes.tsv" for kind in types},
        features={kind: folder / f"{kind}_expression.tsv" for kind in types},
        progress=False,
    )


def hgcnmda_epoch(settings: Settings) -> Outcome:
    """The difference between a long fit and a short one, so that set-up cancels out."""
    study = hgcnmda_study(settings)
    first_scores = untrained_hgcnmda(settings, study).score_matrix()

    def fit(epochs: int) -> tuple[float, hgcn.Model]:
        model = hgcnmda_model(settings, epochs=epochs)
        return timed(lambda: hgcn.train(study, model, **run_settings(settings)), repeats=3)

    extra = 10 * workload.COMPARED_EPOCH
    short, model = fit(workload.COMPARED_EPOCH)
    long, _ = fit(workload.COMPARED_EPOCH + extra)
    loss = float(model.curves["error"].iloc[-1])
    return Outcome((long - short) / extra, {"first scores": first_scores, "loss": loss})


def cross_validate(
    settings: Settings, read: Callable[[Settings], hgcn.Study], model: dict[str, Any], repeats: int
) -> Outcome:
    """Also leaves the folds for the peers."""
    options = {"folds": workload.FOLDS, **run_settings(settings)}
    hgcn.evaluate(read(settings), [{**model, "epochs": 1}], **options)  # Starts the device.
    study = read(settings)  # Anew, since a study keeps the graphs that fits have prepared.
    seconds, result = timed(lambda: hgcn.evaluate(study, [model], repeats=repeats, **options))
    folds = result.folds.groupby(["repeat", "fold"])
    settings.save("folds", [positions(study, study.types, fold) for _, fold in folds])
    return Outcome(seconds, {"AUROC": float(result.metrics.loc[model["name"], "auroc"])})


def positions(study: hgcn.Study, types: tuple[str, str], pairs: pd.DataFrame) -> Any:
    """The pairs whose two nodes are in the study, as a 2 x pairs array."""
    ends = np.stack([study.nodes(kind).get_indexer(pairs[kind]) for kind in types])
    return ends[:, (ends >= 0).all(0)]


def hgcnmda_folds(settings: Settings) -> Outcome:
    return cross_validate(settings, hgcnmda_study, hgcnmda_model(settings), 1)


def gclmi_folds(settings: Settings) -> Outcome:
    model = {"name": "gclmi", **workload.gclmi_options()}
    return cross_validate(settings, gclmi_study, model, workload.gclmi_repeats(settings))


def node2vec(settings: Settings, p: float, q: float) -> Outcome:
    edges = settings.load("edges")
    options = {**workload.node2vec_options(settings), "p": p, "q": q, "threads": settings.threads}
    seconds, embedding = timed(lambda: hgcn.node2vec(edges, cache="off", progress=False, **options))
    vectors = embedding.vectors[np.argsort(embedding.nodes.astype(int))]
    return Outcome(seconds, {"edge AUROC": workload.edge_auroc(edges, vectors)})


def areas(settings: Settings, _positive_share: float) -> Outcome:
    scores, labels = settings.load("scores")
    seconds, (auroc, auprc) = timed(lambda: hgcn.areas(scores, labels), repeats=5)
    return Outcome(seconds, {"AUROC": auroc, "AUPRC": auprc})


def read_network(settings: Settings) -> Outcome:
    """A study needs links, so this one has one."""
    links = settings.scratch / "link.csv"
    links.write_text("left,right\na,b\n")
    networks = {("gene", "gene"): settings.protein_network}
    seconds, study = timed(
        lambda: hgcn.Study(links, ("left", "right"), networks=networks, progress=False), repeats=15
    )
    edges = int(study.summary["kept"].max())
    return Outcome(seconds, {"nodes": len(study.nodes("gene")), "edges": edges})


def model_names() -> list[str]:
    return list(hgcn.models().index)
