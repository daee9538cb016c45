"""A project's output folder: its modules, and the journal that tells what each was made from.

Nothing here is trusted after a crash. A module counts as up to date only if its bytes have the
digest that the journal gives, and a journal line counts only if its checksum is right.

Reading every module would be most of a build with nothing to do. So, as in Git's index, a file is
not read again while its inode, size and times are the ones that it had with that digest.
"""

import json
import os
import zlib
from collections.abc import Container, Iterator
from contextlib import contextmanager, suppress
from typing import NamedTuple

from filelock import FileLock

from spirula.api.files import refusal, replace_file
from spirula.build.snapshot import Snapshot, digest

STATE_FOLDER = ".spirula"


class Entry(NamedTuple):
    """Modules that were made in the same way from the same files."""

    recipe: str
    """A digest of the compiler, the source's path and the options."""
    inputs: dict[str, str | None]
    modules: dict[str, str]
    """From each one's name, which stands for its permutation, to its digest."""


@contextmanager
def open_store(folder: str) -> Iterator["Store"]:
    """Waits while another build has the folder."""
    try:
        os.makedirs(os.path.join(folder, STATE_FOLDER), exist_ok=True)
    except OSError as error:
        raise refusal(folder, f"cannot make the output folder: {error.strerror}") from None
    with FileLock(os.path.join(folder, STATE_FOLDER, "lock")):
        yield Store(folder)


class Store:
    def __init__(self, folder: str) -> None:
        self._prefix = os.path.join(folder, "")
        self._journal = f"{STATE_FOLDER}/journal"
        self._draft = f"{self._prefix}{STATE_FOLDER}/draft"
        self._folders: set[str] = set()
        self._entries = list(filter(None, map(_parse, self._read(self._journal).splitlines())))
        self._stamp_file = f"{STATE_FOLDER}/stamps"
        self._old_stamps = set(self._read(self._stamp_file).decode(errors="replace").split("\n"))
        self._stamped_at = self._stamp(self._stamp_file, "")[1]
        self._stamps: list[str] = []

    def current_modules(self, snapshot: Snapshot) -> dict[str, dict[str, str]]:
        """For each recipe, the digests of the modules whose inputs have not changed."""
        current: dict[str, dict[str, str]] = {}
        for recipe, inputs, modules in self._entries:
            if all(snapshot.digest_of(path) == known for path, known in inputs.items()):
                current.setdefault(recipe, {}).update(modules)
        return current

    def holds(self, name: str, wanted: str | None) -> bool:
        if wanted is None:
            return False
        stamp, changed_at = self._stamp(name, wanted)
        # A file from the same tick of the clock as the stamps may have changed within that tick.
        is_known = 0 < changed_at < self._stamped_at and stamp in self._old_stamps
        if not is_known and digest(self._read(name)) != wanted:
            return False
        self._stamps.append(stamp)
        return True

    def _stamp(self, name: str, known: str) -> tuple[str, int]:
        """What any change to a file changes, joined to its digest; and when it last changed."""
        try:
            found = os.stat(self._prefix + name)
        except OSError:
            return "missing", 0
        modified, changed = found.st_mtime_ns, found.st_ctime_ns
        stamp = f"{known} {found.st_ino:x} {found.st_size:x} {modified:x} {changed:x}"
        return stamp, max(modified, changed)

    def add(self, recipe: str, inputs: dict[str, str | None], modules: dict[str, bytes]) -> None:
        """The modules are recorded before they are written, so that none is ever there unknown."""
        digests = {name: digest(spirv) for name, spirv in modules.items()}
        self._record(Entry(recipe, inputs, digests))
        for name, spirv in modules.items():
            self.write(name, spirv)
            self._stamps.append(self._stamp(name, digests[name])[0])

    def _record(self, entry: Entry) -> None:
        self._entries.append(entry)
        try:
            with open(self._prefix + self._journal, "ab") as journal:
                journal.write(_line(entry))
        except OSError as error:
            raise refusal(self._prefix + self._journal, f"cannot write: {error.strerror}") from None

    def write(self, name: str, data: bytes) -> None:
        """A file that has this content already keeps its time stamp."""
        if self._read(name) == data:
            return
        path = self._prefix + name
        try:
            if (folder := name.rpartition("/")[0]) not in self._folders:
                os.makedirs(self._prefix + folder, exist_ok=True)
                self._folders.add(folder)
            replace_file(path, data, self._draft)
        except OSError as error:
            raise refusal(path, f"cannot write the file: {error.strerror}") from None

    def remove(self, name: str) -> None:
        with suppress(FileNotFoundError, NotADirectoryError, IsADirectoryError):
            os.remove(self._prefix + name)

    def keep_only(self, wanted: Container[str]) -> None:
        """Remove the other modules that earlier builds wrote, and shorten the journal."""
        seen: set[str] = set()
        kept = []
        for entry in reversed(self._entries):
            modules = {}
            for name, known in entry.modules.items():
                if name not in wanted:
                    if _is_inside(name) and digest(self._read(name)) == known:
                        self.remove(name)
                elif name not in seen:
                    seen.add(name)
                    modules[name] = known
            if modules:
                kept.append(entry._replace(modules=modules))
        self._entries = kept[::-1]
        self.write(self._journal, b"".join(map(_line, self._entries)))
        self.write(self._stamp_file, "\n".join(self._stamps).encode())

    def _read(self, name: str) -> bytes:
        try:
            with open(self._prefix + name, "rb", buffering=0) as file:
                return file.readall()
        except OSError:
            return b""


def _line(entry: Entry) -> bytes:
    """It starts with the line break, which also ends whatever a killed build left."""
    text = json.dumps(entry).encode()
    return b"\n%08x%b" % (zlib.crc32(text), text)


def _parse(line: bytes) -> Entry | None:
    checksum, text = line[:8], line[8:]
    try:
        return Entry(*json.loads(text)) if checksum == b"%08x" % zlib.crc32(text) else None
    except (ValueError, TypeError):
        return None


def _is_inside(name: str) -> bool:
    return not os.path.isabs(name) and ".." not in name.replace("\\", "/").split("/")
