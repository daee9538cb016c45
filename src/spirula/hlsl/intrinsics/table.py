"""Every intrinsic function, one row each, and every predefined constant.

`N` is any shape unless a row narrows it. A scalar that `T` does not list is converted to one that
it does, unless the row is `exact`. An `any` parameter takes what it is given.
"""

from __future__ import annotations

from typing import Final

from spirula.front import expanders
from spirula.front.builtins import Table
from spirula.hlsl import interpolation
from spirula.hlsl.intrinsics import lanes, memory, numbers, pipelines
from spirula.ir import codes, device_ops, ops
from spirula.ir.types import ACCELERATION_STRUCTURE, NOTHING, Type

ANY: Final = Type(NOTHING, "any")
TABLE: Final = Table({"any": ANY, "scene": ACCELERATION_STRUCTURE})

_SINGLE: Final = "f32 f16"
_FLOAT: Final = "f32 f16 f64"
_INTEGER: Final = "u32 i32 u16 i16 u64 i64"
_NUMBER: Final = f"{_FLOAT} {_INTEGER}"
_EVERY: Final = f"{_NUMBER} bool"
_VECTORS: Final = "1..4"

_ONE: Final = "(T[N]) -> T[N]"
_TWO: Final = "(T[N], T[N]) -> T[N]"
_THREE: Final = "(T[N], T[N], T[N]) -> T[N]"
_TEST: Final = "(T[N]) -> bool[N]"


def _add_mathematics(table: Table) -> None:
    row = table.row
    for op in (
        *(ops.SIN, ops.COS, ops.TAN, ops.ASIN, ops.ACOS, ops.ATAN, ops.SINH, ops.COSH, ops.TANH),
        *(ops.EXP, ops.EXP2, ops.LOG, ops.LOG2, ops.DEGREES, ops.RADIANS),
    ):
        row(op.name, _ONE, op, T=_SINGLE)
    for op in (ops.CEIL, ops.FLOOR, ops.TRUNC, ops.SQRT):
        row(op.name, _ONE, op, T=_FLOAT)
    row("frac", _ONE, ops.FRACT, T=_FLOAT)
    row("round", _ONE, ops.ROUND_EVEN, T=_FLOAT)
    row("rsqrt", _ONE, ops.INVERSE_SQRT, T=_FLOAT)
    row("rcp", _ONE, None, numbers.reciprocal, T=_FLOAT)
    row("log10", _ONE, None, numbers.log10, T=_SINGLE)
    row("saturate", _ONE, None, expanders.saturate, T=_FLOAT)
    row("abs", _ONE, None, expanders.absolute, T=_NUMBER)
    row("sign", "(T[N]) -> i32[N]", None, numbers.sign, T=_NUMBER)
    row("atan2", _TWO, ops.ATAN2, T=_SINGLE)
    row("pow", _TWO, ops.POW, T=_SINGLE)
    row("fmod", _TWO, ops.REMAINDER, T=_FLOAT)
    row("step", _TWO, ops.STEP, T=_FLOAT)
    row("ldexp", _TWO, None, numbers.ldexp, T=_SINGLE)
    row("min", _TWO, ops.N_MIN, numbers.extremum, T=_NUMBER)
    row("max", _TWO, ops.N_MAX, numbers.extremum, T=_NUMBER)
    row("clamp", _THREE, ops.N_CLAMP, numbers.extremum, T=_NUMBER)
    row("lerp", _THREE, ops.MIX, T=_FLOAT)
    row("smoothstep", _THREE, ops.SMOOTH_STEP, T=_FLOAT)
    row("fma", _THREE, ops.FMA, T="f64 f32 f16")
    row("mad", _THREE, None, numbers.multiply_add, T=_NUMBER)
    row("sincos", "(T[N], out T[N], out T[N]) -> void", None, numbers.sine_and_cosine, T=_SINGLE)
    row("frexp", "(T[N], out T[N]) -> T[N]", ops.FREXP, numbers.split, T=_FLOAT)
    row("modf", "(T[N], out T[N]) -> T[N]", ops.MODF, numbers.split, T=_FLOAT)
    row("isnan", _TEST, ops.IS_NAN, T=_FLOAT)
    row("isinf", _TEST, ops.IS_INFINITE, T=_FLOAT)
    row("isfinite", _TEST, None, numbers.is_finite, T=_FLOAT)
    row("isnormal", _TEST, None, numbers.is_normal, T=_FLOAT)

    row("all", "(bool[N]) -> bool", ops.ALL, expanders.reduced)
    row("any", "(bool[N]) -> bool", ops.ANY, expanders.reduced)
    row("and", "(bool[N], bool[N]) -> bool[N]", ops.AND)
    row("or", "(bool[N], bool[N]) -> bool[N]", ops.OR)
    row("select", "(bool[N], T[N], T[N]) -> T[N]", None, numbers.select, T=_EVERY)
    row("select", "(bool, any, any) -> any", None, numbers.select_object)


