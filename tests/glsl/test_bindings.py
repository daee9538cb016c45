"""Bindings and locations: given, automatic and shifted."""

import pytest

from support import assert_in_order, compile_valid

EVERY_CLASS = """#version 460
#extension GL_EXT_ray_query : require
layout(binding = 0) uniform Uniforms { float a; } uniforms;
layout(binding = 1) uniform texture2D texture_;
layout(binding = 2) uniform sampler sampler_;
layout(binding = 3) uniform sampler2D combined;
layout(binding = 4, r32f) uniform image2D image;
layout(binding = 5) buffer Written { float b; } written;
layout(binding = 6) readonly buffer Read { float c; } read;
layout(binding = 7) uniform accelerationStructureEXT scene;
void main() {}"""
SHIFTS = {"b": 10, "t": 20, "s": 30, "image": 40, "ssbo": 50, "u": 60, "acceleration": 70}


def bindings(source, **keywords):
    module = compile_valid(source, stage="fragment", target_env="vulkan1.2", **keywords)
    return {each.name: each.binding for each in module.reflection.resources}


@pytest.mark.parametrize(
    ("keywords", "expected"),
    [
        ({"binding_shifts": SHIFTS}, [10, 21, 32, 23, 44, 55, 56, 77]),
        ({"binding_shifts": SHIFTS | {"combined": 80}}, [10, 21, 32, 83, 44, 55, 56, 77]),
        ({"binding_shifts": SHIFTS, "dialect": "glslang"}, [10, 21, 32, 3, 44, 55, 56, 77]),
        ({"binding_shifts": SHIFTS, "hlsl_iomap": True}, [10, 21, 32, 23, 64, 65, 26, 77]),
    ],
)
def test_each_class_has_its_shift(keywords, expected):
    names = ["uniforms", "texture_", "sampler_", "combined", "image", "written", "read", "scene"]
    assert bindings(EVERY_CLASS, **keywords) == dict(zip(names, expected, strict=True))


def test_automatic_bindings_go_round_the_given_ones():
    source = """#version 450
        uniform sampler2D unused;
        uniform sampler2D first;
        layout(binding = 1) uniform sampler2D given;
        uniform sampler2D second;
        void main() { texture(first, vec2(0)); texture(second, vec2(0)); }"""
    assert bindings(source, auto_bindings=True) == {
        "first": 0,
        "given": 1,
        "second": 2,
        "unused": 3,
    }


def test_automatic_locations_go_round_the_given_ones():
    source = """#version 450
        in mat2 turn;
        layout(location = 1) in vec4 given;
        in float single;
        void main() { gl_Position = given * turn[0].x * single; }"""
    module = compile_valid(source, stage="vertex", auto_locations=True)
    for name, location in {"turn": 2, "given": 1, "single": 0}.items():
        assert_in_order(module, f"OpDecorate %{name} Location {location}")


@pytest.mark.parametrize(
    ("code", "first", "second"),
    [("n = SIDE; n += gl_WorkGroupSize.x;", 8, 1), ("n = gl_WorkGroupSize.x + SIDE;", 1, 8)],
)
def test_constants_that_share_an_id_come_in_the_order_of_use(code, first, second):
    source = f"""#version 450
        layout(local_size_x_id = 0) in;
        layout(constant_id = 0) const uint SIDE = 8;
        shared uint n;
        void main() {{ {code} }}"""
    module = compile_valid(source, stage="compute")
    assert_in_order(module, f"OpSpecConstant %uint {first}", f"OpSpecConstant %uint {second}")
