"""The ray-tracing stages, every target, and the macros that tell stages and profiles apart."""

import pytest

from spirula.options.targets import TARGET_ENVS
from support import assert_in_order, compile_valid, expect_error

RAYS = "#version 460\n#extension GL_EXT_ray_tracing : require\n"
SCENE = "layout(binding = 0) uniform accelerationStructureEXT scene;"
TRACE = "traceRayEXT(scene, gl_RayFlagsOpaqueEXT, 255, 0, 0, 0, vec3(0), 0.0, vec3(1), 9.0, 1);"
INCOMING = "layout(location = 1) rayPayloadInEXT vec3 color;"


@pytest.mark.parametrize(
    ("stage", "declarations", "code", "instruction"),
    [
        (
            "ray_generation",
            f"{SCENE} layout(location = 1) rayPayloadEXT vec3 color;",
            TRACE,
            "OpTraceRayKHR ... %color",
        ),
        ("closest_hit", SCENE + INCOMING, TRACE, "OpTraceRayKHR ... %color"),
        (
            "any_hit",
            "hitAttributeEXT vec2 at;",
            "if (at.x > 0.5) ignoreIntersectionEXT;",
            "OpIgnoreIntersectionKHR",
        ),
        ("intersection", "", "reportIntersectionEXT(gl_RayTminEXT, 0);", "OpReportIntersectionKHR"),
        (
            "miss",
            "layout(location = 2) callableDataEXT float data;",
            "executeCallableEXT(gl_LaunchIDEXT.x, 2);",
            "OpExecuteCallableKHR %_ %data",
        ),
        (
            "callable",
            "callableDataInEXT float data; layout(shaderRecordEXT) buffer Record { float gain; };",
            "data *= gain;",
            "OpVariable %_ ShaderRecordBufferKHR",
        ),
    ],
)
def test_ray_stage(stage, declarations, code, instruction):
    source = f"{RAYS}{declarations} void main() {{ {code} }}"
    assert_in_order(compile_valid(source, stage=stage, target_env="vulkan1.2"), instruction)


def test_a_ray_stage_needs_its_extension_where_it_is_first_used():
    source = "#version 460\nvoid main() {\n gl_LaunchIDEXT; }"
    expect_error(source, "GL_EXT_ray_tracing", 3, stage="miss", target_env="vulkan1.2")


def test_a_ray_query_goes_through_a_function():
    source = f"""#version 460
        #extension GL_EXT_ray_query : require
        {SCENE} layout(location = 0) out float t;
        void finish(rayQueryEXT query) {{ while (rayQueryProceedEXT(query)) {{}} }}
        void main() {{
            rayQueryEXT query;
            rayQueryInitializeEXT(query, scene, 0, 255, vec3(0), 0.0, vec3(1), 9.0);
            finish(query);
            t = rayQueryGetIntersectionTEXT(query, true);
        }}"""
    module = compile_valid(source, stage="fragment", target_env="vulkan1.2")
    assert_in_order(module, "OpRayQueryInitializeKHR $q", "OpRayQueryProceedKHR %bool $q")


@pytest.mark.parametrize("version", ["450", "460", "310 es", "320 es"])
@pytest.mark.parametrize("target_env", [name for name in TARGET_ENVS if name != "wgpu"])
def test_every_version_for_every_target(version, target_env):
    source = f"""#version {version}
        struct Pair {{ highp float a; bool b; }};
        layout(binding = 0, std430) buffer Data {{ Pair pairs[]; }};
        void main() {{ if (!pairs[0].b) discard; pairs[pairs.length() - 1] = pairs[0]; }}"""
    module = compile_valid(source, stage="fragment", target_env=target_env)
    assert module.spirv[5] == TARGET_ENVS[target_env][1] - 10


@pytest.mark.parametrize(
    ("version", "macro", "is_defined"),
    [
        ("450", "GL_VERTEX_SHADER", True),
        ("450", "GL_FRAGMENT_SHADER", False),
        ("450", "GL_ARB_gpu_shader5", True),
        ("450", "GL_OES_standard_derivatives", False),
        ("450", "GL_ES", False),
        ("450", "GL_NV_cooperative_matrix", False),
        ("310 es", "GL_ARB_gpu_shader5", False),
        ("310 es", "GL_EXT_geometry_shader", True),
        ("310 es", "GL_ES", True),
    ],
)
def test_predefined_macros(version, macro, is_defined):
    test = "#ifndef" if is_defined else "#ifdef"
    compile_valid(
        f"#version {version}\n{test} {macro}\n#error\n#endif\nvoid main() {{}}", stage="vertex"
    )
