"""GLSL's own variables. Each is declared when a shader first names it."""

from __future__ import annotations

from typing import Final, final

from mypy_extensions import i64

from spirula.front.interfaces import make_builtin, stage_variable
from spirula.front.places import MemoryPlace, Place, at_pointer
from spirula.front.scopes import ValueMeaning
from spirula.glsl.builtins import blocks, constants
from spirula.glsl.builtins.constants import CONSTANTS
from spirula.glsl.builtins.types import TYPES
from spirula.glsl.context import GlslContext
from spirula.glsl.declare import arrays, stage, varyings
from spirula.glsl.extensions import NO_VERSION, SUBGROUP, Needs, extension, in_ray_stages, only_in
from spirula.ir import codes as c
from spirula.ir.annotations import PATCH
from spirula.ir.builder import Builder
from spirula.ir.types import F32, MATRIX, U32, U64, Type, matrix, vector
from spirula.ir.values import POISONED, Value
from spirula.options import stages
from spirula.source.symbols import Symbol

_IN: Final = c.STORAGE_INPUT
_OUT: Final = c.STORAGE_OUTPUT


@final
class _Row:
    """`type` is GLSL's name, with `[N]` for an array, or `[]` for one that the shader sizes."""

    def __init__(
        self, builtin: i64, type_: str, storage: i64, gate: Needs, qualifiers: i64
    ) -> None:
        self.builtin = builtin
        self.type = type_
        self.storage = storage
        self.gate = gate
        self.qualifiers = qualifiers


_ROWS: Final[dict[str, list[_Row]]] = {}


