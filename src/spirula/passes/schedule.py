"""Which passes run, and in what order. Each is imported only when a module has work for it."""

from __future__ import annotations

import os
from typing import Final

from spirula.ir import codes
from spirula.ir.annotations import SAMPLE
from spirula.ir.layout import Layout, is_vector_like
from spirula.ir.module import Module
from spirula.ir.types import STRUCT
from spirula.ir.values import (
    MUST_INLINE,
    NEEDS_LEGALIZING,
    USES_PRECISE,
    USES_RELAXED,
    Function,
    Global,
)
from spirula.options.record import Options
from spirula.source.report import Report

_VERIFYING: Final = bool(os.environ.get("SPIRULA_VERIFY"))
_REGISTER: Final = 16


def run_passes(module: Module, options: Options, report: Report) -> None:
    _verify(module, "the front end")
    if module.traits & (USES_PRECISE | USES_RELAXED):
        _spread_qualifiers(module)
    # A debugger is to find each function and variable of the source.
    optimize = options.optimize and options.debug != "full"
    buffers = _tight_uniform_buffers(module) if module.language == codes.SOURCE_WGSL else []
    if module.traits & (NEEDS_LEGALIZING | MUST_INLINE):
        from spirula.passes.legalize import legalize

        legalize(module, _roots(module, options), optimize and not buffers, report)
        if report.error_count:
            return
        _verify(module, "legalization")
    if buffers:
        from spirula.passes.uniform_layout import repack_uniform_buffers

        repack_uniform_buffers(module, buffers)
        _verify(module, "repacking uniform buffers")
    if optimize and (buffers or not module.traits & (NEEDS_LEGALIZING | MUST_INLINE)):
        from spirula.passes.rewrite.rewriter import THOROUGH
        from spirula.passes.rewrite.rounds import rewrite

        rewrite(module, _roots(module, options), THOROUGH, report)
        _verify(module, "optimization")
    _release_unused(module, options)


def _spread_qualifiers(module: Module) -> None:
    from spirula.passes.qualifiers import spread_precise, spread_relaxed

    if module.traits & USES_PRECISE:
        spread_precise(module)
    if module.traits & USES_RELAXED:
        spread_relaxed(module)


def _roots(module: Module, options: Options) -> list[Function]:
    """The functions that are written whether or not another calls them."""
    roots = [entry.function for entry in module.entry_points]
    if options.keep_uncalled:
        roots += [function for function in module.functions if not function.traits & MUST_INLINE]
    return roots


def _release_unused(module: Module, options: Options) -> None:
    """Let the writer leave out the resources and inputs that no code uses, if that is wanted.

    Outputs always stay: the next stage may declare them, and then must find them.
    """
    keeps_bindings, keeps_inputs = options.preserve_bindings, options.preserve_interface
    if keeps_bindings is None:
        keeps_bindings = not options.optimize
    if keeps_inputs is None:
        keeps_inputs = not options.optimize
    if keeps_bindings and keeps_inputs:
        return
    for variable in module.globals:
        if variable.storage == codes.STORAGE_INPUT:
            variable.keep = variable.keep and (keeps_inputs or _has_effect(variable))
        elif variable.storage != codes.STORAGE_OUTPUT:
            variable.keep = variable.keep and keeps_bindings
    if not keeps_inputs:
        for entry in module.entry_points:
            entry.interface = [
                variable
                for variable in entry.interface
                if variable.storage != codes.STORAGE_INPUT or _has_effect(variable)
            ]


def _has_effect(input_: Global) -> bool:
    """Whether declaring it makes a fragment shader run for each sample."""
    annotations = input_.annotations
    per_sample = (codes.BUILTIN_SAMPLE_ID, codes.BUILTIN_SAMPLE_POSITION)
    return annotations.qualifiers & SAMPLE != 0 or annotations.builtin in per_sample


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
