"""Declarations of structures."""

from __future__ import annotations

from typing import Final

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
from spirula.wgsl.syntax.tree import Attribute, Field, Struct, find
from spirula.wgsl.types import NOT_FIXED, NOT_PLAIN

_BOTH_SOURCES: Final = 0b11
"""The slots of location 0."""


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
    record = Record(node.name, members, ports, node.at)
    for position in range(record.count):
        member = members[position]
        if (first := record.find(member.name)) != position:
            error = cx.report.error(member.at, f"there are two members '{member.name}'")
            error.note(members[first].at, "the first is here")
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


def _read_layout(cx: Checker, member: Member, attributes: Attribute) -> None:
    layouts = cx.module.layouts(WGSL_LAYOUT)
    if (given := find(attributes, "align")) is not None:
        alignment, least = number(cx, given, "align", 1), layouts.of(member.type).alignment
        if alignment & (alignment - 1):
            cx.report.error(given.at, "'@align' must be a power of 2")
        elif alignment < least:
            cx.mismatch(given.at, f"'@align' must be at least {least} for {{}}", member.type)
        else:
            member.alignment = alignment
            cx.has_padding = True
    if (given := find(attributes, "size")) is not None:
        size, least = number(cx, given, "size", 1), layouts.of(member.type).size
        if member.type.traits & HAS_RUNTIME_ARRAY:
            cx.report.error(given.at, "'@size' does not apply to a runtime-sized array")
        elif size < least:
            cx.mismatch(given.at, f"'@size' must be at least {least} for {{}}", member.type)
        else:
            member.size = size
            cx.has_padding = True


def _check_locations(cx: Checker, record: Record) -> None:
    taken = 0
    blended: list[Member] = []
    for position in range(record.count):
        port = record.ports[position]
        if port is not None and port.location != UNSET:
            if taken & port.slot():
                cx.report.error(port.at, f"location {port.location} is already in use")
            taken |= port.slot()
            if port.blend_source != UNSET:
                blended.append(record.members[position])
    if not blended:
        return
    if len(blended) != 2 or taken != _BOTH_SOURCES:
        text = "the locations must be just '@location(0) @blend_src(0)' and '@blend_src(1)' there"
        cx.report.error(blended[-1].at, text)
    elif blended[0].type is not blended[1].type:
        text = "both sources of blending must have one type, not {} and {}"
        cx.mismatch(blended[1].at, text, blended[0].type, blended[1].type)
