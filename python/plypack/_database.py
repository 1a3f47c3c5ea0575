"""Sources, and the games that are chosen of them."""

from __future__ import annotations

import codecs
import operator
import os
from array import array
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain
from typing import IO, Any

from . import _native
from ._files import located
from ._native import Game
from ._progress import Progress, reporter
from ._table import Table

Source = str | os.PathLike[str] | IO[bytes]
# What a file was like when it was opened, so that a pickled database has the same games after an append.
State = tuple[int, int] | None


@dataclass(frozen=True)
class Choice:
    threads: int
    encoding: str
    tests: tuple[tuple[str, str], ...] = ()
    games: tuple[str, ...] = ()
    sample: tuple[float, int] | None = None
    shard: tuple[int, int] | None = None
    unique: bool = False
    without: str | None = None


class Database:
    """The games of some sources, or those that `select` chose. It pickles, and may be used after a fork."""

    def __init__(self, sources: list[tuple[Source, State]], choice: Choice, progress: Progress) -> None:
        self._sources, self._choice, self._progress = sources, choice, progress

    def __reduce__(self) -> tuple[Any, ...]:
        return Database, (self._sources, self._choice, self._progress)

    @cached_property
    def _opened(self) -> _native.Sources:
        return _native.Sources(self._sources)

    def _search(self, choice: Choice | None = None) -> _native.Search:
        return _native.Search(self._opened, choice or self._choice)

    def _report(self) -> Callable[[int], None] | None:
        return reporter(self._progress, "games")

    @cached_property
    def _count(self) -> int:
        return self._search().count(self._report())

    @cached_property
    def _numbers(self) -> Sequence[int]:
        if self._choice == Choice(self._choice.threads, self._choice.encoding):
            return range(1, len(self) + 1)
        numbers, batches = array("Q"), self._search().table("game", ["game"], self._report())
        while columns := batches.columns(1 << 16):
            numbers.frombytes(columns[0][2])
        return numbers

    @cached_property
    def _settled(self) -> Choice:
        """The same games with their duplicates named by number, so that a narrower choice cannot bring one back."""
        if not self._choice.unique:
            return self._choice
        dropped = [*filter(None, [self._choice.without]), *map(str, self._search().duplicates(self._report()))]
        return replace(self._choice, unique=False, without=",".join(dropped) or None)

    def __len__(self) -> int:
        return self._count

    def __iter__(self) -> Iterator[Game]:
        return chain.from_iterable(self._search().games(self._report()))

    def __getitem__(self, index: int) -> Game:
        """A game by its place from 0. This decodes part of a block, so iterate where you can."""
        number = self._numbers[operator.index(index)]
        [[game]] = self._search(Choice(1, self._choice.encoding, games=(str(number),))).games(None)
        return game

    def select(
        self,
        filter: str | None = None,
        *,
        moves: str | None = None,
        position: str | None = None,
        material: str | None = None,
        pattern: str | None = None,
        unique: bool = False,
        games: str | None = None,
        sample: float | None = None,
        seed: int = 0,
        shard: tuple[int, int] | None = None,
    ) -> Database:
        """The games for which all of this holds too. Each argument means what the command's flag of that name does.

        `games`, `sample` and `shard` go by the games' numbers in the sources. The last two can be given only once.
        """
        given = {"filter": filter, "moves": moves, "position": position, "material": material, "pattern": pattern}
        tests = tuple((kind, text) for kind, text in given.items() if text is not None)
        choice = replace(self._settled, tests=self._choice.tests + tests, unique=unique)
        if games is not None:
            choice = replace(choice, games=(*choice.games, games))
        if sample is not None and not 0 <= sample <= 1:
            raise ValueError("a sample is a share from 0 to 1, like 0.1")
        numbers: dict[str, Any] = {"sample": None if sample is None else (sample, seed), "shard": shard}
        for name, value in numbers.items():
            if value is not None and getattr(choice, name) is not None:
                raise ValueError(f"these games were chosen by {name} already")
        choice = replace(choice, **{name: value for name, value in numbers.items() if value is not None})
        chosen = Database(self._sources, choice, self._progress)
        chosen._opened = self._opened
        chosen._search()
        return chosen

    def games(self, fields: Sequence[str] | None = None) -> Table:
        """A table with a row for each game. A field that is not a column's name is a tag."""
        return Table(self, "game", fields)

    def plies(self, fields: Sequence[str] | None = None) -> Table:
        """A table with a row for each ply of the mainlines."""
        return Table(self, "ply", fields)


def open(
    source: Source | Sequence[Source], threads: int = 0, *, encoding: str = "utf-8", progress: Progress = False
) -> Database:
    """Open archives or PGN by their paths or addresses, or as seekable binary files. Games are numbered on through all.

    0 threads is one for each core. `encoding` is that of the games' text. `progress` is True, or a function that is
    told how many games have been read.
    """
    given = list(source) if isinstance(source, Sequence) and not isinstance(source, str | bytes) else [source]
    if not all(isinstance(one, str | os.PathLike) or hasattr(one, "seek") for one in given):
        raise TypeError("a source is a path, an address or a seekable binary file")
    sources: list[Source] = [located(one) if isinstance(one, str | os.PathLike) else one for one in given]
    opened = _native.Sources([(one, None) for one in sources])
    choice = Choice(threads, codecs.lookup(encoding).name)
    database = Database(list(zip(sources, opened.states(), strict=True)), choice, progress)
    database._opened = opened
    database._search()
    return database
