"""The operations that reach past one invocation's own values: the rest of the table in `ops`."""

from __future__ import annotations

from typing import Final

from mypy_extensions import i64

from spirula.ir import codes as c
from spirula.ir.ops import (
    ATOMIC,
    BY_RESULT,
    CONVERGENT,
    EXTENDED,
    READS,
    SPECIAL,
    SYNCHRONIZES,
    TERMINATES,
    TEXEL,
    WRITES,
    Op,
    effect,
)


def _derivative(name: str, opcode: i64, capability: i64 = c.CAPABILITY_DERIVATIVE_CONTROL) -> Op:
    return Op(name, opcode, effects=CONVERGENT, capability=capability)


DPDX: Final = _derivative("dpdx", c.OP_D_PDX, 0)
DPDY: Final = _derivative("dpdy", c.OP_D_PDY, 0)
FWIDTH: Final = _derivative("fwidth", c.OP_FWIDTH, 0)
DPDX_FINE: Final = _derivative("dpdx_fine", c.OP_D_PDX_FINE)
DPDY_FINE: Final = _derivative("dpdy_fine", c.OP_D_PDY_FINE)
FWIDTH_FINE: Final = _derivative("fwidth_fine", c.OP_FWIDTH_FINE)
DPDX_COARSE: Final = _derivative("dpdx_coarse", c.OP_D_PDX_COARSE)
DPDY_COARSE: Final = _derivative("dpdy_coarse", c.OP_D_PDY_COARSE)
FWIDTH_COARSE: Final = _derivative("fwidth_coarse", c.OP_FWIDTH_COARSE)


def _interpolate(name: str, opcode: i64) -> Op:
    """It takes a pointer to an input."""
    capability = c.CAPABILITY_INTERPOLATION_FUNCTION
    return Op(name, opcode, form=EXTENDED, effects=READS, capability=capability)


AT_CENTROID: Final = _interpolate("at_centroid", c.GLSL_INTERPOLATE_AT_CENTROID)
AT_SAMPLE: Final = _interpolate("at_sample", c.GLSL_INTERPOLATE_AT_SAMPLE)
AT_OFFSET: Final = _interpolate("at_offset", c.GLSL_INTERPOLATE_AT_OFFSET)


def _texel(name: str, opcode: i64, operands_at: i64, effects: i64 = 0) -> Op:
    """The literal is SPIR-V's image operands. One whose result is a struct is the sparse form."""
    return Op(name, opcode, form=TEXEL, effects=effects, literal_at=operands_at)


def _query(name: str, opcode: i64, effects: i64 = 0) -> Op:
    return Op(name, opcode, form=TEXEL, effects=effects, capability=c.CAPABILITY_IMAGE_QUERY)


