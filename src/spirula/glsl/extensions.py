"""The extensions that are supported, and the gates that versions, extensions and stages form."""

from __future__ import annotations

from typing import Final, final

from mypy_extensions import i64

from spirula.front.builtins import Gate
from spirula.options import stages

NO_VERSION: Final = 1000

ARITHMETIC_TYPES: Final = "GL_EXT_shader_explicit_arithmetic_types"
SUBGROUP: Final = "GL_KHR_shader_subgroup"
KHR_DERIVATIVES: Final = "GL_KHR_compute_shader_derivatives"
NV_DERIVATIVES: Final = "GL_NV_compute_shader_derivatives"
RAY_TRACING: Final = "GL_EXT_ray_tracing"
NV_RAY_TRACING: Final = "GL_NV_ray_tracing"
COOPERATIVE_MATRICES: Final = "GL_KHR_cooperative_matrix"
MOTION_BLUR: Final = "GL_NV_ray_tracing_motion_blur"

_EVERY_TYPE: Final = ["int8", "int16", "int32", "int64", "float16", "float32", "float64"]
_SUBGROUP_PARTS: Final = [
    *("vote", "arithmetic", "ballot", "shuffle", "shuffle_relative", "clustered", "quad", "rotate"),
]
_ES_STAGE_PARTS: Final = [
    *("geometry_shader", "geometry_point_size", "tessellation_shader", "tessellation_point_size"),
    *("gpu_shader5", "primitive_bounding_box", "shader_io_blocks", "texture_buffer"),
    "texture_cube_map_array",
]
_ES_EXTRAS: Final = [
    *("GL_OES_sample_variables", "GL_OES_shader_image_atomic"),
    *("GL_OES_shader_multisample_interpolation", "GL_OES_texture_storage_multisample_2d_array"),
]

IMPLIED: Final[dict[str, list[str]]] = {
    ARITHMETIC_TYPES: [f"{ARITHMETIC_TYPES}_{name}" for name in _EVERY_TYPE],
    **{f"{SUBGROUP}_{part}": [f"{SUBGROUP}_basic"] for part in _SUBGROUP_PARTS},
    **{
        f"GL_EXT_shader_subgroup_extended_types_{name}": [f"{ARITHMETIC_TYPES}_{name}"]
        for name in ("int8", "int16", "int64", "float16")
    },
    **{f"GL_OES_{part}": [f"GL_EXT_{part}"] for part in _ES_STAGE_PARTS},
    "GL_EXT_geometry_shader": ["GL_EXT_shader_io_blocks"],
    "GL_EXT_tessellation_shader": ["GL_EXT_shader_io_blocks"],
    "GL_ANDROID_extension_pack_es31a": [
        *[f"GL_EXT_{part}" for part in _ES_STAGE_PARTS],
        *_ES_EXTRAS,
    ],
    "GL_EXT_buffer_reference2": ["GL_EXT_buffer_reference"],
    "GL_EXT_buffer_reference_uvec2": ["GL_EXT_buffer_reference"],
    "GL_EXT_shader_atomic_float2": ["GL_EXT_shader_atomic_float"],
    "GL_AMD_gpu_shader_half_float": [f"{ARITHMETIC_TYPES}_float16"],
    "GL_AMD_gpu_shader_int16": [f"{ARITHMETIC_TYPES}_int16"],
    "GL_NV_fragment_shader_barycentric": ["GL_EXT_fragment_shader_barycentric"],
    "GL_NV_shader_atomic_int64": ["GL_EXT_shader_atomic_int64"],
    "GL_NV_shader_subgroup_partitioned": [f"{SUBGROUP}_basic"],
    "GL_EXT_shader_quad_control": [f"{SUBGROUP}_basic"],
    "GL_ARB_shader_ballot": ["GL_ARB_gpu_shader_int64"],
    "GL_OVR_multiview2": ["GL_OVR_multiview"],
    "GL_NV_viewport_array2": ["GL_ARB_shader_viewport_layer_array"],
    "GL_EXT_post_depth_coverage": ["GL_ARB_post_depth_coverage"],
    "GL_ARB_shading_language_include": ["GL_GOOGLE_include_directive"],
}
"""What enabling an extension enables too. Gates name only the last of such a chain."""

