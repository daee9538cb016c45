"""Declares types: logical ones for values, and physical ones, with a layout, for buffers."""

from __future__ import annotations

from typing import Final

from librt.vecs import vec
from mypy_extensions import i32, i64

from spirula.ir import codes
from spirula.ir.annotations import MEMORY, RELAXED, UNSET
from spirula.ir.layout import Layout, is_vector_like
from spirula.ir.types import (
    ARRAY,
    ATOMIC,
    BOOLEAN,
    FLOAT,
    HAS_8_BIT,
    HAS_ABSTRACT,
    HAS_BOOL,
    HAS_FLOAT16,
    HAS_INT16,
    HAS_RUNTIME_ARRAY,
    HAS_SMALL,
    MATRIX,
    NUMERIC_TYPES,
    SAMPLED_IMAGE,
    SCALAR,
    SIGNED,
    STRUCT,
    U32,
    VECTOR,
    VOID,
    Array,
    CooperativeMatrix,
    Handle,
    Image,
    Member,
    Pointer,
    Reference,
    Struct,
    Type,
    is_relaxed,
    with_scalar,
)
from spirula.ir.values import Constant, Parameter, Value
from spirula.source import limits
from spirula.spirv.writer import decorations, requirements
from spirula.spirv.writer.sections import Sections
from spirula.spirv.writer.tables import ROOT, IdTable, Sequences
from spirula.spirv.writer.words import begin, put, put_all, write1, write2, write3

_NO_IDS: Final = vec[i32]([0] * len(NUMERIC_TYPES))


def is_array_of_columns(type_: Type) -> bool:
    """SPIR-V has matrices of floats only."""
    return type_.kind == MATRIX and type_.family != FLOAT and not is_vector_like(type_)


def differs_in_buffers(type_: Type) -> bool:
    """Whether a type's physical form is not its logical one."""
    if type_.kind <= VECTOR:
        return type_.traits & HAS_BOOL != 0
    return (
        type_.kind == ARRAY
        or type_.kind == STRUCT
        or (type_.kind == MATRIX and type_.family != FLOAT)
    )


def is_hollow(type_: Type) -> bool:
    """Whether it holds nothing. No offset is valid for that, so buffers leave it out."""
    return type_.leaves == 0 and not type_.traits & HAS_RUNTIME_ARRAY


def _qualifiers_of(member: Member) -> i64:
    qualifiers: i64 = RELAXED if is_relaxed(member.type) else 0
    return qualifiers if member.annotations is None else qualifiers | member.annotations.qualifiers


