"""The untyped tree of a WGSL module. `at` is the position of the token to point at.

Types are expressions here, as in the grammar: `array<f32, 4>` is a `Name` with a template list.
"""

from __future__ import annotations

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64, mypyc_attr

from spirula.source.symbols import Symbol
from spirula.wgsl.syntax.bindings import Binding

# The ways in which control can leave a statement. A set of them is its behaviour.
NEXT: Final[i64] = 1
BREAKS: Final[i64] = 2
CONTINUES: Final[i64] = 4
RETURNS: Final[i64] = 8


@mypyc_attr(acyclic=True)
class Expression:
    at: i64


@final
@mypyc_attr(acyclic=True)
class Literal(Expression):
    def __init__(self, at: i64, symbol: Symbol) -> None:
        self.at = at
        self.symbol = symbol


@final
@mypyc_attr(acyclic=True)
class Name(Expression):
    def __init__(self, at: i64, binding: Binding) -> None:
        self.at = at
        self.binding = binding
        self.template: list[Expression] | None = None

    @property
    def text(self) -> str:
        return self.binding.name


@final
@mypyc_attr(acyclic=True)
class Call(Expression):
    def __init__(self, callee: Name, arguments: list[Expression]) -> None:
        self.at = callee.at
        self.callee = callee
        self.arguments = arguments
        self.uniformity: i64 = 0
        """For a builtin, what the checker found that it needs and gives."""


@final
@mypyc_attr(acyclic=True)
class Index(Expression):
    def __init__(self, at: i64, base: Expression, index: Expression) -> None:
        self.at = at
        self.base = base
        self.index = index


@final
@mypyc_attr(acyclic=True)
class Member(Expression):
    """A member of a structure, or a swizzle."""

    def __init__(self, at: i64, base: Expression, name: Symbol) -> None:
        self.at = at
        self.base = base
        self.name = name


@final
@mypyc_attr(acyclic=True)
class Unary(Expression):
    def __init__(self, at: i64, operator: i64, operand: Expression) -> None:
        self.at = at
        self.operator = operator
        self.operand = operand


@final
class Binary(Expression):
    """`a + b + c` leans left to any depth, so walk it with `spine` and not by recursion."""

    def __init__(self, at: i64, operator: i64, left: Expression, right: Expression) -> None:
        self.at = at
        self.operator = operator
        self.left = left
        self.right = right

    def spine(self) -> list[Binary]:
        """The operations down the left side, in the order in which they are evaluated."""
        spine = [self]
        left = self.left
        while isinstance(left, Binary):
            spine.append(left)
            left = left.left
        spine.reverse()
        return spine


def mentions(expression: Expression, kind: i64) -> bool:
    """Whether one of its operands, at any depth, is a name with that kind of binding."""
    pending = [expression]
    while pending:
        node = pending.pop()
        if isinstance(node, Name) and node.binding.kind == kind:
            return True
        if isinstance(node, Binary):
            pending += [node.left, node.right]
        elif isinstance(node, Index):
            pending += [node.base, node.index]
        elif isinstance(node, Call):
            pending += node.arguments
        elif isinstance(node, Member):
            pending.append(node.base)
        elif isinstance(node, Unary):
            pending.append(node.operand)
    return False


@final
@mypyc_attr(acyclic=True)
class Word:
    """A name that means something only where it stands, such as `flat` or `f16` after `enable`."""

    def __init__(self, at: i64, text: str) -> None:
        self.at = at
        self.text = text


@final
@mypyc_attr(acyclic=True)
class Attribute:
    """The first of a list. It takes expressions as `arguments`, or else `words`."""

    def __init__(self, at: i64, name: str, places: i64) -> None:
        self.at = at
        self.name = name
        self.places = places
        """Where it may stand."""
        self.arguments = _NO_EXPRESSIONS
        self.words = _NO_WORDS
        self.next: Attribute | None = None


_NO_EXPRESSIONS: Final[list[Expression]] = []
_NO_WORDS: Final[list[Word]] = []


def find(attributes: Attribute | None, name: str) -> Attribute | None:
    while attributes is not None and attributes.name != name:
        attributes = attributes.next
    return attributes


@mypyc_attr(acyclic=True)
class Statement:
    at: i64
    behaviour: i64 = NEXT
    """Worked out by the checker."""


@mypyc_attr(acyclic=True)
class Declaration(Statement):
    name: str
    binding: Binding


@final
@mypyc_attr(acyclic=True)
class Variable(Declaration):
    """A `var`, `let`, `const` or `override`, or a parameter: its binding's kind says which."""

    def __init__(
        self,
        binding: Binding,
        attributes: Attribute | None,
        template: list[Expression] | None,
        type_: Name | None,
        initializer: Expression | None,
    ) -> None:
        self.at = binding.at
        self.name = binding.name
        self.binding = binding
        self.attributes = attributes
        self.template = template
        self.type = type_
        self.initializer = initializer


