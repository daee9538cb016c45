"""Every access to an image. A front end only sorts its arguments into a `TexelAccess`."""

from __future__ import annotations

from typing import Final, final

from mypy_extensions import i64

from spirula.ir import codes
from spirula.ir import device_ops as ops
from spirula.ir.builder import Builder
from spirula.ir.ops import Op
from spirula.ir.types import (
    ARRAY,
    F32,
    I32,
    SAMPLED_IMAGE,
    VOID,
    Image,
    Type,
    image_of,
    vector,
)
from spirula.ir.values import AT_RUN_TIME, NEEDS_LEGALIZING, Constant, Instruction, Value, zero

# By projection, comparison and explicit level, as the bits 4, 2 and 1.
_SAMPLES: Final = [
    ops.SAMPLE,
    ops.SAMPLE_LEVEL,
    ops.COMPARE,
    ops.COMPARE_LEVEL,
    ops.PROJECT,
    ops.PROJECT_LEVEL,
    ops.PROJECT_COMPARE,
    ops.PROJECT_COMPARE_LEVEL,
]


def shape_of(handle: Value) -> Image:
    """The type of an image, or of the one in a sampled image."""
    image = image_of(handle.type)
    assert image is not None
    return image


def texel_type(image: Image) -> Type:
    return vector(image.element, 4)


def coordinate_count(image: Image, by_texel: bool = False) -> i64:
    """With the layer. Access `by_texel` to an array of cubes counts faces and layers as one."""
    return image.axes + i64(image.arrayed and not (by_texel and image.dim == codes.DIM_CUBE))


def size_count(image: Image) -> i64:
    """How many numbers `size` gives, with the count of layers."""
    return (2 if image.dim == codes.DIM_CUBE else image.axes) + i64(image.arrayed)


def has_levels(image: Image) -> bool:
    flat = image.dim == codes.DIM_BUFFER or image.dim == codes.DIM_RECT
    return not (flat or image.storage or image.multisampled)


def combine(build: Builder, image: Value, sampler: Value) -> Value:
    return build.emit(ops.COMBINE, shape_of(image).combined(), [image, sampler])


def without_sampler(build: Builder, handle: Value) -> Value:
    if handle.type.kind != SAMPLED_IMAGE:
        return handle
    if isinstance(handle, Instruction) and handle.op is ops.COMBINE:
        return handle.first
    return build.emit(ops.IMAGE_OF, handle.type.element, [handle])


