"""Parses directives and module-scope declarations."""

from __future__ import annotations

from mypy_extensions import i64

from spirula.wgsl.syntax import attribute_parser as attributes
from spirula.wgsl.syntax import bindings
from spirula.wgsl.syntax import tokens as t
from spirula.wgsl.syntax.attribute_parser import parse_attributes, placed
from spirula.wgsl.syntax.cursor import Cursor, UnparsableError
from spirula.wgsl.syntax.expression_parser import parse_type
from spirula.wgsl.syntax.statement_parser import Body, parse_assertion, parse_variable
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


def parse_directive(cursor: Cursor, filters: dict[str, Filter]) -> None:
    keyword = cursor.kind
    at = cursor.advance()
    if keyword == t.DIAGNOSTIC:
        attributes.add_filter(cursor, at, filters, is_directive=True)
        cursor.expect(t.SEMICOLON)
    else:
        names = attributes.parse_words(cursor, t.SEMICOLON)
        cursor.unit.directives.append(Directive(at, keyword, names))


def parse_declaration(cursor: Cursor, declarations: list[Declaration]) -> Body | None:
    """Add it, if it declares a name. A function's body is left to be read."""
    if cursor.accept(t.SEMICOLON):
        return None
    unit = cursor.unit
    cursor.names.begin_declaration(cursor.at())
    first_filter = len(unit.filters)
    given = parse_attributes(cursor)
    kind = cursor.kind
    if kind == t.FN:
        given = placed(cursor, given, attributes.ON_FUNCTION)
        function, body = _function(cursor, given, first_filter)
        declarations.append(function)
        return body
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
        return None
    if kind == t.CONST_ASSERT:
        unit.assertions.append(parse_assertion(cursor))
    else:
        declarations.append(_alias(cursor) if kind == t.ALIAS else parse_variable(cursor, given))
    cursor.expect(t.SEMICOLON)
    return None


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


def _function(cursor: Cursor, given: Attribute | None, first_filter: i64) -> tuple[Function, Body]:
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
    own = cursor.names.declare_global(at, symbol, bindings.FUNCTION)
    # Parameters come into scope with the body, so that they hide no type in the signature.
    cursor.scopes.enter()
    parameters: list[Variable] = []
    for field in fields:
        binding = cursor.names.declare_local(field.at, field.name, bindings.PARAMETER)
        parameters.append(Variable(binding, field.attributes, None, field.type, None))
    body = Body(cursor, first_filter)
    return Function(own, given, parameters, result, body.block), body
