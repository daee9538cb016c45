"""NumPy dtypes that have a buffer's layout.

A dtype's subarrays have no strides, so padding has to show in the type:

    mat3, vec3[n]      the last axis is longer: shape (3, 4) or (n, 4)
    float[n], std140   each element is a struct with one field, `value`
    row-major matrix   a struct of structs, so that `m[i][j]` still names the shader's component
"""

from typing import Any

import numpy as np

from spirula.reflection.datatypes import Array, DataType, Numeric, Struct, open_tail

_Field = tuple[str, np.dtype[Any], int]


def scalar_dtype(scalar: str) -> np.dtype[Any]:
    return np.dtype("uint32" if scalar == "bool" else scalar)


def buffer_dtype(type_: DataType, length: int | None, size: int) -> np.dtype[Any]:
    """With `length` elements in the array at its end, if that can vary, and `size` bytes."""
    tail = open_tail(type_)
    if isinstance(type_, Array) and type_.length is None and length is None:
        return _dtype(type_.element, type_.stride, None, None)
    return _dtype(type_, size, tail[1] if tail else None, length)


def _dtype(type_: DataType, room: int, tail: Array | None, length: int | None) -> np.dtype[Any]:
    """`room` is the size to pad it to, or 0."""
    if isinstance(type_, Struct):
        fields = [
            (each.name, _dtype(each.type, 0, tail, length), each.offset) for each in type_.members
        ]
        return _record(fields, room)
    if isinstance(type_, Array):
        count = length if type_ is tail and length is not None else type_.length or 0
        element = _dtype(type_.element, type_.stride, None, None)
        return _padded(np.dtype((element.base, (count, *element.shape))), room)
    assert isinstance(type_, Numeric)
    scalar = scalar_dtype(type_.scalar)
    if type_.row_major:
        (columns, rows), (column_step, row_step) = type_.shape, type_.strides
        column = _record([(str(j), scalar, j * row_step) for j in range(rows)], 0)
        fields = [(str(i), column, i * column_step) for i in range(columns)]
        return _record(fields, max(room, type_.size))
    if len(type_.shape) == 2:
        return _padded(
            np.dtype((scalar, (type_.shape[0], type_.strides[0] // scalar.itemsize))), room
        )
    if type_.shape:
        return np.dtype((scalar, (max(type_.shape[0], room // scalar.itemsize),)))
    return _padded(scalar, room)


def _padded(dtype: np.dtype[Any], room: int) -> np.dtype[Any]:
    return _record([("value", dtype, 0)], room) if room > dtype.itemsize else dtype


def _record(fields: list[_Field], room: int) -> np.dtype[Any]:
    return np.dtype(
        {
            "names": [name for name, _, _ in fields],
            "formats": [dtype for _, dtype, _ in fields],
            "offsets": [offset for _, _, offset in fields],
            "itemsize": max([room, *(offset + dtype.itemsize for _, dtype, offset in fields)]),
        }
    )
