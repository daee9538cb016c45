"""Check that the stages of one pipeline agree, and print the layout that they need together."""

from spirula.api.checking import check
from spirula.cli import console
from spirula.cli.arguments import Parser, add_compile_options, compile_keywords
from spirula.reflection.as_text import layout_text


def run(argv: list[str]) -> int:
    parser = Parser("check", __doc__)
    parser.add_argument("files", nargs="+", metavar="FILE", help="sources and SPIR-V modules")
    add_compile_options(parser)
    arguments = parser.parse_intermixed_args(argv)
    console.show(layout_text(check(arguments.files, **compile_keywords(arguments))))
    return 0
