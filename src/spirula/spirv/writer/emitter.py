"""The state of writing a function's code, and the steps that every kind of instruction shares."""

from __future__ import annotations

from typing import final

from librt.strings import BytesWriter
from mypy_extensions import i32, i64, mypyc_attr

from spirula.ir import codes
from spirula.ir.annotations import RELAXED, UNSET
from spirula.ir.types import HAS_SMALL, VOID, is_relaxed
from spirula.ir.values import (
    ABSENT,
    Block,
    Function,
    Instruction,
    Local,
    Phi,
    SpecOperation,
    Value,
    operation,
)
from spirula.source import limits
from spirula.spirv.writer.declarations import Declarations
from spirula.spirv.writer.words import begin, head, put, put_two, write1, write3


@final
@mypyc_attr(acyclic=True)
class Join:
    """A label that several jumps may lead to, and what each brings for its phis."""

    def __init__(self, label: i64, phis: list[Phi]) -> None:
        self.label = label
        self.phis = phis
        self.is_reached = False
        self.arrivals: list[list[int]] | None = None
        """For each jump, the ids of its arguments, and last the label that it came from."""


class Emitter:
    def __init__(self, declared: Declarations) -> None:
        self.declared = declared
        self.out = declared.out
        self.heading = BytesWriter()
        """The current function, as far as its variables."""
        self.code = BytesWriter()
        self.prologue = BytesWriter()
        """What is computed from specialization constants before the function's own code."""
        self.computed: list[SpecOperation] = []
        self.function = Function("", VOID)
        self.pending: list[Function] = []
        self.local_count: i64 = 0
        self.label: i64 = 0
        """The block being written, or 0 after a terminator."""
        self.depth: i64 = 0
        self.yield_to: Join | None = None
        self.break_to: Join | None = None
        self.continue_to: Join | None = None
        self.repeat_to: Join | None = None
        self.breaks_loop = False
        self.open_continuings: i64 = 0
        self.has_line = False
        """Whether the current block has been given a line of the source."""
        self._glsl: i64 = 0

    def block(self, block: Block) -> None:
        raise AssertionError

    def instruction(self, instruction: Instruction) -> None:
        raise AssertionError

    def operand(self, value: Value) -> i64:
        id_ = i64(value.id)
        return id_ if id_ != 0 else self._first_use(value)

    def alias(self, result: Value, same: Value) -> None:
        """The result needs no instruction, since it is another name for a value."""
        result.id = i32(self.operand(same))

    def _first_use(self, value: Value) -> i64:
        if isinstance(value, Local):
            return self._local(value)
        if isinstance(value, SpecOperation) and value.since > self.out.version:
            return self._compute(value)
        return self.declared.constant(value)

    def _local(self, variable: Local) -> i64:
        out = self.out
        content = variable.type.element
        pointer = self.declared.pointer(self.declared.logical(content), codes.STORAGE_FUNCTION)
        id_ = out.identify(variable)
        write3(self.heading, codes.OP_VARIABLE, pointer, id_, codes.STORAGE_FUNCTION)
        out.name(id_, variable.name)
        if variable.flags & RELAXED or is_relaxed(content):
            out.decorate(id_, codes.DECORATION_RELAXED_PRECISION)
        if content.traits & HAS_SMALL:
            out.require_arithmetic(content)
        self.declared.describe_aliasing(id_, content, 0)
        self.local_count += 1
        out.check_count(self.local_count, limits.LOCAL_VARIABLES, "variables in a function")
        return id_

    def _compute(self, value: SpecOperation) -> i64:
        for arg in value.args:
            self.operand(arg)
        instruction = operation(value.op, value.type, value.args, value.literal, self.out.at)
        interrupted = self.code
        self.code = self.prologue
        self.instruction(instruction)
        self.code = interrupted
        self.computed.append(value)
        value.id = instruction.id
        return i64(value.id)

    def function_id(self, function: Function) -> i64:
        if function.id == 0:
            function.id = self.out.new_id()
            self.pending.append(function)
        return function.id

    def start(self, instruction: Instruction, opcode: i64, operands: i64) -> None:
        """Write an instruction as far as its result. That many words must follow."""
        code = self.code
        if instruction.type is VOID:
            begin(code, opcode, operands)
            return
        self.start_typed(instruction, opcode, self.declared.logical(instruction.type), operands)

    def start_typed(self, result: Value, opcode: i64, type_id: i64, operands: i64) -> None:
        id_ = self.out.identify(result)
        put_two(self.code, head(opcode, operands + 2), type_id)
        put(self.code, id_)

    def put_operands(self, args: list[Value]) -> None:
        for arg in args:
            put(self.code, self.operand(arg))

    def finish(self, instruction: Instruction) -> None:
        """Write its arguments."""
        if instruction.second is not ABSENT:
            first = self.operand(instruction.first)
            put_two(self.code, first, self.operand(instruction.second))
            if instruction.third is not ABSENT:
                put(self.code, self.operand(instruction.third))
                self.put_operands(instruction.rest)
        elif instruction.first is not ABSENT:
            put(self.code, self.operand(instruction.first))

    def plain(self, instruction: Instruction, opcode: i64) -> None:
        """Its arguments, with its literal among them if its operation has one."""
        count = instruction.arity
        literal_at = instruction.op.literal_at
        if literal_at == UNSET:
            self.start(instruction, opcode, count)
            self.finish(instruction)
            return
        self.start(instruction, opcode, count + 1)
        for position in range(count + 1):
            if position == literal_at:
                put(self.code, instruction.literal)
            if position < count:
                put(self.code, self.operand(instruction.arg(position)))

    def extended(self, instruction: Instruction, instruction_set: i64, number: i64) -> None:
        type_id = self.declared.logical(instruction.type)
        self.start_typed(instruction, codes.OP_EXT_INST, type_id, instruction.arity + 2)
        put_two(self.code, instruction_set, number)
        self.finish(instruction)

    def glsl(self) -> i64:
        if self._glsl == 0:
            self._glsl = self.out.instruction_set("GLSL.std.450")
        return self._glsl

    def open_block(self, label: i64) -> None:
        write1(self.code, codes.OP_LABEL, label)
        self.label = label
        self.has_line = False
