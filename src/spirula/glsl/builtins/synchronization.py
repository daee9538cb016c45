"""Atomics, barriers and clocks."""

from __future__ import annotations

from typing import Final

from mypy_extensions import i64

from spirula.front import memory
from spirula.front.builtins import Invocation, Table
from spirula.front.expanders import op_of
from spirula.front.places import MemoryPlace
from spirula.glsl.context import GlslContext, context_of
from spirula.glsl.extensions import SUBGROUP, Needs, extension, only_in
from spirula.ir import codes as c
from spirula.ir import device_ops as device
from spirula.ir.annotations import READ_ONLY
from spirula.ir.builder import storage_of
from spirula.ir.ops import Op
from spirula.ir.types import FLOAT, VOID, Type
from spirula.ir.values import POISONED, Constant, Value
from spirula.options import stages

SCOPED: Final = extension("GL_KHR_memory_scope_semantics")
ATOMICS: Final = {
    "Add": device.ATOMIC_ADD,
    "Min": device.ATOMIC_MIN,
    "Max": device.ATOMIC_MAX,
    "And": device.ATOMIC_AND,
    "Or": device.ATOMIC_OR,
    "Xor": device.ATOMIC_XOR,
    "Exchange": device.ATOMIC_EXCHANGE,
    "CompSwap": device.ATOMIC_COMPARE_EXCHANGE,
    "Load": device.ATOMIC_LOAD,
    "Store": device.ATOMIC_STORE,
}
_ON_FLOATS: Final = [
    device.ATOMIC_ADD,
    device.ATOMIC_EXCHANGE,
    device.ATOMIC_LOAD,
    device.ATOMIC_STORE,
]
_WIDE: Final = extension("GL_EXT_shader_atomic_int64 GL_EXT_shader_image_int64")
_FLOATS: Final = extension("GL_EXT_shader_atomic_float")
_MORE_FLOATS: Final = extension("GL_EXT_shader_atomic_float2")
_SHARED_MEMORY: Final = (
    c.STORAGE_STORAGE_BUFFER,
    c.STORAGE_PHYSICAL_STORAGE_BUFFER,
    c.STORAGE_WORKGROUP,
    c.STORAGE_TASK_PAYLOAD_WORKGROUP_EXT,
)

_ALL_MEMORY: Final = (
    c.SEMANTICS_UNIFORM_MEMORY | c.SEMANTICS_WORKGROUP_MEMORY | c.SEMANTICS_IMAGE_MEMORY
)
_ORDERINGS: Final = c.SEMANTICS_ACQUIRE | c.SEMANTICS_RELEASE | c.SEMANTICS_ACQUIRE_RELEASE
_OF_MEMORY_MODEL: Final = (
    c.SEMANTICS_MAKE_AVAILABLE
    | c.SEMANTICS_MAKE_VISIBLE
    | c.SEMANTICS_VOLATILE
    | c.SEMANTICS_OUTPUT_MEMORY
)


def operand_count(op: Op) -> int:
    return 0 if op is device.ATOMIC_LOAD else 2 if op is device.ATOMIC_COMPARE_EXCHANGE else 1


def scope_count(op: Op) -> int:
    """How many arguments give the scope and the semantics, in the form that has them."""
    return 5 if op is device.ATOMIC_COMPARE_EXCHANGE else 3


def needs_scope(op: Op) -> bool:
    return op is device.ATOMIC_LOAD or op is device.ATOMIC_STORE


