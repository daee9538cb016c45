"""What each system value is at each point of the pipeline."""

from __future__ import annotations

from typing import Final, final

from spirula.ir import codes
from spirula.ir.annotations import UNSET
from spirula.ir.types import BOOL, F32, U32, Type, vector

# Signature points, by Direct3D's names. CP is a control point, PC a patch's constants, GSV a
# geometry shader's vertex, and MSP a mesh's primitive.
VS_IN: Final = "VSIn"
VS_OUT: Final = "VSOut"
HS_IN: Final = "HSIn"
HS_CP_IN: Final = "HSCPIn"
HS_CP_OUT: Final = "HSCPOut"
PC_OUT: Final = "PCOut"
DS_IN: Final = "DSIn"
DS_CP_IN: Final = "DSCPIn"
DS_OUT: Final = "DSOut"
GS_IN: Final = "GSIn"
GS_V_IN: Final = "GSVIn"
GS_OUT: Final = "GSOut"
PS_IN: Final = "PSIn"
PS_OUT: Final = "PSOut"
CS_IN: Final = "CSIn"
MS_IN: Final = "MSIn"
MS_OUT: Final = "MSOut"
MS_P_OUT: Final = "MSPOut"

WITHOUT_LOCATIONS: Final = {HS_IN, GS_IN, CS_IN, MS_IN}
"""The points that have only builtins."""

_BETWEEN: Final = [HS_CP_IN, HS_CP_OUT, DS_CP_IN, GS_V_IN]
_LAST_VERTICES: Final = [VS_OUT, DS_OUT, GS_OUT]
_VERTICES: Final = [*_LAST_VERTICES, *_BETWEEN, MS_OUT]
_UNPROCESSED: Final = [VS_IN, PC_OUT, DS_IN]
_GROUPS: Final = [CS_IN, MS_IN]
_INPUTS: Final = [VS_IN, HS_IN, DS_IN, GS_IN, PS_IN, MS_IN]


@final
class SystemValue:
    """A builtin of `type` at `points`, and an ordinary variable at `plain_points`."""

    def __init__(
        self, builtin: int, type_: Type, points: list[str], plain_points: list[str] | None = None
    ) -> None:
        self.builtin = builtin
        self.type = type_
        self.points = set(points)
        self.plain_points = plain_points or []


_UINT3: Final = vector(U32, 3)
_FLOAT3: Final = vector(F32, 3)
_LAYERED: Final = [*_LAST_VERTICES, PS_IN, MS_P_OUT]
_DEPTH: Final = SystemValue(codes.BUILTIN_FRAG_DEPTH, F32, [PS_OUT])

