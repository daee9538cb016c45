"""Declarations of structures."""

from __future__ import annotations

from spirula.ir.annotations import UNSET
from spirula.ir.layout import WGSL_LAYOUT
from spirula.ir.types import ARRAY, HAS_POISON, HAS_RUNTIME_ARRAY, POISON, Member, Type
from spirula.source import limits
from spirula.wgsl.check.attributes import number
from spirula.wgsl.check.context import Checker
from spirula.wgsl.check.entities import Port, Record
from spirula.wgsl.check.expressions import type_of
from spirula.wgsl.check.generators import is_within_limits
from spirula.wgsl.check.ports import read_port
from spirula.wgsl.syntax.tree import Attributes, Field, Struct
from spirula.wgsl.types import NOT_FIXED, NOT_PLAIN


def declare_struct(cx: Checker, node: Struct) -> Type:
    members: list[Member] = []
    ports: list[Port | None] = []
    has_ports = False
    for field in node.fields:
        member = Member(field.name.name, _member_type(cx, field, node), field.at)
        port = None
        if field.attributes is not None and not member.type.traits & HAS_POISON:
            _read_layout(cx, member, field.attributes)
            port = read_port(cx, field.attributes, member.type, field.at)
            has_ports = has_ports or port is not None
        members.append(member)
        ports.append(port)
    record = Record(node.name.name, members, ports, node.at)
    for position, member in enumerate(members):
        # `find` gives the last member of a name.
        if (last := record.find(member.name)) != position:
            error = cx.report.error(members[last].at, f"there are two members '{member.name}'")
            error.note(member.at, "the first is here")
    if has_ports:
        _check_locations(cx, record)
    if len(members) > limits.STRUCT_MEMBERS:
        cx.report.error(node.at, f"a structure can have at most {limits.STRUCT_MEMBERS} members")
    return record if is_within_limits(cx, record, node.at) else POISON


def _member_type(cx: Checker, field: Field, struct: Struct) -> Type:
    type_ = type_of(cx, field.type)
    if not type_.traits & (NOT_PLAIN | NOT_FIXED):
        return type_
    if type_.kind != ARRAY or not type_.traits & HAS_RUNTIME_ARRAY:
        return cx.mismatch(field.at, "a structure cannot hold {}", type_).type
    if field is not struct.fields[-1]:
        return cx.fail(field.at, "a runtime-sized array must be the last member").type
    return type_


def _read_layout(cx: Checker, member: Member, attributes: Attributes) -> None:
    alignment, size = number(cx, attributes, "align", 1), number(cx, attributes, "size", 1)
    if alignment == UNSET and size == UNSET:
        return
    natural = cx.module.layouts(WGSL_LAYOUT).of(member.type)
    if alignment != UNSET:
        at = attributes["align"].at
        if alignment & (alignment - 1):
            cx.report.error(at, "'@align' must be a power of 2")
        elif alignment < natural.alignment:
            cx.mismatch(at, f"'@align' must be at least {natural.alignment} for {{}}", member.type)
        else:
            member.alignment = alignment
    if size != UNSET:
        at = attributes["size"].at
        if member.type.traits & HAS_RUNTIME_ARRAY:
            cx.report.error(at, "'@size' does not apply to a runtime-sized array")
        elif size < natural.size:
            cx.mismatch(at, f"'@size' must be at least {natural.size} for {{}}", member.type)
        else:
            member.size = size


def _check_locations(cx: Checker, record: Record) -> None:
    located: dict[tuple[int, int], Type] = {}
    blended: Port | None = None
    for position, port in enumerate(record.ports):
        if port is not None and port.location != UNSET:
            key = int(port.location), int(port.blend_source)
            if key in located:
                cx.report.error(port.at, f"location {port.location} is already in use")
            located[key] = record.part(position)
            blended = port if port.blend_source != UNSET else blended
    if blended is None:
        return
    if sorted(located) != [(0, 0), (0, 1)]:
        text = "the locations must be just '@location(0) @blend_src(0)' and '@blend_src(1)' there"
        cx.report.error(blended.at, text)
    elif located[0, 0] is not located[0, 1]:
        text = "both sources of blending must have one type, not {} and {}"
        cx.mismatch(blended.at, text, located[0, 0], located[0, 1])
