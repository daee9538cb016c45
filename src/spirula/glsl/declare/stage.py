"""Qualifiers that stand alone, such as `layout(triangles) in;`, and the modes that follow."""

from __future__ import annotations

from typing import Final

from mypy_extensions import i64

from spirula.glsl.context import INPUT_VERTICES, GlslContext
from spirula.glsl.declare import arrays, feedback, layouts, qualifiers
from spirula.glsl.declare.buffers import SHARED_BLOCKS
from spirula.glsl.declare.layouts import LAYOUTS
from spirula.glsl.declare.qualifiers import Qualifiers
from spirula.glsl.declare.specialization import specialize_size
from spirula.glsl.extensions import KHR_DERIVATIVES, NV_DERIVATIVES, stage_mask
from spirula.ir import codes as c
from spirula.ir.types import U32
from spirula.ir.values import Constant, Value
from spirula.options import stages

_INPUT: Final = "input primitive"
_OUTPUT: Final = "output primitive"

# Each word of `layout(...) in`: what it chooses, and the execution mode for it.
_INPUT_WORDS: Final = {
    "points": (_INPUT, c.MODE_INPUT_POINTS),
    "lines": (_INPUT, c.MODE_INPUT_LINES),
    "lines_adjacency": (_INPUT, c.MODE_INPUT_LINES_ADJACENCY),
    "triangles": (_INPUT, c.MODE_TRIANGLES),
    "triangles_adjacency": (_INPUT, c.MODE_INPUT_TRIANGLES_ADJACENCY),
    "quads": (_INPUT, c.MODE_QUADS),
    "isolines": (_INPUT, c.MODE_ISOLINES),
    "equal_spacing": ("spacing", c.MODE_SPACING_EQUAL),
    "fractional_even_spacing": ("spacing", c.MODE_SPACING_FRACTIONAL_EVEN),
    "fractional_odd_spacing": ("spacing", c.MODE_SPACING_FRACTIONAL_ODD),
    "cw": ("winding", c.MODE_VERTEX_ORDER_CW),
    "ccw": ("winding", c.MODE_VERTEX_ORDER_CCW),
    "point_mode": ("point mode", c.MODE_POINT_MODE),
    "early_fragment_tests": ("early tests", c.MODE_EARLY_FRAGMENT_TESTS),
    "early_and_late_fragment_tests_amd": ("early tests", c.MODE_EARLY_AND_LATE_FRAGMENT_TESTS_AMD),
    "post_depth_coverage": ("coverage", c.MODE_POST_DEPTH_COVERAGE),
    "quad_derivatives": ("derivatives in quads", c.MODE_QUAD_DERIVATIVES_KHR),
    "full_quads": ("full quads", c.MODE_REQUIRE_FULL_QUADS_KHR),
    "pixel_interlock_ordered": ("interlock", c.MODE_PIXEL_INTERLOCK_ORDERED_EXT),
    "pixel_interlock_unordered": ("interlock", c.MODE_PIXEL_INTERLOCK_UNORDERED_EXT),
    "sample_interlock_ordered": ("interlock", c.MODE_SAMPLE_INTERLOCK_ORDERED_EXT),
    "sample_interlock_unordered": ("interlock", c.MODE_SAMPLE_INTERLOCK_UNORDERED_EXT),
    "shading_rate_interlock_ordered": ("interlock", c.MODE_SHADING_RATE_INTERLOCK_ORDERED_EXT),
    "shading_rate_interlock_unordered": ("interlock", c.MODE_SHADING_RATE_INTERLOCK_UNORDERED_EXT),
    "derivative_group_quadsnv": ("derivative group", c.MODE_DERIVATIVE_GROUP_QUADS_KHR),
    "derivative_group_quadskhr": ("derivative group", c.MODE_DERIVATIVE_GROUP_QUADS_KHR),
    "derivative_group_linearnv": ("derivative group", c.MODE_DERIVATIVE_GROUP_LINEAR_KHR),
    "derivative_group_linearkhr": ("derivative group", c.MODE_DERIVATIVE_GROUP_LINEAR_KHR),
}
_GEOMETRY_OUTPUTS: Final = {
    "points": (_OUTPUT, c.MODE_OUTPUT_POINTS),
    "line_strip": (_OUTPUT, c.MODE_OUTPUT_LINE_STRIP),
    "triangle_strip": (_OUTPUT, c.MODE_OUTPUT_TRIANGLE_STRIP),
}
_MESH_OUTPUTS: Final = {
    "points": (_OUTPUT, c.MODE_OUTPUT_POINTS),
    "lines": (_OUTPUT, c.MODE_OUTPUT_LINES_EXT),
    "triangles": (_OUTPUT, c.MODE_OUTPUT_TRIANGLES_EXT),
}
_INDICES_OF_OUTPUT: Final = {
    "points": c.BUILTIN_PRIMITIVE_POINT_INDICES_EXT,
    "lines": c.BUILTIN_PRIMITIVE_LINE_INDICES_EXT,
    "triangles": c.BUILTIN_PRIMITIVE_TRIANGLE_INDICES_EXT,
}
_VERTICES_OF_INPUT: Final = {
    "points": 1,
    "lines": 2,
    "triangles": 3,
    "lines_adjacency": 4,
    "triangles_adjacency": 6,
}
_MODE_OF_NUMBER: Final = {
    "vertices": c.MODE_OUTPUT_VERTICES,
    "max_vertices": c.MODE_OUTPUT_VERTICES,
    "max_primitives": c.MODE_OUTPUT_PRIMITIVES_EXT,
    "invocations": c.MODE_INVOCATIONS,
}
_REQUIRED: Final = {
    stages.TESS_CONTROL: ["vertices"],
    stages.TESS_EVALUATION: [_INPUT],
    stages.GEOMETRY: [_INPUT, _OUTPUT, "max_vertices"],
    stages.MESH: [_OUTPUT, "max_vertices", "max_primitives"],
}
_WITH_WORKGROUP: Final = stage_mask("workgroup")
_SIZES: Final = ["local_size_x", "local_size_y", "local_size_z"]


