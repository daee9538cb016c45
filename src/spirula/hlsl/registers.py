"""Matrices in constant buffers that SPIR-V cannot lay out as Direct3D does.

It has a `float1x3` as a vector, though Direct3D gives each column a register; and an `int2x3` as an
array of rows, though its columns lie together. Such a buffer holds a twin type with arrays of what
does lie together, which a view hides.
"""

from __future__ import annotations

from typing import final

from spirula.front import places
from spirula.hlsl.context import Checker
from spirula.hlsl.places import Compound, Indexed, block_of
from spirula.hlsl.types import Buffer
from spirula.ir import types as ir
from spirula.ir.annotations import READ_ONLY
from spirula.ir.builder import Builder
from spirula.ir.types import Member, Struct, Type
from spirula.ir.values import POISONED, Value


def stored_type(cx: Checker, type_: Type, is_column_major: bool = True) -> Type:
    if not type_.traits & ir.HAS_MATRIX or cx.is_glslang:
        return type_
    if type_.kind == ir.MATRIX:
        return _stored_matrix(cx, type_, is_column_major)
    if not isinstance(type_, Struct):
        element = stored_type(cx, type_.element, is_column_major)
        return type_ if element is type_.element else cx.module.array(element, type_.count)
    twin = cx.made_types.get(("registers", type_))
    if twin is None:
        members = [stored_member(cx, member) for member in type_.members]
        twin = type_ if members == type_.members else Struct(type_.name, members, type_.at)
        cx.made_types["registers", type_] = twin
    return twin


def _stored_matrix(cx: Checker, matrix: Type, is_column_major: bool) -> Type:
    rows, columns = matrix.count, matrix.element.count
    if matrix.traits & ir.HAS_COLLAPSED:
        registers = columns if is_column_major else rows
        is_spread = registers > 1 and cx.options.layout == "dx"
        return cx.module.array(matrix.scalar, registers) if is_spread else matrix
    if matrix.family != ir.FLOAT and is_column_major:
        return cx.module.array(matrix.shapes[rows], columns)
    return matrix


def stored_member(cx: Checker, member: Member) -> Member:
    stored = stored_type(cx, member.type, member.row_major is not False)
    if stored is member.type:
        return member
    twin = Member(member.name, stored, member.at)
    twin.offset = member.offset
    return twin


def view(build: Builder, stored: Value, type_: Type) -> Value:
    """A place of a stored type, as one of the source's."""
    if stored.type is type_:
        return stored
    if type_.kind == ir.ARRAY:
        return _ArrayView(type_, stored)
    parts = [places.member(build, stored, index) for index in range(stored.type.count)]
    if type_.kind == ir.STRUCT:
        parts = [view(build, part, type_.part(index)) for index, part in enumerate(parts)]
    elif type_.count == 1:
        parts = [Compound(type_.element, parts, READ_ONLY)]
    elif type_.element.count == 1:
        parts = [Compound(type_.element, [part], READ_ONLY) for part in parts]
    else:
        rows = [[places.member(build, part, row) for part in parts] for row in range(type_.count)]
        parts = [Compound(type_.element, row, READ_ONLY) for row in rows]
    return Compound(type_, parts, READ_ONLY)


def constants_of(build: Builder, buffer: Value) -> Value:
    """The struct in a `ConstantBuffer` or a `TextureBuffer`."""
    type_ = buffer.type
    assert isinstance(type_, Buffer)
    return view(build, block_of(build, buffer), type_.content)


@final
class _ArrayView(Indexed):
    def __init__(self, type_: Type, stored: Value) -> None:
        super().__init__(type_, POISONED, READ_ONLY)
        self._stored = stored

    def element(self, build: Builder, index: Value) -> Value:
        return view(build, places.element(build, self._stored, index), self.type.element)
