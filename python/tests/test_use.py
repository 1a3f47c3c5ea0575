"""Files, errors, processes and signals."""

import io
import json
import multiprocessing
import pickle
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import duckdb
import fsspec
import plypack
import polars
import pyarrow
import pytest
from conftest import PROJECT, SAMPLE


def test_files_come_back_and_none_is_replaced_unasked(folder):
    told = []
    assert plypack.decompress("a.plp", "a.pgn", progress=told.append) == 200
    assert (folder / "a.pgn").read_bytes() == SAMPLE.read_bytes() and told[-1] == (folder / "a.plp").stat().st_size
    with pytest.raises(FileExistsError):
        plypack.compress("a.pgn", "a.plp")
    with pytest.raises(ValueError, match="not PGN"):
        plypack.compress("a.pgn", "a.pgn", force=True)
    with pytest.raises(ValueError, match="never replaced"):
        plypack.compress("a.plp", "a.plp", force=True)
    plypack.decompress(PROJECT / "tests/frozen/1-default.plp", "a.pgn", force=True)
    assert (folder / "a.pgn").read_bytes() == (PROJECT / "tests/frozen/1.pgn").read_bytes()


def test_selections(folder):
    db = plypack.open(["a.plp", SAMPLE])
    strong = db.select("WhiteElo>=2000").select(moves="e4")
    numbers = [game.number for game in db if int(game.tags["WhiteElo"]) >= 2000 and game.san[0] == "e4"]
    assert [game.number for game in strong] == numbers and len(strong) == len(numbers) > 0
    assert (strong[-1].number, db[200].pgn, len(db.select(unique=True))) == (numbers[-1], db[0].pgn, 200)
    assert sum(len(db.select(shard=(part, 3))) for part in (1, 2, 3)) == len(db) == 400
    with pytest.raises(IndexError):
        db[400]


def test_mistakes(folder):
    db = plypack.open("a.plp")
    for wrong in (lambda: db.select("WhiteElo>="), lambda: db.games(["board"]), lambda: db.select(shard=(0, 2))):
        with pytest.raises(ValueError):
            wrong()
    with pytest.raises(FileNotFoundError):
        plypack.open("missing.plp")
    with pytest.warns(UserWarning, match="Whiet"):
        pyarrow.table(db.games(["Whiet"]))


def test_other_encodings(folder):
    (folder / "b.pgn").write_bytes(b'[White "R\xe9ti"]\n\n1. Nf3 *\n\n' * 40)
    with pytest.warns(UserWarning, match="encoding=") as warned:
        assert {game.tags["White"] for game in plypack.open("b.pgn")} == {"R\ufffdti"}
    assert len(warned) == 1
    named = plypack.open("b.pgn", encoding="latin-1").select("White=réti")
    assert polars.DataFrame(named.games(["white"]))["white"].to_list() == ["Réti"] * 40


def test_damage_ends_no_table_in_silence(folder):
    whole = (folder / "a.plp").read_bytes()
    (folder / "b.plp").write_bytes(whole * 3 + whole[:999] + bytes(9) + whole[1008:])
    db = plypack.open("b.plp")
    games = db.games()
    for read in (lambda: list(db), lambda: list(games.to_numpy()), lambda: plypack.decompress("b.plp", "b.pgn")):
        with pytest.raises(plypack.DamagedError):
            read()
    for read in (pyarrow.table, polars.DataFrame, lambda games: duckdb.sql("select max(plies) from games").fetchall()):
        with pytest.raises(Exception, match="damaged"):
            read(games)
    assert sorted(path.name for path in folder.iterdir()) == ["a.plp", "b.plp", "data"]


def test_a_file_object_is_read_only_where_needed(folder):
    class Counted(io.BytesIO):
        count = 0

        def read(self, size=-1):
            self.count += len(data := super().read(size))
            return data

    whole = (folder / "a.plp").read_bytes()
    file = Counted(whole * 20)
    assert plypack.open(file)[2100].pgn == plypack.open("a.plp")[100].pgn and file.count < 2 * len(whole)
    with fsspec.open("a.plp") as file:
        assert len(polars.DataFrame(plypack.open(file).games())) == 200


def test_workers(folder):
    db = plypack.open("a.plp")
    parts = [db.select(shard=(part, 2)) for part in (1, 2)]
    assert pickle.loads(pickle.dumps(db[5])).clocks == db[5].clocks
    for method in ("fork", "spawn"):
        with multiprocessing.get_context(method).Pool(2) as pool:
            assert [game.pgn for part in pool.map(list, parts) for game in part] == [game.pgn for game in db]


