"""The state of one walk over a tree, and the hooks through which shared code asks the language."""

from __future__ import annotations

from typing import Final

from mypy_extensions import i64

from spirula.front.scopes import Scopes
from spirula.ir.builder import Builder
from spirula.ir.module import Module
from spirula.ir.types import HAS_POISON, VOID, Type
from spirula.ir.values import POISONED, Function, Value
from spirula.options.record import Options
from spirula.source import limits
from spirula.source.report import Report
from spirula.source.symbols import Meaning, Symbol

IMPOSSIBLE: Final = -1
"""The cost of a conversion that the language does not make."""


class Context:
    def __init__(self, module: Module, options: Options, report: Report) -> None:
        self.module = module
        self.options = options
        self.report = report
        self.scopes = Scopes()
        self.startup = Function("", VOID)
        """Takes the code of the global scope, such as initializers that are not constant."""
        self.build = Builder(module, self.startup)
        # A debugger may change a variable between two steps.
        self.build.spares_loads = options.debug != "full"

    def spell(self, type_: Type) -> str:
        """A type as the language writes it."""
        return repr(type_)

    def conversion_cost(self, source: Type, target: Type) -> i64:
        """How unwillingly one type turns into another by itself: more than 0, or `IMPOSSIBLE`."""
        return IMPOSSIBLE

    def fail(self, at: i64, text: str) -> Value:
        """Report an error, and give the value that stands for the faulty expression."""
        self.report.error(at, text)
        return POISONED

    def declare(self, symbol: Symbol, meaning: Meaning) -> None:
        previous = self.scopes.declare(symbol, meaning)
        if previous is not None:
            error = self.report.error(meaning.at, f"'{symbol.name}' is already declared")
            error.note(previous.at, "the earlier declaration is here")

    def within_limits(self, type_: Type, at: i64) -> bool:
        """Whether a new array or struct type is small and shallow enough. If not, it says so."""
        if type_.depth > limits.NESTING:
            self.report.fatal(at, f"types are nested more than {limits.NESTING} deep")
        if type_.leaves * 4 > limits.TYPE_BYTES and not type_.traits & HAS_POISON:
            self.report.error(at, "this type is too large: the limit is 4 GiB")
            return False
        return True
