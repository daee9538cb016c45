"""Calls: of the shader's functions, of builtins, and of types."""

from __future__ import annotations

from typing import Final

from mypy_extensions import i32, i64

from spirula.cfamily import tree
from spirula.front import overloads
from spirula.front.builtins import Builtin, Overload
from spirula.front.overloads import CONST, INOUT, OUT, REF, Signature
from spirula.front.places import MemoryPlace, Place
from spirula.front.scopes import TypeMeaning
from spirula.glsl.builtins import textures
from spirula.glsl.builtins.functions import FUNCTIONS
from spirula.glsl.builtins.textures import TEXTURE_FUNCTIONS, TextureSignature
from spirula.glsl.check import access, cooperative, names, texturing
from spirula.glsl.check.constructors import construct
from spirula.glsl.check.reading import read, writable
from spirula.glsl.context import Functions, GlslContext, UserFunction
from spirula.glsl.declare.arrays import array_of
from spirula.glsl.extensions import Needs, extension
from spirula.glsl.tree import Coopmat
from spirula.ir import ops
from spirula.ir.annotations import ANY_COHERENT, NON_UNIFORM, READ_ONLY, VOLATILE, WRITE_ONLY
from spirula.ir.types import HAS_OPAQUE, HAS_POISON, MATRIX, POISON, VOID, Type
from spirula.ir.values import AT_RUN_TIME, POISONED, USES_NON_UNIFORM, Text, Value
from spirula.source.symbols import Symbol

_DEBUG_PRINTF: Final = extension("GL_EXT_debug_printf")
_KEPT_BY_PARAMETERS: Final = READ_ONLY | WRITE_ONLY | VOLATILE | ANY_COHERENT


def call(cx: GlslContext, node: tree.Call) -> Value:
    callee = node.callee
    if isinstance(callee, tree.Member):
        return access.method(cx, callee, node.arguments)
    if not isinstance(callee, tree.Name):
        type_ = _array_type(cx, callee)
        return construct(cx, type_, [cx.value(argument) for argument in node.arguments], node.at)
    symbol = callee.symbol
    meaning = symbol.meaning
    if meaning is None:
        builtin = FUNCTIONS.find(symbol.name)
        if builtin is not None:
            args = _arguments(cx, node.arguments, builtin.by_place)
            exact = builtin.exact(args)
            if exact is not None and _is_open(cx, exact):
                return _invoke(cx, exact, args, node.at)
            return _resolve(cx, symbol, None, builtin, args, node.at)
        if symbol.name in TEXTURE_FUNCTIONS:
            args = _arguments(cx, node.arguments, textures.by_place(symbol.name))
            return _resolve(cx, symbol, None, None, args, node.at)
        meaning = names.meaning_of(cx, symbol, node.at)
    if isinstance(meaning, TypeMeaning):
        args = [cx.value(argument) for argument in node.arguments]
        return construct(cx, meaning.type, args, node.at)
    if isinstance(meaning, Functions):
        builtin = FUNCTIONS.find(symbol.name)
        args = _arguments(
            cx, node.arguments, meaning.written | (builtin.by_place if builtin else 0)
        )
        function = overloads.exact_match(meaning.overloads, args)
        if function is not None:
            return _invoke(cx, function, args, node.at)
        return _resolve(cx, symbol, meaning, builtin, args, node.at)
    return _irregular(cx, symbol, node)


