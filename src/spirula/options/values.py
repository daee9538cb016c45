"""The values that each option takes, and their normal forms."""

import os
from collections.abc import Callable, Mapping
from typing import Final, TypeAlias

from spirula.options.stages import LANGUAGES, STAGES
from spirula.options.targets import SPIRV_VERSIONS, TARGET_ENVS
from spirula.source.spelling import suggestion

# HLSL's register classes (uniform buffer, texture, sampler, UAV), then what only GLSL tells apart.
RESOURCE_CLASSES: Final = ["b", "t", "s", "u", "image", "ssbo", "combined", "acceleration"]
ALL_SETS: Final = -1

_Reader: TypeAlias = Callable[[object], object]


class _UnfitError(Exception):
    """Holds what was expected, and the value found."""


def normalise(name: str, value: object) -> object:
    """The normal form of `value`, given for the option `name`."""
    reader = READERS.get(name)
    if reader is None:
        raise TypeError(f"unknown option '{name}'{suggestion(name, READERS)}")
    try:
        return reader(value)
    except _UnfitError as unfit:
        expected, found = unfit.args
        raise ValueError(f"{name}: expected {expected}, found {found!r}") from None


def _flag(value: object) -> bool:
    if not isinstance(value, bool):
        raise _UnfitError("true or false", value)
    return value


def _text(value: object) -> str:
    if not isinstance(value, str):
        raise _UnfitError("a string", value)
    return value


def _number(value: object) -> int:
    if isinstance(value, bool) or not isinstance(value, int) or not 0 <= value < 1 << 32:
        raise _UnfitError("a whole number from 0 to 4294967295", value)
    return value


def _path(value: object) -> str:
    if isinstance(value, str):
        return value
    if not isinstance(value, os.PathLike):
        raise _UnfitError("a path", value)
    return os.fsdecode(value)


def _function(value: object) -> object:
    if not callable(value):
        raise _UnfitError("a function", value)
    return value


def _items(value: object) -> list[object]:
    if isinstance(value, list):
        return value
    if not isinstance(value, tuple):
        raise _UnfitError("a list", value)
    return list(value)


def _table(value: object) -> dict[object, object]:
    if isinstance(value, dict):
        return value
    if not isinstance(value, Mapping):
        raise _UnfitError("a mapping", value)
    return dict(value)


def _one_of(*choices: str | int) -> _Reader:
    known = {choice: choice for choice in choices}

    def read(value: object) -> object:
        choice = known.get(value) if isinstance(value, (str, int)) else None
        if choice is None:
            raise _UnfitError("one of " + ", ".join([str(each) for each in choices]), value)
        return choice

    return read


def _list_of(reader: _Reader) -> _Reader:
    return lambda value: [reader(item) for item in _items(value)]


def _set_and_binding(value: object) -> tuple[int, int]:
    items = _items(value)
    if len(items) != 2:
        raise _UnfitError("a set and a binding", value)
    return _number(items[0]), _number(items[1])


def macro_text(value: object) -> str:
    """What a macro expands to. As on a command line, one with no value is 1."""
    if value is None or value is True:
        return "1"
    if value is False:
        return "0"
    if not isinstance(value, (str, int, float)):
        raise _UnfitError("a string, a number or a boolean", value)
    text = str(value)
    if "\n" in text or "\r" in text:
        raise _UnfitError("one line of text", value)
    return text


def _macro_name(value: object) -> str:
    name = _text(value)
    if name.isidentifier():
        return name
    if not name.partition("(")[0].isidentifier() or not name.isprintable():
        raise _UnfitError("a macro name", value)
    return name


def _defines(value: object) -> dict[str, str]:
    return {_macro_name(name): macro_text(text) for name, text in _table(value).items()}


def _shifts_by_set(value: object) -> dict[int, int]:
    """`100` shifts every set; `{0: 100, "all": 5}` shifts each by its own amount."""
    if isinstance(value, int) or not isinstance(value, Mapping):
        return {ALL_SETS: _number(value)}
    return {_set_key(key): _number(shift) for key, shift in value.items()}


