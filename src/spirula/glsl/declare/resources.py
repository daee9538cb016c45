"""Uniforms of opaque type, and the bindings of all resources."""

from __future__ import annotations

from typing import Final

from mypy_extensions import i64

from spirula.front.bindings import Resource
from spirula.front.places import MemoryPlace, at_pointer
from spirula.glsl.builtins.types import with_format
from spirula.glsl.context import GlslContext
from spirula.glsl.declare import arrays, layouts, qualifiers
from spirula.glsl.declare.layouts import FORMATS
from spirula.glsl.declare.qualifiers import Qualifiers
from spirula.ir import codes
from spirula.ir.annotations import MEMORY, NON_PRIVATE, READ_ONLY, UNSET, WRITE_ONLY
from spirula.ir.types import (
    ACCELERATION_STRUCTURE,
    ARRAY,
    HAS_OPAQUE,
    SAMPLED_IMAGE,
    Array,
    Image,
    Struct,
    Type,
    has_state,
    image_of,
    without_arrays,
)
from spirula.ir.values import Global
from spirula.options import stages
from spirula.options.record import Options

_ONE_CHANNEL: Final = ["r32f", "r32i", "r32ui", "r64i", "r64ui"]


def opaque(
    cx: GlslContext, gathered: Qualifiers, type_: Type, name: str, at: i64
) -> MemoryPlace | None:
    inner = without_arrays(type_)
    if not inner.traits & HAS_OPAQUE:
        cx.report.error(at, f"Vulkan has no loose uniforms: put '{name}' in a uniform block")
        return None
    if isinstance(inner, Struct) or has_state(inner):
        cx.report.error(
            at, f"Vulkan cannot bind a '{cx.spell(inner)}': declare each resource itself"
        )
        return None
    allowed: i64 = NON_PRIVATE
    kinds: i64 = layouts.BINDING | layouts.LOCATION
    is_subpass = isinstance(inner, Image) and inner.dim == codes.DIM_SUBPASS_DATA
    if is_subpass:
        kinds |= layouts.ATTACHMENT
        _check_subpass(cx, gathered, type_, at)
    elif isinstance(inner, Image) and inner.storage:
        allowed = MEMORY
        kinds |= layouts.FORMAT
        type_ = _with_element(cx, type_, _formatted(cx, gathered, inner, at))
    qualifiers.allow(cx, gathered, allowed, kinds, f"'{cx.spell(inner)}'")
    variable = cx.module.add_global(name, type_, codes.STORAGE_UNIFORM_CONSTANT, at)
    variable.annotations.qualifiers = gathered.bits & allowed
    if is_subpass:
        variable.attachment_index = gathered.number("input_attachment_index")
    image = image_of(inner)
    if image is not None and image.dim == codes.DIM_RECT:
        text = f"no Vulkan device has '{cx.spell(inner)}': use a 2D image"
        cx.report.warning(at, text, "rectangle-image")
    return bind(cx, gathered, variable)


def _shift_class(variable: Global, options: Options) -> str:
    """As glslang has them. With `hlsl_iomap`, a read-only storage image has none."""
    inner = without_arrays(variable.type.element)
    is_writable = not variable.annotations.qualifiers & READ_ONLY
    if variable.storage == codes.STORAGE_UNIFORM:
        return "b"
    if variable.storage == codes.STORAGE_STORAGE_BUFFER:
        return ("u" if is_writable else "t") if options.hlsl_iomap else "ssbo"
    if isinstance(inner, Image):
        if not inner.storage or inner.dim == codes.DIM_SUBPASS_DATA:
            return "t"
        return ("u" if is_writable else "") if options.hlsl_iomap else "image"
    if inner.kind == SAMPLED_IMAGE:
        is_apart = options.dialect != "native" or "combined" in options.binding_shifts
        return "combined" if is_apart else "t"
    return "acceleration" if inner is ACCELERATION_STRUCTURE else "s"


def bind(cx: GlslContext, gathered: Qualifiers, variable: Global) -> MemoryPlace:
    variable.keep = True
    variable.set = gathered.number("set")
    variable.binding = gathered.number("binding")
    if variable.binding == UNSET and not cx.options.auto_bindings:
        advice = "add 'layout(binding = N)', or ask for automatic bindings"
        cx.report.error(variable.at, f"this resource has no binding: {advice}")
    type_ = variable.type.element
    if type_.kind == ARRAY and type_.element.kind == ARRAY:
        cx.report.error(variable.at, "Vulkan has no arrays of arrays of resources")
    if cx.is_es and arrays.is_unsized(type_) and not cx.has("GL_EXT_nonuniform_qualifier"):
        cx.report.error(variable.at, f"the array '{variable.name}' needs a size")
    cx.resources.append(Resource(variable, _shift_class(variable, cx.options)))
    is_uniform = variable.storage == codes.STORAGE_UNIFORM
    place = at_pointer(variable, READ_ONLY if is_uniform else variable.annotations.qualifiers)
    if arrays.is_unsized(type_):
        arrays.await_size(cx, place, variable.at)
    return place


def _check_subpass(cx: GlslContext, gathered: Qualifiers, type_: Type, at: i64) -> None:
    if cx.stage != stages.FRAGMENT:
        name = cx.spell(without_arrays(type_))
        cx.report.error(at, f"'{name}' is available only in the fragment stage")
    elif not gathered.layout_kinds & layouts.ATTACHMENT and (
        type_.kind == ARRAY or not cx.has("GL_EXT_optional_input_attachment_index")
    ):
        cx.report.error(at, "a subpass input needs 'layout(input_attachment_index = N)'")


def _formatted(cx: GlslContext, gathered: Qualifiers, image: Image, at: i64) -> Type:
    name = gathered.format
    if not name:
        if not gathered.bits & WRITE_ONLY and not cx.has("GL_EXT_shader_image_load_formatted"):
            cx.report.error(
                at, "an image that is not 'writeonly' needs a format, such as 'layout(rgba8)'"
            )
        return image
    code, scalar = FORMATS[name]
    if scalar is not image.element:
        cx.report.error(
            gathered.position(name, at), f"'{cx.spell(image)}' cannot have the format '{name}'"
        )
    elif cx.is_es and name not in _ONE_CHANNEL and not gathered.bits & (READ_ONLY | WRITE_ONLY):
        cx.report.error(
            at, f"in ESSL an image of format '{name}' must be 'readonly' or 'writeonly'"
        )
    return with_format(image, code)


def _with_element(cx: GlslContext, type_: Type, element: Type) -> Type:
    if not isinstance(type_, Array):
        return element
    return cx.module.array(_with_element(cx, type_.element, element), type_.count, type_.length)
