"""The kinds of storage that only HLSL has."""

from __future__ import annotations

from collections.abc import Callable
from typing import Final, final

from mypy_extensions import i64

from spirula.front import places
from spirula.front.expanders import NOTHING
from spirula.front.places import MemoryPlace, Place, rvalue
from spirula.front.textures import TexelAccess, without_sampler
from spirula.hlsl.context import Binding, Checker
from spirula.hlsl.formats import channel_count
from spirula.hlsl.types import (
    HOLDS_RESOURCE,
    Buffer,
    Field,
    Record,
    Texture,
    is_numeric,
    item_count,
)
from spirula.ir import codes, ops
from spirula.ir import types as ir
from spirula.ir.annotations import READ_ONLY
from spirula.ir.builder import Builder
from spirula.ir.folding import constant
from spirula.ir.layout import STD430
from spirula.ir.types import Type
from spirula.ir.values import (
    NEEDS_LEGALIZING,
    POISONED,
    Case,
    Constant,
    Global,
    Value,
    zero,
)

MOST_BRANCHES: Final = 4096
"""That one use of a `Choice` may turn into."""


@final
class Compound(Place):
    """A composite whose parts lie apart: `m._11_22`, a stage's inputs, a struct of resources."""

    def __init__(self, type_: Type, parts: list[Value], qualifiers: i64) -> None:
        super().__init__(type_, POISONED, qualifiers)
        self.parts = parts

    def load(self, build: Builder) -> Value:
        if self.type.traits & HOLDS_RESOURCE:
            build.note(NEEDS_LEGALIZING)
        return build.construct(self.type, [rvalue(build, part) for part in self.parts])

    def store(self, build: Builder, value: Value) -> None:
        for index, part in enumerate(self.parts):
            if isinstance(part, Place):
                part.store(build, build.extract(value, index))


@final
class Choice(Place):
    """One of some resources that lie apart, by an index that is not known yet."""

    def __init__(self, options: list[Value], index: Value) -> None:
        super().__init__(options[0].type, POISONED, READ_ONLY)
        self.options = options
        self.index = index

    def load(self, build: Builder) -> Value:
        array = Compound(build.module.array(self.type, len(self.options)), self.options, READ_ONLY)
        return rvalue(build, places.element(build, array, self.index))

    def use(self, build: Builder, action: Callable[[Value], Value]) -> Value:
        """Vulkan cannot choose among variables, so each gets a branch. Past the end is zero."""
        outer = build.block
        switch = build.switch(self.index)
        result: MemoryPlace | None = None
        try:
            for number, option in enumerate(self.options):
                switch.cases.append(Case([number]))
                build.block = switch.cases[-1].body
                value = action(option)
                if value.type.kind != ir.NOTHING:
                    result = result or places.at_pointer(build.local("", value.type))
                    result.store(build, value)
                build.terminate(ops.BREAK, [])
            switch.cases.append(Case([], True))
            build.block = switch.cases[-1].body
            if result is not None:
                result.store(build, zero(result.type))
        finally:
            build.block = outer
        return value if result is None else result.load(build)


class Indexed(Place):
    """An array whose elements are places, which only `element` can make."""

    def element(self, build: Builder, index: Value) -> Value:
        raise AssertionError

    def load(self, build: Builder) -> Value:
        return self._spread(build).load(build)

    def store(self, build: Builder, value: Value) -> None:
        self._spread(build).store(build, value)

    def _spread(self, build: Builder) -> Compound:
        parts = [self.element(build, build.index(index)) for index in range(self.type.count)]
        return Compound(self.type, parts, self.qualifiers)


