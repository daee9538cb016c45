"""Rewrites a module until that stops paying.

A round is three walks. `Survey` gathers facts. `Rewriter` copies each function that stays, and in
that one walk inlines, splits, promotes, folds, simplifies, unrolls and numbers values.
`remove_dead_code` sweeps up. A further round is needed only when a variable that had to stay in
memory no longer has to, as when unrolling has made its indices constant.
"""

from __future__ import annotations

from typing import Final

from mypy_extensions import i64

from spirula.ir import codes
from spirula.ir.module import Module
from spirula.ir.values import MUST_INLINE, NEEDS_LEGALIZING, Function, Global, Value
from spirula.passes.rewrite.dead_code import remove_dead_code
from spirula.passes.rewrite.inlining import plan_inlining
from spirula.passes.rewrite.rewriter import LIGHT, Rewriter
from spirula.passes.rewrite.slots import NO_FRAME, can_promote
from spirula.passes.rewrite.survey import WRITTEN, Summary, Survey, holds_resources
from spirula.source.report import Report

_MOST_ROUNDS: Final = 4


def rewrite(module: Module, roots: list[Function], effort: i64, report: Report) -> None:
    only_resources = effort == LIGHT
    is_wanted = True
    for round_ in range(_MOST_ROUNDS):
        survey = Survey(module, roots)
        plan_inlining(survey, round_ == 0 and not only_resources, report)
        promoted = _promotable_globals(module, survey, only_resources)
        if not (is_wanted or promoted or _has_promotable_local(survey, only_resources)):
            return
        rewriter = Rewriter(survey, effort)
        module.functions = [each.function for each in survey.functions if not each.is_inlined]
        _rewrite_functions(rewriter, promoted)
        is_wanted = rewriter.wants_another_round
        if not is_wanted and not _has_variables(module, survey, promoted):
            return


def _promotable_globals(module: Module, survey: Survey, only_resources: bool) -> list[Global]:
    return [
        variable
        for variable in module.globals
        if variable.storage == codes.STORAGE_PRIVATE
        and survey.facts(variable).uses != 0
        and can_promote(variable.type.element, survey.facts(variable), only_resources)
    ]


def _has_promotable_local(survey: Survey, only_resources: bool) -> bool:
    for summary in survey.functions:
        for variable in summary.function.locals:
            if can_promote(variable.type.element, survey.facts(variable), only_resources):
                return True
    return False


def _has_variables(module: Module, survey: Survey, promoted: list[Global]) -> bool:
    """Whether any are left that a round could promote."""
    for function in module.functions:
        if function.locals:
            return True
    privates = 0
    for variable in module.globals:
        if variable.storage == codes.STORAGE_PRIVATE and survey.facts(variable).uses != 0:
            privates += 1
    return privates > len(promoted)


def _rewrite_functions(rewriter: Rewriter, promoted: list[Global]) -> None:
    survey, emit, slots = rewriter.survey, rewriter.emit, rewriter.slots
    changing: list[Global] = []
    for variable in promoted:
        if survey.facts(variable).uses & WRITTEN:
            changing.append(variable)
        else:
            variable.replacement = _start(rewriter, variable)
    rewritten = [
        summary
        for summary in survey.functions
        if not summary.is_inlined and (not rewriter.only_resources or _needs_legalizing(summary))
    ]
    for summary in rewritten:
        function = summary.function
        body = emit.block = []
        emit.locals = []
        scope = slots.enter(body)
        if summary.call_count == 0:
            for variable in changing:
                variable.replacement = _start(rewriter, variable)
        rewriter.function_body(summary)
        slots.leave(scope)
        function.body, function.locals = body, emit.locals
        function.traits |= NEEDS_LEGALIZING if rewriter.only_resources else 0
        remove_dead_code(function)
    for variable in promoted:
        variable.replacement = None


def _start(rewriter: Rewriter, variable: Global) -> Value:
    slot = rewriter.slots.promote(variable, rewriter.survey.facts(variable), NO_FRAME)
    if variable.initializer is not None:
        rewriter.slots.store(slot, variable.initializer)
    return slot


def _needs_legalizing(summary: Summary) -> bool:
    for site in summary.calls:
        if site.callee.is_inlined:
            return True
    for variable in summary.privates:
        if holds_resources(variable.type.element):
            return True
    return summary.function.traits & (NEEDS_LEGALIZING | MUST_INLINE) != 0
