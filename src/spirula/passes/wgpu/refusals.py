"""What wgpu lacks and no rewrite can supply. The writer refuses what needs a capability."""

from __future__ import annotations

from typing import Final

from spirula.ir import codes, ops
from spirula.ir.annotations import PER_VERTEX, UNSET
from spirula.ir.device_ops import ELECT, QUERY_LOD, TEXEL_POINTER, VOTE_EQUAL
from spirula.ir.module import EntryPoint, Module
from spirula.ir.traversal import Reach, blocks_of
from spirula.ir.types import (
    ARRAY,
    HAS_REFERENCE,
    HAS_SPECIALIZED_LENGTH,
    SAMPLED_IMAGE,
    Struct,
    Type,
    image_of,
    without_arrays,
)
from spirula.ir.values import WHEN_SPECIALIZED, Global, Instruction
from spirula.options import stages
from spirula.source.report import Report

_STAGES: Final = (stages.VERTEX, stages.FRAGMENT, stages.COMPUTE)
_MISSING_OPERATIONS: Final = {
    TEXEL_POINTER: "atomics on images",
    QUERY_LOD: "query for the level of detail",
    ELECT: "election in a subgroup",
    VOTE_EQUAL: "vote on equality",
    ops.FREXP: "frexp",
    ops.ADD_CARRY: "addition with a carry",
    ops.SUBTRACT_BORROW: "subtraction with a borrow",
    ops.MULTIPLY_EXTENDED: "extended multiplication",
}
_MISSING_BUILTINS: Final = (
    codes.BUILTIN_HELPER_INVOCATION,
    codes.BUILTIN_LAYER,
    codes.BUILTIN_SAMPLE_MASK,
    codes.BUILTIN_SAMPLE_POSITION,
    codes.BUILTIN_VIEW_INDEX,
    codes.BUILTIN_SUBGROUP_EQ_MASK,
    codes.BUILTIN_SUBGROUP_GE_MASK,
    codes.BUILTIN_SUBGROUP_GT_MASK,
    codes.BUILTIN_SUBGROUP_LE_MASK,
    codes.BUILTIN_SUBGROUP_LT_MASK,
)


def refuse_what_is_missing(module: Module, report: Report) -> None:
    reach = Reach([entry.function for entry in module.entry_points])
    for entry in module.entry_points:
        if lack := _entry_point_lack(entry):
            report.fatal(entry.function.at, f"wgpu has no {lack}")
    for variable in module.globals:
        use = reach.globals.get(variable)
        if (use is not None or variable.keep) and (lack := _variable_lack(variable)):
            report.error(
                variable.at if variable.at or use is None else use.at, f"wgpu has no {lack}"
            )
    for function in reach.functions:
        for local in function.locals:
            if lack := _type_lack(local.type.element):
                report.error(local.at, f"wgpu has no {lack}")
        for block in blocks_of(function):
            for instruction in block:
                if lack := _operation_lack(instruction):
                    report.error(instruction.at, f"wgpu has no {lack}")


def refuse_shared_bindings(module: Module, report: Report) -> None:
    for entry in module.entry_points:
        owners: dict[tuple[int, int], Global] = {}
        for variable in Reach([entry.function]).globals:
            owner = owners.setdefault((variable.set, variable.binding), variable)
            if owner is not variable and variable.binding != UNSET:
                error = report.error(variable.at, "wgpu lets no two resources share a binding")
                error.note(owner.at, f"this has binding {owner.binding} too")


def _entry_point_lack(entry: EntryPoint) -> str:
    if entry.stage not in _STAGES:
        return "stages but vertex, fragment and compute"
    for size in entry.workgroup_size:
        if size.known == WHEN_SPECIALIZED:
            return "way to specialize the size of a workgroup"
    if entry.stage == stages.VERTEX:
        for variable in Reach([entry.function]).globals:
            if builtin_of(variable) == codes.BUILTIN_POSITION:
                return ""
        return "vertex shaders that write no position"
    return ""


def builtin_of(variable: Global) -> int:
    """Of a block of builtins, the first."""
    inner = without_arrays(variable.type.element)
    first = inner.members[0].annotations if isinstance(inner, Struct) and inner.members else None
    if first is not None and first.builtin != UNSET:
        return first.builtin
    return variable.annotations.builtin


def _variable_lack(variable: Global) -> str:
    if variable.annotations.builtin in _MISSING_BUILTINS:
        return "such builtin as this"
    if variable.annotations.qualifiers & PER_VERTEX:
        return "inputs for each vertex"
    if variable.annotations.component > 0:
        return "inputs or outputs that share a location"
    return _type_lack(variable.type.element)


def _type_lack(type_: Type) -> str:
    if type_.traits & HAS_REFERENCE:
        return "addresses of buffers"
    if type_.traits & HAS_SPECIALIZED_LENGTH:
        return "way to specialize the length of an array"
    inner = without_arrays(type_)
    if type_.kind == ARRAY and inner.kind == SAMPLED_IMAGE:
        return "arrays of combined images and samplers"
    image = image_of(inner)
    return (
        "multisampled layers" if image is not None and image.multisampled and image.arrayed else ""
    )


def _operation_lack(instruction: Instruction) -> str:
    if instruction.op is ops.FROM_ADDRESS or instruction.op is ops.BITCAST:
        return _type_lack(instruction.type)
    return _MISSING_OPERATIONS.get(instruction.op, "")
