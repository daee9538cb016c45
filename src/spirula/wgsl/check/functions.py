"""Declarations of functions."""

from __future__ import annotations

from spirula.front.places import at_pointer
from spirula.ir import codes, ops
from spirula.ir import values as ir
from spirula.ir.annotations import READ_ONLY
from spirula.ir.types import ARRAY, HAS_ATOMIC, HAS_POISON, POISON, U32, VOID, Type
from spirula.ir.values import MUST_INLINE, POISONED, Parameter, Value
from spirula.source import limits
from spirula.wgsl.check.attributes import has
from spirula.wgsl.check.context import Checker
from spirula.wgsl.check.entities import Address, Routine
from spirula.wgsl.check.expressions import type_of
from spirula.wgsl.check.signatures import read_signature
from spirula.wgsl.check.statements import check_block
from spirula.wgsl.syntax.tree import NEXT, RETURNS, Function, Variable
from spirula.wgsl.types import NOT_FIXED, READ, PointerType, is_constructible


def declare_function(cx: Checker, node: Function) -> Routine:
    routine = Routine(ir.Function(node.name.name, _result(cx, node), node.at))
    function = routine.function
    cx.build.begin(function)
    cx.routine, cx.exits, cx.branch_depth = routine, RETURNS, 0
    module_names = len(cx.declared)
    for parameter in node.parameters:
        parameter.binding.entity = _parameter(cx, routine, parameter)
        cx.declared.append(parameter.binding)
    for pointer in list(function.parameters):
        if pointer.type.element.kind == ARRAY and pointer.type.element.count == 0:
            cx.lengths[pointer] = length = Parameter(f"{pointer.name}_length", U32, pointer.at)
            function.parameters.append(length)
    if len(function.parameters) > limits.PARAMETERS:
        cx.report.error(node.at, f"a function can have at most {limits.PARAMETERS} parameters")
    routine.must_use = has(node.attributes, "must_use")
    if routine.must_use and node.result is None:
        cx.report.error(node.at, "'@must_use' needs a function that returns a value")
    routine.signature = read_signature(cx, node, routine)
    if not check_block(cx, node.body) & NEXT:
        cx.build.terminate(ops.UNREACHABLE, [])
    elif node.result is not None:
        cx.report.error(node.body.end, f"'{function.name}' can end without returning a value")
    del cx.declared[module_names:]
    cx.module.functions.append(function)
    cx.build.begin(cx.startup)
    return routine


def _result(cx: Checker, node: Function) -> Type:
    if node.result is None:
        return VOID
    type_ = type_of(cx, node.result.type)
    if not is_constructible(type_):
        return cx.mismatch(node.result.at, "a function cannot return {}", type_).type
    return type_


def _parameter(cx: Checker, routine: Routine, node: Variable) -> Value:
    type_ = POISON if node.type is None else type_of(cx, node.type)
    if type_.traits & (NOT_FIXED | HAS_ATOMIC):
        type_ = cx.mismatch(node.at, "a parameter cannot be {}", type_).type
    routine.parameters.append(type_)
    if not isinstance(type_, PointerType):
        parameter = Parameter(node.name.name, type_, node.at)
        routine.function.parameters.append(parameter)
        return POISONED if type_.traits & HAS_POISON else parameter
    storage = type_.space.storage
    if storage not in (codes.STORAGE_FUNCTION, codes.STORAGE_PRIVATE, codes.STORAGE_WORKGROUP):
        cx.build.note(MUST_INLINE)
    parameter = Parameter(node.name.name, type_.element.pointer(storage), node.at)
    routine.function.parameters.append(parameter)
    return Address(type_, at_pointer(parameter, READ_ONLY if type_.mode == READ else 0))
