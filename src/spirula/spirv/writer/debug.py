"""Writes where the code came from: the language, the files, their text and each line."""

from __future__ import annotations

from typing import Final

from mypy_extensions import i64

from spirula.ir import codes
from spirula.source import limits
from spirula.source.files import NOWHERE, LineCursor
from spirula.spirv.writer.emitter import Emitter
from spirula.spirv.writer.sections import Sections
from spirula.spirv.writer.words import write2, write3, write_text

_CHARACTERS_IN_A_PIECE: Final = limits.INSTRUCTION_WORDS - 8
"""Of up to a word each, so that a piece always fits one instruction."""


def write_sources(out: Sections) -> None:
    module = out.module
    options = out.options
    if options.debug == "none":
        return
    if options.debug != "lines":
        write2(out.sources, codes.OP_SOURCE, module.language, module.version)
        return
    for file in {file.path: file for file in out.report.sources.files}.values():
        operands: list[int] = [module.language, module.version, out.string(file.path)]
        if not options.debug_source:
            write3(out.sources, codes.OP_SOURCE, operands[0], operands[1], operands[2])
            continue
        first, *rest = pieces(file.data[: file.size].decode())
        write_text(out.sources, codes.OP_SOURCE, operands, first)
        for piece in rest:
            write_text(out.sources, codes.OP_SOURCE_CONTINUED, [], piece)


def pieces(text: str) -> list[str]:
    size = _CHARACTERS_IN_A_PIECE
    return [text[start : start + size] for start in range(0, len(text) or 1, size)]


def mark_line(w: Emitter, lines: LineCursor, at: i64) -> None:
    if at != NOWHERE and (lines.seek(at) or not w.has_line):
        w.has_line = True
        write3(w.code, codes.OP_LINE, w.out.string(lines.path), lines.line, 0)
