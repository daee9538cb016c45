"""The conversions that GLSL makes by itself."""

from __future__ import annotations

from typing import Final

from mypy_extensions import i64

from spirula.front.context import IMPOSSIBLE
from spirula.glsl.builtins.types import DOUBLES, INT64, with_format
from spirula.glsl.context import GlslContext
from spirula.glsl.extensions import ARITHMETIC_TYPES, NO_VERSION, Needs
from spirula.ir import codes
from spirula.ir.types import (
    ARRAY,
    BOOLEAN,
    F32,
    FLOAT,
    HAS_POISON,
    HAS_SMALL,
    I32,
    MATRIX,
    NOTHING,
    UNSIGNED,
    Image,
    Type,
    vector,
)
from spirula.ir.values import POISONED, Value

# These stand for arrays in signatures, which outlive the module that interns an array.
FOUR_OFFSETS: Final = Type(NOTHING, "ivec2[4]", vector(I32, 2), 4)
THREE_POSITIONS: Final = Type(NOTHING, "vec3[3]", vector(F32, 3), 3)

_SIZED_TYPES: Final = " ".join(
    [f"{ARITHMETIC_TYPES}_{kind}{width}" for kind in ("int", "float") for width in (8, 16, 32, 64)]
)
_ANY_CONVERSION: Final = Needs(
    120, NO_VERSION, f"GL_EXT_shader_implicit_conversions {_SIZED_TYPES}"
)
_TO_UNSIGNED: Final = Needs(
    400, NO_VERSION, f"GL_ARB_gpu_shader5 GL_EXT_shader_implicit_conversions {_SIZED_TYPES}"
)
_FROM_SMALL: Final = Needs(NO_VERSION, NO_VERSION, _SIZED_TYPES)


def conversion_cost(cx: GlslContext, source: Type, target: Type) -> i64:
    if source.kind > MATRIX or target.kind > MATRIX:
        return 1 if _is_passed_as(source, target) else IMPOSSIBLE
    if source.shape != target.shape or source.family == BOOLEAN or target.family == BOOLEAN:
        return IMPOSSIBLE
    if target.width < source.width or not _is_enabled(cx, source, target):
        return IMPOSSIBLE
    widening = (target.width - source.width) // 8
    if source.family == FLOAT:
        return widening if target.family == FLOAT else IMPOSSIBLE
    if target.family == FLOAT:
        return 32 + widening
    if widening == 0:
        return 8 if target.family == UNSIGNED else IMPOSSIBLE
    if target.scalar is I32:
        return 1
    return 8 + 2 * widening


def _is_enabled(cx: GlslContext, source: Type, target: Type) -> bool:
    if target.traits & cx.storage_only:
        return False
    if source.traits & HAS_SMALL and not cx.is_open(_FROM_SMALL):
        return False
    if target.width == 64:
        return cx.is_open(DOUBLES if target.family == FLOAT else INT64)
    return cx.is_open(_TO_UNSIGNED if target.family == UNSIGNED else _ANY_CONVERSION)


def _is_passed_as(source: Type, target: Type) -> bool:
    """An image with a format goes to a parameter, which has none."""
    if target is FOUR_OFFSETS or source is THREE_POSITIONS:
        arrays = source.kind == ARRAY or target.kind == ARRAY
        return arrays and source.count == target.count and source.element is target.element
    while source.kind == ARRAY and target.kind == ARRAY and source.count == target.count:
        source, target = source.element, target.element
    return isinstance(source, Image) and with_format(source, codes.FORMAT_UNKNOWN) is target


def implicitly(cx: GlslContext, value: Value, type_: Type, at: i64, role: str) -> Value:
    source = value.type
    if source is type_:
        return value
    if source.kind <= MATRIX and conversion_cost(cx, source, type_) != IMPOSSIBLE:
        return cx.build.convert(value, type_)
    if (source.traits | type_.traits) & HAS_POISON:
        return POISONED
    return cx.fail(at, f"{role} must be '{cx.spell(type_)}', not '{cx.spell(source)}'")


def common_scalar(cx: GlslContext, a: Type, b: Type) -> Type | None:
    """The scalar in which two numeric operands meet."""
    first, second = a.scalar, b.scalar
    if first is second or conversion_cost(cx, second, first) != IMPOSSIBLE:
        return first
    return second if conversion_cost(cx, first, second) != IMPOSSIBLE else None
