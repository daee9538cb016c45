"""Parses a module: its directives and its declarations."""

from __future__ import annotations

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
    Directive,
    Field,
    Filter,
    Function,
    Struct,
    Unit,
    Variable,
)


def parse(file: SourceFile, symbols: SymbolTable, report: Report) -> Unit:
    """The tree is whole only if no error is reported."""
    cursor = Cursor(file, symbols, report)
    unit = cursor.unit
    global_filters: dict[str, Filter] = {}
    is_preamble = True
    while cursor.kind != t.END:
        start = cursor.index
        try:
            if cursor.kind not in (t.ENABLE, t.REQUIRES, t.DIAGNOSTIC):
                is_preamble = False
                _declaration(cursor)
            elif is_preamble:
                _directive(cursor, global_filters)
            else:
                cursor.fail(cursor.at(), "a directive must come before all declarations")
        except UnparsableError:
            cursor.nesting = 0
            cursor.names.leave_to(0)
            cursor.recover(start, t.SEMICOLON)
    attributes.close_filters(cursor, 0, len(global_filters))
    unit.use_positions = cursor.names.use_positions
    if cursor.names.has_forward_use and not report.error_count:
        unit.declarations = in_order_of_use(unit, report)
    return unit


def _directive(cursor: Cursor, filters: dict[str, Filter]) -> None:
    keyword = cursor.kind
    at = cursor.advance()
    if keyword == t.DIAGNOSTIC:
        attributes.add_filter(cursor, at, filters, is_directive=True)
        cursor.expect(t.SEMICOLON)
    else:
        names = attributes.parse_words(cursor, t.SEMICOLON)
        cursor.unit.directives.append(Directive(at, keyword, names))


def _declaration(cursor: Cursor) -> None:
    if cursor.accept(t.SEMICOLON):
        return
    unit = cursor.unit
    cursor.names.begin_declaration(cursor.at())
    first_filter = len(unit.filters)
    given = parse_attributes(cursor)
    last_filter = len(unit.filters)
    kind = cursor.kind
    if kind == t.FN:
        unit.declarations.append(_function(cursor, placed(cursor, given, attributes.ON_FUNCTION)))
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
        unit.declarations.append(_struct(cursor))
        return
    if kind == t.CONST_ASSERT:
        unit.assertions.append(parse_assertion(cursor))
    else:
        unit.declarations.append(
            _alias(cursor) if kind == t.ALIAS else parse_variable(cursor, given)
        )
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
