"""Builds a call of one of `builtins.textures`, once its signature is chosen."""

from __future__ import annotations

from typing import Final

from mypy_extensions import i64

from spirula.front import textures
from spirula.front.places import MemoryPlace, Place, rvalue
from spirula.front.textures import TexelAccess
from spirula.glsl.builtins import synchronization
from spirula.glsl.builtins import textures as forms
from spirula.glsl.builtins.synchronization import ATOMICS
from spirula.glsl.builtins.textures import FREE_OFFSETS, TextureSignature
from spirula.glsl.context import GlslContext
from spirula.ir import codes
from spirula.ir.annotations import READ_ONLY, WRITE_ONLY
from spirula.ir.specialization import is_constant_in
from spirula.ir.types import I32, Image
from spirula.ir.values import Constant, Global, Value

_ATOMIC_FORMATS: Final = (
    *(codes.FORMAT_R32I, codes.FORMAT_R32UI, codes.FORMAT_R32F),
    *(codes.FORMAT_R64I, codes.FORMAT_R64UI),
)


def invoke(cx: GlslContext, signature: TextureSignature, args: list[Value], at: i64) -> Value:
    build = cx.build
    form = signature.form
    subject = args[0]
    image = textures.shape_of(subject)
    if isinstance(subject, Place) and subject.qualifiers & _forbidding_qualifiers(signature):
        word = (
            "readonly" if subject.qualifiers & READ_ONLY and not form & forms.LOAD else "writeonly"
        )
        return cx.fail(at, f"'{signature.name}' cannot take an image that is '{word}'")
    if form & forms.ATOMIC:
        return _atomic(cx, signature, image, args, at)
    handle = rvalue(build, subject)
    last = args[-1] if len(args) > 1 else None
    if form & forms.SUBPASS:
        return textures.subpass_load(build, handle, last)
    if form & forms.SIZE:
        return textures.size(build, handle, I32, last)
    if form & forms.LEVELS:
        return textures.level_count(build, handle, I32)
    if form & forms.SAMPLES:
        return textures.sample_count(build, handle, I32)
    if not cx.has_derivatives() and (form & forms.QUERY_LOD or signature.roles[-1] == "bias"):
        what = f"'{signature.name}'" if form & forms.QUERY_LOD else "a bias"
        return cx.fail(at, f"{what} is not available in the {cx.stage} stage")
    if form & forms.QUERY_LOD:
        return textures.level_of_detail(build, handle, args[1])
    return _access(cx, signature, image, TexelAccess(handle, args[1]), args, at)


def _forbidding_qualifiers(signature: TextureSignature) -> i64:
    if signature.form & forms.LOAD or signature.name == "imageAtomicLoad":
        return WRITE_ONLY
    if signature.form & forms.STORE or signature.name == "imageAtomicStore":
        return READ_ONLY
    return READ_ONLY | WRITE_ONLY if signature.form & forms.ATOMIC else 0


def _access(
    cx: GlslContext,
    signature: TextureSignature,
    image: Image,
    access: TexelAccess,
    args: list[Value],
    at: i64,
) -> Value:
    build = cx.build
    form = signature.form
    given = {signature.roles[n]: args[n] for n in range(2, len(args))} if len(args) > 2 else None
    if given is not None:
        access.reference = given.get("reference")
        access.bias = given.get("bias")
        access.level = given.get("level")
        access.gradient_x = given.get("gradient x")
        access.gradient_y = given.get("gradient y")
        access.offset = given.get("offset")
        access.sample_index = given.get("sample")
        access.min_level = given.get("minimum level")
    access.sparse = form & forms.SPARSE != 0
    if access.offset is not None and not is_constant_in(access.offset, cx.options.target.spirv):
        if not form & forms.GATHER or form & forms.OFFSETS:
            return cx.fail(at, "SPIR-V cannot work out this offset from specialization constants")
        cx.require(FREE_OFFSETS, at, "an offset that is not constant")
    if form & forms.STORE:
        return access.store(build, args[-1])
    if form & forms.SAMPLE:
        _split_coordinate(cx, image, access, form & forms.PROJECTIVE != 0)
        result = access.sample(build, cx.has_derivatives())
    elif form & forms.GATHER:
        component = None if given is None else given.get("component")
        if isinstance(component, Constant) and not 0 <= component.integer <= 3:
            return cx.fail(at, "the component to gather must be 0, 1, 2 or 3")
        result = access.gather(build, component)
    else:
        result = access.load(build)
    target = None if given is None else given.get("result")
    if not isinstance(target, Place):
        return result
    target.store(build, build.convert(build.extract(result, 1), target.type))
    return build.extract(result, 0)


def _split_coordinate(cx: GlslContext, image: Image, access: TexelAccess, projective: bool) -> None:
    """GLSL packs the reference into the coordinate, and puts the divisor last of all."""
    build = cx.build
    packed = access.coordinate
    count = textures.coordinate_count(image)
    size = packed.type.count
    access.projective = projective
    if image.is_depth and access.reference is None:
        access.reference = build.extract(packed, max(count, 2))
    if projective:
        code = 0x3210 & ((1 << 4 * count) - 1) | (size - 1) << 4 * count
        access.coordinate = build.swizzle(packed, code, count + 1)
    elif size > count:
        access.coordinate = build.leading(packed, count)


def _atomic(
    cx: GlslContext, signature: TextureSignature, image: Image, args: list[Value], at: i64
) -> Value:
    subject = args[0]
    assert isinstance(subject, MemoryPlace)
    if isinstance(subject.root, Global) and image.format not in _ATOMIC_FORMATS:
        return cx.fail(at, f"'{signature.name}' needs an image with one 32- or 64-bit channel")
    sample = args[2] if image.multisampled else None
    pointer = textures.texel_pointer(cx.build, subject.pointer(cx.build), args[1], sample)
    op = ATOMICS[signature.name.removeprefix("imageAtomic")]
    operands = args[3 if image.multisampled else 2 :]
    return synchronization.atomic(cx, signature.name, op, pointer, operands, at)
