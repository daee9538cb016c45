"""`target_env="wgpu"`, on wgpu-py over lavapipe."""

import numpy as np
import pytest
import wgpu

from support import compile_valid, expect_error


@pytest.fixture(scope="module")
def device():
    return wgpu.gpu.request_adapter_sync().request_device_sync()


@pytest.fixture(params=[False, True], ids=["plain", "optimized"])
def for_wgpu(request):
    def compile_(source, stage="compute", **keywords):
        return compile_valid(
            source, stage=stage, target_env="wgpu", optimize=request.param, **keywords
        )

    return compile_


def dispatch(device, module, resources, constants=None):
    """Run one workgroup. Bytes become buffers, and are given back as they end up."""
    usage = "UNIFORM|STORAGE|COPY_SRC"
    buffers = {
        name: device.create_buffer_with_data(data=data, usage=usage)
        for name, data in resources.items()
        if isinstance(data, bytes)
    }
    entries = [
        {"binding": module.reflection.resource(name).binding, "resource": resource}
        for name, resource in (resources | buffers).items()
    ]
    stage = {"module": device.create_shader_module(code=module.spirv), "constants": constants or {}}
    pipeline = device.create_compute_pipeline(layout="auto", compute=stage)
    group = device.create_bind_group(layout=pipeline.get_bind_group_layout(0), entries=entries)
    encoder = device.create_command_encoder()
    work = encoder.begin_compute_pass()
    work.set_pipeline(pipeline)
    work.set_bind_group(0, group)
    work.dispatch_workgroups(1)
    work.end()
    device.queue.submit([encoder.finish()])
    return {name: bytes(device.queue.read_buffer(buffer)) for name, buffer in buffers.items()}


def floats(data):
    return np.frombuffer(data, np.float32).tolist()


def test_combined_samplers_are_split(device, for_wgpu):
    module = for_wgpu("""#version 450
        layout(binding = 0) uniform sampler2D image;
        layout(binding = 3) writeonly buffer Result { vec4 color; float width; };
        vec4 middle(sampler2D source) { return textureLod(source, vec2(0.5), 0.0); }
        void main() { color = middle(image); width = textureSize(image, 0).x; }""")
    image, sampler = map(module.reflection.resource, ("image", "image_sampler"))
    assert (image.kind, image.binding) == ("sampled_image", 0)
    assert (sampler.kind, sampler.binding) == ("sampler", 4)
    size, usage = (2, 1, 1), "TEXTURE_BINDING|COPY_DST"
    texture = device.create_texture(size=size, format="rgba8unorm", usage=usage)
    texels = bytes([255, 0, 0, 255, 255, 0, 255, 255])
    device.queue.write_texture({"texture": texture}, texels, {"bytes_per_row": 8}, size)
    resources = {
        "image": texture.create_view(),
        "image_sampler": device.create_sampler(mag_filter="linear", min_filter="linear"),
        "Result": bytes(32),
    }
    found = floats(dispatch(device, module, resources)["Result"])[:5]
    assert found == pytest.approx([1, 0, 0.5, 1, 2], abs=0.01)


def test_a_sampler_leaves_the_binding_of_its_texture(device, for_wgpu):
    source = """
        Texture2D image : register(t1);
        SamplerState smooth : register(s1);
        float4 main(float2 uv : UV) : SV_Target { return image.Sample(smooth, uv); }"""
    module = for_wgpu(source, "fragment", language="hlsl")
    device.create_shader_module(code=module.spirv)
    assert [module.reflection.resource(name).binding for name in ("image", "smooth")] == [1, 2]


def test_functions_that_wgsl_types_differently(device, for_wgpu):
    module = for_wgpu("""#version 450
        layout(binding = 0) buffer Data { float x, whole, bits; };
        void main() {
            bits = bitCount(uint(x)) + 10 * findMSB(uint(x));
            x = modf(-x, whole) * normalize(x);
        }""")
    data = np.array([11.25, 0, 0], np.float32).tobytes()
    assert floats(dispatch(device, module, {"Data": data})["Data"]) == [-0.25, -11, 33]


def test_std140_matrices_of_two_rows(device, for_wgpu):
    module = for_wgpu("""#version 450
        layout(binding = 0) uniform In { mat2 turn; layout(row_major) mat3x2 place[2]; };
        layout(binding = 1) buffer Out { vec2 a, b; };
        void main() { a = turn * vec2(1, 10); b = place[gl_NumWorkGroups.x][2]; }""")
    places = [[[0, 0]] * 3, [[5, 6], [7, 8], [9, 10]]]
    data = module.reflection.resource("In").pack({"turn": [[1, 2], [3, 4]], "place": places})
    assert floats(dispatch(device, module, {"In": data, "Out": bytes(16)})["Out"]) == [
        31,
        42,
        9,
        10,
    ]