# Images: build these with `front.textures`. `COMBINE` is written anew beside each of its uses.
COMBINE: Final = Op("combine", c.OP_SAMPLED_IMAGE, form=SPECIAL)
IMAGE_OF: Final = Op("image_of", c.OP_IMAGE, form=TEXEL)
SAMPLE: Final = _texel("sample", c.OP_IMAGE_SAMPLE_IMPLICIT_LOD, 2, CONVERGENT)
SAMPLE_LEVEL: Final = _texel("sample_level", c.OP_IMAGE_SAMPLE_EXPLICIT_LOD, 2)
COMPARE: Final = _texel("compare", c.OP_IMAGE_SAMPLE_DREF_IMPLICIT_LOD, 3, CONVERGENT)
COMPARE_LEVEL: Final = _texel("compare_level", c.OP_IMAGE_SAMPLE_DREF_EXPLICIT_LOD, 3)
PROJECT: Final = _texel("project", c.OP_IMAGE_SAMPLE_PROJ_IMPLICIT_LOD, 2, CONVERGENT)
PROJECT_LEVEL: Final = _texel("project_level", c.OP_IMAGE_SAMPLE_PROJ_EXPLICIT_LOD, 2)
PROJECT_COMPARE: Final = _texel(
    "project_compare", c.OP_IMAGE_SAMPLE_PROJ_DREF_IMPLICIT_LOD, 3, CONVERGENT
)
PROJECT_COMPARE_LEVEL: Final = _texel(
    "project_compare_level", c.OP_IMAGE_SAMPLE_PROJ_DREF_EXPLICIT_LOD, 3
)
GATHER: Final = _texel("gather", c.OP_IMAGE_GATHER, 3)
GATHER_COMPARE: Final = _texel("gather_compare", c.OP_IMAGE_DREF_GATHER, 3)
FETCH: Final = _texel("fetch", c.OP_IMAGE_FETCH, 2)
IMAGE_READ: Final = _texel("image_read", c.OP_IMAGE_READ, 2, READS)
IMAGE_WRITE: Final = _texel("image_write", c.OP_IMAGE_WRITE, 3, WRITES)
TEXEL_POINTER: Final = Op("texel_pointer", c.OP_IMAGE_TEXEL_POINTER)
TEXELS_RESIDENT: Final = Op(
    "texels_resident", c.OP_IMAGE_SPARSE_TEXELS_RESIDENT, capability=c.CAPABILITY_SPARSE_RESIDENCY
)
QUERY_SIZE: Final = _query("query_size", c.OP_IMAGE_QUERY_SIZE)
QUERY_LEVEL_SIZE: Final = _query("query_level_size", c.OP_IMAGE_QUERY_SIZE_LOD)
QUERY_LEVELS: Final = _query("query_levels", c.OP_IMAGE_QUERY_LEVELS)
QUERY_SAMPLES: Final = _query("query_samples", c.OP_IMAGE_QUERY_SAMPLES)
QUERY_LOD: Final = _query("query_lod", c.OP_IMAGE_QUERY_LOD, CONVERGENT)


def _atomic(name: str, opcode: i64, signed: i64 = 0, unsigned: i64 = 0) -> Op:
    """It takes a pointer, a scope and semantics (`u32` constants), then values."""
    effects = READS | WRITES | SYNCHRONIZES
    return Op(name, opcode, signed, unsigned, form=ATOMIC, effects=effects, chooser=BY_RESULT)


ATOMIC_LOAD: Final = _atomic("atomic_load", c.OP_ATOMIC_LOAD)
ATOMIC_STORE: Final = _atomic("atomic_store", c.OP_ATOMIC_STORE)
ATOMIC_EXCHANGE: Final = _atomic("atomic_exchange", c.OP_ATOMIC_EXCHANGE)
# A second semantics follows the first, and the comparator comes last.
ATOMIC_COMPARE_EXCHANGE: Final = _atomic("atomic_compare_exchange", c.OP_ATOMIC_COMPARE_EXCHANGE)
ATOMIC_ADD: Final = _atomic("atomic_add", c.OP_ATOMIC_F_ADD_EXT, c.OP_ATOMIC_I_ADD)
ATOMIC_SUBTRACT: Final = _atomic("atomic_subtract", c.OP_ATOMIC_I_SUB)
ATOMIC_MIN: Final = _atomic(
    "atomic_min", c.OP_ATOMIC_F_MIN_EXT, c.OP_ATOMIC_S_MIN, c.OP_ATOMIC_U_MIN
)
ATOMIC_MAX: Final = _atomic(
    "atomic_max", c.OP_ATOMIC_F_MAX_EXT, c.OP_ATOMIC_S_MAX, c.OP_ATOMIC_U_MAX
)
ATOMIC_AND: Final = _atomic("atomic_and", c.OP_ATOMIC_AND)
ATOMIC_OR: Final = _atomic("atomic_or", c.OP_ATOMIC_OR)
ATOMIC_XOR: Final = _atomic("atomic_xor", c.OP_ATOMIC_XOR)

