"""The methods of textures and subpass inputs."""

from __future__ import annotations

from typing import Final

from spirula.front import places, textures
from spirula.front.expanders import NOTHING
from spirula.front.places import rvalue
from spirula.front.textures import TexelAccess, coordinate_count, has_levels
from spirula.hlsl.context import WITH_DERIVATIVES
from spirula.hlsl.methods.arguments import MethodCall
from spirula.hlsl.places import CombinedTexture, narrowed
from spirula.hlsl.types import Texture, is_numeric
from spirula.ir import codes, ops
from spirula.ir import types as ir
from spirula.ir.folding import from_numbers
from spirula.ir.types import F32, I32, U32, Type, vector
from spirula.ir.values import NOW, Constant, Value, zero
from spirula.options import stages

# What each takes after the coordinate.
_COMPARES: Final = 1 << 0
_BIAS: Final = 1 << 1
_LEVEL: Final = 1 << 2
_GRADIENTS: Final = 1 << 3
_LEVEL_ZERO: Final = 1 << 4
_SAMPLING: Final = {
    "Sample": 0,
    "SampleBias": _BIAS,
    "SampleLevel": _LEVEL,
    "SampleGrad": _GRADIENTS,
    "SampleCmp": _COMPARES,
    "SampleCmpBias": _COMPARES | _BIAS,
    "SampleCmpLevel": _COMPARES | _LEVEL,
    "SampleCmpGrad": _COMPARES | _GRADIENTS,
    "SampleCmpLevelZero": _COMPARES | _LEVEL_ZERO,
}
_CHANNELS: Final = {"": 0, "Red": 0, "Green": 1, "Blue": 2, "Alpha": 3}

# Direct3D's patterns of 1, 2, 4, 8 and 16 samples, in sixteenths of a pixel: those of N from N on.
_SAMPLE_POSITIONS: Final = (
    "0,0 0,0 4,4 -4,-4 -2,-6 6,-2 -6,2 2,6 1,-3 -1,3 5,1 -3,-5 -5,5 -7,-1 3,7 7,-7 "
    "1,1 -1,-3 -3,2 4,-1 -5,-2 2,5 5,3 3,-5 -2,6 0,-7 -4,-6 -6,4 -8,0 7,-4 6,7 -7,-8"
)


def call(method: MethodCall, texture: Texture) -> Value:
    name = method.name
    if texture.dim == codes.DIM_SUBPASS_DATA:
        if name != "SubpassLoad":
            raise method.absent()
        return _subpass_load(method, texture)
    if has_levels(texture):
        takes = _SAMPLING.get(name)
        if takes is not None and not (takes & _COMPARES and texture.dim == codes.DIM_3D):
            return _sample(method, texture, takes)
        if name.startswith("Gather") and texture.dim in (codes.DIM_2D, codes.DIM_CUBE):
            return _gather(method, texture)
        if name in ("CalculateLevelOfDetail", "CalculateLevelOfDetailUnclamped"):
            return _level_of_detail(method, texture)
    if name == "Load" and texture.dim != codes.DIM_CUBE:
        return _load(method, texture)
    if name == "GetDimensions":
        return _dimensions(method, texture)
    if name == "GetSamplePosition" and texture.multisampled:
        return _sample_position(method)
    raise method.absent()


def _with_sampler(method: MethodCall, sampler: Type) -> Value:
    build = method.build
    receiver = method.receiver
    if isinstance(receiver, CombinedTexture) and method.left() and method.args[0].type is sampler:
        method.next()
        return rvalue(build, receiver.inner)
    return textures.combine(build, rvalue(build, receiver), method.take(sampler))


def _begin(method: MethodCall, texture: Texture, compares: bool) -> TexelAccess:
    handle = _with_sampler(method, ir.COMPARISON_SAMPLER if compares else ir.SAMPLER)
    access = TexelAccess(handle, method.take(vector(F32, coordinate_count(texture))))
    if compares:
        access.reference = method.take(F32)
    return access


def _offset(method: MethodCall, texture: Texture) -> Value | None:
    return None if texture.dim == codes.DIM_CUBE else method.optional(vector(I32, texture.axes))


def _resident(method: MethodCall, access: TexelAccess, result: Value) -> Value:
    """The last argument, if there is one more, takes the status of a sparse access."""
    if not access.sparse:
        return result
    method.give(method.build.extract(result, 0))
    return method.build.extract(result, 1)


def _sample(method: MethodCall, texture: Texture, takes: int) -> Value:
    cx = method.cx
    access = _begin(method, texture, takes & _COMPARES != 0)
    if takes & _BIAS:
        access.bias = method.take(F32)
    elif takes & _GRADIENTS:
        access.gradient_x = method.take(vector(F32, texture.axes))
        access.gradient_y = method.take(vector(F32, texture.axes))
    elif takes & (_LEVEL | _LEVEL_ZERO):
        access.level = method.take(F32) if takes & _LEVEL else zero(F32)
    access.offset = _offset(method, texture)
    if access.level is None:
        access.min_level = method.optional(F32)
    access.sparse = method.left() > 0
    has_derivatives = cx.stage == stages.FRAGMENT
    if access.level is None and access.gradient_x is None and not has_derivatives:
        has_derivatives = not cx.is_glslang and (cx.stage == "" or cx.stage in WITH_DERIVATIVES)
        if has_derivatives:
            cx.want_derivatives(method.at, f"'{method.name}'")
    build = method.build
    result = access.sample(build, has_derivatives)
    if not takes & _COMPARES:
        return narrowed(build, _resident(method, access, result), texture.texel)
    # SPIR-V gives the outcome in the image's own scalar, though that be an integer.
    result.type = build.module.pair(I32, texture.element) if access.sparse else texture.element
    return build.convert(_resident(method, access, result), F32)


