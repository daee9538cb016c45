"""Constructors, and the lists in braces that initialize variables."""

from __future__ import annotations

from typing import Final

from mypy_extensions import i64

from spirula.cfamily import tree
from spirula.glsl.check import cooperative, references
from spirula.glsl.check.conversions import implicitly
from spirula.glsl.context import GlslContext
from spirula.glsl.extensions import NO_VERSION, Needs, extension
from spirula.ir import device_ops, ops
from spirula.ir.folding import constant
from spirula.ir.types import (
    ACCELERATION_STRUCTURE,
    ARRAY,
    COMPARISON_SAMPLER,
    FLOAT,
    HAS_OPAQUE,
    HAS_POISON,
    HAS_RUNTIME_ARRAY,
    MATRIX,
    REFERENCE,
    SAMPLED_IMAGE,
    SAMPLER,
    SCALAR,
    STRUCT,
    U32,
    U64,
    VECTOR,
    Array,
    CooperativeMatrix,
    Image,
    Type,
    image,
    scalar_of,
    vector,
    with_scalar,
)
from spirula.ir.values import POISONED, Value, zero

_LISTS: Final = Needs(420, NO_VERSION, "GL_ARB_shading_language_420pack")
_EMPTY_LISTS: Final = extension("GL_EXT_null_initializer")


def construct(cx: GlslContext, type_: Type, args: list[Value], at: i64) -> Value:
    traits = type_.traits
    for arg in args:
        traits |= arg.type.traits
    if traits & HAS_POISON:
        return POISONED
    if not args:
        return cx.fail(at, f"the constructor of '{cx.spell(type_)}' needs arguments")
    cx.build.at = at
    if traits & cx.storage_only:
        return _through_32_bits(cx, type_, args, at)
    if type_.kind == ARRAY or type_.kind == STRUCT:
        return _from_parts(cx, type_, args, at)
    made: Value | None = None
    if type_.kind == SAMPLED_IMAGE:
        made = _combine(cx, type_, args)
    elif len(args) == 1 and (type_.kind == REFERENCE or args[0].type.kind == REFERENCE):
        made = references.convert(cx, args[0], type_, at)
    elif type_.kind <= MATRIX:
        return _from_numbers(cx, type_, args, at)
    elif isinstance(type_, CooperativeMatrix) and len(args) == 1:
        made = cooperative.construct(cx, type_, args[0])
    elif (
        type_ is ACCELERATION_STRUCTURE and len(args) == 1 and args[0].type in (U64, vector(U32, 2))
    ):
        made = cx.build.emit(device_ops.TO_ACCELERATION_STRUCTURE, type_, args)
    if made is None:
        given = ", ".join([f"'{cx.spell(arg.type)}'" for arg in args])
        return cx.fail(at, f"'{cx.spell(type_)}' cannot be constructed from {given}")
    return made


def _through_32_bits(cx: GlslContext, type_: Type, args: list[Value], at: i64) -> Value:
    """A device that only stores small numbers can widen them, narrow to them, and no more."""
    build = cx.build
    for held in [type_, *[arg.type for arg in args]]:
        if held.kind > VECTOR and not cx.allows_arithmetic(held, at):
            return POISONED
    wide = construct(
        cx, _widened(cx, type_), [build.convert(a, _widened(cx, a.type)) for a in args], at
    )
    if wide.type is type_ or wide is POISONED:
        return wide
    return build.emit(ops.TO_FLOAT if type_.family == FLOAT else ops.RESIZE, type_, [wide])


def _widened(cx: GlslContext, type_: Type) -> Type:
    return (
        with_scalar(type_, scalar_of(type_.family, 32)) if type_.traits & cx.storage_only else type_
    )


def _combine(cx: GlslContext, type_: Type, args: list[Value]) -> Value | None:
    wanted = type_.element
    if len(args) != 2 or args[1].type not in (SAMPLER, COMPARISON_SAMPLER):
        return None
    assert isinstance(wanted, Image)
    if args[0].type is not image(wanted.dim, wanted.element, wanted.arrayed, wanted.multisampled):
        return None
    return cx.build.emit(device_ops.COMBINE, type_, args)


def _from_numbers(cx: GlslContext, type_: Type, args: list[Value], at: i64) -> Value:
    build = cx.build
    scalar = type_.scalar
    wanted: i64 = type_.leaves
    given: i64 = 0
    for arg in args:
        if arg.type.kind > MATRIX:
            return cx.fail(
                at, f"'{cx.spell(type_)}' cannot be constructed from '{cx.spell(arg.type)}'"
            )
        if given >= wanted:
            return cx.fail(at, f"too many arguments for '{cx.spell(type_)}'")
        if arg.type.kind == MATRIX and type_.kind == MATRIX:
            if len(args) > 1:
                return cx.fail(at, "a matrix must be the only argument of a matrix's constructor")
            return _resize(cx, build.convert(arg, with_scalar(arg.type, scalar)), type_)
        given += arg.type.leaves
    if given == 1:
        value = build.convert(args[0], scalar)
        return _diagonal(cx, type_, value) if type_.kind == MATRIX else build.splat(value, type_)
    if given < wanted:
        return cx.fail(at, f"'{cx.spell(type_)}' needs {wanted} components, but has {given}")
    if type_.kind != MATRIX:
        return build.construct(type_, _take(cx, args, scalar, wanted))
    column = type_.element
    if len(args) == type_.count and [arg.type.shape for arg in args] == [column.shape] * len(args):
        return build.construct(type_, [build.convert(arg, column) for arg in args])
    pieces = _take(cx, args, scalar, wanted)
    components = [component for piece in pieces for component in build.components(piece)]
    rows = column.count
    columns = [build.construct(column, components[n : n + rows]) for n in range(0, wanted, rows)]
    return build.construct(type_, columns)


