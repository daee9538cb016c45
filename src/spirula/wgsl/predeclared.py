"""The one table of predeclared types, type generators and enumerants, and their spellings."""

from __future__ import annotations

from typing import Final, final

from mypy_extensions import i64

from spirula.ir import codes
from spirula.ir import types as ir
from spirula.ir.types import Array, Image, Type
from spirula.wgsl import extensions, types
from spirula.wgsl.types import Enumerant, PointerType, StorageTexture, TexelFormat

# Kinds of generator.
VECTOR: Final[i64] = 0
MATRIX: Final[i64] = 1
ARRAY: Final[i64] = 2
ATOMIC: Final[i64] = 3
POINTER: Final[i64] = 4
TEXTURE: Final[i64] = 5
STORAGE_TEXTURE: Final[i64] = 6


@final
class Generator:
    """A name that a template list makes into a type. `model` is one of the types that it makes."""

    def __init__(self, name: str, kind: i64, model: Type, extension: str = "") -> None:
        self.name = name
        self.kind = kind
        self.model = model
        self.extension = extension


def _image(
    dim: i64, arrayed: bool = False, multisampled: bool = False, depth: bool = False
) -> Type:
    is_attachment = dim == codes.DIM_SUBPASS_DATA
    return ir.image(dim, ir.F32, arrayed, multisampled, is_attachment, depth) or ir.POISON


_TEXTURE_SHAPES: Final = [
    # The end of the name, the dimension, whether it is arrayed, and the kinds that have it.
    ("1d", codes.DIM_1D, False, "storage"),
    ("2d", codes.DIM_2D, False, "storage depth multisampled"),
    ("2d_array", codes.DIM_2D, True, "storage depth"),
    ("3d", codes.DIM_3D, False, "storage"),
    ("cube", codes.DIM_CUBE, False, "depth"),
    ("cube_array", codes.DIM_CUBE, True, "depth"),
]

_TEXEL_FORMATS: Final = {
    "r8unorm": codes.FORMAT_R8,
    "r8snorm": codes.FORMAT_R8_SNORM,
    "r8uint": codes.FORMAT_R8UI,
    "r8sint": codes.FORMAT_R8I,
    "rg8unorm": codes.FORMAT_RG8,
    "rg8snorm": codes.FORMAT_RG8_SNORM,
    "rg8uint": codes.FORMAT_RG8UI,
    "rg8sint": codes.FORMAT_RG8I,
    "rgba8unorm": codes.FORMAT_RGBA8,
    "rgba8snorm": codes.FORMAT_RGBA8_SNORM,
    "rgba8uint": codes.FORMAT_RGBA8UI,
    "rgba8sint": codes.FORMAT_RGBA8I,
    "bgra8unorm": codes.FORMAT_RGBA8,
    "r16unorm": codes.FORMAT_R16,
    "r16snorm": codes.FORMAT_R16_SNORM,
    "r16uint": codes.FORMAT_R16UI,
    "r16sint": codes.FORMAT_R16I,
    "r16float": codes.FORMAT_R16F,
    "rg16unorm": codes.FORMAT_RG16,
    "rg16snorm": codes.FORMAT_RG16_SNORM,
    "rg16uint": codes.FORMAT_RG16UI,
    "rg16sint": codes.FORMAT_RG16I,
    "rg16float": codes.FORMAT_RG16F,
    "rgba16unorm": codes.FORMAT_RGBA16,
    "rgba16snorm": codes.FORMAT_RGBA16_SNORM,
    "rgba16uint": codes.FORMAT_RGBA16UI,
    "rgba16sint": codes.FORMAT_RGBA16I,
    "rgba16float": codes.FORMAT_RGBA16F,
    "r32uint": codes.FORMAT_R32UI,
    "r32sint": codes.FORMAT_R32I,
    "r32float": codes.FORMAT_R32F,
    "rg32uint": codes.FORMAT_RG32UI,
    "rg32sint": codes.FORMAT_RG32I,
    "rg32float": codes.FORMAT_RG32F,
    "rgba32uint": codes.FORMAT_RGBA32UI,
    "rgba32sint": codes.FORMAT_RGBA32I,
    "rgba32float": codes.FORMAT_RGBA32F,
    "rgb10a2unorm": codes.FORMAT_RGB10A2,
    "rgb10a2uint": codes.FORMAT_RGB10A2UI,
    "rg11b10ufloat": codes.FORMAT_R11F_G11F_B10F,
}

