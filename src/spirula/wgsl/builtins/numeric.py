"""Functions of numbers that SPIR-V lacks, or leaves undefined where WGSL does not."""

from __future__ import annotations

from typing import Final

from mypy_extensions import i64

from spirula.front import expanders
from spirula.front.builtins import Invocation
from spirula.front.expanders import op_of
from spirula.ir import ops
from spirula.ir.builder import Builder
from spirula.ir.folding import constant, from_numbers, numbers_of
from spirula.ir.types import (
    ABSTRACT_INT,
    BOOLEAN,
    F16,
    SIGNED,
    U32,
    VECTOR,
    Type,
    vector,
    with_scalar,
)
from spirula.ir.values import AT_RUN_TIME, Constant, Value
from spirula.wgsl.builtins.rules import checker_of
from spirula.wgsl.check.constants import not_a_number, wrapped
from spirula.wgsl.check.context import Checker
from spirula.wgsl.check.conversions import concrete, convert, materialize

_BITS: Final = 32
_LARGEST_EXPONENT: Final = {16: 16, 32: 128, 64: 1024}
_INTEGER_DOT_SPIRV: Final = 16


def _pairs(first: Constant, second: Constant) -> list[tuple[float, float]]:
    return list(zip(numbers_of(first), numbers_of(second), strict=True))


def absolute(call: Invocation) -> Value:
    return wrapped(expanders.absolute(call))


def clamp(call: Invocation) -> Value:
    build = call.build
    value, low, high = call.args
    if not isinstance(low, Constant) or not isinstance(high, Constant):
        return build.binary(ops.MIN, build.binary(ops.MAX, value, low), high)
    if not _is_ordered(low, high, is_strict=False):
        checker_of(call).cannot_evaluate(call.at, "the low bound of 'clamp' is above the high one")
    return build.op(ops.CLAMP, call.result, call.args)


def _is_ordered(low: Constant, high: Constant, is_strict: bool) -> bool:
    if low.type.kind != VECTOR:
        return low.number < high.number if is_strict else low.number <= high.number
    for index in range(low.type.count):
        if not _is_ordered(low.part(index), high.part(index), is_strict):
            return False
    return True


def smoothstep(call: Invocation) -> Value:
    """SPIR-V's own takes only rising edges."""
    build, type_ = call.build, call.result
    low, high, x = call.args
    if isinstance(low, Constant) and isinstance(high, Constant):
        if _is_ordered(low, high, is_strict=True):
            return build.op(ops.SMOOTH_STEP, type_, call.args)
        if any([a == b for a, b in _pairs(low, high)]):
            checker_of(call).cannot_evaluate(call.at, "the edges of 'smoothstep' are equal")
    span = build.binary(ops.SUBTRACT, high, low)
    ratio = build.binary(ops.DIVIDE, build.binary(ops.SUBTRACT, x, low), span)
    t = build.op(ops.N_CLAMP, type_, [ratio, constant(type_, 0), constant(type_, 1)])
    bend = build.binary(ops.SUBTRACT, constant(type_, 3), build.binary(ops.ADD, t, t))
    return build.binary(ops.MULTIPLY, build.binary(ops.MULTIPLY, t, t), bend)


def ldexp(call: Invocation) -> Value:
    exponent = call.args[1]
    largest = _LARGEST_EXPONENT[call.result.width]
    if isinstance(exponent, Constant) and max(numbers_of(exponent)) > largest:
        checker_of(call).cannot_evaluate(call.at, f"the exponent of 'ldexp' is above {largest}")
    return call.build.op(ops.LDEXP, call.result, call.args)


def power(call: Invocation) -> Value:
    base, exponent = call.args
    if isinstance(base, Constant) and isinstance(exponent, Constant):
        for x, y in _pairs(base, exponent):
            if x < 0 or (x == 0 and y <= 0):
                return not_a_number(checker_of(call), call.result, call.at, call.name)
    return call.build.op(ops.POW, call.result, call.args)


def split(call: Invocation) -> Value:
    """`frexp` and `modf`."""
    result = checker_of(call).result_type(call.name, call.result)
    return call.build.op(op_of(call), result, call.args)


