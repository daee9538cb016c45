"""Writes access chains, loads and stores. This is where logical and physical types meet."""

from __future__ import annotations

from typing import Final, final

from mypy_extensions import i32, i64

from spirula.ir import annotations as bits
from spirula.ir import codes, ops
from spirula.ir.builder import Builder, storage_of
from spirula.ir.layout import Layout, is_vector_like
from spirula.ir.types import (
    ARRAY,
    BOOLEAN,
    HAS_64_BIT,
    HAS_BOOL,
    HAS_COLLAPSED,
    HAS_EMPTY_STRUCT,
    HAS_REFERENCE,
    HAS_SMALL,
    MATRIX,
    STRUCT,
    U32,
    VOID,
    Array,
    Image,
    Reference,
    Struct,
    Type,
    image_of,
    with_scalar,
    without_arrays,
)
from spirula.ir.values import (
    ABSENT,
    AT_RUN_TIME,
    Constant,
    Function,
    Global,
    Instruction,
    Parameter,
    Undefined,
    Value,
    operation,
)
from spirula.source import limits
from spirula.spirv.writer.declarations import changes_while_running, member_qualifiers
from spirula.spirv.writer.decorations import require_builtin
from spirula.spirv.writer.emitter import Emitter
from spirula.spirv.writer.types import differs_in_buffers, is_hollow
from spirula.spirv.writer.words import put, write, write2

_MOST_COPIED_IN_LINE: Final = 64
"""An array with more scalars than this is copied by a loop."""

_SCOPE_OF_COHERENCE: Final = [
    (bits.DEVICE_COHERENT, codes.SCOPE_DEVICE),
    (bits.COHERENT | bits.VOLATILE, codes.SCOPE_QUEUE_FAMILY),
    (bits.SHADER_CALL_COHERENT, codes.SCOPE_SHADER_CALL_KHR),
    (bits.WORKGROUP_COHERENT, codes.SCOPE_WORKGROUP),
    (bits.SUBGROUP_COHERENT, codes.SCOPE_SUBGROUP),
]


@final
class Site:
    """What a pointer's path from its root says about the memory at its end."""

    def __init__(self, pointer: Value) -> None:
        self.root = pointer
        self.type = pointer.type.element
        self.layout: Layout | None = None
        self.is_whole_buffer = True
        """It is a block or an array of blocks, and `layout` is the block's."""
        self.qualifiers: i64 = 0
        self.alignment: i64 = 0
        root_type = pointer.type
        if isinstance(root_type, Reference):
            self.layout = root_type.layout
            self.qualifiers = root_type.qualifiers
            self.alignment = root_type.alignment
            self.is_whole_buffer = False
        elif isinstance(pointer, Global):
            self.layout = pointer.layout
            self.qualifiers = pointer.annotations.qualifiers
        elif isinstance(pointer, Parameter):
            self.qualifiers = pointer.qualifiers

    def step(self, index: Value) -> None:
        type_ = self.type
        number: i64 = index.integer & 0xFFFF_FFFF if isinstance(index, Constant) else 1
        if isinstance(type_, Struct):
            self.is_whole_buffer = False
            annotations = type_.members[number].annotations
            if annotations is not None:
                self.qualifiers |= annotations.qualifiers
        self.type = type_.part(number)
        layout = self.layout
        if layout is not None and not self.is_whole_buffer:
            offset = layout.offset_of(number) | self.alignment
            self.alignment = offset & -offset
            self.layout = layout.part(number)


def site_of(pointer: Value) -> Site:
    chain: list[Instruction] = []
    while isinstance(pointer, Instruction) and pointer.op is ops.ACCESS:
        chain.append(pointer)
        pointer = pointer.first
    site = Site(pointer)
    for access in reversed(chain):
        for position in range(1, access.arity):
            site.step(access.arg(position))
    return site


