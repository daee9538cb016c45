"""Reflection as tables for a person to read."""

from collections.abc import Iterable, Iterator, Sequence

from spirula.reflection.datatypes import (
    Array,
    DataType,
    Member,
    Numeric,
    Opaque,
    Struct,
    extent,
    layout_name,
    scalar_size,
)
from spirula.reflection.linking import PipelineLayout
from spirula.reflection.model import EntryPoint, Reflection, Resource, Variable
from spirula.source.guard import COMPILING

_Row = Sequence[object]
_PADDING = "(padding)"
_WIDEST_COLUMN = 80
"""A longer cell pushes the rest of its own row aside."""


def reflection_text(reflection: Reflection) -> str:
    sections = [text for entry in reflection.entry_points for text in _entry_point(entry)]
    sections.append(_resources(reflection.resources))
    constants = [
        (each.id, each.name, each.type_name, "required" if each.required else each.default)
        for each in reflection.specialization_constants
    ]
    sections.append(_table("Specialization constants", "id name type default", constants))
    with COMPILING:  # Types may nest deeply.
        for resource in reflection.resources + reflection.push_constants:
            if not isinstance(resource.type, Opaque):
                sections.append(_byte_map(resource))
    return "\n".join(filter(None, sections))


def layout_text(layout: PipelineLayout) -> str:
    resources = [each for bindings in layout.sets.values() for each in bindings.values()]
    ranges = [(each.offset, each.size, ", ".join(each.stages)) for each in layout.push_constants]
    sections = [_resources(resources), _table("Push constants", "offset size stages", ranges)]
    return "\n".join(filter(None, sections))


def _entry_point(entry: EntryPoint) -> Iterator[str]:
    size = " x ".join(map(str, entry.workgroup_size or ()))
    yield (
        _printable(f"Entry point {entry.name}: {entry.stage}{size and f', workgroup {size}'}")
        + "\n"
    )
    for title, variables in (("Inputs", entry.inputs), ("Outputs", entry.outputs)):
        yield _table(title, "location name type builtin semantic", map(_variable, variables))


def _variable(variable: Variable) -> _Row:
    location = (
        f"{variable.location}.{variable.component}" if variable.component else variable.location
    )
    return location, variable.name, variable.type_name, variable.builtin, variable.semantic


def _resources(resources: Iterable[Resource]) -> str:
    rows = [
        (
            each.set,
            each.binding,
            each.name,
            each.kind,
            each.type_name,
            "any" if each.count is None else each.count,
            each.input_attachment_index,
            ", ".join(each.stages) or "unused",
        )
        for each in resources
    ]
    return _table("Resources", "set binding name kind type count attachment stages", rows)


def _byte_map(resource: Resource) -> str:
    type_ = resource.type
    members = type_.members if isinstance(type_, Struct) else (Member(resource.name, 0, type_),)
    title = f"{resource.name}: {resource.kind}, {resource.size} bytes"
    return _table(title, "offset size member type", _member_rows(members, 0, resource.size, ""))


def _member_rows(members: Sequence[Member], base: int, end: int, indent: str) -> Iterator[_Row]:
    reached = base
    for member in sorted(members, key=lambda member: member.offset):
        start = base + member.offset
        if start > reached:
            yield reached, start - reached, indent + _PADDING, None
        size = extent(member.type)
        yield start, size or "...", indent + member.name, layout_name(member.type)
        yield from _inner_rows(member.type, start, indent + "  ")
        reached = start + size
    if end > reached:
        yield reached, end - reached, indent + _PADDING, None


def _inner_rows(type_: DataType, start: int, indent: str) -> Iterator[_Row]:
    """The members of a struct or of an array's first element, and the gaps between elements."""
    if isinstance(type_, Struct):
        yield from _member_rows(type_.members, start, start, indent)
        return
    if isinstance(type_, Array):
        yield from _inner_rows(type_.element, start, indent)
        used, stride, part = extent(type_.element), type_.stride, "element"
    elif isinstance(type_, Numeric) and len(type_.shape) == 2:
        used = type_.shape[0 if type_.row_major else 1] * scalar_size(type_.scalar)
        stride, part = max(type_.strides), "row" if type_.row_major else "column"
    else:
        return
    if stride > used:
        yield start + used, stride - used, indent + _PADDING, f"after each {part}"


def _table(title: str, headings: str, rows: Iterable[_Row]) -> str:
    """Columns with nothing in them are left out, and so is a table with no rows."""
    cells = [["" if cell is None else _printable(str(cell)) for cell in row] for row in rows]
    columns = [each for each in zip(headings.split(), *cells, strict=True) if any(each[1:])]
    if not columns:
        return ""
    widths = [min(max(map(len, column)), _WIDEST_COLUMN) for column in columns]
    padded = [
        [cell.ljust(width) for cell in column]
        for column, width in zip(columns, widths, strict=True)
    ]
    lines = ["  " + "  ".join(row).rstrip() for row in zip(*padded, strict=True)]
    return "\n".join([_printable(title), *lines, ""])


def _printable(text: str) -> str:
    """A name in a module may hold anything, such as a terminal's commands."""
    return text if text.isprintable() else repr(text)[1:-1]
