"""Reads a source file. A file object would cost as much as compiling a small shader."""

from __future__ import annotations

import os
from typing import Final

from spirula.source.limits import SOURCE_BYTES

BINARY: Final[int] = getattr(os, "O_BINARY", 0)
WITHOUT_WAITING: Final[int] = getattr(os, "O_NONBLOCK", 0)
_CHUNK_BYTES: Final = 120_000
"""Below the size from which `malloc` asks the system for each block."""


def read_source(path: str, flags: int = 0) -> bytes:
    """A file's bytes, or enough of them to pass the limit on sources."""
    descriptor = os.open(path, os.O_RDONLY | BINARY | flags)
    try:
        chunks: list[bytes] = []
        size = 0
        while size <= SOURCE_BYTES and (chunk := os.read(descriptor, _CHUNK_BYTES + size)):
            chunks.append(chunk)
            size += len(chunk)
        return chunks[0] if len(chunks) == 1 else b"".join(chunks)
    finally:
        os.close(descriptor)
