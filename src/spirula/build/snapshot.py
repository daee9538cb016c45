"""The input files of one build, each read once, so that a digest is of what was compiled."""

import os
import re
from hashlib import sha256
from typing import TypeAlias

from spirula.source.files import normalize
from spirula.source.reading import WITHOUT_WAITING, read_source

Files: TypeAlias = dict[str, bytes | None]
"""Contents by path. None says that there is no such file, which a build depends on too."""

_INCLUDE = re.compile(rb'#[ \t]*include[ \t]*["<]([^">\n\0]+)')


def digest(data: bytes) -> str:
    return sha256(data).hexdigest()[:32]


class Snapshot:
    def __init__(self, root: str) -> None:
        self._root = root
        self.files: Files = {}
        self._digests: dict[str, str | None] = {}
        self._includes: dict[str, list[str]] = {}

    def read(self, path: str) -> bytes | None:
        if path not in self.files:
            full_path = os.path.join(self._root, path)
            try:
                self.files[path] = read_source(full_path) if os.path.isfile(full_path) else None
            except OSError:
                self.files[path] = None
        return self.files[path]

    def fault_of(self, path: str) -> str:
        """Why a file could not be read, or nothing if it could."""
        if self.read(path) is not None:
            return ""
        try:
            read_source(os.path.join(self._root, path), WITHOUT_WAITING)
        except OSError as error:
            return str(error.strerror)
        return "it is not a regular file"

    def digest_of(self, path: str) -> str | None:
        if path not in self._digests:
            data = self.read(path)
            self._digests[path] = None if data is None else digest(data)
        return self._digests[path]

    def likely_inputs(self, source: str, include_dirs: list[str]) -> Files:
        """A guess at what compiling `source` will look for. A worker asks for the rest."""
        files: Files = {source: self.read(source)}
        pending = [source]
        while pending:
            includer = pending.pop()
            folders = [os.path.dirname(includer), os.path.dirname(source), *include_dirs]
            for name in self._names_included_by(includer):
                for path in (os.path.normpath(os.path.join(each, name)) for each in folders):
                    if path not in files:
                        files[path] = self.read(path)
                        pending.append(path)
        return files

    def _names_included_by(self, path: str) -> list[str]:
        if path not in self._includes:
            names = _INCLUDE.findall(normalize(self.read(path) or b""))
            self._includes[path] = [name.decode().replace("\\", "/") for name in names]
        return self._includes[path]
