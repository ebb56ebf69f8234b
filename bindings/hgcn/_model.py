from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from pandas.api.types import is_list_like

from . import _native
from ._embedding import Embedding
from ._errors import InputError
from ._running import log, run
from ._settings import Config, ModelSpec, PathLike, given, plain, take_run_settings
from ._study import Study, node_texts
from ._tables import Inputs, Table, has_options, is_whole_table, to_frame


@dataclass(frozen=True, eq=False)
class Explanation:
    """Why one pair got its score. Printing it gives the text of ``hgcn explain``.

    `evidence` and `voters` moved the score. The tables after them are context, taken from the
    study whatever the model.
    """

    __module__ = "hgcn"

    #: The pair's row of a prediction.
    pair: pd.DataFrame
    #: Each kind of evidence, with its effect on the score and its share.
    evidence: pd.DataFrame
    #: The similar nodes whose links voted for the pair.
    voters: pd.DataFrame
    #: Neighbours of both nodes, such as genes.
    shared: pd.DataFrame
    #: The shortest paths between their other neighbours, such as through a protein network.
    network_paths: pd.DataFrame
    #: Where the miRNA's seed matches the other node's sequence, counted from 1.
    seed_sites: pd.DataFrame
    #: Chains of three known links from one node to the other.
    link_paths: pd.DataFrame
    notes: list[str]
    text: str = field(repr=False)

    def __repr__(self) -> str:
        return self.text


class Model:
    """A fitted model, from `train` or `load`. It may be used from several threads."""

    __module__ = "hgcn"

    def __init__(self, native: _native.Model, threads: int | None = None) -> None:
        self._native = native
        self._run_settings = given(threads=threads)

    @property
    def name(self) -> str:
        """The method, such as "fusion"."""
        return self._native.name

    @property
    def options(self) -> dict[str, Any]:
        """Every option of the method, defaults included."""
        return self._native.options

    @property
    def seed(self) -> int:
        return self._native.seed

    @property
    def device(self) -> str:
        return self._native.device

    @property
    def study(self) -> Study:
        """The study that it was fitted on."""
        return Study._wrap(self._native.study(), Config({"data": {}}))

    @property
    def curves(self) -> pd.DataFrame:
        """The loss by epoch. Empty for a loaded model, and for a method that does not iterate."""
        curves = {name: pd.Series(values) for name, values in self._native.curves().items()}
        return pd.DataFrame(curves).rename(index=lambda epoch: epoch + 1).rename_axis("epoch")

    def predict(
        self,
        nodes: Any = None,
        *,
        top: int | None = None,
        type: str | None = None,
        known: bool = False,
        pairs: Table = None,
        all: bool = False,
        new: str | None = None,
        validate: Table = None,
        progress: bool | None = None,
        **new_node: Any,
    ) -> pd.DataFrame:
        """Ranks candidates, as ``hgcn predict`` does. Give one of `nodes`, `pairs`, `all`, `new`.

        Args:
            nodes: An identifier or display name, or several of one type.
            top: Candidates for each node; 0 is all. By default 20, or all with `all`.
            type: The type of `nodes` if both types have that name, or the one `all` ranks for.
            known: Whether known links are ranked too.
            pairs: Pairs to score, in their own order.
            all: Whether to rank for every node.
            new: The type of a node that is not in the study.
            validate: Links from an independent source, to mark among the candidates.
            new_node: What is known of the `new` node: ``id``; ``genes`` or ``targets``, a list or
                a file; ``profile``, a file or numbers, labelled or ordered as the study's features;
                ``sequence``, its letters or a file;
                and the lists ``ontology`` and ``groups``.

        Returns:
            The two node types, ``score``, ``rank`` and further columns. Notes, such as how many of
            the top candidates should hold, are logged and kept in ``attrs["notes"]``.
        """
        if new_node and new is None:
            raise TypeError(
                f"predict() got an unexpected keyword argument '{next(iter(new_node))}'"
            )
        inputs = Inputs()
        request = given(
            nodes=None if nodes is None else node_texts(nodes),
            top=top,
            type=type,
            known=known,
            pairs=inputs.pairs("pairs", pairs),
            all=all,
            new=new,
            validate=inputs.pairs("validate", validate),
            new_node={key: _node_data(inputs, key, each) for key, each in new_node.items()} or None,
        )
        table, notes = run(
            lambda monitor: self._native.predict(
                request, inputs.frames, self._run_settings, monitor
            ),
            progress,
        )
        for note in notes:
            log.warning("%s", note)
        frame = to_frame(table)
        frame.attrs["notes"] = notes
        return frame

    def explain(self, first: Any, second: Any, *, top: int = 10) -> Explanation:
        """Explains the score of two nodes, in either order, with at most `top` rows a table."""
        tables, notes, text = run(
            lambda monitor: self._native.explain(
                str(first), str(second), top, self._run_settings, monitor
            )
        )
        frames = {name: to_frame(table) for name, table in tables.items()}
        return Explanation(**frames, notes=notes, text=text)

    def score_matrix(self, rows: Any = None, columns: Any = None) -> NDArray[np.float32]:
        """The scores of `rows` x `columns`, known links included; ``torch.from_numpy`` takes it.

        Each is a list of identifiers or display names; by default, all of ``study.nodes(type)``.
        Larger scores mean likelier pairs. They are not probabilities.
        """
        return self._score(*self._block(rows, columns))

    def scores(self, rows: Any = None, columns: Any = None) -> pd.DataFrame:
        """`score_matrix` with the nodes on its axes."""
        study, block = self.study, self._block(rows, columns)
        index, header = (study._ids(kind)[at] for kind, at in zip(study.types, block, strict=True))
        return pd.DataFrame(self._score(*block), index, header, copy=False)

    def embeddings(self, type: str) -> Embedding:
        """The learned vectors of one of the two types. Raises `InputError` if it learns none."""
        study = self.study
        vectors = run(lambda _: self._native.embeddings(type))
        if vectors is None:
            raise InputError(f"{self.name} learns no embeddings")
        return Embedding(study.nodes(type), vectors[study._order(type)])

    def weights(self) -> dict[str, NDArray[Any]]:
        """Copies of the tensors that a model file holds; ``torch.from_numpy`` takes each."""
        return self._native.weights()

    def save(self, path: PathLike) -> None:
        """Writes one self-contained safetensors file, atomically, for `load` or the command."""
        self._native.save(path)

    def __repr__(self) -> str:
        return f"<hgcn.Model: {self.name} on {self.device}, fitted on {self.study!r}>"

    def _block(self, rows: Any, columns: Any) -> list[Any]:
        study = self.study
        return [
            study._order(kind) if nodes is None else study._positions(kind, nodes)
            for kind, nodes in zip(study.types, (rows, columns), strict=True)
        ]

    def _score(self, rows: Any, columns: Any) -> NDArray[np.float32]:
        return run(lambda monitor: self._native.score(rows, columns, self._run_settings, monitor))


