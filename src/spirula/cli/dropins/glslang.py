"""glslang's command line."""

from typing import Any

from spirula.api.files import refusal
from spirula.cli import console, formats, steps
from spirula.cli.console import UsageError
from spirula.cli.dropins import flags
from spirula.cli.dropins.flags import Action, Job, appends, choose, option, sets, setting
from spirula.cli.dropins.khronos import STAGE_NAMES, options_of_input, resource_set_binding, shifts
from spirula.cli.translating import translate
from spirula.options.stages import EXTENSION_OF_STAGE, GLSL, HLSL, language_of_path
from spirula.options.targets import SPIRV_VERSIONS, TARGET_ENVS

_TARGETS: dict[str, dict[str, object]] = {
    **{name: {"target_env": name} for name in TARGET_ENVS},
    **{f"spirv{version}": {"spirv_version": version} for version in SPIRV_VERSIONS},
}


def _target(job: Job, name: str) -> None:
    job.options.update(choose(_TARGETS, name))
    if not name.startswith("spirv"):
        job.settings["binary"] = ""


def _client(job: Job, name: str) -> None:
    job.settings["binary"] = choose({"vulkan100": ""}, name)


def _preamble(job: Job, text: str) -> None:
    job.options["preamble"] = job.options.get("preamble", "") + text + "\n"


def _read_stdin(job: Job) -> None:
    job.add_input(steps.STANDARD_STREAM)


def _binary_with(name: str) -> Action:
    """For a flag that implies `-V`."""
    return lambda job: job.settings.update({name: "", "binary": ""})


def _shift_flags(name: str, short: str) -> str:
    return f"--shift-{name}-binding ... | --shift-{name}-bindings ... | --{short} ..."


FLAGS = flags.FlagTable(
    "glslang",
    {
        "-V | -V100": setting("binary"),
        "--client CLIENT": _client,
        "--target-env ENV": _target,
        "-D": sets(language=HLSL),
        "-S STAGE": option("stage", lambda name: choose(STAGE_NAMES, name)),
        "-e NAME | --entry-point NAME": option("output_entry_point"),
        "--source-entrypoint NAME | --sep NAME": option("entry_point"),
        "--glsl-version VERSION": option("glsl_version"),
        "-D<MACRO> | --D MACRO | --define-macro MACRO": flags.define,
        "-U<NAME> | --U NAME | --undef-macro NAME": flags.undefine,
        "-I<DIR> | -I DIR": appends("include_dirs"),
        "-P<TEXT> | --P TEXT | --preamble-text TEXT": _preamble,
        "--stdin": _read_stdin,
        "-o FILE": setting("output"),
        "-x": setting("hexadecimal"),
        "--vn NAME | --variable-name NAME": setting("variable"),
        "--depfile FILE": setting("depfile"),
        "-E": setting("preprocess"),
        "-i": setting("tree"),
        "-H": _binary_with("assembly"),
        "--spirv-dis": setting("assembly"),
        "--quiet | -s": setting("quiet"),
        "-w | --suppress-warnings": sets(warnings="ignore"),
        "-O | -Os": sets(optimize=True),
        "-Od": sets(optimize=False),
        "-g": sets(debug="lines", debug_source=True),
        "-g0": sets(debug="none", debug_source=False),
        "-gV": sets(debug="full"),
        "-gVS": sets(debug="full", debug_source=True),
        "--amb | --auto-map-binding | --auto-map-bindings": sets(auto_bindings=True),
        "--aml | --auto-map-locations": sets(auto_locations=True),
        _shift_flags("sampler", "ssb"): shifts("s"),
        _shift_flags("texture", "stb"): shifts("t"),
        _shift_flags("image", "sib"): shifts("image"),
        _shift_flags("ubo", "sub"): shifts("b"),
        _shift_flags("cbuffer", "scb"): shifts("b"),
        _shift_flags("ssbo", "sbb"): shifts("ssbo"),
        _shift_flags("uav", "suavb"): shifts("u"),
        _shift_flags("combined-sampler", "scsb"): shifts("combined"),
        _shift_flags("as", "sab"): shifts("acceleration"),
        "--rsb ... | --resource-set-binding ...": resource_set_binding,
        "--resource-set-bindings ...": resource_set_binding,
        "--fua | --flatten-uniform-array | --flatten-uniform-arrays": sets(
            flatten_resource_arrays=True
        ),
        "--hlsl-iomap | --hlsl-iomapper | --hlsl-iomapping": sets(hlsl_iomap=True),
        "--hlsl-offsets": sets(hlsl_offsets=True),
        "--hlsl-enable-16bit-types": sets(enable_16bit_types=True),
        "--hlsl-dx-position-w": sets(dx_position_w=True),
        "-fhlsl_functionality1": sets(reflect_decorations=True),
        "--iy | --invert-y": sets(invert_y=True),
        "--ku | --keep-uncalled": sets(keep_uncalled=True),
        "--nsf | --no-storage-format": sets(storage_formats=False),
        "--nan-clamp": sets(nan_clamp=True),
        "--discard-is-terminate": sets(discard_terminates=True),
        "-C | -l | -t | --spirv-val | --relax-set-binding-limits": flags.ignored,
        "--absolute-path | --enhanced-msgs | --error-column": flags.ignored,
        "-v | --version | -dumpversion | -dumpfullversion": flags.show_version,
        "-h": flags.ask_for_help,
    },
)


