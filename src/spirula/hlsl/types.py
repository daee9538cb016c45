"""The types that only HLSL tells apart, and how it spells every type."""

from __future__ import annotations

from typing import Final, TypeAlias, final

from mypy_extensions import i64

from spirula.cfamily.tree import NO_ATTRIBUTES, Attribute
from spirula.ir import codes
from spirula.ir import types as ir
from spirula.ir.types import Handle, Image, Member, Struct, Type
from spirula.ir.values import Constant, Function, Parameter
from spirula.source.symbols import Meaning, Symbol

Argument: TypeAlias = Type | Constant
"""Of a template."""


@final
class Space(Meaning):
    """The names of a namespace, a struct, an enumeration or a template's parameters."""

    def __init__(self, at: i64, parent: Space | None) -> None:
        super().__init__(at)
        self.parent = parent
        self.names: dict[Symbol, Meaning] = {}
        self.used: list[Space] = []
        """A base's names, or those of `using namespace`."""
        self.record: Record | None = None
        self.prefix: str = "" if parent is None else parent.prefix
        """What the names of its functions and variables start with in the module."""

    def find(self, symbol: Symbol) -> Meaning | None:
        meaning = self.names.get(symbol)
        if meaning is not None or not self.used:
            return meaning
        reached = list(self.used)
        for space in reached:
            if symbol in space.names:
                return space.names[symbol]
            reached += [further for further in space.used if further not in reached]
        return None


@final
class Synonym(Type):
    """An enumeration, or a number such as `min10float`: only overloads tell it from its `base`."""

    def __init__(self, name: str, base: Type, is_enumeration: bool) -> None:
        super().__init__(base.kind, name, base.element, base.count, base.traits)
        self.base = base
        self.is_enumeration = is_enumeration
        self.family = base.family
        self.width = base.width
        self.shape = base.shape
        self.index = base.index
        self.leaves = base.leaves
        self.shapes = base.shapes
        self.scalar = base.scalar
        self.plain = base.plain


@final
class Field(Meaning):
    """A struct's field or its base. Bit fields may share the member at `index`."""

    def __init__(self, at: i64, name: str, type_: Type, owner: Record) -> None:
        super().__init__(at)
        self.name = name
        self.type = type_
        self.owner = owner
        self.index: i64 = 0
        self.bits: i64 = 0
        self.shift: i64 = 0
        self.modifiers: i64 = 0
        self.semantic = ""
        self.attributes: list[Attribute] = NO_ATTRIBUTES


@final
class Record(Struct):
    """A struct of the source. A base is its first field."""

    def __init__(self, name: str, at: i64, space: Space) -> None:
        super().__init__(name, [], at)
        self.space = space
        self.fields: list[Field] = []
        self.heads: list[Field] = []
        """The first field of each member. It may be a bit field with no name."""
        self.base: Record | None = None
        self.is_open = False
        self.is_complete = False
        self.is_interface = False
        self.item_count = 0
        """See `item_count`."""
        self.template: Meaning | None = None
        self.arguments: list[Argument] = []
        space.record = self

    def add_member(self, head: Field, member: Member) -> None:
        head.index = len(self.members)
        self.members.append(member)
        self.heads.append(head)

    def derives_from(self, other: Type) -> bool:
        base = self.base
        while base is not None and base is not other:
            base = base.base
        return base is not None


@final
class Texture(Image):
    """An image, with the name of its kind, such as `RWTexture2D`, and the type of a `texel`."""

    def __init__(self, kind_name: str, texel: Type, like: Image) -> None:
        super().__init__(
            like.dim,
            like.element,
            like.arrayed,
            like.multisampled,
            like.storage,
            False,
            like.format,
        )
        self.kind_name = kind_name
        self.texel = texel


# Forms of buffers.
CONSTANTS: Final = 0
STRUCTURED: Final = 1
APPEND: Final = 2
CONSUME: Final = 3
BYTES: Final = 4


@final
class Buffer(Struct):
    """As a value, a buffer is a pointer to its `block`, and perhaps one to its counter."""

    def __init__(
        self, kind_name: str, form: i64, content: Type, block: Struct, counter: Struct | None
    ) -> None:
        self.kind_name = kind_name
        self.form = form
        self.content = content
        self.block = block
        self.counter = counter
        self.is_writable = form != CONSTANTS and not kind_name.startswith(("Structured", "Byte"))
        is_uniform = kind_name == "ConstantBuffer"
        self.storage: i64 = codes.STORAGE_UNIFORM if is_uniform else codes.STORAGE_STORAGE_BUFFER
        members = [Member("block", block.pointer(self.storage))]
        if counter is not None:
            members.append(Member("counter", counter.pointer(self.storage)))
        super().__init__(kind_name, members)


