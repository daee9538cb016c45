"""Tables of ids. They are several times quicker than a `dict`, which boxes every number."""

from __future__ import annotations

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

_FIRST_SLOTS: Final = 64
_EMPTY: Final = vec[i64]([0] * (2 * _FIRST_SLOTS))


@final
class IdTable:
    """Open addressing. Keys are from 0 to 2**62, and an id of 0 means that there is none."""

    def __init__(self) -> None:
        self._cells = _EMPTY[:]
        self._mask: i64 = 2 * _FIRST_SLOTS - 2
        self._count: i64 = 0

    def get(self, key: i64) -> i64:
        return self._cells[self._cell_of(key) + 1]

    def add(self, key: i64, id_: i64) -> i64:
        """Give a key that has no id one, and return that."""
        cell = self._cell_of(key)
        self._cells[cell] = key
        self._cells[cell + 1] = id_
        self._count += 1
        if self._count * 3 > self._mask:
            self._grow()
        return id_

    def _cell_of(self, key: i64) -> i64:
        cells = self._cells
        cell = ((key ^ key >> 31) & 0x7FFF_FFFF) * 0x9E37_79B1 >> 24 & self._mask
        while cells[cell + 1] != 0 and cells[cell] != key:
            cell = (cell + 2) & self._mask
        return cell

    def _grow(self) -> None:
        old = self._cells
        self._cells = vec[i64]([0] * (4 * len(old)))
        self._mask = len(self._cells) - 2
        self._count = 0
        for cell in range(i64(0), len(old), 2):
            if old[cell + 1] != 0:
                self.add(old[cell], old[cell + 1])


ROOT: Final = 1
_END: Final = 1 << 32


@final
class Sequences:
    """Ids for sequences of words: a trie, walked from `ROOT` with no key ever being built."""

    def __init__(self) -> None:
        self._edges = IdTable()
        self._nodes: i64 = ROOT

    def step(self, node: i64, word: i64) -> i64:
        key = node << 33 | word
        following = self._edges.get(key)
        if following == 0:
            self._nodes += 1
            following = self._edges.add(key, self._nodes)
        return following

    def id_at(self, node: i64) -> i64:
        return self._edges.get(node << 33 | _END)

    def name(self, node: i64, id_: i64) -> i64:
        return self._edges.add(node << 33 | _END, id_)
