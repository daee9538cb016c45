"""Reading a user's input and writing a user's output, with one clear line for each failure."""

import os
import stat
from _thread import get_ident

from spirula.source.diagnostics import ERROR, CompileError, Diagnostic
from spirula.source.reading import BINARY, read_source


def refusal(path: str, message: str) -> CompileError:
    """An error about a whole file."""
    return CompileError([Diagnostic(ERROR, message, path)])


def read_file(path: str) -> bytes:
    try:
        return read_source(path)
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
            _write(path, data)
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
        folder = path[: max(path.rfind("/"), path.rfind(os.sep)) + 1]
        draft = f"{folder}.spirula-{os.getpid()}-{get_ident()}.tmp"
    try:
        _write(draft, data)
        os.replace(draft, path)
    except BaseException:
        if os.path.exists(draft):
            os.remove(draft)
        raise


def _write(path: str, data: bytes) -> None:
    descriptor = os.open(path, os.O_WRONLY | os.O_CREAT | os.O_TRUNC | BINARY, 0o666)
    try:
        while data:
            data = data[os.write(descriptor, data) :]
    finally:
        os.close(descriptor)
