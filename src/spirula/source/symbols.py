"""Names, interned while scanning, so that later phases compare and look them up with no hashing."""

from __future__ import annotations

import sys
from collections.abc import Iterable
from typing import Final, final

from librt.strings import read_i64_le
from librt.vecs import vec
from mypy_extensions import i32, i64, mypyc_attr

from spirula.source.files import END_OF_TEXT

_FIRST_SLOTS: Final = vec[i32]([0] * 256)
_ENTRY_MASK: Final = (1 << 24) - 1
_TAG_MASK: Final = 0x3F << 24
"""A slot has these bits of its symbol's hash, so that a search need not fetch other symbols."""
_SEVEN_BYTES: Final[i64] = 0x01_0101_0101_0101
"""Eight would overflow, and so differ between compiled and interpreted."""


@mypyc_attr(acyclic=True)
class Meaning:
    """What a name stands for in some scope. Each language has its own kinds."""

    def __init__(self, at: i64) -> None:
        self.at = at
        self.depth: i64 = 0
        self.shadowed: Meaning | None = None


@mypyc_attr(acyclic=True)
class Expansion:
    """The base of the preprocessor's macros."""


@final
@mypyc_attr(acyclic=True)
class Symbol:
    """One spelling, within one compilation."""

    def __init__(self, name: str, spelling: bytes, key: i64, index: i64, kind: i64) -> None:
        self.name = name
        self.spelling = spelling
        self.key = key
        self.index = index
        self.kind = kind
        """The kind of token that it makes: a keyword's own, or the table's plain kind."""
        self.is_known = False
        """It is in the language's vocabulary, without which it is in no table of types."""
        self.mark: i64 = 0
        """Free for a checker to note that it has met the name, as among a struct's members."""
        self.macro: Expansion | None = None
        self.meaning: Meaning | None = None

    def __repr__(self) -> str:
        return self.name


@final
class SymbolTable:
    """An open-addressed hash table over slices of the source.

    A language's `vocabulary` is such a table too, which is filled once and then only read. A
    symbol that is found there starts as a copy, whose name is decoded and hashed already.
    """

    def __init__(self, vocabulary: SymbolTable | None, plain_kind: i64) -> None:
        self.symbols: list[Symbol] = []
        self._vocabulary = vocabulary
        self._plain_kind = plain_kind
        self._slots = _FIRST_SLOTS[:]
        self._mask: i64 = len(_FIRST_SLOTS) - 1

    def fresh(self) -> SymbolTable:
        """An empty table with this one as its vocabulary."""
        return SymbolTable(self, self._plain_kind)

    def intern(self, data: bytes, start: i64, end: i64) -> Symbol:
        """The symbol spelt `data[start:end]`. `data` must close with `END_OF_TEXT`."""
        key = _key(data, start, end)
        hash_ = _spread(key)
        slot = self._slot_of(key, hash_, data, start, end)
        entry = i64(self._slots[slot]) & _ENTRY_MASK
        if entry != 0:
            return self.symbols[entry - 1]
        self._slots[slot] = i32(hash_ & _TAG_MASK | len(self.symbols) + 1)
        return self._add(key, hash_, data, start, end)

    def named(self, name: str) -> Symbol:
        data = name.encode()
        return self.intern(data + END_OF_TEXT, 0, len(data))

    def forget(self) -> None:
        """End the compilation. The collector cannot see the cycles that pass through symbols."""
        for symbol in self.symbols:
            symbol.macro = None
            symbol.meaning = None

    def _slot_of(self, key: i64, hash_: i64, data: bytes, start: i64, end: i64) -> i64:
        """Where the spelling is, or would go."""
        slot = hash_ & self._mask
        while True:
            entry = i64(self._slots[slot])
            if entry == 0:
                return slot
            if (entry ^ hash_) & _TAG_MASK == 0:
                symbol = self.symbols[(entry & _ENTRY_MASK) - 1]
                if symbol.key == key and (key >= 0 or _spells(symbol.spelling, data, start, end)):
                    return slot
            slot = (slot + 1) & self._mask

    def _add(self, key: i64, hash_: i64, data: bytes, start: i64, end: i64) -> Symbol:
        count: i64 = len(self.symbols)
        words = self._vocabulary
        entry: i64 = 0
        if words is not None:
            entry = i64(words._slots[words._slot_of(key, hash_, data, start, end)]) & _ENTRY_MASK
        if words is None or entry == 0:
            spelling = data[start:end]
            symbol = Symbol(spelling.decode(), spelling, key, count, self._plain_kind)
        else:
            word = words.symbols[entry - 1]
            symbol = Symbol(word.name, word.spelling, key, count, word.kind)
            symbol.is_known = True
            symbol.meaning = word.meaning
        self.symbols.append(symbol)
        if count * (2 if words is not None else 8) > self._mask:
            self._grow()
        return symbol

    def _grow(self) -> None:
        mask = self._mask * 4 + 3
        slots = vec[i32]([0] * (mask + 1))
        for symbol in self.symbols:
            hash_ = _spread(symbol.key)
            slot = hash_ & mask
            while slots[slot] != 0:
                slot = (slot + 1) & mask
            slots[slot] = i32(hash_ & _TAG_MASK | symbol.index + 1)
        self._slots = slots
        self._mask = mask