@final
class Stream(Struct):
    """A geometry shader's output. It holds nothing: `Append` calls `emit`."""

    def __init__(self, kind_name: str, content: Type) -> None:
        super().__init__(kind_name, [])
        self.kind_name = kind_name
        self.content = content
        self.emit = Function("append", ir.VOID)
        """The entry point that has the stream fills it."""
        self.emit.parameters.append(Parameter("vertex", content))


@final
class RayQuery(Handle):
    def __init__(self, ray_flags: int) -> None:
        super().__init__(
            f"RayQuery<{ray_flags}>", codes.OP_TYPE_RAY_QUERY_KHR, codes.CAPABILITY_RAY_QUERY_KHR
        )
        self.ray_flags = ray_flags


RESOURCE_HEAP: Final = Type(ir.NOTHING, "ResourceDescriptorHeap")
SAMPLER_HEAP: Final = Type(ir.NOTHING, "SamplerDescriptorHeap")
HEAP_RESOURCE: Final = Type(ir.NOTHING, "ResourceDescriptorHeap[]")
HEAP_SAMPLER: Final = Type(ir.NOTHING, "SamplerDescriptorHeap[]")

HOLDS_RESOURCE: Final = ir.HAS_OPAQUE | ir.HAS_POINTER
"""Traits."""


def is_numeric(type_: Type) -> bool:
    return type_.kind <= ir.MATRIX


def is_sampler(type_: Type) -> bool:
    return type_ is ir.SAMPLER or type_ is ir.COMPARISON_SAMPLER


def is_transient(type_: Type) -> bool:
    """Whether it is that of a step in an expression, such as `texture.mips`, and of no value."""
    is_usual = type_ is ir.VOID or type_ is ir.STRING or type_ is ir.POISON
    return type_.kind == ir.NOTHING and not is_usual


def without_synonym(type_: Type) -> Type:
    """As an argument of a template. An enumeration stays itself."""
    return type_.base if isinstance(type_, Synonym) and not type_.is_enumeration else type_


def item_count(type_: Type) -> int:
    """How many items of an initializer list fill the type."""
    if type_.kind <= ir.MATRIX:
        return type_.leaves
    if type_.kind == ir.ARRAY:
        return int(type_.count) * item_count(type_.element)
    return type_.item_count if isinstance(type_, Record) else 1


def row_count(type_: Type) -> i64:
    return type_.count if type_.kind == ir.MATRIX else 1


def column_count(type_: Type) -> i64:
    return type_.element.count if type_.kind == ir.MATRIX else type_.count


_SPELLINGS: Final = {
    ir.BOOL: "bool",
    ir.I16: "int16_t",
    ir.U16: "uint16_t",
    ir.I32: "int",
    ir.U32: "uint",
    ir.I64: "int64_t",
    ir.U64: "uint64_t",
    ir.F16: "half",
    ir.F32: "float",
    ir.F64: "double",
    ir.HALF_AS_F32: "half",
    ir.RELAXED_F32: "min16float",
    ir.RELAXED_I32: "min16int",
    ir.RELAXED_U32: "min16uint",
    ir.ABSTRACT_INT: "int",
    ir.ABSTRACT_FLOAT: "float",
    ir.SAMPLER: "SamplerState",
    ir.COMPARISON_SAMPLER: "SamplerComparisonState",
    ir.ACCELERATION_STRUCTURE: "RaytracingAccelerationStructure",
}


def spell(type_: Type) -> str:
    if isinstance(type_, Synonym):
        return type_.name
    if type_.kind == ir.VECTOR:
        return f"{spell(type_.scalar)}{type_.count}"
    if type_.kind == ir.MATRIX:
        return f"{spell(type_.scalar)}{type_.count}x{type_.element.count}"
    if type_.kind == ir.ARRAY:
        sizes = ""
        while type_.kind == ir.ARRAY:
            sizes += f"[{type_.count or ''}]"
            type_ = type_.element
        return spell(type_) + sizes
    if isinstance(type_, Texture):
        return f"{type_.kind_name}<{spell(type_.texel)}>"
    if isinstance(type_, Stream) or (isinstance(type_, Buffer) and type_.form != BYTES):
        return f"{type_.kind_name}<{spell(type_.content)}>"
    return _SPELLINGS.get(type_, type_.name)


def spell_arguments(arguments: list[Argument]) -> str:
    words = [spell(a) if isinstance(a, Type) else str(a.number) for a in arguments]
    return f"<{', '.join(words)}>"
