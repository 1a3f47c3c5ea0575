"""Choosing, writing and frames."""

import gzip
import io
import random

import chess.pgn
import duckdb
import numpy
import plypack
import polars
import pyarrow
import pytest
from conftest import SAMPLE


def numbers(db):
    return [game.number for game in db]


def test_numbers_slices_and_splits(folder):
    db = plypack.open("a.plp")
    games = db.games(["game"])
    query = duckdb.from_arrow(pyarrow.table(games)).filter("game in (3, 17, 200)")
    for given in (
        [200, 3, 17, 3],
        iter((3, 17, 200)),
        numpy.array([3, 17, 200]),
        pyarrow.array([3, 17, 200]),
        query.fetchall(),
    ):
        assert numbers(db.select(games=given)) == [3, 17, 200]
    assert numbers(db.select(games=[])) == [] and numbers(db[10:20:4]) == [11, 15, 19]
    assert numbers(db[10:20].select(games=range(1, 13))[1:]) == [12]
    train, test = db.split(0.9, seed=1)
    assert sorted(numbers(train) + numbers(test)) == numbers(db) and 5 < len(test) < 40
    inner, held_out = train.split(0.9, seed=1)
    assert sorted(numbers(inner) + numbers(held_out)) == numbers(train) and len(held_out) > 5


def test_single_games_in_any_order(folder):
    db = plypack.open([(folder / "a.plp").read_bytes() * 21, SAMPLE])
    texts = [game.pgn for game in db]
    for place in [4095, 4096, -1, *random.Random(1).sample(range(len(texts)), 200)]:
        assert (db[place].pgn, db[place].number) == (texts[place], place % len(texts) + 1)
    assert db[5].clocks == plypack.open(SAMPLE)[5].clocks


def test_save(folder):
    part = plypack.open("a.plp")[:7]
    for name in ("b.plp", "b.pgn"):
        part.save(name)
        assert [game.pgn for game in plypack.open(name)] == [game.pgn for game in part]
    with pytest.raises(FileExistsError):
        part.save("b.pgn")
    with pytest.raises(ValueError, match="never replaced"):
        part.save("a.plp", force=True)
    part.save("b.pgn", strip=["comments"], force=True)
    part.save("b.parquet")
    assert "{" not in (folder / "b.pgn").read_text() and polars.read_parquet("b.parquet").height == 7


def test_a_writer_writes_all_or_nothing(folder):
    first = plypack.open("a.plp")[0]
    with plypack.Writer("b.plp", level="fast") as out:
        for game in ("1. e4 e5", b"1. d4 d5 *\n\n1. c4 *", first, chess.pgn.read_game(io.StringIO("1. g3 *"))):
            out.write(game)
        with pytest.raises(ValueError, match="no game"):
            out.write("not chess")
        assert not (folder / "b.plp").exists()
    assert [game.san[0] for game in plypack.open("b.plp")] == ["e4", "d4", "c4", first.san[0], "g3"]
    before = (folder / "b.plp").read_bytes()
    for name, append in [("c.plp", False), ("c.plp", True), ("b.plp", True)]:
        with pytest.raises(KeyError), plypack.Writer(name, append=append) as out:
            out.write("1. h4 *")
            raise KeyError
    with pytest.raises(FileExistsError):
        plypack.Writer("b.plp")
    assert sorted(path.name for path in folder.iterdir()) == ["a.plp", "b.plp", "data"]
    with plypack.Writer("b.plp", append=True) as out:
        out.write("1. h4")
    assert (folder / "b.plp").read_bytes().startswith(before) and plypack.open("b.plp")[5].san == ["h4"]


def test_any_source(folder):
    class Pipe(io.BytesIO):
        def seekable(self):
            return False

    packed, archive, text = gzip.compress(SAMPLE.read_bytes()), io.BytesIO(), io.BytesIO()
    assert len(plypack.open([packed, io.BytesIO(packed), Pipe(packed)])) == 600
    assert plypack.compress([SAMPLE, Pipe(packed), b"1. e4 *\n"], archive, "fast") == 401
    plypack.decompress(archive.getvalue(), text)
    assert text.getvalue() == SAMPLE.read_bytes() * 2 + b"1. e4 *\n"


def test_frames(folder):
    db = plypack.open(["a.plp", b"1. e4 *"])
    table = db.plies(["board", "legal", "elo", "clock", "san", "datetime"])
    arrays, frame = table.to_arrays(), table.to_pandas()
    assert arrays["legal"].shape == arrays["board"].shape == (len(table), 64) == (len(frame), 64)
    assert arrays["elo"].mask.sum() == arrays["clock"].mask.sum() == frame["elo"].isna().sum() == 1
    assert (str(frame["elo"].dtype), frame["san"].iloc[-1]) == ("Int32", "e4")
    assert db.plies(["board"], filter="ply>9999").to_arrays()["board"].shape == (0, 64)


def test_polars_is_handed_columns_tests_and_heads(folder, monkeypatch):
    db, asked, narrowed = plypack.open("a.plp"), [], plypack.Database._narrowed
    monkeypatch.setattr(plypack.Database, "_narrowed", lambda *words: asked.append(words[2:]) or narrowed(*words))
    column, whole = polars.col, polars.DataFrame(db.plies(["game", "ply", "white_elo", "result", "clock", "check"]))
    test = (
        (column("white_elo") >= 2000)
        & (column("result") == "1-0")
        & (column("clock") < 99.5)
        & (column("ply") % 2 == 0)
    )
    lazy = db.scan_polars(per="ply").filter(test).select("game", "ply")
    assert lazy.collect().equals(whole.filter(test).select("game", "ply")) and lazy.collect().height > 0
    fields, tests = asked[-1]
    assert len(fields) == 5 and sorted(tests.of_games) == ['result="1-0"', "white_elo>=2000"]
    assert tests.of_plies == ["clock<99.5"]
    lazy = db.scan_polars(per="ply", fields=whole.columns)
    for query in (
        lambda rows: rows.head(300).filter("check"),
        lambda rows: rows.filter("check").head(9),
        lambda rows: rows.select(polars.len()),
    ):
        assert query(lazy).collect().equals(query(whole))
    assert db.scan_polars().head(2).collect()["source"].to_list() == ["a.plp"] * 2


