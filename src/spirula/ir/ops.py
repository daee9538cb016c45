"""Every operation of the IR, one row each.

An operation means one thing for every family of scalar; its row has SPIR-V's opcode for each.
Unless a comment says otherwise, the arguments are the SPIR-V instruction's operands, in order.
"""

from __future__ import annotations

import math
import operator
from collections.abc import Callable
from typing import Final, final

from mypy_extensions import i64

from spirula.ir import codes as c
from spirula.ir import scalars
from spirula.ir.annotations import UNSET
from spirula.ir.values import Number

# Effects. An operation with none depends on its arguments alone.
READS: Final = 1 << 0
WRITES: Final = 1 << 1
"""It changes memory or does something else that shows, so it stays even if its result is unused."""
CONVERGENT: Final = 1 << 2
"""Its result depends on which other invocations run it, so it stays in its own control flow."""
TERMINATES: Final = 1 << 3
SYNCHRONIZES: Final = 1 << 4
"""After it, other invocations' writes can be seen, and the other way round."""

# Forms: how the writer goes about it.
PLAIN: Final = 0
EXTENDED: Final = 1
"""Its opcodes are GLSL.std.450's."""
MEMORY: Final = 2
COMPOSITE: Final = 3
CONTROL: Final = 4
TEXEL: Final = 5
ATOMIC: Final = 6
SPECIAL: Final = 7

BY_RESULT: Final = -1

OPERATIONS: Final[list[Op]] = []


@final
class Op:
    def __init__(
        self,
        name: str,
        opcode: i64 = 0,
        signed: i64 = 0,
        unsigned: i64 = 0,
        boolean: i64 = 0,
        *,
        form: i64 = PLAIN,
        effects: i64 = 0,
        fold: Callable[..., Number] | None = None,
        chooser: i64 = 0,
        literal_at: i64 = UNSET,
        capability: i64 = 0,
    ) -> None:
        """`opcode` serves floats, and any family that has no opcode of its own."""
        signed = signed or opcode
        unsigned = unsigned or signed
        self.name = name
        self.form = form
        self.effects = effects
        self.fold = fold
        """The operation on one component, if that is how it works."""
        self.chooser = chooser
        """The argument whose family picks the opcode, or `BY_RESULT`."""
        self.literal_at = literal_at
        """Where the instruction's `literal` goes among the operands."""
        self.capability = capability
        self.is_uniform = opcode == signed and signed == unsigned and boolean == 0
        """One opcode serves every type."""
        self.index: i64 = len(OPERATIONS)
        self._opcodes = opcode | signed << 16 | unsigned << 32 | (boolean or opcode) << 48
        OPERATIONS.append(self)

    def opcode(self, family: i64) -> i64:
        return self._opcodes >> 16 * (family & 3) & 0xFFFF

    def __repr__(self) -> str:
        return self.name


def _math(name: str, opcode: i64, fold: Callable[..., Number] | None = None) -> Op:
    return Op(name, opcode, form=EXTENDED, fold=fold)


def effect(name: str, opcode: i64, capability: i64 = 0, effects: i64 = 0) -> Op:
    return Op(name, opcode, effects=READS | WRITES | effects, capability=capability)


# Memory. `ACCESS` takes a pointer or a `Reference`, then indices, which for structs are constants.
LOAD: Final = Op("load", c.OP_LOAD, form=MEMORY, effects=READS)
STORE: Final = Op("store", c.OP_STORE, form=MEMORY, effects=WRITES)
ACCESS: Final = Op("access", c.OP_ACCESS_CHAIN, form=MEMORY)
ARRAY_LENGTH: Final = Op("array_length", c.OP_ARRAY_LENGTH, literal_at=1)  # Of a block's member.

