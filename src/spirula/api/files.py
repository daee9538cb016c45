"""Reading a user's input and writing a user's output, with one clear line for each failure."""

import os
import stat
from _thread import get_ident

from spirula.source.diagnostics import ERROR, CompileError, Diagnostic
from spirula.source.limits import SOURCE_BYTES


def refusal(path: str, message: str) -> CompileError:
    """An error about a whole file."""
    return CompileError([Diagnostic(ERROR, message, path)])


def read_file(path: str) -> bytes:
    """A file's bytes, up to one past the limit on sources."""
    try:
        with open(path, "rb") as file:
            # Asking for the limit costs a large allocation, so only a pipe or a device does.
            size = os.fstat(file.fileno()).st_size
            return file.read(-1 if 0 < size <= SOURCE_BYTES else SOURCE_BYTES + 1)
    except OSError as error:
        raise refusal(path, f"cannot read the file: {error.strerror}") from None


def write_file(path: str, data: bytes) -> None:
    """Leave either all of `data` at `path`, or what was there before."""
    try:
        if _is_replaceable(path):
            replace_file(path, data)
        elif os.path.isfile(path) and not path.startswith(("/dev/", "/proc/")):
            replace_file(os.path.realpath(path), data)
        else:  # A device or a pipe, which must stay what it is.
            with open(path, "wb") as file:
                file.write(data)
    except OSError as error:
        raise refusal(path, f"cannot write the file: {error.strerror}") from None


def _is_replaceable(path: str) -> bool:
    try:
        return stat.S_ISREG(os.lstat(path).st_mode)
    except FileNotFoundError:
        return True


def replace_file(path: str, data: bytes, draft: str = "") -> None:
    """Write a draft, by default beside `path`, and then give it that name."""
    if not draft:
        draft = os.path.join(os.path.dirname(path), f".spirula-{os.getpid()}-{get_ident()}.tmp")
    try:
        with open(draft, "wb") as file:
            file.write(data)
        os.replace(draft, path)
    except BaseException:
        if os.path.exists(draft):
            os.remove(draft)
        raise
