"""GLSL's keywords, and the versions and extensions in which each is one.

The names of types are not here: they are identifiers, which the checker resolves.
"""

from __future__ import annotations

from typing import Final

from spirula.cfamily import tokens as tk
from spirula.source.symbols import Symbol

LAYOUT: Final = 80
PRECISION: Final = 81
COOPMAT: Final = 82

PRECISIONS: Final = ("lowp", "mediump", "highp")
_QUALIFIERS: Final = (
    "const uniform in out inout attribute varying centroid flat smooth noperspective invariant "
    "lowp mediump highp coherent volatile restrict readonly writeonly buffer shared patch sample "
    "precise subroutine"
)
_RESERVED: Final = (
    "common partition active asm class union enum typedef template this resource goto inline "
    "noinline public static extern external interface long short half fixed unsigned superp input "
    "output hvec2 hvec3 hvec4 fvec2 fvec3 fvec4 filter sizeof cast namespace using sampler3DRect"
)

KEYWORDS: Final[dict[str, int]] = {
    **tk.KEYWORDS,
    **dict.fromkeys(_QUALIFIERS.split(), tk.QUALIFIER),
    **dict.fromkeys(_RESERVED.split(), tk.RESERVED),
    "layout": LAYOUT,
    "precision": PRECISION,
}
"""Those of the newest version, with no extension."""

SINCE: Final = {
    "buffer": (430, 310),
    "shared": (140, 300),
    "patch": (400, 300),
    "sample": (400, 300),
    "precise": (400, 320),
    "subroutine": (400, 300),
    "coherent": (420, 300),
    "restrict": (420, 300),
    "readonly": (420, 300),
    "writeonly": (420, 300),
    "resource": (420, 300),
}
"""The desktop and the ES version before which a word is an identifier."""

_MEMORY: Final = "coherent restrict readonly writeonly"
_RAY_QUALIFIERS: Final = (
    "rayPayload{0} rayPayloadIn{0} hitAttribute{0} callableData{0} callableDataIn{0}"
)

BY_EXTENSION: Final = {
    "GL_ARB_shader_storage_buffer_object": f"buffer {_MEMORY}",
    "GL_ARB_shader_image_load_store": _MEMORY,
    "GL_ARB_tessellation_shader": "patch",
    "GL_ARB_gpu_shader5": "precise sample",
    "GL_EXT_gpu_shader5": "precise",
    "GL_OES_gpu_shader5": "precise",
    "GL_ANDROID_extension_pack_es31a": "precise",
    "GL_EXT_nonuniform_qualifier": "nonuniformEXT",
    "GL_KHR_memory_scope_semantics": (
        "devicecoherent queuefamilycoherent workgroupcoherent subgroupcoherent "
        "shadercallcoherent nonprivate"
    ),
    "GL_EXT_nontemporal_keyword": "nontemporal",
    "GL_EXT_ray_tracing": (
        _RAY_QUALIFIERS.format("EXT") + " shadercallcoherent ignoreIntersectionEXT terminateRayEXT"
    ),
    "GL_NV_ray_tracing": _RAY_QUALIFIERS.format("NV"),
    "GL_EXT_shader_invocation_reorder": "hitObjectAttributeEXT",
    "GL_NV_shader_invocation_reorder": "hitObjectAttributeNV",
    "GL_KHR_cooperative_matrix": "coopmat",
    "GL_EXT_mesh_shader": "perprimitiveEXT taskPayloadSharedEXT",
    "GL_NV_mesh_shader": "perprimitiveNV perviewNV taskNV",
    "GL_EXT_fragment_shader_barycentric": "pervertexEXT",
    "GL_NV_fragment_shader_barycentric": "pervertexNV",
    "GL_AMD_shader_explicit_vertex_parameter": "__explicitInterpAMD",
    "GL_EXT_demote_to_helper_invocation": "demote",
    "GL_EXT_terminate_invocation": "terminateInvocation",
}
"""The words that become keywords when an extension is enabled."""

_JUMPS: Final = {"demote", "terminateInvocation", "ignoreIntersectionEXT", "terminateRayEXT"}


def kind_of_extension_word(word: str) -> int:
    if word == "coopmat":
        return COOPMAT
    return tk.JUMP if word in _JUMPS else tk.QUALIFIER


def is_reserved(symbol: Symbol) -> bool:
    return symbol.spelling.startswith(b"gl_")
