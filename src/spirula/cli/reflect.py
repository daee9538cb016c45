"""Describe a shader's entry points and resources, with a map of each buffer's bytes."""

from argparse import Namespace

from spirula.api.checking import load
from spirula.cli import steps
from spirula.cli.arguments import Parser, add_compile_options, compile_keywords
from spirula.reflection.as_text import reflection_text
from spirula.reflection.model import Reflection


def run(argv: list[str]) -> int:
    parser = Parser("reflect", __doc__)
    parser.add_argument("file", metavar="FILE", help="a shader's source, or a SPIR-V module")
    parser.add_output()
    form = parser.add_mutually_exclusive_group()
    form.add_argument("--json", action="store_true", help="write JSON")
    form.add_argument("--c-header", action="store_true", help="write the buffers as C structs")
    add_compile_options(parser)
    arguments = parser.parse_args(argv)
    reflection = load(arguments.file, compile_keywords(arguments)).reflection
    steps.deliver(arguments.output, _spell(reflection, arguments))
    return 0


def _spell(reflection: Reflection, arguments: Namespace) -> str:
    """Only the form that is asked for is imported."""
    if arguments.json:
        from spirula.reflection.as_json import to_json

        return to_json(reflection)
    if arguments.c_header:
        from spirula.reflection.as_c import to_c_header

        return to_c_header(reflection)
    return reflection_text(reflection)
