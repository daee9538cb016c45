"""What an entry point does before its body: it sets up the variables that it uses."""

from __future__ import annotations

from spirula.ir import codes, device_ops, ops
from spirula.ir.types import F32, U32
from spirula.ir.values import Constant, Global, Value
from spirula.options import stages
from spirula.wgsl.check.context import Checker
from spirula.wgsl.check.interface import Interface
from spirula.wgsl.check.usage import Usage
from spirula.wgsl.check.workgroup import zero_workgroup


def add_entry_point(cx: Checker, interface: Interface, usage: Usage) -> None:
    entry, build = interface.entry, cx.build
    build.begin(entry.function)
    build.block, build.at = interface.prologue, entry.function.at
    _prepare_variables(cx, interface, usage)
    if entry.stage == stages.VERTEX:
        # WGSL's points are one pixel wide, and Vulkan has no default.
        size = interface.builtin("point_size", codes.BUILTIN_POINT_SIZE, F32, codes.STORAGE_OUTPUT)
        build.store(size, Constant(F32, 1.0))
    entry.function.body = interface.prologue + entry.function.body
    cx.module.entry_points.append(entry)


def _prepare_variables(cx: Checker, interface: Interface, usage: Usage) -> None:
    build = cx.build
    shared: list[Global] = []
    for variable in usage.variables:
        if variable.storage == codes.STORAGE_WORKGROUP:
            shared.append(variable)
        elif variable.storage != codes.STORAGE_PRIVATE:
            variable.keep = True
        elif variable in cx.late_initializers:
            build.store(variable, cx.late_initializers[variable])
    if shared and cx.options.zero_workgroup_memory:
        x, y, z = interface.entry.workgroup_size
        size = build.binary(ops.MULTIPLY, build.binary(ops.MULTIPLY, x, y), z)
        zero_workgroup(build, shared, interface.builtin_input("local_invocation_index"), size)
    if usage.reads_lanes and cx.lane is not None and cx.last_lane is not None:
        ones: list[Value] = [build.uint(codes.SCOPE_SUBGROUP), build.uint(1)]
        lanes = build.emit(device_ops.REDUCE_ADD, U32, ones, codes.GROUP_REDUCE)
        build.store(cx.last_lane, build.binary(ops.SUBTRACT, lanes, build.uint(1)))
        build.store(cx.lane, interface.builtin_input("subgroup_invocation_id"))
