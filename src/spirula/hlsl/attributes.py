"""Which attributes there are, and where each may stand."""

from __future__ import annotations

from typing import Final

from mypy_extensions import i64

from spirula.cfamily.tree import Attribute, StringLiteral
from spirula.hlsl.context import Checker

ON_FIELD: Final = 1 << 0
ON_PARAMETER: Final = 1 << 1
ON_FUNCTION: Final = 1 << 2
ON_GLOBAL: Final = 1 << 3
ON_BLOCK: Final = 1 << 4
ON_LOCAL: Final = 1 << 5
_ON_VARYING: Final = ON_FIELD | ON_PARAMETER | ON_FUNCTION

_OF_ENTRY_POINTS: Final = (
    "shader domain partitioning outputtopology outputcontrolpoints patchconstantfunc "
    "maxvertexcount instance"
)
BUILTIN_INPUT: Final = "vk::ext_builtin_input"
_IMPLIED: Final = ("vk::ext_capability", "vk::ext_extension")
"""By what the shader does: the writer knows the needs of all that is supported."""
STENCIL_PROMISES: Final = [
    f"vk::stencil_ref_{relation}_{face}"
    for face in ("front", "back")
    for relation in ("unchanged", "greater_equal", "less_equal")
]
"""In the order of their execution modes."""
# Where each may stand, and its fewest and most arguments.
_KNOWN: Final = {
    "vk::location": (_ON_VARYING, 1, 1),
    "vk::index": (_ON_VARYING, 1, 1),
    "vk::builtin": (_ON_VARYING, 1, 1),
    "vk::offset": (ON_FIELD | ON_GLOBAL, 1, 1),
    "vk::binding": (ON_GLOBAL | ON_BLOCK, 1, 2),
    "vk::counter_binding": (ON_GLOBAL, 1, 1),
    "vk::push_constant": (ON_GLOBAL | ON_BLOCK, 0, 0),
    "vk::shader_record_ext": (ON_GLOBAL | ON_BLOCK, 0, 0),
    "vk::constant_id": (ON_GLOBAL, 1, 1),
    BUILTIN_INPUT: (ON_GLOBAL, 1, 1),
    "vk::input_attachment_index": (ON_GLOBAL, 1, 1),
    "vk::image_format": (ON_GLOBAL | ON_FIELD | ON_LOCAL | ON_PARAMETER, 1, 1),
    "vk::combinedimagesampler": (ON_GLOBAL, 0, 0),
    "vk::post_depth_coverage": (ON_FUNCTION, 0, 0),
    "vk::depth_unchanged": (ON_FUNCTION, 0, 0),
    "vk::early_and_late_tests": (ON_FUNCTION, 0, 0),
    **dict.fromkeys(STENCIL_PROMISES, (ON_FUNCTION, 0, 0)),
    "numthreads": (ON_FUNCTION, 3, 3),
    **dict.fromkeys(_OF_ENTRY_POINTS.split(), (ON_FUNCTION, 1, 1)),
}
_UNSUPPORTED: Final = (
    "vk::ext_",
    "vk::shader_record_nv",
    "vk::aliased_pointer",
)


def find(attributes: list[Attribute], name: str) -> Attribute | None:
    """`name` is in lower case, since an attribute's case does not matter."""
    for attribute in attributes:
        given = attribute.name
        if given == name or (len(given) == len(name) and given.lower() == name):
            return attribute
    return None


def check(cx: Checker, attributes: list[Attribute], place: i64) -> None:
    for attribute in attributes:
        name = attribute.name
        rule = _KNOWN.get(name) or _KNOWN.get(name.lower())
        if rule is None:
            if name == "vk::ext_extension":
                cx.module.named_extensions.append(text_of(cx, attribute))
            if name in _IMPLIED:
                continue
            if name.startswith(_UNSUPPORTED):
                cx.report.error(attribute.at, f"the attribute '{name}' is not supported")
            elif name.startswith("vk::") and not cx.is_glslang:
                text = f"unknown attribute '{name}' is ignored{cx.report.suggestion(name, _KNOWN)}"
                cx.report.warning(attribute.at, text, "unknown-attributes")
        elif cx.is_glslang:
            continue
        elif not rule[0] & place:
            cx.report.error(attribute.at, f"the attribute '{name}' cannot stand here")
        elif not rule[1] <= len(attribute.arguments) <= rule[2]:
            count = f"{rule[1]}" if rule[1] == rule[2] else f"{rule[1]} or {rule[2]}"
            plural = "" if rule[2] == 1 else "s"
            cx.report.error(attribute.at, f"the attribute '{name}' takes {count} argument{plural}")


def text_of(cx: Checker, attribute: Attribute) -> str:
    """Its one argument, a string. Empty after an error."""
    if attribute.arguments and isinstance(attribute.arguments[0], StringLiteral):
        return attribute.arguments[0].value
    cx.report.error(attribute.at, f"the attribute '{attribute.name}' takes a string")
    return ""