_BARRIER: Final = READS | WRITES | CONVERGENT | SYNCHRONIZES
CONTROL_BARRIER: Final = Op("control_barrier", c.OP_CONTROL_BARRIER, form=ATOMIC, effects=_BARRIER)
MEMORY_BARRIER: Final = Op("memory_barrier", c.OP_MEMORY_BARRIER, form=ATOMIC, effects=_BARRIER)
BEGIN_INTERLOCK: Final = effect("begin_interlock", c.OP_BEGIN_INVOCATION_INTERLOCK_EXT, 0, _BARRIER)
END_INTERLOCK: Final = effect("end_interlock", c.OP_END_INVOCATION_INTERLOCK_EXT, 0, _BARRIER)
READ_CLOCK: Final = effect("read_clock", c.OP_READ_CLOCK_KHR, c.CAPABILITY_SHADER_CLOCK_KHR)


def _subgroup(name: str, opcode: i64, capability: i64, literal_at: i64 = -1) -> Op:
    """Its first argument is the scope."""
    effects = READS | CONVERGENT
    return Op(
        f"subgroup_{name}", opcode, effects=effects, capability=capability, literal_at=literal_at
    )


def _reduction(name: str, opcode: i64, signed: i64 = 0, unsigned: i64 = 0, boolean: i64 = 0) -> Op:
    """It takes the scope, the value and perhaps a cluster size. The literal is SPIR-V's."""
    effects = READS | CONVERGENT
    name = f"subgroup_{name}"
    return Op(
        name,
        opcode,
        signed,
        unsigned,
        boolean,
        form=SPECIAL,
        effects=effects,
        chooser=1,
        literal_at=1,
    )


_VOTE: Final = c.CAPABILITY_GROUP_NON_UNIFORM_VOTE
_BALLOT: Final = c.CAPABILITY_GROUP_NON_UNIFORM_BALLOT
_SHUFFLE: Final = c.CAPABILITY_GROUP_NON_UNIFORM_SHUFFLE
_RELATIVE: Final = c.CAPABILITY_GROUP_NON_UNIFORM_SHUFFLE_RELATIVE
_QUAD: Final = c.CAPABILITY_GROUP_NON_UNIFORM_QUAD

