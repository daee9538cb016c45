"""Which types turn into which by themselves, how willingly, and with what code."""

from __future__ import annotations

from typing import Final

from mypy_extensions import i64

from spirula.front.context import IMPOSSIBLE
from spirula.front.places import rvalue
from spirula.hlsl import types
from spirula.hlsl.context import Checker
from spirula.hlsl.places import as_base
from spirula.hlsl.registers import contents
from spirula.hlsl.types import Buffer, RayQuery, Record, Synonym, Texture, column_count, row_count
from spirula.ir import codes
from spirula.ir import types as ir
from spirula.ir.builder import Builder
from spirula.ir.types import BOOLEAN, FLOAT, HAS_ABSTRACT, MATRIX, POISON, SCALAR, VECTOR, Type
from spirula.ir.values import NEEDS_LEGALIZING, POISONED, Constant, Value

# Costs. Each is more than any likely number of arguments can add up to from the one before.
LITERAL: Final = 1
RESHAPE: Final = 1 << 5
_SPLAT: Final = 1 << 9
_PROMOTION: Final = 1 << 13
_NARROWING: Final = 1 << 17
_SIGN_CHANGE: Final = 1 << 21
_FAMILY_CHANGE: Final = 1 << 25
_TO_ENUMERATION: Final = 1 << 27
TRUNCATION: Final = 1 << 29

_RELAXED: Final = [ir.RELAXED_F32, ir.RELAXED_I32, ir.RELAXED_U32]


def _rank(scalar: Type) -> int:
    """Orders the scalars of one family by precision."""
    if scalar is ir.BOOL:
        return 0
    return 17 if scalar in _RELAXED else 24 if scalar is ir.HALF_AS_F32 else scalar.width


def _scalar_cost(source: Type, target: Type) -> int:
    if source is target:
        return 0
    distance = abs(_rank(target) - 32) // 8
    if source is ir.ABSTRACT_FLOAT:
        return LITERAL + distance if target.family == FLOAT else _FAMILY_CHANGE + distance
    if source is ir.ABSTRACT_INT:
        if ir.is_integer(target):
            return LITERAL + 2 * distance + (target.family == ir.UNSIGNED)
        return (_PROMOTION if target.family == FLOAT else _SIGN_CHANGE) + distance
    distance = abs(_rank(target) - _rank(source)) // 8
    resizing = 0 if _rank(target) == _rank(source) else _PROMOTION
    if _rank(target) < _rank(source):
        resizing = _NARROWING
    if source.family == target.family:
        return resizing + distance
    if source.family == FLOAT or target.family == FLOAT or target.family == BOOLEAN:
        return _FAMILY_CHANGE + resizing + distance
    return _SIGN_CHANGE + resizing + distance + (target.family == ir.UNSIGNED)


def _common_scalar(a: Type, b: Type) -> Type:
    """What two scalars are both converted to, for an operator or an intrinsic."""
    if a.traits & b.traits & HAS_ABSTRACT:
        return a if a.family == FLOAT else b
    yields = a.traits & HAS_ABSTRACT or (b.family == FLOAT and a.family != FLOAT)
    if yields and not b.traits & HAS_ABSTRACT:
        return _common_scalar(b, a)
    if b is ir.ABSTRACT_FLOAT:
        return a if a.family == FLOAT else ir.F32
    if b is ir.ABSTRACT_INT:
        return ir.I32 if a is ir.BOOL else a
    if a.family == FLOAT and b.family != FLOAT:
        return a
    wider = a if _rank(a) >= _rank(b) else b
    if wider.family == ir.SIGNED and ir.UNSIGNED in (a.family, b.family):
        return ir.RELAXED_U32 if wider in _RELAXED else ir.scalar_of(ir.UNSIGNED, wider.width)
    return wider


_SCALAR_COUNT: Final[i64] = len(ir.SCALARS)
_COSTS: Final = [_scalar_cost(a, b) for a in ir.SCALARS for b in ir.SCALARS]
_COMMON: Final = [_common_scalar(a, b) for a in ir.SCALARS for b in ir.SCALARS]


def _pair(a: Type, b: Type) -> i64:
    return a.index // ir.SHAPES * _SCALAR_COUNT + b.index // ir.SHAPES


def common_scalar(a: Type, b: Type) -> Type:
    """Of two numeric types."""
    return _COMMON[_pair(a, b)]


