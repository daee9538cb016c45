"""Values of any type in memory that SPIR-V sees only as 32-bit words.

`load(layout, offset)` of `struct { float a; half2 b; }` becomes

    a = bitcast<float>(words[offset / 4])
    b.x = bitcast<half2>(words[(offset + 4) / 4] >> (offset + 4) % 4 * 8).x
    ...
"""

from __future__ import annotations

from typing import Final, final

from mypy_extensions import i64

from spirula.front.memory import atomic
from spirula.ir import device_ops, ops
from spirula.ir.builder import Builder
from spirula.ir.layout import Layout
from spirula.ir.types import ARRAY, BOOLEAN, SCALAR, U32, Array, Type, vector
from spirula.ir.values import Constant, Value, zero

_MOST_LEAVES_UNROLLED: Final = 64
"""A larger array is copied in a loop."""


class RawMemory:
    """A subclass says where a word is. Offsets are `u32` bytes, aligned to each scalar's size."""

    def __init__(self, build: Builder) -> None:
        self.build = build
        self._base: Value | None = None
        self._first_word: Value = zero(U32)

    def word_pointer(self, index: Value) -> Value:
        """A pointer to the `u32` with that number."""
        raise AssertionError

    def load(self, layout: Layout, offset: Value) -> Value:
        self._base = None
        return self._load(layout, offset, 0)

    def store(self, layout: Layout, offset: Value, value: Value) -> None:
        self._base = None
        self._store(layout, offset, 0, value)

    def _load(self, layout: Layout, base: Value, past: i64) -> Value:
        build, type_ = self.build, layout.type
        if type_.kind == SCALAR:
            return self._load_scalar(type_, base, past)
        if not _needs_loop(type_):
            parts = [
                self._load(layout.part(index), base, past + layout.offset_of(index))
                for index in range(type_.count)
            ]
            return build.construct(type_, parts)
        copy, outer = build.local("", type_), build.block
        counter, offset = self._enter_loop(layout, base, past)
        build.store(build.access(copy, [counter]), self._load(layout.part(0), offset, 0))
        build.block = outer
        return build.load(copy)

    def _store(self, layout: Layout, base: Value, past: i64, value: Value) -> None:
        build, type_ = self.build, layout.type
        if type_.kind == SCALAR:
            self._store_scalar(base, past, value)
        elif not _needs_loop(type_):
            for index in range(type_.count):
                part = build.extract(value, index)
                self._store(layout.part(index), base, past + layout.offset_of(index), part)
        else:
            copy, outer = build.local("", type_), build.block
            build.store(copy, value)
            counter, offset = self._enter_loop(layout, base, past)
            self._store(layout.part(0), offset, 0, build.load(build.access(copy, [counter])))
            build.block = outer

    def _enter_loop(self, array: Layout, base: Value, past: i64) -> tuple[Value, Value]:
        """Go on building in a loop over the elements. Gives each one's index and offset."""
        build, type_ = self.build, array.type
        count: Value = build.uint(type_.count)
        if isinstance(type_, Array) and type_.length is not None:
            count = build.convert(type_.length, U32)
        start = self._plus(base, past)
        build.block, counter = build.counted_loop(count)
        step = build.binary(ops.MULTIPLY, counter, build.uint(array.stride))
        return counter, build.binary(ops.ADD, start, step)

    def _load_scalar(self, scalar: Type, base: Value, past: i64) -> Value:
        build = self.build
        if scalar.width < 32:
            pointer, shift = self._within_word(base, past)
            bits = build.binary(ops.SHIFT_RIGHT, build.load(pointer), shift)
            return build.extract(build.bitcast(bits, vector(scalar, 32 // scalar.width)), 0)
        word = build.load(self._whole_word(base, past))
        if scalar.width == 64:
            high = build.load(self._whole_word(base, past + 4))
            word = build.construct(vector(U32, 2), [word, high])
        if scalar.family == BOOLEAN:
            return build.convert(word, scalar)
        return build.bitcast(word, scalar)

    def _store_scalar(self, base: Value, past: i64, value: Value) -> None:
        build, scalar = self.build, value.type
        if scalar.width < 32:
            self._store_within_word(base, past, value)
        elif scalar.width == 64:
            words = build.bitcast(value, vector(U32, 2))
            build.store(self._whole_word(base, past), build.extract(words, 0))
            build.store(self._whole_word(base, past + 4), build.extract(words, 1))
        elif scalar.family == BOOLEAN:
            build.store(self._whole_word(base, past), build.convert(value, U32))
        else:
            build.store(self._whole_word(base, past), build.bitcast(value, U32))

    def _store_within_word(self, base: Value, past: i64, value: Value) -> None:
        """With atomics, since another invocation may be writing the rest of the word."""
        build, scalar = self.build, value.type
        count = 32 // scalar.width
        padding: Value = zero(scalar)
        padded = build.construct(vector(scalar, count), [value] + [padding] * (count - 1))
        pointer, shift = self._within_word(base, past)
        mask = build.binary(ops.SHIFT_LEFT, build.uint((1 << scalar.width) - 1), shift)
        bits = build.binary(ops.SHIFT_LEFT, build.bitcast(padded, U32), shift)
        atomic(build, device_ops.ATOMIC_AND, pointer, [build.unary(ops.COMPLEMENT, mask)])
        atomic(build, device_ops.ATOMIC_OR, pointer, [bits])

    def _whole_word(self, base: Value, past: i64) -> Value:
        if base is not self._base:
            self._base = base
            self._first_word = self._word_index(base)
        return self.word_pointer(self._plus(self._first_word, past // 4))

    def _within_word(self, base: Value, past: i64) -> tuple[Value, Value]:
        """A pointer to the word that holds a byte, and the byte's first bit in it."""
        build = self.build
        offset = self._plus(base, past)
        byte = build.binary(ops.AND, offset, build.uint(3))
        pointer = self.word_pointer(self._word_index(offset))
        return pointer, build.binary(ops.SHIFT_LEFT, byte, build.uint(3))

    def _word_index(self, offset: Value) -> Value:
        return self.build.binary(ops.SHIFT_RIGHT, offset, self.build.uint(2))

    def _plus(self, value: Value, number: i64) -> Value:
        return self.build.binary(ops.ADD, value, Constant(U32, int(number))) if number else value


@final
class WordBuffer(RawMemory):
    """A buffer whose one member is an array of `u32`."""

    def __init__(self, build: Builder, buffer: Value) -> None:
        super().__init__(build)
        self._buffer = buffer

    def word_pointer(self, index: Value) -> Value:
        return self.build.access(self._buffer, [self.build.index(0), index])


def _needs_loop(type_: Type) -> bool:
    if isinstance(type_, Array) and type_.length is not None:
        return True
    return type_.kind == ARRAY and type_.count > 1 and type_.leaves > _MOST_LEAVES_UNROLLED
