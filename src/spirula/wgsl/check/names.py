"""Finds what a name stands for. The module's own declarations hide predeclared ones."""

from __future__ import annotations

from typing import Final

from spirula.front.builtins import Builtin
from spirula.ir.types import HAS_FLOAT16, Type
from spirula.ir.values import POISONED, Value
from spirula.wgsl import extensions
from spirula.wgsl.builtins import table
from spirula.wgsl.builtins.rules import Generic
from spirula.wgsl.check.context import Checker
from spirula.wgsl.check.entities import Routine
from spirula.wgsl.predeclared import PREDECLARED, UNSUPPORTED, Generator
from spirula.wgsl.syntax.tree import Name

BITCAST: Final = "bitcast"
"""Both the function's name and what that name stands for."""


def look_up(cx: Checker, name: Name, what: str) -> object:
    """`what` is the kind of thing that is expected, should the name be unknown."""
    binding = name.binding
    entity = binding.entity
    if entity is None:
        entity = binding.entity = _predeclared(cx, name, what)
    return entity


def _predeclared(cx: Checker, name: Name, what: str) -> object:
    text = name.text
    entity = PREDECLARED.get(text)
    if entity is None:
        return table.find(text) or (BITCAST if text == BITCAST else _unknown(cx, name, what))
    if isinstance(entity, Type) and entity.traits & HAS_FLOAT16:
        cx.require(extensions.F16, name.at, text)
    elif isinstance(entity, Generator) and entity.extension:
        cx.require(entity.extension, name.at, text)
    return entity


def _unknown(cx: Checker, name: Name, what: str) -> Value:
    text = name.text
    if text in UNSUPPORTED:
        return cx.fail(name.at, f"'{text}' is not supported")
    declared = [binding.name for binding in cx.declared]
    cx.report.unknown(name.at, what, text, [*declared, *PREDECLARED, *table.names(), BITCAST])
    return POISONED


def misused(cx: Checker, name: Name, entity: object, wanted: str) -> Value:
    if entity is POISONED:
        return POISONED
    if isinstance(entity, (Type, Generator)):
        kind = "a type"
    elif isinstance(entity, (Routine, Builtin, Generic)) or entity is BITCAST:
        kind = "a function"
    else:
        kind = "a value" if isinstance(entity, Value) else "an enumerant"
    error = cx.report.error(name.at, f"'{name.text}' is {kind}, not {wanted}")
    if name.binding.uses is not None or name.binding.depth > 0:
        error.note(name.binding.at, "declared here")
    return POISONED
