"""What reflection tells, and the three forms that `spirula reflect` prints it in."""

import json
import random
import struct

import pytest

import spirula
from spirula.cli import main
from support import compile_valid, run_tool

GLSL = """#version 460
#extension GL_EXT_nonuniform_qualifier : require
layout(constant_id = 3) const float GAIN = 1.5;
layout(set = 1, binding = 2) uniform Params { vec3 tint; bool on; mat3 turn; float w[2]; } params;
layout(binding = 0) readonly buffer Items { uint items[]; };
layout(binding = 1) uniform sampler2DArrayShadow shadows[6];
layout(binding = 2) uniform utexture2D pages[];
layout(binding = 3) uniform sampler nearest;
layout(binding = 4, rgba8) writeonly uniform image3D volume;
layout(binding = 5) uniform isamplerBuffer texels;
layout(binding = 6, r32ui) uniform uimageBuffer counters;
layout(binding = 7, input_attachment_index = 2) uniform usubpassInputMS previous;
layout(push_constant) uniform Push { layout(offset = 16) float time; } push;
layout(location = 1) in Varyings { vec2 uv; flat ivec3 cell; } given;
layout(location = 0) out vec4 colour;
uint pick(int i) { return texelFetch(usampler2D(pages[nonuniformEXT(i)], nearest), ivec2(0), 0).x; }
void main() {
    colour = vec4(params.tint * GAIN * push.time, given.uv.x) + gl_FragCoord + pick(given.cell.x);
}
"""


@pytest.fixture(scope="module")
def module():
    return compile_valid(GLSL, stage="fragment", target_env="vulkan1.2")


def test_resources(module):
    assert [
        (each.set, each.binding, each.name, each.kind, each.type_name, each.count, each.stages)
        for each in spirula.reflect(module.spirv).resources
    ] == [
        (0, 0, "Items", "storage_buffer", "Items", 1, ()),
        (0, 1, "shadows", "combined_image_sampler", "sampler2DArrayShadow", 6, ()),
        (0, 2, "pages", "sampled_image", "utexture2D", None, ("fragment",)),
        (0, 3, "nearest", "sampler", "sampler", 1, ("fragment",)),
        (0, 4, "volume", "storage_image", "image3D", 1, ()),
        (0, 5, "texels", "uniform_texel_buffer", "isamplerBuffer", 1, ()),
        (0, 6, "counters", "storage_texel_buffer", "uimageBuffer", 1, ()),
        (0, 7, "previous", "input_attachment", "usubpassInputMS", 1, ()),
        (1, 2, "params", "uniform_buffer", "Params", 1, ("fragment",)),
    ]


def test_details_of_resources(module):
    find = module.reflection.resource
    assert find("Params") is find("params")
    assert find("previous").input_attachment_index == 2
    assert (find("volume").image_format, find("volume").readable) == ("rgba8", False)
    assert (find("Items").writable, find("counters").writable) == (False, True)
    assert (find("push").kind, find("push").size) == ("push_constant", 20)
    with pytest.raises(KeyError, match="did you mean 'params'"):
        find("parms")


def test_only_the_source_knows_a_bool(module):
    assert module.reflection.resource("params").members[1].type.name == "bool"
    assert spirula.reflect(module.spirv).resource("params").members[1].type.name == "uint"


def test_interface(module):
    entry = module.reflection.entry_point()
    assert (entry.name, entry.stage, entry.workgroup_size) == ("main", "fragment", None)
    assert [(each.name, each.location, each.type_name, each.builtin) for each in entry.inputs] == [
        ("given.uv", 1, "vec2", None),
        ("given.cell", 2, "ivec3", None),
        ("gl_FragCoord", None, "vec4", "FragCoord"),
    ]
    (constant,) = module.reflection.specialization_constants
    assert (constant.name, constant.id, constant.default) == ("GAIN", 3, 1.5)


def test_a_vulkan_1_0_storage_buffer():
    source = "#version 450\nlayout(binding = 0) buffer B { int x; }; void main() { x = 1; }"
    module = compile_valid(source, stage="compute", target_env="vulkan1.0")
    assert spirula.reflect(module.spirv).resource("B").kind == "storage_buffer"


@pytest.mark.parametrize("target_env", ["vulkan1.0", "vulkan1.3"])
def test_workgroup_size(target_env):
    source = "#version 450\nlayout(local_size_x = 8, local_size_y_id = 7) in; void main() {}"
    module = compile_valid(source, stage="compute", target_env=target_env)
    assert module.reflection.entry_point().workgroup_size == (8, 1, 1)
    assert module.reflection.entry_point().workgroup_size_ids == (None, 7, None)
    assert module.reflect({7: 4}).entry_point().workgroup_size == (8, 4, 1)


def test_hlsl_semantics_need_no_extension():
    source = """float4 main(float2 uv : TEXCOORD3, uint id : SV_VertexID) : SV_Position {
        return uv.xyxy * id;
    }"""
    module = compile_valid(source, language="hlsl", stage="vertex", debug="none")
    assert b"GOOGLE" not in module.spirv
    entry = module.reflection.entry_point()
    semantics = [each.semantic for each in entry.inputs + entry.outputs]
    assert semantics == ["TEXCOORD3", "SV_VertexID", "SV_Position"]


