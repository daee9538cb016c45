"""Names, interned while scanning, so that later phases compare and look them up with no hashing."""

from __future__ import annotations

from typing import Final, final

from librt.strings import read_i64_le
from librt.vecs import vec
from mypy_extensions import i32, i64

from spirula.source.files import END_OF_TEXT

_FIRST_SLOTS: Final = vec[i32]([0] * 256)


class Meaning:
    """What a name stands for in some scope. Each language has its own kinds."""

    def __init__(self, at: i64) -> None:
        self.at = at
        self.depth: i64 = 0
        self.shadowed: Meaning | None = None


class Expansion:
    """The base of the preprocessor's macros."""


@final
class Symbol:
    """One spelling, within one compilation."""

    def __init__(self, name: str, spelling: bytes, key: i64, index: i64, kind: i64) -> None:
        self.name = name
        self.spelling = spelling
        self.key = key
        self.index = index
        self.kind = kind
        """The kind of token that it makes: a keyword's own, or the table's plain kind."""
        self.macro: Expansion | None = None
        self.meaning: Meaning | None = None

    def __repr__(self) -> str:
        return self.name


@final
class SymbolTable:
    """An open-addressed hash table over slices of the source."""

    def __init__(self, keywords: dict[str, int], plain_kind: i64) -> None:
        self.symbols: list[Symbol] = []
        self._keywords = keywords
        self._plain_kind = plain_kind
        self._slots = _FIRST_SLOTS[:]
        self._mask: i64 = len(_FIRST_SLOTS) - 1

    def intern(self, data: bytes, start: i64, end: i64) -> Symbol:
        """The symbol spelt `data[start:end]`. `data` must close with `END_OF_TEXT`."""
        key = _key(data, start, end)
        slot = _spread(key) & self._mask
        while True:
            entry = i64(self._slots[slot])
            if entry == 0:
                return self._add(data[start:end], key, slot)
            symbol = self.symbols[entry - 1]
            if symbol.key == key and (key >= 0 or _spells(symbol.spelling, data, start, end)):
                return symbol
            slot = (slot + 1) & self._mask

    def named(self, name: str) -> Symbol:
        data = name.encode()
        return self.intern(data + END_OF_TEXT, 0, len(data))

    def _add(self, spelling: bytes, key: i64, slot: i64) -> Symbol:
        name = spelling.decode()
        count: i64 = len(self.symbols)
        symbol = Symbol(name, spelling, key, count, self._plain_kind)
        kind = self._keywords.get(name)
        if kind is not None:
            symbol.kind = kind
        self.symbols.append(symbol)
        self._slots[slot] = i32(count + 1)
        if count * 2 > self._mask:
            self._grow()
        return symbol

    def _grow(self) -> None:
        mask = self._mask * 4 + 3
        slots = vec[i32]([0] * (mask + 1))
        for symbol in self.symbols:
            slot = _spread(symbol.key) & mask
            while slots[slot] != 0:
                slot = (slot + 1) & mask
            slots[slot] = i32(symbol.index + 1)
        self._slots = slots
        self._mask = mask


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