ELECT: Final = _subgroup("elect", c.OP_GROUP_NON_UNIFORM_ELECT, c.CAPABILITY_GROUP_NON_UNIFORM)
VOTE_ALL: Final = _subgroup("all", c.OP_GROUP_NON_UNIFORM_ALL, _VOTE)
VOTE_ANY: Final = _subgroup("any", c.OP_GROUP_NON_UNIFORM_ANY, _VOTE)
VOTE_EQUAL: Final = _subgroup("all_equal", c.OP_GROUP_NON_UNIFORM_ALL_EQUAL, _VOTE)
BROADCAST: Final = _subgroup("broadcast", c.OP_GROUP_NON_UNIFORM_BROADCAST, _BALLOT)
BROADCAST_FIRST: Final = _subgroup("first", c.OP_GROUP_NON_UNIFORM_BROADCAST_FIRST, _BALLOT)
BALLOT: Final = _subgroup("ballot", c.OP_GROUP_NON_UNIFORM_BALLOT, _BALLOT)
INVERSE_BALLOT: Final = _subgroup("inverse_ballot", c.OP_GROUP_NON_UNIFORM_INVERSE_BALLOT, _BALLOT)
BALLOT_BIT: Final = _subgroup("ballot_bit", c.OP_GROUP_NON_UNIFORM_BALLOT_BIT_EXTRACT, _BALLOT)
BALLOT_COUNT: Final = _subgroup("ballot_count", c.OP_GROUP_NON_UNIFORM_BALLOT_BIT_COUNT, _BALLOT, 1)
BALLOT_LOWEST: Final = _subgroup("ballot_lowest", c.OP_GROUP_NON_UNIFORM_BALLOT_FIND_LSB, _BALLOT)
BALLOT_HIGHEST: Final = _subgroup("ballot_highest", c.OP_GROUP_NON_UNIFORM_BALLOT_FIND_MSB, _BALLOT)
READ_LANE: Final = _subgroup("shuffle", c.OP_GROUP_NON_UNIFORM_SHUFFLE, _SHUFFLE)
READ_LANE_XOR: Final = _subgroup("shuffle_xor", c.OP_GROUP_NON_UNIFORM_SHUFFLE_XOR, _SHUFFLE)
READ_LANE_UP: Final = _subgroup("shuffle_up", c.OP_GROUP_NON_UNIFORM_SHUFFLE_UP, _RELATIVE)
READ_LANE_DOWN: Final = _subgroup("shuffle_down", c.OP_GROUP_NON_UNIFORM_SHUFFLE_DOWN, _RELATIVE)
ROTATE: Final = _subgroup(
    "rotate", c.OP_GROUP_NON_UNIFORM_ROTATE_KHR, c.CAPABILITY_GROUP_NON_UNIFORM_ROTATE_KHR
)
PARTITION: Final = _subgroup(  # It alone takes no scope.
    "partition",
    c.OP_GROUP_NON_UNIFORM_PARTITION_EXT,
    c.CAPABILITY_GROUP_NON_UNIFORM_PARTITIONED_EXT,
)
QUAD_BROADCAST: Final = _subgroup("quad_broadcast", c.OP_GROUP_NON_UNIFORM_QUAD_BROADCAST, _QUAD)
QUAD_SWAP: Final = _subgroup("quad_swap", c.OP_GROUP_NON_UNIFORM_QUAD_SWAP, _QUAD)
# These two take no scope.
_QUAD_CONTROL: Final = c.CAPABILITY_QUAD_CONTROL_KHR
QUAD_ALL: Final = _subgroup("quad_all", c.OP_GROUP_NON_UNIFORM_QUAD_ALL_KHR, _QUAD_CONTROL)
QUAD_ANY: Final = _subgroup("quad_any", c.OP_GROUP_NON_UNIFORM_QUAD_ANY_KHR, _QUAD_CONTROL)

REDUCE_ADD: Final = _reduction("add", c.OP_GROUP_NON_UNIFORM_F_ADD, c.OP_GROUP_NON_UNIFORM_I_ADD)
REDUCE_MULTIPLY: Final = _reduction(
    "mul", c.OP_GROUP_NON_UNIFORM_F_MUL, c.OP_GROUP_NON_UNIFORM_I_MUL
)
REDUCE_MIN: Final = _reduction(
    "min", c.OP_GROUP_NON_UNIFORM_F_MIN, c.OP_GROUP_NON_UNIFORM_S_MIN, c.OP_GROUP_NON_UNIFORM_U_MIN
)
REDUCE_MAX: Final = _reduction(
    "max", c.OP_GROUP_NON_UNIFORM_F_MAX, c.OP_GROUP_NON_UNIFORM_S_MAX, c.OP_GROUP_NON_UNIFORM_U_MAX
)
REDUCE_AND: Final = _reduction(
    "and", c.OP_GROUP_NON_UNIFORM_BITWISE_AND, boolean=c.OP_GROUP_NON_UNIFORM_LOGICAL_AND
)
REDUCE_OR: Final = _reduction(
    "or", c.OP_GROUP_NON_UNIFORM_BITWISE_OR, boolean=c.OP_GROUP_NON_UNIFORM_LOGICAL_OR
)
REDUCE_XOR: Final = _reduction(
    "xor", c.OP_GROUP_NON_UNIFORM_BITWISE_XOR, boolean=c.OP_GROUP_NON_UNIFORM_LOGICAL_XOR
)


def _early_subgroup(name: str, opcode: i64, capability: i64) -> Op:
    """From before SPIR-V 1.3, with no scope."""
    return _subgroup(f"{name}_khr", opcode, capability)


