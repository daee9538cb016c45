"""DXC's command line."""

import os
from collections.abc import Iterator
from functools import partial

from spirula.api.files import read_file
from spirula.api.pipeline import Output
from spirula.cli import console, formats, steps
from spirula.cli.console import UsageError
from spirula.cli.dropins import flags
from spirula.cli.dropins.flags import Job, appends, choose, option, selects, sets, setting
from spirula.cli.steps import whole_number
from spirula.cli.translating import translate
from spirula.options import stages
from spirula.options.targets import TARGET_ENVS
from spirula.source.diagnostics import CompileError, Diagnostic
from spirula.source.files import normalize

_TARGETS = {name.replace("spv", "spirv"): {"target_env": name} for name in TARGET_ENVS}
# Each category of `-fspv-debug`: the level that it needs, and whether it embeds the source.
_DEBUG_CATEGORIES = {
    "file": ("lines", False),
    "line": ("lines", True),
    "source": ("lines", True),
    "tool": ("names", False),
    "rich": ("full", False),
    "rich-with-source": ("full", True),
    "vulkan": ("full", False),
    "vulkan-with-source": ("full", True),
}
_DEBUG_LEVELS = ["names", "lines", "full"]
_OLDEST_MODEL = 60


def _profile(job: Job, profile: str) -> None:
    kind, _, version = profile.partition("_")
    job.options["stage"] = choose(stages.STAGE_OF_PROFILE, kind) or None
    model = whole_number(version.replace("_", "").replace("x", "9"))
    job.options["shader_model"] = max(model, _OLDEST_MODEL)


def _debug(job: Job, category: str = "line") -> None:
    """Categories add up."""
    level, with_source = choose(_DEBUG_CATEGORIES, category)
    options = job.options
    options["debug"] = max(level, options.get("debug", "names"), key=_DEBUG_LEVELS.index)
    options["debug_source"] = with_source or options.get("debug_source", False)


def _shift(resource_class: str, job: Job, shift: str, space: str) -> None:
    set_ = space if space == "all" else whole_number(space)
    flags.add_shift(job.options, resource_class, set_, whole_number(shift))


def _bind_register(job: Job, register: str, space: str, binding: str, set_: str) -> None:
    bindings = job.options.setdefault("register_bindings", {})
    bindings[f"{register},space{whole_number(space)}"] = whole_number(set_), whole_number(binding)


def _bind(option: str, job: Job, binding: str, set_: str) -> None:
    job.options[option] = whole_number(set_), whole_number(binding)


def _either(flag: str, value: str) -> str:
    """The spellings of a flag whose value may be joined to it."""
    return f"{flag} {value} | {flag}<{value}>"


class _FlagTable(flags.FlagTable):
    def respell(self, argument: str) -> str:
        """`/Fo` is `-Fo`, but a path stays a path."""
        if argument.startswith("/") and self.knows(flag := "-" + argument[1:]):
            return argument if os.path.exists(argument) else flag
        return argument


FLAGS = _FlagTable(
    "dxc",
    {
        "-spirv": setting("spirv"),
        _either("-T", "PROFILE"): _profile,
        _either("-E", "NAME"): option("entry_point"),
        "-HV YEAR": option("hlsl_version", whole_number),
        _either("-D", "MACRO"): flags.define,
        _either("-I", "DIR"): appends("include_dirs"),
        _either("-Fo", "FILE"): setting("object"),
        _either("-Fh", "FILE"): setting("header"),
        _either("-Vn", "NAME"): setting("variable"),
        _either("-Fc", "FILE"): setting("listing"),
        _either("-Fe", "FILE"): setting("errors"),
        "-P": setting("preprocess"),
        _either("-Fi", "FILE"): setting("preprocessed"),
        "-M": setting("depfile", steps.STANDARD_STREAM),
        "-MD": setting("dependencies"),
        _either("-MF", "FILE"): setting("depfile"),
        "-O | -O1 | -O2 | -O3": sets(optimize=True),
        "-O0 | -Od": sets(optimize=False),
        "-Zi": _debug,
        "-fspv-debug=<CATEGORY>": _debug,
        "-Qstrip_debug": setting("strip"),
        "-WX | -Werror": sets(warnings="error"),
        "-no-warnings | -w": sets(warnings="ignore"),
        "-Wno-<NAME>": appends("disabled_warnings"),
        "-enable-16bit-types": sets(enable_16bit_types=True),
        "-Zpr": sets(row_major=True),
        "-Zpc": sets(row_major=False),
        "-ffinite-math-only": sets(finite_math=True),
        "-fno-finite-math-only": sets(finite_math=False),
        "-auto-binding-space SPACE": option("default_set", whole_number),
        **{f"-fvk-{letter}-shift SHIFT SPACE": partial(_shift, letter) for letter in "btsu"},
        "-fvk-auto-shift-bindings": sets(auto_shift_bindings=True),
        "-fvk-bind-register REGISTER SPACE BINDING SET": _bind_register,
        "-vkbr REGISTER SPACE BINDING SET": _bind_register,
        "-fvk-bind-globals BINDING SET": partial(_bind, "globals_binding"),
        **{
            f"-fvk-bind-{heap}-heap BINDING SET": partial(_bind, f"{heap}_heap_binding")
            for heap in ("resource", "sampler", "counter")
        },
        **{f"-fvk-use-{rule}-layout": sets(layout=rule) for rule in ("gl", "dx", "scalar")},
        "-fvk-invert-y": sets(invert_y=True),
        "-fvk-use-dx-position-w": sets(dx_position_w=True),
        "-fvk-support-nonzero-base-instance": sets(nonzero_base_instance=True),
        "-fvk-support-nonzero-base-vertex": sets(nonzero_base_vertex=True),
        "-fvk-stage-io-order=<ORDER>": option(
            "stage_io_order", partial(choose, {"alpha": "alphabetical", "decl": "declaration"})
        ),
        "-fspv-target-env=<ENV>": selects(_TARGETS),
        "-fspv-extension=<NAME>": appends("allowed_extensions"),
        "-fspv-entrypoint-name=<NAME>": option("output_entry_point"),
        "-fspv-reflect": sets(reflect_decorations=True),
        "-fspv-flatten-resource-arrays": sets(flatten_resource_arrays=True),
        "-fspv-preserve-bindings": sets(preserve_bindings=True),
        "-fspv-preserve-interface": sets(preserve_interface=True),
        "-fspv-use-legacy-buffer-matrix-order": sets(legacy_buffer_matrix_order=True),
        "-fspv-enable-maximal-reconvergence": sets(maximal_reconvergence=True),
        # Spirula's modules never need these two repairs.
        "-fspv-reduce-load-size | -fspv-fix-func-call-arguments": flags.ignored,
        # These concern DXIL, its container, or the look of messages.
        "-pack-prefix-stable | -Ges | -Gfa | -Gfp | -Vd": flags.ignored,
        "-all-resources-bound | -all_resources_bound | -res-may-alias | -Zss | -Zsb": flags.ignored,
        "-Qembed_debug | -Qstrip_reflect | -Qstrip_priv | -Qstrip_rootsignature": flags.ignored,
        "-nologo | -W<NAME> | -Cc | -Ni | -No | -Lx | -Qunused-arguments": flags.ignored,
        "--version": flags.show_version,
        "-help | -?": flags.ask_for_help,
    },
)