@final
class TexelAccess:
    """Set what the call has, then call one of the methods.

    A texel has four components, and a comparison gives one `f32`. If `sparse` is set, the result
    is a pair of the residency code, an `i32`, and that.
    """

    def __init__(self, handle: Value, coordinate: Value) -> None:
        self.handle = handle
        """An image, or for sampling and gathering a sampled image."""
        self.coordinate = coordinate
        """With the layer, and then the divisor if it is `projective`."""
        self.projective = False
        self.sparse = False
        self.reference: Value | None = None
        self.bias: Value | None = None
        self.level: Value | None = None
        self.gradient_x: Value | None = None
        self.gradient_y: Value | None = None
        self.offset: Value | None = None
        """A vector, or for a gather a constant array of four. Only a gather's may vary."""
        self.sample_index: Value | None = None
        self.min_level: Value | None = None

    def sample(self, build: Builder, has_derivatives: bool = True) -> Value:
        """In a stage with no derivatives, an implicit level is the base level."""
        if not has_derivatives and self.level is None and self.gradient_x is None:
            self.level = zero(F32) if self.min_level is None else self.min_level
            self.bias = self.min_level = None
        explicit = self.level is not None or self.gradient_x is not None
        op = _SAMPLES[4 * self.projective + 2 * (self.reference is not None) + explicit]
        if self.reference is not None:
            return self._emit(build, op, F32, [self.handle, self.coordinate, self.reference])
        return self._emit(build, op, self._texel(), [self.handle, self.coordinate])

    def gather(self, build: Builder, component: Value | None = None) -> Value:
        if self.reference is not None:
            args = [self.handle, self.coordinate, self.reference]
            return self._emit(build, ops.GATHER_COMPARE, self._texel(), args)
        args = [self.handle, self.coordinate, component or build.index(0)]
        return self._emit(build, ops.GATHER, self._texel(), args)

    def load(self, build: Builder) -> Value:
        """One texel, by its integer coordinate, of any image."""
        image = shape_of(self.handle)
        if has_levels(image) and self.level is None:
            self.level = build.index(0)
        args = [without_sampler(build, self.handle), self.coordinate]
        return self._emit(
            build, ops.IMAGE_READ if image.storage else ops.FETCH, self._texel(), args
        )

    def store(self, build: Builder, texel: Value) -> Value:
        return self._emit(build, ops.IMAGE_WRITE, VOID, [self.handle, self.coordinate, texel])

    def _texel(self) -> Type:
        return texel_type(shape_of(self.handle))

    def _emit(self, build: Builder, op: Op, result: Type, args: list[Value]) -> Value:
        # The writer turns `OFFSET` into `CONST_OFFSET` if the value is a constant by then.
        offset = self.offset
        offset_bit = codes.IMAGE_OPERAND_OFFSET
        if offset is not None and offset.type.kind == ARRAY:
            offset_bit = codes.IMAGE_OPERAND_CONST_OFFSETS
        elif offset is not None and offset.known == AT_RUN_TIME:
            build.note(0 if op is ops.GATHER or op is ops.GATHER_COMPARE else NEEDS_LEGALIZING)
        mask = _add(args, self.bias, codes.IMAGE_OPERAND_BIAS)
        mask |= _add(args, self.level, codes.IMAGE_OPERAND_LOD)
        mask |= _add(args, self.gradient_x, codes.IMAGE_OPERAND_GRAD)
        mask |= _add(args, self.gradient_y, codes.IMAGE_OPERAND_GRAD)
        mask |= _add(args, offset, offset_bit)
        mask |= _add(args, self.sample_index, codes.IMAGE_OPERAND_SAMPLE)
        mask |= _add(args, self.min_level, codes.IMAGE_OPERAND_MIN_LOD)
        if self.sparse:
            result = build.module.pair(I32, result)
        return build.emit(op, result, args, mask)


def _add(args: list[Value], operand: Value | None, bit: i64) -> i64:
    if operand is None:
        return 0
    args.append(operand)
    return bit


def subpass_load(build: Builder, image: Value, sample_index: Value | None = None) -> Value:
    """This fragment's texel of an input attachment."""
    origin = build.index(0)
    access = TexelAccess(image, Constant(vector(I32, 2), 0, [origin, origin]))
    access.sample_index = sample_index
    return access.load(build)


def texel_pointer(build: Builder, image: Value, coordinate: Value, sample: Value | None) -> Value:
    """For atomics. `image` is a pointer to the image."""
    pointer = image.type.element.element.pointer(codes.STORAGE_IMAGE)
    return build.emit(ops.TEXEL_POINTER, pointer, [image, coordinate, sample or build.uint(0)])


def size(build: Builder, handle: Value, scalar: Type, level: Value | None = None) -> Value:
    """The extents and then the layers, as `scalar`s."""
    image = shape_of(handle)
    result = vector(scalar, size_count(image))
    args = [without_sampler(build, handle)]
    if not has_levels(image):
        return build.emit(ops.QUERY_SIZE, result, args)
    return build.emit(ops.QUERY_LEVEL_SIZE, result, [*args, level or build.index(0)])


def level_count(build: Builder, handle: Value, scalar: Type) -> Value:
    return build.emit(ops.QUERY_LEVELS, scalar, [without_sampler(build, handle)])


def sample_count(build: Builder, handle: Value, scalar: Type) -> Value:
    return build.emit(ops.QUERY_SAMPLES, scalar, [without_sampler(build, handle)])


def level_of_detail(build: Builder, handle: Value, coordinate: Value) -> Value:
    """The level that would be sampled, and that level before it is clamped."""
    return build.emit(ops.QUERY_LOD, vector(F32, 2), [handle, coordinate])
