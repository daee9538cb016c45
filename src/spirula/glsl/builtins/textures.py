"""Builtin functions on samplers, textures, images and subpass inputs.

Their signatures follow from the name's parts and from the type of the first argument.
"""

from __future__ import annotations

from typing import Final, final

from mypy_extensions import i64

from spirula.front.overloads import CONST, IN, OUT, Signature
from spirula.front.textures import coordinate_count, has_levels, size_count, texel_type
from spirula.glsl.builtins import synchronization
from spirula.glsl.builtins.synchronization import ATOMICS, SCOPED
from spirula.glsl.check.conversions import FOUR_OFFSETS
from spirula.glsl.extensions import NO_VERSION, Needs, extension
from spirula.ir import codes, device_ops
from spirula.ir.types import F32, I32, IMAGE, VOID, Image, Type, image_of, vector

# What a name says. The first group excludes one another.
SAMPLE: Final = 1 << 0
FETCH: Final = 1 << 1
GATHER: Final = 1 << 2
LOAD: Final = 1 << 3
STORE: Final = 1 << 4
ATOMIC: Final = 1 << 5
SUBPASS: Final = 1 << 6
SIZE: Final = 1 << 7
LEVELS: Final = 1 << 8
SAMPLES: Final = 1 << 9
QUERY_LOD: Final = 1 << 10

STORAGE: Final = 1 << 11
PROJECTIVE: Final = 1 << 12
LOD: Final = 1 << 13
GRAD: Final = 1 << 14
OFFSET: Final = 1 << 15
OFFSETS: Final = 1 << 16
CLAMP: Final = 1 << 17
SPARSE: Final = 1 << 18

_SHADOW_LOD: Final = extension("GL_EXT_texture_shadow_lod")
_SAMPLERLESS: Final = extension("GL_EXT_samplerless_texture_functions")
_SPARSE: Final = extension("GL_ARB_sparse_texture2 GL_ARB_sparse_texture_clamp")
_CLAMPED: Final = extension("GL_ARB_sparse_texture_clamp")
_GATHERS: Final = Needs(400, 310, "GL_ARB_texture_gather GL_ARB_gpu_shader5")
_SAMPLE_COUNTS: Final = Needs(450, NO_VERSION, "GL_ARB_shader_texture_image_samples")
FREE_OFFSETS: Final = Needs(400, 320, "GL_ARB_gpu_shader5 GL_EXT_gpu_shader5")


def _names() -> dict[str, tuple[int, Needs | None]]:
    names: dict[str, tuple[int, Needs | None]] = {
        "textureSize": (SIZE, None),
        "textureQueryLevels": (LEVELS, Needs(430, NO_VERSION, "GL_ARB_texture_query_levels")),
        "textureSamples": (SAMPLES, _SAMPLE_COUNTS),
        "textureQueryLod": (QUERY_LOD, Needs(400, NO_VERSION, "GL_ARB_texture_query_lod")),
        "textureQueryLOD": (QUERY_LOD, extension("GL_ARB_texture_query_lod")),
        "texelFetch": (FETCH, None),
        "texelFetchOffset": (FETCH | OFFSET, None),
        "textureGather": (GATHER, _GATHERS),
        "textureGatherOffset": (GATHER | OFFSET, _GATHERS),
        "textureGatherOffsets": (GATHER | OFFSETS, FREE_OFFSETS),
        "imageLoad": (STORAGE | LOAD, None),
        "imageStore": (STORAGE | STORE, None),
        "imageSize": (STORAGE | SIZE, Needs(430, 310, "GL_ARB_shader_image_size")),
        "imageSamples": (STORAGE | SAMPLES, _SAMPLE_COUNTS),
        "subpassLoad": (STORAGE | SUBPASS, None),
    }
    for projective, a in (("", 0), ("Proj", PROJECTIVE)):
        for level, b in (("", 0), ("Lod", LOD), ("Grad", GRAD)):
            for offset, d in (("", 0), ("Offset", OFFSET)):
                name = f"texture{projective}{level}{offset}"
                names[name] = (SAMPLE | a | b | d, None)
                if not a and b != LOD:
                    names[f"{name}ClampARB"] = (SAMPLE | b | d | CLAMP, _CLAMPED)
    for name, (form, gate) in list(names.items()):
        if form & (SAMPLE | FETCH | GATHER | LOAD) and not form & PROJECTIVE:
            sparse = f"sparse{name[0].upper()}{name[1:].removesuffix('ARB')}ARB"
            names[sparse] = (form | SPARSE, gate if form & CLAMP else _SPARSE)
    atomics = Needs(420, 320, "GL_ARB_shader_image_load_store GL_OES_shader_image_atomic")
    return names | {f"imageAtomic{name}": (STORAGE | ATOMIC, atomics) for name in ATOMICS}


