"""Spreads `precise` and relaxed precision from variables to the operations that they concern."""

from __future__ import annotations

from typing import Final, final

from mypy_extensions import i32, i64

from spirula.ir import ops
from spirula.ir.annotations import PRECISE, RELAXED
from spirula.ir.device_ops import COMBINE, QUERY_LEVEL_SIZE, QUERY_SIZE
from spirula.ir.module import Module
from spirula.ir.traversal import blocks_of, children, root_of
from spirula.ir.types import BOOLEAN, HAS_OPAQUE, MATRIX, POINTER, Struct, Type
from spirula.ir.values import (
    AT_RUN_TIME,
    Block,
    Call,
    Constant,
    Global,
    If,
    Instruction,
    Parameter,
    Value,
)

_ALWAYS_FULL_PRECISION: Final = frozenset(
    [
        *(ops.BITCAST, ops.LDEXP, ops.REVERSE_BITS, ops.ARRAY_LENGTH),
        *(ops.PACK_SNORM_4X8, ops.PACK_UNORM_4X8, ops.PACK_HALF_2X16),
        *(ops.PACK_SNORM_2X16, ops.PACK_UNORM_2X16, ops.UNPACK_SNORM_2X16, ops.UNPACK_UNORM_2X16),
        *(QUERY_SIZE, QUERY_LEVEL_SIZE),
    ]
)


def spread_precise(module: Module) -> None:
    """Backwards, as far as any value flows: in `t = a * b; precise x = t + c` both are precise."""
    flow = _Sources()
    for function in module.functions:
        for block in blocks_of(function):
            for instruction in block:
                flow.record(instruction, function)
    flow.mark_precise()


@final
class _Sources:
    """What flows into each variable, parameter, phi and function's result."""

    def __init__(self) -> None:
        self._sources: dict[object, list[Value]] = {}
        self._precise: list[object] = []

    def record(self, instruction: Instruction, function: object) -> None:
        op, args = instruction.op, instruction.args
        if instruction.flags & PRECISE:
            self._precise.append(instruction)
        if op is ops.STORE:
            self._add(root_of(args[0]), args[1])
            if _qualifiers(args[0]) & PRECISE or _has_precise_member(args[1].type):
                self._precise.append(args[1])
        elif op is ops.RETURN and args:
            self._add(function, args[0])
        elif isinstance(instruction, Call):
            for position, parameter in enumerate(instruction.function.parameters):
                self._bind(parameter, args[position])
        elif isinstance(instruction, If):
            for arm in children(instruction):
                if arm and arm[-1].op is ops.YIELD:
                    for position, phi in enumerate(instruction.results):
                        self._add(phi, arm[-1].args[position])

    def _bind(self, parameter: Parameter, arg: Value) -> None:
        self._add(parameter, arg)
        if arg.type.kind == POINTER:
            self._add(root_of(arg), parameter)
        if _qualifiers(arg) & PRECISE if arg.type.kind == POINTER else parameter.flags & PRECISE:
            self._precise.append(parameter)

    def _add(self, target: object, source: Value) -> None:
        self._sources.setdefault(target, []).append(source)

    def mark_precise(self) -> None:
        seen: set[object] = set()
        pending = self._precise
        while pending:
            item = pending.pop()
            if item in seen:
                continue
            seen.add(item)
            pending.extend(self._sources.get(item, []))
            if isinstance(item, Call):
                pending.append(item.function)
            elif isinstance(item, Instruction):
                if item.op.form == ops.MEMORY:
                    pending.append(item.first)
                else:
                    item.flags |= PRECISE
                    pending.extend(item.args)


def _has_precise_member(type_: Type) -> bool:
    if isinstance(type_, Struct):
        for member in type_.members:
            if member.annotations is not None and member.annotations.qualifiers & PRECISE:
                return True
    return False


def spread_relaxed(module: Module) -> None:
    """Forwards, by ESSL's rule: an operation has the highest precision among its operands."""
    for function in module.functions:
        _relax(function.body)


def _relax(block: Block) -> None:
    for instruction in block:
        op, type_ = instruction.op, instruction.type
        if op.form == ops.CONTROL:
            for child in children(instruction):
                _relax(child)
        elif op is ops.LOAD:
            if _has_precision(type_) or type_.traits & HAS_OPAQUE:
                instruction.flags |= i32(_qualifiers(instruction.first) & RELAXED)
        elif op in _ALWAYS_FULL_PRECISION or op.form == ops.ATOMIC:
            continue
        elif op.form == ops.TEXEL or op is COMBINE:
            if _has_precision(type_) or type_.traits & HAS_OPAQUE:
                instruction.flags |= instruction.first.flags & RELAXED
        elif _has_precision(type_) and _are_relaxed(instruction.args):
            instruction.flags |= RELAXED


def _has_precision(type_: Type) -> bool:
    return type_.kind <= MATRIX and type_.width == 32 and type_.family != BOOLEAN


def _are_relaxed(args: list[Value]) -> bool:
    """Constants and bools have no precision of their own."""
    found = False
    for arg in args:
        if arg.known == AT_RUN_TIME and arg.type.family != BOOLEAN:
            if not arg.flags & RELAXED:
                return False
            found = True
    return found


def _qualifiers(pointer: Value) -> i64:
    """Those of a pointer's variable, and of each member on the way."""
    if isinstance(pointer, Global):
        return i64(pointer.flags) | pointer.annotations.qualifiers
    if not isinstance(pointer, Instruction) or pointer.op is not ops.ACCESS:
        return i64(pointer.flags)
    qualifiers = _qualifiers(pointer.first)
    type_ = pointer.first.type.element
    for index in pointer.args[1:]:
        number = index.integer if isinstance(index, Constant) else 0
        if isinstance(type_, Struct) and (annotations := type_.members[number].annotations):
            qualifiers |= annotations.qualifiers
        type_ = type_.part(number)
    return qualifiers
