"""The capabilities that wgpu reads. Some of them also need a feature of its device."""

from __future__ import annotations

from typing import Final

from spirula.ir import codes as c

_KNOWN: Final = frozenset(
    [
        *(c.CAPABILITY_SHADER, c.CAPABILITY_MATRIX, c.CAPABILITY_VULKAN_MEMORY_MODEL),
        *(c.CAPABILITY_CLIP_DISTANCE, c.CAPABILITY_GEOMETRY),
        *(c.CAPABILITY_SAMPLE_RATE_SHADING, c.CAPABILITY_DERIVATIVE_CONTROL),
        *(c.CAPABILITY_IMAGE_QUERY, c.CAPABILITY_SAMPLED1D, c.CAPABILITY_IMAGE1D),
        *(c.CAPABILITY_SAMPLED_CUBE_ARRAY, c.CAPABILITY_STORAGE_IMAGE_EXTENDED_FORMATS),
        *(c.CAPABILITY_FLOAT16, c.CAPABILITY_FLOAT64, c.CAPABILITY_INT64),
        *(c.CAPABILITY_INT64_ATOMICS, c.CAPABILITY_ATOMIC_FLOAT32_ADD_EXT),
        c.CAPABILITY_STORAGE_BUFFER16_BIT_ACCESS,
        c.CAPABILITY_UNIFORM_AND_STORAGE_BUFFER16_BIT_ACCESS,
        *range(c.CAPABILITY_GROUP_NON_UNIFORM, c.CAPABILITY_GROUP_NON_UNIFORM_SHUFFLE_RELATIVE + 1),
        c.CAPABILITY_RUNTIME_DESCRIPTOR_ARRAY,
    ]
)


def refusal(capability: int) -> str:
    """Why a module for wgpu cannot have the capability, if it cannot."""
    if capability in _KNOWN:
        return ""
    from spirula.spirv.grammar import enumerant_name

    name = enumerant_name("Capability", capability)
    return f"this needs SPIR-V's capability {name}, which wgpu lacks"
