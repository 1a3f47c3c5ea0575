"""The manual's examples run and give the right answers, and Ray reads what one process does."""

import re
from collections import Counter

import plypack
import plypack.ray
import pyarrow
from conftest import PROJECT


def run(page):
    names = {}
    for block in re.findall(r"```python\n(.*?)```", (PROJECT / page).read_text(), re.S):
        exec(block, names)
    return names


def test_the_readme(folder):
    plypack.compress("data/sample.pgn", "games.plp")
    names = run("README.md")
    assert names["arrays"]["board"].shape == (sum(len(game.moves) for game in names["db"]), 64)


def test_the_jobs(folder, local_ray):
    names = run("docs/python.md")
    games = list(names["db"])
    results = Counter(game.result for game in games)
    assert round(sum(count * rate for _, _, count, rate in names["rates"])) == results["1-0"]
    totals = [names["standings"][column].sum() for column in ("wins", "draws", "losses")]
    assert totals == [results["1-0"] + results["0-1"], 2 * results["1/2-1/2"], results["1-0"] + results["0-1"]]
    assert names["spent"]["spent"].mean() > 0 and (folder / "spent.png").read_bytes().startswith(b"\x89PNG")
    batches = [batch for worker in (0, 1) for batch in names["batches"](names["train"], 3, worker, 2)]
    chosen = [
        game for game in names["train"] if all(1400 <= int(game.tags[side]) < 2400 for side in ("WhiteElo", "BlackElo"))
    ]
    before = [
        clock for game in chosen for clock in [int(game.tags["TimeControl"].split("+")[0])] * 2 + game.clocks[:-2]
    ]
    assert sum(len(moves) for _, _, moves, _ in batches) == sum(clock >= 30 for clock in before) > 0
    for boards, masks, moves, promotions in batches:
        assert (boards[promotions > 0, moves[promotions > 0] // 64] % 6 == 1).all() and promotions.max() <= 4
        rows = range(len(moves))
        assert masks[rows, moves].all() and boards[rows, moves // 64].all() and masks.sum(axis=1).max() < 100
    assert not {game.number for game in names["train"]} & {game.number for game in names["test"]}
    assert names["blunders"].rows() == [(1400, 0, 1, 0.0), (1400, 60, 1, 1.0), (2000, 60, 1, 0.0)]
    assert len(plypack.open("kept.plp")) == len(names["longest"]) + 1 == 4


def test_ray_has_a_task_for_each_run_of_blocks(folder, local_ray):
    (folder / "b.plp").write_bytes((folder / "a.plp").read_bytes() * 4)
    paths, fields = ["a.plp", "b.plp"], ["game", "ply", "move"]
    source = plypack.ray.PlypackDatasource(paths)
    assert [len(source.get_read_tasks(wanted)) for wanted in (2, 99)] == [2, 5]
    rows = plypack.ray.read(paths, per="ply", fields=fields, filter="WhiteElo>=2200").take_all()
    expected = pyarrow.table(plypack.open(paths).select("WhiteElo>=2200").plies(fields)).to_pylist()
    assert expected and sorted(rows, key=lambda row: (row["game"], row["ply"])) == expected
