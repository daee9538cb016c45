"""Calls of intrinsics.

Nearly all of HLSL's take every shape of several scalars, and convert their arguments to one type
as operators do. So a row's `T` and `N` are deduced from the call, and only that overload is made.
"""

from __future__ import annotations

from typing import Final, TypeVar, final

from mypy_extensions import i64

from spirula.cfamily import tree
from spirula.front import overloads
from spirula.front.builtins import Overload, Row
from spirula.front.overloads import IN, OUT, Signature
from spirula.front.places import rvalue
from spirula.hlsl import lookup
from spirula.hlsl.context import Checker
from spirula.hlsl.conversions import (
    common_scalar,
    common_shape,
    concrete,
    converted,
    suits_builtin,
)
from spirula.hlsl.intrinsics import memory
from spirula.hlsl.intrinsics.table import ANY, TABLE
from spirula.hlsl.operators import writable
from spirula.hlsl.syntax import tree as syntax
from spirula.ir import ops
from spirula.ir import types as ir
from spirula.ir.types import MATRIX, POISON, Type
from spirula.ir.values import POISONED, Text, Value
from spirula.source.symbols import Meaning

_SCALARS: Final = {scalar.name: scalar for scalar in ir.SCALARS}


@final
class _Generic:
    """One row, ready to deduce."""

    def __init__(self, row: Row) -> None:
        written = row.signature[1:].split(") -> ")[0]
        words = written.split(", ") if written else []
        self.row = row
        self.arity = len(words)
        self.takes_places = any(" " in word for word in words)
        self.typed = [position for position, word in enumerate(words) if word[:2] in ("T", "T[")]
        self.shaped = [position for position, word in enumerate(words) if word.endswith("[N]")]
        self.shaped = [position for position in self.shaped if " " not in words[position]]
        self.scalars = [_SCALARS[name] for name in row.variables.get("T", "").split()]
        self.only_vectors = row.variables.get("N") == "1..4"
        self.only_matrices = row.variables.get("N") == "matrices"
        self.is_exact = "exact" in row.variables
        """It takes bits as they are, so no conversion may come first."""
        self._instances: dict[int, Overload] = {}

    def deduce(self, args: list[Value]) -> Overload | None:
        scalar = shape = POISON
        for position in self.typed:
            type_ = args[position].type
            if type_.kind > MATRIX:
                return None
            if scalar is not type_.scalar:
                scalar = type_.scalar if scalar is POISON else common_scalar(scalar, type_)
        for position in self.shaped:
            type_ = args[position].type
            if type_.kind > MATRIX:
                return None
            shape = type_ if shape is POISON else common_shape(shape, type_)
            if shape is POISON:
                return None
        key = int((scalar.index + 1) * ir.SHAPES + shape.shape)
        overload = self._instances.get(key)
        if overload is None:
            overload = self._instance(scalar, shape)
            if overload is not None:
                self._instances[key] = overload
        return overload

    def _instance(self, scalar: Type, shape: Type) -> Overload | None:
        size = int(shape.shape)
        if self.only_vectors and shape.kind == MATRIX:
            if not shape.traits & ir.HAS_COLLAPSED:
                return None
            size = shape.leaves
        if self.only_matrices and shape.kind != MATRIX:
            return None
        if self.scalars and scalar.plain not in self.scalars:
            if self.is_exact and not scalar.traits & (ir.HAS_ABSTRACT | ir.HAS_BOOL):
                return None
            usual = ir.I32 if scalar is ir.BOOL else ir.scalar_of(scalar.family, 32)
            scalar = usual if usual in self.scalars else self.scalars[0]
        return TABLE.instance(self.row, {"T": scalar}, {"N": -size})


_GENERICS: Final[dict[str, list[_Generic]]] = {}