# Composites. The literal is an index; for `SHUFFLE`, four bits for each component, lowest first,
# which counts through its one or two vectors. `INSERT` takes the part, then the whole.
CONSTRUCT: Final = Op("construct", c.OP_COMPOSITE_CONSTRUCT, form=COMPOSITE)
EXTRACT: Final = Op("extract", c.OP_COMPOSITE_EXTRACT, form=COMPOSITE, literal_at=1)
INSERT: Final = Op("insert", c.OP_COMPOSITE_INSERT, form=COMPOSITE, literal_at=2)
SHUFFLE: Final = Op("shuffle", c.OP_VECTOR_SHUFFLE, form=COMPOSITE)
EXTRACT_DYNAMIC: Final = Op("extract_dynamic", c.OP_VECTOR_EXTRACT_DYNAMIC)
INSERT_DYNAMIC: Final = Op("insert_dynamic", c.OP_VECTOR_INSERT_DYNAMIC)
# To carry flags that its argument lacks, or to turn it into a type with the same `plain` one.
COPY: Final = Op("copy", c.OP_COPY_OBJECT, fold=scalars.same)

# Control. See `values` for the arguments of jumps.
IF: Final = Op("if", form=CONTROL, effects=READS | WRITES)
LOOP: Final = Op("loop", form=CONTROL, effects=READS | WRITES)
SWITCH: Final = Op("switch", form=CONTROL, effects=READS | WRITES)
CALL: Final = Op("call", c.OP_FUNCTION_CALL, form=CONTROL, effects=READS | WRITES | CONVERGENT)
YIELD: Final = Op("yield", form=CONTROL, effects=TERMINATES)
BREAK: Final = Op("break", form=CONTROL, effects=TERMINATES)
CONTINUE: Final = Op("continue", form=CONTROL, effects=TERMINATES)
REPEAT: Final = Op("repeat", form=CONTROL, effects=TERMINATES)
REPEAT_IF: Final = Op("repeat_if", form=CONTROL, effects=TERMINATES)
RETURN: Final = Op("return", c.OP_RETURN, form=CONTROL, effects=TERMINATES)
UNREACHABLE: Final = Op("unreachable", c.OP_UNREACHABLE, effects=TERMINATES)
KILL: Final = effect("kill", c.OP_KILL, 0, TERMINATES)
TERMINATE: Final = effect("terminate", c.OP_TERMINATE_INVOCATION, 0, TERMINATES)
DEMOTE: Final = effect(
    "demote", c.OP_DEMOTE_TO_HELPER_INVOCATION, c.CAPABILITY_DEMOTE_TO_HELPER_INVOCATION
)
IS_HELPER: Final = effect(
    "is_helper", c.OP_IS_HELPER_INVOCATION_EXT, c.CAPABILITY_DEMOTE_TO_HELPER_INVOCATION
)

# Arithmetic and logic on scalars and vectors, component by component.
ADD: Final = Op("add", c.OP_F_ADD, c.OP_I_ADD, fold=operator.add)
SUBTRACT: Final = Op("subtract", c.OP_F_SUB, c.OP_I_SUB, fold=operator.sub)
MULTIPLY: Final = Op("multiply", c.OP_F_MUL, c.OP_I_MUL, fold=operator.mul)
DIVIDE: Final = Op("divide", c.OP_F_DIV, c.OP_S_DIV, c.OP_U_DIV, fold=scalars.divide)
REMAINDER: Final = Op("remainder", c.OP_F_REM, c.OP_S_REM, c.OP_U_MOD, fold=scalars.remainder)
MODULO: Final = Op("modulo", c.OP_F_MOD, c.OP_S_MOD, c.OP_U_MOD, fold=scalars.modulo)
NEGATE: Final = Op("negate", c.OP_F_NEGATE, c.OP_S_NEGATE, fold=operator.neg)
AND: Final = Op("and", c.OP_BITWISE_AND, boolean=c.OP_LOGICAL_AND, fold=operator.and_)
OR: Final = Op("or", c.OP_BITWISE_OR, boolean=c.OP_LOGICAL_OR, fold=operator.or_)
XOR: Final = Op("xor", c.OP_BITWISE_XOR, boolean=c.OP_LOGICAL_NOT_EQUAL, fold=operator.xor)
COMPLEMENT: Final = Op("complement", c.OP_NOT, fold=operator.invert)
NOT: Final = Op("not", c.OP_LOGICAL_NOT, fold=operator.not_)
SHIFT_LEFT: Final = Op("shift_left", c.OP_SHIFT_LEFT_LOGICAL)
SHIFT_RIGHT: Final = Op("shift_right", c.OP_SHIFT_RIGHT_ARITHMETIC, 0, c.OP_SHIFT_RIGHT_LOGICAL)
SELECT: Final = Op("select", c.OP_SELECT, fold=scalars.select)  # Condition, if true, if false.

