"""Messages about a shader, as users get them: plain data that outlives the compilation."""

from __future__ import annotations

import re
from typing import Final

ERROR: Final = "error"
WARNING: Final = "warning"
NOTE: Final = "note"

_COLOURS: Final = {ERROR: "1;31", WARNING: "1;35", NOTE: "1;36"}
_TOKEN: Final = r'\d[\w.]*|#?\w+|"[^"]*"|<<=?|>>=?|&&|\|\||\+\+|--|->|::|[-+*/%&|^<>=!]=|.'
_EXCERPT_WIDTH: Final = 160


class Diagnostic:
    """One error, warning or note. `line` and `column` count from 1, and are 0 if there is none."""

    def __init__(
        self,
        severity: str,
        message: str,
        file: str = "",
        line: int = 0,
        column: int = 0,
        source_line: str = "",
        notes: list[Diagnostic] | None = None,
        name: str = "",
    ) -> None:
        self.severity = severity
        self.message = message
        self.file = file
        self.line = line
        self.column = column
        self.source_line = source_line
        self.notes = notes or []
        self.name = name
        """What `-Wno-NAME` calls this warning."""

    def __reduce__(self) -> tuple[object, ...]:
        place = (self.file, self.line, self.column, self.source_line)
        return Diagnostic, (self.severity, self.message, *place, self.notes, self.name)

    def __repr__(self) -> str:
        return f"<Diagnostic {self._heading('native', False)}>"

    def __str__(self) -> str:
        return self.render()

    def render(self, dialect: str = "native", colour: bool = False) -> str:
        """The message in the format of one command line, with the source line underlined."""
        lines = [self._heading(dialect, colour)]
        if self.source_line.strip():
            lines += self._excerpt(colour)
        lines += [note.render(dialect, colour) for note in self.notes]
        return "\n".join(lines)

    def _heading(self, dialect: str, colour: bool) -> str:
        place = self.file
        if self.line:
            place += f":{self.line}"
            if dialect not in ("glslang", "glslc"):
                place += f":{self.column}"
        if dialect == "glslang":
            severity = _paint(f"{self.severity.upper()}:", _COLOURS[self.severity], colour)
            return f"{severity} {place}: {self.message}" if place else f"{severity} {self.message}"
        severity = _paint(f"{self.severity}:", _COLOURS[self.severity], colour)
        if not place:
            return f"{severity} {self.message}"
        place = _paint(place if dialect == "tint" else f"{place}:", "1", colour)
        return f"{place} {severity} {self.message}"

    def _excerpt(self, colour: bool) -> list[str]:
        start = max(0, self.column - 1 - _EXCERPT_WIDTH // 2)
        if self.column < _EXCERPT_WIDTH:
            start = 0
        # Control characters in a shader must not reach the terminal as commands.
        shown = self.source_line[start : start + _EXCERPT_WIDTH]
        shown = "".join([c if c.isprintable() or c == "\t" else " " for c in shown])
        column = self.column - 1 - start
        token = re.match(_TOKEN, shown[column:])
        marks = "^" + "~" * (len(token[0]) - 1 if token else 0)
        indent = len(shown[:column].expandtabs(4))
        gutter = f"{self.line:5}"
        return [
            f"{gutter} | {shown.expandtabs(4).rstrip()}",
            f"{' ' * len(gutter)} | {' ' * indent}{_paint(marks, '1;32', colour)}",
        ]


def _paint(text: str, style: str, colour: bool) -> str:
    return f"\x1b[{style}m{text}\x1b[0m" if colour else text


class CompileError(Exception):
    """A shader was refused. `diagnostics` holds its errors and warnings, in source order."""

    def __init__(self, diagnostics: list[Diagnostic]) -> None:
        super().__init__(diagnostics)
        self.diagnostics = diagnostics

    def __str__(self) -> str:
        return "\n".join([diagnostic.render() for diagnostic in self.diagnostics])
