"""Ways through the IR that more than one package needs."""

from __future__ import annotations

from typing import Final

from mypy_extensions import i32, i64

from spirula.ir import ops
from spirula.ir.values import Block, Call, Function, Global, If, Instruction, Loop, Switch, Value

STRETCH: Final = 256
"""So many instructions stay in the processor's cache while they are worked on."""
CACHED: Final = 2048
"""Code that is larger than this has left the cache since it was last walked."""


def children(instruction: Instruction) -> list[Block]:
    """The blocks that an instruction owns, in order."""
    if isinstance(instruction, If):
        return [instruction.then, instruction.otherwise]
    if isinstance(instruction, Loop):
        return [instruction.body, instruction.continuing]
    if isinstance(instruction, Switch):
        return [case.body for case in instruction.cases]
    return []


def blocks_of(function: Function) -> list[Block]:
    """Every block, each after the one that holds it."""
    blocks = [function.body]
    for block in blocks:
        for instruction in block:
            if instruction.op.form == ops.CONTROL:
                blocks += children(instruction)
    return blocks


def is_terminated(block: Block) -> bool:
    return len(block) > 0 and block[-1].op.effects & ops.TERMINATES != 0


def prefetch(block: Block, start: i64) -> i32:
    """Read a stretch into the cache. The result only keeps the reads from being optimized out.

    The processor overlaps the misses of so tight a loop, where a real walk waits for each.
    """
    total: i32 = 0
    for position in range(start, min(start + STRETCH, len(block))):
        instruction = block[position]
        total ^= instruction.mark ^ i32(instruction.at) ^ instruction.second.mark
        if instruction.rest:
            total ^= instruction.rest[0].mark
        elif isinstance(instruction, If):
            total ^= i32(len(instruction.then) ^ len(instruction.otherwise))
    return total


def root_of(pointer: Value) -> Value:
    """The variable, parameter or `Reference` that a pointer points into."""
    while isinstance(pointer, Instruction) and pointer.op is ops.ACCESS:
        pointer = pointer.first
    return pointer


class Reach:
    """The functions that some functions call at any depth, themselves too, and their globals."""

    def __init__(self, roots: list[Function]) -> None:
        self.functions = list(roots)
        self.globals: dict[Global, Instruction] = {}
        """Each with one instruction that uses it."""
        seen = set(roots)
        for function in self.functions:
            for block in blocks_of(function):
                for instruction in block:
                    self._note(instruction.first, instruction)
                    self._note(instruction.second, instruction)
                    self._note(instruction.third, instruction)
                    for arg in instruction.rest:
                        self._note(arg, instruction)
                    if isinstance(instruction, Call) and instruction.function not in seen:
                        seen.add(instruction.function)
                        self.functions.append(instruction.function)

    def _note(self, arg: Value, user: Instruction) -> None:
        if isinstance(arg, Global):
            self.globals.setdefault(arg, user)
