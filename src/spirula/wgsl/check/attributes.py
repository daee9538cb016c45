"""Evaluates the arguments of attributes."""

from __future__ import annotations

from typing import Final

from mypy_extensions import i64

from spirula.ir.annotations import UNSET
from spirula.ir.types import I32, U32
from spirula.ir.values import Constant
from spirula.wgsl.check.context import Checker
from spirula.wgsl.check.conversions import concrete
from spirula.wgsl.check.expressions import value_of
from spirula.wgsl.syntax.tree import Attribute, find

_LARGEST: Final = 0xFFFF_FFFF


def number(
    cx: Checker, attributes: Attribute | None, name: str, lowest: int = 0, highest: int = _LARGEST
) -> i64:
    """The one argument of an attribute: `UNSET` if it is not there, `lowest` if it is at fault."""
    attribute = find(attributes, name)
    if attribute is None:
        return UNSET
    at = attribute.arguments[0].at
    value = concrete(cx, value_of(cx, attribute.arguments[0]), at)
    if value.type is not I32 and value.type is not U32:
        cx.mismatch(at, f"'@{name}' takes an 'i32' or a 'u32', not {{}}", value.type)
    elif not isinstance(value, Constant):
        cx.report.error(at, f"'@{name}' takes a constant expression")
    elif value.integer < lowest:
        cx.report.error(at, f"'@{name}' must be at least {lowest}")
    elif value.integer > highest:
        cx.report.error(at, f"'@{name}' must be at most {highest}")
    else:
        return value.integer
    return lowest
