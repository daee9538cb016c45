"""Folds and simplifies operations that depend on their arguments alone.

Every rule holds for NaN, the infinities and minus zero too. So `x * 1.0` is `x`, but `x * 0.0`,
`x + 0.0` and `!(x < y)` stay as they are.
"""

from __future__ import annotations

import math
from typing import Final

from mypy_extensions import i64

from spirula.ir import device_ops, folding, ops
from spirula.ir.annotations import NON_UNIFORM
from spirula.ir.ops import Op
from spirula.ir.types import (
    BOOL,
    BOOLEAN,
    FLOAT,
    HAS_SMALL,
    MATRIX,
    SCALAR,
    UNSIGNED,
    Type,
    with_scalar,
)
from spirula.ir.values import ABSENT, Constant, Instruction, Undefined, Value, zero
from spirula.passes.rewrite.composites import compose, extract, folded
from spirula.passes.rewrite.emitter import Emitter, draft, draft_of, is_negative, is_same

# What a constant is in every component.
_OTHER: Final = 0
_ZERO: Final = 1
_ONE: Final = 2
_ALL_BITS: Final = 4
_TRUE: Final = _ONE | _ALL_BITS

# The laws of an operation.
_COMMUTES: Final = 1 << 0
_ASSOCIATES: Final = 1 << 1
_IDEMPOTENT: Final = 1 << 2
"""`x op x` is `x`."""
_CANCELS: Final = 1 << 3
"""`x op x` is zero."""
_UNDOES_ITSELF: Final = 1 << 4
_MONOID: Final = _COMMUTES | _ASSOCIATES


class _Laws:
    def __init__(self, laws: i64 = 0, neutral: i64 = _OTHER, absorbing: i64 = _OTHER) -> None:
        self.laws = laws
        self.neutral = neutral
        """`x op neutral` is `x`."""
        self.absorbing = absorbing
        """`x op absorbing` is `absorbing`."""


def _by_index(rows: dict[Op, _Laws]) -> list[_Laws | None]:
    return [rows.get(op) for op in ops.OPERATIONS]


_EXACT_LAWS: Final = _by_index(
    {
        ops.ADD: _Laws(_MONOID, _ZERO),
        ops.SUBTRACT: _Laws(_CANCELS, _ZERO),
        ops.MULTIPLY: _Laws(_MONOID, _ONE, _ZERO),
        ops.DIVIDE: _Laws(0, _ONE),
        ops.AND: _Laws(_MONOID | _IDEMPOTENT, _ALL_BITS, _ZERO),
        ops.OR: _Laws(_MONOID | _IDEMPOTENT, _ZERO, _ALL_BITS),
        ops.XOR: _Laws(_MONOID | _CANCELS, _ZERO),
        ops.SHIFT_LEFT: _Laws(0, _ZERO),
        ops.SHIFT_RIGHT: _Laws(0, _ZERO),
        ops.MIN: _Laws(_MONOID | _IDEMPOTENT),
        ops.MAX: _Laws(_MONOID | _IDEMPOTENT),
        ops.EQUAL: _Laws(_COMMUTES),
        ops.NOT_EQUAL: _Laws(_COMMUTES | _CANCELS),
        ops.LESS: _Laws(_CANCELS),
        ops.GREATER: _Laws(_CANCELS),
        ops.NEGATE: _Laws(_UNDOES_ITSELF),
        ops.COMPLEMENT: _Laws(_UNDOES_ITSELF),
        ops.NOT: _Laws(_UNDOES_ITSELF),
    }
)
"""Of integers and bools."""
_FLOAT_LAWS: Final = _by_index(
    {
        ops.ADD: _Laws(_COMMUTES),
        ops.SUBTRACT: _Laws(0, _ZERO),
        ops.MULTIPLY: _Laws(_COMMUTES, _ONE),
        ops.DIVIDE: _Laws(0, _ONE),
        ops.SCALE_VECTOR: _Laws(0, _ONE),
        ops.SCALE_MATRIX: _Laws(0, _ONE),
        ops.NEGATE: _Laws(_UNDOES_ITSELF),
        ops.TRANSPOSE: _Laws(_UNDOES_ITSELF),
    }
)
_OPPOSITES: Final = {
    ops.EQUAL: ops.NOT_EQUAL,
    ops.NOT_EQUAL: ops.EQUAL,
    ops.LESS: ops.GREATER_EQUAL,
    ops.GREATER_EQUAL: ops.LESS,
    ops.GREATER: ops.LESS_EQUAL,
    ops.LESS_EQUAL: ops.GREATER,
}


def simplified(emit: Emitter, new: Instruction) -> Value:
    """The result of a `draft` with no effects. It may reorder the arguments."""
    op, type_, first = new.op, new.type, new.first
    if op.form == ops.COMPOSITE:
        if op is ops.EXTRACT:
            return extract(emit, first, new.literal, new.flags)
        return compose(emit, new)
    if op is ops.COPY and first.type is type_:
        if isinstance(first, Constant) or not new.flags & NON_UNIFORM & ~first.flags:
            return first
    elif isinstance(first, Constant) and not _narrows(first.type, type_):
        constant = folded(new)
        if constant is not None and _is_reliable(constant, new.args):
            return constant
    laws = (_FLOAT_LAWS if first.type.family == FLOAT else _EXACT_LAWS)[op.index]
    simpler = None if laws is None else _by_laws(emit, new, laws)
    if simpler is None:
        simpler = _by_operation(emit, new)
    if simpler is not None and simpler.type is type_:
        return simpler
    return emit.numbered(new)


