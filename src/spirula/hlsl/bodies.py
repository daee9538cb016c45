"""Checks each function's body, after the declaration that holds it or that first uses it."""

from __future__ import annotations

from typing import Final

from spirula.cfamily.tree import Block, If
from spirula.front.overloads import IN, REF
from spirula.front.parameters import Passed
from spirula.front.places import at_pointer
from spirula.front.scopes import ValueMeaning
from spirula.hlsl import attributes
from spirula.hlsl.context import Checker
from spirula.hlsl.meanings import Routine
from spirula.hlsl.syntax import modifiers
from spirula.hlsl.types import HOLDS_RESOURCE
from spirula.hlsl.variables import new_local
from spirula.ir import ops
from spirula.ir import types as ir
from spirula.ir.annotations import READ_ONLY
from spirula.ir.values import MUST_INLINE, NEEDS_LEGALIZING, NOW, Value, zero

_IN_MEMORY: Final = ir.HAS_ARRAY | ir.HAS_POINTER
"""Traits of the parameters that are always copied to a variable."""


def check_waiting(cx: Checker) -> None:
    """No function is being checked, so none nests in another."""
    done = 0
    while done < len(cx.unchecked):
        check(cx, cx.unchecked[done])
        done += 1
    cx.unchecked.clear()


def check_mesh_functions(cx: Checker, entry: Routine) -> None:
    """The entry point itself, and the functions that it may hand its outputs to."""
    waiting = cx.mesh_functions
    cx.mesh_functions = []
    for routine in waiting:
        is_other_entry = routine is not entry and attributes.find(
            routine.node.attributes, "numthreads"
        )
        (cx.mesh_functions if is_other_entry else cx.unchecked).append(routine)
    check_waiting(cx)


def check(cx: Checker, routine: Routine) -> None:
    node = routine.node
    assert node.body is not None
    build = cx.build
    outer_function, outer_block = build.function, build.block
    cx.module.functions.append(routine.function)
    build.begin(routine.function)
    build.note(routine.function.traits)
    if routine.result.traits & HOLDS_RESOURCE:
        build.note(MUST_INLINE | NEEDS_LEGALIZING)
    build.at = node.at
    viewpoint = cx.visit(routine.space)
    cx.routine = routine
    cx.instance_depth = routine.instance_depth
    cx.returned_value = False
    cx.scopes.enter()
    _bind_parameters(cx, routine)
    if routine.instance_depth == 0:
        cx.use_up(node.body)
    else:
        cx.statements(node.body.statements)
    cx.scopes.leave()
    if routine.result is not ir.VOID and build.block is routine.function.body:
        _fall_off(cx, routine, node.body)
    for argument in cx.arguments:
        if isinstance(argument, Passed):
            argument.finish(build)
    if routine.instance_depth == 0:
        node.body.statements.clear()
    cx.routine = None
    cx.this = None
    cx.instance_depth = 0
    cx.resume(viewpoint)
    build.function, build.block = outer_function, outer_block


def _fall_off(cx: Checker, routine: Routine, body: Block) -> None:
    """The function's last statement is no `return`, though all its paths may have had one."""
    result = routine.result
    code = routine.function.body
    last = body.statements[-1] if body.statements else None
    ends_in_lone_if = (
        isinstance(last, If)
        and last.otherwise is None
        and len(last.arms) == 1
        and code[-1].first.known != NOW
        and not cx.is_glslang
    )
    is_checked = result is not ir.POISON and "return-type" not in cx.options.disabled_warnings
    if is_checked and (ends_in_lone_if or not cx.returned_value):
        cx.report.error(body.end, f"'{routine.name}' can end without returning a value")
    if not result.traits & HOLDS_RESOURCE:
        cx.build.terminate(ops.RETURN, [zero(result)])


def _bind_parameters(cx: Checker, routine: Routine) -> None:
    passed = routine.function.parameters
    next_passed = 0
    if routine.owner is not None:
        cx.this = at_pointer(passed[0], READ_ONLY if routine.node.is_const else 0)
        cx.declare(cx.table.named("this"), ValueMeaning(routine.node.at, cx.this))
        next_passed = 1
        if routine.owner.traits & HOLDS_RESOURCE:
            cx.build.note(MUST_INLINE | NEEDS_LEGALIZING)
    cx.arguments = []
    copies_all = routine.node.has_loop or cx.copies_parameters
    for position, node in enumerate(routine.node.parameters):
        given = routine.modifiers[position]
        symbol = node.declarator.name
        value: Value
        if given & modifiers.MESH_BOUND:
            value = _mesh_place(cx, routine, position)
        else:
            parameter = passed[next_passed]
            parameter.name = symbol.name
            next_passed += 1
            if routine.parameters[position].traits & HOLDS_RESOURCE:
                _note_resource(cx, routine.parameters[position], routine.modes[position])
            if routine.modes[position] != IN:
                value = at_pointer(parameter)
            elif copies_all or parameter.type.traits & _IN_MEMORY or given & modifiers.PRECISE:
                value = new_local(cx, symbol.name, parameter.type, given)
                value.store(cx.build, parameter)
            else:
                value = Passed(parameter, READ_ONLY if given & modifiers.CONST else 0)
        cx.arguments.append(value)
        if symbol.name:
            cx.declare(symbol, ValueMeaning(node.at, value))


def _note_resource(cx: Checker, type_: ir.Type, mode: int) -> None:
    """Only a lone handle can be passed. What a struct holds was not known to its prototypes."""
    is_handle = mode == IN and type_.kind != ir.STRUCT and type_.kind != ir.ARRAY
    if not is_handle and mode != REF:
        cx.build.note(MUST_INLINE | NEEDS_LEGALIZING)


def _mesh_place(cx: Checker, routine: Routine, position: int) -> Value:
    type_ = routine.parameters[position]
    place = cx.mesh_places.get(routine.modifiers[position] & modifiers.MESH_BOUND)
    if place is not None and place.type is type_:
        return place
    cx.refuse_if_used(routine.node.parameters[position].at, "the mesh shader has no such parameter")
    return new_local(cx, "", type_, 0)
