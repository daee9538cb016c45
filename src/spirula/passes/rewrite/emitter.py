"""Where new instructions go. It numbers values, so that none is computed twice.

Each new value's `mark` is a serial number. That identifies it in hashes, and tells whether it was
made before or after the start of a construct.
"""

from __future__ import annotations

import math
from typing import Final, final

from mypy_extensions import i32, i64

from spirula.ir import codes
from spirula.ir.ops import Op
from spirula.ir.types import MATRIX, SCALAR, Type
from spirula.ir.values import (
    ABSENT,
    Block,
    Constant,
    Instruction,
    Local,
    Phi,
    SpecConstant,
    Value,
    jump,
    operation,
)
from spirula.passes.rewrite.available import Available

_HASH_MASK: Final = (1 << 40) - 1
_HASH_FACTOR: Final = 1_000_003


@final
class Emitter:
    def __init__(self, first_serial: i32) -> None:
        self.block: Block = []
        self.locals: list[Local] = []
        self.at: i64 = 0
        self.serial = first_serial
        self.available = Available()

    def next_serial(self) -> i32:
        self.serial += 1
        return self.serial

    def add(self, instruction: Instruction) -> Instruction:
        instruction.mark = self.next_serial()
        self.block.append(instruction)
        return instruction

    def emit(self, instruction: Instruction) -> Instruction:
        instruction.at = self.at
        return self.add(instruction)

    def jump(self, op: Op, args: list[Value]) -> list[Value]:
        """Gives its arguments, so that more can be added."""
        self.add(jump(op, args, self.at))
        return args

    def numbered(self, new: Instruction) -> Value:
        """An operation that depends on its arguments alone: an earlier one, if there is one."""
        hash_ = (
            new.op.index + (new.literal << 10) + (new.type.index << 30) + i64(new.flags)
        ) & _HASH_MASK
        hash_ = mix(hash_, new.first)
        if new.second is not ABSENT:
            hash_ = mix(mix(hash_, new.second), new.third)
            for arg in new.rest:
                hash_ = mix(hash_, arg)
        known = self.available.recall(hash_)
        if known is not None and _are_alike(known, new):
            return known
        self.available.remember(hash_, self.emit(new))
        return new

    def phi(self, type_: Type) -> Phi:
        phi = Phi(type_)
        phi.mark = self.next_serial()
        return phi

    def local(self, name: str, type_: Type, at: i64) -> Local:
        variable = Local(name, type_.pointer(codes.STORAGE_FUNCTION), at)
        variable.mark = -self.next_serial()  # It is there from the function's start.
        self.locals.append(variable)
        return variable


def draft(
    op: Op, type_: Type, first: Value, second: Value = ABSENT, literal: i64 = 0, flags: i32 = 0
) -> Instruction:
    """An instruction that is in no block yet, and that may turn out not to be needed."""
    instruction = Instruction(op, type_, first, second, literal, 0)
    instruction.flags = flags
    return instruction


def draft_of(op: Op, type_: Type, args: list[Value], flags: i32 = 0) -> Instruction:
    instruction = operation(op, type_, args)
    instruction.flags = flags
    return instruction


def mix(hash_: i64, value: Value) -> i64:
    if isinstance(value, Constant):
        key = _hash_constant(value)
    else:
        key = value.spec_id if isinstance(value, SpecConstant) else i64(value.mark) << 1
    return (hash_ * _HASH_FACTOR + key) & _HASH_MASK


def _hash_constant(constant: Constant) -> i64:
    if constant.type.kind == SCALAR:
        number = constant.number
        if isinstance(number, float):
            return i64(int(number * 65536.0)) << 1 | 1 if -1e9 < number < 1e9 else 1
        return i64(number & 0xFFFF_FFFF) << 1 | 1
    hash_: i64 = 0
    if constant.type.kind <= MATRIX:
        for part in constant.parts:
            hash_ = mix(hash_, part)
    return hash_


def is_same(a: Value, b: Value) -> bool:
    """Whether they are one value, or equal constants."""
    if a is b:
        return True
    if not isinstance(a, Constant) or not isinstance(b, Constant) or a.type is not b.type:
        return False
    if a.type.kind == SCALAR:
        return a.number == b.number and (a.number != 0 or is_negative(a) == is_negative(b))
    if a.type.kind > MATRIX or len(a.parts) != len(b.parts):
        return False
    for position, part in enumerate(a.parts):
        if not is_same(part, b.parts[position]):
            return False
    return True


def is_negative(scalar: Constant) -> bool:
    """Minus zero is."""
    return math.copysign(1.0, float(scalar.number)) < 0.0


def _are_alike(a: Instruction, b: Instruction) -> bool:
    if a.op is not b.op or a.type is not b.type or a.literal != b.literal or a.flags != b.flags:
        return False
    count = a.arity
    if count != b.arity:
        return False
    for position in range(count):
        if not is_same(a.arg(position), b.arg(position)):
            return False
    return True
