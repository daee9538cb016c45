"""Declares functions and methods. Their bodies wait for `bodies`."""

from __future__ import annotations

from typing import Final

from spirula.front.overloads import IN, INOUT, OUT, REF
from spirula.hlsl import attributes, lookup, type_names
from spirula.hlsl.context import Checker
from spirula.hlsl.meanings import Functions, Routine
from spirula.hlsl.syntax import modifiers, tree
from spirula.hlsl.types import HOLDS_RESOURCE, RayQuery, Record, Space, Stream
from spirula.ir import codes
from spirula.ir import types as ir
from spirula.ir.types import POISON, Type
from spirula.ir.values import Parameter
from spirula.source import limits

_SINCE_2021: Final = ("select", "and", "or")


def declare(cx: Checker, node: tree.Function) -> None:
    path = node.path
    if cx.in_function():
        _declare_locally(cx, node)
        return
    space = cx.space if path.scope is None else lookup.resolve_space(cx, path.scope)
    if space is None:
        return
    if space.record is None and not cx.instance_depth and not path.symbol.name.isidentifier():
        cx.report.error(node.at, f"'{path.symbol.name}' must be a member of a struct")
    viewpoint = cx.visit(space)
    functions = functions_named(cx, path)
    if space is not viewpoint.space and viewpoint.space.names and cx.instance_depth:
        # A member of a template, defined outside it, has its own names for the parameters.
        cx.space = Space(node.at, space)
        cx.space.names = viewpoint.space.names
    routine = routine_of(cx, node, cx.space)
    cx.resume(viewpoint)
    if any(mode != IN for mode in routine.modes):
        functions.takes_places = True
    for earlier in functions.routines:
        if _is_same_function(cx, earlier, routine):
            _redeclare(cx, earlier, routine)
            return
    if path.scope is not None and space.record is not None:
        cx.report.error(node.at, f"'{space.record.name}' declares no such '{routine.name}'")
    functions.routines.append(routine)
    cx.routines.append(routine)
    routine.instance_depth = cx.instance_depth
    if cx.instance_depth == 0:
        cx.queue(routine)


def _declare_locally(cx: Checker, node: tree.Function) -> None:
    """A prototype inside a function is one of a global function."""
    symbol = node.path.symbol
    if not isinstance(lookup.look_up(cx, symbol), Functions):
        functions = Functions(node.at, symbol.name)
        functions.routines.append(routine_of(cx, node, cx.root))
        functions.takes_places = True
        cx.routines += functions.routines
        if symbol.meaning is None:
            symbol.meaning = functions
        else:
            cx.define(symbol, functions)


def _is_same_function(cx: Checker, earlier: Routine, later: Routine) -> bool:
    if earlier.parameters != later.parameters or earlier.node.is_const != later.node.is_const:
        return False
    if later.name == "operator":
        return earlier.result is later.result
    return cx.is_glslang or [m == IN for m in earlier.modes] == [m == IN for m in later.modes]


def _redeclare(cx: Checker, earlier: Routine, later: Routine) -> None:
    node = later.node
    problem = ""
    if POISON in later.parameters:
        return
    if earlier.result is not later.result and POISON not in (earlier.result, later.result):
        problem = "is declared again, with another result"
    elif earlier.modes != later.modes:
        problem = "is declared again, with other modifiers"
    elif node.body is not None and earlier.node.body is not None and not earlier.instance_depth:
        problem = "is already defined"
    if problem:
        error = cx.report.error(node.at, f"'{later.name}' {problem}")
        error.note(earlier.node.at, "the earlier declaration is here")
    elif node.body is not None:
        earlier.node = node
        earlier.space = later.space
        earlier.modifiers = later.modifiers
        earlier.required = min(earlier.required, later.required)
        if cx.instance_depth == 0 or earlier.is_called:
            cx.queue(earlier)


