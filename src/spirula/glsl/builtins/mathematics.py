"""Builtin functions of numbers, vectors, matrices and bits."""

from __future__ import annotations

from typing import Final

from spirula.front import expanders
from spirula.front.builtins import Invocation, Table
from spirula.front.expanders import NOTHING, op_of, write_back
from spirula.glsl.builtins.types import DOUBLES, INT64
from spirula.glsl.extensions import ARITHMETIC_TYPES, Needs, extension
from spirula.ir import ops
from spirula.ir.folding import constant
from spirula.ir.types import I32, SIGNED, U32, UNSIGNED, scalar_of, with_scalar
from spirula.ir.values import Value

FLOATS: Final = "f32 f64 f16"
INTEGERS: Final = "i32 u32 i64 u64 i16 u16 i8 u8"
NUMBERS: Final = f"{FLOATS} {INTEGERS}"
_SIGNED: Final = "i32 i64 i16 i8"
_SHORT_FLOATS: Final = "f32 f16"

_SHADER_5: Final = Needs(400, 310, "GL_ARB_gpu_shader5")
_BIT_ENCODING: Final = Needs(330, 300, "GL_ARB_shader_bit_encoding GL_ARB_gpu_shader5")
_PACKING: Final = Needs(400, 300, "GL_ARB_shading_language_packing GL_ARB_gpu_shader5")
_SIZED: Final = extension(
    " ".join([*[f"{ARITHMETIC_TYPES}_int{width}" for width in (8, 16, 32)], *INT64.extensions])
)

_TRANSCENDENTAL: Final = {
    "radians": ops.RADIANS,
    "degrees": ops.DEGREES,
    "sin": ops.SIN,
    "cos": ops.COS,
    "tan": ops.TAN,
    "asin": ops.ASIN,
    "acos": ops.ACOS,
    "atan": ops.ATAN,
    "sinh": ops.SINH,
    "cosh": ops.COSH,
    "tanh": ops.TANH,
    "asinh": ops.ASINH,
    "acosh": ops.ACOSH,
    "atanh": ops.ATANH,
    "exp": ops.EXP,
    "log": ops.LOG,
    "exp2": ops.EXP2,
    "log2": ops.LOG2,
}
_OF_ANY_FLOAT: Final = {
    "sqrt": ops.SQRT,
    "inversesqrt": ops.INVERSE_SQRT,
    "floor": ops.FLOOR,
    "trunc": ops.TRUNC,
    "round": ops.ROUND,
    "roundEven": ops.ROUND_EVEN,
    "ceil": ops.CEIL,
    "fract": ops.FRACT,
    "normalize": ops.NORMALIZE,
}
_ORDERINGS: Final = {
    "lessThan": ops.LESS,
    "lessThanEqual": ops.LESS_EQUAL,
    "greaterThan": ops.GREATER,
    "greaterThanEqual": ops.GREATER_EQUAL,
}
_NAN_AWARE: Final = {ops.MIN: ops.N_MIN, ops.MAX: ops.N_MAX, ops.CLAMP: ops.N_CLAMP}

# Functions that only read the same bits as another type.
_BITCASTS: Final[list[tuple[str, str, str, Needs | None]]] = [
    ("floatBitsToInt", "f32[N]", "i32[N]", _BIT_ENCODING),
    ("floatBitsToUint", "f32[N]", "u32[N]", _BIT_ENCODING),
    ("intBitsToFloat", "i32[N]", "f32[N]", _BIT_ENCODING),
    ("uintBitsToFloat", "u32[N]", "f32[N]", _BIT_ENCODING),
    ("doubleBitsToInt64", "f64[N]", "i64[N]", INT64),
    ("doubleBitsToUint64", "f64[N]", "u64[N]", INT64),
    ("int64BitsToDouble", "i64[N]", "f64[N]", INT64),
    ("uint64BitsToDouble", "u64[N]", "f64[N]", INT64),
    ("halfBitsToInt16 float16BitsToInt16", "f16[N]", "i16[N]", None),
    ("halfBitsToUint16 float16BitsToUint16", "f16[N]", "u16[N]", None),
    ("int16BitsToHalf int16BitsToFloat16", "i16[N]", "f16[N]", None),
    ("uint16BitsToHalf uint16BitsToFloat16", "u16[N]", "f16[N]", None),
]
# Each is `pack` and a suffix, with `unpack` and another for the way back.
_PACKS: Final[list[tuple[str, str, str, str, Needs | None]]] = [
    ("Double2x32", "Double2x32", "u32[2]", "f64", DOUBLES),
    ("Float2x16", "Float2x16", "f16[2]", "u32", None),
    *[
        (
            f"{word}{count}x{width}",
            f"{word}{count}x{width}",
            f"{s}{width}[{count}]",
            f"{s}{count * width}",
            gate,
        )
        for word, s in (("Int", "i"), ("Uint", "u"))
        for count, width, gate in ((2, 32, INT64), (2, 16, None), (4, 16, INT64))
    ],
    *[
        (str(count * width), str(width), f"{s}{width}[{count}]", f"{s}{count * width}", _SIZED)
        for s in "iu"
        for count, width in ((2, 8), (4, 8), (2, 16), (4, 16), (2, 32))
    ],
]
_NORMALIZED_PACKS: Final = [
    ("Unorm2x16", 2, ops.PACK_UNORM_2X16, ops.UNPACK_UNORM_2X16),
    ("Snorm2x16", 2, ops.PACK_SNORM_2X16, ops.UNPACK_SNORM_2X16),
    ("Half2x16", 2, ops.PACK_HALF_2X16, ops.UNPACK_HALF_2X16),
    ("Unorm4x8", 4, ops.PACK_UNORM_4X8, ops.UNPACK_UNORM_4X8),
    ("Snorm4x8", 4, ops.PACK_SNORM_4X8, ops.UNPACK_SNORM_4X8),
]