EARLY_ALL: Final = _early_subgroup("all", c.OP_SUBGROUP_ALL_KHR, c.CAPABILITY_SUBGROUP_VOTE_KHR)
EARLY_ANY: Final = _early_subgroup("any", c.OP_SUBGROUP_ANY_KHR, c.CAPABILITY_SUBGROUP_VOTE_KHR)
EARLY_ALL_EQUAL: Final = _early_subgroup(
    "all_equal", c.OP_SUBGROUP_ALL_EQUAL_KHR, c.CAPABILITY_SUBGROUP_VOTE_KHR
)
EARLY_BALLOT: Final = _early_subgroup(
    "ballot", c.OP_SUBGROUP_BALLOT_KHR, c.CAPABILITY_SUBGROUP_BALLOT_KHR
)
EARLY_READ_FIRST: Final = _early_subgroup(
    "first", c.OP_SUBGROUP_FIRST_INVOCATION_KHR, c.CAPABILITY_SUBGROUP_BALLOT_KHR
)
EARLY_READ_LANE: Final = _early_subgroup(
    "read", c.OP_SUBGROUP_READ_INVOCATION_KHR, c.CAPABILITY_SUBGROUP_BALLOT_KHR
)

# Geometry and mesh stages.
EMIT_VERTEX: Final = effect("emit_vertex", c.OP_EMIT_VERTEX, 0, SYNCHRONIZES)
END_PRIMITIVE: Final = effect("end_primitive", c.OP_END_PRIMITIVE)
EMIT_STREAM_VERTEX: Final = effect(
    "emit_stream_vertex", c.OP_EMIT_STREAM_VERTEX, c.CAPABILITY_GEOMETRY_STREAMS, SYNCHRONIZES
)
END_STREAM_PRIMITIVE: Final = effect(
    "end_stream_primitive", c.OP_END_STREAM_PRIMITIVE, c.CAPABILITY_GEOMETRY_STREAMS
)
SET_MESH_OUTPUTS: Final = effect("set_mesh_outputs", c.OP_SET_MESH_OUTPUTS_EXT, 0, CONVERGENT)
EMIT_MESH_TASKS: Final = effect("emit_mesh_tasks", c.OP_EMIT_MESH_TASKS_EXT, 0, TERMINATES)

# Cooperative matrices. Their arithmetic has rows of its own, so that no pass takes it apart.
MATRIX_FILL: Final = Op("matrix_fill", c.OP_COMPOSITE_CONSTRUCT)
MATRIX_SCALE: Final = Op("matrix_scale", c.OP_MATRIX_TIMES_SCALAR)
MATRIX_NEGATE: Final = Op("matrix_negate", c.OP_F_NEGATE, c.OP_S_NEGATE)
MATRIX_ADD: Final = Op("matrix_add", c.OP_F_ADD, c.OP_I_ADD)
MATRIX_SUBTRACT: Final = Op("matrix_subtract", c.OP_F_SUB, c.OP_I_SUB)
MATRIX_MULTIPLY: Final = Op("matrix_multiply", c.OP_F_MUL, c.OP_I_MUL)
MATRIX_DIVIDE: Final = Op("matrix_divide", c.OP_F_DIV, c.OP_S_DIV, c.OP_U_DIV)
MATRIX_TO_FLOAT: Final = Op(
    "matrix_to_float", c.OP_F_CONVERT, c.OP_CONVERT_S_TO_F, c.OP_CONVERT_U_TO_F
)
MATRIX_TO_INTEGER: Final = Op(
    "matrix_to_integer", c.OP_CONVERT_F_TO_S, 0, c.OP_CONVERT_F_TO_U, chooser=BY_RESULT
)
MATRIX_RESIZE: Final = Op("matrix_resize", c.OP_S_CONVERT, 0, c.OP_U_CONVERT)
MATRIX_BITCAST: Final = Op("matrix_bitcast", c.OP_BITCAST)
MATRIX_MULTIPLY_ADD: Final = Op(
    "matrix_multiply_add", c.OP_COOPERATIVE_MATRIX_MUL_ADD_KHR, effects=CONVERGENT, literal_at=3
)
MATRIX_LENGTH: Final = Op("matrix_length", form=SPECIAL)
"""Only the type of its argument counts."""


