"""Puts module-scope declarations in an order in which each follows those that it uses."""

from __future__ import annotations

from spirula.source.report import Report
from spirula.wgsl.syntax.bindings import Binding
from spirula.wgsl.syntax.tree import Declaration, Unit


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


def _refuse_cycle(unit: Unit, cycle: list[Binding], report: Report) -> None:
    names = [f"'{binding.name}'" for binding in [*cycle, cycle[0]]]
    if len(names) > 8:
        names[4:-3] = ["..."]
    text = f"a declaration cannot depend on itself: {' -> '.join(names)}"
    closing = unit.position_of_use(cycle[-1], cycle[0])
    report.error(cycle[0].at, text).note(closing, "the cycle closes here")
