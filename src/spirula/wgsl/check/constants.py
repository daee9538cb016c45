"""Literals, and the rule that constant evaluation stays finite and in range."""

from __future__ import annotations

import math
from typing import Final, final

from mypy_extensions import i64

from spirula.ir import ops
from spirula.ir.folding import convert
from spirula.ir.scalars import integer_range, round_float
from spirula.ir.types import (
    ABSTRACT_FLOAT,
    ABSTRACT_INT,
    BOOL,
    F16,
    F32,
    FLOAT,
    HAS_ABSTRACT,
    I32,
    I64,
    U32,
    Type,
    with_scalar,
)
from spirula.ir.values import POISONED, Constant, Number, Value, zero
from spirula.source.symbols import Meaning, Symbol, decimal
from spirula.wgsl import extensions
from spirula.wgsl.check.context import Checker
from spirula.wgsl.syntax import tokens
from spirula.wgsl.syntax.tree import Literal

_MOST_DIGITS: Final = 400


@final
class _Evaluated(Meaning):
    def __init__(self, at: i64, value: Value) -> None:
        super().__init__(at)
        self.value = value


def literal(cx: Checker, node: Literal) -> Value:
    symbol = node.symbol
    known = symbol.meaning
    if isinstance(known, _Evaluated):
        return known.value
    if symbol.kind == tokens.FLOAT:
        value = _float(cx, symbol, node.at)
    elif symbol.kind == tokens.INTEGER:
        value = _integer(cx, symbol, node.at)
    else:
        value = Constant(BOOL, 1 if symbol.kind == tokens.TRUE else 0)
    symbol.meaning = _Evaluated(node.at, value)
    return value


def _integer(cx: Checker, symbol: Symbol, at: i64) -> Value:
    suffix = symbol.spelling[-1]
    type_ = U32 if suffix == ord("u") else I32 if suffix == ord("i") else ABSTRACT_INT
    length = len(symbol.spelling) - int(type_ is not ABSTRACT_INT)
    number: int = decimal(symbol.spelling, 0, length)
    if number < 0:
        # Python refuses thousands of decimal digits, and fewer are too many already.
        digits = symbol.name[:length]
        number = int(digits, 16) if _is_hex(symbol) else int(digits[:_MOST_DIGITS])
    if not fits(number, type_):
        return cx.mismatch(at, "this number does not fit in {}", type_)
    return Constant(type_, number)


def _float(cx: Checker, symbol: Symbol, at: i64) -> Value:
    text, suffix, is_hex = symbol.name, symbol.spelling[-1], _is_hex(symbol)
    type_ = ABSTRACT_FLOAT
    if not is_hex or "p" in text.lower():
        type_ = F32 if suffix == ord("f") else F16 if suffix == ord("h") else ABSTRACT_FLOAT
    if type_ is F16 and not cx.require(extensions.F16, at, text):
        return POISONED
    digits = text if type_ is ABSTRACT_FLOAT else text[:-1]
    exact = _from_hex(digits) if is_hex else float(digits)
    number = round_float(exact, type_.width)
    if math.isinf(number):
        return cx.mismatch(at, "this number does not fit in {}", type_)
    if is_hex and number != exact:
        return cx.mismatch(at, "{} cannot hold this number exactly", type_)
    return Constant(type_, number)


def _is_hex(symbol: Symbol) -> bool:
    spelling = symbol.spelling
    return len(spelling) > 2 and spelling[1] in (ord("x"), ord("X"))


def _from_hex(digits: str) -> float:
    try:
        return float.fromhex(digits)
    except OverflowError:
        return math.inf


def fits(number: Number, scalar: Type) -> bool:
    """Whether a number that has been rounded to a float, or is whole, is in a type's range."""
    if isinstance(number, float):
        return not (math.isinf(number) or math.isnan(number))
    if 0 <= number <= 0x7FFF_FFFF:
        return True
    lowest, highest = integer_range(scalar)
    return lowest <= number <= highest


def checked(cx: Checker, value: Value, at: i64, operation: str) -> Value:
    """The result of an operation, unless it is a constant that its type cannot hold."""
    if not isinstance(value, Constant) or _is_in_range(value):
        return value
    if not cx.is_evaluating:
        return zero(value.type)
    cx.report.error(at, f"the result of '{operation}' does not fit in '{cx.spell(value.type)}'")
    return POISONED


def not_a_number(cx: Checker, type_: Type, at: i64, operation: str) -> Value:
    """Stands for the result of an operation on constants that has none."""
    cx.cannot_evaluate(at, f"the result of '{operation}' is not a number")
    return zero(type_)


def _is_in_range(value: Constant) -> bool:
    for part in value.parts:
        if not _is_in_range(part):
            return False
    type_ = value.type
    return not (type_.family == FLOAT or type_.traits & HAS_ABSTRACT) or fits(value.number, type_)


def wrapped(value: Value) -> Value:
    """The lowest `AbstractInt` is its own negation and its own absolute value."""
    if not isinstance(value, Constant) or value.type.scalar is not ABSTRACT_INT:
        return value
    return (
        value
        if _is_in_range(value)
        else convert(convert(value, with_scalar(value.type, I64)), value.type)
    )


def at_run_time(cx: Checker, value: Value) -> Value:
    """The same value, but no longer a constant expression, so that no rule for those applies."""
    return cx.build.emit(ops.COPY, value.type, [value])
