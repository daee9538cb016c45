"""The table of what may stand inside `layout(...)`."""

from __future__ import annotations

from typing import Final, final

from mypy_extensions import i64

from spirula.glsl.extensions import (
    KHR_DERIVATIVES,
    NO_VERSION,
    NV_DERIVATIVES,
    NV_RAY_TRACING,
    Needs,
    extension,
    only_in,
)
from spirula.ir import codes
from spirula.ir.types import F32, I32, I64, U32, U64, Type

# Kinds of entry. A declaration says which kinds it takes.
LOCATION: Final = 1 << 0
COMPONENT: Final = 1 << 1
INDEX: Final = 1 << 2
BINDING: Final = 1 << 3
OFFSET: Final = 1 << 4
ALIGN: Final = 1 << 5
PACKING: Final = 1 << 6
MAJORNESS: Final = 1 << 7
PUSH_CONSTANT: Final = 1 << 8
SHADER_RECORD: Final = 1 << 9
REFERENCE: Final = 1 << 10
ATTACHMENT: Final = 1 << 11
CONSTANT_ID: Final = 1 << 12
FORMAT: Final = 1 << 13
XFB_BUFFER: Final = 1 << 14
XFB_OFFSET: Final = 1 << 15
STREAM: Final = 1 << 16
FRAG_COORD: Final = 1 << 17
DEPTH: Final = 1 << 18
STAGE_IN: Final = 1 << 19
STAGE_OUT: Final = 1 << 20
PRIMITIVE: Final = 1 << 21
"""Of the input or of the output, as the stage has it."""
VIEWPORT: Final = 1 << 22
OF_THE_STAGE: Final = STAGE_IN | STAGE_OUT | PRIMITIVE


@final
class Entry:
    def __init__(self, kind: i64, takes_number: bool, gate: Needs | None) -> None:
        self.kind = kind
        self.takes_number = takes_number
        self.gate = gate


_ENHANCED: Final = Needs(440, NO_VERSION, "GL_ARB_enhanced_layouts")
_FEEDBACK: Final = Needs(440, NO_VERSION, "GL_ARB_enhanced_layouts", "vert tesc tese geom")
_FRAGMENT: Final = only_in("frag")
_LOCAL_SIZES: Final = "local_size_x= local_size_y= local_size_z="
_INTERLOCKS: Final = "pixel_interlock_{0} sample_interlock_{0} shading_rate_interlock_{0}"
_DERIVATIVE_GROUPS: Final = "derivative_group_quads{0} derivative_group_linear{0}"

