"""Builtin functions that belong to one stage: fragment, geometry, task and mesh."""

from __future__ import annotations

from typing import Final

from spirula.front import places
from spirula.front.builtins import Invocation, Table
from spirula.front.expanders import NOTHING, op_of
from spirula.front.places import MemoryPlace, SwizzlePlace
from spirula.glsl.builtins import blocks
from spirula.glsl.context import context_of
from spirula.glsl.extensions import (
    KHR_DERIVATIVES,
    NO_VERSION,
    NV_DERIVATIVES,
    Needs,
    extension,
    only_in,
)
from spirula.ir import codes, ops
from spirula.ir import device_ops as device
from spirula.ir.builder import storage_of
from spirula.ir.types import F16, F32, VECTOR, Struct, with_scalar
from spirula.ir.values import Value, zero
from spirula.options import stages

_DERIVATIVES: Final = {
    "dFdx": (device.DPDX, device.DPDX_FINE, device.DPDX_COARSE),
    "dFdy": (device.DPDY, device.DPDY_FINE, device.DPDY_COARSE),
    "fwidth": (device.FWIDTH, device.FWIDTH_FINE, device.FWIDTH_COARSE),
}


def add_rows(table: Table) -> None:
    row = table.row
    controlled = Needs(
        450, NO_VERSION, f"GL_ARB_derivative_control {NV_DERIVATIVES} {KHR_DERIVATIVES}"
    )
    for name, (plain, fine, coarse) in _DERIVATIVES.items():
        row(name, "(T[N]) -> T[N]", plain, _derivative, T="f32 f16")
        row(f"{name}Fine", "(T[N]) -> T[N]", fine, _derivative, T="f32 f16", gate=controlled)
        row(f"{name}Coarse", "(T[N]) -> T[N]", coarse, _derivative, T="f32 f16", gate=controlled)

    per_sample = Needs(
        400, 320, "GL_ARB_gpu_shader5 GL_OES_shader_multisample_interpolation", "frag"
    )
    for name, op, rest in (
        ("Centroid", device.AT_CENTROID, ""),
        ("Sample", device.AT_SAMPLE, ", i32"),
        ("Offset", device.AT_OFFSET, ", T[2]"),
    ):
        row(
            f"interpolateAt{name}",
            f"(ref T[N]{rest}) -> T[N]",
            op,
            _interpolate,
            T="f32 f16",
            gate=per_sample,
        )
    demotion = extension("GL_EXT_demote_to_helper_invocation", "frag")
    row("helperInvocationEXT", "() -> bool", ops.IS_HELPER, gate=demotion)
    interlock = extension("GL_ARB_fragment_shader_interlock", "frag")
    row(
        "beginInvocationInterlockARB",
        "() -> void",
        device.BEGIN_INTERLOCK,
        _interlock,
        gate=interlock,
    )
    row("endInvocationInterlockARB", "() -> void", device.END_INTERLOCK, _interlock, gate=interlock)
    sparse = extension("GL_ARB_sparse_texture2 GL_ARB_sparse_texture_clamp")
    row("sparseTexelsResidentARB", "(i32) -> bool", device.TEXELS_RESIDENT, gate=sparse)

    streams = Needs(400, NO_VERSION, "GL_ARB_gpu_shader5", "geom")
    row("EmitVertex", "() -> void", device.EMIT_VERTEX, _emit_vertex, gate=only_in("geom"))
    row("EndPrimitive", "() -> void", device.END_PRIMITIVE, gate=only_in("geom"))
    row(
        "EmitStreamVertex",
        "(const i32) -> void",
        device.EMIT_STREAM_VERTEX,
        _emit_vertex,
        gate=streams,
    )
    row("EndStreamPrimitive", "(const i32) -> void", device.END_STREAM_PRIMITIVE, gate=streams)

    row("SetMeshOutputsEXT", "(u32, u32) -> void", device.SET_MESH_OUTPUTS, gate=only_in("mesh"))
    row("EmitMeshTasksEXT", "(u32, u32, u32) -> void", None, _emit_mesh_tasks, gate=only_in("task"))


def _derivative(call: Invocation) -> Value:
    cx = context_of(call)
    if not cx.has_derivatives():
        if cx.stage == stages.COMPUTE and cx.has(NV_DERIVATIVES):
            text = f"'{call.name}' gives zero, since no layout names a derivative group"
            cx.report.warning(call.at, text, "no-derivative-group")
            return zero(call.result)
        return cx.fail(call.at, f"'{call.name}' is not available in the {cx.stage} stage")
    # Vulkan takes derivatives of 32-bit floats only.
    wide = call.build.convert(call.args[0], with_scalar(call.result, F32))
    return call.build.convert(call.build.emit(op_of(call), wide.type, [wide]), call.result)


def _interpolate(call: Invocation) -> Value:
    """Of a vector's components, the whole vector is interpolated."""
    build = call.build
    picked = call.args[0]
    parent = picked.parent if isinstance(picked, (SwizzlePlace, MemoryPlace)) else None
    whole = parent if parent is not None and parent.type.kind <= VECTOR else picked
    if not isinstance(whole, MemoryPlace) or storage_of(whole.root) != codes.STORAGE_INPUT:
        return call.cx.fail(call.at, f"the first argument of '{call.name}' must be an input")
    if context_of(call).is_es and (whole is not picked or _is_in_struct(whole)):
        return call.cx.fail(call.at, f"in ESSL '{call.name}' cannot take a part of an input")
    if whole.type.scalar is F16:
        build.module.extensions.append("SPV_AMD_gpu_shader_half_float")
    value = build.emit(op_of(call), whole.type, [whole.pointer(build), *call.args[1:]])
    if isinstance(picked, SwizzlePlace):
        return build.swizzle(value, picked.code, picked.type.count)
    if picked is not whole and isinstance(picked, MemoryPlace) and picked.index is not None:
        return places.element(build, value, picked.index)
    return value


def _is_in_struct(place: MemoryPlace) -> bool:
    parent = place.parent
    if parent is None:
        return False
    return (isinstance(parent.type, Struct) and not parent.type.is_block) or _is_in_struct(parent)


def _interlock(call: Invocation) -> Value:
    cx = context_of(call)
    cx.require_plain_flow(call.name, call.at)
    expected = [] if call.op is device.BEGIN_INTERLOCK else [device.BEGIN_INTERLOCK]
    if cx.interlocks != expected:
        cx.report.error(call.at, "an interlock must begin once, and then end once")
    cx.interlocks = [*expected, op_of(call)]
    if "interlock" not in cx.layout.words:
        cx.entry.modes[codes.MODE_PIXEL_INTERLOCK_ORDERED_EXT] = []
    return call.build.emit(op_of(call), call.result, [])


def _emit_vertex(call: Invocation) -> Value:
    if call.cx.options.invert_y:
        blocks.invert_y(context_of(call))
    return call.build.emit(op_of(call), call.result, call.args)


def _emit_mesh_tasks(call: Invocation) -> Value:
    payload = context_of(call).stage_data.get((codes.STORAGE_TASK_PAYLOAD_WORKGROUP_EXT, 0))
    call.build.terminate(device.EMIT_MESH_TASKS, [*call.args, payload] if payload else call.args)
    return NOTHING
