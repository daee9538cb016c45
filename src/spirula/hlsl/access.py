"""Names as values, and parts of values: `a.b`, `v.xy`, `m._11` and `a[i]`."""

from __future__ import annotations

import re
from typing import Final, final

from mypy_extensions import i64

from spirula.front import places as shared
from spirula.front.places import NO_SWIZZLE, MemoryPlace, Place, rvalue
from spirula.front.scopes import ValueMeaning
from spirula.front.textures import coordinate_count, has_levels
from spirula.hlsl import heaps, lookup, places, types
from spirula.hlsl.context import Checker
from spirula.hlsl.conversions import concrete, converted
from spirula.hlsl.places import Compound, Texel, field_of
from spirula.hlsl.registers import buffer_element, contents
from spirula.hlsl.types import Buffer, Field, Record, Texture
from spirula.ir import codes
from spirula.ir import types as ir
from spirula.ir.annotations import READ_ONLY
from spirula.ir.types import MATRIX, POISON, SCALAR, VECTOR, Type
from spirula.ir.values import POISONED, Constant, Value
from spirula.source.symbols import Meaning, Symbol

_LETTERS: Final = shared.swizzle_letters("xyzw", "rgba")
_UNINDEXED: Final = (codes.DIM_CUBE, codes.DIM_SUBPASS_DATA)
_SUBSCRIPTS: Final = Type(ir.NOTHING, "texture.mips")


@final
class _Subscripts(Value):
    """`texture.mips` or `texture.sample`, and then with its first subscript."""

    def __init__(self, image: Value, selector: Value | None) -> None:
        super().__init__(_SUBSCRIPTS)
        self.image = image
        self.selector = selector


def value_of(cx: Checker, meaning: Meaning, symbol: Symbol, at: i64) -> Value:
    if isinstance(meaning, ValueMeaning):
        return meaning.value
    if not isinstance(meaning, Field):
        return cx.fail(at, f"'{symbol.name}' is {lookup.describe(meaning)}, not a value")
    this = cx.this
    if this is None or not is_a(this.type, meaning.owner):
        return cx.fail(at, f"'{symbol.name}' is a field, and needs an object")
    return field_of(cx.build, this, meaning)


def is_a(type_: Type, record: Record) -> bool:
    return type_ is record or (isinstance(type_, Record) and type_.derives_from(record))


def member(cx: Checker, base: Value, name: Symbol, at: i64) -> Value:
    type_ = base.type
    if type_.kind <= VECTOR:
        code = shared.read_swizzle(name.spelling, _LETTERS, type_.count)
        if code == NO_SWIZZLE:
            return cx.fail(at, shared.swizzle_fault(name.spelling, _LETTERS, type_.count))
        return _swizzle(cx, base, code, len(name.spelling))
    if isinstance(type_, Record):
        return named_member(cx, base, type_.space.find(name), name, at)
    if type_.kind == MATRIX:
        return _matrix_swizzle(cx, base, name.name, at)
    if isinstance(type_, Buffer) and type_.form == types.CONSTANTS:
        return member(cx, contents(cx.build, base), name, at)
    if isinstance(type_, Texture) and type_.dim not in _UNINDEXED:
        has_mips = name.name == "mips" and has_levels(type_)
        if has_mips or (name.name == "sample" and type_.multisampled):
            return _Subscripts(base, None)
    if type_.kind == ir.ARRAY and type_.count and name.name == "Length":
        return Constant(ir.U32, int(type_.count))
    if type_ is POISON:
        return POISONED
    return cx.fail(at, f"'{cx.spell(type_)}' has no member '{name.name}'")


def named_member(cx: Checker, base: Value, meaning: Meaning | None, name: Symbol, at: i64) -> Value:
    record = base.type
    assert isinstance(record, Record)
    if isinstance(meaning, Field) and (
        record is meaning.owner or record.derives_from(meaning.owner)
    ):
        return field_of(cx.build, base, meaning)
    if meaning is not None:
        return value_of(cx, meaning, name, at)
    if not record.traits & ir.HAS_POISON:
        known = [symbol.name for symbol in record.space.names]
        hint = cx.report.suggestion(name.name, known)
        cx.report.error(at, f"'{record.name}' has no member '{name.name}'{hint}")
    return POISONED


def _swizzle(cx: Checker, base: Value, code: i64, count: i64) -> Value:
    if not isinstance(base, Compound):
        return shared.swizzle(cx.build, base, code, count)
    return _gathered(cx, base, [base.parts[code >> 4 * position & 15] for position in range(count)])


def _gathered(cx: Checker, base: Value, parts: list[Value]) -> Value:
    type_ = ir.vector(base.type.scalar, len(parts))
    if len(parts) == 1:
        return parts[0]
    if isinstance(base, Place):
        return Compound(type_, parts, base.qualifiers)
    return cx.build.construct(type_, parts)