def test_relaxed_offsets_of_hlsl(device, for_wgpu):
    source = """
        cbuffer Step : register(b0) { float seconds; float3 force; };
        struct Body { float mass; float3 speed; float2x2 turn; };
        RWStructuredBuffer<Body> bodies : register(u1);
        [numthreads(2, 1, 1)] void main(uint i : SV_GroupIndex) {
            uint count, stride;
            bodies.GetDimensions(count, stride);
            bodies[i].speed += force * seconds / bodies[i].mass;
            bodies[i].turn[0][1] = count;
        }"""
    module = for_wgpu(source, language="hlsl", reflect_decorations=True, debug="full")
    step = np.array([2, 4, 8, 12], np.float32).tobytes()
    bodies = np.array([[1, 1, 1, 1, 0, 0, 0, 0], [2, 0, 0, 0, 0, 0, 0, 0]], np.float32).tobytes()
    found = floats(dispatch(device, module, {"Step": step, "bodies": bodies})["bodies"])
    assert found == [1, 9, 17, 25, 0, 0, 2, 0, 2, 4, 8, 12, 0, 0, 2, 0]


def test_arithmetic_on_specialization_constants(device, for_wgpu):
    module = for_wgpu("""#version 450
        layout(constant_id = 3) const int SIDE = 2;
        const int AREA = SIDE * SIDE;
        int total = AREA + 1;
        layout(binding = 0) buffer Out { float result; };
        void main() { result = total + AREA; }""")
    assert floats(dispatch(device, module, {"Out": bytes(4)}, {3: 5})["Out"]) == [51]


def test_composite_varyings_are_flattened(device, for_wgpu):
    vertex = """#version 450
        layout(location = 1) out Surface { mat2 turn; flat int layers[2]; } surface;
        void main() {
            gl_Position = vec4(gl_VertexIndex / 2 * 4 - 1, gl_VertexIndex % 2 * 4 - 1, 0, 1);
            surface.turn = mat2(1, 2, 3, 4);
            surface.layers = int[](5, 6);
        }"""
    fragment = """#version 450
        #extension GL_EXT_demote_to_helper_invocation : require
        layout(location = 1) in Surface { mat2 turn; flat int layers[2]; } surface;
        layout(location = 0) out vec4 color;
        void main() {
            if (gl_FragCoord.x > 1.0) demote;
            color = vec4(surface.turn[1], surface.layers[0], surface.layers[1]);
        }"""
    stages = [
        device.create_shader_module(code=for_wgpu(source, stage).spirv)
        for source, stage in [(vertex, "vertex"), (fragment, "fragment")]
    ]
    pipeline = device.create_render_pipeline(
        layout="auto",
        vertex={"module": stages[0]},
        fragment={"module": stages[1], "targets": [{"format": "rgba32float"}]},
    )
    size, usage = (2, 1, 1), "RENDER_ATTACHMENT|COPY_SRC"
    target = device.create_texture(size=size, format="rgba32float", usage=usage)
    attachment = {"view": target.create_view(), "load_op": "clear", "store_op": "store"}
    encoder = device.create_command_encoder()
    drawing = encoder.begin_render_pass(color_attachments=[attachment | {"clear_value": (0,) * 4}])
    drawing.set_pipeline(pipeline)
    drawing.draw(3)
    drawing.end()
    device.queue.submit([encoder.finish()])
    pixels = device.queue.read_texture({"texture": target}, {"bytes_per_row": 32}, size)
    assert floats(pixels) == pytest.approx([3, 4, 5, 6, 0, 0, 0, 0])


@pytest.mark.parametrize(
    ("stage", "declaration", "use", "message"),
    [
        ("fragment", "layout(binding = 0) uniform sampler2D images[2];", "", "arrays of combined"),
        (
            "compute",
            "layout(constant_id = 0) const int N = 1; shared int a[N];",
            "a[0]++;",
            "length",
        ),
        ("compute", "layout(local_size_x_id = 0) in;", "", "size of a workgroup"),
        ("tess_control", "layout(vertices = 3) out;", "", "stages but vertex"),
        (
            "fragment",
            "layout(binding = 0, input_attachment_index = 0) uniform subpassInput before;",
            "subpassLoad(before);",
            "InputAttachment, which wgpu lacks",
        ),
    ],
)
def test_the_rest_is_refused(stage, declaration, use, message):
    source = f"#version 450\n{declaration} void main() {{ {use} }}"
    expect_error(source, message, 2, stage=stage, target_env="wgpu")
