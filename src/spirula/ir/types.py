"""The logical types of all three languages. They are interned, so compare them with `is`.

Numbers, images and samplers are finite in number and shared by every compilation. Arrays are
interned by their `Module`, and a struct is its own declaration, so both go when the module goes.
A front end may subclass a type to carry what only its language sees.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, final

from mypy_extensions import i64

from spirula.ir import codes
from spirula.ir.annotations import UNSET, Annotations

if TYPE_CHECKING:
    from spirula.ir.layout import Layout
    from spirula.ir.values import Value

# Kinds. The first three are the numeric ones, which include `bool`.
SCALAR: Final = 0
VECTOR: Final = 1
MATRIX: Final = 2
ARRAY: Final = 3
STRUCT: Final = 4
POINTER: Final = 5
REFERENCE: Final = 6
IMAGE: Final = 7
SAMPLED_IMAGE: Final = 8
HANDLE: Final = 9
ATOMIC: Final = 10
NOTHING: Final = 11
"""`void`, the poison type, and what exists only in a front end."""
COOPERATIVE: Final = 12

# Families: which of an operation's opcodes serves a type.
FLOAT: Final = 0
SIGNED: Final = 1
UNSIGNED: Final = 2
BOOLEAN: Final = 3
NO_FAMILY: Final = 4

# Traits: what a type holds at any depth.
HAS_BOOL: Final = 1 << 0
HAS_INTEGER: Final = 1 << 1
HAS_8_BIT: Final = 1 << 2
HAS_INT16: Final = 1 << 3
HAS_FLOAT16: Final = 1 << 4
HAS_64_BIT: Final = 1 << 5
HAS_ABSTRACT: Final = 1 << 6
HAS_MATRIX: Final = 1 << 7
HAS_ARRAY: Final = 1 << 8
HAS_RUNTIME_ARRAY: Final = 1 << 9
HAS_SPECIALIZED_LENGTH: Final = 1 << 10
HAS_OPAQUE: Final = 1 << 11
HAS_POINTER: Final = 1 << 12
HAS_REFERENCE: Final = 1 << 13
HAS_ATOMIC: Final = 1 << 14
HAS_POISON: Final = 1 << 15
HAS_COLLAPSED: Final = 1 << 16
"""A vector or matrix with a side of 1, which SPIR-V writes as a type of lower rank."""
HAS_EMPTY_STRUCT: Final = 1 << 17
HAS_RELAXED: Final = 1 << 18
HAS_COOPERATIVE: Final = 1 << 19
HAS_SMALL: Final = HAS_8_BIT | HAS_INT16 | HAS_FLOAT16

_MOST_SEARCHED: Final = 8
"""For a struct with more members, a dictionary is quicker than a search."""

SHAPES: Final = 21
"""A scalar, four vectors and sixteen matrices."""


class Type:
    def __init__(
        self, kind: i64, name: str, element: Type | None = None, count: i64 = 1, traits: i64 = 0
    ) -> None:
        self.kind = kind
        self.name = name
        self.count = count
        """Components, columns, elements or members. A runtime-sized array has 0."""
        self.traits = traits
        self.family: i64 = NO_FAMILY
        self.width: i64 = 0
        """Of a numeric type's scalar, in bits."""
        self.shape: i64 = 0
        """A numeric type's place in its scalar's `shapes`."""
        self.index: i64 = UNSET
        """A numeric type's place in `NUMERIC_TYPES`."""
        self.leaves = 1
        """How many scalars and handles it holds."""
        self.depth: i64 = 0
        """How many arrays and structs lie inside one another."""
        self.shapes: list[Type] = _NO_SHAPES
        self._pointers: dict[int, Pointer] | None = None
        self._function_pointer: Pointer | None = None
        self.scalar: Type = self
        """A numeric type's scalar. Every other type is its own."""
        self.plain: Type = self
        """The type that SPIR-V has for it, where a language has two names for one."""
        self.element: Type = self if element is None else element
        """The component, column, element or pointee; of an image, its sampled scalar."""

    def __repr__(self) -> str:
        return self.name

    def part(self, index: i64) -> Type:
        """The type of a composite's member, element, column or component."""
        return self.element

    def pointer(self, storage: i64) -> Pointer:
        if storage == codes.STORAGE_FUNCTION and self._function_pointer is not None:
            return self._function_pointer
        if self._pointers is None:
            self._pointers = {}
        pointer = self._pointers.get(storage)
        if pointer is None:
            pointer = self._pointers.setdefault(storage, Pointer(self, storage))
            if storage == codes.STORAGE_FUNCTION:
                self._function_pointer = pointer
        return pointer


_NO_SHAPES: Final[list[Type]] = []


