"""Constructors, initializer lists and casts: all take values apart and put others together."""

from __future__ import annotations

from typing import Final, final

from mypy_extensions import i64

from spirula.cfamily.tree import Expression, InitializerList
from spirula.front.context import IMPOSSIBLE
from spirula.front.places import rvalue
from spirula.hlsl import conversions, heaps, types
from spirula.hlsl.context import Checker
from spirula.hlsl.conversions import converted, reshaped
from spirula.hlsl.places import as_base, field_of, with_bits
from spirula.hlsl.registers import contents
from spirula.hlsl.types import Record, is_numeric, item_count
from spirula.ir import types as ir
from spirula.ir.types import ARRAY, SCALAR, VECTOR, Type
from spirula.ir.values import NEEDS_LEGALIZING, POISONED, Constant, Undefined, Value, zero

_MOST_ITEMS: Final = 1 << 22
"""Of an array that is taken apart or filled one element at a time."""


@final
class _Items:
    """A queue of values, each of which is taken apart only if it does not fit as it is."""

    def __init__(self, cx: Checker, values: list[Value], at: i64) -> None:
        self._cx = cx
        self._pending = values[::-1]
        self._at = at

    def take(self, type_: Type) -> Value:
        pending = self._pending
        build = self._cx.build
        if not _is_composite(type_):
            while _is_composite(pending[-1].type):
                self._split()
            return converted(self._cx, pending.pop(), type_, self._at)
        while pending and _is_composite(pending[-1].type):
            given = pending[-1].type
            if given is type_:
                return pending.pop()
            if is_numeric(given) and is_numeric(type_) and given.shape == type_.shape:
                return build.convert(pending.pop(), type_)
            if item_count(given) < item_count(type_) or item_count(type_) == 0:
                break
            self._split()
        if isinstance(type_, Record):
            return _record(self._cx, type_, [self.take(field.type) for field in type_.fields])
        return build.construct(type_, [self.take(type_.element) for _ in range(type_.count)])

    def _split(self) -> None:
        build = self._cx.build
        whole = self._pending.pop()
        type_ = whole.type
        if isinstance(type_, Record):
            self._pending += [field_of(build, whole, field) for field in type_.fields][::-1]
        else:
            self._pending += build.parts(whole)[::-1]


def _is_composite(type_: Type) -> bool:
    return VECTOR <= type_.kind <= ARRAY or isinstance(type_, Record)


def _record(cx: Checker, record: Record, values: list[Value]) -> Value:
    """A struct from the values of its fields."""
    members: list[Value] = [zero(member.type) for member in record.members]
    for field, value in zip(record.fields, values, strict=True):
        index = field.index
        members[index] = with_bits(cx.build, members[index], field, value) if field.bits else value
    return cx.build.construct(record, members)


def _assembled(cx: Checker, values: list[Value], type_: Type, at: i64) -> Value:
    if max([item_count(type_)] + [item_count(value.type) for value in values]) > _MOST_ITEMS:
        return cx.fail(at, f"this takes apart more than the limit of {_MOST_ITEMS:,} scalars")
    if type_.traits & types.HOLDS_RESOURCE:
        cx.build.note(NEEDS_LEGALIZING)
    return _Items(cx, values, at).take(type_)


def _item(cx: Checker, value: Value) -> Value:
    return rvalue(cx.build, contents(cx.build, value))


def _total(values: list[Value]) -> int:
    """How many items the values hold, or -1 if one is faulty."""
    total = 0
    for value in values:
        if value.type.traits & ir.HAS_POISON:
            return -1
        total += item_count(value.type)
    return total


def _miscounted(cx: Checker, type_: Type, total: int, at: i64) -> Value:
    return cx.fail(at, f"'{cx.spell(type_)}' takes {item_count(type_)} components, not {total}")


