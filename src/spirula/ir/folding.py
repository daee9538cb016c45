"""Works out operations on constants."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Final

from mypy_extensions import i64

from spirula.ir import ops, scalars
from spirula.ir.ops import Op
from spirula.ir.scalars import coerce
from spirula.ir.types import F16, F64, MATRIX, SCALAR, VECTOR, Type
from spirula.ir.values import Constant, Number

_MOST_PARTS_EXPANDED: Final = 4096


def constant(type_: Type, number: Number) -> Constant:
    """A scalar, or a vector or matrix with that number everywhere."""
    if type_.kind == SCALAR:
        return Constant(type_, coerce(number, type_))
    return Constant(type_, 0, [constant(type_.element, number)] * type_.count)


def numbers_of(value: Constant) -> list[Number]:
    """The components of a scalar, vector or matrix, column after column."""
    if value.type.kind == SCALAR:
        return [value.number]
    if value.type.kind == VECTOR:
        return [value.part(index).number for index in range(value.type.count)]
    return [x for index in range(value.type.count) for x in numbers_of(value.part(index))]


def from_numbers(type_: Type, numbers: list[Number]) -> Constant:
    """The inverse of `numbers_of`."""
    if type_.kind == SCALAR:
        return Constant(type_, coerce(numbers[0], type_))
    size = type_.element.leaves
    parts = [
        from_numbers(type_.element, numbers[start : start + size])
        for start in range(0, len(numbers), size)
    ]
    return Constant(type_, 0, parts)


def convert(value: Constant, type_: Type) -> Constant:
    """The same numbers in another numeric type of the same shape."""
    if type_.kind == SCALAR:
        is_exact = value.written != 0.0 and type_ is F64
        return Constant(type_, value.written if is_exact else coerce(value.number, type_))
    element = type_.element
    return Constant(type_, 0, [convert(value.part(i), element) for i in range(type_.count)])


def can_fold(op: Op) -> bool:
    return op.fold is not None or op.form == ops.COMPOSITE or op in _WHOLE or op in _BY_WIDTH


def fold(op: Op, type_: Type, args: list[Constant], literal: i64 = 0) -> Constant | None:
    """The result, if there is a way to work it out. Where it is undefined, floats give NaN."""
    if op.form == ops.COMPOSITE:
        return _composite(op, type_, args, literal)
    if op.fold is not None or op in _BY_WIDTH:
        return _componentwise(op, type_, args)
    whole = _WHOLE.get(op)
    if whole is None:
        return None
    try:
        return whole(op, type_, args)
    except (ArithmeticError, ValueError):
        return constant(type_, math.nan) if type_.kind <= MATRIX else None


def fold_scalars(op: Op, a: Constant, b: Constant) -> Constant | None:
    """The commonest case of `fold`, with none of its lists: arithmetic, which cannot fail."""
    x, y = a.number, b.number
    if op is ops.MULTIPLY:
        return Constant(a.type, coerce(x * y, a.type))
    if op is ops.DIVIDE:
        return Constant(a.type, coerce(scalars.divide(x, y), a.type))
    if op is ops.ADD or op is ops.SUBTRACT:
        return Constant(a.type, coerce(x + y if op is ops.ADD else x - y, a.type))
    return None


def _composite(op: Op, type_: Type, args: list[Constant], literal: i64) -> Constant | None:
    if op is ops.EXTRACT:
        return args[0].part(literal)
    if op is ops.INSERT:
        if type_.count > _MOST_PARTS_EXPANDED:
            return None
        whole = args[1]
        parts = [args[0] if i == literal else whole.part(i) for i in range(type_.count)]
        return Constant(type_, 0, parts)
    if type_.kind != VECTOR or (op is ops.CONSTRUCT and _are_scalars(args)):
        return Constant(type_, 0, args)
    components: list[Constant] = []
    for arg in args:
        if arg.type.kind == SCALAR:
            components.append(arg)
        else:
            components += [arg.part(index) for index in range(arg.type.count)]
    if op is ops.SHUFFLE:
        components = [components[literal >> 4 * index & 15] for index in range(type_.count)]
    return Constant(type_, 0, components)


def _are_scalars(values: list[Constant]) -> bool:
    for value in values:
        if value.type.kind != SCALAR:
            return False
    return True


def _componentwise(op: Op, type_: Type, args: list[Constant]) -> Constant:
    if type_.kind != SCALAR:
        parts: list[Constant] = []
        for index in range(type_.count):
            operands = [arg if arg.type.kind == SCALAR else arg.part(index) for arg in args]
            parts.append(_componentwise(op, type_.element, operands))
        return Constant(type_, 0, parts)
    function = op.fold
    try:
        if function is None:
            number = _BY_WIDTH[op](args[0].type, *[arg.number for arg in args])
        elif len(args) == 1:
            number = function(args[0].number)
        elif len(args) == 2:
            number = function(args[0].number, args[1].number)
        else:
            number = function(*[arg.number for arg in args])
    except OverflowError:
        number = math.inf
    except (ValueError, ZeroDivisionError):
        number = math.nan
    return Constant(type_, coerce(number, type_))


_BY_WIDTH: Final[dict[Op, Callable[..., Number]]] = {
    ops.SHIFT_LEFT: scalars.shift_left,
    ops.SHIFT_RIGHT: scalars.shift_right,
    ops.COUNT_BITS: scalars.count_bits,
    ops.REVERSE_BITS: scalars.reverse_bits,
    ops.EXTRACT_BITS: scalars.extract_bits,
    ops.INSERT_BITS: scalars.insert_bits,
}


def _dot(a: list[Number], b: list[Number]) -> Number:
    total: Number = 0
    for index, x in enumerate(a):
        total += x * b[index]
    return total


def _columns(value: Constant) -> list[list[Number]]:
    """A vector is one column."""
    if value.type.kind != MATRIX:
        return [numbers_of(value)]
    return [numbers_of(value.part(index)) for index in range(value.type.count)]


def _transposed(columns: list[list[Number]]) -> list[list[Number]]:
    return [[column[row] for column in columns] for row in range(len(columns[0]))]


def _product(op: Op, type_: Type, args: list[Constant]) -> Constant:
    rows = _columns(args[0])
    columns = _columns(args[1])
    if op is not ops.VECTOR_TIMES_MATRIX and op is not ops.DOT:
        rows = _transposed(rows)
    if op is ops.OUTER_PRODUCT:
        columns = _transposed(columns)
    return from_numbers(type_, [_dot(row, column) for column in columns for row in rows])


def _scale(op: Op, type_: Type, args: list[Constant]) -> Constant:
    return _componentwise(ops.MULTIPLY, type_, args)


def _minor(columns: list[list[Number]], column: int, row: int) -> Number:
    """The signed determinant of what is left without one column and one row."""
    rest = [xs[:row] + xs[row + 1 :] for index, xs in enumerate(columns) if index != column]
    return _determinant(rest) * (-1 if (column + row) % 2 else 1)


def _determinant(columns: list[list[Number]]) -> Number:
    if not columns:
        return 1
    return _dot(columns[0], [_minor(columns, 0, row) for row in range(len(columns))])


def _matrix_function(op: Op, type_: Type, args: list[Constant]) -> Constant:
    columns = _columns(args[0])
    if op is ops.TRANSPOSE:
        return from_numbers(type_, [x for row in _transposed(columns) for x in row])
    determinant = _determinant(columns)
    if op is ops.DETERMINANT:
        return constant(type_, determinant)
    sides = range(len(columns))
    return from_numbers(type_, [_minor(columns, r, k) / determinant for k in sides for r in sides])


def _geometry(op: Op, type_: Type, args: list[Constant]) -> Constant:
    a = numbers_of(args[0])
    b = numbers_of(args[min(1, len(args) - 1)])
    if op is ops.LENGTH:
        return constant(type_, math.sqrt(_dot(a, a)))
    if op is ops.DISTANCE:
        return constant(type_, math.dist(a, b))
    if op is ops.NORMALIZE:
        return from_numbers(type_, [x / math.sqrt(_dot(a, a)) for x in a])
    if op is ops.CROSS:
        turns = ((1, 2), (2, 0), (0, 1))
        return from_numbers(type_, [a[j] * b[k] - a[k] * b[j] for j, k in turns])
    if op is ops.FACE_FORWARD:
        facing = _dot(numbers_of(args[2]), b) < 0
        return from_numbers(type_, [x if facing else -x for x in a])
    along = _dot(a, b)
    if op is ops.REFLECT:
        return from_numbers(type_, [x - 2.0 * along * b[i] for i, x in enumerate(a)])
    ratio = args[2].number
    square = 1.0 - ratio * ratio * (1.0 - along * along)
    if square < 0.0:
        return constant(type_, 0.0)
    bend = ratio * along + math.sqrt(square)
    return from_numbers(type_, [ratio * x - bend * b[i] for i, x in enumerate(a)])


def _vote(op: Op, type_: Type, args: list[Constant]) -> Constant:
    numbers = numbers_of(args[0])
    return constant(type_, 1 in numbers if op is ops.ANY else 0 not in numbers)


def _join(fields: list[int], width: int) -> int:
    return sum([(x & ((1 << width) - 1)) << index * width for index, x in enumerate(fields)])


def _split(bits: int, width: int, count: int) -> list[int]:
    return [bits >> index * width & ((1 << width) - 1) for index in range(count)]


def _bitcast(op: Op, type_: Type, args: list[Constant]) -> Constant | None:
    if type_.kind > MATRIX or args[0].type.kind > MATRIX:
        return None
    source = F16 if op is ops.PACK_HALF_2X16 else args[0].type.scalar
    target = F16 if op is ops.UNPACK_HALF_2X16 else type_.scalar
    fields = [scalars.to_bits(coerce(x, source), source) for x in numbers_of(args[0])]
    fields = _split(_join(fields, source.width), target.width, type_.leaves)
    numbers = [scalars.from_bits(field, target) for field in fields]
    # A Python float does not keep which NaN it was.
    if any(x != x for x in numbers):
        return None
    return from_numbers(type_, numbers)


def _pack(op: Op, type_: Type, args: list[Constant]) -> Constant:
    width = 32 // int(args[0].type.count)
    signed = op is ops.PACK_SNORM_4X8 or op is ops.PACK_SNORM_2X16
    top = (1 << (width - 1 if signed else width)) - 1
    low = -1.0 if signed else 0.0
    fields = [math.floor(0.5 + top * scalars.clamp(x, low, 1.0)) for x in numbers_of(args[0])]
    return constant(type_, _join(fields, width))


def _unpack(op: Op, type_: Type, args: list[Constant]) -> Constant:
    width = 32 // int(type_.count)
    signed = op is ops.UNPACK_SNORM_4X8 or op is ops.UNPACK_SNORM_2X16
    top = (1 << (width - 1 if signed else width)) - 1
    fields = _split(args[0].integer, width, type_.count)
    return from_numbers(type_, [max(scalars.wrap(x, width, signed) / top, -1.0) for x in fields])


def _two_results(op: Op, type_: Type, args: list[Constant]) -> Constant:
    firsts: list[Number] = []
    seconds: list[Number] = []
    for x in numbers_of(args[0]):
        first, second = math.modf(x) if op is ops.MODF else math.frexp(x)
        firsts.append(first)
        seconds.append(second)
    parts = [from_numbers(type_.part(0), firsts), from_numbers(type_.part(1), seconds)]
    return Constant(type_, 0, parts)


def _extract_dynamic(op: Op, type_: Type, args: list[Constant]) -> Constant | None:
    index = args[1].integer
    return args[0].part(index) if 0 <= index < args[0].type.count else None


_WHOLE: Final[dict[Op, Callable[[Op, Type, list[Constant]], Constant | None]]] = {
    ops.SCALE_VECTOR: _scale,
    ops.SCALE_MATRIX: _scale,
    ops.VECTOR_TIMES_MATRIX: _product,
    ops.MATRIX_TIMES_VECTOR: _product,
    ops.MATRIX_TIMES_MATRIX: _product,
    ops.OUTER_PRODUCT: _product,
    ops.DOT: _product,
    ops.TRANSPOSE: _matrix_function,
    ops.DETERMINANT: _matrix_function,
    ops.INVERSE: _matrix_function,
    ops.LENGTH: _geometry,
    ops.DISTANCE: _geometry,
    ops.NORMALIZE: _geometry,
    ops.CROSS: _geometry,
    ops.FACE_FORWARD: _geometry,
    ops.REFLECT: _geometry,
    ops.REFRACT: _geometry,
    ops.ANY: _vote,
    ops.ALL: _vote,
    ops.BITCAST: _bitcast,
    ops.PACK_HALF_2X16: _bitcast,
    ops.UNPACK_HALF_2X16: _bitcast,
    ops.PACK_SNORM_4X8: _pack,
    ops.PACK_UNORM_4X8: _pack,
    ops.PACK_SNORM_2X16: _pack,
    ops.PACK_UNORM_2X16: _pack,
    ops.UNPACK_SNORM_4X8: _unpack,
    ops.UNPACK_UNORM_4X8: _unpack,
    ops.UNPACK_SNORM_2X16: _unpack,
    ops.UNPACK_UNORM_2X16: _unpack,
    ops.MODF: _two_results,
    ops.FREXP: _two_results,
    ops.EXTRACT_DYNAMIC: _extract_dynamic,
}