def _add_geometry(table: Table) -> None:
    row = table.row
    row("mul", "(any, any) -> any", None, numbers.multiply)
    row("transpose", "(T[N]) -> any", None, expanders.transpose, T=_EVERY, N="matrices")
    row("determinant", "(T[N]) -> T", None, numbers.determinant, T=_FLOAT, N="matrices")
    row("dot", "(T[N], T[N]) -> T", None, expanders.dot, T=_NUMBER, N=_VECTORS)
    row("length", "(T[N]) -> T", ops.LENGTH, T=_FLOAT, N=_VECTORS)
    row("distance", "(T[N], T[N]) -> T", ops.DISTANCE, T=_FLOAT, N=_VECTORS)
    row("normalize", _ONE, ops.NORMALIZE, T=_FLOAT, N=_VECTORS)
    row("reflect", _TWO, ops.REFLECT, T=_FLOAT, N=_VECTORS)
    row("refract", "(T[N], T[N], T) -> T[N]", ops.REFRACT, T=_FLOAT, N=_VECTORS)
    row("faceforward", _THREE, ops.FACE_FORWARD, T=_FLOAT, N=_VECTORS)
    row("cross", "(T[3], T[3]) -> T[3]", ops.CROSS, T=_FLOAT)
    row("lit", "(T, T, T) -> T[4]", None, numbers.lit, T=_SINGLE)
    row("dst", "(T[4], T[4]) -> T[4]", None, numbers.distance_vector, T=_NUMBER)


def _add_bits(table: Table) -> None:
    row = table.row
    for name, scalar, sources in (
        ("asfloat", "f32", "u32 i32 f32"),
        ("asint", "i32", "u32 i32 f32"),
        ("asuint", "u32", "u32 i32 f32"),
        ("asfloat16", "f16", "u16 i16 f16"),
        ("asint16", "i16", "u16 i16 f16"),
        ("asuint16", "u16", "u16 i16 f16"),
    ):
        row(name, f"(T[N]) -> {scalar}[N]", None, expanders.bitcast, T=sources, exact="")
    row("asuint", "(f64[N], out u32[N], out u32[N]) -> void", None, numbers.split_double)
    row("asdouble", "(u32[N], u32[N]) -> f64[N]", None, numbers.join_double)
    row("f16tof32", "(u32[N]) -> f32[N]", None, numbers.half_to_float)
    row("f32tof16", "(f32[N]) -> u32[N]", None, numbers.float_to_half)
    row("countbits", "(T[N]) -> u32[N]", None, numbers.count_bits, T=_INTEGER)
    row("reversebits", _ONE, None, numbers.reverse_bits, T=_INTEGER)
    row("firstbitlow", "(T[N]) -> u32[N]", ops.LOWEST_BIT, numbers.find_bit, T=_INTEGER)
    row("firstbithigh", "(T[N]) -> u32[N]", ops.HIGHEST_BIT, numbers.find_bit, T=_INTEGER)
    row("D3DCOLORtoUBYTE4", "(f32[4]) -> i32[4]", None, numbers.colour_to_bytes)
    row("msad4", "(u32, u32[2], u32[4]) -> u32[4]", None, numbers.masked_differences)
    row("AddUint64", "(u32[N], u32[N]) -> u32[N]", None, numbers.add_wide, N=_VECTORS)
    row("dot4add_u8packed", "(u32, u32, u32) -> u32", None, numbers.dot_of_bytes)
    row("dot4add_i8packed", "(u32, u32, i32) -> i32", None, numbers.dot_of_bytes)
    row("dot2add", "(f32[2], f32[2], f32) -> f32", None, numbers.dot_of_halves)
    for name, scalar in (("s8s16", "i16"), ("u8u16", "u16"), ("s8s32", "i32"), ("u8u32", "u32")):
        row(f"unpack_{name}", f"(u32) -> {scalar}[4]", None, numbers.unpack_bytes)
    for name in ("pack_s8", "pack_u8", "pack_clamp_s8", "pack_clamp_u8"):
        row(name, "(i32[4]) -> u32", None, numbers.pack_bytes)


