"""glslc's command line."""

import os
from collections.abc import Callable

from spirula.cli import formats, steps
from spirula.cli.console import UsageError
from spirula.cli.dropins import flags
from spirula.cli.dropins.flags import Job, appends, choose, option, selects, sets, setting
from spirula.cli.dropins.khronos import STAGE_NAMES, options_of_input, resource_set_binding, shifts
from spirula.cli.translating import translate
from spirula.options.stages import GLSL, HLSL, STAGE_OF_EXTENSION, language_of_path
from spirula.options.targets import SPIRV_VERSIONS, TARGET_ENVS

_TARGETS = {"vulkan": {"target_env": "vulkan1.0"}} | {
    name: {"target_env": name} for name in TARGET_ENVS
}
_FORMATS: dict[str, Callable[[bytes], str | bytes]] = {
    "bin": lambda spirv: spirv,
    "c": lambda spirv: f"{{{formats.word_list(spirv, 4, '')}}}\n",
    "num": lambda spirv: f"{formats.word_list(spirv, 4, '')}\n",
}
# These options hold for the files that follow their flag.
_POSITIONAL = ("language", "stage", "entry_point")


class _Job(Job):
    def __init__(self, arguments: list[str]) -> None:
        super().__init__(arguments, dialect="glslc", target_env="vulkan1.0")
        self.own_options: dict[str, dict[str, object]] = {}

    def add_input(self, path: str) -> None:
        super().add_input(path)
        self.own_options[path] = {name: self.options.get(name) for name in _POSITIONAL}


def _fail_on_warnings(job: Job) -> None:
    job.options.setdefault("warnings", "error")  # -w wins, wherever it stands.


def _format(job: Job, name: str) -> None:
    choose(_FORMATS, name)
    job.settings["format"] = name


FLAGS = flags.FlagTable(
    "glslc",
    {
        "-x LANGUAGE | -x<LANGUAGE>": selects({name: {"language": name} for name in (GLSL, HLSL)}),
        "-fshader-stage=<STAGE>": option("stage", lambda name: choose(STAGE_NAMES, name)),
        "-fentry-point=<NAME>": option("entry_point"),
        "-std=<VERSION>": option("glsl_version"),
        "--target-env=<ENV>": selects(_TARGETS),
        "--target-spv=<VERSION>": selects(
            {f"spv{v}": {"spirv_version": v} for v in SPIRV_VERSIONS}
        ),
        "-D<MACRO> | -D MACRO": flags.define,
        "-I<DIR> | -I DIR": appends("include_dirs"),
        "-o<FILE> | -o FILE": setting("output"),
        "-c": setting("separate"),
        "-S": setting("assembly"),
        "-E": setting("preprocess"),
        "-mfmt=<FORMAT>": _format,
        "-M | -MM": setting("only_dependencies"),
        "-MD": setting("dependencies"),
        "-MF FILE": setting("depfile"),
        "-MT TARGET": setting("target"),
        "-O | -Os": sets(optimize=True),
        "-O0": sets(optimize=False),
        "-g": sets(debug="lines", debug_source=True),
        "-w": sets(warnings="ignore"),
        "-Werror": _fail_on_warnings,
        "-fauto-bind-uniforms": sets(auto_bindings=True),
        "-fauto-map-locations": sets(auto_locations=True),
        "-fpreserve-bindings": sets(preserve_bindings=True),
        "-fsampler-binding-base ...": shifts("s"),
        "-ftexture-binding-base ...": shifts("t"),
        "-fimage-binding-base ...": shifts("image"),
        "-fubo-binding-base ... | -fcbuffer-binding-base ...": shifts("b"),
        "-fssbo-binding-base ...": shifts("ssbo"),
        "-fuav-binding-base ...": shifts("u"),
        "-fresource-set-binding ...": resource_set_binding,
        "-fhlsl-iomap": sets(hlsl_iomap=True),
        "-fhlsl-offsets": sets(hlsl_offsets=True),
        "-fhlsl-16bit-types": sets(enable_16bit_types=True),
        "-fhlsl_functionality1 | -fhlsl-functionality1": sets(reflect_decorations=True),
        "-finvert-y": sets(invert_y=True),
        "-fnan-clamp": sets(nan_clamp=True),
        "--version": flags.show_version,
        "-h": flags.ask_for_help,
    },
)


def run(arguments: list[str]) -> int:
    job = _Job(arguments)
    FLAGS.read(job)
    settings = job.settings.keys()
    if not job.inputs:
        raise UsageError("no input file")
    if len(job.inputs) > 1:
        if not settings & {"separate", "assembly", "preprocess", "only_dependencies"}:
            raise UsageError("linking several files is not supported: compile them with -c")
        if settings & {"output", "depfile", "target"}:
            raise UsageError("-o, -MF and -MT take one input file only")
    if "format" in settings and settings & {"assembly", "preprocess", "only_dependencies"}:
        raise UsageError("-mfmt is for binary output only")
    if job.options.get("optimize"):
        job.options.setdefault("debug", "none")
    return steps.for_each(job.inputs, lambda path: _process(job, path), "glslc")


def _process(job: _Job, path: str) -> None:
    settings = job.settings
    options = options_of_input(job, path, **_positional_options(job, path))
    printed = settings.get("output", steps.STANDARD_STREAM)
    if "only_dependencies" in settings:
        output = translate(path, options | {"warnings": "ignore"}, "preprocessed")
        rule = _rule(job, _file_name(path, ".spv"), output.dependencies)
        steps.deliver(settings.get("depfile", printed), rule)
        return
    if "preprocess" in settings:
        steps.deliver(printed, translate(path, options, "preprocessed").text)
        return
    output = translate(path, options)
    spelled: str | bytes
    if "assembly" in settings:
        spelled, name = formats.assembly(output.spirv), _file_name(path, ".spvasm")
    else:
        spelled = _FORMATS[settings.get("format", "bin")](output.spirv)
        name = _file_name(path, ".spv") if "separate" in settings else "a.spv"
    destination = settings.get("output", name)
    steps.deliver(destination, spelled)
    if "dependencies" in settings:
        rule = _rule(job, destination, output.dependencies)
        steps.deliver(settings.get("depfile", f"{destination}.d"), rule)


def _positional_options(job: _Job, path: str) -> dict[str, object]:
    options = job.own_options[path]
    if len(job.inputs) == 1:  # A flag after the only file can be meant for no other.
        options = {name: value or job.options.get(name) for name, value in options.items()}
    language = options["language"] or (HLSL if language_of_path(path) == HLSL else GLSL)
    entry_point = options["entry_point"] if language == HLSL else None
    return options | {"language": language, "entry_point": entry_point}


def _file_name(path: str, extension: str) -> str:
    """`a/light.frag` gives `light.frag.spv`, and `a/light.glsl` gives `light.spv`."""
    name = os.path.basename(path)
    stem, old_extension = os.path.splitext(name)
    return (name if old_extension[1:] in STAGE_OF_EXTENSION else stem) + extension


def _rule(job: Job, output: str, dependencies: list[str]) -> str:
    target = job.settings.get("target") or formats.escape_for_make(output)
    return formats.depfile(target, dependencies)