def select(emit: Emitter, condition: Value, a: Value, b: Value) -> Value:
    """Of scalars or vectors, by a scalar."""
    if a.type.kind != SCALAR:
        conditions = [condition] * a.type.count
        condition = compose(emit, draft_of(ops.CONSTRUCT, with_scalar(a.type, BOOL), conditions))
    choice = draft(ops.SELECT, a.type, condition, a)
    choice.third = b
    return simplified(emit, choice)


def _narrows(operand: Type, result: Type) -> bool:
    """A device may have 8- and 16-bit numbers only as storage, and then has no such constants."""
    return result.traits & HAS_SMALL != 0 and not operand.traits & HAS_SMALL


def _is_reliable(result: Constant, args: list[Value]) -> bool:
    """Where a NaN goes in or comes out, what happens is for the device to say."""
    for arg in args:
        if isinstance(arg, Constant) and _has_nan(arg):
            return False
    return not _has_nan(result)


def _has_nan(constant: Constant) -> bool:
    for part in constant.parts:
        if _has_nan(part):
            return True
    number = constant.number
    return isinstance(number, float) and math.isnan(number)


def _classify(value: Value) -> i64:
    if not isinstance(value, Constant) or value.type.kind >= MATRIX:
        return _OTHER
    type_ = value.type
    if type_.kind != SCALAR:
        kinds: i64 = _TRUE | _ZERO if value.parts else _ZERO
        for part in value.parts:
            kinds &= _classify(part)
        return kinds
    number = value.number
    if number == 0:
        return _OTHER if is_negative(value) else _ZERO
    if number == 1:
        return _TRUE if type_.family == BOOLEAN else _ONE
    if isinstance(number, float):
        return _OTHER
    all_bits = (1 << int(type_.width)) - 1 if type_.family == UNSIGNED else -1
    return _ALL_BITS if number == all_bits else _OTHER


def _by_laws(emit: Emitter, new: Instruction, row: _Laws) -> Value | None:
    op, type_, a, b = new.op, new.type, new.first, new.second
    if row.laws & _UNDOES_ITSELF:
        return a.first if isinstance(a, Instruction) and a.op is op else None
    if a is b:
        return a if row.laws & _IDEMPOTENT else zero(type_) if row.laws & _CANCELS else None
    # One order, with a constant last, lets `a + b` find `b + a`.
    if row.laws & _COMMUTES and a.mark < b.mark:
        a, b = b, a
        new.first, new.second = a, b
    if not isinstance(b, Constant):
        return None
    kinds = _classify(b)
    if kinds & row.neutral:
        return a
    if kinds & row.absorbing:
        return b
    if row.laws & _ASSOCIATES and isinstance(a, Instruction) and a.op is op and a.type is type_:
        joined = folded(draft(op, type_, a.second, b))
        if joined is not None and a.flags == 0:
            return simplified(emit, draft(op, type_, a.first, joined))
    return None


def _by_operation(emit: Emitter, new: Instruction) -> Value | None:
    op, type_, a = new.op, new.type, new.first
    if op is ops.SELECT:
        return _select(emit, type_, a, new.second, new.third)
    if op is ops.EXTRACT_DYNAMIC or op is ops.INSERT_DYNAMIC:
        index = new.second if op is ops.EXTRACT_DYNAMIC else new.third
        if not isinstance(index, Constant):
            return None
        if not 0 <= index.integer < a.type.count:
            return Undefined(type_)
        if op is ops.EXTRACT_DYNAMIC:
            return extract(emit, a, index.integer)
        return compose(emit, draft(ops.INSERT, type_, new.second, a, index.integer))
    undoes = op is ops.BITCAST or op is ops.NOT or op is ops.NOT_EQUAL or op is device_ops.IMAGE_OF
    if not undoes or not isinstance(a, Instruction):
        return None
    if op is ops.BITCAST and a.op is op:
        source = a.first
        return (
            source
            if source.type is type_
            else emit.numbered(draft(op, type_, source, ABSENT, 0, new.flags))
        )
    if op is ops.NOT and a.op in _OPPOSITES:
        is_ordered = a.op is not ops.EQUAL and a.op is not ops.NOT_EQUAL
        if not (is_ordered and a.first.type.family == FLOAT):
            return emit.numbered(draft(_OPPOSITES[a.op], type_, a.first, a.second))
    if op is ops.NOT_EQUAL and a.op is ops.SELECT:
        was_bool = _classify(a.second) & _ONE and _classify(a.third) & _ZERO
        return a.first if was_bool and _classify(new.second) & _ZERO else None
    return a.first if op is device_ops.IMAGE_OF and a.op is device_ops.COMBINE else None


def _select(emit: Emitter, type_: Type, condition: Value, a: Value, b: Value) -> Value | None:
    known = _classify(condition)
    if known == _TRUE or isinstance(b, Undefined) or is_same(a, b):
        return a
    if known == _ZERO or isinstance(a, Undefined):
        return b
    if type_ is not condition.type:
        return None
    if _classify(b) == _ZERO:
        return simplified(emit, draft(ops.AND, type_, condition, a))
    if _classify(a) == _TRUE:
        return simplified(emit, draft(ops.OR, type_, condition, b))
    if is_same(a, zero(type_)) and is_same(b, folding.constant(type_, 1)):
        return simplified(emit, draft(ops.NOT, type_, condition))
    return None
