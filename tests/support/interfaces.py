"""Every way in which a user gets a compute shader's file compiled, for tests that span them all."""

import contextlib
import io
import json
from pathlib import Path

import pytest

import spirula
from spirula.cli import main

_COMMANDS = {
    "compile": "compile -o out.spv",
    "reflect": "reflect",
    "check": "check",
    "build": "build --jobs 1 -o out",
    "drop-in": {
        "glsl": "glslc -fshader-stage=comp -o out.spv",
        "hlsl": "dxc -spirv -T cs_6_0 -Fo out.spv",
        "wgsl": "tint --format spirv -o out.spv",
    },
    "second drop-in": {
        "glsl": "glslang -V --quiet -S comp -o out.spv",
        "hlsl": "glslang -V -D -e main --amb --quiet -S comp -o out.spv",
        "wgsl": "tint --format spvasm",
    },
}
COMMAND_LINES = list(_COMMANDS)
INTERFACES = ["compile_file", "compile_many", *COMMAND_LINES]


class RefusedError(Exception):
    """Its text is what the user was told."""


def command_line(interface, path):
    """The arguments of `spirula`. They write into the working directory."""
    command = _COMMANDS[interface]
    if isinstance(command, dict):
        command = command[path.suffix[1:].lower()]
    if interface == "build":
        Path("spirula.toml").write_text(f"[[shader]]\nsource = {json.dumps(str(path))}")
        return command.split()
    return [*command.split(), str(path)]


def module_from(interface, path):
    """The module, or the text of a command that writes none."""
    if interface == "compile_file":
        try:
            return spirula.compile_file(path).spirv
        except spirula.CompileError as error:
            raise RefusedError(error) from None
    if interface == "compile_many":
        (result,) = spirula.compile_many(path)
        if result.spirv is None:
            raise RefusedError("\n".join(map(str, result.diagnostics)))
        return result.spirv
    printed, told = io.StringIO(), io.StringIO()
    with contextlib.redirect_stdout(printed), contextlib.redirect_stderr(told):
        status = main(command_line(interface, path))
    if status:
        assert status == 1
        raise RefusedError(told.getvalue())
    written = [*Path().glob("out.spv"), *Path().glob("out/**/*.spv")]
    return printed.getvalue() if not written else written[0].read_bytes()


def messages(interface, path):
    """What the user is told about a shader that must be refused."""
    with pytest.raises(RefusedError) as refusal:
        module_from(interface, path)
    return str(refusal.value)
