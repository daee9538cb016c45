"""For passes that swap a few instructions for others, in place."""

from __future__ import annotations

from collections.abc import Iterator

from spirula.ir import ops
from spirula.ir.builder import Builder
from spirula.ir.module import Module
from spirula.ir.traversal import blocks_of
from spirula.ir.values import ABSENT, Instruction, Value


def each_instruction(module: Module) -> Iterator[tuple[Builder, Instruction]]:
    """Empty each block. The caller puts each instruction back, or builds something in its place."""
    for function in module.functions:
        build = Builder(module, function)
        for block in blocks_of(function):
            previous = block.copy()
            block.clear()
            build.block = block
            for instruction in previous:
                build.at = instruction.at
                yield build, instruction


def redefine(build: Builder, instruction: Instruction, value: Value) -> None:
    """Put an instruction back as another name for a value, so that its uses need no change."""
    if build.block and build.block[-1] is value:
        model = build.block.pop()
    else:
        model = Instruction(ops.COPY, value.type, value, ABSENT, 0, 0)
    instruction.op, instruction.literal = model.op, model.literal
    instruction.first, instruction.second = model.first, model.second
    instruction.third, instruction.rest = model.third, model.rest
    build.block.append(instruction)