def add_rows(table: Table) -> None:
    row = table.row
    for name, op in ATOMICS.items():
        parameters = "ref T" + ", T" * operand_count(op)
        result = "void" if op is device.ATOMIC_STORE else "T"
        scalars = "u32 i32 u64 i64 f32 f64 f16"
        if not needs_scope(op):
            row(f"atomic{name}", f"({parameters}) -> {result}", op, _atomic, T=scalars)
        parameters += ", const i32" * scope_count(op)
        row(f"atomic{name}", f"({parameters}) -> {result}", op, _atomic, T=scalars, gate=SCOPED)

    in_workgroup = only_in("workgroup")
    subgroups = extension(f"{SUBGROUP}_basic")
    row("barrier", "() -> void", None, _barrier, gate=only_in("tesc workgroup"))
    row("subgroupBarrier", "() -> void", None, _subgroup_barrier, gate=subgroups)
    row(
        "groupMemoryBarrier",
        "() -> void",
        None,
        _memory_barrier,
        literal=_ALL_MEMORY,
        gate=in_workgroup,
    )
    for suffix, kinds in (
        ("", _ALL_MEMORY),
        ("Buffer", c.SEMANTICS_UNIFORM_MEMORY),
        ("Image", c.SEMANTICS_IMAGE_MEMORY),
        ("Shared", c.SEMANTICS_WORKGROUP_MEMORY),
    ):
        shared = suffix == "Shared"
        gate = in_workgroup if shared else Needs(420, 310, "GL_ARB_shader_image_load_store")
        row(f"memoryBarrier{suffix}", "() -> void", None, _memory_barrier, literal=kinds, gate=gate)
        gate = extension(f"{SUBGROUP}_basic", "workgroup") if shared else subgroups
        row(
            f"subgroupMemoryBarrier{suffix}",
            "() -> void",
            None,
            _memory_barrier,
            literal=kinds,
            gate=gate,
        )
    scope = "const i32, const i32, const i32"
    row(
        "controlBarrier",
        f"(const i32, {scope}) -> void",
        device.CONTROL_BARRIER,
        _scoped_barrier,
        gate=SCOPED,
    )
    row("memoryBarrier", f"({scope}) -> void", device.MEMORY_BARRIER, _scoped_barrier, gate=SCOPED)

    for pattern, clock, gate in (
        ("clock{}ARB", c.SCOPE_SUBGROUP, extension("GL_ARB_shader_clock")),
        ("clockRealtime{}EXT", c.SCOPE_DEVICE, extension("GL_EXT_shader_realtime_clock")),
    ):
        row(pattern.format(""), "() -> u64", None, _clock, literal=clock, gate=gate)
        row(pattern.format("2x32"), "() -> u32[2]", None, _clock, literal=clock, gate=gate)


def _atomic(call: Invocation) -> Value:
    cx = context_of(call)
    place = call.args[0]
    op = op_of(call)
    if not isinstance(place, MemoryPlace) or storage_of(place.root) not in _SHARED_MEMORY:
        return cx.fail(call.at, f"'{call.name}' needs a buffer's member or a shared variable")
    if place.qualifiers & READ_ONLY and op is not device.ATOMIC_LOAD:
        return cx.fail(call.at, f"'{call.name}' cannot change what is read-only")
    return atomic(cx, call.name, op, place.pointer(call.build), call.args[1:], call.at)


def atomic(cx: GlslContext, name: str, op: Op, pointer: Value, args: list[Value], at: i64) -> Value:
    """`args` are the operands in GLSL's order, and perhaps the scope and semantics after them."""
    type_ = pointer.type.element
    if not _is_supported(cx, name, op, type_, pointer, at):
        return POISONED
    count = operand_count(op)
    operands = args[:count][::-1]
    if len(args) == count:
        return memory.atomic(cx.build, op, pointer, operands)
    scoped = [pointer, _scope(cx, args[count], at)]
    for first in range(count + 1, len(args), 2):
        is_failure = first > count + 1
        scoped.append(
            _semantics(
                cx, device.ATOMIC_LOAD if is_failure else op, args[first], args[first + 1], at
            )
        )
    if op is device.ATOMIC_COMPARE_EXCHANGE and _is_stronger(scoped[3], scoped[2]):
        return cx.fail(at, "the semantics of failure cannot be stronger than those of success")
    return cx.build.emit(op, VOID if op is device.ATOMIC_STORE else type_, scoped + operands)


def _is_stronger(failure: Value, success: Value) -> bool:
    if not isinstance(failure, Constant) or not isinstance(success, Constant):
        return False
    granted = success.integer
    if granted & c.SEMANTICS_ACQUIRE_RELEASE:
        granted |= c.SEMANTICS_ACQUIRE
    return (failure.integer & ~granted | (failure.integer ^ granted) & c.SEMANTICS_VOLATILE) != 0


def _is_supported(cx: GlslContext, name: str, op: Op, type_: Type, pointer: Value, at: i64) -> bool:
    subject = f"'{name}' on '{cx.spell(type_)}'"
    if type_.family != FLOAT:
        return type_.width == 32 or cx.require(_WIDE, at, subject)
    if op is device.ATOMIC_EXCHANGE and storage_of(pointer) == c.STORAGE_IMAGE:
        return True
    if op in _ON_FLOATS or op is device.ATOMIC_MIN or op is device.ATOMIC_MAX:
        return cx.require(
            _FLOATS if op in _ON_FLOATS and type_.width > 16 else _MORE_FLOATS, at, subject
        )
    cx.report.error(at, f"there is no {subject}")
    return False


