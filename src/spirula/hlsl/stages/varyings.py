"""Flattens the parameters and the result of an entry point into a tree of inputs or outputs."""

from __future__ import annotations

from typing import Final, final

from mypy_extensions import i64

from spirula.cfamily.tree import Attribute
from spirula.front.interfaces import MOST_LOCATIONS, location_count
from spirula.hlsl import attributes
from spirula.hlsl.context import Checker
from spirula.hlsl.stages import semantics
from spirula.hlsl.stages.semantics import SystemValue
from spirula.hlsl.syntax import modifiers
from spirula.hlsl.types import HOLDS_RESOURCE, Record
from spirula.ir import codes
from spirula.ir import types as ir
from spirula.ir.annotations import UNSET
from spirula.ir.types import Type
from spirula.ir.values import Global
from spirula.source.symbols import decimal

_INHERITED: Final = modifiers.INTERPOLATION | modifiers.PRECISE


@final
class Varying:
    """A struct, or an array of them, has `parts`. Anything else is a leaf, and gets a variable."""

    def __init__(self, at: i64, name: str, type_: Type, point: str, vertices: int) -> None:
        self.at = at
        self.name = name
        self.type = type_
        self.point = point
        self.is_output = point.endswith("Out")
        self.vertices = vertices
        """It is an array of so many, one for each vertex or primitive; or 0."""
        self.parts: list[Varying] | None = None
        self.modifiers: i64 = 0
        self.inherited: i64 = 0
        """The modifiers that it has only from the struct around it."""
        self.semantic = ""
        """As written, with its index."""
        self.key = ""
        """In upper case, without its index."""
        self.index = 0
        self.location: int = UNSET
        self.blend_index: int = UNSET
        self.system_value: SystemValue | None = None
        self.is_per_vertex = False
        """A pixel shader reads it at each of the triangle's corners."""
        self.is_absent = False
        """Vulkan has no such input, so it reads as zero."""
        self.variable: Global | None = None
        self.offset = 0
        """Where it starts in a builtin that is an array."""

    def add_part(self, at: i64, suffix: str, type_: Type) -> Varying:
        part = Varying(at, self.name + suffix, type_, self.point, self.vertices)
        assert self.parts is not None
        self.parts.append(part)
        return part


@final
class _Heritage:
    """What an outer declaration says overrides the fields in it, and counts on through them."""

    def __init__(self) -> None:
        self.stem = ""
        self.index = 0
        self.location: int = UNSET


