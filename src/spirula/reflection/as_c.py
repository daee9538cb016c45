"""Each buffer as a padded C struct, with assertions that the C compiler agrees on its offsets."""

import re
from dataclasses import replace
from typing import NamedTuple

from spirula.reflection.datatypes import (
    Array,
    DataType,
    Member,
    Numeric,
    Opaque,
    Struct,
    extent,
    layout_name,
    open_tail,
    scalar_size,
)
from spirula.reflection.model import Reflection, Resource
from spirula.source.guard import COMPILING
from spirula.version import VERSION

_PREAMBLE = f"""\
// Written by Spirula {VERSION}.
#pragma once
#include <assert.h>
#include <stddef.h>
#include <stdint.h>
"""
_MOST_UNDERSCORES = 8
"""Names that clash grow by an underscore, and past so many by a number."""
_C_SCALARS = {"bool": "uint32_t", "float16": "uint16_t", "float32": "float", "float64": "double"}
# The words of C and C++, and the macros of the headers above and of common compilers.
_RESERVED = re.compile(
    """
    alignas|alignof|and|and_eq|asm|assert|auto|bitand|bitor|bool|break|case|catch|char|class|
    co_await|co_return|co_yield|compl|concept|const|const_cast|consteval|constexpr|constinit|
    continue|decltype|default|delete|do|double|dynamic_cast|else|enum|explicit|export|extern|
    false|float|for|friend|goto|i386|if|inline|int|linux|long|mutable|namespace|new|noexcept|not|
    not_eq|NULL|nullptr|offsetof|operator|or|or_eq|private|protected|public|register|
    reinterpret_cast|requires|restrict|return|short|signed|sizeof|static|static_assert|
    static_cast|std|struct|switch|template|this|thread_local|throw|true|try|typedef|typeid|
    typename|typeof|typeof_unqual|union|unix|unsigned|using|virtual|void|volatile|while|xor|xor_eq|
    (u?int|char|wchar|size|ptrdiff|max_align|nullptr)[a-z_0-9]*_t|
    (U?INT|SIZE|PTRDIFF|WCHAR|WINT|SIG_ATOMIC)[A-Z_0-9]*_(MIN|MAX|WIDTH)
    """,
    re.VERBOSE,
)


class _Declarator(NamedTuple):
    """`base name[dimensions]`, with the size and the alignment that C gives it."""

    base: str
    dimensions: str
    size: int
    alignment: int

    def repeated(self, count: int | None) -> "_Declarator":
        dimensions = f"[{count or ''}]{self.dimensions}"
        return self._replace(dimensions=dimensions, size=self.size * (count or 0))


def to_c_header(reflection: Reflection) -> str:
    header = _Header()
    with COMPILING:  # Types may nest deeply.
        for resource in reflection.resources + reflection.push_constants:
            header.add(resource)
    return "\n".join([_PREAMBLE, *header.definitions])


def _legal_name(name: str, taken: set[str]) -> str:
    name = re.sub(r"\W", "_", name, flags=re.ASCII)
    if re.match(r"$|\d|_[A-Z_]", name):
        name = f"m{name}"
    while name in taken or _RESERVED.fullmatch(name):
        name += str(len(taken)) if name.endswith("_" * _MOST_UNDERSCORES) else "_"
    taken.add(name)
    return name


