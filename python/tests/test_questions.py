"""Stats, sequences, variations, positions and books are what python-chess works out.

`PLYPACK_GAMES=FILE` asks the same of other games than the sample's.
"""

import io
import math
import os
import random
import statistics
from collections import Counter, defaultdict
from pathlib import Path

import chess
import chess.pgn
import chess.polyglot
import plypack
import pyarrow
import pytest
from conftest import SAMPLE

STUDY = """[Result "1-0"]

1. e4 (1. d4 d5 2. c4 (2. Nf3 Nf6) e6) (1. Nf3 d5 2. d4 Nf6 3. c4) e5 (1... c5 2. Nf3) 2. Nf3 Nc6 3. Bc4 Bc5 4. O-O 1-0

[Result "0-1"]

1. Nf3 Nf6 2. Ng1 Ng8 3. e4 d5 4. exd5 c6 5. dxc6 Qd7 6. cxb7 Nc6 7. bxa8=N (7. bxc8=Q+) Bb7 8. a3 Bxa8 0-1

"""
POINTS = {"1-0": 1.0, "1/2-1/2": 0.5, "0-1": 0.0}


def rows(table):
    return pyarrow.table(table).to_pylist()


def numbers(db):
    return [row["game"] for row in rows(db.games(["game"]))]


@pytest.fixture(scope="module")
def text():
    return STUDY + Path(os.environ.get("PLYPACK_GAMES", SAMPLE)).read_text(encoding="utf-8")


@pytest.fixture(scope="module")
def games(text):
    file = io.StringIO(text)
    return dict(enumerate(iter(lambda: chess.pgn.read_game(file), None), 1))


@pytest.fixture(scope="module", params=["fast", "default"])
def db(request, text):
    archive = io.BytesIO()
    plypack.compress(text.encode(), archive, request.param)
    return plypack.open(archive.getvalue())


def plies(board, moves):
    """Each ply's board, move and SAN."""
    found = []
    for move in moves:
        found.append((board.copy(stack=False), move, board.san(move)))
        board.push(move)
    return found


@pytest.fixture(scope="module")
def lines(games):
    """Each game's plies, and those of its mirror image."""

    def mirrored(move):
        return chess.Move(chess.square_mirror(move.from_square), chess.square_mirror(move.to_square), move.promotion)

    return {
        number: [
            plies(game.board(), game.mainline_moves()),
            plies(game.board().mirror(), map(mirrored, game.mainline_moves())),
        ]
        for number, game in games.items()
    }


def follows(line, first, second, at_once):
    places = [place for place, ply in enumerate(line) if first(*ply)]
    later = [place + 1 for place in places] if at_once else range(min(places, default=len(line)) + 1, len(line))
    return any(second(*line[place]) for place in later if place < len(line))


PLY_TESTS = {
    "san=Nf3": lambda board, move, san: san == "Nf3",
    "san=d5": lambda board, move, san: san == "d5",
    "san=O-O and turn=true": lambda board, move, san: san == "O-O" and board.turn,
    "san~xd5 or move=e7e6": lambda board, move, san: "xd5" in san or move.uci() == "e7e6",
    "piece=Q and to_square>=40": lambda board, move, san: san[0] == "Q" and board.turn and move.to_square >= 40,
    "check=true and not captured=0": lambda board, move, san: board.is_check() and board.is_capture(move),
    "pattern(8/8/8/8/4P3/8/8/6K1)": lambda board, move, san: (
        board.piece_at(chess.E4) == chess.Piece.from_symbol("P") and board.king(chess.WHITE) == chess.G1
    ),
}


