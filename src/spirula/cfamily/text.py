"""Preprocessed tokens as text again, which compiles to the same module."""

from __future__ import annotations

from typing import Final, final

from librt.strings import StringWriter
from mypy_extensions import i64

from spirula.cfamily import tokens as tk
from spirula.cfamily.literals import quote
from spirula.cfamily.preprocessor import Preprocessed
from spirula.source.files import LineCursor, SourceMap

_LONGEST_GAP: Final = 1000
_DEEPEST_INDENT: Final = 80


def preprocessed_text(preprocessed: Preprocessed, sources: SourceMap) -> str:
    """Each token stays on its line: gaps are filled with line breaks, or bridged by `#line`."""
    writer = _Writer(sources)
    directives = preprocessed.directives
    places = preprocessed.places
    tokens = preprocessed.tokens
    written: i64 = 0
    previous: i64 = tk.END
    for index in range(len(tokens)):
        while written < len(directives) and i64(places[written]) <= index:
            directive = directives[written]
            writer.directive(directive.at, " ".join([f"#{directive.name}", *directive.words]))
            written += 1
        token = tokens[index]
        if tk.kind_of(token) == tk.END:
            break
        is_spaced = token & tk.SPACED != 0 or _would_join(previous, token)
        writer.word(tk.position_of(token), tk.spell(token, preprocessed.symbols), is_spaced)
        previous = token
    return writer.finish()


@final
class _Writer:
    def __init__(self, sources: SourceMap) -> None:
        self._source = LineCursor(sources)
        self._text = StringWriter()
        self._path = sources.files[0].path
        self._line: i64 = 1
        self._is_blank = True

    def word(self, at: i64, text: str, is_spaced: bool) -> None:
        source = self._source
        # A macro's call may span lines, and its tokens then come in any order.
        has_moved = source.seek(at) and (source.line > self._line or source.path != self._path)
        if has_moved or self._is_blank:
            self._catch_up()
            for _ in range(min(source.at - source.start, _DEEPEST_INDENT)):
                self._text.append(ord(" "))
        elif is_spaced:
            self._text.append(ord(" "))
        self._text.write(text)
        self._is_blank = False

    def directive(self, at: i64, text: str) -> None:
        self._source.seek(at)
        self._catch_up()
        self._text.write(text)
        self._is_blank = False
        self._break_line()

    def finish(self) -> str:
        self._break_line()
        return self._text.getvalue()

    def _break_line(self) -> None:
        if not self._is_blank:
            self._text.append(ord("\n"))
            self._line += 1
            self._is_blank = True

    def _catch_up(self) -> None:
        """Start the output's line for the source's."""
        self._break_line()
        source = self._source
        gap = source.line - self._line
        if source.path != self._path:
            self._text.write(f"#line {source.line} {quote(source.path)}\n")
        elif (gap >= 0 and gap <= _LONGEST_GAP) or len(self._text) == 0:
            for _ in range(gap):
                self._text.append(ord("\n"))
        else:
            self._text.write(f"#line {source.line}\n")
        self._path = source.path
        self._line = source.line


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
