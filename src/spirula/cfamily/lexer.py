"""Turns one file's bytes into preprocessing tokens, and steps over text that needs none."""

from __future__ import annotations

from typing import Final, final

from librt.strings import read_i64_le
from mypy_extensions import i64, mypyc_attr

from spirula.cfamily import tokens as tk
from spirula.cfamily.tokens import TokenBuffer
from spirula.source.files import END_OF_TEXT, SourceFile
from spirula.source.report import Report
from spirula.source.symbols import SymbolTable, end_of_word

_OTHER: Final = 0
_BLANK: Final = 1
_PUNCTUATION: Final = 2
_LETTER: Final = 3
_DIGIT: Final = 4

_EACH_BYTE: Final[i64] = 0x0101_0101_0101_0101
_LOW_BITS: Final[i64] = 0x7F7F_7F7F_7F7F_7F7F
_LONGEST_OPERATOR: Final = 3
_UNDECODABLE: Final = "\ufffd".encode()


def _classes() -> bytes:
    table = bytearray(256)
    letters = b"abcdefghijklmnopqrstuvwxyz"
    for members, class_ in (
        (b" \t\f\v", _BLANK),
        ("".join(tk.SPELLINGS).encode(), _PUNCTUATION),
        (letters + letters.upper() + b"_", _LETTER),
        (b"0123456789", _DIGIT),
    ):
        for byte in members:
            table[byte] = class_
    return bytes(table)


def _operator_trie() -> bytes:
    """Row `kind`, column `byte`: the operator that is `kind` and then `byte`, or 0."""
    table = bytearray(256 * (tk.LAST_ASSIGNMENT + 1))
    for kind in range(tk.LEFT_PAREN, tk.LAST_ASSIGNMENT + 1):
        if kind != tk.ELLIPSIS:
            spelling = tk.SPELLINGS[kind]
            row = tk.SPELLINGS.index(spelling[:-1], tk.LEFT_PAREN) if spelling[1:] else 0
            table[row * 256 + ord(spelling[-1])] = kind
    return bytes(table)


_CLASSES: Final = _classes()
_OPERATORS: Final = _operator_trie()
_STOPS_SKIPPING: Final = bytes([byte in b'\n/"\\' for byte in range(256)])


