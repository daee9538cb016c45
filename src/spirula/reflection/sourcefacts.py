"""What a shader's source says and its SPIR-V does not, taken from the IR."""

from collections.abc import Mapping
from dataclasses import dataclass

from spirula.ir import types
from spirula.ir.layout import Layout
from spirula.ir.module import Module
from spirula.reflection import datatypes
from spirula.reflection.datatypes import Array, DataType, Numeric
from spirula.source.diagnostics import NOTE, Diagnostic
from spirula.source.files import NOWHERE, SourceMap

_FAMILIES = {types.FLOAT: "float", types.SIGNED: "int", types.UNSIGNED: "uint"}


@dataclass(frozen=True)
class SourceFacts:
    """About one global variable or specialization constant."""

    name: str = ""
    declaration: Diagnostic | None = None
    layout: Layout | None = None
    semantic: str | None = None
    required: bool = False
    """A specialization constant that has no default."""


UNKNOWN = SourceFacts()


def facts_by_id(module: Module, sources: SourceMap) -> dict[int, SourceFacts]:
    """The facts of a module that has been written."""

    def declaration(at: int) -> Diagnostic | None:
        if at == NOWHERE:
            return None
        where = sources.locate(at)
        place = where.path, where.line, where.column, where.line_text()
        return Diagnostic(NOTE, "declared here", *place)

    facts = {
        each.id: SourceFacts(each.name, declaration(each.at), required=each.required)
        for each in module.spec_constants
    }
    for each in module.globals:
        layout, semantic = each.source_layout or each.layout, each.annotations.semantic or None
        facts[each.id] = SourceFacts(each.name, declaration(each.at), layout, semantic)
    return facts


class SourceTypes:
    """Buffers' types with their bools and matrices, which SPIR-V may have lost."""

    def __init__(self, constants: Mapping[int, object]) -> None:
        self._constants = constants
        self._structs: dict[Layout, DataType] = {}

    def read(self, layout: Layout) -> DataType:
        type_ = layout.type
        if isinstance(type_, types.Struct):
            return self._structs.get(layout) or self._struct(type_, layout)
        if isinstance(type_, types.Array):
            length = self._constants.get(type_.length.id) if type_.length else None
            count = max(length, 0) if isinstance(length, int) else type_.count or None
            return Array(self.read(layout.parts[0]), count, layout.stride, type_.length is not None)
        if type_.kind == types.REFERENCE:
            return Numeric("uint64")
        scalar = _scalar(type_.element if type_.kind == types.ATOMIC else type_)
        if type_.kind == types.MATRIX:
            shape = type_.count, type_.element.count
            return datatypes.matrix(scalar, *shape, layout.stride, layout.row_major)
        if type_.kind == types.VECTOR:
            return datatypes.vector(scalar, type_.count)
        return Numeric(scalar)

    def _struct(self, struct: types.Struct, layout: Layout) -> DataType:
        parts = zip(struct.members, layout.offsets, layout.parts, strict=True)
        members = [(member.name, offset, self.read(part)) for member, offset, part in parts]
        return self._structs.setdefault(layout, datatypes.struct(struct.name, members))


def _scalar(type_: types.Type) -> str:
    return "bool" if type_.family == types.BOOLEAN else f"{_FAMILIES[type_.family]}{type_.width}"
