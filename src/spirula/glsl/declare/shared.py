"""Memory that invocations or stages share, with no layout."""

from __future__ import annotations

from typing import Final

from mypy_extensions import i64

from spirula.front.places import MemoryPlace, at_pointer
from spirula.glsl.builtins.types import HIT_OBJECTS
from spirula.glsl.context import GlslContext
from spirula.glsl.declare import arrays, layouts, qualifiers
from spirula.glsl.declare.qualifiers import Qualifiers
from spirula.glsl.extensions import NV_RAY_TRACING
from spirula.ir import codes
from spirula.ir.annotations import MEMORY, PRECISE, READ_ONLY, UNSET
from spirula.ir.types import (
    Type,
)
from spirula.options import stages

_SHARED_STORAGE: Final = {
    "shared": codes.STORAGE_WORKGROUP,
    "taskPayloadSharedEXT": codes.STORAGE_TASK_PAYLOAD_WORKGROUP_EXT,
    "rayPayloadEXT": codes.STORAGE_RAY_PAYLOAD_KHR,
    "rayPayloadInEXT": codes.STORAGE_INCOMING_RAY_PAYLOAD_KHR,
    "hitAttributeEXT": codes.STORAGE_HIT_ATTRIBUTE_KHR,
    "callableDataEXT": codes.STORAGE_CALLABLE_DATA_KHR,
    "callableDataInEXT": codes.STORAGE_INCOMING_CALLABLE_DATA_KHR,
    "hitObjectAttributeEXT": codes.STORAGE_HIT_OBJECT_ATTRIBUTE_EXT,
    "hitObjectAttributeNV": codes.STORAGE_HIT_OBJECT_ATTRIBUTE_NV,
}
_FOUND_BY_LOCATION: Final = (
    *("rayPayloadEXT", "callableDataEXT", "hitObjectAttributeEXT", "hitObjectAttributeNV"),
)


def declare(cx: GlslContext, gathered: Qualifiers, type_: Type, name: str, at: i64) -> MemoryPlace:
    """Workgroup memory, a task's payload, or the data of a ray-tracing stage."""
    word = gathered.storage
    storage = _SHARED_STORAGE[word]
    in_workgroup = word == "shared" or word == "taskPayloadSharedEXT"
    kinds = 0 if in_workgroup or word == "hitAttributeEXT" else layouts.LOCATION
    qualifiers.allow(
        cx, gathered, PRECISE | (MEMORY if word == "shared" else 0), kinds, f"'{word}'"
    )
    variable = cx.module.add_global(name, type_, storage, at)
    variable.annotations.qualifiers = gathered.bits & MEMORY
    if word == "shared":
        cx.allows_arithmetic(type_, at)
    else:
        is_outgoing = word in _FOUND_BY_LOCATION
        location = gathered.number("location") if is_outgoing else 0
        earlier = cx.stage_data.setdefault((storage, location), variable)
        if earlier.storage != storage:
            cx.stage_data[storage, location] = variable
        elif earlier is not variable and location != UNSET:
            place = f" at location {location}" if is_outgoing else ""
            error = cx.report.error(at, f"there is already a '{word}'{place}")
            error.note(earlier.at, "it is declared here")
        # A stage may pass on what it was given.
        if word.endswith("InEXT") and gathered.layout_kinds & layouts.LOCATION:
            outgoing = _SHARED_STORAGE[word.replace("InEXT", "EXT")]
            cx.stage_data.setdefault((outgoing, gathered.number("location")), variable)
        if cx.has(NV_RAY_TRACING):
            variable.annotations.location = gathered.number("location")
        if word.startswith("hitObject"):
            cx.module.capabilities.append(
                HIT_OBJECTS[word.removeprefix("hitObjectAttribute")].capability
            )
        variable.keep = True
    is_given = (word == "hitAttributeEXT" and cx.stage != stages.INTERSECTION) or (
        word == "taskPayloadSharedEXT" and cx.stage == stages.MESH
    )
    result = at_pointer(variable, READ_ONLY if is_given else 0)
    if arrays.is_unsized(type_):
        arrays.await_size(cx, result, at)
    return result


def storage_word(storage: int) -> str:
    return next(word for word, code in _SHARED_STORAGE.items() if code == storage)
