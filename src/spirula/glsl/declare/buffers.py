"""Blocks with a layout: buffers, push constants, shared blocks and buffer references."""

from __future__ import annotations

from typing import Final

from mypy_extensions import i64

from spirula.front.places import MemoryPlace, at_pointer
from spirula.front.scopes import TypeMeaning, ValueMeaning
from spirula.glsl import tree
from spirula.glsl.check import names
from spirula.glsl.context import GlslContext
from spirula.glsl.declare import arrays, layouts, qualifiers, resources
from spirula.glsl.declare.block_body import BlockBody
from spirula.glsl.declare.qualifiers import Qualifiers
from spirula.glsl.extensions import extension
from spirula.ir import codes
from spirula.ir import layout as rules
from spirula.ir.annotations import MEMORY, READ_ONLY, UNSET, WRITE_ONLY
from spirula.ir.layout import Layout, Layouts
from spirula.ir.types import (
    ARRAY,
    HAS_POISON,
    POISON,
    VECTOR,
    VOID,
    Member,
    Reference,
    Struct,
    without_arrays,
)
from spirula.ir.values import Global
from spirula.source import limits
from spirula.source.symbols import Symbol

_RULES: Final = {"std140": rules.STD140, "std430": rules.STD430, "scalar": rules.SCALAR_LAYOUT}
_RELAXED_RULES: Final = _RULES | {"std140": rules.RELAXED_STD140, "std430": rules.RELAXED_STD430}
_OF_EVERY_BUFFER: Final = layouts.PACKING | layouts.MAJORNESS | layouts.ALIGN
SHARED_BLOCKS: Final = extension("GL_EXT_shared_memory_block")


def declare_buffer(cx: GlslContext, gathered: Qualifiers, body: BlockBody) -> MemoryPlace | None:
    is_uniform = gathered.storage == "uniform"
    unbound = layouts.PUSH_CONSTANT if is_uniform else layouts.SHADER_RECORD
    is_bound = not gathered.layout_kinds & unbound
    kinds = _OF_EVERY_BUFFER | (layouts.BINDING if is_bound else unbound)
    qualifiers.allow(cx, gathered, _memory_qualifiers(gathered), kinds, "this block")
    packing = gathered.packing or (cx.defaults.packing.get(gathered.storage) if is_bound else "")
    if is_uniform and is_bound:
        if packing == "std430" and not cx.has("GL_EXT_scalar_block_layout"):
            cx.report.error(
                body.struct.at,
                "a uniform block cannot be 'std430' without GL_EXT_scalar_block_layout",
            )
        packing = packing or "std140"
    packed = _prepare_members(cx, gathered, body, packing or "std430")
    if body.type is POISON:
        return None
    if is_bound:
        storage = codes.STORAGE_UNIFORM if is_uniform else codes.STORAGE_STORAGE_BUFFER
    else:
        storage = (
            codes.STORAGE_PUSH_CONSTANT if is_uniform else codes.STORAGE_SHADER_RECORD_BUFFER_KHR
        )
    variable = cx.module.add_global(body.instance_name, body.type, storage, body.at)
    variable.annotations.qualifiers = gathered.bits & MEMORY
    cx.buffers.append((variable, packed))
    if is_bound:
        return resources.bind(cx, gathered, variable)
    word = "push_constant" if is_uniform else "shaderRecordEXT"
    earlier = cx.stage_data.setdefault((storage, 0), variable)
    if earlier is not variable:
        error = cx.report.error(body.struct.at, f"a stage can have only one '{word}' block")
        error.note(earlier.at, "the other is here")
    if body.type.kind == ARRAY:
        cx.report.error(body.at, f"a '{word}' block cannot be an array")
    variable.keep = True
    return at_pointer(variable, READ_ONLY)


def declare_shared(cx: GlslContext, gathered: Qualifiers, body: BlockBody) -> MemoryPlace | None:
    if not cx.require(SHARED_BLOCKS, body.struct.at, "a 'shared' block"):
        return None
    qualifiers.allow(cx, gathered, MEMORY, _OF_EVERY_BUFFER, "a 'shared' block")
    packing = gathered.packing or cx.defaults.packing.get("shared", "std430")
    packed = _prepare_members(cx, gathered, body, packing)
    if body.type is not body.struct:
        if body.type is not POISON:
            cx.report.error(body.at, "a 'shared' block cannot be an array")
        return None
    variable = cx.module.add_global(body.instance_name, body.type, codes.STORAGE_WORKGROUP, body.at)
    variable.annotations.qualifiers = gathered.bits & MEMORY
    variable.keep = True
    cx.buffers.append((variable, packed))
    return at_pointer(variable, variable.annotations.qualifiers)


def _memory_qualifiers(block: Qualifiers) -> i64:
    """Those that a block and its members may have. Of a uniform one they say nothing new."""
    return MEMORY & ~WRITE_ONLY if block.storage == "uniform" else MEMORY


def _prepare_members(
    cx: GlslContext, gathered: Qualifiers, body: BlockBody, packing: str
) -> Layouts:
    """Hand the block's and the members' qualifiers to the layout rule."""
    body.allow(_memory_qualifiers(gathered), layouts.OFFSET | layouts.ALIGN | layouts.MAJORNESS)
    row_major = gathered.row_major
    if row_major is None:
        row_major = cx.defaults.row_major.get(gathered.storage, False)
    block_alignment = _power_of_two(cx, gathered, "align", body.struct.at)
    members = body.struct.members
    for position in range(body.struct.count):
        member = members[position]
        own = body.qualifiers[position]
        member.row_major = row_major if own.row_major is None else own.row_major
        member.alignment = block_alignment
        if own is not qualifiers.NONE:
            member.offset = own.number("offset")
            member.alignment = _power_of_two(cx, own, "align", member.at) or block_alignment
            if own.bits & MEMORY and gathered.storage != "uniform":
                member.annotate().qualifiers |= own.bits & MEMORY
    return cx.module.layouts((_RELAXED_RULES if cx.options.hlsl_offsets else _RULES)[packing])