UNSUPPORTED: Final = [
    "binding_array",
    "buffer",
    "bufferArrayView",
    "bufferLength",
    "bufferView",
    "print",
    "texel_buffer",
]


def _types_and_generators() -> tuple[dict[str, Type], list[Generator]]:
    named = {scalar.name: scalar for scalar in (ir.BOOL, ir.I32, ir.U32, ir.F32, ir.F16)}
    named |= {"sampler": ir.SAMPLER, "sampler_comparison": ir.COMPARISON_SAMPLER}
    named["texture_external"] = types.EXTERNAL_TEXTURE
    attachment = _image(codes.DIM_SUBPASS_DATA)
    generators = [
        Generator("array", ARRAY, ir.VOID),
        Generator("atomic", ATOMIC, ir.VOID),
        Generator("ptr", POINTER, ir.VOID),
        Generator("input_attachment", TEXTURE, attachment, extensions.INPUT_ATTACHMENTS),
    ]
    suffixes = {"f": ir.F32, "h": ir.F16, "i": ir.I32, "u": ir.U32}
    for count in (2, 3, 4):
        generators.append(Generator(f"vec{count}", VECTOR, ir.vector(ir.F32, count)))
        named |= {f"vec{count}{end}": ir.vector(scalar, count) for end, scalar in suffixes.items()}
        for rows in (2, 3, 4):
            name = f"mat{count}x{rows}"
            generators.append(Generator(name, MATRIX, ir.matrix(ir.F32, count, rows)))
            named |= {name + end: ir.matrix(suffixes[end], count, rows) for end in "fh"}
    for shape, dim, arrayed, kinds in _TEXTURE_SHAPES:
        model = _image(dim, arrayed)
        generators.append(Generator(f"texture_{shape}", TEXTURE, model))
        if "storage" in kinds:
            generators.append(Generator(f"texture_storage_{shape}", STORAGE_TEXTURE, model))
        if "depth" in kinds:
            named[f"texture_depth_{shape}"] = _image(dim, arrayed, depth=True)
        if "multisampled" in kinds:
            model = _image(dim, multisampled=True)
            generators.append(Generator(f"texture_multisampled_{shape}", TEXTURE, model))
            named[f"texture_depth_multisampled_{shape}"] = _image(dim, False, True, True)
    return named, generators


def _table() -> dict[str, Type | Generator | Enumerant]:
    named, generators = _types_and_generators()
    table: dict[str, Type | Generator | Enumerant] = {}
    table.update(named)
    for generator in generators:
        table[generator.name] = generator
    enumerants: list[Enumerant] = [types.FUNCTION, types.PRIVATE, types.WORKGROUP]
    enumerants += [types.UNIFORM, types.STORAGE, types.IMMEDIATE, *types.ACCESSES]
    enumerants += [TexelFormat(name, code) for name, code in _TEXEL_FORMATS.items()]
    for enumerant in enumerants:
        table[enumerant.name] = enumerant
    return table


PREDECLARED: Final = _table()


def texture_like(model: Image, sampled: Type) -> Type:
    made = ir.image(model.dim, sampled, model.arrayed, model.multisampled, model.storage)
    return made or ir.POISON


def spell(type_: Type) -> str:
    """A type as WGSL writes it."""
    if isinstance(type_, PointerType):
        access = types.ACCESSES[type_.mode - 1].name
        return f"ptr<{type_.space.name}, {spell(type_.element)}, {access}>"
    if isinstance(type_, Array):
        count = ", override" if type_.length else f", {type_.count}" if type_.count else ""
        return f"array<{spell(type_.element)}{count}>"
    if type_.traits & ir.HAS_OPAQUE and not isinstance(type_, StorageTexture):
        model = texture_like(type_, ir.F32) if isinstance(type_, Image) else type_
        for name, entity in PREDECLARED.items():
            if entity is type_:
                return name
        for name, entity in PREDECLARED.items():
            if isinstance(entity, Generator) and entity.kind == TEXTURE and entity.model is model:
                return f"{name}<{type_.element.name}>"
    return type_.name.replace("abstract_int", "AbstractInt").replace(
        "abstract_float", "AbstractFloat"
    )
