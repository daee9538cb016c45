"""The steps that commands share: reading inputs and arguments, and delivering outputs."""

import sys
from collections.abc import Callable, Iterable
from typing import TypeVar

from spirula.api.files import read_file, write_file
from spirula.cli import console
from spirula.source.diagnostics import CompileError

STANDARD_STREAM = "-"

_Input = TypeVar("_Input")


def read_input(path: str) -> tuple[bytes, str]:
    """An input's bytes, and its name in messages."""
    if path == STANDARD_STREAM:
        return sys.stdin.buffer.read(), "<stdin>"
    return read_file(path), path


def deliver(path: str, output: str | bytes) -> None:
    if path == STANDARD_STREAM:
        console.show(output)
    else:
        write_file(path, console.encode(output))


def for_each(inputs: Iterable[_Input], process: Callable[[_Input], None], dialect: str) -> int:
    """Process every input, the ones after a faulty one too. Returns the exit status."""
    status = 0
    for item in inputs:
        try:
            process(item)
        except CompileError as error:
            console.report(error.diagnostics, dialect)
            status = 1
    return status


def split_define(text: str) -> tuple[str, str]:
    """`NAME=VALUE`, or `NAME` for `NAME=1`."""
    name, equals, value = text.partition("=")
    return name, value if equals else "1"


def split_override(text: str) -> tuple[str, bool | int | float]:
    name, _, value = text.partition("=")
    if value in ("true", "false"):
        return name, value == "true"
    try:
        return name, int(value) if value.lstrip("+-").isdecimal() else float(value)
    except ValueError:
        raise console.UsageError(f"expected NAME=NUMBER, found '{text}'") from None


def whole_number(text: str) -> int:
    if not text.isdecimal():
        raise console.UsageError(f"expected a whole number, found '{text}'")
    return int(text)
