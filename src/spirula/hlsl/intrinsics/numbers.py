"""The intrinsics on numbers that are more than one operation."""

from __future__ import annotations

import math
from typing import Final

from spirula.front.builtins import Invocation
from spirula.front.expanders import NOTHING, op_of
from spirula.front.places import Place
from spirula.hlsl.context import WITH_DERIVATIVES, checker_of
from spirula.hlsl.conversions import common_scalar, converted, from_components, natural_type
from spirula.ir import ops
from spirula.ir import types as ir
from spirula.ir.builder import Builder
from spirula.ir.folding import constant
from spirula.ir.ops import Op
from spirula.ir.types import BOOL, F32, FLOAT, I32, MATRIX, SCALAR, U32, VECTOR, Type, with_scalar
from spirula.ir.values import NEEDS_LEGALIZING, Value, zero

_PLAIN_FORM: Final = {ops.N_MIN: ops.MIN, ops.N_MAX: ops.MAX, ops.N_CLAMP: ops.CLAMP}
_LEAST_NORMAL: Final = {16: 2.0**-14, 32: 2.0**-126, 64: 2.0**-1022}


def give(call: Invocation, position: int, value: Value) -> None:
    """Store to an `out` argument, which may be of another type."""
    place = call.args[position]
    assert isinstance(place, Place)
    place.store(call.build, converted(checker_of(call), value, place.type, call.at))


def _with(build: Builder, op: Op, value: Value, number: float) -> Value:
    return build.binary(op, value, constant(value.type, number))


def by_rows(call: Invocation) -> Value:
    return call.build.each(op_of(call), call.result, call.args)


def derivative(call: Invocation) -> Value:
    cx = checker_of(call)
    cx.want_derivatives(call.at, f"'{call.name}'")
    if cx.stage and cx.stage not in WITH_DERIVATIVES:
        cx.needs[call.build.function][-1].block = call.build.block
        return zero(call.result)
    single = with_scalar(call.result, F32) if call.result.width < 32 else call.result
    value = call.build.convert(call.args[0], single)
    return call.build.convert(call.build.unary(op_of(call), value), call.result)


def extremum(call: Invocation) -> Value:
    """Direct3D's `min` and `max` favour the operand that is a number."""
    cx = checker_of(call)
    op = op_of(call)
    if not cx.options.nan_clamp and (cx.options.finite_math or cx.is_glslang or op is ops.N_CLAMP):
        op = _PLAIN_FORM[op]
    return call.build.each(op, call.result, call.args)


def sign(call: Invocation) -> Value:
    """In glslang's dialect the sign of a float is a float."""
    build = call.build
    value = call.args[0]
    if value.type.family == ir.UNSIGNED:
        return build.convert(build.convert(value, with_scalar(value.type, BOOL)), call.result)
    result = build.unary(ops.SIGN, value)
    return result if checker_of(call).is_glslang else build.convert(result, call.result)


def reciprocal(call: Invocation) -> Value:
    return call.build.binary(ops.DIVIDE, constant(call.result, 1), call.args[0])


def log10(call: Invocation) -> Value:
    return _with(call.build, ops.MULTIPLY, call.build.unary(ops.LOG2, call.args[0]), math.log10(2))


def ldexp(call: Invocation) -> Value:
    return call.build.binary(ops.MULTIPLY, call.args[0], call.build.unary(ops.EXP2, call.args[1]))


def multiply_add(call: Invocation) -> Value:
    build = call.build
    if call.result.family == FLOAT:
        return build.each(ops.FMA, call.result, call.args)
    return build.binary(
        ops.ADD, build.binary(ops.MULTIPLY, call.args[0], call.args[1]), call.args[2]
    )


def sine_and_cosine(call: Invocation) -> Value:
    give(call, 1, call.build.unary(ops.SIN, call.args[0]))
    give(call, 2, call.build.unary(ops.COS, call.args[0]))
    return NOTHING


