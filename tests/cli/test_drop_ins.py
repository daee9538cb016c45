"""Each drop-in's flags, defaults, output names and messages."""

import re
from pathlib import Path

import pytest

import spirula
from spirula.api import pipeline
from spirula.cli.formats import escape_for_make
from support import validate

DXC = "dxc -spirv -T ps_6_0 -E shade p.hlsl"


def module(name):
    spirv = Path(name).read_bytes()
    validate(spirv, "vulkan1.3")
    return spirula.reflect(spirv)


def numbers_in(text, digits=8):
    words = re.findall(rf"0x([0-9a-f]{{{digits}}})\b", text)
    return b"".join(int(word, 16).to_bytes(digits // 2, "little") for word in words)


@pytest.mark.parametrize(
    ("command", "outputs"),
    [
        ("glslang -V a.frag b.vert", ["frag.spv", "vert.spv"]),
        ("glslang a.frag", []),
        ("glslang --target-env vulkan1.2 a.frag -o x.spv", ["x.spv"]),
        ("glslang -V -D -S frag -e shade p.hlsl", ["frag.spv"]),
        ("glslc a.frag", ["a.spv"]),
        ("glslc -c a.frag b.vert", ["a.frag.spv", "b.vert.spv"]),
        ("glslc -c -fshader-stage=frag -fentry-point=shade p.hlsl", ["p.spv"]),
        ("glslc -S a.frag", ["a.frag.spvasm"]),
        ("glslc -c -MD a.frag", ["a.frag.spv", "a.frag.spv.d"]),
        (f"{DXC} -Fo x.spv -Fc x.txt -Fe x.log", ["x.log", "x.spv", "x.txt"]),
        ("dxc /spirv /Tps_6_0 /E shade /Fox.spv p.hlsl", ["x.spv"]),
        ("dxc -P p.hlsl", ["p.i"]),
        ("dxc -P x.i p.hlsl", ["x.i"]),
        ("tint c.wgsl -o x.spv", ["x.spv"]),
        ("tint c.wgsl --format none", []),
        ("tint c.wgsl --parse-only", []),
    ],
)
def test_output_names(run, folder, command, outputs):
    before = set(folder.iterdir())
    run(command)
    assert sorted(path.name for path in set(folder.iterdir()) - before) == outputs
    assert all(module(name).entry_points for name in outputs if name.endswith(".spv"))


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("glslang -V a.frag", {"target_env": "vulkan1.0", "optimize": False, "dialect": "glslang"}),
        (
            "glslang -V a.frag -DA -DB=2 -UB --D C= -Iinc",
            {"defines": {"A": "1", "C": ""}, "include_dirs": ["inc"]},
        ),
        (
            "glslang -V a.frag -Os -g0 --amb --aml",
            {"optimize": True, "debug": "none", "auto_bindings": True},
        ),
        (
            "glslang -V a.frag -gVS -w",
            {"debug": "full", "debug_source": True, "warnings": "ignore"},
        ),
        ("glslang -V a.frag -e x --sep main", {"entry_point": "main", "output_entry_point": "x"}),
        ("glslang -V a.frag -e x", {"entry_point": None, "output_entry_point": None}),
        (
            "glslang -V --ssb 10 1 15 2 --stb frag 20 --sub vert 30 a.frag",
            {"binding_shifts": {"s": {1: 10, 2: 15}, "t": {-1: 20}}},
        ),
        (
            "glslang -V --rsb t1 2 3 a.frag --rsb 4",
            {"register_bindings": {"t1": (2, 3)}, "default_set": 4},
        ),
        ("glslc a.frag -O", {"optimize": True, "debug": "none"}),
        ("glslc a.frag -O -g -w -Werror", {"debug": "lines", "warnings": "ignore"}),
        (
            "glslc a.frag --target-env=vulkan1.1 --target-spv=spv1.4",
            {"target_env": "vulkan1.1", "spirv_version": "1.4"},
        ),
        ("glslc a.frag -fubo-binding-base fragment 7", {"binding_shifts": {"b": {-1: 7}}}),
        (
            DXC,
            {"optimize": True, "target_env": "vulkan1.0", "stage": "fragment", "shader_model": 60},
        ),
        (
            f"{DXC} -Od -HV 2018 -Zpr -WX -Wno-x",
            {"optimize": False, "hlsl_version": 2018, "disabled_warnings": ["x"]},
        ),
        (f"{DXC} -fspv-debug=vulkan -Zi", {"debug": "full", "debug_source": True}),
        (f"{DXC} -Zi -Qstrip_debug", {"debug": "none"}),
        (f"{DXC} -fvk-t-shift 5 all -fvk-t-shift 6 1", {"binding_shifts": {"t": {-1: 5, 1: 6}}}),
        (
            f"{DXC} -vkbr t1 0 7 8 -vkbr s2 1 5 6 -fvk-bind-globals 1 2",
            {
                "register_bindings": {"t1,space0": (8, 7), "s2,space1": (6, 5)},
                "globals_binding": (2, 1),
            },
        ),
        (
            "tint c.wgsl --overrides=size=4 --disable-robustness",
            {"overrides": {"size": 4}, "robustness": False},
        ),
        ("tint --disable-robustness true c.wgsl", {"robustness": False}),
        ("tint --disable-robustness false c.wgsl", {"robustness": True}),
        (
            "tint c.wgsl --spirv-version 1.4 -ep count -O",
            {"target_env": "vulkan1.1spv1.4", "entry_point": "count"},
        ),
    ],
)
def test_flags_become_options(run, monkeypatch, command, expected):
    seen, real_run = [], pipeline.run
    monkeypatch.setattr(pipeline, "run", lambda *given: seen.append(given[2]) or real_run(*given))
    run(command)
    assert {name: getattr(seen[0], name) for name in expected} == expected


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("glslang -V -G a.frag", "'-G' is not supported"),
        ("glslang -V a.frag --target-env opengl", "'opengl' is not supported"),
        ("glslang -V a.frag --stb", "expected a shift"),
        ("glslang a.frag -o x.spv", "needs a binary option"),
        ("glslang -V a.frag bad.frag", "linking several files"),
        ("glslang -V p.hlsl", "give it with -S"),
        ("glslang -V a.frag --vn a;b", "cannot name a C array"),
        ("glslang -V bad.frag", "ERROR: bad.frag:3: "),
        ("glslc a.frag -o", "'-o' needs 1 value"),
        ("glslc a.frag b.vert", "compile them with -c"),
        ("glslc a.frag -fauto-combined-image-sampler", "'-fauto-combined-image-sampler' is not"),
        ("glslc bad.frag", "bad.frag:3: error: "),
        ("dxc -T ps_6_0 p.hlsl", "no DXIL"),
        ("dxc -spirv p.hlsl", "no target profile"),
        (f"{DXC} -HV 2015", "hlsl_version: expected one of"),
        (f"{DXC} -fspv-reflct", "did you mean '-fspv-reflect'?"),
        (f"{DXC} @gone.rsp", "gone.rsp: error: cannot read"),
        ("tint c.wgsl --format msl", "'msl' is not supported"),
        ("tint c.wgsl -o c.hlsl", "'hlsl' is not supported"),
        ("tint c.wgsl --overrides size", "expected NAME=NUMBER"),
    ],
)
def test_refusals(run, command, message):
    assert message in run(command, status=1)