TEXTURE_FUNCTIONS: Final = _names()


@final
class TextureSignature(Signature):
    """Each parameter has a role, such as "coordinate" or "bias"."""

    def __init__(self, name: str, handle: Type, result: Type) -> None:
        super().__init__([handle], [IN], result)
        self.name = name
        self.form: i64 = TEXTURE_FUNCTIONS[name][0]
        self.gate = TEXTURE_FUNCTIONS[name][1]
        self.roles = ["handle"]

    def add(self, role: str, type_: Type, mode: int = IN) -> None:
        self.roles.append(role)
        self.parameters.append(type_)
        self.modes.append(mode)
        self.required += 1

    def extended(
        self, roles: list[str], type_: Type, mode: int, gate: Needs | None
    ) -> TextureSignature:
        """Another signature, with more parameters."""
        longer = TextureSignature(self.name, self.parameters[0], self.result)
        longer.gate = gate or self.gate
        for position in range(1, len(self.roles)):
            longer.add(self.roles[position], self.parameters[position], self.modes[position])
        for role in roles:
            longer.add(role, type_, mode)
        return longer


_known: Final[dict[str, dict[Type, list[TextureSignature]]]] = {
    name: {} for name in TEXTURE_FUNCTIONS
}


def by_place(name: str) -> int:
    """The positions at which an argument may be written."""
    return -1 if TEXTURE_FUNCTIONS[name][0] & SPARSE else 0


def signatures(name: str, handle: Type) -> list[TextureSignature]:
    found = _known[name].get(handle)
    if found is None:
        image = image_of(handle)
        if image is None:
            return []
        found = _known[name][handle] = _signatures(name, handle, image)
    return found


def _signatures(name: str, handle: Type, image: Image) -> list[TextureSignature]:
    form = TEXTURE_FUNCTIONS[name][0]
    if image.storage != (form & STORAGE != 0) or (image.dim == codes.DIM_SUBPASS_DATA) != (
        form & SUBPASS != 0
    ):
        return []
    lacks_sampler = handle.kind == IMAGE and not image.storage
    if lacks_sampler and form & (SAMPLE | GATHER | QUERY_LOD):
        return []
    if form & SPARSE and image.dim in (codes.DIM_1D, codes.DIM_BUFFER):
        return []
    if form & (SAMPLE | GATHER):
        made = _filtered(name, handle, image)
    elif form & (SIZE | LEVELS | SAMPLES | QUERY_LOD):
        made = _queries(name, handle, image)
    else:
        made = _by_texel(name, handle, image)
    if lacks_sampler and image.dim != codes.DIM_BUFFER:
        for signature in made:
            signature.gate = _SAMPLERLESS
    return made