def test_sequences_and_their_mirror_images(db, games, lines):
    counts = set()
    for (one, first), (other, second) in random.Random(1).sample(
        [(a, b) for a in PLY_TESTS.items() for b in PLY_TESTS.items()], 14
    ):
        for link in ("then", "next"):
            holds = {
                number: [follows(line, first, second, link == "next") for line in both]
                for number, both in lines.items()
            }
            assert numbers(db.select(f"any({one} {link} {other})")) == [number for number in games if holds[number][0]]
            won = [
                number
                for number, game in games.items()
                if any(
                    own and game.headers["Result"] == win
                    for own, win in zip(holds[number], ["1-0", "0-1"], strict=True)
                )
            ]
            assert numbers(db.select(f"either(any({one} {link} {other}) and result=1-0)")) == won
            counts.add(len(won))
    assert len(counts) > 5


def test_either_swaps_players_evaluations_and_boards():
    db = plypack.open(b'[White "A"] [Black "B"] [BlackElo "2000"] 1. e4 {[%eval 0.3]} d5 {[%eval 1.5]} 2. exd5 *')
    for test in [
        "White=B and white_elo=2000",
        "any(centipawns<-100 and turn=true)",
        "material(KQRRBBNNPPPPPPPvKQRRBBNNPPPPPPPP)",
        "position('rnbqkbnr/pppp1ppp/8/4p3/8/8/PPPPPPPP/RNBQKBNR w KQkq -')",
        "any(captured=P and from_square=e5 and fen~' b ')",
    ]:
        assert (len(db.select(test)), len(db.select(f"either({test})"))) == (0, 1), test
    assert len(db.select("either(White=B and black_elo=2000)")) == 0


def every_move(node, board, depth, seen=()):
    """The moves of all lines, but not those from a position that a line is in again."""
    key = chess.polyglot.zobrist_hash(board)
    for child in node.variations if depth else []:
        if key not in seen:
            yield key, board.turn, child.move, board.is_castling(child.move), child.is_mainline()
        after = board.copy(stack=False)
        after.push(child.move)
        yield from every_move(child, after, depth - 1, (*seen, key))


@pytest.mark.parametrize("variations, min_games", [(False, 1), (True, 1), (False, 3)])
def test_a_polyglot_book(db, games, tmp_path, variations, min_games):
    counts, weights = Counter(), Counter()
    for game in games.values():
        moves = every_move(game, game.board(), 16 if game.board() == chess.Board() else 0)
        for key, turn, move, castles in {own[:4] for own in moves if variations or own[4]}:
            rook = chess.square(7 * (move.to_square > move.from_square), chess.square_rank(move.from_square))
            entry = key, chess.Move(move.from_square, rook) if castles else move
            points = POINTS.get(game.headers["Result"])
            counts[entry] += 1
            weights[entry] += 0 if points is None else int(2 * (points if turn else 1 - points))
    db.select(variations=variations).save_book(tmp_path / "book.bin", 16, min_games)
    with chess.polyglot.open_reader(tmp_path / "book.bin") as book:
        assert [entry.key for entry in book] == sorted(entry.key for entry in book)
        found = {(entry.key, entry.move): entry.weight for entry in book}
        assert book.find(chess.Board()).move in chess.Board().legal_moves
    assert found == {entry: weight for entry, weight in weights.items() if weight and counts[entry] >= min_games}

    db.select(variations=variations).save_book(tmp_path / "book.pgn", 16, min_games)
    nodes = [chess.pgn.read_game(io.StringIO((tmp_path / "book.pgn").read_text()))]
    assert not nodes[0].errors
    for node in nodes:
        written = [int(child.comments[0].split()[0]) for child in node.variations]
        assert written == sorted(written, reverse=True) and min(written, default=min_games) >= min_games
        for child, count in zip(node.variations, written, strict=True):
            assert (
                node.board().is_castling(child.move)
                or count == counts[chess.polyglot.zobrist_hash(node.board()), child.move]
            )
        nodes += node.variations
    assert len(nodes) > 20


def test_weights_are_scaled_to_fit(tmp_path):
    plypack.open(b"1. e4 1-0\n\n" * 40000 + b"1. d4 1-0\n\n" * 10000 + b"1. h4 1/2-1/2\n").save_book(
        tmp_path / "a.bin", 1
    )
    with chess.polyglot.open_reader(tmp_path / "a.bin") as book:
        assert [entry.weight for entry in book] == [65535, 16384, 1]


