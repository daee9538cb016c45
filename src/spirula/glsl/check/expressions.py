"""Checks an expression and builds its IR. Its result is a value, or a place that holds one."""

from __future__ import annotations

from typing import Final

from mypy_extensions import i64

from spirula.cfamily import tree
from spirula.front.scopes import ValueMeaning
from spirula.glsl.builtins.types import TYPES
from spirula.glsl.check import access, assignments, calls, names, operators
from spirula.glsl.context import GlslContext
from spirula.glsl.tree import Coopmat
from spirula.ir import ops
from spirula.ir.folding import constant
from spirula.ir.types import HAS_OPAQUE
from spirula.ir.values import AT_RUN_TIME, POISONED, Value

_TYPE_OF_SUFFIX: Final = {
    "": "int",
    "u": "uint",
    "s": "int16_t",
    "us": "uint16_t",
    "l": "int64_t",
    "ul": "uint64_t",
    "hf": "float16_t",
    "lf": "double",
}


def expression(cx: GlslContext, node: tree.Expression) -> Value:
    if isinstance(node, tree.Name):
        meaning = node.symbol.meaning
        if isinstance(meaning, ValueMeaning):
            return meaning.value
        return names.value_named(cx, node.symbol, node.at)
    if isinstance(node, tree.Member):
        return access.member(cx, node)
    if isinstance(node, tree.Call):
        return calls.call(cx, node)
    if isinstance(node, tree.Binary):
        return operators.binary(cx, node)
    if isinstance(node, tree.FloatLiteral):
        if node.suffix == "" or node.suffix == "f":
            return cx.build.single(node.value, node.value)
        return _suffixed(cx, node.value, node.suffix, node.at)
    if isinstance(node, tree.IntegerLiteral):
        if node.suffix == "" and node.value <= 0x7FFF_FFFF:
            return cx.build.index(node.value)
        return _suffixed(cx, node.value, node.suffix, node.at)
    if isinstance(node, tree.Index):
        return access.index(cx, node)
    if isinstance(node, tree.Assignment):
        return assignments.assign(cx, node)
    return _less_common(cx, node)


def _less_common(cx: GlslContext, node: tree.Expression) -> Value:
    if isinstance(node, tree.Unary):
        return operators.unary(cx, node)
    if isinstance(node, tree.Increment):
        return assignments.increment(cx, node)
    if isinstance(node, tree.Conditional):
        return operators.conditional(cx, node)
    if isinstance(node, tree.BoolLiteral):
        return cx.build.boolean(node.value)
    if isinstance(node, tree.Comma):
        for operand in node.operands[:-1]:
            cx.evaluate(operand)
        last = cx.value(node.operands[-1])
        if last.type.traits & HAS_OPAQUE:
            return cx.fail(node.at, f"',' cannot be applied to the opaque '{cx.spell(last.type)}'")
        # It is never a constant expression.
        return last if last.known == AT_RUN_TIME else cx.build.emit(ops.COPY, last.type, [last])
    if isinstance(node, tree.StringLiteral):
        return cx.fail(node.at, "a string can only be the format of 'debugPrintfEXT'")
    if isinstance(node, Coopmat):
        return cx.fail(node.at, "'coopmat' is a type, not a value")
    return cx.fail(node.at, "a list in braces can only initialize a variable")


def _suffixed(cx: GlslContext, number: int | float, suffix: str, at: i64) -> Value:
    type_, gate = TYPES[_TYPE_OF_SUFFIX[suffix]]
    if gate is not None and not cx.require(gate, at, f"the suffix '{suffix}'"):
        return POISONED
    if not cx.allows_arithmetic(type_, at):
        return POISONED
    if isinstance(number, int) and number >> max(int(type_.width), 32):
        return cx.fail(at, f"{number} is too large for '{cx.spell(type_)}'")
    return constant(type_, number)
