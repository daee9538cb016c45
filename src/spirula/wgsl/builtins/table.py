"""Every builtin function but `bitcast`, which alone takes a template list."""

from __future__ import annotations

from typing import Final

from spirula.front import expanders
from spirula.front.builtins import Builtin, Table
from spirula.ir import codes, device_ops, ops
from spirula.wgsl.builtins import numeric, pointers, rules, subgroups, textures
from spirula.wgsl.builtins.rules import Generic
from spirula.wgsl.uniformity.traits import SCOPES

_FLOATS: Final = "f32 f16 abstract_float"
_INTEGERS: Final = "i32 u32"
_SIGNED: Final = f"{_FLOATS} i32 abstract_int"
_NUMBERS: Final = f"{_SIGNED} u32"
_CONCRETE: Final = f"f32 f16 {_INTEGERS}"

_UNARY: Final = "(T[N]) -> T[N]"
_BINARY: Final = "(T[N], T[N]) -> T[N]"
_TERNARY: Final = "(T[N], T[N], T[N]) -> T[N]"
_VECTORS: Final = "2..4"

_TABLE: Final = Table()
_GENERICS: Final[dict[str, Generic]] = {}


def find(name: str) -> Builtin | Generic | None:
    return _TABLE.find(name) or _GENERICS.get(name)


def names() -> list[str]:
    return [*_TABLE.names(), *_GENERICS]


def _numbers(table: Table) -> None:
    for name, op in {
        "acos": ops.ACOS,
        "acosh": ops.ACOSH,
        "asin": ops.ASIN,
        "asinh": ops.ASINH,
        "atan": ops.ATAN,
        "atanh": ops.ATANH,
        "ceil": ops.CEIL,
        "cos": ops.COS,
        "cosh": ops.COSH,
        "degrees": ops.DEGREES,
        "exp": ops.EXP,
        "exp2": ops.EXP2,
        "floor": ops.FLOOR,
        "fract": ops.FRACT,
        "inverseSqrt": ops.INVERSE_SQRT,
        "log": ops.LOG,
        "log2": ops.LOG2,
        "radians": ops.RADIANS,
        "round": ops.ROUND_EVEN,
        "sin": ops.SIN,
        "sinh": ops.SINH,
        "sqrt": ops.SQRT,
        "tan": ops.TAN,
        "tanh": ops.TANH,
        "trunc": ops.TRUNC,
    }.items():
        table.row(name, _UNARY, op, T=_FLOATS)
    table.row("abs", _UNARY, expand=numeric.absolute, T=_NUMBERS)
    table.row("atan2", _BINARY, ops.ATAN2, T=_FLOATS)
    table.row("clamp", _TERNARY, expand=numeric.clamp, T=_NUMBERS)
    table.row("fma", _TERNARY, ops.FMA, T=_FLOATS)
    table.row("frexp", _UNARY, ops.FREXP, numeric.split, T=_FLOATS)
    table.row("ldexp", "(T[N], i32[N]) -> T[N]", expand=numeric.ldexp, T="f32 f16")
    table.row("ldexp", "(T[N], abstract_int[N]) -> T[N]", expand=numeric.ldexp, T="abstract_float")
    table.row("max", _BINARY, ops.MAX, T=_NUMBERS)
    table.row("min", _BINARY, ops.MIN, T=_NUMBERS)
    table.row("mix", _TERNARY, ops.MIX, T=_FLOATS)
    table.row("mix", "(T[N], T[N], T) -> T[N]", ops.MIX, expanders.widened, T=_FLOATS, N=_VECTORS)
    table.row("modf", _UNARY, ops.MODF, numeric.split, T=_FLOATS)
    table.row("pow", _BINARY, expand=numeric.power, T=_FLOATS)
    table.row("quantizeToF16", _UNARY, ops.QUANTIZE_TO_F16, T="f32")
    table.row("saturate", _UNARY, expand=expanders.saturate, T=_FLOATS)
    table.row("sign", _UNARY, ops.SIGN, T=_SIGNED)
    table.row("smoothstep", _TERNARY, expand=numeric.smoothstep, T=_FLOATS)
    table.row("step", _BINARY, ops.STEP, T=_FLOATS)


def _logic(table: Table) -> None:
    scalars, select = f"{_NUMBERS} bool", expanders.select
    table.row("all", "(bool[N]) -> bool", ops.ALL, expanders.reduced)
    table.row("any", "(bool[N]) -> bool", ops.ANY, expanders.reduced)
    table.row("select", "(T[N], T[N], bool) -> T[N]", expand=select, T=scalars)
    table.row("select", "(T[N], T[N], bool[N]) -> T[N]", expand=select, T=scalars, N=_VECTORS)


