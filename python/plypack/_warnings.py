"""Warnings that point at the caller's own line."""

import inspect
import warnings

# The modules whose frames lie between the caller and a warning.
BETWEEN = ("plypack", "functools")


def warn(message: str) -> None:
    frame, level = inspect.currentframe(), 1
    while frame and frame.f_back and frame.f_globals.get("__name__", "").split(".")[0] in BETWEEN:
        frame, level = frame.f_back, level + 1
    warnings.warn(message, UserWarning, stacklevel=level)
