"""Builtin functions across a subgroup."""

from __future__ import annotations

from typing import Final

from spirula.front.builtins import Invocation, Table
from spirula.front.expanders import across_subgroup, op_of, quad_swap
from spirula.glsl.context import context_of
from spirula.glsl.extensions import NO_VERSION, SUBGROUP, Needs, extension
from spirula.ir import codes as c
from spirula.ir import device_ops as device
from spirula.ir.ops import Op
from spirula.ir.specialization import is_constant_in
from spirula.ir.types import F64, FLOAT, U32, vector
from spirula.ir.values import Constant, Value

_INTEGERS: Final = "i32 u32 i8 u8 i16 u16 i64 u64"
_NUMBERS: Final = f"f32 f64 f16 {_INTEGERS}"
_BITS: Final = f"{_INTEGERS} bool"
_ANY: Final = f"{_NUMBERS} bool"

_REDUCTIONS: Final = [
    ("Add", device.REDUCE_ADD, _NUMBERS),
    ("Mul", device.REDUCE_MULTIPLY, _NUMBERS),
    ("Min", device.REDUCE_MIN, _NUMBERS),
    ("Max", device.REDUCE_MAX, _NUMBERS),
    ("And", device.REDUCE_AND, _BITS),
    ("Or", device.REDUCE_OR, _BITS),
    ("Xor", device.REDUCE_XOR, _BITS),
]
_SCANS: Final = {
    "": c.GROUP_REDUCE,
    "Inclusive": c.GROUP_INCLUSIVE_SCAN,
    "Exclusive": c.GROUP_EXCLUSIVE_SCAN,
}
_SAME: Final = "(T[N]) -> T[N]"
_FROM_LANE: Final = "(T[N], u32) -> T[N]"

_IN_PARTITION: Final = "(T[N], u32[4]) -> T[N]"
_PARTITIONED: Final = "GL_NV_shader_subgroup_partitioned"
# By the extension, or by the end of the name of one of Khronos's.
_ROWS: Final = {
    "basic": [("Elect", "() -> bool", device.ELECT)],
    "vote": [
        ("All", "(bool) -> bool", device.VOTE_ALL),
        ("Any", "(bool) -> bool", device.VOTE_ANY),
        ("AllEqual", "(T[N]) -> bool", device.VOTE_EQUAL),
    ],
    "ballot": [
        ("Broadcast", _FROM_LANE, device.BROADCAST),
        ("BroadcastFirst", _SAME, device.BROADCAST_FIRST),
        ("Ballot", "(bool) -> u32[4]", device.BALLOT),
        ("InverseBallot", "(u32[4]) -> bool", device.INVERSE_BALLOT),
        ("BallotBitExtract", "(u32[4], u32) -> bool", device.BALLOT_BIT),
        ("BallotFindLSB", "(u32[4]) -> u32", device.BALLOT_LOWEST),
        ("BallotFindMSB", "(u32[4]) -> u32", device.BALLOT_HIGHEST),
    ],
    "shuffle": [
        ("Shuffle", _FROM_LANE, device.READ_LANE),
        ("ShuffleXor", _FROM_LANE, device.READ_LANE_XOR),
    ],
    "shuffle_relative": [
        ("ShuffleUp", _FROM_LANE, device.READ_LANE_UP),
        ("ShuffleDown", _FROM_LANE, device.READ_LANE_DOWN),
    ],
    "rotate": [
        ("Rotate", _FROM_LANE, device.ROTATE),
        ("ClusteredRotate", "(T[N], u32, const u32) -> T[N]", device.ROTATE),
    ],
    "quad": [("QuadBroadcast", _FROM_LANE, device.QUAD_BROADCAST)],
    _PARTITIONED: [("PartitionNV", "(T[N]) -> u32[4]", device.PARTITION)],
    "GL_EXT_shader_quad_control": [
        ("QuadAll", "(bool) -> bool", device.QUAD_ALL),
        ("QuadAny", "(bool) -> bool", device.QUAD_ANY),
    ],
}


