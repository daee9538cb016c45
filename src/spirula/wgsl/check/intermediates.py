"""WGSL defines some operations by a formula. On constants, no step of it may overflow."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Final, TypeAlias, final

from mypy_extensions import i64

from spirula.ir.folding import numbers_of
from spirula.ir.scalars import coerce
from spirula.ir.types import ABSTRACT_INT, FLOAT, Type
from spirula.ir.values import Constant, Number, Value
from spirula.wgsl.check.constants import fits
from spirula.wgsl.check.context import Checker

_Numbers: TypeAlias = list[Number]


@final
class _Arithmetic:
    """Raises `OverflowError` at the first result that its scalar cannot hold."""

    def __init__(self, scalar: Type) -> None:
        self._scalar = scalar

    def step(self, exact: Number) -> Number:
        number = coerce(exact, self._scalar)
        if not fits(number, self._scalar):
            raise OverflowError
        return number

    def dot(self, a: _Numbers, b: _Numbers) -> Number:
        total: Number = 0
        for x, y in zip(a, b, strict=True):
            total = self.step(total + self.step(x * y))
        return total

    def differences(self, a: _Numbers, b: _Numbers) -> _Numbers:
        return [self.step(x - y) for x, y in zip(a, b, strict=True)]

    def determinant(self, columns: list[_Numbers]) -> Number:
        if len(columns) == 1:
            return columns[0][0]
        minors = [
            (-1 if n % 2 else 1) * self.determinant([c[1:] for c in columns[:n] + columns[n + 1 :]])
            for n in range(len(columns))
        ]
        return self.dot([column[0] for column in columns], minors)


def _length(m: _Arithmetic, args: list[_Numbers]) -> None:
    """And `distance`. That of scalars is an absolute value."""
    span = args[0] if len(args) == 1 else m.differences(args[0], args[1])
    if len(span) > 1:
        m.dot(span, span)


def _normalize(m: _Arithmetic, args: list[_Numbers]) -> None:
    m.step(1 if m.dot(args[0], args[0]) else math.inf)


def _dot(m: _Arithmetic, args: list[_Numbers]) -> None:
    m.dot(args[-2], args[-1])


def _cross(m: _Arithmetic, args: list[_Numbers]) -> None:
    a, b = args
    for j, k in ((1, 2), (2, 0), (0, 1)):
        m.dot([a[j], -a[k]], [b[k], b[j]])


def _determinant(m: _Arithmetic, args: list[_Numbers]) -> None:
    numbers = args[0]
    side = math.isqrt(len(numbers))
    m.determinant([numbers[start : start + side] for start in range(0, len(numbers), side)])


def _fma(m: _Arithmetic, args: list[_Numbers]) -> None:
    for x, y in zip(args[0], args[1], strict=True):
        m.step(x * y)


def _mix(m: _Arithmetic, args: list[_Numbers]) -> None:
    for n, x in enumerate(args[0]):
        share = args[2][n % len(args[2])]
        m.dot([x, args[1][n]], [m.step(1 - share), share])


def _reflect(m: _Arithmetic, args: list[_Numbers]) -> None:
    twice = m.step(2 * m.dot(args[0], args[1]))
    for x in args[1]:
        m.step(twice * x)


def _refract(m: _Arithmetic, args: list[_Numbers]) -> None:
    along, ratio = m.dot(args[0], args[1]), args[2][0]
    m.step(m.step(ratio * ratio) * m.step(1 - m.step(along * along)))


def _smoothstep(m: _Arithmetic, args: list[_Numbers]) -> None:
    low, high, x = args
    for part, span in zip(m.differences(x, low), m.differences(high, low), strict=True):
        m.step(part / span if span else 0)


def _product(m: _Arithmetic, args: list[_Numbers]) -> None:
    """The last list has the side that both factors share. The first factor may be one row."""
    left, right, side = args[0], args[1], int(args[2][0])
    rows = len(left) // side
    for row in range(rows):
        for start in range(0, len(right), side):
            m.dot(left[row::rows], right[start : start + side])


_FORMULAS: Final[dict[str, Callable[[_Arithmetic, list[_Numbers]], None]]] = {
    "*": _product,
    "cross": _cross,
    "determinant": _determinant,
    "distance": _length,
    "dot": _dot,
    "faceForward": _dot,
    "fma": _fma,
    "length": _length,
    "mix": _mix,
    "normalize": _normalize,
    "reflect": _reflect,
    "refract": _refract,
    "smoothstep": _smoothstep,
}


def check_steps(cx: Checker, name: str, args: list[Value], scalar: Type, at: i64) -> None:
    """For a builtin, or `*` as a matrix product, that has a result on constants."""
    formula = _FORMULAS.get(name)
    wraps = scalar.family != FLOAT and scalar is not ABSTRACT_INT
    if formula is None or wraps:
        return
    numbers = [numbers_of(arg) for arg in args if isinstance(arg, Constant)]
    if name == "*":
        numbers.append([int(args[0].type.count)])
    try:
        formula(_Arithmetic(scalar), numbers)
    except OverflowError:
        cx.cannot_evaluate(at, f"a step of '{name}' does not fit in '{cx.spell(scalar)}'")
