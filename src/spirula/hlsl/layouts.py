"""Which rule lays out which buffer, and the offsets that the source sets itself."""

from __future__ import annotations

from typing import Final

from spirula.hlsl.context import Checker
from spirula.ir import layout as rules
from spirula.ir.annotations import UNSET
from spirula.ir.layout import Layout, Layouts, is_vector_like, straddles
from spirula.ir.types import ARRAY, HAS_POISON, Struct
from spirula.source import limits

UNIFORM: Final = 0
TEXTURE: Final = 1
STORAGE: Final = 2
"""Push constants and shader records too."""
STRICT_UNIFORM: Final = 3
"""glslang packs loose constants less tightly than a `cbuffer`."""

_RULES: Final = {
    "": [rules.RELAXED_STD140, rules.RELAXED_STD430, rules.RELAXED_STD430],
    "gl": [rules.STD140, rules.STD430, rules.STD430],
    "dx": [rules.DIRECT3D_CONSTANTS, rules.DIRECT3D_CONSTANTS, rules.DIRECT3D_STRUCTURED],
    "scalar": [rules.SCALAR_LAYOUT, rules.SCALAR_LAYOUT, rules.SCALAR_LAYOUT],
}


def layouts_for(cx: Checker, use: int) -> Layouts:
    if use == STRICT_UNIFORM:
        return cx.module.layouts(_RULES[cx.options.layout or "gl"][UNIFORM])
    return cx.module.layouts(_RULES[cx.options.layout or ""][use])


def lay_out(cx: Checker, block: Struct, use: int, at: int) -> Layout:
    layouts = layouts_for(cx, use)
    layout = layouts.of(block)
    if layout.size > limits.TYPE_BYTES:
        cx.report.error(at, "this buffer is too large: the limit is 4 GiB")
    elif cx.sets_offsets and not block.traits & HAS_POISON:
        _check_offsets(cx, layouts, layout, set())
    return layout


def place_after_fixed(cx: Checker, block: Struct, use: int) -> None:
    """Where only some members of a buffer have offsets, the rest follow the last of those."""
    layouts = layouts_for(cx, use)
    parts = [layouts.of(member.type, bool(member.row_major)) for member in block.members]
    pairs = list(zip(block.members, parts, strict=True))
    end = max([0] + [member.offset + part.size for member, part in pairs if member.offset != UNSET])
    for member, part in pairs:
        if member.offset == UNSET:
            member.offset = layouts.place(part, end)
            end = member.offset + part.size


def _check_offsets(cx: Checker, layouts: Layouts, layout: Layout, seen: set[Layout]) -> None:
    while layout.type.kind == ARRAY:
        layout = layout.parts[0]
    struct = layout.type
    if not isinstance(struct, Struct) or layout in seen:
        return
    seen.add(layout)
    overlap = layout.first_overlap()
    if overlap != UNSET:
        member = struct.members[overlap]
        cx.report.error(member.at, f"'{member.name}' overlaps another member")
    for member, part in zip(struct.members, layout.parts, strict=True):
        if member.offset != UNSET and not _is_aligned(layouts, part, member.offset):
            cx.report.error(member.at, f"'{member.name}' cannot lie at offset {member.offset}")
        _check_offsets(cx, layouts, part, seen)


def _is_aligned(layouts: Layouts, part: Layout, offset: int) -> bool:
    is_strict = layouts.rule.aligned_vectors
    if is_vector_like(part.type):
        is_split = is_strict and straddles(offset, part.size)
        return offset % (part.type.width // 8) == 0 and not is_split
    return offset % (part.alignment if is_strict else min(part.alignment, 4)) == 0