def apply_defaults(cx: GlslContext, gathered: Qualifiers, at: i64) -> None:
    storage = gathered.storage
    subject = f"'{storage}' with no variable" if storage else "nothing"
    if cx.scopes.depth != 0:
        cx.report.error(at, "qualifiers can stand alone only outside functions")
        return
    if gathered.precision:
        cx.report.error(at, f"'{gathered.precision}' cannot be applied to {subject}")
    if "primitive_culling" in gathered.layout:
        cx.module.capabilities.append(c.CAPABILITY_RAY_TRAVERSAL_PRIMITIVE_CULLING_KHR)
    elif storage in ("uniform", "buffer") or (storage == "shared" and cx.is_open(SHARED_BLOCKS)):
        qualifiers.allow(cx, gathered, 0, layouts.PACKING | layouts.MAJORNESS, subject)
        if gathered.packing:
            cx.defaults.packing[storage] = gathered.packing
        if gathered.row_major is not None:
            cx.defaults.row_major[storage] = gathered.row_major
    elif storage == "in":
        qualifiers.allow(cx, gathered, 0, layouts.STAGE_IN | layouts.PRIMITIVE, subject)
        _stage_entries(
            cx, gathered, layouts.STAGE_IN, {} if cx.stage == stages.MESH else _INPUT_WORDS
        )
    elif storage == "out":
        kinds = layouts.STAGE_OUT | layouts.PRIMITIVE | layouts.STREAM | layouts.XFB_BUFFER
        qualifiers.allow(cx, gathered, 0, kinds, subject)
        feedback.set_defaults(cx, gathered, at)
        words = {stages.GEOMETRY: _GEOMETRY_OUTPUTS, stages.MESH: _MESH_OUTPUTS}.get(cx.stage, {})
        _stage_entries(cx, gathered, layouts.STAGE_OUT, words)
    else:
        cx.report.error(at, "qualifiers that stand alone need 'in', 'out', 'uniform' or 'buffer'")


def _stage_entries(
    cx: GlslContext, gathered: Qualifiers, kind: i64, words: dict[str, tuple[str, int]]
) -> None:
    for name, number in gathered.layout.items():
        if not LAYOUTS[name].kind & (kind | layouts.PRIMITIVE):
            continue
        at = gathered.position(name, 0)
        if number >= 0:
            _set_number(cx, name, number, at)
        elif name in words or name.startswith("derivative"):
            choice, mode = words.get(name) or _INPUT_WORDS[name]
            _choose(cx, choice, name, mode, at)
        else:
            cx.report.error(at, f"'{name}' cannot be applied to '{gathered.storage}' in this stage")


