"""The examples in the README and in docs/ run as they are written, and give what they show."""

import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

import spirula
from spirula.options.values import READERS
from support import compile_valid
from support.environment import REPOSITORY, for_child_process

PAGES = {page.name: page for page in [REPOSITORY / "README.md", *REPOSITORY.glob("docs/*.md")]}
FENCED = re.compile(r"^```(\w+)\n(.*?)^```$", re.M | re.S)

VERTEX = "#version 450\nvoid main() { gl_Position = vec4(1); }"
FRAGMENT = """#version 450
struct Light { vec3 colour; };
layout(binding = 0) uniform Params { mat4 view; Light lights[2]; };
layout(location = 0) out vec4 pixel;
void main() { pixel = view * vec4(lights[1].colour, 1); }"""
HLSL = """Texture2D image;
float4 main() : SV_Target { return image[uint2(0, 0)]; }
float4 shade() : SV_Target { return 1; }
float4 blur() : SV_Target { return 0; }"""
PARTICLES = """#version 450
struct Particle { vec3 position; };
layout(binding = 0) buffer State { Particle particles[]; };
void main() { particles[0].position.x = 1; }"""
WGSL = "@compute @workgroup_size(1) fn main() {}"
# The files that the examples name.
FILES = {
    **dict.fromkeys(["light.vert", "mesh.vert", "sky.vert", "shaders/a.vert"], VERTEX),
    **dict.fromkeys(["light.frag", "wood.frag", "materials/wood.frag"], FRAGMENT),
    **dict.fromkeys(["light.frag.hlsl", "light.hlsl", "post.hlsl"], HLSL),
    **dict.fromkeys(["sky.wgsl", "blur.wgsl"], WGSL),
    "particles.comp": PARTICLES,
    "spirula.toml": '[[shader]]\nsource = "light.frag"',
    "build/.keep": "",
}
# What a page's Python takes as given, and what must hold after it.
AROUND = {
    "README.md": ("", "assert len(light.pack({'colour': (1, 0, 0), 'power': 3})) == 16"),
    "python-api.md": (f"source = {FRAGMENT!r}", "assert module.spirv"),
    "hlsl.md": ("import spirula", "assert module.spirv"),
    "building-projects.md": ("", "assert [bool(each.spirv) for each in results] == [True] * 4"),
    "reflection.md": ("", "assert records['particles']['position'][:, 1].tolist() == [1] * 100"),
    "wgpu.md": ("", "assert shader"),
}


def blocks(page, *languages):
    found = FENCED.findall(PAGES[page].read_text("utf-8"))
    return [(language, text) for language, text in found if language in languages]


def pages_with(*languages):
    return sorted(page for page in PAGES if blocks(page, *languages))


@pytest.fixture
def files(folder):
    for name, text in FILES.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text)


def run(*command):
    done = subprocess.run(command, env=for_child_process(), capture_output=True, text=True)
    assert done.returncode == 0, f"{command}\n{done.stderr}"
    return done.stdout


@pytest.mark.parametrize("page", pages_with("python"))
def test_python(page, files):
    before, after = AROUND.get(page, ("import spirula", "pass"))
    examples = [text for _, text in blocks(page, "python")]
    Path("page.py").write_text(
        "\n".join([before, *examples, f"if __name__ == '__main__': {after}"])
    )
    assert "error" not in run(sys.executable, "page.py")


def commands(page):
    """The tests of clusters and of CMake have the commands that need those."""
    lines = [line for _, text in blocks(page, "sh") for line in text.splitlines()]
    return [line for line in lines if line.startswith("spirula ") and "--scheduler" not in line]


@pytest.mark.parametrize("page", sorted(filter(commands, PAGES)))
def test_commands(page, files):
    for line in commands(page):
        run("sh", "-c", line)


@pytest.mark.parametrize("page", pages_with("glsl", "hlsl", "wgsl"))
def test_shaders(page):
    for language, text in blocks(page, "glsl", "hlsl", "wgsl"):
        is_fragment = re.search("SV_Target|@fragment|subpassInput", text)
        compile_valid(text, language=language, stage="fragment" if is_fragment else "compute")


def test_the_project_gives_the_index_that_is_shown(files):
    (_, project), (_, shown) = blocks("building-projects.md", "toml", "json")
    Path("spirula.toml").write_text(project)
    assert run("spirula", "build") == "5 compiled, 0 up to date, 0 failed\n"
    index, shown = json.loads(Path("build/shaders/index.json").read_bytes()), json.loads(shown)
    assert index | {"modules": index["modules"][:1]} == shown


def test_the_map_of_a_buffer(folder):
    (_, source), (_, shown) = blocks("reflection.md", "glsl", "text")
    Path("a.comp").write_text(source)
    assert shown in run("spirula", "reflect", "a.comp")


def test_the_table_of_offsets():
    hlsl = "struct S { float a; float3 b; float2 c; float d[2]; bool e; };"
    glsl = "{ float a; vec3 b; vec2 c; float d[2]; bool e; };"
    frames = {
        "glsl": "#version 450\n#extension GL_EXT_scalar_block_layout : require\n"
        f"layout(binding = 0, %s) buffer B {glsl} void main() {{}}",
        "hlsl": f"{hlsl} %s<S> B; [numthreads(1, 1, 1)] void main() {{}}",
    }
    tight = "Relaxed std430, scalar, Direct3D structured buffer"
    for rule, language, spelling, layout in [
        ("std140", "glsl", "std140", None),
        ("std430", "glsl", "std430", None),
        ("Relaxed std140", "hlsl", "ConstantBuffer", None),
        (tight, "hlsl", "StructuredBuffer", None),
        (tight, "glsl", "scalar", None),
        (tight, "hlsl", "StructuredBuffer", "dx"),
        ("Direct3D constant buffer", "hlsl", "ConstantBuffer", "dx"),
    ]:
        source = frames[language] % spelling
        module = compile_valid(source, language=language, stage="compute", layout=layout)
        a, b, c, d, e = module.reflection.resource("B").members
        cells = [rule, a.offset, b.offset, c.offset, f"{d.offset} ({d.type.stride})", e.offset]
        assert " | ".join(map(str, cells)) in PAGES["layouts-and-bindings.md"].read_text("utf-8")


def test_every_option_and_call_is_documented():
    text = PAGES["python-api.md"].read_text("utf-8")
    rows = re.findall(r"^\| (`.*?) \|", text.partition("## Options")[2], re.M)
    assert {name for row in rows for name in re.findall(r"\w+", row)} == READERS.keys()
    assert [name for name in spirula.__all__ if name.islower() and f"`{name}(" not in text] == []


@pytest.mark.parametrize("page", sorted(PAGES))
def test_links(page):
    for target in re.findall(r"\]\(([^):]+)\)", FENCED.sub("", PAGES[page].read_text("utf-8"))):
        name, _, anchor = target.partition("#")
        path = PAGES[page].parent / name if name else PAGES[page]
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text("utf-8").lower(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", h).replace(" ", "-") for h in headings], target
