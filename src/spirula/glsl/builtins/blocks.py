"""GLSL's own interface blocks, such as `gl_PerVertex`."""

from __future__ import annotations

from typing import Final, TypeAlias, final

from mypy_extensions import i64

from spirula.front import places
from spirula.front.places import MemoryPlace, at_pointer
from spirula.front.scopes import ValueMeaning, predeclare
from spirula.glsl.context import GlslContext
from spirula.glsl.declare import arrays, varyings
from spirula.glsl.extensions import NO_VERSION, Needs, stage_mask
from spirula.ir import codes, ops
from spirula.ir.annotations import PER_PRIMITIVE
from spirula.ir.types import BOOL, F32, I32, Member, Struct, Type, vector

UNNAMED: Final = "gl_PerVertex"
"""Stands for the instance of the block that has none."""

_MOST_DISTANCES: Final = 8
_RATE: Final = "gl_PrimitiveShadingRateEXT"

CLIP_DISTANCES: Final = Needs(130, NO_VERSION, "GL_EXT_clip_cull_distance GL_EXT_mesh_shader")
CULL_DISTANCES: Final = Needs(
    450, NO_VERSION, "GL_ARB_cull_distance GL_EXT_clip_cull_distance GL_EXT_mesh_shader"
)

# Each member's builtin and type, whether it is an array of that, and its gate.
_MemberRow: TypeAlias = tuple[int, Type, bool, Needs | None]
VERTEX_MEMBERS: Final[dict[str, _MemberRow]] = {
    "gl_Position": (codes.BUILTIN_POSITION, vector(F32, 4), False, None),
    "gl_PointSize": (codes.BUILTIN_POINT_SIZE, F32, False, None),
    "gl_ClipDistance": (codes.BUILTIN_CLIP_DISTANCE, F32, True, CLIP_DISTANCES),
    "gl_CullDistance": (codes.BUILTIN_CULL_DISTANCE, F32, True, CULL_DISTANCES),
}
_PRIMITIVE_MEMBERS: Final[dict[str, _MemberRow]] = {
    "gl_PrimitiveID": (codes.BUILTIN_PRIMITIVE_ID, I32, False, None),
    "gl_Layer": (codes.BUILTIN_LAYER, I32, False, None),
    "gl_ViewportIndex": (codes.BUILTIN_VIEWPORT_INDEX, I32, False, None),
    "gl_CullPrimitiveEXT": (codes.BUILTIN_CULL_PRIMITIVE_EXT, BOOL, False, None),
    _RATE: (codes.BUILTIN_PRIMITIVE_SHADING_RATE_KHR, I32, False, None),
}


@final
class BlockRow:
    def __init__(
        self, instance: str, block: str, storage: str, in_stages: str, qualifiers: i64 = 0
    ) -> None:
        self.instance = instance
        self.block = block
        self.storage = storage
        self.stages = stage_mask(in_stages)
        self.qualifiers = qualifiers
        self.members = _PRIMITIVE_MEMBERS if qualifiers else VERTEX_MEMBERS


ROWS: Final = {
    row.instance: row
    for row in [
        BlockRow(UNNAMED, "gl_PerVertex", "out", "vert tese geom"),
        BlockRow("gl_in", "gl_PerVertex", "in", "tesc tese geom"),
        BlockRow("gl_out", "gl_PerVertex", "out", "tesc"),
        BlockRow("gl_MeshVerticesEXT", "gl_MeshPerVertexEXT", "out", "mesh"),
        BlockRow("gl_MeshPrimitivesEXT", "gl_MeshPerPrimitiveEXT", "out", "mesh", PER_PRIMITIVE),
    ]
}


def row_of(cx: GlslContext, instance: str) -> BlockRow | None:
    row = ROWS.get(instance)
    return row if row is not None and row.stages & cx.stage_bit else None


def member_type(cx: GlslContext, row: BlockRow, name: str) -> Type | None:
    if name not in row.members:
        return None
    _, type_, is_array, gate = row.members[name]
    if gate is not None and not cx.is_open(gate):
        return None
    return cx.module.array(type_, 0) if is_array else type_


def check_length(cx: GlslContext, name: str, length: int, at: i64) -> None:
    if length > _MOST_DISTANCES and name in ("gl_ClipDistance", "gl_CullDistance"):
        cx.report.error(at, f"'{name}' can have at most {_MOST_DISTANCES} elements")


def invert_y(cx: GlslContext) -> None:
    """Negate the position's y where the vertex is complete."""
    block = cx.builtin_blocks.get(UNNAMED)
    if block is not None and isinstance(block.type, Struct) and block.type.find("gl_Position") >= 0:
        build = cx.build
        y = places.member(build, places.member(build, block, block.type.find("gl_Position")), 1)
        assert isinstance(y, MemoryPlace)
        y.store(build, build.unary(ops.NEGATE, y.load(build)))


def declare_whole(cx: GlslContext, row: BlockRow, at: i64) -> None:
    """With every member, when it is first used."""
    members: list[Member] = []
    for name in row.members:
        type_ = member_type(cx, row, name)
        # That one member asks for a feature even if it is never written.
        if type_ is not None and (name != _RATE or cx.has("GL_EXT_fragment_shading_rate")):
            members.append(Member(name, type_, at))
    block = Struct(row.block, members, at)
    block.is_block = True
    install(cx, row, block, block if row.instance == UNNAMED else cx.module.array(block, 0), at)


def install(cx: GlslContext, row: BlockRow, block: Struct, type_: Type, at: i64) -> MemoryPlace:
    """Make the block's variable, and give its names their meaning."""
    build = cx.build
    is_named = row.instance != UNNAMED
    storage = codes.STORAGE_INPUT if row.storage == "in" else codes.STORAGE_OUTPUT
    variable = cx.module.add_global(row.instance if is_named else "", type_, storage, at)
    cx.entry.interface.append(variable)
    place = at_pointer(variable, cx.access_to(storage))
    cx.builtin_blocks[row.instance] = place
    one = places.element(build, place, build.index(0)) if is_named else place
    for position in range(block.count):
        member = block.members[position]
        annotations = member.annotate()
        annotations.builtin = row.members[member.name][0]
        annotations.qualifiers |= row.qualifiers
        part = places.member(build, one, position)
        if arrays.is_unsized(member.type) and isinstance(part, MemoryPlace):
            arrays.await_size(cx, part, at)
        if not is_named:
            predeclare(cx.symbols.named(member.name), ValueMeaning(at, part))
    if is_named:
        varyings.size_by_stage(cx, place, varyings.size_source(cx, storage, row.qualifiers), at)
        predeclare(cx.symbols.named(row.instance), ValueMeaning(at, place))
    return place
