"""Times each feature through each interface, on small and large inputs, beside installed peers.

Usage: python benchmarks/features.py [WORD]...

Only the rows whose names have every WORD run. Use the Python of a compiled install, with NumPy.
Each time is the least of several runs, so it holds no first-use cost unless it is a process's.
"""

import contextlib
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import numpy as np

import peers
import spirula
from spirula.api import pipeline
from spirula.options.record import Options

sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))
from support import shapes
from support.languages import C_FAMILY, LANGUAGES, shader

SECONDS_FOR_EACH = 0.4
SIZES = {"small": 3, "large": 600}
"""In functions of nine lines."""
UNUSUAL = [
    (shapes.statements, LANGUAGES, 10_000),
    (shapes.constant_table, LANGUAGES, 30_000),
    (shapes.else_ifs, LANGUAGES, 500),
    (shapes.cases, LANGUAGES, 3_000),
    (shapes.macro_uses, C_FAMILY, 2_000),
    (shapes.skipped_lines, C_FAMILY, 50_000),
    (shapes.templates, ["hlsl"], 500),
]
# Spirula's command line for each language, which is the peer's too.
COMMANDS = {
    "glsl": ["glslang -V -S comp {} -o out.spv", "glslc -fshader-stage=comp {} -o out.spv"],
    "hlsl": ["glslang -V -D -e main -S comp {} -o out.spv", "dxc -spirv -T cs_6_0 {} -Fo out.spv"],
    "wgsl": ["tint --format spirv {} -o out.spv"],
}
SPIRULA = str(Path(sys.executable).with_name("spirula"))


def compiler(source, language, **options):
    return partial(spirula.compile, source, language=language, stage="compute", **options)


def refused(call):
    with contextlib.suppress(spirula.CompileError):
        call()
        raise AssertionError("the shader was meant to be faulty")


def process(command):
    return command and partial(subprocess.run, command, capture_output=True, check=True)


def library_rows(language, source, path):
    """Each row is a name, our call, and what makes the peer's call."""
    peer = partial(peers.shaderc, source, language)
    yield "compile", compiler(source, language), peer
    yield "compile_file", partial(spirula.compile_file, path), peer
    yield "compile -O", compiler(source, language, optimize=True), partial(peer, optimize=True)
    for flag, debug in (("-g", "lines"), ("-gV", "full")):
        ours = compiler(source, language, debug=debug, debug_source=True)
        yield f"compile {flag}", ours, partial(peer, debug=True)
    faulty = source.replace("v.z", "w.z", 1)
    theirs = partial(peers.shaderc, faulty, language, faulty=True)
    yield "compile, faulty", partial(refused, compiler(faulty, language)), theirs
    if language != "wgsl":
        options = Options(language=language, stage="compute")
        ours = partial(pipeline.run, source, "a", options, "preprocessed")
        yield "preprocess", ours, partial(peer, preprocess=True)


def command_rows(language, path):
    yield "spirula compile", process([SPIRULA, "compile", path]), None
    for command in (each.format(path).split() for each in COMMANDS[language]):
        theirs = process(peers.installed(command))
        yield f"spirula {command[0]}", process([SPIRULA, *command]), lambda call=theirs: call


def module_rows(path):
    module = spirula.compile_file(path)
    Path("in.spv").write_bytes(module.spirv)
    yield "reflect", partial(spirula.reflect, module.spirv), None
    yield "check", partial(spirula.check, module.spirv, module.spirv), None
    yield "disassemble", module.disassemble, None
    for name, peer in (("reflect", "spirv-reflect"), ("check", ""), ("dis", "spirv-dis")):
        theirs = process(peers.installed([peer, "in.spv"]))
        yield f"spirula {name}", process([SPIRULA, name, "in.spv"]), lambda call=theirs: call


def include_row(language):
    """A hundred guarded headers, each of which includes the ten before it."""
    for n in range(100):
        earlier = "".join(f'#include "{m}.h"\n' for m in range(max(0, n - 10), n))
        text = (
            f"#ifndef H{n}\n#define H{n}\n{earlier}int f{n}(int a) {{ return a + {n}; }}\n#endif\n"
        )
        Path(f"{n}.h").write_text(text)
    path = f"includes.comp.{language}"
    Path(path).write_text(shader(language, "x = f99(x);", '#include "99.h"'))
    command = ["glslc", "-fshader-stage=comp", path]
    theirs = process(peers.installed(command))
    return f"{language}, includes: spirula glslc", process([SPIRULA, *command]), lambda: theirs


def packing_rows():
    """The peer is a plain copy of as many bytes."""
    declarations = """struct Particle { vec3 position; float mass; vec3 velocity; };
        layout(binding = 1) buffer Vectors { vec4 items[]; } vectors;
        layout(binding = 2) buffer Particles { Particle items[]; } particles;"""
    reflection = compiler(shader("glsl", "", declarations), "glsl")().reflection
    record = [("position", "f4", 3), ("mass", "f4"), ("velocity", "f4", 3)]
    for count in (4, 1_000_000):
        for name, items in (
            ("vectors", np.ones((count, 4), "f4")),
            ("particles", np.ones(count, record)),
        ):
            ours = partial(reflection.resource(name).pack, {"items": items})
            copy = np.frombuffer(ours(), "u1").tobytes
            yield f"pack {count:,} {name}", ours, lambda call=copy: call


def rows():
    for language in LANGUAGES:
        for size, count in SIZES.items():
            source, path = shapes.functions(language, count), f"{size}.comp.{language}"
            Path(path).write_text(source)
            some = [*library_rows(language, source, path), *command_rows(language, path)]
            if language == "glsl":
                some += module_rows(path)
            yield from ((f"{language}, {size}: {name}", *rest) for name, *rest in some)
    for shape, languages, count in UNUSUAL:
        for language in languages:
            source = shape(language, count)
            name = f"{language}, {count:,} {shape.__name__}: compile"
            yield name, compiler(source, language), partial(peers.shaderc, source, language)
    yield from map(include_row, C_FAMILY)
    yield from packing_rows()


def least_seconds(call):
    times, deadline = [], time.perf_counter() + SECONDS_FOR_EACH
    while len(times) < 3 or time.perf_counter() < deadline:
        start = time.perf_counter()
        call()
        times.append(time.perf_counter() - start)
    return min(times)


def main(words):
    subprocess.run([SPIRULA, "--version"], check=True)
    print(f"{'':48} {'ms':>9} {'peer ms':>9} {'ratio':>6}")
    for name, ours, make_theirs in rows():
        if all(word in name for word in words):
            seconds = least_seconds(ours)
            line = f"{name:48} {seconds * 1000:9.3f}"
            if theirs := make_theirs and make_theirs():
                peer_seconds = least_seconds(theirs)
                line += f" {peer_seconds * 1000:9.3f} {peer_seconds / seconds:6.2f}"
            print(line, flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
        main(sys.argv[1:])
