"""The IR: a structured tree of typed values.

A function's body is a `Block`, a plain list of instructions. `If`, `Loop` and `Switch` own their
blocks. A terminator (`op.effects & TERMINATES`) can only be a block's last instruction.

Front ends emit variables, loads and stores. The optimizer promotes them to `Phi` values, which the
jumps to the place where they are defined supply as their arguments:

    YIELD       ends a branch of an `If` (its `results`), or a case that falls through
                (the next case's `phis`)
    BREAK       the `results` of the innermost `Loop` or `Switch`
    CONTINUE    the `continuing_phis` of the innermost `Loop`
    REPEAT      ends `continuing`: the loop's `phis`, which start as its `args`
    REPEAT_IF   the same with a condition first, and the loop's `results` last

A block with no terminator takes its usual exit with no arguments: a branch or a case yields (the
last case breaks), a loop's body continues, `continuing` repeats, and a function returns.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, TypeAlias, final

from mypy_extensions import i64

from spirula.ir.annotations import UNSET, Annotations
from spirula.ir.types import FLOAT, POISON, SCALAR, STRING, VOID, Pointer, Type

if TYPE_CHECKING:
    from spirula.ir.layout import Layout
    from spirula.ir.ops import Op

Number: TypeAlias = int | float

# When a value is known.
AT_RUN_TIME: Final = 0
WHEN_SPECIALIZED: Final = 1
NOW: Final = 2

NEVER: Final = 99
"""Later than every SPIR-V version."""

# Traits of a function, and of a module: what a pass may have to work on.
NEEDS_LEGALIZING: Final = 1 << 0
"""It keeps resources or pointers in variables, or has operands that must turn out constant."""
MUST_INLINE: Final = 1 << 1
"""SPIR-V cannot express its parameters or its result."""
USES_NON_UNIFORM: Final = 1 << 2
USES_PRECISE: Final = 1 << 3
USES_RELAXED: Final = 1 << 4


class Value:
    def __init__(self, type_: Type, known: i64 = AT_RUN_TIME) -> None:
        self.type = type_
        self.known = known
        self.flags: i64 = 0
        """`RELAXED`, `PRECISE` and `NON_UNIFORM`."""
        self.id: i64 = 0
        """The writer's."""
        self.mark: i64 = 0
        """The current pass's."""
        self.replacement: Value | None = None
        """What a pass wants its uses to refer to instead."""


POISONED: Final = Value(POISON)
"""The value of an expression that has been reported as wrong."""

_NO_PARTS: Final[list[Constant]] = []


@final
class Constant(Value):
    """A scalar's `number` (a `bool` is 0 or 1), or a composite's `parts`.

    A composite with no parts is all zeros, so that a huge array costs nothing.
    """

    def __init__(self, type_: Type, number: Number = 0, parts: list[Constant] = _NO_PARTS) -> None:
        super().__init__(type_, NOW)
        self.number = number
        self.parts = parts
        self.written = 0.0
        """A literal before it was rounded, if it was. Turned into a wider float, it is this."""

    @property
    def integer(self) -> int:
        return self.number if isinstance(self.number, int) else int(self.number)

    def part(self, index: i64) -> Constant:
        return self.parts[index] if self.parts else zero(self.type.part(index))


def zero(type_: Type) -> Constant:
    return Constant(type_, 0.0 if type_.kind == SCALAR and type_.family == FLOAT else 0)


class Named(Value):
    """A value that the source declares."""

    def __init__(self, name: str, type_: Type, at: i64, known: i64 = AT_RUN_TIME) -> None:
        super().__init__(type_, known)
        self.name = name
        self.at = at


@final
class SpecConstant(Named):
    """A scalar that the pipeline may set."""

    def __init__(self, name: str, spec_id: i64, default: Constant, at: i64 = 0) -> None:
        super().__init__(name, default.type, at, WHEN_SPECIALIZED)
        self.spec_id = spec_id
        self.default = default
        self.required = False
        """The source gives no default."""


