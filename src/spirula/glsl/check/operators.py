"""Unary, binary and conditional operators."""

from __future__ import annotations

from typing import Final

from mypy_extensions import i64

from spirula.cfamily import tokens as tk
from spirula.cfamily import tree
from spirula.front.comparison import equal
from spirula.front.control import choose, short_circuit
from spirula.glsl.check import cooperative, references
from spirula.glsl.check.conversions import common_scalar
from spirula.glsl.context import GlslContext
from spirula.ir import ops
from spirula.ir.device_ops import MATRIX_NEGATE
from spirula.ir.ops import Op
from spirula.ir.types import (
    BOOL,
    BOOLEAN,
    COOPERATIVE,
    FLOAT,
    HAS_COOPERATIVE,
    HAS_OPAQUE,
    HAS_POISON,
    HAS_REFERENCE,
    MATRIX,
    POISON,
    SCALAR,
    VECTOR,
    VOID,
    Type,
    is_integer,
    with_scalar,
)
from spirula.ir.values import NOW, POISONED, Block, Constant, Value

_OPERATIONS: Final = [
    *(ops.ADD, ops.SUBTRACT, ops.MULTIPLY, ops.DIVIDE, ops.MODULO, ops.SHIFT_LEFT, ops.SHIFT_RIGHT),
    *(ops.AND, ops.OR, ops.XOR, ops.LESS, ops.GREATER, ops.LESS_EQUAL, ops.GREATER_EQUAL),
    *(ops.EQUAL, ops.NOT_EQUAL, ops.AND, ops.OR, ops.XOR),
]
"""By kind of token, from `PLUS` on."""


def binary(cx: GlslContext, node: tree.Binary) -> Value:
    result = _step(cx, node.op, cx.value(node.left), node.right, node.at)
    if node.steps is not None:
        for step in node.steps:
            result = _step(cx, step.op, result, step.right, step.at)
    return result


def _step(cx: GlslContext, operator: i64, left: Value, node: tree.Expression, at: i64) -> Value:
    if operator != tk.AND and operator != tk.OR:
        return apply(cx, operator, left, cx.value(node), at)
    block: Block = []
    right = _aside(cx, node, block)
    if left.type is not BOOL or right.type is not BOOL:
        return _mismatch(cx, operator, left.type, right.type, at)
    cx.build.at = at
    return short_circuit(cx.build, ops.AND if operator == tk.AND else ops.OR, left, block, right)


def _aside(cx: GlslContext, node: tree.Expression, block: Block) -> Value:
    """The value of an expression that may not run, with its code in `block`."""
    outer = cx.build.block
    cx.build.block = block
    value = cx.value(node)
    cx.build.block = outer
    return value


def apply(cx: GlslContext, operator: i64, a: Value, b: Value, at: i64) -> Value:
    """Any binary operator but `&&` and `||`."""
    left, right = a.type, b.type
    op = _OPERATIONS[operator - tk.PLUS]
    cx.build.at = at
    if (left.traits | right.traits) & cx.storage_only:
        cx.allows_arithmetic(left if left.traits & cx.storage_only else right, at)
        return POISONED
    result: Value | None
    if left.kind > MATRIX or right.kind > MATRIX:
        result = _on_aggregates(cx, op, a, b, at)
    elif operator == tk.SHIFT_LEFT or operator == tk.SHIFT_RIGHT:
        result = _shift(cx, op, a, b)
    elif left.scalar is right.scalar:
        result = _on_numbers(cx, operator, op, a, b)
    else:
        scalar = common_scalar(cx, left, right)
        result = None
        if scalar is not None:
            a = cx.build.convert(a, with_scalar(left, scalar))
            b = cx.build.convert(b, with_scalar(right, scalar))
            result = _on_numbers(cx, operator, op, a, b)
    return _mismatch(cx, operator, left, right, at) if result is None else result


def _on_numbers(cx: GlslContext, operator: i64, op: Op, a: Value, b: Value) -> Value | None:
    """Both have the same scalar."""
    build = cx.build
    left, right = a.type, b.type
    if operator >= tk.EQUAL:
        if left is not right:
            return None
        if operator == tk.XOR:
            return build.binary(op, a, b) if left is BOOL else None
        return equal(build, op, a, b)
    if left.family == BOOLEAN:
        return None
    if operator >= tk.LESS:
        return build.compare(op, a, b) if left.kind == SCALAR and left is right else None
    if operator >= tk.PERCENT:
        if left.family == FLOAT:
            return None
        # GLSL leaves a negative operand of `%` undefined. Its compilers fold it as C does.
        if operator == tk.PERCENT and a.known == NOW and b.known == NOW:
            op = ops.REMAINDER
    elif operator == tk.STAR and (left is not right or left.kind == MATRIX):
        return _multiply(cx, a, b)
    if left is right:
        return build.binary(op, a, b)
    if left.kind == SCALAR:
        return build.each(op, right, [_spread(cx, a, right), b])
    return build.each(op, left, [a, _spread(cx, b, left)]) if right.kind == SCALAR else None


