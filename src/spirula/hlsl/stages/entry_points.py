"""Finds the entry points, and checks that what each reaches suits its stage."""

from __future__ import annotations

from spirula.hlsl import attributes
from spirula.hlsl.context import Checker
from spirula.hlsl.intrinsics.memory import WITH_GROUPS
from spirula.hlsl.meanings import Routine
from spirula.hlsl.stages import modes
from spirula.hlsl.stages.wrapper import wrap
from spirula.ir import codes
from spirula.ir.annotations import FLAT
from spirula.ir.module import EntryPoint
from spirula.ir.traversal import Reach, children
from spirula.ir.values import USES_PRECISE, Block, Constant, Function, If
from spirula.options import stages
from spirula.source.files import NOWHERE


def add_entry_points(cx: Checker) -> None:
    chosen = _chosen(cx)
    for routine, stage in chosen:
        renamed = cx.options.output_entry_point if len(chosen) == 1 else None
        wrap(cx, routine, stage, renamed or routine.name)
    undefined = [
        routine.function for routine in cx.routines + cx.instances if not routine.node.body
    ]
    entries = cx.module.entry_points
    roots = [entry.function for entry in entries] + [routine.function for routine, _ in chosen]
    reached = cx.calls.check(roots, undefined, cx.report)
    if not cx.options.keep_uncalled:
        _keep_only(cx, reached)
    for entry, (routine, _) in zip(entries, chosen, strict=True):
        _check_reach(cx, entry, routine)
    used_stages = [entry.stage for entry in entries]
    if stages.FRAGMENT in used_stages and stages.VERTEX not in used_stages:
        for builtin in (codes.BUILTIN_SUBGROUP_SIZE, codes.BUILTIN_SUBGROUP_LOCAL_INVOCATION_ID):
            if builtin in cx.builtins:
                cx.builtins[builtin].annotations.qualifiers |= FLAT


def _keep_only(cx: Checker, functions: list[Function]) -> None:
    """What the others need would only make work for the passes."""
    module = cx.module
    module.functions = functions
    module.traits &= USES_PRECISE
    for function in functions:
        module.traits |= function.traits


def _declared_stage(cx: Checker, routine: Routine) -> str:
    attribute = modes.attribute_of(routine, "shader")
    if attribute is None:
        return ""
    word = attributes.text_of(cx, attribute).lower()
    if word and word not in modes.STAGE_OF_SHADER:
        cx.report.unknown(attribute.at, "or unsupported stage", word, modes.STAGE_OF_SHADER)
    return modes.STAGE_OF_SHADER.get(word, "")


def _chosen(cx: Checker) -> list[tuple[Routine, str]]:
    """With no stage given, every function that names its own; else the one that is asked for."""
    options = cx.options
    defined = [r for r in cx.routines if r.node.body is not None and r.space.record is None]
    if not cx.stage and (options.entry_point is None or options.dialect == "dxc"):
        staged = [(routine, _declared_stage(cx, routine)) for routine in defined]
        staged = [(routine, stage) for routine, stage in staged if stage]
        if staged:
            return staged
    name = options.entry_point or "main"
    named = [routine for routine in defined if name in (routine.name, routine.function.name)]
    if not named:
        if cx.report.error_count == 0:
            hint = cx.report.suggestion(name, [routine.name for routine in defined])
            cx.report.error(NOWHERE, f"there is no entry point '{name}'{hint}")
        return []
    routine = named[-1]
    if len(named) > 1 and named[0].space is routine.space:
        error = cx.report.error(routine.node.at, f"the entry point '{name}' cannot be overloaded")
        error.note(named[0].node.at, "the other is here")
    stage = cx.stage or _declared_stage(cx, routine)
    if not stage and modes.attribute_of(routine, "numthreads") is not None:
        stage = stages.COMPUTE
    if not stage:
        text = f"the stage of '{name}' is not known: give one, or add a [shader(...)] attribute"
        cx.report.error(routine.node.at, text)
    return [(routine, stage)] if stage else []


def _check_reach(cx: Checker, entry: EntryPoint, routine: Routine) -> None:
    shared = [] if entry.stage in WITH_GROUPS else cx.group_shared
    watched = (
        cx.undefined_statics + cx.empty_buffers + cx.ordered_views + cx.hit_attributes + shared
    )
    if not cx.needs and not watched:
        return
    reach = Reach([entry.function, routine.function])
    for function in reach.functions:
        for need in cx.needs.get(function, []):
            if entry.stage not in need.stages:
                if need.block is None or _may_run(function, need.block):
                    cx.report.error(need.at, need.text)
            elif need.wants_derivatives and entry.stage != stages.FRAGMENT:
                modes.allow_derivatives(cx, entry, need.at)
    if entry.stage == stages.FRAGMENT and any(view in reach.globals for view in cx.ordered_views):
        modes.order_pixels(entry)
    for variables, fault in (
        (cx.undefined_statics, "is never given a value"),
        (cx.empty_buffers, "holds a struct with nothing in it, which no buffer can"),
        (
            [v for v in cx.hit_attributes if v in reach.globals][1:],
            "is of a second type of attributes",
        ),
        (shared, f"is groupshared, but a {entry.stage} shader has no group"),
    ):
        for variable in variables:
            if variable in reach.globals:
                cx.report.error(reach.globals[variable].at, f"'{variable.name}' {fault}")


def _may_run(function: Function, block: Block) -> bool:
    live = [function.body]
    for outer in live:
        if outer is block:
            return True
        for instruction in outer:
            if isinstance(instruction, If) and isinstance(instruction.first, Constant):
                live.append(instruction.then if instruction.first.number else instruction.otherwise)
            else:
                live += children(instruction)
    return False
