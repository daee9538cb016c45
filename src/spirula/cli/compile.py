"""Compile GLSL, HLSL or WGSL files to SPIR-V."""

import os
import re
from argparse import Namespace

from spirula.cli import formats, steps
from spirula.cli.arguments import Parser, add_compile_options, compile_keywords
from spirula.cli.translating import translate

# What `--emit` takes, and the extension of its files. The others go to standard output.
_EXTENSIONS = {"spirv": ".spv", "c-header": ".h"}
_TEXTS = ("ir", "ast", "preprocessed")


def run(argv: list[str]) -> int:
    parser = Parser("compile", __doc__)
    parser.add_argument("files", nargs="+", metavar="FILE", help="a shader, or - to read one")
    parser.add_argument(
        "-o",
        dest="output",
        metavar="OUT",
        help="a file, a folder, or - (default: FILE.spv beside FILE; text is printed)",
    )
    parser.add_argument("--emit", choices=[*_EXTENSIONS, "asm", *_TEXTS], default="spirv")
    parser.add_argument("--depfile", metavar="FILE", help="write a rule for Make or Ninja")
    add_compile_options(parser)
    arguments = parser.parse_intermixed_args(argv)
    keywords = compile_keywords(arguments)

    destinations = {path: _destination(path, arguments) for path in arguments.files}
    files = [path for path in destinations.values() if path != steps.STANDARD_STREAM]
    if len(set(files)) < len(files):
        parser.error("two inputs would be written to one file: give -o a folder, or rename one")
    for path in set(files) & destinations.keys():
        parser.error(f"the output would overwrite the input '{path}'")
    rules: list[str] = []

    def compile_one(path: str) -> None:
        emit, destination = arguments.emit, destinations[path]
        output = translate(path, keywords, emit if emit in _TEXTS else "spirv")
        steps.deliver(
            destination, output.text if emit in _TEXTS else _spell(output.spirv, emit, path)
        )
        if arguments.depfile:
            rules.append(formats.depfile(formats.escape_for_make(destination), output.dependencies))

    status = steps.for_each(destinations, compile_one, "native")
    if rules:
        steps.deliver(arguments.depfile, "".join(rules))
    return status


def _destination(path: str, arguments: Namespace) -> str:
    output: str | None = arguments.output
    extension = _EXTENSIONS.get(arguments.emit)
    if output is None:
        is_printed = extension is None or path == steps.STANDARD_STREAM
        return steps.STANDARD_STREAM if is_printed else f"{path}{extension}"
    if os.path.isdir(output):
        return os.path.join(output, os.path.basename(path) + (extension or f".{arguments.emit}"))
    return output


def _spell(spirv: bytes, emit: str, path: str) -> str | bytes:
    if emit == "asm":
        return formats.assembly(spirv)
    if emit == "c-header":
        name = re.sub(r"[^A-Za-z0-9]", "_", os.path.basename(path))
        prefix = "" if name[:1].isalpha() else "v"
        return formats.word_header(spirv, f"{prefix}{name}_spv", "static const")
    return spirv