class Types:
    def __init__(self, out: Sections) -> None:
        self.out = out
        self.buffer_storage: i64 = codes.STORAGE_STORAGE_BUFFER
        """The class in which storage buffers are written: `Uniform` before SPIR-V 1.3."""
        self._numeric = _NO_IDS[:]
        self._logical: dict[Type, int] = {}
        self._physical: dict[Layout, int] = {}
        self._blocks: dict[tuple[Layout, int, int], int] = {}
        self._pointers = IdTable()
        self.unique = Sequences()
        """Types and composite constants, by their words."""
        self._references: list[Reference] = []
        """Declared forward, to be defined once no struct is half written."""
        self._open_structs: i64 = 0
        self._small: list[Type] = []

    def constant(self, value: Value) -> i64:
        raise AssertionError

    def logical(self, type_: Type) -> i64:
        if type_.index >= 0:
            id_ = i64(self._numeric[type_.index])
            if id_ == 0:
                id_ = self._declare_numeric(type_)
                self._numeric[type_.index] = i32(id_)
            return id_
        known = self._logical.get(type_)
        if known is None:
            known = self._logical[type_] = self._declare(type_)
            self._define_references()
        return known

    def pointer(self, pointee: i64, storage: i64) -> i64:
        if storage == codes.STORAGE_STORAGE_BUFFER:
            storage = self.buffer_storage
        key = pointee << 13 | storage
        id_ = self._pointers.get(key)
        if id_ == 0:
            id_ = self._pointers.add(key, self.out.new_id())
            write3(self.out.declarations, codes.OP_TYPE_POINTER, id_, storage, pointee)
        return id_

    def function(self, result: i64, parameters: list[Parameter]) -> i64:
        ids: list[int] = [result]
        for parameter in parameters:
            ids.append(self.logical(parameter.type))
        return self._once(codes.OP_TYPE_FUNCTION, ids)

    def physical(self, layout: Layout) -> i64:
        type_ = layout.type
        if not differs_in_buffers(type_):
            return self.logical(type_)
        if is_vector_like(type_):
            return self.logical(with_scalar(type_, U32) if type_.family == BOOLEAN else type_)
        known = self._physical.get(layout)
        if known is None:
            if isinstance(type_, Struct):
                known = self._physical_struct(type_, layout, 0)
            else:
                known = self._array(type_, self.physical(layout.parts[0]), layout.stride)
            self._physical[layout] = known
            self._define_references()
        return known

    def buffer(self, type_: Type, layout: Layout, storage: i64, qualifiers: i64 = 0) -> i64:
        """The type of a buffer's block, or of an array of blocks, which has no stride."""
        if not isinstance(type_, Struct):
            return self._array(type_, self.buffer(type_.element, layout, storage, qualifiers), 0)
        old_style = storage == codes.STORAGE_STORAGE_BUFFER and self.buffer_storage != storage
        block = codes.DECORATION_BUFFER_BLOCK if old_style else codes.DECORATION_BLOCK
        key = (layout, block, int(qualifiers & MEMORY))
        known = self._blocks.get(key)
        if known is None:
            known = self._blocks[key] = self._physical_struct(type_, layout, qualifiers & MEMORY)
            self.out.decorate(known, block)
            self._define_references()
        return known

    def has_layout(self, storage: i64) -> bool:
        if storage == codes.STORAGE_WORKGROUP:
            return requirements.SHARED_BLOCKS in self.out.capabilities
        return storage in (
            codes.STORAGE_UNIFORM,
            codes.STORAGE_STORAGE_BUFFER,
            codes.STORAGE_PUSH_CONSTANT,
            codes.STORAGE_PHYSICAL_STORAGE_BUFFER,
            codes.STORAGE_SHADER_RECORD_BUFFER_KHR,
        )

    def require_storage(self, type_: Type, storage: i64) -> None:
        """What it takes to keep the 8- and 16-bit numbers of a type in a storage class."""
        if not type_.traits & HAS_SMALL:
            return
        if storage == codes.STORAGE_PHYSICAL_STORAGE_BUFFER:
            storage = codes.STORAGE_STORAGE_BUFFER
        needed = requirements.SMALL_STORAGE.get(storage)
        if needed is None:
            self.out.require_arithmetic(type_)
            if storage != codes.STORAGE_WORKGROUP or not self.has_layout(storage):
                return
            needed = requirements.SMALL_IN_SHARED_BLOCKS
        if type_.traits & HAS_8_BIT:
            self.out.require(needed[0])
        if type_.traits & (HAS_INT16 | HAS_FLOAT16):
            self.out.require(needed[1])

    def justify_small_types(self) -> None:
        """Last of all: one that is only converted needs arithmetic too, unless it is stored."""
        for scalar in self._small:
            held = set(self.out.capabilities)
            by_width = [
                needed[scalar.width // 16] for needed in requirements.SMALL_STORAGE.values()
            ]
            if held.isdisjoint(by_width):
                self.out.require_arithmetic(scalar)

    def drops_sampler(self, sampled_image: Type) -> bool:
        """A texel buffer has no use for one, and from SPIR-V 1.6 on it may not have one."""
        image = sampled_image.element
        return isinstance(image, Image) and image.dim == codes.DIM_BUFFER and self.out.version >= 16

    def _once(self, opcode: i64, operands: list[int], stride: i64 = 0) -> i64:
        node = self.unique.step(self.unique.step(ROOT, opcode), stride)
        for operand in operands:
            node = self.unique.step(node, operand)
        id_ = self.unique.id_at(node)
        if id_ == 0:
            id_ = self.unique.name(node, self.out.new_id())
            stream = self.out.declarations
            begin(stream, opcode, 1 + len(operands))
            put(stream, id_)
            put_all(stream, operands)
            if stride:
                self.out.decorate(id_, codes.DECORATION_ARRAY_STRIDE, stride)
        return id_

    def _declare_numeric(self, type_: Type) -> i64:
        assert not type_.traits & HAS_ABSTRACT, "an abstract number reached the writer"
        out = self.out
        if type_.plain is not type_:
            return self.logical(type_.plain)
        if type_.kind != SCALAR:
            if type_.count == 1:
                return self.logical(type_.element)
            if type_.kind == MATRIX and type_.element.count == 1:
                return self.logical(type_.shapes[type_.count])
            element = self.logical(type_.element)
            if is_array_of_columns(type_):
                return self._array(type_, element, 0)
            id_ = out.new_id()
            opcode = codes.OP_TYPE_VECTOR if type_.kind == VECTOR else codes.OP_TYPE_MATRIX
            write3(out.declarations, opcode, id_, element, type_.count)
            return id_
        id_ = out.new_id()
        if type_.traits & HAS_SMALL:
            self._small.append(type_)
        if type_.family == BOOLEAN:
            write1(out.declarations, codes.OP_TYPE_BOOL, id_)
        elif type_.family == FLOAT:
            write2(out.declarations, codes.OP_TYPE_FLOAT, id_, type_.width)
        else:
            write3(
                out.declarations, codes.OP_TYPE_INT, id_, type_.width, i64(type_.family == SIGNED)
            )
        if type_.width == 64:
            out.require(
                codes.CAPABILITY_FLOAT64 if type_.family == FLOAT else codes.CAPABILITY_INT64
            )
        return id_

    def _declare(self, type_: Type) -> i64:
        if isinstance(type_, Pointer):
            return self.pointer(self.logical(type_.element), type_.storage)
        if isinstance(type_, Struct):
            return self._logical_struct(type_)
        if type_.kind == ARRAY:
            return self._array(type_, self.logical(type_.element), 0)
        if isinstance(type_, Image):
            return self._image(type_)
        if type_.kind == SAMPLED_IMAGE:
            image = self.logical(type_.element)
            if self.drops_sampler(type_):
                return image
            return self._once(codes.OP_TYPE_SAMPLED_IMAGE, [image])
        if isinstance(type_, Handle):
            self.out.require(type_.capability)
            if type_.opcode == codes.OP_TYPE_ACCELERATION_STRUCTURE_KHR and not self.out.traces():
                self.out.require(codes.CAPABILITY_RAY_QUERY_KHR)
            return self._once(type_.opcode, [])
        if isinstance(type_, Reference):
            id_ = self.out.new_id()
            storage = codes.STORAGE_PHYSICAL_STORAGE_BUFFER
            write2(self.out.declarations, codes.OP_TYPE_FORWARD_POINTER, id_, storage)
            self.out.require(codes.CAPABILITY_PHYSICAL_STORAGE_BUFFER_ADDRESSES)
            self._references.append(type_)
            return id_
        if isinstance(type_, CooperativeMatrix):
            self.out.require(codes.CAPABILITY_COOPERATIVE_MATRIX_KHR)
            self.out.require_arithmetic(type_.element)
            operands: list[int] = [self.logical(type_.element)]
            operands += [self.constant(parameter) for parameter in type_.parameters]
            return self._once(codes.OP_TYPE_COOPERATIVE_MATRIX_KHR, operands)
        if type_.kind == ATOMIC:
            return self.logical(type_.element)
        assert type_ is VOID, f"SPIR-V has no type for {type_!r}"
        return self._once(codes.OP_TYPE_VOID, [])

    def _array(self, type_: Type, element: i64, stride: i64) -> i64:
        if type_.count == 0 and not (isinstance(type_, Array) and type_.length is not None):
            return self._once(codes.OP_TYPE_RUNTIME_ARRAY, [element], stride)
        length = type_.length if isinstance(type_, Array) else None
        count = self.constant(length or Constant(U32, int(type_.count)))
        return self._once(codes.OP_TYPE_ARRAY, [element, count], stride)

    def _image(self, image: Image) -> i64:
        out = self.out
        needed = requirements.CAPABILITY_OF_DIM.get(image.dim)
        if needed is not None:
            out.require(needed[1] if image.storage else needed[0])
        if image.dim == codes.DIM_CUBE and image.arrayed:
            storage = image.storage
            out.require(
                codes.CAPABILITY_IMAGE_CUBE_ARRAY
                if storage
                else codes.CAPABILITY_SAMPLED_CUBE_ARRAY
            )
        if image.multisampled and image.storage and image.dim != codes.DIM_SUBPASS_DATA:
            out.require(codes.CAPABILITY_STORAGE_IMAGE_MULTISAMPLE)
            out.require(codes.CAPABILITY_IMAGE_MS_ARRAY if image.arrayed else 0)
        if image.format not in requirements.BASIC_FORMATS:
            out.require(codes.CAPABILITY_STORAGE_IMAGE_EXTENDED_FORMATS)
        if image.element.width == 64 or image.format in (codes.FORMAT_R64I, codes.FORMAT_R64UI):
            out.require(codes.CAPABILITY_INT64_IMAGE_EXT)
        operands: list[int] = [self.logical(image.element), image.dim, int(image.is_depth)]
        operands += [int(image.arrayed), int(image.multisampled), 1 + image.storage, image.format]
        return self._once(codes.OP_TYPE_IMAGE, operands)

    def _logical_struct(self, struct: Struct) -> i64:
        out = self.out
        self._open_structs += 1
        id_ = self._struct(struct, [self.logical(member.type) for member in struct.members])
        if struct.is_block:
            out.decorate(id_, codes.DECORATION_BLOCK)
        for index in range(struct.count):
            member = struct.members[index]
            out.name(id_, member.name, index)
            wanted = ~MEMORY if struct.is_block else RELAXED
            decorations.qualify(out, id_, _qualifiers_of(member) & wanted, index)
            if struct.is_block and member.annotations is not None:
                decorations.place(out, id_, member.annotations, index)
        return id_

    def _physical_struct(self, struct: Struct, layout: Layout, qualifiers: i64) -> i64:
        out = self.out
        self._open_structs += 1
        id_ = self._struct(
            struct, [self.physical(p) for p in layout.parts if not is_hollow(p.type)]
        )
        written: i64 = 0
        for index in range(struct.count):
            member = struct.members[index]
            if is_hollow(member.type):
                continue
            out.name(id_, member.name, written)
            out.decorate(id_, codes.DECORATION_OFFSET, layout.offsets[index], written)
            inner = layout.parts[index]
            while inner.type.kind == ARRAY:
                inner = inner.parts[0]
            if inner.type.kind == MATRIX and inner.stride and inner.type.family == FLOAT:
                order = (
                    codes.DECORATION_ROW_MAJOR if inner.row_major else codes.DECORATION_COL_MAJOR
                )
                out.decorate(id_, order, UNSET, written)
                out.decorate(id_, codes.DECORATION_MATRIX_STRIDE, inner.stride, written)
            own = _qualifiers_of(member) & (MEMORY | RELAXED)
            decorations.qualify(out, id_, qualifiers | own, written)
            written += 1
        return id_

    def _struct(self, struct: Struct, members: list[int]) -> i64:
        out = self.out
        if len(members) > limits.STRUCT_MEMBERS:
            out.at = struct.at
            out.check_count(len(members), limits.STRUCT_MEMBERS, "members in a struct")
        id_ = out.new_id()
        begin(out.declarations, codes.OP_TYPE_STRUCT, 1 + len(members))
        put(out.declarations, id_)
        put_all(out.declarations, members)
        out.name(id_, struct.name)
        self._open_structs -= 1
        return id_

    def _define_references(self) -> None:
        if self._open_structs or not self._references:
            return
        self._open_structs += 1
        storage: i64 = codes.STORAGE_PHYSICAL_STORAGE_BUFFER
        for reference in self._references:
            target, layout = reference.element, reference.layout
            assert layout is not None
            if isinstance(target, Struct) and target.is_block:
                pointee = self.buffer(target, layout, storage, reference.qualifiers)
            else:
                pointee = self.physical(layout)
            self.require_storage(target, storage)
            id_ = self._logical[reference]
            write3(self.out.declarations, codes.OP_TYPE_POINTER, id_, storage, pointee)
        self._references = []
        self._open_structs -= 1
