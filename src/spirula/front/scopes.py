"""Nested scopes. A symbol holds its own innermost meaning, so a look-up is one load."""

from __future__ import annotations

from typing import final

from mypy_extensions import i64, mypyc_attr

from spirula.ir.types import Type
from spirula.ir.values import Value
from spirula.source.symbols import Meaning, Symbol


@mypyc_attr(acyclic=True)
class ValueMeaning(Meaning):
    """A variable, whose `value` is a `Place`, or a name for a value."""

    def __init__(self, at: i64, value: Value) -> None:
        super().__init__(at)
        self.value = value


@mypyc_attr(acyclic=True)
class TypeMeaning(Meaning):
    def __init__(self, at: i64, type_: Type) -> None:
        super().__init__(at)
        self.type = type_


@final
class Scopes:
    """Depth 0 is the global scope."""

    def __init__(self) -> None:
        self.depth: i64 = 0
        self._declared: list[Symbol] = []

    def enter(self) -> None:
        self.depth += 1

    def leave(self) -> None:
        declared = self._declared
        while declared:
            symbol = declared[-1]
            meaning = symbol.meaning
            if meaning is None or meaning.depth != self.depth:
                break
            symbol.meaning = meaning.shadowed
            declared.pop()
        self.depth -= 1

    def declare(self, symbol: Symbol, meaning: Meaning) -> Meaning | None:
        """Give a name a meaning. If this scope has given it one already, return that instead."""
        previous = symbol.meaning
        if previous is not None and previous.depth == self.depth:
            return previous
        meaning.depth = self.depth
        meaning.shadowed = previous
        symbol.meaning = meaning
        self._declared.append(symbol)
        return None

    def visible(self) -> list[Symbol]:
        """The names that the source has declared and that are still in scope."""
        return self._declared


def predeclare(symbol: Symbol, meaning: Meaning) -> None:
    """Give a name that has no meaning one of the language's own, outside every scope."""
    meaning.depth = -1
    symbol.meaning = meaning
