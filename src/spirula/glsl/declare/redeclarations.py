"""Declarations that change a variable that exists: one of GLSL's own, or `invariant x;`."""

from __future__ import annotations

from typing import Final

from mypy_extensions import i32, i64

from spirula.front.parameters import Passed
from spirula.front.places import MemoryPlace, Place
from spirula.front.scopes import ValueMeaning, predeclare
from spirula.glsl import tree
from spirula.glsl.builtins import blocks, variables
from spirula.glsl.builtins.constants import CONSTANTS
from spirula.glsl.check import names
from spirula.glsl.check.reading import member_of
from spirula.glsl.context import GlslContext
from spirula.glsl.declare import arrays, feedback, layouts, qualifiers, varyings
from spirula.glsl.declare.block_body import BlockBody
from spirula.glsl.declare.qualifiers import Qualifiers
from spirula.glsl.declare.specialization import specialize
from spirula.glsl.keywords import is_reserved
from spirula.ir import annotations as bits
from spirula.ir import codes
from spirula.ir.builder import storage_of
from spirula.ir.types import ARRAY, HAS_POISON, POISON, Type
from spirula.ir.values import USES_PRECISE, Global

_DEPTH_MODES: Final = {
    "depth_greater": codes.MODE_DEPTH_GREATER,
    "depth_less": codes.MODE_DEPTH_LESS,
    "depth_unchanged": codes.MODE_DEPTH_UNCHANGED,
}
_OF_CAPTURE: Final = layouts.XFB_BUFFER | layouts.XFB_OFFSET | layouts.STREAM
_LAYOUTS_OF_BUILTIN: Final = {"gl_FragCoord": layouts.FRAG_COORD, "gl_FragDepth": layouts.DEPTH}


def variable(cx: GlslContext, gathered: Qualifiers, type_: Type, node: tree.Declarator) -> bool:
    """Redeclare a builtin variable, and say whether the name is one."""
    name = node.name.name
    at = node.at
    if not is_reserved(node.name) or not variables.is_variable(cx, name):
        return False
    is_repeated = name in cx.redeclared
    if name in _LAYOUTS_OF_BUILTIN and node.name.meaning is not None and not is_repeated:
        cx.report.error(at, f"'{name}' must be redeclared before it is used")
    cx.redeclared.add(name)
    place = names.value_named(cx, node.name, at)
    if not isinstance(place, MemoryPlace) or type_.traits & HAS_POISON:
        return True
    storage = storage_of(place.root)
    if gathered.storage != ("in" if storage == codes.STORAGE_INPUT else "out") or node.initializer:
        cx.report.error(at, f"a redeclaration cannot change the storage of '{name}'")
    elif not _fits(place.type, type_):
        cx.report.error(at, f"'{name}' has the type '{cx.spell(place.type)}'")
    elif is_repeated and place.type.kind == ARRAY and place.type.count != 0:
        cx.report.error(at, f"'{name}' already has its size")
    elif type_ is not place.type and type_.count != 0:
        blocks.check_length(cx, name, type_.count, at)
        arrays.resize(cx, place, type_, at)
    kinds = _LAYOUTS_OF_BUILTIN.get(name, _OF_CAPTURE if storage == codes.STORAGE_OUTPUT else 0)
    kinds |= layouts.VIEWPORT if name == "gl_Layer" else 0
    qualifiers.allow(cx, gathered, varyings.allowed_bits(cx, storage), kinds, f"'{name}'")
    _add_qualifiers(cx, place, gathered.bits & (bits.INVARIANT | bits.PRECISE))
    for word in gathered.layout:
        if word in _DEPTH_MODES:
            cx.entry.modes[_DEPTH_MODES[word]] = []
        elif word == "viewport_relative" and isinstance(place.root, Global):
            place.root.annotations.decorate(codes.DECORATION_VIEWPORT_RELATIVE_NV)
        elif word == "pixel_center_integer":
            cx.report.error(at, "Vulkan does not allow 'pixel_center_integer'")
    if place.parent is None and isinstance(place.root, Global):
        feedback.capture_variable(cx, gathered, place.root)
    return True


