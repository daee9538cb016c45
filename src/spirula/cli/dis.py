"""Print a SPIR-V module as text that spirv-as reads back."""

from spirula.api.files import refusal
from spirula.cli import steps
from spirula.cli.arguments import Parser
from spirula.spirv.disassembler import disassemble
from spirula.spirv.reader import InvalidSpirvError


def run(argv: list[str]) -> int:
    parser = Parser("dis", __doc__)
    parser.add_argument("file", metavar="FILE", help="a SPIR-V module, or - to read one")
    parser.add_output()
    arguments = parser.parse_args(argv)
    spirv, path = steps.read_input(arguments.file)
    try:
        steps.deliver(arguments.output, disassemble(spirv))
    except InvalidSpirvError as error:
        raise refusal(path, str(error)) from None
    return 0