def _geometry(table: Table) -> None:
    table.row("cross", _BINARY, ops.CROSS, T=_FLOATS, N="3")
    table.row("determinant", "(T[C,C]) -> T", ops.DETERMINANT, T=_FLOATS)
    table.row("distance", "(T[N], T[N]) -> T", ops.DISTANCE, T=_FLOATS)
    table.row("dot", "(T[N], T[N]) -> T", expand=expanders.dot, T=_NUMBERS, N=_VECTORS)
    table.row("faceForward", _TERNARY, ops.FACE_FORWARD, T=_FLOATS, N=_VECTORS)
    table.row("length", "(T) -> T", ops.ABS, T=_FLOATS)
    table.row("length", "(T[N]) -> T", ops.LENGTH, T=_FLOATS, N=_VECTORS)
    table.row("normalize", _UNARY, ops.NORMALIZE, T=_FLOATS, N=_VECTORS)
    table.row("reflect", _BINARY, ops.REFLECT, T=_FLOATS, N=_VECTORS)
    table.row("refract", "(T[N], T[N], T) -> T[N]", ops.REFRACT, T=_FLOATS, N=_VECTORS)
    table.row("transpose", "(T[C,R]) -> T[R,C]", ops.TRANSPOSE, T=_FLOATS)


def _bits(table: Table) -> None:
    field = numeric.bit_field
    table.row("countLeadingZeros", _UNARY, expand=numeric.leading_zeros, T=_INTEGERS)
    table.row("countOneBits", _UNARY, ops.COUNT_BITS, T=_INTEGERS)
    table.row("countTrailingZeros", _UNARY, expand=numeric.trailing_zeros, T=_INTEGERS)
    table.row("extractBits", "(T[N], u32, u32) -> T[N]", ops.EXTRACT_BITS, field, T=_INTEGERS)
    table.row("firstLeadingBit", _UNARY, ops.HIGHEST_BIT, T=_INTEGERS)
    table.row("firstTrailingBit", _UNARY, ops.LOWEST_BIT, T=_INTEGERS)
    table.row("insertBits", "(T[N], T[N], u32, u32) -> T[N]", ops.INSERT_BITS, field, T=_INTEGERS)
    table.row("reverseBits", _UNARY, ops.REVERSE_BITS, T=_INTEGERS)


def _packing(table: Table) -> None:
    for form, pack, unpack in [
        ("4x8snorm", ops.PACK_SNORM_4X8, ops.UNPACK_SNORM_4X8),
        ("4x8unorm", ops.PACK_UNORM_4X8, ops.UNPACK_UNORM_4X8),
        ("2x16snorm", ops.PACK_SNORM_2X16, ops.UNPACK_SNORM_2X16),
        ("2x16unorm", ops.PACK_UNORM_2X16, ops.UNPACK_UNORM_2X16),
    ]:
        table.row(f"pack{form}", f"(f32[{form[0]}]) -> u32", pack)
        table.row(f"unpack{form}", f"(u32) -> f32[{form[0]}]", unpack)
    table.row("pack2x16float", "(f32[2]) -> u32", expand=numeric.pack_halves)
    table.row("unpack2x16float", "(u32) -> f32[2]", ops.UNPACK_HALF_2X16)
    for form, scalar, dot in [("I8", "i32", ops.SIGNED_DOT), ("U8", "u32", ops.UNSIGNED_DOT)]:
        table.row(f"pack4x{form}", "(T[4]) -> u32", expand=numeric.pack_bytes, T=scalar)
        table.row(f"pack4x{form}Clamp", "(T[4]) -> u32", expand=numeric.pack_bytes, T=scalar)
        table.row(f"unpack4x{form}", "(u32) -> T[4]", expand=numeric.unpack_bytes, T=scalar)
        table.row(f"dot4{form}Packed", "(u32, u32) -> T", dot, numeric.packed_dot, T=scalar)


def _neighbours(table: Table) -> None:
    for name, op in {
        "dpdx": device_ops.DPDX,
        "dpdxCoarse": device_ops.DPDX_COARSE,
        "dpdxFine": device_ops.DPDX_FINE,
        "dpdy": device_ops.DPDY,
        "dpdyCoarse": device_ops.DPDY_COARSE,
        "dpdyFine": device_ops.DPDY_FINE,
        "fwidth": device_ops.FWIDTH,
        "fwidthCoarse": device_ops.FWIDTH_COARSE,
        "fwidthFine": device_ops.FWIDTH_FINE,
    }.items():
        table.row(name, _UNARY, op, gate=rules.DERIVATIVE, T="f32")
    for name, memory in {
        "storageBarrier": codes.SEMANTICS_UNIFORM_MEMORY,
        "textureBarrier": codes.SEMANTICS_IMAGE_MEMORY,
        "workgroupBarrier": codes.SEMANTICS_WORKGROUP_MEMORY,
    }.items():
        table.row(name, "() -> void", expand=pointers.barrier, gate=rules.BARRIER, literal=memory)


