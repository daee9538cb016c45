"""Collects what is wrong with a shader while it is being compiled."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import Final, NoReturn, final

from mypy_extensions import i64

from spirula.source import limits
from spirula.source.diagnostics import ERROR, NOTE, WARNING, Diagnostic
from spirula.source.files import NOWHERE, Location, SourceMap
from spirula.source.spelling import suggestion

_MACROS_TRACED: Final = 6
_SUGGESTIONS: Final = 20


class AbandonedError(Exception):
    """The compilation cannot go on. The reason is in its `Report`."""


@final
class Message:
    """A diagnostic in the making: it has a position, but no line yet."""

    def __init__(self, severity: str, at: i64, text: str, name: str = "") -> None:
        self.severity = severity
        self.at = at
        self.text = text
        self.name = name
        self.notes: list[Message] = []

    def note(self, at: i64, text: str) -> Message:
        """Point at a second place. Returns the message itself."""
        self.notes.append(Message(NOTE, at, text))
        return self


@final
class Report:
    def __init__(self, sources: SourceMap) -> None:
        self.sources = sources
        self.messages: list[Message] = []
        self.error_count: i64 = 0
        self.progress: i64 = NOWHERE
        """Roughly where the compiler is working, to place a fault of our own."""

    def error(self, at: i64, text: str) -> Message:
        if self.error_count >= limits.ERRORS:
            self._give_up(NOWHERE, f"stopping after {limits.ERRORS} errors")
        self.error_count += 1
        return self._add(Message(ERROR, at, text))

    def warning(self, at: i64, text: str, name: str = "") -> Message:
        """`name` is what `-Wno-NAME` calls it."""
        return self._add(Message(WARNING, at, text, name))

    def fatal(self, at: i64, text: str) -> NoReturn:
        """Report an error after which nothing more can be said, such as a limit passed."""
        self._give_up(at, text)

    def unknown(self, at: i64, what: str, name: str, known: Iterable[str]) -> Message:
        """Report "unknown WHAT 'name'", and suggest the nearest of the `known` names."""
        return self.error(at, f"unknown {what} '{name}'{self.suggestion(name, known)}")

    def suggestion(self, name: str, known: Iterable[str]) -> str:
        """Either "; did you mean 'x'?" or nothing."""
        if self.error_count >= _SUGGESTIONS or len(name) > 200:
            return ""
        return suggestion(name, known)

    def _give_up(self, at: i64, text: str) -> NoReturn:
        self.error_count += 1
        self._add(Message(ERROR, at, text))
        raise AbandonedError

    def _add(self, message: Message) -> Message:
        self.messages.append(message)
        return message

    def diagnostics(self) -> list[Diagnostic]:
        """Every message once, in the order of the source."""
        if not self.messages:
            return []
        unique = {(m.at, m.text): m for m in self.messages}
        ordered = sorted(unique.values(), key=self._order)
        return [self._resolve(message) for message in ordered]

    def _order(self, message: Message) -> tuple[bool, list[int]]:
        return message.at == NOWHERE, self.sources.reading_order(message.at)

    def _resolve(self, message: Message) -> Diagnostic:
        sources = self.sources
        if message.at == NOWHERE:
            path = sources.files[0].path if sources.files and message.severity != NOTE else ""
            diagnostic = Diagnostic(message.severity, message.text, path)
        else:
            diagnostic = _placed(message.severity, message.text, sources.locate(message.at))
            if message.severity != NOTE:
                diagnostic.notes = self._macro_trace(message.at) + self._include_trace(message.at)
        diagnostic.name = message.name
        diagnostic.notes += [self._resolve(note) for note in message.notes]
        return diagnostic

    def _macro_trace(self, at: i64) -> list[Diagnostic]:
        notes: list[Diagnostic] = []
        while self.sources.is_expansion(at) and len(notes) < _MACROS_TRACED:
            used_at = self.sources.parent(at)
            use = self.sources.spelling(used_at)
            name = re.match(r"\w*", use.line_text()[use.column - 1 :])
            text = f"expanded from macro '{name[0] if name else ''}'"
            notes.insert(0, _placed(NOTE, text, self.sources.spelling(at)))
            at = used_at
        return notes

    def _include_trace(self, at: i64) -> list[Diagnostic]:
        included_at = self.sources.parent(self.sources.outermost(at))
        if included_at == NOWHERE:
            return []
        return [_placed(NOTE, "included from here", self.sources.locate(included_at))]


def _placed(severity: str, text: str, where: Location) -> Diagnostic:
    return Diagnostic(severity, text, where.path, where.line, where.column, where.line_text())