@final
@mypyc_attr(acyclic=True)
class Lexer:
    def __init__(self, file: SourceFile, symbols: SymbolTable, report: Report) -> None:
        self.file = file
        self.data = file.data
        self.offset: i64 = 0
        self.in_directive = False
        """While set, the end of the line is an END token."""
        self._symbols = symbols
        self._report = report

    def position(self) -> i64:
        return self.file.base + self.offset

    def next(self) -> i64:
        return self.scan(None)

    def scan(self, output: TokenBuffer | None) -> i64:
        """The next token. With an `output`, the next that the preprocessor has to look at: those
        before it go straight there. Most of a shader takes this one loop, and no call.
        """
        data = self.data
        classes = _CLASSES
        operators = _OPERATORS
        symbols = self._symbols
        base = self.file.base
        index = self.offset
        starts_line = index == 0
        flags: i64 = 0
        while True:
            start = index
            byte: i64 = data[index]
            class_: i64 = classes[byte]
            index += 1
            if class_ == _BLANK:
                flags = tk.SPACED
                continue
            is_plain = True
            if class_ == _LETTER:
                index = end_of_word(data, start)
                following: i64 = data[index]
                symbol = symbols.intern(data, start, index)
                token = symbol.index << tk.PAYLOAD_SHIFT | symbol.kind
                is_plain = symbol.macro is None and symbol.kind != tk.PREDEFINED
            elif byte == ord("\n"):
                if self.in_directive or start >= self.file.size:
                    self.offset = start
                    return (base + start) << tk.POSITION_SHIFT
                starts_line = True
                flags = tk.SPACED
                continue
            elif class_ == _PUNCTUATION and byte != ord("."):
                following = data[index]
                if byte == ord("/") and (following == ord("/") or following == ord("*")):
                    index = self._after_comment(start)
                    flags = tk.SPACED
                    continue
                token = operators[byte]
                longer: i64 = operators[token << 8 | following]
                while longer != 0:
                    token = longer
                    index += 1
                    following = data[index]
                    longer = operators[token << 8 | following]
                is_plain = byte != ord("#")
            elif byte == ord("\\") and self._splices(start):
                index += 1
                continue
            else:
                token = self._scan_other(data, start)
                index = self.offset
                following = data[index]
                is_plain = token & tk.KIND_MASK != tk.STRAY
            if following == ord("\\") and self._splices(index):
                self.offset = index
                token = self._scan_across_lines(start)
                index = self.offset
                is_plain = False
            if output is None or not is_plain:
                self.offset = index
                if token == tk.HASH and starts_line and not self.in_directive:
                    token = tk.DIRECTIVE
                return (base + start) << tk.POSITION_SHIFT | token | flags
            output.push((base + start) << tk.POSITION_SHIFT | token | flags)
            starts_line = False
            flags = 0

    def whole_token(self, text: bytes) -> i64:
        """The one token that `text` spells, with no position, or END if there is none."""
        if text.startswith((b"//", b"/*")):
            return tk.END
        token, length = self._first_token(text)
        return token if length == len(text) else tk.END

    def _first_token(self, text: bytes) -> tuple[i64, i64]:
        """The kind and payload of the token that starts `text`, and its length."""
        lexer = Lexer(SourceFile("", text + END_OF_TEXT, 0), self._symbols, self._report)
        lexer.in_directive = True
        return lexer.next(), lexer.offset

    def _scan_number(self, data: bytes, start: i64) -> i64:
        classes = _CLASSES
        index = start
        value: i64 = 0
        byte: i64 = data[index]
        while classes[byte] == _DIGIT and value <= tk.PAYLOAD_MASK:
            value = value * 10 + byte - ord("0")
            index += 1
            byte = data[index]
        digits_end = index
        while classes[byte] >= _LETTER or byte == ord(".") or _continues_number(data, start, index):
            index += 1
            byte = data[index]
        is_decimal = data[start] != ord("0") or index == start + 1
        if index == digits_end and is_decimal and value <= tk.PAYLOAD_MASK:
            self.offset = index
            return value << tk.PAYLOAD_SHIFT | tk.SMALL_INTEGER
        return self._interned(tk.NUMBER, data, start, index)

    def _scan_other(self, data: bytes, start: i64) -> i64:
        """Any token but a word or an operator. Leaves `offset` at its end."""
        byte: i64 = data[start]
        if _CLASSES[byte] == _DIGIT or (byte == ord(".") and _CLASSES[data[start + 1]] == _DIGIT):
            return self._scan_number(data, start)
        if byte == ord("."):
            is_ellipsis = data[start + 1] == ord(".") and data[start + 2] == ord(".")
            self.offset = start + (3 if is_ellipsis else 1)
            return tk.ELLIPSIS if is_ellipsis else tk.DOT
        if byte == ord('"') or byte == ord("'"):
            end = _after_quotes(data, start)
            if end > start + 1:
                kind: i64 = tk.STRING if byte == ord('"') else tk.CHARACTER
                return self._interned(kind, data, start, end)
        end = start + 1
        while data[end] & 0xC0 == 0x80:
            end += 1
        return self._interned(tk.STRAY, data, start, end)

    def _interned(self, kind: i64, data: bytes, start: i64, end: i64) -> i64:
        self.offset = end
        return self._symbols.intern(data, start, end).index << tk.PAYLOAD_SHIFT | kind

    def _scan_across_lines(self, start: i64) -> i64:
        """Scan again a token that a backslash and a line break may cut in two."""
        data = self.data
        text = bytearray(data[start : self.offset])
        ends = list(range(start + 1, self.offset + 1))
        index = self.offset
        is_operator = _CLASSES[data[start]] == _PUNCTUATION
        while True:
            while data[index] == ord("\\") and self._splices(index):
                index += 2
            class_ = _CLASSES[data[index]]
            if class_ < _PUNCTUATION or (is_operator and len(text) >= _LONGEST_OPERATOR):
                break
            if class_ == _PUNCTUATION and not is_operator and _CLASSES[data[start]] != _DIGIT:
                break
            if class_ == _PUNCTUATION and len(text) > 1000:
                break
            text.append(data[index])
            index += 1
            ends.append(index)
        if text.startswith((b"//", b"/*")):
            return tk.SLASH
        token, length = self._first_token(bytes(text))
        self.offset = ends[length - 1]
        return token

    def _splices(self, backslash: i64) -> bool:
        """After an undecodable byte, a backslash is the second half of a Shift-JIS character."""
        data = self.data
        if data[backslash + 1] != ord("\n") or backslash + 1 >= self.file.size:
            return False
        return data[backslash - 1] < 0x80 or not data.endswith(_UNDECODABLE, 0, backslash)

    def _after_comment(self, start: i64) -> i64:
        data = self.data
        if data[start + 1] == ord("*"):
            close: i64 = data.find(b"*/", start + 2)
            if close >= 0:
                return close + 2
            self._report.error(self.file.base + start, "this comment is never closed")
            return self.file.size
        end = _line_end(data, start)
        while data[end - 1] == ord("\\") and self._splices(end - 1):
            following = _line_end(data, end + 1)
            swallowed = data[end:following].strip()
            if swallowed and not swallowed.startswith(b"//"):
                text = "this backslash makes the next line a part of the comment"
                self._report.warning(self.file.base + end - 1, text, "comment")
            end = following
        return end

    def skip_line(self) -> None:
        """Go to the line break that ends this line, making no tokens."""
        data = self.data
        stops = _STOPS_SKIPPING
        index = self.offset
        while True:
            byte: i64 = data[index]
            if stops[byte] == 0:
                index += 1
            elif byte == ord("\n"):
                self.offset = index
                return
            elif byte == ord("/"):
                is_comment = data[index + 1] == ord("/") or data[index + 1] == ord("*")
                index = self._after_comment(index) if is_comment else index + 1
            elif byte == ord('"'):
                index = _after_quotes(data, index)
            else:
                index += 2 if self._splices(index) else 1

    def rest_of_line(self) -> str:
        start = self.offset
        self.skip_line()
        return self.data[start : self.offset].replace(b"\\\n", b"").decode().strip()

    def skip_to_directive(self) -> bool:
        """Go past the `#` of the next line that starts with one. False if the file ends first."""
        data = self.data
        classes = _CLASSES
        while True:
            self._skip_plain_lines()
            self.skip_line()
            index = self.offset + 1
            if index > self.file.size:
                return False
            while True:
                if classes[data[index]] == _BLANK:
                    index += 1
                elif data[index] == ord("/") and data[index + 1] == ord("*"):
                    index = self._after_comment(index)
                else:
                    break
            if data[index] == ord("#"):
                self.offset = index + 1
                return True
            self.offset = index

    def _skip_plain_lines(self) -> None:
        """Go to the end of the line before the next one with a `#` or a `/*`, if that is later."""
        data = self.data
        offset = self.offset
        index = _find_either(data, offset, ord("#"), ord("*"))
        while data[index] == ord("*") and data[index - 1] != ord("/"):
            index = _find_either(data, index + 1, ord("#"), ord("*"))
        while index > offset and (data[index] != ord("\n") or data[index - 1] == ord("\\")):
            index -= 1
        self.offset = max(index, offset)

    def header_name(self) -> str:
        """`"name"` or `<name>`, in which a backslash escapes nothing; or "" if neither is next."""
        data = self.data
        start = self.offset
        while _CLASSES[data[start]] == _BLANK:
            start += 1
        if data[start] not in b'"<':
            return ""
        closing = b'"' if data[start] == ord('"') else b">"
        end: i64 = data.find(closing, start + 1, _line_end(data, start))
        if end < 0:
            return ""
        self.offset = end + 1
        return data[start : end + 1].decode()


