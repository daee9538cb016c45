"""Assignment, compound assignment, `++` and `--`."""

from __future__ import annotations

from spirula.cfamily import tokens as tk
from spirula.cfamily import tree
from spirula.glsl.check import operators
from spirula.glsl.check.conversions import implicitly
from spirula.glsl.check.reading import read, writable
from spirula.glsl.context import GlslContext
from spirula.ir.folding import constant
from spirula.ir.types import BOOLEAN, I32, MATRIX, POISON, REFERENCE
from spirula.ir.values import POISONED, Value


def assign(cx: GlslContext, node: tree.Assignment) -> Value:
    target = cx.expression(node.target)
    value = cx.value(node.value)
    place = writable(cx, target, node.at)
    if place is None:
        return POISONED
    type_ = place.type
    if node.op != tk.ASSIGN:
        value = operators.apply(
            cx, node.op, read(cx, place, node.at, is_update=True), value, node.at
        )
    if type_.kind > MATRIX and not cx.allows_arithmetic(type_, node.at):
        return POISONED
    cx.build.at = node.at
    if value.type is not type_:
        value = implicitly(cx, value, type_, node.at, "the assigned value")
    if value.type is type_:
        place.store(cx.build, value)
    return value


def increment(cx: GlslContext, node: tree.Increment) -> Value:
    operator = "++" if node.op == tk.PLUS else "--"
    place = writable(cx, cx.expression(node.operand), node.at, f"apply '{operator}' to")
    if place is None:
        return POISONED
    type_ = place.type
    if (type_.kind > MATRIX and type_.kind != REFERENCE) or type_.family == BOOLEAN:
        return cx.fail(node.at, f"'{operator}' cannot be applied to '{cx.spell(type_)}'")
    before = read(cx, place, node.at, is_update=True)
    one = constant(I32 if type_.kind == REFERENCE else type_.scalar, 1)
    after = operators.apply(cx, node.op, before, one, node.at)
    if after.type is POISON:
        return POISONED
    place.store(cx.build, after)
    return before if node.postfix else after
