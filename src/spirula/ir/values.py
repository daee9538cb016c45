"""The IR: a structured tree of typed values.

A function's body is a `Block`, a plain list of instructions. `If`, `Loop` and `Switch` own their
blocks. A terminator (`op.effects & TERMINATES`) can only be a block's last instruction.

Front ends emit variables, loads and stores. The optimizer promotes them to `Phi` values, which the
jumps to the place where they are defined supply as their arguments:

    YIELD       ends a branch of an `If` (its `results`), or a case that falls through
                (the next case's `phis`)
    BREAK       the `results` of the innermost `Loop` or `Switch`
    CONTINUE    the `continuing_phis` of the innermost `Loop`
    REPEAT      ends `continuing`: the loop's `phis`, which start as its arguments
    REPEAT_IF   the same with a condition first, and the loop's `results` last

A block with no terminator takes its usual exit with no arguments: a branch or a case yields (the
last case breaks), a loop's body continues, `continuing` repeats, and a function returns.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, TypeAlias, final

from mypy_extensions import i32, i64, mypyc_attr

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
RETURNS_INSIDE: Final = 1 << 5
"""It has a `return` in a construct."""


@mypyc_attr(acyclic=True)
class Value:
    """Its numbers have 32 bits, since a large shader's time goes with the size of its values."""

    def __init__(self, type_: Type, known: i32 = AT_RUN_TIME) -> None:
        self.type = type_
        self.known = known
        self.flags: i32 = 0
        """`RELAXED`, `PRECISE` and `NON_UNIFORM`."""
        self.id: i32 = 0
        """The writer's."""
        self.mark: i32 = 0
        """The current pass's."""
        self.replacement: Value | None = None
        """What a pass wants its uses to refer to instead."""


POISONED: Final = Value(POISON)
"""The value of an expression that has been reported as wrong."""

_NO_PARTS: Final[list[Constant]] = []


@final
@mypyc_attr(acyclic=True)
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


@mypyc_attr(acyclic=True)
class Named(Value):
    """A value that the source declares."""

    def __init__(self, name: str, type_: Type, at: i64, known: i32 = AT_RUN_TIME) -> None:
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
@mypyc_attr(acyclic=True)
class Undefined(Value):
    """Any value of its type."""


@final
class Text(Value):
    """The format of a debug print."""

    def __init__(self, text: str) -> None:
        super().__init__(STRING)
        self.text = text


@final
@mypyc_attr(acyclic=True)
class Phi(Value):
    """A value that depends on the way by which control arrived."""


@final
@mypyc_attr(acyclic=True)
class Parameter(Named):
    def __init__(self, name: str, type_: Type, at: i64 = 0) -> None:
        super().__init__(name, type_, at)
        self.qualifiers: i64 = 0


@final
@mypyc_attr(acyclic=True)
class Local(Named):
    """A pointer to a variable of a function. It starts undefined."""

    def __init__(self, name: str, pointer: Pointer, at: i64 = 0) -> None:
        super().__init__(name, pointer, at)


@final
@mypyc_attr(acyclic=True)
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


ABSENT: Final = Value(VOID, NOW)
"""In place of an argument that an instruction does not have."""

NO_VALUES: Final[list[Value]] = []
"""Shared: replace it, never append to it."""


class Instruction(Value):
    """One operation. `literal` is the number that some take besides values: see `ops`.

    Three arguments are fields, since a list would double its size and triple its allocations.
    A jump, a call and a loop have all theirs in `rest`, where passes add and remove them.
    """

    def __init__(
        self, op: Op, type_: Type, first: Value, second: Value, literal: i64, at: i64
    ) -> None:
        super().__init__(type_)
        self.op = op
        self.first = first
        self.second = second
        self.third = ABSENT
        self.rest = NO_VALUES
        self.literal = literal
        self.at = at

    @property
    def args(self) -> list[Value]:
        """All its arguments, to be read. It makes a list, so hot code uses the fields."""
        if self.first is ABSENT:
            return self.rest
        if self.second is ABSENT:
            return [self.first]
        if self.third is ABSENT:
            return [self.first, self.second]
        return [self.first, self.second, self.third, *self.rest]

    @property
    def arity(self) -> i64:
        fields = i64(self.first is not ABSENT) + i64(self.second is not ABSENT)
        return fields + i64(self.third is not ABSENT) + len(self.rest)

    def arg(self, position: i64) -> Value:
        """Not for a jump, a call or a loop."""
        if position < 2:
            return self.first if position == 0 else self.second
        return self.third if position == 2 else self.rest[position - 3]

    def set_arg(self, position: i64, value: Value) -> None:
        """Replace an argument, or add the next."""
        if position == 0:
            self.first = value
        elif position == 1:
            self.second = value
        elif position == 2:
            self.third = value
        elif self.rest is NO_VALUES:
            self.rest = [value]
        elif position - 3 == len(self.rest):
            self.rest.append(value)
        else:
            self.rest[position - 3] = value


def operation(op: Op, type_: Type, args: list[Value], literal: i64 = 0, at: i64 = 0) -> Instruction:
    """An instruction with any number of arguments."""
    count: i64 = len(args)
    first = args[0] if count > 0 else ABSENT
    made = Instruction(op, type_, first, args[1] if count > 1 else ABSENT, literal, at)
    if count > 2:
        made.third = args[2]
        if count > 3:
            made.rest = args[3:]
    return made


def jump(op: Op, args: list[Value], at: i64) -> Instruction:
    """A terminator. It keeps `args`."""
    made = Instruction(op, VOID, ABSENT, ABSENT, 0, at)
    made.rest = args
    return made


Block: TypeAlias = list[Instruction]

NO_PHIS: Final[list[Phi]] = []
"""Shared: replace it, never append to it."""


@final
class Call(Instruction):
    def __init__(self, op: Op, function: Function, args: list[Value], at: i64) -> None:
        super().__init__(op, function.result, ABSENT, ABSENT, 0, at)
        self.rest = args
        self.function = function


@final
class If(Instruction):
    """`first` is the condition, `literal` SPIR-V's selection control."""

    def __init__(self, op: Op, condition: Value, at: i64) -> None:
        super().__init__(op, VOID, condition, ABSENT, 0, at)
        self.then: Block = []
        self.otherwise: Block = []
        self.results = NO_PHIS


@final
class Loop(Instruction):
    """`literal` is SPIR-V's loop control, and `hints` the numbers that go with it."""

    def __init__(self, op: Op, at: i64) -> None:
        super().__init__(op, VOID, ABSENT, ABSENT, 0, at)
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
    """`first` is the selector. The cases are in source order, and exactly one is the default."""

    def __init__(self, op: Op, selector: Value, at: i64) -> None:
        super().__init__(op, VOID, selector, ABSENT, 0, at)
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

    def drop_code(self) -> None:
        self.body.clear()
        self.locals.clear()
