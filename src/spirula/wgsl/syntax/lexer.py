"""Turns text into tokens, and finds template lists on the way.

A `<` after a name opens a template list if a `>` follows at the same depth of brackets, before
anything that no template argument can hold. Until then it is a candidate, taken for `LESS`.
"""

from __future__ import annotations

from typing import Final, NoReturn, final

from librt.vecs import append, extend, pop, vec
from mypy_extensions import i64

from spirula.source import limits
from spirula.source.characters import stray_character
from spirula.source.files import SourceFile
from spirula.source.report import Report
from spirula.source.symbols import Symbol, SymbolTable, end_of_word
from spirula.wgsl.syntax import tokens as t

# Classes of byte. The order lets one comparison ask whether a byte continues a name.
_OTHER: Final[i64] = 0
_BLANK: Final[i64] = 1
_MARK: Final[i64] = 2
_WIDE: Final[i64] = 3
_DIGIT: Final[i64] = 4
_LETTER: Final[i64] = 5


def _class_of(byte: int) -> int:
    character = chr(byte)
    if byte >= 0x80:
        return _WIDE
    if character.isidentifier():
        return _LETTER
    if character.isdigit():
        return _DIGIT
    if character in t.PUNCTUATION:
        return _MARK
    return _BLANK if character in " \t\n\v\f" else _OTHER


_CLASSES: Final = bytes([_class_of(byte) for byte in range(256)])
_MARK_KINDS: Final = bytes([t.PUNCTUATION.get(chr(byte), t.END) for byte in range(128)])
_WIDE_LINE_BREAKS: Final = "\x85\u2028\u2029"
_WIDE_BLANKS: Final = _WIDE_LINE_BREAKS + "\u200e\u200f"

_NEWLINE: Final[i64] = 0x0A
_FORM_FEED: Final[i64] = 0x0C
_SPACE: Final[i64] = 0x20
_STAR: Final[i64] = 0x2A
_PLUS: Final[i64] = 0x2B
_MINUS: Final[i64] = 0x2D
_DOT: Final[i64] = 0x2E
_SLASH: Final[i64] = 0x2F
_ZERO: Final[i64] = 0x30
_EQUALS: Final[i64] = 0x3D
_GREATER: Final[i64] = 0x3E
_A: Final[i64] = 0x61
_E: Final[i64] = 0x65
_F: Final[i64] = 0x66
_H: Final[i64] = 0x68
_I: Final[i64] = 0x69
_P: Final[i64] = 0x70
_U: Final[i64] = 0x75
_X: Final[i64] = 0x78
_LOWER_CASE: Final[i64] = 0x20
_FIRST_LEAD_BYTE: Final[i64] = 0xC2

_DEPTH_SHIFT: Final[i64] = 32
_INDEX_MASK: Final[i64] = 0xFFFF_FFFF


