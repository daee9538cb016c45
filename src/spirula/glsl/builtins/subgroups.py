"""Builtin functions across a subgroup."""

from __future__ import annotations

from typing import Final

from spirula.front.builtins import Invocation, Table
from spirula.front.expanders import across_subgroup, op_of, quad_swap
from spirula.glsl.context import context_of
from spirula.glsl.extensions import NO_VERSION, SUBGROUP, Needs, extension
from spirula.ir import codes as c
from spirula.ir import device_ops as device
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

# By the part of the extension's name.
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
}


def add_rows(table: Table) -> None:
    row = table.row
    gates = {part: extension(f"{SUBGROUP}_{part}") for part in [*_ROWS, "arithmetic", "clustered"]}
    for part, rows in _ROWS.items():
        for name, signature, op in rows:
            scalars = _ANY if "T" in signature else "bool"
            row(f"subgroup{name}", signature, op, _checked, T=scalars, gate=gates[part])
    for scan, kind in _SCANS.items():
        name = f"subgroupBallot{scan}BitCount"
        row(
            name,
            "(u32[4]) -> u32",
            device.BALLOT_COUNT,
            _checked,
            literal=kind,
            gate=gates["ballot"],
        )
        for name, op, scalars in _REDUCTIONS:
            row(
                f"subgroup{scan}{name}",
                _SAME,
                op,
                _checked,
                literal=kind,
                T=scalars,
                gate=gates["arithmetic"],
            )
    for name, op, scalars in _REDUCTIONS:
        signature = "(T[N], const u32) -> T[N]"
        kind = c.GROUP_CLUSTERED_REDUCE
        row(
            f"subgroupClustered{name}",
            signature,
            op,
            _checked,
            literal=kind,
            T=scalars,
            gate=gates["clustered"],
        )
    for direction, name in enumerate(["Horizontal", "Vertical", "Diagonal"]):
        row(
            f"subgroupQuadSwap{name}",
            _SAME,
            device.QUAD_SWAP,
            _checked,
            literal=direction,
            T=_ANY,
            gate=gates["quad"],
        )

    for name, op in (
        ("anyInvocation", device.EARLY_ANY),
        ("allInvocations", device.EARLY_ALL),
        ("allInvocationsEqual", device.EARLY_ALL_EQUAL),
    ):
        row(name, "(bool) -> bool", op, gate=Needs(460, NO_VERSION))
        row(f"{name}ARB", "(bool) -> bool", op, gate=extension("GL_ARB_shader_group_vote"))
    ballots = extension("GL_ARB_shader_ballot")
    row("ballotARB", "(bool) -> u64", None, _ballot_as_one_number, gate=ballots)
    row(
        "readInvocationARB",
        _FROM_LANE,
        device.EARLY_READ_LANE,
        _by_component,
        T="f32 i32 u32",
        gate=ballots,
    )
    row(
        "readFirstInvocationARB",
        _SAME,
        device.EARLY_READ_FIRST,
        _by_component,
        T="f32 i32 u32",
        gate=ballots,
    )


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
