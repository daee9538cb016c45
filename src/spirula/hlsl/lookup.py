"""From a name or a path to what it stands for."""

from __future__ import annotations

import re

from mypy_extensions import i64

from spirula.cfamily.tree import Expression, Name
from spirula.front.places import rvalue
from spirula.front.scopes import TypeMeaning, predeclare
from spirula.hlsl.context import Checker
from spirula.hlsl.meanings import Alias, BuiltinTemplate, Template
from spirula.hlsl.syntax import keywords, tree
from spirula.hlsl.types import Argument, Space, without_synonym
from spirula.ir.specialization import default_of
from spirula.ir.types import FLOAT, HAS_POISON, POISON, SCALAR
from spirula.ir.values import NOW
from spirula.source.symbols import Meaning, Symbol


def look_up(cx: Checker, symbol: Symbol) -> Meaning | None:
    meaning = symbol.meaning
    if meaning is not None and meaning.depth >= cx.floor:
        return meaning
    space: Space | None = cx.space
    while space is not None and space is not cx.root:
        found = space.find(symbol)
        if found is not None:
            return found
        space = space.parent
    return _global(cx, symbol)


def _global(cx: Checker, symbol: Symbol) -> Meaning | None:
    meaning = symbol.meaning
    while meaning is not None and meaning.depth > 0:
        meaning = meaning.shadowed
    if meaning is not None and (meaning.depth == 0 or not cx.root.used):
        return meaning
    found = cx.root.find(symbol) if cx.root.used else None
    if found is not None or meaning is not None:
        return found or meaning
    meaning = cx.builtin_meaning(symbol)
    if meaning is not None and symbol.meaning is None:
        predeclare(symbol, meaning)
    return meaning


def unknown(cx: Checker, at: i64, what: str, symbol: Symbol) -> None:
    if re.fullmatch(keywords.UNSUPPORTED_NAMES, symbol.name):
        cx.report.error(at, f"'{symbol.name}' is not supported")
        return
    known = [other.name for other in cx.scopes.visible()] + cx.builtin_names(what)
    space: Space | None = cx.space
    while space is not None:
        known += [other.name for other in space.names]
        space = space.parent
    cx.report.unknown(at, what, symbol.name, known)


def find_path(cx: Checker, path: tree.Path, what: str) -> Meaning | None:
    """What the last name stands for, before any arguments apply. None after an error."""
    if path.scope is None:
        meaning = _global(cx, path.symbol) if path.is_global else look_up(cx, path.symbol)
        if meaning is None:
            unknown(cx, path.at, what, path.symbol)
        return meaning
    space = resolve_space(cx, path.scope)
    if space is None:
        return None
    meaning = space.find(path.symbol)
    if meaning is None and space.prefix == "vk::":
        meaning = cx.builtin_meaning(cx.table.named("vk::" + path.symbol.name))
        if meaning is None:
            cx.report.error(path.at, f"'vk::{path.symbol.name}' is not supported")
    elif meaning is None:
        known = [symbol.name for symbol in space.names]
        cx.report.unknown(path.at, f"member of '{path.scope.symbol.name}'", path.symbol.name, known)
    return meaning


def resolve_path(cx: Checker, path: tree.Path, what: str) -> Meaning | None:
    """With a template's arguments applied, unless it is one of functions."""
    meaning = find_path(cx, path, what)
    if meaning is None or (path.arguments is None and isinstance(meaning, Alias)):
        return meaning
    if isinstance(meaning, Alias) and meaning.space is not None and meaning.space.record:
        # Inside a template's instance, the template's name is that of the instance.
        meaning = meaning.space.record.template or meaning
    if isinstance(meaning, (Template, BuiltinTemplate)):
        arguments = template_arguments(cx, path)
        return None if arguments is None else cx.specialize(meaning, arguments, path.at)
    if path.arguments is not None and isinstance(meaning, (TypeMeaning, Space)):
        cx.report.error(path.at, f"'{path.symbol.name}' is not a template")
        return None
    return meaning


def resolve_space(cx: Checker, path: tree.Path) -> Space | None:
    meaning = resolve_path(cx, path, "namespace or type")
    space = meaning.space if isinstance(meaning, Alias) else meaning
    if isinstance(space, Space):
        return space
    if meaning is not None and not (isinstance(meaning, Alias) and meaning.type is POISON):
        cx.report.error(path.at, f"'{path.symbol.name}' has no members")
    return None


def template_arguments(cx: Checker, path: tree.Path) -> list[Argument] | None:
    arguments: list[Argument] = []
    for node in path.arguments or []:
        argument = template_argument(cx, node)
        if argument is None:
            return None
        arguments.append(argument)
    return arguments


def template_argument(cx: Checker, node: Expression) -> Argument | None:
    type_name = as_type_name(cx, node)
    if type_name is not None:
        type_ = cx.resolve_type(type_name)
        return None if type_.traits & HAS_POISON else without_synonym(type_)
    while isinstance(node, tree.TypeName):
        node = node.path
    value = rvalue(cx.build, cx.expression(node))
    if value.known == NOW and value.type.kind == SCALAR and value.type.family != FLOAT:
        return default_of(value)
    if value.type is not POISON:
        cx.report.error(node.at, "a template's argument must be a type or a constant integer")
    return None


def as_type_name(cx: Checker, node: Expression) -> tree.TypeName | None:
    """The parser goes by names alone, and may have taken a type for a value or the reverse."""
    if isinstance(node, tree.TypeName):
        is_adorned = node.modifiers or node.dimensions or node.definition
        if is_adorned or node.path.scope or node.path.arguments is not None:
            return node
        meaning = look_up(cx, node.path.symbol)
        return node if meaning is None or names_type(meaning) else None
    if isinstance(node, Name) and isinstance(look_up(cx, node.symbol), Alias):
        return tree.TypeName(node.at, 0, tree.Path(node.at, None, node.symbol))
    return None


def names_type(meaning: Meaning) -> bool:
    return isinstance(meaning, (Alias, BuiltinTemplate, Template))


def describe(meaning: Meaning) -> str:
    """One that is no value."""
    if isinstance(meaning, Space):
        return "a namespace"
    if names_type(meaning):
        return "a type"
    return "a function"