@final
class Lexer:
    def __init__(self, file: SourceFile, symbols: SymbolTable, report: Report) -> None:
        self.symbols = symbols
        self._data = file.data
        self._size = file.size
        self._base = file.base
        self._report = report

    def scan(self) -> vec[i64]:
        """Every token of the file, and then `END` at the position of the last; then filling."""
        data, classes, symbols, base = self._data, _CLASSES, self.symbols, self._base
        tokens = vec[i64]([0] * (min(self._size * 2 // 5, limits.TOKENS) + 2))
        count: i64 = 0
        candidates = vec[i64]()  # Each is a depth of brackets and the index of a token.
        depth: i64 = 0
        kind: i64 = t.END
        i: i64 = 0
        while True:
            byte: i64 = data[i]
            while byte == _SPACE:
                i += 1
                byte = data[i]
            byte_class: i64 = classes[byte]
            start = i
            index: i64 = 0
            if byte_class == _LETTER:
                i = end_of_word(data, i + 1)
                if data[i] >= _FIRST_LEAD_BYTE:
                    i = self._end_of_wide_name(start)
                symbol = symbols.intern(data, start, i)
                kind, index = symbol.kind, symbol.index
            elif byte_class == _BLANK:
                i += 1
                continue
            elif byte_class == _DIGIT or (byte == _DOT and classes[data[i + 1]] == _DIGIT):
                symbol = self._number(start)
                kind, index = symbol.kind, symbol.index
                i += len(symbol.spelling)
            elif byte_class == _MARK:
                i += 1
                following: i64 = data[i]
                if byte == _SLASH and following in (_SLASH, _STAR):
                    i = self._end_of_line(i) if following == _SLASH else self._end_of_comment(start)
                    continue
                previous = kind
                kind = _MARK_KINDS[byte]
                if kind == t.GREATER and _is_open_at(candidates, depth):
                    candidates, opening = pop(candidates)
                    tokens[opening & _INDEX_MASK] += t.OPEN_TEMPLATE - t.LESS
                    kind = t.CLOSE_TEMPLATE
                elif kind <= t.ASSIGN:
                    if (longer := _extended(kind, byte, following)) != t.END:
                        kind = longer
                        i += 1
                        if kind in (t.SHIFT_LEFT, t.SHIFT_RIGHT) and data[i] == _EQUALS:
                            kind += t.COMPOUND
                            i += 1
                    elif kind == t.LESS and previous in (t.NAME, t.VAR):
                        candidates = append(candidates, depth << _DEPTH_SHIFT | count)
                if kind in (t.OPEN_PAREN, t.OPEN_BRACKET):
                    depth += 1
                elif kind in (t.CLOSE_PAREN, t.CLOSE_BRACKET, t.AND_AND, t.OR_OR):
                    while _is_open_at(candidates, depth):
                        candidates, _ = pop(candidates)
                    if kind >= t.CLOSE_PAREN and depth > 0:
                        depth -= 1
                elif kind in (t.SEMICOLON, t.ASSIGN, t.COLON, t.OPEN_BRACE) or kind >= t.COMPOUND:
                    depth = 0
                    while len(candidates) > 0:
                        candidates, _ = pop(candidates)
            elif i >= self._size:
                if count > limits.TOKENS:
                    at = tokens[limits.TOKENS] >> t.POSITION_SHIFT
                    self._report.fatal(at, limits.TOO_MANY_TOKENS)
                last = tokens[count - 1] >> t.POSITION_SHIFT if count > 0 else base
                tokens[count] = last << t.POSITION_SHIFT | t.END
                return tokens
            else:
                character = self._character(i)
                if character in _WIDE_BLANKS:
                    i += len(character.encode())
                    continue
                if not character.isidentifier():
                    self._refuse_character(i)
                i = self._end_of_wide_name(start)
                kind, index = t.NAME, symbols.intern(data, start, i).index
            tokens[count] = (base + start) << t.POSITION_SHIFT | index << t.SYMBOL_SHIFT | kind
            count += 1
            if count == len(tokens):
                tokens = extend(tokens, tokens)

    def _character(self, i: i64) -> str:
        return self._data[i : i + 4].decode(errors="ignore")[0]

    def _end_of_wide_name(self, i: i64) -> i64:
        while ("_" + (character := self._character(i))).isidentifier():
            i += len(character.encode())
        return i

    def _end_of_line(self, i: i64) -> i64:
        data = self._data
        while True:
            byte: i64 = data[i]
            if byte <= _FORM_FEED:
                if byte >= _NEWLINE or byte == 0:
                    return i
            elif byte >= _FIRST_LEAD_BYTE and self._character(i) in _WIDE_LINE_BREAKS:
                return i
            i += 1

    def _end_of_comment(self, start: i64) -> i64:
        data = self._data
        depth: i64 = 1
        i = start + 2
        while depth > 0:
            byte: i64 = data[i]
            if byte == _STAR and data[i + 1] == _SLASH:
                depth -= 1
                i += 1
            elif byte == _SLASH and data[i + 1] == _STAR:
                depth += 1
                i += 1
            elif byte == 0:
                if i < self._size:
                    self._refuse_character(i)
                self._report.fatal(self._base + start, "this comment is never closed")
            i += 1
        return i

    def _number(self, start: i64) -> Symbol:
        """Numbers are interned like names, so that each spelling is evaluated once."""
        data = self._data
        is_hex = data[start] == _ZERO and data[start + 1] | _LOWER_CASE == _X
        first = start + 2 if is_hex else start
        end_of_whole = i = self._end_of_digits(first, is_hex)
        digits = i - first
        if data[i] == _DOT:
            i = self._end_of_digits(i + 1, is_hex)
            digits = i - first - 1
        end_of_fraction = i
        if data[i] | _LOWER_CASE == (_P if is_hex else _E):
            sign: i64 = data[i + 1]
            exponent = i + 2 if sign in (_PLUS, _MINUS) else i + 1
            if _CLASSES[data[exponent]] == _DIGIT:
                i = self._end_of_digits(exponent, False)
        kind = t.INTEGER if i == end_of_whole else t.FLOAT
        is_padded = kind == t.INTEGER and not is_hex and digits > 1 and data[start] == _ZERO
        suffix: i64 = data[i]
        if suffix in (_F, _H) and (not is_hex or i > end_of_fraction):
            kind = t.FLOAT
            i += 1
        elif suffix in (_I, _U) and kind == t.INTEGER:
            i += 1
        if is_padded:
            self._report.fatal(self._base + start, "a whole number cannot start with 0")
        if digits == 0 or _CLASSES[data[i]] >= _DIGIT:
            text = data[start : self._end_of_wide_name(i)].decode()
            self._report.fatal(self._base + start, f"'{text}' is not a number")
        symbol = self.symbols.intern(data, start, i)
        symbol.kind = kind
        return symbol

    def _end_of_digits(self, i: i64, is_hex: bool) -> i64:
        while True:
            byte: i64 = self._data[i]
            if not (_ZERO <= byte <= _ZERO + 9 or (is_hex and _A <= byte | _LOWER_CASE <= _F)):
                return i
            i += 1

    def _refuse_character(self, i: i64) -> NoReturn:
        self._report.fatal(self._base + i, stray_character(self._character(i)))


def _is_open_at(candidates: vec[i64], depth: i64) -> bool:
    count = len(candidates)
    return count > 0 and candidates[count - 1] >> _DEPTH_SHIFT >= depth


def _extended(kind: i64, byte: i64, following: i64) -> i64:
    """The operator of two bytes that starts with the operator `kind`, or `END`."""
    if following == _EQUALS:
        if kind <= t.XOR:
            return kind + t.COMPOUND
        return _WITH_EQUALS[kind]
    if following == byte:
        return _DOUBLED[kind]
    return t.ARROW if byte == _MINUS and following == _GREATER else t.END


def _pairs(second: str) -> bytes:
    """By an operator's kind, that of the operator with `second` (or itself) added."""
    kinds = {
        kind: t.PUNCTUATION.get(text + (second or text)) for text, kind in t.PUNCTUATION.items()
    }
    return bytes([kinds.get(kind) or t.END for kind in range(t.ASSIGN + 1)])


_WITH_EQUALS: Final = _pairs("=")
_DOUBLED: Final = _pairs("")
