import pandas as pd

from . import _native


def models() -> "pd.Series[str]":
    """The name of every model, with a sentence on each."""
    return pd.Series(dict(_native.models()), name="summary").rename_axis("model")


def options(topic: str) -> pd.DataFrame:
    """The keywords of a model, or of "run", "evaluation", "tune", "simulate" or "node2vec"."""
    columns = ["option", "default", "accepts", "help"]
    return pd.DataFrame(_native.options(topic), columns=columns).set_index("option")
