"""Places: expressions that name storage, before it is known whether they are read or written.

A front end's expressions give a `Value`, which may be a `Place`; `rvalue` makes it one that the IR
can take. A language adds its own kinds, such as a bit field or `image[p]`, by subclassing `Place`.
"""

from __future__ import annotations

from typing import Final, final

from mypy_extensions import i64, mypyc_attr

from spirula.front.last_value import LastValue
from spirula.ir import codes, ops
from spirula.ir.annotations import READ_ONLY
from spirula.ir.builder import Builder, storage_of
from spirula.ir.types import MATRIX, REFERENCE, SCALAR, VECTOR, Struct, Type, vector
from spirula.ir.values import ABSENT, Constant, Instruction, Local, Value

NO_SWIZZLE: Final = -1


@mypyc_attr(acyclic=True)
class Place(Value):
    """Its `type` is that of its content."""

    def __init__(self, type_: Type, root: Value, qualifiers: i64) -> None:
        super().__init__(type_)
        self.root = root
        """The variable, pointer or `Reference` that it lies in."""
        self.qualifiers = qualifiers
        """Those of the root and of each member on the way, such as `READ_ONLY`."""

    def load(self, build: Builder) -> Value:
        raise AssertionError

    def store(self, build: Builder, value: Value) -> None:
        raise AssertionError


@final
@mypyc_attr(acyclic=True)
class MemoryPlace(Place):
    """What a pointer points at, or a part of that."""

    def __init__(
        self,
        type_: Type,
        root: Value,
        qualifiers: i64,
        parent: MemoryPlace | None,
        index: Value | None,
    ) -> None:
        super().__init__(type_, root, qualifiers)
        self.parent = parent
        self.index = index
        self.last: LastValue | None = None if parent is None else parent.last
        """Of the variable that this is, or is a component of."""

    def pointer(self, build: Builder) -> Value:
        if self.last is not None:
            self.last.escape()
        return self._chain(build)

    def _chain(self, build: Builder) -> Value:
        """One access chain for the whole path."""
        root = self.root
        if self.parent is None and root.type.kind != REFERENCE:
            return root
        access = build.emit_two(ops.ACCESS, self.type.pointer(storage_of(root)), root, ABSENT, 0)
        self._add_path(access)
        return access

    def _add_path(self, access: Instruction) -> i64:
        """Gives the position of its own index among the arguments."""
        parent, index = self.parent, self.index
        if parent is None or index is None:
            return 0
        position = parent._add_path(access) + 1
        access.set_arg(position, index)
        return position

    def load(self, build: Builder) -> Value:
        last, index = self.last, self.index
        if last is None:
            return build.load(self._chain(build))
        whole = last.get(build)
        if index is None:
            if whole is None:
                whole = build.load(self.root)
                last.loaded(build, whole)
            return whole
        if whole is not None and isinstance(index, Constant):
            return build.extract(whole, index.integer)
        return build.load(self._chain(build))

    def store(self, build: Builder, value: Value) -> None:
        last, index = self.last, self.index
        if last is not None and index is not None:
            whole = last.get(build)
            if whole is not None and isinstance(index, Constant):
                value = build.insert(whole, index.integer, value)
            else:
                last.forget()
                last = None
        if last is None:
            build.store(self._chain(build), value)
        else:
            build.store(self.root, value)
            last.stored(build, value)


@final
@mypyc_attr(acyclic=True)
class SwizzlePlace(Place):
    """Two or more components of a vector, or of a scalar repeated."""

    def __init__(self, parent: Place, code: i64, count: i64) -> None:
        super().__init__(vector(parent.type.scalar, count), parent.root, parent.qualifiers)
        self.parent = parent
        self.code = code

    def repeats(self) -> bool:
        """Whether it names a component twice, and so cannot be written."""
        seen: i64 = 0
        for position in range(self.type.count):
            bit = 1 << (self.code >> 4 * position & 15)
            if seen & bit:
                return True
            seen |= bit
        return False

    def load(self, build: Builder) -> Value:
        return build.swizzle(self.parent.load(build), self.code, self.type.count)

    def store(self, build: Builder, value: Value) -> None:
        parent = self.parent
        size = parent.type.count
        count = self.type.count
        if count < size and isinstance(parent, MemoryPlace) and not _is_private(parent):
            # Another invocation may be writing the other components.
            for position in range(count):
                component = build.index(self.code >> 4 * position & 15)
                _part_place(parent, parent.type.element, component).store(
                    build, build.extract(value, position)
                )
            return
        first = 0 if count == size else size
        code: i64 = 0x3210 & ((1 << 4 * size) - 1)
        for position in range(count):
            shift = 4 * (self.code >> 4 * position & 15)
            code = code & ~(15 << shift) | (first + position) << shift
        if count == size:
            parent.store(build, build.convert(build.swizzle(value, code, size), parent.type))
        else:
            parent.store(
                build, build.op(ops.SHUFFLE, parent.type, [parent.load(build), value], code)
            )


@final
@mypyc_attr(acyclic=True)
class PartPlace(Place):
    """A part of a place that has no pointer. Writing it reads the whole and writes that back."""

    def __init__(self, type_: Type, parent: Place, index: Value) -> None:
        super().__init__(type_, parent.root, parent.qualifiers)
        self.parent = parent
        self.index = index

    def load(self, build: Builder) -> Value:
        return rvalue(build, element(build, self.parent.load(build), self.index))

    def store(self, build: Builder, value: Value) -> None:
        whole = self.parent.load(build)
        if isinstance(self.index, Constant):
            whole = build.insert(whole, self.index.integer, value)
        else:
            copy = spilled(build, whole)
            _part_place(copy, self.type, self.index).store(build, value)
            whole = copy.load(build)
        self.parent.store(build, whole)


