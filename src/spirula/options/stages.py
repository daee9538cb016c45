"""The names of stages and languages, and what a file's name says about them."""

from typing import Final

VERTEX: Final = "vertex"
TESS_CONTROL: Final = "tess_control"
TESS_EVALUATION: Final = "tess_evaluation"
GEOMETRY: Final = "geometry"
FRAGMENT: Final = "fragment"
COMPUTE: Final = "compute"
TASK: Final = "task"
MESH: Final = "mesh"
RAY_GENERATION: Final = "ray_generation"
ANY_HIT: Final = "any_hit"
CLOSEST_HIT: Final = "closest_hit"
MISS: Final = "miss"
INTERSECTION: Final = "intersection"
CALLABLE: Final = "callable"

STAGE_OF_EXTENSION: Final = {
    "vert": VERTEX,
    "tesc": TESS_CONTROL,
    "tese": TESS_EVALUATION,
    "geom": GEOMETRY,
    "frag": FRAGMENT,
    "comp": COMPUTE,
    "task": TASK,
    "mesh": MESH,
    "rgen": RAY_GENERATION,
    "rahit": ANY_HIT,
    "rchit": CLOSEST_HIT,
    "rmiss": MISS,
    "rint": INTERSECTION,
    "rcall": CALLABLE,
}
EXTENSION_OF_STAGE: Final = {stage: short for short, stage in STAGE_OF_EXTENSION.items()}
STAGES: Final = list(EXTENSION_OF_STAGE)

# The spellings of `#pragma shader_stage` and of glslc's `-fshader-stage`.
STAGE_OF_PRAGMA: Final = {
    "vertex": VERTEX,
    "tesscontrol": TESS_CONTROL,
    "tesseval": TESS_EVALUATION,
    "geometry": GEOMETRY,
    "fragment": FRAGMENT,
    "compute": COMPUTE,
    "task": TASK,
    "mesh": MESH,
    "raygen": RAY_GENERATION,
    "anyhit": ANY_HIT,
    "closest": CLOSEST_HIT,
    "miss": MISS,
    "intersect": INTERSECTION,
    "callable": CALLABLE,
}

STAGE_OF_PROFILE: Final = {
    "vs": VERTEX,
    "hs": TESS_CONTROL,
    "ds": TESS_EVALUATION,
    "gs": GEOMETRY,
    "ps": FRAGMENT,
    "cs": COMPUTE,
    "as": TASK,
    "ms": MESH,
    "lib": "",
}
"""By how HLSL's profile starts, as in `ps_6_0`. A library has no one stage."""

GLSL: Final = "glsl"
HLSL: Final = "hlsl"
WGSL: Final = "wgsl"
LANGUAGES: Final = [GLSL, HLSL, WGSL]

LANGUAGE_OF_EXTENSION: Final = {"glsl": GLSL, "hlsl": HLSL, "fx": HLSL, "wgsl": WGSL}


def stage_of_path(path: str) -> str | None:
    """The stage that `light.frag`, `light.frag.hlsl` or `light.hlsl.frag` names."""
    return _look_up_extensions(path, STAGE_OF_EXTENSION)


def language_of_path(path: str) -> str | None:
    """The language that a file's extensions name. A stage's extension alone means GLSL."""
    language = _look_up_extensions(path, LANGUAGE_OF_EXTENSION)
    if language is None and stage_of_path(path) is not None:
        return GLSL
    return language


def _look_up_extensions(path: str, table: dict[str, str]) -> str | None:
    extensions = path.lower().rsplit(".", 2)[1:]
    for extension in reversed(extensions):
        if extension in table:
            return table[extension]
    return None
