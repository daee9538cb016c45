"""Brings what HLSL and WGSL allow within what Vulkan's SPIR-V allows, or says why it cannot be.

    Texture2D pick(Material m) { return m.albedo; }
    Material m = { wood };  pick(m).Sample(s, uv)               wood.Sample(s, uv)

The first try changes as little as it can. If something is left, the optimizer's full strength may
still resolve it: a branch on a variable that is constant, or an offset in an unrolled loop.
"""

from __future__ import annotations

from typing import Final

from mypy_extensions import i64

from spirula.ir import codes, device_ops, ops
from spirula.ir.module import Module
from spirula.ir.traversal import blocks_of, root_of
from spirula.ir.types import ARRAY, POINTER, STRUCT
from spirula.ir.values import (
    AT_RUN_TIME,
    MUST_INLINE,
    NEEDS_LEGALIZING,
    Function,
    Global,
    Instruction,
    Local,
    Phi,
    Undefined,
    Value,
)
from spirula.passes.rewrite.rewriter import LIGHT, THOROUGH, UTMOST
from spirula.passes.rewrite.rounds import rewrite
from spirula.passes.rewrite.survey import holds_resources
from spirula.source.report import Report

_MOST_TRIES: Final = 8
"""Each moves what is left one call further out."""
_BEFORE_OFFSET: Final = codes.IMAGE_OPERAND_BIAS | codes.IMAGE_OPERAND_LOD
_CHOSEN: Final = (
    "which resource this uses is not known until the shader runs; "
    "index an array of resources instead, or use each in a branch of its own"
)


def legalize(module: Module, roots: list[Function], optimize: bool, report: Report) -> None:
    """To `optimize` is to start at full strength."""
    rewrite(module, roots, THOROUGH if optimize else LIGHT, report)
    if not module.traits & (NEEDS_LEGALIZING | MUST_INLINE):
        return
    faults = _faults(module, optimize)
    for tries in range(_MOST_TRIES):
        callees = [function for function in faults if function not in roots]
        if not faults or (tries > 0 and not callees):
            break
        for function in callees:
            function.traits |= MUST_INLINE
        rewrite(module, roots, UTMOST, report)
        faults = _faults(module, True)
    for found in faults.values():
        for at, text in found:
            report.error(at, text)


def _faults(module: Module, in_all: bool) -> dict[Function, list[tuple[int, str]]]:
    faults: dict[Function, list[tuple[int, str]]] = {}
    for function in module.functions:
        if in_all or function.traits & NEEDS_LEGALIZING:
            for block in blocks_of(function):
                for instruction in block:
                    if text := _fault(instruction):
                        faults.setdefault(function, []).append((instruction.at, text))
    return faults


def _fault(instruction: Instruction) -> str:
    """Blame goes to the operations that use a resource, not to those that pass it along."""
    op = instruction.op
    if op.form == ops.TEXEL and _has_varying_offset(instruction):
        return "a texel offset must be constant; in a loop, it is enough that the loop is unrolled"
    is_jump = op.form == ops.CONTROL and op is not ops.CALL
    if is_jump or holds_resources(instruction.type):
        return ""
    for arg in [instruction.first] if op is ops.STORE else instruction.args:
        is_own = op is ops.STORE and isinstance(root_of(arg), Local)
        if holds_resources(arg.type) and not is_own and (text := _untraced(arg)):
            return text
    return ""


def _untraced(resource: Value) -> str:
    """Why a handle or a pointer does not lead straight back to a variable, if it does not."""
    if isinstance(resource, Undefined):
        return "this uses a resource variable that has not been assigned"
    if isinstance(resource, Phi):
        return _CHOSEN
    if not isinstance(resource, Instruction):
        is_own = isinstance(resource, Local) or (
            isinstance(resource, Global) and resource.storage == codes.STORAGE_PRIVATE
        )
        return _CHOSEN if is_own and holds_resources(resource.type.element) else ""
    op, kind = resource.op, resource.type.kind
    is_aggregate = kind == STRUCT or (kind == ARRAY and op is not ops.LOAD)
    if is_aggregate or op is ops.SELECT or (op is ops.LOAD and kind == POINTER):
        return _CHOSEN
    for arg in resource.args:
        if holds_resources(arg.type) and (text := _untraced(arg)):
            return text
    return ""


def _has_varying_offset(access: Instruction) -> bool:
    op, operands = access.op, access.literal
    is_gather = op is device_ops.GATHER or op is device_ops.GATHER_COMPARE
    if not operands & (
        codes.IMAGE_OPERAND_CONST_OFFSETS if is_gather else codes.IMAGE_OPERAND_OFFSET
    ):
        return False
    position: i64 = op.literal_at + int(operands & _BEFORE_OFFSET).bit_count()
    if operands & codes.IMAGE_OPERAND_GRAD:
        position += 2
    return access.arg(position).known == AT_RUN_TIME
