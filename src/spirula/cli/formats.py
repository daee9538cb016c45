"""A module, and the files that it came from, as text for other tools."""

import re

from spirula.cli.console import UsageError
from spirula.version import VERSION

BANNER = f"// Written by Spirula {VERSION}.\n"


def assembly(spirv: bytes) -> str:
    from spirula.spirv.disassembler import disassemble

    return disassemble(spirv)


def word_list(spirv: bytes, per_line: int = 8, indent: str = "\t") -> str:
    """The words in hexadecimal, with commas between them."""
    words = [f"0x{word:08x}" for word in memoryview(spirv).cast("I")]
    return _rows(words, per_line, indent)


def word_header(spirv: bytes, name: str, storage: str = "const") -> str:
    array = f"{storage} uint32_t {c_name(name)}[] = {{\n{word_list(spirv)}\n}};\n"
    return f"{BANNER}#pragma once\n#include <stdint.h>\n{array}"


def byte_header(spirv: bytes, name: str) -> str:
    rows = _rows([f"0x{byte:02x}" for byte in spirv], 16, "\t")
    return f"{BANNER}const unsigned char {c_name(name)}[] = {{\n{rows}\n}};\n"


def _rows(items: list[str], per_line: int, indent: str) -> str:
    starts = range(0, len(items), per_line)
    return ",\n".join(indent + ",".join(items[start : start + per_line]) for start in starts)


def c_name(name: str) -> str:
    if not (name.isascii() and name.isidentifier()):
        raise UsageError(f"{name!r} cannot name a C array")
    return name


def depfile(target: str, dependencies: list[str]) -> str:
    """A rule as Make and Ninja read it. `target` must be escaped already."""
    return f"{target}: {' '.join(map(escape_for_make, dependencies))}\n"


def escape_for_make(path: str) -> str:
    if "\n" in path or "\r" in path:
        raise UsageError(f"a dependency file cannot hold the line break in {path!r}")
    # Backslashes mean something only before white space. A drive's colon stays as it is.
    path = re.sub(r"(\\*)([ \t])", r"\1\1\\\2", path)
    path = re.sub(r"(?<!^[A-Za-z]):|:(?![\\/])", r"\\:", path)
    return path.replace("#", "\\#").replace("$", "$$")
