"""Refuses calls that would let a function reach one variable by two names and write through one.

What a function reads and writes is taken from its IR, and only once some call raises the question.
"""

from __future__ import annotations

from typing import final

from mypy_extensions import i64

from spirula.ir import device_ops, ops
from spirula.ir.module import Module
from spirula.ir.traversal import blocks_of, root_of
from spirula.ir.types import POINTER
from spirula.ir.values import Call, Function, Global, Instruction, Local, Value
from spirula.source.report import Report

Accesses = dict[Value, bool]
"""The globals and pointer parameters that a function touches, and whether it writes each."""


@final
class Aliasing:
    def __init__(self, module: Module, report: Report) -> None:
        self._module = module
        self._report = report
        self._accesses: dict[Function, Accesses] = {}

    def check(self, call: Call, at: i64) -> None:
        callee = call.function
        earlier: dict[Value, list[Value]] = {}
        for position, argument in enumerate(call.args):
            if argument.type.kind != POINTER:
                continue
            root, parameter = root_of(argument), callee.parameters[position]
            others = earlier.setdefault(root, [])
            if others or isinstance(root, Global):
                accesses = self._of(callee)
                writes = accesses.get(parameter, False)
                if any([writes or accesses.get(other, False) for other in others]):
                    self._refuse(at, callee, parameter.name, "another argument points into")
                    return
                is_shared = isinstance(root, Global) and root in accesses and parameter in accesses
                if is_shared and (writes or accesses[root]):
                    self._refuse(at, callee, parameter.name, "the function also uses")
                    return
            others.append(parameter)

    def _refuse(self, at: i64, callee: Function, parameter: str, rival: str) -> None:
        self._report.error(
            at,
            f"aliased pointer in a call of '{callee.name}': '{parameter}' points into a variable "
            f"that {rival}, and the variable is written",
        )

    def _of(self, function: Function) -> Accesses:
        # Functions are listed callees first, so going in order needs no recursion.
        while function not in self._accesses:
            pending = self._module.functions[len(self._accesses)]
            accesses: Accesses = {}
            for block in blocks_of(pending):
                for instruction in block:
                    self._add(accesses, instruction)
            self._accesses[pending] = accesses
        return self._accesses[function]

    def _add(self, accesses: Accesses, instruction: Instruction) -> None:
        op = instruction.op
        if isinstance(instruction, Call):
            callee = instruction.function
            arguments = dict[Value, Value](zip(callee.parameters, instruction.args, strict=True))
            for root, writes in self._accesses[callee].items():
                _note(accesses, arguments.get(root, root), writes)
        elif op is ops.LOAD or op is device_ops.ATOMIC_LOAD:
            _note(accesses, instruction.first, False)
        elif op.effects & ops.WRITES and instruction.args:
            _note(accesses, instruction.first, True)


def _note(accesses: Accesses, pointer: Value, writes: bool) -> None:
    root = root_of(pointer)
    if root.type.kind == POINTER and not isinstance(root, Local):
        accesses[root] = writes or accesses.get(root, False)