class _Header:
    def __init__(self) -> None:
        self.definitions: list[str] = []
        self._names: set[str] = set()
        self._structs: dict[tuple[Struct, int], _Declarator] = {}

    def add(self, resource: Resource) -> None:
        type_, tail = resource.type, open_tail(resource.type)
        if isinstance(type_, Opaque):
            return
        if tail and tail[1].length is None and tail[0] == 0:
            # C has no struct of only an open array, so this one stands for an element.
            type_, size = tail[1].element, tail[1].stride
        else:
            size = resource.size
        if not isinstance(type_, Struct):
            type_ = Struct(resource.name, (Member("value", 0, type_),))
        self._struct(type_, size)

    def _declarator(self, type_: DataType, room: int = 0) -> _Declarator:
        """`room` is the size to pad it to, as an array's element."""
        if isinstance(type_, Struct):
            return self._struct(type_, room or extent(type_))
        if isinstance(type_, Array):
            plain = self._declarator(type_.element, type_.stride).repeated(type_.length)
        else:
            assert isinstance(type_, Numeric)
            plain = _numbers(type_, room)
        if plain.size >= room:
            return plain
        return self._struct(Struct(f"{type_.name}_padded", (Member("value", 0, type_),)), room)

    def _struct(self, struct: Struct, size: int) -> _Declarator:
        if (struct, size) not in self._structs:
            self._structs[struct, size] = self._define(struct, size)
        return self._structs[struct, size]

    def _define(self, struct: Struct, size: int) -> _Declarator:
        name = _legal_name(struct.name, self._names)
        members = [
            each for each in _in_memory_order(struct) if extent(each.type) or open_tail(each.type)
        ]
        ends = [member.offset for member in members[1:]] + [size]
        lines, assertions, taken = [], [], {name}
        reached, alignment = 0, 1
        for member, end in zip(members, ends, strict=False):
            if member.offset > reached:
                lines.append(_padding(reached, member.offset, taken))
            field, declarator = _legal_name(member.name, taken), self._fitted(member, end)
            remark = re.sub(r"[^\w\[\], ]", "_", layout_name(member.type), flags=re.ASCII)
            lines.append(f"    {declarator.base} {field}{declarator.dimensions}; // {remark}")
            assertions.append(_assertion(f"offsetof({name}, {field})", member.offset))
            reached, alignment = (
                member.offset + declarator.size,
                max(alignment, declarator.alignment),
            )
        size = max(size, 1)
        if size > reached:
            lines.append(_padding(reached, size, taken))
        size = -(-max(size, reached) // alignment) * alignment
        assertions.append(_assertion(f"sizeof({name})", size))
        self.definitions.append(
            "\n".join([f"typedef struct {name} {{", *lines, f"}} {name};", *assertions, ""])
        )
        return _Declarator(f"struct {name}", "", size, alignment)

    def _fitted(self, member: Member, end: int) -> _Declarator:
        """Where the next member lies in this one's last padding, this one becomes a flat array."""
        declarator = self._declarator(member.type)
        if member.offset + declarator.size <= end:
            return declarator
        leaf = member.type
        while isinstance(leaf, Array):
            leaf = leaf.element
        unit = _numbers(Numeric(leaf.scalar if isinstance(leaf, Numeric) else "uint8"), 0)
        return unit.repeated(extent(member.type) // unit.size)


def _in_memory_order(struct: Struct) -> list[Member]:
    """A struct that ends in an open array cannot be a member in C, so its members stand in."""
    members: list[Member] = []
    for member in sorted(struct.members, key=lambda member: member.offset):
        if isinstance(member.type, Struct) and open_tail(member.type):
            inner = _in_memory_order(member.type)
            members += [replace(each, offset=member.offset + each.offset) for each in inner]
        else:
            members.append(member)
    return members


def _numbers(type_: Numeric, room: int) -> _Declarator:
    """A matrix is written in the order of its memory, and vectors grow to fill their room."""
    size = scalar_size(type_.scalar)
    scalar = _Declarator(_C_SCALARS.get(type_.scalar, f"{type_.scalar}_t"), "", size, size)
    if len(type_.shape) == 2:
        lines = type_.shape[1 if type_.row_major else 0]
        return scalar.repeated(max(type_.strides) // size).repeated(lines)
    return scalar.repeated(max(type_.shape[0], room // size)) if type_.shape else scalar


def _padding(start: int, end: int, taken: set[str]) -> str:
    return f"    uint8_t {_legal_name(f'_padding{start}', taken)}[{end - start}];"


def _assertion(expression: str, value: int) -> str:
    return f'static_assert({expression} == {value}, "the shader has another layout");'
