"""Parses a module a piece at a time: a tree that is checked and dropped at once stays in the cache.

A module that uses a name before declaring it is one piece. Otherwise a piece may even end inside a
long function, whose other statements the checker then asks for.
"""

from __future__ import annotations

from typing import Final, final

from spirula.source.files import SourceFile
from spirula.source.report import Report
from spirula.source.symbols import SymbolTable
from spirula.wgsl.syntax import tokens as t
from spirula.wgsl.syntax.attribute_parser import close_filters
from spirula.wgsl.syntax.cursor import Cursor, UnparsableError
from spirula.wgsl.syntax.declaration_parser import parse_declaration, parse_directive
from spirula.wgsl.syntax.ordering import in_order_of_use
from spirula.wgsl.syntax.statement_parser import Body
from spirula.wgsl.syntax.tree import Block, Declaration, Filter

_TOKENS_AT_ONCE: Final = 2048


@final
class Parser:
    def __init__(self, file: SourceFile, symbols: SymbolTable, report: Report) -> None:
        self._cursor = Cursor(file, symbols, report)
        self.unit = self._cursor.unit
        self.has_failed = report.error_count > 0
        """If so, the tree is not whole."""
        self._filters: dict[str, Filter] = {}
        self._is_preamble = True
        self._body: Body | None = None
        """Of the function that the cursor is in."""
        self._is_in_order: bool | None = None

    def next_declarations(self) -> list[Declaration]:
        """Some, each after those that it uses; nothing at the end."""
        cursor = self._cursor
        declarations: list[Declaration] = []
        pause = cursor.index + _TOKENS_AT_ONCE
        while cursor.kind != t.END or self._body is not None:
            if cursor.index >= pause and declarations and self._can_pause():
                return declarations
            self._step(declarations)
        close_filters(cursor, 0, len(self._filters))
        self.unit.use_positions = cursor.names.use_positions
        if cursor.names.has_forward_use and not self.has_failed:
            errors = cursor.report.error_count
            declarations = in_order_of_use(declarations, self.unit, cursor.report)
            self.has_failed = cursor.report.error_count > errors
        return declarations

    def is_long(self) -> bool:
        return self._cursor.index >= _TOKENS_AT_ONCE

    def _can_pause(self) -> bool:
        if self._is_in_order is None:
            self._is_in_order = self._cursor.is_in_order_of_use()
        return self._is_in_order

    def read_on(self, block: Block) -> bool:
        """Add statements to a function's body. False if it has no more, or no sound ones."""
        if self._body is None or self._body.block is not block:
            return False
        before = len(block.statements)
        self._step([])
        return len(block.statements) > before and not self.has_failed

    def _step(self, declarations: list[Declaration]) -> None:
        cursor = self._cursor
        start, errors, body = cursor.index, cursor.report.error_count, self._body
        try:
            if body is not None:
                if body.read_on(cursor):
                    self._body = None
            elif cursor.kind not in (t.ENABLE, t.REQUIRES, t.DIAGNOSTIC):
                self._is_preamble = False
                self._body = parse_declaration(cursor, declarations)
            elif self._is_preamble:
                parse_directive(cursor, self._filters)
            else:
                cursor.fail(cursor.at(), "a directive must come before all declarations")
        except UnparsableError:
            self._body = None
            cursor.nesting = 0
            cursor.names.leave_to(0)
            # A body gives up only at the next declaration, or at the end.
            if body is None:
                cursor.recover(start, t.SEMICOLON)
        self.has_failed = self.has_failed or cursor.report.error_count > errors
