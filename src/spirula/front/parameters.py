"""Parameters that a function may write, which SPIR-V's cannot be."""

from __future__ import annotations

from typing import final

from mypy_extensions import i64, mypyc_attr

from spirula.front.places import Place
from spirula.ir import ops
from spirula.ir.builder import Builder
from spirula.ir.types import VOID
from spirula.ir.values import Instruction, Parameter, Value


@final
@mypyc_attr(acyclic=True)
class Passed(Place):
    """A parameter that is read as it was passed, until something writes to it.

    Only for functions with no loop, where a read that is checked first also runs first.
    """

    def __init__(self, parameter: Parameter, qualifiers: i64) -> None:
        super().__init__(parameter.type, parameter, qualifiers)
        self._parameter = parameter
        self._copy: Value | None = None

    def load(self, build: Builder) -> Value:
        return self._parameter if self._copy is None else build.load(self._copy)

    def store(self, build: Builder, value: Value) -> None:
        if self._copy is None:
            self._copy = build.local(self._parameter.name, self.type)
            self._copy.flags = self._parameter.flags
        build.store(self._copy, value)

    def finish(self, build: Builder) -> None:
        """If it was written, the function starts by making the copy."""
        if self._copy is not None:
            first = Instruction(ops.STORE, VOID, self._copy, self.root, 0, self._parameter.at)
            build.function.body.insert(0, first)