def write_access(w: Emitter, access: Instruction) -> None:
    base = access.first
    storage = storage_of(base)
    target = access.type.element
    written = access
    if base.type.element.traits & (HAS_COLLAPSED | HAS_EMPTY_STRUCT):
        if is_hollow(target) and w.declared.has_layout(storage):
            w.alias(access, base)
            return
        written = operation(
            ops.ACCESS, access.type, _written_path(access.args, w.declared.has_layout(storage))
        )
    index = written.second
    if index is ABSENT:
        w.alias(access, base)
        return
    count = written.arity
    w.out.check_count(count - 1, limits.ACCESS_INDICES, "indices in an access")
    if storage == codes.STORAGE_INPUT or storage == codes.STORAGE_OUTPUT:
        _require_member_builtin(w, access)
    elif isinstance(base, Global) and base.binding >= 0 and index.known == AT_RUN_TIME:
        _require_descriptor_indexing(w, base, index.flags & bits.NON_UNIFORM != 0)
    if differs_in_buffers(target) and w.declared.has_layout(storage):
        pointee = _physical_type(w, site_of(access))
    else:
        pointee = w.declared.logical(target)
    w.start_typed(access, codes.OP_ACCESS_CHAIN, w.declared.pointer(pointee, storage), count)
    w.finish(written)


def _written_path(args: list[Value], is_physical: bool) -> list[Value]:
    """Leave out the indices into sides of 1, and count no member that a buffer leaves out."""
    path = [args[0]]
    type_ = args[0].type.element
    for index in args[1:]:
        number = index.integer if isinstance(index, Constant) and isinstance(type_, Struct) else 0
        if isinstance(type_, Struct) and is_physical:
            path.append(Constant(U32, written_index(type_, number)))
        elif type_.kind > MATRIX or type_.count != 1:
            path.append(index)
        type_ = type_.part(number)
    return path


def written_index(struct: Struct, index: int) -> int:
    """A member's index in a buffer's form of its struct."""
    return len([member for member in struct.members[:index] if not is_hollow(member.type)])


def _physical_type(w: Emitter, site: Site) -> i64:
    root, layout = site.root, site.layout
    assert layout is not None, "a pointer into a buffer has lost its root"
    if site.is_whole_buffer and isinstance(root, Global):
        return w.declared.buffer(site.type, layout, root.storage, member_qualifiers(root))
    return w.declared.physical(layout)


def _require_member_builtin(w: Emitter, access: Instruction) -> None:
    type_ = access.first.type.element
    block = type_.element
    if block.kind == STRUCT and isinstance(block, Struct):
        index = access.third if type_.kind == ARRAY else access.second
        annotations = (
            block.members[index.integer].annotations if isinstance(index, Constant) else None
        )
        if annotations is not None and annotations.builtin >= 0:
            require_builtin(w.out, annotations.builtin)


def _require_descriptor_indexing(w: Emitter, array: Global, non_uniform: bool) -> None:
    image: Image | None = image_of(without_arrays(array.type.element))
    dynamic: i64 = 0
    if array.storage == codes.STORAGE_UNIFORM:
        divergent = codes.CAPABILITY_UNIFORM_BUFFER_ARRAY_NON_UNIFORM_INDEXING
    elif array.storage == codes.STORAGE_STORAGE_BUFFER:
        divergent = codes.CAPABILITY_STORAGE_BUFFER_ARRAY_NON_UNIFORM_INDEXING
    elif image is None:
        divergent = codes.CAPABILITY_SAMPLED_IMAGE_ARRAY_NON_UNIFORM_INDEXING
    else:
        dim = image.dim if image.dim in (codes.DIM_SUBPASS_DATA, codes.DIM_BUFFER) else codes.DIM_2D
        dynamic, divergent = _IMAGE_INDEXING[dim, image.storage]
    w.out.require(divergent if non_uniform else dynamic)