def split(call: Invocation) -> Value:
    """`frexp` and `modf`."""
    build = call.build
    type_ = call.result
    rows = build.parts(call.args[0]) if type_.kind == MATRIX else call.args[:1]
    second = with_scalar(type_, I32) if call.op is ops.FREXP else type_
    pair = build.module.pair(rows[0].type, with_scalar(rows[0].type, second.scalar))
    pairs = [build.op(op_of(call), pair, [row]) for row in rows]
    give(call, 1, build.construct(second, [build.extract(both, 1) for both in pairs]))
    return build.construct(type_, [build.extract(both, 0) for both in pairs])


def is_finite(call: Invocation) -> Value:
    build = call.build
    is_nan = build.each(ops.IS_NAN, call.result, call.args)
    is_infinite = build.each(ops.IS_INFINITE, call.result, call.args)
    return build.unary(ops.NOT, build.binary(ops.OR, is_nan, is_infinite))


def is_normal(call: Invocation) -> Value:
    build = call.build
    size = build.unary(ops.ABS, call.args[0])
    least = constant(size.type, _LEAST_NORMAL[size.type.width])
    return build.binary(ops.AND, is_finite(call), build.compare(ops.GREATER_EQUAL, size, least))


def select(call: Invocation) -> Value:
    return call.build.select(call.args[0], call.args[1], call.args[2])


def select_object(call: Invocation) -> Value:
    cx = checker_of(call)
    if call.args[1].type.kind == ir.NOTHING:
        return cx.fail(call.at, f"'select' cannot choose a '{cx.spell(call.args[1].type)}'")
    other = converted(cx, call.args[2], call.args[1].type, call.at)
    call.build.note(NEEDS_LEGALIZING)
    return call.build.select(call.args[0], call.args[1], other)


def determinant(call: Invocation) -> Value:
    value = call.args[0]
    if value.type.count != value.type.element.count:
        return call.cx.fail(call.at, "'determinant' takes a square matrix")
    if value.type.count == 1:
        return call.build.components(value)[0]
    return call.build.op(ops.DETERMINANT, call.result, [value])


def multiply(call: Invocation) -> Value:
    """`mul`. The IR's columns are HLSL's rows, so the operands change places."""
    cx = checker_of(call)
    build = call.build
    a, b = call.args[0].type, call.args[1].type
    if a.kind > MATRIX or b.kind > MATRIX:
        return cx.fail(call.at, f"'mul' cannot multiply '{cx.spell(a)}' and '{cx.spell(b)}'")
    scalar = natural_type(Value(common_scalar(a, b)))
    scalar = I32 if scalar is BOOL else scalar
    if a.kind == SCALAR or b.kind == SCALAR:
        whole, factor = call.args if b.kind == SCALAR else call.args[::-1]
        whole = build.convert(whole, with_scalar(whole.type, scalar))
        return build.scale(whole, build.convert(factor, scalar))
    sides = [a.element.count if a.kind == MATRIX else a.count, b.count]
    is_spread = (a.kind == VECTOR and a.count == 1) or (b.kind == VECTOR and b.count == 1)
    inner = max(sides) if is_spread else min(sides)
    a = ir.matrix(scalar, a.count, inner) if a.kind == MATRIX else scalar.shapes[inner]
    b = ir.matrix(scalar, inner, b.element.count) if b.kind == MATRIX else scalar.shapes[inner]
    left = converted(cx, call.args[0], a, call.at)
    right = converted(cx, call.args[1], b, call.at)
    if a.kind == VECTOR and b.kind == VECTOR:
        return build.dot(left, right)
    return build.product(right, left)


def lit(call: Invocation) -> Value:
    build = call.build
    light, half, power = call.args
    nothing, one = zero(light.type), constant(light.type, 1)
    is_dark = build.compare(ops.LESS, build.binary(ops.MIN, light, half), nothing)
    specular = build.select(is_dark, nothing, build.binary(ops.POW, half, power))
    return build.construct(call.result, [one, build.binary(ops.MAX, nothing, light), specular, one])


