"""A table that is decoded as it is read."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from ._database import Database
    from ._native import Batches


class Table:
    """Rows of games or plies, which `pyarrow.table`, `polars.DataFrame` and DuckDB take as they are.

    It holds no rows: each reading decodes them anew, in order.
    """

    def __init__(self, database: Database, per: str, fields: Sequence[str] | None) -> None:
        self._database, self._per = database, per
        self._fields = fields.split(",") if isinstance(fields, str) else None if fields is None else list(fields)
        self._batches()

    def _batches(self) -> Batches:
        return self._database._search().table(self._per, self._fields, self._database._report())

    def __arrow_c_schema__(self) -> object:
        return self._batches().schema()

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return self._batches().stream()

    def to_numpy(self, batch_size: int = 4096) -> Iterator[dict[str, NDArray[Any]]]:
        """Dicts of arrays with `batch_size` rows, and fewer in the last.

        What is unknown is NaN, NaT or None. Integers that may be unknown come as masked arrays, with 0 under the mask.
        """
        import numpy

        if batch_size < 1:
            raise ValueError("batch_size must be at least 1")

        def array(kind: str, data: Any, mask: bytearray | None) -> NDArray[Any]:
            values = numpy.fromiter(data, object, len(data)) if kind == "object" else numpy.frombuffer(data, kind)
            return values if mask is None else numpy.ma.MaskedArray(values, numpy.frombuffer(mask, bool))

        batches = self._batches()
        columns = iter(lambda: batches.columns(batch_size), None)
        return ({name: array(kind, data, mask) for name, kind, data, mask in batch} for batch in columns)
