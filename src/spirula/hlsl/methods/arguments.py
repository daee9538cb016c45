"""Reads the arguments of a builtin method, one after another."""

from __future__ import annotations

from typing import final

from mypy_extensions import i64

from spirula.hlsl.context import Checker
from spirula.hlsl.conversions import converted, suits_builtin
from spirula.hlsl.operators import writable
from spirula.hlsl.types import Argument
from spirula.ir.types import Type
from spirula.ir.values import Value


class RefusedError(Exception):
    """The call is wrong, which has been reported."""


@final
class MethodCall:
    def __init__(self, cx: Checker, receiver: Value, name: str, args: list[Value], at: i64) -> None:
        self.cx = cx
        self.build = cx.build
        self.receiver = receiver
        self.name = name
        self.args = args
        self.at = at
        self.template_arguments: list[Argument] | None = None
        self.position: i64 = 0

    def left(self) -> i64:
        return len(self.args) - self.position

    def refuse(self, text: str) -> RefusedError:
        self.cx.report.error(self.at, text)
        return RefusedError()

    def absent(self) -> RefusedError:
        return self.refuse(f"'{self.cx.spell(self.receiver.type)}' has no method '{self.name}'")

    def miscounted(self) -> RefusedError:
        count = f"{len(self.args)} argument{'' if len(self.args) == 1 else 's'}"
        return self.refuse(f"'{self.cx.spell(self.receiver.type)}.{self.name}' cannot take {count}")

    def next(self) -> Value:
        """As it is."""
        if self.left() == 0:
            raise self.miscounted()
        self.position += 1
        return self.args[self.position - 1]

    def take(self, type_: Type) -> Value:
        cx = self.cx
        given = self.next()
        if given.type is not type_ and not suits_builtin(cx, given.type, type_):
            wanted = f"argument {self.position} of '{self.name}' is a '{cx.spell(type_)}'"
            raise self.refuse(f"{wanted}, and cannot be a '{cx.spell(given.type)}'")
        return converted(cx, given, type_, self.at)

    def optional(self, type_: Type) -> Value | None:
        return self.take(type_) if self.left() else None

    def give(self, value: Value) -> None:
        """Store to the next argument."""
        place = writable(self.cx, self.next(), self.at)
        if place is not None:
            place.store(self.build, converted(self.cx, value, place.type, self.at))
