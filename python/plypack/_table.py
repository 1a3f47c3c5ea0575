"""A table that is decoded as it is read."""

from __future__ import annotations

import csv
import io
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, Protocol

from . import _arguments

if TYPE_CHECKING:
    import pandas
    import polars
    from numpy.typing import NDArray

    from ._native import Batches, Search, _Column, _Report


MOST_SHOWN_ROWS = 100
WIDEST_CELL = 40


class Games(Protocol):
    """What a table needs of the database that it is a table of."""

    def __len__(self) -> int: ...

    def _search(self) -> Search: ...

    def _report(self) -> _Report: ...

    def _paths(self) -> list[str]: ...


@dataclass(frozen=True)
class Rows:
    """A row for each game or each ply."""

    per: str
    fields: list[str] | None
    filter: str | None = None
    unique_positions: bool = False

    def batches(self, games: Games) -> Batches:
        return games._search().table(self.per, self.fields, self.filter, self.unique_positions, games._report())

    def count(self, games: Games) -> int:
        return len(games) if self.per == "game" else replace(self, fields=["turn"]).batches(games).count()

    def __str__(self) -> str:
        return ("position" if self.unique_positions else self.per) + (f" where {self.filter!r}" if self.filter else "")


@dataclass(frozen=True)
class Groups:
    """A row for each group of games."""

    by: list[str]
    sort: str | None
    limit: int | None

    def batches(self, games: Games) -> Batches:
        return games._search().stats(self.by, self.sort, self.limit, games._report())

    def count(self, games: Games) -> int:
        return self.batches(games).count()

    def __str__(self) -> str:
        return "group"


def arrays(columns: list[_Column]) -> dict[str, NDArray[Any]]:
    import numpy

    def array(kind: str, data: Any, mask: bytearray | None) -> NDArray[Any]:
        values = numpy.fromiter(data, object, len(data)) if kind == "object" else numpy.frombuffer(data, kind)
        return values if mask is None else numpy.ma.MaskedArray(values, numpy.frombuffer(mask, bool))

    return {name: array(kind, data, mask) for name, kind, data, mask in columns}


def aligned(text: str) -> str:
    """CSV as columns for people, without control characters."""

    def shown(cell: str) -> str:
        short = cell if len(cell) <= WIDEST_CELL else cell[: WIDEST_CELL - 1] + "…"
        return "".join(letter if letter.isprintable() else " " for letter in short)

    rows = [[shown(cell) for cell in row] for row in csv.reader(io.StringIO(text))]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)


class Table:
    """Rows of games or plies, which `pyarrow.table`, `polars.DataFrame` and DuckDB take as they are.

    It holds no rows: each reading decodes them anew, in order.
    """

    def __init__(self, database: Games, rows: Rows | Groups, most: int | None = None) -> None:
        self._database, self._rows, self._most = database, rows, most
        self._batches()

    def _batches(self) -> Batches:
        batches = self._rows.batches(self._database)
        if self._most is not None:
            batches.keep_first(self._most)
        return batches

    @property
    def schema(self) -> dict[str, str]:
        """The names of its columns, with their types in Arrow."""
        return dict(self._batches().types())

    def head(self, rows: int = 5) -> Table:
        """A table of its first rows, which shows them when it is printed."""
        most = _arguments.whole("rows", rows)
        return Table(self._database, self._rows, most if self._most is None else min(most, self._most))

    def save(self, path: _arguments.Path, *, force: bool = False) -> None:
        """Write it as .csv, .parquet or .jsonl. The file appears only once it is whole."""
        self._batches().save(_arguments.path_of(path), bool(force), self._database._paths())

    @property
    def columns(self) -> list[str]:
        """The names of its columns."""
        return list(self.schema)

    @cached_property
    def _count(self) -> int:
        return self._rows.count(self._database) if self._most is None else self._batches().count()

    def __len__(self) -> int:
        return self._count

    def __repr__(self) -> str:
        if self._most is not None and self._most <= MOST_SHOWN_ROWS:
            return aligned(self._batches().csv())
        return f"<plypack.Table with a row for each {self._rows}: {', '.join(self.columns)}>"

    def __arrow_c_schema__(self) -> object:
        return self._batches().schema()

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return self._batches().stream()

    def to_numpy(self, batch_size: int = 4096) -> Iterator[dict[str, NDArray[Any]]]:
        """Dicts of arrays with `batch_size` rows, and fewer in the last.

        What is unknown is NaN, NaT or None. Integers that may be unknown come as masked arrays, with 0 under the mask.
        """
        rows, batches = _arguments.whole("batch_size", batch_size, 1, 2**31), self._batches()
        return map(arrays, iter(lambda: batches.columns(rows), None))

    def to_arrays(self) -> dict[str, NDArray[Any]]:
        """The whole table. Every column that may be unknown is a masked array."""
        import numpy

        parts = list(self.to_numpy(1 << 16)) or [arrays(self._batches().empty())]

        def joined(name: str) -> NDArray[Any]:
            own = [part.pop(name) for part in parts]
            whole = numpy.concatenate([numpy.ma.getdata(part) for part in own])
            if isinstance(own[0], numpy.ma.MaskedArray):
                return numpy.ma.MaskedArray(whole, numpy.concatenate([numpy.ma.getmaskarray(part) for part in own]))
            if whole.dtype == object:
                return numpy.ma.MaskedArray(whole, [value is None for value in whole])
            return numpy.ma.MaskedArray(whole, numpy.isnan(whole)) if whole.dtype.kind in "fM" else whole

        return {name: joined(name) for name in list(parts[0])}

    def to_polars(self) -> polars.DataFrame:
        """The whole table."""
        import polars

        return polars.DataFrame(self)

    def to_pandas(self) -> pandas.DataFrame:
        """The whole table. Integers that may be unknown have pandas's nullable types."""
        import numpy
        import pandas

        def column(values: NDArray[Any]) -> Any:
            data = numpy.ma.getdata(values)
            if isinstance(values, numpy.ma.MaskedArray) and data.dtype.kind in "iu":
                return pandas.arrays.IntegerArray(data, numpy.ma.getmaskarray(values))
            if data.dtype == "datetime64[s]":
                return pandas.Series(data).dt.tz_localize("UTC")
            return data if data.ndim == 1 else pandas.Series(list(data), dtype=object)

        return pandas.DataFrame({name: column(values) for name, values in self.to_arrays().items()})
