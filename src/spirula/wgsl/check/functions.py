"""Declarations of functions."""

from __future__ import annotations

from spirula.front.places import at_pointer
from spirula.ir import codes, ops
from spirula.ir import values as ir
from spirula.ir.annotations import READ_ONLY
from spirula.ir.types import ARRAY, HAS_ATOMIC, HAS_POISON, POISON, U32, VOID, Type
from spirula.ir.values import MUST_INLINE, POISONED, Parameter, Value
from spirula.source import limits
from spirula.wgsl.check.context import Checker
from spirula.wgsl.check.entities import Address, Routine, Signature
from spirula.wgsl.check.expressions import type_of
from spirula.wgsl.check.interface import Interface
from spirula.wgsl.check.signatures import read_signature
from spirula.wgsl.check.statements import check_block
from spirula.wgsl.syntax.tree import NEXT, RETURNS, Function, Variable, find
from spirula.wgsl.types import NOT_FIXED, READ, PointerType, is_constructible


def declare_function(cx: Checker, node: Function) -> Routine:
    function = ir.Function(node.name, _result(cx, node), node.at)
    routine = Routine(function, function.result)
    cx.build.begin(function)
    cx.routine, cx.exits, cx.branch_depth = routine, RETURNS, 0
    for parameter in node.parameters:
        routine.parameters.append(_parameter_type(cx, parameter))
    routine.must_use = find(node.attributes, "must_use") is not None
    if routine.must_use and node.result is None:
        cx.report.error(node.at, "'@must_use' needs a function that returns a value")
    routine.signature = signature = read_signature(cx, node, routine)
    if signature is not None and _is_wanted(cx, node, signature):
        cx.interface = cx.interfaces[routine] = _read_inputs(cx, node, routine, signature)
    else:
        cx.interface = None
        _declare_parameters(cx, node, routine)
    module_names = len(cx.declared)
    for parameter in node.parameters:
        cx.declared.append(parameter.binding)
    if not check_block(cx, node.body) & NEXT:
        cx.build.terminate(ops.UNREACHABLE, [])
    elif node.result is not None and not cx.parser.has_failed:
        cx.report.error(node.body.end, f"'{function.name}' can end without returning a value")
    while len(cx.declared) > module_names:
        cx.declared.pop()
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


def _parameter_type(cx: Checker, node: Variable) -> Type:
    type_ = POISON if node.type is None else type_of(cx, node.type)
    if type_.traits & (NOT_FIXED | HAS_ATOMIC):
        return cx.mismatch(node.at, "a parameter cannot be {}", type_).type
    return type_


def _is_wanted(cx: Checker, node: Function, signature: Signature) -> bool:
    name, stage = cx.options.entry_point, cx.options.stage
    is_named = (name is None or name == node.name) and (stage is None or stage == signature.stage)
    return is_named and not cx.report.error_count


def _read_inputs(cx: Checker, node: Function, routine: Routine, signature: Signature) -> Interface:
    """In the IR, an entry point has no parameters and no result."""
    build = cx.build
    interface = Interface(build, cx.options, signature)
    build.block, build.at = interface.prologue, node.at
    for position in range(len(node.parameters)):
        parameter, type_ = node.parameters[position], routine.parameters[position]
        parameter.binding.entity = interface.read(signature.inputs[position], type_, parameter.name)
    build.function.result = VOID
    build.block = build.function.body
    return interface


def _declare_parameters(cx: Checker, node: Function, routine: Routine) -> None:
    parameters = routine.function.parameters
    for parameter in node.parameters:
        parameter.binding.entity = _parameter(cx, parameter, routine.parameters[len(parameters)])
    for position in range(len(parameters)):
        pointer = parameters[position]
        if pointer.type.element.kind == ARRAY and pointer.type.element.count == 0:
            cx.lengths[pointer] = length = Parameter(f"{pointer.name}_length", U32, pointer.at)
            parameters.append(length)
    if len(parameters) > limits.PARAMETERS:
        cx.report.error(node.at, f"a function can have at most {limits.PARAMETERS} parameters")


def _parameter(cx: Checker, node: Variable, type_: Type) -> Value:
    if not isinstance(type_, PointerType):
        parameter = Parameter(node.name, type_, node.at)
        cx.build.function.parameters.append(parameter)
        return POISONED if type_.traits & HAS_POISON else parameter
    storage = type_.space.storage
    if storage not in (codes.STORAGE_FUNCTION, codes.STORAGE_PRIVATE, codes.STORAGE_WORKGROUP):
        cx.build.note(MUST_INLINE)
    parameter = Parameter(node.name, type_.element.pointer(storage), node.at)
    cx.build.function.parameters.append(parameter)
    return Address(type_, at_pointer(parameter, READ_ONLY if type_.mode == READ else 0))