def leading_zeros(call: Invocation) -> Value:
    build = call.build
    unsigned = with_scalar(call.result, U32)
    highest = build.unary(ops.HIGHEST_BIT, build.convert(call.args[0], unsigned))
    count = build.binary(ops.SUBTRACT, constant(unsigned, _BITS - 1), highest)
    return build.convert(count, call.result)


def trailing_zeros(call: Invocation) -> Value:
    build = call.build
    unsigned = with_scalar(call.result, U32)
    lowest = build.unary(ops.LOWEST_BIT, build.convert(call.args[0], unsigned))
    return build.convert(build.binary(ops.MIN, lowest, constant(unsigned, _BITS)), call.result)


def bit_field(call: Invocation) -> Value:
    """`extractBits` and `insertBits`, whose field is cut off at the end of the word."""
    build = call.build
    offset, count = call.args[-2:]
    if isinstance(offset, Constant) and isinstance(count, Constant):
        if offset.integer + count.integer > _BITS:
            checker_of(call).cannot_evaluate(call.at, f"this field reaches past bit {_BITS - 1}")
    else:
        offset = build.binary(ops.MIN, offset, build.uint(_BITS))
        count = build.binary(ops.MIN, count, build.binary(ops.SUBTRACT, build.uint(_BITS), offset))
    return build.op(op_of(call), call.result, [*call.args[:-2], offset, count])


def pack_halves(call: Invocation) -> Value:
    value = call.args[0]
    if isinstance(value, Constant):
        convert(checker_of(call), value, vector(F16, 2), call.at)
    return call.build.op(ops.PACK_HALF_2X16, U32, call.args)


def pack_bytes(call: Invocation) -> Value:
    build, words = call.build, vector(U32, 4)
    value = call.args[0]
    if call.name.endswith("Clamp"):
        low = -128 if value.type.family == SIGNED else 0
        bounds = [constant(value.type, low), constant(value.type, low + 255)]
        value = build.op(ops.CLAMP, value.type, [value, *bounds])
    bytes_ = build.binary(ops.AND, build.convert(value, words), constant(words, 0xFF))
    return build.dot(bytes_, from_numbers(words, [1, 1 << 8, 1 << 16, 1 << 24]))


def unpack_bytes(call: Invocation) -> Value:
    return _bytes_of(call.build, call.args[0], call.result.scalar)


def _bytes_of(build: Builder, word: Value, scalar: Type) -> Value:
    words = vector(U32, 4)
    at_top = from_numbers(words, [24, 16, 8, 0])
    raised = build.binary(ops.SHIFT_LEFT, build.splat(word, words), at_top)
    signed_or_not = build.convert(raised, vector(scalar, 4))
    return build.binary(ops.SHIFT_RIGHT, signed_or_not, constant(words, 24))


def packed_dot(call: Invocation) -> Value:
    build, scalar = call.build, call.result
    a, b = call.args
    if call.cx.options.target.spirv >= _INTEGER_DOT_SPIRV and AT_RUN_TIME in (a.known, b.known):
        return build.emit(op_of(call), scalar, call.args)
    return build.dot(_bytes_of(build, a, scalar), _bytes_of(build, b, scalar))


def bitcast(cx: Checker, type_: Type, value: Value, at: i64) -> Value:
    is_whole = value.type.scalar is ABSTRACT_INT and type_.scalar is U32
    if is_whole and isinstance(value, Constant) and min(numbers_of(value)) >= 0:
        value = materialize(cx, value, with_scalar(value.type, U32), at)
    else:
        value = concrete(cx, value, at)
    source = value.type
    if not (_has_bits(source) and _has_bits(type_) and _size(source) == _size(type_)):
        return cx.mismatch(at, "{} cannot be bitcast to {}", source, type_)
    result = cx.build.bitcast(value, type_)
    if isinstance(value, Constant) and not isinstance(result, Constant):
        return not_a_number(cx, type_, at, "bitcast")
    return result


def _has_bits(type_: Type) -> bool:
    return type_.kind <= VECTOR and type_.family != BOOLEAN


def _size(type_: Type) -> i64:
    return type_.count * type_.width
