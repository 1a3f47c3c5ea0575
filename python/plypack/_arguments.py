"""Checks what a caller gives, so that a mistake is told in the caller's words."""

from __future__ import annotations

import codecs
import io
import math
import operator
import os
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import IO, Any, Literal

Path = str | os.PathLike[str]
Source = Path | bytes | bytearray | memoryview | IO[bytes]
Level = Literal["fast", "default", "best"]
Settings = tuple[Level | None, int | None, int]


@dataclass(frozen=True)
class Given:
    """A source, as it means the same in another process."""

    content: str | bytes | IO[bytes]
    name: str
    is_stream: bool = False
    # What a file was like when it was opened, so that a pickled database has the same games after an append.
    state: tuple[int, int] | None = None


def wrong_type(rule: str, value: object) -> TypeError:
    return TypeError(f"{rule}, not {type(value).__name__}")


def source_of(source: Source) -> Given:
    if isinstance(source, str | os.PathLike):
        name = os.fspath(source)
        return Given(name if re.match("(?i)https?://", name) else os.path.abspath(name), name)
    if isinstance(source, bytes | bytearray | memoryview):
        return Given(bytes(source), "the bytes")
    if isinstance(source, io.TextIOBase) or not hasattr(source, "read"):
        raise wrong_type("a source is a path, an address, bytes or a binary file, such as open(path, 'rb')", source)
    own_name = getattr(source, "name", None)
    is_seekable = source.seekable() if hasattr(source, "seekable") else hasattr(source, "seek")
    return Given(source, own_name if isinstance(own_name, str) and own_name else "the file object", not is_seekable)


def sources_of(sources: Source | Iterable[Source]) -> list[Given]:
    given: Any = sources
    is_one = isinstance(given, str | bytes | bytearray | memoryview) or hasattr(given, "read")
    return [source_of(one) for one in (given if isinstance(given, Iterable) and not is_one else [given])]


def path_of(path: Path) -> str:
    if not isinstance(path, str | os.PathLike):
        raise wrong_type("a file's name is a str or a path", path)
    return os.path.abspath(path)


def target_of(target: Path | IO[bytes]) -> str | IO[bytes]:
    if isinstance(target, str | os.PathLike):
        return path_of(target)
    if isinstance(target, io.TextIOBase) or not hasattr(target, "write"):
        raise wrong_type("a target is a path or a binary file, such as open(path, 'wb')", target)
    return target


def whole(name: str, value: Any, least: int = 0, most: int = 2**64 - 1) -> int:
    if isinstance(value, bool) or not hasattr(value, "__index__"):
        raise wrong_type(f"{name} is a whole number", value)
    if not least <= (number := operator.index(value)) <= most:
        raise ValueError(f"{name} is from {least}{f' to {most}' if most < 2**32 else ' on'}, not {number}")
    return number


def share(name: str, value: Any) -> float:
    if isinstance(value, str) or not hasattr(value, "__float__"):
        raise wrong_type(f"{name} is a share from 0 to 1, like 0.1", value)
    if not 0 <= value <= 1:
        raise ValueError(f"{name} is a share from 0 to 1, like 0.1")
    return float(value)


def text(name: str, value: object) -> str:
    if not isinstance(value, str):
        raise wrong_type(f"{name} is a str", value)
    return value


def names(name: str, value: Iterable[str]) -> list[str]:
    """Names that are given one by one, or with commas between them."""
    if not isinstance(value, Iterable):
        raise wrong_type(f"{name} is a list of names", value)
    return value.split(",") if isinstance(value, str) else [text(f"each of {name}", one) for one in value]


def settings(level: Level | None, recovery: int | None, threads: int) -> Settings:
    if level not in (None, "fast", "default", "best"):
        raise ValueError(f"the levels are 'fast', 'default' and 'best', not {level!r}")
    return level, None if recovery is None else whole("recovery", recovery, 0, 100), whole("threads", threads)


def game_numbers(games: str | Iterable[int]) -> str:
    """As the command's `--games` has them. No numbers give no text."""
    if isinstance(games, str):
        return games or " "
    if isinstance(games, range) and games.step == 1 and games and games.start > 0:
        return f"{games.start}-{games[-1]}"
    numbers = items("games is a list of game numbers, or text like '7,10-20'", games)
    return ",".join(str(whole("a game's number", number, 1)) for number in numbers)


def items(rule: str, given: Any) -> Iterable[Any]:
    """The values of a list, of a column of any library, or of the rows of a query with one column."""
    values = next((getattr(given, way)() for way in ("to_pylist", "to_list", "tolist") if hasattr(given, way)), given)
    if isinstance(values, str | bytes) or not isinstance(values, Iterable):
        raise wrong_type(rule, given)
    return (one[0] if isinstance(one, tuple) and len(one) == 1 else one for one in values)


def among(lists: Mapping[str, Iterable[object]]) -> tuple[tuple[str, tuple[str, ...]], ...]:
    def texts(name: str, given: Iterable[object]) -> Iterable[str]:
        # None and NaN are how a column says that a value is missing.
        for value in items(f"the values of {name} are a list", given):
            if isinstance(value, bytes):
                raise wrong_type(f"each value of {name} is a str or a number", value)
            if value is not None and not (isinstance(value, float) and math.isnan(value)):
                yield str(int(value) if isinstance(value, float) and value.is_integer() else value)

    if not isinstance(lists, Mapping):
        raise wrong_type("among is a dict like {'Player': names}", lists)
    return tuple((text("a name in among", name), tuple(texts(name, given))) for name, given in lists.items())


def root(moves: str | None, position: str | None) -> tuple[str, str | None]:
    if moves is not None and position is not None:
        raise ValueError("moves and position both name the position, so give only one")
    return "" if moves is None else text("moves", moves), None if position is None else text("position", position)


def encoding(name: str) -> str:
    return codecs.lookup(text("encoding", name)).name


def shard(value: Sequence[int]) -> tuple[int, int]:
    if isinstance(value, str) or not isinstance(value, Sequence) or len(value) != 2:
        raise wrong_type("shard is a pair like (3, 16), the third of sixteen", value)
    number, count = whole("a shard's number", value[0], 1), whole("the count of shards", value[1], 1)
    if number > count:
        raise ValueError("a shard is like (3, 16), the third of sixteen")
    return number, count
