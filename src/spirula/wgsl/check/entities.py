"""What names and expressions stand for, besides the core's types, values and places."""

from __future__ import annotations

from typing import Final, final

from mypy_extensions import i64

from spirula.front.places import MemoryPlace
from spirula.ir.annotations import UNSET
from spirula.ir.types import Member, Struct, Type
from spirula.ir.values import Function, Value
from spirula.options import stages
from spirula.wgsl.types import PointerType

# Sets of stages.
VERTEX: Final[i64] = 1
FRAGMENT: Final[i64] = 2
COMPUTE: Final[i64] = 4
ANY_STAGE: Final[i64] = VERTEX | FRAGMENT | COMPUTE
STAGE_BITS: Final[dict[str, int]] = {
    stages.VERTEX: VERTEX,
    stages.FRAGMENT: FRAGMENT,
    stages.COMPUTE: COMPUTE,
}

TEMPORARY: Final[i64] = 1 << 30
"""A qualifier of a place that is no reference, but only holds a value so that it can be indexed."""


@final
class Address(Value):
    """A pointer. WGSL cannot choose or store one, so it is always a known place."""

    def __init__(self, type_: PointerType, place: MemoryPlace) -> None:
        super().__init__(type_)
        self.place = place


@final
class Port:
    """What the attributes of a parameter, a result or a member say about a stage's interface."""

    def __init__(self, at: i64) -> None:
        self.at = at
        self.builtin = ""
        self.mode: i64 = UNSET
        """The execution mode that the builtin's second argument asks for."""
        self.location: i64 = UNSET
        self.blend_source: i64 = UNSET
        self.qualifiers: i64 = 0

    def slot(self) -> int:
        """Its location and its source of blending, as one bit."""
        return 1 << int(2 * self.location + max(self.blend_source, 0))


@final
class Record(Struct):
    """A structure that the module declares."""

    def __init__(self, name: str, members: list[Member], ports: list[Port | None], at: i64) -> None:
        self.ports = ports
        super().__init__(name, members, at)


@final
class Restriction:
    """Something in a function that only some stages may do."""

    def __init__(self, at: i64, what: str, allowed: i64) -> None:
        self.at = at
        self.what = what
        self.allowed = allowed


@final
class Signature:
    """What an entry point takes and gives. A structure has no port: its members have."""

    def __init__(self, stage: str) -> None:
        self.stage = stage
        self.inputs: list[Port | None] = []
        self.output: Port | None = None
        self.workgroup_size: list[Value] = []
        self.varying: list[int] = []
        """For each input, the scopes within which it may differ between invocations."""


@final
class Routine:
    """A function that the module declares."""

    def __init__(self, function: Function, result: Type) -> None:
        self.function = function
        self.result = result
        self.parameters: list[Type] = []
        self.must_use = False
        self.signature: Signature | None = None
        """Only an entry point has one."""
        self.restrictions: list[Restriction] = []
        self.uniform_at: i64 = 0
        """The scopes at which it, or something that it calls, needs uniformity."""
        self.reads_lanes = False

    def restrict(self, at: i64, what: str, allowed: i64) -> None:
        for restriction in self.restrictions:
            if restriction.allowed == allowed:
                return
        self.restrictions.append(Restriction(at, what, allowed))
