"""Calls of the module's functions and of builtin ones, once their arguments are evaluated."""

from __future__ import annotations

from mypy_extensions import i32, i64

from spirula.front import overloads
from spirula.front.builtins import Builtin, Overload
from spirula.ir.types import ARRAY, F32, HAS_ABSTRACT, HAS_OPAQUE, I32, U32, Type, with_scalar
from spirula.ir.values import AT_RUN_TIME, MUST_INLINE, NOW, POISONED, Value
from spirula.wgsl.builtins.rules import Generic, Rules
from spirula.wgsl.check import access
from spirula.wgsl.check.constants import at_run_time, checked, not_a_number
from spirula.wgsl.check.context import Checker
from spirula.wgsl.check.conversions import converts, expect, materialize
from spirula.wgsl.check.entities import ANY_STAGE, Address, Routine
from spirula.wgsl.check.intermediates import check_steps
from spirula.wgsl.syntax.tree import Call
from spirula.wgsl.types import READ_WRITE, StorageTexture
from spirula.wgsl.uniformity import traits


def call_routine(cx: Checker, routine: Routine, args: list[Value], node: Call) -> Value:
    function, wanted = routine.function, routine.parameters
    if routine.signature is not None:
        return cx.fail(node.at, f"'{function.name}' is an entry point, which cannot be called")
    if len(args) != len(wanted):
        count = f"{len(wanted)} argument{'s' * (len(wanted) != 1)}"
        return cx.fail(node.at, f"'{function.name}' takes {count}, but has {len(args)}")
    pointers = False
    for position in range(len(args)):
        arg = args[position]
        if arg.type is not wanted[position]:
            at = node.arguments[position].at
            if not converts(cx, arg.type, wanted[position]):
                what = f"argument {position + 1} of '{function.name}'"
                return expect(cx, arg, wanted[position], at, what)
            args[position] = materialize(cx, arg, wanted[position], at)
        elif isinstance(arg, Address):
            pointers = True
            args[position] = _pass_pointer(cx, routine, arg, args)
    _note_requirement(cx, routine.uniform_at)
    call = cx.build.call(function, args)
    if pointers:
        cx.aliasing.check(call, node.at)
    return call


def _pass_pointer(cx: Checker, callee: Routine, pointer: Address, args: list[Value]) -> Value:
    """The lengths of runtime-sized arrays follow the other arguments."""
    place = pointer.place
    if place.type.kind == ARRAY and place.type.count == 0:
        args.append(access.array_length(cx, place))
    if place.parent is not None:
        # SPIR-V passes only pointers to whole variables.
        callee.function.traits |= MUST_INLINE
        cx.module.traits |= MUST_INLINE
    return place.pointer(cx.build)


def call_builtin(cx: Checker, builtin: Builtin, args: list[Value], node: Call) -> Value:
    at = node.at
    known: i32 = NOW
    for arg in args:
        known = min(known, arg.known)
    overload = builtin.exact(args)
    if overload is None or (known != NOW and overload.result.traits & HAS_ABSTRACT):
        overload = _likeliest(cx, builtin, args) or _best(cx, builtin, args, known, at)
        if overload is None:
            return POISONED
        for position in range(len(args)):
            args[position] = materialize(cx, args[position], overload.parameters[position], at)
    rules = overload.row.gate
    if isinstance(rules, Rules):
        _obey(cx, rules, builtin.name, node)
    result = overload.invoke(cx, args, at)
    if result.known == AT_RUN_TIME:
        if known == NOW and rules is None:
            return not_a_number(cx, result.type, at, builtin.name)
        return result
    if known == AT_RUN_TIME:
        return at_run_time(cx, result)
    result = checked(cx, result, at, builtin.name)
    if known == NOW and result is not POISONED:
        check_steps(cx, builtin.name, args, args[0].type.scalar, at)
    return result


def _likeliest(cx: Checker, builtin: Builtin, args: list[Value]) -> Overload | None:
    """The usual inexact call, `max(x, 0.0)`, whose literals take the type of another argument.

    An integer tells only if it comes first: later, it may be a count of bits or an invocation.
    """
    for arg in args:
        scalar = arg.type.scalar
        if scalar is F32 or (arg is args[0] and (scalar is I32 or scalar is U32)):
            return builtin.exact([_as_if(cx, each, scalar) for each in args])
    return None


def _as_if(cx: Checker, value: Value, scalar: Type) -> Value:
    if not converts(cx, value.type.scalar, scalar):
        return value
    return value if value.type.scalar is scalar else Value(with_scalar(value.type, scalar))


def _best(cx: Checker, builtin: Builtin, args: list[Value], known: i32, at: i64) -> Overload | None:
    candidates = builtin.overloads
    if known != NOW:
        candidates = [each for each in candidates if not each.result.traits & HAS_ABSTRACT]
    matches = overloads.best_matches(cx, candidates, args)
    if matches:
        return matches[0]
    error = cx.report.error(at, _no_overload(cx, builtin.name, args))
    for candidate in overloads.nearest(cx, candidates, args):
        error.note(0, f"there is '{overloads.spell_signature(cx, builtin.name, candidate)}'")
    return None


def _no_overload(cx: Checker, name: str, args: list[Value]) -> str:
    return f"no overload matches '{overloads.spell_call(cx, name, args)}'"


def call_generic(cx: Checker, generic: Generic, args: list[Value], node: Call) -> Value:
    result = generic.handler(cx, generic.name, args, node.at)
    if result is None:
        return cx.fail(node.at, _no_overload(cx, generic.name, args))
    _obey(cx, generic.rules, generic.name, node)
    texture = args[0].type
    if texture.traits & HAS_OPAQUE and generic.name == "textureLoad":
        is_shared = isinstance(texture, StorageTexture) and texture.mode == READ_WRITE
        node.uniformity = traits.VARIES if is_shared else 0
    return result


def _obey(cx: Checker, rules: Rules, name: str, node: Call) -> None:
    if rules.extension:
        cx.require(rules.extension, node.at, name)
    if rules.stages != ANY_STAGE:
        cx.routine.restrict(node.at, name, rules.stages)
    node.uniformity = rules.uniformity
    scopes = rules.uniformity & traits.SCOPES
    _note_requirement(cx, scopes)
    if rules.uniformity & traits.LAST_ARGUMENT:
        cx.in_doubt |= scopes


def _note_requirement(cx: Checker, scopes: i64) -> None:
    cx.routine.uniform_at |= scopes
    if cx.branch_depth > 0:
        cx.in_doubt |= scopes


def must_be_used(callee: object) -> bool:
    if isinstance(callee, Routine):
        return callee.must_use
    if isinstance(callee, Generic):
        return callee.rules.must_use
    rules = callee.overloads[0].row.gate if isinstance(callee, Builtin) else None
    return not isinstance(rules, Rules) or rules.must_use