def _continues_number(data: bytes, start: i64, index: i64) -> bool:
    """An exponent's sign, or the `#` of HLSL's `1.#INF`."""
    byte: i64 = data[index]
    if byte == ord("+") or byte == ord("-"):
        is_hexadecimal = data[start + 1] | 0x20 == ord("x")
        return data[index - 1] | 0x20 == (ord("p") if is_hexadecimal else ord("e"))
    return byte == ord("#") and data[index - 1] == ord(".") and data[index + 1] == ord("I")


def _find_either(data: bytes, start: i64, one: i64, other: i64) -> i64:
    """Where the next of two ASCII bytes is, or else the line break that closes the file.

    It tests eight bytes at once: after the exclusive or, only a byte that matched can borrow.
    """
    end: i64 = len(data) - len(END_OF_TEXT)
    ones, others = one * _EACH_BYTE, other * _EACH_BYTE
    index = start
    while index < end:
        word = read_i64_le(data, index) & _LOW_BITS
        if ((word ^ ones) - _EACH_BYTE | (word ^ others) - _EACH_BYTE) & ~_LOW_BITS == 0:
            index += 8
            continue
        stop = min(index + 8, end)
        while index < stop:
            byte: i64 = data[index]
            if byte in (one, other):
                return index
            index += 1
    return end


def _line_end(data: bytes, start: i64) -> i64:
    return _find_either(data, start, ord("\n"), ord("\n"))


def _after_quotes(data: bytes, start: i64) -> i64:
    """The end of the quoted text at `start`, or of the quote alone if it is never closed."""
    quote: i64 = data[start]
    last: i64 = len(data) - len(END_OF_TEXT) - 1
    index = start + 1
    while data[index] != ord("\n"):
        if data[index] == quote:
            return index + 1
        index += 2 if data[index] == ord("\\") and index < last else 1
    return start + 1