# By dimension and by being a storage image: for a dynamic index, and for a non-uniform one.
_IMAGE_INDEXING: Final[dict[tuple[int, bool], tuple[int, int]]] = {
    (codes.DIM_2D, False): (0, codes.CAPABILITY_SAMPLED_IMAGE_ARRAY_NON_UNIFORM_INDEXING),
    (codes.DIM_2D, True): (0, codes.CAPABILITY_STORAGE_IMAGE_ARRAY_NON_UNIFORM_INDEXING),
    (codes.DIM_SUBPASS_DATA, True): (
        codes.CAPABILITY_INPUT_ATTACHMENT_ARRAY_DYNAMIC_INDEXING,
        codes.CAPABILITY_INPUT_ATTACHMENT_ARRAY_NON_UNIFORM_INDEXING,
    ),
    (codes.DIM_BUFFER, False): (
        codes.CAPABILITY_UNIFORM_TEXEL_BUFFER_ARRAY_DYNAMIC_INDEXING,
        codes.CAPABILITY_UNIFORM_TEXEL_BUFFER_ARRAY_NON_UNIFORM_INDEXING,
    ),
    (codes.DIM_BUFFER, True): (
        codes.CAPABILITY_STORAGE_TEXEL_BUFFER_ARRAY_DYNAMIC_INDEXING,
        codes.CAPABILITY_STORAGE_TEXEL_BUFFER_ARRAY_NON_UNIFORM_INDEXING,
    ),
}


def write_load(w: Emitter, load: Instruction) -> None:
    pointer = load.first
    type_ = load.type
    if not differs_in_buffers(type_) or not w.declared.has_layout(storage_of(pointer)):
        _load_as(w, load, w.declared.logical(type_), pointer)
    elif is_vector_like(type_) or _can_copy_logically(w, type_):
        stored = Value(_stored_type(type_))
        _load_as(w, stored, _physical_type(w, site_of(pointer)), pointer)
        load.id = i32(_converted(w, stored, type_, w.declared.logical(type_)))
    else:
        build = _scratch_builder(w)
        value = _load_by_parts(build, pointer, type_)
        w.block(build.function.body)
        w.alias(load, value)


def write_store(w: Emitter, store: Instruction) -> None:
    pointer, value = store.first, store.second
    type_ = value.type
    if not differs_in_buffers(type_) or not w.declared.has_layout(storage_of(pointer)):
        _store_as(w, pointer, w.operand(value))
    elif is_vector_like(type_) or _can_copy_logically(w, type_):
        physical = _physical_type(w, site_of(pointer))
        _store_as(w, pointer, _converted(w, value, _stored_type(type_), physical))
    else:
        build = _scratch_builder(w)
        _store_by_parts(build, pointer, value)
        w.block(build.function.body)


def _stored_type(type_: Type) -> Type:
    return with_scalar(type_, U32) if type_.family == BOOLEAN else type_


def _can_copy_logically(w: Emitter, type_: Type) -> bool:
    obstacles = HAS_BOOL | HAS_EMPTY_STRUCT | HAS_SMALL
    return w.out.version >= 14 and not type_.traits & obstacles


def _converted(w: Emitter, value: Value, type_: Type, type_id: i64) -> i64:
    if value.type is not type_:
        build = _scratch_builder(w)
        result = build.convert(value, type_)
        w.block(build.function.body)
        return w.operand(result)
    if is_vector_like(type_):
        return w.operand(value)
    copy = Value(type_)
    w.start_typed(copy, codes.OP_COPY_LOGICAL, type_id, 1)
    put(w.code, w.operand(value))
    return i64(copy.id)


def _scratch_builder(w: Emitter) -> Builder:
    """The writer says in IR what takes more than one instruction, and then writes that."""
    build = Builder(w.out.module, Function("", VOID))
    build.at = w.out.at
    return build


def _needs_loop(type_: Type) -> bool:
    if not isinstance(type_, Array):
        return False
    return type_.length is not None or (type_.leaves > _MOST_COPIED_IN_LINE and type_.count > 1)


def _load_by_parts(build: Builder, pointer: Value, type_: Type) -> Value:
    if is_hollow(type_):
        return Undefined(type_)
    if _needs_loop(type_):
        copy = build.local("", type_)
        _copy_elements(build, copy, pointer)
        return build.load(copy)
    parts = [build.load(build.access(pointer, [build.index(n)])) for n in range(type_.count)]
    return build.emit(ops.CONSTRUCT, type_, parts)


