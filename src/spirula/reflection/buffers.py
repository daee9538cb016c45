"""Moves values into and out of a buffer's bytes. This is the only module that needs NumPy.

Every number in a buffer belongs to one strided view: that of its member, with one more dimension
for each array around it. So an array of a million structs takes one copy for each member.
"""

from __future__ import annotations

import io
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from spirula.reflection.datatypes import Array, DataType, Numeric, Struct, extent, open_tail
from spirula.reflection.dtypes import buffer_dtype, scalar_dtype
from spirula.source.spelling import suggestion

if TYPE_CHECKING:
    from spirula.reflection.model import Resource

_CHUNK_BYTES = 1 << 18
"""Copying one member after another into this many bytes stays in the processor's cache."""
_MANY_ELEMENTS = 1024


class _Region(NamedTuple):
    """Where the values of one type lie: at `offset`, and again along each dimension."""

    buffer: Any
    offset: int = 0
    shape: tuple[int, ...] = ()
    strides: tuple[int, ...] = ()

    def moved(self, distance: int) -> _Region:
        return self._replace(offset=self.offset + distance)

    def repeated(self, shape: tuple[int, ...], strides: tuple[int, ...]) -> _Region:
        return self._replace(shape=self.shape + shape, strides=self.strides + strides)

    def view(self, dtype: np.dtype[Any]) -> NDArray[Any]:
        if 0 in self.shape:
            return np.empty(self.shape, dtype)
        return np.ndarray(self.shape, dtype, self.buffer, self.offset, self.strides)


class _Copy(NamedTuple):
    target: NDArray[Any]
    numbers: NDArray[Any]
    value: object
    """What the user gave, at `path`."""
    path: str


def dtype(resource: Resource, length: int | None) -> np.dtype[Any]:
    return buffer_dtype(resource.type, length, _size(resource, length))


def _size(resource: Resource, length: int | None) -> int:
    """The buffer's size when the array at its end has `length` elements."""
    tail = open_tail(resource.type)
    return tail[0] + length * tail[1].stride if tail and length is not None else resource.size


def pack(resource: Resource, values: object) -> bytes:
    tail = open_tail(resource.type)
    length = _tail_length(resource.type, values) if tail else None
    # A BytesIO hands over its storage without the copy that bytes(bytearray) makes.
    stream = io.BytesIO(bytes(_size(resource, length)))
    packer = _Packer(tail[1] if tail else None, length)
    packer.store(_Region(stream.getbuffer()), resource.type, values, resource.name)
    return stream.getvalue()


def _tail_length(type_: DataType, value: Any) -> int | None:
    """None if the values do not reach that far, which storing them will report."""
    try:
        while isinstance(type_, Struct):
            last = max(reversed(type_.members), key=lambda member: member.offset)
            type_, value = last.type, value[last.name]
        while isinstance(value, Mapping):  # One array for each member of the elements.
            value = next(iter(value.values()), ())
        return len(value)
    except (LookupError, TypeError, ValueError):
        return None


class _Packer:
    def __init__(self, tail: Array | None, length: int | None) -> None:
        self._tail = tail
        self._length = length
        self._copies: list[_Copy] = []
        """Those of the outermost array that is being stored, which are made together."""

    def store(self, region: _Region, type_: DataType, value: Any, path: str) -> None:
        """`value` has `region.shape`'s dimensions before those of `type_`."""
        if isinstance(type_, Numeric):
            place = region.repeated(type_.shape, type_.strides)
            copy = _copy_of_numbers(place, type_, value, path)
            if region.shape:
                self._copies.append(copy)
            else:
                _make([copy], 0)
        elif isinstance(type_, Struct):
            self._store_struct(region, type_, value, path)
        elif isinstance(type_, Array):
            self._store_array(region, type_, value, path)

    def _store_array(self, region: _Region, type_: Array, value: Any, path: str) -> None:
        length = (self._length if type_ is self._tail else None) or type_.length or 0
        try:
            self.store(region.repeated((length,), (type_.stride,)), type_.element, value, path)
            if not region.shape:
                copies, self._copies = self._copies, []
                _make(copies, type_.stride if length >= _MANY_ELEMENTS else 0)
        except ValueError:
            if region.shape or not _is_sequence(value):
                raise
            if len(value) != length:
                message = f"{path}: expected {length} elements, found {len(value)}"
                raise ValueError(message) from None
            # All at once failed. One by one finds the element at fault.
            self._copies = []
            for position, element in enumerate(value):
                place = region.moved(position * type_.stride)
                self.store(place, type_.element, element, f"{path}[{position}]")

    def _store_struct(self, region: _Region, type_: Struct, value: Any, path: str) -> None:
        if isinstance(value, np.ndarray | np.void) and value.dtype.names:
            if value.shape == (1,) and not region.shape:
                value = value[0]
            own = buffer_dtype(type_, self._length, value.dtype.itemsize)
            if value.dtype == own and value.shape == region.shape:
                whole = np.dtype(f"V{own.itemsize}")
                region.view(whole)[...] = np.asarray(value).view(whole)
                return
        columns = _columns(type_, value, region.shape, path)
        for member in type_.members:
            place = region.moved(member.offset)
            self.store(place, member.type, columns[member.name], f"{path}.{member.name}")


def _is_sequence(value: object) -> bool:
    if isinstance(value, np.ndarray):
        return value.ndim > 0
    return isinstance(value, Sequence) and not isinstance(value, str | bytes)