def add_rows(table: Table) -> None:
    def row(name: str, form: str, op: Op, part: str, scalars: str = _ANY, kind: int = 0) -> None:
        gate = extension(part if part.startswith("GL_") else f"{SUBGROUP}_{part}")
        scalars = scalars if "T" in form else "bool"
        table.row(f"subgroup{name}", form, op, _checked, T=scalars, gate=gate, literal=kind)

    for part, rows in _ROWS.items():
        for name, form, op in rows:
            row(name, form, op, part)
    for scan, kind in _SCANS.items():
        row(f"Ballot{scan}BitCount", "(u32[4]) -> u32", device.BALLOT_COUNT, "ballot", kind=kind)
    for name, op, scalars in _REDUCTIONS:
        clustered = "(T[N], const u32) -> T[N]"
        row(f"Clustered{name}", clustered, op, "clustered", scalars, c.GROUP_CLUSTERED_REDUCE)
        for scan, kind in _SCANS.items():
            row(f"{scan}{name}", _SAME, op, "arithmetic", scalars, kind)
            kind += c.GROUP_PARTITIONED_REDUCE_EXT
            row(f"Partitioned{scan}{name}NV", _IN_PARTITION, op, _PARTITIONED, scalars, kind)
    for direction, name in enumerate(["Horizontal", "Vertical", "Diagonal"]):
        row(f"QuadSwap{name}", _SAME, device.QUAD_SWAP, "quad", kind=direction)
    _add_older_rows(table)


def _add_older_rows(table: Table) -> None:
    row = table.row
    for name, op in (
        ("anyInvocation", device.EARLY_ANY),
        ("allInvocations", device.EARLY_ALL),
        ("allInvocationsEqual", device.EARLY_ALL_EQUAL),
    ):
        row(name, "(bool) -> bool", op, gate=Needs(460, NO_VERSION))
        row(f"{name}ARB", "(bool) -> bool", op, gate=extension("GL_ARB_shader_group_vote"))
    ballots = extension("GL_ARB_shader_ballot")
    row("ballotARB", "(bool) -> u64", None, _ballot_as_one_number, gate=ballots)
    for name, form, op in (
        ("readInvocationARB", _FROM_LANE, device.EARLY_READ_LANE),
        ("readFirstInvocationARB", _SAME, device.EARLY_READ_FIRST),
    ):
        row(name, form, op, _by_component, T="f32 i32 u32", gate=ballots)


def _checked(call: Invocation) -> Value:
    cx = context_of(call)
    op = op_of(call)
    type_ = call.args[0].type if call.args else call.result
    if type_.width != 32 and type_.scalar is not F64:
        kind = f"{'float' if type_.family == FLOAT else 'int'}{type_.width}"
        gate = extension(f"GL_EXT_shader_subgroup_extended_types_{kind}")
        cx.require(gate, call.at, f"'{call.name}' on '{cx.spell(type_)}'")
    if op is device.QUAD_SWAP:
        return quad_swap(call)
    if op in (device.PARTITION, device.QUAD_ALL, device.QUAD_ANY):
        return call.build.emit(op, call.result, call.args)  # They take no scope.
    if "Clustered" in call.name:
        size = call.args[-1]
        if isinstance(size, Constant) and size.integer.bit_count() != 1:
            return cx.fail(call.at, "a cluster's size must be a power of two")
    is_broadcast = op is device.BROADCAST or op is device.QUAD_BROADCAST
    if (
        is_broadcast
        and cx.options.target.spirv < 15
        and not is_constant_in(call.args[1], cx.options.target.spirv)
    ):
        return cx.fail(call.at, f"before SPIR-V 1.5, the lane of '{call.name}' must be a constant")
    return across_subgroup(call)


def _ballot_as_one_number(call: Invocation) -> Value:
    build = call.build
    words = build.emit(device.EARLY_BALLOT, vector(U32, 4), call.args)
    return build.bitcast(build.leading(words, 2), call.result)


def _by_component(call: Invocation) -> Value:
    build = call.build
    scalar = call.result.scalar
    parts: list[Value] = [
        build.emit(op_of(call), scalar, [part, *call.args[1:]])
        for part in build.components(call.args[0])
    ]
    return build.construct(call.result, parts)
