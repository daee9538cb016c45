"""The steps for wgpu, and those of them that are too small for a file of their own.

What needs a capability that wgpu lacks is refused by the writer.
"""

from __future__ import annotations

from typing import Final

from spirula.ir import codes, device_ops, ops
from spirula.ir.annotations import WRITE_ONLY
from spirula.ir.builder import Builder
from spirula.ir.module import Module
from spirula.ir.types import HAS_OPAQUE, HAS_SPECIALIZED_LENGTH, POINTER, VOID, Struct
from spirula.ir.values import (
    MUST_INLINE,
    NEVER,
    WHEN_SPECIALIZED,
    Global,
    Instruction,
    SpecOperation,
    Value,
)
from spirula.options import stages
from spirula.passes.refilling import each_instruction
from spirula.passes.wgpu.samplers import split_samplers
from spirula.passes.wgpu.varyings import flatten_varyings
from spirula.source.report import Report

_STAGES: Final = (stages.VERTEX, stages.FRAGMENT, stages.COMPUTE)
_MISSING: Final = {
    device_ops.TEXEL_POINTER: "atomics on images",
    device_ops.QUERY_LOD: "query for the level of detail",
    ops.ADD_CARRY: "addition with a carry",
    ops.SUBTRACT_BORROW: "subtraction with a borrow",
    ops.MULTIPLY_EXTENDED: "extended multiplication",
}


def inline_handles(module: Module) -> None:
    """Before legalization: have it trace each image and sampler to its variable."""
    for function in module.functions:
        for parameter in function.parameters:
            type_ = parameter.type
            if (type_.element if type_.kind == POINTER else type_).traits & HAS_OPAQUE:
                function.traits |= MUST_INLINE
                module.traits |= MUST_INLINE


def adapt(module: Module, report: Report) -> None:
    for entry in module.entry_points:
        if entry.stage not in _STAGES:
            report.fatal(entry.function.at, "wgpu has only vertex, fragment and compute shaders")
        for size in entry.workgroup_size:
            if size.known == WHEN_SPECIALIZED:
                report.error(entry.function.at, "wgpu cannot specialize the size of a workgroup")
    split_samplers(module, report)
    flatten_varyings(module)
    for variable in module.globals:
        _adapt_variable(module, variable, report)
    for function in module.functions:
        for local in function.locals:
            _check_size(local, local.at, report)
    for build, instruction in each_instruction(module):
        _adapt_instruction(build, instruction, report)


def _adapt_variable(module: Module, variable: Global, report: Report) -> None:
    _check_size(variable, variable.at, report)
    block = variable.type.element
    if variable.storage == codes.STORAGE_STORAGE_BUFFER and isinstance(block, Struct):
        variable.annotations.qualifiers &= ~WRITE_ONLY
        for member in block.members:
            member.annotate().qualifiers &= ~WRITE_ONLY
    initializer = variable.initializer
    if initializer is not None and initializer.known == WHEN_SPECIALIZED:
        variable.initializer = None
        for entry in module.entry_points:
            store = Instruction(ops.STORE, VOID, [variable, initializer], 0, variable.at)
            entry.function.body.insert(0, store)


def _check_size(variable: Value, at: int, report: Report) -> None:
    if variable.type.element.traits & HAS_SPECIALIZED_LENGTH:
        report.error(at, "wgpu cannot specialize the length of an array")


def _adapt_instruction(build: Builder, instruction: Instruction, report: Report) -> None:
    op = instruction.op
    if op is ops.DEBUG_PRINT:
        return
    if op in _MISSING:
        report.error(instruction.at, f"wgpu has no {_MISSING[op]}")
    for arg in instruction.args:
        _compute_at_run_time(arg)
    if op is ops.DEMOTE or op is ops.TERMINATE:
        # What wgpu makes of `KILL` is WGSL's `discard`, which is a demotion.
        build.if_(build.boolean(True)).then.append(Instruction(ops.KILL, VOID, [], 0, build.at))
        if op is ops.TERMINATE:
            build.emit(ops.UNREACHABLE, VOID, [])
    else:
        build.block.append(instruction)


def _compute_at_run_time(value: Value) -> None:
    """wgpu has specialization constants, but no constant operations on them."""
    if isinstance(value, SpecOperation) and value.depth > 0:
        value.since, value.depth = NEVER, 0
        for arg in value.args:
            _compute_at_run_time(arg)