def run(arguments: list[str]) -> int:
    job = Job(arguments, dialect="glslang", target_env="vulkan1.0")
    FLAGS.read(job)
    if not job.inputs:
        raise UsageError("no input file")
    if "output" in job.settings and "binary" not in job.settings:
        raise UsageError("-o needs a binary option, such as -V")
    inputs = [(path, _options(job, path)) for path in job.inputs]
    if "binary" in job.settings:
        outputs = {_output_path(job, options) for _, options in inputs}
        if len(outputs) < len(inputs):
            raise UsageError("linking several files into one module is not supported")
    rules: list[str] = []
    status = steps.for_each(inputs, lambda item: _process(job, *item, rules), "glslang")
    if rules:
        steps.deliver(job.settings["depfile"], "".join(rules))
    return status


def _options(job: Job, path: str) -> dict[str, Any]:
    options = options_of_input(job, path)
    if options["stage"] is None:
        raise refusal(path, "cannot tell the stage from the file's name: give it with -S")
    options.setdefault("language", HLSL if language_of_path(path) == HLSL else GLSL)
    if "entry_point" not in options:
        # Alone, -e names HLSL's function, and does nothing to GLSL.
        name = options.pop("output_entry_point", None)
        options["entry_point"] = name if options["language"] == HLSL else None
    return options


def _output_path(job: Job, options: dict[str, Any]) -> str:
    return job.settings.get("output") or f"{EXTENSION_OF_STAGE[options['stage']]}.spv"


def _process(job: Job, path: str, options: dict[str, Any], rules: list[str]) -> None:
    settings = job.settings
    if "preprocess" in settings:
        console.show(translate(path, options, "preprocessed").text)
        return
    if "quiet" not in settings:
        console.mention("stdin" if path == steps.STANDARD_STREAM else path)
    if "tree" in settings:
        console.show(translate(path, options | {"warnings": "ignore"}, "ast").text)
    if "binary" not in settings:
        translate(path, options, "none")
        return
    output = translate(path, options)
    destination = _output_path(job, options)
    steps.deliver(destination, _spell(output.spirv, settings))
    if "assembly" in settings:
        console.show(formats.assembly(output.spirv))
    if "depfile" in settings:
        rules.append(formats.depfile(formats.escape_for_make(destination), output.dependencies))


def _spell(spirv: bytes, settings: dict[str, str]) -> str | bytes:
    if "variable" in settings:
        return formats.word_header(spirv, settings["variable"])
    if "hexadecimal" in settings:
        return f"{formats.BANNER}{formats.word_list(spirv)}\n"
    return spirv
