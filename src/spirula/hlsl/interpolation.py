"""Intrinsics that take a pixel shader's input itself, though the source has only copies of it.

A function that applies one to a parameter gets a `Shadow`: a variable with a pointer to the
input, which its callers fill from theirs, and the entry point's wrapper from the interface.
Legalization then removes those variables.
"""

from __future__ import annotations

from mypy_extensions import i64

from spirula.front import places
from spirula.front.builtins import Invocation
from spirula.front.expanders import op_of
from spirula.front.places import MemoryPlace, SwizzlePlace, rvalue
from spirula.hlsl.context import Checker, checker_of
from spirula.hlsl.meanings import Routine, Shadow
from spirula.ir import codes, device_ops, ops
from spirula.ir import types as ir
from spirula.ir.folding import constant
from spirula.ir.values import NEEDS_LEGALIZING, POISONED, Constant, Value
from spirula.options import stages


def _steps(place: MemoryPlace) -> list[Value]:
    indices: list[Value] = []
    while place.parent is not None and place.index is not None:
        indices.append(place.index)
        place = place.parent
    return indices[::-1]


def _input_pointer(
    cx: Checker, given: Value, further: list[int], per_vertex: bool, at: i64
) -> tuple[Value, list[Value]]:
    """The input that a part of a parameter was copied from, and the indices within that input."""
    routine = cx.routine
    roots = [arg.root if isinstance(arg, MemoryPlace) else None for arg in cx.arguments]
    if routine is None or not isinstance(given, MemoryPlace) or given.root not in roots:
        return cx.fail(at, "this must be a parameter that holds an input of the pixel shader"), []
    position = roots.index(given.root)
    indices = _steps(given) + [cx.build.index(number) for number in further]
    type_ = routine.parameters[position]
    path: list[int] = []
    for index in indices:
        if type_.kind != ir.STRUCT or not isinstance(index, Constant):
            break
        path.append(index.integer)
        type_ = type_.part(index.integer)
    if type_.kind == ir.STRUCT:
        return cx.fail(at, "a whole struct cannot be interpolated"), []
    cx.build.note(NEEDS_LEGALIZING)
    for shadow in routine.shadows:
        if (shadow.position, shadow.path, shadow.per_vertex) == (position, path, per_vertex):
            return cx.build.load(shadow.variable), indices[len(path) :]
    held = (cx.module.array(type_, 3) if per_vertex else type_).pointer(codes.STORAGE_INPUT)
    variable = cx.module.add_global("", held, codes.STORAGE_PRIVATE, at)
    routine.shadows.append(Shadow(at, position, path, per_vertex, variable))
    return cx.build.load(variable), indices[len(path) :]


def fill_shadows(cx: Checker, callee: Routine, args: list[Value], at: i64) -> None:
    for shadow in list(callee.shadows):
        pointer, rest = _input_pointer(
            cx, args[shadow.position], shadow.path, shadow.per_vertex, at
        )
        if rest or pointer.type is not shadow.variable.type.element:
            if pointer is not POISONED:
                cx.report.error(at, f"'{callee.name}' must be given a whole input of the shader")
        else:
            cx.build.store(shadow.variable, pointer)


def _unswizzled(value: Value) -> Value:
    return value.parent if isinstance(value, SwizzlePlace) else value


def _finished(call: Invocation, value: Value, indices: list[Value]) -> Value:
    for index in indices:
        value = places.element(call.build, value, index)
    value = rvalue(call.build, value)
    given = call.args[0]
    if isinstance(given, SwizzlePlace):
        return call.build.swizzle(value, given.code, given.type.count)
    return value


def at_vertex(call: Invocation) -> Value:
    cx = checker_of(call)
    cx.only_in(call.at, f"'{call.name}'", [stages.FRAGMENT])
    pointer, indices = _input_pointer(cx, _unswizzled(call.args[0]), [], True, call.at)
    if pointer is POISONED:
        return POISONED
    return _finished(call, places.at_pointer(pointer), [call.args[1], *indices])


def evaluated(call: Invocation) -> Value:
    cx = checker_of(call)
    build = call.build
    cx.only_in(call.at, f"'{call.name}'", [stages.FRAGMENT])
    pointer, indices = _input_pointer(cx, _unswizzled(call.args[0]), [], False, call.at)
    if pointer is POISONED:
        return POISONED
    while indices and pointer.type.element.kind > ir.VECTOR:
        pointer = build.access(pointer, [indices.pop(0)])
    type_ = pointer.type.element
    if type_.family != ir.FLOAT or type_.kind > ir.VECTOR:
        return _finished(call, build.load(pointer), indices)
    operands = call.args[1:]
    if call.op is device_ops.AT_OFFSET:
        # The offset is in sixteenths of a pixel, and has four bits.
        shift = constant(operands[0].type, 28)
        steps = build.binary(
            ops.SHIFT_RIGHT, build.binary(ops.SHIFT_LEFT, operands[0], shift), shift
        )
        offset = build.convert(steps, ir.vector(ir.F32, 2))
        operands = [build.scale(offset, constant(ir.F32, 1 / 16))]
    return _finished(call, build.emit(op_of(call), type_, [pointer, *operands]), indices)