@final
class BufferPlace(Indexed):
    """A global buffer, or an array of them. Its counter is made only if something asks for it."""

    def __init__(
        self, cx: Checker, type_: Type, variable: Global, binding: Binding, indices: list[Value]
    ) -> None:
        super().__init__(type_, variable, READ_ONLY)
        self._cx = cx
        self.variable = variable
        self._binding = binding
        self._indices = indices

    def element(self, build: Builder, index: Value) -> Value:
        indices = [*self._indices, index]
        return BufferPlace(self._cx, self.type.element, self.variable, self._binding, indices)

    def block(self, build: Builder) -> MemoryPlace:
        return self._within(build, self.variable)

    def counter(self, build: Builder) -> MemoryPlace:
        return self._within(build, self.counter_variable())

    def counter_variable(self) -> Global:
        known = self._binding.counters.get(self.variable)
        if known is not None:
            return known
        buffer = ir.without_arrays(self.type)
        assert isinstance(buffer, Buffer)
        assert buffer.counter is not None
        module = self._cx.module
        type_ = like_arrays(self._cx, self.variable.type.element, buffer.counter)
        name = f"counter.var.{self.variable.name}"
        counter = module.add_global(name, type_, buffer.storage, self.variable.at)
        counter.layout = module.layouts(STD430).of(buffer.counter)
        self._binding.counters[self.variable] = counter
        if self._cx.options.reflect_decorations:
            self.variable.counter = counter
        binding = Binding(counter.at, name, "u")
        binding.variables.append(counter)
        binding.letters.append(binding.letter)
        binding.counted = self._binding
        binding.heap = "counter" if self._binding.heap else ""
        # glslang numbers a counter right after its buffer, and DXC when it is first needed.
        bindings = self._cx.bindings
        after = bindings.index(self._binding) + 1 if self._cx.is_glslang else len(bindings)
        bindings.insert(after, binding)
        return counter

    def _within(self, build: Builder, variable: Global) -> MemoryPlace:
        place: Value = places.at_pointer(variable)
        for index in self._indices:
            place = places.element(build, place, index)
        assert isinstance(place, MemoryPlace)
        return place

    def load(self, build: Builder) -> Value:
        buffer = self.type
        if not isinstance(buffer, Buffer):
            return super().load(build)
        build.note(NEEDS_LEGALIZING)
        pointers = [self.block(build).pointer(build)]
        if buffer.counter is not None:
            pointers.append(self.counter(build).pointer(build))
        return build.construct(buffer, pointers)


def like_arrays(cx: Checker, arrays: Type, element: Type) -> Type:
    """`element`, in as many arrays of the same sizes as `arrays` has."""
    if not isinstance(arrays, ir.Array):
        return element
    return cx.module.array(like_arrays(cx, arrays.element, element), arrays.count, arrays.length)


def block_of(build: Builder, buffer: Value) -> MemoryPlace:
    """The memory of any value whose type is a `Buffer`."""
    type_ = buffer.type
    assert isinstance(type_, Buffer)
    if isinstance(buffer, BufferPlace):
        place = buffer.block(build)
    else:
        build.note(NEEDS_LEGALIZING)
        place = places.at_pointer(rvalue(build, places.member(build, buffer, 0)))
    place.qualifiers = 0 if type_.is_writable else READ_ONLY
    return place


def counter_of(build: Builder, buffer: Value) -> Value:
    """A pointer to the count."""
    if isinstance(buffer, BufferPlace):
        place = places.member(build, buffer.counter(build), 0)
        assert isinstance(place, MemoryPlace)
        return place.pointer(build)
    build.note(NEEDS_LEGALIZING)
    return build.access(rvalue(build, places.member(build, buffer, 1)), [build.index(0)])


@final
class CombinedTexture(Indexed):
    """A texture, or an array of them, whose variable holds a sampler too."""

    def __init__(self, type_: Type, inner: Value) -> None:
        super().__init__(type_, POISONED, READ_ONLY)
        self.inner = inner

    def element(self, build: Builder, index: Value) -> Value:
        return CombinedTexture(self.type.element, places.element(build, self.inner, index))

    def load(self, build: Builder) -> Value:
        if self.type.kind == ir.ARRAY:
            return super().load(build)
        return without_sampler(build, rvalue(build, self.inner))


@final
class Grid(Indexed):
    """Arrays of arrays of resources. Vulkan has only one dimension, so they lie in one `row`."""

    def __init__(self, type_: Type, row: Value, start: Value) -> None:
        super().__init__(type_, POISONED, READ_ONLY)
        self._row = row
        self._start = start

    def element(self, build: Builder, index: Value) -> Value:
        inner = self.type.element
        step = build.binary(
            ops.MULTIPLY, build.convert(index, ir.U32), build.uint(item_count(inner))
        )
        start = build.binary(ops.ADD, self._start, step)
        return (
            Grid(inner, self._row, start)
            if inner.kind == ir.ARRAY
            else element(build, self._row, start)
        )


@final
class BitField(Place):
    def __init__(self, word: Place, field: Field) -> None:
        super().__init__(field.type, word.root, word.qualifiers)
        self._word = word
        self._field = field

    def load(self, build: Builder) -> Value:
        return bits_of(build, self._word.load(build), self._field)

    def store(self, build: Builder, value: Value) -> None:
        self._word.store(build, with_bits(build, self._word.load(build), self._field, value))


def bits_of(build: Builder, word: Value, field: Field) -> Value:
    type_ = word.type
    top = build.binary(
        ops.SHIFT_LEFT, word, constant(type_, type_.width - field.shift - field.bits)
    )
    bits = build.binary(ops.SHIFT_RIGHT, top, constant(type_, type_.width - field.bits))
    return build.convert(bits, field.type)