@final
class Pointer(Type):
    """Where a value lies. It has no layout: that belongs to the variable that it points into."""

    def __init__(self, pointee: Type, storage: i64) -> None:
        self.storage = storage
        super().__init__(POINTER, "", pointee, 1, HAS_POINTER)

    def __repr__(self) -> str:
        return f"ptr<{self.storage}, {self.element!r}>"


@final
class Reference(Type):
    """A 64-bit address of a buffer. Its `element` may be filled in later, since it can recur."""

    def __init__(self, name: str, pointee: Type) -> None:
        self.layout: Layout | None = None
        self.alignment: i64 = 16
        self.qualifiers: i64 = 0
        super().__init__(REFERENCE, name, pointee, 1, HAS_REFERENCE)


@final
class Array(Type):
    """With a specialized `length`, `count` is that length's default."""

    def __init__(self, element: Type, count: i64, length: Value | None = None) -> None:
        self.length = length
        traits = element.traits | HAS_ARRAY
        if length is not None:
            traits |= HAS_SPECIALIZED_LENGTH
        elif count == 0:
            traits |= HAS_RUNTIME_ARRAY
        super().__init__(ARRAY, "", element, count, traits)
        self.leaves = element.leaves * int(count)
        self.depth = element.depth + 1

    def __repr__(self) -> str:
        return (
            f"array<{self.element!r}, {self.count}>" if self.count else f"array<{self.element!r}>"
        )


@final
class Member:
    def __init__(self, name: str, type_: Type, at: i64 = 0) -> None:
        self.name = name
        self.type = type_
        self.at = at
        self.annotations: Annotations | None = None
        # What the source says about its place in a buffer.
        self.offset: i64 = UNSET
        self.alignment: i64 = 0
        self.size: i64 = 0
        self.row_major: bool | None = None
        """In SPIR-V's sense. `None` inherits."""

    def annotate(self) -> Annotations:
        if self.annotations is None:
            self.annotations = Annotations()
        return self.annotations


class Struct(Type):
    def __init__(self, name: str, members: list[Member], at: i64 = 0) -> None:
        self.members = members
        self.at = at
        self.is_block = False
        """It is a stage interface's block, or the pointee of a `Reference`."""
        self._positions: dict[str, int] | None = None
        super().__init__(STRUCT, name)
        self.settle()

    def settle(self) -> None:
        """Work out again what follows from `members`, after they have changed."""
        traits: i64 = 0 if self.members else HAS_EMPTY_STRUCT
        depth: i64 = 0
        leaves = 0
        for member in self.members:
            traits |= member.type.traits
            leaves += member.type.leaves
            depth = max(depth, member.type.depth)
        self.count = len(self.members)
        self.traits = traits
        self.leaves = leaves
        self.depth = depth + 1
        self._positions = None

    def part(self, index: i64) -> Type:
        return self.members[index].type

    def find(self, name: str) -> i64:
        """The index of the first member of a name, or `UNSET`."""
        count: i64 = len(self.members)
        if count <= _MOST_SEARCHED:
            for index in range(count):
                if self.members[index].name == name:
                    return index
            return UNSET
        if self._positions is None:
            self._positions = {
                self.members[n].name: n for n in range(len(self.members) - 1, -1, -1)
            }
        position = self._positions.get(name)
        return UNSET if position is None else position


class Image(Type):
    """`element` is the sampled scalar. Make one with `image`."""

    def __init__(
        self,
        dim: i64,
        sampled: Type,
        arrayed: bool,
        multisampled: bool,
        storage: bool,
        depth: bool,
        format_: i64,
    ) -> None:
        self.dim = dim
        self.arrayed = arrayed
        self.multisampled = multisampled
        self.storage = storage
        """Used with no sampler: a storage image or a subpass input."""
        self.is_depth = depth
        self.format = format_
        self.axes: i64 = _DIMENSIONS[dim][1]
        """How many coordinates pick a point of one layer."""
        self.key = _image_key(dim, sampled, arrayed, multisampled, storage, depth, format_)
        self._combined: Type | None = None
        words = [_DIMENSIONS[dim][0], sampled.name]
        flags = {"arrayed": arrayed, "ms": multisampled, "storage": storage, "depth": depth}
        words += [word for word, applies in flags.items() if applies]
        if format_:
            words.append(f"format {format_}")
        super().__init__(IMAGE, f"image<{', '.join(words)}>", sampled, 1, HAS_OPAQUE)

    def combined(self) -> Type:
        """This image together with a sampler."""
        if self._combined is None:
            made = Type(SAMPLED_IMAGE, f"sampled_{self.name}", self, 1, HAS_OPAQUE)
            self._combined = self._combined or made
        return self._combined