def add_rows(table: Table) -> None:
    _add_common(table)
    _add_geometry(table)
    _add_bits(table)
    _add_integer_dots(table)
    _add_hints_and_triples(table)


def _add_common(table: Table) -> None:
    row = table.row
    for name, op in _TRANSCENDENTAL.items():
        row(name, "(T[N]) -> T[N]", op, T=_SHORT_FLOATS)
    row("atan", "(T[N], T[N]) -> T[N]", ops.ATAN2, T=_SHORT_FLOATS)
    row("pow", "(T[N], T[N]) -> T[N]", ops.POW, T=_SHORT_FLOATS)
    for name, op in _OF_ANY_FLOAT.items():
        row(name, "(T[N]) -> T[N]", op, T=FLOATS)
    row("abs", "(T[N]) -> T[N]", ops.ABS, T=f"{FLOATS} {_SIGNED}")
    row("sign", "(T[N]) -> T[N]", ops.SIGN, T=f"{FLOATS} {_SIGNED}")
    for name, op in (("min", ops.MIN), ("max", ops.MAX)):
        row(name, "(T[N], T[N]) -> T[N]", op, _bounded, T=NUMBERS)
        row(name, "(T[N], T) -> T[N]", op, _bounded, T=NUMBERS, N="2..4")
    row("clamp", "(T[N], T[N], T[N]) -> T[N]", ops.CLAMP, _bounded, T=NUMBERS)
    row("clamp", "(T[N], T, T) -> T[N]", ops.CLAMP, _bounded, T=NUMBERS, N="2..4")
    for name, op, whole, mixed in (
        ("mod", ops.MODULO, "T[N], T[N]", "T[N], T"),
        ("mix", ops.MIX, "T[N], T[N], T[N]", "T[N], T[N], T"),
        ("step", ops.STEP, "T[N], T[N]", "T, T[N]"),
        ("smoothstep", ops.SMOOTH_STEP, "T[N], T[N], T[N]", "T, T, T[N]"),
    ):
        row(name, f"({whole}) -> T[N]", op, T=FLOATS)
        row(name, f"({mixed}) -> T[N]", op, expanders.widened, T=FLOATS, N="2..4")
    choice = "(T[N], T[N], bool[N]) -> T[N]"
    row("mix", choice, None, expanders.select, T=FLOATS)
    integer_mix = Needs(450, 310, "GL_EXT_shader_integer_mix")
    row("mix", choice, None, expanders.select, T=f"{INTEGERS} bool", gate=integer_mix)
    fused = Needs(400, 320, "GL_ARB_gpu_shader5 GL_EXT_gpu_shader5 GL_ARB_gpu_shader_fp64")
    row("fma", "(T[N], T[N], T[N]) -> T[N]", ops.FMA, T=FLOATS, gate=fused)
    row("modf", "(T[N], out T[N]) -> T[N]", ops.MODF, expanders.second_result_out, T=FLOATS)
    exponents = Needs(400, 310, "GL_ARB_gpu_shader5 GL_ARB_gpu_shader_fp64")
    split = expanders.second_result_out
    row("frexp", "(T[N], out i32[N]) -> T[N]", ops.FREXP, split, T=FLOATS, gate=exponents)
    row("frexp", "(f16[N], out i16[N]) -> f16[N]", ops.FREXP, split)
    row("ldexp", "(T[N], i32[N]) -> T[N]", ops.LDEXP, T=FLOATS, gate=exponents)
    row("isnan", "(T[N]) -> bool[N]", ops.IS_NAN, T=FLOATS)
    row("isinf", "(T[N]) -> bool[N]", ops.IS_INFINITE, T=FLOATS)
    for name, op in _ORDERINGS.items():
        row(name, "(T[N], T[N]) -> bool[N]", op, T=NUMBERS, N="2..4")
    for name, op in (("equal", ops.EQUAL), ("notEqual", ops.NOT_EQUAL)):
        row(name, "(T[N], T[N]) -> bool[N]", op, T=f"{NUMBERS} bool", N="2..4")
    row("any", "(bool[N]) -> bool", ops.ANY, N="2..4")
    row("all", "(bool[N]) -> bool", ops.ALL, N="2..4")
    row("not", "(bool[N]) -> bool[N]", ops.NOT, N="2..4")


