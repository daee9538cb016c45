"""Writes functions with what a debugger steps by: lines, scopes and variables."""

from __future__ import annotations

from typing import Final, final

from mypy_extensions import i64

from spirula.ir import codes
from spirula.ir.traversal import children
from spirula.ir.types import POINTER
from spirula.ir.values import Block, Function, Instruction, Local, Named
from spirula.source.files import NOWHERE
from spirula.spirv.writer.debug_records import (
    DECLARE,
    FUNCTION_DEFINITION,
    LINE,
    SCOPE,
    VALUE,
    DebugRecords,
)
from spirula.spirv.writer.declarations import Declarations
from spirula.spirv.writer.functions import FunctionWriter
from spirula.spirv.writer.words import write

_NO_VARIABLES: Final[list[Local]] = []


@final
class DebuggingWriter(FunctionWriter):
    def __init__(self, declared: Declarations) -> None:
        super().__init__(declared)
        self._records = DebugRecords(declared)
        self._declared_at: dict[Instruction, list[Local]] = {}
        self._scope: i64 = 0
        self._marked_scope: i64 = 0
        self._marked_place: list[int] = []
        self._marked_label: i64 = 0
        """A scope and a line hold only to the end of SPIR-V's block."""

    def body(self, function: Function) -> list[bytes]:
        self._scope = self._records.function(function)
        self._mark(function.at)
        self._write(FUNCTION_DEFINITION, [self._scope, function.id])
        for position, parameter in enumerate(function.parameters):
            self._declare(parameter, position + 1)
        homes = _Homes(function)
        self._declared_at = {}
        for variable in function.locals:
            path = homes.paths.get(variable)
            if path is not None:
                self._declared_at.setdefault(path[-1][1], []).append(variable)
            elif variable.name:
                self._declare(variable)
        self.block(function.body)
        return []

    def end_module(self) -> None:
        for entry in self.out.module.entry_points:
            self._records.entry_point(entry.function)
        for variable in self.declared.variables:
            self._records.global_(variable)

    def block(self, block: Block) -> None:
        outer = self._scope
        for instruction in block:
            self.out.at = instruction.at
            variables = self._declared_at.get(instruction, _NO_VARIABLES)
            if variables and self._scope == outer and block is not self.function.body:
                self._scope = self._records.lexical_block(variables[0].at, outer)
            self._mark(instruction.at)
            for variable in variables:
                self._declare(variable)
            self.instruction(instruction)
            if self.label == 0:
                break
        self._scope = outer

    def _mark(self, at: i64) -> None:
        if self._marked_label != self.label or self._marked_scope != self._scope:
            self._marked_label, self._marked_scope, self._marked_place = self.label, self._scope, []
            self._write(SCOPE, [self._scope])
        place = self._records.place(at)
        if at != NOWHERE and place is not self._marked_place:
            self._marked_place = place
            source, line, column = place
            self._write(LINE, [source, line, line, column, column])

    def _declare(self, variable: Named, argument: i64 = 0) -> None:
        record = self._records.local(variable, self._scope, argument)
        operands: list[int] = [record, self.operand(variable), self._records.identity]
        self._write(DECLARE if variable.type.kind == POINTER else VALUE, operands)

    def _write(self, instruction: i64, operands: list[int]) -> None:
        write(self.code, codes.OP_EXT_INST, self._records.words(instruction, operands))


@final
class _Homes:
    """The IR has no declarations. A variable's scope is the innermost block with all its uses."""

    def __init__(self, function: Function) -> None:
        self.paths: dict[Local, list[tuple[Block, Instruction]]] = {}
        """The blocks from the body down to that one, each with its way to the first use."""
        self._path: list[tuple[Block, Instruction]] = []
        self._visit(function.body)

    def _visit(self, block: Block) -> None:
        for instruction in block:
            self._path.append((block, instruction))
            for arg in instruction.args:
                if isinstance(arg, Local) and arg.name:
                    self._use(arg)
            for child in children(instruction):
                self._visit(child)
            self._path.pop()

    def _use(self, variable: Local) -> None:
        here = self._path
        path = self.paths.get(variable)
        if path is None:
            self.paths[variable] = here.copy()
            return
        while len(path) > len(here) or path[-1][0] is not here[len(path) - 1][0]:
            path.pop()
