"""Splits each combined image and sampler in two.

    uniform sampler2D wood;         uniform texture2D wood;  uniform sampler wood_sampler;

A sampler on the binding of an image, as these and HLSL's `s0` beside `t0` are, moves to the one
after the highest of its set.
"""

from __future__ import annotations

from spirula.front.textures import combine
from spirula.ir import codes, device_ops, ops
from spirula.ir.annotations import UNSET
from spirula.ir.module import Module
from spirula.ir.types import HANDLE, IMAGE, SAMPLED_IMAGE, SAMPLER, without_arrays
from spirula.ir.values import Global, Value
from spirula.passes.refilling import each_instruction


def split_samplers(module: Module) -> None:
    """No function may have a combined one as a parameter any more."""
    samplers: dict[Value, Global] = {}  # Of each image's variable, and of each load from that.
    for variable in module.globals.copy():
        if variable.type.element.kind == SAMPLED_IMAGE:
            samplers[variable] = _split(module, variable)
    _move_samplers(module)
    for build, instruction in each_instruction(module):
        op, handle = instruction.op, instruction.first
        if op is ops.LOAD and handle in samplers:
            instruction.type = instruction.type.element
            samplers[instruction] = samplers[handle]
        elif op is device_ops.IMAGE_OF and handle in samplers:
            instruction.op = ops.COPY
        elif op.form == ops.TEXEL and handle in samplers:
            instruction.first = combine(build, handle, build.load(samplers[handle]))
        build.block.append(instruction)


def _split(module: Module, combined: Global) -> Global:
    storage = codes.STORAGE_UNIFORM_CONSTANT
    combined.type = combined.type.element.element.pointer(storage)
    sampler = module.add_global(f"{combined.name}_sampler", SAMPLER, storage, combined.at)
    sampler.set, sampler.binding, sampler.keep = combined.set, combined.binding, combined.keep
    return sampler


def _move_samplers(module: Module) -> None:
    highest: dict[int, int] = {}
    of_images: set[tuple[int, int]] = set()
    for variable in module.globals:
        highest[variable.set] = max(highest.get(variable.set, 0), variable.binding)
        if without_arrays(variable.type.element).kind == IMAGE:
            of_images.add((variable.set, variable.binding))
    for variable in module.globals:
        is_sampler = without_arrays(variable.type.element).kind == HANDLE
        if (
            is_sampler
            and variable.binding != UNSET
            and (variable.set, variable.binding) in of_images
        ):
            highest[variable.set] += 1
            variable.binding = highest[variable.set]
