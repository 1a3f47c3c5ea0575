import os
import shutil
from pathlib import Path

import plypack
import pytest

PROJECT = Path(__file__).parents[2]
SAMPLE = PROJECT / "data" / "sample.pgn"


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """The working folder, with the sample and its archive `a.plp`."""
    monkeypatch.chdir(tmp_path)
    os.mkdir("data")
    shutil.copy(SAMPLE, "data")
    plypack.compress(SAMPLE, "a.plp", "fast")
    return tmp_path


@pytest.fixture(scope="session")
def local_ray():
    os.environ["RAY_USAGE_STATS_ENABLED"] = "0"
    os.environ["RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"] = "0"
    # Ray lowers the priority of its workers, which then hardly run beside a build.
    os.environ["RAY_worker_niceness"] = "0"  # noqa: SIM112
    import ray

    ray.init(address="local", num_cpus=2, include_dashboard=False, _node_ip_address="127.0.0.1")
    yield
    ray.shutdown()
