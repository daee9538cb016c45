"""HLSL's own types and templates of types."""

from __future__ import annotations

from typing import Final

from mypy_extensions import i64

from spirula.hlsl import registers, types
from spirula.hlsl.context import Checker
from spirula.hlsl.formats import FORMATS
from spirula.hlsl.meanings import Alias, BuiltinTemplate
from spirula.hlsl.syntax import keywords, modifiers
from spirula.hlsl.types import Argument, Buffer, Field, RayQuery, Record, Stream, Synonym, Texture
from spirula.ir import codes
from spirula.ir import types as ir
from spirula.ir.types import POISON, Member, Struct, Type
from spirula.ir.values import Constant
from spirula.source.symbols import Meaning

# Each scalar as it is, and as it is with 16-bit types enabled.
_SCALARS: Final = {
    "bool": (ir.BOOL, ir.BOOL),
    "int": (ir.I32, ir.I32),
    "uint": (ir.U32, ir.U32),
    "dword": (ir.U32, ir.U32),
    "half": (ir.HALF_AS_F32, ir.F16),
    "float": (ir.F32, ir.F32),
    "double": (ir.F64, ir.F64),
    "min16float": (ir.RELAXED_F32, ir.F16),
    "min10float": (ir.RELAXED_F32, ir.F16),
    "min16int": (ir.RELAXED_I32, ir.I16),
    "min12int": (ir.RELAXED_I32, ir.I16),
    "min16uint": (ir.RELAXED_U32, ir.U16),
    "int16_t": (POISON, ir.I16),
    "uint16_t": (POISON, ir.U16),
    "float16_t": (POISON, ir.F16),
    "int32_t": (ir.I32, ir.I32),
    "uint32_t": (ir.U32, ir.U32),
    "int64_t": (ir.I64, ir.I64),
    "uint64_t": (ir.U64, ir.U64),
    "float32_t": (ir.F32, ir.F32),
    "float64_t": (ir.F64, ir.F64),
}
_SIMPLE: Final = {
    "void": ir.VOID,
    "string": ir.STRING,
    **{f"sampler{kind}": ir.SAMPLER for kind in ("", "1D", "2D", "3D", "CUBE")},
    "SamplerState": ir.SAMPLER,
    "SamplerComparisonState": ir.COMPARISON_SAMPLER,
    "RaytracingAccelerationStructure": ir.ACCELERATION_STRUCTURE,
    **dict.fromkeys(
        ["int8_t4_packed", "uint8_t4_packed", "RAY_FLAG", "COMMITTED_STATUS", "CANDIDATE_TYPE"],
        ir.U32,
    ),
}
_TEMPLATES: Final = frozenset(keywords.TEMPLATE_NAMES)
_FLOAT3: Final = ir.vector(ir.F32, 3)
_FLOAT4: Final = ir.vector(ir.F32, 4)
_RECORDS: Final = {
    "RayDesc": {"Origin": _FLOAT3, "TMin": ir.F32, "Direction": _FLOAT3, "TMax": ir.F32},
    "BuiltInTriangleIntersectionAttributes": {"barycentrics": ir.vector(ir.F32, 2)},
}
_DIMENSIONS: Final = {
    "1D": codes.DIM_1D,
    "2D": codes.DIM_2D,
    "3D": codes.DIM_3D,
    "Cube": codes.DIM_CUBE,
    "Subpass": codes.DIM_SUBPASS_DATA,
    "Buffer": codes.DIM_BUFFER,
}
_TEXTURES: Final[dict[tuple[object, ...], Type]] = {}
"""Those of numbers are finite in number, and shared by every compilation."""
_BUFFER_FORMS: Final = {
    "ConstantBuffer": types.CONSTANTS,
    "TextureBuffer": types.CONSTANTS,
    "StructuredBuffer": types.STRUCTURED,
    "RWStructuredBuffer": types.STRUCTURED,
    "RasterizerOrderedStructuredBuffer": types.STRUCTURED,
    "AppendStructuredBuffer": types.APPEND,
    "ConsumeStructuredBuffer": types.CONSUME,
}


def fixed_types() -> dict[str, Type]:
    """The usual types among those that no option changes."""
    numbers = {
        scalar + suffix: _SCALARS[scalar][0].shapes[shape]
        for scalar in ("bool", "int", "uint", "float")
        for shape, suffix in enumerate(keywords.SHAPES)
    }
    return numbers | _SIMPLE


