"""Makes `openings.bin` of Lichess's list of openings: `python make_openings.py a.tsv b.tsv … | zstd -19`.

Each list has the columns `eco`, `name` and `pgn`. Before compression, the table is the number of openings as 4 bytes,
the Polyglot key of each one's last position as 8 bytes, both big-endian, and then a line `ECO name` for each.
"""

import csv
import io
import sys

import chess.pgn
import chess.polyglot


def key(moves: str) -> int:
    game = chess.pgn.read_game(io.StringIO(moves))
    if game is None or game.errors:
        raise ValueError(f"these moves cannot be played: {moves}")
    return chess.polyglot.zobrist_hash(game.end().board())


def table(paths: list[str]) -> bytes:
    names: dict[int, str] = {}
    for path in paths:
        with open(path, encoding="utf-8", newline="") as file:
            for row in csv.DictReader(file, delimiter="\t"):
                name = f"{row['eco']} {row['name']}\n"
                if names.setdefault(key(row["pgn"]), name) != name:
                    raise ValueError(f"{row['name']} ends in the position of another opening")
    keys = b"".join(key.to_bytes(8, "big") for key in names)
    return len(names).to_bytes(4, "big") + keys + "".join(names.values()).encode()


if __name__ == "__main__":
    sys.stdout.buffer.write(table(sys.argv[1:]))
