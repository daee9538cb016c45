"""Operators. Operands of different types are brought to one, and all go component by component."""

from __future__ import annotations

from typing import Final

from mypy_extensions import i64

from spirula.cfamily import tokens as tk
from spirula.cfamily import tree
from spirula.front.control import choose, short_circuit
from spirula.front.places import MemoryPlace, Place, SwizzlePlace, rvalue
from spirula.hlsl import aggregates, types
from spirula.hlsl.context import Checker
from spirula.hlsl.conversions import (
    common_shape,
    common_type,
    concrete,
    converted,
    is_alike,
    natural_type,
)
from spirula.hlsl.types import Record, Synonym, is_numeric
from spirula.ir import ops
from spirula.ir import types as ir
from spirula.ir.annotations import READ_ONLY
from spirula.ir.folding import constant
from spirula.ir.types import BOOL, BOOLEAN, FLOAT, HAS_ABSTRACT, MATRIX, POISON, SCALAR, Type
from spirula.ir.values import NEEDS_LEGALIZING, NOW, POISONED, Block, Named, Value

# By token, from PLUS on.
_OPS: Final = [
    *[ops.ADD, ops.SUBTRACT, ops.MULTIPLY, ops.DIVIDE, ops.REMAINDER],
    *[ops.SHIFT_LEFT, ops.SHIFT_RIGHT, ops.AND, ops.OR, ops.XOR],
    *[ops.LESS, ops.GREATER, ops.LESS_EQUAL, ops.GREATER_EQUAL, ops.EQUAL, ops.NOT_EQUAL],
    *[ops.AND, ops.OR, ops.XOR],
]


def chain(cx: Checker, node: tree.Binary) -> Value:
    result = _step(cx, node.op, cx.expression(node.left), node.right, node.at)
    steps = node.steps
    if steps is not None:
        for step in steps:
            result = _step(cx, step.op, result, step.right, step.at)
    return result


def _step(cx: Checker, op: i64, left: Value, right: tree.Expression, at: i64) -> Value:
    if left.type.kind == ir.STRUCT:
        return _overloaded(cx, tk.SPELLINGS[op], left, [cx.expression(right)], at)
    left = rvalue(cx.build, left)
    if (op == tk.AND or op == tk.OR) and cx.is_modern:
        return _short_circuit(cx, op, left, right, at)
    return binary(cx, op, left, cx.value(right), at)


def _overloaded(cx: Checker, spelling: str, left: Value, others: list[Value], at: i64) -> Value:
    result = cx.call_method(left, "operator" + spelling, others, at)
    if result is not None:
        return result
    if cx.is_glslang and spelling in ("==", "!=") and left.type is others[0].type:
        return _equality(cx, spelling == "==", left, others[0], at)
    return _unsuited(cx, spelling, [left, *others], at)


def _equality(cx: Checker, is_equal: bool, left: Value, right: Value, at: i64) -> Value:
    result: Value = cx.build.boolean(True)
    others = aggregates.scalars_of(cx, right)
    for scalar, other in zip(aggregates.scalars_of(cx, left), others, strict=True):
        result = binary(cx, tk.AND, result, binary(cx, tk.EQUAL, scalar, other, at), at)
    return result if is_equal else cx.build.unary(ops.NOT, result)


def _unsuited(cx: Checker, spelling: str, operands: list[Value], at: i64) -> Value:
    for operand in operands:
        if operand.type.traits & ir.HAS_POISON:
            return POISONED
    names = " and ".join([f"'{cx.spell(operand.type)}'" for operand in operands])
    return cx.fail(at, f"'{spelling}' cannot be applied to {names}")


