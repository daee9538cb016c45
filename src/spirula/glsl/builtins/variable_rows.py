"""The table of GLSL's own variables, but for the members of its blocks."""

from __future__ import annotations

from typing import Final, final

from mypy_extensions import i64

from spirula.glsl.extensions import (
    MOTION_BLUR,
    NO_VERSION,
    NV_RAY_TRACING,
    RAY_TRACING,
    SUBGROUP,
    Needs,
    extension,
    in_ray_stages,
    only_in,
)
from spirula.ir import codes as c
from spirula.ir.annotations import PATCH

_IN: Final = c.STORAGE_INPUT
_OUT: Final = c.STORAGE_OUTPUT


@final
class VariableRow:
    """`type` is GLSL's name, with `[N]` for an array, or `[]` for one that the shader sizes."""

    def __init__(
        self, builtin: i64, type_: str, storage: i64, gate: Needs, qualifiers: i64
    ) -> None:
        self.builtin = builtin
        self.type = type_
        self.storage = storage
        self.gate = gate
        self.qualifiers = qualifiers


VARIABLES: Final[dict[str, list[VariableRow]]] = {}


def _add(storage: i64, gate: Needs, rows: list[tuple[str, str, int]], qualifiers: i64 = 0) -> None:
    for name, type_, builtin in rows:
        VARIABLES.setdefault(f"gl_{name}", []).append(
            VariableRow(builtin, type_, storage, gate, qualifiers)
        )


def _draw_parameters(suffix: str) -> list[tuple[str, str, int]]:
    return [
        (f"BaseVertex{suffix}", "int", c.BUILTIN_BASE_VERTEX),
        (f"BaseInstance{suffix}", "int", c.BUILTIN_BASE_INSTANCE),
        (f"DrawID{suffix}", "int", c.BUILTIN_DRAW_INDEX),
    ]


def _barycentrics(suffix: str) -> list[tuple[str, str, int]]:
    return [
        (f"BaryCoord{suffix}", "vec3", c.BUILTIN_BARY_COORD_KHR),
        (f"BaryCoordNoPersp{suffix}", "vec3", c.BUILTIN_BARY_COORD_NO_PERSP_KHR),
    ]


def _masks(pattern: str) -> list[tuple[str, str, int]]:
    relations = enumerate(["Eq", "Ge", "Gt", "Le", "Lt"], c.BUILTIN_SUBGROUP_EQ_MASK)
    return [(pattern.format(relation), "uvec4", builtin) for builtin, relation in relations]


_LAYER: Final = [("Layer", "int", c.BUILTIN_LAYER)]
_VIEWPORT: Final = [("ViewportIndex", "int", c.BUILTIN_VIEWPORT_INDEX)]
_PRIMITIVE: Final = [("PrimitiveID", "int", c.BUILTIN_PRIMITIVE_ID)]
_LEVELS: Final = [
    ("TessLevelOuter", "float[4]", c.BUILTIN_TESS_LEVEL_OUTER),
    ("TessLevelInner", "float[2]", c.BUILTIN_TESS_LEVEL_INNER),
]
_PER_SAMPLE: Final = Needs(400, 320, "GL_ARB_sample_shading GL_OES_sample_variables", "frag")
_HITS: Final = "rint rahit rchit"