def common_shape(a: Type, b: Type) -> Type:
    """A type with the shape that two numeric types are both converted to, or POISON."""
    if a.shape == b.shape or b.kind == SCALAR:
        return a
    if a.kind == SCALAR or (a.leaves == 1 and b.leaves > 1):
        return b
    if b.leaves == 1:
        return a
    if a.kind == b.kind:
        if row_count(a) >= row_count(b) and column_count(a) >= column_count(b):
            return b
        return a if _shape_cost(b, a) != IMPOSSIBLE else POISON
    if a.leaves <= b.leaves and _shape_cost(b, a) != IMPOSSIBLE:
        return a
    return b if _shape_cost(a, b) != IMPOSSIBLE else POISON


def common_type(a: Type, b: Type) -> Type:
    shape = common_shape(a, b)
    return POISON if shape is POISON else common_scalar(a, b).shapes[shape.shape]


def _shape_cost(source: Type, target: Type) -> i64:
    if source.shape == target.shape:
        return 0
    if source.leaves == 1:
        return RESHAPE if target.leaves == 1 else _SPLAT
    if target.leaves == 1:
        return TRUNCATION
    if source.kind == MATRIX and target.kind == MATRIX:
        fits = target.count <= source.count and column_count(target) <= column_count(source)
        return TRUNCATION if fits else IMPOSSIBLE
    if source.leaves == target.leaves:
        return _SPLAT
    is_line = _is_line(source) and _is_line(target)
    return TRUNCATION if is_line and target.leaves < source.leaves else IMPOSSIBLE


def _is_line(type_: Type) -> bool:
    return type_.kind == VECTOR or type_.traits & ir.HAS_COLLAPSED != 0


def cost(cx: Checker, source: Type, target: Type) -> i64:
    if source.kind <= MATRIX and target.kind <= MATRIX:
        shaping = _shape_cost(source, target)
        if shaping == IMPOSSIBLE:
            return IMPOSSIBLE
        price: i64 = shaping + _COSTS[_pair(source, target)]
        if isinstance(target, Synonym):
            return price + (_TO_ENUMERATION if target.is_enumeration else 2 * LITERAL)
        return price or LITERAL
    if (source.traits | target.traits) & ir.HAS_POISON or is_alike(source, target):
        return LITERAL
    if isinstance(source, Record) and source.derives_from(target):
        return _PROMOTION
    if isinstance(source, Buffer) and source.form == types.CONSTANTS:
        return RESHAPE if source.content is target else cost(cx, source.content, target)
    if source.kind == ir.NOTHING:
        return LITERAL if _heap_holds(source, target) else IMPOSSIBLE
    return _FAMILY_CHANGE if converts_flatly(cx, source, target) else IMPOSSIBLE


def _heap_holds(entry: Type, target: Type) -> bool:
    if entry is types.HEAP_SAMPLER:
        return types.is_sampler(target)
    is_texture = isinstance(target, Texture) and target.dim != codes.DIM_SUBPASS_DATA
    is_view = is_texture or isinstance(target, Buffer) or target is ir.ACCELERATION_STRUCTURE
    return entry is types.HEAP_RESOURCE and is_view


def suits_builtin(cx: Checker, source: Type, target: Type) -> bool:
    """An intrinsic or a builtin method takes no matrix for a scalar."""
    if source.kind == MATRIX and target.kind == SCALAR and not source.traits & ir.HAS_COLLAPSED:
        return cx.is_glslang
    return cost(cx, source, target) != IMPOSSIBLE


def is_alike(source: Type, target: Type) -> bool:
    """Resources that differ only in what a declaration adds: a format, a majorness, a size."""
    if isinstance(source, Texture) and isinstance(target, Texture):
        return source.kind_name == target.kind_name and source.texel is target.texel
    if isinstance(source, Buffer) and isinstance(target, Buffer):
        return source.kind_name == target.kind_name and source.content is target.content
    if source.kind == ir.ARRAY and target.kind == ir.ARRAY and source.traits & types.HOLDS_RESOURCE:
        is_same = source.element is target.element or is_alike(source.element, target.element)
        return is_same and target.count in (0, source.count)
    return isinstance(source, RayQuery) and isinstance(target, RayQuery)


