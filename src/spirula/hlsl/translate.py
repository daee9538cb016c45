"""The way into the HLSL front end."""

from __future__ import annotations

from spirula.cfamily import tokens as tk
from spirula.cfamily.outline import tree_outline
from spirula.cfamily.preprocessor import Preprocessed, preprocess
from spirula.cfamily.text import preprocessed_text
from spirula.hlsl import bindings, resources
from spirula.hlsl.checker import WholeChecker
from spirula.hlsl.stages.entry_points import add_entry_points
from spirula.hlsl.syntax.keywords import HlslRules
from spirula.hlsl.syntax.parser import parse
from spirula.ir.module import Module
from spirula.options import stages
from spirula.options.record import Options
from spirula.source.files import SourceFile
from spirula.source.report import Report
from spirula.source.symbols import Symbol


def translate(file: SourceFile, options: Options, report: Report) -> Module:
    rules = HlslRules(options)
    table = rules.symbols
    tokens = preprocess(file, rules, options, report)
    cx = WholeChecker(table, options, report)
    seen = len(table.symbols)
    cx.uses_counters = min(table.named(f"{x}crementCounter").index for x in ("In", "De")) < seen
    if cx.stage in (stages.TASK, ""):
        cx.task_payloads = _last_arguments(tokens, table.named("DispatchMesh"))
    cx.check(parse(tokens, rules, report))
    add_entry_points(cx)
    if cx.loose_globals is not None:
        resources.close_block(cx, cx.loose_globals)
    if cx.startup.body:
        cx.module.functions.append(cx.startup)
    if report.error_count == 0:
        bindings.bind(cx)
    return cx.module


def _last_arguments(preprocessed: Preprocessed, function: Symbol) -> list[Symbol]:
    """The names that end a call of `function`: their storage is chosen when they are declared."""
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


def syntax_outline(file: SourceFile, options: Options, report: Report) -> str:
    rules = HlslRules(options)
    tokens = preprocess(file, rules, options, report)
    return tree_outline(parse(tokens, rules, report), report.sources)


def preprocessed(file: SourceFile, options: Options, report: Report) -> str:
    return preprocessed_text(preprocess(file, HlslRules(options), options, report), report.sources)
