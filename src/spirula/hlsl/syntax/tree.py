"""HLSL's declarations, and the expressions that it adds to the shared ones."""

from __future__ import annotations

from typing import Final, final

from mypy_extensions import i64, mypyc_attr

from spirula.cfamily.tree import (
    NO_ATTRIBUTES,
    NO_DIMENSIONS,
    Attribute,
    Block,
    Expression,
    Node,
    Statement,
)
from spirula.source.symbols import Symbol


@final
@mypyc_attr(acyclic=True)
class Path(Expression):
    """`scope::symbol<arguments>`. Each argument is a `TypeName` or an expression."""

    def __init__(self, at: i64, scope: Path | None, symbol: Symbol) -> None:
        self.at = at
        self.scope = scope
        self.symbol = symbol
        self.arguments: list[Expression] | None = None
        self.is_global = False
        """It starts with `::`."""


@final
@mypyc_attr(acyclic=True)
class TypeName(Expression):
    """A type's `path`, or the `definition` of one, with the `modifiers` around it."""

    def __init__(self, at: i64, modifiers: i64, path: Path) -> None:
        self.at = at
        self.modifiers = modifiers
        self.path = path
        self.definition: Statement | None = None
        self.dimensions = NO_DIMENSIONS
        self.attributes: list[Attribute] = NO_ATTRIBUTES
        """Those that stand among the modifiers. `layout(a = 1)` is `[[vk::a(1)]]`."""


@final
@mypyc_attr(acyclic=True)
class Cast(Expression):
    def __init__(self, at: i64, type_name: TypeName, operand: Expression) -> None:
        self.at = at
        self.type_name = type_name
        self.operand = operand


@final
@mypyc_attr(acyclic=True)
class SizeOf(Expression):
    def __init__(self, at: i64, operand: Expression) -> None:
        self.at = at
        self.operand = operand


@final
@mypyc_attr(acyclic=True)
class PathMember(Expression):
    """`base.Load<T>`, or `base.Parent::name`."""

    def __init__(self, at: i64, base: Expression, path: Path) -> None:
        self.at = at
        self.base = base
        self.path = path


@final
@mypyc_attr(acyclic=True)
class Register(Node):
    """`register(t3, space1)`. With only a space, `letter` is empty."""

    def __init__(self, at: i64) -> None:
        self.at = at
        self.letter = ""
        self.number = 0
        self.profile = ""
        self.space: int | None = None


@final
@mypyc_attr(acyclic=True)
class Suffixes(Node):
    """All that may follow a declared name after a colon."""

    def __init__(self, at: i64) -> None:
        self.at = at
        self.semantic = ""
        self.register: Register | None = None
        self.packed_offset: int | None = None
        """In bytes."""
        self.bits: Expression | None = None
        """A bit field's width. A lone name may be that or a semantic, and is both here."""
        self.attributes: list[Attribute] = NO_ATTRIBUTES


NO_SUFFIXES: Final = Suffixes(0)
"""Shared, and never changed."""


@final
@mypyc_attr(acyclic=True)
class Declarator(Node):
    """The name has a `path` in `int S::n = 1;`, and where it specializes a template."""

    def __init__(self, at: i64, name: Symbol) -> None:
        self.at = at
        self.name = name
        self.path: Path | None = None
        self.dimensions = NO_DIMENSIONS
        self.suffixes: Suffixes | None = None
        self.initializer: Expression | None = None


@final
@mypyc_attr(acyclic=True)
class Variables(Statement):
    """Variables, fields or, if `is_typedef`, aliases. `struct S { ... };` has no declarators."""

    def __init__(self, at: i64, attributes: list[Attribute], type_name: TypeName) -> None:
        self.at = at
        self.attributes = attributes
        self.type_name = type_name
        self.declarators: list[Declarator] = []
        self.is_typedef = False
        self.starts_loop = False


@final
@mypyc_attr(acyclic=True)
class Parameter(Node):
    """Its default is the declarator's initializer. One with no name has the empty symbol."""

    def __init__(
        self, at: i64, attributes: list[Attribute], type_name: TypeName, declarator: Declarator
    ) -> None:
        self.at = at
        self.attributes = attributes
        self.type_name = type_name
        self.declarator = declarator


@final
@mypyc_attr(acyclic=True)
class Function(Statement):
    """An operator's name is `operator+` and so on; that of a conversion is `operator`."""

    def __init__(self, at: i64, attributes: list[Attribute], result: TypeName, path: Path) -> None:
        self.at = at
        self.attributes = attributes
        self.result = result
        self.path = path
        self.parameters: list[Parameter] = []
        self.suffixes: Suffixes | None = None
        self.is_const = False
        self.has_loop = False
        self.body: Block | None = None


@final
@mypyc_attr(acyclic=True)
class Structure(Statement):
    """With no `members` it only announces the name. A specialization's `path` has arguments."""

    def __init__(self, at: i64, path: Path) -> None:
        self.at = at
        self.path = path
        self.bases: list[Path] = []
        self.members: list[Statement] | None = None
        self.is_interface = False


@final
@mypyc_attr(acyclic=True)
class TypeOf(Statement):
    """`__decltype(operand)`, as the definition of a type."""

    def __init__(self, at: i64, operand: Expression) -> None:
        self.at = at
        self.operand = operand


@final
@mypyc_attr(acyclic=True)
class Enumeration(Statement):
    def __init__(self, at: i64, name: Symbol, is_scoped: bool) -> None:
        self.at = at
        self.name = name
        self.is_scoped = is_scoped
        self.underlying: TypeName | None = None
        self.enumerators: list[Declarator] = []


@final
@mypyc_attr(acyclic=True)
class ConstantBlock(Statement):
    """A `cbuffer` or a `tbuffer`."""

    def __init__(
        self, at: i64, attributes: list[Attribute], name: Symbol, is_texture: bool
    ) -> None:
        self.at = at
        self.attributes = attributes
        self.name = name
        self.is_texture = is_texture
        self.modifiers: i64 = 0
        self.suffixes: Suffixes | None = None
        self.members: list[Statement] = []


@final
@mypyc_attr(acyclic=True)
class Namespace(Statement):
    def __init__(self, at: i64, name: Symbol, members: list[Statement]) -> None:
        self.at = at
        self.name = name
        self.members = members


@final
@mypyc_attr(acyclic=True)
class Using(Statement):
    """`using namespace path;`, or `using path;`."""

    def __init__(self, at: i64, path: Path, is_namespace: bool) -> None:
        self.at = at
        self.path = path
        self.is_namespace = is_namespace


@final
@mypyc_attr(acyclic=True)
class StaticAssert(Statement):
    def __init__(self, at: i64, arguments: list[Expression]) -> None:
        self.at = at
        self.arguments = arguments


@final
@mypyc_attr(acyclic=True)
class TemplateParameter(Node):
    """It stands for a value of `type_name`, or with none for a type."""

    def __init__(self, at: i64, name: Symbol, type_name: TypeName | None) -> None:
        self.at = at
        self.name = name
        self.type_name = type_name
        self.default: Expression | None = None


@final
@mypyc_attr(acyclic=True)
class Template(Statement):
    def __init__(self, at: i64, parameters: list[TemplateParameter], subject: Statement) -> None:
        self.at = at
        self.parameters = parameters
        self.subject = subject
