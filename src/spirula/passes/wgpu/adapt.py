"""The steps for wgpu, and those of them that are too small for a file of their own."""

from __future__ import annotations

from spirula.ir import codes, ops
from spirula.ir.annotations import ANY_COHERENT, VOLATILE, WRITE_ONLY
from spirula.ir.builder import Builder
from spirula.ir.module import Module
from spirula.ir.types import HAS_OPAQUE, POINTER, SCALAR, VOID, Struct, without_arrays
from spirula.ir.values import (
    MUST_INLINE,
    NEVER,
    WHEN_SPECIALIZED,
    Global,
    Instruction,
    SpecOperation,
    Value,
    operation,
)
from spirula.passes.refilling import each_instruction, redefine
from spirula.passes.wgpu.refusals import refuse_shared_bindings
from spirula.passes.wgpu.samplers import split_samplers
from spirula.passes.wgpu.varyings import flatten_varyings
from spirula.source.report import Report


def inline_handles(module: Module) -> None:
    """Before legalization: have it trace each image and sampler to its variable."""
    for function in module.functions:
        for parameter in function.parameters:
            type_ = parameter.type
            if (type_.element if type_.kind == POINTER else type_).traits & HAS_OPAQUE:
                function.traits |= MUST_INLINE
                module.traits |= MUST_INLINE


def adapt(module: Module, report: Report) -> None:
    split_samplers(module)
    refuse_shared_bindings(module, report)
    flatten_varyings(module)
    for variable in module.globals:
        _adapt_variable(module, variable)
    for build, instruction in each_instruction(module):
        _adapt_instruction(build, instruction)


def _adapt_variable(module: Module, variable: Global) -> None:
    inner = without_arrays(variable.type.element)
    if inner.traits & HAS_OPAQUE:
        variable.annotations.qualifiers &= ~(ANY_COHERENT | VOLATILE)
    elif variable.storage == codes.STORAGE_STORAGE_BUFFER and isinstance(inner, Struct):
        variable.annotations.qualifiers &= ~WRITE_ONLY
        for member in inner.members:
            member.annotate().qualifiers &= ~WRITE_ONLY
    initializer = variable.initializer
    if initializer is not None and initializer.known == WHEN_SPECIALIZED:
        variable.initializer = None
        for entry in module.entry_points:
            store = Instruction(ops.STORE, VOID, variable, initializer, 0, variable.at)
            entry.function.body.insert(0, store)


def _adapt_instruction(build: Builder, instruction: Instruction) -> None:
    op, type_, args = instruction.op, instruction.type, instruction.args
    for arg in args:
        _compute_at_run_time(arg)
    if op is ops.DEMOTE or op is ops.TERMINATE:
        # What wgpu makes of `KILL` is WGSL's `discard`, which is a demotion.
        build.if_(build.boolean(True)).then.append(operation(ops.KILL, VOID, [], 0, build.at))
        if op is ops.TERMINATE:
            build.emit(ops.UNREACHABLE, VOID, [])
    elif op in (ops.COUNT_BITS, ops.LOWEST_BIT, ops.HIGHEST_BIT):
        # In WGSL these have their argument's signedness.
        redefine(build, instruction, build.bitcast(build.emit(op, args[0].type, args), type_))
    elif op is ops.MODF:
        whole = build.emit(ops.TRUNC, args[0].type, args)
        parts: list[Value] = [build.emit(ops.SUBTRACT, whole.type, [args[0], whole]), whole]
        redefine(build, instruction, build.emit(ops.CONSTRUCT, type_, parts))
    elif op is ops.NORMALIZE and type_.kind == SCALAR:
        redefine(build, instruction, build.emit(ops.SIGN, type_, args))
    elif op is not ops.DEBUG_PRINT:
        build.block.append(instruction)


def _compute_at_run_time(value: Value) -> None:
    """wgpu has specialization constants, but no constant operations on them."""
    if isinstance(value, SpecOperation) and value.depth > 0:
        value.since, value.depth = NEVER, 0
        for arg in value.args:
            _compute_at_run_time(arg)
