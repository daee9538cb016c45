"""Finds what a name means. GLSL's own names get their meaning when they are first used."""

from __future__ import annotations

from mypy_extensions import i64

from spirula.front.scopes import TypeMeaning, ValueMeaning, predeclare
from spirula.glsl.builtins import variables
from spirula.glsl.builtins.functions import FUNCTIONS
from spirula.glsl.builtins.textures import TEXTURE_FUNCTIONS
from spirula.glsl.builtins.types import TYPES
from spirula.glsl.context import Functions, GlslContext
from spirula.glsl.keywords import is_reserved
from spirula.ir.types import POISON, Type
from spirula.ir.values import POISONED, Value
from spirula.source.symbols import Meaning, Symbol


def meaning_of(cx: GlslContext, symbol: Symbol, at: i64) -> Meaning | None:
    """A variable's or a type's. A builtin function has none."""
    meaning = symbol.meaning
    if meaning is not None or not symbol.is_known:
        return meaning
    known = TYPES.get(symbol.name)
    if known is None:
        return None
    type_, gate = known
    if gate is not None and not cx.is_open(gate):
        cx.require(gate, at, f"'{symbol.name}'")
        return TypeMeaning(at, POISON)
    meaning = TypeMeaning(0, type_)
    predeclare(symbol, meaning)
    return meaning


def value_named(cx: GlslContext, symbol: Symbol, at: i64) -> Value:
    meaning = meaning_of(cx, symbol, at)
    if isinstance(meaning, ValueMeaning):
        return meaning.value
    name = symbol.name
    if isinstance(meaning, TypeMeaning):
        return (
            POISONED if meaning.type is POISON else cx.fail(at, f"'{name}' is a type, not a value")
        )
    if meaning is not None or name in FUNCTIONS.rows or name in TEXTURE_FUNCTIONS:
        return cx.fail(at, f"'{name}' is a function, not a value")
    builtin = variables.find(cx, symbol, at)
    if builtin is not None:
        return builtin
    known = _declared(cx, ValueMeaning) + (variables.names() if name.startswith("gl") else [])
    cx.report.unknown(at, "name", name, known)
    cx.scopes.declare(symbol, ValueMeaning(at, POISONED))
    return POISONED


def type_named(cx: GlslContext, symbol: Symbol, at: i64) -> Type:
    meaning = meaning_of(cx, symbol, at)
    if isinstance(meaning, TypeMeaning):
        return meaning.type
    if symbol.name == "atomic_uint":
        cx.report.error(at, "Vulkan has no atomic counters: use atomics on a buffer's member")
    elif meaning is None:
        cx.report.unknown(at, "type", symbol.name, [*TYPES, *_declared(cx, TypeMeaning)])
    elif not is_poisoned(meaning):
        cx.report.error(at, f"'{symbol.name}' is not a type")
    return POISON


def report_unknown_function(cx: GlslContext, symbol: Symbol, at: i64) -> None:
    known = [*FUNCTIONS.rows, *TEXTURE_FUNCTIONS, *TYPES, *_declared(cx, Functions)]
    cx.report.unknown(at, "function", symbol.name, known + _declared(cx, TypeMeaning))


def is_poisoned(meaning: Meaning | None) -> bool:
    return isinstance(meaning, ValueMeaning) and meaning.value is POISONED


def is_predeclared(name: str) -> bool:
    return (
        name in TYPES
        or name in FUNCTIONS.rows
        or name in TEXTURE_FUNCTIONS
        or name.startswith("gl_")
    )


def declare(cx: GlslContext, symbol: Symbol, meaning: Meaning) -> None:
    """Declare a name of the shader's own."""
    if cx.scopes.depth == 0 and symbol in cx.block_names:
        error = cx.report.error(meaning.at, f"'{symbol.name}' is already the name of a block")
        error.note(min(cx.block_names[symbol].values()), "the block is here")
    if may_declare(cx, symbol, meaning.at):
        earlier = symbol.meaning
        if earlier is not None and earlier.depth == cx.scopes.depth and is_poisoned(earlier):
            meaning.depth, meaning.shadowed = earlier.depth, earlier.shadowed
            symbol.meaning = meaning
        else:
            cx.declare(symbol, meaning)


def may_declare(cx: GlslContext, symbol: Symbol, at: i64) -> bool:
    name = symbol.name
    if is_reserved(symbol):
        cx.report.error(at, f"'{name}' is reserved: only GLSL's own names start with 'gl_'")
        return False
    known = TYPES.get(name) if symbol.is_known else None
    if known is not None and (known[1] is None or cx.is_open(known[1])):
        cx.report.error(at, f"'{name}' is a type, and cannot name anything else")
        return False
    return True


def _declared(cx: GlslContext, kind: type[Meaning]) -> list[str]:
    visible = cx.scopes.visible()
    return [s.name for s in visible if isinstance(s.meaning, kind) and not is_poisoned(s.meaning)]
