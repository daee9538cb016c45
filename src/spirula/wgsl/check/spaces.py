"""What each address space can hold, and how it can be accessed."""

from __future__ import annotations

from mypy_extensions import i64

from spirula.ir.types import (
    ARRAY,
    HAS_ARRAY,
    HAS_ATOMIC,
    HAS_BOOL,
    HAS_POISON,
    HAS_RUNTIME_ARRAY,
    HAS_SPECIALIZED_LENGTH,
    Member,
    Struct,
    Type,
)
from spirula.wgsl import types
from spirula.wgsl.check.context import Checker
from spirula.wgsl.types import Access, Space


def access_mode(cx: Checker, space: Space, access: Access | None, at: i64) -> i64:
    if access is None:
        return space.mode
    if space is not types.STORAGE:
        cx.report.error(at, "only the 'storage' address space takes an access mode")
    elif access.mode == types.WRITE:
        cx.report.error(at, "the 'storage' address space can be 'read' or 'read_write'")
    else:
        return access.mode
    return space.mode


def can_hold(cx: Checker, space: Space, mode: i64, type_: Type, at: i64) -> bool:
    """Whether a variable or a pointer in `space` can have this store type. If not, it says why."""
    refused = type_.traits & (_refused_traits(space, mode) | HAS_POISON)
    if not refused or refused & HAS_POISON:
        return not refused
    part, member = _culprit(type_, refused)
    prefix = "read-only " if space is types.STORAGE and refused == HAS_ATOMIC else ""
    text = f"{prefix}'{space.name}' memory cannot hold '{cx.spell(part)}'"
    wants_storage = refused == HAS_RUNTIME_ARRAY and space in (types.UNIFORM, types.WORKGROUP)
    if member is None or wants_storage:
        cx.report.error(at, text)
    else:
        cx.report.error(member.at, text).note(at, f"'{cx.spell(type_)}' is put there here")
    return False


def _refused_traits(space: Space, mode: i64) -> i64:
    if space is types.WORKGROUP:
        return types.NOT_PLAIN | HAS_RUNTIME_ARRAY
    if space is types.STORAGE:
        atomics = 0 if mode == types.READ_WRITE else HAS_ATOMIC
        return types.NOT_PLAIN | HAS_BOOL | HAS_SPECIALIZED_LENGTH | atomics
    if space.is_shared_with_host:
        return types.NOT_CONSTRUCTIBLE | HAS_BOOL | (HAS_ARRAY if space is types.IMMEDIATE else 0)
    return types.NOT_CONSTRUCTIBLE


def _culprit(type_: Type, traits: i64) -> tuple[Type, Member | None]:
    """The innermost part of a type that has one of `traits`, and the last member on the way."""
    member: Member | None = None
    while True:
        if isinstance(type_, Struct):
            member = next(each for each in type_.members if each.type.traits & traits)
            type_ = member.type
        elif type_.kind == ARRAY and type_.element.traits & traits:
            type_ = type_.element
        else:
            return type_, member
