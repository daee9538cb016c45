"""Where the parts of a type lie in a buffer: one function of type, rule and majorness."""

from __future__ import annotations

from typing import Final, final

from mypy_extensions import i64

from spirula.ir.annotations import UNSET
from spirula.ir.types import (
    ARRAY,
    ATOMIC,
    FLOAT,
    HAS_COLLAPSED,
    HAS_MATRIX,
    MATRIX,
    REFERENCE,
    VECTOR,
    Struct,
    Type,
)

_REGISTER: Final = 16
_TOO_LARGE: Final = 1 << 40
"""Sizes stop growing here, far past the limit that front ends report, so that none overflows."""


@final
class Rule:
    def __init__(
        self,
        name: str,
        *,
        aligned_vectors: bool,
        whole_registers: bool = False,
        relaxed: bool = False,
        padded_tail: bool = True,
    ) -> None:
        self.name = name
        self.aligned_vectors = aligned_vectors
        """A vector is aligned to its size (of three, as of four), not to its scalar."""
        self.whole_registers = whole_registers
        """Arrays, structs and the columns of matrices start at multiples of 16."""
        self.relaxed = relaxed
        """A vector member needs only its scalar's alignment, but straddles no multiple of 16."""
        self.padded_tail = padded_tail
        """Nothing is packed into the padding that ends an array, a struct or a matrix."""


STD140: Final = Rule("std140", aligned_vectors=True, whole_registers=True)
STD430: Final = Rule("std430", aligned_vectors=True)
SCALAR_LAYOUT: Final = Rule("scalar", aligned_vectors=False, padded_tail=False)
WGSL_LAYOUT: Final = Rule("wgsl", aligned_vectors=True)
RELAXED_STD140: Final = Rule(
    "relaxed std140", aligned_vectors=True, whole_registers=True, relaxed=True
)
RELAXED_STD430: Final = Rule("relaxed std430", aligned_vectors=True, relaxed=True)
DIRECT3D_CONSTANTS: Final = Rule(
    "Direct3D constant buffer",
    aligned_vectors=False,
    whole_registers=True,
    relaxed=True,
    padded_tail=False,
)
DIRECT3D_STRUCTURED: Final = Rule("Direct3D structured buffer", aligned_vectors=False)

_NO_PARTS: Final[list[Layout]] = []
_NO_OFFSETS: Final[list[int]] = []


