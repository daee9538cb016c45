"""`spirula.check` and `spirula check`."""

import pytest

import spirula
from spirula.cli import main
from support import compile_valid
from support.environment import REPOSITORY


def glsl(name, declarations, body=""):
    return compile_valid(f"#version 450\n{declarations}\nvoid main() {{ {body} }}", path=name)


def vertex(declarations, value="vec4(0)"):
    return glsl("a.vert", declarations, f"gl_Position = {value};")


def fragment(declarations, value="vec4(0)"):
    return glsl("b.frag", f"{declarations} layout(location = 0) out vec4 o;", f"o = {value};")


def fault(*shaders):
    """The one error's message. It must point at a declaration in each file."""
    with pytest.raises(spirula.CompileError) as refusal:
        spirula.check(*shaders)
    (error,) = refusal.value.diagnostics
    assert [(each.file, each.line) for each in (error, *error.notes)] == [
        ("b.frag", 2),
        ("a.vert", 2),
    ]
    return error.message


@pytest.mark.parametrize(
    ("output", "input_", "message"),
    [
        (
            "layout(location = 0) out vec2 uv;",
            "layout(location = 1) in vec2 uv;",
            "no matching vertex output",
        ),
        (
            "layout(location = 0) out vec2 a;",
            "layout(location = 1) in vec2 b;",
            "no matching vertex output",
        ),
        (
            "layout(location = 0) out vec3 uv;",
            "layout(location = 0) in vec2 uv;",
            "is vec2, but the vertex output is vec3",
        ),
        ("layout(location = 0) out int n;", "layout(location = 0) flat in uint n;", "is uint, but"),
        (
            "layout(location = 0) out float x;",
            "layout(location = 0, component = 1) in float x;",
            "component 1 has no",
        ),
    ],
)
def test_an_input_must_match_an_output(output, input_, message):
    assert message in fault(vertex(output), fragment(input_))


@pytest.mark.parametrize(
    ("first", "second", "message"),
    [
        ("uniform U { vec4 v; };", "readonly buffer U { vec4 v; };", "two kinds of descriptor"),
        ("uniform U { vec4 v; vec4 w; };", "uniform U { vec4 w; vec4 v; };", "two layouts"),
        (
            "uniform U { vec4 v; int n; };",
            "uniform U { vec4 v; float x; };",
            "'x' (float) at byte 16",
        ),
        (
            "uniform U { vec4 v; mat4 m; };",
            "uniform U { vec4 v; layout(row_major) mat4 m; };",
            "row stride",
        ),
        (
            "readonly buffer U { vec4 v; float a[2]; };",
            "layout(std140) readonly buffer U { vec4 v; float a[2]; };",
            "stride 16",
        ),
    ],
)
def test_a_binding_has_one_kind_and_one_layout(first, second, message):
    binding = "layout(binding = 3)"
    found = fault(vertex(f"{binding} {first}", "v"), fragment(f"{binding} {second}", "v"))
    assert found.startswith("set 0, binding 3 has")
    assert message in found


def test_the_merged_layout():
    layout = spirula.check(
        vertex(
            "layout(set = 1, binding = 0) uniform U { vec4 v; };"
            "layout(push_constant) uniform P { vec4 p; };"
            "layout(binding = 5) uniform sampler3D unused;",
            "v + p",
        ),
        fragment(
            "layout(set = 1, binding = 0) uniform U { vec4 v; vec4 more; };"
            "layout(push_constant) uniform P { layout(offset = 16) vec4 q; };"
            "layout(binding = 5) uniform sampler2D t;",
            "texture(t, v.xy) + q",
        ).spirv,
    )
    shared, texture = layout.sets[1][0], layout.sets[0][5]
    assert (shared.kind, shared.size, shared.stages) == (
        "uniform_buffer",
        32,
        ("vertex", "fragment"),
    )
    assert (texture.kind, texture.stages) == ("combined_image_sampler", ("fragment",))
    assert [(each.offset, each.size, each.stages) for each in layout.push_constants] == [
        (0, 16, ("vertex",)),
        (16, 16, ("fragment",)),
    ]


def test_per_vertex_arrays_and_patches_in_any_order():
    control = glsl(
        "a.tesc",
        "layout(vertices = 3) out; layout(location = 0) in vec2 i[];"
        "layout(location = 0) out vec3 o[]; layout(location = 1) patch out float p[2];",
    )
    evaluation = glsl(
        "a.tese",
        "layout(triangles) in; layout(location = 0) in vec3 i[];"
        "layout(location = 1) patch in float p[2];",
    )
    assert (
        spirula.check([evaluation, vertex("layout(location = 0) out vec2 o;"), control]).sets == {}
    )
    with pytest.raises(spirula.CompileError, match="is vec3, but the vertex output is vec2"):
        spirula.check(evaluation, vertex("layout(location = 0) out vec2 o;"))


def test_one_of_a_modules_entry_points_must_match():
    layout = spirula.check(REPOSITORY / "examples/deferred/scene.wgsl")
    assert layout.sets[0][0].stages == ("vertex", "fragment")


def test_the_command_mixes_languages_and_modules(folder, capsys):
    (folder / "a.wgsl").write_text("""
        @group(0) @binding(0) var<uniform> turn: mat4x4f;
        struct Out { @builtin(position) at: vec4f, @location(0) uv: vec2f }
        @vertex fn main() -> Out { return Out(turn[0], vec2f()); }""")
    source = """cbuffer U : register(b0) { float4x4 turn; }
        [[vk::binding(1)]] Texture2D t; [[vk::binding(1)]] SamplerState s;
        float4 main(float2 uv : UV) : SV_Target { return mul(turn, t.Sample(s, uv.xy)); }"""
    (folder / "b.frag.hlsl").write_text(source)
    assert main(["compile", "a.wgsl"]) == 0
    assert main(["check", "a.wgsl.spv", "b.frag.hlsl"]) == 0
    assert "combined_image_sampler" in capsys.readouterr().out

    (folder / "b.frag.hlsl").write_text(source.replace("float2 uv", "float3 uv"))
    assert main(["check", "a.wgsl", "b.frag.hlsl"]) == 1
    errors = capsys.readouterr().err
    assert errors.startswith("b.frag.hlsl:3:")
    assert "\na.wgsl:3:" in errors
