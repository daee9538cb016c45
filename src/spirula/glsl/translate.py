"""GLSL's front end: from a file to a module of IR."""

from __future__ import annotations

from typing import Final

from mypy_extensions import i64

from spirula.cfamily import tokens as tk
from spirula.cfamily.outline import tree_outline
from spirula.cfamily.preprocessor import preprocess
from spirula.cfamily.text import preprocessed_text
from spirula.cfamily.tree import Directive, Skipped
from spirula.front.bindings import bind_in_order
from spirula.glsl.builtins import blocks
from spirula.glsl.checker import Checker
from spirula.glsl.context import Functions, GlslContext
from spirula.glsl.declare import arrays, buffers, feedback, stage, varyings
from spirula.glsl.directives import blame_unsupported_extensions
from spirula.glsl.extensions import (
    NO_VERSION,
    NV_RAY_TRACING,
    RAY_TRACING,
    Needs,
    extension,
    only_in,
)
from spirula.glsl.parser import Parser
from spirula.glsl.rules import GlslRules
from spirula.glsl.vocabulary import VOCABULARY
from spirula.ir import codes
from spirula.ir.module import Module
from spirula.ir.types import VOID
from spirula.ir.values import Function
from spirula.options import stages
from spirula.options.record import Options
from spirula.source.files import NOWHERE, SourceFile
from spirula.source.report import Report
from spirula.source.symbols import SymbolTable

_EMPTY_DECLARATIONS: Final = Needs(460, NO_VERSION)
_TESSELLATION: Final = Needs(400, 320, "GL_ARB_tessellation_shader GL_EXT_tessellation_shader")
_RAY_STAGES: Final = only_in("ray")
_STAGE_GATES: Final = {
    stages.TESS_CONTROL: _TESSELLATION,
    stages.TESS_EVALUATION: _TESSELLATION,
    stages.GEOMETRY: Needs(150, 320, "GL_EXT_geometry_shader"),
    stages.COMPUTE: Needs(420, 310, "GL_ARB_compute_shader"),
    **dict.fromkeys([stages.TASK, stages.MESH], extension("GL_EXT_mesh_shader")),
}


def new_symbols() -> SymbolTable:
    return VOCABULARY.fresh()


def preprocessed(file: SourceFile, symbols: SymbolTable, options: Options, report: Report) -> str:
    tokens = preprocess(file, GlslRules(symbols, options, report), options, report)
    return preprocessed_text(tokens, report.sources)


def syntax_outline(file: SourceFile, symbols: SymbolTable, options: Options, report: Report) -> str:
    tokens = preprocess(file, GlslRules(symbols, options, report), options, report)
    return tree_outline(Parser(tokens, report).translation_unit(), report.sources)


def translate(file: SourceFile, symbols: SymbolTable, options: Options, report: Report) -> Module:
    try:
        return _translate(file, symbols, options, report)
    finally:
        if report.error_count:
            blame_unsupported_extensions(report)


def _translate(file: SourceFile, symbols: SymbolTable, options: Options, report: Report) -> Module:
    rules = GlslRules(symbols, options, report)
    parser = Parser(preprocess(file, rules, options, report), report)
    if rules.stage is None:
        advice = "name it, use an extension such as '.frag', or add '#pragma shader_stage(...)'"
        report.fatal(NOWHERE, f"cannot tell the stage: {advice}")
    cx = Checker(rules, rules.stage, options, parser)
    is_whole = _check_declarations(cx, parser)
    arrays.settle_sizes(cx)
    buffers.lay_out_buffers(cx)
    buffers.check_references(cx)
    varyings.assign_locations(cx)
    feedback.finish(cx)
    # What is missing may have stood in text that could not be parsed.
    if is_whole:
        _make_entry_point(cx, file.base + max(file.size - 1, 0))
    if report.error_count == 0:
        bind_in_order(cx.module, cx.resources, options)
    return cx.module


def _check_declarations(cx: GlslContext, parser: Parser) -> bool:
    """Check each as soon as it is parsed, and say whether all could be parsed."""
    first: i64 = NOWHERE
    is_whole = True
    while declarations := parser.next_declarations():
        for node in declarations:
            cx.statement(node)
            is_whole = is_whole and not isinstance(node, Skipped)
            if first == NOWHERE and not isinstance(node, Directive):
                first = node.at
        if parser.kind == tk.SEMICOLON and is_whole:
            cx.require(_EMPTY_DECLARATIONS, parser.at(), "a ';' that ends no declaration")
    gate = _STAGE_GATES.get(cx.stage)
    if gate is not None:
        cx.require(gate, first, f"the {cx.stage} stage")
    return is_whole


def _make_entry_point(cx: GlslContext, end: int) -> None:
    options = cx.options
    entry = cx.entry
    name = options.entry_point or "main"
    declared = cx.functions.get((name,))
    if declared is None and name != "main":
        # As glslang's `-e` does, a name that the source lacks renames `main`.
        declared = cx.functions.get(("main",))
    _check_overloads_of_main(cx)
    if declared is None or not declared.is_defined:
        cx.report.error(end, f"the shader has no function 'void {name}()'")
        return
    function = entry.function = declared.function
    if function.result is not VOID:
        cx.report.error(function.at, "an entry point must return 'void'")
    entry.name = options.output_entry_point or name
    cx.module.entry_points.append(entry)
    if cx.calls_ahead:
        cx.calls.check([cx.startup, function], _undefined(cx), cx.report)
    if options.keep_uncalled:
        undefined = set(_undefined(cx))
        cx.module.functions = [other for other in cx.module.functions if other not in undefined]
    stage.finish_modes(cx, end)
    if cx.has(NV_RAY_TRACING) and not cx.has(RAY_TRACING) and cx.is_open(_RAY_STAGES):
        cx.module.capabilities.append(codes.CAPABILITY_RAY_TRACING_NV)
    function.body[:0] = cx.startup.body
    function.locals += cx.startup.locals
    function.traits |= cx.startup.traits
    if options.invert_y:
        _invert_y(cx)
    if cx.defaults.invariant_outputs:
        for variable in entry.interface:
            if variable.storage == codes.STORAGE_OUTPUT:
                varyings.make_invariant(variable)


def _undefined(cx: GlslContext) -> list[Function]:
    return [declared.function for declared in cx.functions.values() if not declared.is_defined]


def _invert_y(cx: GlslContext) -> None:
    """A geometry shader does it at each vertex that it emits."""
    inner = cx.entry.function
    if cx.stage == stages.MESH:
        cx.report.error(inner.at, "'invert_y' is not supported in a GLSL mesh shader")
    elif cx.stage in (stages.VERTEX, stages.TESS_EVALUATION):
        cx.entry.function = Function(inner.name, VOID, inner.at)
        cx.module.functions.append(cx.entry.function)
        cx.build.begin(cx.entry.function)
        cx.build.call(inner, [])
        blocks.invert_y(cx)


def _check_overloads_of_main(cx: GlslContext) -> None:
    meaning = cx.symbols.named("main").meaning
    if isinstance(meaning, Functions):
        for overload in meaning.overloads:
            if overload.parameters:
                cx.report.error(overload.function.at, "'main' cannot take parameters")
