"""For passes that swap a few instructions for others, in place."""

from __future__ import annotations

from collections.abc import Iterator

from spirula.ir import ops
from spirula.ir.builder import Builder
from spirula.ir.module import Module
from spirula.ir.traversal import blocks_of
from spirula.ir.values import Instruction, Value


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
    instruction.op = ops.COPY
    instruction.args = [value]
    instruction.literal = 0
    if build.block and build.block[-1] is value:
        last = build.block.pop()
        instruction.op, instruction.args, instruction.literal = last.op, last.args, last.literal
    build.block.append(instruction)
