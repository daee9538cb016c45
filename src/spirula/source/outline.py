"""Prints any language's syntax tree as an indented outline, for `--emit ast`.

It finds a node's fields by looking, so a new kind of node needs no printer.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Final

from spirula.source.files import NOWHERE, SourceMap
from spirula.source.symbols import Symbol

_DEEPEST_INDENT: Final = 60
_LEAVES: Final = (bool, int, float, str, Symbol)


def outline(
    nodes: list[object],
    sources: SourceMap,
    describe: Callable[[object, str, object], str],
) -> str:
    """`describe(node, field, value)` spells a plain field; an empty answer leaves it out."""
    lines: list[str] = []
    pending: list[tuple[int, str, object]] = [(0, "", node) for node in reversed(nodes)]
    while pending:
        depth, label, node = pending.pop()
        words = [f"{label}: {type(node).__name__}" if label else type(node).__name__]
        children: list[tuple[str, object]] = []
        for field, value in _fields(node):
            for item in value if isinstance(value, list | tuple) else [value]:
                if isinstance(item, _LEAVES):
                    if text := describe(node, field, item):
                        words.append(f"{field}={text}")
                elif type(item).__module__.endswith("tree"):
                    children.append((field, item))
        if at := _position(node):
            where = sources.locate(at)
            words.append(f"<{where.line}:{where.column}>")
        lines.append("  " * min(depth, _DEEPEST_INDENT) + " ".join(words))
        children.sort(key=lambda child: sources.reading_order(_position(child[1])))
        pending += [(depth + 1, field, child) for field, child in reversed(children)]
    return "".join([line + "\n" for line in lines])


def _fields(node: object) -> list[tuple[str, object]]:
    names = [name for name in dir(node) if name[0] != "_" and name != "at"]
    fields = [(name, getattr(node, name, None)) for name in names]
    return [(name, value) for name, value in fields if value is not None and not callable(value)]


def _position(node: object) -> int:
    at: int = getattr(node, "at", NOWHERE)
    return at
