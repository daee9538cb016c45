"""Compiles a command's input. Commands that only read SPIR-V do not pay for importing this."""

from spirula.api import pipeline
from spirula.api.compiling import options_for
from spirula.cli import console
from spirula.cli.steps import read_input


def translate(path: str, keywords: dict[str, object], emit: str = "spirv") -> pipeline.Output:
    """Compile one input, and print its warnings."""
    source, path = read_input(path)
    try:
        options = options_for(source, path, keywords)
    except ValueError as error:
        raise console.UsageError(error) from None
    output = pipeline.run(source, path, options, emit)
    console.report(output.warnings, options.dialect)
    return output
