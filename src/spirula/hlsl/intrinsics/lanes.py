"""The intrinsics about a wave's lanes, and about whether a pixel lives."""

from __future__ import annotations

from mypy_extensions import i64

from spirula.front.builtins import Invocation
from spirula.front.expanders import NOTHING, op_of
from spirula.hlsl.context import Checker, checker_of
from spirula.hlsl.conversions import from_components
from spirula.ir import codes, device_ops, ops
from spirula.ir import types as ir
from spirula.ir.builder import Builder
from spirula.ir.ops import Op
from spirula.ir.types import BOOL, MATRIX, U32, Type
from spirula.ir.values import NOW, Value, zero
from spirula.options import stages


def _begin(call: Invocation) -> Builder:
    cx = checker_of(call)
    if cx.options.target.spirv < 13:
        cx.refuse_if_used(call.at, f"'{call.name}' needs Vulkan 1.1 or later as the target")
    return call.build


def _across(build: Builder, op: Op, type_: Type, args: list[Value], literal: i64 = 0) -> Value:
    """A matrix goes by rows."""
    if type_.kind != MATRIX:
        return build.emit(op, type_, [build.uint(codes.SCOPE_SUBGROUP), *args], literal)
    rows = [[row, *args[1:]] for row in build.parts(args[0])]
    return build.construct(type_, [_across(build, op, type_.element, row, literal) for row in rows])


def across(call: Invocation) -> Value:
    """The row's literal is the kind of reduction, if it is one."""
    return _across(_begin(call), op_of(call), call.result, call.args, call.literal)


def quad_swap(call: Invocation) -> Value:
    build = _begin(call)
    return _across(build, op_of(call), call.result, [call.args[0], build.uint(call.literal)])


def quad_read(call: Invocation) -> Value:
    """Before SPIR-V 1.5 a quad's broadcast takes only a constant lane."""
    build = _begin(call)
    value, lane = call.args
    if lane.known == NOW or checker_of(call).options.target.spirv >= 15:
        return across(call)
    own = checker_of(call).builtin_input(codes.BUILTIN_SUBGROUP_LOCAL_INVOCATION_ID, U32)
    first = build.binary(ops.AND, build.load(own), build.uint(0xFFFF_FFFC))
    return _across(
        build, device_ops.READ_LANE, call.result, [value, build.binary(ops.OR, first, lane)]
    )


def quad_vote(call: Invocation) -> Value:
    build = _begin(call)
    result = call.args[0]
    for direction in range(2):
        other = _across(build, device_ops.QUAD_SWAP, BOOL, [result, build.uint(direction)])
        result = build.binary(op_of(call), result, other)
    return result


def all_equal(call: Invocation) -> Value:
    build = _begin(call)
    votes = [_across(build, op_of(call), BOOL, [part]) for part in build.components(call.args[0])]
    return from_components(build, votes, call.result)


def count_lanes(call: Invocation) -> Value:
    build = _begin(call)
    ballot = _across(build, device_ops.BALLOT, ir.vector(U32, 4), call.args)
    return _across(build, device_ops.BALLOT_COUNT, U32, [ballot], call.literal)


def match(call: Invocation) -> Value:
    """The lanes that agree with this one in every component."""
    build = _begin(call)
    rows = build.parts(call.args[0]) if call.args[0].type.kind == MATRIX else call.args
    masks = [build.emit(op_of(call), call.result, [row]) for row in rows]
    result: Value = masks[0]
    for mask in masks[1:]:
        result = build.binary(ops.AND, result, mask)
    return result


def count_in_partition(call: Invocation) -> Value:
    build = _begin(call)
    ballot = _across(build, device_ops.BALLOT, call.args[1].type, call.args[:1])
    own = build.binary(ops.AND, ballot, call.args[1])
    return _across(build, device_ops.BALLOT_COUNT, U32, [own], call.literal)


def lane_builtin(call: Invocation) -> Value:
    return _begin(call).load(checker_of(call).builtin_input(call.literal, U32))


def is_helper(call: Invocation) -> Value:
    checker_of(call).only_in(call.at, f"'{call.name}'", [stages.FRAGMENT])
    return call.build.emit(ops.IS_HELPER, BOOL, [])


def discard(cx: Checker, at: i64, what: str) -> None:
    """Direct3D keeps the lane as a helper. Vulkan can from 1.3 on, or with an extension."""
    cx.only_in(at, what, [stages.FRAGMENT])
    options = cx.options
    is_allowed = "SPV_EXT_demote_to_helper_invocation" in (options.allowed_extensions or [])
    if (is_allowed or options.target.spirv >= 16) and not options.discard_terminates:
        cx.build.emit(ops.DEMOTE, ir.VOID, [])
    else:
        cx.build.terminate(ops.TERMINATE if options.target.spirv >= 16 else ops.KILL, [])


def clip(call: Invocation) -> Value:
    build = call.build
    value = call.args[0]
    outer = build.block
    is_out = build.reduce(ops.ANY, build.compare(ops.LESS, value, zero(value.type)))
    build.block = build.if_(is_out).then
    discard(checker_of(call), call.at, "'clip'")
    build.block = outer
    return NOTHING


def unsupported(call: Invocation) -> Value:
    checker_of(call).refuse_if_used(call.at, f"'{call.name}' is not supported")
    return NOTHING if call.result is ir.VOID else zero(call.result)
