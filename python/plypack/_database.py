"""Sources, and the games that are chosen of them."""

from __future__ import annotations

import json
import operator
from array import array
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import chain
from typing import TYPE_CHECKING, Any, Literal, TypedDict, cast, overload

from . import _arguments, _native
from ._arguments import Given, Level, Path, Source
from ._choice import Choice
from ._native import Game
from ._progress import Progress, reporter
from ._table import Groups, Rows, Table

if TYPE_CHECKING:
    import polars

    from ._polars import Narrowing


class Branch(TypedDict):
    """One move of a `Tree`, with how many of its games White won, drew and lost, and the mover's mean rating."""

    uci: str
    san: str
    games: int
    white: int
    draws: int
    black: int
    average_elo: int | None


class Tree(TypedDict):
    """What is played from a position. `top` has the numbers of the five best-rated games that reach it."""

    fen: str
    games: int
    moves: list[Branch]
    top: list[int]
    eco: str | None
    opening: str | None


def table_rows(per: str, fields: Sequence[str] | None, filter: str | None = None) -> Rows:
    names = None if fields is None else _arguments.names("fields", fields)
    return Rows(per, names, None if filter is None else _arguments.text("filter", filter))


class OpenSources:
    """The sources that a database shares with its selections. In another process they are opened on first use."""

    def __init__(self, given: list[Given], opened: _native.Sources | None = None) -> None:
        self.given, self._opened, self._is_closed = given, opened, False

    def __reduce__(self) -> tuple[Any, ...]:
        return OpenSources, (self.given,)

    def get(self) -> _native.Sources:
        if self._is_closed:
            raise ValueError("the database is closed")
        self._opened = self._opened or _native.Sources(self.given)
        return self._opened

    def close(self) -> None:
        self._opened, self._is_closed = None, True


