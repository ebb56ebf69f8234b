import copy
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from . import _native
from ._errors import InputError
from ._running import run
from ._settings import Config, PathLike, assignments, given, plain, take_run_settings
from ._tables import Inputs, Table, display_order, has_options, is_path


class Study:
    """A bipartite graph to complete: the candidates, their known links, and side data.

    The arguments are the keys of a config's ``data`` section. Wherever a config names a file,
    they take a path, a DataFrame, a NumPy array, a SciPy sparse matrix, a list or a dict, either
    alone or as ``file`` in a dict of reading options.

    Args:
        links: The known pairs, one a row; or a 0/1 matrix.
        types: The two node types, in your own words. By default, the first two headers.
        columns: The two columns of `links` to read, by name or by position from 1.
        date: The column of `links` that dates each, for a time split.
        networks: Further graphs, as ``{("disease", "gene"): table}`` or as a config's list.
        nodes: By type, candidates beyond those in `links`, with display names in a second
            column. A plain list also names the rows or columns of arrays, which are otherwise
            named "0", "1" and so on.
        names: By type, identifiers and display names. It adds no candidates.
        features: By type, an identifier and then numbers. The identifiers may be the index.
        sequences: By type, FASTA, or identifiers and sequences.
        ontology: By type, identifiers and tree numbers.
        groups: By type, identifiers and groups, such as miRNA families.
        progress: Whether to draw progress bars. By default, in notebooks and terminals.
        data: Any other key of the ``data`` section, such as ``root`` or ``require``.

    Raises:
        InputError: With the table, row, cause and remedy.
    """

    __module__ = "hgcn"

    def __init__(
        self,
        links: Table,
        types: Sequence[str] | None = None,
        *,
        columns: Sequence[str | int] | None = None,
        date: str | int | None = None,
        networks: Mapping[tuple[str, str], Table] | Sequence[Mapping[str, Any]] = (),
        nodes: Mapping[str, Table] | None = None,
        names: Mapping[str, Table] | None = None,
        features: Mapping[str, Table] | None = None,
        sequences: Mapping[str, Table] | None = None,
        ontology: Mapping[str, Table] | None = None,
        groups: Mapping[str, Table] | None = None,
        progress: bool | None = None,
        **data: Any,
    ) -> None:
        nodes = _by_type("nodes", nodes)
        inputs = Inputs({kind: _axis_names(table) for kind, table in nodes.items()})
        entry = {**_entry(links), **given(types=types, columns=columns, date=date)}
        section = {**given(**data), "links": _graph(inputs, "links", entry)}
        nodes = {**inputs.matrix_nodes, **nodes}

        if isinstance(networks, Mapping):
            networks = [{**_entry(table), "types": ends} for ends, table in networks.items()]
        section["networks"] = [
            _graph(inputs, f"networks.{number}", _entry(network))
            for number, network in enumerate(networks)
        ]
        section["features"] = {
            kind: inputs.features(f"features.{kind}", table, kind)
            for kind, table in _by_type("features", features).items()
        }
        section["nodes"] = {
            kind: inputs.per_node(f"nodes.{kind}", table) for kind, table in nodes.items()
        }
        texts = {"names": names, "sequences": sequences, "ontology": ontology, "groups": groups}
        for key, by_type in texts.items():
            section[key] = {
                kind: inputs.one_or_several(f"{key}.{kind}", tables)
                for kind, tables in _by_type(key, by_type).items()
            }

        self._config = Config({"data": {key: value for key, value in section.items() if value}})
        self._native = run(
            lambda monitor: _native.load_study(self._config.native(monitor), inputs.frames),
            progress,
        )

    @classmethod
    def from_config(
        cls,
        path: PathLike,
        *,
        data: PathLike | None = None,
        set: Mapping[str, Any] | None = None,
        progress: bool | None = None,
    ) -> Self:
        """Reads a YAML config. Its other sections become the defaults of later calls.

        Args:
            data: The folder to use in place of ``data.root``.
            set: Values for dotted keys, such as ``{"model.epochs": 50}``.
        """

        def read(monitor: _native.Monitor) -> tuple[_native.Study, Config]:
            config = _native.read_config(path, assignments(set or {}), data or "", monitor)
            settings = Config(config.settings, config.folder.absolute(), config.arguments)
            return _native.load_study(config, {}), settings

        return cls._wrap(*run(read, progress))

    @classmethod
    def _wrap(cls, native: _native.Study, config: Config) -> Self:
        study = cls.__new__(cls)
        study._native, study._config = native, config
        return study

    @property
    def types(self) -> tuple[str, str]:
        """The two node types that links join."""
        rows, columns = self._native.types
        return rows, columns

    @property
    def shape(self) -> tuple[int, int]:
        """How many candidates each of the two types has."""
        return self._native.shape

    @property
    def simulated(self) -> bool:
        """Whether the data are labelled as simulated."""
        return self._native.simulated

    def nodes(self, type: str) -> pd.Index:
        """The identifiers of one type, in the order that arrays of scores and embeddings have."""
        return self._ids(type)[self._order(type)]

    def names(self, type: str) -> "pd.Series[str]":
        """The display name of each node of one type, or its identifier where it has none."""
        ids = self._ids(type)
        names = pd.Series(self._native.names(type) or ids, ids, name="name")
        return names.where(names != "", ids.to_series()).iloc[self._order(type)]

    @property
    def links(self) -> pd.DataFrame:
        """The distinct known links, with ``date`` if the study has dates."""
        links = self._labelled(self._native.links())
        dates = self._native.dates()
        return links.assign(date=dates) if len(dates) else links

    def adjacency(self) -> Any:
        """The links as a SciPy sparse 0/1 array, with rows and columns in the order of `nodes`."""
        from scipy.sparse import csr_array

        rows, columns = self._native.links().T
        matrix = csr_array((np.ones(len(rows), np.float32), (rows, columns)), self.shape)
        return matrix[self._order(self.types[0])][:, self._order(self.types[1])]

    def without_links(self, hidden: pd.DataFrame) -> Self:
        """The same candidates and side data, less these rows of `links`."""
        ends = [self._positions(kind, hidden[kind]) for kind in self.types]
        study = copy.copy(self)
        study._native = self._native.without_links(np.column_stack(ends))
        study._config = replace(self._config, arguments="")
        return study

    @property
    def summary(self) -> pd.DataFrame:
        """For each input, the rows that were read, kept, merged, filtered and unmatched."""
        counts = ["role", "file", "rows", "kept", "merged", "filtered", "unmatched"]
        return pd.DataFrame(self._native.summary()["files"], columns=counts).set_index("role")

    def check(self) -> str:
        """What became of each row, and how the inputs overlap, as ``hgcn check`` words it."""
        return self._native.summary_text()

    def __repr__(self) -> str:
        sizes = " x ".join(
            f"{size:,} {kind}" for size, kind in zip(self.shape, self.types, strict=True)
        )
        label = "simulated " if self.simulated else ""
        return f"<hgcn.Study: {sizes}, {len(self._native.links()):,} {label}links>"

    def _ids(self, type: str) -> pd.Index:
        return pd.Index(self._native.ids(type), name=type)

    def _order(self, type: str) -> NDArray[np.intp]:
        return display_order(self._native.ids(type))

    def _positions(self, type: str, nodes: Any) -> Any:
        return self._native.find(type, node_texts(nodes))

    def _labelled(self, pairs: Any) -> pd.DataFrame:
        return pd.DataFrame(
            {kind: self._ids(kind)[pairs[:, end]] for end, kind in enumerate(self.types)}
        )


