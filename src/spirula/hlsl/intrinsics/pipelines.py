"""The intrinsics of the ray-tracing and mesh pipelines."""

from __future__ import annotations

from typing import Final

from mypy_extensions import i64

from spirula.front import memory
from spirula.front.builtins import Invocation
from spirula.front.expanders import NOTHING, op_of
from spirula.front.places import MemoryPlace, Place, rvalue
from spirula.hlsl.builtin_types import builtin_record
from spirula.hlsl.context import Checker, checker_of
from spirula.hlsl.conversions import concrete, converted
from spirula.hlsl.types import HOLDS_RESOURCE
from spirula.ir import codes, device_ops
from spirula.ir import types as ir
from spirula.ir.builder import storage_of
from spirula.ir.values import POISONED, Global, Value
from spirula.options import stages

ON_OBJECT: Final = [stages.INTERSECTION, stages.ANY_HIT, stages.CLOSEST_HIT]
ON_RAY: Final = [*ON_OBJECT, stages.MISS]
RAY_STAGES: Final = [*ON_RAY, stages.RAY_GENERATION, stages.CALLABLE]
_TRACING: Final = [stages.RAY_GENERATION, stages.CLOSEST_HIT, stages.MISS]

_FLOAT3: Final = "f32[3]"
RAY_VALUES: Final = {
    "DispatchRaysIndex": (codes.BUILTIN_LAUNCH_ID_KHR, "u32[3]", RAY_STAGES),
    "DispatchRaysDimensions": (codes.BUILTIN_LAUNCH_SIZE_KHR, "u32[3]", RAY_STAGES),
    "WorldRayOrigin": (codes.BUILTIN_WORLD_RAY_ORIGIN_KHR, _FLOAT3, ON_RAY),
    "WorldRayDirection": (codes.BUILTIN_WORLD_RAY_DIRECTION_KHR, _FLOAT3, ON_RAY),
    "RayTMin": (codes.BUILTIN_RAY_TMIN_KHR, "f32", ON_RAY),
    "RayTCurrent": (codes.BUILTIN_RAY_TMAX_KHR, "f32", ON_RAY),
    "RayFlags": (codes.BUILTIN_INCOMING_RAY_FLAGS_KHR, "u32", ON_RAY),
    "InstanceIndex": (codes.BUILTIN_INSTANCE_ID, "u32", ON_OBJECT),
    "InstanceID": (codes.BUILTIN_INSTANCE_CUSTOM_INDEX_KHR, "u32", ON_OBJECT),
    "GeometryIndex": (codes.BUILTIN_RAY_GEOMETRY_INDEX_KHR, "u32", ON_OBJECT),
    "PrimitiveIndex": (codes.BUILTIN_PRIMITIVE_ID, "u32", ON_OBJECT),
    "ObjectRayOrigin": (codes.BUILTIN_OBJECT_RAY_ORIGIN_KHR, _FLOAT3, ON_OBJECT),
    "ObjectRayDirection": (codes.BUILTIN_OBJECT_RAY_DIRECTION_KHR, _FLOAT3, ON_OBJECT),
    "ObjectToWorld": (codes.BUILTIN_OBJECT_TO_WORLD_KHR, "f32[3,4]", ON_OBJECT),
    "ObjectToWorld3x4": (codes.BUILTIN_OBJECT_TO_WORLD_KHR, "f32[3,4]", ON_OBJECT),
    "ObjectToWorld4x3": (codes.BUILTIN_OBJECT_TO_WORLD_KHR, "f32[4,3]", ON_OBJECT),
    "WorldToObject": (codes.BUILTIN_WORLD_TO_OBJECT_KHR, "f32[3,4]", ON_OBJECT),
    "WorldToObject3x4": (codes.BUILTIN_WORLD_TO_OBJECT_KHR, "f32[3,4]", ON_OBJECT),
    "WorldToObject4x3": (codes.BUILTIN_WORLD_TO_OBJECT_KHR, "f32[4,3]", ON_OBJECT),
    "HitKind": (codes.BUILTIN_HIT_KIND_KHR, "u32", ON_OBJECT[1:]),
}
TRANSFORM: Final = ir.matrix(ir.F32, 4, 3)
"""As Vulkan has it."""


