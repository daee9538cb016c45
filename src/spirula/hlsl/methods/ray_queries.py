"""The methods of `RayQuery`."""

from __future__ import annotations

from typing import Final

from spirula.front.places import MemoryPlace
from spirula.hlsl.intrinsics.pipelines import TRANSFORM, ray_parts
from spirula.hlsl.methods.arguments import MethodCall
from spirula.hlsl.types import RayQuery
from spirula.ir import device_ops as rays
from spirula.ir import ops
from spirula.ir.types import ACCELERATION_STRUCTURE, BOOL, F32, U32, VOID, vector
from spirula.ir.values import Constant, Value

_OPACITY: Final = 0b1100_0011
_FLOAT3: Final = vector(F32, 3)
_OF_QUERY: Final = {
    "Proceed": (rays.RAY_PROCEED, BOOL),
    "Abort": (rays.RAY_TERMINATE, VOID),
    "CommitNonOpaqueTriangleHit": (rays.RAY_CONFIRM, VOID),
    "RayFlags": (rays.RAY_FLAGS, U32),
    "RayTMin": (rays.RAY_T_MIN, F32),
    "WorldRayOrigin": (rays.RAY_ORIGIN, _FLOAT3),
    "WorldRayDirection": (rays.RAY_DIRECTION, _FLOAT3),
}
# After `Candidate` or `Committed`.
_OF_HIT: Final = {
    "Type": (rays.HIT_TYPE, U32),
    "Status": (rays.HIT_TYPE, U32),
    "RayT": (rays.HIT_T, F32),
    "TriangleRayT": (rays.HIT_T, F32),
    "InstanceIndex": (rays.HIT_INSTANCE, U32),
    "InstanceID": (rays.HIT_CUSTOM_INDEX, U32),
    "InstanceContributionToHitGroupIndex": (rays.HIT_RECORD_OFFSET, U32),
    "GeometryIndex": (rays.HIT_GEOMETRY, U32),
    "PrimitiveIndex": (rays.HIT_PRIMITIVE, U32),
    "ObjectRayOrigin": (rays.HIT_OBJECT_ORIGIN, _FLOAT3),
    "ObjectRayDirection": (rays.HIT_OBJECT_DIRECTION, _FLOAT3),
    "ObjectToWorld3x4": (rays.HIT_OBJECT_TO_WORLD, TRANSFORM),
    "ObjectToWorld4x3": (rays.HIT_OBJECT_TO_WORLD, TRANSFORM),
    "WorldToObject3x4": (rays.HIT_WORLD_TO_OBJECT, TRANSFORM),
    "WorldToObject4x3": (rays.HIT_WORLD_TO_OBJECT, TRANSFORM),
    "TriangleBarycentrics": (rays.HIT_BARYCENTRICS, vector(F32, 2)),
    "TriangleFrontFace": (rays.HIT_FRONT_FACE, BOOL),
}


def call(method: MethodCall, type_: RayQuery) -> Value:
    build = method.build
    name = method.name
    if not isinstance(method.receiver, MemoryPlace):
        raise method.refuse("a ray query must be a variable")
    query = method.receiver.pointer(build)
    if name in _OF_QUERY:
        op, result = _OF_QUERY[name]
        return build.emit(op, result, [query])
    if name == "TraceRayInline":
        scene = method.take(ACCELERATION_STRUCTURE)
        operands = [query, scene, _ray_flags(method, type_), method.take(U32)]
        operands += ray_parts(method.cx, method.next(), method.at)
        return build.emit(rays.RAY_INITIALIZE, VOID, operands)
    if name == "CommitProceduralPrimitiveHit":
        return build.emit(rays.RAY_GENERATE, VOID, [query, method.take(F32)])
    if name == "CandidateProceduralPrimitiveNonOpaque":
        return build.unary(ops.NOT, build.emit(rays.CANDIDATE_OPAQUE, BOOL, [query]))
    which, asked = name[:9], name[9:]
    if which not in ("Candidate", "Committed") or asked not in _OF_HIT:
        raise method.absent()
    op, result = _OF_HIT[asked]
    value = build.emit(op, result, [query, build.uint(int(which == "Committed"))])
    return build.transpose(value) if asked.endswith("3x4") else value


def _ray_flags(method: MethodCall, type_: RayQuery) -> Value:
    """Those of the call and of the type. A ray has at most one rule of opacity."""
    given = method.take(U32)
    own = type_.ray_flags & 0xFFFF_FFFF
    asked = given.integer & _OPACITY if isinstance(given, Constant) else 0
    if asked and own & _OPACITY & ~asked:
        text = "these flags contradict the query's own on opacity, and override them"
        method.cx.report.warning(method.at, text, "ray-flags")
        own &= ~_OPACITY
    return method.build.binary(ops.OR, given, method.build.uint(own))
