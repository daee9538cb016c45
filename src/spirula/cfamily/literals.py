"""The values of numbers and strings, from their spellings."""

from __future__ import annotations

import re
from typing import Final

from mypy_extensions import i64

from spirula.cfamily.tree import Expression, FloatLiteral, IntegerLiteral

_EXACT_DIGITS: Final = 15
"""So many digits, and a power of ten as large, are exact doubles: their quotient rounds right."""
_LONGEST_INTEGER: Final = 100
_NUMBER: Final = (
    r"(?P<integer>0b[01]+|\d+(?![\d.e]))(?P<suffix>.*)"
    r"|(?P<float>(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?)(?P<infinity>#inf)?(?P<float_suffix>.*)"
)
_HEXADECIMAL_FLOAT: Final = r"(0x(?:[\da-f]+\.?[\da-f]*|\.[\da-f]+)p[-+]?\d+)(.*)"
_ESCAPE: Final = r"(?s)\\(x[\da-fA-F]{1,2}|[0-7]{1,3}|.)"
_ESCAPES: Final = dict(zip("abfnrtv\n", [*"\a\b\f\n\r\t\v", ""], strict=True))


def number(at: i64, spelling: bytes) -> Expression | None:
    """The literal, with whatever suffix it has; None if it is malformed or needs over 64 bits."""
    length: i64 = len(spelling)
    mantissa: i64 = 0
    scale: i64 = 0
    index: i64 = 0
    while index < length and index <= _EXACT_DIGITS:
        byte: i64 = spelling[index]
        if byte >= ord("0") and byte <= ord("9"):
            mantissa = mantissa * 10 + byte - ord("0")
            scale *= 10
        elif byte == ord(".") and scale == 0:
            scale = 1
        else:
            break
        index += 1
    last: i64 = spelling[length - 1] | 0x20
    if scale != 0 and index == length:
        return FloatLiteral(at, float(mantissa) / float(scale), "")
    if index == length - 1:
        if scale != 0 and last == ord("f"):
            return FloatLiteral(at, float(mantissa) / float(scale), "f")
        if scale == 0 and last == ord("u") and (index == 1 or spelling[0] != ord("0")):
            return IntegerLiteral(at, mantissa, "u", True)
    if length > 2 and spelling[0] == ord("0") and spelling[1] | 0x20 == ord("x"):
        return _hexadecimal(at, spelling)
    return _any_number(at, spelling.decode().lower())


def _hexadecimal(at: i64, spelling: bytes) -> Expression | None:
    value = 0
    index: i64 = 2
    while index < len(spelling) and value >> 64 == 0:
        byte: i64 = spelling[index] | 0x20
        if byte >= ord("0") and byte <= ord("9"):
            value = value * 16 + int(byte - ord("0"))
        elif byte >= ord("a") and byte <= ord("f"):
            value = value * 16 + int(byte - ord("a") + 10)
        else:
            break
        index += 1
    if index == 2 or value >> 64:
        return None
    suffix = spelling[index:].decode().lower() if index < len(spelling) else ""
    return IntegerLiteral(at, value, suffix, False)


def hexadecimal_float(at: i64, text: str) -> Expression | None:
    """C's `0x1.8p-3f`, which `number` does not read because GLSL does not have it."""
    parts = re.fullmatch(_HEXADECIMAL_FLOAT, text.lower())
    if parts is None:
        return None
    try:
        return FloatLiteral(at, float.fromhex(parts[1]), parts[2])
    except OverflowError:
        return FloatLiteral(at, float("inf"), parts[2])


def _any_number(at: i64, text: str) -> Expression | None:
    parts = re.fullmatch(_NUMBER, text)
    if parts is None:
        return None
    digits = parts["integer"]
    if digits is None:
        value = float("inf" if parts["infinity"] else parts["float"])
        return FloatLiteral(at, value, parts["float_suffix"])
    base = 2 if digits.startswith("0b") else 8 if digits.startswith("0") else 10
    if len(digits) > _LONGEST_INTEGER or (base == 8 and max(digits) > "7"):
        return None
    integer = int(digits, base)
    return None if integer >> 64 else IntegerLiteral(at, integer, parts["suffix"], base == 10)


def unquote(spelling: str) -> str:
    """The text of a string or character literal."""
    text = spelling[1:-1]
    if "\\" not in text:
        return text
    return re.sub(_ESCAPE, _unescape, text)


def _unescape(escape: re.Match[str]) -> str:
    code = escape[1]
    if code[0] in "01234567":
        return chr(int(code, 8))
    return chr(int(code[1:], 16)) if code[1:] else _ESCAPES.get(code, code)


def has_empty_escape(spelling: str) -> bool:
    """Whether a `\\x` in a string has no digits after it."""
    return "\\x" in spelling and "x" in re.findall(_ESCAPE, spelling)


def quote(text: str) -> str:
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n") + '"'
