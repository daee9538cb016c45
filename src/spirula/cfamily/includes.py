"""Finds and reads the files that `#include` names."""

from __future__ import annotations

import os.path
from typing import final

from mypy_extensions import i64

from spirula.options.record import Options
from spirula.source import limits
from spirula.source.files import END_OF_TEXT, normalize
from spirula.source.report import Report
from spirula.source.symbols import Symbol


@final
class Header:
    """A file, however often it is included."""

    def __init__(self, path: str, data: bytes) -> None:
        self.path = path
        self.data = data
        self.is_once = False
        self.guard: Symbol | None = None
        """The macro of an `#ifndef` that encloses the whole text."""

    def is_spent(self) -> bool:
        """Whether including it now would add nothing."""
        return self.is_once or (self.guard is not None and self.guard.macro is not None)


@final
class Headers:
    def __init__(self, main: Header, options: Options, report: Report) -> None:
        self._options = options
        self._report = report
        self._by_path: dict[str, Header | None] = {}
        self._main = main

    def find(self, name: str, is_angled: bool, includers: list[str], at: i64) -> Header | None:
        """Look beside each of the `includers`, innermost first, and in the include folders."""
        name = name.replace("\\", "/")
        callback = self._options.include_callback
        if callback is not None:
            answer = callback(name, includers[0], is_angled)
            if answer is None:
                return None
            return self._known(answer[0]) or self._add(answer[0], answer[1])
        beside = [os.path.dirname(path) for path in includers]
        folders = self._options.include_dirs
        for folder in folders + beside if is_angled else beside + folders:
            path = os.path.join(folder, name)
            header = self._known(path) or self._read(path, at)
            if header is not None:
                return header
        return None

    def _known(self, path: str) -> Header | None:
        if not self._by_path:
            self._by_path[os.path.normpath(self._main.path)] = self._main
        return self._by_path.get(os.path.normpath(path))

    def _add(self, path: str, source: str | bytes) -> Header:
        header = Header(path, normalize(source) + END_OF_TEXT)
        self._by_path[os.path.normpath(path)] = header
        return header

    def _read(self, path: str, at: i64) -> Header | None:
        reader = self._options.file_reader
        if reader is not None:
            data = reader(path)
            return None if data is None else self._add(path, data)
        if not os.path.isfile(path):
            return None
        try:
            with open(path, "rb", buffering=0) as file:
                if os.fstat(file.fileno()).st_size > limits.SOURCE_BYTES:
                    too_much_source(self._report, at)
                return self._add(path, file.readall())
        except OSError as error:
            self._report.fatal(at, f"cannot read '{path}': {error.strerror}")


def too_much_source(report: Report, at: i64) -> None:
    report.fatal(at, f"the source is larger than the limit of {limits.SOURCE_BYTES >> 20} MB")
