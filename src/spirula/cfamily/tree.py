"""The untyped tree of expressions and statements. Each language adds its declarations.

`at` is the position to blame: an operator's, a member's or a callee's name, else the first token.
An `op` is a kind from `tokens`. No tree is deeper than a few times `limits.NESTING`, so a walk
may recurse: what is flat in the source is a list here.
"""

from __future__ import annotations

from typing import Final, final

from mypy_extensions import i64, mypyc_attr

from spirula.source.symbols import Symbol


@mypyc_attr(acyclic=True)
class Node:
    at: i64


@mypyc_attr(acyclic=True)
class Expression(Node):
    pass


@mypyc_attr(acyclic=True)
class Statement(Node):
    pass


@final
@mypyc_attr(acyclic=True)
class Name(Expression):
    def __init__(self, at: i64, symbol: Symbol) -> None:
        self.at = at
        self.symbol = symbol


@final
@mypyc_attr(acyclic=True)
class IntegerLiteral(Expression):
    """`value` is below 2**64. `suffix` is in lower case, and one that the language has."""

    def __init__(self, at: i64, value: int, suffix: str, decimal: bool) -> None:
        self.at = at
        self.value = value
        self.suffix = suffix
        self.decimal = decimal


@final
@mypyc_attr(acyclic=True)
class FloatLiteral(Expression):
    """`value` is the nearest double, not yet rounded to the literal's type."""

    def __init__(self, at: i64, value: float, suffix: str) -> None:
        self.at = at
        self.value = value
        self.suffix = suffix


@final
@mypyc_attr(acyclic=True)
class BoolLiteral(Expression):
    def __init__(self, at: i64, value: bool) -> None:
        self.at = at
        self.value = value


@final
@mypyc_attr(acyclic=True)
class StringLiteral(Expression):
    """`value` has its escapes resolved."""

    def __init__(self, at: i64, value: str) -> None:
        self.at = at
        self.value = value


@final
@mypyc_attr(acyclic=True)
class Unary(Expression):
    """`+`, `-`, `!` or `~`."""

    def __init__(self, at: i64, op: i64, operand: Expression) -> None:
        self.at = at
        self.op = op
        self.operand = operand


@final
@mypyc_attr(acyclic=True)
class Increment(Expression):
    """`++` or `--`, whose `op` is PLUS or MINUS."""

    def __init__(self, at: i64, op: i64, operand: Expression, postfix: bool) -> None:
        self.at = at
        self.op = op
        self.operand = operand
        self.postfix = postfix


@final
@mypyc_attr(acyclic=True)
class Step(Node):
    """One more operator, whose left operand is the result so far."""

    def __init__(self, at: i64, op: i64, right: Expression) -> None:
        self.at = at
        self.op = op
        self.right = right


@final
@mypyc_attr(acyclic=True)
class Binary(Expression):
    """`left op right`, and then each of `steps`: `a * b + c - d` is one node with two steps."""

    def __init__(self, at: i64, op: i64, left: Expression, right: Expression) -> None:
        self.at = at
        self.op = op
        self.left = left
        self.right = right
        self.steps: list[Step] | None = None


@final
@mypyc_attr(acyclic=True)
class Assignment(Expression):
    """`op` is ASSIGN, or the operator that a compound assignment applies: PLUS for `+=`."""

    def __init__(self, at: i64, op: i64, target: Expression, value: Expression) -> None:
        self.at = at
        self.op = op
        self.target = target
        self.value = value


@final
@mypyc_attr(acyclic=True)
class Conditional(Expression):
    def __init__(
        self, at: i64, condition: Expression, if_true: Expression, if_false: Expression
    ) -> None:
        self.at = at
        self.condition = condition
        self.if_true = if_true
        self.if_false = if_false


@final
@mypyc_attr(acyclic=True)
class Comma(Expression):
    def __init__(self, at: i64, operands: list[Expression]) -> None:
        self.at = at
        self.operands = operands


@final
@mypyc_attr(acyclic=True)
class Member(Expression):
    def __init__(self, at: i64, base: Expression, name: Symbol) -> None:
        self.at = at
        self.base = base
        self.name = name


@final
@mypyc_attr(acyclic=True)
class Index(Expression):
    """With no `index` it is `base[]`, which is right only in an array's constructor."""

    def __init__(self, at: i64, base: Expression, index: Expression | None) -> None:
        self.at = at
        self.base = base
        self.index = index


@final
@mypyc_attr(acyclic=True)
class Call(Expression):
    """The callee is a `Name`, a `Member` for a method, or an `Index` as in `float[2](a, b)`."""

    def __init__(self, at: i64, callee: Expression, arguments: list[Expression]) -> None:
        self.at = at
        self.callee = callee
        self.arguments = arguments


