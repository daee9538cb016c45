"""Calls: of the source's functions and methods, and on to constructors and intrinsics."""

from __future__ import annotations

import re
from typing import Final

from mypy_extensions import i64

from spirula.cfamily import tree
from spirula.front import overloads
from spirula.front.expanders import NOTHING
from spirula.front.overloads import IN, OUT, REF
from spirula.front.places import MemoryPlace, Place, at_pointer, rvalue, spilled
from spirula.front.scopes import ValueMeaning
from spirula.hlsl import access, aggregates, interpolation, lookup, templates
from spirula.hlsl.context import Checker
from spirula.hlsl.conversions import RESHAPE, converted, is_alike
from spirula.hlsl.intrinsics import calling as intrinsics
from spirula.hlsl.intrinsics.calling import Intrinsic
from spirula.hlsl.meanings import Alias, Functions, Routine
from spirula.hlsl.methods import calling as methods
from spirula.hlsl.operators import writable
from spirula.hlsl.places import as_base
from spirula.hlsl.registers import contents
from spirula.hlsl.syntax import keywords, modifiers
from spirula.hlsl.syntax import tree as syntax
from spirula.hlsl.types import HOLDS_RESOURCE, Argument, Record, Synonym, without_synonym
from spirula.ir import codes
from spirula.ir import types as ir
from spirula.ir.annotations import READ_ONLY
from spirula.ir.builder import storage_of
from spirula.ir.types import POISON
from spirula.ir.values import POISONED, Local, Parameter, Value, zero
from spirula.source.symbols import Meaning

_OWN_STORAGE: Final = (codes.STORAGE_FUNCTION, codes.STORAGE_PRIVATE, codes.STORAGE_OUTPUT)
"""Nobody else sees such memory, so a copy of it serves as well."""
_NARROWER_IN_DXC: Final = ("fma", "asfloat", "asint", "asuint")
"""These take more types here than in DXC, where a shader's own functions may fill the gap."""


def call(cx: Checker, node: tree.Call) -> Value:
    callee = node.callee
    path: syntax.Path | None = None
    if isinstance(callee, tree.Name):
        meaning = lookup.look_up(cx, callee.symbol)
        if meaning is None:
            return _call_by_arguments(cx, callee, node)
    elif isinstance(callee, tree.Member):
        path = syntax.Path(node.at, None, callee.name)
        return _method_call(cx, cx.expression(callee.base), path, node)
    elif isinstance(callee, syntax.Path):
        path = callee
        meaning = lookup.resolve_path(cx, callee, "function")
    elif isinstance(callee, syntax.PathMember):
        return _method_call(cx, cx.expression(callee.base), callee.path, node)
    elif isinstance(callee, syntax.TypeName):
        return aggregates.construct(cx, cx.resolve_type(callee), node.arguments, node.at)
    else:
        return _call_value(cx, cx.expression(callee), node)

    if isinstance(meaning, Alias):
        return aggregates.construct(cx, meaning.type, node.arguments, node.at)
    if isinstance(meaning, Intrinsic):
        return intrinsics.call(cx, meaning, path, node)
    if isinstance(meaning, Functions):
        return _call_functions(cx, meaning, cx.this, path, node)
    if meaning is None:
        return _abandoned(cx, node)
    if isinstance(callee, tree.Name) and lookup.names_type(meaning):
        type_name = syntax.TypeName(node.at, 0, syntax.Path(node.at, None, callee.symbol))
        return aggregates.construct(cx, cx.resolve_type(type_name), node.arguments, node.at)
    return _call_value(cx, cx.expression(callee), node)


def _abandoned(cx: Checker, node: tree.Call) -> Value:
    """The arguments may have faults of their own."""
    for argument in node.arguments:
        cx.expression(argument)
    return POISONED


def _call_by_arguments(cx: Checker, name: tree.Name, node: tree.Call) -> Value:
    """A function that is not in sight may be in the namespace of an argument's type."""
    args = intrinsics.arguments(cx, node.arguments, True)
    for functions in _associated(name, args):
        candidates = functions.routines + templates.candidates(cx, functions, [], args, node.at)
        return _call_best(cx, functions, candidates, None, args, node.at)
    if re.fullmatch(keywords.OLD_SAMPLING, name.symbol.name):
        # An effect may keep such a function beside those that are compiled.
        cx.refuse_if_used(node.at, f"'{name.symbol.name}' is not supported")
        return zero(ir.vector(ir.F32, 4))
    lookup.unknown(cx, node.at, "function", name.symbol)
    return POISONED


def _associated(name: tree.Name, args: list[Value]) -> list[Functions]:
    spaces = [arg.type.space.parent for arg in args if isinstance(arg.type, Record)]
    found = [space.names.get(name.symbol) for space in spaces if space and not space.record]
    return [meaning for meaning in found if isinstance(meaning, Functions)]


