"""Archives on a web server, in forked workers and while the server is away."""

import multiprocessing
import os
import pickle
import signal
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import plypack
import pytest
from conftest import SAMPLE


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def do_GET(self):
        server, body, status = self.server, self.server.archive, 200
        server.ports.append(self.client_address[1])
        if server.is_away or self.path.endswith(".index"):
            body, status = b"", 503 if server.is_away else 404
        elif server.has_ranges:
            first, last = map(int, self.headers["Range"].removeprefix("bytes=").split("-"))
            body, status = body[first : last + 1], 206
        self.send_response(status)
        if status == 206:
            self.send_header("Content-Range", f"bytes {first}-{first + len(body) - 1}/{len(server.archive)}")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture
def server(folder, monkeypatch):
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.archive, server.ports = (folder / "a.plp").read_bytes() * 30, []
        server.is_away, server.has_ranges = False, True
        server.url = f"http://127.0.0.1:{server.server_port}/a.plp"
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


def read_in_forks(db):
    def read():
        assert all(b"".join(map(bytes, db)) == SAMPLE.read_bytes() * 30 for _ in range(3))

    workers = [multiprocessing.get_context("fork").Process(target=read) for _ in range(4)]
    for worker in workers:
        worker.start()
    for worker in workers:
        worker.join()
    assert [worker.exitcode for worker in workers] == [0] * 4


def test_forked_workers_share_no_connection(server):
    db = plypack.open(server.url, threads=1)
    own = set(server.ports)
    server.ports.clear()
    read_in_forks(db)
    assert len(set(server.ports)) >= 4 and not own & set(server.ports)


def test_forked_workers_share_no_offset_in_a_temporary_file(server):
    server.has_ranges = False
    read_in_forks(plypack.open(server.url, threads=1))

    class Pipe:
        read = open("b.plp", "w+b").read

    with open("b.plp", "wb") as file:
        file.write(server.archive)
    read_in_forks(plypack.open(Pipe(), threads=1))


@pytest.mark.parametrize("has_ranges", [True, False])
def test_a_pickled_database_keeps_to_its_file(server, has_ranges):
    server.has_ranges = has_ranges
    part = plypack.open(server.url).select("WhiteElo>=2000", shard=(1, 2))
    pickled, archive = pickle.dumps(part), server.archive
    assert list(pickle.loads(pickled)) == list(part)
    for server.archive in (archive * 2, archive[:-1] + bytes([archive[-1] ^ 1])):
        with pytest.raises(OSError, match="changed on the server"):
            len(pickle.loads(pickled))


def test_a_wait_for_the_server_is_told_and_stops_on_ctrl_c(server):
    db = plypack.open(server.url)
    server.is_away = True
    threading.Timer(1.2, lambda: setattr(server, "is_away", False)).start()
    with pytest.warns(UserWarning, match="503.*waiting for the server"):
        assert len(db.select("game>100 and has(White)")) == 5900
    db, server.is_away = plypack.open(server.url), True
    threading.Timer(0.3, os.kill, (os.getpid(), signal.SIGINT)).start()
    start = time.monotonic()
    with pytest.raises(KeyboardInterrupt):
        db._opened.game(3000, "utf-8")
    assert time.monotonic() - start < 60