def _matrix_memory(name: str, opcode: i64, effects: i64 = 0) -> Op:
    return Op(name, opcode, form=SPECIAL, effects=READS | WRITES | SYNCHRONIZES | effects)


# The pointer is to the first element, and the matrix reaches past that.
MATRIX_LOAD: Final = _matrix_memory("matrix_load", c.OP_COOPERATIVE_MATRIX_LOAD_KHR, CONVERGENT)
MATRIX_STORE: Final = _matrix_memory("matrix_store", c.OP_COOPERATIVE_MATRIX_STORE_KHR, CONVERGENT)
# A pointer to a matrix, the index of one of this invocation's components, and perhaps its value.
MATRIX_GET: Final = _matrix_memory("matrix_get", c.OP_LOAD)
MATRIX_SET: Final = _matrix_memory("matrix_set", c.OP_STORE)

# Ray tracing. Payloads and queries are passed as pointers.
TRACE_RAY: Final = effect("trace_ray", c.OP_TRACE_RAY_KHR, 0, SYNCHRONIZES)
EXECUTE_CALLABLE: Final = effect("execute_callable", c.OP_EXECUTE_CALLABLE_KHR, 0, SYNCHRONIZES)
REPORT_INTERSECTION: Final = effect(
    "report_intersection", c.OP_REPORT_INTERSECTION_KHR, 0, SYNCHRONIZES
)
IGNORE_INTERSECTION: Final = effect(
    "ignore_intersection", c.OP_IGNORE_INTERSECTION_KHR, 0, TERMINATES
)
TERMINATE_RAY: Final = effect("terminate_ray", c.OP_TERMINATE_RAY_KHR, 0, TERMINATES)
TO_ACCELERATION_STRUCTURE: Final = Op(
    "to_acceleration_structure", c.OP_CONVERT_U_TO_ACCELERATION_STRUCTURE_KHR
)
TRACE_MOVING_RAY: Final = effect(
    "trace_moving_ray",
    c.OP_TRACE_RAY_MOTION_NV,
    c.CAPABILITY_RAY_TRACING_MOTION_BLUR_NV,
    SYNCHRONIZES,
)


def _older_ray(name: str, opcode: i64) -> Op:
    return effect(name, opcode, c.CAPABILITY_RAY_TRACING_NV, SYNCHRONIZES)


# These name a payload by its location, and none of them ends a block.
TRACE_RAY_NV: Final = _older_ray("trace_ray_nv", c.OP_TRACE_NV)
EXECUTE_CALLABLE_NV: Final = _older_ray("execute_callable_nv", c.OP_EXECUTE_CALLABLE_NV)
IGNORE_INTERSECTION_NV: Final = _older_ray("ignore_intersection_nv", c.OP_IGNORE_INTERSECTION_NV)
TERMINATE_RAY_NV: Final = _older_ray("terminate_ray_nv", c.OP_TERMINATE_RAY_NV)

REORDERING: Final[dict[str, Op]] = {
    name: effect(name, opcode, 0, SYNCHRONIZES)
    for constant, opcode in vars(c).items()
    if constant.startswith(("OP_HIT_OBJECT_", "OP_REORDER_THREAD_"))
    for name in [constant[3:].lower()]
}
"""The operations on hit objects, by their names in SPIR-V, such as `hit_object_is_miss_ext`."""

RAY_INITIALIZE: Final = effect("ray_initialize", c.OP_RAY_QUERY_INITIALIZE_KHR)
RAY_PROCEED: Final = effect("ray_proceed", c.OP_RAY_QUERY_PROCEED_KHR)
RAY_TERMINATE: Final = effect("ray_terminate", c.OP_RAY_QUERY_TERMINATE_KHR)
RAY_GENERATE: Final = effect("ray_generate", c.OP_RAY_QUERY_GENERATE_INTERSECTION_KHR)
RAY_CONFIRM: Final = effect("ray_confirm", c.OP_RAY_QUERY_CONFIRM_INTERSECTION_KHR)


