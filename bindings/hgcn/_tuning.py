from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import pandas as pd

from . import _native
from ._evaluation import held_out, statistic, with_evaluation
from ._executors import dispatcher
from ._running import run
from ._settings import ModelSpec, PathLike, take_run_settings
from ._study import Study


@dataclass(frozen=True, eq=False)
class Tuning:
    """A search over a model's options. `print` gives the table of ``hgcn tune``."""

    __module__ = "hgcn"

    #: The content of ``tuning.json``.
    details: dict[str, Any]
    #: The links that had no part in the search, and so alone can judge the winner.
    held_out: pd.DataFrame
    text: str

    @property
    def best(self) -> dict[str, Any]:
        """The winning model with all its options, as `train` and `evaluate` take it."""
        return dict(self.details["trials"][0]["model"])

    @property
    def trials(self) -> pd.DataFrame:
        """The searched values and their mean metrics on the inner folds, the best first."""
        trials = self.details["trials"]
        metrics = statistic(dict(enumerate(trial["metrics"] for trial in trials)), "mean")
        return pd.DataFrame([trial["values"] for trial in trials]).join(metrics)

    def __repr__(self) -> str:
        return self.text


def tune(
    study: Study,
    model: ModelSpec | None = None,
    space: Mapping[str, Any] | None = None,
    *,
    evaluation: Mapping[str, Any] | None = None,
    out: PathLike | None = None,
    executor: Any = None,
    progress: bool | None = None,
    **options: Any,
) -> Tuning:
    """Runs a grid or random search on inner folds only.

    Args:
        model: As for `train`.
        space: For each option, a list of values or a range ``{"low":, "high":, "log":}``. By
            default, that of the study's config.
        evaluation: The options of `evaluate` whose first fold is kept out of the search.
        out: A folder for the files of ``hgcn tune``, from which an interrupted search resumes.
        executor: As for `evaluate`.
        options: ``search``, ``trials``, ``folds`` and ``metric``; also ``seed``, ``threads``,
            ``device`` and ``cache``.
    """
    settings = take_run_settings(options)
    config = with_evaluation(study._config.with_models(model).changed(**settings), evaluation or {})
    config = config.updated("tune", {**options, "space": space})
    details, folds, text = run(
        lambda monitor: _native.tune(
            config.native(monitor), study._native, out or "", dispatcher(executor, config, monitor)
        ),
        progress,
    )
    return Tuning(details, held_out(study, folds), text)
