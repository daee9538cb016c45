"""`spirula` itself, and `spirula compile`."""

import io
import os
import re
import sys

import pytest

import spirula
from support import run_tool


def test_version_and_help(run):
    assert re.fullmatch(r"spirula [\d.]+ \((compiled|interpreted)\)\n", run("--version"))
    for command in [
        "",
        "compile",
        "build",
        "reflect",
        "check",
        "dis",
        "glslang",
        "glslc",
        "dxc",
        "tint",
    ]:
        assert run(f"{command} --help").startswith(f"usage: spirula {command}")


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("", "no command given"),
        ("compiel", "did you mean 'compile'?"),
        ("compile", "required: FILE"),
        ("compile a.frag --stage pixel", "invalid choice"),
        ("compile a.frag --set optimise", "did you mean 'optimize'?"),
        ("compile a.frag --binding-shift t=x", "expected a whole number"),
        ("compile a.frag b.vert -o one.spv", "two inputs would be written to one file"),
        ("compile a.frag -o a.frag", "would overwrite"),
    ],
)
def test_a_faulty_command_line(run, command, message):
    assert message in run(command, status=2)


def test_flags_reach_the_options(run, folder):
    run("compile a.frag -DTINT=2 -O b.vert --target-env vulkan1.2 --set debug=none")
    options = {"defines": {"TINT": 2}, "optimize": True, "target_env": "vulkan1.2", "debug": "none"}
    for name in ("a.frag", "b.vert"):
        assert (folder / f"{name}.spv").read_bytes() == spirula.compile_file(name, **options).spirv


@pytest.mark.parametrize(
    ("emit", "text"),
    [("asm", "OpEntryPoint Fragment"), ("ir", "main"), ("ast", "colour"), ("preprocessed", "0.5")],
)
def test_text_is_printed(run, emit, text):
    assert text in run(f"compile a.frag --emit {emit}")


def test_a_c_header_holds_the_module(run, folder):
    (folder / "b.vert").rename("2 é*.vert")
    run("compile --emit c-header -o b.h", "2 é*.vert")
    (folder / "b.c").write_text("""#include <stdio.h>
        #include "b.h"
        int main(void) { fwrite(v2____vert_spv, 1, sizeof v2____vert_spv, stdout); }""")
    run_tool("cc", "b.c", "-o", "b")
    assert run_tool("./b") == spirula.compile_file("2 é*.vert").spirv


def test_standard_input(run, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"#version 450\nvoid main() {}")))
    assert "GLCompute" in run("compile - --stage compute --emit asm")


def test_a_faulty_shader_keeps_its_old_output_and_stops_no_other(run, folder):
    (folder / "out").mkdir()
    (folder / "out/bad.frag.spv").write_text("old")
    assert run("compile bad.frag b.vert -o out", status=1).startswith("bad.frag:3:5: error:")
    assert (folder / "out/bad.frag.spv").read_text() == "old"
    assert sorted(os.listdir("out")) == ["b.vert.spv", "bad.frag.spv"]


def test_an_unwritable_output(run):
    assert run("compile b.vert -o nowhere/b.spv", status=1) == (
        "nowhere/b.spv: error: cannot write the file: No such file or directory\n"
    )


def test_links_and_pipes_stay_what_they_are(run, folder):
    (folder / "real.spv").write_text("old")
    (folder / "link.spv").symlink_to("real.spv")
    os.mkfifo("pipe")
    reader = os.open("pipe", os.O_RDONLY | os.O_NONBLOCK)
    run("compile b.vert -o link.spv")
    run("compile b.vert -o pipe")
    assert (folder / "link.spv").is_symlink()
    assert (folder / "real.spv").read_bytes() == os.read(reader, 1 << 16)
    os.close(reader)


def test_colour_on_a_terminal(run, monkeypatch):
    assert "\x1b" not in run("compile bad.frag", status=1)
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.delenv("NO_COLOR", raising=False)
    assert "\x1b[1;31merror:" in run("compile bad.frag", status=1)
