"""Simplifies the making and taking apart of composites, by tracing each part to its origin.

vec2(a, b).y              b
v.zyx.zy                  v.xy
vec3(v.x, v.y, w.x)       one shuffle of v and w
vec4(vec2(a, b), c, d)    vec4(a, b, c, d)
S(s.first, s.second)      s
"""

from __future__ import annotations

from typing import Final

from mypy_extensions import i64

from spirula.ir import folding, ops
from spirula.ir.ops import Op
from spirula.ir.types import HAS_COLLAPSED, SCALAR, VECTOR, Type
from spirula.ir.values import Constant, Instruction, Undefined, Value
from spirula.passes.rewrite.emitter import Emitter

_ITSELF: Final = -1
_LONGEST_TRACE: Final = 16
_IN_ORDER: Final = 0x3210


def extract(emit: Emitter, whole: Value, index: i64, flags: i64 = 0) -> Value:
    origin, index = trace(whole, index)
    if index == _ITSELF:
        return origin
    return emit.numbered(ops.EXTRACT, origin.type.part(index), [origin], index, flags)


def compose(
    emit: Emitter, op: Op, type_: Type, args: list[Value], literal: i64 = 0, flags: i64 = 0
) -> Value:
    """`CONSTRUCT`, `INSERT` or `SHUFFLE`."""
    simpler: Value | None = None
    if isinstance(args[0], Constant):
        simpler = folded(op, type_, args, literal)
    if simpler is None and type_.kind == VECTOR:
        if _is_worth_tracing(args) and not type_.traits & HAS_COLLAPSED:
            simpler = _gathered(emit, op, type_, args, literal, flags)
    elif simpler is None and op is ops.CONSTRUCT:
        simpler = _taken_apart(type_, args)
    return emit.numbered(op, type_, args, literal, flags) if simpler is None else simpler


def folded(op: Op, type_: Type, args: list[Value], literal: i64) -> Constant | None:
    constants: list[Constant] = []
    for arg in args:
        if not isinstance(arg, Constant):
            return None
        constants.append(arg)
    return folding.fold(op, type_, constants, literal)


def trace(whole: Value, index: i64) -> tuple[Value, i64]:
    """The part with `_ITSELF`, or else the earliest composite that has it, and its index there."""
    steps: i64 = 0
    while isinstance(whole, Instruction) and steps < _LONGEST_TRACE:
        op = whole.op
        if op is not ops.CONSTRUCT and op is not ops.INSERT and op is not ops.SHUFFLE:
            return whole, index
        whole, index = _argument_with(op, whole.type, whole.args, whole.literal, index)
        if index == _ITSELF:
            return whole, index
        steps += 1
    if isinstance(whole, Constant):
        return whole.part(index), _ITSELF
    if isinstance(whole, Undefined):
        return Undefined(whole.type.part(index)), _ITSELF
    return whole, index


def _argument_with(
    op: Op, type_: Type, args: list[Value], literal: i64, index: i64
) -> tuple[Value, i64]:
    """One step of `trace`."""
    if op is ops.INSERT:
        if literal == index:
            return args[0], _ITSELF
        return args[1], index
    if type_.kind != VECTOR:
        return args[index], _ITSELF
    if op is ops.SHUFFLE:
        index = literal >> 4 * index & 15
    position: i64 = 0
    while index >= args[position].type.count:
        index -= args[position].type.count
        position += 1
    if args[position].type.kind == SCALAR:
        return args[position], _ITSELF
    return args[position], index


def _is_worth_tracing(args: list[Value]) -> bool:
    for arg in args:
        if isinstance(arg, Instruction):
            if arg.op.form == ops.COMPOSITE:
                return True
        elif arg.type.kind == VECTOR and isinstance(arg, (Constant, Undefined)):
            return True
    return False


def _gathered(
    emit: Emitter, op: Op, type_: Type, args: list[Value], literal: i64, flags: i64
) -> Value | None:
    """The vector as a shuffle of one or two others, or as scalars that are already at hand."""
    scalars: list[Value] = []
    vectors: list[Value] = []
    can_shuffle = True
    code: i64 = 0
    for position in range(type_.count):
        origin, index = _argument_with(op, type_, args, literal, position)
        if index != _ITSELF:
            origin, index = trace(origin, index)
        if index == _ITSELF:
            scalars.append(origin)
            if isinstance(origin, Instruction) and origin.op is ops.EXTRACT:
                index = origin.literal
                origin = origin.args[0]
        if index == _ITSELF or origin.type.kind != VECTOR or origin.type.count == 1:
            can_shuffle = False
        elif not vectors:
            vectors.append(origin)
        elif origin is not vectors[0]:
            index += vectors[0].type.count
            if len(vectors) == 1:
                vectors.append(origin)
            can_shuffle = can_shuffle and origin is vectors[1]
        code |= (index & 15) << 4 * position
    if can_shuffle:
        if vectors[0].type is type_ and code == _IN_ORDER & ((1 << 4 * type_.count) - 1):
            return vectors[0]
        return emit.numbered(ops.SHUFFLE, type_, vectors, code, flags)
    if len(scalars) < type_.count:
        return None
    constant = folded(ops.CONSTRUCT, type_, scalars, 0)
    return emit.numbered(ops.CONSTRUCT, type_, scalars, 0, flags) if constant is None else constant


def _taken_apart(type_: Type, parts: list[Value]) -> Value | None:
    """The one value that all the parts come from, each from its own place."""
    whole: Value | None = None
    for position, part in enumerate(parts):
        if not isinstance(part, Instruction) or part.op is not ops.EXTRACT:
            return None
        if part.literal != position or (position > 0 and part.args[0] is not whole):
            return None
        whole = part.args[0]
    return whole if whole is not None and whole.type is type_ else None
