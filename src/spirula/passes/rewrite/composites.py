"""Simplifies the making and taking apart of composites, by tracing each part to its origin.

vec2(a, b).y              b
v.zyx.zy                  v.xy
vec3(v.x, v.y, w.x)       one shuffle of v and w
vec4(vec2(a, b), c, d)    vec4(a, b, c, d)
S(s.first, s.second)      s
"""

from __future__ import annotations

from typing import Final

from mypy_extensions import i32, i64

from spirula.ir import folding, ops
from spirula.ir.types import HAS_COLLAPSED, SCALAR, VECTOR
from spirula.ir.values import ABSENT, NOW, Constant, Instruction, Undefined, Value
from spirula.passes.rewrite.emitter import Emitter, draft, draft_of

_ITSELF: Final = -1
_LONGEST_TRACE: Final = 16
_IN_ORDER: Final = 0x3210


def extract(emit: Emitter, whole: Value, index: i64, flags: i32 = 0) -> Value:
    origin, index = trace(whole, index)
    if index == _ITSELF:
        return origin
    return emit.numbered(draft(ops.EXTRACT, origin.type.part(index), origin, ABSENT, index, flags))


def compose(emit: Emitter, new: Instruction) -> Value:
    """The result of a `draft` of a `CONSTRUCT`, an `INSERT` or a `SHUFFLE`."""
    simpler: Value | None = folded(new)
    if simpler is None and new.type.kind == VECTOR:
        if _is_worth_tracing(new) and not new.type.traits & HAS_COLLAPSED:
            simpler = _gathered(emit, new)
    elif simpler is None and new.op is ops.CONSTRUCT:
        simpler = _taken_apart(new)
    return emit.numbered(new) if simpler is None else simpler


def folded(new: Instruction) -> Constant | None:
    if new.first.known != NOW or new.second.known != NOW:
        return None
    constants: list[Constant] = []
    for position in range(new.arity):
        arg = new.arg(position)
        if not isinstance(arg, Constant):
            return None
        constants.append(arg)
    return folding.fold(new.op, new.type, constants, new.literal)


def trace(whole: Value, index: i64) -> tuple[Value, i64]:
    """The part with `_ITSELF`, or else the earliest composite that has it, and its index there."""
    steps: i64 = 0
    while isinstance(whole, Instruction) and steps < _LONGEST_TRACE:
        op = whole.op
        if op is not ops.CONSTRUCT and op is not ops.INSERT and op is not ops.SHUFFLE:
            return whole, index
        whole, index = _argument_with(whole, index)
        if index == _ITSELF:
            return whole, index
        steps += 1
    if isinstance(whole, Constant):
        return whole.part(index), _ITSELF
    if isinstance(whole, Undefined):
        return Undefined(whole.type.part(index)), _ITSELF
    return whole, index


def _argument_with(whole: Instruction, index: i64) -> tuple[Value, i64]:
    """One step of `trace`."""
    if whole.op is ops.INSERT:
        if whole.literal == index:
            return whole.first, _ITSELF
        return whole.second, index
    if whole.type.kind != VECTOR:
        return whole.arg(index), _ITSELF
    if whole.op is ops.SHUFFLE:
        index = whole.literal >> 4 * index & 15
    position: i64 = 0
    arg = whole.first
    while index >= arg.type.count:
        index -= arg.type.count
        position += 1
        arg = whole.arg(position)
    if arg.type.kind == SCALAR:
        return arg, _ITSELF
    return arg, index


def _is_worth_tracing(new: Instruction) -> bool:
    for position in range(new.arity):
        arg = new.arg(position)
        if isinstance(arg, (Constant, Undefined)):
            if arg.type.kind == VECTOR:
                return True
        elif isinstance(arg, Instruction) and arg.op.form == ops.COMPOSITE:
            return True
    return False


def _gathered(emit: Emitter, new: Instruction) -> Value | None:
    """The vector as a shuffle of one or two others, or as scalars that are already at hand."""
    type_ = new.type
    scalars: list[Value] = []
    left = right = ABSENT
    can_shuffle = True
    code: i64 = 0
    for position in range(type_.count):
        origin, index = _argument_with(new, position)
        if index != _ITSELF:
            origin, index = trace(origin, index)
        if index == _ITSELF:
            scalars.append(origin)
            if isinstance(origin, Instruction) and origin.op is ops.EXTRACT:
                index = origin.literal
                origin = origin.first
        if index == _ITSELF or origin.type.kind != VECTOR or origin.type.count == 1:
            can_shuffle = False
        elif left is ABSENT:
            left = origin
        elif origin is not left:
            index += left.type.count
            if right is ABSENT:
                right = origin
            can_shuffle = can_shuffle and origin is right
        code |= (index & 15) << 4 * position
    if can_shuffle:
        if left.type is type_ and code == _IN_ORDER & ((1 << 4 * type_.count) - 1):
            return left
        return emit.numbered(draft(ops.SHUFFLE, type_, left, right, code, new.flags))
    if len(scalars) < type_.count:
        return None
    gathered = draft_of(ops.CONSTRUCT, type_, scalars, new.flags)
    return folded(gathered) or emit.numbered(gathered)


def _taken_apart(new: Instruction) -> Value | None:
    """The one value that all the parts come from, each from its own place."""
    whole: Value | None = None
    for position in range(new.arity):
        part = new.arg(position)
        if not isinstance(part, Instruction) or part.op is not ops.EXTRACT:
            return None
        if part.literal != position or (position > 0 and part.first is not whole):
            return None
        whole = part.first
    return whole if whole is not None and whole.type is new.type else None
