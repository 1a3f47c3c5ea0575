"""Compressing, restoring and writing files."""

from __future__ import annotations

import warnings
from collections.abc import Iterable, Mapping
from types import TracebackType
from typing import IO, TYPE_CHECKING

from . import _arguments, _native
from ._arguments import Level, Path, Source
from ._choice import Choice
from ._progress import Progress, reporter

if TYPE_CHECKING:
    import chess.pgn


def compress(
    source: Source | Iterable[Source],
    target: Path | IO[bytes],
    level: Level | None = None,
    *,
    recovery: int | None = None,
    force: bool = False,
    threads: int = 0,
    progress: Progress = False,
) -> int:
    """Make an archive of one source or of several, as `open` takes them, and give the number of games.

    `recovery` adds that percentage of recovery data. A target that is a path appears only once it is whole, and
    replaces a file only with `force`. `progress` is True, or a function that is told the bytes read so far.
    """
    files = _arguments.sources_of(source), _arguments.target_of(target), bool(force)
    return _native.compress(files, _arguments.settings(level, recovery, threads), reporter(progress, "bytes"))


def decompress(
    source: Source, target: Path | IO[bytes], *, force: bool = False, threads: int = 0, progress: Progress = False
) -> int:
    """Restore an archive's exact bytes, and give the number of games. The options are those of `compress`."""
    files = _arguments.source_of(source), _arguments.target_of(target), bool(force)
    return _native.decompress(files, _arguments.whole("threads", threads), reporter(progress, "bytes"))


def edit(
    archive: Path,
    *,
    rename: Mapping[str, str] | Path | None = None,
    classify: bool = False,
    filter: str | None = None,
    dry_run: bool = False,
    encoding: str = "utf-8",
    threads: int = 0,
) -> int:
    """Change the games of an archive that pass `filter`, wholly or not at all, and give how many are changed.

    `rename` maps players' old names to new ones, or is a CSV file with the columns `from` and `to`. `classify` gives
    the tags ECO and Opening to games that lack them.
    """
    tests = () if filter is None else (("filter", _arguments.text("filter", filter)),)
    choice = Choice(_arguments.whole("threads", threads), _arguments.encoding(encoding), tests)
    renames: str | list[tuple[str, str]] = []
    if isinstance(rename, Mapping):
        renames = [(_arguments.text("a name", old), _arguments.text("a name", new)) for old, new in rename.items()]
    elif rename is not None:
        renames = _arguments.path_of(rename)
    return _native.edit(_arguments.path_of(archive), choice, renames, bool(classify), bool(dry_run))


class Writer:
    """Writes games to a new archive, or with `append` to the end of one. Use it in a `with` block.

    The games arrive when the block ends. After an exception, a new file is not made and an old one is unchanged.
    An archive that is added to keeps its level and its recovery data, unless others are given.
    One that is never closed warns, and leaves its games in `NAME.unclosed-1.plp`. It cannot be used after a fork.
    """

    def __init__(
        self,
        path: Path,
        append: bool = False,
        level: Level | None = None,
        *,
        recovery: int | None = None,
        force: bool = False,
        threads: int = 0,
    ) -> None:
        self._path, self.games = _arguments.path_of(path), 0
        settings = _arguments.settings(level, recovery, threads)
        self._writer = _native.Writer(self._path, bool(append), bool(force), settings)

    def write(self, game: str | bytes | _native.Game | chess.pgn.Game) -> None:
        """Add a game, or all games of some PGN. A str is stored as UTF-8, and a plypack.Game as its original bytes."""
        if isinstance(game, str) or hasattr(game, "mainline_moves") and hasattr(game, "headers"):
            text = (game if isinstance(game, str) else f"{game!s}\n\n").encode()
        elif isinstance(game, bytes | bytearray | memoryview | _native.Game):
            text = bytes(game)
        else:
            raise _arguments.wrong_type("a game is PGN as str or bytes, a plypack.Game or a chess.pgn.Game", game)
        self.games += self._writer.write(text)

    def close(self) -> None:
        """Put the games in their place. Until then, none of them is there."""
        self._writer.close(True)

    def __enter__(self) -> Writer:
        return self

    def __exit__(self, kind: type[BaseException] | None, error: BaseException | None, at: TracebackType | None) -> None:
        self._writer.close(kind is None)

    def __del__(self) -> None:
        if getattr(self, "games", 0) and (kept := self._writer.set_aside()):
            message = f"the Writer to {self._path!r} was never closed, so its games are in {str(kept)!r} instead"
            warnings.warn(message, ResourceWarning, stacklevel=1, source=self)

    def __repr__(self) -> str:
        return f"<plypack.Writer to {self._path!r}, {self.games:,} games>"