def _filtered(name: str, handle: Type, image: Image) -> list[TextureSignature]:
    form = TEXTURE_FUNCTIONS[name][0]
    is_cube = image.dim == codes.DIM_CUBE
    is_layered_shadow = image.is_depth and (is_cube or (image.arrayed and image.axes == 2))
    if (
        image.multisampled
        or image.dim == codes.DIM_BUFFER
        or (form & PROJECTIVE and (is_cube or image.arrayed))
        or (form & (OFFSET | OFFSETS) and is_cube)
        or (form & (LOD | CLAMP) and not has_levels(image))
        or (form & GATHER and image.dim in (codes.DIM_1D, codes.DIM_3D))
    ):
        return []
    count = coordinate_count(image)
    holds_reference = image.is_depth and not form & GATHER and count < 4
    sizes = [max(count + 1, 3)] if holds_reference else [count]
    if form & PROJECTIVE:
        sizes = [4] if image.is_depth or count == 3 else [count + 1, 4]
    texel = F32 if image.is_depth and not form & GATHER else texel_type(image)
    made: list[TextureSignature] = []
    for size in sizes:
        signature = TextureSignature(name, handle, I32 if form & SPARSE else texel)
        signature.add("coordinate", vector(F32, size))
        if image.is_depth and not holds_reference:
            signature.add("reference", F32)
        if form & LOD:
            signature.add("level", F32)
            signature.gate = _SHADOW_LOD if is_layered_shadow else signature.gate
        if form & GRAD:
            signature.add("gradient x", vector(F32, image.axes))
            signature.add("gradient y", vector(F32, image.axes))
        _add_ending(signature, image, texel)
        made.append(signature)
        if form & GATHER and not image.is_depth:
            made.append(signature.extended(["component"], I32, CONST, None))
        elif form & SAMPLE and not form & (LOD | GRAD) and has_levels(image):
            gate = _SHADOW_LOD if is_layered_shadow and image.arrayed else None
            made.append(signature.extended(["bias"], F32, IN, gate))
    return made


def _add_ending(signature: TextureSignature, image: Image, texel: Type) -> None:
    form = signature.form
    if form & OFFSET:
        signature.add("offset", vector(I32, image.axes), IN if form & GATHER else CONST)
    if form & OFFSETS:
        signature.add("offset", FOUR_OFFSETS, CONST)
    if form & CLAMP:
        signature.add("minimum level", F32)
    if form & SPARSE:
        signature.add("result", texel, OUT)


def _by_texel(name: str, handle: Type, image: Image) -> list[TextureSignature]:
    form = TEXTURE_FUNCTIONS[name][0]
    if form & FETCH and (image.is_depth or image.dim == codes.DIM_CUBE):
        return []
    if form & OFFSET and (image.multisampled or image.dim == codes.DIM_BUFFER):
        return []
    texel = texel_type(image)
    signature = TextureSignature(
        name, handle, I32 if form & SPARSE else VOID if form & STORE else texel
    )
    if not form & SUBPASS:
        signature.add("coordinate", vector(I32, coordinate_count(image, True)))
    if image.multisampled:
        signature.add("sample", I32)
    elif has_levels(image):
        signature.add("level", I32)
    if form & STORE:
        signature.add("operand", texel)
    _add_ending(signature, image, texel)
    if not form & ATOMIC:
        return [signature]
    op = ATOMICS[name.removeprefix("imageAtomic")]
    signature.result = VOID if op is device_ops.ATOMIC_STORE else image.element
    for _ in range(synchronization.operand_count(op)):
        signature.add("operand", image.element)
    scoped = signature.extended(["operand"] * synchronization.scope_count(op), I32, CONST, SCOPED)
    return [scoped] if synchronization.needs_scope(op) else [signature, scoped]


def _queries(name: str, handle: Type, image: Image) -> list[TextureSignature]:
    form = TEXTURE_FUNCTIONS[name][0]
    if (form & SAMPLES and not image.multisampled) or (
        form & (LEVELS | QUERY_LOD) and not has_levels(image)
    ):
        return []
    signature = TextureSignature(name, handle, I32)
    if form & SIZE:
        signature.result = vector(I32, size_count(image))
        if has_levels(image):
            signature.add("level", I32)
    elif form & QUERY_LOD:
        signature.result = vector(F32, 2)
        signature.add("coordinate", vector(F32, image.axes))
    return [signature]