def at_pointer(pointer: Value, qualifiers: i64 = 0) -> MemoryPlace:
    """What a variable, another pointer or a `Reference` points at."""
    return MemoryPlace(pointer.type.element, pointer, qualifiers, None, None)


def at_local(build: Builder, variable: Local, qualifiers: i64 = 0) -> MemoryPlace:
    """The one place of a new variable, through which every use of it must go."""
    place = at_pointer(variable, qualifiers)
    if place.type.kind <= VECTOR and variable.flags == 0 and build.spares_loads:
        place.last = LastValue(place.type)
    return place


def rvalue(build: Builder, value: Value) -> Value:
    if isinstance(value, MemoryPlace):
        return value.load(build)
    if is_plain(value):
        return value
    return value.load(build) if isinstance(value, Place) else value


def is_plain(value: Value) -> bool:
    """A quick way to tell most values from places: asking about a class with subclasses is slow."""
    return type(value) is Instruction or isinstance(value, Constant)


def spilled(build: Builder, value: Value, qualifiers: i64 = 0) -> MemoryPlace:
    """A new variable that holds a value."""
    variable = build.local("", value.type)
    build.store(variable, value)
    return at_pointer(variable, qualifiers)


def member(build: Builder, whole: Value, index: i64) -> Value:
    """A struct's member; of any other composite, the part at a known index."""
    if not isinstance(whole, Place) or isinstance(whole, SwizzlePlace):
        return element(build, whole, build.index(index))
    type_ = whole.type
    if not isinstance(type_, Struct):
        return _part_place(whole, type_.element, build.index(index))
    declared = type_.members[index]
    place = _part_place(whole, declared.type, build.index(index))
    if declared.annotations is not None:
        place.qualifiers |= declared.annotations.qualifiers
    return place


def element(build: Builder, whole: Value, index: Value) -> Value:
    """A part of an array, matrix or vector. A constant index must be in range."""
    type_ = whole.type
    if isinstance(whole, SwizzlePlace):
        if isinstance(index, Constant):
            return swizzle(build, whole, index.integer, 1)
        if whole.parent.type.kind == SCALAR:
            return whole.parent
        picks = [build.index(whole.code >> 4 * position & 15) for position in range(type_.count)]
        table = Constant(vector(picks[0].type, type_.count), 0, picks)
        return element(build, whole.parent, element(build, table, index))
    if isinstance(whole, Place):
        return _part_place(whole, type_.element, index)
    if isinstance(index, Constant):
        return build.extract(whole, index.integer)
    if type_.count == 1 and type_.kind <= MATRIX:
        return build.extract(whole, 0)
    if type_.kind == VECTOR:
        return build.op(ops.EXTRACT_DYNAMIC, type_.element, [whole, index])
    if isinstance(whole, Constant):
        return _part_place(at_pointer(build.module.table(whole), READ_ONLY), type_.element, index)
    return _part_place(spilled(build, whole, READ_ONLY), type_.element, index)


def swizzle(build: Builder, whole: Value, code: i64, count: i64) -> Value:
    """Components of a scalar or vector, picked by a code from `read_swizzle`."""
    if not isinstance(whole, Place):
        return build.swizzle(whole, code, count)
    if isinstance(whole, SwizzlePlace):
        composed: i64 = 0
        for position in range(count):
            composed |= (whole.code >> 4 * (code >> 4 * position & 15) & 15) << 4 * position
        return swizzle(build, whole.parent, composed, count)
    if count > 1:
        return SwizzlePlace(whole, code, count)
    if whole.type.kind == SCALAR:
        return whole
    return _part_place(whole, whole.type.element, build.index(code))


def _part_place(parent: Place, type_: Type, index: Value) -> Place:
    if isinstance(parent, MemoryPlace):
        return MemoryPlace(type_, parent.root, parent.qualifiers, parent, index)
    return PartPlace(type_, parent, index)


def _is_private(place: MemoryPlace) -> bool:
    storage = storage_of(place.root)
    return storage == codes.STORAGE_FUNCTION or storage == codes.STORAGE_PRIVATE


def swizzle_letters(*sets: str) -> bytes:
    """The table that `read_swizzle` needs, for sets of letters such as "xyzw"."""
    table = bytearray(256)
    for number, letters in enumerate(sets):
        for component, letter in enumerate(letters):
            table[ord(letter)] = (number + 1) << 2 | component
    return bytes(table)


def read_swizzle(spelling: bytes, letters: bytes, size: i64) -> i64:
    """The code of a swizzle of a vector with `size` components, or `NO_SWIZZLE`."""
    count: i64 = len(spelling)
    if count > 4:
        return NO_SWIZZLE
    chosen_set = i64(letters[spelling[0]]) >> 2
    code: i64 = 0
    for position in range(count):
        entry = i64(letters[spelling[position]])
        if entry == 0 or entry >> 2 != chosen_set or entry & 3 >= size:
            return NO_SWIZZLE
        code |= (entry & 3) << 4 * position
    return code


def swizzle_fault(spelling: bytes, letters: bytes, size: i64) -> str:
    """Why `read_swizzle` refused it."""
    name = spelling.decode()
    entries = [letters[byte] for byte in spelling]
    if 0 in entries:
        return f"'{name}' is not a swizzle"
    if len(entries) > 4:
        return f"the swizzle '{name}' has more than four components"
    if len({entry >> 2 for entry in entries}) > 1:
        return f"the swizzle '{name}' mixes two sets of letters"
    return f"the swizzle '{name}' reaches past the {size} component{'s' * (size > 1)} of its value"
