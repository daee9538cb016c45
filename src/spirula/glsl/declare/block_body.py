"""The members of an interface block, whatever its kind."""

from __future__ import annotations

from typing import final

from mypy_extensions import i64

from spirula.front import places
from spirula.front.places import MemoryPlace
from spirula.glsl import tree
from spirula.glsl.context import GlslContext
from spirula.glsl.declare import arrays, qualifiers
from spirula.glsl.declare.qualifiers import Qualifiers
from spirula.glsl.declare.types import Members
from spirula.glsl.keywords import is_reserved
from spirula.ir.annotations import PRECISE
from spirula.ir.types import ARRAY, HAS_COOPERATIVE, HAS_OPAQUE, HAS_RUNTIME_ARRAY, NOTHING, Type
from spirula.ir.values import Value


@final
class BlockBody:
    def __init__(self, cx: GlslContext, gathered: Qualifiers, node: tree.InterfaceBlock) -> None:
        self._cx = cx
        self.storage = gathered.storage
        self.qualifiers: list[Qualifiers] = []
        """Each member's own."""
        members = Members(cx)
        is_builtin = is_reserved(node.name)
        for group in node.members:
            own = qualifiers.gather(cx, group.qualifiers)
            if own.is_const or (own.storage and own.storage != gathered.storage):
                qualifiers.forbid_storage(cx, own, group.at, "a member of this block")
            for position in range(members.add(group, own, is_builtin), len(members.all)):
                member = members.all[position]
                self.qualifiers.append(own)
                if member.type.traits & (HAS_OPAQUE | HAS_COOPERATIVE):
                    is_opaque = member.type.traits & HAS_OPAQUE
                    what = "an opaque type" if is_opaque else "a cooperative matrix"
                    member.type = cx.fail(member.at, f"a block cannot hold {what}").type
        if gathered.precision:
            cx.report.error(node.at, "a block cannot have a precision")
        self.struct = members.struct(node.name.name, node.at)
        self.struct.is_block = True
        self.type: Type = self.struct
        """Of the variable: the struct, or arrays of it."""
        self.instance_name = ""
        self.at: i64 = node.at
        if node.instance is not None:
            self.instance_name = node.instance.name.name
            self.at = node.instance.at
            self.type = arrays.with_dimensions(cx, self.struct, node.instance.dimensions)
            if arrays.has_unsized_element(self.type):
                self.type = cx.fail(self.at, "only an array's first size may be left out").type

    def allow(self, allowed: i64, kinds: i64) -> None:
        for own in self.qualifiers:
            qualifiers.allow(self._cx, own, allowed | PRECISE, kinds, "a member of this block")

    def member_place(self, block: MemoryPlace, position: i64) -> MemoryPlace:
        """For an array of blocks, the member of the first."""
        build = self._cx.build
        whole: Value = block
        while whole.type.kind == ARRAY:
            whole = places.element(build, whole, build.index(0))
        member = places.member(build, whole, position)
        assert isinstance(member, MemoryPlace)
        awaited = arrays.unsized_record(self._cx, member) if member.type.count == 0 else None
        return member if awaited is None else awaited.place

    def await_member_sizes(self, block: MemoryPlace, last_is_runtime_sized: bool) -> None:
        struct = self.struct
        if not struct.traits & HAS_RUNTIME_ARRAY or self.type.kind == NOTHING:
            return
        for position in range(struct.count - i64(last_is_runtime_sized)):
            member = struct.members[position]
            if arrays.is_unsized(member.type):
                if self._cx.is_es and not member.name.startswith("gl_"):
                    self._cx.report.error(member.at, f"the array '{member.name}' needs a size")
                arrays.await_size(self._cx, self.member_place(block, position), member.at)
