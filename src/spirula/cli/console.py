"""Standard output and standard error."""

import os
import sys
from typing import NoReturn, TextIO

from spirula.source import diagnostics
from spirula.version import VERSION

DROP_INS = ("glslang", "glslc", "dxc", "tint")


class UsageError(Exception):
    """The command line itself is faulty."""


class FinishedError(Exception):
    """The command has nothing left to do, as after `--help`."""


def version_line() -> str:
    build = "interpreted" if diagnostics.__file__.endswith(".py") else "compiled"
    return f"spirula {VERSION} ({build})"


def finish(text: str) -> NoReturn:
    show(text + "\n")
    raise FinishedError


def show(output: str | bytes) -> None:
    """Write to standard output: text as UTF-8, whatever the locale."""
    data = encode(output)
    stream = getattr(sys.stdout, "buffer", None)
    if stream is None:  # A notebook's stream, or one that the caller put in place.
        sys.stdout.write(data.decode(errors="replace"))
        return
    sys.stdout.flush()
    stream.write(data)
    stream.flush()


def mention(path: str) -> None:
    """Print a file's name. Unlike `show`, this may leave it in the stream's buffer."""
    if path.isascii():
        sys.stdout.write(f"{path}\n")
    else:
        show(f"{path}\n")


def encode(output: str | bytes) -> bytes:
    """Surrogates stand for the bytes of file names that are not UTF-8."""
    return output.encode(errors="surrogateescape") if isinstance(output, str) else output


def complain(command: str, message: str) -> None:
    print(f"{f'spirula {command}'.strip()}: error: {message}", file=sys.stderr)


def report(messages: list[diagnostics.Diagnostic], dialect: str = "native") -> None:
    for message in messages:
        print(message.render(dialect, wants_colour(sys.stderr)), file=sys.stderr)


def wants_colour(stream: TextIO) -> bool:
    return stream.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
