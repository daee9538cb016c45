"""Checks statements, works out their behaviours, and builds their control flow."""

from __future__ import annotations

from typing import Final

from mypy_extensions import i64

from spirula.front.control import IfChain
from spirula.front.places import MemoryPlace, at_pointer
from spirula.ir import ops
from spirula.ir import values as ir
from spirula.ir.annotations import READ_ONLY
from spirula.ir.types import BOOL, HAS_ABSTRACT, POISON, SCALAR, VOID, is_integer
from spirula.ir.values import Constant, Value, operation
from spirula.source import limits
from spirula.wgsl.check import calls, operators, variables
from spirula.wgsl.check.access import as_reference
from spirula.wgsl.check.context import Checker
from spirula.wgsl.check.conversions import common_type, concrete_type, expect
from spirula.wgsl.check.entities import FRAGMENT
from spirula.wgsl.check.expressions import call, operand_of, value_of
from spirula.wgsl.syntax import bindings
from spirula.wgsl.syntax import tokens as t
from spirula.wgsl.syntax.tree import (
    BREAKS,
    CONTINUES,
    NEXT,
    RETURNS,
    Assertion,
    Assignment,
    Block,
    Call,
    Evaluation,
    Expression,
    If,
    Index,
    Jump,
    Loop,
    Member,
    Name,
    Return,
    Statement,
    Switch,
    Variable,
)
from spirula.wgsl.types import is_constructible

_USED_UP: Final = Block(0, [], 0)
"""In place of a statement that has been freed."""


def check_block(cx: Checker, block: Block) -> i64:
    """Returns its behaviour."""
    behaviour = NEXT
    statements = block.statements
    position: i64 = 0
    while position < len(statements) or cx.parser.read_on(block):
        statement = statements[position]
        if cx.uses_up_tree:
            statements[position] = _USED_UP
        position += 1
        own = _statement(cx, statement)
        if own != NEXT:
            statement.behaviour = own
            if behaviour & NEXT:
                behaviour = behaviour & ~NEXT | own
    block.behaviour = behaviour
    return behaviour


def _statement(cx: Checker, node: Statement) -> i64:
    cx.build.at = cx.report.progress = node.at
    if isinstance(node, Variable):
        _declare(cx, node)
    elif isinstance(node, Assignment):
        _assign(cx, node)
    elif isinstance(node, Return):
        return _return(cx, node)
    elif isinstance(node, Evaluation):
        _evaluate(cx, node)
    elif isinstance(node, Jump):
        return _jump(cx, node)
    elif isinstance(node, Block):
        return check_block(cx, node)
    elif isinstance(node, Assertion):
        check_assertion(cx, node)
    else:
        return _branching(cx, node)
    return NEXT


def _declare(cx: Checker, node: Variable) -> None:
    binding = node.binding
    if binding.kind == bindings.LET:
        binding.entity = variables.declare_let(cx, node)
    elif binding.kind == bindings.VAR:
        binding.entity = variables.declare_local(cx, node)
    else:
        binding.entity = variables.declare_const(cx, node)
    cx.declared.append(binding)


def check_assertion(cx: Checker, node: Assertion) -> None:
    value = _condition(cx, node.condition)
    if value.type is not BOOL:
        return
    if not isinstance(value, Constant):
        cx.report.error(node.condition.at, "'const_assert' takes a constant expression")
    elif not value.number:
        cx.report.error(node.at, "this assertion is false")


def _condition(cx: Checker, node: Expression) -> Value:
    return expect(cx, value_of(cx, node), BOOL, node.at, "a condition")


def _assign(cx: Checker, node: Assignment) -> None:
    target = operand_of(cx, node.target)
    place = as_reference(target)
    if place is None or place.qualifiers & READ_ONLY or not is_constructible(place.type):
        _refuse_target(cx, node, target, place)
        if node.value is not None:
            value_of(cx, node.value)
        return
    build, type_ = cx.build, place.type
    if node.operator != t.ASSIGN and place.parent is not None and place.last is None:
        # One access chain serves the load and the store.
        place = at_pointer(place.pointer(build))
    if node.value is None:
        if type_.kind != SCALAR or not is_integer(type_):
            cx.mismatch(node.at, "'++' and '--' need an integer, not {}", type_)
            return
        op = ops.ADD if node.operator == t.PLUS else ops.SUBTRACT
        value = build.binary(op, place.load(build), Constant(type_, 1))
    elif node.operator == t.ASSIGN:
        value = value_of(cx, node.value)
    else:
        old = place.load(build)
        value = operators.binary(cx, node.operator, old, value_of(cx, node.value), node.at)
    place.store(build, expect(cx, value, type_, node.at, "the assigned value"))