def binary(cx: Checker, op: i64, left: Value, right: Value, at: i64) -> Value:
    build = cx.build
    a = left.type
    b = right.type
    if a is b and op <= tk.PERCENT and a.family <= ir.UNSIGNED and not isinstance(a, Synonym):
        return build.binary(_OPS[op - tk.PLUS], left, right)
    type_ = _operand_type(cx, op, left, right) if a.kind <= MATRIX and b.kind <= MATRIX else POISON
    if type_ is POISON:
        return _unsuited(cx, tk.SPELLINGS[op], [left, right], at)
    if op == tk.STAR and type_.family == FLOAT and type_.kind != SCALAR:
        if b.kind == SCALAR:
            return build.scale(build.convert(left, type_), build.convert(right, type_.scalar))
        if a.kind == SCALAR:
            return build.scale(build.convert(right, type_), build.convert(left, type_.scalar))
    left = converted(cx, left, type_, at)
    right = converted(cx, right, type_, at)
    if op >= tk.LESS and op <= tk.NOT_EQUAL:
        return build.compare(_OPS[op - tk.PLUS], left, right)
    if (op == tk.SHIFT_LEFT or op == tk.SHIFT_RIGHT) and not cx.is_glslang:
        right = build.binary(ops.AND, right, constant(type_, type_.width - 1))
    return build.binary(_OPS[op - tk.PLUS], left, right)


def _operand_type(cx: Checker, op: i64, left: Value, right: Value) -> Type:
    a = left.type
    b = right.type
    type_ = common_type(a, b)
    if type_ is POISON:
        return POISON
    if op >= tk.AND:
        return ir.with_scalar(type_, BOOL)
    if op >= tk.SHIFT_LEFT and op <= tk.CARET and type_.family == FLOAT:
        return POISON
    if op == tk.SHIFT_LEFT or op == tk.SHIFT_RIGHT:
        shifted = a if right.type.traits & HAS_ABSTRACT else natural_type(left)
        is_literal = a.traits & ~b.traits & HAS_ABSTRACT and shifted.width == 32
        if is_literal and not cx.is_glslang:  # It is unsigned only if the amount is a `uint`.
            shifted = ir.U32 if b.scalar is ir.U32 else ir.I32
        type_ = ir.with_scalar(type_, shifted.scalar)
    if type_.family == BOOLEAN and op < tk.EQUAL:
        return ir.with_scalar(type_, ir.I32)
    return type_


def _short_circuit(cx: Checker, op: i64, left: Value, node: tree.Expression, at: i64) -> Value:
    build = cx.build
    outer = build.block
    block: Block = []
    build.block = block
    right = cx.value(node)
    for operand in (left, right):
        if not is_numeric(operand.type):
            build.block = outer
            return _unsuited(cx, tk.SPELLINGS[op], [left, right], at)
        if operand.type.leaves != 1:
            build.block = outer
            function = "and" if op == tk.AND else "or"
            return cx.fail(at, f"'{tk.SPELLINGS[op]}' takes scalars; for vectors use '{function}'")
    right = converted(cx, right, BOOL, at)
    build.block = outer
    return short_circuit(build, _OPS[op - tk.PLUS], converted(cx, left, BOOL, at), block, right)


def unary(cx: Checker, node: tree.Unary) -> Value:
    build = cx.build
    op = node.op
    value = cx.expression(node.operand)
    type_ = value.type
    if not is_numeric(type_) or (op == tk.TILDE and type_.family == FLOAT):
        return _overloaded(cx, tk.SPELLINGS[op], value, [], node.at)
    value = rvalue(build, value)
    if op == tk.NOT:
        return build.unary(ops.NOT, build.convert(value, ir.with_scalar(type_, BOOL)))
    if type_.family == BOOLEAN:
        value = build.convert(value, ir.with_scalar(type_, ir.I32))
    if op == tk.PLUS:
        return value
    return build.unary(ops.NEGATE if op == tk.MINUS else ops.COMPLEMENT, value)


def writable(cx: Checker, target: Value, at: i64) -> Place | None:
    """The place, or None after saying why it cannot be written."""
    if not isinstance(target, Place):
        if target.type is not POISON:
            cx.report.error(at, "this is not a variable, and cannot be written to")
        return None
    if target.qualifiers & READ_ONLY:
        root = target.root
        name = root.name if isinstance(root, Named) else ""
        is_plain = name.isidentifier()
        cx.report.error(at, f"'{name}' is read-only" if is_plain else "this is read-only")
        return None
    if isinstance(target, SwizzlePlace) and target.repeats():
        cx.report.error(at, "a swizzle that names a component twice cannot be written to")
        return None
    if target.type.traits & types.HOLDS_RESOURCE:
        cx.build.note(NEEDS_LEGALIZING)
    return target


