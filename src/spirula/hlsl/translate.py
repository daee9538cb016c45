"""The way into the HLSL front end."""

from __future__ import annotations

from typing import Final

from spirula.cfamily import tokens as tk
from spirula.cfamily.outline import tree_outline
from spirula.cfamily.preprocessor import Preprocessed, preprocess
from spirula.cfamily.text import preprocessed_text
from spirula.hlsl import bindings, resources
from spirula.hlsl.checker import WholeChecker
from spirula.hlsl.stages.entry_points import add_entry_points
from spirula.hlsl.syntax.keywords import HlslRules
from spirula.hlsl.syntax.parser import Parser
from spirula.hlsl.vocabulary import VOCABULARY
from spirula.ir.module import Module
from spirula.options import stages
from spirula.options.record import Options
from spirula.source.files import SourceFile
from spirula.source.report import Report
from spirula.source.symbols import Symbol, SymbolTable

_SHORTEST_TELLING: Final = len("IncrementCounter")


def new_symbols() -> SymbolTable:
    return VOCABULARY.fresh()


def translate(file: SourceFile, symbols: SymbolTable, options: Options, report: Report) -> Module:
    rules = HlslRules(symbols, options)
    tokens = preprocess(file, rules, options, report)
    cx = _check(tokens, rules, options, report)
    # DXC splits every array of resources, even an earlier one, once a global struct holds some.
    splits_more = cx.has_struct_of_resources and cx.has_array_of_resources
    if splits_more and options.dialect == "dxc" and report.error_count == 0:
        symbols.forget()
        cx = _check(tokens, rules, options.replace(flatten_resource_arrays=True), report)
    return cx.module


def _check(
    tokens: Preprocessed, rules: HlslRules, options: Options, report: Report
) -> WholeChecker:
    parser = Parser(tokens, rules, report)
    cx = WholeChecker(options, parser)
    try:
        _look_ahead(cx, tokens)
        while declarations := parser.next_declarations():
            cx.check(declarations)
        _finish(cx)
    finally:
        cx.forget_spaces()
    return cx


def _look_ahead(cx: WholeChecker, tokens: Preprocessed) -> None:
    """Some declarations depend on what the rest of the shader does with them."""
    table = cx.table
    for symbol in table.symbols:
        if len(symbol.spelling) >= _SHORTEST_TELLING:
            cx.uses_counters = cx.uses_counters or symbol.name.endswith("crementCounter")
            cx.uses_coherence = cx.uses_coherence or symbol.name == "globallycoherent"
            if symbol.name.startswith(("EvaluateAttribute", "GetAttributeAt")):
                cx.copies_parameters = True
    if cx.stage in (stages.TASK, ""):
        cx.task_payloads = _last_arguments(tokens, table.named("DispatchMesh"))


def _finish(cx: WholeChecker) -> None:
    if cx.startup.body:
        cx.module.functions.append(cx.startup)
    add_entry_points(cx)
    if cx.loose_globals is not None:
        resources.close_block(cx, cx.loose_globals)
    if cx.report.error_count == 0:
        bindings.bind(cx)


def _last_arguments(preprocessed: Preprocessed, function: Symbol) -> list[Symbol]:
    """The names that end a call of `function`."""
    found: list[Symbol] = []
    tokens = preprocessed.tokens
    is_in_call = False
    for index in range(len(tokens)):
        kind = tk.kind_of(tokens[index])
        if kind == tk.END:
            break
        if kind == tk.IDENTIFIER and tk.payload_of(tokens[index]) == function.index:
            is_in_call = True
        elif kind == tk.SEMICOLON and is_in_call:
            is_in_call = False
            if index > 3 and tk.kind_of(tokens[index - 2]) == tk.IDENTIFIER:
                found.append(preprocessed.symbols[tk.payload_of(tokens[index - 2])])
    return found


def syntax_outline(file: SourceFile, symbols: SymbolTable, options: Options, report: Report) -> str:
    rules = HlslRules(symbols, options)
    tokens = preprocess(file, rules, options, report)
    return tree_outline(Parser(tokens, rules, report).translation_unit(), report.sources)


def preprocessed(file: SourceFile, symbols: SymbolTable, options: Options, report: Report) -> str:
    return preprocessed_text(
        preprocess(file, HlslRules(symbols, options), options, report), report.sources
    )
