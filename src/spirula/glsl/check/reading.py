"""The rules for reading a place, and for writing one."""

from __future__ import annotations

from typing import Final

from mypy_extensions import i64

from spirula.front.places import MemoryPlace, Place, SwizzlePlace, is_plain
from spirula.glsl.context import GlslContext
from spirula.ir import codes, ops
from spirula.ir.annotations import PATCH, READ_ONLY, WRITE_ONLY
from spirula.ir.builder import storage_of
from spirula.ir.types import (
    ARRAY,
    HAS_OPAQUE,
    HAS_RUNTIME_ARRAY,
    POISON,
    Member,
    Reference,
    Struct,
    without_arrays,
)
from spirula.ir.values import POISONED, Constant, Global, Instruction, Named, Value
from spirula.options import stages

_WHY_READ_ONLY: Final = {
    codes.STORAGE_INPUT: "it is an input",
    codes.STORAGE_UNIFORM: "it is uniform",
    codes.STORAGE_PUSH_CONSTANT: "it is a push constant",
    codes.STORAGE_SHADER_RECORD_BUFFER_KHR: "it is a shader record",
}


def read(cx: GlslContext, value: Value, at: i64, is_update: bool = False) -> Value:
    """The value in a place. Any other value stays as it is."""
    if isinstance(value, MemoryPlace):
        return _read_place(cx, value, at, is_update)
    if is_plain(value) or not isinstance(value, Place):
        return value
    return _read_place(cx, value, at, is_update)


def _read_place(cx: GlslContext, value: Place, at: i64, is_update: bool) -> Value:
    traits = value.type.traits
    if value.qualifiers & WRITE_ONLY and not traits & HAS_OPAQUE:
        if storage_of(value.root) == codes.STORAGE_OUTPUT:
            return cx.fail(at, f"cannot read {describe(value)}: a mesh shader only writes outputs")
        if _has_name(value) and not is_update:
            return cx.fail(at, f"cannot read {describe(value)}: it is 'writeonly'")
        _withdraw(cx, value, WRITE_ONLY, at, f"{describe(value)} is read, so it is not 'writeonly'")
    if traits & HAS_RUNTIME_ARRAY:
        return cx.fail(at, f"cannot use all of {describe(value)}: its size is not known")
    if value.type.kind >= ARRAY and _is_block(value):
        return cx.fail(at, f"cannot use the block {describe(value)} as a value")
    cx.build.at = at
    return value.load(cx.build) if value.type is not POISON else POISONED


def writable(cx: GlslContext, target: Value, at: i64, verb: str = "assign to") -> Place | None:
    """The place, if it may be written. If not, it says why."""
    if target.type is POISON:
        return None
    if not isinstance(target, Place):
        kind = "a constant" if target.known else "the result of an expression"
        cx.report.error(at, f"cannot {verb} {kind}")
        return None
    if target.qualifiers & READ_ONLY and isinstance(target.root.type, Reference):
        _withdraw(
            cx, target, READ_ONLY, at, f"{describe(target)} is written, so it is not 'readonly'"
        )
    fault = _why_not_writable(cx, target)
    if not fault:
        return target
    error = cx.report.error(at, f"cannot {verb} {describe(target)}: {fault}")
    if isinstance(target.root, Named) and target.root.at and target.qualifiers & READ_ONLY:
        error.note(target.root.at, "it is declared here")
    return None


def _why_not_writable(cx: GlslContext, target: Place) -> str:
    traits = target.type.traits
    if traits & HAS_OPAQUE:
        return f"'{cx.spell(target.type)}' is opaque"
    if target.qualifiers & READ_ONLY:
        return _WHY_READ_ONLY.get(storage_of(target.root), "it is read-only")
    if traits & HAS_RUNTIME_ARRAY:
        return "its size is not known"
    if isinstance(target, SwizzlePlace) and target.repeats():
        return "the swizzle names a component twice"
    if target.type.kind >= ARRAY and _is_block(target):
        return "it is a whole block"
    if cx.stage == stages.TESS_CONTROL and _is_another_vertex(cx, target):
        return "an invocation may write only its own vertex, indexed by 'gl_InvocationID'"
    return ""


def _has_name(place: Place) -> bool:
    return isinstance(place.root, Named) and place.root.name != ""


def _withdraw(cx: GlslContext, place: Place, promise: i64, at: i64, warning: str) -> None:
    """Take back a memory qualifier that the shader breaks, so that no driver relies on it.

    GLSL makes this an error, but glslang misses it in these cases, and shaders in use have it.
    """
    cx.report.warning(at, warning, "broken-qualifier")
    root = place.root
    if isinstance(root, Global):
        root.annotations.qualifiers &= ~promise
    elif isinstance(root.type, Reference):
        root.type.qualifiers &= ~promise
    place.qualifiers &= ~promise
    inner = place.parent if isinstance(place, SwizzlePlace) else place
    while isinstance(inner, MemoryPlace) and inner.parent is not None:
        member = member_of(inner)
        if member is not None and member.annotations is not None:
            member.annotations.qualifiers &= ~promise
        inner = inner.parent


def _is_block(place: Place) -> bool:
    inner = without_arrays(place.type)
    return isinstance(inner, Struct) and inner.is_block


def _is_another_vertex(cx: GlslContext, target: Place) -> bool:
    root = target.root
    if (
        not isinstance(root, Global)
        or root.storage != codes.STORAGE_OUTPUT
        or target.qualifiers & PATCH
    ):
        return False
    place = target.parent if isinstance(target, SwizzlePlace) else target
    index: Value | None = None
    while isinstance(place, MemoryPlace) and place.parent is not None:
        index, place = place.index, place.parent
    if index is None:
        return False
    own = cx.builtins.get((codes.BUILTIN_INVOCATION_ID, codes.STORAGE_INPUT))
    return not (isinstance(index, Instruction) and index.op is ops.LOAD and index.first is own)


def describe(place: Place) -> str:
    """Its variable's name, or for an unnamed block its member's."""
    if isinstance(place.root, Named) and place.root.name:
        return f"'{place.root.name}'"
    name = ""
    inner = place.parent if isinstance(place, SwizzlePlace) else place
    while isinstance(inner, MemoryPlace) and inner.parent is not None:
        member = member_of(inner)
        name = name if member is None else member.name
        inner = inner.parent
    return f"'{name}'" if name else "this"


def member_of(place: MemoryPlace) -> Member | None:
    """The member that a place is, if it is one."""
    parent, index = place.parent, place.index
    if parent is not None and isinstance(parent.type, Struct) and isinstance(index, Constant):
        return parent.type.members[index.integer]
    return None
