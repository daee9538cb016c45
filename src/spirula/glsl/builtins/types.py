"""The names of GLSL's own types, and how any type is spelt in a message."""

from __future__ import annotations

from typing import Final

from spirula.glsl.extensions import (
    ARITHMETIC_TYPES,
    NO_VERSION,
    NV_RAY_TRACING,
    Needs,
    extension,
    reordering,
)
from spirula.ir import codes
from spirula.ir import types as t
from spirula.ir.types import Image, Type
from spirula.ir.values import Constant, SpecConstant, Value

TYPES: Final[dict[str, tuple[Type, Needs | None]]] = {}
_SPELLINGS: Final[dict[Type, str]] = {}

DOUBLES: Final = Needs(
    400, NO_VERSION, f"GL_ARB_gpu_shader_fp64 GL_ARB_vertex_attrib_64bit {ARITHMETIC_TYPES}_float64"
)
INT64: Final = extension(f"{ARITHMETIC_TYPES}_int64 GL_ARB_gpu_shader_int64")
_FLOAT16: Final = extension(f"{ARITHMETIC_TYPES}_float16 GL_EXT_shader_16bit_storage")
_INT16: Final = extension(f"{ARITHMETIC_TYPES}_int16 GL_EXT_shader_16bit_storage")
_INT8: Final = extension(f"{ARITHMETIC_TYPES}_int8 GL_EXT_shader_8bit_storage")

# Each scalar's name, and the prefix of its vectors and matrices.
_NUMBERS: Final[list[tuple[str, str, Type, Needs | None]]] = [
    ("float", "", t.F32, None),
    ("int", "i", t.I32, None),
    ("uint", "u", t.U32, None),
    ("bool", "b", t.BOOL, None),
    ("double", "d", t.F64, DOUBLES),
    ("float16_t", "f16", t.F16, _FLOAT16),
    ("float32_t", "f32", t.F32, extension(f"{ARITHMETIC_TYPES}_float32")),
    ("float64_t", "f64", t.F64, extension(f"{ARITHMETIC_TYPES}_float64")),
    ("int8_t", "i8", t.I8, _INT8),
    ("uint8_t", "u8", t.U8, _INT8),
    ("int16_t", "i16", t.I16, _INT16),
    ("uint16_t", "u16", t.U16, _INT16),
    ("int32_t", "i32", t.I32, extension(f"{ARITHMETIC_TYPES}_int32")),
    ("uint32_t", "u32", t.U32, extension(f"{ARITHMETIC_TYPES}_int32")),
    ("int64_t", "i64", t.I64, INT64),
    ("uint64_t", "u64", t.U64, INT64),
]

_DESKTOP: Final = Needs(0, NO_VERSION)
_CUBE_ARRAYS: Final = Needs(400, 320, "GL_ARB_texture_cube_map_array GL_EXT_texture_cube_map_array")
_IMAGES: Final = Needs(420, 310, "GL_ARB_shader_image_load_store")
_IMAGES_64: Final = extension("GL_EXT_shader_image_int64")

# Each shape of image: its dimension, whether it is arrayed, and whether multisampled.
_SHAPES: Final[list[tuple[str, int, bool, bool, Needs | None]]] = [
    ("1D", codes.DIM_1D, False, False, _DESKTOP),
    ("1DArray", codes.DIM_1D, True, False, _DESKTOP),
    ("2D", codes.DIM_2D, False, False, None),
    ("2DArray", codes.DIM_2D, True, False, None),
    ("2DMS", codes.DIM_2D, False, True, Needs(150, 310, "GL_ARB_texture_multisample")),
    (
        "2DMSArray",
        codes.DIM_2D,
        True,
        True,
        Needs(150, 320, "GL_OES_texture_storage_multisample_2d_array GL_ARB_texture_multisample"),
    ),
    ("2DRect", codes.DIM_RECT, False, False, _DESKTOP),
    ("3D", codes.DIM_3D, False, False, None),
    ("Cube", codes.DIM_CUBE, False, False, None),
    ("CubeArray", codes.DIM_CUBE, True, False, _CUBE_ARRAYS),
    ("Buffer", codes.DIM_BUFFER, False, False, Needs(0, 320, "GL_EXT_texture_buffer")),
]


