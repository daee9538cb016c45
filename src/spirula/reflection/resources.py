"""Describes a variable that a descriptor or a push constant backs."""

from spirula.ir import codes
from spirula.reflection.datatypes import Array, DataType, Opaque, Struct, extent
from spirula.reflection.index import ModuleIndex, number
from spirula.reflection.model import PUSH_CONSTANT, Resource
from spirula.reflection.sourcefacts import SourceFacts
from spirula.reflection.typereader import ARRAYS, TypeReader, is_storage
from spirula.spirv import grammar
from spirula.spirv.reader import Instruction, InvalidSpirvError

_KIND_OF_STORAGE = {
    codes.STORAGE_UNIFORM: "uniform_buffer",
    codes.STORAGE_STORAGE_BUFFER: "storage_buffer",
    codes.STORAGE_PUSH_CONSTANT: PUSH_CONSTANT,
}
_KIND_OF_HANDLE = {
    codes.OP_TYPE_SAMPLER: "sampler",
    codes.OP_TYPE_ACCELERATION_STRUCTURE_KHR: "acceleration_structure",
}
_MOST_DESCRIPTORS = 2**32 - 1
_WRITABLE_KINDS = ("storage_buffer", "storage_image", "storage_texel_buffer")


def describe_resource(
    index: ModuleIndex,
    types: TypeReader,
    variable: Instruction,
    stages: tuple[str, ...],
    facts: SourceFacts,
) -> Resource | None:
    """None for a variable of any other kind."""
    held = index.content(variable)
    storage = variable.words[0]
    if held is None or not (
        storage in _KIND_OF_STORAGE or storage == codes.STORAGE_UNIFORM_CONSTANT
    ):
        return None
    held, count = _one_descriptor(index, types, held)
    is_combined = held.opcode == codes.OP_TYPE_SAMPLED_IMAGE
    image = index.definition(held.words[0]) if is_combined else held
    is_image = image.opcode == codes.OP_TYPE_IMAGE
    written = types.read(held.result)
    type_ = types.read_source(facts.layout) if facts.layout else written
    full_name = facts.layout.type.name if facts.layout else index.names[held.result]
    if is_image:
        kind = _image_kind(image, is_combined)
    elif codes.DECORATION_BUFFER_BLOCK in index.decorations[held.result]:
        kind = "storage_buffer"
    else:
        kind = _KIND_OF_STORAGE.get(storage) or _KIND_OF_HANDLE.get(held.opcode, type_.name.lower())

    if not isinstance(type_, Opaque) and not _is_plain_data(type_):
        if storage != codes.STORAGE_UNIFORM_CONSTANT:
            raise InvalidSpirvError("damaged SPIR-V: a buffer holds something that has no size")
        type_ = Opaque(type_.name)

    decorations = index.decorations[variable.result]
    block_name = type_.name if isinstance(type_, Struct) else None
    has_format = is_image and image.words[6] != codes.FORMAT_UNKNOWN
    is_bound = kind != PUSH_CONSTANT

    def has(decoration: int) -> bool:
        """Either on the variable, or on every member of its block."""
        members = range(len(held.words) if isinstance(type_, Struct) else 0)
        on_members = [decoration in index.member_decorations[held.result, each] for each in members]
        return decoration in decorations or (bool(on_members) and all(on_members))

    name = facts.name or index.names[variable.result] or block_name or f"_{variable.result}"
    types.budget.spend(1, name)
    return Resource(
        name=name,
        block_name=block_name,
        kind=kind,
        set=(number(decorations, codes.DECORATION_DESCRIPTOR_SET) or 0) if is_bound else None,
        binding=number(decorations, codes.DECORATION_BINDING),
        count=count,
        type=_unwrapped(type_, full_name),
        stages=stages,
        readable=not has(codes.DECORATION_NON_READABLE),
        writable=kind in _WRITABLE_KINDS and not has(codes.DECORATION_NON_WRITABLE),
        image_format=(
            grammar.enumerant_name("ImageFormat", image.words[6]).lower() if has_format else None
        ),
        input_attachment_index=number(decorations, codes.DECORATION_INPUT_ATTACHMENT_INDEX),
        declaration=facts.declaration,
        bytes_read=extent(written),
    )


def _one_descriptor(
    index: ModuleIndex, types: TypeReader, held: Instruction
) -> tuple[Instruction, int | None]:
    """The element of an array of descriptors, and their number."""
    count: int | None = 1
    depth = 0
    while held.opcode in ARRAYS:
        depth += 1
        types.budget.check_depth(depth)
        length = types.length(held)
        count = None if count is None or length is None else min(count * length, _MOST_DESCRIPTORS)
        held = index.definition(held.words[0])
    return held, count


def _is_plain_data(type_: DataType) -> bool:
    if isinstance(type_, Struct):
        return all(_is_plain_data(member.type) for member in type_.members)
    if isinstance(type_, Array):
        return _is_plain_data(type_.element)
    return not isinstance(type_, Opaque)


def _image_kind(image: Instruction, is_combined: bool) -> str:
    if image.words[1] == codes.DIM_SUBPASS_DATA:
        return "input_attachment"
    if image.words[1] == codes.DIM_BUFFER:
        return "storage_texel_buffer" if is_storage(image) else "uniform_texel_buffer"
    if is_combined:
        return "combined_image_sampler"
    return "storage_image" if is_storage(image) else "sampled_image"


def _unwrapped(type_: DataType, block_name: str) -> DataType:
    """What a block holds, if the block is only a compiler's wrapper that no shader can name."""
    if not isinstance(type_, Struct) or len(type_.members) != 1 or type_.members[0].offset:
        return type_
    member = type_.members[0]
    is_dxcs = member.name == "_m0" and block_name.startswith("type.")
    is_glslangs = member.name == "@data"
    is_tints = member.name == "inner" and "_block" in block_name
    return member.type if is_dxcs or is_glslangs or is_tints else type_