def functions_named(cx: Checker, path: tree.Path) -> Functions:
    """Those of the current scope."""
    functions = cx.own_meaning(path.symbol)
    if not isinstance(functions, Functions):
        functions = Functions(path.at, path.symbol.name)
        functions.shares_intrinsic_name = _competes(cx, functions.name)
        cx.define(path.symbol, functions)
    return functions


def _competes(cx: Checker, name: str) -> bool:
    """Whether an intrinsic of that name stays in sight. A method hides it."""
    if not cx.has_intrinsic(name):
        return False
    is_absent = name == "noise" or (not cx.is_modern and name in _SINCE_2021)
    is_hidden = is_absent or cx.space.record is not None
    return cx.is_glslang or not is_hidden


def routine_of(cx: Checker, node: tree.Function, space: Space) -> Routine:
    result = cx.resolve_type(node.result)
    routine = Routine(node, space, [], [], result)
    function = routine.function
    function.name = space.prefix + routine.name
    if result is not ir.VOID and not _is_passable(result, node):
        cx.report.error(node.at, f"a function cannot return '{cx.spell(result)}'")
    if len(node.parameters) >= limits.PARAMETERS + (0 if space.record else 1):
        cx.report.fatal(node.at, f"a function has at most {limits.PARAMETERS} parameters")
    if not node.result.modifiers & modifiers.STATIC:
        routine.owner = _enclosing_record(space)
    if routine.owner is not None:
        this = routine.owner.pointer(codes.STORAGE_FUNCTION)
        function.parameters.append(Parameter("this", this, node.at))
    for parameter in node.parameters:
        _add_parameter(cx, routine, parameter)
    for attribute in node.attributes:
        if attribute.name == "noinline":
            function.control = codes.FUNCTION_DONT_INLINE
    return routine


def _is_passable(type_: Type, node: tree.Function) -> bool:
    """A prototype may name a struct that is not complete yet, and a method its own."""
    if type_names.is_complete(type_):
        return True
    return isinstance(type_, Record) and (type_.is_open or node.body is None)


def _enclosing_record(space: Space) -> Record | None:
    """Only a template's parameters may come between a method and its struct."""
    inner: Space | None = space
    while inner is not None and inner.record is None:
        inner = inner.parent
    return None if inner is None else inner.record


def _add_parameter(cx: Checker, routine: Routine, node: tree.Parameter) -> None:
    attributes.check(cx, node.attributes, attributes.ON_PARAMETER | attributes.ON_GLOBAL)
    alias = type_names.resolve(cx, node.type_name)
    declarator = node.declarator
    type_ = type_names.with_dimensions(cx, alias.type, declarator.dimensions)
    given = alias.modifiers | node.type_name.modifiers
    type_names.check_modifiers(cx, node.type_name, alias.type, modifiers.NOT_ON_PARAMETERS)
    is_table = type_.kind == ir.ARRAY and type_.traits & HOLDS_RESOURCE != 0
    if not (_is_passable(type_, routine.node) or is_table):
        cx.report.error(node.at, f"a parameter cannot have the type '{cx.spell(type_)}'")
        type_ = POISON
    if isinstance(type_, Stream) and not given & modifiers.OUT and not cx.is_glslang:
        cx.report.error(node.at, "a stream must be 'inout'")
    mode = _mode(type_, given)
    if declarator.initializer is None:
        if routine.required < len(routine.parameters):
            cx.report.error(node.at, "this parameter needs a default, as the one before has one")
        routine.required = len(routine.parameters) + 1
    routine.parameters.append(type_)
    routine.modes.append(mode)
    routine.modifiers.append(given)
    if given & modifiers.MESH_BOUND:
        routine.is_bound_to_mesh = True
        return
    passed = type_ if mode == IN else type_.pointer(codes.STORAGE_FUNCTION)
    routine.function.parameters.append(Parameter(declarator.name.name, passed, node.at))


def _mode(type_: Type, given: int) -> int:
    if isinstance(type_, RayQuery):
        return REF
    if not given & modifiers.OUT or isinstance(type_, Stream):
        return IN
    return INOUT if given & modifiers.IN else OUT