def _add(name: str, type_: Type | None, gate: Needs | None = None) -> None:
    if type_ is not None:
        TYPES[name] = (type_, gate)
        _SPELLINGS.setdefault(type_, name)


def _add_numbers() -> None:
    for name, prefix, scalar, gate in _NUMBERS:
        _add(name, scalar, gate)
        for columns in (2, 3, 4):
            _add(f"{prefix}vec{columns}", t.vector(scalar, columns), gate)
            if scalar.family == t.FLOAT:
                _add(f"{prefix}mat{columns}", t.matrix(scalar, columns, columns), gate)
                for rows in (2, 3, 4):
                    _add(f"{prefix}mat{columns}x{rows}", t.matrix(scalar, columns, rows), gate)


def _add_images() -> None:
    for prefix, scalar in (("", t.F32), ("i", t.I32), ("u", t.U32)):
        _add(f"{prefix}subpassInput", t.subpass_input(scalar))
        _add(f"{prefix}subpassInputMS", t.subpass_input(scalar, True))
        for shape, dim, arrayed, multisampled, gate in _SHAPES:
            texture = t.image(dim, scalar, arrayed, multisampled)
            _add(f"{prefix}texture{shape}", texture, gate)
            _add(f"{prefix}sampler{shape}", texture and texture.combined(), gate)
            stored = t.image(dim, scalar, arrayed, multisampled, True)
            _add(f"{prefix}image{shape}", stored, _DESKTOP if multisampled else gate or _IMAGES)
            if prefix:
                wide = t.image(dim, t.scalar_of(scalar.family, 64), arrayed, multisampled, True)
                _add(f"{prefix}64image{shape}", wide, _IMAGES_64)
            elif not multisampled:
                depth = t.image(dim, scalar, arrayed, False, False, True)
                _add(f"sampler{shape}Shadow", depth and depth.combined(), gate)


_add_numbers()
_add_images()
_add("void", t.VOID)
_add("sampler", t.SAMPLER)
_add("samplerShadow", t.COMPARISON_SAMPLER)
_add("rayQueryEXT", t.RAY_QUERY, extension("GL_EXT_ray_query"))
_add(
    "accelerationStructureEXT",
    t.ACCELERATION_STRUCTURE,
    extension("GL_EXT_ray_tracing GL_EXT_ray_query"),
)
_add("accelerationStructureNV", t.ACCELERATION_STRUCTURE, extension(NV_RAY_TRACING))
HIT_OBJECTS: Final = {"EXT": t.HIT_OBJECT, "NV": t.HIT_OBJECT_NV}
for _vendor, _type in HIT_OBJECTS.items():
    _add(f"hitObject{_vendor}", _type, reordering(_vendor, "rgen rchit rmiss"))


def with_format(image: Image, format_: int) -> Type:
    shape = (image.dim, image.element, image.arrayed, image.multisampled, image.storage)
    return t.image(*shape, image.is_depth, format_) or image


def spell(type_: Type) -> str:
    sizes = ""
    while type_.kind == t.ARRAY:
        sizes += f"[{type_.count or ''}]"
        type_ = type_.element
    if isinstance(type_, t.CooperativeMatrix):
        numbers = [_spell_number(parameter) for parameter in type_.parameters]
        return f"coopmat<{', '.join([spell(type_.element), *numbers])}>{sizes}"
    if isinstance(type_, Image):
        type_ = with_format(type_, codes.FORMAT_UNKNOWN)
    return _SPELLINGS.get(type_, type_.name) + sizes


def _spell_number(number: Value) -> str:
    if isinstance(number, Constant):
        return str(number.integer)
    return number.name if isinstance(number, SpecConstant) else "..."
