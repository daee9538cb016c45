"""A variable whose value is at hand is not loaded again, and one that may have changed is."""

import numpy as np
import pytest

from minivk import compute
from support import assert_in_order, compile_valid, count, expect_error
from support.languages import C_FAMILY, LANGUAGES, shader

VECTOR = {"glsl": "ivec2 v = ivec2", "hlsl": "int2 v = int2", "wgsl": "var v = vec2i"}
DOUBLES = {
    "glsl": ("void twice(inout int a) { a *= 2; }", "twice(x);"),
    "hlsl": ("void twice(inout int a) { a *= 2; }", "twice(x);"),
    "wgsl": ("fn twice(a: ptr<function, i32>) { *a *= 2; }", "twice(&x);"),
}


def compiled(language, body, declarations="", **keywords):
    source = shader(language, body, declarations)
    return compile_valid(source, language=language, stage="compute", **keywords)


def result(language, body, declarations=""):
    """What becomes of an `x` of 3."""
    return compute(compiled(language, body, declarations), {0: np.array([3], np.int32)})[0][0]


@pytest.mark.parametrize("language", LANGUAGES)
def test_straight_code_loads_only_the_buffer(language):
    body = f"{VECTOR[language]}(x, x * x); v.y += v.x; if (x > 0) {{ data[1] = v.y; }} x = v.y;"
    assert count(compiled(language, body), "OpLoad") == 1


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_debugger_sees_every_load(language):
    assert count(compiled(language, "x += x;", debug="full"), "OpLoad") >= 4


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("if (x > 5) { x += 1; } x *= 2;", 6),
        ("if (x < 5) { x += 1; } x *= 2;", 8),
        ("if (x > 5) { x += 1; } else if (x > 2) { x += 2; } else { x += 4; }", 5),
        ("if (x > 0) { while (x < 40) { x *= 2; } x += 1; }", 49),
        ("while (x < 40) { if (x > 0) { x += x; } }", 48),
        ("x = 7; x += x;", 14),
        ("#(x, 10); v[x - 2] = 20; x = v.x + v.y;", 23),
        ("#(x, 10); if (x > 5) { v.y = x; } x = v.y;", 10),
        ("#(x, 10); if (x > 0) { v.y = x + 1; } v.x += v.y; x = v.x * v.y;", 28),
    ],
)
def test_a_changed_variable_is_read_anew(language, body, expected):
    assert result(language, body.replace("#", VECTOR[language])) == expected


@pytest.mark.parametrize("language", C_FAMILY)
@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("bool b = x > 0 && (x += 4) > 0; x += b ? 1 : 0;", 8),
        ("int y = x > 5 ? x++ : x--; x += y;", 5),
        ("switch (x) { case 2: x += 10; case 3: x += 1; case 4: x *= 2; }", 8),
        ("for (int i = x; i < 6; i += x) { x -= 1; } x += 1;", 2),
    ],
)
def test_writes_inside_expressions_and_cases(language, body, expected):
    assert result(language, body) == expected


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_callee_may_write_it(language):
    declaration, call = DOUBLES[language]
    assert result(language, f"x += 1; {call} x += 1; {call}", declaration) == 18


def test_a_pointer_may_write_it():
    assert result("wgsl", "let p = &x; x += 1; *p *= 2; x += *p;") == 16


def test_a_variable_that_holds_a_constant_is_no_constant_expression():
    source = shader("glsl", "int n = 2; int a[n];")
    expect_error(source, "constant", line=5, language="glsl", stage="compute")


def test_a_mediump_value_in_a_highp_variable_is_highp():
    body = "mediump int a = x; highp int b = a * a; x = b + b;"
    module = compiled("glsl", body)
    assert_in_order(module, "$wide = OpLoad %int %b", "OpIAdd %int $wide $wide")
