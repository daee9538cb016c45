"""Describe a shader's entry points and resources, with a map of each buffer's bytes."""

from spirula.api.checking import load
from spirula.cli import steps
from spirula.cli.arguments import Parser, add_compile_options, compile_keywords
from spirula.reflection.as_c import to_c_header
from spirula.reflection.as_json import to_json
from spirula.reflection.as_text import reflection_text


def run(argv: list[str]) -> int:
    parser = Parser("reflect", __doc__)
    parser.add_argument("file", metavar="FILE", help="a shader's source, or a SPIR-V module")
    parser.add_output()
    form = parser.add_mutually_exclusive_group()
    form.add_argument("--json", action="store_true", help="write JSON")
    form.add_argument("--c-header", action="store_true", help="write the buffers as C structs")
    add_compile_options(parser)
    arguments = parser.parse_args(argv)
    spell = to_json if arguments.json else to_c_header if arguments.c_header else reflection_text
    steps.deliver(
        arguments.output, spell(load(arguments.file, compile_keywords(arguments)).reflection)
    )
    return 0
