"""A parser's cursor over the tokens, and its syntax errors."""

from __future__ import annotations

from typing import NoReturn

from mypy_extensions import i64

from spirula.cfamily import tokens as tk
from spirula.cfamily.preprocessor import Preprocessed
from spirula.source import limits
from spirula.source.report import Report
from spirula.source.symbols import Symbol


class ParseError(Exception):
    """Already reported."""


class TokenReader:
    """A cursor over the tokens."""

    def __init__(self, preprocessed: Preprocessed, report: Report) -> None:
        self.report = report
        self.tokens = preprocessed.tokens
        self.table = preprocessed.table
        self.symbols = preprocessed.symbols
        self.index: i64 = 0
        self.token: i64 = self.tokens[0]
        self.kind: i64 = self.token & tk.KIND_MASK
        self.blames_previous = False
        """Whether a missing `;` is blamed on the token before it, and not on the one after."""
        self._last_error: i64 = -1

    def advance(self) -> i64:
        """Step over the current token, and return its position."""
        at = self.token >> tk.POSITION_SHIFT
        self.index += 1
        self.token = self.tokens[self.index]
        self.kind = self.token & tk.KIND_MASK
        return at

    def seek(self, index: i64) -> None:
        self.index = index - 1
        self.advance()

    def at(self) -> i64:
        return self.token >> tk.POSITION_SHIFT

    def symbol(self) -> Symbol:
        return self.symbols[self.token >> tk.PAYLOAD_SHIFT & tk.PAYLOAD_MASK]

    def kind_at(self, index: i64) -> i64:
        return self.tokens[index] & tk.KIND_MASK

    def symbol_at(self, index: i64) -> Symbol:
        return self.symbols[self.tokens[index] >> tk.PAYLOAD_SHIFT & tk.PAYLOAD_MASK]

    def peek(self) -> i64:
        """The kind of the token after the current one."""
        return self.tokens[self.index + 1] & tk.KIND_MASK

    def accept(self, kind: i64) -> bool:
        if self.kind != kind:
            return False
        self.advance()
        return True

    def expect(self, kind: i64) -> i64:
        if self.kind != kind:
            self.expected(f"'{tk.SPELLINGS[kind]}'")
        return self.advance()

    def name(self) -> Symbol:
        if self.kind != tk.IDENTIFIER:
            self.expected("a name")
        symbol = self.symbol()
        self.advance()
        return symbol

    def word(self) -> Symbol:
        """A name, where keywords mean nothing."""
        if self.kind > tk.IDENTIFIER:
            self.kind = tk.IDENTIFIER
        return self.name()

    def end_statement(self) -> None:
        if self.kind == tk.SEMICOLON:
            self.advance()
            return
        previous = tk.position_of(self.tokens[self.index - 1])
        sources = self.report.sources
        at = previous if self.blames_previous else self.at()
        if self.kind == tk.END or sources.locate(previous).line == sources.locate(self.at()).line:
            self.expected("';'")
        # At the end of a line it was most likely just forgotten.
        self.complain(at, f"expected ';' before '{tk.spell(self.token, self.symbols)}'")

    def after_brackets(self, index: i64) -> i64:
        """The index past the bracket that closes the one at `index`, or that of the END."""
        depth: i64 = 0
        while True:
            kind = self.kind_at(index)
            if kind == tk.END:
                return index
            index += 1
            if kind in (tk.LEFT_PAREN, tk.LEFT_BRACKET, tk.LEFT_BRACE):
                depth += 1
            elif kind in (tk.RIGHT_PAREN, tk.RIGHT_BRACKET, tk.RIGHT_BRACE):
                depth -= 1
                if depth == 0:
                    return index

    def complain(self, at: i64, text: str) -> None:
        """Report an error, unless the current token has had one."""
        if self.index != self._last_error:
            self._last_error = self.index
            self.report.error(at, text)

    def fail(self, at: i64, text: str) -> NoReturn:
        self.complain(at, text)
        raise ParseError

    def expected(self, what: str) -> NoReturn:
        spelling = tk.spell(self.token, self.symbols)
        if self.kind == tk.END:
            self.fail(self.at(), f"expected {what}, but the file ends")
        if self.kind == tk.RESERVED:
            self.fail(self.at(), f"'{spelling}' is a reserved word")
        found = "the keyword " if self.kind > tk.IDENTIFIER else ""
        self.fail(self.at(), f"expected {what}, found {found}'{spelling}'")

    def too_deep(self, what: str) -> NoReturn:
        self.report.fatal(self.at(), f"{what} nest deeper than the limit of {limits.NESTING}")