def assignment(cx: Checker, node: tree.Assignment) -> Value:
    """As in C++, the right side is evaluated first."""
    build = cx.build
    at = node.at
    if isinstance(node.value, tree.InitializerList):
        target = cx.expression(node.target)
        value = aggregates.initial_value(cx, node.value, target.type)
    else:
        value = cx.expression(node.value)
        if value.type.kind <= MATRIX:
            value = rvalue(build, value)
        target = cx.expression(node.target)
    if isinstance(target.type, Record):
        if node.op != tk.ASSIGN:
            return _overloaded(cx, tk.SPELLINGS[node.op + tk.COMPOUND], target, [value], at)
        if value.type is not target.type:
            result = cx.call_method(target, "operator=", [value], at)
            if result is not None:
                return result
    place = writable(cx, target, at)
    if place is None:
        return POISONED
    if node.op != tk.ASSIGN:
        value = binary(cx, node.op, place.load(build), value, at)
    return _stored(cx, place, converted(cx, value, place.type, at))


def _stored(cx: Checker, place: Place, value: Value) -> Value:
    if value.type is POISON:
        return value
    place.store(cx.build, value)
    return place if isinstance(place, MemoryPlace) else value


def increment(cx: Checker, node: tree.Increment) -> Value:
    target = cx.expression(node.operand)
    type_ = target.type
    if not is_numeric(type_) or (type_.family == BOOLEAN and not cx.is_glslang):
        marker: list[Value] = (
            [cx.build.index(0)] if node.postfix and type_.kind == ir.STRUCT else []
        )
        return _overloaded(cx, tk.SPELLINGS[node.op] * 2, target, marker, node.at)
    place = writable(cx, target, node.at)
    if place is None:
        return POISONED
    before = place.load(cx.build)
    after = binary(cx, node.op, before, constant(type_, 1), node.at)
    result = _stored(cx, place, cx.build.convert(after, type_))
    return before if node.postfix else result


def conditional(cx: Checker, node: tree.Conditional) -> Value:
    build = cx.build
    condition = cx.value(node.condition)
    outer = build.block
    is_lazy = cx.is_modern or (cx.is_glslang and condition.type.kind == SCALAR)
    then: Block = [] if is_lazy else outer
    otherwise: Block = [] if is_lazy else outer
    build.block = then
    a = cx.value(node.if_true)
    build.block = otherwise
    b = cx.value(node.if_false)
    type_ = _result_type(cx, condition, a, b, node.at)
    if type_ is not POISON:
        b = converted(cx, b, type_, node.at)
        build.block = then
        a = converted(cx, a, type_, node.at)
    build.block = outer
    if type_ is POISON:
        return POISONED
    if type_.traits & types.HOLDS_RESOURCE:
        build.note(NEEDS_LEGALIZING)
    shape = BOOL if condition.type.leaves == 1 else ir.with_scalar(type_, BOOL)
    condition = converted(cx, condition, shape, node.at)
    if is_lazy:
        return choose(build, condition, then, a, otherwise, b)
    return a if type_ is ir.VOID else build.select(condition, a, b)


def _result_type(cx: Checker, condition: Value, a: Value, b: Value, at: i64) -> Type:
    if (condition.type.traits | a.type.traits | b.type.traits) & ir.HAS_POISON:
        return POISON
    if not is_numeric(condition.type):
        return cx.fail(at, f"a '{cx.spell(condition.type)}' cannot be a condition").type
    is_single = condition.type.leaves == 1
    if cx.is_modern and not is_single:
        return cx.fail(at, "'?:' takes a scalar condition; for vectors use 'select'").type
    type_ = POISON
    if is_numeric(a.type) and is_numeric(b.type):
        type_ = a.type if a.type is b.type else common_type(a.type, b.type)
        if type_.traits & HAS_ABSTRACT and condition.known != NOW:
            type_ = common_type(concrete(cx.build, a).type, concrete(cx.build, b).type)
        if type_ is not POISON and not is_single:
            shape = common_shape(type_, condition.type)
            type_ = POISON if shape is POISON else ir.with_scalar(shape, type_.scalar)
    elif is_single and (a.type is b.type or is_alike(a.type, b.type)):
        type_ = POISON if types.is_transient(a.type) else a.type
    return type_ if type_ is not POISON else _unsuited(cx, "?:", [a, b], at).type
