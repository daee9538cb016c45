"""The entry of the WGSL front end."""

from __future__ import annotations

from typing import Final

from spirula.ir.module import Module
from spirula.options.record import Options
from spirula.source.files import SourceFile
from spirula.source.report import Report
from spirula.source.symbols import SymbolTable, vocabulary
from spirula.wgsl.builtins import table
from spirula.wgsl.check.module import check_module
from spirula.wgsl.predeclared import PREDECLARED
from spirula.wgsl.syntax import tokens, tree
from spirula.wgsl.syntax.attribute_parser import ATTRIBUTES
from spirula.wgsl.syntax.parser import Parser

_VOCABULARY: Final = vocabulary(
    tokens.KEYWORDS, tokens.NAME, [*PREDECLARED, *table.names(), *ATTRIBUTES]
)


def new_symbols() -> SymbolTable:
    return _VOCABULARY.fresh()


def translate(file: SourceFile, symbols: SymbolTable, options: Options, report: Report) -> Module:
    return check_module(Parser(file, symbols, report), symbols, options, report)


def preprocessed(file: SourceFile, symbols: SymbolTable, options: Options, report: Report) -> str:
    """WGSL has no preprocessor."""
    return file.data[: file.size].decode()


def syntax_outline(file: SourceFile, symbols: SymbolTable, options: Options, report: Report) -> str:
    from spirula.source.outline import outline

    parser = Parser(file, symbols, report)
    unit = parser.unit
    nodes: list[tree.Statement] = []
    while declarations := parser.next_declarations():
        nodes += declarations
    nodes += unit.assertions
    nodes.sort(key=lambda node: node.at)
    return outline([*unit.directives, *unit.filters, *nodes], report.sources, _describe)


def _describe(node: object, field: str, value: object) -> str:
    if field in ("operator", "keyword") and isinstance(value, int):
        return tokens.spelling(value)
    return (
        ""
        if field in ("behaviour", "uniformity", "end", "places") or value is False
        else str(value)
    )
