"""Sends the call of a method to its receiver's kind of object."""

from __future__ import annotations

from spirula.cfamily import tree
from spirula.hlsl import lookup
from spirula.hlsl.context import Checker
from spirula.hlsl.intrinsics.calling import any_poisoned, arguments
from spirula.hlsl.methods import buffers, ray_queries, textures
from spirula.hlsl.methods.arguments import MethodCall, RefusedError
from spirula.hlsl.syntax.tree import Path
from spirula.hlsl.types import Buffer, RayQuery, Stream, Texture
from spirula.ir import device_ops
from spirula.ir.types import VOID
from spirula.ir.values import POISONED, Value
from spirula.options import stages


def call(cx: Checker, receiver: Value, path: Path, node: tree.Call) -> Value:
    args = arguments(cx, node.arguments, True)
    method = MethodCall(cx, receiver, path.symbol.name, args, node.at)
    if path.arguments is not None:
        method.template_arguments = lookup.template_arguments(cx, path)
        if method.template_arguments is None:
            return POISONED
    if any_poisoned(args):
        return POISONED
    cx.build.at = node.at
    try:
        result = _dispatch(method)
        if method.left():
            raise method.miscounted()
    except RefusedError:
        return POISONED
    return result


def _dispatch(method: MethodCall) -> Value:
    type_ = method.receiver.type
    if isinstance(type_, Texture):
        return textures.call(method, type_)
    if isinstance(type_, Buffer):
        return buffers.call(method, type_)
    if isinstance(type_, RayQuery):
        return ray_queries.call(method, type_)
    if isinstance(type_, Stream) and method.name in ("Append", "RestartStrip"):
        method.cx.only_in(method.at, f"'{method.name}'", [stages.GEOMETRY])
        if method.name == "Append":
            emission = method.build.call(type_.emit, [method.take(type_.content)])
            method.cx.calls.add(method.build.function, emission)
            return emission
        return method.build.emit(device_ops.END_PRIMITIVE, VOID, [])
    raise method.absent()
