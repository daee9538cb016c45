"""What a name can stand for in HLSL, besides a value, a `Space` and a `Field`."""

from __future__ import annotations

from typing import Final, final

from mypy_extensions import i64

from spirula.front.overloads import Signature
from spirula.front.scopes import TypeMeaning
from spirula.hlsl.syntax import tree
from spirula.hlsl.types import Argument, Record, Space
from spirula.ir.types import Type
from spirula.ir.values import Block, Function, Global
from spirula.source.symbols import Meaning


@final
class Alias(TypeMeaning):
    """A type's name. A `typedef` brings its `modifiers`, an enumeration its `space`."""

    def __init__(self, at: i64, type_: Type, modifiers: i64 = 0) -> None:
        super().__init__(at, type_)
        self.modifiers = modifiers
        self.space: Space | None = type_.space if isinstance(type_, Record) else None


@final
class BuiltinTemplate(Meaning):
    def __init__(self, name: str) -> None:
        super().__init__(0)
        self.name = name


@final
class Template(Meaning):
    """Of a struct, an alias, a variable or a function."""

    def __init__(self, node: tree.Template, name: str, space: Space) -> None:
        super().__init__(node.at)
        self.node = node
        self.name = name
        self.space = space
        self.parameters = node.parameters
        """With the defaults, which an earlier declaration may have given."""
        self.instances: dict[tuple[object, ...], Meaning] = {}
        self.routines: dict[tuple[object, ...], Routine | None] = {}
        """Of a function: None where the arguments make no signature."""
        self.specializations: list[tree.Template] = []
        self.outside: list[tree.Template] = []
        """Members that are defined outside the struct."""
        self.records: list[Record] = []


@final
class Need:
    """Why a function cannot serve every stage. It is a fault only if an entry point reaches it."""

    def __init__(self, at: i64, text: str, stages: list[str], wants_derivatives: bool) -> None:
        self.at = at
        self.text = text
        self.stages = stages
        self.wants_derivatives = wants_derivatives
        self.block: Block | None = None
        """If given, it is no fault where a constant condition keeps this block from running."""


@final
class Shadow:
    """A function takes a part of a parameter for a pixel shader's input, to interpolate it.

    Each caller puts a pointer to that input in `variable`.
    """

    def __init__(
        self, at: i64, position: int, path: list[int], per_vertex: bool, variable: Global
    ) -> None:
        self.at = at
        self.position = position
        self.path = path
        self.per_vertex = per_vertex
        self.variable = variable


NO_ARGUMENTS: Final[list[Argument]] = []


@final
class Routine(Signature):
    """A function of the source."""

    def __init__(
        self,
        node: tree.Function,
        space: Space,
        parameters: list[Type],
        modes: list[int],
        result: Type,
    ) -> None:
        super().__init__(parameters, modes, result)
        self.node = node
        """The definition, once there is one."""
        self.first_node = node
        self.space = space
        self.name = node.path.symbol.name
        self.function = Function(self.name, result, node.at)
        self.modifiers: list[int] = []
        """Of each parameter."""
        self.owner: Record | None = None
        """Of a method that is not static."""
        self.is_queued = False
        self.is_called = False
        self.is_bound_to_mesh = False
        """Some parameters are a mesh shader's own outputs or payload, and are not passed."""
        self.instance_depth: i64 = 0
        self.arguments = NO_ARGUMENTS
        self.shadows: list[Shadow] = []


@final
class Functions(Meaning):
    """All the functions of one name in one scope."""

    def __init__(self, at: i64, name: str) -> None:
        super().__init__(at)
        self.name = name
        self.routines: list[Routine] = []
        self.templates: list[Template] = []
        self.takes_places = False
        """Some may write to an argument."""
        self.shares_intrinsic_name = False
        """A call may mean the intrinsic instead."""