class Handle(Type):
    """An opaque type with no parameters, which SPIR-V declares with `opcode`."""

    def __init__(self, name: str, opcode: i64, capability: i64 = 0) -> None:
        self.opcode = opcode
        self.capability = capability
        self.has_state = capability != 0
        """It is no resource: it lies in a variable of the shader's, which operations change."""
        super().__init__(HANDLE, name, None, 1, HAS_OPAQUE)


@final
class CooperativeMatrix(Type):
    """A matrix that lies spread over invocations. Passes take it for one value with no parts."""

    def __init__(self, component: Type, parameters: list[Value]) -> None:
        self.parameters = parameters
        """Its scope, rows, columns and use: integers that may be specialized."""
        name = f"cooperative<{component.name}>"
        super().__init__(COOPERATIVE, name, component, 1, HAS_COOPERATIVE)
        self.family = component.family


_DIMENSIONS: Final = {
    codes.DIM_1D: ("1d", 1),
    codes.DIM_2D: ("2d", 2),
    codes.DIM_3D: ("3d", 3),
    codes.DIM_CUBE: ("cube", 3),
    codes.DIM_RECT: ("rect", 2),
    codes.DIM_BUFFER: ("buffer", 1),
    codes.DIM_SUBPASS_DATA: ("subpass", 2),
}
_IMAGES: Final[dict[int, Image]] = {}


def _image_key(
    dim: i64, sampled: Type, arrayed: bool, ms: bool, storage: bool, depth: bool, format_: i64
) -> i64:
    flags = i64(arrayed) | i64(ms) << 1 | i64(storage) << 2 | i64(depth) << 3
    return flags | dim << 4 | format_ << 8 | sampled.index << 16


def image(
    dim: i64,
    sampled: Type,
    arrayed: bool = False,
    multisampled: bool = False,
    storage: bool = False,
    depth: bool = False,
    format_: i64 = codes.FORMAT_UNKNOWN,
) -> Image | None:
    """The one image type of this description, or `None` if there is no such image."""
    key = _image_key(dim, sampled, arrayed, multisampled, storage, depth, format_)
    known = _IMAGES.get(key)
    if known is not None:
        return known
    is_subpass = dim == codes.DIM_SUBPASS_DATA
    if (
        (arrayed and dim not in (codes.DIM_1D, codes.DIM_2D, codes.DIM_CUBE))
        or (multisampled and dim != codes.DIM_2D and not is_subpass)
        or (is_subpass and (not storage or depth or format_ != codes.FORMAT_UNKNOWN))
        or (depth and (storage or dim in (codes.DIM_3D, codes.DIM_BUFFER)))
        or sampled.kind != SCALAR
        or sampled.family == BOOLEAN
    ):
        return None
    made = Image(dim, sampled, arrayed, multisampled, storage, depth, format_)
    return _IMAGES.setdefault(key, made)


def subpass_input(sampled: Type, multisampled: bool = False) -> Image | None:
    return image(codes.DIM_SUBPASS_DATA, sampled, False, multisampled, True)


def image_of(type_: Type) -> Image | None:
    """The image in an image or a sampled image."""
    inner = type_.element if type_.kind == SAMPLED_IMAGE else type_
    return inner if isinstance(inner, Image) else None


NUMERIC_TYPES: Final[list[Type]] = []


def _numeric(name: str, family: i64, width: i64, traits: i64, plain: Type | None = None) -> Type:
    """Make a scalar, with all its vectors and matrices."""
    scalar = Type(SCALAR, name, None, 1, traits)
    shapes = [scalar]
    for count in range(1, 5):
        collapsed = HAS_COLLAPSED if count == 1 else 0
        shapes.append(Type(VECTOR, f"vec{count}<{name}>", scalar, count, traits | collapsed))
    for columns in range(1, 5):
        for rows in range(1, 5):
            held = shapes[rows].traits | HAS_MATRIX | (HAS_COLLAPSED if columns == 1 else 0)
            shapes.append(Type(MATRIX, f"mat{columns}x{rows}<{name}>", shapes[rows], columns, held))
    for shape, type_ in enumerate(shapes):
        type_.family = family
        type_.width = width
        type_.shape = shape
        type_.shapes = shapes
        type_.scalar = scalar
        type_.plain = type_ if plain is None else plain.shapes[shape]
        type_.leaves = type_.count * type_.element.count
        type_.index = len(NUMERIC_TYPES)
        NUMERIC_TYPES.append(type_)
    return scalar


