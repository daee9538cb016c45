"""The names and operand kinds of SPIR-V's instructions and enumerants, from grammar.json."""

import json
import os
from typing import Any


class Form:
    """An instruction or an enumerant. A kind that ends in `?` is optional; in `*`, repeated."""

    def __init__(self, row: str) -> None:
        self.name, *kinds = row.split()
        self.has_type = "IdResultType" in kinds
        self.has_result = "IdResult" in kinds
        self.kinds = [kind for kind in kinds if not kind.startswith("IdResult")]
        """Of the operands that follow those two."""


class Forms:
    """By their numbers. A module uses few, so each is read from its row when it is asked for."""

    def __init__(self, rows: dict[str, str]) -> None:
        self._rows = rows
        self._read: dict[int, Form] = {}

    def get(self, number: int) -> Form | None:
        if number not in self._read and (row := self._rows.get(str(number))):
            self._read[number] = Form(row)
        return self._read.get(number)


def _load() -> Any:
    with open(os.path.join(os.path.dirname(__file__), "grammar.json"), "rb") as file:
        return json.load(file)


_TABLES = _load()

INSTRUCTIONS = Forms(_TABLES["instructions"])
INSTRUCTION_SETS = {name: Forms(rows) for name, rows in _TABLES["sets"].items()}
VALUES = {kind: Forms(rows) for kind, rows in _TABLES["values"].items()}
MASKS = {kind: Forms(rows) for kind, rows in _TABLES["masks"].items()}
PAIRS: dict[str, list[str]] = _TABLES["pairs"]


def enumerant_name(kind: str, value: int) -> str:
    form = VALUES[kind].get(value)
    return str(value) if form is None else form.name
