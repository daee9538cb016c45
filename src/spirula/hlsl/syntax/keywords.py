"""HLSL's keywords and predefined macros, and the names of its own types."""

from __future__ import annotations

from typing import Final, final

from spirula.cfamily import tokens as tk
from spirula.cfamily.rules import Rules
from spirula.hlsl.syntax import modifiers
from spirula.options import stages
from spirula.options.record import Options
from spirula.source.symbols import SymbolTable

CLASS: Final = 80
ENUM: Final = 81
TYPEDEF: Final = 82
USING: Final = 83
NAMESPACE: Final = 84
TEMPLATE: Final = 85
CONSTANT_BLOCK: Final = 86
INTERFACE: Final = 87
DECLTYPE: Final = 88
LAST_DECLARING: Final = 88
OPERATOR: Final = 89
SIZEOF: Final = 90

_SCALARS: Final = (
    "bool int uint dword half float double min16float min10float min16int min12int min16uint "
    "int16_t uint16_t int32_t uint32_t int64_t uint64_t float16_t float32_t float64_t"
)
_WRITABLE: Final = (
    "Buffer StructuredBuffer Texture1D Texture1DArray Texture2D Texture2DArray Texture3D"
)
_TEMPLATES: Final = (
    "vector matrix TextureCube TextureCubeArray Texture2DMS Texture2DMSArray RWTexture2DMS "
    "RWTexture2DMSArray SubpassInput SubpassInputMS AppendStructuredBuffer ConsumeStructuredBuffer "
    "ConstantBuffer TextureBuffer InputPatch OutputPatch PointStream LineStream TriangleStream "
    "RayQuery"
)
_OTHER_TYPES: Final = (
    "void string sampler SamplerState SamplerComparisonState ByteAddressBuffer RWByteAddressBuffer "
    "RasterizerOrderedByteAddressBuffer RaytracingAccelerationStructure RayDesc "
    "BuiltInTriangleIntersectionAttributes int8_t4_packed uint8_t4_packed RAY_FLAG "
    "COMMITTED_STATUS CANDIDATE_TYPE"
)
_UNSUPPORTED_TEMPLATES: Final = (
    "SpirvType SpirvOpaqueType ext_result_id ext_type BufferPointer SampledTexture2D "
    "FeedbackTexture2D FeedbackTexture2DArray"
)
_STATE_TYPES: Final = (
    "texture Texture pixelshader PixelShader vertexshader VertexShader pixelfragment "
    "vertexfragment ComputeShader DomainShader GeometryShader HullShader BlendState "
    "DepthStencilState DepthStencilView RasterizerState RenderTargetView "
    "StateObjectConfig GlobalRootSignature LocalRootSignature SubobjectToExportsAssociation "
    "RaytracingShaderConfig RaytracingPipelineConfig RaytracingPipelineConfig1 TriangleHitGroup "
    "ProceduralPrimitiveHitGroup"
)
STATE_TYPE_NAMES: Final = _STATE_TYPES.split()
"""Of effects' objects and of ray tracing's subobjects, which describe pipelines."""
SCALAR_NAMES: Final = _SCALARS.split()
TEMPLATE_NAMES: Final = _TEMPLATES.split() + [
    prefix + name for prefix in ("", "RW", "RasterizerOrdered") for name in _WRITABLE.split()
]
OTHER_TYPE_NAMES: Final = _OTHER_TYPES.split()
RESERVED_TYPE_NAMES: Final = ["void", "bool", "int", "float", "double"]
"""The other types' names may be given to variables."""
RESERVED_BY_GLSLANG: Final = (
    r"void|string|dword|vector|matrix|uint64_t|min16uint|half\d|[Ss]ampler\w*|\w+(Stream|Patch)"
    r"|(bool|u?int|float|double|min1\d[a-z]+)\d(x\d)?|(RW)?(Texture\w+|Buffer)|SubpassInput\w*"
    r"|(RW|Append|Consume)?(Structured|ByteAddress)Buffer"
)
"""A pattern for the same, among HLSL's own types, in glslang's dialect."""
LAYOUT_KEYS: Final = (
    r"set|binding|location|component|index|offset|align|input_attachment_index|constant_id"
    r"|xfb_\w+|local_size_\w+|(max_)?vertices|invocations|stream"
)
"""A pattern: what may take a value in `layout(...)`."""
UNSUPPORTED_TEMPLATE_NAMES: Final = _UNSUPPORTED_TEMPLATES.split()
OLD_SAMPLING: Final = r"tex(1D|2D|3D|CUBE)(bias|grad|lod|proj)?"
"""A pattern: Direct3D 9's functions."""
UNSUPPORTED_NAMES: Final = r"Feedback\w+|Barrier|Process\w+TessFactors\w*|\w*Node(Input|Output)\w*"
"""A pattern: what HLSL has and Spirula does not."""

