"""Parts of composites, and pointers. An index that may be out of bounds is clamped."""

from __future__ import annotations

from typing import Final

from mypy_extensions import i64

from spirula.front import places
from spirula.front.places import NO_SWIZZLE, MemoryPlace, Place
from spirula.ir import ops
from spirula.ir.annotations import READ_ONLY, UNSET
from spirula.ir.builder import Builder, storage_of
from spirula.ir.types import (
    ARRAY,
    HAS_OPAQUE,
    HAS_RUNTIME_ARRAY,
    SCALAR,
    U32,
    VECTOR,
    Array,
    Struct,
    is_integer,
)
from spirula.ir.values import AT_RUN_TIME, WHEN_SPECIALIZED, Constant, Instruction, Value
from spirula.source.symbols import Symbol
from spirula.wgsl import types
from spirula.wgsl.check.context import Checker
from spirula.wgsl.check.conversions import concrete
from spirula.wgsl.check.entities import TEMPORARY, Address

_LETTERS: Final = places.swizzle_letters("xyzw", "rgba")
_MOST_SELECTED: Final = 64
_MOST_SELECTED_AT_MODULE_SCOPE: Final = 16_384
"""Both count scalars."""


def member(cx: Checker, whole: Value, name: Symbol, at: i64) -> Value:
    if isinstance(whole, Address):
        whole = whole.place
    type_ = whole.type
    if type_.kind == VECTOR:
        code = places.read_swizzle(name.spelling, _LETTERS, type_.count)
        if code == NO_SWIZZLE:
            return cx.fail(at, places.swizzle_fault(name.spelling, _LETTERS, type_.count))
        count: i64 = len(name.spelling)
        if count > 1:
            return cx.build.swizzle(places.rvalue(cx.build, whole), code, count)
        return places.swizzle(cx.build, whole, code, 1)
    if not isinstance(type_, Struct):
        return cx.mismatch(at, f"{{}} has no member '{name.name}'", type_)
    position = type_.find(name.name)
    if position == UNSET:
        suggestion = cx.report.suggestion(name.name, [each.name for each in type_.members])
        return cx.fail(at, f"'{cx.spell(type_)}' has no member '{name.name}'{suggestion}")
    if isinstance(whole, Place):
        return places.member(cx.build, whole, position)
    return cx.build.extract(whole, position)


def element(cx: Checker, whole: Value, index: Value, at: i64) -> Value:
    if isinstance(whole, Address):
        whole = whole.place
    type_ = whole.type
    if not VECTOR <= type_.kind <= ARRAY:
        return cx.mismatch(at, "{} cannot be indexed", type_)
    if index.type.kind != SCALAR or not is_integer(index.type):
        return cx.mismatch(at, "an index must be an integer, not {}", index.type)
    index = concrete(cx, index, at)
    is_fixed = not type_.traits & types.NOT_FIXED
    if isinstance(index, Constant):
        if index.integer < 0 or (is_fixed and index.integer >= type_.count):
            cx.cannot_evaluate(at, f"index {index.integer} is outside '{cx.spell(type_)}'")
            index = cx.build.index(0)
        if is_fixed:
            return places.element(cx.build, whole, index)
    whole = concrete(cx, whole, at)
    if index.known == WHEN_SPECIALIZED and whole.known != AT_RUN_TIME and _is_selectable(cx, whole):
        return _selected(cx.build, cx.build.parts(whole), cx.build.convert(index, U32), 0)
    if cx.options.robustness:
        index = _clamped(cx, whole, index)
    if type_.kind == ARRAY and isinstance(whole, Instruction) and whole.op is ops.COPY:
        # A constant behind a `let` can be indexed where it lies.
        whole = whole.first
    part = places.element(cx.build, whole, index)
    if isinstance(part, Place) and not isinstance(whole, Place):
        part.qualifiers |= TEMPORARY
    return part


def _is_selectable(cx: Checker, whole: Value) -> bool:
    """In a function, memory serves better for a large table. At module scope there is none."""
    in_function = cx.build.function is not cx.startup
    return whole.type.leaves <= (_MOST_SELECTED if in_function else _MOST_SELECTED_AT_MODULE_SCOPE)


def _selected(build: Builder, parts: list[Value], index: Value, first: int) -> Value:
    """One of the parts, numbered from `first`. With no memory, an override expression stays one."""
    if len(parts) == 1:
        return parts[0]
    half = len(parts) // 2
    low = _selected(build, parts[:half], index, first)
    high = _selected(build, parts[half:], index, first + half)
    return _either(build, build.compare(ops.LESS, index, build.uint(first + half)), low, high)


def _either(build: Builder, condition: Value, a: Value, b: Value) -> Value:
    if a.type.kind <= VECTOR:
        return build.select(condition, a, b)
    pairs = zip(build.parts(a), build.parts(b), strict=True)
    return build.construct(a.type, [_either(build, condition, x, y) for x, y in pairs])


def _clamped(cx: Checker, whole: Value, index: Value) -> Value:
    build, type_ = cx.build, whole.type
    if isinstance(index, Constant) and index.number == 0:
        return index
    last: Value
    if type_.traits & HAS_RUNTIME_ARRAY and isinstance(whole, MemoryPlace):
        last = build.binary(ops.SUBTRACT, array_length(cx, whole), build.uint(1))
    elif isinstance(type_, Array) and type_.length is not None:
        last = build.binary(ops.SUBTRACT, build.convert(type_.length, U32), build.uint(1))
    else:
        last = build.uint(type_.count - 1)
    return build.binary(ops.MIN, build.convert(index, U32), last)


def array_length(cx: Checker, array: MemoryPlace) -> Value:
    """A runtime-sized array is a buffer's last member, or what a parameter points at."""
    position = array.index
    if not isinstance(position, Constant):
        return cx.lengths[array.root]
    return cx.build.emit(ops.ARRAY_LENGTH, U32, [array.root], position.integer)


def as_reference(operand: Value) -> MemoryPlace | None:
    if isinstance(operand, MemoryPlace) and not operand.qualifiers & TEMPORARY:
        return operand
    return None


def address_of(cx: Checker, operand: Value, at: i64) -> Value:
    place = as_reference(operand)
    if place is None:
        return cx.mismatch(at, "'&' needs a variable, but this is a value of {}", operand.type)
    if place.type.traits & HAS_OPAQUE:
        return cx.mismatch(at, "{} has no address", place.type)
    if place.parent is not None and place.parent.type.kind == VECTOR:
        return cx.fail(at, "a vector's component has no address")
    space = types.SPACE_OF_STORAGE[storage_of(place.root)]
    mode = types.READ if place.qualifiers & READ_ONLY else types.READ_WRITE
    return Address(cx.pointer_type(space, place.type, mode), place)


def dereference(cx: Checker, pointer: Value, at: i64) -> Value:
    if isinstance(pointer, Address):
        return pointer.place
    return cx.mismatch(at, "'*' cannot take {}", pointer.type)
