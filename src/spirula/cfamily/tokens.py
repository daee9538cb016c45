"""Tokens, each packed in one integer: position, payload, two flags and kind.

The payload is a symbol's index, but for `SMALL_INTEGER`, where it is the value. Operators in the
tree are the kinds of their tokens.
"""

from __future__ import annotations

from typing import Final, final

from librt.vecs import extend, vec
from mypy_extensions import i64, mypyc_attr

from spirula.source.symbols import Symbol

KIND_MASK: Final = 0x7F
KIND_COUNT: Final = 0x80
SPACED: Final = 0x80
"""White space comes before the token."""
PAINTED: Final = 0x100
"""A macro's name, met inside that macro's own expansion: it never expands."""
PAYLOAD_SHIFT: Final = 9
PAYLOAD_MASK: Final = 0xFF_FFFF
POSITION_SHIFT: Final = 33
POSITION_LIMIT: Final = 0x3FFF_FFFF

# Kinds that never reach a parser, but for one END.
END: Final = 0
DIRECTIVE: Final = 1
STRAY: Final = 2
MACRO_END: Final = 3
PARAMETER: Final = 4
# A parser may use two of them again, for a `>` or a `>>` that closes template arguments.
CLOSE_ANGLE: Final = 3
CLOSE_ANGLES: Final = 4

LEFT_PAREN: Final = 5
RIGHT_PAREN: Final = 6
LEFT_BRACKET: Final = 7
RIGHT_BRACKET: Final = 8
LEFT_BRACE: Final = 9
RIGHT_BRACE: Final = 10
SEMICOLON: Final = 11
COMMA: Final = 12
DOT: Final = 13
COLON: Final = 14
SCOPE: Final = 15
QUESTION: Final = 16
HASH: Final = 17
PASTE: Final = 18
ELLIPSIS: Final = 19
NOT: Final = 20
TILDE: Final = 21
INCREMENT: Final = 22
DECREMENT: Final = 23

PLUS: Final = 24
MINUS: Final = 25
STAR: Final = 26
SLASH: Final = 27
PERCENT: Final = 28
SHIFT_LEFT: Final = 29
SHIFT_RIGHT: Final = 30
AMPERSAND: Final = 31
BAR: Final = 32
CARET: Final = 33
LESS: Final = 34
GREATER: Final = 35
LESS_EQUAL: Final = 36
GREATER_EQUAL: Final = 37
EQUAL: Final = 38
NOT_EQUAL: Final = 39
AND: Final = 40
OR: Final = 41
XOR: Final = 42

ASSIGN: Final = 43
COMPOUND: Final = 20
"""Added to an operator from PLUS to CARET, it gives the assignment: `PLUS + COMPOUND` is `+=`."""
LAST_ASSIGNMENT: Final = 53

SMALL_INTEGER: Final = 54
"""Decimal, with no suffix, and small enough for the payload."""
NUMBER: Final = 55
STRING: Final = 56
CHARACTER: Final = 57

# From here on come words, any of which may name a macro.
IDENTIFIER: Final = 58
PREDEFINED: Final = 59
"""Only in a keyword table: a macro that the language defines when it is first mentioned."""
RESERVED: Final = 60
TRUE: Final = 61
FALSE: Final = 62
IF: Final = 63
ELSE: Final = 64
FOR: Final = 65
WHILE: Final = 66
DO: Final = 67
SWITCH: Final = 68
CASE: Final = 69
DEFAULT: Final = 70
RETURN: Final = 71
BREAK: Final = 72
CONTINUE: Final = 73
DISCARD: Final = 74
JUMP: Final = 75
"""Any other word that is a statement by itself."""
STRUCT: Final = 76
QUALIFIER: Final = 77
# A language numbers its own keywords from 80.

KEYWORDS: Final[dict[str, int]] = {
    "true": TRUE,
    "false": FALSE,
    "if": IF,
    "else": ELSE,
    "for": FOR,
    "while": WHILE,
    "do": DO,
    "switch": SWITCH,
    "case": CASE,
    "default": DEFAULT,
    "return": RETURN,
    "break": BREAK,
    "continue": CONTINUE,
    "discard": DISCARD,
    "struct": STRUCT,
    "__LINE__": PREDEFINED,
    "__FILE__": PREDEFINED,
}

_PUNCTUATION: Final = (
    "( ) [ ] { } ; , . : :: ? # ## ... ! ~ ++ -- + - * / % << >> & | ^ < > <= >= == != && || ^^ "
    "= += -= *= /= %= <<= >>= &= |= ^="
)
SPELLINGS: Final = ["", "#", "", ">", ">>", *_PUNCTUATION.split()]
"""By kind, up to `LAST_ASSIGNMENT`."""


def _precedences() -> bytes:
    levels = ["||", "^^", "&&", "|", "^", "&", "== !=", "< > <= >=", "<< >>", "+ -", "* / %"]
    table = bytearray(KIND_COUNT)
    for level, operators in enumerate(levels, 1):
        for operator in operators.split():
            table[SPELLINGS.index(operator, PLUS)] = level
    return bytes(table)


PRECEDENCE: Final = _precedences()
"""By kind: how tightly a binary operator binds, or 0."""


def pack(kind: i64, payload: i64, at: i64) -> i64:
    return at << POSITION_SHIFT | payload << PAYLOAD_SHIFT | kind


def kind_of(token: i64) -> i64:
    return token & KIND_MASK


def payload_of(token: i64) -> i64:
    return token >> PAYLOAD_SHIFT & PAYLOAD_MASK


def position_of(token: i64) -> i64:
    return token >> POSITION_SHIFT


def spell(token: i64, symbols: list[Symbol]) -> str:
    kind = kind_of(token)
    if kind > SMALL_INTEGER or kind == STRAY:
        return symbols[payload_of(token)].name
    return str(payload_of(token)) if kind == SMALL_INTEGER else SPELLINGS[kind]


_FILLING: Final = vec[i64]([0] * 32)


@final
@mypyc_attr(acyclic=True)
class TokenBuffer:
    """A stack of tokens. Lowering `size` drops the top ones."""

    def __init__(self, expected: i64 = 0) -> None:
        self.items = vec[i64]([0] * expected)
        self.size: i64 = 0

    def push(self, token: i64) -> None:
        size = self.size
        if size == len(self.items):
            self._grow()
        self.items[size] = token
        self.size = size + 1

    def _grow(self) -> None:
        """What lies past `size` never matters, so a copy will do as filling."""
        self.items = extend(self.items, self.items if self.size else _FILLING)
