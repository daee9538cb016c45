"""Abstract numbers turning concrete by themselves, and conversions that the source asks for."""

from __future__ import annotations

from typing import Final

from mypy_extensions import i64

from spirula.front.context import IMPOSSIBLE
from spirula.ir import ops
from spirula.ir.folding import constant
from spirula.ir.scalars import coerce, integer_range
from spirula.ir.types import (
    ABSTRACT_INT,
    ARRAY,
    BOOLEAN,
    F16,
    F32,
    FLOAT,
    HAS_ABSTRACT,
    I32,
    POISON,
    SCALAR,
    SIGNED,
    Type,
    is_integer,
    with_scalar,
)
from spirula.ir.values import POISONED, Constant, Value
from spirula.wgsl.check.constants import checked, fits
from spirula.wgsl.check.context import Checker
from spirula.wgsl.types import ResultStruct

_LARGEST_F16: Final = 65504
_F32_PRECISION: Final = 24


def converts(cx: Checker, source: Type, target: Type) -> bool:
    return source is target or cx.conversion_cost(source, target) != IMPOSSIBLE


def common_type(cx: Checker, first: Type, second: Type) -> Type:
    """The one of two types to which the other converts, or `POISON`."""
    if converts(cx, second, first):
        return first
    return second if converts(cx, first, second) else POISON


def concrete_type(cx: Checker, type_: Type) -> Type:
    if not type_.traits & HAS_ABSTRACT:
        return type_
    if type_.kind == ARRAY:
        return cx.module.array(concrete_type(cx, type_.element), type_.count)
    if isinstance(type_, ResultStruct):
        return cx.result_type(type_.function, concrete_type(cx, type_.part(0)))
    return with_scalar(type_, I32 if type_.scalar is ABSTRACT_INT else F32)


def concrete(cx: Checker, value: Value, at: i64) -> Value:
    if not value.type.traits & HAS_ABSTRACT:
        return value
    return materialize(cx, value, concrete_type(cx, value.type), at)


def expect(cx: Checker, value: Value, type_: Type, at: i64, what: str) -> Value:
    """`value` as a `type_`, or an error that says `what` has the wrong type."""
    if value.type is type_:
        return value
    if converts(cx, value.type, type_):
        return materialize(cx, value, type_, at)
    return cx.mismatch(at, what + " must be {}, but is {}", type_, value.type)


def materialize(cx: Checker, value: Value, type_: Type, at: i64) -> Value:
    """`value` as a type to which it `converts`."""
    if value.type is type_ or not isinstance(value, Constant):
        return value
    return _materialize(cx, value, type_, at)


def _materialize(cx: Checker, value: Constant, type_: Type, at: i64) -> Constant:
    # No pass sees an abstract constant, so this field is free to remember what it last became.
    result = value.replacement
    if isinstance(result, Constant) and result.type is type_:
        return result
    if type_.kind == SCALAR:
        result = _materialize_scalar(cx, value, type_, at)
    else:
        parts: list[Constant] = []
        for part in value.parts:
            parts.append(_materialize(cx, part, type_.part(len(parts)), at))
        result = Constant(type_, 0, parts)
    if cx.is_evaluating:
        value.replacement = result
    return result


def _materialize_scalar(cx: Checker, value: Constant, type_: Type, at: i64) -> Constant:
    number = coerce(value.number, type_) if type_.family == FLOAT else value.number
    if not fits(number, type_):
        cx.cannot_evaluate(at, f"{value.number} does not fit in '{cx.spell(type_)}'")
        number = coerce(1, type_)
    return Constant(type_, number)


def convert(cx: Checker, value: Value, type_: Type, at: i64) -> Value:
    """A conversion such as `f32(i)`, between numeric types of one shape."""
    source = value.type
    if source is POISON:
        return POISONED
    if source.scalar is ABSTRACT_INT and type_.family != BOOLEAN:
        return materialize(cx, value, type_, at)
    build = cx.build
    if source.family == FLOAT and is_integer(type_) and not source.traits & HAS_ABSTRACT:
        value = build.op(ops.N_CLAMP, source, [value, *_convertible_range(source, type_.scalar)])
    return checked(cx, build.convert(value, type_), at, type_.name)


def _convertible_range(floats: Type, integer: Type) -> list[Value]:
    """The least and the greatest of the floats that an integer type can hold."""
    lowest, highest = integer_range(integer)
    if floats.scalar is F16:
        lowest, highest = -_LARGEST_F16 if integer.family == SIGNED else 0, _LARGEST_F16
    else:
        highest -= highest >> _F32_PRECISION
    return [constant(floats, lowest), constant(floats, highest)]