def _irregular(cx: GlslContext, symbol: Symbol, node: tree.Call) -> Value:
    name = symbol.name
    if symbol.meaning is None and name == "debugPrintfEXT":
        return _debug_print(cx, node)
    if symbol.meaning is None and name in cooperative.FUNCTIONS:
        return cooperative.call(cx, name, node)
    if symbol.meaning is None and name.startswith(("hitObject", "reorderThread")):
        from spirula.glsl.builtins import hit_objects

        builtin = hit_objects.FUNCTIONS.find(name)
        if builtin is not None:
            args = _arguments(cx, node.arguments, builtin.by_place)
            return _resolve(cx, symbol, None, builtin, args, node.at)
    args = _arguments(cx, node.arguments, -1)
    if symbol.meaning is None and name == "nonuniformEXT" and cx.has("GL_EXT_nonuniform_qualifier"):
        if len(args) != 1:
            return cx.fail(node.at, "'nonuniformEXT' takes one argument")
        return non_uniform(cx, args[0], node.at)
    if symbol.meaning is None:
        names.report_unknown_function(cx, symbol, node.at)
    elif not names.is_poisoned(symbol.meaning):
        cx.report.error(node.at, f"'{name}' is a variable, not a function")
    return POISONED


def non_uniform(cx: GlslContext, value: Value, at: i64) -> Value:
    cx.build.note(USES_NON_UNIFORM)
    if isinstance(value, MemoryPlace) and value.type.traits & HAS_OPAQUE:
        pointer = value.pointer(cx.build)
        pointer.flags |= NON_UNIFORM if pointer is not value.root else 0
        return MemoryPlace(value.type, pointer, value.qualifiers, None, None)
    value = read(cx, value, at)
    if value.type is POISON or value.type is VOID:
        return value
    if not value.type.traits & HAS_OPAQUE:
        value = cx.build.emit(ops.COPY, value.type, [value])
    value.flags |= NON_UNIFORM
    return value


def _debug_print(cx: GlslContext, node: tree.Call) -> Value:
    cx.require(_DEBUG_PRINTF, node.at, "'debugPrintfEXT'")
    format_ = node.arguments[0] if node.arguments else None
    if not isinstance(format_, tree.StringLiteral):
        return cx.fail(node.at, "the first argument of 'debugPrintfEXT' must be a string")
    args: list[Value] = [Text(format_.value)]
    for argument in node.arguments[1:]:
        args.append(cx.value(argument))
        if args[-1].type.kind > MATRIX and args[-1].type is not POISON:
            return cx.fail(argument.at, f"'{cx.spell(args[-1].type)}' cannot be printed")
    return cx.build.emit(ops.DEBUG_PRINT, VOID, args)


def _array_type(cx: GlslContext, node: tree.Expression) -> Type:
    """The type in `float[2][3](...)`."""
    sizes: list[tree.Index] = []
    while isinstance(node, tree.Index):
        sizes.append(node)
        node = node.base
    if isinstance(node, tree.Name):
        type_ = names.type_named(cx, node.symbol, node.at)
    elif isinstance(node, Coopmat):
        type_ = cooperative.matrix_type(cx, node)
    else:
        return cx.fail(node.at, "this cannot be called").type
    for size in sizes:
        type_ = array_of(cx, type_, size.index, size.at)
    return type_


def _arguments(cx: GlslContext, nodes: list[tree.Expression], by_place: int) -> list[Value]:
    """Each is read as it is met, unless it is opaque or an overload may want to write it."""
    args: list[Value] = []
    for node in nodes:
        arg = cx.expression(node)
        if not by_place & 1 and not arg.type.traits & HAS_OPAQUE:
            arg = read(cx, arg, node.at)
        args.append(arg)
        by_place >>= 1
    return args


def _gate_of(candidate: Signature) -> Needs | None:
    if isinstance(candidate, TextureSignature):
        return candidate.gate
    gate = candidate.row.gate if isinstance(candidate, Overload) else None
    return gate if isinstance(gate, Needs) else None


def _is_open(cx: GlslContext, candidate: Signature) -> bool:
    gate = _gate_of(candidate)
    return gate is None or cx.is_open(gate)


