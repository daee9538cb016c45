"""Names, interned while scanning, so that later phases compare and look them up with no hashing."""

from __future__ import annotations

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i32, i64

_HASH_MASK: Final[i64] = 0x3FFF_FFFF
_FIRST_CAPACITY: Final[i64] = 256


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

    def __init__(self, name: str, spelling: bytes, hash_: i64, index: i64, kind: i64) -> None:
        self.name = name
        self.spelling = spelling
        self.hash = hash_
        self.index = index
        self.kind = kind
        """The kind of token that it makes: a keyword's own, or the table's plain kind."""
        self.macro: Expansion | None = None
        self.meaning: Meaning | None = None

    def __repr__(self) -> str:
        return self.name


def mix(hash_: i64, byte: i64) -> i64:
    """One step of the hash that `SymbolTable.intern` expects. It starts from 0."""
    return (hash_ * 31 + byte) & _HASH_MASK


@final
class SymbolTable:
    """An open-addressed hash table over slices of the source."""

    def __init__(self, keywords: dict[str, int], plain_kind: i64) -> None:
        self.symbols: list[Symbol] = []
        self._keywords = keywords
        self._plain_kind = plain_kind
        self._slots = _empty_slots(_FIRST_CAPACITY)
        self._mask: i64 = _FIRST_CAPACITY - 1

    def intern(self, data: bytes, start: i64, end: i64, hash_: i64) -> Symbol:
        """The symbol spelt `data[start:end]`, whose bytes `mix` to `hash_`."""
        slot = _spread(hash_) & self._mask
        while True:
            entry = i64(self._slots[slot])
            if entry == 0:
                return self._add(data[start:end], hash_, slot)
            symbol = self.symbols[entry - 1]
            if symbol.hash == hash_ and _spells(symbol.spelling, data, start, end):
                return symbol
            slot = (slot + 1) & self._mask

    def named(self, name: str) -> Symbol:
        data = name.encode()
        hash_: i64 = 0
        for byte in data:
            hash_ = mix(hash_, byte)
        return self.intern(data, 0, len(data), hash_)

    def _add(self, spelling: bytes, hash_: i64, slot: i64) -> Symbol:
        name = spelling.decode()
        kind = self._keywords.get(name)
        count: i64 = len(self.symbols)
        symbol = Symbol(name, spelling, hash_, count, self._plain_kind if kind is None else kind)
        self.symbols.append(symbol)
        self._slots[slot] = i32(count + 1)
        if count * 2 > self._mask:
            self._grow()
        return symbol

    def _grow(self) -> None:
        mask = self._mask * 4 + 3
        slots = _empty_slots(mask + 1)
        for symbol in self.symbols:
            slot = _spread(symbol.hash) & mask
            while slots[slot] != 0:
                slot = (slot + 1) & mask
            slots[slot] = i32(symbol.index + 1)
        self._slots = slots
        self._mask = mask


def _spread(hash_: i64) -> i64:
    """Keeps `m1`, `m2`, ... from filling neighbouring slots."""
    return (hash_ * 0x9E37_79B1) >> 20


def _empty_slots(count: i64) -> vec[i32]:
    return vec[i32]([0] * count)


def _spells(spelling: bytes, data: bytes, start: i64, end: i64) -> bool:
    length = end - start
    if len(spelling) != length:
        return False
    index: i64 = 0
    while index < length:
        if spelling[index] != data[start + index]:
            return False
        index += 1
    return True
