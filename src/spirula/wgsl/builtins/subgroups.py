"""Reads from other invocations of a subgroup. One that does not exist gives no stray value."""

from __future__ import annotations

from typing import Final

from spirula.front.builtins import Invocation
from spirula.front.expanders import across_subgroup
from spirula.ir import codes, device_ops, ops
from spirula.ir.ops import Op
from spirula.ir.types import U32
from spirula.ir.values import Constant, Value, zero
from spirula.wgsl.builtins.rules import checker_of

_LARGEST_SUBGROUP: Final = 128
_QUAD: Final = 4

_SOURCE_LANE: Final[dict[Op | None, Op]] = {
    device_ops.READ_LANE_UP: ops.SUBTRACT,
    device_ops.READ_LANE_DOWN: ops.ADD,
    device_ops.READ_LANE_XOR: ops.XOR,
}


def read_lane(call: Invocation) -> Value:
    cx, build = checker_of(call), call.build
    is_quad = call.op is device_ops.QUAD_BROADCAST
    lanes = _QUAD if is_quad else _LARGEST_SUBGROUP
    lane = call.args[1]
    if isinstance(lane, Constant):
        if not 0 <= lane.integer < lanes:
            cx.report.error(call.at, f"the last argument of '{call.name}' must be 0 to {lanes - 1}")
    elif is_quad or call.op is device_ops.BROADCAST:
        return cx.fail(call.at, f"the last argument of '{call.name}' must be a constant")
    lane = call.args[1] = build.convert(lane, U32)
    if is_quad or not cx.options.robustness:
        return across_subgroup(call)
    if cx.lane is None or cx.last_lane is None:
        cx.lane = cx.module.add_global("lane", U32, codes.STORAGE_PRIVATE)
        cx.last_lane = cx.module.add_global("last_lane", U32, codes.STORAGE_PRIVATE)
    cx.routine.reads_lanes = True
    last = build.load(cx.last_lane)
    if call.op is device_ops.READ_LANE:
        call.args[1] = build.binary(ops.MIN, lane, last)
        return across_subgroup(call)
    if call.op in _SOURCE_LANE:
        lane = build.binary(_SOURCE_LANE[call.op], build.load(cx.lane), lane)
    exists = build.compare(ops.LESS_EQUAL, lane, last)
    return build.select(exists, across_subgroup(call), zero(call.result))
