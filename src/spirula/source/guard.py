"""The two settings of the process that a compilation changes, and their one locked guard."""

from __future__ import annotations

from gc import disable, enable, isenabled
from sys import getrecursionlimit, setrecursionlimit
from typing import Final, final

from librt.threading import Lock

_RECURSION_HEADROOM: Final = 8_000
"""Interpreted, the deepest nesting that is allowed needs this many frames."""


@final
class _Guard:
    """Pauses the collector and raises the recursion limit. The last thread out restores both."""

    def __init__(self) -> None:
        self._lock = Lock()
        self._holders = 0
        self._was_collecting = False
        self._recursion_limit = 0

    def __enter__(self) -> None:
        with self._lock:
            if self._holders == 0:
                self._was_collecting = isenabled()
                self._recursion_limit = getrecursionlimit()
                disable()
                setrecursionlimit(self._recursion_limit + _RECURSION_HEADROOM)
            self._holders += 1

    def __exit__(self, kind: object, error: object, traceback: object) -> None:
        with self._lock:
            self._holders -= 1
            if self._holders == 0:
                setrecursionlimit(self._recursion_limit)
                if self._was_collecting:
                    enable()


COMPILING: Final = _Guard()
