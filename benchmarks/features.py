"""Times each feature through each interface, on small and large inputs, beside installed peers.

Usage: python benchmarks/features.py [--list] [WORD]...

Only the rows whose names have every WORD run, or the one row that has the words as its name.
Use the Python of a compiled install, with NumPy, and put the peers' programs on PATH.
Each time is the least of several runs, so it holds no first-use cost unless it is a process's.
"""

import contextlib
import shutil
import subprocess
import sys
import tempfile
import time
from functools import partial
from itertools import product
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
SECONDS_AT_MOST = 5
"""A call that takes this long is not made again."""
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
# What each of them adds to optimize, to keep lines, and to preprocess alone.
MODES = {
    "compile": {"-O": "-O", "-g": "-g", "-E": "--emit preprocessed"},
    "glslang": {"-O": "-Os", "-g": "-g"},
    "glslc": {"-O": "-O", "-g": "-g", "-E": "-E"},
    "dxc": {"-O0": "-O0", "-g": "-Zi", "-E": "-P -Fi out.txt"},
    "tint": {},
}
PAST_A_LIMIT = [
    (shapes.parentheses, LANGUAGES, 100_000),
    (shapes.doubling_macros, C_FAMILY, 40),
    (shapes.global_variables, LANGUAGES, 70_000),
]
PERMUTATIONS = 200
SPIRULA = str(Path(sys.executable).with_name("spirula"))


def compiler(source, language, **options):
    return partial(spirula.compile, source, language=language, stage="compute", **options)


def refused(call):
    with contextlib.suppress(spirula.CompileError):
        call()
        raise AssertionError("the shader was meant to be faulty")


def process(command, faulty=False):
    def call():
        done = subprocess.run(command, capture_output=True)
        assert bool(done.returncode) == faulty, (command, done.stderr)

    return call


def beside_peer(command, peer=None, faulty=False):
    """Our process, and what makes the peer's: the same command line, unless `peer` is another."""
    peer = peers.installed(peer or command)
    return process([SPIRULA, *command], faulty), lambda: peer and process(peer, faulty)


def with_fault(source):
    return source.replace("v.z", "w.z", 1)


def library_rows(language, source, path):
    """Each row is a name, our call, and what makes the peer's call."""
    peer = partial(peers.shaderc, source, language)
    yield "compile", compiler(source, language), peer
    yield "compile_file", partial(spirula.compile_file, path), peer
    yield "compile_many", partial(spirula.compile_many, path), peer
    yield "compile -O", compiler(source, language, optimize=True), partial(peer, optimize=True)
    for flag, debug in (("-g", "lines"), ("-gV", "full")):
        ours = compiler(source, language, debug=debug, debug_source=True)
        yield f"compile {flag}", ours, partial(peer, debug=True)
    faulty = with_fault(source)
    theirs = partial(peers.shaderc, faulty, language, faulty=True)
    yield "compile, faulty", partial(refused, compiler(faulty, language)), theirs
    if language != "wgsl":
        options = Options({"language": language, "stage": "compute"})
        ours = partial(pipeline.run, source, "a", options, "preprocessed")
        yield "preprocess", ours, partial(peer, preprocess=True)


def command_rows(language, path):
    faulty = f"faulty.{path}"
    Path(faulty).write_text(with_fault(Path(path).read_text()))
    for template in ["compile {} -o out.spv", *COMMANDS[language]]:
        name, *_ = command = template.format(path).split()
        yield f"spirula {name}", *beside_peer(command)
        for mode, flags in MODES[name].items():
            if (mode, language) != ("-E", "wgsl"):
                yield f"spirula {name} {mode}", *beside_peer(command + flags.split())
        yield f"spirula {name}, faulty", *beside_peer(template.format(faulty).split(), faulty=True)


def module_rows(path):
    module, saved = spirula.compile_file(path), f"{path}.spv"
    Path(saved).write_bytes(module.spirv)
    yield "reflect", partial(spirula.reflect, module.spirv), None
    yield "check", partial(spirula.check, module.spirv, module.spirv), None
    yield "disassemble", module.disassemble, None
    yield "spirula reflect", *beside_peer(["reflect", saved], ["spirv-reflect", saved])
    for flag in ("--json", "--c-header"):
        yield f"spirula reflect {flag}", process([SPIRULA, "reflect", saved, flag]), None
    yield "spirula check", process([SPIRULA, "check", saved, path]), None
    yield "spirula dis", *beside_peer(["dis", saved], ["spirv-dis", "--raw-id", saved])


