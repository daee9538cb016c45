"""Turns the attributes of an entry point into execution modes."""

from __future__ import annotations

from typing import Final

from spirula.cfamily.tree import Attribute
from spirula.hlsl import attributes
from spirula.hlsl.context import Checker
from spirula.hlsl.conversions import converted
from spirula.hlsl.intrinsics.memory import WITH_GROUPS
from spirula.hlsl.meanings import Routine
from spirula.ir import codes, device_ops
from spirula.ir.module import EntryPoint
from spirula.ir.specialization import default_of
from spirula.ir.types import FLOAT, U32, VOID
from spirula.ir.values import POISONED, operation
from spirula.options import stages

STAGE_OF_SHADER: Final = {
    "vertex": stages.VERTEX,
    "hull": stages.TESS_CONTROL,
    "domain": stages.TESS_EVALUATION,
    "geometry": stages.GEOMETRY,
    "pixel": stages.FRAGMENT,
    "compute": stages.COMPUTE,
    "amplification": stages.TASK,
    "mesh": stages.MESH,
    "raygeneration": stages.RAY_GENERATION,
    "intersection": stages.INTERSECTION,
    "anyhit": stages.ANY_HIT,
    "closesthit": stages.CLOSEST_HIT,
    "miss": stages.MISS,
    "callable": stages.CALLABLE,
}
"""By the argument of `[shader(...)]`."""

_NO_MODE: Final = -1
_DOMAINS: Final = {
    "tri": codes.MODE_TRIANGLES,
    "quad": codes.MODE_QUADS,
    "isoline": codes.MODE_ISOLINES,
}
_CHOICES: Final = {
    stages.TESS_CONTROL: {
        "domain": _DOMAINS,
        "partitioning": {
            "integer": codes.MODE_SPACING_EQUAL,
            "fractional_even": codes.MODE_SPACING_FRACTIONAL_EVEN,
            "fractional_odd": codes.MODE_SPACING_FRACTIONAL_ODD,
        },
        "outputtopology": {
            "point": codes.MODE_POINT_MODE,
            "line": _NO_MODE,
            "triangle_cw": codes.MODE_VERTEX_ORDER_CW,
            "triangle_ccw": codes.MODE_VERTEX_ORDER_CCW,
        },
    },
    stages.TESS_EVALUATION: {"domain": _DOMAINS},
    stages.MESH: {
        "outputtopology": {
            "point": codes.MODE_OUTPUT_POINTS,
            "line": codes.MODE_OUTPUT_LINES_EXT,
            "triangle": codes.MODE_OUTPUT_TRIANGLES_EXT,
        }
    },
}
_COUNTS: Final = {
    stages.TESS_CONTROL: {"outputcontrolpoints": codes.MODE_OUTPUT_VERTICES},
    stages.GEOMETRY: {"maxvertexcount": codes.MODE_OUTPUT_VERTICES},
}
_PIXEL_FLAGS: Final = {
    "earlydepthstencil": [codes.MODE_EARLY_FRAGMENT_TESTS],
    "vk::post_depth_coverage": [codes.MODE_EARLY_FRAGMENT_TESTS, codes.MODE_POST_DEPTH_COVERAGE],
    "vk::depth_unchanged": [codes.MODE_DEPTH_UNCHANGED],
    "vk::early_and_late_tests": [codes.MODE_EARLY_AND_LATE_FRAGMENT_TESTS_AMD],
    **{
        name: [codes.MODE_STENCIL_REF_UNCHANGED_FRONT_AMD + position]
        for position, name in enumerate(attributes.STENCIL_PROMISES)
    },
    "waveopsincludehelperlanes": [codes.MODE_MAXIMALLY_RECONVERGES_KHR],
}


def attribute_of(routine: Routine, name: str) -> Attribute | None:
    found = attributes.find(routine.node.attributes, name)
    return found or attributes.find(routine.first_node.attributes, name)


def required(cx: Checker, routine: Routine, name: str) -> Attribute | None:
    attribute = attribute_of(routine, name)
    if attribute is None:
        cx.report.error(
            routine.node.at, f"the entry point '{routine.name}' needs a [{name}] attribute"
        )
    return attribute


