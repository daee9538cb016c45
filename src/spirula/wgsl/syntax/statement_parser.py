"""Parses statements, keeping the scopes of local names as it goes."""

from __future__ import annotations

from typing import Final, final

from mypy_extensions import i64

from spirula.source.files import NOWHERE
from spirula.wgsl.syntax import bindings
from spirula.wgsl.syntax import tokens as t
from spirula.wgsl.syntax.attribute_parser import (
    ON_STATEMENT,
    close_filters,
    parse_attributes,
    placed,
)
from spirula.wgsl.syntax.cursor import Cursor, UnparsableError
from spirula.wgsl.syntax.expression_parser import (
    parse_expression,
    parse_list,
    parse_type,
    parse_unary,
)
from spirula.wgsl.syntax.tree import (
    Arm,
    Assertion,
    Assignment,
    Attribute,
    Block,
    Call,
    Case,
    Evaluation,
    Expression,
    If,
    Jump,
    Loop,
    Return,
    Statement,
    Switch,
    Variable,
)

_STATEMENTS_AT_ONCE: Final = 128
_NEVER: Final = 1 << 60
_MISPLACED: Final[dict[int, str]] = {
    t.CONTINUING: "'continuing' must be the last statement of a 'loop'",
    t.OVERRIDE: "an 'override' must be at module scope",
}


def parse_variable(cursor: Cursor, attributes: Attribute | None) -> Variable:
    """A `var`, `let`, `const` or `override`, up to its semicolon."""
    keyword = cursor.kind
    cursor.advance()
    template = None
    if keyword == t.VAR and cursor.kind == t.OPEN_TEMPLATE:
        template = parse_list(cursor, t.CLOSE_TEMPLATE)
    at = cursor.at()
    symbol = cursor.name()
    type_ = parse_type(cursor) if cursor.accept(t.COLON) else None
    initializer = None
    if cursor.kind == t.ASSIGN or keyword in (t.LET, t.CONST):
        cursor.expect(t.ASSIGN)
        initializer = parse_expression(cursor)
    elif type_ is None:
        cursor.expected("a type or an initializer")
    if keyword in (t.VAR, t.LET):
        kind = bindings.VAR if keyword == t.VAR else bindings.LET
    else:
        kind = bindings.CONST if keyword == t.CONST else bindings.OVERRIDE
    if cursor.nesting > 0:
        binding = cursor.names.declare_local(at, symbol, kind)
    else:
        binding = cursor.names.declare_global(at, symbol, kind)
    return Variable(binding, attributes, template, type_, initializer)


def parse_assertion(cursor: Cursor) -> Assertion:
    return Assertion(cursor.advance(), parse_expression(cursor))


@final
class Body:
    """A function's, which is parsed some statements at a time. It closes the scope that is open."""

    def __init__(self, cursor: Cursor, first_filter: i64) -> None:
        """The function's own filters start at `first_filter`."""
        self._opening = _Opening(cursor)
        self._opening.first_filter = first_filter
        self.block = Block(self._opening.at, [], NOWHERE)

    def read_on(self, cursor: Cursor) -> bool:
        """Says whether it has come to its end."""
        statements = self.block.statements
        if not _fill(cursor, statements, t.END, len(statements) + _STATEMENTS_AT_ONCE):
            return False
        self.block.end = self._opening.close(cursor)
        cursor.scopes.leave()
        return True


@final
class _Opening:
    """An opening brace, with the attributes before it."""

    def __init__(self, cursor: Cursor) -> None:
        self.first_filter: i64 = len(cursor.unit.filters)
        placed(cursor, parse_attributes(cursor), ON_STATEMENT)
        self.last_filter: i64 = len(cursor.unit.filters)
        cursor.deepen()
        self.at = cursor.expect(t.OPEN_BRACE)

    def close(self, cursor: Cursor) -> i64:
        """Gives the position of the closing brace."""
        close_filters(cursor, self.first_filter, self.last_filter)
        cursor.nesting -= 1
        return cursor.expect(t.CLOSE_BRACE)


def _block(cursor: Cursor) -> Block:
    cursor.scopes.enter()
    opening = _Opening(cursor)
    block = Block(opening.at, _statements(cursor, t.END), opening.close(cursor))
    cursor.scopes.leave()
    return block


