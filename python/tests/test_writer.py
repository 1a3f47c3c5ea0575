"""A Writer never loses games in silence."""

import gc
import os
import warnings

import plypack
import pytest


@pytest.mark.parametrize("append", [False, True])
def test_a_writer_that_is_never_closed_warns_and_keeps_its_games(tmp_path, append):
    writer = plypack.Writer(tmp_path / "a.plp", append=append)
    writer.write("1. e4 e5 *\n\n1. d4 *")
    with pytest.warns(ResourceWarning, match="never closed"):
        del writer
        gc.collect()
    assert [path.name for path in tmp_path.iterdir()] == ["a.unclosed-1.plp"]
    assert len(plypack.open(tmp_path / "a.unclosed-1.plp")) == 2


@pytest.mark.skipif(not hasattr(os, "fork"), reason="it takes a fork")
@pytest.mark.parametrize("append", [False, True])
def test_a_forked_process_cannot_write_and_spoils_nothing(tmp_path, append):
    writer = plypack.Writer(tmp_path / "a.plp", append=append)
    writer.write("1. e4 *")
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", DeprecationWarning)
        child = os.fork()
    if child == 0:
        try:
            writer.write("1. d4 *")
        except RuntimeError:
            writer = None
        gc.collect()
        os._exit(writer is not None)
    assert os.waitpid(child, 0)[1] == 0
    writer.close()
    assert [path.name for path in tmp_path.iterdir()] == ["a.plp"] and len(plypack.open(tmp_path / "a.plp")) == 1
