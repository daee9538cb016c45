"""Writes functions, one instruction after another."""

from __future__ import annotations

from mypy_extensions import i64

from spirula.ir import codes, ops
from spirula.ir.annotations import MEMORY, NON_UNIFORM, PRECISE, RELAXED, RESTRICT
from spirula.ir.traversal import CACHED, STRETCH, prefetch, root_of
from spirula.ir.types import (
    FLOAT,
    HAS_EMPTY_STRUCT,
    HAS_OPAQUE,
    HAS_POINTER,
    HAS_RELAXED,
    HAS_SMALL,
    POINTER,
    REFERENCE,
    VOID,
    Image,
    Struct,
    is_relaxed,
    without_arrays,
)
from spirula.ir.values import (
    ABSENT,
    NO_VALUES,
    USES_NON_UNIFORM,
    Block,
    Function,
    Instruction,
    Local,
    Parameter,
)
from spirula.source import limits
from spirula.source.files import LineCursor
from spirula.spirv.writer import decorations
from spirula.spirv.writer.control import write_control, write_return
from spirula.spirv.writer.debug import mark_line
from spirula.spirv.writer.declarations import Declarations
from spirula.spirv.writer.emitter import Emitter
from spirula.spirv.writer.images import write_texel
from spirula.spirv.writer.memory import write_access, write_load, write_store, written_index
from spirula.spirv.writer.operations import opcode_of, write_atomic, write_composite, write_special
from spirula.spirv.writer.words import begin, take, write1, write2, write4