def _columns(type_: Struct, value: Any, shape: tuple[int, ...], path: str) -> Mapping[str, Any]:
    """Each member's values, from a dict, a structured array, or nested lists of those."""
    names = [member.name for member in type_.members]
    if isinstance(value, np.ndarray | np.void) and value.dtype.names:
        value = {name: value[name] for name in value.dtype.names}
    elif shape and _is_sequence(value):
        rows = [_columns(type_, row, shape[1:], path) for row in value]
        return {name: [row[name] for row in rows] for name in names}
    if not isinstance(value, dict | Mapping):
        raise ValueError(f"{path}: expected a dict of {', '.join(names)}, found {_describe(value)}")
    for name in value:
        if name not in names:
            raise ValueError(f"{path}.{name}: no such member{suggestion(str(name), names)}")
    for name in names:
        if name not in value:
            raise ValueError(f"{path}.{name}: no value was given")
    return value


def _copy_of_numbers(region: _Region, type_: Numeric, value: object, path: str) -> _Copy:
    try:
        numbers = np.asarray(value)
    except ValueError:
        raise ValueError(f"{path}: expected shape {region.shape}, found uneven rows") from None
    if numbers.size == 0 and 0 in region.shape:
        numbers = np.empty(region.shape)
    if numbers.shape != region.shape:
        raise ValueError(f"{path}: expected shape {region.shape}, found {numbers.shape}")
    scalar = type_.scalar
    if scalar == "uint64" and numbers.dtype.kind == "f" and not isinstance(value, np.ndarray):
        numbers = np.array(value, dtype=object)  # NumPy makes floats of [1, 2**63].
    elif numbers.dtype.kind not in "biuf":
        raise ValueError(f"{path}: expected numbers that fit {scalar}, found {_describe(value)}")
    if scalar == "bool":
        numbers = numbers.astype(bool, copy=False)
    return _Copy(region.view(scalar_dtype(scalar)), numbers, value, path)


def _make(copies: list[_Copy], stride: int) -> None:
    """Floats are rounded, and any other change of a value is an error.

    With the `stride` of a long array, its copies take turns, a few elements at a time.
    """
    parts: list[Any] = [...]
    if stride and copies:
        copies = [lane for copy in copies for lane in _lanes(copy)]
        step = max(1, _CHUNK_BYTES // stride)
        parts = [slice(start, start + step) for start in range(0, len(copies[0].target), step)]
    with np.errstate(over="raise", invalid="ignore"):
        for part in parts:
            for target, numbers, value, path in copies:
                if not _is_copied(target[part], numbers[part]):
                    raise ValueError(f"{path}: {_describe(value)} does not fit {target.dtype}")


def _lanes(copy: _Copy) -> list[_Copy]:
    """NumPy is slow along a short last axis, so padded vectors go a component at a time."""
    target, numbers = copy.target, copy.numbers
    is_dense = target.flags.c_contiguous and numbers.flags.c_contiguous
    if is_dense or target.ndim == 1 or target.shape[-1] > 4:
        return [copy]
    lanes = range(target.shape[-1])
    parts = [copy._replace(target=target[..., n], numbers=numbers[..., n]) for n in lanes]
    return [lane for part in parts for lane in _lanes(part)] if target.ndim == 3 else parts


def _is_copied(target: NDArray[Any], numbers: NDArray[Any]) -> bool:
    try:
        target[...] = numbers
    except ArithmeticError:
        return False
    is_safe = target.dtype.kind == "f" or numbers.dtype in (target.dtype, bool)
    return is_safe or np.array_equal(target, numbers)


def _describe(value: object) -> str:
    import reprlib

    return reprlib.repr(value)


def unpack(resource: Resource, data: bytes | bytearray | memoryview) -> Any:
    buffer = memoryview(data).cast("B")
    tail = open_tail(resource.type)
    needed = tail[0] if tail else extent(resource.type)
    if len(buffer) < needed:
        raise ValueError(f"{resource.name}: expected at least {needed} bytes, found {len(buffer)}")
    length = (len(buffer) - tail[0]) // max(1, tail[1].stride) if tail else 0
    return _load(_Region(buffer), resource.type, tail[1] if tail else None, length)


def _load(region: _Region, type_: DataType, tail: Array | None, length: int) -> Any:
    """The values of `type_`, in lists or arrays with `region.shape`'s dimensions."""
    if isinstance(type_, Numeric):
        numbers = region.repeated(type_.shape, type_.strides).view(scalar_dtype(type_.scalar))
        return (
            numbers.astype(type_.scalar) if numbers.shape else numbers.astype(type_.scalar).item()
        )
    if isinstance(type_, Array):
        count = length if type_ is tail else type_.length or 0
        return _load(region.repeated((count,), (type_.stride,)), type_.element, tail, length)
    members = type_.members if isinstance(type_, Struct) else ()
    columns = [_load(region.moved(each.offset), each.type, tail, length) for each in members]
    return _rows([each.name for each in members], columns, region.shape)


def _rows(names: list[str], columns: Sequence[Any], shape: tuple[int, ...]) -> Any:
    """The reverse of `_columns`."""
    if not shape:
        return dict(zip(names, columns, strict=True))
    # Scalars come out as Python's own numbers.
    columns = [each.tolist() if getattr(each, "ndim", 0) == 1 else each for each in columns]
    return [_rows(names, [each[row] for each in columns], shape[1:]) for row in range(shape[0])]
