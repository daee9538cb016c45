"""Evaluates expressions and types. A reference is a `MemoryPlace`, until `value_of` loads it."""

from __future__ import annotations

from mypy_extensions import i64

from spirula.front.builtins import Builtin
from spirula.front.control import short_circuit
from spirula.front.places import MemoryPlace
from spirula.ir import ops
from spirula.ir.types import BOOL, HAS_ABSTRACT, HAS_ATOMIC, HAS_POISON, POISON, VOID, Type
from spirula.ir.values import AT_RUN_TIME, POISONED, Block, Constant, Value
from spirula.wgsl.builtins import numeric
from spirula.wgsl.builtins.rules import Generic
from spirula.wgsl.check import access, calls, constructors, operators
from spirula.wgsl.check.constants import checked, literal
from spirula.wgsl.check.context import Checker
from spirula.wgsl.check.conversions import concrete
from spirula.wgsl.check.entities import Routine
from spirula.wgsl.check.generators import Argument, instantiate
from spirula.wgsl.check.names import BITCAST, look_up, misused
from spirula.wgsl.predeclared import Generator
from spirula.wgsl.syntax import bindings
from spirula.wgsl.syntax import tokens as t
from spirula.wgsl.syntax.tree import (
    Binary,
    Call,
    Expression,
    Index,
    Literal,
    Member,
    Name,
    Unary,
    mentions,
)
from spirula.wgsl.types import NOT_FIXED, Enumerant


def value_of(cx: Checker, node: Expression) -> Value:
    operand = operand_of(cx, node)
    return load(cx, operand, node.at) if isinstance(operand, MemoryPlace) else operand


def load(cx: Checker, place: MemoryPlace, at: i64) -> Value:
    if place.type.traits & (HAS_ATOMIC | NOT_FIXED):
        return cx.mismatch(at, "{} cannot be read as a whole", place.type)
    return place.load(cx.build)


def operand_of(cx: Checker, node: Expression) -> Value:
    if isinstance(node, Name):
        entity = look_up(cx, node, "name")
        if not isinstance(entity, Value):
            return misused(cx, node, entity, "a value")
        return entity if node.template is None else _refuse_template(cx, node, entity)
    if isinstance(node, Member):
        return access.member(cx, operand_of(cx, node.base), node.name, node.at)
    if isinstance(node, Binary):
        if not isinstance(node.left, Binary):
            return _binary(cx, node, value_of(cx, node.left))
        spine = node.spine()
        value = value_of(cx, spine[0].left)
        for operation in spine:
            value = _binary(cx, operation, value)
        return value
    if isinstance(node, Literal):
        return literal(cx, node)
    if isinstance(node, Call):
        result = call(cx, node)
        if result.type is VOID:
            return cx.fail(node.at, f"'{node.callee.text}' does not return a value")
        return result
    if isinstance(node, Index):
        whole = operand_of(cx, node.base)
        if cx.has_overrides:
            whole = _beside_override(cx, whole, node.index)
        return access.element(cx, whole, value_of(cx, node.index), node.index.at)
    assert isinstance(node, Unary)
    if node.operator == t.AND:
        return access.address_of(cx, operand_of(cx, node.operand), node.at)
    if node.operator == t.STAR:
        return access.dereference(cx, operand_of(cx, node.operand), node.at)
    return operators.unary(cx, node.operator, value_of(cx, node.operand), node.at)


def _binary(cx: Checker, node: Binary, left: Value) -> Value:
    if node.operator < t.AND_AND:
        if cx.has_overrides and node.operator in (t.SHIFT_LEFT, t.SHIFT_RIGHT):
            left = _beside_override(cx, left, node.right)
        return operators.binary(cx, node.operator, left, value_of(cx, node.right), node.at)
    build, is_or = cx.build, node.operator == t.OR_OR
    outer, was_evaluating = build.block, cx.is_evaluating
    block: Block = []
    build.block = block
    if isinstance(left, Constant) and (left.number != 0) == is_or:
        cx.is_evaluating = False
    cx.branch_depth += 1
    right = value_of(cx, node.right)
    cx.branch_depth -= 1
    build.block, cx.is_evaluating = outer, was_evaluating
    if left.type is not BOOL or right.type is not BOOL:
        text = f"'{t.spelling(node.operator)}' cannot take {{}} and {{}}"
        return cx.mismatch(node.at, text, left.type, right.type)
    result = short_circuit(build, ops.OR if is_or else ops.AND, left, block, right)
    if result.known != AT_RUN_TIME and right.known == AT_RUN_TIME:
        return build.emit(ops.COPY, BOOL, [result])
    return result


def _beside_override(cx: Checker, value: Value, node: Expression) -> Value:
    """Only a constant expression is abstract, and a replaced override does not make one."""
    if value.type.traits & HAS_ABSTRACT and mentions(node, bindings.OVERRIDE):
        return concrete(cx, value, node.at)
    return value


def call(cx: Checker, node: Call) -> Value:
    name = node.callee
    callee = look_up(cx, name, "function")
    if name.template is not None and callee is not BITCAST:
        callee = type_of(cx, name)
    args: list[Value] = []
    poison: i64 = 0
    for argument in node.arguments:
        value = value_of(cx, argument)
        poison |= value.type.traits
        args.append(value)
    if poison & HAS_POISON:
        return POISONED
    cx.build.at = node.at
    if isinstance(callee, Builtin):
        value = calls.call_builtin(cx, callee, args, node)
        return _beside_override(cx, value, node) if cx.has_overrides else value
    if isinstance(callee, Routine):
        return calls.call_routine(cx, callee, args, node)
    if isinstance(callee, Type):
        return constructors.construct(cx, callee, args, node)
    if isinstance(callee, Generic):
        return calls.call_generic(cx, callee, args, node)
    if isinstance(callee, Generator):
        return constructors.construct_inferred(cx, callee, args, node)
    if callee is not BITCAST:
        return misused(cx, name, callee, "a function")
    target = name.template[0] if name.template is not None and len(name.template) == 1 else None
    if not isinstance(target, Name) or len(args) != 1:
        return cx.fail(node.at, "'bitcast' takes one type and one value: 'bitcast<T>(e)'")
    result = numeric.bitcast(cx, type_of(cx, target), args[0], node.at)
    return checked(cx, result, node.at, BITCAST)


def type_of(cx: Checker, name: Name) -> Type:
    entity = look_up(cx, name, "type")
    if isinstance(entity, Generator):
        if name.template is None:
            return cx.fail(name.at, f"'{entity.name}' needs a template list").type
        args = [template_argument(cx, argument) for argument in name.template]
        return instantiate(cx, entity, args, name.at)
    if name.template is not None:
        return _refuse_template(cx, name, entity).type
    return entity if isinstance(entity, Type) else misused(cx, name, entity, "a type").type


def template_argument(cx: Checker, node: Expression) -> Argument:
    if isinstance(node, Name):
        entity = look_up(cx, node, "name")
        if isinstance(entity, (Type, Generator)):
            return type_of(cx, node)
        if isinstance(entity, Enumerant) and node.template is None:
            return entity
    was_evaluating, cx.is_evaluating = cx.is_evaluating, True
    value = value_of(cx, node)
    cx.is_evaluating = was_evaluating
    return value


def _refuse_template(cx: Checker, name: Name, entity: object) -> Value:
    if entity is POISONED or entity is POISON:
        return POISONED
    return cx.fail(name.at, f"'{name.text}' takes no template list")