def _store_by_parts(build: Builder, pointer: Value, value: Value) -> None:
    if is_hollow(value.type):
        return
    if _needs_loop(value.type):
        copy = build.local("", value.type)
        build.store(copy, value)
        _copy_elements(build, pointer, copy)
        return
    for index in range(value.type.count):
        build.store(build.access(pointer, [build.index(index)]), build.extract(value, index))


def _copy_elements(build: Builder, target: Value, source: Value) -> None:
    array = source.type.element
    assert isinstance(array, Array)
    outer = build.block
    build.block, index = build.counted_loop(array.length or build.uint(array.count))
    build.store(build.access(target, [index]), build.load(build.access(source, [index])))
    build.block = outer


def _load_as(w: Emitter, result: Value, type_id: i64, pointer: Value) -> None:
    if not _needs_operands(w, pointer):
        w.start_typed(result, codes.OP_LOAD, type_id, 1)
        put(w.code, w.operand(pointer))
        return
    operands = memory_operands(w, pointer, codes.ACCESS_MAKE_POINTER_VISIBLE)
    w.start_typed(result, codes.OP_LOAD, type_id, 1 + len(operands))
    put(w.code, w.operand(pointer))
    for operand in operands:
        put(w.code, operand)


def _store_as(w: Emitter, pointer: Value, value: i64) -> None:
    if not _needs_operands(w, pointer):
        write2(w.code, codes.OP_STORE, w.operand(pointer), value)
        return
    operands = memory_operands(w, pointer, codes.ACCESS_MAKE_POINTER_AVAILABLE)
    write(w.code, codes.OP_STORE, [w.operand(pointer), value, *operands])


def _needs_operands(w: Emitter, pointer: Value) -> bool:
    storage = storage_of(pointer)
    if storage == codes.STORAGE_FUNCTION:
        return False
    return storage == codes.STORAGE_PHYSICAL_STORAGE_BUFFER or w.out.module.vulkan_memory_model


def memory_operands(w: Emitter, pointer: Value, coherence_bit: i64) -> list[int]:
    site = site_of(pointer)
    storage = storage_of(pointer)
    mask: i64 = 0
    numbers: list[int] = []
    if storage == codes.STORAGE_PHYSICAL_STORAGE_BUFFER:
        mask = codes.ACCESS_ALIGNED
        numbers.append(max(site.alignment, _widest_scalar(site.type)))
    if w.out.module.vulkan_memory_model:
        qualifiers = site.qualifiers
        if storage == codes.STORAGE_WORKGROUP:
            qualifiers |= bits.WORKGROUP_COHERENT
        elif isinstance(site.root, Global) and changes_while_running(w.out, site.root):
            mask |= codes.ACCESS_VOLATILE
        if storage == codes.STORAGE_WORKGROUP or (
            w.declared.has_layout(storage) and storage != codes.STORAGE_PUSH_CONSTANT
        ):
            scope = coherence_scope(w, qualifiers)
            if scope:
                mask |= coherence_bit
                numbers.append(scope)
            if scope or qualifiers & bits.NON_PRIVATE:
                mask |= codes.ACCESS_NON_PRIVATE_POINTER
            if qualifiers & bits.VOLATILE:
                mask |= codes.ACCESS_VOLATILE
    return [mask, *numbers] if mask else numbers


def _widest_scalar(type_: Type) -> i64:
    """In bytes. No access may claim less alignment than this."""
    if type_.traits & (HAS_64_BIT | HAS_REFERENCE):
        return 8
    if isinstance(type_, Struct):
        return max([1, *[_widest_scalar(member.type) for member in type_.members]])
    return _widest_scalar(type_.element) if type_.kind == ARRAY else type_.width // 8


def coherence_scope(w: Emitter, qualifiers: i64) -> i64:
    """The id of the scope in which an access is made available or visible, or 0."""
    for qualifier, scope in _SCOPE_OF_COHERENCE:
        if qualifiers & qualifier:
            if scope == codes.SCOPE_DEVICE:
                w.out.require(codes.CAPABILITY_VULKAN_MEMORY_MODEL_DEVICE_SCOPE)
            return w.operand(Constant(U32, scope))
    return 0