def _refuse_target(cx: Checker, node: Assignment, target: Value, place: MemoryPlace | None) -> None:
    if target.type is POISON:
        return
    root = node.target
    while isinstance(root, (Member, Index)):
        root = root.base
    if place is not None and not place.qualifiers & READ_ONLY:
        cx.mismatch(node.at, "{} cannot be assigned as a whole", place.type)
    elif not isinstance(root, Name):
        cx.report.error(node.at, "cannot assign to this: it is not a writable variable")
    else:
        name, kind = root.text, root.binding.kind
        if place is not None:
            text = f"cannot assign to '{name}': it is read-only"
        elif kind == bindings.VAR:
            text = "cannot assign to a swizzle of several components"
        else:
            text = f"cannot assign to '{name}': it is not declared with 'var'"
        cx.report.error(node.at, text).note(root.binding.at, f"'{name}' is declared here")


def _evaluate(cx: Checker, node: Evaluation) -> None:
    expression = node.expression
    if node.is_phony:
        value_of(cx, expression)
    elif isinstance(expression, Call) and call(cx, expression).type is not POISON:
        callee = expression.callee
        if calls.must_be_used(callee.binding.entity):
            cx.report.error(node.at, f"the result of '{callee.text}' must be used")


def _return(cx: Checker, node: Return) -> i64:
    result = cx.routine.result
    args: list[Value] = []
    if not cx.exits & RETURNS:
        cx.report.error(node.at, "'return' cannot be in a 'continuing' block")
    if node.value is not None:
        value = value_of(cx, node.value)
        if result is VOID:
            cx.mismatch(node.at, "this function has no return type, but returns {}", value.type)
        else:
            args.append(expect(cx, value, result, node.at, "the returned value"))
    elif result is not VOID:
        cx.mismatch(node.at, "this function must return {}", result)
    if args and cx.interface is not None and cx.routine.signature is not None:
        cx.interface.write(cx.routine.signature.output, args.pop(), "result")
    cx.build.terminate(ops.RETURN, args)
    return RETURNS


def _jump(cx: Checker, node: Jump) -> i64:
    build = cx.build
    if node.keyword == t.DISCARD:
        _discard(cx, node.at)
        return NEXT
    behaviour = BREAKS if node.keyword == t.BREAK else CONTINUES
    if not cx.exits & behaviour:
        if behaviour == CONTINUES:
            text = "'continue' must be in the body of a loop"
        elif cx.exits & RETURNS:
            text = "'break' must be in a loop or a 'switch'"
        else:
            text = "'break' cannot leave a 'continuing' block: use 'break if'"
        cx.report.error(node.at, text)
        return NEXT
    build.terminate(ops.BREAK if behaviour == BREAKS else ops.CONTINUE, [])
    return behaviour


def _discard(cx: Checker, at: i64) -> None:
    cx.routine.restrict(at, "discard", FRAGMENT)
    if not cx.options.discard_terminates and not cx.options.target.wgpu:
        cx.build.emit(ops.DEMOTE, VOID, [])
        return
    # In a function of its own it ends no block, so it can stand anywhere, as WGSL's does.
    function = ir.Function("discard", VOID, at)
    function.body.append(operation(ops.KILL, VOID, [], 0, at))
    cx.module.functions.append(function)
    cx.build.call(function, [])


def _branching(cx: Checker, node: Statement) -> i64:
    cx.branch_depth += 1
    if isinstance(node, If):
        behaviour = _if(cx, node)
    elif isinstance(node, Loop):
        behaviour = _loop(cx, node)
    else:
        assert isinstance(node, Switch)
        behaviour = _switch(cx, node)
    # Invocations that return here do not meet the others again.
    if not behaviour & RETURNS:
        cx.branch_depth -= 1
    return behaviour


