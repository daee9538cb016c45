"""Prototypes and definitions of functions."""

from __future__ import annotations

from typing import Final

from mypy_extensions import i32, i64

from spirula.cfamily.tree import Block
from spirula.front.overloads import IN, INOUT, OUT
from spirula.front.parameters import Passed
from spirula.front.places import at_local, at_pointer
from spirula.front.scopes import ValueMeaning
from spirula.glsl import tree
from spirula.glsl.builtins.functions import FUNCTIONS
from spirula.glsl.builtins.textures import TEXTURE_FUNCTIONS
from spirula.glsl.check import names
from spirula.glsl.context import Functions, GlslContext, UserFunction
from spirula.glsl.declare import layouts, qualifiers, types
from spirula.glsl.declare.arrays import with_dimensions
from spirula.glsl.declare.qualifiers import Qualifiers
from spirula.glsl.extensions import Needs, extension
from spirula.ir import codes
from spirula.ir.annotations import MEMORY, NON_UNIFORM, PRECISE, READ_ONLY
from spirula.ir.types import (
    HAS_OPAQUE,
    HAS_POISON,
    HAS_REFERENCE,
    HAS_RUNTIME_ARRAY,
    POISON,
    STRUCT,
    VECTOR,
    VOID,
    Image,
    Type,
    has_state,
    without_arrays,
)
from spirula.ir.values import MUST_INLINE, POISONED, USES_NON_UNIFORM, Function, Parameter, Value

_MODES: Final = {"": IN, "in": IN, "out": OUT, "inout": INOUT}
_CONTROLS: Final = {"inline": codes.FUNCTION_INLINE, "noinline": codes.FUNCTION_DONT_INLINE}
_CONTROL_ATTRIBUTES: Final = extension("GL_EXT_function_control_attributes")
_ENTRY_ATTRIBUTES: Final = {
    "subgroup_uniform_control_flow": (
        codes.MODE_SUBGROUP_UNIFORM_CONTROL_FLOW_KHR,
        extension("GL_EXT_subgroup_uniform_control_flow"),
    ),
    "maximally_reconverges": (
        codes.MODE_MAXIMALLY_RECONVERGES_KHR,
        extension("GL_EXT_maximal_reconvergence"),
    ),
}


def declare_function(cx: GlslContext, node: tree.Function) -> None:
    gathered = qualifiers.gather(cx, node.qualifiers)
    result = _result_type(cx, gathered, node)
    declared = UserFunction([], [], Function(node.name.name, result, node.at))
    declared.result_flags = types.value_flags(cx, gathered, result, node.result.at)
    written: list[Qualifiers] = []
    for parameter in node.parameters:
        own = qualifiers.gather(cx, parameter.qualifiers)
        written.append(own)
        _add_parameter(cx, declared, own, parameter)
    declared.required = len(written)
    if cx.is_es and cx.scopes.depth != 0:
        cx.report.error(node.at, "in ESSL a function can be declared only outside functions")
    function = _register(cx, declared, node)
    for attribute in node.attributes:
        if attribute.name in _ENTRY_ATTRIBUTES:
            mode, gate = _ENTRY_ATTRIBUTES[attribute.name]
            cx.require(gate, attribute.at, f"'[[{attribute.name}]]'")
            cx.entry.modes[mode] = []
        elif attribute.name in _CONTROLS:
            cx.require(_CONTROL_ATTRIBUTES, attribute.at, f"'[[{attribute.name}]]'")
            if function.function.control & ~_CONTROLS[attribute.name]:
                cx.report.error(attribute.at, "a function cannot be both 'inline' and 'noinline'")
            function.function.control = _CONTROLS[attribute.name]
    if node.body is not None:
        function.is_defined = True
        function.function.at = node.at
        _define(cx, function, node, written, node.body)


def _result_type(cx: GlslContext, gathered: Qualifiers, node: tree.Function) -> Type:
    result = types.specified(cx, node.result)
    if gathered is not qualifiers.NONE:
        allowed = PRECISE | NON_UNIFORM | (MEMORY if result.traits & HAS_REFERENCE else 0)
        qualifiers.allow(cx, gathered, allowed, 0, "a function's result")
        qualifiers.forbid_storage(cx, gathered, node.at, "a function's result")
    if result.traits & (HAS_OPAQUE | HAS_RUNTIME_ARRAY):
        return cx.fail(node.at, f"a function cannot return '{cx.spell(result)}'").type
    cx.allows_arithmetic(result, node.at)
    return result


def _add_parameter(
    cx: GlslContext, function: UserFunction, own: Qualifiers, node: tree.Parameter
) -> None:
    type_ = with_dimensions(cx, types.specified(cx, node.specifier), node.dimensions)
    inner = without_arrays(type_)
    mode = _MODES.get(own.storage)
    if mode is None or (own.is_const and mode != IN):
        word = own.storage if mode is None else f"const {own.storage}"
        cx.report.error(node.at, f"a parameter cannot be '{word}'")
        mode = IN
    is_image = isinstance(inner, Image) and inner.storage
    allowed = PRECISE | NON_UNIFORM | (MEMORY if is_image or inner.traits & HAS_REFERENCE else 0)
    qualifiers.allow(cx, own, allowed, layouts.FORMAT if is_image else 0, "this parameter")
    if (
        type_ is VOID
        or type_.traits & HAS_RUNTIME_ARRAY
        or (inner.kind == STRUCT and inner.traits & HAS_OPAQUE)
    ):
        type_ = cx.fail(node.at, f"a parameter cannot have the type '{cx.spell(type_)}'").type
    elif type_.traits & HAS_OPAQUE and mode != IN:
        if not has_state(inner):
            cx.report.error(
                node.at, f"'{cx.spell(type_)}' is opaque, and cannot be '{own.storage}'"
            )
        mode = IN
    cx.allows_arithmetic(type_, node.at)
    function.parameters.append(type_)
    function.modes.append(mode)
    function.qualifiers.append(own.bits & MEMORY)