def test_variations_are_searched_and_a_game_counts_once_for_a_move():
    db = plypack.open(STUDY.encode())
    fen = "rnbqkb1r/ppp1pppp/5n2/3p4/3P4/5N2/PPP1PPPP/RNBQKB1R w"
    assert [len(db.select(position=fen, variations=flag)) for flag in (False, True)] == [0, 1]
    assert len(db.select(position=fen).select(variations=True)) == 0
    assert numbers(db.select(material="KQQRRBBNNPPPPPPPvKQRRBNNP*", variations=True)) == [2]
    tree = db.select(variations=True).tree("1. d4 d5 2. Nf3")
    assert (tree["games"], [(move["san"], move["games"]) for move in tree["moves"]]) == (1, [("Nf6", 1)])
    assert {move["san"]: move["games"] for move in db.select(variations=True).tree()["moves"]} == {
        "Nf3": 2,
        "e4": 1,
        "d4": 1,
    }


def test_unique_positions_and_history(db, lines):
    first = {}
    for number, (line, _) in lines.items():
        for ply, (board, _, _) in enumerate(line[2:], 3):
            first.setdefault(board.epd(), {"game": number, "ply": ply})
    unique = db.plies(["game", "ply"], "ply>2", unique_positions=True)
    assert rows(unique) == list(first.values()) and len(unique) == len(first)
    boards = db[:1].plies(["board"]).to_arrays()["board"].tolist()
    history = db[:1].plies(["history"], "ply>3").to_arrays()["history"].reshape(-1, 7, 64).tolist()
    assert history == [(boards[:ply][::-1] + [[0] * 64] * 7)[:7] for ply in range(3, len(boards))]


def test_centipawn_loss():
    analysed = (
        "1. e4 {[%eval 0.3]} f6 {[%eval 1.1]} 2. d4 {[%eval 1.2]} g5 {[%eval #1]} 3. a3 {[%eval 12.5]} a6 {[%eval 9]} *"
    )
    played = "1. e4 {+0.30/9 0.1s} e5 {-0.10/9 0.1s} 2. Qh5 {+0.50/9 0.1s} *"
    losses = rows(plypack.open(f"{analysed}\n\n{played}".encode()).plies(["centipawn_loss"]))
    assert [row["centipawn_loss"] for row in losses] == [None, 80, 0, 880, 0, 0, 20, 40, None]


def test_openings_years_and_months():
    db = plypack.open(
        b'[Date "2024.03.??"] 1. c4 e6 2. d4 Nf6 3. Nc3 Bb4 4. h4 *\n\n[Date "1999"] [Variant "Atomic"] 1. e4 *\n\n'
        b'[FEN "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1"] 1. e4 *\n\n'
        b'[FEN "rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq - 0 1"] 1... c5 *'
    )
    assert [tuple(row.values()) for row in rows(db.games(["book_eco", "book_opening", "year", "month"]))] == [
        ("E20", "Nimzo-Indian Defense", 2024, "2024-03"),
        (None, None, 1999, None),
        ("B00", "King's Pawn Game", None, None),
        (None, None, None, None),
    ]
    assert numbers(db.select("month>=2024-02 and book_eco=E20-E59 or year<2000")) == [1, 2]


def elo(score):
    return 400 * math.log10(score / (1 - score)) if 0 < score < 1 else None


def error(samples):
    """Half the 95% interval of the Elo of these games' or pairs' scores."""
    margin = statistics.NormalDist().inv_cdf(0.975) * math.sqrt(statistics.pvariance(samples) / len(samples))
    ends = [elo(statistics.mean(samples) + sign * margin) for sign in (1, -1)]
    return None if None in ends else (ends[0] - ends[1]) / 2


