"""Writes the operations whose row does not say it all: composites, atomics and a few more."""

from __future__ import annotations

from typing import Final

from mypy_extensions import i64

from spirula.ir import codes, device_ops, ops
from spirula.ir.types import FLOAT, HAS_COLLAPSED, MATRIX, SCALAR
from spirula.ir.values import ABSENT, Constant, Instruction
from spirula.source import limits
from spirula.spirv.writer import requirements
from spirula.spirv.writer.emitter import Emitter
from spirula.spirv.writer.words import put, put_two

_DEBUG_PRINTF: Final = 1


def opcode_of(instruction: Instruction) -> i64:
    op = instruction.op
    if op.is_uniform:
        return op.opcode(0)
    chosen = instruction if op.chooser == ops.BY_RESULT else instruction.arg(op.chooser)
    return op.opcode(chosen.type.family)


def write_composite(w: Emitter, instruction: Instruction) -> None:
    op = instruction.op
    first = instruction.first
    whole = first.type if op is ops.EXTRACT else instruction.type
    if (
        whole.traits & HAS_COLLAPSED
        and whole.kind <= MATRIX
        and whole.count == 1
        and op is not ops.SHUFFLE
    ):
        # SPIR-V has the whole and its one part as the same type.
        w.alias(instruction, first)
    elif op is ops.SHUFFLE:
        count = instruction.type.count
        w.start(instruction, codes.OP_VECTOR_SHUFFLE, 2 + count)
        left = w.operand(first)
        put_two(
            w.code, left, left if instruction.second is ABSENT else w.operand(instruction.second)
        )
        for position in range(count):
            put(w.code, instruction.literal >> 4 * position & 15)
    else:
        w.out.check_count(instruction.arity, limits.INSTRUCTION_WORDS - 3, "parts in a constructor")
        w.plain(instruction, op.opcode(0))


def write_atomic(w: Emitter, instruction: Instruction) -> None:
    """An atomic or a barrier."""
    out = w.out
    op = instruction.op
    args = instruction.args
    scope = args[0] if op is device_ops.MEMORY_BARRIER else args[1]
    if out.module.vulkan_memory_model and (
        not isinstance(scope, Constant) or scope.number == codes.SCOPE_DEVICE
    ):
        out.require(codes.CAPABILITY_VULKAN_MEMORY_MODEL_DEVICE_SCOPE)
    type_ = args[-1].type if op is device_ops.ATOMIC_STORE else instruction.type
    if type_.family == FLOAT:
        if op is device_ops.ATOMIC_ADD:
            out.require(requirements.FLOAT_ATOMICS[type_.width][0])
            out.require_extension("SPV_EXT_shader_atomic_float_add")
        elif op is device_ops.ATOMIC_MIN or op is device_ops.ATOMIC_MAX:
            out.require(requirements.FLOAT_ATOMICS[type_.width][1])
    elif type_.width == 64:
        out.require(codes.CAPABILITY_INT64_ATOMICS)
    w.plain(instruction, opcode_of(instruction))


def write_special(w: Emitter, instruction: Instruction) -> None:
    op = instruction.op
    if op is device_ops.COMBINE:
        return
    if op is ops.DEBUG_PRINT:
        w.extended(instruction, w.out.instruction_set("NonSemantic.DebugPrintf"), _DEBUG_PRINTF)
    elif op.effects & ops.SYNCHRONIZES or op is device_ops.MATRIX_LENGTH:
        from spirula.spirv.writer.cooperative import write_cooperative

        write_cooperative(w, instruction)
    elif op.effects & ops.CONVERGENT:
        _reduction(w, instruction)
    else:
        _integer_dot(w, instruction)


def _reduction(w: Emitter, instruction: Instruction) -> None:
    kind = instruction.literal
    if kind >= codes.GROUP_PARTITIONED_REDUCE_EXT:
        w.out.require(codes.CAPABILITY_GROUP_NON_UNIFORM_PARTITIONED_EXT)
    elif kind == codes.GROUP_CLUSTERED_REDUCE:
        w.out.require(codes.CAPABILITY_GROUP_NON_UNIFORM_CLUSTERED)
    else:
        w.out.require(codes.CAPABILITY_GROUP_NON_UNIFORM_ARITHMETIC)
    w.plain(instruction, opcode_of(instruction))


def _integer_dot(w: Emitter, instruction: Instruction) -> None:
    operand = instruction.first.type
    packed = operand.kind == SCALAR
    w.out.require(codes.CAPABILITY_DOT_PRODUCT)
    if packed:
        w.out.require(codes.CAPABILITY_DOT_PRODUCT_INPUT4X8_BIT_PACKED)
    elif operand.width == 8 and operand.count == 4:
        w.out.require(codes.CAPABILITY_DOT_PRODUCT_INPUT4X8_BIT)
    else:
        w.out.require(codes.CAPABILITY_DOT_PRODUCT_INPUT_ALL)
    w.start(instruction, instruction.op.opcode(0), instruction.arity + i64(packed))
    w.finish(instruction)
    if packed:
        put(w.code, codes.DOT_PACKED_VECTOR_FORMAT4X8_BIT)