# A name that takes a number ends in `=`.
_ROWS: Final[list[tuple[int, str, Needs | None]]] = [
    (LOCATION, "location=", None),
    (COMPONENT, "component=", _ENHANCED),
    (INDEX, "index=", Needs(330, NO_VERSION, "GL_EXT_blend_func_extended", "frag")),
    (BINDING, "set= binding=", None),
    (OFFSET, "offset=", None),
    (ALIGN, "align=", None),
    (PACKING, "std140 std430", None),
    (PACKING, "scalar", extension("GL_EXT_scalar_block_layout")),
    (MAJORNESS, "row_major column_major", None),
    (PUSH_CONSTANT, "push_constant", None),
    (SHADER_RECORD, "shaderrecordext", extension("GL_EXT_ray_tracing", "ray")),
    (SHADER_RECORD, "shaderrecordnv", extension(NV_RAY_TRACING, "ray")),
    (REFERENCE, "buffer_reference buffer_reference_align=", extension("GL_EXT_buffer_reference")),
    (ATTACHMENT, "input_attachment_index=", None),
    (CONSTANT_ID, "constant_id=", None),
    (XFB_BUFFER, "xfb_buffer= xfb_stride=", _FEEDBACK),
    (XFB_OFFSET, "xfb_offset=", _FEEDBACK),
    (STREAM, "stream=", Needs(150, NO_VERSION, "", "geom")),
    (FRAG_COORD, "origin_upper_left pixel_center_integer", _FRAGMENT),
    (DEPTH, "depth_any depth_greater depth_less depth_unchanged", _FRAGMENT),
    (VIEWPORT, "viewport_relative", extension("GL_NV_viewport_array2", "vert tese geom")),
    (STAGE_IN, "num_views=", extension("GL_OVR_multiview", "vert")),
    (STAGE_IN, "early_fragment_tests", _FRAGMENT),
    (
        STAGE_IN,
        "early_and_late_fragment_tests_amd",
        extension("GL_AMD_shader_early_and_late_fragment_tests", "frag"),
    ),
    (STAGE_IN, "quad_derivatives full_quads", extension("GL_EXT_shader_quad_control", "frag")),
    (STAGE_IN, "post_depth_coverage", extension("GL_ARB_post_depth_coverage", "frag")),
    (
        STAGE_IN,
        f"{_INTERLOCKS.format('ordered')} {_INTERLOCKS.format('unordered')}",
        extension("GL_ARB_fragment_shader_interlock", "frag"),
    ),
    (STAGE_IN, f"{_LOCAL_SIZES} {_LOCAL_SIZES.replace('=', '_id=')}", only_in("workgroup")),
    (STAGE_IN, _DERIVATIVE_GROUPS.format("khr"), extension(KHR_DERIVATIVES, "workgroup")),
    (STAGE_IN, _DERIVATIVE_GROUPS.format("nv"), extension(NV_DERIVATIVES, "comp")),
    (STAGE_IN, "invocations=", Needs(400, 310, "GL_ARB_gpu_shader5", "geom")),
    (STAGE_IN, "lines_adjacency triangles_adjacency", only_in("geom")),
    (
        STAGE_IN,
        "quads isolines equal_spacing fractional_even_spacing fractional_odd_spacing cw ccw "
        "point_mode",
        only_in("tese"),
    ),
    (PRIMITIVE, "points lines", only_in("geom mesh")),
    (PRIMITIVE, "triangles", only_in("geom tese mesh")),
    (PRIMITIVE, "primitive_culling", extension("GL_EXT_ray_flags_primitive_culling")),
    (STAGE_OUT, "line_strip triangle_strip", only_in("geom")),
    (STAGE_OUT, "max_vertices=", only_in("geom mesh")),
    (STAGE_OUT, "max_primitives=", only_in("mesh")),
    (STAGE_OUT, "vertices=", only_in("tesc")),
]

# By the kind of number in a texel, in the order of SPIR-V's numbers.
_FORMAT_RUNS: Final = [
    (
        F32,
        codes.FORMAT_RGBA32F,
        "rgba32f rgba16f r32f rgba8 rgba8_snorm rg32f rg16f r11f_g11f_b10f r16f rgba16 rgb10_a2 "
        "rg16 rg8 r16 r8 rgba16_snorm rg16_snorm rg8_snorm r16_snorm r8_snorm",
    ),
    (I32, codes.FORMAT_RGBA32I, "rgba32i rgba16i rgba8i r32i rg32i rg16i rg8i r16i r8i"),
    (
        U32,
        codes.FORMAT_RGBA32UI,
        "rgba32ui rgba16ui rgba8ui r32ui rgb10_a2ui rg32ui rg16ui rg8ui r16ui r8ui",
    ),
    (U64, codes.FORMAT_R64UI, "r64ui"),
    (I64, codes.FORMAT_R64I, "r64i"),
]
FORMATS: Final[dict[str, tuple[int, Type]]] = {
    name: (first + position, scalar)
    for scalar, first, names in _FORMAT_RUNS
    for position, name in enumerate(names.split())
}

LAYOUTS: Final = {
    **dict.fromkeys(FORMATS, Entry(FORMAT, False, None)),
    **{
        name.rstrip("="): Entry(kind, name.endswith("="), gate)
        for kind, names, gate in _ROWS
        for name in names.split()
    },
}
