"""GLSL's declarations, as they are written. Whether they make sense is for the checker."""

from __future__ import annotations

from typing import Final, final

from mypy_extensions import i64, mypyc_attr

from spirula.cfamily.tree import (
    NO_ATTRIBUTES,
    Attribute,
    Block,
    Dimension,
    Expression,
    Node,
    Statement,
)
from spirula.source.symbols import Symbol


@final
@mypyc_attr(acyclic=True)
class Qualifier(Node):
    """A keyword such as `flat`; or, `in_layout`, one entry of a `layout(...)`, in lower case."""

    def __init__(self, at: i64, name: str, in_layout: bool, value: Expression | None) -> None:
        self.at = at
        self.name = name
        self.in_layout = in_layout
        self.value = value


NO_QUALIFIERS: Final[list[Qualifier]] = []
"""Shared, and never changed."""


@final
@mypyc_attr(acyclic=True)
class Structure(Node):
    def __init__(self, at: i64, name: Symbol | None, members: list[Variables]) -> None:
        self.at = at
        self.name = name
        self.members = members


@final
@mypyc_attr(acyclic=True)
class Coopmat(Expression):
    """`coopmat<component, scope, rows, columns, use>`. As an expression it can only be called."""

    def __init__(self, at: i64, component: Symbol, parameters: list[Expression]) -> None:
        self.at = at
        self.component = component
        self.parameters = parameters


@final
@mypyc_attr(acyclic=True)
class TypeSpecifier(Node):
    """A type's `name`; or, where that is `struct` or `coopmat`, the `structure` spelt out here."""

    def __init__(
        self,
        at: i64,
        name: Symbol,
        structure: Structure | Coopmat | None,
        dimensions: list[Dimension],
    ) -> None:
        self.at = at
        self.name = name
        self.structure = structure
        self.dimensions = dimensions


@final
@mypyc_attr(acyclic=True)
class Declarator(Node):
    def __init__(
        self, at: i64, name: Symbol, dimensions: list[Dimension], initializer: Expression | None
    ) -> None:
        self.at = at
        self.name = name
        self.dimensions = dimensions
        self.initializer = initializer


@final
@mypyc_attr(acyclic=True)
class Variables(Statement):
    """Variables or members of one type. `struct S { ... };` has no declarators."""

    def __init__(
        self,
        at: i64,
        qualifiers: list[Qualifier],
        specifier: TypeSpecifier,
        declarators: list[Declarator],
    ) -> None:
        self.at = at
        self.qualifiers = qualifiers
        self.specifier = specifier
        self.declarators = declarators


@final
@mypyc_attr(acyclic=True)
class InterfaceBlock(Statement):
    def __init__(
        self,
        at: i64,
        qualifiers: list[Qualifier],
        name: Symbol,
        members: list[Variables],
        instance: Declarator | None,
    ) -> None:
        self.at = at
        self.qualifiers = qualifiers
        self.name = name
        self.members = members
        self.instance = instance


@final
@mypyc_attr(acyclic=True)
class Qualification(Statement):
    """Qualifiers with no type.

    Without names: `layout(local_size_x = 8) in;`. With them: `invariant gl_Position;`, or the
    forward declaration `layout(buffer_reference) buffer Node;`.
    """

    def __init__(self, at: i64, qualifiers: list[Qualifier], names: list[Declarator]) -> None:
        self.at = at
        self.qualifiers = qualifiers
        self.names = names


@final
@mypyc_attr(acyclic=True)
class DefaultPrecision(Statement):
    def __init__(self, at: i64, precision: str, specifier: TypeSpecifier) -> None:
        self.at = at
        self.precision = precision
        self.specifier = specifier


@final
@mypyc_attr(acyclic=True)
class Parameter(Node):
    def __init__(
        self,
        at: i64,
        qualifiers: list[Qualifier],
        specifier: TypeSpecifier,
        name: Symbol | None,
        dimensions: list[Dimension],
    ) -> None:
        self.at = at
        self.qualifiers = qualifiers
        self.specifier = specifier
        self.name = name
        self.dimensions = dimensions


@final
@mypyc_attr(acyclic=True)
class Function(Statement):
    """A definition, or with no `body` a prototype. `f(void)` has no parameters."""

    def __init__(
        self,
        at: i64,
        qualifiers: list[Qualifier],
        result: TypeSpecifier,
        name: Symbol,
        parameters: list[Parameter],
    ) -> None:
        self.at = at
        self.qualifiers = qualifiers
        self.result = result
        self.name = name
        self.parameters = parameters
        self.attributes: list[Attribute] = NO_ATTRIBUTES
        self.body: Block | None = None
        self.has_loop = False