def run(arguments: list[str]) -> int:
    job = Job(
        _with_response_files(arguments),
        dialect="dxc",
        language=stages.HLSL,
        target_env="vulkan1.0",
        optimize=True,
    )
    FLAGS.read(job)
    try:
        warnings = _preprocess(job) if "preprocess" in job.settings else _compile(job)
    except CompileError as error:
        _log(job, error.diagnostics)
        raise
    _log(job, warnings)
    return 0


def _with_response_files(arguments: list[str]) -> Iterator[str]:
    for argument in arguments:
        if not argument.startswith("@"):
            yield argument
            continue
        import shlex

        words = shlex.shlex(normalize(read_file(argument[1:])).decode(), posix=True)
        words.whitespace_split = True
        words.escape = words.commenters = ""  # Backslashes separate Windows's folders.
        try:
            yield from words
        except ValueError as error:
            raise UsageError(f"{argument}: {error}") from None


def _preprocess(job: Job) -> list[Diagnostic]:
    destination = job.settings.get("preprocessed")
    if destination is None and len(job.inputs) == 2:  # FXC's form: `-P OUT FILE`.
        destination = job.inputs.pop(0)
    path = job.only_input()
    output = translate(path, job.options, "preprocessed")
    steps.deliver(destination or os.path.splitext(path)[0] + ".i", output.text)
    return output.warnings


def _compile(job: Job) -> list[Diagnostic]:
    path, options, settings = job.only_input(), job.options, job.settings
    if "spirv" not in settings:
        raise UsageError("Spirula writes SPIR-V and no DXIL: add -spirv")
    if "stage" not in options:
        raise UsageError("no target profile: give one with -T, such as -T ps_6_0")
    is_library = options["stage"] is None
    options["entry_point"] = None if is_library else options.get("entry_point", "main")
    if "strip" in settings:
        options.update(debug="none", debug_source=False)
    output = translate(path, options)
    _deliver(job, path, output)
    return output.warnings


def _deliver(job: Job, path: str, output: Output) -> None:
    settings = job.settings
    if "header" in settings:
        name = settings.get("variable") or f"g_{job.options['entry_point'] or 'main'}"
        steps.deliver(settings["header"], formats.byte_header(output.spirv, name))
    if "object" in settings:
        steps.deliver(settings["object"], output.spirv)
    if "listing" in settings:
        steps.deliver(settings["listing"], formats.assembly(output.spirv))
    if "dependencies" in settings:
        settings.setdefault("depfile", os.path.splitext(path)[0] + ".d")
    if "depfile" in settings:
        target = formats.escape_for_make(settings.get("object") or settings.get("header") or path)
        steps.deliver(settings["depfile"], formats.depfile(target, output.dependencies))
    if not settings.keys() & {"header", "object", "listing", "depfile"}:
        console.show(formats.assembly(output.spirv))


def _log(job: Job, messages: list[Diagnostic]) -> None:
    if "errors" in job.settings:
        text = "".join(message.render("dxc") + "\n" for message in messages)
        steps.deliver(job.settings["errors"], text)
