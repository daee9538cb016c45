"""Describes a stage's input and output variables."""

import re
from collections.abc import Iterator

from spirula.ir import codes
from spirula.options import stages
from spirula.reflection.datatypes import Array, DataType, Numeric, Struct, scalar_size
from spirula.reflection.index import Decorations, ModuleIndex, number
from spirula.reflection.model import Variable
from spirula.reflection.sourcefacts import SourceFacts
from spirula.reflection.typereader import ARRAYS, TypeReader
from spirula.spirv import grammar
from spirula.spirv.reader import Instruction, read_string

# Where a variable is an array with one element for each vertex or primitive.
_ARRAYED = {
    (stages.TESS_CONTROL, codes.STORAGE_INPUT),
    (stages.TESS_CONTROL, codes.STORAGE_OUTPUT),
    (stages.TESS_EVALUATION, codes.STORAGE_INPUT),
    (stages.GEOMETRY, codes.STORAGE_INPUT),
    (stages.MESH, codes.STORAGE_OUTPUT),
}
_MOST_LOCATIONS = 2**32
_PER_PATCH_BUILTINS = (codes.BUILTIN_TESS_LEVEL_INNER, codes.BUILTIN_TESS_LEVEL_OUTER)


def stage_variables(
    index: ModuleIndex, types: TypeReader, variable: Instruction, stage: str, facts: SourceFacts
) -> Iterator[Variable]:
    """The variable, or each member if it is a block."""
    held = index.content(variable)
    if held is None:
        return
    decorations = index.decorations[variable.result]
    if held.opcode in ARRAYS and _is_arrayed(index, variable, held, stage):
        held = index.definition(held.words[0])
    type_ = types.read(held.result)
    name = facts.name or index.names[variable.result]
    location = number(decorations, codes.DECORATION_LOCATION)
    if (
        not isinstance(type_, Struct)
        or codes.DECORATION_BLOCK not in index.decorations[held.result]
    ):
        yield _variable(name, type_, location, decorations, facts)
        return
    for position, member in enumerate(type_.members):
        own = index.member_decorations[held.result, position]
        if codes.DECORATION_LOCATION in own:
            location = number(own, codes.DECORATION_LOCATION)
        is_qualified = name and codes.DECORATION_BUILTIN not in own
        full_name = f"{name}.{member.name}" if is_qualified else member.name
        yield _variable(full_name, member.type, location, decorations | own, facts)
        if location is not None:
            location += location_count(member.type)


def _is_arrayed(index: ModuleIndex, variable: Instruction, array: Instruction, stage: str) -> bool:
    # A block of per-patch data carries the decoration on its members.
    decorations = index.decorations[variable.result] | index.member_decorations[array.words[0], 0]
    if codes.DECORATION_PER_VERTEX_KHR in decorations:
        return True
    return (stage, variable.words[0]) in _ARRAYED and not _is_per_patch(decorations)


def _is_per_patch(decorations: Decorations) -> bool:
    builtin = number(decorations, codes.DECORATION_BUILTIN)
    return codes.DECORATION_PATCH in decorations or builtin in _PER_PATCH_BUILTINS


def _variable(
    name: str, type_: DataType, location: int | None, decorations: Decorations, facts: SourceFacts
) -> Variable:
    builtin = number(decorations, codes.DECORATION_BUILTIN)
    return Variable(
        name=name,
        type=type_,
        location=location,
        component=number(decorations, codes.DECORATION_COMPONENT) or 0,
        index=number(decorations, codes.DECORATION_INDEX) or 0,
        builtin=None if builtin is None else grammar.enumerant_name("BuiltIn", builtin),
        semantic=facts.semantic or _semantic(name, decorations),
        patch=_is_per_patch(decorations),
        declaration=facts.declaration,
    )


def _semantic(name: str, decorations: Decorations) -> str | None:
    if codes.DECORATION_USER_SEMANTIC in decorations:
        return read_string(decorations[codes.DECORATION_USER_SEMANTIC])[0]
    named = re.fullmatch(r"(?:in|out)\.var\.(\w+)", name)
    return named[1] if named else None


def location_count(type_: DataType) -> int:
    if isinstance(type_, Array):
        return min((type_.length or 1) * location_count(type_.element), _MOST_LOCATIONS)
    if isinstance(type_, Struct):
        return sum(location_count(member.type) for member in type_.members)
    if not isinstance(type_, Numeric) or not type_.shape:
        return 1
    columns = type_.shape[0] if len(type_.shape) == 2 else 1
    return columns * (2 if type_.shape[-1] * scalar_size(type_.scalar) > 16 else 1)