@final
class Layout:
    """A type in memory. `parts` has a struct's members, or the one element or column."""

    def __init__(self, type_: Type, size: i64, alignment: i64) -> None:
        self.type = type_
        self.size = size
        self.alignment = alignment
        self.stride: i64 = 0
        """Between elements; between a matrix's columns, or rows if it is `row_major`."""
        self.row_major = False
        self.parts = _NO_PARTS
        self.offsets = _NO_OFFSETS

    def part(self, index: i64) -> Layout:
        if isinstance(self.type, Struct):
            return self.parts[index]
        return self.parts[0] if self.parts else _scalar_layout(self.type.scalar)

    def offset_of(self, index: i64) -> i64:
        """Where a part starts. For other types than structs that is `index` equal steps."""
        if isinstance(self.type, Struct):
            return self.offsets[index]
        if self.stride == 0 or self.row_major:
            return index * (self.type.width // 8)
        return index * self.stride

    def first_overlap(self) -> i64:
        """The index of a struct member that starts inside another, or `UNSET`."""
        end: i64 = 0
        for offset, index in sorted([(at, index) for index, at in enumerate(self.offsets)]):
            if offset < end:
                return index
            end = offset + self.parts[index].size
        return UNSET


def round_up(size: i64, alignment: i64) -> i64:
    return (size + alignment - 1) // alignment * alignment


def straddles(offset: i64, size: i64) -> bool:
    """Whether a vector lies across a multiple of 16 that it need not cross."""
    if size > _REGISTER:
        return offset % _REGISTER != 0
    return offset // _REGISTER != (offset + size - 1) // _REGISTER


def is_vector_like(type_: Type) -> bool:
    """Whether SPIR-V has the type as a vector or a scalar, though it may be an HLSL matrix."""
    return type_.kind <= VECTOR or (type_.kind == MATRIX and type_.traits & HAS_COLLAPSED != 0)


def _scalar_layout(scalar: Type) -> Layout:
    return Layout(scalar, scalar.width // 8, scalar.width // 8)


@final
class Layouts:
    """The layouts of one module under one rule. Equal questions get the same object."""

    def __init__(self, rule: Rule) -> None:
        self.rule = rule
        self._column_major: dict[Type, Layout] = {}
        self._row_major: dict[Type, Layout] = {}

    def of(self, type_: Type, row_major: bool = False) -> Layout:
        row_major = row_major and type_.traits & HAS_MATRIX != 0
        known = self._row_major if row_major else self._column_major
        layout = known.get(type_)
        if layout is None:
            layout = known[type_] = self._lay_out(type_, row_major)
        return layout

    def _lay_out(self, type_: Type, row_major: bool) -> Layout:
        if is_vector_like(type_):
            return self._vector(type_)
        if isinstance(type_, Struct):
            return self._struct(type_, row_major)
        if type_.kind == MATRIX:
            # SPIR-V has only float matrices. The others are arrays of columns.
            return self._matrix(type_, row_major and type_.family == FLOAT)
        if type_.kind == ARRAY:
            return self._repeat(type_, self.of(type_.element, row_major), type_.count)
        if type_.kind == REFERENCE:
            return Layout(type_, 8, 8)
        return Layout(type_, 4, 4) if type_.kind == ATOMIC else Layout(type_, 0, 1)

    def _vector(self, type_: Type) -> Layout:
        count: i64 = type_.leaves
        scalar = type_.width // 8
        alignment = scalar * (4 if count == 3 else count) if self.rule.aligned_vectors else scalar
        layout = Layout(type_, scalar * count, alignment)
        if type_.kind == MATRIX:
            layout.parts = [self.of(type_.element)]
        return layout

    def _matrix(self, type_: Type, row_major: bool) -> Layout:
        if not row_major:
            return self._repeat(type_, self.of(type_.element), type_.count)
        layout = self._repeat(type_, self.of(type_.shapes[type_.count]), type_.element.count)
        column = Layout(type_.element, type_.element.count * layout.stride, type_.width // 8)
        column.stride = layout.stride
        layout.row_major = True
        layout.parts = [column]
        return layout

    def _repeat(self, type_: Type, element: Layout, count: i64) -> Layout:
        alignment = self._aggregate_alignment(element.alignment)
        stride = round_up(element.size, alignment)
        size = _TOO_LARGE if count and stride > _TOO_LARGE // count else stride * count
        if count and not self.rule.padded_tail:
            size -= stride - element.size
        layout = Layout(type_, size, alignment)
        layout.stride = stride
        layout.parts = [element]
        return layout

    def _struct(self, struct: Struct, row_major: bool) -> Layout:
        parts: list[Layout] = []
        offsets: list[int] = []
        alignment: i64 = 1
        cursor: i64 = 0
        size: i64 = 0
        for member in struct.members:
            part = self.of(member.type, row_major if member.row_major is None else member.row_major)
            offset = self.place(part, cursor) if member.offset == UNSET else member.offset
            if member.alignment:
                offset = round_up(cursor if member.offset == UNSET else offset, member.alignment)
                if self.rule is not WGSL_LAYOUT and member.offset == UNSET:
                    offset = self.place(part, offset)
            cursor = min(offset + (member.size or part.size), _TOO_LARGE)
            size = max(size, cursor)
            alignment = max(alignment, max(member.alignment, part.alignment))
            parts.append(part)
            offsets.append(offset)
        if parts:
            alignment = self._aggregate_alignment(alignment)
        layout = Layout(
            struct, round_up(size, alignment) if self.rule.padded_tail else size, alignment
        )
        layout.parts = parts
        layout.offsets = offsets
        return layout

    def place(self, part: Layout, cursor: i64) -> i64:
        """The first offset from `cursor` on at which a struct member may lie."""
        if self.rule.relaxed and is_vector_like(part.type):
            offset = round_up(cursor, part.type.width // 8)
            return round_up(offset, _REGISTER) if straddles(offset, part.size) else offset
        return round_up(cursor, part.alignment)

    def _aggregate_alignment(self, alignment: i64) -> i64:
        return round_up(alignment, _REGISTER) if self.rule.whole_registers else alignment
