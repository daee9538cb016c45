"""Atomics, barriers, and memory by its address."""

from __future__ import annotations

from typing import Final

from mypy_extensions import i64

from spirula.front import memory, textures
from spirula.front.builtins import Invocation
from spirula.front.expanders import NOTHING, op_of
from spirula.front.places import MemoryPlace, PartPlace, Place, at_pointer, member, rvalue, spilled
from spirula.hlsl import layouts, registers
from spirula.hlsl.context import Checker, checker_of
from spirula.hlsl.conversions import concrete, converted, natural_type
from spirula.hlsl.operators import writable
from spirula.hlsl.places import Texel
from spirula.hlsl.types import HOLDS_RESOURCE, Argument
from spirula.ir import codes, device_ops, ops
from spirula.ir import types as ir
from spirula.ir.annotations import NON_UNIFORM
from spirula.ir.builder import storage_of
from spirula.ir.ops import Op
from spirula.ir.types import Member, Reference, Struct, Type
from spirula.ir.values import (
    MUST_INLINE,
    NEEDS_LEGALIZING,
    POISONED,
    USES_NON_UNIFORM,
    Constant,
    Global,
    Parameter,
    Value,
)
from spirula.options import stages

ATOMICS: Final = {
    "InterlockedAdd": device_ops.ATOMIC_ADD,
    "InterlockedAnd": device_ops.ATOMIC_AND,
    "InterlockedOr": device_ops.ATOMIC_OR,
    "InterlockedXor": device_ops.ATOMIC_XOR,
    "InterlockedMin": device_ops.ATOMIC_MIN,
    "InterlockedMax": device_ops.ATOMIC_MAX,
    "InterlockedExchange": device_ops.ATOMIC_EXCHANGE,
    "InterlockedCompareExchange": device_ops.ATOMIC_COMPARE_EXCHANGE,
    "InterlockedCompareStore": device_ops.ATOMIC_COMPARE_EXCHANGE,
}
GROUP: Final = codes.SEMANTICS_WORKGROUP_MEMORY
DEVICE: Final = codes.SEMANTICS_UNIFORM_MEMORY | codes.SEMANTICS_IMAGE_MEMORY
WITH_GROUPS: Final = [stages.COMPUTE, stages.TASK, stages.MESH]


def barrier(call: Invocation) -> Value:
    """The row's literal is the kinds of memory."""
    build = call.build
    scope = codes.SCOPE_WORKGROUP if call.literal == GROUP else memory.device_scope(build)
    waits = call.name.endswith("Sync")
    if waits or call.literal == GROUP:
        checker_of(call).only_in(call.at, f"'{call.name}'", [*WITH_GROUPS, stages.TESS_CONTROL])
    if waits:
        return memory.control_barrier(build, codes.SCOPE_WORKGROUP, scope, call.literal)
    return memory.memory_barrier(build, scope, call.literal)


def read_clock(call: Invocation) -> Value:
    scope = call.args[0]
    scopes = (codes.SCOPE_DEVICE, codes.SCOPE_SUBGROUP)
    if not isinstance(scope, Constant) or scope.integer not in scopes:
        return call.cx.fail(call.at, "a clock's scope is 'vk::DeviceScope' or 'vk::SubgroupScope'")
    return call.build.emit(device_ops.READ_CLOCK, call.result, [scope])


def non_uniform(call: Invocation) -> Value:
    copy = call.build.emit(ops.COPY, call.result, call.args)
    copy.flags |= NON_UNIFORM
    call.build.note(USES_NON_UNIFORM)
    return copy


def interlocked(call: Invocation) -> Value:
    cx = checker_of(call)
    place = writable(cx, call.args[0], call.at)
    pointer = POISONED if place is None else _atomic_pointer(cx, place, call.at)
    if pointer is POISONED:
        return POISONED
    type_ = pointer.type.element
    is_exchange = call.op is device_ops.ATOMIC_EXCHANGE and type_.family == ir.FLOAT
    if type_.leaves != 1 or type_.width < 32 or not (ir.is_integer(type_) or is_exchange):
        return cx.fail(call.at, f"'{call.name}' cannot change a '{cx.spell(type_)}'")
    return atomic(cx, op_of(call), pointer, call.args[1:], call.at)