def node_texts(nodes: Any) -> list[str]:
    """One node or several, as the library takes them."""
    nodes = plain(nodes)
    return [str(node) for node in (nodes if isinstance(nodes, list) else [nodes])]


def _entry(table: Table) -> dict[str, Any]:
    return dict(table) if has_options(table) else {"file": table}


def _by_type(key: str, tables: Any) -> dict[str, Table]:
    if tables is not None and not isinstance(tables, Mapping):
        raise InputError(
            f"{key}: expected a dict from node type to table, such as {{'mirna': ...}}"
        )
    return dict(tables or {})


def _axis_names(nodes: Table) -> Sequence[Any]:
    """Nodes that come from a file cannot name an array's axis."""
    if is_path(nodes) or has_options(nodes):
        return ()
    if isinstance(nodes, pd.DataFrame | pd.Series):
        frame = pd.DataFrame(nodes)
        return list(frame.iloc[:, 0] if frame.index.dtype.kind in "iu" else frame.index)
    return list(nodes)


def _graph(inputs: Inputs, role: str, entry: dict[str, Any]) -> Any:
    table = entry["file"]
    if "types" not in entry and isinstance(table, pd.DataFrame):
        named = [name for name in (*table.index.names, table.columns.name) if name is not None]
        entry["types"] = entry.get("columns", [*named, *table.columns][:2])
    types = entry.get("types")
    if types is None and is_path(table):
        return inputs.pairs(role, entry)  # The library takes them from the header.
    if isinstance(types, str) or [type(name) for name in plain(types) or ()] != [str, str]:
        raise InputError(f"{role}: name the two node types, as in types=('disease', 'mirna')")
    return inputs.pairs(role, entry, plain(types))


def check(
    config: PathLike, *, data: PathLike | None = None, set: Mapping[str, Any] | None = None
) -> str:
    """What ``hgcn check`` prints for a config, even one whose problems would stop a run.

    The arguments are those of `Study.from_config`.
    """
    changes = assignments(set or {})
    return run(
        lambda monitor: _native.check(_native.read_config(config, changes, data or "", monitor))
    )


def simulate(out: PathLike, *, progress: bool | None = None, **options: Any) -> Path:
    """Writes a simulated study, labelled as such, into the folder `out`, and returns its config.

    Args:
        options: ``scale`` and the rest of ``hgcn.options("simulate")``; also ``seed``.
    """
    settings = take_run_settings(options)
    return run(lambda monitor: _native.simulate(out, given(**options), settings, monitor), progress)
