"""Splits each combined image and sampler in two.

    uniform sampler2D wood;         uniform texture2D wood;  uniform sampler wood_sampler;

The samplers' bindings follow the highest one of their set, in the order of the declarations.
"""

from __future__ import annotations

from spirula.front.textures import combine
from spirula.ir import codes, device_ops, ops
from spirula.ir.module import Module
from spirula.ir.types import SAMPLED_IMAGE, SAMPLER, without_arrays
from spirula.ir.values import Global, Value
from spirula.passes.refilling import each_instruction
from spirula.source.report import Report


def split_samplers(module: Module, report: Report) -> None:
    """No function may have one as a parameter any more."""
    highest: dict[int, int] = {}
    for variable in module.globals:
        highest[variable.set] = max(highest.get(variable.set, 0), variable.binding)
    samplers: dict[Value, Global] = {}  # Of each image's variable, and of each load from that.
    for variable in module.globals.copy():
        type_ = variable.type.element
        if type_.kind == SAMPLED_IMAGE:
            highest[variable.set] += 1
            samplers[variable] = _split(module, variable, highest[variable.set])
        elif without_arrays(type_).kind == SAMPLED_IMAGE:
            report.error(variable.at, "wgpu has no arrays of combined images and samplers")
    for build, instruction in each_instruction(module):
        op, args = instruction.op, instruction.args
        if op is ops.LOAD and args[0] in samplers:
            instruction.type = instruction.type.element
            samplers[instruction] = samplers[args[0]]
        elif op is device_ops.IMAGE_OF and args[0] in samplers:
            instruction.op = ops.COPY
        elif op.form == ops.TEXEL and args[0] in samplers:
            args[0] = combine(build, args[0], build.load(samplers[args[0]]))
        build.block.append(instruction)


def _split(module: Module, combined: Global, binding: int) -> Global:
    storage = codes.STORAGE_UNIFORM_CONSTANT
    combined.type = combined.type.element.element.pointer(storage)
    sampler = module.add_global(f"{combined.name}_sampler", SAMPLER, storage, combined.at)
    sampler.set, sampler.binding, sampler.keep = combined.set, binding, combined.keep
    return sampler