def _spread(cx: GlslContext, scalar: Value, other: Type) -> Value:
    """A scalar as wide as a vector, or as each column of a matrix."""
    return cx.build.splat(scalar, other.element if other.kind == MATRIX else other)


def _multiply(cx: GlslContext, a: Value, b: Value) -> Value | None:
    left, right = a.type, b.type
    if right.kind == SCALAR:
        return cx.build.scale(a, b)
    if left.kind == SCALAR:
        return cx.build.scale(b, a)
    if left.kind == VECTOR and right.kind == VECTOR:
        return None
    rows = right.element.count if right.kind == MATRIX else right.count
    return cx.build.product(a, b) if left.count == rows else None


def _shift(cx: GlslContext, op: Op, a: Value, b: Value) -> Value | None:
    left, right = a.type, b.type
    if not is_integer(left) or not is_integer(right):
        return None
    if right.kind != SCALAR and right.shape != left.shape:
        return None
    return cx.build.binary(op, a, cx.build.splat(b, left))


def _on_aggregates(cx: GlslContext, op: Op, a: Value, b: Value, at: i64) -> Value | None:
    if (a.type.traits | b.type.traits) & HAS_COOPERATIVE:
        return cooperative.operate(cx, op, a, b)
    if op is not ops.EQUAL and op is not ops.NOT_EQUAL:
        return references.operate(cx, op, a, b, at)
    uncomparable = HAS_OPAQUE | HAS_POISON | HAS_REFERENCE
    if a.type is not b.type or a.type is VOID or a.type.traits & uncomparable:
        return None
    return equal(cx.build, op, a, b)


def _mismatch(cx: GlslContext, operator: i64, left: Type, right: Type, at: i64) -> Value:
    if (left.traits | right.traits) & HAS_POISON:
        return POISONED
    operands = f"'{cx.spell(left)}' and '{cx.spell(right)}'"
    return cx.fail(at, f"'{tk.SPELLINGS[operator]}' cannot be applied to {operands}")


def unary(cx: GlslContext, node: tree.Unary) -> Value:
    operand = cx.value(node.operand)
    type_ = operand.type
    operator = node.op
    cx.build.at = node.at
    if type_ is POISON or not cx.allows_arithmetic(type_, node.at):
        return POISONED
    if operator == tk.NOT:
        if type_ is BOOL:
            return cx.build.unary(ops.NOT, operand)
    elif operator == tk.TILDE:
        if is_integer(type_) and type_.kind != COOPERATIVE:
            return cx.build.unary(ops.COMPLEMENT, operand)
    elif type_.kind <= MATRIX and type_.family != BOOLEAN:
        result = operand if operator == tk.PLUS else cx.build.unary(ops.NEGATE, operand)
        if result is not operand and isinstance(result, Constant) and isinstance(operand, Constant):
            result.written = -operand.written
        return result
    elif type_.kind == COOPERATIVE:
        return operand if operator == tk.PLUS else cx.build.emit(MATRIX_NEGATE, type_, [operand])
    return cx.fail(node.at, f"'{tk.SPELLINGS[operator]}' cannot be applied to '{cx.spell(type_)}'")


def conditional(cx: GlslContext, node: tree.Conditional) -> Value:
    build = cx.build
    condition = cx.condition(node.condition)
    then: Block = []
    otherwise: Block = []
    a = _aside(cx, node.if_true, then)
    b = _aside(cx, node.if_false, otherwise)
    left, right = a.type, b.type
    if (left.traits | right.traits | condition.type.traits) & HAS_POISON:
        return POISONED
    if left.traits & HAS_OPAQUE:
        return cx.fail(node.at, f"'?:' cannot choose between two of the opaque '{cx.spell(left)}'")
    build.at = node.at
    if left is not right:
        is_numeric = left.kind <= MATRIX and right.kind <= MATRIX and left.shape == right.shape
        scalar = common_scalar(cx, left, right) if is_numeric else None
        if scalar is None:
            sides = f"'{cx.spell(left)}' and '{cx.spell(right)}'"
            return cx.fail(node.at, f"the two sides of '?:' have different types: {sides}")
        outer = build.block
        build.block = then
        a = build.convert(a, with_scalar(left, scalar))
        build.block = otherwise
        b = build.convert(b, with_scalar(right, scalar))
        build.block = outer
    return choose(build, condition, then, a, otherwise, b)
