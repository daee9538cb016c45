"""A second subpass reads back what the first wrote, through every type of subpass input."""

import numpy as np
import pytest

from minivk import Attachment, Subpass, render
from support import compile_valid

WIDTH, HEIGHT, SAMPLES = 3, 2, 4
# For each prefix of GLSL: the format, HLSL's and WGSL's scalar, and a value that only it can hold.
KINDS = {
    "": ("rgba32f", "float", "f32", 0.25),
    "i": ("rgba32i", "int", "i32", -2_000_000_001),
    "u": ("rgba32ui", "uint", "u32", 4_000_000_001),
}
SCREEN = """#version 450
void main() { gl_Position = vec4(vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1) * 4 - 1, 0, 1); }
"""


def fragment(source, language="glsl", **options):
    header = "#version 450\n" if language == "glsl" else ""
    return compile_valid(header + source, language=language, stage="fragment", **options)


def writer(prefix):
    """Stores x, y, the sample's number and the kind's own value."""
    own = f"{KINDS[prefix][3]}{'u' if prefix == 'u' else ''}"
    return fragment(f"""
        layout(location = 0) out {prefix}vec4 stored;
        void main() {{ stored = {prefix}vec4(ivec2(gl_FragCoord.xy), gl_SampleID, {own}); }}""")


def stored(prefix, sample=0):
    y, x = np.mgrid[:HEIGHT, :WIDTH]
    return np.stack(np.broadcast_arrays(x, y, sample, KINDS[prefix][3]), -1)


def read_back(prefix, reader, samples=1, **settings):
    screen = compile_valid(SCREEN, stage="vertex")
    subpasses = [
        Subpass([screen, writer(prefix)], [0]),
        Subpass([screen, reader], [1], inputs={0: 0}, **settings),
    ]
    attachments = [Attachment(KINDS[prefix][0], samples), Attachment(KINDS[prefix][0])]
    return render(subpasses, attachments, (WIDTH, HEIGHT))[1]


def glsl_reader(prefix, multisampled, **options):
    type_, sample = f"{prefix}subpassInput{'MS' * multisampled}", ", wanted" * multisampled
    return fragment(
        f"""
        layout(input_attachment_index = 0, binding = 0) uniform {type_} source;
        layout(push_constant) uniform Push {{ int wanted; }};
        layout(location = 0) out {prefix}vec4 copy;
        {prefix}vec4 load({type_} given) {{ return subpassLoad(given{sample}); }}
        void main() {{ copy = load(source); }}""",
        **options,
    )


def hlsl_reader(prefix, multisampled, **options):
    vector = f"{KINDS[prefix][1]}4"
    return fragment(
        f"""
        [[vk::input_attachment_index(0)]] SubpassInput{"MS" * multisampled}<{vector}> source;
        struct Push {{ int wanted; }};
        [[vk::push_constant]] Push push;
        {vector} main() : SV_Target {{ return source.SubpassLoad({"push.wanted" * multisampled}); }}
        """,
        "hlsl",
        **options,
    )


def wgsl_reader(prefix, multisampled, **options):
    assert not multisampled
    scalar = KINDS[prefix][2]
    return fragment(
        f"""enable chromium_internal_input_attachments;
        @group(0) @binding(0) @input_attachment_index(0) var source: input_attachment<{scalar}>;
        @fragment fn main() -> @location(0) vec4<{scalar}> {{ return inputAttachmentLoad(source); }}
        """,
        "wgsl",
        **options,
    )


@pytest.mark.parametrize("optimize", [False, True])
@pytest.mark.parametrize("prefix", KINDS)
@pytest.mark.parametrize("make_reader", [glsl_reader, hlsl_reader, wgsl_reader])
def test_each_pixel_is_read(make_reader, prefix, optimize):
    reader = make_reader(prefix, False, optimize=optimize)
    assert reader.reflection.resource("source").type_name == f"{prefix}subpassInput"
    np.testing.assert_array_equal(read_back(prefix, reader), stored(prefix))


@pytest.mark.parametrize("prefix", KINDS)
@pytest.mark.parametrize("make_reader", [glsl_reader, hlsl_reader])
def test_each_sample_is_read(make_reader, prefix):
    reader = make_reader(prefix, True)
    source = reader.reflection.resource("source")
    assert (source.type_name, source.input_attachment_index) == (f"{prefix}subpassInputMS", 0)
    for sample in range(SAMPLES):
        pixels = read_back(prefix, reader, SAMPLES, push_constants=np.int32(sample).tobytes())
        np.testing.assert_array_equal(pixels, stored(prefix, sample))


def test_a_struct_is_filled_in_order():
    reader = fragment(
        """struct Parts { float a; float2 b; float c; };
        layout(input_attachment_index = 0) SubpassInput<Parts> source;
        float4 main() : SV_Target {
            Parts p = source.SubpassLoad();
            return float4(p.c, p.b.yx, p.a);
        }
        """,
        "hlsl",
    )
    np.testing.assert_array_equal(read_back("", reader), stored("")[..., ::-1])


def test_an_array_takes_consecutive_attachments():
    first = fragment("""
        layout(location = 0) out vec4 targets[2];
        void main() { targets = vec4[](vec4(1, 2, 3, 4), vec4(10, 20, 30, 40)); }""")
    second = fragment("""
        layout(input_attachment_index = 0, binding = 0) uniform subpassInput sources[2];
        layout(location = 0) out vec4 result;
        void main() { result = subpassLoad(sources[1]) - subpassLoad(sources[0]); }""")
    screen = compile_valid(SCREEN, stage="vertex")
    subpasses = [Subpass([screen, first], [0, 1]), Subpass([screen, second], [2], {0: [0, 1]})]
    assert render(subpasses, [Attachment()] * 3, (1, 1))[2].tolist() == [[[9, 18, 27, 36]]]
