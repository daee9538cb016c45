"""The types of a shader's data, with the places of their parts in memory.

Offsets and strides are 0 where the data has no layout, as in a stage's inputs and outputs.
"""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TypeAlias

# For each scalar: its size, GLSL's name for it, and the prefix of GLSL's vectors of it.
_SCALARS = {
    "bool": (4, "bool", "b"),
    "float16": (2, "float16_t", "f16"),
    "float32": (4, "float", ""),
    "float64": (8, "double", "d"),
    "int8": (1, "int8_t", "i8"),
    "int16": (2, "int16_t", "i16"),
    "int32": (4, "int", "i"),
    "int64": (8, "int64_t", "i64"),
    "uint8": (1, "uint8_t", "u8"),
    "uint16": (2, "uint16_t", "u16"),
    "uint32": (4, "uint", "u"),
    "uint64": (8, "uint64_t", "u64"),
}
SCALARS = _SCALARS.keys()


def scalar_size(scalar: str) -> int:
    return _SCALARS[scalar][0]


def vector_prefix(scalar: str) -> str:
    return _SCALARS[scalar][2]


@dataclass(frozen=True)
class Numeric:
    """A scalar, a vector or a matrix. `shape` and `strides` follow the shader's `m[i][j]`.

    `scalar` is NumPy's name for the components. A bool takes four bytes, and a buffer reference
    is a uint64.
    """

    scalar: str
    shape: tuple[int, ...] = ()
    strides: tuple[int, ...] = ()

    @property
    def name(self) -> str:
        """GLSL's name, whichever language the shader is in."""
        if not self.shape:
            return _SCALARS[self.scalar][1]
        first, last = self.shape[0], self.shape[-1]
        size = str(first) if first == last else f"{first}x{last}"
        return f"{vector_prefix(self.scalar)}{'vec' if len(self.shape) == 1 else 'mat'}{size}"

    @property
    def row_major(self) -> bool:
        """Whether the components of `m[i]` lie apart."""
        return len(self.shape) == 2 and self.strides[1] > self.strides[0]

    @property
    def size(self) -> int:
        extents = [count * stride for count, stride in zip(self.shape, self.strides, strict=True)]
        return max([scalar_size(self.scalar), *extents])


@dataclass(frozen=True)
class Array:
    element: DataType
    length: int | None
    """None where the buffer's size decides it."""
    stride: int = 0
    specializable: bool = field(default=False, compare=False)
    """Whether `length` is only the default, which a specialization constant may change."""

    @property
    def name(self) -> str:
        base, bracket, dimensions = self.element.name.partition("[")
        return f"{base}[{'' if self.length is None else self.length}]{bracket}{dimensions}"

    @property
    def size(self) -> int:
        return (self.length or 0) * self.stride


@dataclass(frozen=True)
class Member:
    name: str
    offset: int
    type: DataType


@dataclass(frozen=True)
class Struct:
    name: str
    members: tuple[Member, ...]

    @property
    def size(self) -> int:
        """Up to the end of the last member."""
        return max((member.offset + member.type.size for member in self.members), default=0)


@dataclass(frozen=True)
class Opaque:
    """An image, a sampler or an acceleration structure."""

    name: str
    size: int = 0


DataType: TypeAlias = Numeric | Array | Struct | Opaque


def vector(scalar: str, count: int) -> Numeric:
    return Numeric(scalar, (count,), (scalar_size(scalar),))


def matrix(scalar: str, columns: int, rows: int, stride: int, row_major: bool) -> Numeric:
    size = scalar_size(scalar)
    strides = (size, stride) if row_major else (stride or rows * size, size)
    return Numeric(scalar, (columns, rows), strides)


def struct(name: str, members: list[tuple[str, int, DataType]]) -> Struct:
    """From each member's name, offset and type. Members get names that tell them apart."""
    named: dict[str, Member] = {}
    for position, (label, offset, type_) in enumerate(members):
        label = label or f"_m{position}"
        while label in named:
            label += f"_{position}"
        named[label] = Member(label, offset, type_)
    # DXC calls the struct of `cbuffer Params` "type.Params".
    return Struct(name.removeprefix("type."), tuple(named.values()))


def open_tail(type_: DataType) -> tuple[int, Array] | None:
    """The offset and the type of the array at the end of a buffer, if its length can vary."""
    if isinstance(type_, Array) and (type_.length is None or type_.specializable):
        return 0, type_
    if isinstance(type_, Struct) and type_.members:
        last = max(reversed(type_.members), key=lambda member: member.offset)
        if tail := open_tail(last.type):
            return last.offset + tail[0], tail[1]
    return None


def alignment(type_: DataType) -> int:
    """The alignment of std430 and WGSL, or as much of it as the offsets bear out."""
    if isinstance(type_, Numeric):
        components = type_.shape[0 if type_.row_major else -1] if type_.shape else 1
        natural = scalar_size(type_.scalar) * (4 if components == 3 else components)
        return _borne_out(natural, max(type_.strides)) if len(type_.shape) == 2 else natural
    if isinstance(type_, Array):
        return _borne_out(alignment(type_.element), type_.stride)
    members = type_.members if isinstance(type_, Struct) else ()
    return max((_borne_out(alignment(each.type), each.offset) for each in members), default=1)


def _borne_out(wanted: int, offset: int) -> int:
    return min(wanted, offset & -offset) if offset else wanted


def extent(type_: DataType) -> int:
    """The bytes up to the last number. Some layouts put the next member right there."""
    if isinstance(type_, Numeric):
        steps = zip(type_.shape, type_.strides, strict=True)
        return sum((count - 1) * stride for count, stride in steps) + scalar_size(type_.scalar)
    if isinstance(type_, Array):
        return type_.size - type_.stride + extent(type_.element) if type_.length else 0
    members = type_.members if isinstance(type_, Struct) else ()
    return max((member.offset + extent(member.type) for member in members), default=0)


def layout_name(type_: DataType) -> str:
    """A type's name, with the strides that the name does not tell."""
    words = [type_.name]
    while isinstance(type_, Array):
        words.append(f"stride {type_.stride}")
        type_ = type_.element
    if isinstance(type_, Numeric) and len(type_.shape) == 2:
        words.append(f"{'row' if type_.row_major else 'column'} stride {max(type_.strides)}")
    return ", ".join(words)