def _add_pixels(table: Table) -> None:
    row = table.row
    for name, op in (
        ("ddx", device_ops.DPDX),
        ("ddy", device_ops.DPDY),
        ("ddx_fine", device_ops.DPDX_FINE),
        ("ddy_fine", device_ops.DPDY_FINE),
        ("ddx_coarse", device_ops.DPDX_COARSE),
        ("ddy_coarse", device_ops.DPDY_COARSE),
        ("fwidth", device_ops.FWIDTH),
    ):
        row(name, _ONE, op, numbers.derivative, T=_SINGLE)
    row("clip", "(f32[N]) -> void", None, lanes.clip)
    row("IsHelperLane", "() -> bool", None, lanes.is_helper)
    row("GetAttributeAtVertex", "(ref any, u32) -> any", None, interpolation.at_vertex)
    for name, operand, op in (
        ("Centroid", "", device_ops.AT_CENTROID),
        ("AtCentroid", "", device_ops.AT_CENTROID),
        ("AtSample", ", u32", device_ops.AT_SAMPLE),
        ("Snapped", ", i32[2]", device_ops.AT_OFFSET),
    ):
        row(f"EvaluateAttribute{name}", f"(ref any{operand}) -> any", op, interpolation.evaluated)


def _add_memory(table: Table) -> None:
    row = table.row
    for name, op in memory.ATOMICS.items():
        operands = "any, any" if "Compare" in name else "any"
        if not name.endswith("Exchange"):
            row(name, f"(ref any, {operands}) -> void", op, memory.interlocked)
        if not name.endswith("Store"):
            row(name, f"(ref any, {operands}, out any) -> void", op, memory.interlocked)
    every = memory.GROUP | memory.DEVICE
    for name, kinds in (("Group", memory.GROUP), ("Device", memory.DEVICE), ("All", every)):
        for suffix in ("", "WithGroupSync"):
            row(f"{name}MemoryBarrier{suffix}", "() -> void", None, memory.barrier, literal=kinds)
    row("vk::ReadClock", "(u32) -> u64", None, memory.read_clock)
    row("NonUniformResourceIndex", _ONE, None, memory.non_uniform, T=_EVERY)
    row("CheckAccessFullyMapped", "(i32) -> bool", device_ops.TEXELS_RESIDENT, numbers.by_rows)


def _add_waves(table: Table) -> None:
    row = table.row
    reduce, prefix = codes.GROUP_REDUCE, codes.GROUP_EXCLUSIVE_SCAN
    lane = codes.BUILTIN_SUBGROUP_LOCAL_INVOCATION_ID
    row("WaveGetLaneIndex", "() -> u32", None, lanes.lane_builtin, literal=lane)
    row(
        "WaveGetLaneCount",
        "() -> u32",
        None,
        lanes.lane_builtin,
        literal=codes.BUILTIN_SUBGROUP_SIZE,
    )
    row("WaveIsFirstLane", "() -> bool", device_ops.ELECT, lanes.across)
    row("WaveActiveAnyTrue", "(bool) -> bool", device_ops.VOTE_ANY, lanes.across)
    row("WaveActiveAllTrue", "(bool) -> bool", device_ops.VOTE_ALL, lanes.across)
    row("WaveActiveBallot", "(bool) -> u32[4]", device_ops.BALLOT, lanes.across)
    row("WaveActiveAllEqual", _TEST, device_ops.VOTE_EQUAL, lanes.all_equal, T=_EVERY)
    row("WaveActiveAllEqualBool", "(bool) -> bool", device_ops.VOTE_EQUAL, lanes.across)
    row("WaveActiveCountBits", "(bool) -> u32", None, lanes.count_lanes, literal=reduce)
    row("WavePrefixCountBits", "(bool) -> u32", None, lanes.count_lanes, literal=prefix)
    row("WaveReadLaneFirst", _ONE, device_ops.BROADCAST_FIRST, lanes.across, T=_EVERY)
    row("WaveReadLaneAt", "(T[N], u32) -> T[N]", device_ops.READ_LANE, lanes.across, T=_EVERY)
    for name, op, scalars in (
        ("Sum", device_ops.REDUCE_ADD, _NUMBER),
        ("Product", device_ops.REDUCE_MULTIPLY, _NUMBER),
        ("Min", device_ops.REDUCE_MIN, _NUMBER),
        ("Max", device_ops.REDUCE_MAX, _NUMBER),
        ("BitAnd", device_ops.REDUCE_AND, _INTEGER),
        ("BitOr", device_ops.REDUCE_OR, _INTEGER),
        ("BitXor", device_ops.REDUCE_XOR, _INTEGER),
    ):
        row(f"WaveActive{name}", _ONE, op, lanes.across, literal=reduce, T=scalars)
        if name in ("Sum", "Product"):
            row(f"WavePrefix{name}", _ONE, op, lanes.across, literal=prefix, T=scalars)
        if name not in ("Min", "Max"):
            signature, kind = "(T[N], u32[4]) -> T[N]", codes.GROUP_PARTITIONED_EXCLUSIVE_SCAN_EXT
            row(f"WaveMultiPrefix{name}", signature, op, lanes.across, literal=kind, T=scalars)
    row("WaveMatch", "(T[N]) -> u32[4]", device_ops.PARTITION, lanes.match, T=_EVERY)
    signature = "(bool, u32[4]) -> u32"
    row("WaveMultiPrefixCountBits", signature, None, lanes.count_in_partition, literal=prefix)
    for direction, name in enumerate(["X", "Y", "Diagonal"]):
        swap = device_ops.QUAD_SWAP
        row(f"QuadReadAcross{name}", _ONE, swap, lanes.quad_swap, literal=direction, T=_EVERY)
    broadcast = device_ops.QUAD_BROADCAST
    row("QuadReadLaneAt", "(T[N], u32) -> T[N]", broadcast, lanes.quad_read, T=_EVERY)
    row("QuadAny", "(bool) -> bool", ops.OR, lanes.quad_vote)
    row("QuadAll", "(bool) -> bool", ops.AND, lanes.quad_vote)