def _add_geometry(table: Table) -> None:
    row = table.row
    row("length", "(T[N]) -> T", ops.LENGTH, T=FLOATS)
    row("distance", "(T[N], T[N]) -> T", ops.DISTANCE, T=FLOATS)
    row("dot", "(T[N], T[N]) -> T", None, expanders.dot, T=FLOATS)
    row("cross", "(T[3], T[3]) -> T[3]", ops.CROSS, T=FLOATS)
    row("faceforward", "(T[N], T[N], T[N]) -> T[N]", ops.FACE_FORWARD, T=FLOATS)
    row("reflect", "(T[N], T[N]) -> T[N]", ops.REFLECT, T=FLOATS)
    row("refract", "(T[N], T[N], T) -> T[N]", ops.REFRACT, T=FLOATS)
    row("matrixCompMult", "(T[C,R], T[C,R]) -> T[C,R]", ops.MULTIPLY, T=FLOATS)
    row("outerProduct", "(T[R], T[C]) -> T[C,R]", ops.OUTER_PRODUCT, T=FLOATS)
    row("transpose", "(T[C,R]) -> T[R,C]", ops.TRANSPOSE, T=FLOATS)
    row("determinant", "(T[C,C]) -> T", ops.DETERMINANT, T=FLOATS, gate=Needs(150, 300))
    row("inverse", "(T[C,C]) -> T[C,C]", ops.INVERSE, T=FLOATS)


def _add_bits(table: Table) -> None:
    row = table.row
    for names, source, result, gate in _BITCASTS:
        for name in names.split():
            row(name, f"({source}) -> {result}", None, expanders.bitcast, gate=gate)
    for packed, unpacked, parts, whole, gate in _PACKS:
        row(f"pack{packed}", f"({parts}) -> {whole}", None, expanders.bitcast, gate=gate)
        row(f"unpack{unpacked}", f"({whole}) -> {parts}", None, expanders.bitcast, gate=gate)
    for suffix, count, pack, unpack in _NORMALIZED_PACKS:
        row(f"pack{suffix}", f"(f32[{count}]) -> u32", pack, gate=_PACKING)
        row(f"unpack{suffix}", f"(u32) -> f32[{count}]", unpack, gate=_PACKING)
    words = "i32 u32"
    row("bitfieldExtract", "(T[N], i32, i32) -> T[N]", ops.EXTRACT_BITS, T=words, gate=_SHADER_5)
    row(
        "bitfieldInsert", "(T[N], T[N], i32, i32) -> T[N]", ops.INSERT_BITS, T=words, gate=_SHADER_5
    )
    row("bitfieldReverse", "(T[N]) -> T[N]", ops.REVERSE_BITS, T=words, gate=_SHADER_5)
    for name, op in (
        ("bitCount", ops.COUNT_BITS),
        ("findLSB", ops.LOWEST_BIT),
        ("findMSB", ops.HIGHEST_BIT),
    ):
        row(name, "(T[N]) -> i32[N]", op, T=words, gate=_SHADER_5)
        row(name, "(T[N]) -> i64[N]", op, _on_halves, T="i64 u64", gate=INT64)
        row(name, "(T[N]) -> i16[N]", op, _on_words, T="i16 u16")
        row(name, "(T[N]) -> i8[N]", op, _on_words, T="i8 u8")
    carrying = "(u32[N], u32[N], out u32[N]) -> u32[N]"
    row("uaddCarry", carrying, ops.ADD_CARRY, expanders.second_result_out, gate=_SHADER_5)
    row("usubBorrow", carrying, ops.SUBTRACT_BORROW, expanders.second_result_out, gate=_SHADER_5)
    extended = "(T[N], T[N], out T[N], out T[N]) -> void"
    row("umulExtended", extended, None, _multiply_extended, T="u32", gate=_SHADER_5)
    row("imulExtended", extended, None, _multiply_extended, T="i32", gate=_SHADER_5)


