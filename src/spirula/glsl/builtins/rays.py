"""Builtin functions of ray tracing and ray queries."""

from __future__ import annotations

from typing import Final

from spirula.front.builtins import Invocation, Table
from spirula.front.expanders import NOTHING, op_of
from spirula.front.places import MemoryPlace, Place, rvalue
from spirula.glsl.context import context_of
from spirula.glsl.extensions import extension, in_ray_stages
from spirula.ir import codes
from spirula.ir import device_ops as device
from spirula.ir.types import RAY_QUERY, U32
from spirula.ir.values import Constant, Value

_RAY: Final = "f32[3], f32, f32[3], f32"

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
    row = table.row
    trace = f"(accelerationStructure, u32, u32, u32, u32, u32, {_RAY}, const i32) -> void"
    payload, data = codes.STORAGE_RAY_PAYLOAD_KHR, codes.STORAGE_CALLABLE_DATA_KHR
    row(
        "traceRayEXT",
        trace,
        device.TRACE_RAY,
        _with_data,
        literal=payload,
        gate=in_ray_stages("rgen rchit rmiss"),
    )
    callers = in_ray_stages("rgen rchit rmiss rcall")
    row(
        "executeCallableEXT",
        "(u32, const i32) -> void",
        device.EXECUTE_CALLABLE,
        _with_data,
        literal=data,
        gate=callers,
    )
    row(
        "reportIntersectionEXT",
        "(f32, u32) -> bool",
        device.REPORT_INTERSECTION,
        gate=in_ray_stages("rint"),
    )

    gate = extension("GL_EXT_ray_query")
    start = f"(rayQuery, accelerationStructure, u32, u32, {_RAY}) -> void"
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


def _operands(call: Invocation) -> list[Value]:
    """A query goes as a pointer, and an acceleration structure as a value."""
    build = call.build
    return [
        arg.pointer(build)
        if isinstance(arg, MemoryPlace) and arg.type is RAY_QUERY
        else rvalue(build, arg)
        for arg in call.args
    ]


def _query(call: Invocation) -> Value:
    return call.build.emit(op_of(call), call.result, _operands(call))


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
    location = call.args[-1]
    number = location.integer if isinstance(location, Constant) else -2
    data = context_of(call).stage_data.get((call.literal, number))
    if data is None:
        is_ray = call.literal == codes.STORAGE_RAY_PAYLOAD_KHR
        return call.cx.fail(
            call.at, f"no '{'rayPayloadEXT' if is_ray else 'callableDataEXT'}' has this location"
        )
    call.args[-1] = data
    return _query(call)