def _fits(builtin: Type, declared: Type) -> bool:
    """Whether the type is the builtin's, but for an array's size that one of them lacks."""
    if (
        builtin.kind == ARRAY
        and declared.kind == ARRAY
        and (builtin.count == 0 or declared.count == 0)
    ):
        return builtin.element is declared.element
    return builtin is declared


def block(cx: GlslContext, gathered: Qualifiers, node: tree.InterfaceBlock) -> None:
    """`out gl_PerVertex { ... };` and its like, which keep some of the members."""
    instance = node.name.name if node.instance is None else node.instance.name.name
    row = blocks.row_of(cx, instance)
    body = BlockBody(cx, gathered, node)
    if row is None or row.block != node.name.name or row.storage != gathered.storage:
        cx.report.error(
            node.at, f"the {cx.stage} stage has no such builtin block as this '{node.name.name}'"
        )
        return
    if instance in cx.builtin_blocks:
        cx.report.error(node.at, f"'{instance}' can be redeclared only once, and before it is used")
        return
    if body.type is POISON:
        return
    if (body.type.kind == ARRAY) != (node.instance is not None):
        cx.report.error(body.at, f"'{instance}' must be an array")
        return
    storage = varyings.storage_class(gathered)
    kinds = _OF_CAPTURE if storage == codes.STORAGE_OUTPUT else 0
    qualifiers.allow(cx, gathered, bits.PER_PRIMITIVE, kinds, "a builtin block")
    body.allow(varyings.allowed_bits(cx, storage), kinds)
    for position, member in enumerate(body.struct.members):
        known = blocks.member_type(cx, row, member.name)
        if known is None:
            cx.report.error(member.at, f"'{row.block}' has no member '{member.name}' here")
            return
        if not _fits(known, member.type) and member.type is not POISON:
            cx.report.error(member.at, f"'{member.name}' has the type '{cx.spell(known)}'")
        blocks.check_length(cx, member.name, member.type.count, member.at)
        member.annotate().qualifiers |= body.qualifiers[position].bits & bits.INVARIANT
    place = blocks.install(cx, row, body.struct, body.type, body.at)
    assert isinstance(place.root, Global)
    feedback.capture_block(cx, gathered, body.qualifiers, body.struct, place.root)


def requalify(cx: GlslContext, gathered: Qualifiers, node: tree.Declarator) -> None:
    """`invariant x;`, `precise x;`, or `layout(constant_id = 3) gl_MaxImageUnits;`."""
    if gathered.layout_kinds == layouts.CONSTANT_ID and node.name.name in CONSTANTS:
        value = names.value_named(cx, node.name, node.at)
        if value.type is not POISON:
            value = specialize(cx, gathered.number("constant_id"), value, node)
            predeclare(node.name, ValueMeaning(node.at, value))
        return
    qualifiers.allow(cx, gathered, bits.INVARIANT | bits.PRECISE, 0, "a variable that exists")
    qualifiers.forbid_storage(cx, gathered, node.at, "a variable that exists")
    if gathered.precision:
        cx.report.error(node.at, "a variable that exists cannot be given a precision")
    place = names.value_named(cx, node.name, node.at)
    if not isinstance(place, (MemoryPlace, Passed)):
        if place.type is not POISON:
            cx.report.error(node.at, f"'{node.name.name}' is not a variable")
        return
    storage = storage_of(place.root)
    is_varying = storage == codes.STORAGE_INPUT or storage == codes.STORAGE_OUTPUT
    if gathered.bits & bits.INVARIANT and (
        not is_varying
        or cx.scopes.depth != 0
        or not varyings.allowed_bits(cx, storage) & bits.INVARIANT
    ):
        cx.report.error(
            node.at, "only an output can be made 'invariant', and only outside functions"
        )
    _add_qualifiers(cx, place, gathered.bits & (bits.INVARIANT | bits.PRECISE))


def _add_qualifiers(cx: GlslContext, place: Place, added: i64) -> None:
    member = member_of(place) if isinstance(place, MemoryPlace) else None
    root = place.root
    if added & bits.PRECISE:
        cx.build.note(USES_PRECISE)
    if member is not None:
        member.annotate().qualifiers |= added
        return
    root.flags |= i32(added & bits.PRECISE)
    if added & bits.INVARIANT and isinstance(root, Global):
        varyings.make_invariant(root)