def _node_data(inputs: Inputs, key: str, value: Any) -> Any:
    """What is known of a new node: a table, or plain values."""
    if key == "profile" and is_list_like(value) and not has_options(value):
        row = value.to_frame().T.infer_objects() if isinstance(value, pd.Series) else value
        if isinstance(row, pd.DataFrame):
            # As a table, so that labelled numbers are placed by their labels.
            return inputs.per_node(key, row.select_dtypes("number").reset_index(drop=True))
        return [None if pd.isna(each) else each for each in np.ravel(value).tolist()]
    return inputs.per_node(key, value) if is_whole_table(value) else plain(value)


def train(
    study: Study, model: ModelSpec | None = None, *, progress: bool | None = None, **options: Any
) -> Model:
    """Fits a model on every link of the study.

    Args:
        model: A name from `models`, or a dict of ``name`` and options. By default the model of
            the study's config, or else "fusion".
        options: Those of ``hgcn.options(name)``; also ``seed``, ``threads``, ``device``, ``cache``.
    """
    settings = take_run_settings(options)
    config = study._config.with_models(model).changed(**settings).updated("model", options)
    native = run(lambda monitor: _native.train(config.native(monitor), study._native), progress)
    return Model(native, config.settings.get("threads"))


def load(path: PathLike, *, device: str = "auto", threads: int | None = None) -> Model:
    """Reads a file of `Model.save` or ``hgcn train``, wherever it was trained.

    Raises:
        InputError: If the file is cut short, altered or of a newer format.
    """
    return Model(run(lambda _: _native.load_model(path, str(device))), threads)


def predict(model: Model | PathLike, nodes: Any = None, **request: Any) -> pd.DataFrame:
    """`Model.predict` of a model or a model file."""
    return _as_model(model).predict(nodes, **request)


def explain(model: Model | PathLike, first: Any, second: Any, *, top: int = 10) -> Explanation:
    """`Model.explain` of a model or a model file."""
    return _as_model(model).explain(first, second, top=top)


def _as_model(model: Model | PathLike) -> Model:
    return model if isinstance(model, Model) else load(model)
