"""Buffer references: what they point at, their arithmetic and their conversions."""

from __future__ import annotations

from typing import Final

from mypy_extensions import i64

from spirula.front.places import at_pointer
from spirula.glsl.check.reading import read
from spirula.glsl.context import GlslContext
from spirula.glsl.extensions import extension
from spirula.ir import ops
from spirula.ir.layout import round_up
from spirula.ir.ops import Op
from spirula.ir.types import (
    HAS_RUNTIME_ARRAY,
    I64,
    POISON,
    REFERENCE,
    SCALAR,
    U32,
    U64,
    Reference,
    Type,
    is_integer,
    vector,
)
from spirula.ir.values import POISONED, Constant, Instruction, Value

_ARITHMETIC: Final = extension("GL_EXT_buffer_reference2")
_AS_TWO_WORDS: Final = extension("GL_EXT_buffer_reference_uvec2")


def target(cx: GlslContext, reference: Value, at: i64) -> Value:
    """The block that a reference points at."""
    address = read(cx, reference, at)
    type_ = address.type
    if not isinstance(type_, Reference):
        return POISONED
    if type_.layout is None:
        return cx.fail(at, f"the block of '{type_.name}' is not defined yet")
    return at_pointer(address, type_.qualifiers)


def operate(cx: GlslContext, op: Op, a: Value, b: Value, at: i64) -> Value | None:
    """`a + b` or `a - b`, where one is a reference, if that means anything."""
    if op is ops.ADD and b.type.kind == REFERENCE:
        a, b = b, a
    if a.type.kind != REFERENCE or (op is not ops.ADD and op is not ops.SUBTRACT):
        return None
    if b.type.kind == SCALAR and is_integer(b.type):
        return offset(cx, op, a, b, at)
    if op is ops.ADD or a.type is not b.type:
        return None
    build = cx.build
    bytes_apart = build.binary(ops.SUBTRACT, address_of(cx, a), address_of(cx, b))
    return build.binary(
        ops.DIVIDE, build.convert(bytes_apart, I64), Constant(I64, _step(cx, a.type, at))
    )


def offset(cx: GlslContext, op: Op, reference: Value, count: Value, at: i64) -> Value:
    if reference.type is POISON:
        return POISONED
    build = cx.build
    step = Constant(U64, _step(cx, reference.type, at))
    distance = build.binary(ops.MULTIPLY, build.convert(count, U64), step)
    moved = build.binary(op, address_of(cx, reference), distance)
    return build.emit(ops.FROM_ADDRESS, reference.type, [moved])


def address_of(cx: GlslContext, reference: Value) -> Value:
    if isinstance(reference, Instruction) and reference.op is ops.FROM_ADDRESS:
        return reference.first
    return cx.build.emit(ops.TO_ADDRESS, U64, [reference])


def _step(cx: GlslContext, reference: Type, at: i64) -> int:
    cx.require(_ARITHMETIC, at, "arithmetic on a buffer reference")
    assert isinstance(reference, Reference)
    if reference.layout is None or reference.element.traits & HAS_RUNTIME_ARRAY:
        cx.report.error(at, f"the size of '{reference.name}' is not known")
        return 1
    layout = reference.layout
    end = layout.offsets[-1] + layout.parts[-1].size
    return round_up(end, reference.alignment)


def convert(cx: GlslContext, value: Value, type_: Type, at: i64) -> Value | None:
    """A constructor from or to a reference, if there is one."""
    source = value.type
    other = type_ if source.kind == REFERENCE else source
    if source is U64:
        return cx.build.emit(ops.FROM_ADDRESS, type_, [value])
    if other is U64:
        return address_of(cx, value)
    if other is vector(U32, 2):
        cx.require(_AS_TWO_WORDS, at, "converting between 'uvec2' and a buffer reference")
    elif other.kind != REFERENCE:
        return None
    elif isinstance(value, Instruction) and value.op is ops.FROM_ADDRESS:
        return cx.build.emit(ops.FROM_ADDRESS, type_, [value.first])
    return cx.build.bitcast(value, type_)
