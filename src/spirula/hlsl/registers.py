"""Matrices in buffers that SPIR-V cannot lay out as Direct3D does.

It has an `int2x3` as an array of rows, though its columns lie together; and a `float1x3` as a
vector, though a constant buffer gives each column a register. Such a buffer holds a twin type with
arrays of what does lie together, which a view hides.
"""

from __future__ import annotations

from typing import Final, final

from spirula.front import places
from spirula.front.places import Place
from spirula.hlsl import types
from spirula.hlsl.context import Checker
from spirula.hlsl.places import Compound, Indexed, block_of, like_arrays
from spirula.hlsl.types import Buffer
from spirula.ir import types as ir
from spirula.ir.annotations import READ_ONLY
from spirula.ir.builder import Builder
from spirula.ir.types import Member, Struct, Type
from spirula.ir.values import POISONED, Value

# Kinds of buffer.
PLAIN: Final = 0
CONSTANTS: Final = 1
BYTES: Final = 2
"""All its matrices lie one way, whatever their declarations say."""


def stored_type(cx: Checker, type_: Type, is_column_major: bool, kind: int) -> Type:
    if not type_.traits & ir.HAS_MATRIX:
        return type_
    if type_.kind == ir.MATRIX:
        return _stored_matrix(cx, type_, is_column_major, kind)
    if not isinstance(type_, Struct):
        inner = ir.without_arrays(type_)
        stored = stored_type(cx, inner, is_column_major, kind)
        return type_ if stored is inner else like_arrays(cx, type_, stored)
    twin = cx.made_types.get((kind, type_))
    if twin is None:
        members = [stored_member(cx, member, kind) for member in type_.members]
        twin = type_ if members == type_.members else Struct(type_.name, members, type_.at)
        cx.made_types[kind, type_] = twin
    return twin


def _stored_matrix(cx: Checker, matrix: Type, is_column_major: bool, kind: int) -> Type:
    rows, columns = matrix.count, matrix.element.count
    if matrix.traits & ir.HAS_COLLAPSED:
        registers = columns if is_column_major else rows
        is_spread = kind == CONSTANTS and registers > 1 and cx.options.layout == "dx"
        return cx.module.array(matrix.scalar, registers) if is_spread else matrix
    if matrix.family != ir.FLOAT and is_column_major:
        return cx.module.array(matrix.shapes[rows], columns)
    return matrix


def stored_member(cx: Checker, member: Member, kind: int) -> Member:
    is_column_major = member.row_major is not False
    if kind == BYTES:
        is_column_major = not cx.options.legacy_buffer_matrix_order
    stored = stored_type(cx, member.type, is_column_major, kind)
    if stored is member.type and member.row_major in (None, is_column_major):
        return member
    twin = Member(member.name, stored, member.at)
    twin.offset = member.offset
    return twin


def view(build: Builder, stored: Value, type_: Type) -> Value:
    """A place or a value of a stored type, as one of the source's."""
    if stored.type is type_:
        return stored
    qualifiers = stored.qualifiers if isinstance(stored, Place) else READ_ONLY
    if type_.kind == ir.STRUCT:
        parts = [places.member(build, stored, index) for index in range(type_.count)]
        parts = [view(build, part, type_.part(index)) for index, part in enumerate(parts)]
        return Compound(type_, parts, qualifiers)
    return _View(type_, stored, qualifiers)


def as_stored(build: Builder, value: Value, stored: Type) -> Value:
    """The reverse of `view`, for values."""
    if value.type is stored:
        return value
    copy = places.at_pointer(build.local("", stored))
    place = view(build, copy, value.type)
    assert isinstance(place, Place)
    place.store(build, value)
    return copy.load(build)


def contents(build: Builder, value: Value) -> Value:
    """A `ConstantBuffer` or a `TextureBuffer` stands for the struct that it holds."""
    type_ = value.type
    if isinstance(type_, Buffer) and type_.form == types.CONSTANTS:
        return view(build, block_of(build, value), type_.content)
    return value


def buffer_element(build: Builder, buffer: Value, index: Value) -> Value:
    type_ = buffer.type
    assert isinstance(type_, Buffer)
    elements = places.member(build, block_of(build, buffer), 0)
    return view(build, places.element(build, elements, index), type_.content)


@final
class _View(Indexed):
    """An array, or a matrix."""

    def __init__(self, type_: Type, stored: Value, qualifiers: int) -> None:
        super().__init__(type_, POISONED, qualifiers)
        self._stored = stored

    def element(self, build: Builder, index: Value) -> Value:
        type_, stored = self.type, self._stored
        if type_.kind == ir.ARRAY:
            return view(build, places.element(build, stored, index), type_.element)
        if type_.element.count == 1:
            parts = [places.element(build, stored, index)]
        else:
            parts = [places.member(build, stored, column) for column in range(stored.type.count)]
            if type_.count > 1:
                parts = [places.element(build, column, index) for column in parts]
        return Compound(type_.element, parts, self.qualifiers)
