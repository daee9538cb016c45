"""GLSL's own constants. The limits are the usual defaults, since a compiler knows no device."""

from __future__ import annotations

from typing import Final

from spirula.glsl.extensions import COOPERATIVE_MATRICES, NV_RAY_TRACING, Needs, extension
from spirula.ir.folding import from_numbers
from spirula.ir.types import I32, U32, Type, vector
from spirula.ir.values import Constant

_LIMITS: Final = (
    "VertexAttribs=64 VertexUniformComponents=4096 VertexUniformVectors=128 VaryingFloats=64 "
    "VaryingComponents=60 VaryingVectors=8 VertexOutputComponents=64 VertexOutputVectors=16 "
    "FragmentInputComponents=128 FragmentInputVectors=15 FragmentUniformComponents=4096 "
    "FragmentUniformVectors=16 VertexTextureImageUnits=32 CombinedTextureImageUnits=80 "
    "TextureImageUnits=32 DrawBuffers=32 ProgramTexelOffset=7 ClipDistances=8 CullDistances=8 "
    "CombinedClipAndCullDistances=8 Samples=4 Viewports=16 ImageUnits=8 ImageSamples=0 "
    "CombinedImageUnitsAndFragmentOutputs=8 CombinedShaderOutputResources=8 "
    "VertexImageUniforms=0 TessControlImageUniforms=0 TessEvaluationImageUniforms=0 "
    "GeometryImageUniforms=0 FragmentImageUniforms=8 ComputeImageUniforms=8 "
    "CombinedImageUniforms=8 ComputeUniformComponents=1024 ComputeTextureImageUnits=16 "
    "ComputeWorkGroupCount=65535,65535,65535 ComputeWorkGroupSize=1024,1024,64 "
    "GeometryInputComponents=64 GeometryOutputComponents=128 GeometryTextureImageUnits=16 "
    "GeometryOutputVertices=256 GeometryTotalOutputComponents=1024 "
    "GeometryUniformComponents=1024 GeometryVaryingComponents=64 TessControlInputComponents=128 "
    "TessControlOutputComponents=128 TessControlTextureImageUnits=16 "
    "TessControlUniformComponents=1024 TessControlTotalOutputComponents=4096 "
    "TessEvaluationInputComponents=128 TessEvaluationOutputComponents=128 "
    "TessEvaluationTextureImageUnits=16 TessEvaluationUniformComponents=1024 "
    "TessPatchComponents=120 PatchVertices=32 TessGenLevel=64 TransformFeedbackBuffers=4 "
    "TransformFeedbackInterleavedComponents=64 VertexAtomicCounters=0 "
    "TessControlAtomicCounters=0 TessEvaluationAtomicCounters=0 GeometryAtomicCounters=0 "
    "FragmentAtomicCounters=8 ComputeAtomicCounters=8 CombinedAtomicCounters=8 "
    "AtomicCounterBindings=1 VertexAtomicCounterBuffers=0 TessControlAtomicCounterBuffers=0 "
    "TessEvaluationAtomicCounterBuffers=0 GeometryAtomicCounterBuffers=0 "
    "FragmentAtomicCounterBuffers=1 ComputeAtomicCounterBuffers=1 "
    "CombinedAtomicCounterBuffers=1 AtomicCounterBufferSize=16384"
)
_RAY_FLAGS: Final = (
    "None=0 Opaque=1 NoOpaque=2 TerminateOnFirstHit=4 SkipClosestHitShader=8 "
    "CullBackFacingTriangles=16 CullFrontFacingTriangles=32 CullOpaque=64 CullNoOpaque=128"
)
_SCOPES: Final = extension("GL_KHR_memory_scope_semantics")
_RAYS: Final = extension("GL_EXT_ray_tracing GL_EXT_ray_query")
_MATRICES: Final = extension(COOPERATIVE_MATRICES)
_QUERIES: Final = extension("GL_EXT_ray_query")

# A pattern for the names, their scalar, their gate, and each name's part with its value.
_GROUPS: Final[list[tuple[str, Type, Needs | None, str]]] = [
    ("gl_Max{}", I32, None, _LIMITS),
    ("gl_Min{}", I32, None, "ProgramTexelOffset=-8"),
    (
        "gl_Scope{}",
        I32,
        _SCOPES,
        "Device=1 Workgroup=2 Subgroup=3 Invocation=4 QueueFamily=5 ShaderCallEXT=6",
    ),
    (
        "gl_Semantics{}",
        I32,
        _SCOPES,
        "Relaxed=0 Acquire=2 Release=4 AcquireRelease=8 MakeAvailable=8192 MakeVisible=16384 "
        "Volatile=32768",
    ),
    ("gl_StorageSemantics{}", I32, _SCOPES, "None=0 Buffer=64 Shared=256 Image=2048 Output=4096"),
    ("gl_RayFlags{}EXT", U32, _RAYS, _RAY_FLAGS),
    ("gl_RayFlags{}NV", U32, extension(NV_RAY_TRACING), _RAY_FLAGS),
    (
        "gl_RayFlags{}EXT",
        U32,
        extension("GL_EXT_ray_flags_primitive_culling"),
        "SkipTriangles=256 SkipAABB=512",
    ),
    (
        "gl_RayFlags{}EXT",
        U32,
        extension("GL_EXT_opacity_micromap"),
        "ForceOpacityMicromap2State=1024",
    ),
    ("gl_MatrixUse{}", I32, _MATRICES, "A=0 B=1 Accumulator=2"),
    ("gl_MatrixOperands{}", I32, _MATRICES, "SaturatingAccumulation=16"),
    ("gl_CooperativeMatrixLayout{}", I32, _MATRICES, "RowMajor=0 ColumnMajor=1"),
    ("gl_HitKind{}FacingTriangleEXT", U32, _RAYS, "Front=254 Back=255"),
    ("gl_RayQueryCommittedIntersection{}EXT", U32, _QUERIES, "None=0 Triangle=1 Generated=2"),
    ("gl_RayQueryCandidateIntersection{}EXT", U32, _QUERIES, "Triangle=0 AABB=1"),
    (
        "gl_ShadingRateFlag{}PixelsEXT",
        I32,
        extension("GL_EXT_fragment_shading_rate"),
        "2Vertical=1 4Vertical=2 2Horizontal=4 4Horizontal=8",
    ),
]

CONSTANTS: Final[dict[str, tuple[Type, Needs | None, str]]] = {
    pattern.format(entry.partition("=")[0]): (scalar, gate, entry.partition("=")[2])
    for pattern, scalar, gate, entries in _GROUPS
    for entry in entries.split()
}


def value_of(name: str) -> Constant:
    scalar, _, text = CONSTANTS[name]
    numbers: list[int | float] = [int(number) for number in text.split(",")]
    return from_numbers(vector(scalar, len(numbers)), numbers)
