"""One way to write a small compute shader in each language, for tests that span all three."""

LANGUAGES = ["glsl", "hlsl", "wgsl"]
C_FAMILY = ["glsl", "hlsl"]

_FRAMES = {
    "glsl": """#version 450
layout(binding = 0) buffer Data {{ int data[]; }};
{declarations}
void main() {{ int x = data[0];
{body}
data[0] = x; }}
""",
    "hlsl": """// A compute shader.
RWStructuredBuffer<int> data;
{declarations}
[numthreads(1, 1, 1)] void main() {{ int x = data[0];
{body}
data[0] = x; }}
""",
    "wgsl": """// A compute shader.
@group(0) @binding(0) var<storage, read_write> data: array<i32>;
{declarations}
@compute @workgroup_size(1) fn main() {{ var x = data[0];
{body}
data[0] = x; }}
""",
}


def shader(language, body="", declarations=""):
    """`body` may change the integer `x`, which is `data[0]`.

    With one line of each, the declarations are on line 3 and the body is on line 5.
    """
    return _FRAMES[language].format(body=body, declarations=declarations)