_add(
    _IN,
    only_in("vert"),
    [
        ("VertexIndex", "int", c.BUILTIN_VERTEX_INDEX),
        ("InstanceIndex", "int", c.BUILTIN_INSTANCE_INDEX),
    ],
)
_add(_IN, Needs(460, NO_VERSION, "", "vert"), _draw_parameters(""))
_add(_IN, extension("GL_ARB_shader_draw_parameters", "vert"), _draw_parameters("ARB"))
_add(_IN, only_in("task mesh"), _draw_parameters("")[2:])
_add(_IN, extension("GL_ARB_shader_draw_parameters", "task mesh"), _draw_parameters("ARB")[2:])
_add(_OUT, extension("GL_ARB_shader_viewport_layer_array", "vert tese"), _LAYER + _VIEWPORT)
_add(
    _OUT,
    extension("GL_EXT_fragment_shading_rate", "vert geom"),
    [("PrimitiveShadingRateEXT", "int", c.BUILTIN_PRIMITIVE_SHADING_RATE_KHR)],
)
_add(
    _OUT,
    extension("GL_NV_viewport_array2", "vert tese geom"),
    [("ViewportMask", "int[]", c.BUILTIN_VIEWPORT_MASK_NV)],
)
_add(_IN, only_in(f"tesc tese {_HITS}"), _PRIMITIVE)
_add(_IN, only_in("tesc tese"), [("PatchVerticesIn", "int", c.BUILTIN_PATCH_VERTICES)])
_add(_IN, only_in("tesc geom"), [("InvocationID", "int", c.BUILTIN_INVOCATION_ID)])
_add(_OUT, only_in("tesc"), _LEVELS, PATCH)
_add(_IN, only_in("tese"), _LEVELS, PATCH)
_add(_IN, only_in("tese"), [("TessCoord", "vec3", c.BUILTIN_TESS_COORD)])
_add(_IN, only_in("geom"), [("PrimitiveIDIn", "int", c.BUILTIN_PRIMITIVE_ID)])
_add(_OUT, only_in("geom"), _PRIMITIVE + _LAYER)
_add(_OUT, Needs(410, NO_VERSION, "GL_ARB_viewport_array", "geom"), _VIEWPORT)

_add(
    _IN,
    only_in("frag"),
    [
        ("FragCoord", "vec4", c.BUILTIN_FRAG_COORD),
        ("FrontFacing", "bool", c.BUILTIN_FRONT_FACING),
        ("PointCoord", "vec2", c.BUILTIN_POINT_COORD),
    ],
)
_add(_OUT, only_in("frag"), [("FragDepth", "float", c.BUILTIN_FRAG_DEPTH)])
_add(_IN, Needs(450, 310, "", "frag"), [("HelperInvocation", "bool", c.BUILTIN_HELPER_INVOCATION)])
_add(_IN, Needs(150, 320, "GL_EXT_geometry_shader GL_EXT_mesh_shader", "frag"), _PRIMITIVE + _LAYER)
_add(_IN, Needs(430, NO_VERSION, "", "frag"), _VIEWPORT)
_add(
    _IN,
    Needs(130, NO_VERSION, "GL_EXT_clip_cull_distance", "frag"),
    [("ClipDistance", "float[]", c.BUILTIN_CLIP_DISTANCE)],
)
_add(
    _IN,
    Needs(450, NO_VERSION, "GL_ARB_cull_distance GL_EXT_clip_cull_distance", "frag"),
    [("CullDistance", "float[]", c.BUILTIN_CULL_DISTANCE)],
)
_add(
    _IN,
    _PER_SAMPLE,
    [
        ("SampleID", "int", c.BUILTIN_SAMPLE_ID),
        ("SamplePosition", "vec2", c.BUILTIN_SAMPLE_POSITION),
        ("SampleMaskIn", "int[1]", c.BUILTIN_SAMPLE_MASK),
    ],
)
_add(_OUT, _PER_SAMPLE, [("SampleMask", "int[1]", c.BUILTIN_SAMPLE_MASK)])
_add(
    _OUT,
    extension("GL_ARB_shader_stencil_export", "frag"),
    [("FragStencilRefARB", "int", c.BUILTIN_FRAG_STENCIL_REF_EXT)],
)
_add(
    _IN,
    extension("GL_EXT_fragment_shading_rate", "frag"),
    [("ShadingRateEXT", "int", c.BUILTIN_SHADING_RATE_KHR)],
)
_add(_IN, extension("GL_EXT_fragment_shader_barycentric", "frag"), _barycentrics("EXT"))
_add(_IN, extension("GL_NV_fragment_shader_barycentric", "frag"), _barycentrics("NV"))
_add(
    _IN,
    extension("GL_EXT_fragment_invocation_density", "frag"),
    [
        ("FragSizeEXT", "ivec2", c.BUILTIN_FRAG_SIZE_EXT),
        ("FragInvocationCountEXT", "int", c.BUILTIN_FRAG_INVOCATION_COUNT_EXT),
    ],
)
_add(
    _IN,
    extension("GL_NV_shading_rate_image", "frag"),
    [
        ("FragmentSizeNV", "ivec2", c.BUILTIN_FRAG_SIZE_EXT),
        ("InvocationsPerPixelNV", "int", c.BUILTIN_FRAG_INVOCATION_COUNT_EXT),
    ],
)
_add(
    _IN,
    extension("GL_NV_conservative_raster_underestimation", "frag"),
    [("FragFullyCoveredNV", "bool", c.BUILTIN_FULLY_COVERED_EXT)],
)

