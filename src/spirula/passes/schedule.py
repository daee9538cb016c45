"""Which passes run, and in what order. Each is imported only when a module has work for it."""

from __future__ import annotations

from typing import Final

from spirula.ir import codes
from spirula.ir.annotations import SAMPLE, UNSET
from spirula.ir.module import Module
from spirula.ir.types import Handle
from spirula.ir.values import (
    MUST_INLINE,
    NEEDS_LEGALIZING,
    USES_PRECISE,
    USES_RELAXED,
    Function,
    Global,
)
from spirula.options import stages
from spirula.options.record import Options
from spirula.passes.layout_limits import unfit_buffers
from spirula.source.checking import VERIFYING
from spirula.source.report import Report

_WITH_RAYS_OR_MESHES: Final = (stages.MESH, stages.RAY_GENERATION, stages.CLOSEST_HIT, stages.MISS)
_ILLEGAL: Final = NEEDS_LEGALIZING | MUST_INLINE


def run_passes(module: Module, options: Options, report: Report) -> None:
    _verify(module, "the front end")
    if module.traits & (USES_PRECISE | USES_RELAXED):
        _spread_qualifiers(module)
    # With full debug information, a debugger is to find each function and variable of the source.
    optimize = options.optimize and options.debug != "full"
    for_wgpu = options.target.wgpu
    buffers: list[Global] = []
    if for_wgpu or module.language == codes.SOURCE_WGSL:
        buffers = unfit_buffers(module, for_wgpu)
    if buffers or for_wgpu:
        _lower_for_target(module, buffers, options, report)
        if optimize and not report.error_count:
            _rewrite(module, options, True, report)
    elif optimize or module.traits & _ILLEGAL:
        _rewrite(module, options, optimize, report)
    if _has_rays_or_meshes(module) and not report.error_count:
        from spirula.passes.operand_rules import check_constant_operands

        check_constant_operands(module, report)
    _release_unused(module, options)


def _has_rays_or_meshes(module: Module) -> bool:
    for entry in module.entry_points:
        if entry.stage in _WITH_RAYS_OR_MESHES:
            return True
    for variable in module.globals:
        handle = variable.type.element.element
        if isinstance(handle, Handle) and handle.opcode == codes.OP_TYPE_ACCELERATION_STRUCTURE_KHR:
            return True
    return False


def _rewrite(module: Module, options: Options, optimize: bool, report: Report) -> None:
    from spirula.passes.legalize import legalize

    legalize(module, _roots(module, options), optimize, report)
    if not report.error_count:
        _verify(module, "optimization" if optimize else "legalization")


def _lower_for_target(
    module: Module, buffers: list[Global], options: Options, report: Report
) -> None:
    """These passes need each use of a resource to name its variable."""
    from spirula.passes.raw_buffers import declare_as_words
    from spirula.passes.wgpu.adapt import adapt, inline_handles
    from spirula.passes.wgpu.refusals import refuse_what_is_missing

    if options.target.wgpu:
        inline_handles(module)
    if module.traits & _ILLEGAL:
        _rewrite(module, options, False, report)
    if options.target.wgpu and not report.error_count:
        refuse_what_is_missing(module, report)
    if buffers and not report.error_count:
        declare_as_words(module, buffers, report)
    if options.target.wgpu and not report.error_count:
        adapt(module, report)
    if not report.error_count:
        _verify(module, "lowering for the target")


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
        elif variable.binding != UNSET or variable.storage == codes.STORAGE_PUSH_CONSTANT:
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
    if VERIFYING:
        from spirula.ir.verify import verify

        verify(module, stage)
