"""Turns one file's bytes into preprocessing tokens, and steps over text that needs none."""

from __future__ import annotations

from typing import Final, final

from mypy_extensions import i64

from spirula.cfamily import tokens as tk
from spirula.source.files import END_OF_TEXT, SourceFile
from spirula.source.report import Report
from spirula.source.symbols import SymbolTable, mix

_OTHER: Final = 0
_BLANK: Final = 1
_PUNCTUATION: Final = 2
_LETTER: Final = 3
_DIGIT: Final = 4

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
        data = self.data
        classes = _CLASSES
        index = self.offset
        starts_line = index == 0
        flags: i64 = 0
        while True:
            byte: i64 = data[index]
            class_: i64 = classes[byte]
            if class_ == _BLANK:
                index += 1
            elif class_ >= _LETTER:
                break
            elif byte == ord("\n"):
                if self.in_directive or index >= self.file.size:
                    self.offset = index
                    return (self.file.base + index) << tk.POSITION_SHIFT
                starts_line = True
                index += 1
            elif byte == ord("/") and (data[index + 1] == ord("/") or data[index + 1] == ord("*")):
                index = self._after_comment(index)
            elif byte == ord("\\") and self._splices(index):
                index += 2
                continue
            else:
                break
            flags = tk.SPACED
        token = self._scan(data, index)
        if data[self.offset] == ord("\\"):
            token = self._scan_across_lines(index)
        if byte == ord("#") and starts_line and token == tk.HASH and not self.in_directive:
            token = tk.DIRECTIVE
        return (self.file.base + index) << tk.POSITION_SHIFT | token | flags

    def whole_token(self, text: bytes) -> i64:
        """The one token that `text` spells, with no position, or END if there is none."""
        offset = self.offset
        token = self._scan(text + END_OF_TEXT, 0)
        is_whole = self.offset == len(text)
        self.offset = offset
        return token if is_whole else tk.END

    def _scan(self, data: bytes, start: i64) -> i64:
        """The kind and payload of the token at `data[start]`. Leaves `offset` at its end."""
        classes = _CLASSES
        byte: i64 = data[start]
        class_: i64 = classes[byte]
        index = start + 1
        if class_ == _LETTER:
            hash_ = byte
            byte = data[index]
            while classes[byte] >= _LETTER:
                hash_ = mix(hash_, byte)
                index += 1
                byte = data[index]
            self.offset = index
            symbol = self._symbols.intern(data, start, index, hash_)
            return symbol.index << tk.PAYLOAD_SHIFT | symbol.kind
        if class_ == _PUNCTUATION:
            if byte == ord("."):
                if classes[data[index]] == _DIGIT:
                    return self._scan_number(data, start)
                if data[index] == ord(".") and data[index + 1] == ord("."):
                    self.offset = index + 2
                    return tk.ELLIPSIS
            operators = _OPERATORS
            kind: i64 = operators[byte]
            longer: i64 = operators[kind << 8 | data[index]]
            while longer != 0:
                kind = longer
                index += 1
                longer = operators[kind << 8 | data[index]]
            self.offset = index
            return kind
        if class_ == _DIGIT:
            return self._scan_number(data, start)
        return self._scan_other(data, start)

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
        byte: i64 = data[start]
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
        hash_: i64 = 0
        for index in range(start, end):
            hash_ = mix(hash_, data[index])
        self.offset = end
        return self._symbols.intern(data, start, end, hash_).index << tk.PAYLOAD_SHIFT | kind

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
        token = self._scan(bytes(text) + END_OF_TEXT, 0)
        self.offset = ends[self.offset - 1]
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
        return data[index - 1] | 0x20 == ord("e") and data[start + 1] | 0x20 != ord("x")
    return byte == ord("#") and data[index - 1] == ord(".") and data[index + 1] == ord("I")


def _line_end(data: bytes, start: i64) -> i64:
    index = start
    while data[index] != ord("\n"):
        index += 1
    return index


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
