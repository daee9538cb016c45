"""Writes the instructions that take an image."""

from __future__ import annotations

from typing import Final

from mypy_extensions import i64

from spirula.ir import annotations as bits
from spirula.ir import codes, device_ops, ops
from spirula.ir.specialization import is_constant_in
from spirula.ir.types import STRUCT, Image
from spirula.ir.values import Instruction, Value
from spirula.spirv.writer.emitter import Emitter
from spirula.spirv.writer.memory import coherence_scope, site_of
from spirula.spirv.writer.words import put

_SPARSE: Final = {
    codes.OP_IMAGE_SAMPLE_IMPLICIT_LOD: codes.OP_IMAGE_SPARSE_SAMPLE_IMPLICIT_LOD,
    codes.OP_IMAGE_SAMPLE_EXPLICIT_LOD: codes.OP_IMAGE_SPARSE_SAMPLE_EXPLICIT_LOD,
    codes.OP_IMAGE_SAMPLE_DREF_IMPLICIT_LOD: codes.OP_IMAGE_SPARSE_SAMPLE_DREF_IMPLICIT_LOD,
    codes.OP_IMAGE_SAMPLE_DREF_EXPLICIT_LOD: codes.OP_IMAGE_SPARSE_SAMPLE_DREF_EXPLICIT_LOD,
    codes.OP_IMAGE_FETCH: codes.OP_IMAGE_SPARSE_FETCH,
    codes.OP_IMAGE_GATHER: codes.OP_IMAGE_SPARSE_GATHER,
    codes.OP_IMAGE_DREF_GATHER: codes.OP_IMAGE_SPARSE_DREF_GATHER,
    codes.OP_IMAGE_READ: codes.OP_IMAGE_SPARSE_READ,
}


def write_texel(w: Emitter, instruction: Instruction) -> None:
    op = instruction.op
    handle = instruction.first
    if op is device_ops.IMAGE_OF and w.declared.drops_sampler(handle.type):
        w.alias(instruction, handle)
        return
    if isinstance(handle, Instruction) and handle.op is device_ops.COMBINE:
        # SPIR-V wants it in the block that uses it.
        w.plain(handle, codes.OP_SAMPLED_IMAGE)
        if handle.flags & bits.NON_UNIFORM:
            w.out.decorate(i64(handle.id), codes.DECORATION_NON_UNIFORM)
            w.out.require(codes.CAPABILITY_SHADER_NON_UNIFORM)
    opcode = op.opcode(0)
    if op.literal_at < 0:
        w.out.require(op.capability)
        w.plain(instruction, opcode)
        return
    if instruction.type.kind == STRUCT:
        opcode = _SPARSE[opcode]
        w.out.require(codes.CAPABILITY_SPARSE_RESIDENCY)
    mask = _settle_operands(w, instruction)
    scope: i64 = 0
    image = handle.type
    if isinstance(image, Image) and image.storage and image.dim != codes.DIM_SUBPASS_DATA:
        writes = op is device_ops.IMAGE_WRITE
        if image.format == codes.FORMAT_UNKNOWN:
            w.out.require(
                codes.CAPABILITY_STORAGE_IMAGE_WRITE_WITHOUT_FORMAT
                if writes
                else codes.CAPABILITY_STORAGE_IMAGE_READ_WITHOUT_FORMAT
            )
        if w.out.module.vulkan_memory_model:
            qualifiers = _qualifiers_of(handle)
            scope = coherence_scope(w, qualifiers)
            mask |= _coherence_operands(qualifiers, scope != 0, writes)
    count = instruction.arity
    w.start(instruction, opcode, count + i64(mask != 0) + i64(scope != 0))
    for position in range(count + 1):
        if mask and position == op.literal_at:
            put(w.code, mask)
        if position < count:
            put(w.code, w.operand(instruction.arg(position)))
    if scope:
        put(w.code, scope)


def _settle_operands(w: Emitter, instruction: Instruction) -> i64:
    mask = instruction.literal
    if mask & codes.IMAGE_OPERAND_OFFSET:
        after = i64(mask & codes.IMAGE_OPERAND_SAMPLE != 0) + i64(
            mask & codes.IMAGE_OPERAND_MIN_LOD != 0
        )
        if is_constant_in(instruction.arg(instruction.arity - 1 - after), w.out.version):
            mask ^= codes.IMAGE_OPERAND_OFFSET | codes.IMAGE_OPERAND_CONST_OFFSET
    if mask & (codes.IMAGE_OPERAND_OFFSET | codes.IMAGE_OPERAND_CONST_OFFSETS):
        w.out.require(codes.CAPABILITY_IMAGE_GATHER_EXTENDED)
    if mask & codes.IMAGE_OPERAND_MIN_LOD:
        w.out.require(codes.CAPABILITY_MIN_LOD)
    return mask


def _qualifiers_of(image: Value) -> i64:
    if isinstance(image, Instruction) and image.op is ops.LOAD:
        return site_of(image.first).qualifiers
    return 0


def _coherence_operands(qualifiers: i64, is_coherent: bool, writes: bool) -> i64:
    mask: i64 = 0
    if is_coherent:
        mask = (
            codes.IMAGE_OPERAND_MAKE_TEXEL_AVAILABLE
            if writes
            else codes.IMAGE_OPERAND_MAKE_TEXEL_VISIBLE
        )
    if is_coherent or qualifiers & bits.NON_PRIVATE:
        mask |= codes.IMAGE_OPERAND_NON_PRIVATE_TEXEL
    if qualifiers & bits.VOLATILE:
        mask |= codes.IMAGE_OPERAND_VOLATILE_TEXEL
    return mask
