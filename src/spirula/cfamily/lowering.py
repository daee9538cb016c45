"""Checks the statements that GLSL and HLSL share, and builds their IR.

A language derives from `Lowering`, and adds expressions and declarations.
"""

from __future__ import annotations

from typing import Final, final

from mypy_extensions import i64

from spirula.cfamily import tokens as tk
from spirula.cfamily import tree
from spirula.cfamily.parser import StatementParser
from spirula.front.context import Context
from spirula.front.control import IfChain
from spirula.front.scopes import ValueMeaning, predeclare
from spirula.ir import codes, ops
from spirula.ir.module import Module
from spirula.ir.scalars import coerce
from spirula.ir.types import BOOL, FLOAT, POISON, SCALAR, VOID, Type
from spirula.ir.values import POISONED, Case, Constant, Loop, Switch, Value
from spirula.options.record import Options

_SELECTION_HINTS: Final = {
    "flatten": codes.SELECTION_FLATTEN,
    "branch": codes.SELECTION_DONT_FLATTEN,
    "dont_flatten": codes.SELECTION_DONT_FLATTEN,
}
_LOOP_HINTS: Final = {
    "unroll": codes.LOOP_UNROLL,
    "loop": codes.LOOP_DONT_UNROLL,
    "fastopt": codes.LOOP_DONT_UNROLL,
    "dont_unroll": codes.LOOP_DONT_UNROLL,
}


@final
class _OpenSwitch:
    def __init__(self, switch: Switch, nesting: i64) -> None:
        self.switch = switch
        self.nesting = nesting
        self.seen: dict[int | None, int] = {}

    def add_case(self) -> Case:
        case = Case([])
        self.switch.cases.append(case)
        return case


