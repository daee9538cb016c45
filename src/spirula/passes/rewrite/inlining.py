"""Decides which functions are inlined, and from that which variables stay in their function."""

from __future__ import annotations

from typing import Final

from mypy_extensions import i64

from spirula.ir import codes, ops
from spirula.ir.traversal import root_of
from spirula.ir.types import POINTER
from spirula.ir.values import (
    MUST_INLINE,
    NEEDS_LEGALIZING,
    Global,
    Instruction,
    Local,
    Named,
    Value,
)
from spirula.passes.rewrite.survey import (
    ESCAPES,
    PART_WRITTEN,
    WRITTEN,
    CallSite,
    Summary,
    Survey,
    holds_resources,
)
from spirula.source import limits
from spirula.source.report import Report

_MOST_GROWTH_FROM_ONE: Final = 1_500
"""How many instructions the further copies of one function may add."""
_MOST_GROWTH: Final = 20_000
"""The same for all functions, on top of `_GROWTH_FACTOR` times the module."""
_GROWTH_FACTOR: Final = 4
_DEEPEST_BY_CHOICE: Final = 128
"""Blocks and calls inside one another. The rewriter and the writer recurse this deep."""
_DEEPEST: Final = 2 * limits.NESTING
_LARGEST: Final = limits.ID_BOUND // 4


def plan_inlining(survey: Survey, by_choice: bool, report: Report) -> None:
    """Inline what must be inlined, and if `by_choice` whatever else the budgets allow."""
    order = _callers_first(survey)
    forced, in_continuing = _demands_of_callers(order)
    budget: i64 = _MOST_GROWTH
    for summary in order:
        budget += _GROWTH_FACTOR * summary.size
    holds_globals: set[Summary] = set()
    for summary in reversed(order):
        for site in summary.calls:
            _absorb(survey, summary, site, report)
            if site.callee in holds_globals:
                holds_globals.add(summary)
        for variable in summary.privates:
            if holds_resources(variable.type.element):
                holds_globals.add(summary)
        if summary.is_root:
            continue
        growth = (summary.call_count - 1) * summary.size
        if summary in forced or summary in holds_globals:
            summary.is_inlined = True
        elif by_choice and growth <= min(budget, _MOST_GROWTH_FROM_ONE):
            # SPIR-V lets nothing but the loop's own test leave a continue construct.
            summary.is_inlined = (
                summary.depth <= _DEEPEST_BY_CHOICE
                and not summary.function.control & codes.FUNCTION_DONT_INLINE
                and not (summary.kills and summary in in_continuing)
            )
        if summary.is_inlined:
            budget = max(budget - growth, 0)
    _pin_shared_privates(survey, order)


def _callers_first(survey: Survey) -> list[Summary]:
    order = [summary for summary in survey.functions if summary.call_count == 0]
    for summary in order:
        for site in summary.calls:
            site.callee.calls_seen += 1
            if site.callee.calls_seen == site.callee.call_count:
                order.append(site.callee)
    return order


def _demands_of_callers(order: list[Summary]) -> tuple[set[Summary], set[Summary]]:
    """The functions that must be inlined, and those that run in the `continuing` of a loop."""
    forced: set[Summary] = set()
    in_continuing: set[Summary] = set()
    for summary in order:
        traits = summary.function.traits
        if traits & MUST_INLINE:
            forced.add(summary)
        is_legalized = traits & NEEDS_LEGALIZING != 0 or summary in forced
        for site in summary.calls:
            if site.in_continuing or summary in in_continuing:
                in_continuing.add(site.callee)
            if is_legalized and _passes_untraced_resource(site):
                forced.add(site.callee)
    return forced, in_continuing


def _passes_untraced_resource(site: CallSite) -> bool:
    """Whether an argument may turn out to be one that its parameter cannot take."""
    for arg in site.args:
        is_loaded = isinstance(arg, Instruction) and arg.op is ops.LOAD
        source = arg.first if isinstance(arg, Instruction) and is_loaded else arg
        if holds_resources(arg.type) and not _is_plain_variable(source):
            return True
    return False


def _is_plain_variable(value: Value) -> bool:
    if isinstance(value, Global) and value.storage != codes.STORAGE_PRIVATE:
        return True
    return isinstance(value, (Local, Global)) and not holds_resources(value.type.element)


def _absorb(survey: Survey, caller: Summary, site: CallSite, report: Report) -> None:
    """Add to the caller's facts what the call does, now that the callee's are complete."""
    callee = site.callee
    for position, arg in enumerate(site.args):
        if arg.type.kind == POINTER and isinstance(root := root_of(arg), Named):
            uses = survey.facts(callee.function.parameters[position]).uses
            if uses & WRITTEN and root is not arg:
                uses |= PART_WRITTEN
            survey.facts(root).uses |= uses if callee.is_inlined else ESCAPES
    if not callee.is_inlined:
        return
    caller.size += callee.size
    caller.depth = max(caller.depth, site.depth + callee.depth)
    caller.kills = caller.kills or callee.kills
    if callee.depth > _DEEPEST:
        report.fatal(site.at, f"calls that must be inlined are nested more than {_DEEPEST} deep")
    if callee.size > _LARGEST and callee.call_count > 1:
        report.fatal(site.at, f"calls that must be inlined make more than {_LARGEST} instructions")


def _pin_shared_privates(survey: Survey, order: list[Summary]) -> None:
    """A private global that changes can leave memory only if entry points end up with all uses."""
    apart: set[Summary] = set()
    for summary in order:
        if summary.call_count > 0 and not summary.is_inlined:
            apart.add(summary)
        if summary in apart:
            for site in summary.calls:
                apart.add(site.callee)
            for variable in summary.privates:
                facts = survey.facts(variable)
                if facts.uses & WRITTEN:
                    facts.uses |= ESCAPES
