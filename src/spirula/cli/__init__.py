"""The command lines. Each command is a module with `run(arguments) -> int`, imported on use."""

import os
import sys
from collections.abc import Callable, Sequence

from spirula.cli import console
from spirula.source.diagnostics import CompileError

_COMMANDS = {
    "compile": ("compile", "compile GLSL, HLSL or WGSL to SPIR-V"),
    "build": ("build", "build every shader and permutation of a project"),
    "reflect": ("reflect", "describe a shader's resources and interface"),
    "check": ("check", "check that the stages of a pipeline agree"),
    "dis": ("dis", "disassemble a SPIR-V module"),
    "glslang": ("dropins.glslang", "take glslang's command line"),
    "glslc": ("dropins.glslc", "take glslc's command line"),
    "dxc": ("dropins.dxc", "take DXC's command line"),
    "tint": ("dropins.tint", "take Tint's command line"),
}
_INTERRUPTED = 130
_runners: dict[str, Callable[[list[str]], int]] = {}


def main(argv: Sequence[str] | None = None) -> int:
    """Run one command. Returns 0, 1 for a failure, or 2 for a faulty native command line."""
    command, *arguments = (sys.argv[1:] if argv is None else argv) or [""]
    is_drop_in = command in console.DROP_INS
    try:
        return _dispatch(command, arguments)
    except CompileError as error:
        console.report(error.diagnostics, command if is_drop_in else "native")
    except console.UsageError as error:
        console.complain(command if command in _COMMANDS else "", str(error))
        return 1 if is_drop_in else 2
    except console.FinishedError:
        return 0
    except BrokenPipeError:
        # The reader left, as `head` does. Keep Python's last flush from failing too.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except OSError as error:
        console.complain(command, str(error))
    except KeyboardInterrupt:
        return _INTERRUPTED
    except Exception as error:
        console.complain(command, f"internal error, please report it with this command: {error!r}")
    return 1


def _dispatch(command: str, arguments: list[str]) -> int:
    if command in _COMMANDS:
        if command not in _runners:
            module = __import__(f"spirula.cli.{_COMMANDS[command][0]}", fromlist=["run"])
            _runners[command] = module.run
        return _runners[command](arguments)
    if command in ("-V", "--version"):
        console.finish(console.version_line())
    if command in ("-h", "--help", "help"):
        console.finish(_usage())
    if not command:
        raise console.UsageError(f"no command given\n{_usage()}")
    from spirula.source.spelling import suggestion

    raise console.UsageError(f"unknown command '{command}'{suggestion(command, _COMMANDS)}")


def _usage() -> str:
    rows = [f"  {name:9} {summary}" for name, (_, summary) in _COMMANDS.items()]
    footer = "`spirula COMMAND --help` tells more; `spirula --version` names this build."
    return "\n".join(["usage: spirula COMMAND [ARGUMENTS]", "", *rows, "", footer])