EQUAL: Final = Op("equal", c.OP_F_ORD_EQUAL, c.OP_I_EQUAL, 0, c.OP_LOGICAL_EQUAL, fold=operator.eq)
NOT_EQUAL: Final = Op(
    "not_equal",
    c.OP_F_UNORD_NOT_EQUAL,
    c.OP_I_NOT_EQUAL,
    0,
    c.OP_LOGICAL_NOT_EQUAL,
    fold=operator.ne,
)
LESS: Final = Op("less", c.OP_F_ORD_LESS_THAN, c.OP_S_LESS_THAN, c.OP_U_LESS_THAN, fold=operator.lt)
GREATER: Final = Op(
    "greater", c.OP_F_ORD_GREATER_THAN, c.OP_S_GREATER_THAN, c.OP_U_GREATER_THAN, fold=operator.gt
)
LESS_EQUAL: Final = Op(
    "less_equal",
    c.OP_F_ORD_LESS_THAN_EQUAL,
    c.OP_S_LESS_THAN_EQUAL,
    c.OP_U_LESS_THAN_EQUAL,
    fold=operator.le,
)
GREATER_EQUAL: Final = Op(
    "greater_equal",
    c.OP_F_ORD_GREATER_THAN_EQUAL,
    c.OP_S_GREATER_THAN_EQUAL,
    c.OP_U_GREATER_THAN_EQUAL,
    fold=operator.ge,
)
IS_NAN: Final = Op("is_nan", c.OP_IS_NAN, fold=math.isnan)
IS_INFINITE: Final = Op("is_infinite", c.OP_IS_INF, fold=math.isinf)
ANY: Final = Op("any", c.OP_ANY)
ALL: Final = Op("all", c.OP_ALL)

# Conversions. `Builder.convert` picks among the first three.
TO_FLOAT: Final = Op(
    "to_float", c.OP_F_CONVERT, c.OP_CONVERT_S_TO_F, c.OP_CONVERT_U_TO_F, fold=scalars.same
)
TO_INTEGER: Final = Op(
    "to_integer", c.OP_CONVERT_F_TO_S, 0, c.OP_CONVERT_F_TO_U, fold=scalars.same, chooser=BY_RESULT
)
RESIZE: Final = Op("resize", c.OP_S_CONVERT, 0, c.OP_U_CONVERT, fold=scalars.same)
BITCAST: Final = Op("bitcast", c.OP_BITCAST)
TO_ADDRESS: Final = Op("to_address", c.OP_CONVERT_PTR_TO_U)
FROM_ADDRESS: Final = Op("from_address", c.OP_CONVERT_U_TO_PTR)
QUANTIZE_TO_F16: Final = Op("quantize_to_f16", c.OP_QUANTIZE_TO_F16, fold=scalars.quantize_to_f16)

# Linear algebra, on floats. `Builder.product` and `Builder.dot` take every other type too.
SCALE_VECTOR: Final = Op("scale_vector", c.OP_VECTOR_TIMES_SCALAR)
SCALE_MATRIX: Final = Op("scale_matrix", c.OP_MATRIX_TIMES_SCALAR)
VECTOR_TIMES_MATRIX: Final = Op("vector_times_matrix", c.OP_VECTOR_TIMES_MATRIX)
MATRIX_TIMES_VECTOR: Final = Op("matrix_times_vector", c.OP_MATRIX_TIMES_VECTOR)
MATRIX_TIMES_MATRIX: Final = Op("matrix_times_matrix", c.OP_MATRIX_TIMES_MATRIX)
OUTER_PRODUCT: Final = Op("outer_product", c.OP_OUTER_PRODUCT)
TRANSPOSE: Final = Op("transpose", c.OP_TRANSPOSE)
DOT: Final = Op("dot", c.OP_DOT)
DETERMINANT: Final = _math("determinant", c.GLSL_DETERMINANT)
INVERSE: Final = _math("inverse", c.GLSL_MATRIX_INVERSE)
LENGTH: Final = _math("length", c.GLSL_LENGTH)
DISTANCE: Final = _math("distance", c.GLSL_DISTANCE)
CROSS: Final = _math("cross", c.GLSL_CROSS)
NORMALIZE: Final = _math("normalize", c.GLSL_NORMALIZE)
FACE_FORWARD: Final = _math("face_forward", c.GLSL_FACE_FORWARD)
REFLECT: Final = _math("reflect", c.GLSL_REFLECT)
REFRACT: Final = _math("refract", c.GLSL_REFRACT)

