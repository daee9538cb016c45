"""Declares constants, specialization constants and global variables, each when first needed."""

from __future__ import annotations

from typing import Final, final

from mypy_extensions import i32, i64

from spirula.ir import codes, ops
from spirula.ir.annotations import MEMORY, READ_ONLY, RELAXED, RESTRICT, UNSET, WRITE_ONLY
from spirula.ir.scalars import to_bits
from spirula.ir.types import (
    ARRAY,
    BOOLEAN,
    FLOAT,
    HAS_SMALL,
    MATRIX,
    REFERENCE,
    SCALAR,
    Image,
    Type,
    is_relaxed,
    without_arrays,
)
from spirula.ir.values import (
    Constant,
    Global,
    SpecConstant,
    SpecOperation,
    Text,
    Undefined,
    Value,
    zero,
)
from spirula.options import stages
from spirula.source import limits
from spirula.spirv.writer import decorations, requirements
from spirula.spirv.writer.sections import Sections
from spirula.spirv.writer.tables import ROOT, IdTable
from spirula.spirv.writer.types import Types
from spirula.spirv.writer.words import begin, put, write, write2, write3, write4

_WORD: Final = 0xFFFF_FFFF
_SPECIALIZED: Final = codes.OP_SPEC_CONSTANT - codes.OP_CONSTANT


