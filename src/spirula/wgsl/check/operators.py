"""Unary and binary operators on values, with the results that WGSL defines at run time."""

from __future__ import annotations

from typing import Final

from mypy_extensions import i64

from spirula.ir import ops
from spirula.ir.builder import Builder
from spirula.ir.folding import constant, numbers_of
from spirula.ir.scalars import integer_range
from spirula.ir.types import (
    BOOLEAN,
    FLOAT,
    HAS_ABSTRACT,
    MATRIX,
    POISON,
    SCALAR,
    SIGNED,
    U32,
    VECTOR,
    Type,
    is_integer,
    with_scalar,
)
from spirula.ir.values import AT_RUN_TIME, NOW, POISONED, Constant, Value, zero
from spirula.wgsl.check.constants import checked, wrapped
from spirula.wgsl.check.context import Checker
from spirula.wgsl.check.conversions import common_type, concrete, converts, materialize
from spirula.wgsl.check.intermediates import check_steps
from spirula.wgsl.syntax import tokens as t

_OPERATIONS: Final = [
    # In the order of the kinds of token, from STAR on.
    *(ops.MULTIPLY, ops.DIVIDE, ops.REMAINDER, ops.ADD, ops.SUBTRACT),
    *(ops.AND, ops.OR, ops.XOR, ops.SHIFT_LEFT, ops.SHIFT_RIGHT),
    *(ops.LESS, ops.GREATER, ops.LESS_EQUAL, ops.GREATER_EQUAL, ops.EQUAL, ops.NOT_EQUAL),
]
_SPELLINGS: Final = [t.spelling(kind) for kind in range(t.STAR, t.TILDE + 1)]


def unary(cx: Checker, operator: i64, value: Value, at: i64) -> Value:
    type_ = value.type
    if type_.kind <= VECTOR:
        if operator == t.MINUS and type_.family in (FLOAT, SIGNED):
            return wrapped(cx.build.op(ops.NEGATE, type_, [value]))
        if operator == t.NOT and type_.family == BOOLEAN:
            return cx.build.op(ops.NOT, type_, [value])
        if operator == t.TILDE and is_integer(type_):
            return cx.build.op(ops.COMPLEMENT, type_, [value])
    return cx.mismatch(at, f"'{t.spelling(operator)}' cannot take {{}}", type_)


def binary(cx: Checker, operator: i64, left: Value, right: Value, at: i64) -> Value:
    """Any operator but `&&` and `||`."""
    cx.build.at = at
    result: Value | None = None
    if left.type.kind <= MATRIX and right.type.kind <= MATRIX:
        if operator in (t.SHIFT_LEFT, t.SHIFT_RIGHT):
            result = _shift(cx, operator, left, right, at)
        elif left.type.scalar is right.type.scalar:
            result = _of_one_scalar(cx, operator, left, right, at)
        elif (scalar := common_type(cx, left.type.scalar, right.type.scalar)) is not POISON:
            a = materialize(cx, left, with_scalar(left.type, scalar), at)
            b = materialize(cx, right, with_scalar(right.type, scalar), at)
            result = _of_one_scalar(cx, operator, a, b, at)
    if result is None:
        text = f"'{t.spelling(operator)}' cannot take {{}} and {{}}"
        return cx.mismatch(at, text, left.type, right.type)
    if result.known != NOW:
        return result
    spelling = _SPELLINGS[operator - t.STAR]
    result = checked(cx, result, at, spelling)
    if operator == t.STAR and result is not POISONED and _is_product(left.type, right.type):
        check_steps(cx, spelling, [left, right], result.type.scalar, at)
    return result


def _is_product(left: Type, right: Type) -> bool:
    """Of a matrix with a vector or another matrix."""
    has_matrix = left.kind == MATRIX or right.kind == MATRIX
    return has_matrix and left.kind != SCALAR and right.kind != SCALAR