SYSTEM_VALUES: Final = {
    "SV_POSITION": SystemValue(
        codes.BUILTIN_POSITION, vector(F32, 4), [*_VERTICES, PS_IN], _UNPROCESSED
    ),
    "SV_CLIPDISTANCE": SystemValue(
        codes.BUILTIN_CLIP_DISTANCE, F32, [*_VERTICES, PS_IN], _UNPROCESSED
    ),
    "SV_CULLDISTANCE": SystemValue(
        codes.BUILTIN_CULL_DISTANCE, F32, [*_VERTICES, PS_IN], _UNPROCESSED
    ),
    "SV_VERTEXID": SystemValue(codes.BUILTIN_VERTEX_INDEX, U32, [VS_IN]),
    "SV_INSTANCEID": SystemValue(codes.BUILTIN_INSTANCE_INDEX, U32, [VS_IN], [*_VERTICES, PS_IN]),
    "SV_STARTVERTEXLOCATION": SystemValue(codes.BUILTIN_BASE_VERTEX, U32, [VS_IN]),
    "SV_STARTINSTANCELOCATION": SystemValue(codes.BUILTIN_BASE_INSTANCE, U32, [VS_IN]),
    "SV_RENDERTARGETARRAYINDEX": SystemValue(
        codes.BUILTIN_LAYER, U32, _LAYERED, _UNPROCESSED + _BETWEEN
    ),
    "SV_VIEWPORTARRAYINDEX": SystemValue(
        codes.BUILTIN_VIEWPORT_INDEX, U32, _LAYERED, _UNPROCESSED + _BETWEEN
    ),
    "SV_SHADINGRATE": SystemValue(
        codes.BUILTIN_PRIMITIVE_SHADING_RATE_KHR,
        U32,
        [VS_OUT, GS_OUT, MS_P_OUT, PS_IN],
        [*_BETWEEN, DS_OUT],
    ),
    "SV_VIEWID": SystemValue(codes.BUILTIN_VIEW_INDEX, U32, _INPUTS),
    "SV_PRIMITIVEID": SystemValue(
        codes.BUILTIN_PRIMITIVE_ID, U32, [HS_IN, DS_IN, GS_IN, GS_OUT, PS_IN, MS_P_OUT]
    ),
    "SV_OUTPUTCONTROLPOINTID": SystemValue(codes.BUILTIN_INVOCATION_ID, U32, [HS_IN]),
    "SV_GSINSTANCEID": SystemValue(codes.BUILTIN_INVOCATION_ID, U32, [GS_IN]),
    "SV_DOMAINLOCATION": SystemValue(codes.BUILTIN_TESS_COORD, _FLOAT3, [DS_IN]),
    "SV_TESSFACTOR": SystemValue(codes.BUILTIN_TESS_LEVEL_OUTER, F32, [PC_OUT, DS_IN]),
    "SV_INSIDETESSFACTOR": SystemValue(codes.BUILTIN_TESS_LEVEL_INNER, F32, [PC_OUT, DS_IN]),
    "SV_ISFRONTFACE": SystemValue(codes.BUILTIN_FRONT_FACING, BOOL, [PS_IN], [GS_OUT]),
    "SV_SAMPLEINDEX": SystemValue(codes.BUILTIN_SAMPLE_ID, U32, [PS_IN]),
    "SV_COVERAGE": SystemValue(codes.BUILTIN_SAMPLE_MASK, U32, [PS_IN, PS_OUT]),
    "SV_INNERCOVERAGE": SystemValue(codes.BUILTIN_FULLY_COVERED_EXT, BOOL, [PS_IN]),
    "SV_BARYCENTRICS": SystemValue(codes.BUILTIN_BARY_COORD_KHR, _FLOAT3, [PS_IN]),
    "SV_TARGET": SystemValue(UNSET, F32, [], [PS_OUT]),
    "SV_DEPTH": _DEPTH,
    "SV_DEPTHGREATEREQUAL": _DEPTH,
    "SV_DEPTHLESSEQUAL": _DEPTH,
    "SV_STENCILREF": SystemValue(codes.BUILTIN_FRAG_STENCIL_REF_EXT, U32, [PS_OUT]),
    "SV_DISPATCHTHREADID": SystemValue(codes.BUILTIN_GLOBAL_INVOCATION_ID, _UINT3, _GROUPS),
    "SV_GROUPID": SystemValue(codes.BUILTIN_WORKGROUP_ID, _UINT3, _GROUPS),
    "SV_GROUPTHREADID": SystemValue(codes.BUILTIN_LOCAL_INVOCATION_ID, _UINT3, _GROUPS),
    "SV_GROUPINDEX": SystemValue(codes.BUILTIN_LOCAL_INVOCATION_INDEX, U32, _GROUPS),
    "SV_CULLPRIMITIVE": SystemValue(codes.BUILTIN_CULL_PRIMITIVE_EXT, BOOL, [MS_P_OUT]),
}

VULKAN_BUILTINS: Final = {
    "PointSize": SystemValue(codes.BUILTIN_POINT_SIZE, F32, _VERTICES),
    "HelperInvocation": SystemValue(codes.BUILTIN_HELPER_INVOCATION, BOOL, [PS_IN]),
    "BaseVertex": SystemValue(codes.BUILTIN_BASE_VERTEX, U32, [VS_IN]),
    "BaseInstance": SystemValue(codes.BUILTIN_BASE_INSTANCE, U32, [VS_IN]),
    "DrawIndex": SystemValue(codes.BUILTIN_DRAW_INDEX, U32, [VS_IN, MS_IN]),
    "DeviceIndex": SystemValue(codes.BUILTIN_DEVICE_INDEX, U32, [*_INPUTS, CS_IN]),
}
"""By the argument of `vk::builtin`."""

IN_PIXELS: Final = {
    codes.BUILTIN_POSITION: codes.BUILTIN_FRAG_COORD,
    codes.BUILTIN_PRIMITIVE_SHADING_RATE_KHR: codes.BUILTIN_SHADING_RATE_KHR,
}
"""The builtins that a pixel shader reads by another name."""

ARRAY_LENGTHS: Final = {
    codes.BUILTIN_TESS_LEVEL_OUTER: 4,
    codes.BUILTIN_TESS_LEVEL_INNER: 2,
    codes.BUILTIN_SAMPLE_MASK: 1,
    codes.BUILTIN_CLIP_DISTANCE: 0,
    codes.BUILTIN_CULL_DISTANCE: 0,
}
"""The builtins that are arrays of their `type`. 0 is as many as the shader declares."""

MODES: Final = {
    "SV_DEPTHGREATEREQUAL": codes.MODE_DEPTH_GREATER,
    "SV_DEPTHLESSEQUAL": codes.MODE_DEPTH_LESS,
}