@final
@mypyc_attr(acyclic=True)
class InitializerList(Expression):
    def __init__(self, at: i64, items: list[Expression]) -> None:
        self.at = at
        self.items = items


@final
@mypyc_attr(acyclic=True)
class DeclaredCondition(Expression):
    """The condition of `while (bool more = next())`: a declaration, then the variable's value."""

    def __init__(self, at: i64, declaration: Statement, variable: Name) -> None:
        self.at = at
        self.declaration = declaration
        self.variable = variable


@final
@mypyc_attr(acyclic=True)
class Dimension(Node):
    """`[size]`, or `[]`."""

    def __init__(self, at: i64, size: Expression | None) -> None:
        self.at = at
        self.size = size


NO_DIMENSIONS: Final[list[Dimension]] = []
"""Shared, and never changed."""


@final
@mypyc_attr(acyclic=True)
class Attribute(Node):
    """`name` holds any scope, as in `vk::binding`."""

    def __init__(self, at: i64, name: str, arguments: list[Expression]) -> None:
        self.at = at
        self.name = name
        self.arguments = arguments


NO_ATTRIBUTES: Final[list[Attribute]] = []
"""Shared, and never changed."""


@final
@mypyc_attr(acyclic=True)
class ExpressionStatement(Statement):
    def __init__(self, at: i64, expression: Expression) -> None:
        self.at = at
        self.expression = expression


@final
@mypyc_attr(acyclic=True)
class Block(Statement):
    """`end` is the position of the closing brace. A lone `;` is an empty block."""

    def __init__(self, at: i64, statements: list[Statement], end: i64) -> None:
        self.at = at
        self.statements = statements
        self.end = end


@final
@mypyc_attr(acyclic=True)
class Arm(Node):
    def __init__(self, at: i64, condition: Expression, body: Statement) -> None:
        self.at = at
        self.condition = condition
        self.body = body


@final
@mypyc_attr(acyclic=True)
class If(Statement):
    """An `if` and each `else if` are arms."""

    def __init__(
        self, at: i64, arms: list[Arm], otherwise: Statement | None, attributes: list[Attribute]
    ) -> None:
        self.at = at
        self.arms = arms
        self.otherwise = otherwise
        self.attributes = attributes


@final
@mypyc_attr(acyclic=True)
class Loop(Statement):
    """`for`, `while`, or `do`, which alone is not `tests_first`."""

    def __init__(
        self,
        at: i64,
        start: Statement | None,
        condition: Expression | None,
        step: Expression | None,
        body: Statement,
        tests_first: bool,
        attributes: list[Attribute],
    ) -> None:
        self.at = at
        self.start = start
        self.condition = condition
        self.step = step
        self.body = body
        self.tests_first = tests_first
        self.attributes = attributes


@final
@mypyc_attr(acyclic=True)
class Case(Statement):
    """One label, none for `default`, and the statements up to the next.

    In inner braces a label is a statement of its own, and holds no others.
    """

    def __init__(self, at: i64, label: Expression | None) -> None:
        self.at = at
        self.label = label
        self.statements: list[Statement] = []


@final
@mypyc_attr(acyclic=True)
class Switch(Statement):
    """`preamble` is what stands before the first label."""

    def __init__(self, at: i64, selector: Expression, attributes: list[Attribute]) -> None:
        self.at = at
        self.selector = selector
        self.preamble: list[Statement] = []
        self.cases: list[Case] = []
        self.attributes = attributes


@final
@mypyc_attr(acyclic=True)
class Return(Statement):
    def __init__(self, at: i64, value: Expression | None) -> None:
        self.at = at
        self.value = value


@final
@mypyc_attr(acyclic=True)
class Jump(Statement):
    """`kind` is BREAK, CONTINUE, DISCARD, or JUMP for a `word` of the language's own."""

    def __init__(self, at: i64, kind: i64, word: str) -> None:
        self.at = at
        self.kind = kind
        self.word = word


@final
@mypyc_attr(acyclic=True)
class Directive(Statement):
    """A `#version`, `#extension` or `#pragma`, before the first statement that it governs."""

    def __init__(self, at: i64, name: str, words: list[str]) -> None:
        self.at = at
        self.name = name
        self.words = words


@final
@mypyc_attr(acyclic=True)
class Skipped(Statement):
    """Text with a syntax error, which is reported. It may have declared any of `names`."""

    def __init__(self, at: i64, names: list[Symbol]) -> None:
        self.at = at
        self.names = names
