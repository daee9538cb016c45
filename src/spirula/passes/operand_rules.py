"""Rules that SPIR-V applies to an operand only if it is a constant, which folding may make it."""

from __future__ import annotations

from typing import Final

from spirula.ir import codes
from spirula.ir.device_ops import (
    RAY_INITIALIZE,
    REORDERING,
    SET_MESH_OUTPUTS,
    TRACE_MOVING_RAY,
    TRACE_RAY,
)
from spirula.ir.module import EntryPoint, Module
from spirula.ir.traversal import Reach, blocks_of
from spirula.ir.values import Constant, Instruction, Value
from spirula.source.report import Report

_OPAQUE: Final = 0x1 | 0x2 | 0x40 | 0x80
_CULL_FACES: Final = 0x10 | 0x20
_SKIP_TRIANGLES: Final = 0x100
_SKIP_BOXES: Final = 0x200
_KNOWN_RAY_FLAGS: Final = 0x7FF
_RIVAL_RAY_FLAGS: Final = [_OPAQUE, _CULL_FACES | _SKIP_TRIANGLES, _SKIP_TRIANGLES | _SKIP_BOXES]
_PLACE_OF_RAY_FLAGS: Final = {
    TRACE_RAY: 1,
    TRACE_MOVING_RAY: 1,
    RAY_INITIALIZE: 2,
    **{op: 2 for name, op in REORDERING.items() if "_trace_" in name},
}
_MESH_LIMITS: Final = [
    ("vertices", codes.MODE_OUTPUT_VERTICES),
    ("primitives", codes.MODE_OUTPUT_PRIMITIVES_EXT),
]


def check_constant_operands(module: Module, report: Report) -> None:
    for entry in module.entry_points:
        for function in Reach([entry.function]).functions:
            for block in blocks_of(function):
                for instruction in block:
                    if fault := _fault(module, entry, instruction):
                        report.error(instruction.at, fault)


def _fault(module: Module, entry: EntryPoint, instruction: Instruction) -> str:
    op = instruction.op
    if op in _PLACE_OF_RAY_FLAGS:
        return _ray_flags_fault(module, instruction.arg(_PLACE_OF_RAY_FLAGS[op]))
    if op is SET_MESH_OUTPUTS:
        for count, (what, mode) in zip(instruction.args, _MESH_LIMITS, strict=True):
            most = entry.modes.get(mode)
            if most and isinstance(count, Constant) and count.integer > most[0]:
                return (
                    f"{count.integer} {what} are more than the {most[0]} that the shader declares"
                )
    return ""


def _ray_flags_fault(module: Module, flags: Value) -> str:
    bits = flags.integer if isinstance(flags, Constant) else 0
    if bits & (_SKIP_TRIANGLES | _SKIP_BOXES):
        module.capabilities.append(codes.CAPABILITY_RAY_TRAVERSAL_PRIMITIVE_CULLING_KHR)
    if bits & codes.RAY_FLAG_FORCE_OPACITY_MICROMAP2_STATE_KHR:
        module.capabilities.append(codes.CAPABILITY_RAY_TRACING_OPACITY_MICROMAP_KHR)
    if bits & ~_KNOWN_RAY_FLAGS:
        return f"the ray flags {bits & ~_KNOWN_RAY_FLAGS:#x} are not supported"
    for rivals in _RIVAL_RAY_FLAGS:
        if (bits & rivals).bit_count() > 1:
            return f"the ray flags {bits & rivals:#x} exclude one another"
    return ""
