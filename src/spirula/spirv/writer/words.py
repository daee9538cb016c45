"""Writes words and whole instructions to a stream."""

from __future__ import annotations

from typing import Final

from librt.strings import BytesWriter, write_i64_le, write_u32_le
from mypy_extensions import i64, u8, u32

_TERMINATORS: Final = [b"\0\0\0\0", b"\0\0\0", b"\0\0", b"\0"]


def put(stream: BytesWriter, word: i64) -> None:
    write_u32_le(stream, u32(word))


def put_all(stream: BytesWriter, words: list[int]) -> None:
    for word in words:
        put(stream, word)


def put_two(stream: BytesWriter, a: i64, b: i64) -> None:
    """As quick as one word. `b` must be below 2**31, as every id is."""
    write_i64_le(stream, a | b << 32)


def head(opcode: i64, operands: i64) -> i64:
    """The first word of an instruction. That many words must follow."""
    return (operands + 1) << 16 | opcode


def begin(stream: BytesWriter, opcode: i64, operands: i64) -> None:
    put(stream, head(opcode, operands))


def write1(stream: BytesWriter, opcode: i64, a: i64) -> None:
    """Here and below, `a` is an id or another small number."""
    put_two(stream, head(opcode, 1), a)


def write2(stream: BytesWriter, opcode: i64, a: i64, b: i64) -> None:
    put_two(stream, head(opcode, 2), a)
    put(stream, b)


def write3(stream: BytesWriter, opcode: i64, a: i64, b: i64, c: i64) -> None:
    put_two(stream, head(opcode, 3), a)
    put(stream, b)
    put(stream, c)


def write4(stream: BytesWriter, opcode: i64, a: i64, b: i64, c: i64, d: i64) -> None:
    put_two(stream, head(opcode, 4), a)
    put(stream, b)
    put(stream, c)
    put(stream, d)


def write(stream: BytesWriter, opcode: i64, operands: list[int]) -> None:
    begin(stream, opcode, len(operands))
    put_all(stream, operands)


def text_words(text: bytes) -> i64:
    return len(text) // 4 + 1


def put_text(stream: BytesWriter, text: bytes) -> None:
    stream.write(text)
    stream.write(_TERMINATORS[len(text) & 3])


def write_text(stream: BytesWriter, opcode: i64, operands: list[int], text: str) -> None:
    """An instruction that ends in a string."""
    data = text.encode().replace(b"\0", b" ")
    begin(stream, opcode, len(operands) + text_words(data))
    put_all(stream, operands)
    put_text(stream, data)


def take(stream: BytesWriter) -> bytes:
    """Empty it."""
    content = stream.getvalue()
    stream.truncate(0)
    return content


def patch(stream: BytesWriter, offset: i64, word: i64) -> None:
    """Replace the word that starts at a byte offset."""
    for byte in range(i64(4)):
        stream[offset + byte] = u8(word >> 8 * byte & 0xFF)