def test_standings(db, games):
    played = defaultdict(list)
    for game in games.values():
        for side, other in (("White", "Black"), ("Black", "White")):
            if (points := POINTS.get(game.headers["Result"])) is not None:
                rating = game.headers.get(f"{other}Elo", "")
                own = points if side == "White" else 1 - points
                played[game.headers[side], side.lower()].append(
                    (own, int(rating) if rating.isdigit() and int(rating) else None)
                )
    table = rows(db.select("result!=*").stats(["player", "color"]))
    assert len(table) == len(played) and [row["points"] for row in table] == sorted(
        (row["points"] for row in table), reverse=True
    )
    for row in table:
        own = played[row["player"] or "?", row["color"]]
        points, rated = [points for points, _ in own], [game for game in own if game[1]]
        mean = statistics.mean(rating for _, rating in rated) if rated else None
        gain = elo(statistics.mean(points for points, _ in rated)) if rated else None
        expected = {
            "games": len(own),
            "wins": points.count(1),
            "draws": points.count(0.5),
            "losses": points.count(0),
            "points": sum(points),
            "score": statistics.mean(points),
            "opponent_elo": mean,
            "performance": None if gain is None else mean + gain,
            "elo_diff": elo(statistics.mean(points)),
            "elo_error": error(points),
        }
        assert {name: row[name] for name in expected} == pytest.approx(expected)
    by_result = db.stats("result", sort="-result", limit=2).to_pandas()
    results = Counter(game.headers["Result"] for game in games.values())
    assert list(zip(by_result["result"], by_result["games"], strict=True)) == sorted(results.items(), reverse=True)[:2]


@pytest.mark.parametrize("opening", ["FEN", "moves", "none"])
@pytest.mark.parametrize("has_rounds", [True, False])
def test_the_error_of_a_match_comes_from_its_pairs(opening, has_rounds):
    draw, games, pairs = random.Random(1), [], []
    for pair in range(60):
        # An opening that favours White makes the two results of its pair depend on each other.
        results = draw.choices(list(POINTS), draw.choice([[8, 2, 1], [1, 8, 1]]), k=2)
        pairs.append([POINTS[results[0]], 1 - POINTS[results[1]]])
        for turn, result in enumerate(results):
            if turn == 0 or opening == "none":
                board = chess.Board()
                for _ in range(8):
                    board.push(draw.choice(list(board.legal_moves)))
            tags = {
                "White": "AB"[turn],
                "Black": "BA"[turn],
                "Round": pair if has_rounds and opening != "none" else len(games),
            }
            tags |= {"FEN": board.fen()} if opening == "FEN" else {}
            moves = "" if opening == "FEN" else chess.Board().variation_san(board.move_stack)
            games.append("".join(f'[{name} "{value}"]\n' for name, value in tags.items()) + f"\n{moves} {result}\n\n")
    draw.shuffle(games)
    row = rows(plypack.open("".join(games).encode()).stats(["player", "opponent"], sort="player"))[0]
    of_pairs, of_games = error([statistics.mean(pair) for pair in pairs]), error(sum(pairs, []))
    assert row["elo_error"] == pytest.approx(of_games if opening == "none" else of_pairs) and of_pairs < 0.95 * of_games


def test_lists_limits_and_edits(folder):
    db = plypack.open("a.plp")
    names = {"model-07", "model-11"}
    expected = [game.number for game in db if names & {game.tags["White"], game.tags["Black"]}]
    assert numbers(db.select(among={"Player": iter(names)})) == expected
    assert numbers(db.select(among={"game": pyarrow.array([7.0, None, 3.0])})) == [3, 7]
    first = db.select(among={"Player": names}, limit=4)
    assert numbers(first) == expected[:4] and numbers(first.select(f"game>{expected[1]}")) == expected[2:4]
    with pytest.raises(TypeError, match="are a list"):
        db.select(among={"Player": "model-07"})
    with pytest.warns(UserWarning, match="Nobody"):
        assert plypack.edit("a.plp", rename={"model-07": "X", "model-11": "X", "Nobody": "Y"}) == len(expected)
    assert plypack.edit("a.plp", classify=True, filter="Player=X") == len(expected)
    assert numbers(plypack.open("a.plp").select("has(Opening)")) == expected
