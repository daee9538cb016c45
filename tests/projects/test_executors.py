"""The same modules come from threads, from processes and from a Dask cluster on loopback."""

import json
import os
import subprocess
import sys
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import ExitStack, nullcontext
from pathlib import Path

import pytest

import spirula

LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


@pytest.mark.parametrize("make_executor", [nullcontext, ThreadPoolExecutor, ProcessPoolExecutor])
def test_compile_many(project, make_executor):
    with make_executor() as executor:
        results = spirula.compile_many(
            [{"source": "shaders/a.comp", "permutations": {"N": range(1, 80)}}, Path("gone.comp")],
            include_dirs=["common"],
            executor=executor,
        )
    *modules, missing = results
    assert [each.defines for each in modules] == [{"N": n} for n in range(1, 80)]
    last = spirula.compile_file("shaders/a.comp", include_dirs=["common"], defines={"N": 79})
    assert (modules[-1].spirv, modules[-1].dependencies) == (last.spirv, last.dependencies)
    assert (missing.spirv, missing.diagnostics[0].file) == (None, "gone.comp")


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


class Cluster(ExitStack):
    """Its processes run in an empty folder, where the project's relative paths lead nowhere."""

    def __init__(self, folder):
        super().__init__()
        self._folder = folder
        note = folder / "scheduler.json"
        self._start("scheduler", "--port", "0", "--scheduler-file", note)
        wait_until(lambda: note.exists() and note.read_text().endswith("}"))
        self.address = json.loads(note.read_text())["address"]

    def _start(self, role, *arguments):
        command = [sys.executable, "-m", "dask", role, *LOOPBACK, *arguments]
        process = self.enter_context(subprocess.Popen(command, cwd=self._folder))
        self.callback(process.kill)
        return process

    def add_workers(self, count, *arguments):
        from distributed import Client

        flags = [self.address, "--no-nanny", "--nthreads", "1", *arguments]
        workers = [self._start("worker", *flags) for _ in range(count)]
        with Client(self.address, set_as_default=False) as client:
            client.wait_for_workers(count, timeout=120)
        return workers


@pytest.fixture
def cluster(tmp_path_factory):
    with Cluster(tmp_path_factory.mktemp("cluster")) as cluster:
        yield cluster


def test_a_cluster_that_loses_a_worker(project, cluster):
    project.set_count(1000)
    victim, _ = cluster.add_workers(2)
    build = project.start("--scheduler", cluster.address, "--output", "remote")
    wait_until(lambda: os.path.isdir("remote/shaders") or build.poll() is not None)
    victim.kill()
    printed, errors = build.communicate(timeout=240)
    assert printed == "2000 compiled, 0 up to date, 0 failed\n", errors
    project.build()
    assert project.outputs("remote") == project.outputs()


def test_a_worker_with_another_version_is_refused(project, cluster):
    cluster.add_workers(1, "--preload", "import spirula; spirula.__version__ = '0.0.1'")
    project.build("--scheduler", cluster.address, status=1)
    assert "has Spirula version 0.0.1" in project.errors
    assert project.outputs() == {}