def atomic(cx: Checker, op: Op, pointer: Value, args: list[Value], at: i64) -> Value:
    """`args` are the operands, and then perhaps a place for the earlier value."""
    count = 2 if op is device_ops.ATOMIC_COMPARE_EXCHANGE else 1
    operands = [converted(cx, arg, pointer.type.element, at) for arg in args[:count]]
    earlier = memory.atomic(cx.build, op, pointer, operands[::-1])
    for arg in args[count:]:
        place = writable(cx, arg, at)
        if place is not None:
            place.store(cx.build, converted(cx, earlier, place.type, at))
    return NOTHING


def _atomic_pointer(cx: Checker, place: Place, at: i64) -> Value:
    build = cx.build
    if isinstance(place, Texel) and place.type.leaves == 1:
        image = place.image
        if not isinstance(image, MemoryPlace):
            image = spilled(build, rvalue(build, image))
        if not isinstance(image.root, Global) or image.root.storage == codes.STORAGE_PRIVATE:
            build.note(NEEDS_LEGALIZING | MUST_INLINE)
        return textures.texel_pointer(build, image.pointer(build), place.coordinate, place.selector)
    if isinstance(place, PartPlace) and place.parent.type.leaves == 1:
        return _atomic_pointer(cx, place.parent, at)
    if not isinstance(place, MemoryPlace):
        return cx.fail(at, "an atomic operation needs a scalar in memory, or a texel that is one")
    if isinstance(place.root, Parameter):
        build.note(MUST_INLINE)
    elif storage_of(place.root) in (codes.STORAGE_FUNCTION, codes.STORAGE_PRIVATE):
        return cx.fail(at, "an atomic operation needs a buffer, a texture or groupshared memory")
    return place.pointer(build)


def by_address(cx: Checker, name: str, given: list[Argument], args: list[Value], at: i64) -> Value:
    """`vk::RawBufferLoad<T>(address, alignment)`; `vk::RawBufferStore` has a value in between."""
    build = cx.build
    required = 1 if name.endswith("Load") else 2
    if not required <= len(args) <= required + 1:
        return cx.fail(at, f"'{name}' takes {required} or {required + 1} arguments")
    type_ = given[0] if given else ir.U32 if required == 1 else natural_type(args[1])
    if not isinstance(type_, Type) or type_.kind > ir.STRUCT or type_.traits & HOLDS_RESOURCE:
        return cx.fail(at, f"'{name}' cannot move this type")
    alignment = concrete(build, args[-1]) if len(args) > required else build.uint(4)
    is_whole = ir.is_integer(alignment.type)
    number = alignment.integer if is_whole and isinstance(alignment, Constant) else 0
    if not 0 < number < 1 << 31 or number & number - 1:
        return cx.fail(at, "the alignment must be a constant power of two")
    reference = cx.made_types.get((name[:6], type_, number))
    if reference is None:
        # A `Reference` can only point at a struct.
        stored = registers.stored_type(cx, type_, False, registers.PLAIN)
        block = Struct("", [Member("value", stored)])
        reference = cx.made_types[name[:6], type_, number] = made = Reference("", block)
        made.layout = layouts.layouts_for(cx, layouts.STORAGE).of(block)
        made.alignment = number
    address = converted(cx, args[0], ir.U64, at)
    whole = at_pointer(build.emit(ops.FROM_ADDRESS, reference, [address]))
    place = registers.view(build, member(build, whole, 0), type_)
    assert isinstance(place, Place)
    if required == 1:
        return place.load(build)
    place.store(build, converted(cx, args[1], type_, at))
    return NOTHING
