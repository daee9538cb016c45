"""Gives the leaves of an interface their variables and locations, and reaches them as places."""

from __future__ import annotations

from typing import Final, final

from mypy_extensions import i64

from spirula.front import places
from spirula.front.interfaces import Locations, location_count, make_builtin, stage_variable
from spirula.front.places import MemoryPlace, Place
from spirula.hlsl.context import Checker
from spirula.hlsl.conversions import from_components
from spirula.hlsl.places import Compound, Indexed, like_arrays
from spirula.hlsl.stages import semantics
from spirula.hlsl.stages.varyings import Varying
from spirula.hlsl.syntax import modifiers
from spirula.ir import annotations as qualifiers
from spirula.ir import codes, ops
from spirula.ir import types as ir
from spirula.ir.annotations import UNSET
from spirula.ir.builder import Builder
from spirula.ir.folding import constant
from spirula.ir.module import EntryPoint
from spirula.ir.types import Type
from spirula.ir.values import POISONED, USES_PRECISE, Global, Value, zero
from spirula.options import stages

_INTERPOLATIONS: Final = {
    modifiers.NO_INTERPOLATION: qualifiers.FLAT,
    modifiers.NO_PERSPECTIVE: qualifiers.NO_PERSPECTIVE,
    modifiers.CENTROID: qualifiers.CENTROID,
    modifiers.SAMPLE: qualifiers.SAMPLE,
}
_QUALIFIERS_AT: Final = {
    semantics.PC_OUT: qualifiers.PATCH,
    semantics.DS_IN: qualifiers.PATCH,
    semantics.MS_P_OUT: qualifiers.PER_PRIMITIVE,
}
_RASTERIZED: Final = [semantics.VS_OUT, semantics.DS_OUT, semantics.GS_OUT, semantics.MS_OUT]


