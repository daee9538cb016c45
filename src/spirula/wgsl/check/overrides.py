"""Declarations with `override`.

A module is first checked with every override as a specialization constant. If any is to be
replaced, what the chosen entry points use is then built again with those as plain constants, as
WebGPU does when it creates a pipeline.
"""

from __future__ import annotations

from typing import Final, final

from spirula.ir import ops
from spirula.ir.annotations import UNSET
from spirula.ir.scalars import coerce
from spirula.ir.specialization import default_of
from spirula.ir.types import BOOL, FLOAT, POISON, SCALAR, Type
from spirula.ir.values import AT_RUN_TIME, Constant, SpecConstant, Value, zero
from spirula.source.files import NOWHERE
from spirula.wgsl.check.attributes import number
from spirula.wgsl.check.constants import fits
from spirula.wgsl.check.context import Checker
from spirula.wgsl.check.variables import initial_value
from spirula.wgsl.syntax.bindings import Binding
from spirula.wgsl.syntax.tree import Variable, find

_LARGEST_ID: Final = 65535


@final
class Overrides:
    def __init__(self) -> None:
        self.declared: dict[Variable, SpecConstant] = {}
        self._has_derived = False
        """Some default depends on other overrides, which no specialization constant's can."""
        self._by_id: dict[int, SpecConstant] = {}
        self._given: dict[Variable, Constant] = {}
        self._left: dict[Variable, list[SpecConstant]] = {}
        """The specialization constants for each one that is not replaced."""

    def declare(self, cx: Checker, node: Variable) -> Value:
        value = initial_value(cx, node)
        spec_id = number(cx, node.attributes, "id", 0, _LARGEST_ID)
        if value.type.kind != SCALAR:
            return cx.mismatch(node.at, "an override must be a scalar, not {}", value.type)
        if value.known == AT_RUN_TIME:
            text = "the initializer of an override must be a constant or an override expression"
            return cx.fail(node.at, text)
        if not isinstance(value, Constant):
            self._has_derived = True
            value = zero(value.type)
        constant = self.declared[node] = SpecConstant(node.name, spec_id, value, node.at)
        constant.required = node.initializer is None
        self._left[node] = [constant]
        if spec_id != UNSET:
            first = self._by_id.setdefault(spec_id, constant)
            if first is not constant:
                error = cx.report.error(node.at, f"'@id({spec_id})' is already in use")
                error.note(first.at, "by this override")
        return constant

    def settle(self, cx: Checker) -> None:
        """Give ids to those that have none, and match the values in the options to their names."""
        free = 0
        by_key: dict[str, Variable] = {}
        for node in sorted(self.declared, key=lambda node: node.at):
            constant = self.declared[node]
            by_key[constant.name] = node
            if constant.spec_id != UNSET:
                by_key[str(constant.spec_id)] = node
                continue
            while free in self._by_id:
                free += 1
            constant.spec_id = free
            free += 1
        for key, given in cx.options.overrides.items():
            if key in by_key:
                node = by_key[key]
                self._given[node] = _given_value(cx, given, self.declared[node].type, node)
            else:
                cx.report.unknown(NOWHERE, "override", key, by_key)

    def need_second_walk(self, cx: Checker) -> bool:
        return bool(self._given) or self._has_derived or cx.awaits_overrides or _replaces_all(cx)

    def left_among(self, used: set[Binding]) -> list[SpecConstant]:
        """Those that are still specialization constants."""
        return [each for node, left in self._left.items() if node.binding in used for each in left]

    def replace(self, cx: Checker, node: Variable) -> Value:
        """What an override stands for in the second walk."""
        self._left[node] = []
        given = self._given.get(node)
        if given is not None:
            return given
        declared, name = self.declared[node], node.name
        value = initial_value(cx, node)
        if _replaces_all(cx):
            if declared.required:
                return cx.fail(node.at, f"'{name}' has no default: give it with --overrides")
            return value
        if isinstance(value, Constant):
            declared.default = value
            self._left[node] = [declared]
            return declared
        has_id = find(node.attributes, "id") is not None
        if value.type is POISON or (not has_id and value.known != AT_RUN_TIME):
            return value
        # wgpu takes each id only once.
        if value.known == AT_RUN_TIME or cx.options.target.wgpu:
            text = f"SPIR-V cannot specialize '{name}', whose default depends on other overrides"
            return cx.fail(node.at, f"{text}: give it or them with 'overrides='")
        return self._given_or(cx, node, value)

    def _given_or(self, cx: Checker, node: Variable, derived: Value) -> Value:
        """Two constants share the id. Their defaults differ, so only a given value equals both."""
        declared = self.declared[node]
        default = default_of(derived)
        if default is None or not fits(default.number, default.type):
            default = declared.default
        declared.default = Constant(default.type, default.number)
        other = Constant(default.type, coerce(0 if default.number else 1, default.type))
        witness = SpecConstant("", declared.spec_id, other, node.at)
        self._left[node] = [witness, declared]
        return cx.build.select(cx.build.compare(ops.EQUAL, declared, witness), declared, derived)


def _replaces_all(cx: Checker) -> bool:
    return cx.options.dialect == "tint"


def _given_value(cx: Checker, given: bool | int | float, type_: Type, node: Variable) -> Constant:
    if type_ is BOOL or type_.family == FLOAT:
        value = coerce(given, type_)
    else:
        value = int(given) if fits(float(given), type_) and given == int(given) else float("nan")
    if not fits(value, type_):
        cx.mismatch(node.at, f"the value {given} for '{node.name}' does not fit in {{}}", type_)
        return zero(type_)
    return Constant(type_, value)