_OTHERS: Final = {
    "GL_ARB": (
        "arrays_of_arrays compute_shader conservative_depth cull_distance derivative_control "
        "enhanced_layouts explicit_attrib_location explicit_uniform_location "
        "fragment_coord_conventions fragment_shader_interlock gpu_shader5 gpu_shader_fp64 "
        "gpu_shader_int64 sample_shading separate_shader_objects shader_ballot shader_bit_encoding "
        "shader_clock shader_draw_parameters shader_group_vote shader_image_load_store "
        "shader_image_size shader_stencil_export shader_storage_buffer_object "
        "shader_texture_image_samples shader_texture_lod shader_viewport_layer_array "
        "shading_language_420pack shading_language_packing sparse_texture2 sparse_texture_clamp "
        "tessellation_shader texture_cube_map_array texture_gather texture_multisample "
        "texture_query_levels texture_query_lod texture_rectangle uniform_buffer_object "
        "vertex_attrib_64bit viewport_array draw_instanced"
    ),
    "GL_EXT": (
        "clip_cull_distance conservative_depth control_flow_attributes control_flow_attributes2 "
        "debug_printf demote_to_helper_invocation device_group fragment_invocation_density "
        "fragment_shader_barycentric fragment_shading_rate integer_dot_product "
        "maximal_reconvergence mesh_shader multiview nonuniform_qualifier null_initializer "
        "optional_input_attachment_index ray_cull_mask ray_flags_primitive_culling ray_query "
        "ray_tracing ray_tracing_position_fetch samplerless_texture_functions scalar_block_layout "
        "shader_16bit_storage shader_8bit_storage shader_atomic_int64 shader_image_int64 "
        "shader_image_load_formatted shader_implicit_conversions shader_integer_mix "
        "shader_non_constant_global_initializers shader_realtime_clock "
        "subgroup_uniform_control_flow terminate_invocation texture_shadow_lod "
        "blend_func_extended expect_assume function_control_attributes nontemporal_keyword "
        "frag_depth shader_texture_lod shadow_samplers texture_array draw_instanced "
        "opacity_micromap shared_memory_block spec_constant_composites "
        "uniform_buffer_unsized_array shader_invocation_reorder"
    ),
    "GL_AMD": "shader_early_and_late_fragment_tests shader_trinary_minmax",
    "GL_NV": (
        "compute_shader_derivatives conservative_raster_underestimation "
        "shader_noperspective_interpolation shader_sm_builtins shading_rate_image "
        "ray_tracing ray_tracing_motion_blur shader_invocation_reorder"
    ),
    "GL_KHR": "compute_shader_derivatives cooperative_matrix memory_scope_semantics vulkan_glsl",
    "GL_GOOGLE": "cpp_style_line_directive",
    "GL_OES": "standard_derivatives texture_3D",
}
SUPPORTED: Final = frozenset(
    [
        *IMPLIED,
        *[name for implied in IMPLIED.values() for name in implied],
        *[f"{vendor}_{name}" for vendor, names in _OTHERS.items() for name in names.split()],
    ]
)

_ONLY_IN_ESSL: Final = (
    *_ES_STAGE_PARTS,
    *("blend_func_extended", "conservative_depth", "shader_implicit_conversions"),
    *("frag_depth", "shader_texture_lod", "shadow_samplers"),
)


def belongs_to_profile(name: str, is_es: bool) -> bool:
    """Whether an extension's macro is defined. Shaders test those to tell the two apart."""
    _, vendor, rest = name.split("_", 2)
    if vendor in ("ARB", "AMD"):
        return not is_es
    return is_es or not (vendor in ("OES", "ANDROID") or rest in _ONLY_IN_ESSL)


STAGE_BITS: Final = {stage: 1 << number for number, stage in enumerate(stages.STAGES)}
_STAGE_GROUPS: Final = {
    "ray": "rgen rint rahit rchit rmiss rcall",
    "workgroup": "comp task mesh",
}
EVERY_STAGE: Final = (1 << len(stages.STAGES)) - 1


def stage_mask(words: str) -> i64:
    """For the stages with these file extensions, and the groups `ray` and `workgroup`."""
    mask: i64 = 0
    for word in words.split():
        group = _STAGE_GROUPS.get(word)
        mask |= stage_mask(group) if group else STAGE_BITS[stages.STAGE_OF_EXTENSION[word]]
    return mask


@final
class Needs(Gate):
    """Open from a version on, or with any one of some extensions; and only in some stages."""

    def __init__(self, desktop: i64, es: i64, extensions: str = "", in_stages: str = "") -> None:
        self.desktop = desktop
        self.es = es
        self.extensions = extensions.split()
        self.stages = stage_mask(in_stages) if in_stages else EVERY_STAGE


def extension(names: str, in_stages: str = "") -> Needs:
    return Needs(NO_VERSION, NO_VERSION, names, in_stages)


def in_ray_stages(in_stages: str) -> Needs:
    return extension(RAY_TRACING, in_stages)


def reordering(vendor: str, in_stages: str) -> Needs:
    return extension(f"GL_{vendor}_shader_invocation_reorder", in_stages)


def only_in(in_stages: str) -> Needs:
    return Needs(0, 0, "", in_stages)
