"""Spirula as a guest in somebody else's process."""

import contextlib
import gc
import re
import signal
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

import spirula
from spirula.cli import main
from spirula.glsl.builtins.types import TYPES
from spirula.hlsl.intrinsics.table import TABLE
from spirula.wgsl.predeclared import PREDECLARED
from support import expect_error, shapes
from support.interfaces import COMMAND_LINES, INTERFACES, command_line, messages
from support.languages import C_FAMILY, LANGUAGES, shader
from support.mutants import valid_shaders


def differing(language, n):
    """Its names, types and constants are its own. Every third is faulty."""
    if language == "wgsl":
        declarations = f"struct S{n} {{ m{n}: array<i32, {n + 1}> }} var<private> v{n}: S{n};"
    else:
        storage = "static" * (language == "hlsl")
        declarations = f"struct S{n} {{ int m{n}[{n + 1}]; }}; {storage} S{n} v{n};"
    body = f"v{n}.m{n}[x] = max(x, {n}); x = v{n}.m{n}[0]{f' + unknown{n}' * (n % 3 == 0)};"
    return shader(language, body, declarations)


def outcome(n):
    language = LANGUAGES[n // 3 % 3]
    try:
        return spirula.compile(
            differing(language, n), language=language, stage="compute", optimize=n % 2 == 0
        ).spirv
    except spirula.CompileError as error:
        return str(error)


def test_memory_does_not_grow():
    def blocks_after(numbers):
        for n in numbers:
            outcome(n)
        gc.collect()
        return sys.getallocatedblocks() or len(gc.get_objects())

    before = blocks_after(range(200))
    assert blocks_after(range(200, 1400)) - before < 300


@pytest.mark.parametrize("language", LANGUAGES)
def test_no_feature_leaves_anything_behind(language):
    """Compiled, a cycle through an `acyclic` class is one that the collector cannot free."""
    shaders = valid_shaders(language)

    def blocks_after(rounds):
        for path, text, options in shaders * rounds:
            for optimize in (False, True):
                spirula.compile(text, path=path, **options | {"optimize": optimize})
        while gc.collect():
            pass
        return sys.getallocatedblocks()

    before = blocks_after(1)
    assert blocks_after(2) - before < 100


def test_garbage_is_collected_without_help():
    gc.collect()
    before = len(gc.get_objects())
    for n in range(1500):
        outcome(n)
    assert len(gc.get_objects()) - before < 100_000


def test_eight_threads_give_the_bytes_of_one():
    settings = sys.getrecursionlimit(), gc.isenabled()
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    try:
        with ThreadPoolExecutor(8) as pool:
            results = list(pool.map(outcome, range(400)))
    finally:
        sys.setswitchinterval(interval)
    assert results == list(map(outcome, range(400)))
    assert [isinstance(each, str) for each in results] == [n % 3 == 0 for n in range(400)]
    assert (sys.getrecursionlimit(), gc.isenabled()) == settings


def test_a_collector_that_was_off_stays_off():
    gc.disable()
    try:
        outcome(1)
        assert not gc.isenabled()
    finally:
        gc.enable()


@contextlib.contextmanager
def ctrl_c_during_a_compile():
    """The collector is paused for as long as a compile runs, which tells the handler when."""

    def interrupt(number, frame):
        if not gc.isenabled():
            signal.setitimer(signal.ITIMER_VIRTUAL, 0)
            raise KeyboardInterrupt

    with contextlib.ExitStack() as stack:
        stack.callback(signal.signal, signal.SIGVTALRM, signal.signal(signal.SIGVTALRM, interrupt))
        stack.callback(signal.setitimer, signal.ITIMER_VIRTUAL, 0)
        signal.setitimer(signal.ITIMER_VIRTUAL, 0.02, 0.02)
        yield
    assert gc.isenabled()


@pytest.mark.parametrize("language", LANGUAGES)
def test_ctrl_c_stops_a_compile(language):
    source = shapes.statements(language, 100_000)
    outcome(LANGUAGES.index(language) * 3 + 1)  # Its imports are behind us.
    with ctrl_c_during_a_compile(), pytest.raises(KeyboardInterrupt):
        spirula.compile(source, language=language, stage="compute")


@pytest.mark.parametrize("interface", COMMAND_LINES)
@pytest.mark.parametrize("language", LANGUAGES)
def test_ctrl_c_stops_a_command(language, interface, folder, capsys):
    path = folder / f"a.comp.{language}"
    path.write_text(shapes.statements(language, 100_000))
    with ctrl_c_during_a_compile():
        assert main(command_line(interface, path)) == 130
    assert capsys.readouterr().err == ""
    assert not [*folder.rglob("*.spv")]


@pytest.mark.parametrize("language", C_FAMILY)
def test_a_callback_forbids_the_file_system(language, folder):
    (folder / "private.h").write_text("int secret;")
    asked = []
    options = {"language": language, "stage": "compute", "include_dirs": [folder]}
    for spelling in ('"private.h"', "<private.h>", f'"{folder}/private.h"'):
        source = shader(language, declarations=f"#include {spelling}")
        expect_error(source, "private.h", 3, include_callback=lambda *a: asked.append(a), **options)
    assert asked[:2] == [("private.h", "<source>", False), ("private.h", "<source>", True)]


def test_a_callback_may_refuse_by_raising():
    def forbid(name, includer, is_system):
        raise PermissionError("no files here")

    source = shader("glsl", declarations='#include "a.h"')
    expect_error(source, "no files here", 3, stage="compute", include_callback=forbid)


@pytest.mark.parametrize("interface", INTERFACES)
@pytest.mark.parametrize("language", LANGUAGES)
def test_a_fault_of_our_own_is_an_internal_error(language, interface, folder, monkeypatch):
    """The fault strikes where the compiler looks for what an unknown name may have meant."""
    spirula.compile(shader(language), language=language, stage="compute")
    for names in (TYPES, TABLE.rows, PREDECLARED):
        monkeypatch.setitem(names, 404, None)
    path = folder / f"a.comp.{language}"
    path.write_text(shader(language, "x++;\nx = date(0);"))
    text = messages(interface, path)
    assert re.search(r"a\.comp\.\w+:6:.*internal error: (Type|Attribute)Error", text)
    assert "please report it" in text
