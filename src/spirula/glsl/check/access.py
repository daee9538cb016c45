"""Members, swizzles, indices and `.length()`."""

from __future__ import annotations

from typing import Final

from mypy_extensions import i64

from spirula.cfamily import tree
from spirula.front import places
from spirula.front.places import NO_SWIZZLE, MemoryPlace
from spirula.glsl.builtins import blocks
from spirula.glsl.check import cooperative, references
from spirula.glsl.check.reading import member_of, read
from spirula.glsl.context import GlslContext
from spirula.glsl.declare.arrays import unsized_record
from spirula.glsl.extensions import NO_VERSION, Needs, extension
from spirula.ir import codes, ops
from spirula.ir.builder import storage_of
from spirula.ir.types import (
    ARRAY,
    COOPERATIVE,
    HAS_OPAQUE,
    I32,
    POISON,
    SCALAR,
    U32,
    VECTOR,
    Array,
    Member,
    Reference,
    Struct,
    Type,
    is_integer,
    scalar_of,
)
from spirula.ir.values import AT_RUN_TIME, POISONED, Constant, Global, Named, SpecOperation, Value

_LETTERS: Final = places.swizzle_letters("xyzw", "rgba", "stpq")
_SHORTHANDS: Final = Needs(420, NO_VERSION, "GL_ARB_shading_language_420pack")
_INDEXED_RESOURCES: Final = Needs(400, 320, "GL_ARB_gpu_shader5 GL_EXT_gpu_shader5")
_RUNTIME_DESCRIPTORS: Final = extension("GL_EXT_nonuniform_qualifier")
_DESCRIPTORS: Final = (
    codes.STORAGE_UNIFORM_CONSTANT,
    codes.STORAGE_UNIFORM,
    codes.STORAGE_STORAGE_BUFFER,
)


def member(cx: GlslContext, node: tree.Member) -> Value:
    base = cx.expression(node.base)
    type_ = base.type
    cx.build.at = node.at
    if type_.kind <= VECTOR:
        spelling = node.name.spelling
        code = places.read_swizzle(spelling, _LETTERS, type_.count)
        if code == NO_SWIZZLE:
            return cx.fail(node.at, places.swizzle_fault(spelling, _LETTERS, type_.count))
        if type_.kind == SCALAR:
            cx.require(_SHORTHANDS, node.at, "a swizzle of a scalar")
        if type_.traits & cx.storage_only and len(spelling) > 1:
            cx.allows_arithmetic(type_, node.at)
        return places.swizzle(cx.build, base, code, len(spelling))
    if isinstance(type_, Reference):
        base = references.target(cx, base, node.at)
        type_ = base.type
    name = node.name.name
    if isinstance(type_, Struct):
        position = type_.find(name)
        if position >= 0:
            return places.member(cx.build, base, position)
        hint = cx.report.suggestion(name, [member.name for member in type_.members])
        return cx.fail(node.at, f"'{cx.spell(type_)}' has no member '{name}'{hint}")
    if type_ is POISON:
        return POISONED
    return cx.fail(node.at, f"'{cx.spell(type_)}' has no members, so no '{name}'")


def index(cx: GlslContext, node: tree.Index) -> Value:
    base = cx.expression(node.base)
    if node.index is None:
        return cx.fail(node.at, "expected an index between '[' and ']'")
    position = cx.value(node.index)
    type_ = base.type
    if type_ is POISON or position.type is POISON:
        return POISONED
    if position.type.kind != SCALAR or not is_integer(position.type):
        return cx.fail(node.at, f"an index must be an integer, not '{cx.spell(position.type)}'")
    cx.build.at = node.at
    if isinstance(type_, Reference):
        return references.offset(cx, ops.ADD, read(cx, base, node.at), position, node.at)
    if type_.kind == SCALAR or type_.kind > ARRAY:
        if type_.kind == COOPERATIVE:
            return cooperative.component(cx, base, position)
        return cx.fail(node.at, f"'{cx.spell(type_)}' cannot be indexed")
    if position.type.width < 32:
        position = cx.build.convert(position, scalar_of(position.type.family, 32))
    if isinstance(position, Constant):
        number = position.integer
        is_bounded = type_.count != 0 and not _is_sized_by_operation(type_)
        if number < 0 or (is_bounded and number >= type_.count):
            return cx.fail(node.at, f"the index {number} is out of range for '{cx.spell(type_)}'")
    elif type_.traits & HAS_OPAQUE and position.known == AT_RUN_TIME:
        cx.require(_INDEXED_RESOURCES, node.at, "a variable index into an array of resources")
    if type_.count == 0 and isinstance(base, MemoryPlace):
        _index_unsized(cx, base, position, node.at)
    return places.element(cx.build, base, position)


def _is_sized_by_operation(type_: Type) -> bool:
    """An array that one specialization constant sizes is held to that constant's default."""
    return isinstance(type_, Array) and isinstance(type_.length, SpecOperation)


def _index_unsized(cx: GlslContext, array: MemoryPlace, position: Value, at: i64) -> None:
    unsized = unsized_record(cx, array)
    if unsized is None:
        return
    if isinstance(position, Constant):
        unsized.least = max(unsized.least, position.integer + 1)
        owner = member_of(array) or array.root
        if isinstance(owner, (Member, Named)):
            blocks.check_length(cx, owner.name, unsized.least, at)
    elif array.parent is None and storage_of(array.root) in _DESCRIPTORS:
        unsized.is_runtime_sized = True
        cx.require(_RUNTIME_DESCRIPTORS, at, "a variable index into an array with no size")
    elif _ends_uniform_block(array) and cx.has("GL_EXT_uniform_buffer_unsized_array"):
        if cx.options.target.wgpu:
            cx.report.error(at, "wgpu has no runtime-sized array in a uniform block")
        unsized.is_runtime_sized = True
        cx.module.capabilities.append(codes.CAPABILITY_RUNTIME_DESCRIPTOR_ARRAY)
    elif not unsized.source:
        cx.report.error(at, "an array must be given a size before a variable indexes it")


def _ends_uniform_block(array: MemoryPlace) -> bool:
    block = None if array.parent is None else array.parent.type
    is_last = isinstance(block, Struct) and member_of(array) is block.members[-1]
    return is_last and storage_of(array.root) == codes.STORAGE_UNIFORM


def method(cx: GlslContext, callee: tree.Member, arguments: list[tree.Expression]) -> Value:
    """`length()`, which is the only one."""
    base = cx.expression(callee.base)
    type_ = base.type
    at = callee.at
    if type_ is POISON:
        return POISONED
    if type_.kind == COOPERATIVE and callee.name.name == "length" and not arguments:
        return cooperative.length(cx, type_)
    if callee.name.name != "length" or type_.kind == SCALAR or type_.kind > ARRAY:
        return cx.fail(at, f"'{cx.spell(type_)}' has no method '{callee.name.name}'")
    if arguments:
        return cx.fail(at, "'length' takes no arguments")
    if isinstance(type_, Array) and type_.length is not None:
        return cx.build.convert(type_.length, I32)
    if type_.count != 0:
        return Constant(I32, int(type_.count))
    if isinstance(base, MemoryPlace) and unsized_record(cx, base) is None:
        block, position = base.parent, base.index
        if block is not None and isinstance(position, Constant) and isinstance(base.root, Global):
            pointer = block.pointer(cx.build)
            count = cx.build.emit(ops.ARRAY_LENGTH, U32, [pointer], position.integer)
            return cx.build.convert(count, I32)
    return cx.fail(at, "this array has no known length")