class FunctionWriter(Emitter):
    def __init__(self, declared: Declarations) -> None:
        super().__init__(declared)
        out = declared.out
        self._lines = LineCursor(out.report.sources) if out.options.debug == "lines" else None
        self._tracks_non_uniform = out.module.traits & USES_NON_UNIFORM != 0

    def write_pending(self) -> None:
        """Write the functions that have been given an id, and so all that they call."""
        for function in self.pending:
            self._function(function)
        self.pending = []

    def body(self, function: Function) -> list[bytes]:
        """Write it, and free it on the way. Gives what has been taken out of `code`."""
        code: list[bytes] = []
        rest = function.body
        rest.reverse()
        while len(rest) > STRETCH and self.label != 0:
            prefetch(rest, len(rest) - STRETCH)
            stretch = rest[-STRETCH:]
            del rest[-STRETCH:]
            stretch.reverse()
            self.block(stretch)
            code.append(take(self.code))
            _cut_loose(stretch)
        if self.label != 0:
            rest.reverse()
            if self.out.next_id > CACHED:
                prefetch(rest, 0)
            self.block(rest)
        function.drop_code()
        return code

    def end_module(self) -> None:
        """A place for debug information."""

    def _function(self, function: Function) -> None:
        out = self.out
        stream = self.heading
        out.at = function.at
        out.check_count(len(function.parameters), limits.PARAMETERS, "parameters")
        out.require_arithmetic(function.result)
        result = self.declared.logical(function.result)
        signature = self.declared.function(result, function.parameters)
        write4(stream, codes.OP_FUNCTION, result, function.id, function.control, signature)
        out.name(function.id, function.name)
        for parameter in function.parameters:
            self._parameter(parameter)
        self.function = function
        self.local_count = 0
        self.has_line = False
        self.label = out.new_id()
        write1(stream, codes.OP_LABEL, self.label)
        code = self.body(function)
        if self.label != 0:
            write_return(self, NO_VALUES)
        begin(self.code, codes.OP_FUNCTION_END, 0)
        if self.computed:
            stream.write(take(self.prologue))
            for value in self.computed:
                value.id = 0
            self.computed = []
        out.functions.append(take(stream))
        out.functions += code
        out.functions.append(take(self.code))

    def _parameter(self, parameter: Parameter) -> None:
        out = self.out
        type_ = parameter.type
        type_id = self.declared.logical(type_)
        id_ = out.identify(parameter)
        write2(self.heading, codes.OP_FUNCTION_PARAMETER, type_id, id_)
        out.name(id_, parameter.name)
        content = type_.element if type_.kind == POINTER else type_
        out.require_arithmetic(content)
        qualifiers = i64(parameter.flags) & RELAXED
        inner = without_arrays(content)
        if type_.kind == POINTER:
            self.declared.describe_aliasing(id_, content, parameter.qualifiers)
            if isinstance(inner, Image) and inner.storage and inner.dim != codes.DIM_SUBPASS_DATA:
                qualifiers |= parameter.qualifiers & MEMORY
        elif inner.kind == REFERENCE:
            unique = parameter.qualifiers & RESTRICT
            out.decorate(id_, codes.DECORATION_RESTRICT if unique else codes.DECORATION_ALIASED)
        decorations.qualify(out, id_, qualifiers)

    def block(self, block: Block) -> None:
        out = self.out
        for instruction in block:
            out.at = instruction.at
            if self._lines is not None:
                mark_line(self, self._lines, instruction.at)
            self.instruction(instruction)
            if self.label == 0:
                return

    def instruction(self, instruction: Instruction) -> None:
        op = instruction.op
        form = op.form
        if self._tracks_non_uniform:
            _spread_non_uniform(instruction)
        first_new = self.out.next_id
        if op is ops.LOAD:
            write_load(self, instruction)
        elif op is ops.STORE:
            write_store(self, instruction)
        elif op is ops.ACCESS:
            write_access(self, instruction)
        elif form == ops.CONTROL:
            write_control(self, instruction)
        else:
            self._operation(instruction)
        # An instruction may turn out to be another name for an earlier value.
        is_marked = instruction.flags != 0 or instruction.type.traits & HAS_RELAXED != 0
        if is_marked and i64(instruction.id) >= first_new:
            self._decorate(instruction)

    def _operation(self, instruction: Instruction) -> None:
        op = instruction.op
        form = op.form
        if op.capability != 0:
            self.out.require(op.capability)
        if form == ops.PLAIN:
            self._plain(instruction)
        elif form == ops.COMPOSITE:
            write_composite(self, instruction)
        elif form == ops.EXTENDED:
            self.extended(instruction, self.glsl(), opcode_of(instruction))
        elif form == ops.TEXEL:
            write_texel(self, instruction)
        elif form == ops.ATOMIC:
            write_atomic(self, instruction)
        else:
            write_special(self, instruction)
        first = instruction.first.type
        others = instruction.second.type.traits | instruction.third.type.traits
        if (instruction.type.traits | first.traits | others) & HAS_SMALL:
            only_converts = op is ops.RESIZE or (op is ops.TO_FLOAT and first.family == FLOAT)
            if not only_converts:
                self.out.require_arithmetic(instruction.type)
                self.out.require_arithmetic(first)
                self.out.require_arithmetic(instruction.args[-1].type)

    def _plain(self, instruction: Instruction) -> None:
        op = instruction.op
        if op is ops.COPY and instruction.flags == 0:
            self.alias(instruction, instruction.first)
            return
        if op is ops.ARRAY_LENGTH:
            block = instruction.first.type.element
            if block.traits & HAS_EMPTY_STRUCT and isinstance(block, Struct):
                instruction.literal = written_index(block, instruction.literal)
        self.plain(instruction, opcode_of(instruction))
        if op.effects & ops.TERMINATES:
            self.label = 0
            if op is ops.TERMINATE:
                self.out.require_extension("SPV_KHR_terminate_invocation", 16)
        elif op is ops.IS_HELPER:
            self.out.require_extension("SPV_EXT_demote_to_helper_invocation")

    def _decorate(self, instruction: Instruction) -> None:
        out = self.out
        flags = instruction.flags
        type_ = instruction.type
        op = instruction.op
        id_ = i64(instruction.id)
        if type_ is VOID:
            return
        if flags & RELAXED or is_relaxed(type_):
            out.decorate(id_, codes.DECORATION_RELAXED_PRECISION)
        if flags & PRECISE and type_.family == FLOAT and (op.form == ops.PLAIN or op is ops.FMA):
            out.decorate(id_, codes.DECORATION_NO_CONTRACTION)
        names_resource = type_.kind == POINTER or type_.traits & HAS_OPAQUE != 0
        if flags & NON_UNIFORM and (names_resource or op is ops.COPY):
            out.decorate(id_, codes.DECORATION_NON_UNIFORM)
            out.require(codes.CAPABILITY_SHADER_NON_UNIFORM)


def _cut_loose(written: Block) -> None:
    """Later code needs only a value's id, but follows a pointer or a handle to its variable."""
    for instruction in written:
        if not instruction.type.traits & (HAS_OPAQUE | HAS_POINTER):
            instruction.first = instruction.second = instruction.third = ABSENT
            instruction.rest = NO_VALUES


def _spread_non_uniform(instruction: Instruction) -> None:
    """What is computed from a non-uniform value, or loaded from where one was put, is one too."""
    for arg in instruction.args:
        instruction.flags |= arg.flags & NON_UNIFORM
    if instruction.op is ops.STORE and instruction.second.flags & NON_UNIFORM:
        variable = root_of(instruction.first)
        if isinstance(variable, Local):
            variable.flags |= NON_UNIFORM
