"""Chooses among the functions of one name, be they the source's or the language's."""

from __future__ import annotations

from typing import Final, TypeVar

from mypy_extensions import i64

from spirula.front.context import IMPOSSIBLE, Context
from spirula.ir.types import Type
from spirula.ir.values import Value

# How an argument is passed.
IN: Final = 0
OUT: Final = 1
INOUT: Final = 2
REF: Final = 3
"""As the place itself, with no copy and no conversion."""
CONST: Final = 4
"""As `IN`, but it must be a constant."""

MODE_WORDS: Final = {"out": OUT, "inout": INOUT, "ref": REF, "const": CONST}


class Signature:
    def __init__(self, parameters: list[Type], modes: list[int], result: Type) -> None:
        self.parameters = parameters
        self.modes = modes
        self.result = result
        self.required: i64 = len(parameters)
        """How many parameters have no default."""


S = TypeVar("S", bound=Signature)


def exact_match(candidates: list[S], args: list[Value]) -> S | None:
    """The first candidate that needs no conversion and no default: the usual case, and quick."""
    for candidate in candidates:
        if is_exact(candidate, args):
            return candidate
    return None


def is_exact(candidate: Signature, args: list[Value]) -> bool:
    parameters = candidate.parameters
    if len(parameters) != len(args):
        return False
    for position in range(i64(len(args))):
        if args[position].type is not parameters[position]:
            return False
    return True


def best_matches(cx: Context, candidates: list[S], args: list[Value]) -> list[S]:
    """The candidates that take `args` and that no other takes better.

    One is the answer. None means that nothing fits, and more that the call is ambiguous.
    """
    winners: list[S] = []
    winning_costs: list[list[int]] = []
    for candidate in candidates:
        if not _takes(cx, candidate, args):
            continue
        costs = costs_of(cx, candidate, args)
        beaten = False
        for position in range(len(winners) - 1, -1, -1):
            if _is_better(costs, winning_costs[position]):
                del winners[position]
                del winning_costs[position]
            elif _is_better(winning_costs[position], costs):
                beaten = True
        if not beaten:
            winners.append(candidate)
            winning_costs.append(costs)
    return winners


def costs_of(cx: Context, candidate: Signature, args: list[Value]) -> list[int]:
    return [_cost(cx, candidate, position, arg.type) for position, arg in enumerate(args)]


def _takes(cx: Context, candidate: Signature, args: list[Value]) -> bool:
    if len(args) < candidate.required or len(args) > len(candidate.parameters):
        return False
    for position in range(i64(len(args))):
        if _cost(cx, candidate, position, args[position].type) == IMPOSSIBLE:
            return False
    return True


def _cost(cx: Context, candidate: Signature, position: i64, given: Type) -> i64:
    wanted = candidate.parameters[position]
    if given is wanted:
        return 0
    mode = candidate.modes[position]
    if mode == REF:
        return IMPOSSIBLE
    if mode == OUT:
        return cx.conversion_cost(wanted, given)
    if mode == INOUT and cx.conversion_cost(wanted, given) == IMPOSSIBLE:
        return IMPOSSIBLE
    return cx.conversion_cost(given, wanted)


def _is_better(costs: list[int], others: list[int]) -> bool:
    """Better for one argument, and worse for none."""
    better = False
    for position, cost in enumerate(costs):
        if cost > others[position]:
            return False
        better = better or cost < others[position]
    return better


def spell_call(cx: Context, name: str, args: list[Value]) -> str:
    return f"{name}({', '.join([cx.spell(arg.type) for arg in args])})"


def spell_signature(cx: Context, name: str, signature: Signature) -> str:
    words = {OUT: "out ", INOUT: "inout "}
    parameters = [
        words.get(signature.modes[position], "") + cx.spell(type_)
        for position, type_ in enumerate(signature.parameters)
    ]
    return f"{name}({', '.join(parameters)})"


def nearest(cx: Context, candidates: list[S], args: list[Value], most: int = 3) -> list[S]:
    """The candidates that come closest to fitting a call that none fits, to show in notes."""

    def distance(candidate: Signature) -> tuple[int, int]:
        shared = args[: len(candidate.parameters)]
        misfits = costs_of(cx, candidate, shared).count(IMPOSSIBLE)
        unequal = len(
            [1 for n, arg in enumerate(shared) if arg.type is not candidate.parameters[n]]
        )
        return misfits + abs(len(candidate.parameters) - len(args)), unequal

    return sorted(candidates, key=distance)[:most]
