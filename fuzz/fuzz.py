"""Coverage-guided fuzzing with atheris, on an editable install.

Usage: python fuzz/fuzz.py glsl|hlsl|wgsl|preprocessor|reader [LIBFUZZER FLAGS]

For example, `python fuzz/fuzz.py glsl -max_total_time=600`. It starts from the project's own
shaders, and keeps its corpus and its findings under build/fuzz/.
"""

import contextlib
import os
import random
import sys
from array import array
from pathlib import Path

import atheris

REPOSITORY = Path(__file__).parent.parent
sys.path.insert(0, str(REPOSITORY / "tests"))
os.environ["SPIRULA_VERIFY"] = "1"

from support import compile_valid, environment  # noqa: E402
from support.languages import LANGUAGES  # noqa: E402
from support.mutants import assert_located, mutate, valid_shaders  # noqa: E402

MACROS = b"""#version 450
#define JOIN(a, b) a ## b
#define ALL(...) f(__VA_ARGS__) \\
    __LINE__
#if defined(JOIN) && 1 << 2 > 3 ? 0x1 : 07 / 0
#include "self"
#elif 0
#error "no"
#else
#line 7 "x"
#pragma once
#endif
#undef ALL
JOIN(1, e) /* c */ ALL(1, (2, 3)) // d
"""


def instrumented_spirula():
    import importlib
    import pkgutil

    # The helpers above have imported a few small modules already. The rest are instrumented.
    with atheris.instrument_imports(include=["spirula"]):
        import spirula

        for module in pkgutil.walk_packages(spirula.__path__, "spirula."):
            if module.name.split(".")[1] not in ("build", "cli", "__main__"):
                importlib.import_module(module.name)
    return spirula


spirula = instrumented_spirula()


def compiles(shaders):
    """An input's first byte picks the options and the stage, and the rest is the source."""

    def run(data):
        path, _, options = shaders[data[0] // 2 % len(shaders)]
        try:
            compile_valid(data[1:], path=path, **options | {"optimize": bool(data[0] & 1)})
        except spirula.CompileError as error:
            assert_located(error)

    return run, [bytes([2 * n]) + text.encode() for n, (_, text, _) in enumerate(shaders[:128])]


def preprocesses():
    from spirula.api import pipeline
    from spirula.options.record import Options

    def run(data):
        def include(name, includer, is_system):
            return name, data[len(data) // 2 :] if includer == "a" else b""

        options = Options({"language": ["glsl", "hlsl"][data[0] & 1], "include_callback": include})
        try:
            pipeline.run(data[1:], "a", options.replace(stage="compute"), "preprocessed")
        except spirula.CompileError as error:
            assert_located(error)

    return run, [b"0" + MACROS, b"1" + MACROS.partition(b"\n")[2]]


def reads(shaders):
    from spirula.reflection import as_c, as_json, as_text

    def run(data):
        with contextlib.suppress(spirula.InvalidSpirvError):
            spirula.disassemble(data)
        with contextlib.suppress(spirula.InvalidSpirvError):
            reflection = spirula.reflect(data)
            for spell in (as_c.to_c_header, as_json.to_json, as_text.reflection_text):
                spell(reflection)
            with contextlib.suppress(spirula.CompileError):
                as_text.layout_text(spirula.check(data, data))

    modules = [spirula.compile(text, path=path, **options) for path, text, options in shaders]
    return run, [module.spirv for module in modules]


def by_token_or_byte(data, max_size, seed):
    """Edits of bytes seldom get past a parser, so most are of tokens."""
    chance = random.Random(seed)
    if chance.random() < 0.75:
        with contextlib.suppress(IndexError):  # There is no token.
            return (data[:1] + mutate(data[1:].decode(errors="ignore"), chance).encode())[:max_size]
    return atheris.Mutate(data, max_size)


def by_word_or_byte(data, max_size, seed):
    """An edit that moves bytes seldom leaves whole instructions, so most replace a word."""
    chance, count = random.Random(seed), len(data) // 4
    if count < 6 or chance.random() < 0.25:
        return atheris.Mutate(data, max_size)
    words = array("I", data[: 4 * count])
    for _ in range(chance.choice([1, 1, 2, 4])):
        place = 5 + int((count - 5) * chance.random() ** 2)  # The types come early.
        near = words[place] + chance.choice([-2, -1, 1, 2])
        other = chance.choice(words), chance.randrange(64), near % 2**32, 2**32 - 1
        is_opcode = 0 < words[place] >> 16 < 16
        words[place] = (
            words[place] & ~0xFFFF | chance.randrange(90) if is_opcode else chance.choice(other)
        )
    return words.tobytes()[:max_size]


def main(target, *flags):
    environment.use_installed_tools()
    if target == "reader":
        run, seeds = reads([each for name in LANGUAGES for each in valid_shaders(name)])
    else:
        run, seeds = preprocesses() if target == "preprocessor" else compiles(valid_shaders(target))
    folder = REPOSITORY / "build/fuzz" / target
    folder.mkdir(parents=True, exist_ok=True)
    for number, seed in enumerate(seeds):
        (folder / f"seed{number}").write_bytes(seed)
    arguments = [sys.argv[0], str(folder), f"-artifact_prefix={folder}-", "-timeout=120", *flags]
    mutator = by_word_or_byte if target == "reader" else by_token_or_byte
    atheris.Setup(arguments, lambda data: run(data) if data else None, custom_mutator=mutator)
    atheris.Fuzz()


if __name__ == "__main__":
    main(*sys.argv[1:])
