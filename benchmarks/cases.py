"""The simulated studies of `scaling`, and each piece of work as a command and as Python."""

import json
from dataclasses import dataclass
from typing import Any

#: Options of `hgcn simulate`. "papers" has the sizes of the HGCNMDA study.
PAPERS = {"rows": 390, "columns": 567, "links": 7040, "genes": 19_081, "protein_edges": 715_612}
STUDIES = {
    "tiny": {"rows": 30, "columns": 40, "links": 200, "genes": 100, "protein_edges": 500},
    "papers": PAPERS,
    "10x-nodes": {**PAPERS, "rows": 3900, "columns": 5670, "links": 70_400},
    "50x-edges": {**PAPERS, "genes": 190_810, "protein_edges": 35_780_600},
    "50000x5000": {**PAPERS, "rows": 50_000, "columns": 5000, "links": 500_000},
}

#: Fits are short, since time is in proportion to epochs and to walks.
HGCNMDA = {"name": "hgcnmda", "epochs": 10, "node2vec": {"walks": 1}}
SHORT_FITS = {
    "hgcnmda": HGCNMDA,
    "hgcnmda-one-hot": {**HGCNMDA, "features": "one-hot"},
    "hgcnmda-chebyshev": {**HGCNMDA, "filter": "chebyshev"},
    "hgcnmda-dropout": {**HGCNMDA, "dropout": 0.5},
    "hgcnmda-farthest": {**HGCNMDA, "negatives": "farthest"},
    "hgcnmda-farthest-from-mean": {**HGCNMDA, "negatives": "farthest-from-mean"},
    "gclmi": {"name": "gclmi", "epochs": 10},
    "imcmda": {"name": "imcmda", "iterations": 10},
    "spm": {"name": "spm", "perturbations": 1},
}
ONE_FOLD = {"split": "holdout"}
SAVED_MODELS = ("hgcnmda", "gclmi", "fusion")


@dataclass(frozen=True)
class Case:
    """Both forms run in the study's folder. The Python may call `study()`."""

    command: list[str]
    python: str
    #: Whether node2vec embeddings of an earlier case may be used.
    cached: bool = True


def assignments(**settings: Any) -> list[str]:
    settings = {"compare": [], **settings}
    return [
        word for key, value in settings.items() for word in ("--set", f"{key}={json.dumps(value)}")
    ]


def fit_of(name: str) -> dict[str, Any]:
    return SHORT_FITS.get(name, {"name": name})


def evaluate(model: dict[str, Any], protocol: dict[str, Any]) -> Case:
    return Case(
        ["evaluate", "config.yaml", *assignments(model=model, evaluation=protocol)],
        f"hgcn.evaluate(study(), [{model}], **{protocol})",
    )


def saved_model_cases(name: str, row: str, column: str) -> dict[str, Case]:
    file, model = f"{name}.safetensors", fit_of(name)
    loaded = f"hgcn.load({file!r})"
    cases = {
        f"train-{name}": Case(
            ["train", "config.yaml", "--out", file, *assignments(model=model)],
            f"hgcn.train(study(), {model}).save({file!r})",
            cached=name != "hgcnmda",
        ),
        f"predict-for-{name}": Case(["predict", file, "--for", row], f"{loaded}.predict({row!r})"),
        f"top-20-{name}": Case(
            ["predict", file, "--all", "--top", "20"], f"{loaded}.predict(all=True, top=20)"
        ),
        f"predict-pairs-{name}": Case(
            ["predict", file, "--pairs", "links.tsv"], f"{loaded}.predict(pairs='links.tsv')"
        ),
        f"explain-{name}": Case(
            ["explain", file, row, column], f"{loaded}.explain({row!r}, {column!r})"
        ),
    }
    if name != "gclmi":
        cases[f"predict-new-{name}"] = Case(
            ["predict", file, "--new", "disease", "--genes", "new_genes.txt"],
            f"{loaded}.predict(new='disease', genes='new_genes.txt')",
        )
    return cases


def simulate(sizes: dict[str, int]) -> Case:
    flags = [f"--{key.replace('_', '-')}={value}" for key, value in sizes.items()]
    return Case(["simulate", "--out", ".", *flags], f"hgcn.simulate('.', **{sizes})")


def all_cases(models: list[str], row: str, column: str) -> dict[str, Case]:
    """By name, in an order that trains each model before it is used. `row` has a few links."""
    space = {"l2": [1e-4, 1e-3]}
    cases = {
        "check": Case(["check", "config.yaml"], "study().check()"),
        "embed": Case(
            ["embed", "gene_gene.tsv", "--out", "vectors.txt", "--walks", "1"],
            "hgcn.node2vec('gene_gene.tsv', walks=1)",
            cached=False,
        ),
        "tune": Case(
            [
                *("tune", "config.yaml", "--out", "results"),
                *assignments(model=fit_of("gclmi"), tune={"space": space}),
            ],
            f"hgcn.tune(study(), {fit_of('gclmi')}, {space})",
        ),
    }
    for name in SAVED_MODELS:
        cases |= saved_model_cases(name, row, column)
    for name in sorted({*models, *SHORT_FITS}):
        cases[f"evaluate-{name}"] = evaluate(fit_of(name), ONE_FOLD)
    for negatives in ("uniform", "degree-matched", "farthest"):
        cases[f"negatives-{negatives}"] = evaluate(HGCNMDA, {**ONE_FOLD, "negatives": negatives})
    splits = {"links": {}, "nodes": {}, "time": {"cutoff": 2018}, "leave-one-out": {"nodes": [row]}}
    for split, options in splits.items():
        cases[f"split-{split}"] = evaluate(fit_of("gclmi"), {"split": split, **options})
    return cases
