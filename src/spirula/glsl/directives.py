"""What `#version`, `#extension` and `#pragma` mean to the checker."""

from __future__ import annotations

from typing import Final

from spirula.cfamily.tree import Directive
from spirula.glsl.context import ARITHMETIC_EXTENSIONS, GlslContext
from spirula.glsl.extensions import IMPLIED, SUPPORTED
from spirula.source.diagnostics import ERROR
from spirula.source.report import Report

_DESKTOP_VERSIONS: Final = {"140", "150", "330", "400", "410", "420", "430", "440", "450", "460"}
_ES_VERSIONS: Final = {"310", "320"}
_UNSUPPORTED: Final = "unsupported-extension"
_WITH_EFFECTS_OF_THEIR_OWN: Final = ["GL_EXT_opacity_micromap_ray_query_mode"]
"""Enabling one changes the module, though the shader uses none of its names."""
_BEHAVIOURS: Final = ["require", "enable", "warn", "disable"]


def obey(cx: GlslContext, directive: Directive) -> None:
    words = directive.words
    if directive.name == "extension":
        _extension(cx, directive)
    elif directive.name == "version":
        fault = "" if cx.options.glsl_version else _version_fault(words)
        if fault:
            cx.report.error(directive.at, fault)
    elif words == ["use_vulkan_memory_model"]:
        cx.module.vulkan_memory_model = True
    elif words == ["STDGL", "invariant", "(", "all", ")"]:
        cx.defaults.invariant_outputs = True


def _version_fault(words: list[str]) -> str:
    if not words or len(words) > 2:
        return "'#version' needs a number, and perhaps 'core' or 'es'"
    profile = words[1] if len(words) == 2 else ""
    if profile not in ("", "core", "es"):
        return f"Vulkan has no '{profile}' profile"
    if words[0] in _ES_VERSIONS and not profile:
        return f"'#version {words[0]}' needs the profile 'es'"
    known = _ES_VERSIONS if profile == "es" else _DESKTOP_VERSIONS
    if words[0] not in known:
        return f"Vulkan has no '#version {' '.join(words)}': use one of {', '.join(sorted(known))}"
    return "'#version 140' takes no profile" if words[0] == "140" and profile else ""


def _extension(cx: GlslContext, directive: Directive) -> None:
    words = directive.words
    at = directive.at
    if len(words) != 3 or words[1] != ":" or words[2] not in _BEHAVIOURS:
        cx.report.error(at, f"expected '#extension NAME : {' | '.join(_BEHAVIOURS)}'")
        return
    name, behaviour = words[0], words[2]
    if name == "all":
        if behaviour == "disable":
            cx.extensions.clear()
        elif behaviour == "warn":
            cx.extensions |= SUPPORTED
        else:
            cx.report.error(at, "'#extension all' can only be 'warn' or 'disable'")
    elif name in SUPPORTED:
        _switch(cx, name, behaviour != "disable")
    elif behaviour != "disable":
        text = f"the extension {name} is not supported"
        if behaviour == "require" or name in _WITH_EFFECTS_OF_THEIR_OWN:
            cx.report.error(at, text)
        else:
            cx.report.warning(at, text, _UNSUPPORTED)
    cx.storage_only = 0
    for trait, extension in ARITHMETIC_EXTENSIONS.items():
        cx.storage_only |= 0 if cx.has(extension) else trait


def _switch(cx: GlslContext, name: str, is_on: bool) -> None:
    if is_on:
        cx.extensions.add(name)
    else:
        cx.extensions.discard(name)
    for implied in IMPLIED.get(name, []):
        _switch(cx, implied, is_on)


def blame_unsupported_extensions(report: Report) -> None:
    """An extension that is not there may be why the first error is one. Say so beside it."""
    errors = [message for message in report.messages if message.severity == ERROR]
    first = min(errors, key=lambda error: report.sources.reading_order(error.at))
    for message in report.messages:
        if message.name == _UNSUPPORTED:
            first.note(message.at, message.text)