def _set_key(key: object) -> int:
    if key == "all":
        return ALL_SETS
    return _number(int(key) if isinstance(key, str) and key.isdecimal() else key)


def _binding_shifts(value: object) -> dict[object, dict[int, int]]:
    return {_resource_class(key): _shifts_by_set(shifts) for key, shifts in _table(value).items()}


def _register_bindings(value: object) -> dict[str, tuple[int, int]]:
    """Keys are `t3,space1`, or `t3` for any space."""
    return {
        _text(register).lower().replace(" ", ""): _set_and_binding(place)
        for register, place in _table(value).items()
    }


def _overrides(value: object) -> dict[str, object]:
    for number in _table(value).values():
        if not isinstance(number, (int, float)):
            raise _UnfitError("a number or a boolean", number)
    return {str(key): number for key, number in _table(value).items()}


def _shader_model(value: object) -> int:
    """`6.2`, `"6_2"` and `62` are the same."""
    digits = str(value).replace(".", "").replace("_", "")
    if not digits.isdecimal() or not 40 <= int(digits) <= 69:
        raise _UnfitError("a shader model from 4.0 to 6.9", value)
    return int(digits)


def _glsl_version(value: object) -> str:
    """`450`, `"450core"` and `"310 es"` are all taken."""
    text = str(value)
    number, profile = text[:3], text[3:].strip()
    if not number.isdecimal() or profile not in ("", "core", "compatibility", "es"):
        raise _UnfitError("a version such as 450 or '310 es'", value)
    return f"{number} {profile}".strip()


_resource_class: Final = _one_of(*RESOURCE_CLASSES)

_FLAGS: Final = [
    "auto_bindings",
    "auto_locations",
    "auto_shift_bindings",
    "debug_source",
    "discard_terminates",
    "dx_position_w",
    "enable_16bit_types",
    "finite_math",
    "flatten_resource_arrays",
    "hlsl_iomap",
    "hlsl_offsets",
    "invert_y",
    "keep_uncalled",
    "legacy_buffer_matrix_order",
    "maximal_reconvergence",
    "nan_clamp",
    "nonzero_base_instance",
    "nonzero_base_vertex",
    "optimize",
    "preserve_bindings",
    "preserve_interface",
    "reflect_decorations",
    "robustness",
    "row_major",
    "storage_formats",
    "zero_workgroup_memory",
]

READERS: Final[dict[str, _Reader]] = {
    "allowed_extensions": _list_of(_text),
    "binding_shifts": _binding_shifts,
    "debug": _one_of("none", "names", "lines", "full"),
    "default_set": _number,
    "defines": _defines,
    "dialect": _one_of("native", "glslang", "glslc", "dxc", "tint"),
    "disabled_warnings": _list_of(_text),
    "entry_point": _text,
    "file_reader": _function,
    "globals_binding": _set_and_binding,
    **{f"{heap}_heap_binding": _set_and_binding for heap in ("resource", "sampler", "counter")},
    "glsl_version": _glsl_version,
    "hlsl_version": _one_of(2016, 2017, 2018, 2021),
    "include_callback": _function,
    "include_dirs": _list_of(_path),
    "language": _one_of(*LANGUAGES),
    "layout": _one_of("gl", "dx", "scalar"),
    "output_entry_point": _text,
    "overrides": _overrides,
    "preamble": _text,
    "register_bindings": _register_bindings,
    "shader_model": _shader_model,
    "spirv_version": _one_of(*SPIRV_VERSIONS),
    "stage": _one_of(*STAGES),
    "stage_io_order": _one_of("declaration", "alphabetical"),
    "target_env": _one_of(*TARGET_ENVS),
    "undefines": _list_of(_macro_name),
    "warnings": _one_of("report", "ignore", "error"),
    **dict.fromkeys(_FLAGS, _flag),
}
