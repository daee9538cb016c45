"""Finds and reads the files that `#include` names."""

from __future__ import annotations

import os
from typing import final

from mypy_extensions import i64

from spirula.options.record import Options
from spirula.source import limits
from spirula.source.files import END_OF_TEXT, normalize
from spirula.source.reading import WITHOUT_WAITING, read_source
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
        self._by_path: dict[str, Header] = {}
        self._by_name: dict[tuple[str, str], Header | None] = {}
        self._folders: dict[str, str] = {}
        self._main = main

    def find(self, name: str, is_angled: bool, includers: list[str], at: i64) -> Header | None:
        """Look beside each of the `includers`, innermost first, and in the include folders."""
        name = name.replace("\\", "/")
        callback = self._options.include_callback
        if callback is not None:
            try:
                answer = callback(name, includers[0], is_angled)
            except Exception as error:
                self._report.fatal(at, f"cannot include '{name}': {error}")
            if answer is None:
                return None
            return self._header(answer[0], answer[1], at)
        beside = [self._folder_of(path) for path in includers]
        folders = self._options.include_dirs
        for folder in folders + beside if is_angled else beside + folders:
            header = self._in_folder(folder, name, at)
            if header is not None:
                return header
        return None

    def _folder_of(self, path: str) -> str:
        folder = self._folders.get(path)
        if folder is None:
            folder = self._folders[path] = os.path.dirname(path)
        return folder

    def _in_folder(self, folder: str, name: str, at: i64) -> Header | None:
        if (folder, name) not in self._by_name:
            path = os.path.join(folder, name)
            self._by_name[folder, name] = self._header(path, None, at)
        return self._by_name[folder, name]

    def _header(self, path: str, source: str | bytes | None, at: i64) -> Header | None:
        """The file at `path`, which is read unless it is known or its `source` is given."""
        if not self._by_path:
            self._by_path[os.path.normpath(self._main.path)] = self._main
        key = os.path.normpath(path)
        header = self._by_path.get(key)
        if header is None:
            if source is None:
                reader = self._options.file_reader
                source = self._read(path, at) if reader is None else reader(path)
            if source is not None:
                header = self._by_path[key] = Header(path, normalize(source) + END_OF_TEXT)
        return header

    def _read(self, path: str, at: i64) -> bytes | None:
        try:
            source = read_source(path, WITHOUT_WAITING)
        except (FileNotFoundError, NotADirectoryError, IsADirectoryError, ValueError):
            return None
        except OSError as error:
            self._report.fatal(at, f"cannot read '{path}': {error.strerror}")
        if len(source) > limits.SOURCE_BYTES:
            too_much_source(self._report, at)
        return source


def too_much_source(report: Report, at: i64) -> None:
    report.fatal(at, f"the source is larger than the limit of {limits.SOURCE_BYTES >> 20} MB")