def with_bits(build: Builder, word: Value, field: Field, value: Value) -> Value:
    type_ = word.type
    mask = ((1 << int(field.bits)) - 1) << int(field.shift)
    moved = build.binary(ops.SHIFT_LEFT, build.convert(value, type_), constant(type_, field.shift))
    kept = build.binary(ops.AND, word, constant(type_, ~mask))
    return build.binary(ops.OR, kept, build.binary(ops.AND, moved, constant(type_, mask)))


@final
class Texel(Place):
    """`image[coordinate]`. `image` is a place or a value."""

    def __init__(self, image: Value, texture: Texture, coordinate: Value) -> None:
        super().__init__(texture.texel, POISONED, 0 if texture.storage else READ_ONLY)
        self.image = image
        self.texture = texture
        self.coordinate = coordinate
        self.selector: Value | None = None
        """The level, or the sample."""

    def _access(self, build: Builder, image: Value, texel: Value | None) -> Value:
        """Write the texel, or with none read one."""
        if isinstance(image, Choice) and len(image.options) <= MOST_BRANCHES:
            return self._access_each(build, image, texel)
        access = TexelAccess(rvalue(build, image), self.coordinate)
        if self.texture.multisampled:
            access.sample_index = self.selector or build.index(0)
        else:
            access.level = self.selector
        if texel is None:
            return access.load(build)
        access.store(build, texel)
        return NOTHING

    def _access_each(self, build: Builder, choice: Choice, texel: Value | None) -> Value:
        return choice.use(build, lambda image: self._access(build, image, texel))

    def load(self, build: Builder) -> Value:
        return narrowed(build, self._access(build, self.image, None), self.type)

    def store(self, build: Builder, value: Value) -> None:
        scalar = self.texture.element
        if value.type.traits & ir.HAS_POISON:
            return
        if is_numeric(self.type) and self.type.shape == 4:
            texel = build.convert(value, scalar.shapes[4])
        else:
            parts = [build.convert(part, scalar) for part in _scalars(build, value)]
            if self.texture.format != codes.FORMAT_UNKNOWN:
                parts += [zero(scalar)] * (channel_count(self.texture.format) - len(parts))
            texel = build.construct(ir.vector(scalar, len(parts)), parts)
        self._access(build, self.image, texel)


def _scalars(build: Builder, value: Value) -> list[Value]:
    if is_numeric(value.type):
        return build.components(value)
    return [scalar for part in build.parts(value) for scalar in _scalars(build, part)]


def narrowed(build: Builder, four: Value, texel: Type) -> Value:
    """A texel of the source's type, from the four components that every read gives."""
    if texel.kind == ir.SCALAR or (texel.kind == ir.VECTOR and texel.count > 1):
        return build.convert(build.leading(four, texel.count), texel)
    return _filled(build, texel, build.parts(four)[::-1])


def _filled(build: Builder, type_: Type, scalars: list[Value]) -> Value:
    if type_.kind == ir.SCALAR:
        return build.convert(scalars.pop(), type_)
    parts = [_filled(build, type_.part(index), scalars) for index in range(type_.count)]
    return build.construct(type_, parts)


def part(build: Builder, whole: Value, index: i64) -> Value:
    """A member, or the element at a known index, of any value or place."""
    if isinstance(whole, Compound):
        return whole.parts[index]
    if isinstance(whole, Indexed):
        return whole.element(build, build.index(index))
    if isinstance(whole, Choice):
        return Choice([part(build, each, index) for each in whole.options], whole.index)
    return places.member(build, whole, index)


def element(build: Builder, whole: Value, index: Value) -> Value:
    if isinstance(whole, MemoryPlace):
        return places.element(build, whole, index)
    if isinstance(whole, Indexed):
        return whole.element(build, index)
    if isinstance(whole, Compound) and isinstance(index, Constant):
        return whole.parts[index.integer]
    if whole.type.traits & HOLDS_RESOURCE:
        if isinstance(whole, Compound):
            return Choice(whole.parts, index)
        if isinstance(whole, Choice):
            return Choice([element(build, each, index) for each in whole.options], whole.index)
        build.note(NEEDS_LEGALIZING)
    return places.element(build, whole, index)


def field_of(build: Builder, whole: Value, field: Field) -> Value:
    """`whole` has the field's struct, or one derived from it."""
    while whole.type is not field.owner:
        whole = part(build, whole, 0)
    member = part(build, whole, field.index)
    if field.bits == 0:
        return member
    return BitField(member, field) if isinstance(member, Place) else bits_of(build, member, field)


def as_base(build: Builder, whole: Value, base: Record) -> Value:
    while whole.type is not base:
        whole = part(build, whole, 0)
    return whole
