"""Compiles the hot packages with mypyc when a wheel is built. Editable installs stay Python.

SPIRULA_OPT_LEVEL sets the C compiler's level: 1 builds quickly, and release wheels use 3.
"""

import os
import re
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from setuptools import setup
from setuptools.command.build_ext import build_ext
from setuptools.errors import BaseError, CCompilerError

PACKAGE = Path("src/spirula")
COMPILED = [
    "source",
    "options",
    "ir",
    "front",
    "spirv",
    "reflection/index.py",
    "cfamily",
    "glsl",
    "hlsl",
    "wgsl",
    "passes",
    "api",
    "cli/dropins",
]
# Compiling these would only lengthen the build: constants are inlined where they are used,
# and the rest serves debugging or only loads tables.
LEFT_AS_PYTHON = [
    "api/checking.py",
    "__init__.py",
    "ir/codes.py",
    "ir/printer.py",
    "ir/verify.py",
    "spirv/grammar.py",
]
# What runs for each token or instruction gets level 2 at least, which is 45% slower to build.
HOT = re.compile(
    r"source/symbols|ir/(values|builder)|front/(places|scopes|overloads|last_value)"
    r"|spirv/writer/(?!debug)"
    r"|cfamily/(lexer|tokens|macros|reader|.*parser|tree|lowering)|glsl/(parser|check/)|wgsl/syntax/"
    r"|hlsl/(syntax/|expressions|operators|calls|access|lookup|variables|bodies|conversions|context)"
    r"|hlsl/(signatures|checker|places|intrinsics/calling)|ir/(types|folding|scalars)"
    r"|wgsl/check/(expressions|access|names|statements)|passes/rewrite/(walker|emitter|available)"
)
FILES_IN_A_UNIT = 10
# Direct calls, within the library and into Python; and error paths kept apart from the rest.
LINUX_FLAGS = ["-fvisibility=hidden", "-fno-plt", "-freorder-blocks-and-partition"]
# Half of what mypyc writes handles errors. Told that it is cold, the compiler moves it out of the
# processor's caches, and spends less time on it.
COLD_CALLS = """\
#ifdef __GNUC__
#include "__native_spirula.h"
#include "__native_internal_spirula.h"
#define COLD(name) extern __typeof__(name) name __attribute__((cold));
{}
#endif
"""
ERROR_FUNCTIONS = [
    "CPy_AddTraceback",
    "CPy_TypeErrorTraceback",
    "CPy_AttributeError",
    "CPy_TypeError",
]
# The wrappers by which Python calls a function, and what a module runs once when it is imported.
SELDOM_CALLED = re.compile(r"\b(CPyPy_\w+|CPyDef_\w+__top_level__)\(")

# mypyc frees every object through Python's "trashcan", which links those that nest deeply by
# their collector's header. An `acyclic` class has none, so its objects must be freed at once.
NO_TRASHCAN_WITHOUT_HEADER = """\
#include "__native_spirula.h"
#undef CPy_TRASHCAN_BEGIN
#define CPy_TRASHCAN_BEGIN(op, dealloc) \\
    Py_TRASHCAN_BEGIN(op, (PyType_IS_GC(Py_TYPE(op)) ? (destructor)dealloc : NULL))
"""


def compiled_modules():
    paths = []
    for name in COMPILED:
        root = PACKAGE / name
        paths += sorted(root.rglob("*.py")) if root.is_dir() else [root]
    return [
        path.as_posix()
        for path in paths
        if path.exists() and not any(path.match(pattern) for pattern in LEFT_AS_PYTHON)
    ]


def has_c_compiler():
    """Whether a file that includes Python.h can be compiled here."""
    import sysconfig
    from distutils.ccompiler import new_compiler
    from distutils.sysconfig import customize_compiler

    with tempfile.TemporaryDirectory() as folder:
        probe = Path(folder, "probe.c")
        probe.write_text("#include <Python.h>\n")
        try:
            compiler = new_compiler()
            customize_compiler(compiler)
            compiler.compile([str(probe)], folder, include_dirs=[sysconfig.get_path("include")])
        except (BaseError, CCompilerError):
            print("No working C compiler: Spirula is installed as plain Python.", file=sys.stderr)
            return False
    return True


def cold_calls(paths):
    names = {name for path in paths for name in SELDOM_CALLED.findall(path.read_text("utf-8"))}
    return COLD_CALLS.format("\n".join(f"COLD({name})" for name in ERROR_FUNCTIONS + sorted(names)))


def bundled(sources):
    """Join mypyc's C files in a few units, since each reads a megabyte of the same headers."""
    units, others = {"hot": [], "cold": []}, []
    for path in map(Path, sources):
        if "___" not in path.name:
            others.append(str(path))
        else:
            units["hot" if HOT.search(path.name.replace("___", "/")) else "cold"].append(path)
    bundles = []
    for kind, paths in units.items():
        for start in range(0, len(paths), FILES_IN_A_UNIT):
            bundle = paths[0].with_name(f"{kind}_{start}.c")
            members = paths[start : start + FILES_IN_A_UNIT]
            includes = "".join(f'#include "{path.name}"\n' for path in members)
            bundle.write_text(cold_calls(members) + NO_TRASHCAN_WITHOUT_HEADER + includes)
            bundles.append(str(bundle))
    return bundles + others


class ParallelBuild(build_ext):
    """Shares out the C files of one extension, where `build_ext -j` shares out extensions."""

    def build_extensions(self):
        compile_files = self.compiler.compile

        def compile_one(path, extra_postargs=(), **settings):
            is_hot = Path(path).name.startswith("hot_")
            flags = ["-O2" if is_hot and flag == "-O1" else flag for flag in extra_postargs]
            return compile_files([path], extra_postargs=flags, **settings)

        def compile_in_parallel(sources, **settings):
            objects = pool.map(lambda path: compile_one(path, **settings), sources)
            return [path for paths in objects for path in paths]

        with ThreadPoolExecutor(os.cpu_count()) as pool:
            self.compiler.compile = compile_in_parallel
            self.parallel = os.cpu_count()
            super().build_extensions()


def extensions():
    if "bdist_wheel" not in sys.argv or not has_c_compiler():
        return []
    from mypyc.build import mypycify

    modules = mypycify(
        # What stays Python imports packages that a build does not have, such as NumPy.
        ["--follow-imports=silent", *compiled_modules()],
        opt_level=os.environ.get("SPIRULA_OPT_LEVEL", "1"),
        debug_level="0",
        multi_file=True,
        group_name="spirula",
    )
    library = modules[0]
    library.depends += library.sources
    library.sources = bundled(library.sources)
    if sys.platform == "linux":
        for module in modules:
            module.extra_compile_args = [*module.extra_compile_args, *LINUX_FLAGS]
    return modules


setup(ext_modules=extensions(), cmdclass={"build_ext": ParallelBuild})