def _ray(name: str, opcode: i64, capability: i64 = 0) -> Op:
    return Op(name, opcode, effects=READS, capability=capability)


RAY_T_MIN: Final = _ray("ray_t_min", c.OP_RAY_QUERY_GET_RAY_T_MIN_KHR)
RAY_FLAGS: Final = _ray("ray_flags", c.OP_RAY_QUERY_GET_RAY_FLAGS_KHR)
RAY_ORIGIN: Final = _ray("ray_origin", c.OP_RAY_QUERY_GET_WORLD_RAY_ORIGIN_KHR)
RAY_DIRECTION: Final = _ray("ray_direction", c.OP_RAY_QUERY_GET_WORLD_RAY_DIRECTION_KHR)
CANDIDATE_OPAQUE: Final = _ray(
    "candidate_opaque", c.OP_RAY_QUERY_GET_INTERSECTION_CANDIDATE_AABB_OPAQUE_KHR
)
# After the query these take a `u32` constant: 1 for the committed hit, 0 for the candidate.
HIT_TYPE: Final = _ray("hit_type", c.OP_RAY_QUERY_GET_INTERSECTION_TYPE_KHR)
HIT_T: Final = _ray("hit_t", c.OP_RAY_QUERY_GET_INTERSECTION_T_KHR)
HIT_CUSTOM_INDEX: Final = _ray(
    "hit_custom_index", c.OP_RAY_QUERY_GET_INTERSECTION_INSTANCE_CUSTOM_INDEX_KHR
)
HIT_INSTANCE: Final = _ray("hit_instance", c.OP_RAY_QUERY_GET_INTERSECTION_INSTANCE_ID_KHR)
HIT_RECORD_OFFSET: Final = _ray(
    "hit_record_offset",
    c.OP_RAY_QUERY_GET_INTERSECTION_INSTANCE_SHADER_BINDING_TABLE_RECORD_OFFSET_KHR,
)
HIT_GEOMETRY: Final = _ray("hit_geometry", c.OP_RAY_QUERY_GET_INTERSECTION_GEOMETRY_INDEX_KHR)
HIT_PRIMITIVE: Final = _ray("hit_primitive", c.OP_RAY_QUERY_GET_INTERSECTION_PRIMITIVE_INDEX_KHR)
HIT_BARYCENTRICS: Final = _ray("hit_barycentrics", c.OP_RAY_QUERY_GET_INTERSECTION_BARYCENTRICS_KHR)
HIT_FRONT_FACE: Final = _ray("hit_front_face", c.OP_RAY_QUERY_GET_INTERSECTION_FRONT_FACE_KHR)
HIT_OBJECT_ORIGIN: Final = _ray(
    "hit_object_origin", c.OP_RAY_QUERY_GET_INTERSECTION_OBJECT_RAY_ORIGIN_KHR
)
HIT_OBJECT_DIRECTION: Final = _ray(
    "hit_object_direction", c.OP_RAY_QUERY_GET_INTERSECTION_OBJECT_RAY_DIRECTION_KHR
)
HIT_OBJECT_TO_WORLD: Final = _ray(
    "hit_object_to_world", c.OP_RAY_QUERY_GET_INTERSECTION_OBJECT_TO_WORLD_KHR
)
HIT_WORLD_TO_OBJECT: Final = _ray(
    "hit_world_to_object", c.OP_RAY_QUERY_GET_INTERSECTION_WORLD_TO_OBJECT_KHR
)
HIT_VERTEX_POSITIONS: Final = _ray(
    "hit_vertex_positions",
    c.OP_RAY_QUERY_GET_INTERSECTION_TRIANGLE_VERTEX_POSITIONS_KHR,
    c.CAPABILITY_RAY_QUERY_POSITION_FETCH_KHR,
)