_add(
    _IN,
    only_in("workgroup"),
    [
        ("NumWorkGroups", "uvec3", c.BUILTIN_NUM_WORKGROUPS),
        ("WorkGroupID", "uvec3", c.BUILTIN_WORKGROUP_ID),
        ("LocalInvocationID", "uvec3", c.BUILTIN_LOCAL_INVOCATION_ID),
        ("GlobalInvocationID", "uvec3", c.BUILTIN_GLOBAL_INVOCATION_ID),
        ("LocalInvocationIndex", "uint", c.BUILTIN_LOCAL_INVOCATION_INDEX),
    ],
)
_add(
    _OUT,
    extension("GL_EXT_mesh_shader", "mesh"),
    [
        ("PrimitivePointIndicesEXT", "uint[]", c.BUILTIN_PRIMITIVE_POINT_INDICES_EXT),
        ("PrimitiveLineIndicesEXT", "uvec2[]", c.BUILTIN_PRIMITIVE_LINE_INDICES_EXT),
        ("PrimitiveTriangleIndicesEXT", "uvec3[]", c.BUILTIN_PRIMITIVE_TRIANGLE_INDICES_EXT),
    ],
)

_add(_IN, extension("GL_EXT_device_group"), [("DeviceIndex", "int", c.BUILTIN_DEVICE_INDEX)])
_add(
    _IN,
    extension("GL_EXT_multiview", "vert tesc tese geom frag mesh"),
    [("ViewIndex", "int", c.BUILTIN_VIEW_INDEX)],
)
_add(
    _IN,
    extension("GL_OVR_multiview", "vert tesc tese geom frag"),
    [("ViewID_OVR", "int", c.BUILTIN_VIEW_INDEX)],
)
_add(
    _IN,
    extension(f"{SUBGROUP}_basic"),
    [
        ("SubgroupSize", "uint", c.BUILTIN_SUBGROUP_SIZE),
        ("SubgroupInvocationID", "uint", c.BUILTIN_SUBGROUP_LOCAL_INVOCATION_ID),
    ],
)
_add(
    _IN,
    extension(f"{SUBGROUP}_basic", "workgroup"),
    [
        ("NumSubgroups", "uint", c.BUILTIN_NUM_SUBGROUPS),
        ("SubgroupID", "uint", c.BUILTIN_SUBGROUP_ID),
    ],
)
_add(_IN, extension(f"{SUBGROUP}_ballot"), _masks("Subgroup{}Mask"))
_add(
    _IN,
    extension("GL_ARB_shader_ballot"),
    [
        ("SubGroupSizeARB", "uint", c.BUILTIN_SUBGROUP_SIZE),
        ("SubGroupInvocationARB", "uint", c.BUILTIN_SUBGROUP_LOCAL_INVOCATION_ID),
        *_masks("SubGroup{}MaskARB"),
    ],
)
_add(
    _IN,
    extension("GL_NV_shader_sm_builtins"),
    [
        ("WarpsPerSMNV", "uint", c.BUILTIN_WARPS_PER_SM_NV),
        ("SMCountNV", "uint", c.BUILTIN_SM_COUNT_NV),
        ("WarpIDNV", "uint", c.BUILTIN_WARP_ID_NV),
        ("SMIDNV", "uint", c.BUILTIN_SMID_NV),
    ],
)