def _statements(cursor: Cursor, stop: i64) -> list[Statement]:
    """Up to a closing brace or, as `stop` says, `continuing` or `break if`."""
    statements: list[Statement] = []
    _fill(cursor, statements, stop, _NEVER)
    return statements


def _fill(cursor: Cursor, statements: list[Statement], stop: i64, most: i64) -> bool:
    """Add `_statements` until there are `most`. Says whether they have come to their end."""
    nesting, depth = cursor.nesting, cursor.scopes.depth
    while len(statements) < most:
        kind = cursor.kind
        if kind in (t.CLOSE_BRACE, t.END):
            return True
        if kind == stop and (kind != t.BREAK or cursor.next_kind() == t.IF):
            return True
        start = cursor.index
        if kind == t.SEMICOLON:
            cursor.advance()
            continue
        try:
            statements.append(_statement(cursor))
        except UnparsableError:
            cursor.nesting = nesting
            cursor.names.leave_to(depth)
            cursor.recover(start, t.SEMICOLON)
    return False


def _statement(cursor: Cursor) -> Statement:
    kind = cursor.kind
    statement: Statement
    if kind == t.NAME:
        statement = _update(cursor)
    elif kind in (t.LET, t.VAR, t.CONST):
        statement = parse_variable(cursor, None)
    elif kind in (t.IF, t.FOR, t.WHILE, t.LOOP, t.SWITCH, t.OPEN_BRACE):
        return _compound(cursor)
    elif kind == t.RETURN:
        at = cursor.advance()
        statement = Return(at, None if cursor.kind == t.SEMICOLON else parse_expression(cursor))
    elif kind in (t.BREAK, t.CONTINUE, t.DISCARD):
        statement = Jump(cursor.advance(), kind)
        if kind == t.BREAK and cursor.kind == t.IF:
            cursor.fail(statement.at, "'break if' must be the last statement of 'continuing'")
        if kind == t.CONTINUE and cursor.first_continue == NOWHERE:
            cursor.first_continue = statement.at
    elif kind == t.CONST_ASSERT:
        statement = parse_assertion(cursor)
    elif kind == t.AT:
        return _attributed(cursor)
    elif kind in _MISPLACED:
        cursor.fail(cursor.at(), _MISPLACED[kind])
    else:
        statement = _update(cursor)
    cursor.expect(t.SEMICOLON)
    return statement


def _attributed(cursor: Cursor) -> Statement:
    first = len(cursor.unit.filters)
    placed(cursor, parse_attributes(cursor), ON_STATEMENT)
    last = len(cursor.unit.filters)
    statement = _compound(cursor)
    close_filters(cursor, first, last)
    return statement


def _compound(cursor: Cursor) -> Statement:
    kind = cursor.kind
    if kind == t.IF:
        return _if(cursor)
    if kind == t.SWITCH:
        return _switch(cursor)
    if kind == t.OPEN_BRACE:
        return _block(cursor)
    if kind not in (t.FOR, t.WHILE, t.LOOP):
        cursor.expected("a block, 'if', 'switch' or a loop after attributes")
    outer_continue = cursor.first_continue
    cursor.first_continue = NOWHERE
    cursor.scopes.enter()
    at = cursor.advance()
    if kind == t.WHILE:
        loop = Loop(at, None, parse_expression(cursor), _block(cursor), None, None)
    else:
        loop = _for(cursor, at) if kind == t.FOR else _loop(cursor, at)
    cursor.scopes.leave()
    cursor.first_continue = outer_continue
    return loop


def _update(cursor: Cursor) -> Statement:
    """An assignment, an increment or a call."""
    first = cursor.kind
    if first == t.UNDERSCORE:
        at = cursor.advance()
        cursor.expect(t.ASSIGN)
        return Evaluation(at, parse_expression(cursor), True)
    if first not in (t.NAME, t.STAR, t.AND, t.OPEN_PAREN):
        cursor.expected("a statement")
    target = parse_unary(cursor)
    kind = cursor.kind
    if kind == t.ASSIGN or kind >= t.COMPOUND:
        return Assignment(cursor.advance(), kind & ~t.COMPOUND, target, parse_expression(cursor))
    if kind in (t.PLUS_PLUS, t.MINUS_MINUS):
        operator = t.PLUS if kind == t.PLUS_PLUS else t.MINUS
        return Assignment(cursor.advance(), operator, target, None)
    if first != t.NAME or not isinstance(target, Call):
        cursor.expected("'='")
    return Evaluation(target.at, target, False)


