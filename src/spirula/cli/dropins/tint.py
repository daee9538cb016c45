"""Tint's command line."""

import os

from spirula.cli import console, formats, steps
from spirula.cli.dropins import flags
from spirula.cli.dropins.flags import Action, Job, choose, option, selects, sets, setting
from spirula.cli.translating import translate
from spirula.options.stages import WGSL

_FORMATS = dict.fromkeys(["spirv", "spvasm", "none"])
# The format that an output's extension asks for, the ones that are refused too.
_FORMAT_OF_EXTENSION = {
    ".spv": "spirv",
    ".wgsl": "wgsl",
    ".metal": "msl",
    ".hlsl": "hlsl",
    ".glsl": "glsl",
}
_SPIRV_VERSIONS = {
    "1.3": {"target_env": "vulkan1.1"},
    "1.4": {"target_env": "vulkan1.1spv1.4"},
    "1.5": {"target_env": "vulkan1.2"},
    "1.6": {"target_env": "vulkan1.3"},
}
_BOOLEANS = {"true": True, "1": True, "false": False, "0": False}


def _overrides(job: Job, text: str) -> None:
    job.options.setdefault("overrides", {}).update(map(steps.split_override, text.split(",")))


def _disables(name: str) -> Action:
    def read(job: Job, value: str = "") -> None:
        follows = not value and job.pending and job.pending[0] in _BOOLEANS
        word = job.pending.popleft() if follows else value or "true"
        job.options[name] = not choose(_BOOLEANS, word)

    return read


def _valued(flag: str, value: str) -> str:
    return f"{flag} {value} | {flag}=<{value}>"


FLAGS = flags.FlagTable(
    "tint",
    {
        _valued("--format", "FORMAT"): setting("format"),
        _valued("--input-format", "FORMAT"): selects({WGSL: {}}),
        "-o FILE | " + _valued("--output-name", "FILE"): setting("output"),
        "-ep NAME | " + _valued("--entry-point", "NAME"): option("entry_point"),
        _valued("--overrides", "NAME=VALUE,..."): _overrides,
        _valued("--spirv-version", "VERSION"): selects(_SPIRV_VERSIONS),
        "--disable-robustness | --disable-robustness=<BOOL>": _disables("robustness"),
        "--disable-workgroup-init | --disable-workgroup-init=<BOOL>": _disables(
            "zero_workgroup_memory"
        ),
        "--parse-only": setting("parse_only"),
        "--dump-ir | --emit-ir": setting("ir"),
        "-O": sets(optimize=True),
        "--validate | --validate=<BOOL> | -v | --verbose": flags.ignored,
        "--version": flags.show_version,
        "-h": flags.ask_for_help,
    },
)


def run(arguments: list[str]) -> int:
    job = Job(arguments, dialect="tint", language=WGSL)
    FLAGS.read(job)
    path, settings = job.only_input(), job.settings
    destination = settings.get("output", steps.STANDARD_STREAM)
    extension = os.path.splitext(destination)[1].lower()
    wanted = settings.get("format") or _FORMAT_OF_EXTENSION.get(extension, "spvasm")
    choose(_FORMATS, wanted)
    if "ir" in settings:
        console.show(translate(path, job.options, "ir").text)
    elif wanted == "none" or "parse_only" in settings:
        translate(path, job.options, "none")
    else:
        spirv = translate(path, job.options).spirv
        steps.deliver(destination, spirv if wanted == "spirv" else formats.assembly(spirv))
    return 0