def _add_integer_dots(table: Table) -> None:
    gate = extension("GL_EXT_integer_dot_product")
    for a, b, result in ("uuu", "iii", "iui", "uii"):
        packed = f"{a}32, {b}32"
        table.row("dotPacked4x8EXT", f"({packed}) -> {result}32", None, _integer_dot, gate=gate)
        summed = f"({packed}, {result}32) -> {result}32"
        table.row("dotPacked4x8AccSatEXT", summed, None, _integer_dot, gate=gate)
        for width in (32, 8, 16, 64):
            pair, total = f"{a}{width}[N], {b}{width}[N]", f"{result}{max(width, 32)}"
            table.row("dotEXT", f"({pair}) -> {total}", None, _integer_dot, N="2..4", gate=gate)
            summed = f"({pair}, {total}) -> {total}"
            table.row("dotAccSatEXT", summed, None, _integer_dot, N="2..4", gate=gate)


def _add_hints_and_triples(table: Table) -> None:
    """These need nothing of the device: the hints are dropped, and the triples are two steps."""
    hints = extension("GL_EXT_expect_assume")
    table.row("assumeEXT", "(bool) -> void", None, _hint, gate=hints)
    table.row("expectEXT", "(T[N], T[N]) -> T[N]", None, _hint, T=f"{INTEGERS} bool", gate=hints)
    triples = extension("GL_AMD_shader_trinary_minmax")
    for name, op in (("min3", ops.MIN), ("max3", ops.MAX), ("mid3", ops.CLAMP)):
        table.row(name, "(T[N], T[N], T[N]) -> T[N]", op, _of_three, T=NUMBERS, gate=triples)


def _hint(call: Invocation) -> Value:
    return call.args[0] if len(call.args) == 2 else NOTHING


def _of_three(call: Invocation) -> Value:
    build, op = call.build, op_of(call)
    a, b, c = call.args
    if op is not ops.CLAMP:
        return build.binary(op, build.binary(op, a, b), c)
    return build.each(op, a.type, [c, build.binary(ops.MIN, a, b), build.binary(ops.MAX, a, b)])


def _bounded(call: Invocation) -> Value:
    if call.cx.options.nan_clamp:
        call.op = _NAN_AWARE[op_of(call)]
    return expanders.widened(call)


def _multiply_extended(call: Invocation) -> Value:
    build = call.build
    type_ = call.args[0].type
    halves = build.op(ops.MULTIPLY_EXTENDED, build.module.pair(type_, type_), call.args[:2])
    write_back(call, 2, build.extract(halves, 1))
    write_back(call, 3, build.extract(halves, 0))
    return NOTHING


def _on_words(call: Invocation) -> Value:
    """Vulkan counts and finds bits in 32-bit integers only."""
    build, op, value = call.build, op_of(call), call.args[0]
    if op is ops.COUNT_BITS:
        value = build.convert(value, with_scalar(value.type, scalar_of(UNSIGNED, value.type.width)))
    word = build.convert(value, with_scalar(value.type, scalar_of(value.type.family, 32)))
    return build.convert(build.op(op, with_scalar(word.type, I32), [word]), call.result)


def _on_halves(call: Invocation) -> Value:
    """The same for 64 bits."""
    build = call.build
    op = op_of(call)
    value = call.args[0]
    words, numbers = with_scalar(value.type, U32), with_scalar(value.type, I32)
    if op is ops.HIGHEST_BIT and value.type.family == SIGNED:
        value = build.binary(
            ops.XOR, value, build.binary(ops.SHIFT_RIGHT, value, constant(words, 63))
        )
    upper = build.convert(build.binary(ops.SHIFT_RIGHT, value, constant(words, 32)), words)
    low, high = build.op(op, numbers, [build.convert(value, words)]), build.op(op, numbers, [upper])
    if op is ops.COUNT_BITS:
        return build.convert(build.binary(ops.ADD, low, high), call.result)
    # -1, for no bit, stays as it is; and as an unsigned number it is the greatest.
    high = build.binary(ops.OR, high, constant(numbers, 32))
    if op is ops.HIGHEST_BIT:
        return build.convert(build.binary(ops.MAX, low, high), call.result)
    lowest = build.binary(ops.MIN, build.convert(low, words), build.convert(high, words))
    return build.convert(build.convert(lowest, numbers), call.result)


def _integer_dot(call: Invocation) -> Value:
    args = call.args
    saturates = len(args) == 3
    first, second = args[0].type.family, args[1].type.family
    if first != second:
        op = ops.MIXED_DOT_SATURATED if saturates else ops.MIXED_DOT
        if first == UNSIGNED:
            args[0], args[1] = args[1], args[0]
        if args[0].type.count == 1:
            args[1] = call.build.convert(args[1], I32)
    elif first == SIGNED:
        op = ops.SIGNED_DOT_SATURATED if saturates else ops.SIGNED_DOT
    else:
        op = ops.UNSIGNED_DOT_SATURATED if saturates else ops.UNSIGNED_DOT
    return call.build.emit(op, call.result, args)