def vocabulary(
    keywords: dict[str, int], plain_kind: i64, others: Iterable[str] = ()
) -> SymbolTable:
    """A language's keywords, with their kinds of token, and the other names that it knows."""
    words = SymbolTable(None, plain_kind)
    for name in [*keywords, *others]:
        word = words.named(name)
        word.name = sys.intern(name)
        word.kind = keywords.get(name, plain_kind)
    return words


def decimal(digits: bytes, start: i64, end: i64) -> i64:
    """What up to 18 decimal digits spell, or -1. It is several times quicker than `int`."""
    if not 0 < end - start <= 18:
        return -1
    number: i64 = 0
    for index in range(start, end):
        digit = i64(digits[index]) - ord("0")
        if not 0 <= digit <= 9:
            return -1
        number = number * 10 + digit
    return number


def end_of_word(data: bytes, index: i64) -> i64:
    """Step over ASCII letters, digits and underscores, seven at a time.

    Adding `0x80 - n` to a byte below `0x80` sets its top bit if it is at least `n`.
    """
    ones = _SEVEN_BYTES
    while True:
        word = read_i64_le(data, index)
        low = word & 0x7F * ones
        folded = low | 0x20 * ones
        letters = folded + (0x80 - ord("a")) * ones & ~(folded + (0x7F - ord("z")) * ones)
        digits = low + (0x80 - ord("0")) * ones & ~(low + (0x7F - ord("9")) * ones)
        no_underscores = (low ^ ord("_") * ones) + 0x7F * ones
        stops = (~(letters | digits) & no_underscores | word) & 0x80 * ones
        if stops != 0:
            # One bit for each byte before the first stop; the remainder adds them up.
            return index + (((stops & -stops) >> 7) - 1 & ones) % 255
        index += 7


def _key(data: bytes, start: i64, end: i64) -> i64:
    """A spelling of under eight bytes is its own key. A longer one has a negative hash."""
    if end - start < 8:
        return read_i64_le(data, start) & ((1 << 8 * (end - start)) - 1)
    hash_ = read_i64_le(data, end - 8)
    while start < end - 8:
        hash_ = _scramble(hash_) ^ read_i64_le(data, start)
        start += 8
    return hash_ if hash_ < 0 else ~hash_


def _scramble(word: i64) -> i64:
    """By halves, since a product that overflowed would differ between compiled and interpreted."""
    return (word & 0xFFFF_FFFF) * 0x1E37_79B1 + (word >> 32 & 0xFFFF_FFFF) * 0x3D4D_51CB


def _spread(key: i64) -> i64:
    """Keeps `m1`, `m2`, ... from filling neighbouring slots."""
    mixed = _scramble(key)
    return ((mixed ^ mixed >> 29) & 0xFFFF_FFFF) * 0x2C1B_3C6D >> 32


def _spells(spelling: bytes, data: bytes, start: i64, end: i64) -> bool:
    """For eight bytes or more."""
    last = end - start - 8
    if len(spelling) != end - start or read_i64_le(spelling, last) != read_i64_le(data, end - 8):
        return False
    offset: i64 = 0
    while offset < last:
        if read_i64_le(spelling, offset) != read_i64_le(data, start + offset):
            return False
        offset += 8
    return True
