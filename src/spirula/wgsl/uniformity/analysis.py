"""Analyses each function that needs it, callees first, and reports what may not be uniform.

The walk over a function gives each point of control flow and each value a node that depends on
whatever could make it differ between invocations. A function's `Summary` is what its callers need
of that graph: which of its inputs must be uniform, and which inputs its outputs depend on.
"""

from __future__ import annotations

from mypy_extensions import i64

from spirula.source.report import Report
from spirula.wgsl.check.entities import Routine
from spirula.wgsl.syntax.bindings import Binding
from spirula.wgsl.syntax.tree import Function, Unit
from spirula.wgsl.uniformity import traits
from spirula.wgsl.uniformity.summary import SEVERITIES, Demand, Summary
from spirula.wgsl.uniformity.walk import Walk


def check_uniformity(unit: Unit, scopes: i64, report: Report) -> None:
    for scope in (traits.WORKGROUP, traits.SUBGROUP):
        if scopes & scope:
            summaries: dict[Binding, Summary] = {}
            for function in _involved(unit, scope):
                walk = Walk(function, scope, unit.filters, summaries)
                summaries[function.binding] = _summarize(walk, report)


def _involved(unit: Unit, scope: i64) -> list[Function]:
    """The functions that need uniformity, and those that they call."""
    involved: list[Function] = []
    called: set[Binding] = set()
    for node in reversed(unit.declarations):
        routine = node.binding.entity
        if not isinstance(node, Function) or not isinstance(routine, Routine):
            continue
        if routine.uniform_at & scope or node.binding in called:
            involved.append(node)
            called.update(node.binding.uses or [])
    involved.reverse()
    return involved


def _summarize(walk: Walk, report: Report) -> Summary:
    graph = walk.graph
    summary = Summary()
    seen: set[int] = set()
    for severity in SEVERITIES:
        for demand in walk.demands:
            if demand.severity != severity:
                continue
            for leaf in graph.leaves(demand.node, seen, set()):
                if leaf >= graph.inputs:
                    _report(demand, graph.origin(leaf), report)
                    break
                summary.demands.append(demand.on(leaf))
    summary.outputs = graph.dependences(walk.outputs)
    return summary


def _report(demand: Demand, origin: i64, report: Report) -> None:
    name = demand.builtin.callee.text
    if demand.is_on_argument:
        text = f"the last argument of '{name}' must be uniform"
    else:
        text = f"'{name}' must be called in uniform control flow"
    if demand.severity == "error":
        message = report.error(demand.builtin.at, text)
    else:
        message = report.warning(demand.builtin.at, text, demand.rule.replace("_", "-"))
    if demand.call is not demand.builtin:
        message.note(demand.call.at, f"reached through this call of '{demand.call.callee.text}'")
    message.note(origin, "it depends on this, which may differ between invocations")