class Lowering(Context):
    def __init__(self, module: Module, options: Options, parser: StatementParser) -> None:
        super().__init__(module, options, parser.report)
        self.parser = parser
        self.nesting: i64 = 0
        """How many `if`s, loops and `switch`es are open in the current function."""
        self.loops: i64 = 0
        self.breakable: i64 = 0
        self._switches: list[_OpenSwitch] = []
        self.returned_value = False
        """Whether the current function has had a `return` with a value."""
        self.body_shares_loop_scope = True
        """A loop's body may not declare the name that its header does."""
        self.loop_variables_leak = False
        """What a `for` declares belongs to the scope around it."""

    # What a language supplies.

    def value(self, node: tree.Expression) -> Value:
        """An expression's value, which is no `Place`."""
        raise AssertionError

    def evaluate(self, node: tree.Expression) -> None:
        """An expression whose value nobody wants."""
        raise AssertionError

    def implicitly(self, value: Value, type_: Type, at: i64, role: str) -> Value:
        """`value` as a `type_`, or an error that calls it its `role`, as in "the result"."""
        raise AssertionError

    def selector(self, node: tree.Expression) -> Value:
        """The scalar integer that a `switch` chooses by."""
        raise AssertionError

    def declaration(self, node: tree.Statement) -> None:
        """Any statement that is not one of `cfamily.tree`'s, and a `Directive`."""
        raise AssertionError

    def leave_invocation(self, node: tree.Jump) -> None:
        """`discard`, and the jumps that are the language's own."""
        raise AssertionError

    # What a language may change.

    def condition(self, node: tree.Expression) -> Value:
        if isinstance(node, tree.DeclaredCondition):
            self.declaration(node.declaration)
            node = node.variable
        return self.implicitly(self.value(node), BOOL, node.at, "a condition")

    def before_first_case(self, statements: list[tree.Statement]) -> None:
        """Their code never runs."""
        self.statements(statements)

    def selection_control(self, attributes: list[tree.Attribute]) -> i64:
        control: i64 = 0
        for attribute in attributes:
            control = _SELECTION_HINTS.get(attribute.name.lower(), control)
        return control

    def hint_loop(self, loop: Loop, attribute: tree.Attribute) -> None:
        hint = _LOOP_HINTS.get(attribute.name.lower())
        if hint is not None:
            loop.literal = loop.literal & ~(codes.LOOP_UNROLL | codes.LOOP_DONT_UNROLL) | hint

    def return_(self, node: tree.Return) -> None:
        function = self.build.function
        args: list[Value] = []
        if node.value is not None:
            self.returned_value = True
            value = self.value(node.value)
            if function.result is not VOID:
                args.append(self.implicitly(value, function.result, node.at, "the result"))
            elif value.type is not VOID and value.type is not POISON:
                self.report.error(node.at, f"'{function.name}' is void, and cannot return a value")
        elif function.result is not VOID and function.result is not POISON:
            self.returned_value = True
            wanted = self.spell(function.result)
            self.report.error(node.at, f"'{function.name}' must return a value of type '{wanted}'")
        self.build.at = node.at
        self.build.terminate(ops.RETURN, args)

    # The walk.

    def statements(self, nodes: list[tree.Statement]) -> None:
        for node in nodes:
            self.statement(node)

    def use_up(self, body: tree.Block) -> None:
        """Check a function's statements as they are parsed. Only the first and the last stay."""
        nodes = body.statements
        done: i64 = 0
        while done < len(nodes) or self.parser.read_on(body):
            if done < len(nodes):
                self.statement(nodes[done])
                nodes[max(done - 1, 0)] = nodes[0]
                done += 1

    def statement(self, node: tree.Statement) -> None:
        self.build.at = self.report.progress = node.at
        if isinstance(node, tree.ExpressionStatement):
            self.evaluate(node.expression)
        elif isinstance(node, tree.Return):
            self.return_(node)
        elif isinstance(node, tree.If):
            self._if(node)
        elif isinstance(node, tree.Block):
            self._scoped(node)
        elif isinstance(node, tree.Loop):
            self._loop(node)
        elif isinstance(node, tree.Jump):
            self._jump(node)
        elif isinstance(node, tree.Switch):
            self._switch(node)
        elif isinstance(node, tree.Skipped):
            self._excuse(node)
        else:
            self.declaration(node)

    def _excuse(self, node: tree.Skipped) -> None:
        """Text that could not be parsed may have declared its names, and may have returned."""
        self.returned_value = True
        for symbol in node.names:
            if symbol.meaning is None and not self.is_predeclared(symbol.name):
                predeclare(symbol, ValueMeaning(node.at, POISONED))

    def is_predeclared(self, name: str) -> bool:
        """Whether the language itself has a meaning for a name."""
        return False

    def _scoped(self, node: tree.Statement) -> None:
        self.scopes.enter()
        self._unscoped(node)
        self.scopes.leave()

    def _unscoped(self, node: tree.Statement) -> None:
        if isinstance(node, tree.Block):
            self.statements(node.statements)
        else:
            self.statement(node)

    def _if(self, node: tree.If) -> None:
        control = self.selection_control(node.attributes)
        chain = IfChain(self.build, self.nesting)
        outer_nesting = self.nesting
        self.scopes.enter()
        for arm in node.arms:
            condition = self.condition(arm.condition)
            self.build.at = arm.at
            chain.arm(condition, control)
            self.nesting += 1
            self._scoped(arm.body)
            chain.next()
        if node.otherwise is not None:
            self._scoped(node.otherwise)
        self.scopes.leave()
        self.nesting = outer_nesting
        chain.close()

    def _loop(self, node: tree.Loop) -> None:
        build = self.build
        if node.start is not None and self.loop_variables_leak:
            self.statement(node.start)
        self.scopes.enter()
        if node.start is not None and not self.loop_variables_leak:
            self.statement(node.start)
        outer = build.block
        build.at = node.at
        loop = build.loop()
        for attribute in node.attributes:
            self.hint_loop(loop, attribute)
        build.block = loop.body
        if node.tests_first and node.condition is not None:
            build.break_unless(self.condition(node.condition))
        if node.step is not None:
            build.block = loop.continuing
            self.evaluate(node.step)
            build.block = loop.body

        self.nesting += 1
        self.loops += 1
        self.breakable += 1
        if node.tests_first and self.body_shares_loop_scope:
            self._unscoped(node.body)
        else:
            self._scoped(node.body)
        self.nesting -= 1
        self.loops -= 1
        self.breakable -= 1

        if not node.tests_first and node.condition is not None:
            build.block = loop.continuing
            build.terminate(ops.REPEAT_IF, [self.condition(node.condition)])
        self.scopes.leave()
        build.block = outer

    def _jump(self, node: tree.Jump) -> None:
        if node.kind == tk.BREAK:
            if self.breakable == 0:
                self.report.error(node.at, "'break' must be inside a loop or a 'switch'")
            self.build.terminate(ops.BREAK, [])
        elif node.kind == tk.CONTINUE:
            if self.loops == 0:
                self.report.error(node.at, "'continue' must be inside a loop")
            self.build.terminate(ops.CONTINUE, [])
        else:
            self.leave_invocation(node)

    def _switch(self, node: tree.Switch) -> None:
        build = self.build
        self.scopes.enter()
        selector = self.selector(node.selector)
        outer = build.block
        build.at = node.at
        switch = build.switch(selector)
        switch.literal = self.selection_control(node.attributes)
        self.nesting += 1
        self.breakable += 1
        build.block = []
        opened = _OpenSwitch(switch, self.nesting)
        self._switches.append(opened)
        self.before_first_case(node.preamble)
        case: Case | None = None
        for labelled in node.cases:
            if case is None:
                case = opened.add_case()
            self._label(case, labelled, opened)
            if labelled.statements:
                build.block = case.body
                self.statements(labelled.statements)
                case = None
        self._switches.pop()
        if None not in opened.seen:
            # The last case falls through to this one, which is as good as leaving.
            switch.cases.append(Case([], True))
        self.nesting -= 1
        self.breakable -= 1
        self.scopes.leave()
        build.block = outer

    def inner_label(self, node: tree.Case) -> None:
        """One in inner braces. SPIR-V cannot jump into an `if` or a loop."""
        if not self._switches or self._switches[-1].nesting != self.nesting:
            self.report.error(
                node.at, "a label must be in a 'switch', and in no 'if' or loop of it"
            )
            return
        case = self._switches[-1].add_case()
        self._label(case, node, self._switches[-1])
        self.build.block = case.body

    def _label(self, case: Case, node: tree.Case, opened: _OpenSwitch) -> None:
        seen = opened.seen
        number: int | None = None
        if node.label is None:
            case.is_default = True
        else:
            number = self.case_number(node.label, opened.switch.first.type)
            if number is None:
                return
            case.values.append(number)
        if number in seen:
            label = "'default'" if number is None else f"'case {number}'"
            error = self.report.error(node.at, f"this 'switch' already has {label}")
            error.note(seen[number], "the earlier one is here")
        seen[number] = node.at

    def case_number(self, node: tree.Expression, type_: Type) -> int | None:
        """A label as a number of the selector's type, or `None` after an error."""
        label = self.value(node)
        if label.type is POISON or type_ is POISON:
            return None
        if (
            not isinstance(label, Constant)
            or label.type.kind != SCALAR
            or label.type.family == FLOAT
        ):
            self.report.error(node.at, "a 'case' label must be a constant integer")
            return None
        return int(coerce(label.number, type_))