BOOL: Final = _numeric("bool", BOOLEAN, 32, HAS_BOOL)
I8: Final = _numeric("i8", SIGNED, 8, HAS_INTEGER | HAS_8_BIT)
U8: Final = _numeric("u8", UNSIGNED, 8, HAS_INTEGER | HAS_8_BIT)
I16: Final = _numeric("i16", SIGNED, 16, HAS_INTEGER | HAS_INT16)
U16: Final = _numeric("u16", UNSIGNED, 16, HAS_INTEGER | HAS_INT16)
I32: Final = _numeric("i32", SIGNED, 32, HAS_INTEGER)
U32: Final = _numeric("u32", UNSIGNED, 32, HAS_INTEGER)
I64: Final = _numeric("i64", SIGNED, 64, HAS_INTEGER | HAS_64_BIT)
U64: Final = _numeric("u64", UNSIGNED, 64, HAS_INTEGER | HAS_64_BIT)
F16: Final = _numeric("f16", FLOAT, 16, HAS_FLOAT16)
F32: Final = _numeric("f32", FLOAT, 32, 0)
F64: Final = _numeric("f64", FLOAT, 64, HAS_64_BIT)
# The types of literals that have not met a concrete type yet. Only constants have them.
ABSTRACT_INT: Final = _numeric("abstract_int", SIGNED, 64, HAS_INTEGER | HAS_ABSTRACT)
ABSTRACT_FLOAT: Final = _numeric("abstract_float", FLOAT, 64, HAS_ABSTRACT)
# 32-bit numbers that overloads tell from the usual ones. The last three may have less precision.
HALF_AS_F32: Final = _numeric("half_as_f32", FLOAT, 32, 0, F32)
RELAXED_F32: Final = _numeric("relaxed_f32", FLOAT, 32, HAS_RELAXED, F32)
RELAXED_I32: Final = _numeric("relaxed_i32", SIGNED, 32, HAS_INTEGER | HAS_RELAXED, I32)
RELAXED_U32: Final = _numeric("relaxed_u32", UNSIGNED, 32, HAS_INTEGER | HAS_RELAXED, U32)

SCALARS: Final = NUMERIC_TYPES[::SHAPES]

VOID: Final = Type(NOTHING, "void")
STRING: Final = Type(NOTHING, "string")
POISON: Final = Type(NOTHING, "<error>", None, 1, HAS_POISON)
"""The type of what has been reported as wrong. Nothing more is said about it."""

SAMPLER: Final = Handle("sampler", codes.OP_TYPE_SAMPLER)
COMPARISON_SAMPLER: Final = Handle("comparison_sampler", codes.OP_TYPE_SAMPLER)
ACCELERATION_STRUCTURE: Final = Handle(
    "acceleration_structure", codes.OP_TYPE_ACCELERATION_STRUCTURE_KHR
)
RAY_QUERY: Final = Handle("ray_query", codes.OP_TYPE_RAY_QUERY_KHR, codes.CAPABILITY_RAY_QUERY_KHR)
HIT_OBJECT: Final = Handle(
    "hit_object", codes.OP_TYPE_HIT_OBJECT_EXT, codes.CAPABILITY_SHADER_INVOCATION_REORDER_EXT
)
HIT_OBJECT_NV: Final = Handle(
    "hit_object_nv", codes.OP_TYPE_HIT_OBJECT_NV, codes.CAPABILITY_SHADER_INVOCATION_REORDER_NV
)

# Only a front end tells these from their `element`, which loads and stores take.
ATOMIC_I32: Final = Type(ATOMIC, "atomic<i32>", I32, 1, HAS_ATOMIC | HAS_INTEGER)
ATOMIC_U32: Final = Type(ATOMIC, "atomic<u32>", U32, 1, HAS_ATOMIC | HAS_INTEGER)


def vector(scalar: Type, count: i64) -> Type:
    """A vector of 2 to 4, or for 1 the scalar itself. HLSL's `float1` is `F32.shapes[1]`."""
    return scalar if count == 1 else scalar.shapes[count]


def matrix(scalar: Type, columns: i64, rows: i64) -> Type:
    return scalar.shapes[columns * 4 + rows]


def with_scalar(shaped: Type, scalar: Type) -> Type:
    """The type with the shape of `shaped`, made of `scalar`."""
    return scalar.shapes[shaped.shape]


def scalar_of(family: i64, width: i64) -> Type:
    for scalar in SCALARS:
        if scalar.family == family and scalar.width == width:
            return scalar
    return POISON


def is_integer(type_: Type) -> bool:
    """Whether it is a scalar, vector or matrix of integers."""
    return type_.family == SIGNED or type_.family == UNSIGNED


def without_arrays(type_: Type) -> Type:
    while type_.kind == ARRAY:
        type_ = type_.element
    return type_


def is_relaxed(type_: Type) -> bool:
    """Whether it is a number that may have less precision, or an array of such."""
    return type_.traits & HAS_RELAXED != 0 and without_arrays(type_).kind <= MATRIX


def has_state(type_: Type) -> bool:
    """Whether it is a ray query, a hit object, or an array of them."""
    inner = without_arrays(type_)
    return isinstance(inner, Handle) and inner.has_state
