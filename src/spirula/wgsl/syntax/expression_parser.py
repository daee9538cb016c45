"""Parses expressions. WGSL orders its operators only partly: `a & b | c` needs parentheses."""

from __future__ import annotations

from typing import Final

from mypy_extensions import i64

from spirula.source import limits
from spirula.wgsl.syntax import tokens as t
from spirula.wgsl.syntax.cursor import Cursor
from spirula.wgsl.syntax.tree import Binary, Call, Expression, Index, Literal, Member, Name, Unary

_LONGEST_LIST: Final = limits.INSTRUCTION_WORDS - 3


def parse_expression(cursor: Cursor) -> Expression:
    left = parse_unary(cursor)
    kind = cursor.kind
    if not _is_binary(kind):
        return left
    if t.AND <= kind <= t.XOR:
        while cursor.kind == kind:
            left = Binary(cursor.advance(), kind, left, parse_unary(cursor))
    else:
        left = _comparison(cursor, left)
        kind = cursor.kind
        if kind in (t.AND_AND, t.OR_OR):
            while cursor.kind == kind:
                at = cursor.advance()
                left = Binary(at, kind, left, _comparison(cursor, parse_unary(cursor)))
    if _is_binary(cursor.kind) and isinstance(left, Binary):
        first, second = t.spelling(left.operator), t.spelling(cursor.kind)
        cursor.fail(left.at, f"mixing '{first}' and '{second}' needs parentheses")
    return left


def _is_binary(kind: i64) -> bool:
    return t.STAR <= kind <= t.OR_OR or kind == t.MINUS_MINUS


def _comparison(cursor: Cursor, first: Expression) -> Expression:
    left = _shift_or_sum(cursor, first)
    kind = cursor.kind
    if t.LESS <= kind <= t.NOT_EQUAL:
        at = cursor.advance()
        return Binary(at, kind, left, _shift_or_sum(cursor, parse_unary(cursor)))
    return left


def _shift_or_sum(cursor: Cursor, first: Expression) -> Expression:
    kind = cursor.kind
    if kind in (t.SHIFT_LEFT, t.SHIFT_RIGHT):
        return Binary(cursor.advance(), kind, first, parse_unary(cursor))
    left = _product(cursor, first)
    while True:
        kind = cursor.kind
        if kind in (t.PLUS, t.MINUS):
            at = cursor.advance()
        elif kind == t.MINUS_MINUS:
            kind = t.MINUS
            at = cursor.split(kind)
        else:
            return left
        left = Binary(at, kind, left, _product(cursor, parse_unary(cursor)))


def _product(cursor: Cursor, left: Expression) -> Expression:
    while t.STAR <= cursor.kind <= t.PERCENT:
        kind = cursor.kind
        left = Binary(cursor.advance(), kind, left, parse_unary(cursor))
    return left


def parse_unary(cursor: Cursor) -> Expression:
    kind = cursor.kind
    nesting = cursor.nesting
    node: Expression
    if kind == t.NAME:
        node = name = parse_name(cursor)
        if cursor.kind == t.OPEN_PAREN:
            node = Call(name, parse_list(cursor, t.CLOSE_PAREN))
    elif t.INTEGER <= kind <= t.FALSE:
        symbol = cursor.symbol()
        node = Literal(cursor.advance(), symbol)
    elif kind == t.OPEN_PAREN:
        cursor.deepen()
        cursor.advance()
        node = parse_expression(cursor)
        cursor.expect(t.CLOSE_PAREN)
        cursor.nesting = nesting
    elif kind in (t.MINUS, t.NOT, t.AND, t.STAR, t.TILDE):
        cursor.deepen()
        node = Unary(cursor.advance(), kind, parse_unary(cursor))
    elif kind == t.MINUS_MINUS:
        cursor.deepen()
        node = Unary(cursor.split(t.MINUS), t.MINUS, parse_unary(cursor))
    else:
        cursor.expected("an expression")
    while True:
        if cursor.kind == t.DOT:
            cursor.deepen()
            cursor.advance()
            if cursor.kind != t.NAME:
                cursor.expected("a member's name")
            symbol = cursor.symbol()
            node = Member(cursor.advance(), node, symbol)
        elif cursor.kind == t.OPEN_BRACKET:
            cursor.deepen()
            node = Index(cursor.advance(), node, parse_expression(cursor))
            cursor.expect(t.CLOSE_BRACKET)
        else:
            cursor.nesting = nesting
            return node


def parse_type(cursor: Cursor) -> Name:
    if cursor.kind != t.NAME:
        cursor.expected("a type")
    return parse_name(cursor)


def parse_name(cursor: Cursor) -> Name:
    symbol = cursor.symbol()
    at = cursor.advance()
    name = Name(at, cursor.names.resolve(at, symbol))
    if cursor.kind == t.OPEN_TEMPLATE:
        name.template = parse_list(cursor, t.CLOSE_TEMPLATE)
    return name


def parse_list(cursor: Cursor, closing: i64) -> list[Expression]:
    """Arguments or a template list, from the opening token to the closing one."""
    cursor.deepen()
    cursor.advance()
    items: list[Expression] = []
    if cursor.kind != t.CLOSE_PAREN or closing == t.CLOSE_TEMPLATE:
        items.append(parse_expression(cursor))
        while cursor.continues_list(closing):
            if len(items) == _LONGEST_LIST:
                text = f"SPIR-V allows no more than {_LONGEST_LIST:,} parts in a constructor"
                cursor.report.fatal(cursor.at(), text)
            items.append(parse_expression(cursor))
    cursor.advance()
    cursor.nesting -= 1
    return items
