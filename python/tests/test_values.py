"""Games, positions, clocks and evaluations are those that python-chess reads."""

import datetime
import io

import chess
import chess.pgn
import numpy
import plypack
import pyarrow
import pytest
from conftest import SAMPLE

# The drop is of a knight, since python-chess and shakmaty differ on whether a dropped pawn resets the halfmove clock.
ODD = """[Date "2024.02.29"]
[Site "?"]
[TimeControl "60+2"]

1. e4 {[%clk 0:01:00] [%eval 0.3]} a6 {[%clk 0:00:30] [%eval #-3]} 2. e5 {[%clk 0:00:55.5]} d5 {[%clk 0:00:29]}
3. exd6 Ra7 4. dxc7 Nf6 5. cxb8=N e6 6. Nf3 Be7 7. Be2 O-O *

[Variant "Chess960"]
[FEN "rk4r1/pppppppp/8/8/8/8/PPPPPPPP/RK4R1 b AGag - 0 7"]
[Date "2023.02.30"]

7... O-O 8. O-O-O *

[Variant "Crazyhouse"]

1. Nc3 d5 2. Ne4 dxe4 3. e3 N@f3+ *

"""
PLY_FIELDS = "game,ply,move,san,to_square,fen,board,turn,castling,en_passant,clock,centipawns,mate".split(",")


def expected_plies(number, game):
    board = game.board()
    for ply, node in enumerate(game.mainline(), 1):
        pieces = [board.piece_at(square) for square in chess.SQUARES]
        sides = [
            has(color)
            for color in (chess.WHITE, chess.BLACK)
            for has in (board.has_kingside_castling_rights, board.has_queenside_castling_rights)
        ]
        score = node.eval() and node.eval().white()
        yield {
            "game": number,
            "ply": ply,
            "move": board.uci(node.move),
            "san": board.san(node.move),
            "to_square": chess.Move.from_uci(board.uci(node.move)).to_square,
            "fen": board.fen(),
            "board": [piece.piece_type + (0 if piece.color else 6) if piece else 0 for piece in pieces],
            "turn": board.turn,
            "castling": sum(has << bit for bit, has in enumerate(sides)),
            "en_passant": board.ep_square if board.has_legal_en_passant() else None,
            "clock": node.clock(),
            "centipawns": score and score.score(),
            "mate": score and score.mate(),
        }
        board.push(node.move)


@pytest.mark.parametrize("level", ["fast", "default", "best"])
def test_every_ply_agrees_with_python_chess(folder, level):
    text = ODD + SAMPLE.read_text()
    (folder / "b.pgn").write_text(text)
    plypack.compress("b.pgn", "b.plp", level)
    stream, db = io.StringIO(text), plypack.open("b.plp")
    theirs = list(iter(lambda: chess.pgn.read_game(stream), None))
    expected = [list(expected_plies(number, game)) for number, game in enumerate(theirs, 1)]
    assert pyarrow.table(db.plies(PLY_FIELDS)).to_pylist() == [ply for game in expected for ply in game]

    rows = pyarrow.table(db.games(["moves", "san", "clocks", "centipawns", "fen", "pgn", "tags"])).to_pylist()
    for game, row, other, plies in zip(db, rows, theirs, expected, strict=True):
        clocks = [ply["clock"] for ply in plies]
        assert game.moves == row["moves"] == [ply["move"] for ply in plies]
        assert game.san == row["san"] and game.centipawns == row["centipawns"] and game.tags == dict(row["tags"])
        assert game.clocks == row["clocks"] == (clocks if any(clocks) else None)
        assert game.fen == row["fen"] == other.end().board().fen() == game.to_chess().end().board().fen()
    assert "".join(row["pgn"] for row in rows) == text


def test_what_is_unknown_is_null(folder):
    (folder / "b.pgn").write_text(ODD)
    db = plypack.open("b.pgn")
    assert pyarrow.table(db.games(["date", "site", "Site", "white_elo", "time_increment"])).to_pydict() == {
        "date": [datetime.date(2024, 2, 29), None, None],
        "site": [None] * 3,
        "Site": ["?", None, None],
        "white_elo": [None] * 3,
        "time_increment": [2, None, None],
    }
    [batch] = db.plies(["spent", "from_square", "date"]).to_numpy()
    numpy.testing.assert_array_equal(batch["spent"][:5], [numpy.nan, numpy.nan, 6.5, 1, numpy.nan])
    assert batch["from_square"].tolist()[-2:] == [chess.E2, None] and numpy.isnat(batch["date"][-1])
    assert pyarrow.table(db.select("plies>999").games()).schema == pyarrow.table(db.games()).schema


def test_numpy_batches_are_even(folder):
    plies = plypack.open("a.plp").plies(["board", "move", "white_elo"])
    batches, whole = list(plies.to_numpy(batch_size=1000)), pyarrow.table(plies)
    assert {batch["board"].shape for batch in batches[:-1]} == {(1000, 64)}
    assert batches[0]["board"].dtype == numpy.uint8
    for name in whole.column_names:
        assert [value for batch in batches for value in batch[name].tolist()] == whole[name].to_pylist()


def test_short_forms():
    assert plypack.unpack(plypack.pack("1. e4 e5 2. Nf3")).moves == ["e2e4", "e7e5", "g1f3"]
    with pytest.raises(ValueError, match="illegal"):
        plypack.to_token("1. e5")