def set_modes(cx: Checker, entry: EntryPoint, routine: Routine) -> None:
    stage = entry.stage
    for name, choices in _CHOICES.get(stage, {}).items():
        is_optional = cx.is_glslang or (stage == stages.TESS_CONTROL and name != "outputtopology")
        attribute = attribute_of(routine, name) if is_optional else required(cx, routine, name)
        if attribute is not None:
            word = attributes.text_of(cx, attribute).lower()
            if word not in choices:
                cx.report.error(
                    attribute.at, f"in Vulkan, '{name}' is one of: {', '.join(choices)}"
                )
            elif choices[word] != _NO_MODE:
                entry.modes[choices[word]] = []
    for name, mode in _COUNTS.get(stage, {}).items():
        attribute = required(cx, routine, name)
        entry.modes[mode] = [1 if attribute is None else _positive(cx, attribute)]
    if stage == stages.GEOMETRY:
        attribute = attribute_of(routine, "instance")
        entry.modes[codes.MODE_INVOCATIONS] = [1 if attribute is None else _positive(cx, attribute)]
    elif stage == stages.FRAGMENT and routine.node.attributes:
        for name, modes in _PIXEL_FLAGS.items():
            for mode in modes if attribute_of(routine, name) is not None else []:
                entry.modes[mode] = []
        _check_stencil_promises(cx, routine)
    elif stage in WITH_GROUPS:
        _set_workgroup_size(cx, entry, routine)


def _check_stencil_promises(cx: Checker, routine: Routine) -> None:
    for face in ("front", "back"):
        found = [attribute_of(routine, n) for n in attributes.STENCIL_PROMISES if n.endswith(face)]
        given = [attribute for attribute in found if attribute is not None]
        if len(given) > 1:
            cx.report.error(given[1].at, f"'{given[1].name}' cannot go with '{given[0].name}'")
        elif given and attribute_of(routine, "vk::early_and_late_tests") is None:
            cx.report.error(given[0].at, f"'{given[0].name}' needs 'vk::early_and_late_tests'")


def _positive(cx: Checker, attribute: Attribute) -> int:
    errors = cx.report.error_count
    number = cx.attribute_number(attribute)
    if number == 0 and errors == cx.report.error_count:
        cx.report.error(attribute.at, f"'{attribute.name}' must be at least 1")
    return max(number, 1)


def _set_workgroup_size(cx: Checker, entry: EntryPoint, routine: Routine) -> None:
    entry.workgroup_size = [cx.build.uint(1)] * 3
    name = "numthreads"
    attribute = attribute_of(routine, name) if cx.is_glslang else required(cx, routine, name)
    for axis, node in enumerate([] if attribute is None else attribute.arguments[:3]):
        given = cx.value(node)
        size = converted(cx, given, U32, node.at)
        default = default_of(size)
        if default is not None and given.type.family != FLOAT and 0 < default.integer < 1 << 31:
            entry.workgroup_size[axis] = size
        elif size is not POISONED:
            cx.report.error(node.at, "a number of threads must be a positive constant")


def allow_derivatives(cx: Checker, entry: EntryPoint, at: int) -> None:
    """In a stage with workgroups, threads form quads by their ids."""
    defaults = [default_of(size) for size in entry.workgroup_size]
    x, y, z = [1 if default is None else default.integer for default in defaults]
    if x % 4 == 0 and y == 1 and z == 1:
        entry.modes[codes.MODE_DERIVATIVE_GROUP_LINEAR_KHR] = []
    elif x % 2 == 0 and y % 2 == 0:
        entry.modes[codes.MODE_DERIVATIVE_GROUP_QUADS_KHR] = []
    else:
        cx.report.error(at, "derivatives need [numthreads] of (4n, 1, 1), or an even x and y")


def order_pixels(entry: EntryPoint) -> None:
    """For rasterizer-ordered views, the whole shader is one critical section."""
    builtins = [variable.annotations.builtin for variable in entry.interface]
    mode = codes.MODE_PIXEL_INTERLOCK_ORDERED_EXT
    if codes.BUILTIN_SAMPLE_ID in builtins:
        mode = codes.MODE_SAMPLE_INTERLOCK_ORDERED_EXT
    elif codes.BUILTIN_SHADING_RATE_KHR in builtins:
        mode = codes.MODE_SHADING_RATE_INTERLOCK_ORDERED_EXT
    entry.modes[mode] = []
    body = entry.function.body
    body.insert(0, operation(device_ops.BEGIN_INTERLOCK, VOID, [], 0, entry.function.at))
    body.append(operation(device_ops.END_INTERLOCK, VOID, [], 0, entry.function.at))
