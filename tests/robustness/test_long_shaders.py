"""Long shaders are parsed, optimized and written in pieces. No seam between two may show."""

import numpy as np
import pytest

from minivk import compute
from spirula.api import pipeline
from spirula.options.record import Options
from support import compile_valid, count, diagnostics, expect_error
from support.languages import LANGUAGES, shader

LINES = 900
FILLING = "x = (x * x) ^ 5;\n" * LINES
AFTER_FILLING = 5 + LINES
LOCAL = {"glsl": "int", "hlsl": "int", "wgsl": "var"}
HELPERS = "".join(f"fn f{n}(a: i32) -> i32 {{ return a + {n}; }}\n" for n in range(400))


def filled(x):
    for _ in range(LINES):
        x = x * x % 2**32 ^ 5
    return x


def result(source, language, **keywords):
    module = compile_valid(source, language=language, stage="compute", **keywords)
    return compute(module, {0: np.array([3, 5], np.uint32)})[0][0]


def keywords(language):
    return {"language": language, "stage": "compute"}


@pytest.mark.parametrize("optimize", [False, True])
@pytest.mark.parametrize("language", LANGUAGES)
def test_values_and_pointers_outlast_a_long_function(language, optimize):
    body = f"{LOCAL[language]} early = data[1] * x;\n{FILLING}x += early + data[1];"
    assert result(shader(language, body), language, optimize=optimize) == (filled(3) + 20) % 2**32


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_value_from_a_long_branch_is_not_reused_after_it(language):
    body = f"if (x > 100) {{\n{FILLING}data[1] = data[1] * 7; }}\nx += data[1] * 7;"
    assert result(shader(language, body), language, optimize=True) == 38


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_long_dead_computation_goes(language):
    body = f"{LOCAL[language]} kept = x + 1;\n{FILLING}x = kept;"
    module = compile_valid(shader(language, body), optimize=True, **keywords(language))
    assert (count(module, "OpIMul"), count(module, "OpIAdd")) == (0, 1)


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize(("fault", "message"), [("x = nobody;", "nobody"), ("x = ;", "expected")])
def test_a_late_fault_is_reported_alone(language, fault, message):
    source = shader(language, f"{FILLING}{fault}\n{FILLING}")
    expect_error(source, message, line=AFTER_FILLING, **keywords(language))


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_long_function_that_never_closes(language):
    source = shader(language, FILLING).rstrip().removesuffix("}")
    expect_error(source, "expected '}'", **keywords(language))


def test_a_long_function_that_swallows_main_does_not_make_it_missing():
    source = shader("glsl", "", f"void f(int x) {{\n{FILLING}")
    messages = [error.message for error in diagnostics(source, **keywords("glsl"))]
    assert messages == [
        "a function cannot be defined inside another",
        "expected '}', but the file ends",
    ]


def test_a_faulty_long_function_is_not_said_to_lack_its_return():
    long = f"fn long(a: i32) -> i32 {{ var x = a;\n{FILLING}x = ; return x; }}"
    expect_error(shader("wgsl", "", long), "expected an expression", language="wgsl")


def test_a_loop_that_comes_late_sees_its_parameter_change():
    long = f"int f(int a) {{ int x = a;\n{FILLING}x = 0; while (a < 9) {{ x++; a++; }} return x; }}"
    assert result(shader("glsl", "x = f(x);", long), "glsl") == 6


def test_a_name_hides_a_type_to_the_end_of_a_long_function_and_no_further():
    long = f"typedef int T; int f(int T) {{ int x = 3;\n{FILLING}return (T) - x; }}"
    source = shader("hlsl", "T y = f(0); x = y;", long)
    assert result(source, "hlsl") == -filled(3) % 2**32


def test_what_follows_a_long_function_that_is_defined_twice_is_checked():
    long = f"void f() {{}}\nvoid f() {{ int x = 0;\n{FILLING}}}"
    errors = diagnostics(shader("hlsl", "x = nobody;", long), **keywords("hlsl"))
    assert [error.line for error in errors] == [4, AFTER_FILLING + 2]


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_tree_is_whole(language):
    output = pipeline.run(shader(language, FILLING), "", Options(keywords(language)), "ast")
    assert output.text.count("Assignment") == LINES + 1


def test_wgsl_may_hide_a_builtin_long_after_using_it():
    source = shader("wgsl", "x = abs(x);") + HELPERS + "fn abs(a: i32) -> i32 { return f7(a); }"
    assert result(source, "wgsl") == 10


@pytest.mark.parametrize("declaration", ["const late = 4;", "var<private> late = 4;"])
def test_wgsl_may_use_a_late_declaration(declaration):
    source = shader("wgsl", f"{FILLING}x = late;") + declaration
    assert result(source, "wgsl") == 4


def test_wgsl_finds_late_recursion():
    long = f"fn again() {{ var x = 1;\n{FILLING}again(); }}"
    expect_error(shader("wgsl", "", long), "cannot depend on itself", language="wgsl")


def test_wgsl_keeps_the_tree_for_uniformity():
    source = shader("wgsl", f"{FILLING}if (x > 0) {{ workgroupBarrier(); }}")
    expect_error(source, "uniform control flow", line=AFTER_FILLING, language="wgsl")


def test_a_filter_covers_all_of_a_long_function():
    source = f"""@diagnostic(off, derivative_uniformity) @fragment
fn main(@location(0) v: f32) -> @location(0) f32 {{ var x = 1;
{FILLING}if (v > 0) {{ return dpdx(v); }} return 0; }}"""
    assert not compile_valid(source, language="wgsl").warnings


def test_wgsl_keeps_the_tree_for_overrides():
    source = shader("wgsl", f"{FILLING}x = f9(given);", f"override given: i32;\n{HELPERS}")
    assert result(source, "wgsl", overrides={"given": 4}) == 13
