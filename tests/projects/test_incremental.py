"""A build does what is needed and no more, whatever happened to the one before."""

import os
import resource
import signal
import time
from pathlib import Path

import pytest

import spirula
from spirula.build.store import Store

ALL = "6 compiled, 0 up to date, 0 failed"
NONE = "0 compiled, 6 up to date, 0 failed"
FIRST = Path("out/shaders/a.comp.EXTRA=0.N=1.spv")


@pytest.fixture
def built(project):
    assert project.build() == ALL
    return project


def test_content_counts_and_time_does_not(built):
    os.utime("shaders/a.comp")
    assert built.build() == NONE
    before = os.stat("common/size.h")
    built.write("common/size.h", "#define SIZE 3\n")
    os.utime("common/size.h", ns=(before.st_atime_ns, before.st_mtime_ns))
    assert (built.build(), built.sizes()) == (ALL, {3})
    built.write("common/size.h", "#define SIZE 2\n")
    assert (built.build(), built.sizes()) == (ALL, {2})


def test_an_include_rebuilds_only_its_users(built):
    built.write("common/extra.h", "#undef SIZE\n#define SIZE 5\n")
    assert (built.build(), built.sizes()) == ("3 compiled, 3 up to date, 0 failed", {2, 5})


def test_a_new_file_shadows_an_include(built):
    built.write("shaders/size.h", "#define SIZE 7\n")
    assert (built.build(), built.sizes()) == (ALL, {7})
    os.remove("shaders/size.h")
    assert (built.build(), built.sizes()) == (ALL, {2})


def test_an_include_that_a_macro_names(built):
    built.write("common/size.h", '#define NAME "deep/other.h"\n#include NAME\n')
    built.write("common/deep/other.h", "#define SIZE 9\n")
    assert (built.build(), built.sizes()) == (ALL, {9})
    assert built.build() == NONE


def test_options_and_the_version_count(built, monkeypatch):
    built.set_count(3, "debug = 'none'")
    assert built.build() == ALL
    monkeypatch.setattr(spirula, "__version__", "99")
    assert built.build() == ALL


def test_only_its_own_outputs_are_removed(built):
    built.write("out/shaders/mine.spv", "mine")
    built.write("out/shaders/a.comp.EXTRA=0.N=3.spv", "now mine")
    built.set_count(1)
    assert built.build() == "0 compiled, 2 up to date, 0 failed"
    assert sorted(os.listdir("out/shaders")) == [
        "a.comp.EXTRA=0.N=1.spv",
        "a.comp.EXTRA=0.N=3.spv",
        "a.comp.EXTRA=1.N=1.spv",
        "mine.spv",
    ]


def test_a_shared_error_is_told_once_and_leaves_nothing_stale(built):
    built.write("common/extra.h", "\nfloat x = missing;\n")
    for _ in range(2):
        assert built.build(status=1) == "0 compiled, 3 up to date, 3 failed"
        assert built.errors.count("error:") == 1
        assert built.errors.startswith("common/extra.h:2:")
        assert "with EXTRA=1 N=1" in built.errors
        assert len(built.index()) == len(os.listdir("out/shaders")) == 3


@pytest.mark.parametrize(
    "victim",
    [FIRST, *map(Path("out").joinpath, [".spirula/journal", ".spirula/stamps", "index.json"])],
)
@pytest.mark.parametrize(
    "damage",
    [
        lambda data: data[:-9],
        lambda data: data[:40] + b"7" + data[41:],
        lambda data: b"\xff[]",
        None,
    ],
)
def test_damage_is_repaired(built, victim, damage):
    before = built.outputs()
    if damage:
        victim.write_bytes(damage(victim.read_bytes()))
    else:
        victim.unlink()
    built.build()
    assert built.outputs() == before
    assert built.build() == NONE


def test_two_builds_at_once(project):
    project.set_count(40)
    builds = [project.start(), project.start()]
    assert sorted(each.communicate()[0] for each in builds) == [
        "0 compiled, 80 up to date, 0 failed\n",
        "80 compiled, 0 up to date, 0 failed\n",
    ]
    assert project.sizes() == {2}


@pytest.mark.parametrize("signal_number", [signal.SIGKILL, signal.SIGINT])
def test_a_killed_build_is_finished_by_the_next(project, signal_number):
    project.set_count(500)
    build = project.start("--jobs", "2")
    while not FIRST.exists() and build.poll() is None:
        time.sleep(0.005)
    build.send_signal(signal_number)
    # This returns only once the workers, which share the pipes, are gone too.
    assert "Traceback" not in build.communicate(timeout=60)[1]
    left = {name: data for name, data in project.outputs().items() if name.endswith(".spv")}
    assert project.build().endswith(" 0 failed")
    assert left.items() <= project.outputs().items()
    assert len(project.index()) == 1000


@pytest.mark.parametrize("room", [100, 700])
def test_a_full_disk(built, room):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

    built.write("common/size.h", "#define SIZE 4\n")
    os.remove("out/.spirula/journal")
    build = built.start("--jobs", "1", preexec_fn=limit)
    errors = build.communicate()[1]
    assert (build.returncode, errors.count("\n"), "cannot write" in errors) == (1, 1, True)
    assert built.sizes() <= {2, 4}
    built.build()
    assert built.sizes() == {4}


def test_watch(project):
    with project.start("--watch") as watcher:
        try:
            assert watcher.stdout.readline().strip() == ALL
            project.write("common/new.h", "#define SIZE 6\n")
            os.replace("common/new.h", "common/size.h")
            while (line := watcher.stdout.readline().strip()) == NONE:
                pass
            assert (line, project.sizes()) == (ALL, {6})
        finally:
            watcher.send_signal(signal.SIGINT)


def test_a_terminal_shows_progress(project):
    import pty
    import termios

    ours, theirs = pty.openpty()
    termios.tcsetwinsize(theirs, (24, 80))
    assert project.start(stderr=theirs).communicate()[0].strip() == ALL
    assert b"0/6" in os.read(ours, 4096)
    os.close(ours)
    os.close(theirs)


def test_a_module_is_read_again_only_when_its_file_has_changed(built, monkeypatch):
    modules = sorted(Path("out").rglob("*.spv"))
    later = max(each.stat().st_ctime_ns for each in modules) + 1
    os.utime("out/.spirula/stamps", ns=(later, later))
    read, usual = [], Store._read
    monkeypatch.setattr(Store, "_read", lambda self, name: read.append(name) or usual(self, name))
    assert built.build() == NONE
    assert not [name for name in read if name.endswith(".spv")]

    before = modules[0].stat()
    while modules[0].stat().st_ctime_ns < later:  # The stamps were made to look this late.
        modules[0].write_bytes(bytes(before.st_size))
        os.utime(modules[0], ns=(before.st_atime_ns, before.st_mtime_ns))
    assert built.build() == "1 compiled, 5 up to date, 0 failed"
