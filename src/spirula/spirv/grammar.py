"""The names and operand kinds of SPIR-V's instructions and enumerants, from grammar.json."""

import json
import os
from typing import Any, NamedTuple, TypeAlias


class Form(NamedTuple):
    """An instruction or an enumerant. A kind that ends in `?` is optional; in `*`, repeated."""

    name: str
    kinds: list[str]


Forms: TypeAlias = dict[int, Form]


def _forms(rows: dict[str, str]) -> Forms:
    split = {int(number): row.split() for number, row in rows.items()}
    return {number: Form(words[0], words[1:]) for number, words in split.items()}


def _load() -> Any:
    with open(os.path.join(os.path.dirname(__file__), "grammar.json"), "rb") as file:
        return json.load(file)


_TABLES = _load()

INSTRUCTIONS = _forms(_TABLES["instructions"])
INSTRUCTION_SETS = {name: _forms(rows) for name, rows in _TABLES["sets"].items()}
VALUES = {kind: _forms(rows) for kind, rows in _TABLES["values"].items()}
MASKS = {kind: _forms(rows) for kind, rows in _TABLES["masks"].items()}
PAIRS: dict[str, list[str]] = _TABLES["pairs"]


def enumerant_name(kind: str, value: int) -> str:
    form = VALUES[kind].get(value)
    return str(value) if form is None else form.name