def converts_flatly(cx: Checker, source: Type, target: Type) -> bool:
    if source.kind == ir.ARRAY and target.kind == ir.ARRAY and source.count == target.count:
        given, wanted = source.element, target.element
        if types.is_numeric(given) and types.is_numeric(wanted) and given.shape == wanted.shape:
            return True
    is_strict = cx.is_modern and ir.without_arrays(source).kind == ir.STRUCT
    if is_strict or (source.traits | target.traits) & types.HOLDS_RESOURCE:
        return False
    if cx.is_glslang and source.kind == SCALAR and target.kind == ir.STRUCT:
        return True
    if source.kind not in (ir.ARRAY, ir.STRUCT) or target.kind not in (ir.ARRAY, ir.STRUCT):
        return False
    return types.item_count(source) == types.item_count(target)


def reshaped(build: Builder, value: Value, target: Type) -> Value:
    """A number, vector or matrix as another: spread, cut down or regrouped, and converted."""
    source = value.type
    if source.shape == target.shape:
        return build.convert(value, target)
    if isinstance(target, Synonym):
        return build.convert(reshaped(build, value, target.base), target)
    if source.kind == SCALAR:
        return build.splat(build.convert(value, target.scalar), target)
    if source.leaves == 1 or target.kind == SCALAR:
        return reshaped(build, build.extract(value, 0), target)
    if source.kind == VECTOR and target.kind == VECTOR and target.count > 1:
        return build.convert(build.leading(value, target.count), target)
    if source.kind == MATRIX and target.kind == MATRIX:
        rows = [build.extract(value, index) for index in range(target.count)]
        return build.construct(target, [reshaped(build, row, target.element) for row in rows])
    scalars = [build.convert(part, target.scalar) for part in build.components(value)]
    return from_components(build, scalars, target)


def from_components(build: Builder, scalars: list[Value], type_: Type) -> Value:
    if type_.kind != MATRIX:
        return build.construct(type_, scalars[: type_.count])
    width = type_.element.count
    rows = [scalars[row * width : (row + 1) * width] for row in range(type_.count)]
    return build.construct(type_, [build.construct(type_.element, row) for row in rows])


def converted(cx: Checker, value: Value, target: Type, at: i64) -> Value:
    """A value or a place as a value of `target`, if it turns into one by itself."""
    source = value.type
    build = cx.build
    if source is target:
        return rvalue(build, value)
    price = cost(cx, source, target)
    if price == IMPOSSIBLE:
        made = cx.call_method(value, "operator", [], at) if isinstance(source, Record) else None
        if made is not None and made.type is not source:
            return converted(cx, made, target, at)
        return cx.fail(at, f"cannot convert '{cx.spell(source)}' to '{cx.spell(target)}'")
    if source.kind <= MATRIX and target.kind <= MATRIX:
        if price >= TRUNCATION:
            text = f"'{cx.spell(source)}' is cut down to '{cx.spell(target)}'"
            cx.report.warning(at, text, "conversion")
        return reshaped(build, rvalue(build, value), target)
    if (source.traits | target.traits) & ir.HAS_POISON:
        return POISONED
    if is_alike(source, target):
        build.note(NEEDS_LEGALIZING)
        return rvalue(build, value)
    if isinstance(source, Buffer):
        return converted(cx, contents(build, value), target, at)
    if isinstance(source, Record) and isinstance(target, Record) and source.derives_from(target):
        return rvalue(build, as_base(build, value, target))
    return rvalue(build, cx.cast(value, target, at))


def natural_type(value: Value) -> Type:
    """The type that a literal takes where nothing asks for one."""
    type_ = value.type
    if not type_.traits & HAS_ABSTRACT:
        return type_
    if type_.family == FLOAT:
        return ir.with_scalar(type_, ir.F32)
    number = value.integer if isinstance(value, Constant) and type_.kind == SCALAR else 0
    if -(1 << 31) <= number < 1 << 32:
        return ir.with_scalar(type_, ir.I32 if number < 1 << 31 else ir.U32)
    return ir.I64 if number < 1 << 63 else ir.U64


def concrete(build: Builder, value: Value) -> Value:
    """The value of a place, or of a literal with its natural type."""
    if value.type.traits & HAS_ABSTRACT:
        return build.convert(value, natural_type(value))
    return rvalue(build, value)
