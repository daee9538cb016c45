"""The walk over an expression. It gives a value or a place."""

from __future__ import annotations

from typing import Final

from spirula.cfamily import tree
from spirula.front.scopes import ValueMeaning
from spirula.hlsl import access, aggregates, calls, lookup, operators
from spirula.hlsl.builtin_types import scalar_named
from spirula.hlsl.context import Checker
from spirula.hlsl.conversions import natural_type
from spirula.hlsl.registers import contents
from spirula.hlsl.syntax import tree as syntax
from spirula.hlsl.types import HOLDS_RESOURCE, Record
from spirula.ir import types as ir
from spirula.ir.folding import constant
from spirula.ir.layout import DIRECT3D_STRUCTURED
from spirula.ir.values import POISONED, Block, Constant, Text, Value

_FLOAT_SUFFIXES: Final = {"f": "float", "h": "half", "hf": "half", "l": "double", "lf": "double"}


def expression(cx: Checker, node: tree.Expression) -> Value:
    if isinstance(node, tree.Name):
        meaning = lookup.look_up(cx, node.symbol)
        if isinstance(meaning, ValueMeaning):
            return meaning.value
        if meaning is not None:
            return access.value_of(cx, meaning, node.symbol, node.at)
        lookup.unknown(cx, node.at, "name", node.symbol)
        return POISONED
    if isinstance(node, tree.Member):
        return access.member(cx, expression(cx, node.base), node.name, node.at)
    if isinstance(node, tree.Binary):
        return operators.chain(cx, node)
    if isinstance(node, tree.Call):
        return calls.call(cx, node)
    if isinstance(node, tree.IntegerLiteral):
        return _integer(cx, node)
    if isinstance(node, tree.FloatLiteral):
        if not node.suffix:
            return Constant(ir.ABSTRACT_FLOAT, node.value)
        if node.suffix == "f":
            return cx.build.single(node.value)
        return constant(scalar_named(cx, _FLOAT_SUFFIXES[node.suffix]), node.value)
    if isinstance(node, tree.Assignment):
        return operators.assignment(cx, node)
    if isinstance(node, tree.Index):
        base = expression(cx, node.base)
        if node.index is None:
            return cx.fail(node.at, "an index is missing between these brackets")
        return access.subscript(cx, base, expression(cx, node.index), node.at)
    if isinstance(node, tree.Unary):
        return operators.unary(cx, node)
    if isinstance(node, syntax.Cast):
        return _cast(cx, node)
    if isinstance(node, tree.Conditional):
        return operators.conditional(cx, node)
    if isinstance(node, tree.Increment):
        return operators.increment(cx, node)
    if isinstance(node, tree.BoolLiteral):
        return cx.build.boolean(node.value)
    return _rare(cx, node)


def _rare(cx: Checker, node: tree.Expression) -> Value:
    if isinstance(node, syntax.Path):
        meaning = lookup.resolve_path(cx, node, "name")
        return POISONED if meaning is None else access.value_of(cx, meaning, node.symbol, node.at)
    if isinstance(node, tree.Comma):
        values = [expression(cx, operand) for operand in node.operands]
        return values[-1]
    if isinstance(node, tree.StringLiteral):
        return Text(node.value)
    if isinstance(node, syntax.SizeOf):
        return _size_of(cx, node)
    if isinstance(node, syntax.PathMember):
        base = contents(cx.build, expression(cx, node.base))
        if not isinstance(base.type, Record):
            return access.member(cx, base, node.path.symbol, node.at)
        meaning = calls.find_member(cx, base.type, node.path)
        return access.named_member(cx, base, meaning, node.path.symbol, node.at)
    if isinstance(node, tree.InitializerList):
        return cx.fail(node.at, "a list in braces can only initialize a variable")
    return cx.fail(node.at, "expected a value, found a type")


def _integer(cx: Checker, node: tree.IntegerLiteral) -> Value:
    number = node.value
    suffix = node.suffix
    if not suffix:
        return Constant(ir.ABSTRACT_INT, number)
    longs = suffix.count("l")
    is_unsigned = len(suffix) > longs
    is_wide = longs > (0 if cx.is_glslang else 1) or number >> 32 != 0
    if is_unsigned or (not node.decimal and number >> (63 if is_wide else 31)):
        return Constant(ir.U64 if is_wide else ir.U32, number)
    return constant(ir.I64 if is_wide or number >> 31 else ir.I32, number)


def _cast(cx: Checker, node: syntax.Cast) -> Value:
    type_ = cx.resolve_type(node.type_name)
    if isinstance(node.operand, tree.InitializerList):
        return aggregates.initial_value(cx, node.operand, type_)
    return aggregates.cast(cx, expression(cx, node.operand), type_, node.at)


def type_of(cx: Checker, node: tree.Expression) -> ir.Type:
    """The expression is not evaluated."""
    outer = cx.build.block
    unused: Block = []
    cx.build.block = unused
    type_ = natural_type(expression(cx, node))
    cx.build.block = outer
    return type_


def _size_of(cx: Checker, node: syntax.SizeOf) -> Value:
    type_name = lookup.as_type_name(cx, node.operand)
    if type_name is not None:
        type_ = cx.resolve_type(type_name)
    else:
        operand = node.operand.path if isinstance(node.operand, syntax.TypeName) else node.operand
        type_ = type_of(cx, operand)
    if type_.traits & ir.HAS_POISON:
        return POISONED
    if type_.kind > ir.STRUCT or type_.traits & (HOLDS_RESOURCE | ir.HAS_RUNTIME_ARRAY):
        return cx.fail(node.at, f"'{cx.spell(type_)}' has no size")
    return Constant(ir.U32, int(cx.module.layouts(DIRECT3D_STRUCTURED).of(type_).size))


def constant_integer(cx: Checker, node: tree.Expression, what: str) -> int | None:
    value = cx.value(node)
    is_whole = value.type.kind == ir.SCALAR and value.type.family != ir.FLOAT
    if isinstance(value, Constant) and is_whole:
        return value.integer
    if value.type is not ir.POISON:
        cx.report.error(node.at, f"{what} must be a constant integer")
    return None
