"""`==` and `!=` on whole values, which give one `bool`."""

from __future__ import annotations

from typing import Final

from spirula.front.places import element, rvalue, spilled
from spirula.ir import ops
from spirula.ir.builder import Builder
from spirula.ir.ops import Op
from spirula.ir.types import MATRIX, Array
from spirula.ir.values import Constant, Value

_MOST_COMPARED_IN_LINE: Final = 64


def equal(build: Builder, op: Op, a: Value, b: Value) -> Value:
    """`op` is `EQUAL` or `NOT_EQUAL`."""
    type_ = a.type
    if type_.kind <= MATRIX:
        return build.reduce(ops.ALL if op is ops.EQUAL else ops.ANY, build.compare(op, a, b))
    join = ops.AND if op is ops.EQUAL else ops.OR
    if isinstance(type_, Array):
        is_written_out = isinstance(a, Constant) and isinstance(b, Constant) and bool(a.parts)
        if type_.length is not None or (
            type_.leaves > _MOST_COMPARED_IN_LINE and not is_written_out
        ):
            return _by_loop(build, op, join, type_, a, b)
    result: Value = build.boolean(op is ops.EQUAL)
    for index in range(type_.count):
        part = equal(build, op, build.extract(a, index), build.extract(b, index))
        result = build.binary(join, result, part) if index else part
    return result


def _by_loop(build: Builder, op: Op, join: Op, array: Array, a: Value, b: Value) -> Value:
    left, right = spilled(build, a), spilled(build, b)
    result = spilled(build, build.boolean(op is ops.EQUAL))
    outer = build.block
    build.block, index = build.counted_loop(array.length or build.uint(array.count))
    first = rvalue(build, element(build, left, index))
    same = equal(build, op, first, rvalue(build, element(build, right, index)))
    result.store(build, build.binary(join, result.load(build), same))
    build.block = outer
    return result.load(build)
