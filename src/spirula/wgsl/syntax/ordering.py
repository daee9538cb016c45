"""Puts module-scope declarations in an order in which each follows those that it uses."""

from __future__ import annotations

from spirula.source.report import Report
from spirula.wgsl.syntax.bindings import Binding, Use
from spirula.wgsl.syntax.tree import Declaration


def in_order_of_use(declarations: list[Declaration], report: Report) -> list[Declaration]:
    """A depth-first walk with a stack of its own, since a chain of uses can have any length."""
    waiting = {declaration.binding: declaration for declaration in declarations}
    ordered: list[Declaration] = []
    path: dict[Binding, tuple[Declaration, list[Use]]] = {}
    stack: list[Binding] = []

    def visit(binding: Binding) -> None:
        path[binding] = waiting.pop(binding), (binding.uses or [])[::-1]
        stack.append(binding)

    for root in declarations:
        if root.binding in waiting:
            visit(root.binding)
        while stack:
            declaration, uses = path[stack[-1]]
            if not uses:
                del path[stack.pop()]
                ordered.append(declaration)
            elif (use := uses.pop()).binding in waiting:
                visit(use.binding)
            elif use.binding in path:
                _refuse_cycle(stack[stack.index(use.binding) :], use, report)
    return ordered


def _refuse_cycle(cycle: list[Binding], closing: Use, report: Report) -> None:
    names = [f"'{binding.symbol.name}'" for binding in [*cycle, cycle[0]]]
    if len(names) > 8:
        names[4:-3] = ["..."]
    text = f"a declaration cannot depend on itself: {' -> '.join(names)}"
    report.error(cycle[0].at, text).note(closing.at, "the cycle closes here")
