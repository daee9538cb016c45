"""The names that `enable` and `requires` take."""

from __future__ import annotations

from typing import Final

from spirula.source.report import Report
from spirula.wgsl.syntax import tokens
from spirula.wgsl.syntax.tree import Directive

F16: Final = "f16"
CLIP_DISTANCES: Final = "clip_distances"
DUAL_SOURCE_BLENDING: Final = "dual_source_blending"
SUBGROUPS: Final = "subgroups"
SUBGROUP_SIZE_CONTROL: Final = "subgroup_size_control"
PRIMITIVE_INDEX: Final = "primitive_index"
INPUT_ATTACHMENTS: Final = "chromium_internal_input_attachments"
NO_UNIFORMITY_ANALYSIS: Final = "chromium_disable_uniformity_analysis"

_EXTENSIONS: Final = [
    F16,
    CLIP_DISTANCES,
    DUAL_SOURCE_BLENDING,
    SUBGROUPS,
    SUBGROUP_SIZE_CONTROL,
    PRIMITIVE_INDEX,
    INPUT_ATTACHMENTS,
    NO_UNIFORMITY_ANALYSIS,
]
_FEATURES: Final = [
    "fragment_depth",
    "immediate_address_space",
    "linear_indexing",
    "packed_4x8_integer_dot_product",
    "pointer_composite_access",
    "readonly_and_readwrite_storage_textures",
    "subgroup_id",
    "subgroup_uniformity",
    "texture_and_sampler_let",
    "texture_formats_tier1",
    "uniform_buffer_standard_layout",
    "unrestricted_pointer_parameters",
]
_UNSUPPORTED: Final = [
    "atomic_vec2u_min_max",
    "buffer_view",
    "chromium_experimental_barycentric_coord",
    "chromium_experimental_framebuffer_fetch",
    "chromium_experimental_pixel_local",
    "chromium_experimental_resource_table",
    "chromium_experimental_subgroup_matrix",
    "chromium_print",
    "sized_binding_array",
    "swizzle_assignment",
    "texel_buffers",
]


def enabled_by(directives: list[Directive], report: Report) -> list[str]:
    enabled: list[str] = []
    for directive in directives:
        enables = directive.keyword == tokens.ENABLE
        what, known = ("extension", _EXTENSIONS) if enables else ("language feature", _FEATURES)
        for word in directive.names:
            if word.text in _UNSUPPORTED:
                report.error(word.at, f"the {what} '{word.text}' is not supported")
            elif word.text not in known:
                report.unknown(word.at, what, word.text, known)
            elif word.text not in enabled:
                enabled.append(word.text)
    return [*enabled, SUBGROUPS] if SUBGROUP_SIZE_CONTROL in enabled else enabled
