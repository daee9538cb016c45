"""SPIR-V's types as `datatypes`."""

from spirula.ir import codes
from spirula.ir.layout import Layout
from spirula.reflection import datatypes
from spirula.reflection.budget import Budget
from spirula.reflection.constants import Constants
from spirula.reflection.datatypes import Array, DataType, Numeric, Opaque, Struct
from spirula.reflection.index import ModuleIndex, number
from spirula.reflection.sourcefacts import SourceTypes
from spirula.spirv import grammar, numbers
from spirula.spirv.reader import Instruction, shape_of

ARRAYS = (codes.OP_TYPE_ARRAY, codes.OP_TYPE_RUNTIME_ARRAY)
_STORAGE_USE = 2


class TypeReader:
    def __init__(self, index: ModuleIndex, constants: Constants, budget: Budget) -> None:
        self._index = index
        self._constants = constants
        self._structs: dict[int, Struct] = {}
        self._source = SourceTypes(constants.values)
        self.budget = budget

    def read(self, id_: int) -> DataType:
        return self._admitted(self._read(id_, 0, 0, False))

    def read_source(self, layout: Layout) -> DataType:
        return self._admitted(self._source.read(layout))

    def _admitted(self, type_: DataType) -> DataType:
        self.budget.admit(type_)
        return type_

    def _read(self, id_: int, depth: int, matrix_stride: int, row_major: bool) -> DataType:
        """A matrix's layout comes from the member that holds it, through any arrays."""
        self.budget.check_depth(depth)
        self.budget.spend(1)
        type_ = self._index.definition(id_)
        words = type_.words
        match type_.opcode:
            case codes.OP_TYPE_BOOL | codes.OP_TYPE_INT | codes.OP_TYPE_FLOAT:
                return Numeric(self._scalar(id_))
            case codes.OP_TYPE_VECTOR:
                return datatypes.vector(self._scalar(words[0]), words[1])
            case codes.OP_TYPE_MATRIX:
                component, rows = self._index.definition(words[0]).words
                scalar = self._scalar(component)
                return datatypes.matrix(scalar, words[1], rows, matrix_stride, row_major)
            case codes.OP_TYPE_ARRAY | codes.OP_TYPE_RUNTIME_ARRAY:
                stride = number(self._index.decorations[id_], codes.DECORATION_ARRAY_STRIDE)
                varies = len(words) > 1 and self._constants.is_specializable(words[1])
                element = self._read(words[0], depth + 1, matrix_stride, row_major)
                return Array(element, self.length(type_), stride or 0, varies)
            case codes.OP_TYPE_STRUCT:
                if id_ not in self._structs:
                    self._structs[id_] = self._struct(type_, depth)
                return self._structs[id_]
            case codes.OP_TYPE_POINTER | codes.OP_TYPE_UNTYPED_POINTER_KHR:
                return Numeric("uint64")
            case codes.OP_TYPE_IMAGE:
                return Opaque(self._image_name(type_, combined=False))
            case codes.OP_TYPE_SAMPLED_IMAGE:
                return Opaque(self._image_name(self._index.definition(words[0]), combined=True))
            case codes.OP_TYPE_SAMPLER:
                return Opaque("sampler")
            case codes.OP_TYPE_ACCELERATION_STRUCTURE_KHR:
                return Opaque("accelerationStructureEXT")
        return Opaque(shape_of(type_.opcode).name.removeprefix("OpType"))

    def length(self, array: Instruction) -> int | None:
        length = self._constants.values.get(array.words[1]) if len(array.words) > 1 else None
        # A specialization constant can make it negative.
        return max(length, 0) if isinstance(length, int) else None

    def _scalar(self, id_: int) -> str:
        type_ = self._index.definition(id_)
        if type_.opcode == codes.OP_TYPE_BOOL:
            return "bool"
        if type_.opcode == codes.OP_TYPE_FLOAT and numbers.is_plain(type_):
            return f"float{type_.words[0]}"
        # NumPy has no bfloat16 and the like, so those are given as their bits.
        is_signed = type_.opcode == codes.OP_TYPE_INT and type_.words[1]
        name = f"{'int' if is_signed else 'uint'}{type_.words[0]}"
        return name if name in datatypes.SCALARS else "uint8"

    def _struct(self, type_: Instruction, depth: int) -> Struct:
        index, id_ = self._index, type_.result
        members = []
        for position, member_type in enumerate(type_.words):
            decorations = index.member_decorations[id_, position]
            offset = number(decorations, codes.DECORATION_OFFSET) or 0
            stride = number(decorations, codes.DECORATION_MATRIX_STRIDE) or 0
            row_major = codes.DECORATION_ROW_MAJOR in decorations
            held = self._read(member_type, depth + 1, stride, row_major)
            members.append((index.member_names[id_, position], offset, held))
        return datatypes.struct(index.names[id_] or f"_struct{id_}", members)

    def _image_name(self, image: Instruction, combined: bool) -> str:
        component, dimension, depth, arrayed, multisampled = image.words[:5]
        prefix = datatypes.vector_prefix(self._scalar(component))
        suffix = "MS" * bool(multisampled) + "Array" * bool(arrayed)
        if dimension == codes.DIM_SUBPASS_DATA:
            return f"{prefix}subpassInput{suffix}"
        shape = (
            "2DRect" if dimension == codes.DIM_RECT else grammar.enumerant_name("Dim", dimension)
        )
        if combined:
            return f"{prefix}sampler{shape}{suffix}{'Shadow' * (depth == 1)}"
        return f"{prefix}{'image' if is_storage(image) else 'texture'}{shape}{suffix}"


def is_storage(image: Instruction) -> bool:
    return image.words[5] == _STORAGE_USE