@final
@mypyc_attr(acyclic=True)
class Alias(Declaration):
    def __init__(self, binding: Binding, type_: Name) -> None:
        self.at = binding.at
        self.name = binding.name
        self.binding = binding
        self.type = type_


@final
@mypyc_attr(acyclic=True)
class Field:
    def __init__(self, at: i64, name: Symbol, attributes: Attribute | None, type_: Name) -> None:
        self.at = at
        self.name = name
        self.attributes = attributes
        self.type = type_


@final
@mypyc_attr(acyclic=True)
class Struct(Declaration):
    def __init__(self, binding: Binding, fields: list[Field]) -> None:
        self.at = binding.at
        self.name = binding.name
        self.binding = binding
        self.fields = fields


@final
@mypyc_attr(acyclic=True)
class Function(Declaration):
    def __init__(
        self,
        binding: Binding,
        attributes: Attribute | None,
        parameters: list[Variable],
        result: Field | None,
        body: Block,
    ) -> None:
        self.at = binding.at
        self.name = binding.name
        self.binding = binding
        self.attributes = attributes
        self.parameters = parameters
        self.result = result
        self.body = body


@final
@mypyc_attr(acyclic=True)
class Assertion(Statement):
    def __init__(self, at: i64, condition: Expression) -> None:
        self.at = at
        self.condition = condition


@final
@mypyc_attr(acyclic=True)
class Block(Statement):
    def __init__(self, at: i64, statements: list[Statement], end: i64) -> None:
        self.at = at
        self.statements = statements
        self.end = end


@final
@mypyc_attr(acyclic=True)
class Assignment(Statement):
    """`=`, a compound assignment (by its binary operator), or `++` or `--` with no value."""

    def __init__(
        self, at: i64, operator: i64, target: Expression, value: Expression | None
    ) -> None:
        self.at = at
        self.operator = operator
        self.target = target
        self.value = value


@final
@mypyc_attr(acyclic=True)
class Evaluation(Statement):
    """A call, or with `is_phony` the statement `_ = e`."""

    def __init__(self, at: i64, expression: Expression, is_phony: bool) -> None:
        self.at = at
        self.expression = expression
        self.is_phony = is_phony


@final
@mypyc_attr(acyclic=True)
class Arm:
    def __init__(self, condition: Expression, body: Block) -> None:
        self.at = condition.at
        self.condition = condition
        self.body = body


@final
@mypyc_attr(acyclic=True)
class If(Statement):
    def __init__(self, at: i64, arms: list[Arm], otherwise: Block | None) -> None:
        self.at = at
        self.arms = arms
        self.otherwise = otherwise


@final
@mypyc_attr(acyclic=True)
class Case:
    def __init__(self, at: i64, selectors: list[Expression], is_default: bool, body: Block) -> None:
        self.at = at
        self.selectors = selectors
        self.is_default = is_default
        self.body = body


@final
@mypyc_attr(acyclic=True)
class Switch(Statement):
    def __init__(self, at: i64, selector: Expression, cases: list[Case]) -> None:
        self.at = at
        self.selector = selector
        self.cases = cases


@final
@mypyc_attr(acyclic=True)
class Loop(Statement):
    """A `loop`, `while` or `for`. The update of a `for` is its continuing block."""

    def __init__(
        self,
        at: i64,
        initializer: Statement | None,
        condition: Expression | None,
        body: Block,
        continuing: Block | None,
        break_if: Expression | None,
    ) -> None:
        self.at = at
        self.initializer = initializer
        self.condition = condition
        self.body = body
        self.continuing = continuing
        self.break_if = break_if


@final
@mypyc_attr(acyclic=True)
class Jump(Statement):
    """`break`, `continue` or `discard`."""

    def __init__(self, at: i64, keyword: i64) -> None:
        self.at = at
        self.keyword = keyword


@final
@mypyc_attr(acyclic=True)
class Return(Statement):
    def __init__(self, at: i64, value: Expression | None) -> None:
        self.at = at
        self.value = value


@final
@mypyc_attr(acyclic=True)
class Directive:
    """`enable` or `requires`."""

    def __init__(self, at: i64, keyword: i64, names: list[Word]) -> None:
        self.at = at
        self.keyword = keyword
        self.names = names


@final
@mypyc_attr(acyclic=True)
class Filter:
    """A `diagnostic` directive or attribute: from `at` up to `end`, `rule` has `severity`."""

    def __init__(self, at: i64, severity: str, rule: str) -> None:
        self.at = at
        self.end: i64 = at
        self.severity = severity
        self.rule = rule


@final
class Unit:
    def __init__(self) -> None:
        self.directives: list[Directive] = []
        self.filters: list[Filter] = []
        self.declarations: list[Declaration] = []
        """Those that the checker keeps for another walk. Each comes after those that it uses."""
        self.assertions: list[Assertion] = []
        self.use_positions = vec[i64]()

    def position_of_use(self, user: Binding, used: Binding) -> i64:
        """Where one module-scope declaration first mentions another."""
        return self.use_positions[user.first_use + (user.uses or []).index(used)]