@final
class SpecOperation(Value):
    """An operation on constants of which some are specialized. It belongs to no block."""

    def __init__(self, op: Op, type_: Type, args: list[Value], literal: i64, depth: i64) -> None:
        super().__init__(type_, WHEN_SPECIALIZED)
        self.op = op
        self.args = args
        self.literal = literal
        self.depth = depth
        self.since: i64 = NEVER
        """The first SPIR-V version that has it as a constant. Before that it is computed."""
        self.default: Constant | None = None
        """Its value when nothing is specialized, if that can be worked out."""


@final
class Undefined(Value):
    """Any value of its type."""


@final
class Text(Value):
    """The format of a debug print."""

    def __init__(self, text: str) -> None:
        super().__init__(STRING)
        self.text = text


@final
class Phi(Value):
    """A value that depends on the way by which control arrived."""


@final
class Parameter(Named):
    def __init__(self, name: str, type_: Type, at: i64 = 0) -> None:
        super().__init__(name, type_, at)
        self.qualifiers: i64 = 0


@final
class Local(Named):
    """A pointer to a variable of a function. It starts undefined."""

    def __init__(self, name: str, pointer: Pointer, at: i64 = 0) -> None:
        super().__init__(name, pointer, at)


@final
class Global(Named):
    """A pointer to a variable of the module.

    A buffer is a `Struct`, or arrays of one; its `layout` is that of the struct.
    """

    def __init__(self, name: str, type_: Type, storage: i64, at: i64 = 0) -> None:
        super().__init__(name, type_.pointer(storage), at)
        self.storage = storage
        self.annotations = Annotations()
        self.initializer: Value | None = None
        self.layout: Layout | None = None
        self.set: i64 = UNSET
        self.binding: i64 = UNSET
        self.attachment_index: i64 = UNSET
        self.counter: Global | None = None
        """To be named in a `CounterBuffer` decoration."""
        self.keep = False
        """Write it even if no code uses it."""
        self.source_layout: Layout | None = None
        """What the source declared, if a pass had to give the buffer another type."""


class Instruction(Value):
    """One operation. `literal` is the number that some take besides values: see `ops`."""

    def __init__(self, op: Op, type_: Type, args: list[Value], literal: i64, at: i64) -> None:
        super().__init__(type_)
        self.op = op
        self.args = args
        self.literal = literal
        self.at = at


Block: TypeAlias = list[Instruction]

NO_PHIS: Final[list[Phi]] = []
"""Shared: replace it, never append to it."""


@final
class Call(Instruction):
    def __init__(self, op: Op, function: Function, args: list[Value], at: i64) -> None:
        super().__init__(op, function.result, args, 0, at)
        self.function = function


@final
class If(Instruction):
    """`args` is the condition, `literal` SPIR-V's selection control."""

    def __init__(self, op: Op, condition: Value, at: i64) -> None:
        super().__init__(op, VOID, [condition], 0, at)
        self.then: Block = []
        self.otherwise: Block = []
        self.results = NO_PHIS


@final
class Loop(Instruction):
    """`literal` is SPIR-V's loop control, and `hints` the numbers that go with it."""

    def __init__(self, op: Op, at: i64) -> None:
        super().__init__(op, VOID, [], 0, at)
        self.body: Block = []
        self.continuing: Block = []
        self.hints: list[int] | None = None
        self.phis = NO_PHIS
        self.continuing_phis = NO_PHIS
        self.results = NO_PHIS


@final
class Case:
    """When the selector picks it, its `phis` are its `args`."""

    def __init__(self, values: list[int], is_default: bool = False) -> None:
        self.values = values
        self.is_default = is_default
        self.body: Block = []
        self.phis = NO_PHIS
        self.args: list[Value] = []


@final
class Switch(Instruction):
    """`args` is the selector. The cases are in source order, and exactly one is the default."""

    def __init__(self, op: Op, selector: Value, at: i64) -> None:
        super().__init__(op, VOID, [selector], 0, at)
        self.cases: list[Case] = []
        self.results = NO_PHIS


@final
class Function:
    def __init__(self, name: str, result: Type, at: i64 = 0) -> None:
        self.name = name
        self.result = result
        self.at = at
        self.parameters: list[Parameter] = []
        self.locals: list[Local] = []
        self.body: Block = []
        self.traits: i64 = 0
        self.control: i64 = 0
        """SPIR-V's function control, such as `DontInline`."""
        self.id: i64 = 0
        self.mark: i64 = 0