def initial_value(cx: Checker, node: Expression, type_: Type) -> Value:
    """An array with no size takes it from the initializer."""
    is_unsized = type_.kind == ARRAY and type_.count == 0
    if not isinstance(node, InitializerList):
        value = cx.expression(node)
        if is_unsized and value.type.kind == ARRAY:
            type_ = cx.module.array(type_.element, value.type.count)
        return converted(cx, value, type_, node.at)
    values: list[Value] = []
    _gather(cx, node, values)
    total = _total(values)
    if total < 0 or type_.traits & ir.HAS_POISON:
        return POISONED
    if is_unsized:
        each = max(item_count(type_.element), 1)
        type_ = cx.module.array(type_.element, max((total + each - 1) // each, 1))
    if total == item_count(type_):
        return _assembled(cx, values, type_, node.at)
    is_padded = cx.is_glslang and not type_.traits & types.HOLDS_RESOURCE
    if is_padded and total < item_count(type_) <= _MOST_ITEMS:
        padding: Value = zero(ir.I32)
        return _assembled(cx, values + [padding] * (item_count(type_) - total), type_, node.at)
    return _miscounted(cx, type_, total, node.at)


def _gather(cx: Checker, node: InitializerList, values: list[Value]) -> None:
    """Inner braces mean nothing."""
    for item in node.items:
        if isinstance(item, InitializerList):
            _gather(cx, item, values)
        else:
            values.append(_item(cx, cx.expression(item)))


def construct(cx: Checker, type_: Type, nodes: list[Expression], at: i64) -> Value:
    build = cx.build
    if len(nodes) == 1:
        value = cx.expression(nodes[0])
        source = value.type
        if is_numeric(type_) and is_numeric(source):
            if source.leaves == type_.leaves:
                return _regrouped(cx, rvalue(build, value), type_, at)
            if not cx.is_glslang and type_.kind != SCALAR:
                return _miscounted(cx, type_, source.leaves, at)
        return cast(cx, value, type_, at)
    values: list[Value] = []
    is_flat = type_.kind == VECTOR
    total = 0
    for node in nodes:
        value = _item(cx, cx.expression(node))
        values.append(value)
        total += value.type.leaves
        is_flat = is_flat and value.type.kind <= VECTOR and value.type.shape != 1
    if is_flat and total == type_.leaves:
        shapes = type_.shapes
        for position in range(len(values)):
            value = values[position]
            wanted = shapes[value.type.shape]
            if value.type is not wanted:
                values[position] = build.convert(value, wanted)
        return build.construct(type_, values)
    total = _total(values)
    if total < 0 or type_.traits & ir.HAS_POISON:
        return POISONED
    if not is_numeric(type_) and not (cx.is_glslang and _is_composite(type_)):
        if not nodes and (isinstance(type_, types.RayQuery) or item_count(type_) == 0):
            return zero(type_)
        return cx.fail(at, f"'{cx.spell(type_)}' has no constructor; use an initializer list")
    if total != item_count(type_):
        return _miscounted(cx, type_, total, at)
    return _assembled(cx, values, type_, at)


def _regrouped(cx: Checker, value: Value, type_: Type, at: i64) -> Value:
    if value.type.shape == type_.shape:
        return cx.build.convert(value, type_)
    return _assembled(cx, [value], type_, at)


def cast(cx: Checker, value: Value, target: Type, at: i64) -> Value:
    source = value.type
    if (source.traits | target.traits) & ir.HAS_POISON:
        return POISONED
    if target is ir.VOID:
        return Value(ir.VOID)
    if isinstance(target, Record) and isinstance(source, Record) and source.derives_from(target):
        return as_base(cx.build, value, target)
    if source is target:
        return value
    is_implicit = conversions.cost(cx, source, target) != IMPOSSIBLE
    if is_implicit and isinstance(value, heaps.Entry):
        return heaps.resource(cx, value, target, at)
    if is_numeric(source) and is_numeric(target):
        if is_implicit:
            return reshaped(cx.build, rvalue(cx.build, value), target)
        if source.kind == ir.MATRIX and target.kind == ir.MATRIX and not cx.is_glslang:
            return _refused(cx, source, target, at)
    elif is_implicit and not conversions.converts_flatly(cx, source, target):
        return converted(cx, value, target, at)
    made = cx.call_method(value, "operator", [], at) if isinstance(source, Record) else None
    if made is not None and made.type is not source:
        return cast(cx, made, target, at)
    value = _item(cx, value)
    source = value.type
    if source.kind > ir.STRUCT or target.kind > ir.STRUCT or target.traits & ir.HAS_RUNTIME_ARRAY:
        return _refused(cx, source, target, at)
    if is_numeric(source) and source.leaves == 1:
        return _spread(cx, reshaped(cx.build, value, source.scalar), target, at)
    if item_count(source) < item_count(target):
        return _refused(cx, source, target, at)
    return _assembled(cx, [value], target, at)


def _refused(cx: Checker, source: Type, target: Type, at: i64) -> Value:
    return cx.fail(at, f"cannot cast '{cx.spell(source)}' to '{cx.spell(target)}'")


def _spread(cx: Checker, scalar: Value, type_: Type, at: i64) -> Value:
    """The scalar in every component. A resource is left unset."""
    holds_resource = type_.traits & types.HOLDS_RESOURCE != 0
    if isinstance(scalar, Constant) and scalar.number == 0 and not holds_resource:
        return zero(type_)
    if is_numeric(type_):
        return reshaped(cx.build, scalar, type_)
    if holds_resource:
        cx.build.note(NEEDS_LEGALIZING)
    if isinstance(type_, Record):
        return _record(cx, type_, [_spread(cx, scalar, field.type, at) for field in type_.fields])
    if type_.kind != ARRAY:
        return Undefined(type_)
    if item_count(type_) > _MOST_ITEMS:
        return cx.fail(at, f"this fills more than the limit of {_MOST_ITEMS:,} scalars")
    return cx.build.construct(type_, [_spread(cx, scalar, type_.element, at)] * type_.count)


def scalars_of(cx: Checker, value: Value) -> list[Value]:
    """Every scalar and resource in a value, in order."""
    value = rvalue(cx.build, value)
    type_ = value.type
    if isinstance(type_, Record):
        parts = [field_of(cx.build, value, field) for field in type_.fields]
    elif _is_composite(type_):
        parts = cx.build.parts(value)
    else:
        return [value]
    return [scalar for part in parts for scalar in scalars_of(cx, part)]
