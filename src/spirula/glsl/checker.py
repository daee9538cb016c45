"""The one walk over a GLSL shader. It hands each node to the module for its kind."""

from __future__ import annotations

from typing import Final, final

from mypy_extensions import i64

from spirula.cfamily import tree as common
from spirula.front.scopes import TypeMeaning
from spirula.glsl import directives, tree
from spirula.glsl.builtins.types import spell
from spirula.glsl.check import conversions, expressions, loop_hints, names
from spirula.glsl.check.reading import read
from spirula.glsl.context import GlslContext
from spirula.glsl.declare import (
    blocks,
    buffers,
    functions,
    layouts,
    qualifiers,
    redeclarations,
    stage,
    types,
    variables,
)
from spirula.glsl.extensions import extension, only_in
from spirula.ir import device_ops, ops
from spirula.ir.types import POISON, SCALAR, VOID, Type, is_integer, scalar_of
from spirula.ir.values import Loop, Value

_FRAGMENT: Final = only_in("frag")
_ATTRIBUTES: Final = extension("GL_EXT_control_flow_attributes GL_EXT_control_flow_attributes2")
_JUMPS: Final = {
    "discard": (ops.KILL, _FRAGMENT),
    "terminateInvocation": (ops.TERMINATE, _FRAGMENT),
    "demote": (ops.DEMOTE, _FRAGMENT),
    "ignoreIntersectionEXT": (device_ops.IGNORE_INTERSECTION, only_in("rahit")),
    "terminateRayEXT": (device_ops.TERMINATE_RAY, only_in("rahit")),
}


@final
class Checker(GlslContext):
    def spell(self, type_: Type) -> str:
        return spell(type_)

    def conversion_cost(self, source: Type, target: Type) -> i64:
        return conversions.conversion_cost(self, source, target)

    def implicitly(self, value: Value, type_: Type, at: i64, role: str) -> Value:
        return conversions.implicitly(self, value, type_, at, role)

    def is_predeclared(self, name: str) -> bool:
        return names.is_predeclared(name)

    def expression(self, node: common.Expression) -> Value:
        return expressions.expression(self, node)

    def value(self, node: common.Expression) -> Value:
        return read(self, expressions.expression(self, node), node.at)

    def evaluate(self, node: common.Expression) -> None:
        expressions.expression(self, node)

    def selector(self, node: common.Expression) -> Value:
        value = self.value(node)
        type_ = value.type
        if type_.kind == SCALAR and is_integer(type_):
            return self.build.convert(value, scalar_of(type_.family, max(type_.width, 32)))
        if type_ is POISON:
            return value
        return self.fail(node.at, f"'switch' needs an integer, not '{spell(type_)}'")

    def before_first_case(self, statements: list[common.Statement]) -> None:
        for statement in statements:
            if not isinstance(statement, (common.Directive, common.Skipped)):
                self.report.error(statement.at, "a statement cannot stand before the first 'case'")
                break
        self.statements(statements)

    def selection_control(self, attributes: list[common.Attribute]) -> i64:
        for attribute in attributes:
            self.require(_ATTRIBUTES, attribute.at, f"'[[{attribute.name}]]'")
        return super().selection_control(attributes)

    def hint_loop(self, loop: Loop, attribute: common.Attribute) -> None:
        self.require(_ATTRIBUTES, attribute.at, f"'[[{attribute.name}]]'")
        super().hint_loop(loop, attribute)
        loop_hints.add_hint(self, loop, attribute)

    def leave_invocation(self, node: common.Jump) -> None:
        op, gate = _JUMPS[node.word]
        self.require(gate, node.at, f"'{node.word}'")
        if op is ops.DEMOTE:
            self.build.emit(op, VOID, [])
        elif op is ops.KILL and self.options.target.spirv >= 16:
            self.build.terminate(ops.TERMINATE, [])
        else:
            self.build.terminate(op, [])

    def declaration(self, node: common.Statement) -> None:
        if isinstance(node, tree.Variables):
            variables.declare_variables(self, node)
        elif isinstance(node, tree.Function):
            functions.declare_function(self, node)
        elif isinstance(node, common.Directive):
            directives.obey(self, node)
        elif isinstance(node, tree.InterfaceBlock):
            blocks.declare_block(self, node)
        elif isinstance(node, tree.Qualification):
            self._qualification(node)
        else:
            assert isinstance(node, tree.DefaultPrecision)
            types.default_precision(self, node)

    def _qualification(self, node: tree.Qualification) -> None:
        gathered = qualifiers.gather(self, node.qualifiers)
        if not node.names:
            stage.apply_defaults(self, gathered, node.at)
        for name in node.names:
            if gathered.storage == "buffer" and gathered.layout_kinds & layouts.REFERENCE:
                buffers.announce_reference(self, name.name, name.at)
            elif isinstance(names.meaning_of(self, name.name, name.at), TypeMeaning):
                # With a type's name, as in `out vec3;`, it declares nothing.
                qualifiers.allow(self, gathered, -1, ~layouts.OF_THE_STAGE, "a type")
            else:
                redeclarations.requalify(self, gathered, name)
