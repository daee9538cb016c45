"""Texture functions. What each takes is worked out from the type of its texture."""

from __future__ import annotations

from collections.abc import Callable
from typing import Final, final

from mypy_extensions import i64

from spirula.front import textures
from spirula.front.textures import TexelAccess
from spirula.ir import codes, ops
from spirula.ir.builder import Builder
from spirula.ir.folding import constant, numbers_of
from spirula.ir.types import (
    COMPARISON_SAMPLER,
    F32,
    I32,
    SAMPLER,
    U32,
    Image,
    Type,
    vector,
    with_scalar,
)
from spirula.ir.values import Constant, Value
from spirula.wgsl.check.context import Checker
from spirula.wgsl.check.conversions import converts, materialize
from spirula.wgsl.types import EXTERNAL_TEXTURE, READ, WRITE, StorageTexture

_EXCHANGE_RED_AND_BLUE: Final = 0x3012
_FOR_EXTERNAL: Final = ("textureDimensions", "textureLoad", "textureSampleBaseClampToEdge")
_LEAST_BIAS: Final = -16.0
_MOST_BIAS: Final = 15.99


@final
class _Arguments:
    """Hands out a call's arguments in turn, and notes whether each has the type that is asked."""

    def __init__(self, cx: Checker, name: str, args: list[Value], at: i64) -> None:
        self.cx = cx
        self.build = cx.build
        self.name = name
        self.at = at
        self.suit = True
        self._args = args
        self._taken: i64 = 0

    def remain(self) -> bool:
        return self._taken < len(self._args)

    def are_complete(self) -> bool:
        return self.suit and not self.remain()

    def take(self, type_: Type) -> Value:
        if not self.remain() or not converts(self.cx, self._args[self._taken].type, type_):
            self.suit = False
            return Value(type_)
        self._taken += 1
        return materialize(self.cx, self._args[self._taken - 1], type_, self.at)

    def integers(self, count: i64 = 1) -> Value:
        """Signed or unsigned, as they come."""
        is_unsigned = self.remain() and self._args[self._taken].type.scalar is U32
        return self.take(vector(U32 if is_unsigned else I32, count))

    def constant(self, value: Value, what: str, lowest: int, highest: int) -> Value:
        if not isinstance(value, Constant):
            if self.suit:
                self.cx.report.error(self.at, f"the {what} of '{self.name}' must be a constant")
        elif min(numbers_of(value)) < lowest or max(numbers_of(value)) > highest:
            text = f"the {what} of '{self.name}' must be {lowest} to {highest}"
            self.cx.report.error(self.at, text)
        return value


_Handler = Callable[[_Arguments, Image], Value | None]


def call(cx: Checker, name: str, args: list[Value], at: i64) -> Value | None:
    for arg in args[:2]:
        image = arg.type
        if isinstance(image, Image):
            if (image.dim == codes.DIM_SUBPASS_DATA) != (name == "inputAttachmentLoad"):
                return None
            if image is EXTERNAL_TEXTURE and name not in _FOR_EXTERNAL:
                return None
            arguments = _Arguments(cx, name, args, at)
            result = HANDLERS[name](arguments, image)
            return result if arguments.are_complete() else None
    return None


def _begin_sampling(args: _Arguments, image: Image, compares: bool) -> TexelAccess:
    """Takes the texture, the sampler, the coordinate, and any layer and depth reference."""
    build = args.build
    args.suit &= textures.has_levels(image) and (image.is_depth or not compares)
    handle = args.take(image)
    sampler = args.take(COMPARISON_SAMPLER if compares else SAMPLER)
    coordinate = args.take(vector(F32, image.axes))
    if image.arrayed:
        layer = build.convert(args.integers(), F32)
        coordinate = build.construct(vector(F32, image.axes + 1), [coordinate, layer])
    access = TexelAccess(textures.combine(build, handle, sampler), coordinate)
    if compares:
        access.reference = args.take(F32)
    return access


def _take_offset(args: _Arguments, image: Image, access: TexelAccess) -> None:
    if args.remain() and image.dim in (codes.DIM_2D, codes.DIM_3D):
        access.offset = args.constant(args.take(vector(I32, image.axes)), "offset", -8, 7)


def _sample(args: _Arguments, image: Image) -> Value | None:
    build, variant = args.build, args.name.removeprefix("textureSample")
    access = _begin_sampling(args, image, variant.startswith("Compare"))
    if variant == "Level":
        access.level = build.convert(args.integers(), F32) if image.is_depth else args.take(F32)
    elif variant == "CompareLevel":
        access.level = constant(F32, 0)
    elif variant in ("Bias", "Grad") and (image.is_depth or image.dim == codes.DIM_1D):
        return None
    elif variant == "Bias":
        bounds = [constant(F32, _LEAST_BIAS), constant(F32, _MOST_BIAS)]
        access.bias = build.op(ops.N_CLAMP, F32, [args.take(F32), *bounds])
    elif variant == "Grad":
        access.gradient_x = args.take(vector(F32, image.axes))
        access.gradient_y = args.take(vector(F32, image.axes))
    _take_offset(args, image, access)
    if image.element is not F32:
        return None
    texel = access.sample(build)
    return build.extract(texel, 0) if image.is_depth and access.reference is None else texel