@final
class Intrinsic(Meaning):
    def __init__(self, name: str, generics: list[_Generic]) -> None:
        super().__init__(0)
        self.name = name
        self.generics = generics
        self.takes_places = False
        for generic in generics:
            self.takes_places = self.takes_places or generic.takes_places


def find(name: str) -> Intrinsic | None:
    generics = _GENERICS.get(name)
    if generics is None:
        rows = TABLE.rows.get(name)
        if not rows:
            return None
        generics = _GENERICS.setdefault(name, [_Generic(row) for row in rows])
    return Intrinsic(name, generics)


def arguments(cx: Checker, nodes: list[tree.Expression], takes_places: bool) -> list[Value]:
    """Each is read as it is evaluated, unless the callee may want the place."""
    args: list[Value] = []
    for node in nodes:
        value = cx.expression(node)
        args.append(value if takes_places or value.type.kind > MATRIX else rvalue(cx.build, value))
    return args


def any_poisoned(args: list[Value]) -> bool:
    for arg in args:
        if arg.type.traits & ir.HAS_POISON:
            return True
    return False


S = TypeVar("S", bound=Signature)


def cheapest(cx: Checker, candidates: list[S], args: list[Value]) -> list[S]:
    """Of the candidates that no other beats, those whose conversions cost least together."""
    best = overloads.best_matches(cx, candidates, args)
    if len(best) < 2:
        return best
    totals = [sum(overloads.costs_of(cx, candidate, args)) for candidate in best]
    return [best[position] for position, total in enumerate(totals) if total == min(totals)]


def call(cx: Checker, intrinsic: Intrinsic, path: syntax.Path | None, node: tree.Call) -> Value:
    args = arguments(cx, node.arguments, intrinsic.takes_places)
    if any_poisoned(args):
        return POISONED
    if path is not None and intrinsic.name.startswith("vk::RawBuffer"):
        given = lookup.template_arguments(cx, path)
        return (
            POISONED
            if given is None
            else memory.by_address(cx, intrinsic.name, given, args, node.at)
        )
    return invoke(cx, intrinsic, args, node.at)


def choose(cx: Checker, intrinsic: Intrinsic, args: list[Value]) -> Overload | None:
    for generic in intrinsic.generics:
        if generic.arity == len(args):
            overload = generic.deduce(args)
            if overload is not None and _fits(cx, overload, args):
                return overload
    return None


def _fits(cx: Checker, overload: Overload, args: list[Value]) -> bool:
    for position in range(i64(len(args))):
        given = args[position].type
        wanted = overload.parameters[position]
        if given is not wanted and wanted is not ANY:
            is_out = overload.modes[position] == OUT
            if not (
                suits_builtin(cx, wanted, given) if is_out else suits_builtin(cx, given, wanted)
            ):
                return False
    return True


def invoke(cx: Checker, intrinsic: Intrinsic, args: list[Value], at: i64) -> Value:
    overload = choose(cx, intrinsic, args)
    if overload is None:
        if intrinsic.name == "printf" and args and isinstance(args[0], Text):
            return _print(cx, args, at)
        return cx.fail(at, f"no function takes '{overloads.spell_call(cx, intrinsic.name, args)}'")
    for position in range(i64(len(args))):
        wanted = overload.parameters[position]
        mode = overload.modes[position]
        if mode == IN:
            arg = args[position]
            args[position] = (
                rvalue(cx.build, arg) if wanted is ANY else converted(cx, arg, wanted, at)
            )
        elif mode != overloads.REF and writable(cx, args[position], at) is None:
            return POISONED
    cx.build.at = at
    return overload.invoke(cx, args, at)


def _print(cx: Checker, args: list[Value], at: i64) -> Value:
    for arg in args[1:]:
        if arg.type.kind > ir.VECTOR:
            return cx.fail(at, f"'printf' cannot print a '{cx.spell(arg.type)}'")
    return cx.build.emit(ops.DEBUG_PRINT, ir.VOID, [concrete(cx.build, arg) for arg in args])
