"""Which layouts a target can describe. The buffers that have others go to `raw_buffers`."""

from __future__ import annotations

from typing import Final

from mypy_extensions import i64

from spirula.ir import codes
from spirula.ir.layout import Layout, is_vector_like
from spirula.ir.module import Module
from spirula.ir.types import ATOMIC, FLOAT, MATRIX, STRUCT
from spirula.ir.values import Global

_REGISTER: Final = 16
_UNFIT: Final = 0


def unfit_buffers(module: Module, for_wgpu: bool) -> list[Global]:
    return [
        variable
        for variable in module.globals
        if variable.layout is not None
        and variable.type.element.kind == STRUCT
        and (
            (
                variable.storage == codes.STORAGE_UNIFORM
                and not _fills_registers(variable.layout, set())
            )
            or (for_wgpu and _alignment_in_wgsl(variable.layout, {}) == _UNFIT)
        )
    ]


def _is_aggregate(layout: Layout) -> bool:
    return len(layout.parts) > 0 and not is_vector_like(layout.type)


def _fills_registers(layout: Layout, seen: set[Layout]) -> bool:
    """Vulkan's rule for uniforms: each array, struct and matrix column has 16 bytes to itself."""
    if not _is_aggregate(layout) or layout in seen:
        return True
    seen.add(layout)
    if layout.type.kind != STRUCT:
        return layout.stride % _REGISTER == 0 and _fills_registers(layout.parts[0], seen)
    follows_aggregate = False
    for index, part in enumerate(layout.parts):
        offset = layout.offsets[index]
        is_aggregate = _is_aggregate(part)
        if is_aggregate and (offset % _REGISTER != 0 or not _fills_registers(part, seen)):
            return False
        if follows_aggregate:
            end = layout.offsets[index - 1] + layout.parts[index - 1].size
            if offset // _REGISTER == (end - 1) // _REGISTER:
                return False
        follows_aggregate = is_aggregate
    return True


def _alignment_in_wgsl(layout: Layout, known: dict[Layout, int]) -> i64:
    """`_UNFIT` if WGSL, which is all that wgpu can express, has no type with this layout."""
    type_ = layout.type
    if is_vector_like(type_):
        return type_.width // 8 * (4 if type_.leaves == 3 else type_.leaves)
    if not layout.parts:
        return 4 if type_.kind == ATOMIC else layout.alignment
    if layout not in known:
        known[layout] = _aggregate_alignment(layout, known)
    return known[layout]


def _aggregate_alignment(layout: Layout, known: dict[Layout, int]) -> i64:
    type_ = layout.type
    if type_.kind != STRUCT:
        alignment = _alignment_in_wgsl(layout.parts[0], known)
        if alignment == _UNFIT or layout.row_major or layout.stride % alignment != 0:
            return _UNFIT
        is_matrix = type_.kind == MATRIX and type_.family == FLOAT
        return _UNFIT if is_matrix and layout.stride != alignment else alignment
    greatest: i64 = 1
    end: i64 = 0
    for index, part in enumerate(layout.parts):
        alignment, offset = _alignment_in_wgsl(part, known), layout.offsets[index]
        if alignment == _UNFIT or offset % alignment != 0 or offset < end:
            return _UNFIT
        greatest = max(greatest, alignment)
        end = offset + (part.size + alignment - 1) // alignment * alignment
        if is_vector_like(part.type):
            end = offset + part.size
    return greatest
