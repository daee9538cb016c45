"""Array types, and the arrays that get their size after they are declared."""

from __future__ import annotations

from typing import Final

from mypy_extensions import i64

from spirula.cfamily import tree as common
from spirula.cfamily.tree import Dimension
from spirula.front.places import MemoryPlace
from spirula.glsl.check.reading import member_of
from spirula.glsl.context import GlslContext, Unsized
from spirula.glsl.extensions import Needs
from spirula.ir.builder import storage_of
from spirula.ir.specialization import default_of, is_constant_in
from spirula.ir.types import ARRAY, POISON, SCALAR, VOID, Struct, Type, is_integer
from spirula.ir.values import AT_RUN_TIME, Constant

_ARRAYS_OF_ARRAYS: Final = Needs(430, 310, "GL_ARB_arrays_of_arrays")
_LONGEST: Final = 0x7FFF_FFFF


def with_dimensions(cx: GlslContext, type_: Type, dimensions: list[Dimension]) -> Type:
    for position in range(len(dimensions) - 1, -1, -1):
        type_ = array_of(cx, type_, dimensions[position].size, dimensions[position].at)
    return type_


def array_of(cx: GlslContext, element: Type, size: common.Expression | None, at: i64) -> Type:
    length = None if size is None else cx.value(size)
    if element is POISON or (length is not None and length.type is POISON):
        return POISON
    if element is VOID:
        return cx.fail(at, "there are no arrays of 'void'").type
    if element.kind == ARRAY:
        cx.require(_ARRAYS_OF_ARRAYS, at, "an array of arrays")
    if length is None:
        return cx.module.array(element, 0)
    if length.known == AT_RUN_TIME or length.type.kind != SCALAR or not is_integer(length.type):
        return cx.fail(at, "an array's size must be a constant integer").type
    default = default_of(length)
    count = 1 if default is None else default.integer
    if isinstance(length, Constant):
        if not 0 < count <= _LONGEST:
            return cx.fail(at, f"an array's size must be from 1 to {_LONGEST}, not {count}").type
        array = cx.module.array(element, count)
    elif is_constant_in(length, cx.options.target.spirv):
        array = cx.module.array(element, min(max(count, 1), _LONGEST), length)
    else:
        return cx.fail(at, "SPIR-V cannot work out this size from specialization constants").type
    return array if cx.within_limits(array, at) else POISON


def has_unsized_element(type_: Type) -> bool:
    """Whether any dimension but the outermost lacks a size."""
    while type_.kind == ARRAY:
        type_ = type_.element
        if type_.kind == ARRAY and type_.count == 0:
            return True
    return False


def is_unsized(type_: Type) -> bool:
    return type_.kind == ARRAY and type_.count == 0


def await_size(cx: GlslContext, place: MemoryPlace, at: i64, source: str = "") -> None:
    """Remember an array whose size its indices decide, or the layout entry `source`."""
    cx.unsized[_owner(place)] = Unsized(at, place, source)


def resize(cx: GlslContext, place: MemoryPlace, type_: Type, at: i64) -> None:
    """Give a variable or a member that awaits its size an array type that has one."""
    unsized = cx.unsized.pop(_owner(place), None)
    if unsized is not None and unsized.least > type_.count:
        cx.report.error(
            at, f"the size {type_.count} is too small for the index {unsized.least - 1}"
        )
    place.type = type_
    member = member_of(place)
    parent = place.parent
    if member is not None and parent is not None and isinstance(parent.type, Struct):
        member.type = type_
        parent.type.settle()
    else:
        place.root.type = type_.pointer(storage_of(place.root))
    cx.within_limits(type_, at)


def size_from_layout(cx: GlslContext, source: str, at: i64) -> None:
    """A layout entry that sizes stage arrays has just become known."""
    count = cx.layout.numbers[source]
    for unsized in list(cx.unsized.values()):
        if unsized.source == source:
            type_ = unsized.place.type
            if type_.count in (0, count):
                resize(cx, unsized.place, cx.module.array(type_.element, max(count, 1)), at)
            else:
                error = cx.report.error(at, f"this makes the stage's arrays {count} long")
                error.note(unsized.at, f"but this one is {type_.count} long")


def settle_sizes(cx: GlslContext) -> None:
    """At the end, an array that still has no size is as long as its constant indices need."""
    for unsized in list(cx.unsized.values()):
        type_ = unsized.place.type
        if type_.count == 0 and not unsized.is_runtime_sized:
            resize(
                cx,
                unsized.place,
                cx.module.array(type_.element, min(unsized.least, _LONGEST)),
                unsized.at,
            )


def _owner(place: MemoryPlace) -> object:
    return place.root if place.parent is None else member_of(place)


def unsized_record(cx: GlslContext, place: MemoryPlace) -> Unsized | None:
    return cx.unsized.get(_owner(place))
