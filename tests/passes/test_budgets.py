"""Shaders whose inlining or unrolling would be huge or deep, and what -O leaves out."""

import threading

import numpy as np
import pytest

import spirula
from minivk import compute
from support import compile_valid, count, expect_error

HEADER = """#version 450
#extension GL_EXT_control_flow_attributes : require
layout(binding = 0) buffer Data { uint value; };
"""


def optimized(source):
    return compile_valid(HEADER + source, stage="compute", optimize=True)


def result_of(module, start):
    return compute(module, {0: np.array([start], np.uint32)})[0][0]


def test_a_call_tree_that_doubles_at_each_level_stays_small():
    functions = ["uint f0(uint x) { return x * x + 1u; }"]
    functions += [f"uint f{n + 1}(uint x) {{ return f{n}(f{n}(x)); }}" for n in range(30)]
    module = optimized("\n".join(functions) + "void main() { value = f30(value); }")
    assert len(module.spirv) < 200_000


def test_nested_unrolled_loops_stay_small():
    loops = "".join(f"[[unroll]] for (int i{n} = 0; i{n} < 4; i{n}++)" for n in range(20))
    assert len(optimized(f"void main() {{ {loops} value = value * value + 1u; }}").spirv) < 200_000


def test_a_long_chain_of_calls_needs_little_stack():
    functions = ["uint f0(uint x) { return x; }"]
    step = "uint f{}(uint x) {{ if (x > 0u) {{ x = f{}(x) + 1u; }} return x; }}"
    functions += [step.format(n + 1, n) for n in range(1500)]
    modules = []
    source = "\n".join(functions) + "void main() { value = f1500(value); }"
    previous = threading.stack_size(512 * 1024)
    try:
        thread = threading.Thread(target=lambda: modules.append(optimized(source)))
        thread.start()
    finally:
        threading.stack_size(previous)
    thread.join()
    assert 0 < count(modules[0], "OpFunctionCall") < 100


def test_a_switch_with_many_cases_and_their_own_variables():
    cases = "".join(
        f"case {n}u: {{ uvec2 t; t.x = {n}u; x = t.x * value; break; }}\n" for n in range(300)
    )
    module = optimized(f"void main() {{ uint x = 0u; switch (value) {{ {cases} }} value = x; }}")
    assert count(module, "OpPhi") == 1
    assert result_of(module, 7) == 49


def test_many_variables_among_many_jumps_stay_in_memory():
    names = [f"t{n}" for n in range(800)]
    steps = "".join(f"{name} = value++; if ({name} == 3u) break;" for name in names)
    declarations = "".join(f"uint {name} = 0u;" for name in names)
    module = optimized(
        f"void main() {{ {declarations} for (;;) {{ {steps} }} value = {'+'.join(names)}; }}"
    )
    assert len(module.spirv) < 400_000


@pytest.mark.parametrize(
    ("levels", "calls", "message"), [(40, 2, "make more than"), (600, 1, "nested more than")]
)
def test_inlining_that_cannot_be_avoided_has_limits(levels, calls, message):
    pointer = "p: ptr<storage, u32, read_write>"
    lines = ["@group(0) @binding(0) var<storage, read_write> value: u32;"]
    lines.append(f"fn g0({pointer}) {{ *p += 1; }}")
    lines += [f"fn g{n + 1}({pointer}) {{ {f'g{n}(p);' * calls} }}" for n in range(levels)]
    lines.append(f"@compute @workgroup_size(1) fn main() {{ g{levels}(&value); }}")
    expect_error("\n".join(lines), message, language="wgsl")


UNUSED = """#version 450
layout(location = 0) in vec4 ignored;
layout(location = 1) in vec4 tint;
layout(location = 0) out vec4 color;
uniform sampler2D dropped;
uniform sampler2D image;
void main() {
    bool never = false;
    if (never) color = texture(dropped, ignored.xy);
    color = tint * texture(image, vec2(0));
}"""


@pytest.mark.parametrize(
    ("keywords", "has_resource", "has_input"),
    [
        ({}, True, True),
        ({"optimize": True}, False, False),
        ({"optimize": True, "preserve_bindings": True}, True, False),
        ({"optimize": True, "preserve_interface": True}, False, True),
    ],
)
def test_unused_resources_and_inputs(keywords, has_resource, has_input):
    module = compile_valid(UNUSED, stage="fragment", auto_bindings=True, **keywords)
    assert count(module, "%dropped = OpVariable") == has_resource
    assert count(module, "%ignored = OpVariable") == has_input
    assert spirula.reflect(module.spirv).resource("image").binding == 1
