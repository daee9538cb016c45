"""The instructions that dominate the place where new ones go, by hash."""

from __future__ import annotations

from typing import Final, final

from librt.vecs import extend, vec
from mypy_extensions import i32, i64

from spirula.ir.values import Instruction

_BUCKETS: Final = 512
_EMPTY_BUCKETS: Final = vec[i32]([0] * _BUCKETS)
_FIRST_LINKS: Final = vec[i64]([0] * 64)
_HASH_SHIFT: Final = 23
_LINK_MASK: Final = (1 << _HASH_SHIFT) - 1
_FARTHEST: Final = 1024
"""Values further back are not worth keeping alive, and looking for them would not be linear."""
_DROPPED_AT_ONCE: Final = 512


@final
class Available:
    """A stack, threaded with a chain for each bucket, so that leaving a construct only pops.

    Hashes have 40 bits. Entries count from 1, so that 0 ends a chain. Only the latest are kept.
    """

    def __init__(self) -> None:
        self.count: i64 = 0
        self._lost: i64 = 0
        """This many of the first entries have been dropped."""
        self._heads = _EMPTY_BUCKETS[:]
        self._instructions: list[Instruction] = []
        self._links = _FIRST_LINKS[:]
        """For each entry, its hash above the entry that it hides in its bucket."""

    def recall(self, hash_: i64) -> Instruction | None:
        """The latest with this hash."""
        entry = i64(self._heads[_bucket(hash_)])
        while entry > self._lost:
            link = self._links[entry - 1 - self._lost]
            if link >> _HASH_SHIFT == hash_:
                return self._instructions[entry - 1 - self._lost]
            entry = link & _LINK_MASK
        return None

    def remember(self, hash_: i64, instruction: Instruction) -> None:
        count = self.count
        if count == _LINK_MASK:
            return
        if count - self._lost == _FARTHEST + _DROPPED_AT_ONCE:
            del self._instructions[:_DROPPED_AT_ONCE]
            self._links = self._links[_DROPPED_AT_ONCE:]
            self._lost += _DROPPED_AT_ONCE
        cell = count - self._lost
        if cell == len(self._links):
            self._links = extend(self._links, self._links)
        if cell == len(self._instructions):
            self._instructions.append(instruction)
        else:
            self._instructions[cell] = instruction
        bucket = _bucket(hash_)
        self._links[cell] = hash_ << _HASH_SHIFT | i64(self._heads[bucket])
        self.count = count + 1
        self._heads[bucket] = i32(count + 1)

    def forget_since(self, count: i64) -> None:
        if count < self._lost:
            self.count = self._lost = count
            self._heads = _EMPTY_BUCKETS[:]
        while self.count > count:
            self.count -= 1
            link = self._links[self.count - self._lost]
            self._heads[_bucket(link >> _HASH_SHIFT)] = i32(link & _LINK_MASK)


def _bucket(hash_: i64) -> i64:
    return (hash_ ^ hash_ >> 9 ^ hash_ >> 21) & (_BUCKETS - 1)