def _if(cx: Checker, node: If) -> i64:
    chain = IfChain(cx.build, cx.nesting)
    nesting = cx.nesting
    behaviour: i64 = 0
    for arm in node.arms:
        chain.arm(_condition(cx, arm.condition))
        cx.nesting += 1
        behaviour |= check_block(cx, arm.body)
        chain.next()
    behaviour |= NEXT if node.otherwise is None else check_block(cx, node.otherwise)
    chain.close()
    cx.nesting = nesting
    return behaviour


def _loop(cx: Checker, node: Loop) -> i64:
    build, exits, errors = cx.build, cx.exits, cx.report.error_count
    if node.initializer is not None:
        _statement(cx, node.initializer)
    outer = build.block
    loop = build.loop()
    build.block = loop.body
    behaviour: i64 = 0
    if node.condition is not None:
        build.break_unless(_condition(cx, node.condition))
        behaviour = BREAKS
    cx.exits = exits | BREAKS | CONTINUES
    behaviour |= check_block(cx, node.body)
    if node.continuing is not None:
        # If nothing reaches it, it may use values that were dropped with the code around them.
        build.block = loop.continuing if behaviour & (NEXT | CONTINUES) else []
        cx.exits = 0
        check_block(cx, node.continuing)
        if node.break_if is not None:
            stops = _condition(cx, node.break_if)
            build.terminate(ops.REPEAT_IF, [build.op(ops.NOT, BOOL, [stops])])
            behaviour |= BREAKS if behaviour != RETURNS else 0
    build.block, cx.exits = outer, exits
    if not behaviour & (BREAKS | RETURNS):
        if cx.report.error_count == errors:
            cx.report.error(node.at, "this loop never ends")
        return NEXT
    return behaviour & RETURNS | (NEXT if behaviour & BREAKS else 0)


def _switch(cx: Checker, node: Switch) -> i64:
    build, exits = cx.build, cx.exits
    selector, cases = _selectors(cx, node)
    switch = build.switch(selector)
    switch.cases = cases
    outer = build.block
    cx.exits = exits | BREAKS
    behaviour: i64 = 0
    for position, case in enumerate(node.cases):
        build.block = cases[position].body
        behaviour |= check_block(cx, case.body)
        build.terminate(ops.BREAK, [])
    build.block, cx.exits = outer, exits
    return behaviour & ~BREAKS | NEXT if behaviour & BREAKS or not cases else behaviour


def _selectors(cx: Checker, node: Switch) -> tuple[Value, list[ir.Case]]:
    """The selector and the values of the cases, all as one type."""
    selector = value_of(cx, node.selector)
    type_ = selector.type
    if type_.kind != SCALAR or not is_integer(type_):
        type_ = cx.mismatch(node.selector.at, "'switch' takes an integer, not {}", type_).type
    labels = [[value_of(cx, label) for label in case.selectors] for case in node.cases]
    for label in [label for values in labels for label in values]:
        if type_.traits & HAS_ABSTRACT and is_integer(common_type(cx, type_, label.type)):
            type_ = label.type
    type_ = concrete_type(cx, type_)
    cases: list[ir.Case] = []
    seen: dict[int, int] = {}
    for case, values in zip(node.cases, labels, strict=True):
        cases.append(ir.Case([], case.is_default))
        for expression, label in zip(case.selectors, values, strict=True):
            at = expression.at
            value = expect(cx, label, type_, at, "a case")
            if not isinstance(value, Constant):
                cx.mismatch(at, "a case must be a constant expression", value.type)
            elif seen.setdefault(value.integer, at) != at:
                error = cx.report.error(at, f"there are two cases for {value.integer}")
                error.note(seen[value.integer], "the first is here")
            else:
                cases[-1].values.append(value.integer)
    if not any([case.is_default for case in cases]):
        cx.report.error(node.at, "a 'switch' must have a 'default'")
    if len(seen) > limits.SWITCH_CASES:
        cx.report.error(node.at, f"a 'switch' can have at most {limits.SWITCH_CASES} cases")
    return expect(cx, selector, type_, node.selector.at, "the selector"), cases
