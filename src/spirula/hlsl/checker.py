"""Ties the parts of the walk together: each hook of `Checker` goes to the module with that job."""

from __future__ import annotations

from typing import final

from mypy_extensions import i64

from spirula.cfamily import tree
from spirula.front.places import rvalue
from spirula.front.scopes import ValueMeaning
from spirula.hlsl import (
    aggregates,
    attributes,
    bodies,
    builtin_types,
    calls,
    conversions,
    expressions,
    heaps,
    records,
    resources,
    signatures,
    templates,
    type_names,
    variables,
)
from spirula.hlsl.context import Checker
from spirula.hlsl.intrinsics import calling as intrinsics
from spirula.hlsl.intrinsics import lanes
from spirula.hlsl.intrinsics.table import CONSTANTS, TABLE
from spirula.hlsl.meanings import Alias, BuiltinTemplate, Template
from spirula.hlsl.syntax import keywords, modifiers
from spirula.hlsl.syntax import tree as syntax
from spirula.hlsl.types import Argument, Record, Space, is_numeric
from spirula.ir import types as ir
from spirula.ir.types import Type
from spirula.ir.values import POISONED, Value
from spirula.source.symbols import Meaning, Symbol


@final
class WholeChecker(Checker):
    def check(self, declarations: list[tree.Statement]) -> None:
        for node in declarations:
            self.statement(node)
            if self.unchecked:
                bodies.check_waiting(self)

    # Expressions.

    def expression(self, node: tree.Expression) -> Value:
        return expressions.expression(self, node)

    def value(self, node: tree.Expression) -> Value:
        return rvalue(self.build, expressions.expression(self, node))

    def evaluate(self, node: tree.Expression) -> None:
        value = expressions.expression(self, node)
        if isinstance(node, tree.Index):
            rvalue(self.build, value)

    def constant_integer(self, node: tree.Expression, what: str) -> int | None:
        return expressions.constant_integer(self, node, what)

    def conversion_cost(self, source: Type, target: Type) -> i64:
        return conversions.cost(self, source, target)

    def implicitly(self, value: Value, type_: Type, at: i64, role: str) -> Value:
        source = value.type
        if (
            role == "a condition"
            and is_numeric(source)
            and source.leaves > 1
            and not self.is_glslang
        ):
            return self.fail(at, f"a condition must be a scalar, not '{self.spell(source)}'")
        if source.kind == ir.SCALAR and type_.kind == ir.STRUCT:  # glslang only assigns so.
            return self.fail(at, f"cannot convert '{self.spell(source)}' to '{self.spell(type_)}'")
        return conversions.converted(self, value, type_, at)

    def cast(self, value: Value, type_: Type, at: i64) -> Value:
        return aggregates.cast(self, value, type_, at)

    def call_method(self, receiver: Value, name: str, args: list[Value], at: i64) -> Value | None:
        return calls.call_method(self, receiver, name, args, at)

    # Statements.

    def selector(self, node: tree.Expression) -> Value:
        if isinstance(node, tree.DeclaredCondition):
            self.declaration(node.declaration)
            node = node.variable
        value = conversions.concrete(self.build, self.expression(node))
        type_ = value.type
        if is_numeric(type_) and type_.leaves == 1:
            scalar = type_.scalar.plain if ir.is_integer(type_) and type_.width >= 32 else ir.I32
            return conversions.converted(self, value, scalar, node.at)
        if type_ is ir.POISON:
            return POISONED
        return self.fail(node.at, f"a 'switch' takes an integer, not '{self.spell(type_)}'")

    def leave_invocation(self, node: tree.Jump) -> None:
        lanes.discard(self, node.at, "'discard'")

    # Declarations.

    def declaration(self, node: tree.Statement) -> None:
        if isinstance(node, syntax.Variables):
            variables.declare(self, node)
        elif isinstance(node, syntax.Function):
            attributes.check(self, node.attributes, attributes.ON_FUNCTION)
            signatures.declare(self, node)
        elif isinstance(node, syntax.Template):
            templates.declare(self, node)
        elif isinstance(node, syntax.Using):
            records.use(self, node)
        elif isinstance(node, tree.Directive):
            self._directive(node)
        elif isinstance(node, syntax.StaticAssert):
            self._assertion(node)
        elif isinstance(node, tree.Case):
            self.inner_label(node)
        elif self.in_function() or self.space.record is not None:
            self.report.error(node.at, "this can only be declared globally")
        elif isinstance(node, syntax.ConstantBlock):
            resources.declare_block(self, node)
        elif isinstance(node, syntax.Namespace):
            outer = self.space
            self.space = records.open_namespace(self, node)
            self.check(node.members)
            self.space = outer

    def _directive(self, node: tree.Directive) -> None:
        words = [word.lower() for word in node.words]
        if words[:2] == ["pack_matrix", "("] and words[2:3] in (["row_major"], ["column_major"]):
            self.majorness = modifiers.KEYWORDS[words[2]]

    def _assertion(self, node: syntax.StaticAssert) -> None:
        if not 1 <= len(node.arguments) <= 2:
            self.report.error(node.at, "a static assertion takes a condition and a message")
        elif self.constant_integer(node.arguments[0], "the condition of an assertion") == 0:
            message = node.arguments[-1]
            text = f": {message.value}" if isinstance(message, tree.StringLiteral) else ""
            self.report.error(node.at, f"this assertion fails{text}")

    # Names and types.

    def resolve_type(self, node: syntax.TypeName) -> Type:
        return type_names.resolve(self, node).type

    def define_type(self, node: tree.Statement) -> Alias:
        if isinstance(node, syntax.TypeOf):
            return Alias(node.at, expressions.type_of(self, node.operand))
        return records.define_type(self, node)

    def fill_record(self, record: Record, node: syntax.Structure) -> None:
        records.fill(self, record, node)

    def specialize(self, template: Meaning, arguments: list[Argument], at: i64) -> Meaning | None:
        if isinstance(template, BuiltinTemplate):
            return builtin_types.instance(self, template.name, arguments, at)
        assert isinstance(template, Template)
        # An instance's static members belong to no function.
        build = self.build
        function, block, routine, open_block = (
            build.function,
            build.block,
            self.routine,
            self.open_block,
        )
        if function is not self.startup:
            build.begin(self.startup)
        self.routine = self.open_block = None
        meaning = templates.specialize(self, template, arguments, at)
        build.function, build.block, self.routine, self.open_block = (
            function,
            block,
            routine,
            open_block,
        )
        return meaning

    def builtin_meaning(self, symbol: Symbol) -> Meaning | None:
        name = symbol.name
        meaning = builtin_types.type_meaning(self, name) or intrinsics.find(name)
        if meaning is not None:
            return meaning
        if name in CONSTANTS:
            return ValueMeaning(0, self.build.uint(CONSTANTS[name]))
        if name in heaps.HEAPS and not self.is_glslang:
            return ValueMeaning(0, Value(heaps.HEAPS[name]))
        if name == "vk":
            space = Space(0, None)
            space.prefix = "vk::"
            return space
        return None

    def is_predeclared(self, name: str) -> bool:
        return self.builtin_meaning(self.table.named(name)) is not None

    def has_intrinsic(self, name: str) -> bool:
        return name in TABLE.rows

    def builtin_names(self, what: str) -> list[str]:
        vectors = [f"{name}{count}" for name in keywords.SCALAR_NAMES[:7] for count in "234"]
        types = (
            keywords.SCALAR_NAMES + vectors + keywords.TEMPLATE_NAMES + keywords.OTHER_TYPE_NAMES
        )
        return {"type": types, "function": types + TABLE.names()}.get(what, list(CONSTANTS))
