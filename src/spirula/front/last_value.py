"""Spares the load of a scalar or vector variable whose value is still at hand.

    v = a + b;  w = v * v.x;        t = a + b;  v = t;  w = t * t.x;

The optimizer would remove those loads too. But they are an eighth of a shader's instructions, and
each would have been made, walked and freed first.
"""

from __future__ import annotations

from typing import Final, final

from mypy_extensions import mypyc_attr

from spirula.ir.builder import Builder
from spirula.ir.types import Type
from spirula.ir.values import ABSENT, AT_RUN_TIME, USES_RELAXED, Block, Value

_NOWHERE: Final[Block] = []


@final
@mypyc_attr(acyclic=True)
class LastValue:
    """What a variable was last seen to hold. That is trusted only in straight code after it."""

    def __init__(self, type_: Type) -> None:
        self._type = type_
        self._value = ABSENT
        self._block = _NOWHERE
        self._has_escaped = False

    def get(self, build: Builder) -> Value | None:
        block = self._block
        is_near = block is build.block or (block is build.around_arm and build.block is build.arm)
        return self._value if is_near else None

    def loaded(self, build: Builder, value: Value) -> None:
        if not self._has_escaped:
            self._value, self._block = value, build.block

    def stored(self, build: Builder, value: Value) -> None:
        """A constant would make constant expressions, and a `mediump` value would stay one."""
        is_alike = value.type is self._type and value.known == AT_RUN_TIME
        if is_alike and not build.module.traits & USES_RELAXED:
            self.loaded(build, value)
        else:
            self.forget()

    def forget(self) -> None:
        self._block = _NOWHERE

    def escape(self) -> None:
        """Something has a pointer to the variable, and may write through it at any time."""
        self._has_escaped = True
        self.forget()
