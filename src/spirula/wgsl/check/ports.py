"""The attributes that make a parameter, a result or a member part of a stage's interface."""

from __future__ import annotations

from typing import Final

from mypy_extensions import i64

from spirula.front.interfaces import MOST_LOCATIONS
from spirula.ir import codes
from spirula.ir.annotations import CENTROID, FLAT, INVARIANT, NO_PERSPECTIVE, SAMPLE
from spirula.ir.types import ARRAY, BOOLEAN, F32, VECTOR, Type
from spirula.wgsl import extensions
from spirula.wgsl.check.attributes import number
from spirula.wgsl.check.builtin_values import BUILTIN_VALUES
from spirula.wgsl.check.context import Checker
from spirula.wgsl.check.entities import Port
from spirula.wgsl.syntax.tree import Attribute, find
from spirula.wgsl.types import is_constructible

_MOST_CLIP_DISTANCES: Final = 8


_DEPTH_MODES: Final = {"less": codes.MODE_DEPTH_LESS, "greater": codes.MODE_DEPTH_GREATER}
_SMOOTH_SAMPLINGS: Final = {
    "center": 0,
    "centroid": CENTROID,
    "sample": SAMPLE,
}
_INTERPOLATIONS: Final = {
    "perspective": (0, _SMOOTH_SAMPLINGS),
    "linear": (NO_PERSPECTIVE, _SMOOTH_SAMPLINGS),
    "flat": (FLAT, {"first": 0, "either": 0}),
}


def read_port(cx: Checker, attributes: Attribute | None, type_: Type, at: i64) -> Port | None:
    """`None` if the attributes have neither a location nor a builtin."""
    if attributes is None:
        return None
    port = Port(at)
    builtin, location = find(attributes, "builtin"), find(attributes, "location")
    if builtin is not None:
        _read_builtin(cx, port, builtin, type_)
    if location is not None:
        port.location = number(cx, location, "location", 0, MOST_LOCATIONS - 1)
        if builtin is not None:
            cx.report.error(location.at, "'@location' and '@builtin' cannot go together")
        elif type_.kind > VECTOR or type_.family == BOOLEAN:
            text = "'@location' needs a number or a vector of numbers, not {}"
            cx.mismatch(location.at, text, type_)
    attribute: Attribute | None = attributes
    while attribute is not None:
        name = attribute.name
        if name in ("interpolate", "blend_src") and location is None:
            cx.report.error(attribute.at, f"'@{name}' needs '@location'")
        elif name == "interpolate":
            port.qualifiers |= _interpolation(cx, attribute)
        elif name == "blend_src":
            cx.require(extensions.DUAL_SOURCE_BLENDING, attribute.at, "@blend_src")
            port.blend_source = number(cx, attributes, name, 0, 1)
        elif name == "invariant":
            port.qualifiers |= INVARIANT
            if port.builtin != "position":
                cx.report.error(attribute.at, "'@invariant' needs '@builtin(position)'")
        attribute = attribute.next
    return None if builtin is None and location is None else port


def _read_builtin(cx: Checker, port: Port, attribute: Attribute, type_: Type) -> None:
    word = attribute.words[0]
    name = word.text
    value = BUILTIN_VALUES.get(name)
    if value is None:
        cx.report.unknown(word.at, "builtin value", name, BUILTIN_VALUES)
        return
    port.builtin = name
    if value.extension:
        cx.require(value.extension, word.at, name)
    if value.code == codes.BUILTIN_CLIP_DISTANCE:
        is_floats = type_.kind == ARRAY and type_.element is F32 and is_constructible(type_)
        if not is_floats or type_.count > _MOST_CLIP_DISTANCES:
            text = f"'{name}' must be an array of at most {_MOST_CLIP_DISTANCES} 'f32', not {{}}"
            cx.mismatch(word.at, text, type_)
    elif type_ is not value.type:
        cx.mismatch(word.at, f"'{name}' must be {{}}, not {{}}", value.type, type_)
    for mode in attribute.words[1:]:
        if value.code != codes.BUILTIN_FRAG_DEPTH:
            cx.report.error(mode.at, "only 'frag_depth' takes a second argument")
        elif mode.text not in _DEPTH_MODES:
            cx.report.unknown(mode.at, "depth mode", mode.text, _DEPTH_MODES)
        else:
            port.mode = _DEPTH_MODES[mode.text]


def _interpolation(cx: Checker, attribute: Attribute) -> i64:
    kind = attribute.words[0]
    if kind.text not in _INTERPOLATIONS:
        cx.report.unknown(kind.at, "interpolation", kind.text, _INTERPOLATIONS)
        return FLAT
    qualifiers, samplings = _INTERPOLATIONS[kind.text]
    for sampling in attribute.words[1:]:
        if sampling.text not in samplings:
            choices = " or ".join([f"'{name}'" for name in samplings])
            cx.report.error(sampling.at, f"the sampling of '{kind.text}' must be {choices}")
        qualifiers |= samplings.get(sampling.text, 0)
    return qualifiers
