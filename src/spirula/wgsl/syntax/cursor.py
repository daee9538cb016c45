"""The parser's place among the tokens, and how it finds its feet after an error."""

from __future__ import annotations

from typing import Final, NoReturn, final

from mypy_extensions import i64

from spirula.source import limits
from spirula.source.files import NOWHERE, SourceFile
from spirula.source.report import Report
from spirula.source.symbols import Symbol, SymbolTable
from spirula.wgsl.syntax import tokens as t
from spirula.wgsl.syntax.bindings import Resolver
from spirula.wgsl.syntax.lexer import Lexer
from spirula.wgsl.syntax.ordering import is_in_order_of_use
from spirula.wgsl.syntax.tree import Unit

_UNCOUNTED: Final = 4
"""Room for the function around the deepest nesting, and for an expression inside it."""


class UnparsableError(Exception):
    """Unwinds to the enclosing statement, member or declaration. It is reported already."""


@final
class Cursor:
    def __init__(self, file: SourceFile, symbols: SymbolTable, report: Report) -> None:
        self.report = report
        self.names = Resolver(report)
        self.scopes = self.names.scopes
        self.unit = Unit()
        self.first_continue: i64 = NOWHERE
        """The first `continue` of the innermost loop."""
        self.nesting: i64 = 0
        self.index: i64 = 0
        self._tokens = Lexer(file, symbols, report).scan()
        self._symbols = symbols.symbols
        self._token: i64 = self._tokens[0]
        self.kind: i64 = self._token & t.KIND_MASK

    def at(self) -> i64:
        return self._token >> t.POSITION_SHIFT

    def symbol(self) -> Symbol:
        return self._symbols[self._token >> t.SYMBOL_SHIFT & t.SYMBOL_MASK]

    def next_kind(self) -> i64:
        return self._tokens[self.index + 1] & t.KIND_MASK

    def advance(self) -> i64:
        """Step over a token that is not `END`, and return its position."""
        at = self._token >> t.POSITION_SHIFT
        self.index += 1
        self._token = self._tokens[self.index]
        self.kind = self._token & t.KIND_MASK
        return at

    def split(self, kind: i64) -> i64:
        """Step over the first half of `--`, which leaves a token of `kind`."""
        at = self.at()
        self._token += 1 << t.POSITION_SHIFT
        self.kind = kind
        return at

    def accept(self, kind: i64) -> bool:
        if self.kind != kind:
            return False
        self.advance()
        return True

    def expect(self, kind: i64) -> i64:
        if self.kind != kind:
            self.expected(f"'{t.spelling(kind)}'")
        return self.advance()

    def name(self) -> Symbol:
        """Step over the name that something is being given."""
        if self.kind != t.NAME:
            self.expected("a name")
        symbol = self.symbol()
        if symbol.spelling.startswith(b"__"):
            self.report.error(self.at(), "a name cannot start with two underscores")
        self.advance()
        return symbol

    def word(self) -> str:
        """Step over a name that means something only where it stands. It may be a keyword."""
        if not (self.kind in (t.NAME, t.RESERVED) or t.ALIAS <= self.kind <= t.WHILE):
            self.expected("a name")
        text = self.symbol().name
        self.advance()
        return text

    def continues_list(self, closing: i64) -> bool:
        """After an item: step over a comma, and say whether another item follows."""
        if self.kind == t.COMMA:
            self.advance()
            return self.kind != closing
        if self.kind != closing:
            self.expected(f"',' or '{t.spelling(closing)}'")
        return False

    def deepen(self) -> None:
        self.nesting += 1
        if self.nesting > limits.NESTING + _UNCOUNTED:
            self.report.fatal(self.at(), f"nesting is deeper than the limit of {limits.NESTING}")

    def expected(self, what: str) -> NoReturn:
        kind = self.kind
        if kind == t.END:
            found = "the end of the file"
        elif kind == t.RESERVED:
            found = f"the reserved word '{self.symbol().name}'"
        elif t.ALIAS <= kind <= t.WHILE:
            found = f"the keyword '{self.symbol().name}'"
        else:
            found = f"'{self.symbol().name if kind <= t.FALSE else t.spelling(kind)}'"
        self.fail(self.at(), f"expected {what}, found {found}")

    def fail(self, at: i64, text: str) -> NoReturn:
        self.report.error(at, text)
        raise UnparsableError

    def recover(self, start: i64, separator: i64) -> None:
        """Skip the rest of the construct whose first token has index `start`.

        It ends after its `separator` or its closing brace, or before the brace that closes what
        holds it. If a declaration begins first, braces are unbalanced: unwind to module scope.
        """
        failed = self.index
        braces: i64 = 0
        parentheses: i64 = 0
        self.index = start - 1
        self.advance()
        is_for = self.kind == t.FOR
        while self.kind != t.END:
            kind = self.kind
            has_moved = self.index > start or self.nesting > 0
            if self.index >= failed and has_moved and self._begins_declaration():
                break
            if kind == t.CLOSE_BRACE and braces == 0 and self.nesting > 0:
                return
            self.advance()
            braces += i64(kind == t.OPEN_BRACE) - i64(kind == t.CLOSE_BRACE)
            parentheses += i64(kind == t.OPEN_PAREN) - i64(kind == t.CLOSE_PAREN)
            if self.index > failed and braces <= 0:
                if kind == t.CLOSE_BRACE and self.kind != t.ELSE:
                    return
                if kind == separator and not (is_for and parentheses > 0):
                    return
        if self.nesting > 0:
            raise UnparsableError

    def is_in_order_of_use(self) -> bool:
        return is_in_order_of_use(self._tokens, len(self._symbols))

    def _begins_declaration(self) -> bool:
        return self.kind in (t.FN, t.STRUCT, t.ALIAS, t.OVERRIDE) and self.next_kind() == t.NAME
