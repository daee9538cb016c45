"""Which passes run, and in what order. Each is imported only when a module has work for it."""

from __future__ import annotations

import os
from typing import Final

from spirula.ir import codes
from spirula.ir.layout import Layout, is_vector_like
from spirula.ir.module import Module
from spirula.ir.types import STRUCT
from spirula.ir.values import Global
from spirula.options.record import Options
from spirula.source.report import Report

_VERIFYING: Final = bool(os.environ.get("SPIRULA_VERIFY"))
_REGISTER: Final = 16


def run_passes(module: Module, options: Options, report: Report) -> None:
    _verify(module, "the front end")
    if module.language == codes.SOURCE_WGSL and (buffers := _tight_uniform_buffers(module)):
        from spirula.passes.uniform_layout import repack_uniform_buffers

        repack_uniform_buffers(module, buffers)
        _verify(module, "repacking uniform buffers")


def _verify(module: Module, stage: str) -> None:
    if _VERIFYING:
        from spirula.ir.verify import verify

        verify(module, stage)


def _tight_uniform_buffers(module: Module) -> list[Global]:
    return [
        variable
        for variable in module.globals
        if variable.storage == codes.STORAGE_UNIFORM
        and variable.layout is not None
        and not _fills_registers(variable.layout, set())
    ]


def _fills_registers(layout: Layout, seen: set[Layout]) -> bool:
    """Whether every array, struct and matrix column has whole registers of 16 bytes to itself."""
    if is_vector_like(layout.type) or layout in seen:
        return True
    seen.add(layout)
    if layout.type.kind != STRUCT:
        return layout.stride % _REGISTER == 0 and _fills_registers(layout.parts[0], seen)
    follows_aggregate = False
    for index, part in enumerate(layout.parts):
        offset = layout.offsets[index]
        is_aggregate = not is_vector_like(part.type)
        if is_aggregate and (offset % _REGISTER != 0 or not _fills_registers(part, seen)):
            return False
        if follows_aggregate:
            end = layout.offsets[index - 1] + layout.parts[index - 1].size
            if offset // _REGISTER == (end - 1) // _REGISTER:
                return False
        follows_aggregate = is_aggregate
    return True
