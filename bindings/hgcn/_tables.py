"""Tables in memory on their way into the library, and its results on their way out."""

import os
from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from pandas.api.types import is_datetime64_any_dtype, is_list_like, is_numeric_dtype

from . import _native
from ._errors import InputError
from ._settings import plain

#: A path; a DataFrame, Series, NumPy array, SciPy sparse matrix, list or dict; or a dict of
#: ``file``, which is any of those, and reading options.
Table: TypeAlias = Any

_LARGEST_EXACT_INTEGER = 2**53


class Inputs:
    """Collects the tables of one call, and stands a name in for each, as a config would."""

    def __init__(self, axes: Mapping[str, Sequence[Any]] | None = None) -> None:
        self.frames: dict[str, _native.Frame] = {}
        #: For each node type, the names of an array's rows or columns, in order.
        self.axes = dict(axes or {})
        #: For each node type, every row or column of the matrices, empty ones included.
        self.matrix_nodes: dict[str, pd.Index] = {}

    def pairs(self, role: str, table: Table, types: Sequence[str] = ()) -> Any:
        """A list of pairs, or a 0/1 matrix."""
        as_matrix = has_options(table) and table.get("format") == "matrix"

        def convert(value: Any) -> pd.DataFrame:
            if not as_matrix and (matrix := self._as_matrix(role, value, types)) is not None:
                return self._matrix_pairs(role, *matrix, types)
            frame = _as_frame(role, value)
            if as_matrix:
                return _with_index(frame, _has_text_index(frame))
            # Beside two columns of pairs, an index without a name only numbers the rows.
            return _with_index(frame, _has_named_index(frame) or frame.shape[1] == 1)

        return self._add(role, table, convert)

    def per_node(self, role: str, table: Table) -> Any:
        """Identifiers, then whatever is known of each."""

        def convert(value: Any) -> pd.DataFrame:
            frame = _as_frame(role, value)
            return _with_index(frame, _has_text_index(frame) or isinstance(value, Mapping))

        return self._add(role, table, convert)

    def one_or_several(self, role: str, tables: Table) -> Any:
        """As `per_node`, or a list of such files and DataFrames."""
        if isinstance(tables, list) and all(map(is_whole_table, tables)):
            return [self.per_node(f"{role}.{number}", each) for number, each in enumerate(tables)]
        return self.per_node(role, tables)

    def features(self, role: str, table: Table, node_type: str) -> Any:
        def convert(value: Any) -> pd.DataFrame:
            if _is_array(value) and (value.dtype.kind in "biuf"):
                dense = value.toarray() if _is_sparse(value) else np.asarray(value)
                frame = pd.DataFrame(dense, self._axis(role, node_type, len(dense)))
                return _with_index(frame, True)
            if isinstance(value, Mapping):
                return _with_index(pd.DataFrame.from_dict(dict(value), orient="index"), True)
            frame = _as_frame(role, value)
            # Fractions name no nodes, so the index must, even if it looks like row numbers.
            first = frame.iloc[:, :1].select_dtypes("number")
            return _with_index(
                frame, _has_text_index(frame) or bool((first % 1 > 0).any(axis=None))
            )

        return self._add(role, table, convert)

    def _add(self, role: str, table: Table, convert: Callable[[Any], pd.DataFrame]) -> Any:
        if has_options(table):
            entry = {key: self._option(role, key, value) for key, value in table.items()}
            return {**entry, "file": self._add(role, table["file"], convert)}
        if table is None or is_path(table):
            return plain(table)
        name = f"<{role}>"
        self.frames[name] = _to_native(convert(table))
        return name

    def _option(self, role: str, key: str, value: Any) -> Any:
        if key == "map" and isinstance(value, Mapping) and not has_options(value):
            return {kind: self.per_node(f"{role}.map.{kind}", each) for kind, each in value.items()}
        if key == "map":
            return self.per_node(f"{role}.map", value)
        return None if key == "file" else plain(value)

    def _as_matrix(
        self, role: str, value: Any, types: Sequence[str]
    ) -> tuple[Any, pd.Index, pd.Index] | None:
        """The values and the names on both axes, unless `value` is a list of pairs."""
        if isinstance(value, pd.DataFrame):
            if value.index.nlevels > 1 or not all(map(is_numeric_dtype, value.dtypes)):
                return None
            if (value.columns.name, value.index.name) == tuple(types):
                value = value.T
            values = value.to_numpy(float, na_value=np.nan)
            rows, columns = value.index, value.columns
            labelled = _has_text_index(value)
            crossed = labelled and columns.name is not None
            is_matrix = crossed or (len(columns) > (1 if labelled else 2) and _is_binary(values))
            return (values, rows, columns) if is_matrix else None
        if not (_is_array(value) and value.ndim == 2 and value.dtype.kind in "biuf"):
            return None
        if value.shape[1] == 2 and not _is_sparse(value) and not _is_binary(np.asarray(value)):
            return None
        axes = zip(types or ("", ""), value.shape, strict=True)
        rows, columns = (self._axis(role, kind, size) for kind, size in axes)
        return value, rows, columns

    def _matrix_pairs(
        self, role: str, matrix: Any, rows: pd.Index, columns: pd.Index, types: Sequence[str]
    ) -> pd.DataFrame:
        if not _is_binary(matrix.tocsr().data if _is_sparse(matrix) else np.asarray(matrix)):
            raise InputError(
                f"{role}: a matrix may hold only 0 and 1, so pass (matrix > 0) or another cut; "
                "a list of pairs has one row for each pair and two columns"
            )
        self.matrix_nodes.update(zip(types, (rows, columns), strict=False))
        ends = zip(matrix.nonzero(), (rows, columns), strict=True)
        pairs = pd.DataFrame(dict(enumerate(names.take(where) for where, names in ends)))
        return pairs.set_axis(list(types or ("row", "column")), axis=1)

    def _axis(self, role: str, node_type: str, size: int) -> pd.Index:
        if node_type not in self.axes:
            return pd.RangeIndex(size)
        names = self.axes[node_type]
        if len(names) != size:
            raise InputError(
                f"{role}: the array has {size} entries along its {node_type} axis, so "
                f"nodes['{node_type}'] must be a list of {size} names in that order"
            )
        axis: pd.Index = pd.Index(names)
        return axis


