"""Games, positions, clocks and evaluations are those that python-chess reads."""

import datetime
import io

import chess
import chess.pgn
import chess.polyglot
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

[WhiteElo "2100"]
[UTCDate "2013.01.05"]
[UTCTime "23:59:07"]
[WhiteRatingDiff "+8"]
[BlackRatingDiff "-12"]

1. Nf3?? $14 {[%eval 0.3,21] so [%csl Ge4] so} (1. d4 $1 {no}) Nf6 {a} {b} 2. Ng1 Ng8 3. Nf3 Nf6
4. Ng1 Ng8 5. e4 -- 6. e5 d5 7. h4 *

[FEN "8/8/8/8/k2p3R/8/4P3/4K3 w - - 12 40"]

40. e4 Kb5 *

[Variant "Atomic"]

1. Nf3 a6 2. Ne5 a5 3. Nxd7# *

[Variant "Three-check"]

1. e4 e5 2. Bc4 a6 3. Bxf7+ Kxf7 4. Qh5+ g6 *

[Variant "Antichess"]

1. e3 b5 2. Bxb5 Bb7 3. Bxd7 Bxg2 *

"""
PLY_FIELDS = "game,ply,move,san,to_square,fen,board,turn,castling,en_passant,clock,centipawns,mate".split(",")
PLY_FIELDS += "piece,captured,promotion,check,halfmove_clock,repetitions,hash,legal,elo,opponent_elo".split(",")
PLY_FIELDS += ["fen_after", "depth", "nags"]


def code(kind, color):
    return kind + (0 if color else 6) if kind else 0


def after(board, move):
    board = board.copy(stack=False)
    board.push(move)
    return board.fen()


def expected_plies(number, game):
    board, seen = game.board(), []
    ratings = {chess.WHITE: game.headers.get("WhiteElo"), chess.BLACK: game.headers.get("BlackElo")}
    ratings = {color: rating and int(rating) for color, rating in ratings.items()}
    for ply, node in enumerate(game.mainline(), 1):
        pieces = [board.piece_at(square) for square in chess.SQUARES]
        sides = [
            has(color)
            for color in (chess.WHITE, chess.BLACK)
            for has in (board.has_kingside_castling_rights, board.has_queenside_castling_rights)
        ]
        score = node.eval() and node.eval().white()
        legal, move, position = [0] * 64, node.move, board.epd()
        for other in board.legal_moves:
            if not other.drop:
                legal[other.from_square] |= 1 << chess.Move.from_uci(board.uci(other)).to_square
        taken = move and board.is_capture(move) and (board.piece_type_at(move.to_square) or chess.PAWN)
        yield {
            "piece": code(move and (move.drop or board.piece_type_at(move.from_square)), board.turn),
            "captured": code(taken, not board.turn),
            "promotion": code(move.promotion, board.turn),
            "check": board.is_check(),
            "halfmove_clock": board.halfmove_clock,
            "repetitions": seen.count(position),
            "hash": chess.polyglot.zobrist_hash(board),
            "legal": legal,
            "elo": ratings[board.turn],
            "opponent_elo": ratings[not board.turn],
            "fen_after": after(board, move),
            "depth": node.eval_depth(),
            "nags": sorted(node.nags),
            "game": number,
            "ply": ply,
            "move": board.uci(node.move),
            "san": board.san(node.move),
            "to_square": chess.Move.from_uci(board.uci(node.move)).to_square if move else None,
            "fen": board.fen(),
            "board": [piece.piece_type + (0 if piece.color else 6) if piece else 0 for piece in pieces],
            "turn": board.turn,
            "castling": sum(has << bit for bit, has in enumerate(sides)),
            "en_passant": board.ep_square if board.has_legal_en_passant() else None,
            "clock": node.clock(),
            "centipawns": score and score.score(),
            "mate": score and score.mate(),
        }
        seen.append(position)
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
    db = plypack.open("b.pgn")[:3]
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


def test_further_columns_of_games_and_comments(folder):
    (folder / "b.pgn").write_text(ODD)
    db = plypack.open("b.pgn")
    fields = ["datetime", "white_rating_diff", "black_rating_diff", "has_clocks", "has_evals", "source", "token"]
    rows = pyarrow.table(db.games(fields)).to_pylist()
    moment = datetime.datetime(2013, 1, 5, 23, 59, 7, tzinfo=datetime.timezone.utc)
    assert list(rows[3].values()) == [moment, 8, -12, False, True, "b.pgn", plypack.to_token(db[3])]
    assert list(rows[1].values())[:5] == [None, None, None, False, False]
    for test in (
        "datetime>2013-01-05T23:59:06",
        "datetime=2013-01",
        "black_rating_diff<0",
        f"token={rows[3]['token']}",
    ):
        assert [game.number for game in db.select(test)] == [4]
    assert (len(db.select("has_clocks=true and source=b.pgn")), len(db.select("datetime>2013-01-05T23:59"))) == (1, 0)
    plies = pyarrow.table(db.plies(["clock_before", "comment"], filter="ply<=5")).to_pydict()
    assert plies["clock_before"][:5] == [60, 60, 60, 30, 55.5]
    assert [comment for comment in plies["comment"] if comment] == ["so so", "a b"]


@pytest.mark.parametrize(
    "filter, holds",
    [
        (
            "ply>10 and clock_before>=30 and check=false",
            lambda p: p["ply"] > 10 and (p["clock_before"] or 0) >= 30 and not p["check"],
        ),
        (
            "san=bxc6 or not (captured=0 or white_elo<2000)",
            lambda p: p["san"] == "bxc6" or p["captured"] and (p["white_elo"] or 2000) >= 2000,
        ),
        ("pattern('8/8/8/8/4P3/8/8/8') and turn=true", lambda p: p["board"][chess.E4] == 1 and p["turn"]),
        ("nags=4", lambda p: 4 in p["nags"]),
    ],
)
def test_a_filter_of_plies_keeps_what_a_plain_test_does(folder, filter, holds):
    db = plypack.open((ODD + SAMPLE.read_text()).encode())
    fields = [*PLY_FIELDS, "clock_before", "spent", "centipawns_before", "comment", "white_elo"]
    expected = [ply for ply in pyarrow.table(db.plies(fields)).to_pylist() if holds(ply)]
    chosen = db.plies(fields, filter=filter)
    assert expected and pyarrow.table(chosen).to_pylist() == expected and len(chosen) == len(expected)


def test_epd_is_from_the_movers_side(folder):
    plypack.open(ODD.encode())[:1].save("a.epd")
    lines = [chess.Board.from_epd(line) for line in (folder / "a.epd").read_text().splitlines()]
    assert [board.san(operations.pop("sm")) for board, operations in lines[:3]] == ["e4", "a6", "e5"]
    assert [operations for _, operations in lines[:3]] == [
        {"c9": "*"},
        {"ce": -30, "c9": "*"},
        {"ce": -32761, "c9": "*"},
    ]


def test_short_forms():
    assert plypack.unpack(plypack.pack("1. e4 e5 2. Nf3")).moves == ["e2e4", "e7e5", "g1f3"]
    with pytest.raises(ValueError, match="illegal"):
        plypack.to_token("1. e5")
