"""Stage inputs and outputs: their variables, and the locations that they take."""

from __future__ import annotations

from typing import Final, final

from librt.vecs import extend, vec
from mypy_extensions import i64

from spirula.ir import codes
from spirula.ir.annotations import CENTROID, FLAT, NO_PERSPECTIVE, PATCH, SAMPLE, Annotations
from spirula.ir.layout import is_vector_like
from spirula.ir.module import EntryPoint, Module
from spirula.ir.types import (
    ARRAY,
    FLOAT,
    HAS_64_BIT,
    HAS_INTEGER,
    HAS_REFERENCE,
    MATRIX,
    STRUCT,
    Struct,
    Type,
)
from spirula.ir.values import Global
from spirula.options import stages

MOST_LOCATIONS: Final = 4096
_WHOLE_LOCATION: Final = 0b1111
_INTERPOLATION: Final = FLAT | NO_PERSPECTIVE | CENTROID | SAMPLE | PATCH

# The execution modes that a builtin output brings with it.
_MODE_OF_OUTPUT: Final = {
    codes.BUILTIN_FRAG_DEPTH: codes.MODE_DEPTH_REPLACING,
    codes.BUILTIN_FRAG_STENCIL_REF_EXT: codes.MODE_STENCIL_REF_REPLACING_EXT,
}


def must_be_flat(type_: Type) -> bool:
    """Whether a fragment's input of this type cannot be interpolated."""
    return type_.traits & (HAS_INTEGER | HAS_64_BIT | HAS_REFERENCE) != 0


def stage_variable(
    module: Module, entry: EntryPoint, name: str, type_: Type, storage: i64, at: i64
) -> Global:
    """A new input or output of an entry point. Give it a location, or call `make_builtin`."""
    variable = module.add_global(name, type_, storage, at)
    entry.interface.append(variable)
    if storage == codes.STORAGE_INPUT and entry.stage == stages.FRAGMENT and must_be_flat(type_):
        variable.annotations.qualifiers |= FLAT
    return variable


def make_builtin(entry: EntryPoint, variable: Global, builtin: i64) -> None:
    variable.annotations.builtin = builtin
    mode = _MODE_OF_OUTPUT.get(builtin)
    if mode is not None and variable.storage == codes.STORAGE_OUTPUT:
        entry.modes[mode] = []


def location_count(type_: Type) -> int:
    if isinstance(type_, Struct):
        return sum([location_count(member.type) for member in type_.members])
    if type_.kind == ARRAY or (type_.kind == MATRIX and not is_vector_like(type_)):
        return int(type_.count) * location_count(type_.element)
    return 2 if component_count(type_) > 4 else 1


def component_count(type_: Type) -> int:
    """Of a scalar or vector, in the 32-bit components of which a location has four."""
    wide = type_.traits & (HAS_64_BIT | HAS_REFERENCE)
    return type_.leaves * 2 if wide else type_.leaves


@final
class Locations:
    """Which components of one side of a stage's interface are taken."""

    def __init__(self) -> None:
        # By location, both indices of blending in turn: what it holds, above a bit for each
        # component that is taken.
        self._slots = vec[i64]([0] * 32)

    def claim(self, type_: Type, annotations: Annotations) -> str:
        """Take the place that `annotations` name. Returns what is wrong with that, if anything."""
        location = annotations.location
        if location + location_count(type_) > MOST_LOCATIONS:
            return f"locations must be less than {MOST_LOCATIONS}"
        slot: i64 = 2 * location + i64(annotations.index > 0)
        interpolation = annotations.qualifiers & _INTERPOLATION
        return self._claim(type_, slot, max(annotations.component, 0), interpolation)

    def first_free(self, count: int, start: int = 0) -> int:
        """The lowest run of `count` untouched locations."""
        location = start
        while location - start < count and 2 * location < len(self._slots):
            location += 1
            if self._slots[2 * location - 2] != 0:
                start = location
        return start

    def _claim(self, type_: Type, slot: i64, component: i64, interpolation: i64) -> str:
        if type_.kind >= MATRIX and type_.kind <= STRUCT and not is_vector_like(type_):
            for index in range(type_.count):
                if fault := self._claim(type_.part(index), slot, component, interpolation):
                    return fault
                slot += 2 * location_count(type_.part(index))
            return ""
        content = (interpolation << 8 | type_.width | i64(type_.family == FLOAT)) << 4
        wanted: i64 = ((1 << component_count(type_)) - 1) << component
        while wanted:
            if slot >= len(self._slots):
                self._slots = extend(self._slots, vec[i64]([0] * (slot + 2 & ~1)))
            held = self._slots[slot]
            if held & wanted & _WHOLE_LOCATION:
                return f"location {slot // 2} is already in use"
            if held != 0 and held & ~_WHOLE_LOCATION != content:
                return f"location {slot // 2} holds another type or interpolation"
            self._slots[slot] = held | content | wanted & _WHOLE_LOCATION
            wanted >>= 4
            slot += 2
        return ""
