"""A table as a source of Polars's lazy frames."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import Any

import polars
from polars.io.plugins import register_io_source

from . import _native
from ._table import Table

SIGNS = {"Eq": "=", "Lt": "<", "LtEq": "<=", "Gt": ">", "GtEq": ">="}
# A game's text and all that is as large, which a row for each ply would repeat.
NOT_FOR_PLIES = ("pgn", "tags", "token")
# For these, a test of plypack's chooses at least the rows that are equal to a text.
TEXTS = ("event", "site", "white", "black", "eco", "opening", "termination", "variant", "result", "move", "san")


class Batch:
    def __init__(self, stream: object) -> None:
        self._stream = stream

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return self._stream


def comparisons(expression: Any, schema: polars.Schema) -> Iterator[tuple[str, str]]:
    """The columns and the tests that must hold for a predicate to hold, as far as its tree is understood."""
    match expression:
        case {"BinaryExpr": {"op": "And" | "LogicalAnd", "left": left, "right": right}}:
            yield from comparisons(left, schema)
            yield from comparisons(right, schema)
        case {"Column": str(name)} if schema[name] == polars.Boolean:
            yield name, f"{name}=true"
        case {"BinaryExpr": {"left": {"Column": str(name)}, "op": str(sign), "right": {"Literal": value}}}:
            kinds = []
            while isinstance(value, dict) and len(value) == 1:
                [(kind, value)] = value.items()
                kinds.append(kind)
            is_number = isinstance(value, int | float) and kinds[-1].startswith(("Int", "UInt", "Float64"))
            if sign in SIGNS and is_number and schema[name].is_numeric():
                yield name, f"{name}{SIGNS[sign]}{value}"
            elif sign == "Eq" and isinstance(value, bool) and schema[name] == polars.Boolean:
                yield name, f"{name}={value}"
            elif sign == "Eq" and name in TEXTS and isinstance(value, str) and is_plain(value):
                yield name, f'{name}="{value}"'


def is_plain(text: str) -> bool:
    return text.isascii() and text == text.strip() and not set(text) & set('"*%|^$?\\')


def filters(predicate: polars.Expr, schema: polars.Schema, per: str) -> dict[str, str]:
    """A filter of games and one of plies, which keep at least the rows of a predicate."""
    tests: dict[str, list[str]] = {}
    of_games = set(_native.columns("game")) - ({"fen", "san", "centipawns"} if per == "ply" else set())
    for name, test in comparisons(json.loads(predicate.meta.serialize(format="json")), schema):
        tests.setdefault("game" if name in of_games else "ply", []).append(test)
    return {kind: " and ".join(own) for kind, own in tests.items()}


def scan(
    table: Callable[[Sequence[str] | None, dict[str, str]], Table], per: str, fields: Sequence[str] | None
) -> polars.LazyFrame:
    if fields is None:
        fields = [name for name in _native.columns(per) if per == "game" or name not in NOT_FOR_PLIES]
    schema = polars.DataFrame(Batch(table(fields, {})._batches().empty_stream())).schema

    def read(
        columns: list[str] | None, predicate: polars.Expr | None, rows: int | None, batch_size: int | None
    ) -> Iterator[polars.DataFrame]:
        wanted = list(schema) if columns is None else columns
        used = [*wanted, *([] if predicate is None else predicate.meta.root_names())]
        names = list(dict.fromkeys(used)) or list(schema)[:1]
        source = table(names, {})
        if predicate is not None and rows is None:
            # Polars applies the whole predicate below, so a part that cannot be handed on costs only time.
            with suppress(ValueError, polars.exceptions.PolarsError):
                source = table(names, filters(predicate, schema, per))
        batches = source._batches()
        while rows != 0 and (stream := batches.next_stream()) is not None:
            frame = polars.DataFrame(Batch(stream))
            if rows is not None:
                frame, rows = frame.head(rows), max(rows - frame.height, 0)
            yield (frame if predicate is None else frame.filter(predicate)).select(wanted or names)

    return register_io_source(read, schema=schema)
