"""Writes the operations on cooperative matrices that take a type or reach into memory."""

from __future__ import annotations

from spirula.ir import codes, device_ops
from spirula.ir.builder import storage_of
from spirula.ir.values import Instruction, Value
from spirula.spirv.writer.emitter import Emitter
from spirula.spirv.writer.memory import memory_operands
from spirula.spirv.writer.words import put, put_all, write, write2


def write_cooperative(w: Emitter, instruction: Instruction) -> None:
    op = instruction.op
    if op is device_ops.MATRIX_LENGTH:
        matrix = w.declared.logical(instruction.first.type)
        w.start(instruction, codes.OP_COOPERATIVE_MATRIX_LENGTH_KHR, 1)
        put(w.code, matrix)
    elif op is device_ops.MATRIX_GET or op is device_ops.MATRIX_SET:
        _component(w, instruction)
    else:
        is_load = op is device_ops.MATRIX_LOAD
        coherence = (
            codes.ACCESS_MAKE_POINTER_VISIBLE if is_load else codes.ACCESS_MAKE_POINTER_AVAILABLE
        )
        operands: list[int] = [w.operand(arg) for arg in instruction.args]
        operands += memory_operands(w, instruction.first, coherence)
        if is_load:
            w.start(instruction, op.opcode(0), len(operands))
            put_all(w.code, operands)
        else:
            write(w.code, op.opcode(0), operands)


def _component(w: Emitter, instruction: Instruction) -> None:
    matrix = instruction.first
    path: list[int] = [w.operand(matrix), w.operand(instruction.second)]
    component = Value(matrix.type.element.element.pointer(storage_of(matrix)))
    w.start_typed(component, codes.OP_ACCESS_CHAIN, w.declared.logical(component.type), 2)
    put_all(w.code, path)
    if instruction.op is device_ops.MATRIX_SET:
        write2(w.code, codes.OP_STORE, w.operand(component), w.operand(instruction.third))
    else:
        w.start(instruction, codes.OP_LOAD, 1)
        put(w.code, w.operand(component))