def _set_number(cx: GlslContext, name: str, number: int, at: i64) -> None:
    earlier = cx.layout.numbers.setdefault(name, number)
    may_be_zero = name.endswith("_id") or (name == "max_vertices" and cx.stage == stages.GEOMETRY)
    if earlier != number:
        cx.report.error(at, f"'{name}' is already {earlier}")
    elif number == 0 and not may_be_zero:
        cx.report.error(at, f"'{name}' must be at least 1")
    elif name in _MODE_OF_NUMBER:
        cx.entry.modes[_MODE_OF_NUMBER[name]] = [number]
        arrays.size_from_layout(cx, name, at)


def _choose(cx: GlslContext, choice: str, word: str, mode: int, at: i64) -> None:
    earlier = cx.layout.words.setdefault(choice, word)
    if earlier != word:
        cx.report.error(at, f"the {choice} is already '{earlier}'")
        return
    cx.entry.modes[mode] = []
    if word == "post_depth_coverage":
        cx.entry.modes[c.MODE_EARLY_FRAGMENT_TESTS] = []
    if choice == _INPUT and cx.stage == stages.GEOMETRY:
        cx.layout.numbers[INPUT_VERTICES] = _VERTICES_OF_INPUT[word]
        arrays.size_from_layout(cx, INPUT_VERTICES, at)


def workgroup_size(cx: GlslContext) -> list[Value]:
    """As far as it has been declared."""
    layout = cx.layout
    sizes: list[Value] = []
    for name in _SIZES:
        size = Constant(U32, layout.numbers.get(name, 1))
        spec_id = layout.numbers.get(f"{name}_id")
        if spec_id is None:
            sizes.append(size)
        else:
            specialized = layout.specialized_sizes.get(name)
            if specialized is None:
                specialized = layout.specialized_sizes[name] = specialize_size(cx, spec_id, size)
            specialized.default = size
            sizes.append(specialized)
    return sizes


def finish_modes(cx: GlslContext, at: i64) -> None:
    layout = cx.layout
    modes = cx.entry.modes
    for needed in _REQUIRED.get(cx.stage, []):
        if needed not in layout.words and needed not in layout.numbers:
            cx.report.error(at, f"the {cx.stage} stage needs a layout that gives its {needed}")
    if cx.stage_bit & _WITH_WORKGROUP:
        cx.entry.workgroup_size = workgroup_size(cx)
        _check_derivative_group(cx, at)
        if cx.stage == stages.MESH:
            _check_mesh_indices(cx)
    elif cx.stage == stages.GEOMETRY:
        modes.setdefault(c.MODE_INVOCATIONS, [1])
    elif cx.stage == stages.TESS_EVALUATION:
        if "spacing" not in layout.words:
            modes[c.MODE_SPACING_EQUAL] = []
        if "winding" not in layout.words:
            modes[c.MODE_VERTEX_ORDER_CCW] = []


def _check_mesh_indices(cx: GlslContext) -> None:
    for primitive, builtin in _INDICES_OF_OUTPUT.items():
        indices = cx.builtins.get((builtin, c.STORAGE_OUTPUT))
        if indices is not None and cx.layout.words.get(_OUTPUT, primitive) != primitive:
            cx.report.error(indices.at, f"'{indices.name}' needs 'layout({primitive}) out'")


def _check_derivative_group(cx: GlslContext, at: i64) -> None:
    numbers = cx.layout.numbers
    # A side that is specialized is for the pipeline to get right.
    x, y, z = [4 if f"{name}_id" in numbers else numbers.get(name, 1) for name in _SIZES]
    needs_group = cx.has(KHR_DERIVATIVES) and not cx.has(NV_DERIVATIVES)
    if needs_group and "derivative group" not in cx.layout.words:
        choices = "'derivative_group_quadsKHR' or 'derivative_group_linearKHR'"
        cx.report.error(at, f"{KHR_DERIVATIVES} needs a layout with {choices}")
    elif c.MODE_DERIVATIVE_GROUP_QUADS_KHR in cx.entry.modes and (x % 2 or y % 2):
        cx.report.error(at, "derivatives in quads need a workgroup of even width and height")
    elif c.MODE_DERIVATIVE_GROUP_LINEAR_KHR in cx.entry.modes and x * y * z % 4:
        cx.report.error(at, "linear derivatives need a workgroup whose size is a multiple of 4")
