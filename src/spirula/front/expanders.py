"""Builtins that take more than one plain operation, and mean the same in every language."""

from __future__ import annotations

from typing import Final

from spirula.front.builtins import Invocation
from spirula.front.places import Place
from spirula.ir import codes, ops
from spirula.ir.folding import constant
from spirula.ir.ops import Op
from spirula.ir.types import I32, UNSIGNED, VOID, with_scalar
from spirula.ir.values import Value

NOTHING: Final = Value(VOID)
"""What a call of a function with no result gives."""


def op_of(call: Invocation) -> Op:
    """The operation that the row names beside its expander."""
    assert call.op is not None
    return call.op


def write_back(call: Invocation, position: int, value: Value) -> None:
    """Store to an `out` argument, whose type may differ from the parameter's."""
    place = call.args[position]
    assert isinstance(place, Place)
    place.store(call.build, call.build.convert(value, place.type))


def widened(call: Invocation) -> Value:
    """The operation, with each scalar argument spread to the shape of the result."""
    args = [call.build.splat(arg, call.result) for arg in call.args]
    return call.build.each(op_of(call), call.result, args)


def absolute(call: Invocation) -> Value:
    value = call.args[0]
    return value if value.type.family == UNSIGNED else call.build.unary(ops.ABS, value)


def reduced(call: Invocation) -> Value:
    """`any` and `all`."""
    return call.build.reduce(op_of(call), call.args[0])


def dot(call: Invocation) -> Value:
    return call.build.dot(call.args[0], call.args[1])


def transpose(call: Invocation) -> Value:
    return call.build.transpose(call.args[0])


def bitcast(call: Invocation) -> Value:
    return call.build.bitcast(call.args[0], call.result)


def select(call: Invocation) -> Value:
    """`(if false, if true, condition)`, as GLSL's `mix` and WGSL's `select` have them."""
    return call.build.select(call.args[2], call.args[1], call.args[0])


def saturate(call: Invocation) -> Value:
    low, high = constant(call.result, 0), constant(call.result, 1)
    return call.build.each(ops.CLAMP, call.result, [call.args[0], low, high])


def second_result_out(call: Invocation) -> Value:
    """An operation with two results, of which the last argument takes the second."""
    build = call.build
    op = op_of(call)
    second = with_scalar(call.result, I32) if op is ops.FREXP else call.result
    both = build.op(op, build.module.pair(call.result, second), call.args[:-1])
    write_back(call, -1, build.extract(both, 1))
    return build.extract(both, 0)


def across_subgroup(call: Invocation) -> Value:
    """A subgroup operation. The row's literal is the kind of reduction, if it is one."""
    args: list[Value] = [call.build.uint(codes.SCOPE_SUBGROUP), *call.args]
    return call.build.emit(op_of(call), call.result, args, call.literal)


def quad_swap(call: Invocation) -> Value:
    """The row's literal is the direction: 0 horizontal, 1 vertical, 2 diagonal."""
    build = call.build
    args = [build.uint(codes.SCOPE_SUBGROUP), call.args[0], build.uint(call.literal)]
    return build.emit(op_of(call), call.result, args)
