"""Control flow that every language has: `&&`, `||`, `?:` and chains of `else if`."""

from __future__ import annotations

from typing import Final, final

from mypy_extensions import i64

from spirula.ir import codes, ops
from spirula.ir.builder import Builder, storage_of
from spirula.ir.ops import Op
from spirula.ir.types import BOOL, FLOAT, REFERENCE, VECTOR, VOID
from spirula.ir.values import Block, Constant, Instruction, Local, Value

_MOST_SPECULATED: Final = 8
_DEEPEST_CHAIN: Final = 64


def short_circuit(build: Builder, op: Op, left: Value, block: Block, right: Value) -> Value:
    """`left && right` for `ops.AND`, or `||` for `ops.OR`. `right` was built in `block`."""
    if can_speculate(block):
        build.block += block
        return build.binary(op, left, right)
    settled = build.boolean(op is ops.OR)
    if op is ops.AND:
        return choose(build, left, block, right, [], settled)
    return choose(build, left, [], settled, block, right)


def choose(
    build: Builder, condition: Value, then: Block, a: Value, otherwise: Block, b: Value
) -> Value:
    """`condition ? a : b`, where each side was built in a block of its own. They may be void."""
    if isinstance(condition, Constant):
        build.block += then if condition.number else otherwise
        return a if condition.number else b
    if a.type.kind <= VECTOR and can_speculate(then) and can_speculate(otherwise):
        build.block += then
        build.block += otherwise
        return build.select(condition, a, b)
    branch = build.if_(condition)
    branch.then = then
    branch.otherwise = otherwise
    return a if a.type is VOID else build.join(branch, a, b)


def can_speculate(block: Block) -> bool:
    """Whether a block is cheap, and harmless to run when the source would not."""
    if len(block) > _MOST_SPECULATED:
        return False
    for instruction in block:
        op = instruction.op
        if op is ops.ACCESS:
            if instruction.first.type.kind == REFERENCE or not _is_fixed_path(instruction):
                return False
        elif op is ops.LOAD:
            if storage_of(instruction.first) not in _QUIET_STORAGE:
                return False
        elif op.form != ops.COMPOSITE and (op.fold is None or _can_trap(instruction)):
            return False
    return True


_QUIET_STORAGE: Final = (
    codes.STORAGE_FUNCTION,
    codes.STORAGE_PRIVATE,
    codes.STORAGE_INPUT,
    codes.STORAGE_PUSH_CONSTANT,
)
"""Memory that is always there, and that no other invocation writes."""


def _is_fixed_path(access: Instruction) -> bool:
    for position in range(1, access.arity):
        if not isinstance(access.arg(position), Constant):
            return False
    return True


def _can_trap(instruction: Instruction) -> bool:
    op = instruction.op
    divides = op is ops.DIVIDE or op is ops.REMAINDER or op is ops.MODULO
    return divides and instruction.type.family != FLOAT


@final
class IfChain:
    """Builds `if ... else if ... else` with no recursion, and with bounded nesting.

    For each arm: build its condition, call `arm`, build its body, call `next`. Then build the final
    `else`, and call `close`. SPIR-V and the stack both limit nesting, so a very long chain goes on
    beside itself, behind a flag that says that no arm has been taken.
    """

    def __init__(self, build: Builder, depth: i64) -> None:
        """`depth` is about how deeply the chain itself is nested."""
        self._build = build
        self._outer = build.block
        self._otherwise = build.block
        self._arms_left: i64 = max(_DEEPEST_CHAIN - depth, 2)
        self._arms_in_a_run = self._arms_left
        self._start: i64 = len(build.block)
        self._pending: Local | None = None

    def arm(self, condition: Value, control: i64 = 0) -> None:
        build = self._build
        branch = build.if_(condition)
        branch.literal = control
        build.around_arm = build.block
        build.block = build.arm = branch.then
        self._otherwise = branch.otherwise

    def next(self) -> None:
        self._build.block = self._otherwise
        self._arms_left -= 1
        if self._arms_left == 0:
            self._start_run()

    def close(self) -> None:
        self._build.block = self._outer

    def _start_run(self) -> None:
        build = self._build
        if self._pending is None:
            self._pending = build.local("", BOOL)
            reset = Instruction(ops.STORE, VOID, self._pending, build.boolean(False), 0, build.at)
            self._outer.insert(self._start, reset)
        build.store(self._pending, build.boolean(True))
        build.block = self._outer
        build.block = build.if_(build.load(self._pending)).then
        build.store(self._pending, build.boolean(False))
        self._arms_left = self._arms_in_a_run