def _add_pipelines(table: Table) -> None:
    row = table.row
    for name, (_, result, _) in pipelines.RAY_VALUES.items():
        row(name, f"() -> {result}", None, pipelines.ray_value)
    tracing = "(scene, u32, u32, u32, u32, u32, any, inout any) -> void"
    row("TraceRay", tracing, device_ops.TRACE_RAY, pipelines.trace_ray)
    row(
        "CallShader", "(u32, inout any) -> void", device_ops.EXECUTE_CALLABLE, pipelines.call_shader
    )
    row("ReportHit", "(f32, u32, any) -> bool", None, pipelines.report_hit)
    row("IgnoreHit", "() -> void", device_ops.IGNORE_INTERSECTION, pipelines.end_any_hit)
    row("AcceptHitAndEndSearch", "() -> void", device_ops.TERMINATE_RAY, pipelines.end_any_hit)
    row("SetMeshOutputCounts", "(u32, u32) -> void", None, pipelines.set_mesh_outputs)
    row("DispatchMesh", "(u32, u32, u32, ref any) -> void", None, pipelines.dispatch_mesh)


def _add_the_rest(table: Table) -> None:
    """What Vulkan lacks or is not supported; and names whose calls take no row."""
    row = table.row
    for name in ("printf", "vk::RawBufferLoad", "vk::RawBufferStore"):
        row(name, "(void) -> void", None, lanes.unsupported)
    row("abort", "() -> void", None, lanes.unsupported)
    row("noise", "(any) -> f32", None, lanes.unsupported)
    row("GetRenderTargetSampleCount", "() -> u32", None, lanes.unsupported)
    row("GetRenderTargetSamplePosition", "(i32) -> f32[2]", None, lanes.unsupported)
    for name in ("CompareStore", "CompareExchange"):
        result = ", out any" if name == "CompareExchange" else ""
        signature = f"(ref any, any, any{result}) -> void"
        row(f"Interlocked{name}FloatBitwise", signature, None, lanes.unsupported)


_add_mathematics(TABLE)
_add_geometry(TABLE)
_add_bits(TABLE)
_add_pixels(TABLE)
_add_memory(TABLE)
_add_waves(TABLE)
_add_pipelines(TABLE)
_add_the_rest(TABLE)

_RAY_FLAGS: Final = (
    "FORCE_OPAQUE FORCE_NON_OPAQUE ACCEPT_FIRST_HIT_AND_END_SEARCH SKIP_CLOSEST_HIT_SHADER "
    "CULL_BACK_FACING_TRIANGLES CULL_FRONT_FACING_TRIANGLES CULL_OPAQUE CULL_NON_OPAQUE "
    "SKIP_TRIANGLES SKIP_PROCEDURAL_PRIMITIVES"
)
_SCOPES: Final = "CrossDevice Device Workgroup Subgroup Invocation QueueFamily"
CONSTANTS: Final = {
    "RAY_FLAG_NONE": 0,
    **{f"RAY_FLAG_{name}": 1 << bit for bit, name in enumerate(_RAY_FLAGS.split())},
    "COMMITTED_NOTHING": 0,
    "COMMITTED_TRIANGLE_HIT": 1,
    "COMMITTED_PROCEDURAL_PRIMITIVE_HIT": 2,
    "CANDIDATE_NON_OPAQUE_TRIANGLE": 0,
    "CANDIDATE_PROCEDURAL_PRIMITIVE": 1,
    "HIT_KIND_TRIANGLE_FRONT_FACE": 254,
    "HIT_KIND_TRIANGLE_BACK_FACE": 255,
    **{f"vk::{name}Scope": number for number, name in enumerate(_SCOPES.split())},
}
"""All are of type `uint`."""