def distance_vector(call: Invocation) -> Value:
    build = call.build
    a, b = build.parts(call.args[0]), build.parts(call.args[1])
    product = build.binary(ops.MULTIPLY, a[1], b[1])
    return build.construct(call.result, [constant(product.type, 1), product, a[2], b[3]])


def colour_to_bytes(call: Invocation) -> Value:
    build = call.build
    swapped = build.swizzle(call.args[0], 0x3012, 4)
    return build.convert(build.scale(swapped, constant(F32, 255.002)), call.result)


def half_to_float(call: Invocation) -> Value:
    build = call.build
    pair = ir.vector(F32, 2)
    pairs = [
        build.op(ops.UNPACK_HALF_2X16, pair, [bits]) for bits in build.components(call.args[0])
    ]
    return from_components(build, [build.extract(both, 0) for both in pairs], call.result)


def float_to_half(call: Invocation) -> Value:
    build = call.build
    pair = ir.vector(F32, 2)
    pairs = [build.construct(pair, [x, zero(F32)]) for x in build.components(call.args[0])]
    halves = [build.op(ops.PACK_HALF_2X16, U32, [both]) for both in pairs]
    return from_components(build, halves, call.result)


def join_double(call: Invocation) -> Value:
    build = call.build
    halves = zip(build.components(call.args[0]), build.components(call.args[1]), strict=True)
    pairs = [build.construct(ir.vector(U32, 2), [low, high]) for low, high in halves]
    return from_components(build, [build.bitcast(pair, ir.F64) for pair in pairs], call.result)


def split_double(call: Invocation) -> Value:
    build = call.build
    pairs = [build.bitcast(x, ir.vector(U32, 2)) for x in build.components(call.args[0])]
    for half in range(2):
        words = [build.extract(pair, half) for pair in pairs]
        give(call, 1 + half, from_components(build, words, with_scalar(call.args[0].type, U32)))
    return NOTHING


def _halves(build: Builder, value: Value) -> tuple[Value, Value]:
    """The low and the high word of 64-bit integers."""
    words = with_scalar(value.type, U32)
    return build.convert(value, words), build.convert(
        _with(build, ops.SHIFT_RIGHT, value, 32), words
    )


def _widened(build: Builder, value: Value) -> Value:
    """The bits of a narrower integer, with zeros above them."""
    unsigned = with_scalar(value.type, ir.scalar_of(ir.UNSIGNED, value.type.width))
    return build.convert(build.convert(value, unsigned), with_scalar(value.type, U32))


def count_bits(call: Invocation) -> Value:
    build = call.build
    value = call.args[0]
    if value.type.width < 64:
        return build.unary(ops.COUNT_BITS, _widened(build, value))
    low, high = _halves(build, value)
    return build.binary(
        ops.ADD, build.unary(ops.COUNT_BITS, low), build.unary(ops.COUNT_BITS, high)
    )


def reverse_bits(call: Invocation) -> Value:
    build = call.build
    value = call.args[0]
    if value.type.width == 32:
        return build.unary(ops.REVERSE_BITS, value)
    if value.type.width == 16:
        reversed_ = build.unary(ops.REVERSE_BITS, _widened(build, value))
        return build.convert(_with(build, ops.SHIFT_RIGHT, reversed_, 16), call.result)
    low, high = [
        build.convert(build.unary(ops.REVERSE_BITS, half), call.result)
        for half in _halves(build, value)
    ]
    return build.binary(ops.OR, _with(build, ops.SHIFT_LEFT, low, 32), high)


