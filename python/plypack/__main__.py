"""The `plypack` command."""

import signal
import sys

from ._native import run_command


def main() -> None:
    # Python's own handler would wait for the command to return.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    sys.exit(run_command(["plypack", *sys.argv[1:]]))


if __name__ == "__main__":
    main()
