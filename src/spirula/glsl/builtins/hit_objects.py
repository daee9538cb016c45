"""Builtin functions that reorder invocations, as Khronos and as NVIDIA have them."""

from __future__ import annotations

from typing import Final

from spirula.front.builtins import Invocation, Table
from spirula.front.expanders import NOTHING, op_of
from spirula.front.places import Place
from spirula.glsl.builtins.rays import RAY, TRACE, TYPES, data_at, operands
from spirula.glsl.builtins.types import HIT_OBJECTS
from spirula.glsl.extensions import reordering
from spirula.ir import codes
from spirula.ir.device_ops import REORDERING
from spirula.ir.types import I32, U32
from spirula.ir.values import POISONED, Value

_HIT: Final = "accelerationStructure, i32, i32, i32, u32, u32"
_HINT: Final = "u32, u32"
_PAYLOAD: Final = "payload"
_ATTRIBUTES: Final = "attributes"

# Each is `hitObject` and these words. Its result, and its parameters after the object. The two
# words above stand for a constant, which is the location of such a variable.
_OF_BOTH: Final = [
    ("trace ray", "void", f"{TRACE}, {_PAYLOAD}"),
    ("trace ray motion", "void", f"{TRACE}, f32, {_PAYLOAD}"),
    ("record empty", "void", ""),
    ("execute shader", "void", _PAYLOAD),
    ("get attributes", "void", _ATTRIBUTES),
    *[(f"is {kind}", "bool", "") for kind in ("empty", "miss", "hit")],
    *[(f"get {what}", "f32", "") for what in ("ray t min", "ray t max", "current time")],
    *[
        (f"get {space} ray {what}", "f32[3]", "")
        for space in ("world", "object")
        for what in ("origin", "direction")
    ],
    *[(f"get {what}", "f32[4,3]", "") for what in ("world to object", "object to world")],
    *[(f"get {what} index", "i32", "") for what in ("instance custom", "geometry", "primitive")],
    ("get instance id", "i32", ""),
    ("get hit kind", "u32", ""),
    ("get shader binding table record index", "u32", ""),
    ("get shader record buffer handle", "u32[2]", ""),
]
_OF_ONE: Final = {
    "NV": [
        ("record hit", "void", f"{_HIT}, u32, {RAY}, {_ATTRIBUTES}"),
        ("record hit motion", "void", f"{_HIT}, u32, {RAY}, f32, {_ATTRIBUTES}"),
        ("record hit with index", "void", f"{_HIT}, {RAY}, {_ATTRIBUTES}"),
        ("record hit with index motion", "void", f"{_HIT}, {RAY}, f32, {_ATTRIBUTES}"),
        ("record miss", "void", f"u32, {RAY}"),
        ("record miss motion", "void", f"u32, {RAY}, f32"),
    ],
    "EXT": [
        ("record miss", "void", f"u32, u32, {RAY}"),
        ("record miss motion", "void", f"u32, u32, {RAY}, f32"),
        ("record from query", "void", f"rayQuery, u32, {_ATTRIBUTES}"),
        ("record from query", "void", f"rayQuery, u32, {_ATTRIBUTES}, u32"),
        ("get ray flags", "u32", ""),
        ("get intersection triangle vertex positions", "void", "out threePositions"),
        ("set shader binding table record index", "void", "u32"),
        *[
            (words, "void", f"{first}{hint}{_PAYLOAD}")
            for words, first in (
                ("reorder execute shader", ""),
                ("trace reorder execute", f"{TRACE}, "),
                ("trace motion reorder execute", f"{TRACE}, f32, "),
            )
            for hint in ("", f"{_HINT}, ")
        ],
    ],
}
_ATTRIBUTE_STORAGE: Final = {
    "EXT": codes.STORAGE_HIT_OBJECT_ATTRIBUTE_EXT,
    "NV": codes.STORAGE_HIT_OBJECT_ATTRIBUTE_NV,
}


def _table() -> Table:
    table = Table(TYPES | {f"hitObject{vendor}": type_ for vendor, type_ in HIT_OBJECTS.items()})
    for vendor, own in _OF_ONE.items():
        suffix = vendor.lower()
        hit_object = f"hitObject{vendor}"
        anywhere, at_launch = reordering(vendor, "rgen rchit rmiss"), reordering(vendor, "rgen")
        for words, result, rest in _OF_BOTH + own:
            name = words.replace("reorder execute shader", "reorder execute").title()
            rest_types = rest.replace(_PAYLOAD, "const i32").replace(_ATTRIBUTES, "const i32")
            storage = _ATTRIBUTE_STORAGE[vendor] if _ATTRIBUTES in rest else 0
            table.row(
                f"hitObject{name.replace(' ', '')}{vendor}",
                f"({hit_object}{', ' if rest else ''}{rest_types}) -> {result}",
                REORDERING[f"hit_object_{words.replace(' ', '_')}_{suffix}"],
                _on_hit_object,
                literal=codes.STORAGE_RAY_PAYLOAD_KHR if _PAYLOAD in rest else storage,
                gate=at_launch if "reorder" in words else anywhere,
            )
        for what, parameters in (
            ("hint", _HINT),
            ("hit_object", hit_object),
            ("hit_object", f"{hit_object}, {_HINT}"),
        ):
            op = REORDERING[f"reorder_thread_with_{what}_{suffix}"]
            signature = f"({parameters}) -> void"
            table.row(f"reorderThread{vendor}", signature, op, _on_hit_object, gate=at_launch)
    return table


def _on_hit_object(call: Invocation) -> Value:
    """The row's literal is the storage class of the variable that the call names, if any."""
    build, op, args = call.build, op_of(call), call.args
    capabilities = build.module.capabilities
    capabilities.append(HIT_OBJECTS["NV" if call.name.endswith("NV") else "EXT"].capability)
    if "Motion" in call.name:
        capabilities.append(codes.CAPABILITY_RAY_TRACING_MOTION_BLUR_NV)
    if "Positions" in call.name:
        capabilities.append(codes.CAPABILITY_RAY_TRACING_POSITION_FETCH_KHR)
        target = args.pop()
        assert isinstance(target, Place)
        target.store(build, build.emit(op, target.type, operands(call)))
        return NOTHING
    if call.literal:
        # The location is the last signed argument. SPIR-V wants a hint after it, not before.
        position = max([n for n, arg in enumerate(args) if arg.type is I32])
        data = data_at(call, args.pop(position))
        if data is POISONED:
            return POISONED
        has_hint = "Reorder" in call.name and args[-1].type is U32
        args.insert(position - 2 if has_hint else position, data)
    return build.emit(op, call.result, operands(call))


FUNCTIONS: Final = _table()
