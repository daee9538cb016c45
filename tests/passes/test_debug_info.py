"""NonSemantic.Shader.DebugInfo.100, read back as a debugger would read it."""

import re

import pytest

from support import assembly, compile_valid

SOURCES = {
    "glsl": """#version 450
struct Light { vec3 color; float power; };
layout(binding = 0) buffer Data { float total; };
float shade(Light light, float scale) {
    float sum = light.power;
    if (sum > scale) {
        float excess = sum - scale;
        sum -= excess;
    }
    return sum;
}
void main() { total = shade(Light(vec3(1), total), 2.0); }""",
    "hlsl": """// The lines match in all three.
struct Light { float3 color; float power; };
RWStructuredBuffer<float> total;
float shade(Light light, float scale) {
    float sum = light.power;
    if (sum > scale) {
        float excess = sum - scale;
        sum -= excess;
    }
    return sum;
}
[numthreads(1, 1, 1)] void main() { Light l = { 1, 1, 1, total[0] }; total[0] = shade(l, 2); }""",
    "wgsl": """// The lines match in all three.
struct Light { color: vec3f, power: f32 }
@group(0) @binding(0) var<storage, read_write> total: f32;
fn shade(light: Light, scale: f32) -> f32 {
    var sum = light.power;
    if sum > scale {
        let excess = sum - scale;
        sum -= excess;
    }
    return sum;
}
@compute @workgroup_size(1) fn main() { total = shade(Light(vec3(1), total), 2); }""",
}


class Records:
    """Each record is a list of its kind and its operands: strings, numbers and other records."""

    def __init__(self, module):
        text = assembly(module)
        known = dict(re.findall(r'(%\w+) = OpString "((?:[^"\\]|\\.)*)"', text))
        known |= {id_: int(n) for id_, n in re.findall(r"(%\w+) = OpConstant %uint (\d+)", text)}
        self.code = []
        for line in text.splitlines():
            if match := re.match(r"(%\w+) = OpExtInst %void %\w+ Debug(\w+) ?(.*)", line):
                known[match[1]] = [match[2], *[known.get(x, x) for x in match[3].split()]]
                self.code.append(known[match[1]])
            elif match := re.match(r"%\w+ = (Op\w+)", line):
                self.code.append([match[1]])

    def all(self, kind):
        return [record for record in self.code if record[0] == kind]

    def named(self, kind, name):
        return next(record for record in self.all(kind) if record[1] == name)

    def latest(self, kind, before):
        earlier = self.code[: self.code.index(before)]
        return [record for record in earlier if record[0] == kind][-1]


def records_of(language, source=None, **keywords):
    source = source or SOURCES[language]
    keywords |= {"language": language, "stage": "compute", "debug": "full"}
    return Records(compile_valid(source, path=f"lit.{language}", **keywords))


@pytest.mark.parametrize("optimize", [False, True])
@pytest.mark.parametrize("language", SOURCES)
def test_functions_scopes_and_variables(language, optimize):
    records = records_of(language, optimize=optimize)
    shade = records.named("Function", "shade")
    _, _, signature, source, line, *_ = shade
    assert (source, line) == (["Source", f"lit.{language}"], 4)
    _, _, number, light, _ = signature
    assert number[1:4] == ["f32" if language == "wgsl" else "float", 32, 3]
    assert [member[1] for member in light[10:]] == ["color", "power"]
    assert light[10][2] == ["TypeVector", number, 3]
    assert shade in [record[1] for record in records.all("FunctionDefinition")]

    def variable(name):
        record = records.named("LocalVariable", name)
        assert record in [each[1] for each in records.all("Declare") + records.all("Value")]
        _, _, type_, _, line, _, scope, _, *argument = record
        return type_, line, scope, argument

    assert variable("light") == (light, 4, shade, [1])
    assert variable("scale") == (number, 4, shade, [2])
    assert variable("sum") == (number, 5, shade, [])
    _, line, block, _ = variable("excess")
    assert (line, block[0], block[4]) == (7, "LexicalBlock", shade)

    assert records.latest("Line", ["OpFSub"])[2] == 7
    assert records.latest("Line", ["OpFOrdGreaterThan"])[2] == 6
    assert records.latest("Scope", ["OpFOrdGreaterThan"])[1] == shade
    assert ["Scope", block] in records.code
    assert records.all("GlobalVariable")[0][4] == 3
    assert len(records.all("EntryPoint")) == 1


def test_a_long_source_is_embedded_in_pieces():
    source = SOURCES["glsl"] + "\n// padding" * 8000 + "\n"
    records = records_of("glsl", source, debug_source=True)
    pieces = [records.all("Source")[0][2], *[each[1] for each in records.all("SourceContinued")]]
    assert len(pieces) > 1
    assert "".join(pieces).rstrip() == source.rstrip()


@pytest.mark.parametrize(("embeds", "line"), [(False, 502), (True, 8)])
def test_lines_count_in_the_text_that_a_debugger_shows(embeds, line):
    source = SOURCES["glsl"].replace("    float sum", "#line 500\n    float sum")
    assert records_of("glsl", source, debug_source=embeds).latest("Line", ["OpFSub"])[2] == line