# Functions of numbers.
ABS: Final = Op("abs", c.GLSL_F_ABS, c.GLSL_S_ABS, form=EXTENDED, fold=abs)
SIGN: Final = Op("sign", c.GLSL_F_SIGN, c.GLSL_S_SIGN, form=EXTENDED, fold=scalars.sign)
MIN: Final = Op("min", c.GLSL_F_MIN, c.GLSL_S_MIN, c.GLSL_U_MIN, form=EXTENDED, fold=min)
MAX: Final = Op("max", c.GLSL_F_MAX, c.GLSL_S_MAX, c.GLSL_U_MAX, form=EXTENDED, fold=max)
CLAMP: Final = Op(
    "clamp", c.GLSL_F_CLAMP, c.GLSL_S_CLAMP, c.GLSL_U_CLAMP, form=EXTENDED, fold=scalars.clamp
)
# These three favour the operand that is a number.
N_MIN: Final = Op("n_min", c.GLSL_N_MIN, c.GLSL_S_MIN, c.GLSL_U_MIN, form=EXTENDED, fold=min)
N_MAX: Final = Op("n_max", c.GLSL_N_MAX, c.GLSL_S_MAX, c.GLSL_U_MAX, form=EXTENDED, fold=max)
N_CLAMP: Final = Op(
    "n_clamp", c.GLSL_N_CLAMP, c.GLSL_S_CLAMP, c.GLSL_U_CLAMP, form=EXTENDED, fold=scalars.clamp
)
ROUND: Final = _math("round", c.GLSL_ROUND, scalars.round_even)
ROUND_EVEN: Final = _math("round_even", c.GLSL_ROUND_EVEN, scalars.round_even)
TRUNC: Final = _math("trunc", c.GLSL_TRUNC, scalars.trunc)
FLOOR: Final = _math("floor", c.GLSL_FLOOR, scalars.floor)
CEIL: Final = _math("ceil", c.GLSL_CEIL, scalars.ceil)
FRACT: Final = _math("fract", c.GLSL_FRACT, scalars.fract)
RADIANS: Final = _math("radians", c.GLSL_RADIANS, math.radians)
DEGREES: Final = _math("degrees", c.GLSL_DEGREES, math.degrees)
SIN: Final = _math("sin", c.GLSL_SIN, math.sin)
COS: Final = _math("cos", c.GLSL_COS, math.cos)
TAN: Final = _math("tan", c.GLSL_TAN, math.tan)
ASIN: Final = _math("asin", c.GLSL_ASIN, math.asin)
ACOS: Final = _math("acos", c.GLSL_ACOS, math.acos)
ATAN: Final = _math("atan", c.GLSL_ATAN, math.atan)
ATAN2: Final = _math("atan2", c.GLSL_ATAN2, math.atan2)
SINH: Final = _math("sinh", c.GLSL_SINH, math.sinh)
COSH: Final = _math("cosh", c.GLSL_COSH, math.cosh)
TANH: Final = _math("tanh", c.GLSL_TANH, math.tanh)
ASINH: Final = _math("asinh", c.GLSL_ASINH, math.asinh)
ACOSH: Final = _math("acosh", c.GLSL_ACOSH, math.acosh)
ATANH: Final = _math("atanh", c.GLSL_ATANH, math.atanh)
POW: Final = _math("pow", c.GLSL_POW, math.pow)
EXP: Final = _math("exp", c.GLSL_EXP, math.exp)
EXP2: Final = _math("exp2", c.GLSL_EXP2, scalars.exp2)
LOG: Final = _math("log", c.GLSL_LOG, math.log)
LOG2: Final = _math("log2", c.GLSL_LOG2, math.log2)
SQRT: Final = _math("sqrt", c.GLSL_SQRT, math.sqrt)
INVERSE_SQRT: Final = _math("inverse_sqrt", c.GLSL_INVERSE_SQRT, scalars.inverse_sqrt)
MIX: Final = _math("mix", c.GLSL_F_MIX, scalars.mix)
STEP: Final = _math("step", c.GLSL_STEP, scalars.step)
SMOOTH_STEP: Final = _math("smooth_step", c.GLSL_SMOOTH_STEP, scalars.smooth_step)
FMA: Final = _math("fma", c.GLSL_FMA, scalars.multiply_add)
LDEXP: Final = _math("ldexp", c.GLSL_LDEXP, math.ldexp)

