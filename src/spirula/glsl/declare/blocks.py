"""Interface blocks: which kind each is, its names, and the blocks of inputs and outputs."""

from __future__ import annotations

from typing import Final

from mypy_extensions import i32

from spirula.front.interfaces import MOST_LOCATIONS, location_count
from spirula.front.places import MemoryPlace
from spirula.front.scopes import ValueMeaning
from spirula.glsl import tree
from spirula.glsl.check import names
from spirula.glsl.context import GlslContext
from spirula.glsl.declare import (
    buffers,
    feedback,
    layouts,
    qualifiers,
    redeclarations,
    shared,
    types,
    varyings,
)
from spirula.glsl.declare.block_body import BlockBody
from spirula.glsl.declare.qualifiers import OF_VARYINGS, Qualifiers
from spirula.glsl.extensions import Needs
from spirula.glsl.keywords import is_reserved
from spirula.ir import annotations as bits
from spirula.ir import codes
from spirula.ir.annotations import UNSET
from spirula.ir.builder import storage_of
from spirula.ir.types import ARRAY
from spirula.ir.values import POISONED, Global, Value
from spirula.options import stages

_STAGE_BLOCKS: Final = Needs(
    150, 320, "GL_EXT_shader_io_blocks GL_ARB_separate_shader_objects GL_EXT_mesh_shader"
)
_WITHOUT_BLOCKS: Final = ("", "inout", "taskPayloadSharedEXT")


def declare_block(cx: GlslContext, node: tree.InterfaceBlock) -> None:
    gathered = qualifiers.gather(cx, node.qualifiers)
    storage = gathered.storage
    if cx.scopes.depth != 0:
        cx.report.error(node.at, "a block can be declared only outside functions")
        return
    if is_reserved(node.name):
        redeclarations.block(cx, gathered, node)
        return
    if gathered.layout_kinds & layouts.REFERENCE and storage == "buffer":
        buffers.define_reference(cx, gathered, node)
        return
    _claim_name(cx, storage, node)
    body = BlockBody(cx, gathered, node)
    place: MemoryPlace | None = None
    if storage in _WITHOUT_BLOCKS or gathered.is_const:
        cx.report.error(node.at, f"a block cannot be '{storage or 'without storage'}'")
    elif storage == "uniform" or storage == "buffer":
        place = buffers.declare_buffer(cx, gathered, body)
    elif storage == "shared":
        place = buffers.declare_shared(cx, gathered, body)
    elif storage == "in" or storage == "out":
        place = _stage_block(cx, gathered, body)
    else:
        place = shared.declare(cx, gathered, body.type, body.instance_name, body.at)
        body.allow(0, 0)
        body.struct.is_block = False
    _name_contents(cx, node, body, place)


def _claim_name(cx: GlslContext, storage: str, node: tree.InterfaceBlock) -> None:
    name = node.name.name
    earlier = cx.block_names.setdefault(node.name, {}).setdefault(storage, node.at)
    meaning = node.name.meaning
    if meaning is not None and meaning.depth == 0:
        earlier = meaning.at
    if earlier != node.at:
        error = cx.report.error(node.at, f"'{name}' is already declared")
        error.note(earlier, "the earlier declaration is here")
    names.may_declare(cx, node.name, node.at)


def _name_contents(
    cx: GlslContext, node: tree.InterfaceBlock, body: BlockBody, place: MemoryPlace | None
) -> None:
    if place is not None:
        body.await_member_sizes(place, storage_of(place.root) == codes.STORAGE_STORAGE_BUFFER)
    if node.instance is not None:
        names.declare(cx, node.instance.name, ValueMeaning(node.instance.at, place or POISONED))
        return
    for position in range(body.struct.count):
        symbol = cx.symbols.named(body.struct.members[position].name)
        value: Value = POISONED if place is None else body.member_place(place, position)
        names.declare(cx, symbol, ValueMeaning(body.struct.members[position].at, value))


def _stage_block(cx: GlslContext, gathered: Qualifiers, body: BlockBody) -> MemoryPlace | None:
    storage = varyings.storage_class(gathered)
    at = body.struct.at
    cx.require(_STAGE_BLOCKS, at, f"an '{gathered.storage}' block")
    if cx.stage == (stages.VERTEX if storage == codes.STORAGE_INPUT else stages.FRAGMENT):
        cx.report.error(at, f"the {cx.stage} stage cannot have an '{gathered.storage}' block")
    allowed = varyings.allowed_bits(cx, storage)
    kinds = varyings.allowed_layouts(cx, storage) & ~layouts.INDEX
    whole = allowed & (bits.PATCH | bits.PER_PRIMITIVE | bits.PER_VERTEX | bits.PRECISE)
    qualifiers.allow(cx, gathered, whole, kinds & ~layouts.COMPONENT, "a block")
    body.allow(allowed, kinds)
    for position, member in enumerate(body.struct.members):
        own = body.qualifiers[position]
        if own.bits & bits.PATCH and not gathered.bits & bits.PATCH:
            cx.report.error(member.at, "a member can be 'patch' only if its whole block is")
        annotations = member.annotate()
        annotations.qualifiers |= (own.bits | gathered.bits & ~bits.PER_VERTEX) & OF_VARYINGS
        varyings.check_content(cx, storage, own.bits | gathered.bits, member.type, member.at)
        varyings.set_place(cx, own, annotations, member.type, member.at)
    place = varyings.declare(cx, gathered, body.type, body.instance_name, body.at)
    if place is not None and isinstance(place.root, Global):
        variable = place.root
        variable.flags |= i32(types.value_flags(cx, gathered, body.struct, at))
        variable.annotations.qualifiers |= gathered.bits & (bits.PATCH | bits.PER_VERTEX)
        _locate(cx, gathered, body, variable)
        feedback.capture_block(cx, gathered, body.qualifiers, body.struct, variable)
    return place


def _locate(cx: GlslContext, gathered: Qualifiers, body: BlockBody, variable: Global) -> None:
    """SPIR-V wants a location on the block, or one on each member."""
    members = body.struct.members
    following = gathered.number("location")
    placed = [member for member in members if member.annotate().location != UNSET]
    if not placed:
        variable.annotations.location = following
        return
    is_arrayed = varyings.size_source(cx, variable.storage, gathered.bits) != ""
    if (body.type.element if is_arrayed else body.type).kind == ARRAY:
        cx.report.error(body.struct.at, "the members of an array of blocks cannot have locations")
    if following == UNSET and len(placed) < len(members):
        cx.report.error(body.struct.at, "give the block a location, or give each member one")
    for member in members:
        annotations = member.annotate()
        if annotations.location == UNSET:
            annotations.location = max(following, 0)
        following = annotations.location + min(location_count(member.type), MOST_LOCATIONS)
