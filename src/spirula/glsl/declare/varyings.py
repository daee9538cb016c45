"""The shader's own stage inputs and outputs, and their locations."""

from __future__ import annotations

from typing import Final

from mypy_extensions import i64

from spirula.front.interfaces import Locations, component_count, location_count, must_be_flat
from spirula.front.places import MemoryPlace, at_pointer
from spirula.glsl.context import FRAGMENT_VERTICES, INPUT_VERTICES, PATCH_VERTICES, GlslContext
from spirula.glsl.declare import arrays, feedback, layouts, qualifiers
from spirula.glsl.declare.qualifiers import (
    INTERPOLATION,
    OF_VARYINGS,
    SMOOTH,
    Qualifiers,
)
from spirula.glsl.extensions import stage_mask
from spirula.ir import annotations as bits
from spirula.ir import codes
from spirula.ir.annotations import UNSET, Annotations
from spirula.ir.types import (
    ARRAY,
    HAS_64_BIT,
    HAS_BOOL,
    HAS_REFERENCE,
    MATRIX,
    STRUCT,
    VECTOR,
    Struct,
    Type,
    without_arrays,
)
from spirula.ir.values import USES_NON_UNIFORM, Global
from spirula.options import stages

_WITH_INPUTS: Final = stage_mask("vert tesc tese geom frag")
_WITH_OUTPUTS: Final = _WITH_INPUTS | stage_mask("mesh")


def storage_class(gathered: Qualifiers) -> i64:
    return codes.STORAGE_INPUT if gathered.storage == "in" else codes.STORAGE_OUTPUT


def size_source(cx: GlslContext, storage: i64, qualifiers_: i64) -> str:
    """What gives the size, if a variable must be an array over vertices or primitives."""
    stage = cx.stage
    if qualifiers_ & bits.PATCH or stage == stages.VERTEX:
        return ""
    if storage == codes.STORAGE_INPUT:
        if stage == stages.FRAGMENT:
            return FRAGMENT_VERTICES if qualifiers_ & bits.PER_VERTEX else ""
        return INPUT_VERTICES if stage == stages.GEOMETRY else PATCH_VERTICES
    if stage == stages.MESH:
        return "max_primitives" if qualifiers_ & bits.PER_PRIMITIVE else "max_vertices"
    return "vertices" if stage == stages.TESS_CONTROL else ""


def allowed_bits(cx: GlslContext, storage: i64) -> i64:
    """The qualifiers that an input or an output of this stage may have."""
    is_input = storage == codes.STORAGE_INPUT
    allowed: i64 = bits.PRECISE | (bits.NON_UNIFORM if is_input else bits.INVARIANT)
    if cx.stage == (stages.VERTEX if is_input else stages.FRAGMENT):
        return allowed
    allowed |= OF_VARYINGS & ~bits.PATCH & ~bits.INVARIANT | SMOOTH
    if is_input == (cx.stage == stages.TESS_EVALUATION):
        allowed |= bits.PATCH
    return allowed | (bits.INVARIANT if cx.version < 420 and not cx.is_es else 0)


def allowed_layouts(cx: GlslContext, storage: i64) -> i64:
    kinds: i64 = layouts.LOCATION | layouts.COMPONENT
    if storage == codes.STORAGE_OUTPUT:
        kinds |= layouts.INDEX | layouts.XFB_BUFFER | layouts.XFB_OFFSET | layouts.STREAM
    return kinds


def variable(
    cx: GlslContext, gathered: Qualifiers, type_: Type, name: str, at: i64
) -> MemoryPlace | None:
    storage = storage_class(gathered)
    subject = "this stage's input" if storage == codes.STORAGE_INPUT else "this stage's output"
    qualifiers.allow(cx, gathered, allowed_bits(cx, storage), allowed_layouts(cx, storage), subject)
    fault = _unfit_type(cx, storage, type_)
    if fault:
        cx.report.error(at, f"{subject} cannot be {fault}")
    check_content(cx, storage, gathered.bits, type_, at)
    place = declare(cx, gathered, type_, name, at)
    if place is not None and isinstance(place.root, Global):
        annotations = place.root.annotations
        annotations.qualifiers |= gathered.bits & OF_VARYINGS
        set_place(cx, gathered, annotations, type_, at)
        feedback.capture_variable(cx, gathered, place.root)
    return place


def _unfit_type(cx: GlslContext, storage: i64, type_: Type) -> str:
    inner = without_arrays(type_)
    is_input = storage == codes.STORAGE_INPUT
    if cx.stage == (stages.VERTEX if is_input else stages.FRAGMENT):
        if inner.kind == STRUCT:
            return "a struct"
        if not is_input and (inner.kind == MATRIX or inner.traits & HAS_64_BIT):
            return f"'{cx.spell(inner)}'"
        if cx.is_es and type_.kind == ARRAY and (is_input or type_.element.kind == ARRAY):
            return f"'{cx.spell(type_)}' in ESSL"
    elif cx.is_es and cx.stage in (stages.VERTEX, stages.FRAGMENT) and type_.depth > 1:
        return "arrays or structs inside one another in ESSL"
    return ""