def build_rows(path):
    """project_build.py times larger projects, beside glslc."""
    project = f"{path}.toml"
    table = f'[[shader]]\nsource = "{path}"\npermutations.N = {list(range(PERMUTATIONS))}'
    Path(project).write_text(table)
    build = process([SPIRULA, "build", project, "-o", f"{path}.out"])

    def afresh():
        shutil.rmtree(f"{path}.out", ignore_errors=True)
        build()

    yield f"spirula build, {PERMUTATIONS} permutations", afresh, None
    yield "spirula build, nothing changed", build, None


def include_rows(language):
    """A hundred guarded headers, each of which includes the ten before it."""
    for n in range(100):
        earlier = "".join(f'#include "{m}.h"\n' for m in range(max(0, n - 10), n))
        text = (
            f"#ifndef H{n}\n#define H{n}\n{earlier}int f{n}(int a) {{ return a + {n}; }}\n#endif\n"
        )
        Path(f"{n}.h").write_text(text)
    path = f"includes.comp.{language}"
    Path(path).write_text(shader(language, "x = f99(x);", '#include "99.h"'))
    yield f"{language}, includes: compile_file", partial(spirula.compile_file, path), None
    yield (
        f"{language}, includes: spirula glslc",
        *beside_peer(["glslc", "-fshader-stage=comp", path]),
    )


def packing_rows():
    """The peer is a plain copy of as many bytes."""
    declarations = """struct Particle { vec3 position; float mass; vec3 velocity; };
        layout(binding = 1) buffer Vectors { vec4 items[]; } vectors;
        layout(binding = 2) buffer Particles { Particle items[]; } particles;"""
    find = compiler(shader("glsl", "", declarations), "glsl")().reflection.resource
    for count, scalar in product((4, 1_000_000), ("float32", "float64")):
        fields = [("position", scalar, 3), ("mass", scalar), ("velocity", scalar, 3)]
        records = np.ones(count, fields)
        for form, resource, items in (
            ("vectors", find("vectors"), np.ones((count, 4), scalar)),
            ("records", find("particles"), records),
            ("columns", find("particles"), {n: records[n].copy() for n in records.dtype.names}),
        ):
            ours = partial(resource.pack, {"items": items})
            data = ours()
            copy = partial(partial, np.frombuffer(data, "u1").tobytes)
            yield f"pack {count:,} {form} of {scalar}", ours, copy
            if (form, scalar) == ("vectors", "float32"):
                yield f"unpack {count:,} {form}", partial(resource.unpack, data), copy


def rows():
    for language, (size, count) in product(LANGUAGES, SIZES.items()):
        source, path = shapes.functions(language, count), f"{size}.comp.{language}"
        Path(path).write_text(source)
        some = [*library_rows(language, source, path), *command_rows(language, path)]
        if language == "glsl":
            some += [*module_rows(path), *build_rows(path)]
        yield from ((f"{language}, {size}: {name}", *rest) for name, *rest in some)
    for shape, languages, count in UNUSUAL:
        for language in languages:
            source, name = shape(language, count), f"{language}, {count:,} {shape.__name__}"
            peer = partial(peers.shaderc, source, language)
            yield f"{name}: compile", compiler(source, language), peer
            ours = compiler(source, language, optimize=True)
            yield f"{name}: compile -O", ours, partial(peer, optimize=True)
    for shape, languages, count in PAST_A_LIMIT:
        for language in languages:
            ours = partial(refused, compiler(shape(language, count), language))
            yield f"{language}, {count:,} {shape.__name__}: past a limit", ours, None
    for language in C_FAMILY:
        yield from include_rows(language)
    yield from packing_rows()


def least_seconds(call):
    times, deadline = [], time.perf_counter() + SECONDS_FOR_EACH
    while time.perf_counter() < deadline or (len(times) < 3 and sum(times) < SECONDS_AT_MOST):
        start = time.perf_counter()
        call()
        times.append(time.perf_counter() - start)
    return min(times)


def chosen_rows(words):
    matching = [row for row in rows() if all(word in row[0] for word in words)]
    return [row for row in matching if row[0] == " ".join(words)] or matching


def main(words):
    chosen = chosen_rows([word for word in words if word != "--list"])
    if not chosen:
        sys.exit("No row has all of those words. --list prints the rows.")
    if "--list" in words:
        print(*(name for name, *_ in chosen), sep="\n")
        return
    subprocess.run([SPIRULA, "--version"], check=True)
    print(f"{'':52} {'ms':>9} {'peer ms':>9} {'ratio':>6}")
    for name, ours, make_theirs in chosen:
        seconds = least_seconds(ours)
        line = f"{name:52} {seconds * 1000:9.3f}"
        if theirs := make_theirs and make_theirs():
            peer_seconds = least_seconds(theirs)
            line += f" {peer_seconds * 1000:9.3f} {peer_seconds / seconds:6.2f}"
        print(line, flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
        main(sys.argv[1:])