# What follows a scalar's name in that of each of its `shapes`.
SHAPES: Final = ["", *"1234", *[f"{rows}x{columns}" for rows in "1234" for columns in "1234"]]
NUMERIC_NAMES: Final = {
    scalar + suffix: number * len(SHAPES) + shape
    for number, scalar in enumerate(SCALAR_NAMES)
    for shape, suffix in enumerate(SHAPES)
}
"""Each with its scalar's place in `SCALAR_NAMES` and its shape, as the two digits of a number."""

_STAGE_NUMBERS: Final = {
    "PIXEL": (stages.FRAGMENT, 0),
    "VERTEX": (stages.VERTEX, 1),
    "GEOMETRY": (stages.GEOMETRY, 2),
    "HULL": (stages.TESS_CONTROL, 3),
    "DOMAIN": (stages.TESS_EVALUATION, 4),
    "COMPUTE": (stages.COMPUTE, 5),
    "LIBRARY": ("", 6),
    "MESH": (stages.MESH, 13),
    "AMPLIFICATION": (stages.TASK, 14),
}
_FIXED_MACROS: Final = {
    "__hlsl_dx_compiler": 1,
    "__spirv__": 1,
    "__DXC_VERSION_MAJOR": 1,
    "__DXC_VERSION_MINOR": 8,
    "__DXC_VERSION_RELEASE": 2407,
    "__DXC_VERSION_COMMITS": 0,
    "__SPIRV_MAJOR_VERSION__": 1,
    **{f"__SHADER_STAGE_{name}": number for name, (_, number) in _STAGE_NUMBERS.items()},
}
_VARYING_MACROS: Final = (
    "__HLSL_VERSION __HLSL_ENABLE_16_BIT __SHADER_TARGET_STAGE __SHADER_TARGET_MAJOR "
    "__SHADER_TARGET_MINOR __SPIRV_MINOR_VERSION__"
)

_RESERVED: Final = (
    "auto catch char const_cast explicit friend goto long mutable new reinterpret_cast short "
    "signed static_cast throw try union virtual"
)
KEYWORDS: Final[dict[str, int]] = {
    **tk.KEYWORDS,
    **dict.fromkeys(modifiers.KEYWORDS, tk.QUALIFIER),
    **dict.fromkeys([*_FIXED_MACROS, *_VARYING_MACROS.split()], tk.PREDEFINED),
    **dict.fromkeys(_RESERVED.split(), tk.RESERVED),
    "__COUNTER__": tk.PREDEFINED,
    "class": CLASS,
    "enum": ENUM,
    "typedef": TYPEDEF,
    "using": USING,
    "namespace": NAMESPACE,
    "template": TEMPLATE,
    "cbuffer": CONSTANT_BLOCK,
    "tbuffer": CONSTANT_BLOCK,
    "interface": INTERFACE,
    "__decltype": DECLTYPE,
    "operator": OPERATOR,
    "sizeof": SIZEOF,
}


def follows_glslang(options: Options) -> bool:
    """Whether the shader is in glslang's dialect, and gets its bindings, locations and packing."""
    return options.dialect == "glslang" or options.dialect == "glslc"


@final
class HlslRules(Rules):
    def __init__(self, symbols: SymbolTable, options: Options) -> None:
        super().__init__(symbols)
        self._options = options
        self.is_glslang = follows_glslang(options)
        self.stage = options.stage or ""
        if self.is_glslang:
            self.own_directives = ["pragma", "version", "extension"]
            self.numbered_files = True
            self.pastes_expanded = True

    def predefined(self, name: str) -> str | None:
        options = self._options
        if self.is_glslang:
            return None
        if name == "__HLSL_ENABLE_16_BIT":
            return "1" if options.enable_16bit_types else None
        by_stage = dict(_STAGE_NUMBERS.values())
        macros = {
            **_FIXED_MACROS,
            "__HLSL_VERSION": options.hlsl_version,
            "__SHADER_TARGET_STAGE": by_stage.get(options.stage or "", by_stage[""]),
            "__SHADER_TARGET_MAJOR": options.shader_model // 10,
            "__SHADER_TARGET_MINOR": options.shader_model % 10,
            "__SPIRV_MINOR_VERSION__": options.target.spirv % 10,
        }
        return str(macros[name])
