"""Declares each of GLSL's own variables when a shader first names it."""

from __future__ import annotations

from typing import Final, final

from mypy_extensions import i64

from spirula.front.interfaces import make_builtin, stage_variable
from spirula.front.places import MemoryPlace, Place, at_pointer
from spirula.front.scopes import ValueMeaning, predeclare
from spirula.glsl.builtins import blocks, constants
from spirula.glsl.builtins.constants import CONSTANTS
from spirula.glsl.builtins.types import TYPES
from spirula.glsl.builtins.variable_rows import VARIABLES, VariableRow
from spirula.glsl.context import GlslContext
from spirula.glsl.declare import arrays, stage, varyings
from spirula.glsl.extensions import only_in
from spirula.ir import codes as c
from spirula.ir.builder import Builder
from spirula.ir.types import F32, I32, MATRIX, U32, U64, Type, matrix, vector
from spirula.ir.values import POISONED, Value
from spirula.options import stages
from spirula.source.symbols import Symbol

_RENAMED: Final = {"gl_VertexID": "gl_VertexIndex", "gl_InstanceID": "gl_InstanceIndex"}
_COLOURS: Final = ["gl_FragColor", "gl_FragData"]
_WORKGROUP_SIZE: Final = "gl_WorkGroupSize"
_WITH_WORKGROUP: Final = only_in("workgroup")


@final
class _View(Place):
    """A builtin that GLSL has in another form than SPIR-V: transposed, as 64 bits, or unsigned."""

    def __init__(self, source: MemoryPlace) -> None:
        held = source.type
        type_ = U32 if held is I32 else U64
        if held.kind == MATRIX:
            type_ = matrix(held.scalar, held.element.count, held.count)
        super().__init__(type_, source.root, source.qualifiers)
        self._source = source

    def load(self, build: Builder) -> Value:
        value = self._source.load(build)
        if self.type is U64:
            return build.bitcast(build.leading(value, 2), U64)
        return build.convert(value, U32) if self.type is U32 else build.transpose(value)


def names() -> list[str]:
    return [*VARIABLES, *CONSTANTS, *blocks.VERTEX_MEMBERS, _WORKGROUP_SIZE, "gl_in", "gl_out"]


def is_variable(cx: GlslContext, name: str) -> bool:
    """Whether this stage has a variable of that name, which a shader may then redeclare."""
    if name in blocks.VERTEX_MEMBERS and blocks.row_of(cx, blocks.UNNAMED) is not None:
        return True
    return _row_of(cx, name) is not None


def _row_of(cx: GlslContext, name: str) -> VariableRow | None:
    for row in VARIABLES.get(name, []):
        if row.gate.stages & cx.stage_bit:
            return row
    return None


def find(cx: GlslContext, symbol: Symbol, at: i64) -> Value | None:
    """The variable or constant of that name, or `None` if GLSL has none in any stage."""
    name = symbol.name
    subject = f"'{name}'"
    row = _row_of(cx, name)
    value: Value
    if row is not None:
        value = _declare(cx, name, row, at) if cx.require(row.gate, at, subject) else POISONED
    elif name in blocks.VERTEX_MEMBERS or (name in blocks.ROWS and name != blocks.UNNAMED):
        return _from_block(cx, symbol, at)
    elif name in CONSTANTS:
        gate = CONSTANTS[name][1]
        value = (
            constants.value_of(name) if gate is None or cx.require(gate, at, subject) else POISONED
        )
    elif name in _COLOURS and cx.stage == stages.FRAGMENT and not cx.since(420, 0):
        value = _colour_output(cx, name, at)
    elif name == _WORKGROUP_SIZE:
        is_declared = any([entry.startswith("local_size") for entry in cx.layout.numbers])
        if cx.require(_WITH_WORKGROUP, at, subject) and not is_declared:
            cx.report.error(at, f"{subject} cannot be used before a layout gives the size")
        return cx.build.construct(vector(U32, 3), stage.workgroup_size(cx))
    elif name in _RENAMED and cx.stage == stages.VERTEX:
        value = cx.fail(at, f"Vulkan has no '{name}': use '{_RENAMED[name]}'")
    elif name in VARIABLES:
        value = cx.fail(at, f"'{name}' is not available in the {cx.stage} stage")
    else:
        return None
    predeclare(symbol, ValueMeaning(at, value))
    return value


def _colour_output(cx: GlslContext, name: str, at: i64) -> Value:
    """The outputs from before GLSL had `out`. They start at location 0."""
    colour = vector(F32, 4)
    type_ = colour if name == "gl_FragColor" else cx.module.array(colour, 0)
    variable = stage_variable(cx.module, cx.entry, name, type_, c.STORAGE_OUTPUT, at)
    variable.annotations.location = 0
    cx.varyings.append((variable, False))
    place = at_pointer(variable)
    if type_ is not colour:
        arrays.await_size(cx, place, at)
    return place


def _from_block(cx: GlslContext, symbol: Symbol, at: i64) -> Value:
    name = symbol.name
    is_member = name in blocks.VERTEX_MEMBERS
    row = blocks.row_of(cx, blocks.UNNAMED if is_member else name)
    if row is None:
        return cx.fail(at, f"'{name}' is not available in the {cx.stage} stage")
    if row.instance not in cx.builtin_blocks:
        blocks.declare_whole(cx, row, at)
    if isinstance(symbol.meaning, ValueMeaning):
        return symbol.meaning.value
    gate = blocks.VERTEX_MEMBERS[name][3]
    if gate is None or cx.require(gate, at, f"'{name}'"):
        cx.report.error(at, f"'{name}' is not a member of 'gl_PerVertex' as it is redeclared")
    return POISONED


def _declare(cx: GlslContext, name: str, row: VariableRow, at: i64) -> Value:
    base, is_array, size = row.type.rstrip("]").partition("[")
    type_: Type = TYPES[base][0]
    if is_array:
        type_ = cx.module.array(type_, int(size or "0"))
    variable = cx.builtins.get((row.builtin, row.storage))
    if variable is None:
        variable = stage_variable(cx.module, cx.entry, name, type_, row.storage, at)
        variable.annotations.qualifiers |= row.qualifiers
        make_builtin(cx.entry, variable, row.builtin)
        cx.builtins[row.builtin, row.storage] = variable
    place = at_pointer(variable, row.qualifiers | cx.access_to(row.storage))
    if is_array and not size:
        if cx.stage == stages.MESH:
            varyings.size_by_stage(cx, place, "max_primitives", at)
        else:
            arrays.await_size(cx, place, at)
    return _View(place) if name.endswith(("3x4EXT", "MaskARB", "_OVR")) else place
