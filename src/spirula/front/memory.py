"""Atomics and barriers, with the scopes and semantics that go with each kind of memory."""

from __future__ import annotations

from mypy_extensions import i64

from spirula.ir import codes, device_ops
from spirula.ir.builder import Builder, storage_of
from spirula.ir.ops import Op
from spirula.ir.types import ATOMIC, VOID
from spirula.ir.values import Value


def device_scope(build: Builder) -> int:
    """The widest scope that needs no optional feature."""
    return codes.SCOPE_QUEUE_FAMILY if build.module.vulkan_memory_model else codes.SCOPE_DEVICE


def atomic(build: Builder, op: Op, pointer: Value, operands: list[Value]) -> Value:
    """A relaxed atomic. `ATOMIC_COMPARE_EXCHANGE` takes the value, then the comparator."""
    storage = storage_of(pointer)
    shared = storage in (codes.STORAGE_WORKGROUP, codes.STORAGE_TASK_PAYLOAD_WORKGROUP_EXT)
    relaxed = build.uint(codes.SEMANTICS_RELAXED)
    args = [pointer, build.uint(codes.SCOPE_WORKGROUP if shared else device_scope(build)), relaxed]
    if op is device_ops.ATOMIC_COMPARE_EXCHANGE:
        args.append(relaxed)
    type_ = pointer.type.element
    if type_.kind == ATOMIC:
        type_ = type_.element
    return build.emit(op, VOID if op is device_ops.ATOMIC_STORE else type_, args + operands)


def control_barrier(build: Builder, execution: i64, scope: i64, memory: i64) -> Value:
    """Wait for the `execution` scope, and order the kinds of `memory` within `scope`."""
    args: list[Value] = [build.uint(execution), build.uint(scope), _semantics(build, memory)]
    return build.emit(device_ops.CONTROL_BARRIER, VOID, args)


def memory_barrier(build: Builder, scope: i64, memory: i64) -> Value:
    args: list[Value] = [build.uint(scope), _semantics(build, memory)]
    return build.emit(device_ops.MEMORY_BARRIER, VOID, args)


def _semantics(build: Builder, memory: i64) -> Value:
    return build.uint(memory | codes.SEMANTICS_ACQUIRE_RELEASE if memory else 0)
