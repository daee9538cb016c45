"""Parses a module: its directives and its declarations."""

from __future__ import annotations

from typing import Final, final

from mypy_extensions import i64

from spirula.source.files import SourceFile
from spirula.source.report import Report
from spirula.source.symbols import SymbolTable
from spirula.wgsl.syntax import attribute_parser as attributes
from spirula.wgsl.syntax import bindings
from spirula.wgsl.syntax import tokens as t
from spirula.wgsl.syntax.attribute_parser import parse_attributes, placed
from spirula.wgsl.syntax.cursor import Cursor, UnparsableError
from spirula.wgsl.syntax.expression_parser import parse_type
from spirula.wgsl.syntax.ordering import in_order_of_use
from spirula.wgsl.syntax.statement_parser import parse_assertion, parse_body, parse_variable
from spirula.wgsl.syntax.tree import (
    Alias,
    Attribute,
    Declaration,
    Directive,
    Field,
    Filter,
    Function,
    Struct,
    Variable,
)

_TOKENS_AT_ONCE: Final = 2048
_NEVER: Final = 1 << 60


@final
class Parser:
    def __init__(self, file: SourceFile, symbols: SymbolTable, report: Report) -> None:
        self._cursor = Cursor(file, symbols, report)
        self.unit = self._cursor.unit
        self.has_failed = report.error_count > 0
        """If so, the tree is not whole."""
        self._filters: dict[str, Filter] = {}
        self._is_preamble = True
        self._module_names: set[str] | None = None

    def next_declarations(self) -> list[Declaration]:
        """Some, each after those that it uses; nothing at the end.

        A tree that is checked and dropped at once stays in the processor's cache.
        """
        cursor, unit = self._cursor, self.unit
        errors = cursor.report.error_count
        declarations: list[Declaration] = []
        pause = cursor.index + _TOKENS_AT_ONCE
        while cursor.kind != t.END:
            if cursor.index >= pause and declarations:
                is_sound = not self.has_failed and cursor.report.error_count == errors
                if is_sound and not self._use_later_names(declarations):
                    break
                pause = _NEVER
            self._add_next(declarations)
        attributes.close_filters(cursor, 0, len(self._filters))
        unit.use_positions = cursor.names.use_positions
        self.has_failed = self.has_failed or cursor.report.error_count > errors
        if cursor.names.has_forward_use and not self.has_failed:
            declarations = in_order_of_use(declarations, unit, cursor.report)
            self.has_failed = cursor.report.error_count > errors
        return declarations

    def is_long(self) -> bool:
        return self._cursor.index >= _TOKENS_AT_ONCE

    def _use_later_names(self, declarations: list[Declaration]) -> bool:
        if self._module_names is None:
            self._module_names = self._cursor.module_names()
        for declaration in declarations:
            for used in declaration.binding.uses or []:
                if used.kind == bindings.UNDECLARED and used.name in self._module_names:
                    return True
        return False

    def _add_next(self, declarations: list[Declaration]) -> None:
        cursor = self._cursor
        start = cursor.index
        try:
            if cursor.kind not in (t.ENABLE, t.REQUIRES, t.DIAGNOSTIC):
                self._is_preamble = False
                _declaration(cursor, declarations)
            elif self._is_preamble:
                _directive(cursor, self._filters)
            else:
                cursor.fail(cursor.at(), "a directive must come before all declarations")
        except UnparsableError:
            cursor.nesting = 0
            cursor.names.leave_to(0)
            cursor.recover(start, t.SEMICOLON)


def _directive(cursor: Cursor, filters: dict[str, Filter]) -> None:
    keyword = cursor.kind
    at = cursor.advance()
    if keyword == t.DIAGNOSTIC:
        attributes.add_filter(cursor, at, filters, is_directive=True)
        cursor.expect(t.SEMICOLON)
    else:
        names = attributes.parse_words(cursor, t.SEMICOLON)
        cursor.unit.directives.append(Directive(at, keyword, names))