# These give a struct of two, such as `Module.pair`.
MODF: Final = _math("modf", c.GLSL_MODF_STRUCT)
FREXP: Final = _math("frexp", c.GLSL_FREXP_STRUCT)
ADD_CARRY: Final = Op("add_carry", c.OP_I_ADD_CARRY)
SUBTRACT_BORROW: Final = Op("subtract_borrow", c.OP_I_SUB_BORROW)
MULTIPLY_EXTENDED: Final = Op("multiply_extended", c.OP_S_MUL_EXTENDED, 0, c.OP_U_MUL_EXTENDED)

# Bits. Vulkan has these for 32-bit integers only.
COUNT_BITS: Final = Op("count_bits", c.OP_BIT_COUNT)
REVERSE_BITS: Final = Op("reverse_bits", c.OP_BIT_REVERSE)
EXTRACT_BITS: Final = Op("extract_bits", c.OP_BIT_FIELD_S_EXTRACT, 0, c.OP_BIT_FIELD_U_EXTRACT)
INSERT_BITS: Final = Op("insert_bits", c.OP_BIT_FIELD_INSERT)
LOWEST_BIT: Final = _math("lowest_bit", c.GLSL_FIND_I_LSB, scalars.lowest_bit)
HIGHEST_BIT: Final = Op(
    "highest_bit", c.GLSL_FIND_S_MSB, 0, c.GLSL_FIND_U_MSB, form=EXTENDED, fold=scalars.highest_bit
)

PACK_SNORM_4X8: Final = _math("pack_snorm_4x8", c.GLSL_PACK_SNORM4X8)
PACK_UNORM_4X8: Final = _math("pack_unorm_4x8", c.GLSL_PACK_UNORM4X8)
PACK_SNORM_2X16: Final = _math("pack_snorm_2x16", c.GLSL_PACK_SNORM2X16)
PACK_UNORM_2X16: Final = _math("pack_unorm_2x16", c.GLSL_PACK_UNORM2X16)
PACK_HALF_2X16: Final = _math("pack_half_2x16", c.GLSL_PACK_HALF2X16)
UNPACK_SNORM_4X8: Final = _math("unpack_snorm_4x8", c.GLSL_UNPACK_SNORM4X8)
UNPACK_UNORM_4X8: Final = _math("unpack_unorm_4x8", c.GLSL_UNPACK_UNORM4X8)
UNPACK_SNORM_2X16: Final = _math("unpack_snorm_2x16", c.GLSL_UNPACK_SNORM2X16)
UNPACK_UNORM_2X16: Final = _math("unpack_unorm_2x16", c.GLSL_UNPACK_UNORM2X16)
UNPACK_HALF_2X16: Final = _math("unpack_half_2x16", c.GLSL_UNPACK_HALF2X16)

# Integer dot products, of vectors or of four bytes packed in a scalar. MIXED is signed by unsigned.
SIGNED_DOT: Final = Op("signed_dot", c.OP_S_DOT, form=SPECIAL)
UNSIGNED_DOT: Final = Op("unsigned_dot", c.OP_U_DOT, form=SPECIAL)
MIXED_DOT: Final = Op("mixed_dot", c.OP_SU_DOT, form=SPECIAL)
SIGNED_DOT_SATURATED: Final = Op("signed_dot_saturated", c.OP_S_DOT_ACC_SAT, form=SPECIAL)
UNSIGNED_DOT_SATURATED: Final = Op("unsigned_dot_saturated", c.OP_U_DOT_ACC_SAT, form=SPECIAL)
MIXED_DOT_SATURATED: Final = Op("mixed_dot_saturated", c.OP_SU_DOT_ACC_SAT, form=SPECIAL)

DEBUG_PRINT: Final = Op("debug_print", form=SPECIAL, effects=WRITES)  # A `Text`, then values.
