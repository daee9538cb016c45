"""What runs on an executor. It opens no file: all that it needs comes with the order."""

import functools
import os
from pathlib import Path
from typing import Any, NamedTuple

import spirula
from spirula.api import pipeline
from spirula.api.compiling import options_for
from spirula.api.files import refusal
from spirula.build.snapshot import Files, digest
from spirula.source.diagnostics import CompileError, Diagnostic


class Order(NamedTuple):
    """Some permutations of one shader."""

    source: str
    keywords: dict[str, Any]
    defines: list[dict[str, object]]
    files: Files
    fault: str
    """Why the source is not among the files."""


class Outcome(NamedTuple):
    spirv: bytes | None
    diagnostics: list[Diagnostic]
    inputs: tuple[str, ...]
    """Every path that was looked for. If one was not in the order, the outcome is void."""


class VersionMismatchError(RuntimeError):
    """A worker has another compiler than the program that sent the work."""


def compiler_identity() -> str:
    """The version, and a digest that tells two unreleased states of it apart."""
    return f"{spirula.__version__}+{_code_digest()}"


@functools.cache
def _code_digest() -> str:
    files = sorted(Path(spirula.__file__).parent.rglob("*.py"), key=Path.as_posix)
    return digest(b"".join(map(Path.read_bytes, files)).replace(b"\r", b""))[:8]


def check_identity(wanted: str, found: str, worker: str = "a worker") -> None:
    if found != wanted:
        raise VersionMismatchError(f"{worker} has Spirula version {found}, but this is {wanted}")


def fulfil(identity: str, orders: list[Order]) -> list[list[Outcome]]:
    check_identity(identity, compiler_identity())
    return [[_compile(order, defines) for defines in order.defines] for order in orders]


def _compile(order: Order, defines: dict[str, object]) -> Outcome:
    inputs = {order.source: None}

    def read(path: str) -> bytes | None:
        path = _normal_path(path)
        inputs[path] = None
        return order.files.get(path)

    try:
        source = order.files[order.source]
        if source is None:
            raise refusal(order.source, f"cannot read the file: {order.fault}")
        keywords = order.keywords | {"defines": defines, "file_reader": read}
        output = pipeline.run(source, order.source, options_for(source, order.source, keywords))
    except CompileError as error:
        return Outcome(None, error.diagnostics, tuple(inputs))
    return Outcome(output.spirv, output.warnings, tuple(inputs))


_normal_path = functools.lru_cache(maxsize=4096)(os.path.normpath)