@final
class Interface:
    def __init__(self, cx: Checker, entry: EntryPoint) -> None:
        self._cx = cx
        self._entry = entry
        self._builtins: dict[int, Global] = {}

    def declare(self, leaves: list[Varying]) -> None:
        """All the leaves of the entry point, in the order of their declarations."""
        plain: list[Varying] = []
        for leaf in leaves:
            if leaf.system_value is not None:
                self._declare_builtin(leaf, leaf.system_value, leaves)
            elif not leaf.is_absent and leaf.point not in semantics.WITHOUT_LOCATIONS:
                self._declare_plain(leaf)
                plain.append(leaf)
        self._locate([leaf for leaf in plain if not leaf.is_output], stages.TESS_EVALUATION)
        self._locate([leaf for leaf in plain if leaf.is_output], stages.TESS_CONTROL)

    def builtin(self, builtin: int, type_: Type, is_output: bool, vertices: int = 0) -> Global:
        variable = self._builtins.get(builtin * 2 + is_output)
        if variable is None:
            variable = self._builtins[builtin * 2 + is_output] = self._variable(
                "", type_, is_output, vertices, 0
            )
            make_builtin(self._entry, variable, builtin)
        return variable

    def _variable(self, name: str, type_: Type, is_output: bool, vertices: int, at: i64) -> Global:
        module = self._cx.module
        storage = codes.STORAGE_OUTPUT if is_output else codes.STORAGE_INPUT
        type_ = module.array(type_, vertices) if vertices else type_
        return stage_variable(module, self._entry, name, type_, storage, at)

    def _declare_builtin(
        self, leaf: Varying, value: semantics.SystemValue, leaves: list[Varying]
    ) -> None:
        builtin = value.builtin
        if leaf.point == semantics.PS_IN:
            builtin = semantics.IN_PIXELS.get(builtin, builtin)
        if builtin == codes.BUILTIN_BARY_COORD_KHR and leaf.modifiers & modifiers.NO_PERSPECTIVE:
            builtin = codes.BUILTIN_BARY_COORD_NO_PERSP_KHR
        type_ = value.type
        if type_.scalar is ir.U32 and ir.without_arrays(leaf.type).scalar is ir.I32:
            type_ = ir.with_scalar(type_, ir.I32)
        length = semantics.ARRAY_LENGTHS.get(builtin)
        semantic = leaf.semantic
        if length == 0:
            # Distances are joined in the order of their indices, with no gaps.
            peers = [p for p in leaves if p.system_value is value and p.is_output == leaf.is_output]
            peers.sort(key=lambda peer: peer.index)
            leaf.offset = sum([peer.type.leaves for peer in peers[: peers.index(leaf)]])
            length = sum([peer.type.leaves for peer in peers])
            semantic = (
                "SV_ClipDistance" if builtin == codes.BUILTIN_CLIP_DISTANCE else "SV_CullDistance"
            )
        elif length and leaf.index + leaf.type.leaves <= length:
            leaf.offset = leaf.index
        if length is not None:
            type_ = self._cx.module.array(type_, length)
        variable = leaf.variable = self.builtin(builtin, type_, leaf.is_output, leaf.vertices)
        if variable.at == 0:
            variable.at = leaf.at
            self._qualify(leaf, variable, semantic)
        if leaf.key in semantics.MODES:
            self._entry.modes[semantics.MODES[leaf.key]] = []

    def _declare_plain(self, leaf: Varying) -> None:
        cx = self._cx
        type_ = leaf.type
        if type_.traits & ir.HAS_BOOL:
            type_ = like_arrays(cx, type_, ir.with_scalar(ir.without_arrays(type_), ir.U32))
        name = leaf.name
        if not cx.is_glslang:
            name = f"{'out' if leaf.is_output else 'in'}.var.{leaf.semantic}"
        vertices = 3 if leaf.is_per_vertex else leaf.vertices
        leaf.variable = self._variable(name, type_, leaf.is_output, vertices, leaf.at)
        self._qualify(leaf, leaf.variable, leaf.semantic)

    def _qualify(self, leaf: Varying, variable: Global, semantic: str) -> None:
        cx = self._cx
        notes = variable.annotations
        notes.semantic = semantic
        if cx.options.reflect_decorations and semantic:
            text = semantic.upper() if cx.is_glslang and leaf.system_value is None else semantic
            notes.decorate(codes.DECORATION_USER_SEMANTIC, text=text)
        if leaf.modifiers & modifiers.PRECISE and leaf.is_output:
            variable.flags |= qualifiers.PRECISE
            cx.module.traits |= USES_PRECISE
        is_plain = leaf.system_value is None
        if is_plain or leaf.point == semantics.MS_P_OUT or leaf.key.endswith("TESSFACTOR"):
            notes.qualifiers |= _QUALIFIERS_AT.get(leaf.point, 0)
        if leaf.is_per_vertex:
            is_flat = not leaf.inherited & modifiers.NO_INTERPOLATION
            notes.qualifiers = qualifiers.PER_VERTEX | (qualifiers.FLAT if is_flat else 0)
        elif leaf.modifiers and (leaf.point == semantics.PS_IN or leaf.point in _RASTERIZED):
            words = leaf.modifiers & modifiers.INTERPOLATION
            if notes.qualifiers & qualifiers.FLAT and words & ~modifiers.NO_INTERPOLATION:
                if is_plain and not cx.is_glslang and leaf.type.family != ir.FLOAT:
                    cx.report.error(leaf.at, f"a '{cx.spell(leaf.type)}' cannot be interpolated")
                words &= modifiers.SAMPLE
            if not is_plain:
                words &= modifiers.SAMPLE | modifiers.CENTROID
            for word, qualifier in _INTERPOLATIONS.items():
                notes.qualifiers |= qualifier if words & word else 0

    def _locate(self, leaves: list[Varying], sorted_in: str) -> None:
        """Hull and domain shaders declare the same things in any order, so they go by name."""
        cx = self._cx
        is_sorted = self._entry.stage == sorted_in and not cx.is_glslang
        if is_sorted or cx.options.stage_io_order == "alphabetical":
            leaves.sort(key=lambda leaf: leaf.semantic)
        elif self._entry.stage == sorted_in:
            leaves.sort(key=lambda leaf: leaf.vertices == 0)
        placed = [leaf for leaf in leaves if leaf.location != UNSET]
        if 0 < len(placed) < len(leaves) and not cx.is_glslang:
            other = next(leaf for leaf in leaves if leaf.location == UNSET)
            error = cx.report.error(other.at, f"'{other.semantic}' needs a 'vk::location' too")
            error.note(placed[0].at, "either all have one, as this does, or none")
        locations = Locations()
        for leaf in leaves:
            if (
                leaf.location == UNSET
                and leaf.key == "SV_TARGET"
                and leaf.point == semantics.PS_OUT
            ):
                leaf.location = leaf.index
            if leaf.location != UNSET:
                self._claim(locations, leaf)
        start = 0
        for leaf in leaves:
            if leaf.location == UNSET:
                count = location_count(leaf.type)
                leaf.location = locations.first_free(count, start)
                start = leaf.location + count
                self._claim(locations, leaf)

    def _claim(self, locations: Locations, leaf: Varying) -> None:
        assert leaf.variable is not None
        notes = leaf.variable.annotations
        notes.location = leaf.location
        notes.index = leaf.blend_index
        if fault := locations.claim(leaf.type, notes):
            self._cx.report.error(leaf.at, fault)

    def whole(self, varying: Varying) -> Value:
        """With the array of vertices, if it has one."""
        if not varying.vertices:
            return self.place(varying, None)
        return _Vertices(self, self._cx.module.array(varying.type, varying.vertices), varying)

    def place(self, varying: Varying, vertex: Value | None) -> Value:
        build = self._cx.build
        if varying.parts is not None:
            return Compound(varying.type, [self.place(part, vertex) for part in varying.parts], 0)
        if varying.variable is None:
            return zero(varying.type)
        place: Value = places.at_pointer(varying.variable)
        if varying.is_per_vertex:
            vertex = build.index(0)
        if vertex is not None:
            place = places.element(build, place, vertex)
        if varying.system_value is None:
            return _adapted(build, place, varying.type)
        if place.type.kind == ir.ARRAY:
            slots = range(varying.offset, varying.offset + varying.type.leaves)
            return _spread(
                build, varying.type, [places.member(build, place, n) for n in slots][::-1]
            )
        return _adapted(build, self._adjusted(varying, place), varying.type)

    def _adjusted(self, leaf: Varying, place: Value) -> Value:
        """With what options ask for, to be more like Direct3D."""
        options = self._cx.options
        build = self._cx.build
        assert leaf.variable is not None
        assert isinstance(place, MemoryPlace)
        builtin = leaf.variable.annotations.builtin
        if builtin == codes.BUILTIN_POSITION and options.invert_y and leaf.point in _RASTERIZED:
            return _Inverted(place)
        if builtin == codes.BUILTIN_FRAG_COORD and options.dx_position_w:
            value = place.load(build)
            inverse = build.binary(ops.DIVIDE, constant(ir.F32, 1), build.extract(value, 3))
            return build.insert(value, 3, inverse)
        if leaf.key == "SV_BARYCENTRICS":
            # In Direct3D the weights add up to exactly one.
            value = place.load(build)
            both = build.binary(ops.ADD, build.extract(value, 0), build.extract(value, 1))
            return build.insert(value, 2, build.binary(ops.SUBTRACT, constant(ir.F32, 1), both))
        base = UNSET
        if builtin == codes.BUILTIN_INSTANCE_INDEX and options.nonzero_base_instance:
            base = codes.BUILTIN_BASE_INSTANCE
        elif builtin == codes.BUILTIN_VERTEX_INDEX and options.nonzero_base_vertex:
            base = codes.BUILTIN_BASE_VERTEX
        if base == UNSET:
            return place
        first = build.convert(build.load(self.builtin(base, place.type, False)), place.type)
        return build.binary(ops.SUBTRACT, place.load(build), first)