@final
class Flattener:
    def __init__(self, cx: Checker) -> None:
        self._cx = cx
        self.leaves: list[Varying] = []
        self._used: dict[str, Varying] = {}
        self._in_array = False

    def flatten(self, root: Varying, semantic: str, given: list[Attribute], words: i64) -> Varying:
        self._fill(root, semantic, given, words, _Heritage())
        return root

    def _fill(
        self, varying: Varying, semantic: str, given: list[Attribute], words: i64, outer: _Heritage
    ) -> None:
        cx = self._cx
        type_ = varying.type
        varying.modifiers = words
        if type_.traits & ir.HAS_POISON:
            return
        location = attributes.find(given, "vk::location") if given else None
        if ir.without_arrays(type_).kind != ir.STRUCT:
            if outer.stem:
                semantic = f"{outer.stem}{outer.index}"
                outer.index += 1
            if outer.location != UNSET:
                varying.location = outer.location
                outer.location += location_count(type_)
            elif location is not None:
                varying.location = cx.attribute_number(location)
            self._leaf(varying, semantic, given)
            return
        names = bool(semantic) and not outer.stem
        places = location is not None and outer.location == UNSET
        if names:
            outer.stem, outer.index = _split(semantic)
        if places and location is not None:
            outer.location = cx.attribute_number(location)
        self._fill_parts(varying, words, outer)
        if names:
            outer.stem = ""
        if places:
            outer.location = UNSET

    def _fill_parts(self, varying: Varying, words: i64, outer: _Heritage) -> None:
        type_ = varying.type
        varying.parts = []
        if type_.traits & HOLDS_RESOURCE or type_.leaves > 4 * MOST_LOCATIONS:
            self._unfit(varying)
        elif isinstance(type_, Record):
            for field in type_.heads:
                member_type = type_.part(field.index)
                part = varying.add_part(field.at or varying.at, f".{field.name}", member_type)
                own = field.modifiers | words & _INHERITED
                part.inherited = own & ~field.modifiers
                self._fill(part, field.semantic, field.attributes, own, outer)
        else:
            was_in_array = self._in_array
            for index in range(type_.count):
                part = varying.add_part(varying.at, f"[{index}]", type_.element)
                self._fill(part, "", [], words, outer)
                self._in_array = True
            self._in_array = was_in_array

    def _unfit(self, varying: Varying) -> None:
        text = f"a '{self._cx.spell(varying.type)}' cannot pass between stages"
        self._cx.report.error(varying.at, text)

    def _leaf(self, leaf: Varying, semantic: str, given: list[Attribute]) -> None:
        cx = self._cx
        if ir.without_arrays(leaf.type).kind > ir.MATRIX or leaf.type.leaves > 4 * MOST_LOCATIONS:
            self._unfit(leaf)
            return
        leaf.semantic = semantic
        stem, leaf.index = _split(semantic)
        leaf.key = stem.upper()
        self.leaves.append(leaf)
        builtin = attributes.find(given, "vk::builtin") if given else None
        if builtin is not None:
            self._name_builtin(leaf, builtin)
            return
        if not semantic and not cx.is_glslang:
            cx.report.error(leaf.at, f"'{leaf.name}' needs a semantic")
            return
        self._check_unique(leaf)
        self._interpret(leaf)
        index = attributes.find(given, "vk::index") if given else None
        if index is not None:
            leaf.blend_index = cx.attribute_number(index)
            if leaf.point != semantics.PS_OUT or leaf.location != 0 or leaf.blend_index > 1:
                text = "'vk::index' must be 0 or 1, on a pixel shader's output at 'vk::location(0)'"
                cx.report.error(leaf.at, text)

    def _check_unique(self, leaf: Varying) -> None:
        if self._cx.is_glslang or self._in_array or leaf.point == semantics.HS_IN:
            return
        name = f"{leaf.key}{leaf.index}" if leaf.key.startswith("SV_") else leaf.semantic
        earlier = self._used.setdefault(leaf.point + name, leaf)
        if earlier is not leaf:
            error = self._cx.report.error(leaf.at, f"the semantic '{leaf.semantic}' is used twice")
            error.note(earlier.at, "the other use is here")

    def _interpret(self, leaf: Varying) -> None:
        cx = self._cx
        value = semantics.SYSTEM_VALUES.get(leaf.key)
        if value is not None and leaf.point in value.points:
            leaf.system_value = value
            self._check_type(leaf, value)
        elif cx.is_glslang:
            return
        elif value is None and leaf.key.startswith("SV_"):
            cx.report.unknown(leaf.at, "system value", leaf.semantic, semantics.SYSTEM_VALUES)
        elif value is None and leaf.point == semantics.PS_OUT:
            cx.report.error(leaf.at, f"a pixel shader writes to 'SV_Target', not '{leaf.semantic}'")
        elif leaf.point in semantics.WITHOUT_LOCATIONS or (
            value and leaf.point not in value.plain_points
        ):
            side = "an output" if leaf.is_output else "an input"
            cx.report.error(leaf.at, f"'{leaf.semantic}' cannot be {side} here ({leaf.point})")

    def _check_type(self, leaf: Varying, value: SystemValue) -> None:
        type_ = leaf.type
        length = semantics.ARRAY_LENGTHS.get(value.builtin)
        if length is None:
            fits = type_.kind <= ir.MATRIX and type_.leaves <= max(
                value.type.leaves, 4 * self._cx.is_glslang
            )
            if value.builtin == codes.BUILTIN_FULLY_COVERED_EXT:
                fits = type_.plain is ir.U32
        else:
            is_float = ir.without_arrays(type_).family == ir.FLOAT
            fits = type_.leaves <= length if length else is_float or self._cx.is_glslang
        if not fits:
            text = f"'{leaf.semantic}' cannot have the type '{self._cx.spell(type_)}'"
            self._cx.report.error(leaf.at, text)

    def _name_builtin(self, leaf: Varying, attribute: Attribute) -> None:
        cx = self._cx
        name = attributes.text_of(cx, attribute)
        value = semantics.VULKAN_BUILTINS.get(name)
        if value is None:
            cx.report.unknown(attribute.at, "builtin", name, semantics.VULKAN_BUILTINS)
            return
        is_alike = leaf.type.plain is value.type or (
            leaf.type.plain is ir.I32 and value.type is ir.U32
        )
        if leaf.location != UNSET:
            cx.report.error(attribute.at, "a builtin cannot have a location")
        elif not is_alike:
            cx.report.error(attribute.at, f"'{name}' must be of type '{cx.spell(value.type)}'")
        elif leaf.point in value.points:
            leaf.system_value = value
        elif name == "PointSize" and leaf.point == semantics.PS_IN:
            leaf.is_absent = True
        elif not cx.is_glslang:
            cx.report.error(attribute.at, f"'{name}' cannot be used here ({leaf.point})")


def _split(semantic: str) -> tuple[str, int]:
    stem = semantic.rstrip("0123456789")
    if len(stem) == len(semantic):
        return stem, 0
    digits = semantic[len(stem) :].encode()
    return stem, decimal(digits, 0, min(len(digits), 9))
