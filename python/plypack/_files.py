"""Compressing and restoring files."""

import os
import re
from typing import Literal

from . import _native
from ._progress import Progress, reporter

Path = str | os.PathLike[str]


def located(source: Path) -> str:
    """An address as it is, and a path made absolute, so that it means the same in another process."""
    return source if isinstance(source, str) and re.match("(?i)https?://", source) else os.path.abspath(source)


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
    """Make an archive of PGN, also compressed, in a zip or at an address, and give the number of games.

    `recovery` adds that percentage of recovery data. The target appears only once it is whole, and replaces a file
    only with `force`. `progress` is True, or a function that is told the bytes read so far.
    """
    return _native.compress((located(source), target, force), level, recovery, threads, reporter(progress, "bytes"))


def decompress(source: Path, target: Path, *, force: bool = False, threads: int = 0, progress: Progress = False) -> int:
    """Restore an archive's exact bytes, and give the number of games. The options are those of `compress`."""
    return _native.decompress((located(source), target, force), threads, reporter(progress, "bytes"))