def test_wgsl_entry_points_and_overrides():
    reflection = compile_valid(
        """override scale: f32;
        @id(4) override bias = 2u;
        @group(0) @binding(0) var<uniform> turn: mat2x2f;
        @group(0) @binding(1) var<storage, read_write> numbers: array<u32>;
        @vertex fn place() -> @builtin(position) vec4f { return vec4f(turn[1], scale, 1); }
        @compute @workgroup_size(2, 3) fn count() { numbers[0] = bias + u32(turn[0].x); }"""
    ).reflection
    assert reflection.entry_point("count").workgroup_size == (2, 3, 1)
    turn, numbers = reflection.resources
    assert (turn.type_name, turn.size, set(turn.stages)) == ("mat2", 16, {"vertex", "compute"})
    assert (numbers.stages, numbers.pack([1, 2])) == (("compute",), b"\1\0\0\0\2\0\0\0")
    constants = [
        (each.name, each.id, each.required) for each in reflection.specialization_constants
    ]
    assert constants == [("scale", 0, True), ("bias", 4, False)]


def test_a_buffer_is_as_large_as_what_the_module_reads():
    module = compile_valid(
        """@group(0) @binding(0) var<uniform> three: array<f32, 3>;
        @fragment fn main() -> @location(0) f32 { return three[2]; }"""
    )
    three = module.reflection.resource("three")
    assert three.pack([1, 2, 3]) == struct.pack("4f", 1, 2, 3, 0)


def test_every_truncation_is_noticed(module):
    for length in range(0, len(module.spirv), 4):
        if length < 400 or length > len(module.spirv) - 400:
            with pytest.raises(spirula.InvalidSpirvError, match=r"truncated|not a SPIR-V"):
                spirula.reflect(module.spirv[:length])


def test_damage_gives_a_description_or_a_clear_error(module):
    chance, refused = random.Random(1), 0
    for _ in range(600):
        damaged = bytearray(module.spirv)
        damaged[chance.randrange(20, len(damaged), 4) + chance.choice([0, 0, 2])] = (
            chance.randrange(90)
        )
        try:
            assert spirula.disassemble(bytes(damaged)).startswith("; SPIR-V")
            assert isinstance(spirula.reflect(bytes(damaged)), spirula.Reflection)
        except spirula.InvalidSpirvError:
            refused += 1
    assert refused > 50


def printed(capsys, *arguments):
    assert main(["reflect", *arguments]) == 0
    return capsys.readouterr().out


def test_the_tables_show_padding(folder, capsys):
    (folder / "a.frag").write_text(GLSL)
    assert """params: uniform_buffer, 96 bytes
  offset  size  member       type
  0       12    tint         vec3
  12      4     on           bool
  16      44    turn         mat3, column stride 16
  28      4       (padding)  after each column
  60      4     (padding)
  64      20    w            float[2], stride 16
  68      12      (padding)  after each element
  84      12    (padding)
""" in printed(capsys, "a.frag")


def test_json(module, folder, capsys):
    (folder / "a.spv").write_bytes(module.spirv)
    document = json.loads(printed(capsys, "a.spv", "--json"))
    params = document["resources"][-1]
    assert (document["version"], params["name"], params["size"]) == (1, "params", 96)
    assert params["type"]["members"][2] == {
        "name": "turn",
        "offset": 16,
        "type": {
            "kind": "numeric",
            "name": "mat3",
            "scalar": "float32",
            "shape": [3, 3],
            "strides": [16, 4],
            "size": 48,
        },
    }


@pytest.mark.parametrize(
    "name", [b"int\0", b"a*/\0", b"\x1b[m\0", b'"\n\\\0', b"on\0\0", b"9\xff\0\0"]
)
def test_any_name_is_safe_in_every_form(module, folder, capsys, name):
    (folder / "a.spv").write_bytes(module.spirv.replace(b"tint\0", name + b"\0"))
    assert all(line.isprintable() for line in printed(capsys, "a.spv").split("\n"))
    assert json.loads(printed(capsys, "a.spv", "--json"))["version"] == 1
    printed(capsys, "a.spv", "--c-header", "-o", "a.h")
    (folder / "a.c").write_text('#include "a.h"\nstatic_assert(sizeof(Params) == 96, "");\n')
    run_tool("cc", "-std=c11", "-Wall", "-pedantic", "-Werror", "-fsyntax-only", "a.c")


@pytest.mark.parametrize("command", ["reflect", "dis"])
def test_a_foreign_file_gets_one_line(folder, capsys, command):
    (folder / "a.spv").write_bytes(b"\x89PNG\r\n\x1a\n" * 8)
    assert main([command, "a.spv"]) == 1
    assert capsys.readouterr().err == (
        "a.spv: error: not a SPIR-V module: it does not start with the magic number\n"
    )