@pytest.mark.parametrize("job", ["len(db)", "pyarrow.table(db.games())", "db.scan_polars().collect()"])
def test_ctrl_c(folder, job):
    script = (
        "import signal; signal.signal(signal.SIGINT, signal.default_int_handler); import plypack, polars, pyarrow; "
        f"db = plypack.open(['a.plp'] * 20000).select(material='KQQQvK'); print(flush=True); {job}"
    )
    child = subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE, stderr=subprocess.PIPE)
    child.stdout.readline()
    time.sleep(0.3)
    child.send_signal(signal.SIGINT)
    said = child.communicate(timeout=10)[1]
    assert b"KeyboardInterrupt" in said and b"unprintable" not in said


def test_the_command(folder):
    ran = subprocess.run([sys.executable, "-m", "plypack", "cat", "a.plp", "-o", "a.parquet"], check=True)
    assert polars.read_parquet("a.parquet").equals(polars.DataFrame(plypack.open("a.plp").games()))
    ran = subprocess.run([sys.executable, "-m", "plypack", "verify", "a.parquet"], capture_output=True)
    assert ran.returncode == 3


def test_a_selection_of_a_selection_is_a_subset(folder):
    unique = plypack.open(["a.plp", SAMPLE]).select(unique=True)
    assert [len(unique.select(shard=(part, 2))) for part in (1, 2)] == [100, 100]


def test_to_chess_has_the_games_own_moves_and_comments(folder):
    long = "word " * 30 + "end"
    text = f'[White "A \\"B\\""]\n[Result "0-0"]\n\n1. e4 {{{long}}} e5 ({{or}} 1... c5 +=) 2. Nf3 Nf6 3. Be2 Be7'
    (folder / "b.pgn").write_text(text + ' 0-0\n\n[Result "1-0"]\n\n1. d4 {first} 1-0 {Black resigns}\n')
    forfeit, resigned = (game.to_chess() for game in plypack.open("b.pgn"))
    assert [move.uci() for move in forfeit.mainline_moves()] == plypack.open("b.pgn")[0].moves
    assert (forfeit.headers["Result"], forfeit.headers["White"], forfeit.next().comments) == ("0-0", 'A "B"', [long])
    variation = forfeit.next().variations[1]
    assert (variation.starting_comments, variation.nags) == (["or"], {14})
    assert resigned.end().comments == ["first", "Black resigns"]


def test_an_open_database_is_one_snapshot(folder):
    db = plypack.open("a.plp")
    with open("a.plp", "r+b") as file:
        file.write(file.read())
    assert len(db) == len(list(db)) == len(pickle.loads(pickle.dumps(db))) == 200
    assert len(plypack.open("a.plp")) == 400


def test_databases_may_share_a_file_object(folder):
    class Slow(io.BytesIO):
        def read(self, size=-1):
            time.sleep(0.001)
            return super().read(size)

    file = Slow((folder / "a.plp").read_bytes())
    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(lambda _: len(list(plypack.open(file))), range(8))) == {200}
    assert len(plypack.open(io.BytesIO(b"1. e4 *\n\n1. d4 *\n"))) == 2


def test_ray_reads_pgn_and_chosen_numbers(folder, local_ray):
    import plypack.ray

    dataset = plypack.ray.read(["a.plp", "data/sample.pgn"], fields=["game"], games="199-202")
    assert sorted(row["game"] for row in dataset.take_all()) == [199, 200, 201, 202]


def test_a_tree_is_that_of_the_command(folder):
    def command(*words):
        return subprocess.run([sys.executable, "-m", "plypack", *words], check=True, capture_output=True).stdout

    expected = json.loads(command("tree", "a.plp", "--moves", "1. e4", "--json"))
    narrowed = json.loads(command("tree", "a.plp", "--where", "WhiteElo>=2000", "--json"))
    assert 0 < narrowed["games"] < 200 and len(expected["top"]) == 5
    for _ in range(2):
        db = plypack.open("a.plp")
        assert db.tree(moves="1. e4") == db.tree(position=expected["fen"]) == expected
        assert db.select("WhiteElo>=2000").tree() == narrowed
        command("index", "a.plp")
    for wrong in [{"moves": "e5"}, {"position": "no FEN"}, {"moves": "e4", "position": expected["fen"]}]:
        with pytest.raises(ValueError):
            db.tree(**wrong)
