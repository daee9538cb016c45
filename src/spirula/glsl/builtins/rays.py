"""Builtin functions of ray tracing and ray queries."""

from __future__ import annotations

from typing import Final

from spirula.front.builtins import Invocation, Table
from spirula.front.expanders import NOTHING, op_of
from spirula.front.places import MemoryPlace, Place, rvalue
from spirula.glsl.check.conversions import THREE_POSITIONS
from spirula.glsl.context import context_of
from spirula.glsl.declare.shared import storage_word
from spirula.glsl.extensions import MOTION_BLUR, NV_RAY_TRACING, RAY_TRACING, extension
from spirula.ir import codes
from spirula.ir import device_ops as device
from spirula.ir.types import ACCELERATION_STRUCTURE, RAY_QUERY, U32, Type, has_state
from spirula.ir.values import POISONED, Constant, Value

TYPES: Final[dict[str, Type]] = {
    "accelerationStructure": ACCELERATION_STRUCTURE,
    "rayQuery": RAY_QUERY,
    "threePositions": THREE_POSITIONS,
}
RAY: Final = "f32[3], f32, f32[3], f32"
TRACE: Final = f"accelerationStructure, u32, u32, u32, u32, u32, {RAY}"

_OF_THE_QUERY: Final = [
    ("Proceed", "bool", device.RAY_PROCEED),
    ("Terminate", "void", device.RAY_TERMINATE),
    ("ConfirmIntersection", "void", device.RAY_CONFIRM),
    ("GetRayTMin", "f32", device.RAY_T_MIN),
    ("GetRayFlags", "u32", device.RAY_FLAGS),
    ("GetWorldRayOrigin", "f32[3]", device.RAY_ORIGIN),
    ("GetWorldRayDirection", "f32[3]", device.RAY_DIRECTION),
    ("GetIntersectionCandidateAABBOpaque", "bool", device.CANDIDATE_OPAQUE),
]
_OF_A_HIT: Final = [
    ("Type", "u32", device.HIT_TYPE),
    ("T", "f32", device.HIT_T),
    ("InstanceCustomIndex", "i32", device.HIT_CUSTOM_INDEX),
    ("InstanceId", "i32", device.HIT_INSTANCE),
    ("InstanceShaderBindingTableRecordOffset", "u32", device.HIT_RECORD_OFFSET),
    ("GeometryIndex", "i32", device.HIT_GEOMETRY),
    ("PrimitiveIndex", "i32", device.HIT_PRIMITIVE),
    ("Barycentrics", "f32[2]", device.HIT_BARYCENTRICS),
    ("FrontFace", "bool", device.HIT_FRONT_FACE),
    ("ObjectRayOrigin", "f32[3]", device.HIT_OBJECT_ORIGIN),
    ("ObjectRayDirection", "f32[3]", device.HIT_OBJECT_DIRECTION),
    ("ObjectToWorld", "f32[4,3]", device.HIT_OBJECT_TO_WORLD),
    ("WorldToObject", "f32[4,3]", device.HIT_WORLD_TO_OBJECT),
]


def add_rows(table: Table) -> None:
    _add_tracing(table)
    _add_queries(table)


def _add_tracing(table: Table) -> None:
    row = table.row
    payload, data = codes.STORAGE_RAY_PAYLOAD_KHR, codes.STORAGE_CALLABLE_DATA_KHR
    for name, op, time, needed in (
        ("traceRayEXT", device.TRACE_RAY, "", RAY_TRACING),
        ("traceNV", device.TRACE_RAY_NV, "", NV_RAY_TRACING),
        ("traceRayMotionNV", device.TRACE_MOVING_RAY, ", f32", MOTION_BLUR),
    ):
        signature = f"({TRACE}{time}, const i32) -> void"
        gate = extension(needed, "rgen rchit rmiss")
        row(name, signature, op, _with_data, literal=payload, gate=gate)
    for suffix, op, needed in (
        ("EXT", device.EXECUTE_CALLABLE, RAY_TRACING),
        ("NV", device.EXECUTE_CALLABLE_NV, NV_RAY_TRACING),
    ):
        gate = extension(needed, "rgen rchit rmiss rcall")
        signature = "(u32, const i32) -> void"
        row(f"executeCallable{suffix}", signature, op, _with_data, literal=data, gate=gate)
        gate = extension(needed, "rint")
        signature = "(f32, u32) -> bool"
        row(f"reportIntersection{suffix}", signature, device.REPORT_INTERSECTION, gate=gate)
    gate = extension(NV_RAY_TRACING, "rahit")
    row("ignoreIntersectionNV", "() -> void", device.IGNORE_INTERSECTION_NV, gate=gate)
    row("terminateRayNV", "() -> void", device.TERMINATE_RAY_NV, gate=gate)


def _add_queries(table: Table) -> None:
    row = table.row
    gate = extension("GL_EXT_ray_query")
    start = f"(rayQuery, accelerationStructure, u32, u32, {RAY}) -> void"
    row("rayQueryInitializeEXT", start, device.RAY_INITIALIZE, _query, gate=gate)
    row(
        "rayQueryGenerateIntersectionEXT",
        "(rayQuery, f32) -> void",
        device.RAY_GENERATE,
        _query,
        gate=gate,
    )
    for name, result, op in _OF_THE_QUERY:
        row(f"rayQuery{name}EXT", f"(rayQuery) -> {result}", op, _query, gate=gate)
    for name, result, op in _OF_A_HIT:
        row(
            f"rayQueryGetIntersection{name}EXT",
            f"(rayQuery, const bool) -> {result}",
            op,
            _hit,
            gate=gate,
        )
    row(
        "rayQueryGetIntersectionTriangleVertexPositionsEXT",
        "(rayQuery, const bool, out threePositions) -> void",
        device.HIT_VERTEX_POSITIONS,
        _positions,
        gate=extension("GL_EXT_ray_tracing_position_fetch"),
    )


def operands(call: Invocation) -> list[Value]:
    """A query or a hit object goes as a pointer, and an acceleration structure as a value."""
    build = call.build
    return [
        arg.pointer(build)
        if isinstance(arg, MemoryPlace) and has_state(arg.type)
        else rvalue(build, arg)
        for arg in call.args
    ]


def _query(call: Invocation) -> Value:
    return call.build.emit(op_of(call), call.result, operands(call))


def _hit(call: Invocation) -> Value:
    call.args[1] = call.build.convert(call.args[1], U32)
    return _query(call)


def _positions(call: Invocation) -> Value:
    target = call.args.pop()
    assert isinstance(target, Place)
    call.result = target.type
    target.store(call.build, _hit(call))
    return NOTHING


def _with_data(call: Invocation) -> Value:
    """The last argument is the location of a variable in the row's storage class."""
    if op_of(call).capability == codes.CAPABILITY_RAY_TRACING_NV:
        # The module has the location itself, and glslang lets it be one that nothing has.
        if _find_data(call, call.args[-1]) is None:
            call.cx.report.warning(call.at, _no_data(call).replace("EXT", "NV"), "missing-payload")
        return _query(call)
    call.args[-1] = data_at(call, call.args[-1])
    return POISONED if call.args[-1] is POISONED else _query(call)


def data_at(call: Invocation, location: Value) -> Value:
    """The variable of the row's storage class that has a location."""
    return _find_data(call, location) or call.cx.fail(call.at, _no_data(call))


def _find_data(call: Invocation, location: Value) -> Value | None:
    number = location.integer if isinstance(location, Constant) else -2
    return context_of(call).stage_data.get((call.literal, number))


def _no_data(call: Invocation) -> str:
    return f"no '{storage_word(call.literal)}' has this location"
