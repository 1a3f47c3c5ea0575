"""Which games of some sources are chosen."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Choice:
    threads: int
    encoding: str
    tests: tuple[tuple[str, str], ...] = ()
    among: tuple[tuple[str, tuple[str, ...]], ...] = ()
    variations: bool = False
    games: tuple[str, ...] = ()
    sample: tuple[float, int] | None = None
    splits: tuple[tuple[float, int, bool], ...] = ()
    unique: bool = False
    without: str | None = None
    limit: int | None = None
