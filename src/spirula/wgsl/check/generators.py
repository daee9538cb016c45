"""Makes types from a generator and its template arguments: `array<vec3<f32>, 4>`."""

from __future__ import annotations

from typing import Final, TypeAlias

from mypy_extensions import i64

from spirula.ir import types as ir
from spirula.ir.layout import WGSL_LAYOUT
from spirula.ir.specialization import default_of
from spirula.ir.types import HAS_POISON, POISON, Image, Type
from spirula.ir.values import AT_RUN_TIME, POISONED, Constant, Value
from spirula.source import limits
from spirula.wgsl import predeclared, types
from spirula.wgsl.check.context import Checker
from spirula.wgsl.check.spaces import access_mode, can_hold
from spirula.wgsl.predeclared import Generator
from spirula.wgsl.types import Access, Enumerant, Space, StorageTexture, TexelFormat

Argument: TypeAlias = Type | Enumerant | Value

_USAGE: Final = [
    # By kind of generator: the fewest and the most arguments, and how they are written.
    (1, 1, "T"),
    (1, 1, "T"),
    (1, 2, "T, count"),
    (1, 1, "T"),
    (2, 3, "address space, T, access"),
    (1, 1, "T"),
    (2, 2, "texel format, access"),
]
_SURELY_SMALL: Final = 1 << 16
"""So few scalars fit, unless `@size` or `@align` pads them."""
_SAMPLED: Final = [ir.F32, ir.I32, ir.U32]
_STORAGE_TEXTURES: Final[dict[str, StorageTexture]] = {}


def instantiate(cx: Checker, generator: Generator, args: list[Argument], at: i64) -> Type:
    kind, first = generator.kind, args[0]
    if kind == predeclared.VECTOR and len(args) == 1:
        if isinstance(first, Type) and first.kind == ir.SCALAR:
            return ir.with_scalar(generator.model, first)
        return _refuse(cx, generator, first, "a scalar", at)
    for arg in args:
        if arg is POISON or (isinstance(arg, Value) and arg.type is POISON):
            return POISON
    fewest, most, usage = _USAGE[kind]
    type_ = _instantiate(cx, generator, args, at) if fewest <= len(args) <= most else None
    if type_ is None:
        cx.report.error(at, f"wrong template list: expected '{generator.name}<{usage}>'")
    return type_ or POISON


def _instantiate(cx: Checker, generator: Generator, args: list[Argument], at: i64) -> Type | None:
    kind, model, first, last = generator.kind, generator.model, args[0], args[-1]
    if kind == predeclared.POINTER:
        return _pointer(cx, args, at)
    if kind == predeclared.STORAGE_TEXTURE:
        if isinstance(first, TexelFormat) and isinstance(last, Access) and isinstance(model, Image):
            made = StorageTexture(generator.name, model.dim, model.arrayed, first, last.mode)
            return _STORAGE_TEXTURES.setdefault(made.name, made)
        return None
    if kind == predeclared.ARRAY:
        if not isinstance(first, Type):
            return None
        if len(args) == 1:
            return _array(cx, first, None, at)
        return _array(cx, first, last, at) if isinstance(last, Value) else None
    if kind == predeclared.MATRIX:
        if isinstance(first, Type) and (first is ir.F32 or first is ir.F16):
            return ir.with_scalar(model, first)
        return _refuse(cx, generator, first, "f32 or f16", at)
    if kind == predeclared.ATOMIC:
        if first is ir.I32 or first is ir.U32:
            return ir.ATOMIC_I32 if first is ir.I32 else ir.ATOMIC_U32
        return _refuse(cx, generator, first, "i32 or u32", at)
    if isinstance(model, Image) and isinstance(first, Type) and first in _SAMPLED:
        return predeclared.texture_like(model, first)
    return _refuse(cx, generator, first, "f32, i32 or u32", at)


def _refuse(cx: Checker, generator: Generator, given: Argument, wanted: str, at: i64) -> Type:
    text = f"in '{generator.name}<T>' the type must be {wanted}"
    if isinstance(given, Type):
        cx.mismatch(at, text + ", not {}", given)
    elif given is not POISONED:
        cx.report.error(at, text)
    return POISON


def _pointer(cx: Checker, args: list[Argument], at: i64) -> Type | None:
    space, element = args[0], args[1]
    access = args[2] if len(args) == 3 else None
    if not isinstance(space, Space) or not isinstance(element, Type):
        return None
    if access is not None and not isinstance(access, Access):
        return None
    mode = access_mode(cx, space, access, at)
    return (
        cx.pointer_type(space, element, mode) if can_hold(cx, space, mode, element, at) else POISON
    )


def _array(cx: Checker, element: Type, length: Value | None, at: i64) -> Type:
    if element.traits & (types.NOT_PLAIN | types.NOT_FIXED):
        return cx.mismatch(at, "an array cannot hold {}", element).type
    if length is None:
        return cx.module.array(element, 0)
    if length.type.kind != ir.SCALAR or not ir.is_integer(length.type):
        return cx.mismatch(at, "an array's size must be an integer, not {}", length.type).type
    if length.known == AT_RUN_TIME:
        return cx.fail(at, "an array's size must be a constant or an override expression").type
    if isinstance(length, Constant):
        if length.integer <= 0:
            return cx.fail(at, f"an array's size must be above 0, but is {length.integer}").type
        array = cx.module.array(element, min(length.integer, limits.TYPE_BYTES))
    else:
        cx.require_size(length, at)
        default = default_of(length)
        array = cx.module.array(element, max(default.integer, 1) if default else 1, length)
    return array if is_within_limits(cx, array, at) else POISON


def is_within_limits(cx: Checker, type_: Type, at: i64) -> bool:
    """Whether a new array or structure is small enough, padding and all."""
    if not cx.within_limits(type_, at) or type_.traits & HAS_POISON:
        return False
    may_be_large = cx.has_padding or type_.leaves > _SURELY_SMALL
    if may_be_large and cx.module.layouts(WGSL_LAYOUT).of(type_).size > limits.TYPE_BYTES:
        cx.report.error(at, "this type is too large: the limit is 4 GiB")
        return False
    return True