def _call_value(cx: Checker, value: Value, node: tree.Call) -> Value:
    args = [cx.expression(argument) for argument in node.arguments]
    result = call_method(cx, value, "operator()", args, node.at)
    if result is not None:
        return result
    if value.type is POISON:
        return POISONED
    return cx.fail(node.at, f"a '{cx.spell(value.type)}' cannot be called")


def find_member(cx: Checker, record: Record, path: syntax.Path) -> Meaning | None:
    if path.scope is None:
        return record.space.find(path.symbol)
    is_inner = path.scope.scope is None and record.space.find(path.scope.symbol) is not None
    viewpoint = cx.visit(record.space) if is_inner else None
    space = lookup.resolve_space(cx, path.scope)
    if viewpoint is not None:
        cx.resume(viewpoint)
    return ValueMeaning(path.at, POISONED) if space is None else space.find(path.symbol)


def _method_call(cx: Checker, receiver: Value, path: syntax.Path, node: tree.Call) -> Value:
    receiver = contents(cx.build, receiver)
    type_ = receiver.type
    if type_ is POISON:
        return _abandoned(cx, node)
    if not isinstance(type_, Record):
        return methods.call(cx, receiver, path, node)
    meaning = find_member(cx, type_, path)
    if isinstance(meaning, Functions):
        return _call_functions(cx, meaning, receiver, path, node)
    return _call_value(cx, access.named_member(cx, receiver, meaning, path.symbol, node.at), node)


def call_method(
    cx: Checker, receiver: Value, name: str, args: list[Value], at: i64
) -> Value | None:
    type_ = receiver.type
    functions = type_.space.find(cx.table.named(name)) if isinstance(type_, Record) else None
    if not isinstance(functions, Functions):
        return None
    if intrinsics.any_poisoned(args):
        return POISONED
    candidates = functions.routines + templates.candidates(cx, functions, [], args, at)
    return _call_best(cx, functions, candidates, receiver, args, at)


def _call_functions(
    cx: Checker, functions: Functions, this: Value | None, path: syntax.Path | None, node: tree.Call
) -> Value:
    args = intrinsics.arguments(cx, node.arguments, functions.takes_places or cx.copies_parameters)
    if intrinsics.any_poisoned(args):
        return POISONED
    candidates = functions.routines
    if cx.has_precision_synonyms:
        _check_precisions(cx, candidates, args, node)
    if functions.templates:
        explicit: list[Argument] | None = (
            [] if path is None else lookup.template_arguments(cx, path)
        )
        if explicit is None:
            return POISONED
        instances = templates.candidates(cx, functions, explicit, args, node.at)
        is_explicit = path is not None and path.arguments is not None
        candidates = instances if is_explicit else candidates + instances
    if functions.shares_intrinsic_name and path is None:
        intrinsic = intrinsics.find(functions.name)
        if intrinsic is not None and _intrinsic_wins(cx, intrinsic, candidates, args):
            return intrinsics.invoke(cx, intrinsic, args, node.at)
    exact = overloads.exact_match(candidates, args)
    if exact is not None:
        return invoke(cx, exact, this, args, node.at)
    if path is None and isinstance(node.callee, tree.Name):
        candidates = candidates + _hidden(cx, functions, node.callee, args)
    return _call_best(cx, functions, candidates, this, args, node.at)


def _check_precisions(
    cx: Checker, routines: list[Routine], args: list[Value], node: tree.Call
) -> None:
    """An operation on a `min10float` forgets that name, so its result must not pick an overload."""
    for position, arg in enumerate(args):
        written = node.arguments[position]
        is_named = isinstance(written, (tree.Name, syntax.Cast)) and cx.instance_depth == 0
        if is_named or isinstance(arg.type, Synonym):
            continue
        taken = {r.parameters[position] for r in routines if len(r.parameters) > position}
        rivals = sorted([cx.spell(each) for each in taken if without_synonym(each) is arg.type])
        if len(rivals) > 1:
            cx.report.error(written.at, f"cast this argument to one of: {', '.join(rivals)}")


def _hidden(cx: Checker, functions: Functions, name: tree.Name, args: list[Value]) -> list[Routine]:
    """The overloads that `using namespace`, and the arguments' namespaces, add to those found."""
    routines: list[Routine] = []
    for other in [space.find(name.symbol) for space in cx.root.used] + [*_associated(name, args)]:
        if isinstance(other, Functions) and other is not functions:
            routines += [routine for routine in other.routines if routine not in routines]
    return routines


def _intrinsic_wins(
    cx: Checker, intrinsic: Intrinsic, candidates: list[Routine], args: list[Value]
) -> bool:
    overload = intrinsics.choose(cx, intrinsic, args)
    if overload is None:
        return False
    if cx.options.dialect == "dxc" and intrinsic.name not in _NARROWER_IN_DXC:
        return True  # Once an intrinsic fits, DXC does not look at the shader's own functions.
    own = intrinsics.cheapest(cx, candidates, args)
    if not own:
        return True
    price = sum(overloads.costs_of(cx, own[0], args))
    return price >= RESHAPE and sum(overloads.costs_of(cx, overload, args)) < price