def _power_of_two(cx: GlslContext, gathered: Qualifiers, name: str, at: i64) -> i64:
    """The entry's number, or 0 if there is none."""
    number = gathered.number(name)
    if number != UNSET and (number == 0 or number & number - 1):
        cx.report.error(gathered.position(name, at), f"'{name}' must be a power of two")
        return 0
    return max(number, 0)


def lay_out_buffers(cx: GlslContext) -> None:
    """Last of all, since constant indices anywhere may size a member."""
    shared: list[Global] = []
    for variable, packed in cx.buffers:
        block = without_arrays(variable.type.element)
        assert isinstance(block, Struct)
        variable.layout = _checked_layout(cx, block, packed)
        if variable.storage == codes.STORAGE_WORKGROUP:
            shared.append(variable)
    if shared:
        _overlay(cx, shared)


def _overlay(cx: GlslContext, blocks: list[Global]) -> None:
    """Shared blocks all lie on the same memory, which leaves no room for a shared variable."""
    cx.module.capabilities.append(codes.CAPABILITY_WORKGROUP_MEMORY_EXPLICIT_LAYOUT_KHR)
    for variable in cx.module.globals:
        if variable.storage != codes.STORAGE_WORKGROUP:
            continue
        if variable.layout is None:
            error = cx.report.error(variable.at, f"'{variable.name}' must be in a 'shared' block")
            error.note(blocks[0].at, "since the shader has one")
        elif len(blocks) > 1:
            variable.annotations.decorate(codes.DECORATION_ALIASED)


def _checked_layout(cx: GlslContext, block: Struct, packed: Layouts) -> Layout:
    layout = packed.of(block)
    if layout.size > limits.TYPE_BYTES:
        cx.report.error(block.at, "this block is too large: the limit is 4 GiB")
    has_offsets = False
    for position in range(block.count):
        member = block.members[position]
        if member.offset != UNSET and not member.type.traits & HAS_POISON:
            has_offsets = True
            _check_offset(cx, member, layout.parts[position])
    overlap = layout.first_overlap() if has_offsets else UNSET
    if overlap != UNSET:
        member = block.members[overlap]
        cx.report.error(member.at, f"'{member.name}' lies inside another member")
    return layout


def _check_offset(cx: GlslContext, member: Member, part: Layout) -> None:
    """Since Vulkan 1.1 a vector needs only its scalar's alignment, unless it straddles 16 bytes."""
    alignment = part.alignment
    is_relaxed = cx.options.target.vulkan >= 11 or cx.options.hlsl_offsets
    if is_relaxed and part.type.kind == VECTOR and not rules.straddles(member.offset, part.size):
        alignment = part.type.width // 8
    if member.offset % alignment:
        cx.report.error(
            member.at, f"the offset of '{member.name}' must be a multiple of {alignment}"
        )


def announce_reference(cx: GlslContext, symbol: Symbol, at: i64) -> Reference:
    """The type of a `buffer_reference` block, which may be named before its members are known."""
    meaning = symbol.meaning
    if isinstance(meaning, TypeMeaning) and isinstance(meaning.type, Reference):
        return meaning.type
    reference = Reference(symbol.name, VOID)
    names.declare(cx, symbol, TypeMeaning(at, reference))
    cx.references.append((reference, at))
    return reference


def define_reference(cx: GlslContext, gathered: Qualifiers, node: tree.InterfaceBlock) -> None:
    reference = announce_reference(cx, node.name, node.at)
    if reference.layout is not None:
        cx.report.error(node.at, f"'{reference.name}' is already defined")
    if "buffer_reference" not in gathered.layout:
        cx.report.error(node.at, "'buffer_reference_align' needs 'buffer_reference'")
    body = BlockBody(cx, gathered, node)
    kinds = _OF_EVERY_BUFFER | layouts.REFERENCE | layouts.BINDING
    qualifiers.allow(cx, gathered, MEMORY, kinds, "a buffer reference")
    packing = gathered.packing or cx.defaults.packing.get("buffer", "std430")
    for member in body.struct.members[:-1]:
        if arrays.is_unsized(member.type):
            member.type = cx.fail(member.at, "only the last member can have no size").type
    reference.element = body.struct
    reference.layout = _checked_layout(
        cx, body.struct, _prepare_members(cx, gathered, body, packing)
    )
    reference.alignment = _power_of_two(cx, gathered, "buffer_reference_align", node.at) or 16
    reference.qualifiers = gathered.bits & MEMORY
    if node.instance is not None and body.type is not POISON:
        # With a name after it, the block is an ordinary buffer too.
        variable = cx.module.add_global(
            body.instance_name, body.type, codes.STORAGE_STORAGE_BUFFER, body.at
        )
        variable.annotations.qualifiers = reference.qualifiers
        variable.layout = reference.layout
        place = resources.bind(cx, gathered, variable)
        names.declare(cx, node.instance.name, ValueMeaning(body.at, place))


def check_references(cx: GlslContext) -> None:
    for reference, at in cx.references:
        if reference.layout is None:
            cx.report.error(at, f"the block of '{reference.name}' is never defined")