class Database:
    """The games of some sources, or those that `select` chose. It pickles, and may be used after a fork."""

    def __init__(self, sources: OpenSources, choice: Choice, progress: Progress) -> None:
        self._sources, self._choice, self._progress = sources, choice, progress

    def __reduce__(self) -> tuple[Any, ...]:
        return Database, (self._sources, self._choice, self._progress)

    def close(self) -> None:
        """Let go of its files, for all selections of them too. A reading that has begun goes on to its end."""
        self._sources.close()

    def __enter__(self) -> Database:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def _opened(self) -> _native.Sources:
        return self._sources.get()

    def _paths(self) -> list[str]:
        return [given.content for given in self._sources.given if isinstance(given.content, str)]

    def _search(self) -> _native.Search:
        return _native.Search(self._opened, self._choice)

    def _with(self, choice: Choice) -> Database:
        chosen = Database(self._sources, choice, self._progress)
        chosen._search()
        return chosen

    def _report(self) -> Callable[[int], None] | None:
        return reporter(self._progress, "games")

    @cached_property
    def _count(self) -> int:
        return self._search().count(self._report())

    @property
    def _is_whole(self) -> bool:
        return self._choice == Choice(self._choice.threads, self._choice.encoding)

    @cached_property
    def _numbers(self) -> Sequence[int]:
        if self._is_whole:
            return range(1, len(self) + 1)
        numbers, batches = array("Q"), self._search().table("game", ["game"], None, False, self._report())
        while columns := batches.columns(1 << 16):
            numbers.frombytes(columns[0][2])
        return numbers

    def _by_number(self, numbers: Sequence[int]) -> Choice:
        """Some of these games, named by their numbers so that no test is made again."""
        games = (_arguments.game_numbers(numbers),)
        return replace(self._choice, tests=(), among=(), games=games, unique=False, without=None, limit=None)

    @cached_property
    def _settled(self) -> Choice:
        """The same games, such that a narrower choice brings back no duplicate, and none from beyond a limit."""
        if self._choice.limit is not None:
            return self._by_number(self._numbers)
        if not self._choice.unique:
            return self._choice
        dropped = [*filter(None, [self._choice.without]), *map(str, self._search().duplicates(self._report()))]
        return replace(self._choice, unique=False, without=",".join(dropped) or None)

    def __len__(self) -> int:
        return self._count

    def __iter__(self) -> Iterator[Game]:
        return chain.from_iterable(self._search().games(self._report()))

    def __repr__(self) -> str:
        # Games are counted only where that takes no time.
        if self._sources._is_closed:
            return "<plypack.Database, closed>"
        names, choice = [repr(name) for name in self._opened.names()], self._choice
        parts = [", ".join(names[:3]) + (f" and {len(names) - 3} more" if len(names) > 3 else "")]
        parts += [f"{kind}={text!r}" for kind, text in choice.tests]
        parts += [f"{name} among {len(values):,} values" for name, values in choice.among]
        parts += [f"games={games[:40] + '…' * (len(games) > 40)!r}" for games in choice.games]
        parts += [f"{'split' if is_first else 'the rest of split'} {share}" for share, _, is_first in choice.splits]
        flags = ("variations", "sample", "unique", "limit")
        parts += [f"{name}={value}" for name in flags if (value := getattr(choice, name))]
        if "_count" in vars(self) or (self._is_whole and self._opened.are_archives()):
            parts.append(f"{len(self):,} games")
        return f"<plypack.Database of {', '.join(parts)}>"

    @overload
    def __getitem__(self, index: int) -> Game: ...

    @overload
    def __getitem__(self, index: slice) -> Database: ...

    def __getitem__(self, index: int | slice) -> Game | Database:
        """A game by its place from 0, or the games of a slice. Games near recent ones are kept, up to 256 MiB."""
        if isinstance(index, slice):
            if (index.step or 1) < 0:
                raise ValueError("a slice keeps the games' order, so its step is positive")
            return self._with(self._by_number(self._numbers[index]))
        if not hasattr(index, "__index__"):
            raise _arguments.wrong_type("an index is a whole number or a slice; for several games use select", index)
        if not -len(self._numbers) <= (place := operator.index(index)) < len(self._numbers):
            raise IndexError(f"there is no game at place {place} of {len(self._numbers):,}, which count from 0")
        return self._opened.game(self._numbers[place], self._choice.encoding)

    def select(
        self,
        filter: str | None = None,
        *,
        moves: str | None = None,
        position: str | None = None,
        material: str | None = None,
        pattern: str | None = None,
        among: Mapping[str, Iterable[object]] | None = None,
        variations: bool = False,
        unique: bool = False,
        games: str | Iterable[int] | None = None,
        sample: float | None = None,
        seed: int = 0,
        shard: tuple[int, int] | None = None,
        limit: int | None = None,
    ) -> Database:
        """The games for which all of this holds too. Each argument means what the command's flag of that name does.

        `games` and `sample` go by the games' numbers in the sources, which count from 1. `games` may be any iterable of
        those, and the games stay in their sources' order. `sample` can be given only once. `shard=(3, 16)` is the third
        of sixteen equal runs of the games that are chosen otherwise, so a shard can be parted again.
        `among` is like `{"Player": names}`. `variations` also holds for all later choices, trees and books.
        """
        given = {"filter": filter, "moves": moves, "position": position, "material": material, "pattern": pattern}
        tests = tuple((kind, _arguments.text(kind, text)) for kind, text in given.items() if text is not None)
        # Earlier tests must not come to see variations too.
        widens = variations and self._choice.tests and not self._choice.variations
        choice = self._by_number(self._numbers) if widens else self._settled
        choice = replace(
            choice,
            tests=choice.tests + tests,
            among=choice.among + (() if among is None else _arguments.among(among)),
            variations=choice.variations or bool(variations),
            unique=bool(unique),
            limit=None if limit is None else _arguments.whole("limit", limit),
        )
        if games is not None:
            choice = replace(choice, games=(*choice.games, _arguments.game_numbers(games)))
        if sample is not None:
            if choice.sample is not None:
                raise ValueError("these games were chosen by sample already")
            choice = replace(choice, sample=(_arguments.share("sample", sample), _arguments.whole("seed", seed)))
        if shard is None:
            return self._with(choice)
        number, count = _arguments.shard(shard)
        # This database keeps its numbers, so its shards need only one search together.
        chosen = self if choice == self._settled else self._with(choice)
        first, end = (len(chosen._numbers) * parts // count for parts in (number - 1, number))
        return self._with(chosen._by_number(chosen._numbers[first:end]))

    def split(self, share: float, seed: int = 0) -> tuple[Database, Database]:
        """About this share of the games, and the rest. The same seed gives the same two, by the games' numbers."""
        drawn, choice = (_arguments.share("share", share), _arguments.whole("seed", seed)), self._settled
        first, rest = (self._with(replace(choice, splits=(*choice.splits, (*drawn, part)))) for part in (True, False))
        return first, rest

    def tree(self, moves: str | None = None, *, position: str | None = None) -> Tree:
        """What the games played after `moves`, from the FEN `position` or at the start, as `tree --json` has it.

        Transpositions count. With an index beside the archive, it takes about as long for any number of games.
        """
        return cast(Tree, json.loads(self._search().tree(*_arguments.root(moves, position), self._report())))

    def save_book(
        self,
        path: Path,
        depth: int,
        min_games: int = 1,
        *,
        moves: str | None = None,
        position: str | None = None,
        force: bool = False,
    ) -> None:
        """Write the moves that at least `min_games` games play within `depth` plies of a position, as for `tree`.

        A name that ends in .pgn gives one game with variations, and .bin a Polyglot book.
        """
        size = _arguments.whole("depth", depth, 1, 1000), _arguments.whole("min_games", min_games)
        target = _arguments.path_of(path), bool(force)
        self._search().save_book(target, _arguments.root(moves, position), size, self._report())

    def save(
        self,
        path: Path,
        level: Level | None = None,
        *,
        strip: Iterable[str] = (),
        recovery: int | None = None,
        force: bool = False,
    ) -> None:
        """Write the games as the name's ending says: .plp, .pgn, .jsonl, .uci, .csv, .parquet or .epd.

        The file appears only once it is whole, and replaces another only with `force`. `strip` names any of "comments",
        "variations" and "nags". An archive has the level and the recovery data of the first source that is one.
        """
        target, settings = _arguments.path_of(path), _arguments.settings(level, recovery, self._choice.threads)
        self._search().save((target, bool(force)), _arguments.names("strip", strip or ()), settings, self._report())

    def games(self, fields: Sequence[str] | None = None) -> Table:
        """A table with a row for each game. A field that is not a column's name is a tag."""
        return Table(self, table_rows("game", fields))

    def plies(
        self, fields: Sequence[str] | None = None, filter: str | None = None, *, unique_positions: bool = False
    ) -> Table:
        """A table with a row for each ply of the mainlines, or for each that passes `filter`, as for `--ply-filter`.

        With `unique_positions`, only the first such row of each position stays.
        """
        return Table(self, replace(table_rows("ply", fields, filter), unique_positions=bool(unique_positions)))

    def stats(self, by: Sequence[str] = (), *, sort: Sequence[str] | None = None, limit: int | None = None) -> Table:
        """A table of games and results, with a row for each value of the columns or tags `by`, as `plypack stats`.

        `sort` names columns of that table, with `-` for descending, and `limit` keeps its first rows.
        """
        order = None if sort is None else ",".join(_arguments.names("sort", sort))
        rows = None if limit is None else _arguments.whole("limit", limit)
        return Table(self, Groups(_arguments.names("by", by), order, rows))

    def scan_polars(
        self, per: Literal["game", "ply"] = "game", fields: Sequence[str] | None = None
    ) -> polars.LazyFrame:
        """A lazy frame of `fields`, or else of every column. Only the columns that a query uses are decoded."""
        from ._polars import scan

        return scan(lambda names, tests: self._narrowed(per, names, tests), per, fields)

    def _narrowed(self, per: str, fields: Sequence[str] | None, tests: Narrowing) -> Table:
        of_games, of_plies = (" and ".join(own) or None for own in (tests.of_games, tests.of_plies))
        games = self.select(of_games, among=tests.among) if of_games or tests.among else self
        return Table(games, table_rows(per, fields, of_plies))


def open(
    source: Source | Iterable[Source], threads: int = 0, *, encoding: str = "utf-8", progress: Progress = False
) -> Database:
    """Open archives or PGN, also compressed: by path or address, as bytes, or as binary files.

    Games are numbered on through all. 0 threads is one for each core. `encoding` is that of the games' text.
    `progress` is True, or a function that is told how many games have been read.
    """
    given = _arguments.sources_of(source)
    choice = Choice(_arguments.whole("threads", threads), _arguments.encoding(encoding))
    opened = _native.Sources(given)
    sources = [replace(one, state=state) for one, state in zip(given, opened.states(), strict=True)]
    database = Database(OpenSources(sources, opened), choice, progress)
    database._search()
    return database