@final
class _Vertices(Indexed):
    """An array of structs, which lies in one array for each field."""

    def __init__(self, interface: Interface, type_: Type, varying: Varying) -> None:
        super().__init__(type_, POISONED, 0)
        self._interface = interface
        self._varying = varying

    def element(self, build: Builder, index: Value) -> Value:
        return self._interface.place(self._varying, index)


@final
class _Adapted(Place):
    """A number or vector that is kept as another."""

    def __init__(self, type_: Type, inner: Place) -> None:
        super().__init__(type_, inner.root, 0)
        self._inner = inner

    def load(self, build: Builder) -> Value:
        return _resized(build, self._inner.load(build), self.type)

    def store(self, build: Builder, value: Value) -> None:
        self._inner.store(build, _resized(build, value, self._inner.type))


def _resized(build: Builder, value: Value, type_: Type) -> Value:
    if value.type.shape == type_.shape:
        return build.convert(value, type_)
    scalars = [build.convert(part, type_.scalar) for part in build.components(value)]
    return from_components(build, scalars + [zero(type_.scalar)] * type_.leaves, type_)


def _adapted(build: Builder, inner: Value, type_: Type) -> Value:
    if inner.type is type_:
        return inner
    if not isinstance(inner, Place):
        return _resized(build, inner, type_)
    if type_.kind != ir.ARRAY:
        return _Adapted(type_, inner)
    parts = [
        _adapted(build, places.member(build, inner, n), type_.element) for n in range(type_.count)
    ]
    return Compound(type_, parts, 0)


def _spread(build: Builder, type_: Type, scalars: list[Value]) -> Value:
    """A place of any shape, over scalars that are listed last first."""
    if type_.kind == ir.SCALAR:
        return _adapted(build, scalars.pop(), type_)
    return Compound(type_, [_spread(build, type_.element, scalars) for _ in range(type_.count)], 0)


@final
class _Inverted(Place):
    """A position whose y is kept negated."""

    def __init__(self, inner: Place) -> None:
        super().__init__(inner.type, inner.root, 0)
        self._inner = inner

    def load(self, build: Builder) -> Value:
        return _flipped(build, self._inner.load(build))

    def store(self, build: Builder, value: Value) -> None:
        self._inner.store(build, _flipped(build, value))


def _flipped(build: Builder, position: Value) -> Value:
    return build.insert(position, 1, build.unary(ops.NEGATE, build.extract(position, 1)))
