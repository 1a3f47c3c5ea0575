"""Archives and PGN as a Ray Data source. Every node must have them under the same paths."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import accumulate, pairwise
from typing import Any, Literal

import pyarrow
from ray.data import DataContext, Dataset, Datasource, ReadTask, read_datasource
from ray.data.block import BlockMetadata
from ray.data.extensions import ArrowTensorArray

from ._arguments import Path
from ._database import open, table_rows
from ._table import Table

__all__ = ["PlypackDatasource", "read"]

# So many batches make one of Ray's blocks, of some megabytes.
_BATCHES_A_BLOCK = 64


def _with_tensors(block: pyarrow.Table) -> pyarrow.Table:
    """Ray would hand out a column of 64 values as an array of objects."""
    for place, field in enumerate(block.schema):
        if pyarrow.types.is_fixed_size_list(field.type):
            values = block.column(place).combine_chunks().flatten().to_numpy().reshape(-1, field.type.list_size)
            block = block.set_column(place, field.name, ArrowTensorArray.from_numpy(values))
    return block


def _blocks(table: Table) -> Iterator[pyarrow.Table]:
    reader, waiting = pyarrow.RecordBatchReader.from_stream(table), []
    for batch in reader:
        waiting.append(batch)
        if len(waiting) == _BATCHES_A_BLOCK:
            yield _with_tensors(pyarrow.Table.from_batches(waiting))
            waiting = []
    yield _with_tensors(pyarrow.Table.from_batches(waiting, reader.schema))


class PlypackDatasource(Datasource):
    """Gives a read task for each run of blocks, or each file of PGN. The arguments are those of `read`."""

    def __init__(
        self,
        paths: Path | Sequence[Path],
        per: Literal["game", "ply"] = "game",
        fields: Sequence[str] | None = None,
        *,
        encoding: str = "utf-8",
        ply_filter: str | None = None,
        **select: Any,
    ) -> None:
        super().__init__()  # type: ignore[no-untyped-call]
        if select.get("unique"):
            raise ValueError("tasks cannot know each other's games; drop duplicates first, with `plypack cat --unique`")
        self._database = open(paths, threads=1, encoding=encoding).select(**select)
        self._paths = self._database._opened.names()
        self._table = partial(Table, rows=table_rows(per, fields, ply_filter))
        self._schema = _with_tensors(pyarrow.schema(self._table(self._database)).empty_table()).schema
        self._ends = list(accumulate(games for games in self._database._opened.games_by_part() if games))

    def estimate_inmemory_data_size(self) -> None:
        return None

    def get_read_tasks(
        self, parallelism: int, per_task_row_limit: int | None = None, data_context: DataContext | None = None
    ) -> list[ReadTask]:
        runs = min(max(parallelism, 1), len(self._ends))
        bounds = [0, *(self._ends[len(self._ends) * run // runs - 1] for run in range(1, runs + 1))]
        parts = [self._database.select(games=f"{start + 1}-{end}") for start, end in pairwise(bounds)]
        metadata = BlockMetadata(num_rows=None, size_bytes=None, exec_stats=None, input_files=tuple(self._paths))
        tables = (self._table(part) for part in parts or [self._database])
        return [ReadTask(partial(_blocks, table), metadata, self._schema, per_task_row_limit) for table in tables]


def read(
    paths: Path | Sequence[Path],
    per: Literal["game", "ply"] = "game",
    fields: Sequence[str] | None = None,
    filter: str | None = None,
    *,
    encoding: str = "utf-8",
    ply_filter: str | None = None,
    override_num_blocks: int | None = None,
    **select: Any,
) -> Dataset:
    """A dataset with a row for each game or ply. Only the chosen games, and only their `fields`, are decoded.

    `board`, `history` and `legal` are tensors. `ply_filter` chooses plies, as the `filter` of `Database.plies`
    does. Further arguments go to `Database.select`.
    """
    source = PlypackDatasource(paths, per, fields, encoding=encoding, ply_filter=ply_filter, filter=filter, **select)
    dataset: Dataset = read_datasource(source, override_num_blocks=override_num_blocks)
    return dataset