def test_manners(folder):
    db = plypack.open("a.plp")
    assert repr(db) == "<plypack.Database of 'a.plp', 200 games>" and "WhiteElo>1" in repr(db.select("WhiteElo>1"))
    assert db.games(["white", "ECO"]).columns == ["white", "ECO"] and len(db.games()) == 200
    assert db[0]._repr_svg_().startswith("<svg") and plypack.__version__[0].isdigit()
    for wrong, words in [
        (lambda: db.select(games=3), "list of game numbers"),
        (lambda: db.select(games=[1.5]), "whole number"),
        (lambda: db.select(games=[0]), "from 1"),
        (lambda: db.select(shard=3), "a pair"),
        (lambda: db.select(filter=1), "is a str"),
        (lambda: db.split(90), "share"),
        (lambda: db["a"], "slice"),
        (lambda: db.plies(filter="check=yes"), "=true"),
        (lambda: db.save("a.txt"), r"\.parquet"),
        (lambda: db.save("b.plp", level="quick"), "'fast'"),
        (lambda: plypack.open(io.StringIO("1. e4")), "binary file"),
    ]:
        with pytest.raises((TypeError, ValueError), match=words):
            wrong()
    with pytest.warns(UserWarning, match="clok"):
        assert len(db.plies(filter="clok>3")) == 0


def test_ray_has_tensors(folder, local_ray):
    import plypack.ray

    (folder / "b.pgn.gz").write_bytes(gzip.compress(SAMPLE.read_bytes()))
    batch = plypack.ray.read("b.pgn.gz", per="ply", fields=["board", "legal"], ply_filter="ply=2").take_batch(999)
    assert batch["board"].shape == batch["legal"].shape == (200, 64) and batch["board"].dtype == numpy.uint8


def test_shards_are_equal_parts_of_any_selection(folder):
    db = plypack.open(["a.plp"] * 5)
    for chosen in (db, db[:50], db.select("WhiteElo>=2000 and game<300"), db.select(unique=True), db.split(0.3)[0]):
        ranks = [chosen.select(shard=(rank, 3)) for rank in (1, 2, 3)]
        parts = [numbers(rank.select(shard=(worker, 2))) for rank in ranks for worker in (1, 2)]
        assert sum(parts, []) == numbers(chosen) and max(map(len, parts)) - min(map(len, parts)) <= 1
    assert numbers(db.select("game<=10", shard=(2, 2))) == [6, 7, 8, 9, 10]
    train = db.split(0.5, seed=1)[0].select(shard=(1, 2))
    assert 0 < len(train.split(0.5, seed=1)[0]) < len(train)


def test_games_tables_and_databases_have_a_notebooks_habits(folder):
    with plypack.open("a.plp") as db:
        assert db[0] == db[0] != db[1] and len({db[0], db[0], db[1]}) == 2 and db[0] != "1. e4"
        table, chosen = db.games(["game", "white"]), db[:3]
        assert table.schema == {"game": "UInt64", "white": "Utf8"}
        assert repr(table.head(2)).split() == ["game", "white", "1", db[0].tags["White"], "2", db[1].tags["White"]]
        assert len(db.plies().head(1000)) == 1000 and table.head(7).to_polars()["game"].to_list() == list(range(1, 8))
        db.stats("result").save("results.parquet")
        assert polars.read_parquet("results.parquet").equals(db.stats("result").to_polars())
        with pytest.raises(FileExistsError):
            table.save("results.parquet")
        with pytest.raises(ValueError, match="csv, parquet or jsonl"):
            table.save("a.pgn")
        with pytest.warns(UserWarning, match="did you mean white_elo") as caught:
            len(db.select("whit_elo>2000"))
            db.games(["white_eol"]).to_arrays()
        assert [warning.filename for warning in caught] == [__file__] * 2
        with pytest.warns(UserWarning, match="elo is a column of plies"):
            len(db.select("elo>2000"))
    with pytest.raises(ValueError, match="closed"):
        list(chosen)


def test_polars_hands_on_ranges_and_lists(folder):
    from plypack._polars import Narrowing, narrowing

    db = plypack.open("a.plp")
    plies = db.scan_polars("ply", ["game", "white", "white_elo", "ply", "san"])
    for predicate, handed_on in [
        (polars.col("white_elo").is_between(1500, 2000, "none"), Narrowing(["white_elo>=1500", "white_elo<=2000"])),
        (polars.col("white").is_in(["model-07", "MODEL-11"]), Narrowing(among={"white": ["model-07", "MODEL-11"]})),
        (polars.col("game").is_in([]), Narrowing(among={"game": []})),
        (polars.col("san").is_in(["e4", "O-O"]), Narrowing(of_plies=['(san="e4" or san="O-O")'])),
        (polars.col("ply").is_in([3, None]), Narrowing()),
        (~polars.col("game").is_in([3]), Narrowing()),
    ]:
        assert narrowing(predicate, plies.collect_schema(), "ply") == handed_on
        assert plies.filter(predicate).collect().equals(plies.collect().filter(predicate))