def check_content(cx: GlslContext, storage: i64, qualifiers_: i64, type_: Type, at: i64) -> None:
    """The rules for a variable and for a block's member alike."""
    if type_.traits & HAS_BOOL:
        cx.report.error(at, "an input or output cannot hold a 'bool'")
    elif type_.traits & HAS_REFERENCE:
        cx.report.error(at, "an input or output cannot hold a buffer reference: pass a 'uvec2'")
    elif storage == codes.STORAGE_INPUT and cx.stage == stages.FRAGMENT:
        if must_be_flat(type_) and not qualifiers_ & (bits.FLAT | bits.PER_VERTEX):
            cx.report.error(at, f"a fragment input of type '{cx.spell(type_)}' must be 'flat'")
    elif qualifiers_ & bits.PATCH and qualifiers_ & (INTERPOLATION | SMOOTH):
        cx.report.error(at, "what is 'patch' is not interpolated")


def declare(
    cx: GlslContext, gathered: Qualifiers, type_: Type, name: str, at: i64
) -> MemoryPlace | None:
    """The variable of an input, an output or a block of them."""
    storage = storage_class(gathered)
    is_input = storage == codes.STORAGE_INPUT
    if not cx.stage_bit & (_WITH_INPUTS if is_input else _WITH_OUTPUTS):
        cx.report.error(at, f"the {cx.stage} stage cannot declare '{gathered.storage}' variables")
        return None
    source = size_source(cx, storage, gathered.bits)
    if source and type_.kind != ARRAY:
        cx.report.error(at, f"'{name or cx.spell(type_)}' must be an array in the {cx.stage} stage")
        return None
    declared = cx.module.add_global(name, type_, storage, at)
    cx.entry.interface.append(declared)
    cx.varyings.append((declared, source != ""))
    if gathered.bits & bits.NON_UNIFORM:
        declared.flags |= bits.NON_UNIFORM
        cx.build.note(USES_NON_UNIFORM)
    place = at_pointer(declared, cx.access_to(storage) | gathered.bits & bits.PATCH)
    if source:
        size_by_stage(cx, place, source, at)
    elif arrays.is_unsized(type_):
        if cx.is_es:
            cx.report.error(at, f"the array '{name}' needs a size")
        arrays.await_size(cx, place, at)
    return place


def size_by_stage(cx: GlslContext, place: MemoryPlace, source: str, at: i64) -> None:
    count = cx.layout.numbers.get(source)
    type_ = place.type
    if count is None:
        arrays.await_size(cx, place, at, source)
    elif type_.count == 0:
        arrays.resize(cx, place, cx.module.array(type_.element, max(count, 1)), at)
    elif type_.count > count or (type_.count < count and source != FRAGMENT_VERTICES):
        cx.report.error(at, f"this array must have {count} elements ({source}), not {type_.count}")


def set_place(
    cx: GlslContext, gathered: Qualifiers, annotations: Annotations, type_: Type, at: i64
) -> None:
    annotations.location = gathered.number("location")
    if not gathered.layout_kinds & (layouts.COMPONENT | layouts.INDEX):
        return
    annotations.component = component = gathered.number("component")
    annotations.index = gathered.number("index")
    inner = without_arrays(type_)
    if annotations.location == UNSET:
        cx.report.error(at, "'component' and 'index' need a 'location'")
    elif annotations.index > 1:
        cx.report.error(at, "'index' must be 0 or 1")
    elif component != UNSET and inner.kind > VECTOR:
        cx.report.error(at, f"'{cx.spell(inner)}' cannot have a 'component'")
    elif component != UNSET and (
        component + component_count(inner) > 4 or (inner.width == 64 and component % 2)
    ):
        cx.report.error(at, f"'{cx.spell(inner)}' does not fit at component {component}")


def assign_locations(cx: GlslContext) -> None:
    """Check the locations that are given, and then choose the others, in order."""
    inputs, outputs = Locations(), Locations()
    unplaced: list[tuple[Global, Type]] = []
    for declared, is_arrayed in cx.varyings:
        type_ = declared.type.element.element if is_arrayed else declared.type.element
        block = without_arrays(type_)
        side = inputs if declared.storage == codes.STORAGE_INPUT else outputs
        if (
            isinstance(block, Struct)
            and block.is_block
            and block.members[0].annotate().location != UNSET
        ):
            for member in block.members:
                _claim(cx, side, member.type, member.annotate(), member.at)
        elif declared.annotations.location != UNSET:
            _claim(cx, side, type_, declared.annotations, declared.at)
        else:
            unplaced.append((declared, type_))
    for declared, type_ in unplaced:
        if not cx.options.auto_locations:
            advice = "add 'layout(location = N)', or ask for automatic locations"
            cx.report.error(declared.at, f"this variable has no location: {advice}")
        side = inputs if declared.storage == codes.STORAGE_INPUT else outputs
        declared.annotations.location = side.first_free(location_count(type_))
        _claim(cx, side, type_, declared.annotations, declared.at)


def _claim(
    cx: GlslContext, side: Locations, type_: Type, annotations: Annotations, at: i64
) -> None:
    fault = side.claim(type_, annotations)
    if fault:
        cx.report.error(at, fault)


def make_invariant(declared: Global) -> None:
    block = without_arrays(declared.type.element)
    if isinstance(block, Struct) and block.is_block:
        for member in block.members:
            member.annotate().qualifiers |= bits.INVARIANT
    else:
        declared.annotations.qualifiers |= bits.INVARIANT
