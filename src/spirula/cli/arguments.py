"""What the native commands share: an argument parser that never exits, and the compile options."""

import argparse
from typing import Any, NoReturn

from spirula.cli import console
from spirula.cli.steps import split_define, split_override, whole_number
from spirula.options.record import Options
from spirula.options.stages import LANGUAGES, STAGES
from spirula.options.targets import TARGET_ENVS
from spirula.options.values import READERS


class Parser(argparse.ArgumentParser):
    def __init__(self, command: str, description: str | None) -> None:
        super().__init__(
            prog=f"spirula {command}",
            description=description,
            allow_abbrev=False,
            # Asking the terminal for its width imports shutil, even when no help is printed.
            formatter_class=lambda prog: argparse.HelpFormatter(prog, 32, width=100),
        )

    def add_output(self) -> None:
        self.add_argument("-o", dest="output", metavar="OUT", default="-", help="default: print it")

    def error(self, message: str) -> NoReturn:
        raise console.UsageError(f"{message} (see `{self.prog} --help`)")

    def print_help(self, file: object = None) -> None:
        console.show(self.format_help())

    def exit(self, status: int = 0, message: str | None = None) -> NoReturn:
        raise console.FinishedError


def _split_shift(text: str) -> tuple[str, int]:
    resource_class, _, shift = text.partition("=")
    return resource_class, whole_number(shift)


def _split_option(text: str) -> tuple[str, object]:
    """The value is written as in spirula.toml, where a plain word needs no quotes."""
    import tomllib

    name, value = split_define(text if "=" in text else f"{text}=true")
    try:
        return name.replace("-", "_"), tomllib.loads(f"value = {value}")["value"]
    except tomllib.TOMLDecodeError:
        return name.replace("-", "_"), value


def _pairs(reader: object, metavar: str) -> dict[str, Any]:
    return {"action": "append", "type": reader, "metavar": metavar}


def _sets(value: object) -> dict[str, Any]:
    return {"action": "store_const", "const": value}


# The flags, the keyword that they fill, how, and their help.
_FLAGS: list[tuple[str, str, dict[str, Any], str]] = [
    ("-x --language", "language", {"choices": LANGUAGES}, "default: from the file"),
    ("--stage", "stage", {"choices": STAGES, "metavar": "STAGE"}, "one of %(choices)s"),
    ("-e --entry-point", "entry_point", {"metavar": "NAME"}, "the function to compile"),
    ("-D", "defines", _pairs(split_define, "NAME[=VALUE]"), "define a macro"),
    ("-U", "undefines", _pairs(str, "NAME"), "undefine a macro"),
    ("-I", "include_dirs", _pairs(str, "DIR"), "look for included files here too"),
    ("--target-env", "target_env", {"choices": TARGET_ENVS, "metavar": "ENV"}, "%(choices)s"),
    ("-O --optimize", "optimize", _sets(True), "optimize"),
    ("-g", "debug", _sets("lines"), "embed the source and its line numbers"),
    ("-gV", "debug", _sets("full"), "embed functions, scopes and variables too, for RenderDoc"),
    ("-g0", "debug", _sets("none"), "leave out even the names"),
    ("-w", "warnings", _sets("ignore"), "print no warnings"),
    ("-Werror", "warnings", _sets("error"), "treat warnings as errors"),
    ("--auto-bindings", "auto_bindings", _sets(True), "number resources that have no binding"),
    ("--auto-locations", "auto_locations", _sets(True), "number inputs and outputs likewise"),
    ("--binding-shift", "binding_shifts", _pairs(_split_shift, "CLASS=N"), "such as t=100"),
    ("--layout", "layout", {"choices": ["gl", "dx", "scalar"]}, "HLSL's buffer layout"),
    ("--hlsl-version", "hlsl_version", {"type": int, "metavar": "YEAR"}, "default: 2021"),
    ("--enable-16bit-types", "enable_16bit_types", _sets(True), "HLSL's half is 16 bits wide"),
    ("--override", "overrides", _pairs(split_override, "NAME=VALUE"), "fix a WGSL override"),
    ("--set", "others", _pairs(_split_option, "OPTION[=VALUE]"), "any keyword of the Python API"),
]
_MAPPINGS = ("defines", "binding_shifts", "overrides")


def add_compile_options(parser: Parser) -> None:
    group = parser.add_argument_group("compile options")
    for flags, keyword, settings, summary in _FLAGS:
        group.add_argument(*flags.split(), dest=keyword, help=summary, **settings)


def compile_keywords(arguments: argparse.Namespace) -> dict[str, object]:
    """The keywords for `Options` that the parsed flags stand for."""
    keywords: dict[str, object] = {
        name: dict(value) if name in _MAPPINGS else value
        for name, value in vars(arguments).items()
        if name in READERS and value is not None
    }
    if keywords.get("debug") in ("lines", "full"):
        keywords["debug_source"] = True
    keywords.update(arguments.others or ())
    try:
        Options(keywords)
    except (TypeError, ValueError) as error:
        raise console.UsageError(error) from None
    return keywords
