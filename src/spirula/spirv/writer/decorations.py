"""Turns the annotations of a variable or a member into decorations."""

from __future__ import annotations

from typing import Final

from mypy_extensions import i64

from spirula.ir import annotations as bits
from spirula.ir import codes
from spirula.ir.annotations import UNSET, Annotations
from spirula.spirv.writer import requirements
from spirula.spirv.writer.sections import WHOLE, Sections

_DECORATION_OF_QUALIFIER: Final = [
    (bits.FLAT, codes.DECORATION_FLAT),
    (bits.NO_PERSPECTIVE, codes.DECORATION_NO_PERSPECTIVE),
    (bits.CENTROID, codes.DECORATION_CENTROID),
    (bits.SAMPLE, codes.DECORATION_SAMPLE),
    (bits.PATCH, codes.DECORATION_PATCH),
    (bits.INVARIANT, codes.DECORATION_INVARIANT),
    (bits.PER_PRIMITIVE, codes.DECORATION_PER_PRIMITIVE_EXT),
    (bits.PER_VERTEX, codes.DECORATION_PER_VERTEX_KHR),
    (bits.READ_ONLY, codes.DECORATION_NON_WRITABLE),
    (bits.WRITE_ONLY, codes.DECORATION_NON_READABLE),
    (bits.RESTRICT, codes.DECORATION_RESTRICT),
    (bits.VOLATILE, codes.DECORATION_VOLATILE),
    (bits.ANY_COHERENT | bits.VOLATILE, codes.DECORATION_COHERENT),
    (bits.RELAXED, codes.DECORATION_RELAXED_PRECISION),
]

PER_VERTEX_BUILTINS: Final = (
    codes.BUILTIN_POINT_SIZE,
    codes.BUILTIN_CLIP_DISTANCE,
    codes.BUILTIN_CULL_DISTANCE,
)
"""A block may hold these unused, so their capabilities wait for an access."""


def qualify(out: Sections, target: i64, qualifiers: i64, member: i64 = WHOLE) -> None:
    if out.module.vulkan_memory_model:
        # There each access says these for itself.
        qualifiers &= ~(bits.ANY_COHERENT | bits.VOLATILE)
    if qualifiers == 0:
        return
    for qualifier, code in _DECORATION_OF_QUALIFIER:
        if qualifiers & qualifier:
            out.decorate(target, code, UNSET, member)
            out.require(requirements.CAPABILITY_OF_DECORATION.get(code, 0))


def require_builtin(out: Sections, builtin: i64) -> None:
    out.require(requirements.builtin_capability(builtin, out.stage, out.version))


def place(out: Sections, target: i64, annotations: Annotations, member: i64 = WHOLE) -> None:
    """Everything but the qualifiers."""
    if annotations.builtin != UNSET:
        out.decorate(target, codes.DECORATION_BUILTIN, annotations.builtin, member)
        if member == WHOLE or annotations.builtin not in PER_VERTEX_BUILTINS:
            require_builtin(out, annotations.builtin)
    if annotations.location != UNSET:
        out.decorate(target, codes.DECORATION_LOCATION, annotations.location, member)
    if annotations.component != UNSET:
        out.decorate(target, codes.DECORATION_COMPONENT, annotations.component, member)
    if annotations.index != UNSET:
        out.decorate(target, codes.DECORATION_INDEX, annotations.index, member)
    if annotations.extra is not None:
        for extra in annotations.extra:
            if extra.text:
                out.decorate_text(target, extra.code, extra.text, member)
            else:
                out.decorate(target, extra.code, extra.number, member)
                out.require(requirements.CAPABILITY_OF_DECORATION.get(extra.code, 0))