def _register(cx: GlslContext, declared: UserFunction, node: tree.Function) -> UserFunction:
    """The function that is declared: an earlier one with these parameters, or a new one."""
    symbol = node.name
    overloads = symbol.meaning
    if not isinstance(overloads, Functions) or overloads.depth != cx.scopes.depth:
        outer = overloads
        overloads = Functions(node.at)
        if isinstance(outer, Functions):
            for visible in outer.overloads:
                overloads.add(visible)
        names.declare(cx, symbol, overloads)
        if cx.is_es and (symbol.name in FUNCTIONS.rows or symbol.name in TEXTURE_FUNCTIONS):
            _forbid_overloading(cx, symbol.name, node.at)
    earlier = cx.functions.setdefault((symbol.name, *declared.parameters), declared)
    if earlier is not declared:
        fault = _conflict(earlier, declared, node.body is not None)
        if fault:
            if POISON not in declared.parameters and POISON not in (
                declared.result,
                earlier.result,
            ):
                error = cx.report.error(node.at, f"'{symbol.name}' {fault}")
                error.note(earlier.function.at, "the earlier declaration is here")
            return declared
    else:
        cx.module.functions.append(declared.function)
    if earlier not in overloads.overloads:
        overloads.add(earlier)
    return earlier


def _forbid_overloading(cx: GlslContext, name: str, at: i64) -> None:
    rows = FUNCTIONS.rows.get(name, [])
    if not rows or any([not isinstance(row.gate, Needs) or cx.is_open(row.gate) for row in rows]):
        cx.report.error(at, f"ESSL does not allow the builtin '{name}' to be overloaded")


def _conflict(earlier: UserFunction, later: UserFunction, is_definition: bool) -> str:
    if earlier.result is not later.result:
        return "is already declared with these parameters and another result"
    if earlier.modes != later.modes:
        return "is already declared with other 'in' and 'out' qualifiers"
    return "is already defined" if is_definition and earlier.is_defined else ""


def _define(
    cx: GlslContext,
    declared: UserFunction,
    node: tree.Function,
    written: list[Qualifiers],
    body: Block,
) -> None:
    build = cx.build
    function = declared.function
    startup = build.block
    build.begin(function)
    cx.scopes.enter()
    values: list[Value] = []
    for position in range(i64(len(written))):
        parameter = node.parameters[position]
        build.at = parameter.at
        value = _bind_parameter(cx, declared, position, written[position], node)
        values.append(value)
        if parameter.name is not None:
            names.declare(cx, parameter.name, ValueMeaning(parameter.at, value))
    cx.returned_value = False
    cx.use_up(body)
    cx.scopes.leave()
    for value in values:
        if isinstance(value, Passed):
            value.finish(build)
    if function.result is not VOID and function.result is not POISON and not cx.returned_value:
        cx.report.error(
            node.at, f"'{function.name}' never returns its '{cx.spell(function.result)}'"
        )
    build.function = cx.startup
    build.block = startup


def _bind_parameter(
    cx: GlslContext, declared: UserFunction, position: i64, own: Qualifiers, function: tree.Function
) -> Value:
    build = cx.build
    node = function.parameters[position]
    type_ = declared.parameters[position]
    if type_.traits & HAS_POISON:
        return POISONED
    name = "" if node.name is None else node.name.name
    flags = types.value_flags(cx, own, type_, node.specifier.at) | own.bits & NON_UNIFORM
    if flags & NON_UNIFORM:
        build.note(USES_NON_UNIFORM)
    passed = type_
    if type_.traits & HAS_OPAQUE:
        inner = without_arrays(type_)
        # Such an argument may differ from its parameter in format or in storage class.
        if has_state(inner) or (
            isinstance(inner, Image) and inner.storage and inner.dim != codes.DIM_SUBPASS_DATA
        ):
            build.note(MUST_INLINE)
        passed = type_.pointer(
            codes.STORAGE_FUNCTION if has_state(inner) else codes.STORAGE_UNIFORM_CONSTANT
        )
    elif declared.modes[position] != IN:
        passed = type_.pointer(codes.STORAGE_FUNCTION)
    parameter = Parameter(name, passed, node.at)
    parameter.flags = i32(flags)
    parameter.qualifiers = own.bits & MEMORY
    declared.function.parameters.append(parameter)
    if passed is not type_:
        return at_pointer(parameter, parameter.qualifiers if type_.traits & HAS_OPAQUE else 0)
    if type_.kind <= VECTOR and not function.has_loop and cx.options.debug != "full":
        return Passed(parameter, READ_ONLY if own.is_const else 0)
    copy = build.local(name, type_)
    copy.flags = i32(flags)
    place = at_local(build, copy, READ_ONLY if own.is_const else 0)
    place.store(build, parameter)
    return place
