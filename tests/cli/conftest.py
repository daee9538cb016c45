import pytest

from spirula.cli import main

FILES = {
    "a.frag": """#version 450
#extension GL_GOOGLE_include_directive : require
#include "tint.h"
layout(location = 0) out vec4 colour;
void main() { colour = vec4(TINT); }
""",
    "tint.h": "#ifndef TINT\n#define TINT 0.5\n#endif\n",
    "b.vert": "#version 450\nvoid main() { gl_Position = vec4(1); }\n",
    "bad.frag": "#version 450\nvoid main() {\n    missing = 1;\n}\n",
    "p.hlsl": """Texture2D image : register(t1);
SamplerState filter : register(s2, space1);
float4 shade(float2 uv : UV) : SV_Target { return image.Sample(filter, uv); }
""",
    "c.wgsl": "override size = 2u;\n@compute @workgroup_size(size) fn count() {}\n",
}


@pytest.fixture
def run(folder, capsys):
    """Runs a command line among FILES, checks its status, and returns what it printed."""
    for name, text in FILES.items():
        (folder / name).write_text(text)

    def run(command, *more, status=0):
        found = main([*command.split(), *more])
        printed = capsys.readouterr()
        assert found == status, printed.err
        return printed.err if status else printed.out

    return run
