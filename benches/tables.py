"""Times tables from Python against rust-pgn-reader-python-binding, which parses text that is already in memory.

`python benches/tables.py FILE.pgn...` needs that package, PyArrow and plypack. Both sides use one thread.
"""

import os
import re
import sys
import tempfile
import timeit
from functools import partial
from pathlib import Path

import plypack
import pyarrow as pa
import rust_pgn_reader_python_binding as peer

FIELDS = ["board", "from_square", "to_square", "clock"]
RUNS = 7


def read_plies(archive: Path) -> int:
    table = plypack.open(archive, threads=1).plies(FIELDS)
    return sum(batch.num_rows for batch in pa.RecordBatchReader.from_stream(table))


def main() -> None:
    os.environ["RAYON_NUM_THREADS"] = "1"
    print("| file | level | million plies a second | times the peer |\n|---|---|--:|--:|")
    for path in map(Path, sys.argv[1:]):
        games = re.split(r"^(?=\[Event )", path.read_text(encoding="utf-8"), flags=re.MULTILINE)[1:]
        theirs = min(timeit.repeat(partial(peer.parse_games_from_strings, games, num_threads=1), number=1, repeat=RUNS))
        for level in ("fast", "default", "best"):
            with tempfile.TemporaryDirectory() as folder:
                archive = Path(folder, "games.plp")
                plypack.compress(path, archive, level)
                ours = min(timeit.repeat(partial(read_plies, archive), number=1, repeat=RUNS))
                print(f"| {path.stem} | {level} | {read_plies(archive) / ours / 1e6:.2f} | {theirs / ours:.2f} |")


if __name__ == "__main__":
    main()
