"""Preprocessed tokens as text again, which compiles to the same module."""

from __future__ import annotations

from typing import Final, final

from mypy_extensions import i64

from spirula.cfamily import tokens as tk
from spirula.cfamily.literals import quote
from spirula.cfamily.preprocessor import Preprocessed
from spirula.source.files import Location, SourceMap

_LONGEST_GAP: Final = 1000


def preprocessed_text(preprocessed: Preprocessed, sources: SourceMap) -> str:
    """Each token stays on its line: gaps are filled with line breaks, or bridged by `#line`."""
    writer = _Writer(sources)
    directives = preprocessed.directives
    written = 0
    previous: i64 = tk.END
    for index, token in enumerate(preprocessed.tokens):
        while written < len(directives) and preprocessed.places[written] <= index:
            directive = directives[written]
            writer.directive(directive.at, " ".join([f"#{directive.name}", *directive.words]))
            written += 1
        if tk.kind_of(token) == tk.END:
            break
        is_spaced = token & tk.SPACED != 0 or _would_join(previous, token)
        writer.word(tk.position_of(token), tk.spell(token, preprocessed.symbols), is_spaced)
        previous = token
    return writer.finish()


@final
class _Writer:
    def __init__(self, sources: SourceMap) -> None:
        self._sources = sources
        self._parts: list[str] = []
        self._path = sources.files[0].path
        self._line = 1
        self._is_blank = True
        # The positions of the source line that is being written.
        self._start: i64 = 0
        self._end: i64 = 0

    def word(self, at: i64, text: str, is_spaced: bool) -> None:
        if at < self._start or at > self._end:
            where = self._sources.locate(at)
            # A macro's call may span lines, and its tokens then come in any order.
            if where.path != self._path or where.line > self._line or self._is_blank:
                self._move_to(at, where)
        if self._is_blank:
            self._parts.append(" " * min(max(at - self._start, 0), 80) if at <= self._end else "")
        elif is_spaced:
            self._parts.append(" ")
        self._parts.append(text)
        self._is_blank = False

    def directive(self, at: i64, text: str) -> None:
        self._break_line()
        self._move_to(at, self._sources.locate(at))
        self._parts.append(text)
        self._is_blank = False
        self._break_line()

    def finish(self) -> str:
        self._break_line()
        return "".join(self._parts)

    def _break_line(self) -> None:
        if not self._is_blank:
            self._parts.append("\n")
            self._line += 1
            self._is_blank = True

    def _move_to(self, at: i64, where: Location) -> None:
        self._break_line()
        gap = where.line - self._line
        if where.path != self._path:
            self._parts.append(f"#line {where.line} {quote(where.path)}\n")
        elif 0 <= gap <= _LONGEST_GAP or not self._parts:
            self._parts.append("\n" * gap)
        else:
            self._parts.append(f"#line {where.line}\n")
        self._path = where.path
        self._line = where.line
        file = where.file
        offset = self._sources.outermost(at) - file.base
        self._start = file.base + file.data.rfind(b"\n", 0, offset) + 1
        self._end = file.base + file.data.find(b"\n", offset)


def _would_join(left: i64, right: i64) -> bool:
    """Whether two tokens that a macro brought together might be read as one."""
    first = tk.kind_of(left)
    second = tk.kind_of(right)
    if first >= tk.SMALL_INTEGER:
        is_number = first <= tk.NUMBER
        return second >= tk.SMALL_INTEGER or (is_number and second == tk.DOT)
    if second >= tk.SMALL_INTEGER:
        return first == tk.DOT and second <= tk.NUMBER
    return first >= tk.DOT and second >= tk.DOT