def _declaration(cursor: Cursor, declarations: list[Declaration]) -> None:
    if cursor.accept(t.SEMICOLON):
        return
    unit = cursor.unit
    cursor.names.begin_declaration(cursor.at())
    first_filter = len(unit.filters)
    given = parse_attributes(cursor)
    last_filter = len(unit.filters)
    kind = cursor.kind
    if kind == t.FN:
        declarations.append(_function(cursor, placed(cursor, given, attributes.ON_FUNCTION)))
        attributes.close_filters(cursor, first_filter, last_filter)
        return
    if kind in (t.VAR, t.OVERRIDE):
        placed(cursor, given, attributes.ON_VARIABLE if kind == t.VAR else attributes.ON_OVERRIDE)
    elif kind in (t.CONST, t.STRUCT, t.ALIAS, t.CONST_ASSERT):
        placed(cursor, given, attributes.ON_OTHER)
    elif kind == t.LET:
        cursor.fail(cursor.at(), "'let' is only for functions; use 'const' at module scope")
    else:
        cursor.expected("a declaration")
    if kind == t.STRUCT:
        declarations.append(_struct(cursor))
        return
    if kind == t.CONST_ASSERT:
        unit.assertions.append(parse_assertion(cursor))
    else:
        declarations.append(_alias(cursor) if kind == t.ALIAS else parse_variable(cursor, given))
    cursor.expect(t.SEMICOLON)


def _alias(cursor: Cursor) -> Alias:
    cursor.advance()
    at = cursor.at()
    symbol = cursor.name()
    cursor.expect(t.ASSIGN)
    type_ = parse_type(cursor)
    return Alias(cursor.names.declare_global(at, symbol, bindings.TYPE), type_)


def _struct(cursor: Cursor) -> Struct:
    cursor.advance()
    at = cursor.at()
    symbol = cursor.name()
    cursor.expect(t.OPEN_BRACE)
    if cursor.kind == t.CLOSE_BRACE:
        cursor.report.error(at, "a structure must have at least one member")
    fields: list[Field] = []
    while cursor.kind != t.CLOSE_BRACE:
        start = cursor.index
        try:
            fields.append(_field(cursor, attributes.ON_MEMBER))
            cursor.continues_list(t.CLOSE_BRACE)
        except UnparsableError:
            cursor.nesting = 1
            cursor.recover(start, t.COMMA)
            cursor.nesting = 0
    cursor.advance()
    return Struct(cursor.names.declare_global(at, symbol, bindings.TYPE), fields)


def _field(cursor: Cursor, place: i64) -> Field:
    given = placed(cursor, parse_attributes(cursor), place)
    at = cursor.at()
    symbol = cursor.name()
    cursor.expect(t.COLON)
    return Field(at, symbol, given, parse_type(cursor))


def _function(cursor: Cursor, given: Attribute | None) -> Function:
    cursor.advance()
    at = cursor.at()
    symbol = cursor.name()
    cursor.expect(t.OPEN_PAREN)
    fields: list[Field] = []
    while cursor.kind != t.CLOSE_PAREN:
        fields.append(_field(cursor, attributes.ON_PARAMETER))
        cursor.continues_list(t.CLOSE_PAREN)
    cursor.advance()
    result = None
    if cursor.accept(t.ARROW):
        result_attributes = placed(cursor, parse_attributes(cursor), attributes.ON_RESULT)
        result = Field(cursor.at(), symbol, result_attributes, parse_type(cursor))
    # Parameters come into scope with the body, so that they hide no type in the signature.
    cursor.scopes.enter()
    parameters: list[Variable] = []
    for field in fields:
        binding = cursor.names.declare_local(field.at, field.name, bindings.PARAMETER)
        parameters.append(Variable(binding, field.attributes, None, field.type, None))
    body = parse_body(cursor)
    cursor.scopes.leave()
    binding = cursor.names.declare_global(at, symbol, bindings.FUNCTION)
    return Function(binding, given, parameters, result, body)
