"""Buffers whose layout the target cannot describe. Each is declared as plain words instead, and
every load and store picks its own bytes:

    view: struct { place: mat3x2f }      view: struct { words: array<vec4u, 2> }
    view.place[i].y                      bitcast<f32>(view.words[(8i + 4) / 16][(8i + 4) / 4 % 4])

Reflection goes on showing what the source declared.
"""

from __future__ import annotations

from typing import final

from spirula.front.raw_memory import RawMemory, WordBuffer
from spirula.ir import codes, ops
from spirula.ir.builder import Builder
from spirula.ir.layout import STD430, Layout, round_up
from spirula.ir.module import Module
from spirula.ir.traversal import root_of
from spirula.ir.types import POINTER, STRUCT, U32, Member, Struct, vector
from spirula.ir.values import Constant, Global, Instruction, Value
from spirula.passes.refilling import each_instruction, redefine
from spirula.source.report import Report


@final
class _Registers(RawMemory):
    """A uniform buffer, whose arrays can have no stride under 16."""

    def __init__(self, build: Builder, buffer: Value) -> None:
        super().__init__(build)
        self._buffer = buffer

    def word_pointer(self, index: Value) -> Value:
        build = self.build
        register = build.binary(ops.SHIFT_RIGHT, index, build.uint(2))
        component = build.binary(ops.AND, index, build.uint(3))
        return build.access(self._buffer, [build.index(0), register, component])


def declare_as_words(module: Module, buffers: list[Global], report: Report) -> None:
    """Pointers into them must not cross calls any more."""
    for buffer in buffers:
        layout = buffer.source_layout = buffer.layout
        assert layout is not None
        if buffer.storage == codes.STORAGE_UNIFORM:
            words = module.array(vector(U32, 4), round_up(layout.size, 16) // 16)
        else:
            is_sized = buffer.storage == codes.STORAGE_PUSH_CONSTANT
            words = module.array(U32, round_up(layout.size, 4) // 4 if is_sized else 0)
        block = Struct(layout.type.name, [Member("words", words)])
        buffer.type = block.pointer(buffer.storage)
        buffer.layout = module.layouts(STD430).of(block)
    for build, instruction in each_instruction(module):
        args = instruction.args
        root = root_of(args[0]) if args and args[0].type.kind == POINTER else None
        if not isinstance(root, Global) or root.source_layout is None:
            build.block.append(instruction)
        elif instruction.op.form == ops.ATOMIC:
            report.error(instruction.at, "the target has no atomics in a buffer with this layout")
        elif instruction.op is not ops.ACCESS:
            _rewrite(build, instruction, root, root.source_layout)


def _rewrite(build: Builder, instruction: Instruction, buffer: Global, whole: Layout) -> None:
    layout, offset = _locate(build, whole, instruction.first)
    is_uniform = buffer.storage == codes.STORAGE_UNIFORM
    memory = _Registers(build, buffer) if is_uniform else WordBuffer(build, buffer)
    if instruction.op is ops.LOAD:
        redefine(build, instruction, memory.load(layout, offset))
    elif instruction.op is ops.STORE:
        memory.store(layout, offset, instruction.second)
    else:
        assert instruction.op is ops.ARRAY_LENGTH
        words = build.emit(ops.ARRAY_LENGTH, U32, [buffer], 0)
        start = build.uint(layout.offset_of(instruction.literal) // 4)
        size = build.binary(ops.SHIFT_LEFT, build.binary(ops.SUBTRACT, words, start), build.uint(2))
        stride = build.uint(layout.part(instruction.literal).stride)
        redefine(build, instruction, build.binary(ops.DIVIDE, size, stride))


def _locate(build: Builder, whole: Layout, pointer: Value) -> tuple[Layout, Value]:
    """The layout and the byte offset of what a pointer points at."""
    if not isinstance(pointer, Instruction):
        return whole, build.uint(0)
    layout, offset = _locate(build, whole, pointer.first)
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
