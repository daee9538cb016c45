"""Builtins that take pointers, and barriers."""

from __future__ import annotations

from typing import Final

from mypy_extensions import i64

from spirula.front import memory
from spirula.front.builtins import Invocation
from spirula.front.places import MemoryPlace
from spirula.ir import codes, device_ops, ops
from spirula.ir.builder import Builder, storage_of
from spirula.ir.types import ARRAY, ATOMIC, BOOL
from spirula.ir.values import Value
from spirula.wgsl.check import access
from spirula.wgsl.check.context import Checker
from spirula.wgsl.check.conversions import converts, materialize
from spirula.wgsl.check.entities import Address
from spirula.wgsl.types import is_constructible

ATOMICS: Final = {
    # The operation, and how many values follow the pointer.
    "atomicLoad": (device_ops.ATOMIC_LOAD, 0),
    "atomicStore": (device_ops.ATOMIC_STORE, 1),
    "atomicAdd": (device_ops.ATOMIC_ADD, 1),
    "atomicSub": (device_ops.ATOMIC_SUBTRACT, 1),
    "atomicMax": (device_ops.ATOMIC_MAX, 1),
    "atomicMin": (device_ops.ATOMIC_MIN, 1),
    "atomicAnd": (device_ops.ATOMIC_AND, 1),
    "atomicOr": (device_ops.ATOMIC_OR, 1),
    "atomicXor": (device_ops.ATOMIC_XOR, 1),
    "atomicExchange": (device_ops.ATOMIC_EXCHANGE, 1),
    "atomicCompareExchangeWeak": (device_ops.ATOMIC_COMPARE_EXCHANGE, 2),
}


def _pointee(args: list[Value], count: int) -> MemoryPlace | None:
    """What the first of `count` arguments points at."""
    pointer = args[0] if len(args) == count else None
    return pointer.place if isinstance(pointer, Address) else None


def array_length(cx: Checker, name: str, args: list[Value], at: i64) -> Value | None:
    place = _pointee(args, 1)
    if place is None or place.type.kind != ARRAY or place.type.count != 0:
        return None
    return access.array_length(cx, place)


def atomic(cx: Checker, name: str, args: list[Value], at: i64) -> Value | None:
    op, count = ATOMICS[name]
    place = _pointee(args, 1 + count)
    if place is None or place.type.kind != ATOMIC:
        return None
    build, scalar = cx.build, place.type.element
    operands: list[Value] = []
    for arg in reversed(args[1:]):
        if not converts(cx, arg.type, scalar):
            return None
        operands.append(materialize(cx, arg, scalar, at))
    old = memory.atomic(build, op, place.pointer(build), operands)
    if op is not device_ops.ATOMIC_COMPARE_EXCHANGE:
        return old
    result = cx.result_type("atomic_compare_exchange", scalar, BOOL)
    return build.construct(result, [old, build.compare(ops.EQUAL, old, operands[1])])


def uniform_load(cx: Checker, name: str, args: list[Value], at: i64) -> Value | None:
    place = _pointee(args, 1)
    if place is None or storage_of(place.root) != codes.STORAGE_WORKGROUP:
        return None
    if not is_constructible(place.type) and place.type.kind != ATOMIC:
        return None
    build = cx.build
    synchronize(build, codes.SEMANTICS_WORKGROUP_MEMORY)
    if place.type.kind == ATOMIC:
        value = memory.atomic(build, device_ops.ATOMIC_LOAD, place.pointer(build), [])
    else:
        value = place.load(build)
    synchronize(build, codes.SEMANTICS_WORKGROUP_MEMORY)
    return value


def barrier(call: Invocation) -> Value:
    return synchronize(call.build, call.literal)


def synchronize(build: Builder, semantics: i64) -> Value:
    return memory.control_barrier(build, codes.SCOPE_WORKGROUP, codes.SCOPE_WORKGROUP, semantics)