def _subgroups(table: Table) -> None:
    across, same, own = expanders.across_subgroup, rules.CONSENSUS, rules.EXCHANGE
    for name, op, scalars in [
        ("Add", device_ops.REDUCE_ADD, _CONCRETE),
        ("Mul", device_ops.REDUCE_MULTIPLY, _CONCRETE),
        ("Min", device_ops.REDUCE_MIN, _CONCRETE),
        ("Max", device_ops.REDUCE_MAX, _CONCRETE),
        ("And", device_ops.REDUCE_AND, _INTEGERS),
        ("Or", device_ops.REDUCE_OR, _INTEGERS),
        ("Xor", device_ops.REDUCE_XOR, _INTEGERS),
        ("BroadcastFirst", device_ops.BROADCAST_FIRST, _CONCRETE),
    ]:
        table.row(f"subgroup{name}", _UNARY, op, across, gate=same, T=scalars)
    for name, op, scan in [
        ("InclusiveAdd", device_ops.REDUCE_ADD, codes.GROUP_INCLUSIVE_SCAN),
        ("ExclusiveAdd", device_ops.REDUCE_ADD, codes.GROUP_EXCLUSIVE_SCAN),
        ("InclusiveMul", device_ops.REDUCE_MULTIPLY, codes.GROUP_INCLUSIVE_SCAN),
        ("ExclusiveMul", device_ops.REDUCE_MULTIPLY, codes.GROUP_EXCLUSIVE_SCAN),
    ]:
        table.row(f"subgroup{name}", _UNARY, op, across, gate=own, literal=scan, T=_CONCRETE)
    table.row("subgroupAll", "(bool) -> bool", device_ops.VOTE_ALL, across, gate=same)
    table.row("subgroupAny", "(bool) -> bool", device_ops.VOTE_ANY, across, gate=same)
    table.row("subgroupBallot", "(bool) -> u32[4]", device_ops.BALLOT, across, gate=same)
    table.row("subgroupElect", "() -> bool", device_ops.ELECT, across, gate=own)
    for name, op, gate, lanes in [
        ("subgroupBroadcast", device_ops.BROADCAST, same, _INTEGERS),
        ("subgroupShuffle", device_ops.READ_LANE, own, _INTEGERS),
        ("subgroupShuffleUp", device_ops.READ_LANE_UP, rules.RELATIVE_EXCHANGE, "u32"),
        ("subgroupShuffleDown", device_ops.READ_LANE_DOWN, rules.RELATIVE_EXCHANGE, "u32"),
        ("subgroupShuffleXor", device_ops.READ_LANE_XOR, rules.RELATIVE_EXCHANGE, "u32"),
        ("quadBroadcast", device_ops.QUAD_BROADCAST, own, _INTEGERS),
    ]:
        signature = "(T[N], U) -> T[N]"
        table.row(name, signature, op, subgroups.read_lane, gate=gate, T=_CONCRETE, U=lanes)
    for direction, name in enumerate(["quadSwapX", "quadSwapY", "quadSwapDiagonal"]):
        swap = device_ops.QUAD_SWAP
        table.row(name, _UNARY, swap, expanders.quad_swap, gate=own, literal=direction, T=_CONCRETE)


def _generics() -> list[Generic]:
    texture_rules = {
        "inputAttachmentLoad": rules.ATTACHMENT,
        "textureSample": rules.DERIVATIVE,
        "textureSampleBias": rules.DERIVATIVE,
        "textureSampleCompare": rules.DERIVATIVE,
        "textureStore": rules.TEXEL_STORE,
    }
    return [
        Generic("arrayLength", pointers.array_length),
        Generic("workgroupUniformLoad", pointers.uniform_load, rules.UNIFORM_LOAD),
        *[Generic(name, pointers.atomic, rules.ATOMIC) for name in pointers.ATOMICS],
        *[
            Generic(name, textures.call, texture_rules.get(name, rules.ANYWHERE))
            for name in textures.HANDLERS
        ],
    ]


def _needing_uniformity() -> set[str]:
    gates = [(row.name, row.gate) for rows in _TABLE.rows.values() for row in rows]
    gates += [(generic.name, generic.rules) for generic in _GENERICS.values()]
    return {
        name for name, gate in gates if isinstance(gate, rules.Rules) and gate.uniformity & SCOPES
    }


for _fill in (_numbers, _logic, _geometry, _bits, _packing, _neighbours, _subgroups):
    _fill(_TABLE)
_GENERICS.update({generic.name: generic for generic in _generics()})
NEEDING_UNIFORMITY: Final = _needing_uniformity()