def _sample_within_edges(args: _Arguments, image: Image) -> Value | None:
    if image.dim != codes.DIM_2D or image.arrayed or image.is_depth or image.element is not F32:
        return None
    build, point = args.build, vector(F32, 2)
    access = _begin_sampling(args, image, False)
    size = build.convert(textures.size(build, access.handle, U32), point)
    near = build.binary(ops.DIVIDE, constant(point, 0.5), size)
    far = build.binary(ops.SUBTRACT, constant(point, 1), near)
    access.coordinate = build.op(ops.N_CLAMP, point, [access.coordinate, near, far])
    access.level = constant(F32, 0)
    return access.sample(build)


def _gather(args: _Arguments, image: Image) -> Value | None:
    if image.dim not in (codes.DIM_2D, codes.DIM_CUBE):
        return None
    component = None if image.is_depth else args.constant(args.integers(), "component", 0, 3)
    access = _begin_sampling(args, image, args.name.endswith("Compare"))
    _take_offset(args, image, access)
    return access.gather(args.build, component)


def _begin_texel(args: _Arguments, image: Image, mode: i64) -> TexelAccess:
    """Takes the texture, the coordinate and any layer."""
    build = args.build
    allowed = image.mode if isinstance(image, StorageTexture) else READ
    args.suit &= allowed & mode != 0 and image.dim != codes.DIM_CUBE
    handle = args.take(image)
    coordinate = args.integers(image.axes)
    if image.arrayed:
        scalar = coordinate.type.scalar
        layer = build.convert(args.integers(), scalar)
        coordinate = build.construct(vector(scalar, image.axes + 1), [coordinate, layer])
    return TexelAccess(handle, coordinate)


def _below(build: Builder, index: Value, limit: Value) -> Value:
    last = build.binary(ops.SUBTRACT, limit, constant(limit.type, 1))
    return build.binary(ops.MIN, build.convert(index, with_scalar(index.type, U32)), last)


def _takes_level(image: Image) -> bool:
    return textures.has_levels(image) and image is not EXTERNAL_TEXTURE


def _level(args: _Arguments, handle: Value) -> Value:
    level = args.integers()
    if not args.cx.options.robustness or (isinstance(level, Constant) and level.number == 0):
        return level
    return _below(args.build, level, textures.level_count(args.build, handle, U32))


def _load(args: _Arguments, image: Image) -> Value | None:
    build, is_robust = args.build, args.cx.options.robustness
    access = _begin_texel(args, image, READ)
    handle = access.handle
    if image.multisampled:
        access.sample_index = sample = args.integers()
        if is_robust:
            access.sample_index = _below(build, sample, textures.sample_count(build, handle, U32))
    elif _takes_level(image):
        access.level = _level(args, handle)
    if not args.suit:
        return None
    if is_robust:
        size = textures.size(build, handle, U32, access.level)
        access.coordinate = _below(build, access.coordinate, size)
    texel = _in_stored_order(build, image, access.load(build))
    return build.extract(texel, 0) if image.is_depth else texel


def _store(args: _Arguments, image: Image) -> Value | None:
    access = _begin_texel(args, image, WRITE)
    texel = args.take(textures.texel_type(image))
    return access.store(args.build, _in_stored_order(args.build, image, texel))


def _in_stored_order(build: Builder, image: Image, texel: Value) -> Value:
    is_reversed = isinstance(image, StorageTexture) and image.texel.is_reversed
    return build.swizzle(texel, _EXCHANGE_RED_AND_BLUE, 4) if is_reversed else texel


def _dimensions(args: _Arguments, image: Image) -> Value | None:
    handle = args.take(image)
    level = _level(args, handle) if args.remain() and _takes_level(image) else None
    size = textures.size(args.build, handle, U32, level)
    return args.build.leading(size, size.type.count - 1) if image.arrayed else size


def _layers(args: _Arguments, image: Image) -> Value | None:
    size = textures.size(args.build, args.take(image), U32)
    return args.build.extract(size, size.type.count - 1) if image.arrayed else None


def _levels(args: _Arguments, image: Image) -> Value | None:
    handle = args.take(image)
    return textures.level_count(args.build, handle, U32) if textures.has_levels(image) else None


def _samples(args: _Arguments, image: Image) -> Value | None:
    return textures.sample_count(args.build, args.take(image), U32) if image.multisampled else None


def _attachment(args: _Arguments, image: Image) -> Value | None:
    return textures.subpass_load(args.build, args.take(image))


HANDLERS: Final[dict[str, _Handler]] = {
    "inputAttachmentLoad": _attachment,
    "textureDimensions": _dimensions,
    "textureGather": _gather,
    "textureGatherCompare": _gather,
    "textureLoad": _load,
    "textureNumLayers": _layers,
    "textureNumLevels": _levels,
    "textureNumSamples": _samples,
    "textureSample": _sample,
    "textureSampleBaseClampToEdge": _sample_within_edges,
    "textureSampleBias": _sample,
    "textureSampleCompare": _sample,
    "textureSampleCompareLevel": _sample,
    "textureSampleGrad": _sample,
    "textureSampleLevel": _sample,
    "textureStore": _store,
}