@pytest.mark.parametrize(
    ("command", "text"),
    [
        ("glslang -V a.frag", "a.frag\n"),
        ("glslang -E a.frag -DTINT=3.25", "3.25"),
        ("glslang -H --quiet a.frag", "OpEntryPoint Fragment"),
        ("glslang -i a.frag", "colour"),
        ("glslc -E a.frag", "0.5"),
        ("glslc -M a.frag", "a.frag.spv: a.frag tint.h\n"),
        ("glslc -M -MT $(OUT) a.frag", "$(OUT): a.frag tint.h\n"),
        (DXC, "OpEntryPoint Fragment"),
        (f"{DXC} -M -Fo x.spv", "x.spv: p.hlsl\n"),
        ("tint c.wgsl --overrides size=4", "LocalSize 4 1 1"),
    ],
)
def test_standard_output(run, command, text):
    assert text in run(command)


@pytest.mark.parametrize(
    ("binary", "spelled", "text", "digits"),
    [
        ("glslang -V a.frag -o out", "--vn code", "const uint32_t code[] = {", 8),
        ("glslang -V a.frag -o out", "-x", "\t0x07230203,", 8),
        ("glslc a.frag -o out", "-mfmt=c", "{0x07230203,", 8),
        ("glslc a.frag -o out", "-mfmt=num", "0x07230203,", 8),
        (f"{DXC} -Fo out", "-Fo other -Fh out", "const unsigned char g_shade[] = {", 2),
    ],
)
def test_a_module_as_c(run, folder, binary, spelled, text, digits):
    run(binary)
    spirv = (folder / "out").read_bytes()
    run(f"{binary} {spelled}")
    assert text in (folder / "out").read_text()
    assert numbers_in((folder / "out").read_text(), digits) == spirv


def test_glslc_stages_hold_for_the_files_that_follow(run, folder):
    (folder / "one.glsl").write_text("#version 450\nvoid main() {}")
    run("glslc -c b.vert -fshader-stage=compute one.glsl")
    stages = [module(name).entry_point().stage for name in ("b.vert.spv", "one.spv")]
    assert stages == ["vertex", "compute"]


def test_a_response_file_as_windows_saves_it(run, folder):
    text = '-spirv -T ps_6_0\r\n-E shade -Fo "my out.spv" -I a\\b -fvk-t-shift 10 0\r\n'
    (folder / "flags.rsp").write_text(text, "utf-16")
    run("dxc @flags.rsp", str(folder / "p.hlsl"))
    assert module("my out.spv").resource("image").binding == 11


@pytest.mark.parametrize(
    ("path", "escaped"),
    [("a b#$.h", r"a\ b\#$$.h"), (r"C:\x\ y", r"C:\x\\\ y"), ("a:b/c:/d", r"a\:b/c\:/d")],
)
def test_paths_in_depfiles(path, escaped):
    assert escape_for_make(path) == escaped