def _take(cx: GlslContext, args: list[Value], scalar: Type, count: i64) -> list[Value]:
    """Scalars and vectors of `scalar`, with `count` components in all."""
    build = cx.build
    pieces: list[Value] = []
    for arg in args:
        type_ = arg.type
        if type_.kind == MATRIX:
            pieces += _take(cx, build.parts(arg), scalar, min(count, i64(type_.leaves)))
        elif count > 0:
            piece = arg if type_.count <= count else build.leading(arg, count)
            pieces.append(build.convert(piece, with_scalar(piece.type, scalar)))
        count -= type_.leaves
    return pieces


def _diagonal(cx: GlslContext, type_: Type, value: Value) -> Value:
    nothing = zero(type_.scalar)
    column = type_.element
    return cx.build.construct(
        type_,
        [
            cx.build.construct(
                column, [value if row == n else nothing for row in range(column.count)]
            )
            for n in range(type_.count)
        ],
    )


def _resize(cx: GlslContext, source: Value, type_: Type) -> Value:
    """What the source lacks comes from the identity."""
    build = cx.build
    if source.type is type_:
        return source
    rows = type_.element.count
    columns: list[Value] = []
    for index in range(type_.count):
        kept = min(rows, source.type.element.count) if index < source.type.count else 0
        pieces = [build.leading(build.extract(source, index), kept)] if kept else []
        pieces += [constant(type_.scalar, 1 if row == index else 0) for row in range(kept, rows)]
        columns.append(build.construct(type_.element, pieces))
    return build.construct(type_, columns)


def _from_parts(cx: GlslContext, type_: Type, parts: list[Value], at: i64) -> Value:
    """A composite, from one value for each part. An array with no size takes theirs."""
    if type_.traits & HAS_OPAQUE:
        return cx.fail(at, f"'{cx.spell(type_)}' is opaque, and cannot be constructed")
    if isinstance(type_, Array) and type_.length is not None:
        return cx.fail(at, "an array whose size is specialized cannot be constructed")
    if type_.kind == ARRAY and type_.traits & HAS_RUNTIME_ARRAY:
        type_ = cx.module.array(
            sized_like(cx, type_.element, parts[0].type), type_.count or len(parts)
        )
    if len(parts) != type_.count:
        return cx.fail(at, f"'{cx.spell(type_)}' needs {type_.count} values, but has {len(parts)}")
    converted: list[Value] = []
    for part in parts:
        wanted = type_.part(len(converted))
        if part.type is not wanted:
            part = implicitly(
                cx, part, wanted, at, f"value {len(converted) + 1} of '{cx.spell(type_)}'"
            )
            if part is POISONED:
                return POISONED
        converted.append(part)
    return cx.build.op(ops.CONSTRUCT, type_, converted)


def sized_like(cx: GlslContext, type_: Type, model: Type) -> Type:
    """`type_`, with each size that it lacks taken from `model`."""
    if (
        not isinstance(type_, Array)
        or not isinstance(model, Array)
        or not type_.traits & HAS_RUNTIME_ARRAY
    ):
        return type_
    sized = model if type_.count == 0 else type_
    return cx.module.array(sized_like(cx, type_.element, model.element), sized.count, sized.length)


def initial_value(cx: GlslContext, type_: Type, node: tree.Expression, at: i64) -> Value:
    """The value of an initializer. Its type is `type_`, with any missing sizes filled in."""
    if not isinstance(node, tree.InitializerList):
        value = cx.value(node)
        if value.type is type_:
            return value
        return implicitly(cx, value, sized_like(cx, type_, value.type), at, "the initial value")
    if type_.traits & HAS_POISON:
        return POISONED
    if not node.items:
        cx.require(_EMPTY_LISTS, node.at, "an empty initializer")
        if type_.traits & (HAS_RUNTIME_ARRAY | HAS_OPAQUE):
            return cx.fail(node.at, f"'{cx.spell(type_)}' cannot have an empty initializer")
        return zero(type_)
    cx.require(_LISTS, node.at, "an initializer in braces")
    if type_.kind == SCALAR or type_.kind > STRUCT:
        return cx.fail(node.at, f"'{cx.spell(type_)}' cannot be initialized by a list")
    if type_.count != 0 and len(node.items) != type_.count:
        return cx.fail(
            node.at, f"'{cx.spell(type_)}' needs {type_.count} values, but has {len(node.items)}"
        )
    parts = [initial_value(cx, type_.part(n), item, item.at) for n, item in enumerate(node.items)]
    return POISONED if POISONED in parts else _from_parts(cx, type_, parts, node.at)