def _if(cursor: Cursor) -> If:
    at = cursor.advance()
    arms = [Arm(parse_expression(cursor), _block(cursor))]
    while cursor.accept(t.ELSE):
        if not cursor.accept(t.IF):
            return If(at, arms, _block(cursor))
        arms.append(Arm(parse_expression(cursor), _block(cursor)))
    return If(at, arms, None)


def _switch(cursor: Cursor) -> Switch:
    at = cursor.advance()
    selector = parse_expression(cursor)
    opening = _Opening(cursor)
    cases: list[Case] = []
    defaults: list[i64] = []
    while cursor.kind != t.CLOSE_BRACE:
        cases.append(_case(cursor, defaults))
    opening.close(cursor)
    if len(defaults) > 1:
        error = cursor.report.error(defaults[1], "a 'switch' can have only one 'default'")
        error.note(defaults[0], "the first is here")
    return Switch(at, selector, cases)


def _case(cursor: Cursor, defaults: list[i64]) -> Case:
    at = cursor.at()
    earlier = len(defaults)
    selectors: list[Expression] = []
    is_list = cursor.accept(t.CASE)
    if not is_list and cursor.kind != t.DEFAULT:
        cursor.expected("'case' or 'default'")
    while True:
        if cursor.kind == t.DEFAULT:
            defaults.append(cursor.advance())
        else:
            selectors.append(parse_expression(cursor))
        if not (is_list and cursor.accept(t.COMMA)) or cursor.kind in (t.COLON, t.OPEN_BRACE, t.AT):
            break
    cursor.accept(t.COLON)
    return Case(at, selectors, len(defaults) > earlier, _block(cursor))


def _for(cursor: Cursor, at: i64) -> Loop:
    cursor.expect(t.OPEN_PAREN)
    initializer: Statement | None = None
    if cursor.kind in (t.VAR, t.LET, t.CONST):
        initializer = parse_variable(cursor, None)
    elif cursor.kind != t.SEMICOLON:
        initializer = _update(cursor)
    cursor.expect(t.SEMICOLON)
    condition = None if cursor.kind == t.SEMICOLON else parse_expression(cursor)
    cursor.expect(t.SEMICOLON)
    continuing = None
    if cursor.kind != t.CLOSE_PAREN:
        continuing = Block(cursor.at(), [_update(cursor)], cursor.at())
    cursor.expect(t.CLOSE_PAREN)
    return Loop(at, initializer, condition, _block(cursor), continuing, None)


def _loop(cursor: Cursor, at: i64) -> Loop:
    opening = _Opening(cursor)
    statements = _statements(cursor, t.CONTINUING)
    continuing: Block | None = None
    break_if: Expression | None = None
    if cursor.accept(t.CONTINUING):
        first_continue = cursor.first_continue
        cursor.scopes.enter()
        inner = _Opening(cursor)
        updates = _statements(cursor, t.BREAK)
        if cursor.accept(t.BREAK):
            break_at = cursor.advance()
            break_if = parse_expression(cursor)
            cursor.expect(t.SEMICOLON)
            if cursor.kind != t.CLOSE_BRACE:
                cursor.fail(break_at, "'break if' must be the last statement of 'continuing'")
        continuing = Block(inner.at, updates, inner.close(cursor))
        cursor.scopes.leave()
        if first_continue != NOWHERE:
            _check_skipped_declarations(cursor, first_continue, continuing)
    body = Block(opening.at, statements, opening.close(cursor))
    return Loop(at, None, None, body, continuing, break_if)


def _check_skipped_declarations(cursor: Cursor, jump: i64, continuing: Block) -> None:
    for binding in cursor.names.declared_after(jump):
        if binding.last_use > continuing.at:
            name = binding.name
            text = f"'continue' skips the declaration of '{name}', which 'continuing' uses"
            cursor.report.error(jump, text).note(binding.last_use, "used here")