def is_path(table: Table) -> bool:
    return isinstance(table, str | os.PathLike)


def has_options(table: Table) -> bool:
    return isinstance(table, Mapping) and "file" in table


def is_whole_table(value: Any) -> bool:
    return is_path(value) or has_options(value) or isinstance(value, pd.DataFrame)


def _is_sparse(value: Any) -> bool:
    return hasattr(value, "tocsr")


def _is_array(value: Any) -> bool:
    return isinstance(value, np.ndarray) or _is_sparse(value)


def _is_binary(values: NDArray[Any]) -> bool:
    return bool(((values == 0) | (values == 1)).all())


def _has_named_index(frame: pd.DataFrame) -> bool:
    return any(name is not None for name in frame.index.names)


def _has_text_index(frame: pd.DataFrame) -> bool:
    """Whether the index holds nodes, and not the row numbers that pandas gives."""
    return _has_named_index(frame) or not is_numeric_dtype(frame.index)


def _with_index(frame: pd.DataFrame, wanted: bool) -> pd.DataFrame:
    # set_index(..., drop=False) leaves a copy among the columns.
    if not wanted or all(name in frame.columns for name in frame.index.names):
        return frame
    return frame.reset_index(allow_duplicates=True)


def _as_frame(role: str, value: Any) -> pd.DataFrame:
    if isinstance(value, pd.DataFrame):
        return value
    if isinstance(value, Mapping | pd.Series):
        return pd.Series(value).explode().to_frame()
    if isinstance(value, pd.Index):
        return value.to_frame(index=False)
    if not is_list_like(value):
        raise InputError(f"{role}: expected a path, a DataFrame or an array, got {value!r:.80}")
    return pd.DataFrame(value if isinstance(value, np.ndarray) else list(value))


def _to_native(table: pd.DataFrame) -> _native.Frame:
    frame = _native.Frame()
    for name, column in table.items():
        if is_numeric_dtype(column) and not _has_huge_integers(column):
            frame.add_numbers(str(name), column.to_numpy(np.float64, na_value=np.nan))
            continue
        if is_datetime64_any_dtype(column):
            column = column.dt.strftime("%Y-%m-%d")
        try:
            codes, labels = pd.factorize(column)
        except TypeError:  # Cells such as lists, most likely in a column that is not used.
            codes, labels = pd.factorize(column.map(str))
        texts = [each if isinstance(each, bytes) else str(each) for each in labels.tolist()]
        frame.add_text(str(name), codes, texts)
    return frame


def _has_huge_integers(column: "pd.Series[Any]") -> bool:
    return column.dtype.kind in "iu" and bool((column.abs() > _LARGEST_EXACT_INTEGER).any())


def to_frame(native: _native.Frame) -> pd.DataFrame:
    """A result of the library, in which every number is a float and every flag a word."""
    names, columns = [], []
    for name, values, labels in native.columns():
        names.append(name)
        columns.append(_typed_column(name, values, labels))
    return pd.DataFrame(dict(enumerate(columns))).set_axis(names, axis=1)


def _typed_column(name: str, values: NDArray[Any], labels: list[str] | None) -> Any:
    if labels is None:
        if name in _FRACTIONS or (values % 1 > 0).any():
            return values
        return pd.array(values, "Int64") if np.isnan(values).any() else values.astype(np.int64)
    if sorted(labels) == ["no", "yes"]:
        flags = values == labels.index("yes")
        return pd.arrays.BooleanArray(flags, values < 0) if (values < 0).any() else flags
    return np.array([*labels, None], dtype=object)[values]


_FRACTIONS = ("score", "effect", "share", "similarity")


def display_order(ids: Sequence[str]) -> NDArray[np.intp]:
    """The library sorts nodes as text. Numbered ones, an array's above all, go by number here."""
    if all(node.isdecimal() for node in ids):
        return np.array(sorted(range(len(ids)), key=lambda node: int(ids[node])), np.intp)
    return np.arange(len(ids))
