"""Direct3D gives each column of a column-major matrix a register, even if it holds one number.

SPIR-V has a `float1x3` as a vector, whose components are adjacent. So under Direct3D's rules a
constant buffer holds a twin type with arrays in place of such matrices, which a view hides.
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
    traits = type_.traits
    if cx.options.layout != "dx" or not traits & ir.HAS_COLLAPSED or not traits & ir.HAS_MATRIX:
        return type_
    if type_.kind == ir.MATRIX:
        registers = type_.element.count if is_column_major else type_.count
        return cx.module.array(type_.scalar, registers) if registers > 1 else type_
    if not isinstance(type_, Struct):
        return cx.module.array(stored_type(cx, type_.element, is_column_major), type_.count)
    twin = cx.made_types.get(("registers", type_))
    if twin is None:
        members = [stored_member(cx, member) for member in type_.members]
        twin = cx.made_types["registers", type_] = Struct(type_.name, members, type_.at)
    return twin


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
    else:
        parts = [Compound(type_.element, [part], READ_ONLY) for part in parts]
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