def _add(storage: i64, gate: Needs, rows: list[tuple[str, str, int]], qualifiers: i64 = 0) -> None:
    for name, type_, builtin in rows:
        _ROWS.setdefault(f"gl_{name}", []).append(_Row(builtin, type_, storage, gate, qualifiers))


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
    in_ray_stages("ray"),
    [
        ("LaunchIDEXT", "uvec3", c.BUILTIN_LAUNCH_ID_KHR),
        ("LaunchSizeEXT", "uvec3", c.BUILTIN_LAUNCH_SIZE_KHR),
    ],
)
_add(
    _IN,
    in_ray_stages(f"{_HITS} rmiss"),
    [
        ("WorldRayOriginEXT", "vec3", c.BUILTIN_WORLD_RAY_ORIGIN_KHR),
        ("WorldRayDirectionEXT", "vec3", c.BUILTIN_WORLD_RAY_DIRECTION_KHR),
        ("RayTminEXT", "float", c.BUILTIN_RAY_TMIN_KHR),
        ("RayTmaxEXT", "float", c.BUILTIN_RAY_TMAX_KHR),
        ("IncomingRayFlagsEXT", "uint", c.BUILTIN_INCOMING_RAY_FLAGS_KHR),
    ],
)
_add(
    _IN,
    in_ray_stages(_HITS),
    [
        ("InstanceID", "int", c.BUILTIN_INSTANCE_ID),
        ("InstanceCustomIndexEXT", "int", c.BUILTIN_INSTANCE_CUSTOM_INDEX_KHR),
        ("GeometryIndexEXT", "int", c.BUILTIN_RAY_GEOMETRY_INDEX_KHR),
        ("ObjectRayOriginEXT", "vec3", c.BUILTIN_OBJECT_RAY_ORIGIN_KHR),
        ("ObjectRayDirectionEXT", "vec3", c.BUILTIN_OBJECT_RAY_DIRECTION_KHR),
        ("ObjectToWorldEXT", "mat4x3", c.BUILTIN_OBJECT_TO_WORLD_KHR),
        ("WorldToObjectEXT", "mat4x3", c.BUILTIN_WORLD_TO_OBJECT_KHR),
        ("ObjectToWorld3x4EXT", "mat4x3", c.BUILTIN_OBJECT_TO_WORLD_KHR),
        ("WorldToObject3x4EXT", "mat4x3", c.BUILTIN_WORLD_TO_OBJECT_KHR),
    ],
)
_add(
    _IN,
    in_ray_stages("rahit rchit"),
    [("HitTEXT", "float", c.BUILTIN_RAY_TMAX_KHR), ("HitKindEXT", "uint", c.BUILTIN_HIT_KIND_KHR)],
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

_RENAMED: Final = {"gl_VertexID": "gl_VertexIndex", "gl_InstanceID": "gl_InstanceIndex"}
_COLOURS: Final = ["gl_FragColor", "gl_FragData"]
_WORKGROUP_SIZE: Final = "gl_WorkGroupSize"
_WITH_WORKGROUP: Final = only_in("workgroup")


@final
class _View(Place):
    """A builtin that GLSL has in another form than SPIR-V: transposed, or as 64 bits."""

    def __init__(self, source: MemoryPlace) -> None:
        held = source.type
        type_ = matrix(held.scalar, held.element.count, held.count) if held.kind == MATRIX else U64
        super().__init__(type_, source.root, source.qualifiers)
        self._source = source

    def load(self, build: Builder) -> Value:
        value = self._source.load(build)
        if self.type is U64:
            return build.bitcast(build.leading(value, 2), U64)
        return build.transpose(value)


def names() -> list[str]:
    return [*_ROWS, *CONSTANTS, *blocks.VERTEX_MEMBERS, _WORKGROUP_SIZE, "gl_in", "gl_out"]


def is_variable(cx: GlslContext, name: str) -> bool:
    """Whether this stage has a variable of that name, which a shader may then redeclare."""
    if name in blocks.VERTEX_MEMBERS and blocks.row_of(cx, blocks.UNNAMED) is not None:
        return True
    return _row_of(cx, name) is not None


def _row_of(cx: GlslContext, name: str) -> _Row | None:
    for row in _ROWS.get(name, []):
        if row.gate.stages & cx.stage_bit:
            return row
    return None


def find(cx: GlslContext, symbol: Symbol, at: i64) -> Value | None:
    """The variable or constant of that name, or `None` if GLSL has none in any stage."""
    name = symbol.name
    subject = f"'{name}'"
    row = _row_of(cx, name)
    value: Value
    if row is not None:
        value = _declare(cx, name, row, at) if cx.require(row.gate, at, subject) else POISONED
    elif name in blocks.VERTEX_MEMBERS or (name in blocks.ROWS and name != blocks.UNNAMED):
        return _from_block(cx, symbol, at)
    elif name in CONSTANTS:
        gate = CONSTANTS[name][1]
        value = (
            constants.value_of(name) if gate is None or cx.require(gate, at, subject) else POISONED
        )
    elif name in _COLOURS and cx.stage == stages.FRAGMENT and not cx.since(420, 0):
        value = _colour_output(cx, name, at)
    elif name == _WORKGROUP_SIZE:
        is_declared = any([entry.startswith("local_size") for entry in cx.layout.numbers])
        if cx.require(_WITH_WORKGROUP, at, subject) and not is_declared:
            cx.report.error(at, f"{subject} cannot be used before a layout gives the size")
        return cx.build.construct(vector(U32, 3), stage.workgroup_size(cx))
    elif name in _RENAMED and cx.stage == stages.VERTEX:
        value = cx.fail(at, f"Vulkan has no '{name}': use '{_RENAMED[name]}'")
    elif name in _ROWS:
        value = cx.fail(at, f"'{name}' is not available in the {cx.stage} stage")
    else:
        return None
    cx.scopes.predeclare(symbol, ValueMeaning(at, value))
    return value


def _colour_output(cx: GlslContext, name: str, at: i64) -> Value:
    """The outputs from before GLSL had `out`. They start at location 0."""
    colour = vector(F32, 4)
    type_ = colour if name == "gl_FragColor" else cx.module.array(colour, 0)
    variable = stage_variable(cx.module, cx.entry, name, type_, _OUT, at)
    variable.annotations.location = 0
    cx.varyings.append((variable, False))
    place = at_pointer(variable)
    if type_ is not colour:
        arrays.await_size(cx, place, at)
    return place


def _from_block(cx: GlslContext, symbol: Symbol, at: i64) -> Value:
    name = symbol.name
    is_member = name in blocks.VERTEX_MEMBERS
    row = blocks.row_of(cx, blocks.UNNAMED if is_member else name)
    if row is None:
        return cx.fail(at, f"'{name}' is not available in the {cx.stage} stage")
    if row.instance not in cx.builtin_blocks:
        blocks.declare_whole(cx, row, at)
    if isinstance(symbol.meaning, ValueMeaning):
        return symbol.meaning.value
    gate = blocks.VERTEX_MEMBERS[name][3]
    if gate is None or cx.require(gate, at, f"'{name}'"):
        cx.report.error(at, f"'{name}' is not a member of 'gl_PerVertex' as it is redeclared")
    return POISONED


def _declare(cx: GlslContext, name: str, row: _Row, at: i64) -> Value:
    base, is_array, size = row.type.rstrip("]").partition("[")
    type_: Type = TYPES[base][0]
    if is_array:
        type_ = cx.module.array(type_, int(size or "0"))
    variable = cx.builtins.get((row.builtin, row.storage))
    if variable is None:
        variable = stage_variable(cx.module, cx.entry, name, type_, row.storage, at)
        variable.annotations.qualifiers |= row.qualifiers
        make_builtin(cx.entry, variable, row.builtin)
        cx.builtins[row.builtin, row.storage] = variable
    place = at_pointer(variable, row.qualifiers | cx.access_to(row.storage))
    if is_array and not size:
        if cx.stage == stages.MESH:
            varyings.size_by_stage(cx, place, "max_primitives", at)
        else:
            arrays.await_size(cx, place, at)
    return _View(place) if name.endswith(("3x4EXT", "MaskARB")) else place
