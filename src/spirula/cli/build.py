"""Compile every permutation of a project's shaders, where it is not up to date."""

import os
import sys
from argparse import Namespace
from contextlib import closing, nullcontext
from typing import Any

from spirula.api.files import read_file
from spirula.build import project as projects
from spirula.build.builder import Builder
from spirula.build.executors import core_count
from spirula.cli import console
from spirula.cli.arguments import Parser
from spirula.options.values import macro_text
from spirula.source.diagnostics import NOTE, CompileError, Diagnostic


def run(argv: list[str]) -> int:
    parser = Parser("build", __doc__)
    parser.add_argument(
        "project", nargs="?", default=projects.FILE_NAME, help="default: %(default)s"
    )
    parser.add_argument("-o", "--output", metavar="DIR", help="instead of the project's own")
    parser.add_argument("-j", "--jobs", type=int, default=core_count(), help="default: every core")
    parser.add_argument("--scheduler", metavar="ADDRESS", help="compile on a Dask cluster")
    parser.add_argument("--watch", action="store_true", help="build again after each change")
    parser.add_argument("--cmake-dir", action="store_true", help="print CMake's Spirula_DIR")
    arguments = parser.parse_args(argv)
    if arguments.cmake_dir:
        console.finish(os.path.join(os.path.dirname(projects.__file__), "cmake"))
    if arguments.jobs < 1:
        parser.error("--jobs must be 1 or more")
    if os.path.isdir(arguments.project):
        arguments.project = os.path.join(arguments.project, projects.FILE_NAME)
    if not arguments.watch:
        return _build(arguments, [])

    from spirula.build.watching import watch

    read_file(arguments.project)
    watch(arguments.project, lambda: _build_and_go_on(arguments))
    return 0


def _build(arguments: Namespace, inputs: list[str]) -> int:
    """Adds the paths that it looked at to `inputs`."""
    project = projects.read_project(arguments.project, arguments.output)
    with closing(_Display(project.root)) as display:
        builder = Builder(project, display)
        try:
            tally = builder.run(arguments.jobs, arguments.scheduler)
        finally:
            inputs += [os.path.join(project.root, path) for path in builder.snapshot.files]
    console.show(f"{tally}\n")
    return 1 if tally.failed else 0


def _build_and_go_on(arguments: Namespace) -> list[str]:
    inputs: list[str] = []
    try:
        _build(arguments, inputs)
    except CompileError as error:
        console.report(error.diagnostics)
    return inputs


class _Display:
    """Messages on standard error, above a progress bar if that is a terminal."""

    def __init__(self, root: str) -> None:
        self._root = root
        self._bar: Any = None

    def start(self, total: int) -> None:
        if sys.stderr.isatty():
            from tqdm import tqdm

            tqdm.monitor_interval = 0  # No thread of its own, since workers are forked next.
            self._bar = tqdm(total=total, unit=" modules", leave=False)

    def advance(self, count: int) -> None:
        if self._bar is not None:
            self._bar.update(count)

    def tell(self, diagnostic: Diagnostic, defines: dict[str, object]) -> None:
        for each in (diagnostic, *diagnostic.notes):
            if each.file and not each.file.startswith("<"):
                each.file = os.path.join(self._root, each.file)
        if defines:
            words = [f"{macro}={macro_text(value)}" for macro, value in defines.items()]
            diagnostic.notes.append(Diagnostic(NOTE, f"with {' '.join(words)}"))
        with nullcontext() if self._bar is None else self._bar.external_write_mode(sys.stderr):
            console.report([diagnostic])

    def close(self) -> None:
        if self._bar is not None:
            self._bar.close()
