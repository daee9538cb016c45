"""The syntax tree as text, for `--emit ast`."""

from __future__ import annotations

from spirula.cfamily import tokens as tk
from spirula.cfamily.tree import Statement
from spirula.source.files import SourceMap
from spirula.source.outline import outline


def tree_outline(declarations: list[Statement], sources: SourceMap) -> str:
    return outline(list(declarations), sources, _describe)


def _describe(node: object, field: str, value: object) -> str:
    if field == "op" and isinstance(value, int):
        return tk.SPELLINGS[value]
    if field == "value":
        return repr(value)
    return "" if field in ("end", "kind") or value is False else str(value)
