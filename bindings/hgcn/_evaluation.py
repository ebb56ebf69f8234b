import html
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from . import _native
from ._errors import InputError
from ._executors import dispatcher
from ._running import run
from ._settings import Config, ModelSpec, PathLike, take_run_settings
from ._study import Study


@dataclass(frozen=True, eq=False)
class Evaluation:
    """Models measured on identical folds. A notebook shows its report; `print` gives its table."""

    __module__ = "hgcn"

    #: The content of ``metrics.json``.
    details: dict[str, Any]
    #: The content of ``curves.json``: the numbers behind the report's figures.
    curves: dict[str, Any]
    #: Each held-out link with its ``repeat`` and ``fold``, as in ``folds.tsv``.
    folds: pd.DataFrame
    #: The report's figures as SVG documents, by name.
    figures: dict[str, str]
    #: The report, as one self-contained page.
    html: str
    #: The table that ``hgcn evaluate`` prints.
    text: str

    @property
    def metrics(self) -> pd.DataFrame:
        """Models x metrics: the mean over the folds."""
        return statistic(self.details["models"], "mean").rename_axis("model")

    @property
    def sd(self) -> pd.DataFrame:
        """Models x metrics: the standard deviation over the folds."""
        return statistic(self.details["models"], "sd").rename_axis("model")

    @property
    def per_fold(self) -> pd.DataFrame:
        """The metrics of each model and fold."""
        rows: dict[tuple[str, int], dict[str, float]] = {}
        for model, metrics in self.details["models"].items():
            for metric, estimate in metrics.items():
                for fold, value in enumerate(estimate["folds"], start=1):
                    rows.setdefault((model, fold), {})[metric] = value
        index = pd.MultiIndex.from_tuples(rows, names=["model", "fold"])
        return pd.DataFrame(list(rows.values()), index, self.metrics.columns, dtype=float)

    @property
    def versus_degree(self) -> pd.DataFrame:
        """By model and metric, the paired difference from ``degree`` with its 95% interval."""
        rows = [
            {"model": model, "metric": metric, **difference}
            for model, metrics in self.details["versus_degree"].items()
            for metric, difference in metrics.items()
        ]
        table = pd.DataFrame(rows, columns=["model", "metric", "mean", "low", "high"])
        return table.set_index(["model", "metric"]).astype(float)

    @property
    def nodes(self) -> pd.DataFrame:
        """By model and node, the metrics of the nodes that the ``nodes`` option named."""
        tables = {model: statistic(each, "mean") for model, each in self.details["nodes"].items()}
        return pd.concat(tables, names=["model", "node"]) if tables else pd.DataFrame()

    @property
    def notices(self) -> list[str]:
        """What to know before quoting these figures."""
        return list(self.details["notices"])

    def roc(self) -> pd.DataFrame:
        """Each model's mean true positive rate, by false positive rate."""
        return self._curve("roc", "false_positive_rate")

    def precision_recall(self) -> pd.DataFrame:
        """Each model's mean precision, by recall."""
        return self._curve("precision", "recall")

    def _curve(self, name: str, axis: str) -> pd.DataFrame:
        curves = {model: each[name] for model, each in self.curves["models"].items()}
        return pd.DataFrame(curves, pd.Index(self.curves[axis], name=axis))

    def __repr__(self) -> str:
        return self.text

    def _repr_html_(self) -> str:
        # A frame keeps the styles of the report and of the notebook apart. Without a base of its
        # own, the report's links to its sections would load the notebook into the frame.
        page = self.html.replace("<head>", '<head><base href="about:srcdoc">', 1)
        return (
            f'<iframe title="hgcn report" srcdoc="{html.escape(page)}" '
            'style="width:100%;height:48rem;border:0;resize:vertical"></iframe>'
        )


def statistic(rows: Mapping[Any, Mapping[str, Any]], key: str) -> pd.DataFrame:
    """One member of each estimate, from rows that map metrics to estimates."""
    values = [{name: each[key] for name, each in row.items()} for row in rows.values()]
    table = pd.DataFrame(values, list(rows), dtype=float)
    return table[sorted(table.columns, key=lambda name: (name != "auroc", name != "auprc"))]


def with_evaluation(config: Config, options: Mapping[str, Any]) -> Config:
    if options.get("file") is not None:  # It would otherwise start from the config's folder.
        options = {**options, "file": Path(options["file"]).absolute()}
    return config.updated("evaluation", options)


def evaluate(
    study: Study,
    models: ModelSpec | Iterable[ModelSpec] | None = None,
    *,
    out: PathLike | None = None,
    executor: Any = None,
    progress: bool | None = None,
    **options: Any,
) -> Evaluation:
    """Cross-validates models on identical folds, beside the ``degree`` baseline.

    Args:
        models: Names from `models`, or dicts of ``name``, ``label`` and options. By default those
            of the study's config, or else "fusion".
        out: A folder for the files of ``hgcn evaluate``. Finished fits are kept there, so a run
            that was interrupted resumes.
        executor: A Dask client or a `concurrent.futures` executor to run the fits on.
        options: ``split``, ``folds``, ``repeats``, ``negatives`` and the rest of
            ``hgcn.options("evaluation")``; also ``seed``, ``threads``, ``device`` and ``cache``.
    """
    settings = take_run_settings(options)
    config = with_evaluation(study._config.with_models(models).changed(**settings), options)
    result = run(
        lambda monitor: _native.evaluate(
            config.native(monitor), study._native, out or "", dispatcher(executor, config, monitor)
        ),
        progress,
    )
    return Evaluation(**{**result, "folds": held_out(study, result["folds"])})


def held_out(study: Study, folds: Any) -> pd.DataFrame:
    repeat, fold, validation = folds[:, 2:].T
    kind = np.where(validation, "validation", "test")
    return study._labelled(folds).assign(repeat=repeat, fold=fold, held_out=kind)


class Areas(NamedTuple):
    """The areas under the ROC and precision-recall curves."""

    auroc: float
    auprc: float


def areas(scores: ArrayLike, labels: ArrayLike) -> Areas:
    """Exact AUROC, with ties counting a half, and AUPRC as average precision.

    Args:
        scores: Larger for likelier positives.
        labels: 1 or True for a positive, 0 or False for a negative, in the shape of `scores`.
    """
    scores, labels = np.asarray(scores), np.asarray(labels)
    if scores.shape != labels.shape:
        raise InputError(f"scores have the shape {scores.shape}, but labels {labels.shape}")
    positive = labels if labels.dtype == bool else labels == 1
    if positive is not labels and np.count_nonzero(positive) != np.count_nonzero(labels):
        raise InputError("labels must be 0 or 1; the arguments are (scores, labels)")
    values = np.ascontiguousarray(scores, np.float32 if scores.dtype == np.float32 else np.float64)
    flags = np.ascontiguousarray(positive).view(np.uint8)
    return Areas(*_native.areas(values.ravel(), flags.ravel()))
