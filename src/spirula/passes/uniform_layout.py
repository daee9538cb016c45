"""Uniform buffers that WGSL packs more tightly than Vulkan allows.

Vulkan wants a uniform buffer's arrays, structs and matrix columns at multiples of 16 bytes. A
buffer that has them elsewhere is declared as plain words, and each load picks its own bytes:

    view: struct { place: mat3x2f }      view: struct { words: array<vec4u, 2> }
    view.place[i].y                      bitcast<f32>(view.words[(8i + 4) / 16][(8i + 4) / 4 % 4])
"""

from __future__ import annotations

from typing import Final, final

from spirula.front.raw_memory import RawMemory
from spirula.ir import codes, ops
from spirula.ir.builder import Builder
from spirula.ir.layout import STD140, Layout, round_up
from spirula.ir.module import Module
from spirula.ir.traversal import blocks_of, root_of
from spirula.ir.types import STRUCT, U32, Member, Struct, vector
from spirula.ir.values import Constant, Function, Global, Instruction, Value

_REGISTER: Final = 16


@final
class _Registers(RawMemory):
    def __init__(self, build: Builder, buffer: Value) -> None:
        super().__init__(build)
        self._buffer = buffer

    def word_pointer(self, index: Value) -> Value:
        build = self.build
        register = build.binary(ops.SHIFT_RIGHT, index, build.uint(2))
        component = build.binary(ops.AND, index, build.uint(3))
        return build.access(self._buffer, [build.index(0), register, component])


def repack_uniform_buffers(module: Module, buffers: list[Global]) -> None:
    """Pointers into them must not cross calls any more."""
    for buffer in buffers:
        layout = buffer.source_layout = buffer.layout
        assert layout is not None
        registers = module.array(vector(U32, 4), round_up(layout.size, _REGISTER) // _REGISTER)
        words = Struct(layout.type.name, [Member("words", registers)])
        buffer.type = words.pointer(codes.STORAGE_UNIFORM)
        buffer.layout = module.layouts(STD140).of(words)
    for function in module.functions:
        _rewrite_loads(module, function)


def _rewrite_loads(module: Module, function: Function) -> None:
    build = Builder(module, function)
    for block in blocks_of(function):
        previous = block.copy()
        block.clear()
        build.block = block
        for instruction in previous:
            is_read = instruction.op is ops.LOAD or instruction.op is ops.ACCESS
            buffer = root_of(instruction.args[0]) if is_read else None
            if not isinstance(buffer, Global) or buffer.source_layout is None:
                block.append(instruction)
            elif instruction.op is ops.LOAD:
                build.at = instruction.at
                layout, offset = _locate(build, buffer.source_layout, instruction.args[0])
                _redefine(build, instruction, _Registers(build, buffer).load(layout, offset))


def _locate(build: Builder, whole: Layout, pointer: Value) -> tuple[Layout, Value]:
    """The layout and the byte offset of what a pointer points at."""
    if not isinstance(pointer, Instruction):
        return whole, build.uint(0)
    layout, offset = _locate(build, whole, pointer.args[0])
    for index in pointer.args[1:]:
        position = index.integer if isinstance(index, Constant) else 0
        step: Value = build.uint(layout.offset_of(position))
        if layout.type.kind != STRUCT:
            stride = build.uint(layout.offset_of(1))
            step = build.binary(ops.MULTIPLY, build.convert(index, U32), stride)
        is_start = isinstance(offset, Constant) and offset.number == 0
        offset = step if is_start else build.binary(ops.ADD, offset, step)
        layout = layout.part(position)
    return layout, offset


def _redefine(build: Builder, load: Instruction, value: Value) -> None:
    """Make the load stand for the instruction just built, so that its uses need no change."""
    last = build.block.pop()
    assert last is value
    load.op = last.op
    load.args = last.args
    load.literal = last.literal
    build.block.append(load)