def find_bit(call: Invocation) -> Value:
    """`firstbitlow` and `firstbithigh`."""
    build = call.build
    op = op_of(call)
    value = call.args[0]
    if value.type.width < 64:
        word = build.convert(value, with_scalar(value.type, ir.scalar_of(value.type.family, 32)))
        return build.convert(build.unary(op, word), call.result)
    if op is ops.HIGHEST_BIT and value.type.family == ir.SIGNED:
        value = build.binary(ops.XOR, value, _with(build, ops.SHIFT_RIGHT, value, 63))
    low, high = _halves(build, value)
    in_low, in_high = build.unary(op, low), _with(build, ops.OR, build.unary(op, high), 32)
    if op is ops.HIGHEST_BIT:
        return build.select(build.compare(ops.EQUAL, high, zero(high.type)), in_low, in_high)
    return build.select(build.compare(ops.EQUAL, low, zero(low.type)), in_high, in_low)


def _bytes_of(build: Builder, word: Value, scalar: Type) -> Value:
    """The four bytes of a word as 32-bit integers, the lowest first."""
    four = ir.vector(scalar, 4)
    shifts: list[Value] = [constant(scalar, 24 - 8 * position) for position in range(4)]
    spread = build.splat(build.convert(word, scalar), four)
    raised = build.binary(ops.SHIFT_LEFT, spread, build.construct(four, shifts))
    return _with(build, ops.SHIFT_RIGHT, raised, 24)


def unpack_bytes(call: Invocation) -> Value:
    scalar = ir.scalar_of(call.result.family, 32)
    return call.build.convert(_bytes_of(call.build, call.args[0], scalar), call.result)


def pack_bytes(call: Invocation) -> Value:
    build = call.build
    value = call.args[0]
    if "clamp" in call.name:
        low = -128 if call.name.endswith("s8") else 0
        limits: list[Value] = [constant(value.type, low), constant(value.type, low + 255)]
        value = build.op(ops.CLAMP, value.type, [value, *limits])
    parts = build.parts(_with(build, ops.AND, build.convert(value, ir.vector(U32, 4)), 255))
    word = parts[0]
    for position in range(1, 4):
        word = build.binary(
            ops.OR, word, _with(build, ops.SHIFT_LEFT, parts[position], 8 * position)
        )
    return word


def dot_of_bytes(call: Invocation) -> Value:
    build = call.build
    a, b = [_bytes_of(build, word, call.result) for word in call.args[:2]]
    return build.binary(ops.ADD, build.dot(a, b), call.args[2])


def dot_of_halves(call: Invocation) -> Value:
    build = call.build
    return build.binary(ops.ADD, build.dot(call.args[0], call.args[1]), call.args[2])


def masked_differences(call: Invocation) -> Value:
    """`msad4`: how far the reference's bytes lie from each of four windows of the source."""
    build = call.build
    reference = _bytes_of(build, call.args[0], U32)
    source = [
        part
        for word in build.parts(call.args[1])
        for part in build.parts(_bytes_of(build, word, U32))
    ]
    is_masked = build.compare(ops.EQUAL, reference, zero(call.result))
    sums: list[Value] = []
    for start in range(4):
        window = build.construct(call.result, source[start : start + 4])
        high, low = (
            build.binary(ops.MAX, reference, window),
            build.binary(ops.MIN, reference, window),
        )
        distances = build.select(
            is_masked, zero(call.result), build.binary(ops.SUBTRACT, high, low)
        )
        sums.append(build.dot(distances, constant(call.result, 1)))
    return build.binary(ops.ADD, call.args[2], build.construct(call.result, sums))


def add_wide(call: Invocation) -> Value:
    """`AddUint64`, on pairs of words."""
    build = call.build
    if call.result.count % 2:
        return call.cx.fail(call.at, "'AddUint64' takes vectors of 2 or 4")
    sums = build.parts(build.binary(ops.ADD, call.args[0], call.args[1]))
    for low in range(0, len(sums), 2):
        carries = build.compare(ops.LESS, sums[low], build.extract(call.args[0], low))
        sums[low + 1] = build.binary(ops.ADD, sums[low + 1], build.convert(carries, U32))
    return build.construct(call.result, sums)
