"""Compressing and restoring files."""

from os import PathLike
from typing import Literal

from . import _native
from ._progress import Progress, reporter

Path = str | PathLike[str]


def compress(
    source: Path,
    target: Path,
    level: Literal["fast", "default", "best"] | None = None,
    *,
    recovery: int | None = None,
    force: bool = False,
    threads: int = 0,
    progress: Progress = False,
) -> int:
    """Make an archive of PGN, also within zstd, bzip2 or gzip, and give the number of games.

    `recovery` adds that percentage of recovery data. The target appears only once it is whole, and replaces a file
    only with `force`. `progress` is True, or a function that is told the bytes read so far.
    """
    return _native.compress((source, target, force), level, recovery, threads, reporter(progress, "bytes"))


def decompress(source: Path, target: Path, *, force: bool = False, threads: int = 0, progress: Progress = False) -> int:
    """Restore an archive's exact bytes, and give the number of games. The options are those of `compress`."""
    return _native.decompress((source, target, force), threads, reporter(progress, "bytes"))