def _call_best(
    cx: Checker,
    functions: Functions,
    candidates: list[Routine],
    this: Value | None,
    args: list[Value],
    at: i64,
) -> Value:
    best = intrinsics.cheapest(cx, candidates, args)
    plain = [routine for routine in best if not routine.arguments] if len(best) > 1 else best
    if len(plain) == 1 or (best and (cx.is_glslang or not plain)):
        return invoke(cx, (plain or best)[0], this, args, at)
    spelling = overloads.spell_call(cx, functions.name, args)
    error = cx.report.error(
        at, f"'{spelling}' is ambiguous" if best else f"no function takes '{spelling}'"
    )
    for routine in best or overloads.nearest(cx, candidates, args):
        error.note(
            routine.node.at, f"there is '{overloads.spell_signature(cx, routine.name, routine)}'"
        )
    return POISONED


def invoke(cx: Checker, routine: Routine, this: Value | None, args: list[Value], at: i64) -> Value:
    """`args` may leave out those with defaults."""
    build = cx.build
    routine.is_called = True
    if not routine.is_queued:
        if isinstance(routine.result, Record) and not routine.result.is_open:
            return cx.fail(at, f"'{routine.result.name}' must be defined before this call")
        cx.queue(routine)
    passed: list[Value] = []
    copies: list[tuple[MemoryPlace, Place]] = []
    if routine.owner is not None:
        if this is None or not access.is_a(this.type, routine.owner):
            return cx.fail(at, f"'{routine.name}' is a method, and needs an object")
        passed.append(_pass_this(cx, routine, as_base(build, this, routine.owner), copies))
    if len(args) < len(routine.parameters):
        args = args + _defaults(cx, routine, len(args))
    if routine.shadows:
        interpolation.fill_shadows(cx, routine, args, at)
    for position in range(i64(len(args))):
        arg = args[position]
        type_ = routine.parameters[position]
        if routine.is_bound_to_mesh and routine.modifiers[position] & modifiers.MESH_BOUND:
            continue
        if arg.type is not type_ and arg.type.traits & HOLDS_RESOURCE and is_alike(arg.type, type_):
            cx.must_inline(routine)
        if routine.modes[position] == IN:
            passed.append(converted(cx, arg, type_, at))
        else:
            passed.append(_pass_place(cx, routine, position, arg, copies, at))
    build.at = at
    result = build.call(routine.function, passed)
    cx.calls.add(build.function, result)
    for copy, original in copies:
        original.store(build, converted(cx, copy, original.type, at))
    return NOTHING if routine.result is ir.VOID else result


def _defaults(cx: Checker, routine: Routine, start: int) -> list[Value]:
    viewpoint = cx.visit(routine.space)
    values: list[Value] = []
    for position in range(start, len(routine.parameters)):
        node = routine.first_node.parameters[position].declarator.initializer
        node = node or routine.node.parameters[position].declarator.initializer
        assert node is not None
        values.append(aggregates.initial_value(cx, node, routine.parameters[position]))
    cx.resume(viewpoint)
    return values


def _is_whole_variable(place: MemoryPlace) -> bool:
    return place.parent is None and isinstance(place.root, (Local, Parameter))


def _pass_this(
    cx: Checker, routine: Routine, this: Value, copies: list[tuple[MemoryPlace, Place]]
) -> Value:
    if isinstance(this, MemoryPlace):
        if not _is_whole_variable(this):
            cx.must_inline(routine)
        if _is_whole_variable(this) or not this.qualifiers & READ_ONLY:
            return this.pointer(cx.build)
    copy = spilled(cx.build, rvalue(cx.build, this))
    if isinstance(this, Place) and not this.qualifiers & READ_ONLY:
        copies.append((copy, this))
    return copy.root


def _pass_place(
    cx: Checker,
    routine: Routine,
    position: i64,
    arg: Value,
    copies: list[tuple[MemoryPlace, Place]],
    at: i64,
) -> Value:
    """A pointer to a variable, to memory that other invocations share, or else to a copy."""
    build = cx.build
    type_ = routine.parameters[position]
    mode = routine.modes[position]
    if type_.traits & HOLDS_RESOURCE and mode != OUT and not _is_writable(arg):
        return spilled(build, converted(cx, arg, type_, at)).root
    place = writable(cx, arg, at)
    if place is None:
        return POISONED
    if isinstance(place, MemoryPlace) and (place.type is type_ or mode == REF):
        if _is_whole_variable(place):
            return place.pointer(build)
        if mode == REF or storage_of(place.root) not in _OWN_STORAGE:
            cx.must_inline(routine)
            return place.pointer(build)
    if mode == OUT and not (isinstance(place, MemoryPlace) and place.type is type_):
        copy = at_pointer(build.local("", type_))
    else:
        copy = spilled(build, converted(cx, place, type_, at))
    copies.append((copy, place))
    return copy.root


def _is_writable(value: Value) -> bool:
    return isinstance(value, Place) and not value.qualifiers & READ_ONLY
