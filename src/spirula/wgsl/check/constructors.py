"""Calls of types: `vec4f(rgb, 1)`, `array(1, 2)`, `Light()`, `u32(x)`."""

from __future__ import annotations

from mypy_extensions import i64

from spirula.front.overloads import spell_call
from spirula.ir.types import (
    ABSTRACT_FLOAT,
    ABSTRACT_INT,
    FLOAT,
    HAS_POISON,
    MATRIX,
    POISON,
    SCALAR,
    VECTOR,
    Type,
    with_scalar,
)
from spirula.ir.values import POISONED, Value, zero
from spirula.wgsl import predeclared
from spirula.wgsl.check.context import Checker
from spirula.wgsl.check.conversions import common_type, convert, converts, expect, materialize
from spirula.wgsl.predeclared import Generator
from spirula.wgsl.syntax.tree import Call
from spirula.wgsl.types import is_constructible


def construct(cx: Checker, type_: Type, args: list[Value], node: Call) -> Value:
    at = node.at
    if type_.traits & HAS_POISON:
        return POISONED
    if not is_constructible(type_):
        return cx.mismatch(at, "a value of {} cannot be constructed", type_)
    if not args:
        return zero(type_)
    if type_.kind > MATRIX:
        return _aggregate(cx, type_, args, node)
    first = args[0].type
    if len(args) == 1 and first.kind == type_.kind and first.shape == type_.shape:
        return convert(cx, args[0], type_, at)
    if type_.kind == SCALAR or not _fills(cx, type_, args):
        return cx.fail(at, f"there is no constructor '{spell_call(cx, cx.spell(type_), args)}'")
    build, scalar = cx.build, type_.scalar
    for position in range(len(args)):
        arg = args[position]
        if arg.type.scalar is not scalar:
            args[position] = materialize(
                cx, arg, with_scalar(arg.type, scalar), node.arguments[position].at
            )
    if len(args) == 1:
        return build.splat(args[0], type_)
    if type_.kind == MATRIX and first.kind == SCALAR:
        column, rows = type_.element, type_.element.count
        args = [build.construct(column, args[i : i + rows]) for i in range(0, len(args), rows)]
    return build.construct(type_, args)


def _fills(cx: Checker, type_: Type, args: list[Value]) -> bool:
    """Whether the arguments are just the components or columns of a vector or matrix."""
    count: i64 = 0
    first = args[0].type
    for arg in args:
        part = arg.type
        if part.kind > VECTOR or not converts(cx, part.scalar, type_.scalar):
            return False
        if type_.kind == MATRIX and part.shape != first.shape:
            return False
        count += part.count
    if type_.kind == VECTOR:
        return count in (1, type_.count)
    return count == type_.leaves and first.count in (1, type_.element.count)


def _aggregate(cx: Checker, type_: Type, args: list[Value], node: Call) -> Value:
    if len(args) != type_.count:
        return cx.mismatch(node.at, f"{{}} takes {type_.count} values, but has {len(args)}", type_)
    for position in range(len(args)):
        at = node.arguments[position].at
        args[position] = expect(cx, args[position], type_.part(position), at, "this value")
        if args[position] is POISONED:
            return POISONED
    return cx.build.construct(type_, args)


def construct_inferred(cx: Checker, generator: Generator, args: list[Value], node: Call) -> Value:
    """A call of `vec3`, `mat2x2` or `array`, whose arguments give the element type."""
    kind, at = generator.kind, node.at
    if kind > predeclared.ARRAY or (not args and kind != predeclared.VECTOR):
        return cx.fail(at, f"'{generator.name}' needs a template list")
    is_array = kind == predeclared.ARRAY
    element = args[0].type if is_array else ABSTRACT_INT if not args else args[0].type.scalar
    for arg in args:
        element = common_type(cx, element, arg.type if is_array else arg.type.scalar)
    if kind == predeclared.MATRIX:
        element = common_type(cx, ABSTRACT_FLOAT, element)
        element = element if element.family == FLOAT else POISON
    if element is POISON or not (is_array or element.kind == SCALAR):
        return cx.fail(at, f"there is no constructor '{spell_call(cx, generator.name, args)}'")
    if not is_array:
        return construct(cx, with_scalar(generator.model, element), args, node)
    array = cx.module.array(element, len(args))
    return construct(cx, array, args, node) if cx.within_limits(array, at) else POISONED