def _gather(method: MethodCall, texture: Texture) -> Value:
    build = method.build
    colour = method.name.removeprefix("Gather").removeprefix("Cmp")
    compares = "Cmp" in method.name
    if colour not in _CHANNELS or not is_numeric(texture.texel):
        raise method.absent()
    if compares and _CHANNELS[colour]:
        method.cx.refuse_if_used(method.at, f"Vulkan has no equal of '{method.name}'")
    access = _begin(method, texture, compares)
    channel = build.index(_CHANNELS[colour])
    result = vector(texture.texel.scalar, 4)
    offsets: list[Value] = []
    if method.left() >= 4 and colour and texture.dim == codes.DIM_2D:
        offsets = [method.take(vector(I32, 2)) for _ in range(4)]
    else:
        access.offset = _offset(method, texture)
    access.sparse = method.left() > 0
    if all(offset.known == NOW for offset in offsets):
        if offsets:
            access.offset = build.construct(build.module.array(offsets[0].type, 4), offsets)
        return build.convert(_resident(method, access, access.gather(build, channel)), result)
    texels: list[Value] = []
    for position, offset in enumerate(offsets):
        access.offset = offset
        access.sparse = position == 3 and method.left() > 0
        texels.append(
            build.extract(_resident(method, access, access.gather(build, channel)), position)
        )
    return build.convert(build.construct(textures.texel_type(texture), texels), result)


def _level_of_detail(method: MethodCall, texture: Texture) -> Value:
    method.cx.want_derivatives(method.at, f"'{method.name}'")
    compares = method.left() > 0 and method.args[0].type is ir.COMPARISON_SAMPLER
    handle = _with_sampler(method, ir.COMPARISON_SAMPLER if compares else ir.SAMPLER)
    levels = textures.level_of_detail(method.build, handle, method.take(vector(F32, texture.axes)))
    return method.build.extract(levels, 1 if method.name.endswith("Unclamped") else 0)


def _load(method: MethodCall, texture: Texture) -> Value:
    build = method.build
    count = coordinate_count(texture)
    access = TexelAccess(
        rvalue(build, method.receiver), method.take(vector(I32, count + has_levels(texture)))
    )
    if has_levels(texture):
        access.level = build.extract(access.coordinate, count)
        access.coordinate = build.leading(access.coordinate, count)
        access.offset = _offset(method, texture)
    elif texture.multisampled:
        access.sample_index = method.take(I32)
        offset = None if texture.storage else _offset(method, texture)
        if offset is not None:
            offset = build.construct(access.coordinate.type, [offset, zero(I32)][: count - 1])
            access.coordinate = build.binary(ops.ADD, access.coordinate, offset)
    access.sparse = method.left() > 0
    return narrowed(build, _resident(method, access, access.load(build)), texture.texel)


def _subpass_load(method: MethodCall, texture: Texture) -> Value:
    build = method.build
    method.cx.only_in(method.at, "'SubpassLoad'", [stages.FRAGMENT])
    sample = method.take(I32) if texture.multisampled else None
    texel = textures.subpass_load(build, rvalue(build, method.receiver), sample)
    return narrowed(build, texel, texture.texel)


def _dimensions(method: MethodCall, texture: Texture) -> Value:
    build = method.build
    image = rvalue(build, method.receiver)
    by_level = has_levels(texture) and method.left() == textures.size_count(texture) + 2
    size = textures.size(build, image, U32, method.take(U32) if by_level else None)
    for extent in build.components(size):
        method.give(extent)
    if by_level:
        method.give(textures.level_count(build, image, U32))
    elif texture.multisampled:
        method.give(textures.sample_count(build, image, U32))
    return NOTHING


def _sample_position(method: MethodCall) -> Value:
    build = method.build
    pair = vector(F32, 2)
    points = [point.split(",") for point in _SAMPLE_POSITIONS.split()]
    parts = [from_numbers(pair, [int(x) / 16, int(y) / 16]) for x, y in points]
    table = Constant(build.module.array(pair, len(parts)), 0, parts)
    index = method.take(U32)
    count = textures.sample_count(build, rvalue(build, method.receiver), U32)
    is_known = build.compare(ops.LESS_EQUAL, count, build.uint(16))
    is_known = build.binary(ops.AND, is_known, build.compare(ops.LESS, index, count))
    index = build.select(is_known, build.binary(ops.ADD, count, index), zero(U32))
    return rvalue(build, places.element(build, table, index))