# What both ray-tracing extensions have, each with its own suffix, by the stages that have it.
_OF_RAYS: Final = {
    "ray": [
        ("LaunchID", "uvec3", c.BUILTIN_LAUNCH_ID_KHR),
        ("LaunchSize", "uvec3", c.BUILTIN_LAUNCH_SIZE_KHR),
    ],
    f"{_HITS} rmiss": [
        ("WorldRayOrigin", "vec3", c.BUILTIN_WORLD_RAY_ORIGIN_KHR),
        ("WorldRayDirection", "vec3", c.BUILTIN_WORLD_RAY_DIRECTION_KHR),
        ("RayTmin", "float", c.BUILTIN_RAY_TMIN_KHR),
        ("RayTmax", "float", c.BUILTIN_RAY_TMAX_KHR),
        ("IncomingRayFlags", "uint", c.BUILTIN_INCOMING_RAY_FLAGS_KHR),
    ],
    _HITS: [
        ("InstanceCustomIndex", "int", c.BUILTIN_INSTANCE_CUSTOM_INDEX_KHR),
        ("ObjectRayOrigin", "vec3", c.BUILTIN_OBJECT_RAY_ORIGIN_KHR),
        ("ObjectRayDirection", "vec3", c.BUILTIN_OBJECT_RAY_DIRECTION_KHR),
        ("ObjectToWorld", "mat4x3", c.BUILTIN_OBJECT_TO_WORLD_KHR),
        ("WorldToObject", "mat4x3", c.BUILTIN_WORLD_TO_OBJECT_KHR),
    ],
    "rahit rchit": [
        ("HitT", "float", c.BUILTIN_RAY_TMAX_KHR),
        ("HitKind", "uint", c.BUILTIN_HIT_KIND_KHR),
    ],
}
for _suffix, _extension in (("EXT", RAY_TRACING), ("NV", NV_RAY_TRACING)):
    for _stages, _rows in _OF_RAYS.items():
        _add(_IN, extension(_extension, _stages), [(a + _suffix, b, n) for a, b, n in _rows])
_add(
    _IN,
    extension(f"{RAY_TRACING} {NV_RAY_TRACING}", _HITS),
    [("InstanceID", "int", c.BUILTIN_INSTANCE_ID)],
)
_add(
    _IN,
    in_ray_stages(_HITS),
    [
        ("GeometryIndexEXT", "int", c.BUILTIN_RAY_GEOMETRY_INDEX_KHR),
        ("ObjectToWorld3x4EXT", "mat4x3", c.BUILTIN_OBJECT_TO_WORLD_KHR),
        ("WorldToObject3x4EXT", "mat4x3", c.BUILTIN_WORLD_TO_OBJECT_KHR),
    ],
)
_add(
    _IN,
    extension(MOTION_BLUR, f"{_HITS} rmiss"),
    [("CurrentRayTimeNV", "float", c.BUILTIN_CURRENT_RAY_TIME_NV)],
)
_add(
    _IN,
    extension("GL_EXT_ray_cull_mask", f"{_HITS} rmiss"),
    [("CullMaskEXT", "uint", c.BUILTIN_CULL_MASK_KHR)],
)
_add(
    _IN,
    extension("GL_EXT_ray_tracing_position_fetch", "rahit rchit"),
    [("HitTriangleVertexPositionsEXT", "vec3[3]", c.BUILTIN_HIT_TRIANGLE_VERTEX_POSITIONS_KHR)],
)
