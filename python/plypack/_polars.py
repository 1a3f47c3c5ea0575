"""A table as a source of Polars's lazy frames."""

from __future__ import annotations

import datetime
import io
import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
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


@dataclass
class Narrowing:
    """Tests of games and of plies, and lists of values for columns of games. All must hold."""

    of_games: list[str] = field(default_factory=list)
    of_plies: list[str] = field(default_factory=list)
    among: dict[str, list[object]] = field(default_factory=dict)


class Batch:
    def __init__(self, stream: object) -> None:
        self._stream = stream

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return self._stream


def literal(expression: Any) -> Any:
    """The value of a part of a predicate's tree, or None if that is no literal."""
    if "Literal" not in expression:
        return None
    values = polars.select(polars.Expr.deserialize(io.StringIO(json.dumps(expression)), format="json")).to_series()
    return values.to_list()[0] if len(values) == 1 else None


def comparison(name: str, sign: str, value: object, schema: polars.Schema) -> str | None:
    """A test that keeps at least the rows for which the column compares so with the value, if there is one."""
    if isinstance(value, bool):
        return f"{name}={value}" if sign == "=" and schema[name] == polars.Boolean else None
    if isinstance(value, int | float) and schema[name].is_numeric():
        return f"{name}{sign}{value}"
    if isinstance(value, datetime.date) and not isinstance(value, datetime.datetime) and name == "date":
        return f"{name}{sign}{value}"
    return f'{name}="{value}"' if sign == "=" and name in TEXTS and isinstance(value, str) and is_plain(value) else None


def comparisons(expression: Any, schema: polars.Schema) -> Iterator[tuple[str, str | list[object] | None]]:
    """What must hold for a predicate to hold, as far as its tree is understood: columns, each with a test or a list."""
    match expression:
        case {"BinaryExpr": {"op": "And" | "LogicalAnd", "left": left, "right": right}}:
            yield from comparisons(left, schema)
            yield from comparisons(right, schema)
        case {"Column": str(name)} if schema[name] == polars.Boolean:
            yield name, f"{name}=true"
        case {"BinaryExpr": {"left": {"Column": str(name)}, "op": str(sign), "right": value}} if sign in SIGNS:
            yield name, comparison(name, SIGNS[sign], literal(value), schema)
        case {"Function": {"input": [{"Column": str(name)}, *values], "function": {"Boolean": dict(function)}}}:
            if "IsBetween" in function:
                # Where an end is open, Polars drops the rows that lie on it.
                yield name, comparison(name, ">=", literal(values[0]), schema)
                yield name, comparison(name, "<=", literal(values[1]), schema)
            elif "IsIn" in function and isinstance(listed := literal(values[0]), list):
                yield name, listed if all(comparison(name, "=", value, schema) for value in listed) else None


def is_plain(text: str) -> bool:
    return text.isascii() and text == text.strip() and not set(text) & set('"*%|^$?\\')


def narrowing(predicate: polars.Expr, schema: polars.Schema, per: str) -> Narrowing:
    """Tests that keep at least the rows of a predicate."""
    found = Narrowing()
    of_games = set(_native.columns("game")) - ({"fen", "san", "centipawns"} if per == "ply" else set())
    for name, test in comparisons(json.loads(predicate.meta.serialize(format="json")), schema):
        if isinstance(test, list) and name in of_games:
            found.among[name] = test
        elif isinstance(test, list) and test:
            found.of_plies.append(f"({' or '.join(str(comparison(name, '=', value, schema)) for value in test)})")
        elif isinstance(test, str):
            (found.of_games if name in of_games else found.of_plies).append(test)
    return found


def scan(
    table: Callable[[Sequence[str] | None, Narrowing], Table], per: str, fields: Sequence[str] | None
) -> polars.LazyFrame:
    if fields is None:
        fields = [name for name in _native.columns(per) if per == "game" or name not in NOT_FOR_PLIES]
    schema = polars.DataFrame(Batch(table(fields, Narrowing())._batches().empty_stream())).schema

    def read(
        columns: list[str] | None, predicate: polars.Expr | None, rows: int | None, batch_size: int | None
    ) -> Iterator[polars.DataFrame]:
        wanted = list(schema) if columns is None else columns
        used = [*wanted, *([] if predicate is None else predicate.meta.root_names())]
        names = list(dict.fromkeys(used)) or list(schema)[:1]
        source = table(names, Narrowing())
        if predicate is not None and rows is None:
            # Polars applies the whole predicate below, so a part that cannot be handed on costs only time.
            with suppress(ValueError, polars.exceptions.PolarsError):
                source = table(names, narrowing(predicate, schema, per))
        batches = source._batches()
        while rows != 0 and (stream := batches.next_stream()) is not None:
            frame = polars.DataFrame(Batch(stream))
            if rows is not None:
                frame, rows = frame.head(rows), max(rows - frame.height, 0)
            yield (frame if predicate is None else frame.filter(predicate)).select(wanted or names)

    return register_io_source(read, schema=schema)
