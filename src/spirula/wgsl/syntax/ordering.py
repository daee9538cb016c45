"""Puts module-scope declarations in an order in which each follows those that it uses."""

from __future__ import annotations

from librt.vecs import vec
from mypy_extensions import i64, u8

from spirula.source.report import Report
from spirula.wgsl.syntax import tokens as t
from spirula.wgsl.syntax.bindings import Binding
from spirula.wgsl.syntax.tree import Declaration, Unit


def is_in_order_of_use(tokens: vec[i64], symbols: i64) -> bool:
    """Whether no module-scope name is so much as spelt before the end of its declaration."""
    is_spelt = vec[u8]([0] * symbols)
    declaring: i64 = -1
    depth: i64 = 0
    previous = t.END
    for token in tokens:
        kind = token & t.KIND_MASK
        symbol = token >> t.SYMBOL_SHIFT & t.SYMBOL_MASK
        if kind == t.NAME and previous != t.DOT:
            if depth == 0 and _precedes_declared_name(previous):
                if is_spelt[symbol]:
                    return False
                declaring = symbol
            elif symbol == declaring:
                return False
            is_spelt[symbol] = 1
        elif kind in (t.OPEN_BRACE, t.OPEN_TEMPLATE):
            depth += 1
        elif kind in (t.CLOSE_BRACE, t.CLOSE_TEMPLATE):
            depth -= 1
        elif kind == t.END:
            break
        if depth == 0 and kind in (t.SEMICOLON, t.CLOSE_BRACE):
            declaring = -1
        previous = kind
    return True


def in_order_of_use(
    declarations: list[Declaration], unit: Unit, report: Report
) -> list[Declaration]:
    """A depth-first walk with a stack of its own, since a chain of uses can have any length."""
    waiting = {declaration.binding: declaration for declaration in declarations}
    ordered: list[Declaration] = []
    path: list[Declaration] = []
    unvisited: dict[Binding, list[Binding]] = {}
    """For each declaration on the path, the uses that are still to be followed."""
    roots = [declaration.binding for declaration in reversed(declarations)]
    while roots or path:
        uses = unvisited[path[-1].binding] if path else roots
        if not uses:
            ordered.append(path.pop())
            del unvisited[ordered[-1].binding]
        elif (used := uses.pop()) in waiting:
            path.append(waiting.pop(used))
            unvisited[used] = (used.uses or [])[::-1]
        elif used in unvisited:
            bindings = [declaration.binding for declaration in path]
            _refuse_cycle(unit, bindings[bindings.index(used) :], report)
    return ordered


def _precedes_declared_name(kind: i64) -> bool:
    """At module scope, a name follows a template list only as in `var<private> name`."""
    return kind in (t.FN, t.STRUCT, t.ALIAS, t.OVERRIDE, t.VAR, t.CONST, t.CLOSE_TEMPLATE)


def _refuse_cycle(unit: Unit, cycle: list[Binding], report: Report) -> None:
    names = [f"'{binding.name}'" for binding in [*cycle, cycle[0]]]
    if len(names) > 8:
        names[4:-3] = ["..."]
    text = f"a declaration cannot depend on itself: {' -> '.join(names)}"
    closing = unit.position_of_use(cycle[-1], cycle[0])
    report.error(cycle[0].at, text).note(closing, "the cycle closes here")