def _resolve(
    cx: GlslContext,
    symbol: Symbol,
    declared: Functions | None,
    builtin: Builtin | None,
    args: list[Value],
    at: i64,
) -> Value:
    for arg in args:
        if arg.type.traits & HAS_POISON:
            return POISONED
    name = symbol.name
    candidates: list[Signature] = []
    if declared is not None:
        candidates += declared.overloads
    if builtin is not None:
        candidates += builtin.overloads
    elif args and name in TEXTURE_FUNCTIONS:
        candidates += textures.signatures(name, args[0].type)
    matches = overloads.best_matches(cx, [c for c in candidates if _is_open(cx, c)], args)
    if len(matches) == 1 or (matches and matches[0].parameters == matches[-1].parameters):
        return _invoke(cx, matches[0], args, at)
    written = overloads.spell_call(cx, name, args)
    if matches:
        error = cx.report.error(at, f"the call '{written}' is ambiguous")
    else:
        for closed in overloads.best_matches(cx, candidates, args)[:1]:
            gate = _gate_of(closed)
            if gate is not None:
                cx.require(gate, at, f"'{written}'")
                return POISONED
        error = cx.report.error(at, f"no function matches the call '{written}'")
    for candidate in overloads.nearest(cx, matches or candidates, args):
        where = candidate.function.at if isinstance(candidate, UserFunction) else 0
        error.note(where, f"there is '{overloads.spell_signature(cx, name, candidate)}'")
    return POISONED


def _invoke(cx: GlslContext, chosen: Signature, args: list[Value], at: i64) -> Value:
    """Bring each argument into the form that its parameter wants, and make the call."""
    parameters = chosen.parameters
    for position in range(i64(len(args))):
        arg = args[position]
        mode = chosen.modes[position]
        if arg.type.traits & cx.storage_only and not cx.allows_arithmetic(arg.type, at):
            return POISONED
        if mode in (OUT, INOUT):
            if writable(cx, arg, at, "pass for output") is None:
                return POISONED
        elif mode == REF:
            if not isinstance(arg, Place):
                return cx.fail(at, f"argument {position + 1} must be a variable")
        elif not arg.type.traits & HAS_OPAQUE:
            arg = read(cx, arg, at)
            if arg is POISONED:
                return POISONED
            if mode == CONST and arg.known == AT_RUN_TIME:
                return cx.fail(at, f"argument {position + 1} must be a constant")
            if arg.type is not parameters[position] and arg.type.kind <= MATRIX:
                arg = cx.build.convert(arg, parameters[position])
            args[position] = arg
    cx.build.at = at
    if isinstance(chosen, Overload):
        if chosen.result.traits & cx.storage_only and not cx.allows_arithmetic(chosen.result, at):
            return POISONED
        return chosen.invoke(cx, args, at)
    if isinstance(chosen, TextureSignature):
        return texturing.invoke(cx, chosen, args, at)
    assert isinstance(chosen, UserFunction)
    return _call_function(cx, chosen, args, at)


def _call_function(cx: GlslContext, callee: UserFunction, args: list[Value], at: i64) -> Value:
    """A place goes in as a pointer: to itself if it is opaque, and else to a copy."""
    build = cx.build
    copies: list[tuple[Place, Value]] = []
    for position in range(i64(len(args))):
        arg = args[position]
        if arg.type.traits & HAS_OPAQUE:
            if not isinstance(arg, MemoryPlace):
                return cx.fail(at, f"argument {position + 1} cannot be constructed in the call")
            if arg.qualifiers & _KEPT_BY_PARAMETERS & ~callee.qualifiers[position]:
                return cx.fail(
                    at, f"parameter {position + 1} lacks a memory qualifier of its argument"
                )
            args[position] = arg.pointer(build)
        elif isinstance(arg, Place):
            type_ = callee.parameters[position]
            args[position] = copy = build.local("", type_)
            copies.append((arg, copy))
            if callee.modes[position] == INOUT:
                build.store(copy, read(cx, arg, at))
    result = build.call(callee.function, args)
    result.flags = i32(callee.result_flags)
    cx.calls.add(build.function, result)
    if not callee.is_defined or callee.function is build.function:
        cx.calls_ahead = True
    for place, pointer in copies:
        place.store(build, build.convert(build.load(pointer), place.type))
    return result
