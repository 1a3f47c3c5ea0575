"""Progress, on standard error or to a function."""

import sys
from collections.abc import Callable

Progress = bool | Callable[[int], None]


def reporter(progress: Progress, unit: str) -> Callable[[int], None] | None:
    if callable(progress):
        return progress
    return (lambda done: print(f"{done:,} {unit} read", end="\r", file=sys.stderr, flush=True)) if progress else None
