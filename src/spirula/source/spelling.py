"""Finds the name that a misspelt one was meant to be. `difflib` takes longer than a compile."""

from __future__ import annotations

from collections.abc import Iterable

from librt.vecs import vec
from mypy_extensions import i64


def suggestion(name: str, known: Iterable[str]) -> str:
    """Either "; did you mean 'x'?" or nothing. A third of the letters may differ, and any case."""
    wanted = name.lower().encode(errors="replace")
    best = ""
    fewest: i64 = len(wanted) + 1
    for other in known:
        most = min(fewest, i64(max(len(name), len(other)) + 1) // 3)
        if abs(len(other) - len(name)) <= most and other != name:
            edits = _edits(wanted, other.lower().encode(errors="replace"), most)
            if edits <= most and (edits < fewest or _rank(other, name) < _rank(best, name)):
                best, fewest = other, edits
    return f"; did you mean '{best}'?" if best else ""


def _rank(other: str, name: str) -> tuple[bool, str]:
    """Among equally near names, one that starts alike comes first."""
    return other[:1] != name[:1], other


def _edits(a: bytes, b: bytes, most: i64) -> i64:
    """How many letters to add, drop, change or swap to turn `a` into `b`; or more than `most`."""
    width: i64 = len(b) + 1
    rows = vec[i64]([0] * (3 * width))
    for column in range(width):
        rows[column] = column
    for row in range(i64(1), len(a) + 1):
        this, last, before = row % 3 * width, (row + 2) % 3 * width, (row + 1) % 3 * width
        rows[this] = least = row
        for column in range(i64(1), width):
            edits = min(rows[last + column], rows[this + column - 1]) + 1
            edits = min(edits, rows[last + column - 1] + i64(a[row - 1] != b[column - 1]))
            if (
                row > 1
                and column > 1
                and a[row - 1] == b[column - 2]
                and a[row - 2] == b[column - 1]
            ):
                edits = min(edits, rows[before + column - 2] + 1)
            rows[this + column] = edits
            least = min(least, edits)
        if least > most:
            return least
    return rows[len(a) % 3 * width + width - 1]
