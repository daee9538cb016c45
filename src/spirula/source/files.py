"""Source files, and the one address space in which every token has a position.

A position is an integer. Each file that is read, and each macro expansion, takes the next free
range of positions, so a token, a node or an instruction says where it came from in one word.
Lines and columns are worked out only when somebody asks.
"""

from __future__ import annotations

from bisect import bisect_right
from typing import Final, final

import webencodings
from librt.vecs import append, vec
from mypy_extensions import i64

NOWHERE: Final[i64] = 0
"""The position of what has no place in the source."""

END_OF_TEXT: Final = b"\n\0\0\0\0\0\0\0"
"""Closes every file's `data`, so that a scanner may read eight bytes at once from any byte."""


def normalize(source: str | bytes) -> bytes:
    """Text as UTF-8 with no byte-order mark and `\\n` line ends. Undecodable bytes are U+FFFD."""
    text: str = (
        source.removeprefix("\ufeff")
        if isinstance(source, str)
        else webencodings.decode(source, webencodings.UTF8)[0]
    )
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    return text.encode("utf-8", "replace")


_NO_LINES: Final = vec[i64]()


def _line_starts(data: bytes) -> vec[i64]:
    starts = vec[i64]()
    start: i64 = 0
    for text in data.split(b"\n"):
        starts = append(starts, start)
        start += len(text) + 1
    return starts


def _last_not_after(table: vec[i64], width: i64, number: i64) -> i64:
    """In a table of rows that is sorted by their first words, the index of such a row."""
    low: i64 = 0
    high: i64 = len(table) // width
    while high - low > 1:
        middle = (low + high) >> 1
        if table[middle * width] <= number:
            low = middle
        else:
            high = middle
    return low


@final
class SourceFile:
    """One reading of a file. The byte `data[i]` has position `base + i`."""

    def __init__(self, path: str, data: bytes, base: i64) -> None:
        self.path = path
        self.data = data
        self.size: i64 = len(data) - len(END_OF_TEXT)
        self.base = base
        self._line_starts = _NO_LINES
        self._renumberings: list[tuple[int, int, str]] = []

    def renumber(self, offset: i64, line: int, path: str | None = None) -> None:
        """`#line`: the line that starts at `offset` is `line`, and is in `path` if one is given."""
        physical = self.physical_line(offset)
        self._renumberings.append((physical, line, path or self.presumed(physical)[0]))

    def physical_line(self, offset: i64) -> i64:
        if len(self._line_starts) == 0:
            self._line_starts = _line_starts(self.data)
        return _last_not_after(self._line_starts, 1, offset) + 1

    def line_start(self, physical: i64) -> i64:
        return self._line_starts[physical - 1]

    def presumed(self, physical: int) -> tuple[str, int]:
        """The path and number of a line, after `#line`."""
        index = bisect_right(self._renumberings, (physical + 1,)) if self._renumberings else 0
        if index == 0:
            return self.path, physical
        first, line, path = self._renumberings[index - 1]
        return path, line + physical - first


@final
class Location:
    """A position as a person reads it."""

    def __init__(self, file: SourceFile, offset: i64) -> None:
        physical = file.physical_line(offset)
        start = file.line_start(physical)
        self.file = file
        self.path, self.line = file.presumed(physical)
        self.column = len(file.data[start:offset].decode(errors="replace")) + 1
        self._start = start

    def line_text(self) -> str:
        data = self.file.data
        return data[self._start : data.find(b"\n", self._start)].decode().rstrip("\0")


@final
class SourceMap:
    """All the text of one compilation."""

    def __init__(self) -> None:
        self.files: list[SourceFile] = []
        self.total_size: i64 = 0
        self._end: i64 = NOWHERE + 1
        # Three words a range: its start; the macro text that it mirrors, or -1 - the index of
        # its file; and the position of the macro's use or of the `#include`.
        self._ranges = vec[i64]()

    def add_file(self, path: str, source: str | bytes, included_at: i64 = NOWHERE) -> SourceFile:
        return self.add_text(path, normalize(source) + END_OF_TEXT, included_at)

    def add_text(self, path: str, data: bytes, included_at: i64 = NOWHERE) -> SourceFile:
        """Add `data` that is normalized and closed already, such as that of an earlier file."""
        file = SourceFile(path, data, self._end)
        self.files.append(file)
        self.total_size += file.size
        self._add_range(len(data), -len(self.files), included_at)
        return file

    def add_expansion(self, start: i64, end: i64, used_at: i64) -> i64:
        """Note a use of the macro whose text spans `start..end`.

        Returns what to add to the position of each of its tokens.
        """
        shift = self._end - start
        self._add_range(end - start + 1, start, used_at)
        return shift

    def _add_range(self, size: i64, origin: i64, parent: i64) -> None:
        self._ranges = append(append(append(self._ranges, self._end), origin), parent)
        self._end += size

    def _range_of(self, at: i64) -> i64:
        return 3 * _last_not_after(self._ranges, 3, at)

    def is_expansion(self, at: i64) -> bool:
        return at != NOWHERE and self._ranges[self._range_of(at) + 1] >= 0

    def parent(self, at: i64) -> i64:
        """The macro use or `#include` that brought `at` in, or `NOWHERE`."""
        return self._ranges[self._range_of(at) + 2] if at != NOWHERE else NOWHERE

    def outermost(self, at: i64) -> i64:
        """The place in a file at which the macros that made `at` were used."""
        while self.is_expansion(at):
            at = self.parent(at)
        return at

    def file_at(self, at: i64) -> SourceFile:
        """For a position that is in no expansion."""
        return self.files[-1 - self._ranges[self._range_of(at) + 1]]

    def spelling(self, at: i64) -> Location:
        """Where the token at `at` is written: for a macro's token, in the macro's definition."""
        while True:
            index = self._range_of(at)
            offset = at - self._ranges[index]
            origin = self._ranges[index + 1]
            if origin < 0:
                file = self.files[-1 - origin]
                return Location(file, min(offset, file.size))
            at = origin + offset

    def locate(self, at: i64) -> Location:
        return self.spelling(self.outermost(at))

    def reading_order(self, at: i64) -> list[int]:
        """A sort key that puts positions in the order in which the compiler read them."""
        path: list[int] = []
        while at != NOWHERE:
            path.append(at)
            at = self.parent(at)
        path.reverse()
        return path


@final
class LineCursor:
    """The line of one position after another, for asking about every token or instruction."""

    def __init__(self, sources: SourceMap) -> None:
        self._sources = sources
        self.file = sources.files[0]
        self.path = ""
        self.line: i64 = 0
        self.start: i64 = NOWHERE
        """The position of the line's first byte."""
        self.end: i64 = NOWHERE
        self.at: i64 = NOWHERE
        """Where in the line the last position is, or the macro's use that made it."""

    def seek(self, at: i64) -> bool:
        """Whether the position is on another line than the last."""
        if at < self.start or at >= self.end:
            at = self._sources.outermost(at)
        self.at = at
        if at >= self.start and at < self.end:
            return False
        file = self.file = self._sources.file_at(at)
        physical = file.physical_line(min(at - file.base, file.size))
        self.path, self.line = file.presumed(physical)
        self.start = file.base + file.line_start(physical)
        self.end = file.base + file.line_start(physical + 1)
        return True
