"""Sends the call of a method to its receiver's kind of object."""

from __future__ import annotations

from spirula.cfamily import tree
from spirula.hlsl import lookup
from spirula.hlsl.context import Checker
from spirula.hlsl.intrinsics.calling import any_poisoned, arguments
from spirula.hlsl.methods import buffers, ray_queries, textures
from spirula.hlsl.methods.arguments import MethodCall, RefusedError
from spirula.hlsl.places import MOST_BRANCHES, Choice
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
        return _run(method, MOST_BRANCHES)
    except RefusedError:
        return POISONED


def _run(method: MethodCall, branches: int) -> Value:
    if isinstance(method.receiver, Choice) or (method.args and isinstance(method.args[0], Choice)):
        operands = [method.receiver, *method.args]
        for position, operand in enumerate(operands):
            if isinstance(operand, Choice) and len(operand.options) <= branches:
                return _run_each(method, operands, position, operand, branches)
    result = _dispatch(method)
    if method.left():
        raise method.miscounted()
    return result


def _run_each(
    method: MethodCall, operands: list[Value], position: int, choice: Choice, branches: int
) -> Value:
    def run(option: Value) -> Value:
        operands[position] = option
        each = MethodCall(method.cx, operands[0], method.name, operands[1:], method.at)
        each.template_arguments = method.template_arguments
        return _run(each, branches // len(choice.options))

    return choice.use(method.build, run)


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