def _matrix_swizzle(cx: Checker, base: Value, name: str, at: i64) -> Value:
    type_ = base.type
    if not re.fullmatch("(_m[0-3]{2}){1,4}|(_[1-4]{2}){1,4}", name):
        return cx.fail(at, f"'{name}' is not a swizzle of a matrix, such as '_m00' or '_11_22'")
    first = ord("0" if name[1] == "m" else "1")
    cells = [(ord(cell[-2]) - first, ord(cell[-1]) - first) for cell in name[1:].split("_")]
    parts: list[Value] = []
    for row, column in cells:
        if row >= type_.count or column >= type_.element.count:
            return cx.fail(at, f"the swizzle '{name}' reaches past a '{cx.spell(type_)}'")
        parts.append(places.part(cx.build, places.part(cx.build, base, row), column))
    result = _gathered(cx, base, parts)
    if isinstance(result, Compound) and len(set(cells)) < len(cells):
        result.qualifiers |= READ_ONLY
    return result


def index_value(cx: Checker, value: Value, at: i64) -> Value:
    """Any one number serves."""
    type_ = value.type
    if type_ is ir.U32 or type_ is ir.I32:
        return rvalue(cx.build, value)
    if type_.kind == SCALAR and type_.family == ir.SIGNED and type_.width <= 32:
        return converted(cx, value, ir.I32, at)
    if type_ is ir.ABSTRACT_INT:
        return concrete(cx.build, value)
    if types.is_numeric(type_) and type_.leaves > 1:
        return cx.fail(at, f"an index must be a scalar, not '{cx.spell(type_)}'")
    return converted(cx, value, ir.U32, at)


def subscript(cx: Checker, base: Value, given: Value, at: i64) -> Value:
    build = cx.build
    type_ = base.type
    if type_.kind >= VECTOR and type_.kind <= ir.ARRAY:
        index = index_value(cx, given, at)
        if isinstance(index, Constant):
            if index.integer > 0 and _is_tail_of_one(base):
                cx.report.warning(at, "this index is past the array's one element", "array-bounds")
                index = build.index(0)
            elif index.integer < 0 or (index.integer >= type_.count and _is_fixed(type_)):
                text = f"index {index.integer} is out of the bounds of '{cx.spell(type_)}'"
                return cx.fail(at, text)
        elif index.type is POISON:
            return POISONED
        elif type_.traits & ir.HAS_ABSTRACT:
            base = concrete(build, base)
        return places.element(build, base, index)
    if isinstance(type_, Buffer) and type_.form == types.STRUCTURED:
        index = _coordinate(cx, given, ir.U32, at)
        return POISONED if index.type is POISON else buffer_element(build, base, index)
    if isinstance(base, _Subscripts):
        if base.selector is None:
            return _Subscripts(base.image, converted(cx, given, ir.I32, at))
        return _texel(cx, base.image, given, base.selector, at)
    if isinstance(type_, Texture) and type_.dim not in _UNINDEXED:
        return _texel(cx, base, given, None, at)
    if type_.kind == SCALAR and cx.is_glslang:
        return base
    if type_ is types.RESOURCE_HEAP or type_ is types.SAMPLER_HEAP:
        index = _coordinate(cx, given, ir.U32, at)
        return POISONED if index.type is POISON else heaps.Entry(type_, index)
    result = cx.call_method(base, "operator[]", [given], at)
    if result is not None:
        return result
    return POISONED if type_ is POISON else cx.fail(at, f"a '{cx.spell(type_)}' cannot be indexed")


def _is_tail_of_one(array: Value) -> bool:
    """C's old way to end a struct with any number of elements, which DXC lets pass."""
    is_member = isinstance(array, MemoryPlace) and array.parent is not None
    return is_member and array.type.kind == ir.ARRAY and array.type.count == 1


def _is_fixed(type_: Type) -> bool:
    return type_.count != 0 and not (isinstance(type_, ir.Array) and type_.length is not None)


def _coordinate(cx: Checker, given: Value, type_: Type, at: i64) -> Value:
    """Unlike an argument, a subscript is neither cut down nor spread."""
    if given.type.leaves != type_.leaves and types.is_numeric(given.type) and not cx.is_glslang:
        return cx.fail(at, f"this takes a '{cx.spell(type_)}' index, not '{cx.spell(given.type)}'")
    return converted(cx, given, type_, at)


def _texel(cx: Checker, image: Value, given: Value, selector: Value | None, at: i64) -> Value:
    texture = image.type
    assert isinstance(texture, Texture)
    scalar = ir.I32 if given.type.scalar is ir.I32 else ir.U32
    coordinate = _coordinate(cx, given, ir.vector(scalar, coordinate_count(texture)), at)
    if coordinate.type is POISON or (selector is not None and selector.type is POISON):
        return POISONED
    texel = Texel(image, texture, coordinate)
    texel.selector = selector
    return texel