@final
class Declarations(Types):
    def __init__(self, out: Sections) -> None:
        super().__init__(out)
        self.variables: list[Global] = []
        self._scalars = IdTable()
        self._undefined: dict[int, int] = {}

    def constant(self, value: Value) -> i64:
        """The id of a value that belongs to no function."""
        if value.id == 0:
            if value.type.traits & HAS_SMALL:
                self.out.require_arithmetic(value.type)
            value.id = i32(self._declare_value(value))
        return i64(value.id)

    def _declare_value(self, value: Value) -> i64:
        if isinstance(value, Constant):
            return self._scalar(value) if value.type.kind == SCALAR else self._composite(value)
        if isinstance(value, Global):
            return self._variable(value)
        if isinstance(value, SpecConstant):
            return self._spec_constant(value)
        if isinstance(value, SpecOperation):
            return self._spec_operation(value)
        if isinstance(value, Text):
            return self.out.string(value.text)
        assert isinstance(value, Undefined), "a value is used before it is defined"
        return self.undefined(value.type)

    def undefined(self, type_: Type) -> i64:
        type_id = self.logical(type_)
        id_ = self._undefined.get(type_id)
        if id_ is None:
            id_ = self._undefined[type_id] = self.out.new_id()
            write2(self.out.declarations, codes.OP_UNDEF, type_id, id_)
        return id_

    def _scalar(self, value: Constant) -> i64:
        type_ = value.type
        type_id = self.logical(type_)
        bits = _bits_of(value)
        if type_.width == 64:
            node = self.unique.step(self.unique.step(ROOT, codes.OP_CONSTANT), type_id)
            node = self.unique.step(self.unique.step(node, bits & _WORD), bits >> 32 & _WORD)
            return self.unique.id_at(node) or self.unique.name(node, self._literal(type_, bits, 0))
        key = type_id << 32 | i64(bits) & _WORD
        return self._scalars.get(key) or self._scalars.add(key, self._literal(type_, bits, 0))

    def _literal(self, type_: Type, bits: int, shift: i64) -> i64:
        """`shift` is added to the opcode."""
        type_id = self.logical(type_)
        id_ = self.out.new_id()
        stream = self.out.declarations
        if type_.family == BOOLEAN:
            opcode = codes.OP_CONSTANT_TRUE if bits else codes.OP_CONSTANT_FALSE
            write2(stream, opcode + shift, type_id, id_)
        elif type_.width == 64:
            write4(
                stream, codes.OP_CONSTANT + shift, type_id, id_, bits & _WORD, bits >> 32 & _WORD
            )
        else:
            write3(stream, codes.OP_CONSTANT + shift, type_id, id_, i64(bits) & _WORD)
        return id_

    def _composite(self, value: Constant) -> i64:
        type_ = value.type
        parts = value.parts
        if parts and type_.kind <= MATRIX and type_.count == 1:
            return self.constant(parts[0])
        self.out.check_count(len(parts), limits.INSTRUCTION_WORDS - 3, "parts in a constant")
        opcode = codes.OP_CONSTANT_COMPOSITE if parts else codes.OP_CONSTANT_NULL
        type_id = self.logical(type_)
        node = self.unique.step(self.unique.step(ROOT, opcode), type_id)
        for part in parts:
            node = self.unique.step(node, self.constant(part))
        id_ = self.unique.id_at(node)
        if id_ == 0:
            id_ = self.unique.name(node, self.out.new_id())
            stream = self.out.declarations
            begin(stream, opcode, 2 + len(parts))
            put(stream, type_id)
            put(stream, id_)
            for part in parts:
                put(stream, i64(part.id))
        return id_

    def _spec_constant(self, value: SpecConstant) -> i64:
        id_ = self._literal(value.type, _bits_of(value.default), _SPECIALIZED)
        self.out.name(id_, value.name)
        self.out.decorate(id_, codes.DECORATION_SPEC_ID, value.spec_id)
        return id_

    def _spec_operation(self, value: SpecOperation) -> i64:
        assert value.since <= self.out.version, "SPIR-V cannot have this as a constant"
        op = value.op
        operands: list[int] = [self.constant(arg) for arg in value.args]
        if op is ops.COPY:
            return operands[0]
        opcode = op.opcode(value.args[0].type.family)
        if op is ops.BITCAST:
            opcode = codes.OP_I_ADD
            operands.append(self.constant(zero(value.type)))
        elif op is ops.SHUFFLE:
            operands = [operands[0], operands[-1]]
            operands += [value.literal >> 4 * n & 15 for n in range(value.type.count)]
        elif op.literal_at != UNSET:
            operands.append(value.literal)
        self.out.check_count(len(operands), limits.INSTRUCTION_WORDS - 4, "parts in a constant")
        head: list[int] = [self.logical(value.type), self.out.new_id()]
        if op is ops.CONSTRUCT:
            write(self.out.declarations, codes.OP_SPEC_CONSTANT_COMPOSITE, head + operands)
        else:
            write(self.out.declarations, codes.OP_SPEC_CONSTANT_OP, [*head, opcode, *operands])
        return head[1]

    def _variable(self, variable: Global) -> i64:
        out = self.out
        type_ = variable.type.element
        storage = variable.storage
        if variable.counter is not None:
            self.constant(variable.counter)
        used_at = out.at
        out.at = variable.at or used_at
        if variable.layout is None:
            pointee = self.logical(type_)
        else:
            pointee = self.buffer(type_, variable.layout, storage, member_qualifiers(variable))
        self.require_storage(type_, storage)
        pointer = self.pointer(pointee, storage)
        initializer = self._initializer(variable)
        id_ = out.identify(variable)
        written = self.buffer_storage if storage == codes.STORAGE_STORAGE_BUFFER else storage
        if initializer:
            write4(out.declarations, codes.OP_VARIABLE, pointer, id_, written, initializer)
        else:
            write3(out.declarations, codes.OP_VARIABLE, pointer, id_, written)
        self.variables.append(variable)
        out.check_count(len(self.variables), limits.GLOBAL_VARIABLES, "global variables")
        out.name(id_, variable.name)
        decorations.place(out, id_, variable.annotations)
        decorations.qualify(out, id_, self._own_qualifiers(variable))
        if variable.binding != UNSET:
            self._bind(variable)
        self.describe_aliasing(id_, type_, variable.annotations.qualifiers)
        out.at = used_at
        return id_

    def _initializer(self, variable: Global) -> i64:
        if variable.initializer is None:
            return 0
        if variable.storage != codes.STORAGE_WORKGROUP:
            return self.constant(variable.initializer)
        # It can only be zero, and must be spelt as null even for a scalar.
        type_ = variable.type.element
        return self._composite(Constant(type_))

    def _bind(self, variable: Global) -> None:
        out = self.out
        id_ = i64(variable.id)
        out.decorate(id_, codes.DECORATION_DESCRIPTOR_SET, max(variable.set, 0))
        out.decorate(id_, codes.DECORATION_BINDING, variable.binding)
        if variable.attachment_index != UNSET:
            out.decorate(id_, codes.DECORATION_INPUT_ATTACHMENT_INDEX, variable.attachment_index)
        type_ = variable.type.element
        if type_.kind == ARRAY and type_.count == 0:
            out.require(codes.CAPABILITY_RUNTIME_DESCRIPTOR_ARRAY)
        if variable.counter is not None:
            out.require_extension("SPV_GOOGLE_hlsl_functionality1")
            code = codes.DECORATION_COUNTER_BUFFER
            write3(out.decorations, codes.OP_DECORATE_ID, id_, code, i64(variable.counter.id))

    def _own_qualifiers(self, variable: Global) -> i64:
        """Those that SPIR-V allows on this variable, and those that it demands."""
        qualifiers = variable.annotations.qualifiers | i64(variable.flags) & RELAXED
        inner = without_arrays(variable.type.element)
        if is_relaxed(inner):
            qualifiers |= RELAXED
        if isinstance(inner, Image):
            if not inner.storage or inner.dim == codes.DIM_SUBPASS_DATA:
                qualifiers &= ~(READ_ONLY | WRITE_ONLY)
        elif variable.storage != codes.STORAGE_STORAGE_BUFFER:
            qualifiers &= ~MEMORY
        if changes_while_running(self.out, variable) and not self.out.module.vulkan_memory_model:
            self.out.decorate(i64(variable.id), codes.DECORATION_VOLATILE)
        return qualifiers

    def describe_aliasing(self, id_: i64, content: Type, qualifiers: i64) -> None:
        """A variable that holds a buffer's address must say whether others may hold it too."""
        if without_arrays(content).kind == REFERENCE:
            unique = qualifiers & RESTRICT
            code = codes.DECORATION_RESTRICT_POINTER if unique else codes.DECORATION_ALIASED_POINTER
            self.out.decorate(id_, code)


def _bits_of(scalar: Constant) -> int:
    """An integer stays as it is, so that a narrow signed one fills its word with its sign."""
    return to_bits(scalar.number, scalar.type) if scalar.type.family == FLOAT else scalar.integer


def member_qualifiers(buffer: Global) -> i64:
    """What a buffer's variable says of all its members. Drivers look for it on those."""
    is_storage = buffer.storage == codes.STORAGE_STORAGE_BUFFER
    return buffer.annotations.qualifiers & MEMORY if is_storage else 0


def changes_while_running(out: Sections, variable: Global) -> bool:
    """Whether it is a builtin input that Vulkan wants read as volatile."""
    builtin = variable.annotations.builtin
    if builtin == UNSET:
        return False
    if builtin == codes.BUILTIN_HELPER_INVOCATION:
        return out.version >= 16
    if builtin == codes.BUILTIN_RAY_TMAX_KHR:
        return out.stage == stages.INTERSECTION
    traces = out.traces() and out.stage != stages.ANY_HIT
    return traces and builtin in requirements.SUBGROUP_BUILTINS
