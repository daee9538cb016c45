"""Arithmetic on the numbers inside constants, where Python's differs from a GPU's."""

from __future__ import annotations

import math
from struct import Struct
from typing import Final

from librt.strings import BytesWriter, read_f32_le, read_u32_le, write_f32_le

from spirula.ir.types import BOOLEAN, FLOAT, HAS_ABSTRACT, SIGNED, Type
from spirula.ir.values import Number

_FLOATS: Final = {16: Struct("<e"), 32: Struct("<f"), 64: Struct("<d")}


def round_float(x: float, width: int) -> float:
    """The nearest float of that many bits, or an infinity."""
    if width == 32:
        is_exact = -4096.0 < x < 4096.0 and math.floor(x * 256.0) == x * 256.0
        return x if is_exact else read_f32_le(_single(x), 0)
    if width == 64:
        return x
    format_ = _FLOATS[width]
    try:
        rounded: float = format_.unpack(format_.pack(x))[0]
    except OverflowError:
        return math.copysign(math.inf, x)
    return rounded


def _single(x: float) -> bytes:
    """Several times quicker than `struct`, for the width that nearly every constant has."""
    stream = BytesWriter()
    write_f32_le(stream, x)
    return stream.getvalue()


def wrap(x: int, width: int, signed: bool) -> int:
    if width >= 32 and 0 <= x < 0x7FFF_FFFF:
        return x
    x &= (1 << width) - 1
    return x - (1 << width) if signed and x >> (width - 1) else x


def integer_range(scalar: Type) -> tuple[int, int]:
    width = int(scalar.width)
    if scalar.family == SIGNED:
        return -(1 << (width - 1)), (1 << (width - 1)) - 1
    return 0, (1 << width) - 1


def coerce(x: Number, scalar: Type) -> Number:
    """`x` as a `scalar` holds it. Integers wrap, but abstract ones, which are exact."""
    if scalar.family == FLOAT:
        return round_float(x if isinstance(x, float) else _to_float(x), scalar.width)
    if scalar.family == BOOLEAN:
        return 1 if x != 0 else 0
    if isinstance(x, float):
        lowest, highest = integer_range(scalar)
        return (
            0 if math.isnan(x) else lowest if x <= lowest else highest if x >= highest else int(x)
        )
    if scalar.traits & HAS_ABSTRACT:
        return int(x)
    return wrap(int(x), scalar.width, scalar.family == SIGNED)


def _to_float(x: int) -> float:
    return float(x) if x.bit_length() < 1024 else math.inf if x > 0 else -math.inf


def to_bits(x: Number, scalar: Type) -> int:
    width = int(scalar.width)
    if isinstance(x, float) and width == 32:
        return int(read_u32_le(_single(x), 0))
    if scalar.family == FLOAT:
        return int.from_bytes(_FLOATS[width].pack(x), "little")
    return int(x) & ((1 << width) - 1)


def from_bits(bits: int, scalar: Type) -> Number:
    width = int(scalar.width)
    if scalar.family == FLOAT:
        number: float = _FLOATS[width].unpack(bits.to_bytes(width // 8, "little"))[0]
        return number
    return wrap(bits, width, scalar.family == SIGNED)


def divide(a: Number, b: Number) -> Number:
    """Integers round toward zero. Their division by zero is undefined; here it gives all ones."""
    if isinstance(a, int) and isinstance(b, int):
        if b == 0:
            return -1
        quotient = abs(a) // abs(b)
        return quotient if (a < 0) == (b < 0) else -quotient
    if b == 0:
        return math.nan if a == 0 or a != a else math.copysign(math.inf, a) * math.copysign(1.0, b)
    return a / b


def remainder(a: Number, b: Number) -> Number:
    """With the sign of `a`."""
    if isinstance(a, int) and isinstance(b, int):
        return a - b * int(divide(a, b))
    return math.fmod(a, b)


def modulo(a: Number, b: Number) -> Number:
    """With the sign of `b`."""
    return a % b if b != 0 or isinstance(a, float) else a


def floor(x: float) -> float:
    return math.copysign(math.floor(x), x) if math.isfinite(x) else x


def ceil(x: float) -> float:
    return -floor(-x)


def trunc(x: float) -> float:
    return math.modf(x)[1]


def round_even(x: float) -> float:
    return math.copysign(round(x), x) if math.isfinite(x) else x


def fract(x: float) -> float:
    return x - floor(x)


def sign(x: Number) -> int:
    return 1 if x > 0 else -1 if x < 0 else 0


def exp2(x: float) -> float:
    return math.pow(2.0, x)


def inverse_sqrt(x: float) -> Number:
    return divide(1.0, math.sqrt(x))


def clamp(x: Number, low: Number, high: Number) -> Number:
    return min(max(x, low), high)


def mix(a: float, b: float, t: float) -> float:
    return a * (1.0 - t) + b * t


def step(edge: float, x: float) -> float:
    return 0.0 if x < edge else 1.0


def smooth_step(low: float, high: float, x: float) -> float:
    t = float(clamp(divide(x - low, high - low), 0.0, 1.0))
    return t * t * (3.0 - 2.0 * t)


def multiply_add(a: float, b: float, c: float) -> float:
    return a * b + c


def select(condition: int, a: Number, b: Number) -> Number:
    return a if condition else b


def same(x: Number) -> Number:
    return x


def quantize_to_f16(x: float) -> float:
    return round_float(x, 16)


def lowest_bit(x: int) -> int:
    return (x & -x).bit_length() - 1


def highest_bit(x: int) -> int:
    """Of a negative number, the highest bit that differs from the sign."""
    return (~x if x < 0 else x).bit_length() - 1


# These depend on the width of their first operand's type.


def shift_left(scalar: Type, x: int, count: int) -> int:
    return x << (count % int(scalar.width) if not scalar.traits & HAS_ABSTRACT else count % 128)


def shift_right(scalar: Type, x: int, count: int) -> int:
    return x >> (count % int(scalar.width) if not scalar.traits & HAS_ABSTRACT else abs(count))


def count_bits(scalar: Type, x: int) -> int:
    return to_bits(x, scalar).bit_count()


def reverse_bits(scalar: Type, x: int) -> int:
    return int(format(to_bits(x, scalar), f"0{scalar.width}b")[::-1], 2)


def extract_bits(scalar: Type, x: int, offset: int, count: int) -> int:
    width = int(scalar.width)
    count = min(max(count, 0), width)
    return wrap(x >> offset % width, count, scalar.family == SIGNED) if count else 0


def insert_bits(scalar: Type, x: int, field: int, offset: int, count: int) -> int:
    width = int(scalar.width)
    mask = ((1 << min(max(count, 0), width)) - 1) << offset % width
    return x & ~mask | field << offset % width & mask