def type_meaning(cx: Checker, name: str) -> Meaning | None:
    number = keywords.NUMERIC_NAMES.get(name)
    if number is not None:
        return _number_meaning(cx, name, number)
    if name in _SIMPLE:
        return Alias(0, _SIMPLE[name])
    if name in _TEMPLATES:
        return BuiltinTemplate(name)
    if name in _RECORDS:
        return Alias(0, builtin_record(cx, name))
    if name.endswith("ByteAddressBuffer") and name in keywords.OTHER_TYPE_NAMES:
        return Alias(0, _buffer(cx, name, types.BYTES, ir.U32))
    return None


def _number_meaning(cx: Checker, name: str, number: int) -> Alias | None:
    scalar = scalar_named(cx, keywords.SCALAR_NAMES[number // ir.SHAPES])
    if scalar is POISON:
        return None
    type_ = scalar.shapes[number % ir.SHAPES]
    if name.startswith("min1") and (scalar.width == 16 or not name.startswith("min16")):
        type_ = cx.made_types.setdefault((name,), Synonym(name, type_, False))
        cx.has_precision_synonyms = True
    return Alias(0, type_)


def scalar_named(cx: Checker, name: str) -> Type:
    plain, small = _SCALARS[name]
    return small if cx.options.enable_16bit_types else plain


def builtin_record(cx: Checker, name: str) -> Type:
    known = cx.made_types.get((name,))
    if known is not None:
        return known
    record = cx.made_types[name,] = Record(name, 0, cx.new_space(0, None))
    for field_name, type_ in _RECORDS[name].items():
        field = Field(0, field_name, type_, record)
        record.fields.append(field)
        record.add_member(field, Member(field_name, type_))
        record.space.names[cx.table.named(field_name)] = field
        record.item_count += type_.leaves
    record.settle()
    record.is_complete = True
    return record


def instance(cx: Checker, name: str, arguments: list[Argument], at: i64) -> Alias | None:
    """The type `name<arguments>`, or None after an error."""
    given = [argument for argument in arguments if isinstance(argument, Type)]
    numbers = [argument.integer for argument in arguments if isinstance(argument, Constant)]
    content = given[0] if given else POISON
    is_ordered = len(given) <= 1 and (not given or arguments[0] is content)
    result = POISON
    if not is_ordered or (numbers and not given and name != "RayQuery"):
        pass
    elif name == "vector" or name == "matrix":
        result = _shaped(name, given[0] if given else ir.F32, numbers)
    elif name == "RayQuery":
        if not given and 1 <= len(numbers) <= 2:
            result = cx.made_types.setdefault((name, numbers[0]), RayQuery(numbers[0]))
    elif name.endswith("Patch"):
        if len(numbers) == 1 and 1 <= numbers[0] <= 32 and _is_data(content):
            modifier = modifiers.INPUT_PATCH if name == "InputPatch" else modifiers.OUTPUT_PATCH
            return Alias(0, cx.module.array(content, numbers[0]), modifier)
    elif name.endswith("Stream"):
        if not numbers and _is_data(content):
            result = cx.made_types.setdefault((name, content), Stream(name, content))
    elif name in _BUFFER_FORMS:
        form = _BUFFER_FORMS[name]
        is_suited = form != types.CONSTANTS or isinstance(content, Record)
        if not numbers and _is_data(content) and is_suited:
            result = _buffer(cx, name, form, content)
    elif len(numbers) <= ("MS" in name):
        return _texture_instance(cx, name, given[0] if given else _FLOAT4, at)
    if result is POISON:
        cx.report.error(at, f"'{name}{types.spell_arguments(arguments)}' is not a valid type")
        return None
    return Alias(0, result)


def arguments_of(type_: Type, name: str) -> list[Argument] | None:
    """The reverse of `instance`, for deduction."""
    if name == "vector" and type_.kind == ir.VECTOR:
        return [type_.scalar, Constant(ir.I32, int(type_.count))]
    if name == "matrix" and type_.kind == ir.MATRIX:
        sides = (type_.count, type_.element.count)
        return [type_.scalar, Constant(ir.I32, int(sides[0])), Constant(ir.I32, int(sides[1]))]
    if name.endswith("Patch") and type_.kind == ir.ARRAY:
        return [type_.element, Constant(ir.I32, int(type_.count))]
    if isinstance(type_, Texture) and type_.kind_name == name:
        return [type_.texel]
    if isinstance(type_, (Buffer, Stream)) and type_.kind_name == name:
        return [type_.content]
    if isinstance(type_, RayQuery) and name == "RayQuery":
        return [Constant(ir.U32, type_.ray_flags)]
    return None


def _is_data(type_: Type) -> bool:
    if type_.traits & (types.HOLDS_RESOURCE | ir.HAS_RUNTIME_ARRAY) or type_.kind == ir.NOTHING:
        return False
    return not isinstance(type_, Record) or type_.is_complete


def _shaped(name: str, scalar: Type, numbers: list[int]) -> Type:
    wanted = 1 if name == "vector" else 2
    if scalar.kind != ir.SCALAR or len(numbers) > wanted:
        return POISON
    sides = [*numbers, 4, 4][:wanted]
    if min(sides) < 1 or max(sides) > 4:
        return POISON
    return scalar.shapes[sides[0]] if wanted == 1 else ir.matrix(scalar, sides[0], sides[1])


def _buffer(cx: Checker, name: str, form: i64, content: Type) -> Type:
    holds_matrices = ir.without_arrays(content).kind == ir.MATRIX
    key = (name, content, cx.majorness if holds_matrices else 0)
    known = cx.made_types.get(key)
    if known is not None:
        return known
    if form == types.CONSTANTS:
        block = registers.stored_type(cx, content, True, registers.CONSTANTS)
        assert isinstance(block, Struct)
    else:
        is_column_major = cx.majorness != modifiers.ROW_MAJOR
        stored = registers.stored_type(cx, content, is_column_major, registers.PLAIN)
        elements = Member("", cx.module.array(stored, 0))
        elements.row_major = is_column_major
        suffix = "" if form == types.BYTES else "." + types.spell(content)
        block = Struct(f"type.{name}{suffix}", [elements])
    counts = form == types.STRUCTURED and name != "StructuredBuffer" and cx.uses_counters
    counter: Type | None = None
    if counts or form == types.APPEND or form == types.CONSUME:
        made = Struct("type.ACSBuffer.counter", [Member("counter", ir.I32)])
        counter = cx.made_types.setdefault(("counter",), made)
    assert counter is None or isinstance(counter, Struct)
    buffer = cx.made_types[key] = Buffer(name, form, content, block, counter)
    return buffer


def texel_scalars(texel: Type) -> list[Type]:
    """The scalars of one texel; none if it is too large or holds something else."""
    if types.is_numeric(texel):
        return [texel.scalar] * texel.leaves
    if not isinstance(texel, Record) or not 1 <= texel.item_count <= 4:
        return []
    scalars: list[Type] = []
    for field in texel.fields:
        scalars += texel_scalars(field.type) if not field.bits else []
    return scalars if len(scalars) == texel.item_count else []


def _texture_instance(cx: Checker, name: str, texel: Type, at: i64) -> Alias | None:
    texel = texel.base if isinstance(texel, Synonym) else texel
    scalars = texel_scalars(texel)
    if not 1 <= len(scalars) <= 4 or scalars.count(scalars[0]) != len(scalars):
        text = f"a '{name}' holds up to four components of one scalar type, not '{cx.spell(texel)}'"
        cx.report.error(at, text)
        return None
    if scalars[0] is ir.F64:
        cx.report.error(at, f"Vulkan has no '{name}' of 'double'")
        return None
    is_writable = name.startswith(("RW", "Rasterizer"))
    format_ = "unknown"
    if (is_writable or name == "Buffer") and cx.options.storage_formats:
        format_ = _natural_format(cx, scalars[0], len(scalars))
    return Alias(0, texture(cx, name, texel, FORMATS[format_]))


def _natural_format(cx: Checker, scalar: Type, count: int) -> str:
    channels = ["r", "rg", "rgba" if cx.is_glslang else "", "rgba"][count - 1]
    width = 16 if scalar.plain is not scalar and not cx.is_glslang else scalar.width
    name = f"{channels}{width}{['f', 'i', 'ui', 'ui'][scalar.family]}"
    return name if name in FORMATS else "unknown"


def texture(cx: Checker, name: str, texel: Type, format_: int) -> Type:
    made_types = _TEXTURES if types.is_numeric(texel) else cx.made_types
    known = made_types.get((name, texel, format_))
    if known is not None:
        return known
    scalar = texel_scalars(texel)[0]
    family = ir.UNSIGNED if scalar is ir.BOOL else scalar.family
    dim = next(code for word, code in _DIMENSIONS.items() if word in name)
    is_storage = name.startswith(("RW", "Rasterizer", "Subpass"))
    sampled = ir.scalar_of(family, max(scalar.width, 32))
    image = ir.image(dim, sampled, "Array" in name, "MS" in name, is_storage, False, format_)
    assert image is not None
    return made_types.setdefault((name, texel, format_), Texture(name, texel, image))