def ray_value(call: Invocation) -> Value:
    cx = checker_of(call)
    builtin, _, allowed = RAY_VALUES[call.name]
    cx.only_in(call.at, f"'{call.name}'", allowed)
    type_ = TRANSFORM if call.result.kind == ir.MATRIX else call.result
    value = call.build.load(cx.builtin_input(builtin, type_))
    return value if type_ is call.result else call.build.transpose(value)


def ray_parts(cx: Checker, ray: Value, at: i64) -> list[Value]:
    """The origin, the least distance, the direction and the greatest distance."""
    value = converted(cx, ray, builtin_record(cx, "RayDesc"), at)
    return [value] * 4 if value is POISONED else cx.build.parts(value)


def _handed_over(cx: Checker, data: Value, storage: i64, at: i64) -> Value:
    """A variable of a pipeline's own storage class, with a copy of the data in it."""
    value = concrete(cx.build, data)
    if value.type.kind > ir.STRUCT or value.type.traits & HOLDS_RESOURCE:
        return cx.fail(at, f"a '{cx.spell(value.type)}' cannot be handed to another shader")
    variable = cx.handed_data.get((storage, value.type))
    if variable is None:
        variable = cx.module.add_global(value.type.name, value.type, storage, at)
        cx.handed_data[storage, value.type] = variable
    cx.build.store(variable, value)
    return variable


def _run_shader(call: Invocation, operands: list[Value], storage: i64) -> Value:
    data = call.args[-1]
    assert isinstance(data, Place)
    variable = _handed_over(checker_of(call), data, storage, call.at)
    call.build.emit(op_of(call), ir.VOID, [*operands, variable])
    data.store(call.build, call.build.load(variable))
    return NOTHING


def trace_ray(call: Invocation) -> Value:
    cx = checker_of(call)
    cx.only_in(call.at, "'TraceRay'", _TRACING)
    operands = call.args[:6] + ray_parts(cx, call.args[6], call.at)
    return _run_shader(call, operands, codes.STORAGE_RAY_PAYLOAD_KHR)


def call_shader(call: Invocation) -> Value:
    checker_of(call).only_in(call.at, "'CallShader'", [*_TRACING, stages.CALLABLE])
    return _run_shader(call, call.args[:1], codes.STORAGE_CALLABLE_DATA_KHR)


def report_hit(call: Invocation) -> Value:
    cx = checker_of(call)
    cx.only_in(call.at, "'ReportHit'", [stages.INTERSECTION])
    variable = _handed_over(cx, call.args[2], codes.STORAGE_HIT_ATTRIBUTE_KHR, call.at)
    if isinstance(variable, Global) and variable not in cx.hit_attributes:
        cx.hit_attributes.append(variable)
    return call.build.emit(device_ops.REPORT_INTERSECTION, ir.BOOL, call.args[:2])


def end_any_hit(call: Invocation) -> Value:
    cx = checker_of(call)
    cx.only_in(call.at, f"'{call.name}'", [stages.ANY_HIT])
    cx.ends_any_hit = True
    call.build.terminate(op_of(call), [])
    return NOTHING


def set_mesh_outputs(call: Invocation) -> Value:
    checker_of(call).only_in(call.at, f"'{call.name}'", [stages.MESH])
    return call.build.emit(device_ops.SET_MESH_OUTPUTS, ir.VOID, call.args)


def dispatch_mesh(call: Invocation) -> Value:
    cx = checker_of(call)
    build = call.build
    cx.only_in(call.at, "'DispatchMesh'", [stages.TASK])
    storage = codes.STORAGE_TASK_PAYLOAD_WORKGROUP_EXT
    scope = codes.SCOPE_WORKGROUP
    memory.control_barrier(build, scope, scope, codes.SEMANTICS_WORKGROUP_MEMORY)
    payload = call.args[3]
    if (
        isinstance(payload, MemoryPlace)
        and not payload.parent
        and storage_of(payload.root) == storage
    ):
        variable = payload.root
    else:
        variable = _handed_over(cx, rvalue(build, payload), storage, call.at)
    build.terminate(device_ops.EMIT_MESH_TASKS, [*call.args[:3], variable])
    return NOTHING
