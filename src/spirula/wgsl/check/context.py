"""The state of the walk over one module."""

from __future__ import annotations

from typing import Final, final

from mypy_extensions import i64

from spirula.front.context import IMPOSSIBLE, Context
from spirula.ir import codes
from spirula.ir.module import Module
from spirula.ir.specialization import is_constant_in
from spirula.ir.types import (
    ABSTRACT_FLOAT,
    ABSTRACT_INT,
    ARRAY,
    F16,
    F32,
    HAS_ABSTRACT,
    HAS_POISON,
    I32,
    MATRIX,
    U32,
    VOID,
    Member,
    Type,
    with_scalar,
)
from spirula.ir.values import POISONED, WHEN_SPECIALIZED, Global, Value
from spirula.options.record import Options
from spirula.source.report import Report
from spirula.wgsl.check.aliasing import Aliasing
from spirula.wgsl.check.entities import Routine
from spirula.wgsl.check.interface import Interface
from spirula.wgsl.predeclared import spell
from spirula.wgsl.syntax.bindings import Binding
from spirula.wgsl.syntax.parser import Parser
from spirula.wgsl.types import PointerType, ResultStruct, Space

_FROM_FLOAT: Final = [F32, F16]
_FROM_INTEGER: Final = [I32, U32, ABSTRACT_FLOAT, F32, F16]
"""What an abstract number converts to, the likeliest first."""

_RESULT_MEMBERS: Final = {
    "frexp": ("fract", "exp"),
    "modf": ("fract", "whole"),
    "atomic_compare_exchange": ("old_value", "exchanged"),
}


@final
class Checker(Context):
    def __init__(
        self,
        parser: Parser,
        options: Options,
        report: Report,
        enabled: list[str],
        has_overrides: bool = False,
    ) -> None:
        super().__init__(Module(codes.SOURCE_WGSL), options, report)
        self.parser = parser
        self.enabled = enabled
        self.has_overrides = has_overrides
        """This is the second walk, in which overrides have the values that they were given."""
        self.uses_up_tree = False
        """Nothing will walk the tree again, so code can take over its memory."""
        self.awaits_overrides = False
        """Some size is one that SPIR-V cannot specialize."""
        self.is_debuggable = options.debug == "full"
        """A debugger sees only variables, so each `let` gets one."""
        self.routine = Routine(self.startup, VOID)
        self.interface: Interface | None = None
        """That of the function being checked, if it is an entry point that was asked for."""
        self.interfaces: dict[Routine, Interface] = {}
        self.aliasing = Aliasing(self.module, report)
        self.lengths: dict[Value, Value] = {}
        """For a parameter that points at a runtime-sized array, the one that brings its length."""
        self.late_initializers: dict[Value, Value] = {}
        """The private variables that start with a value that depends on overrides."""
        self.has_padding = False
        """Some member has `@size` or `@align`."""
        self.is_evaluating = True
        """Not to the right of `false &&`, where a fault in constant evaluation is none."""
        self.exits: i64 = 0
        """The behaviours that a statement may have here."""
        self.nesting: i64 = 0
        """About how many `if` constructs of the IR are open."""
        self.declared: list[Binding] = []
        """The names to suggest for an unknown one."""
        self.branch_depth: i64 = 0
        """Above 0 wherever some invocations may have gone another way."""
        self.in_doubt: i64 = 0
        """The scopes at which only the uniformity analysis can tell whether all is well."""
        self.lane: Global | None = None
        self.last_lane: Global | None = None
        """These two hold the ids of this invocation, and of the last, within the subgroup."""
        self._pointers: dict[tuple[Type, int], PointerType] = {}
        self._results: dict[tuple[str, Type], ResultStruct] = {}

    def spell(self, type_: Type) -> str:
        return spell(type_)

    def conversion_cost(self, source: Type, target: Type) -> i64:
        if not source.traits & HAS_ABSTRACT or source.kind != target.kind:
            return IMPOSSIBLE
        if source.kind <= MATRIX:
            targets = _FROM_INTEGER if source.scalar is ABSTRACT_INT else _FROM_FLOAT
            if source.shape == target.shape:
                for rank in range(len(targets)):
                    if targets[rank] is target.scalar:
                        return rank + 1
        elif source.kind == ARRAY:
            if source.count == target.count:
                return self.conversion_cost(source.element, target.element)
        elif isinstance(source, ResultStruct) and isinstance(target, ResultStruct):
            is_alike = source.function == target.function
            return self.conversion_cost(source.part(0), target.part(0)) if is_alike else IMPOSSIBLE
        return IMPOSSIBLE

    def mismatch(self, at: i64, text: str, *types: Type) -> Value:
        """Report `text` with the types in its `{}`, unless one of them is at fault already."""
        for type_ in types:
            if type_.traits & HAS_POISON:
                return POISONED
        return self.fail(at, text.format(*[f"'{spell(type_)}'" for type_ in types]))

    def cannot_evaluate(self, at: i64, text: str) -> None:
        if self.is_evaluating:
            self.report.error(at, text)

    def require(self, extension: str, at: i64, what: str) -> bool:
        if extension in self.enabled:
            return True
        self.report.error(at, f"'{what}' needs 'enable {extension};'")
        return False

    def require_size(self, size: Value, at: i64) -> None:
        """Note a size of an array or a workgroup, which SPIR-V must have as a constant."""
        if size.known == WHEN_SPECIALIZED and not is_constant_in(size, self.options.target.spirv):
            self.awaits_overrides = True
            if self.has_overrides:
                text = "SPIR-V cannot specialize this size: give its overrides with 'overrides='"
                self.report.error(at, text)

    def pointer_type(self, space: Space, element: Type, mode: i64) -> PointerType:
        key = element, int(space.storage << 2 | mode)
        pointer = self._pointers.get(key)
        if pointer is None:
            pointer = self._pointers[key] = PointerType(space, element, mode)
        return pointer

    def result_type(self, function: str, first: Type, second: Type | None = None) -> ResultStruct:
        result = self._results.get((function, first))
        if result is None:
            if function == "frexp":
                second = with_scalar(first, ABSTRACT_INT if first.traits & HAS_ABSTRACT else I32)
            names = _RESULT_MEMBERS[function]
            members = [Member(names[0], first), Member(names[1], second or first)]
            result = self._results[function, first] = ResultStruct(function, members)
        return result