def _scope(cx: GlslContext, scope: Value, at: i64) -> Value:
    if not isinstance(scope, Constant):
        return scope
    if not c.SCOPE_DEVICE <= scope.integer <= c.SCOPE_SHADER_CALL_KHR:
        cx.report.error(at, f"{scope.integer} is not a scope")
    if scope.integer == c.SCOPE_QUEUE_FAMILY:
        cx.module.vulkan_memory_model = True
    return cx.build.uint(scope.integer)


def _semantics(cx: GlslContext, op: Op, storage: Value, order: Value, at: i64) -> Value:
    if not isinstance(storage, Constant) or not isinstance(order, Constant):
        return cx.fail(at, "memory semantics cannot be specialized")
    fault = _semantics_fault(op, storage.integer, order.integer)
    if fault:
        return cx.fail(at, fault)
    if (storage.integer | order.integer) & _OF_MEMORY_MODEL:
        cx.module.vulkan_memory_model = True
    return cx.build.uint(storage.integer | order.integer)


def _semantics_fault(op: Op, storage: int, order: int) -> str:
    ordering = order & _ORDERINGS
    is_barrier = op is device.CONTROL_BARRIER or op is device.MEMORY_BARRIER
    acquires = ordering & ~c.SEMANTICS_RELEASE != 0
    releases = ordering & ~c.SEMANTICS_ACQUIRE != 0
    rules = [
        (storage & ~(_ALL_MEMORY | c.SEMANTICS_OUTPUT_MEMORY), "these are not storage semantics"),
        (
            order & ~(_ORDERINGS | _OF_MEMORY_MODEL & ~c.SEMANTICS_OUTPUT_MEMORY),
            "these are not semantics",
        ),
        (ordering & ordering - 1, "only one of acquire, release and acquire-release may be given"),
        (op is device.ATOMIC_LOAD and releases, "a load cannot release"),
        (op is device.ATOMIC_STORE and acquires, "a store cannot acquire"),
        (op is device.MEMORY_BARRIER and not ordering, "a memory barrier must acquire or release"),
        (ordering and not storage, "semantics that acquire or release need storage semantics"),
        (storage and not ordering, "storage semantics need semantics that acquire or release"),
        (
            order & c.SEMANTICS_MAKE_AVAILABLE and not releases,
            "making writes available needs a release",
        ),
        (
            order & c.SEMANTICS_MAKE_VISIBLE and not acquires,
            "making writes visible needs an acquire",
        ),
        (order & c.SEMANTICS_VOLATILE and is_barrier, "a barrier cannot be volatile"),
    ]
    for is_broken, text in rules:
        if is_broken:
            return text
    return ""


def _barrier(call: Invocation) -> Value:
    cx = context_of(call)
    build = call.build
    if cx.stage != stages.TESS_CONTROL:
        return memory.control_barrier(
            build, c.SCOPE_WORKGROUP, c.SCOPE_WORKGROUP, c.SEMANTICS_WORKGROUP_MEMORY
        )
    cx.require_plain_flow(call.name, call.at)
    if cx.module.vulkan_memory_model:
        return memory.control_barrier(
            build, c.SCOPE_WORKGROUP, c.SCOPE_WORKGROUP, c.SEMANTICS_OUTPUT_MEMORY
        )
    return memory.control_barrier(build, c.SCOPE_WORKGROUP, c.SCOPE_INVOCATION, 0)


def _subgroup_barrier(call: Invocation) -> Value:
    call.build.module.capabilities.append(c.CAPABILITY_GROUP_NON_UNIFORM)
    return memory.control_barrier(call.build, c.SCOPE_SUBGROUP, c.SCOPE_SUBGROUP, _ALL_MEMORY)


def _memory_barrier(call: Invocation) -> Value:
    scope = memory.device_scope(call.build)
    if call.name.startswith("subgroup"):
        scope = c.SCOPE_SUBGROUP
        call.build.module.capabilities.append(c.CAPABILITY_GROUP_NON_UNIFORM)
    elif call.name.startswith("group"):
        scope = c.SCOPE_WORKGROUP
    return memory.memory_barrier(call.build, scope, call.literal)


def _scoped_barrier(call: Invocation) -> Value:
    cx = context_of(call)
    op = op_of(call)
    args = [_scope(cx, scope, call.at) for scope in call.args[:-2]]
    args.append(_semantics(cx, op, call.args[-2], call.args[-1], call.at))
    return call.build.emit(op, VOID, args)


def _clock(call: Invocation) -> Value:
    return call.build.emit(device.READ_CLOCK, call.result, [call.build.uint(call.literal)])