def _of_one_scalar(cx: Checker, operator: i64, a: Value, b: Value, at: i64) -> Value | None:
    build = cx.build
    op = _OPERATIONS[operator - t.STAR]
    type_, family = a.type, a.type.family
    if type_.kind == MATRIX or b.type.kind == MATRIX:
        return _with_matrix(build, operator, a, b)
    if operator > t.MINUS:
        if type_ is not b.type:
            return None
        if operator <= t.XOR:
            is_defined = is_integer(type_) or (family == BOOLEAN and operator != t.XOR)
            return build.binary(op, a, b) if is_defined else None
        return build.compare(op, a, b) if family != BOOLEAN or operator >= t.EQUAL else None
    if family == BOOLEAN:
        return None
    if type_ is not b.type:
        if type_.kind == b.type.kind:
            return None
        if operator == t.STAR:
            return build.scale(b, a) if type_.kind == SCALAR else build.scale(a, b)
        if type_.kind == SCALAR:
            a = build.splat(a, b.type)
        else:
            b = build.splat(b, type_)
    if family != FLOAT and operator in (t.SLASH, t.PERCENT):
        return _divide(cx, operator, a, b, at)
    return build.binary(op, a, b)


def _with_matrix(build: Builder, operator: i64, a: Value, b: Value) -> Value | None:
    left, right = a.type, b.type
    if operator != t.STAR:
        is_defined = left is right and operator in (t.PLUS, t.MINUS)
        return build.binary(_OPERATIONS[operator - t.STAR], a, b) if is_defined else None
    if left.kind == SCALAR:
        return build.scale(b, a)
    if right.kind == SCALAR:
        return build.scale(a, b)
    rows = right.element.count if right.kind == MATRIX else right.count
    return build.product(a, b) if left.count == rows else None


def _divide(cx: Checker, operator: i64, a: Value, b: Value, at: i64) -> Value:
    """Where the quotient of integers does not exist, the divisor counts as 1."""
    build, type_ = cx.build, a.type
    is_signed = type_.family == SIGNED
    if isinstance(b, Constant):
        divisors = numbers_of(b)
        if 0 in divisors:
            cx.cannot_evaluate(at, "division by zero")
            b = constant(type_, 1)
        elif is_signed and -1 in divisors:
            overflows = _overflows(build, a, b)
            if isinstance(overflows, Constant) and 1 in numbers_of(overflows):
                cx.cannot_evaluate(at, f"the quotient does not fit in '{cx.spell(type_)}'")
            b = build.select(overflows, constant(type_, 1), b)
    elif not is_signed and b.known == AT_RUN_TIME:
        b = build.binary(ops.MAX, b, constant(type_, 1))
    else:
        is_undefined = build.compare(ops.EQUAL, b, zero(type_))
        if is_signed:
            is_undefined = build.binary(ops.OR, is_undefined, _overflows(build, a, b))
        b = build.select(is_undefined, constant(type_, 1), b)
    if operator == t.PERCENT and not is_signed:
        return build.binary(ops.REMAINDER, a, b)
    quotient = build.binary(ops.DIVIDE, a, b)
    if operator == t.SLASH:
        return quotient
    # Vulkan leaves the remainder of negative numbers undefined.
    return build.binary(ops.SUBTRACT, a, build.binary(ops.MULTIPLY, quotient, b))


def _overflows(build: Builder, a: Value, b: Value) -> Value:
    is_lowest = build.compare(ops.EQUAL, a, constant(a.type, integer_range(a.type.scalar)[0]))
    return build.binary(ops.AND, is_lowest, build.compare(ops.EQUAL, b, constant(b.type, -1)))


def _shift(cx: Checker, operator: i64, a: Value, b: Value, at: i64) -> Value | None:
    counts = with_scalar(a.type, U32)
    if not is_integer(a.type) or not converts(cx, b.type, counts):
        return None
    build = cx.build
    b = materialize(cx, b, counts, at)
    if isinstance(b, Constant):
        _check_shift(cx, operator, a, b, at)
    else:
        a = concrete(cx, a, at)
        b = build.binary(ops.AND, b, constant(counts, int(a.type.width) - 1))
    return build.binary(_OPERATIONS[operator - t.STAR], a, b)


def _check_shift(cx: Checker, operator: i64, a: Value, b: Constant, at: i64) -> None:
    type_: Type = a.type
    counts = numbers_of(b)
    if not type_.traits & HAS_ABSTRACT and max(counts) >= int(type_.width):
        cx.cannot_evaluate(at, f"'{cx.spell(type_)}' cannot be shifted by {max(counts)} bits")
    elif operator == t.SHIFT_LEFT and isinstance(a, Constant):
        lowest, highest = integer_range(type_.scalar)
        for number, count in zip(numbers_of(a), counts, strict=True):
            if not lowest <= int(number) << min(int(count), 64) <= highest:
                cx.cannot_evaluate(at, f"the result of '<<' does not fit in '{cx.spell(type_)}'")
