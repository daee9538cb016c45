"""Compares two shaders' views of one buffer."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from spirula.reflection.datatypes import Array, DataType, Numeric, Struct, extent, layout_name


class Leaf(NamedTuple):
    path: str
    offset: int
    type: DataType

    def __str__(self) -> str:
        return f"'{self.path or '[]'}' ({layout_name(self.type)}) at byte {self.offset}"

    @property
    def end(self) -> float:
        is_open = isinstance(self.type, Array) and self.type.length is None
        return math.inf if is_open else self.offset + extent(self.type)


def leaves(type_: DataType, path: str = "", offset: int = 0) -> Iterator[Leaf]:
    if not isinstance(type_, Struct):
        yield Leaf(path, offset, type_)
        return
    for member in type_.members:
        yield from leaves(member.type, f"{path}.{member.name}".lstrip("."), offset + member.offset)


def layout_difference(here: DataType, there: DataType, same_language: bool) -> str | None:
    """A shader may leave out members, but those that both declare must be alike."""
    for ours, theirs in _counterparts(list(leaves(here)), list(leaves(there))):
        if ours.offset != theirs.offset or not _alike(ours.type, theirs.type, same_language):
            return f"{ours} here, and {theirs}"
    return None


def _counterparts(ours: list[Leaf], theirs: list[Leaf]) -> list[tuple[Leaf, Leaf]]:
    """The pairs that have one path or share bytes, in the order of their offsets."""
    by_path = {leaf.path: leaf for leaf in theirs}
    found = [(leaf, by_path[leaf.path]) for leaf in ours if leaf.path in by_path]
    # Each leaf meets the one of the other side that starts before it and reaches furthest.
    furthest: dict[bool, tuple[float, Leaf]] = {}
    sides = [(leaf, True) for leaf in ours] + [(leaf, False) for leaf in theirs]
    for leaf, is_ours in sorted(sides, key=lambda side: side[0].offset):
        end, other = furthest.get(not is_ours, (0, leaf))
        if leaf.offset < end and other.path != leaf.path:
            found.append((leaf, other) if is_ours else (other, leaf))
        if leaf.end > furthest.get(is_ours, (0, leaf))[0]:
            furthest[is_ours] = leaf.end, leaf
    return sorted(found, key=lambda pair: (pair[0].offset, pair[1].offset))


def _alike(here: DataType, there: DataType, same_language: bool) -> bool:
    if isinstance(here, Array) and isinstance(there, Array):
        lengths = {here.length, there.length} - {None}
        difference = layout_difference(here.element, there.element, same_language)
        return here.stride == there.stride and len(lengths) < 2 and difference is None
    if not (isinstance(here, Numeric) and isinstance(there, Numeric)):
        return False
    if here.scalar.replace("bool", "uint32") != there.scalar.replace("bool", "uint32"):
        return False
    # HLSL indexes a matrix by rows and the others by columns, so then only the memory counts.
    axes = [list(zip(each.strides, each.shape, strict=True)) for each in (here, there)]
    return axes[0] == axes[1] if same_language else sorted(axes[0]) == sorted(axes[1])
