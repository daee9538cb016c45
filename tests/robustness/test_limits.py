"""Below a limit a shader compiles, and past it comes a located error, on a small stack too."""

import re
import tracemalloc

import pytest

import spirula
from spirula.source import limits
from support import shapes, validate
from support.interfaces import INTERFACES, messages
from support.languages import C_FAMILY, LANGUAGES, shader
from support.stack import on_small_stack


def compile_on_small_stack(source, language, **options):
    return on_small_stack(spirula.compile, source, language=language, stage="compute", **options)


def refusal(source, language, **options):
    with pytest.raises(spirula.CompileError) as raised:
        compile_on_small_stack(source, language, **options)
    first = raised.value.diagnostics[0]
    assert "internal error" not in first.message
    return first


def table(*rows):
    """Each row is a shape, its languages, and the rest of the test's arguments."""
    return [
        pytest.param(shape, language, *rest, id=f"{shape.__name__}-{language}")
        for shape, languages, *rest in rows
        for language in languages
    ]


NESTED = table(
    (shapes.parentheses, LANGUAGES),
    (shapes.subscripts, LANGUAGES),
    (shapes.calls, LANGUAGES),
    (shapes.blocks, LANGUAGES),
    (shapes.branches, LANGUAGES),
    (shapes.loops, LANGUAGES),
    (shapes.nested_structs, LANGUAGES),
    (shapes.nested_arrays, LANGUAGES),
    (shapes.macro_arguments, C_FAMILY),
    (shapes.template_instances, ["hlsl"]),
)


@pytest.mark.parametrize(("shape", "language"), NESTED)
def test_nesting(shape, language):
    for optimize in (False, True):
        validate(compile_on_small_stack(shape(language, 255), language, optimize=optimize).spirv)
    for depth in (260, 5000):
        error = refusal(shape(language, depth), language)
        assert error.line > 0
        assert "255" in error.message


@pytest.mark.parametrize(
    ("shape", "language", "size"),
    table(
        (shapes.terms, LANGUAGES, 100_000),
        (shapes.else_ifs, LANGUAGES, 1_000),
        (shapes.cases, LANGUAGES, 10_000),
        (shapes.conditions, LANGUAGES, 900),
        (shapes.call_chain, LANGUAGES, 2_000),
        (shapes.constant_chain, LANGUAGES, 10_000),
        (shapes.macro_chain, C_FAMILY, 10_000),
        (shapes.constant_table, LANGUAGES, 30_000),
        (shapes.members, LANGUAGES, 16_383),
        (shapes.parameters, LANGUAGES, 255),
        (shapes.indices, LANGUAGES, 255),
    ),
)
def test_what_is_long_compiles(shape, language, size):
    module = compile_on_small_stack(shape(language, size), language)
    assert len(module.reflection.resources) == 1
    # spirv-val takes minutes over thousands of branches.
    validate(compile_on_small_stack(shape(language, min(size, 300)), language, optimize=True).spirv)


@pytest.mark.parametrize(
    ("shape", "language", "size", "limit"),
    table(
        (shapes.cases, LANGUAGES, 16_400, "16383"),
        (shapes.members, LANGUAGES, 16_384, "16383"),
        (shapes.parameters, LANGUAGES, 256, "255"),
        (shapes.indices, LANGUAGES, 256, "255 indices"),
        (shapes.constant_table, LANGUAGES, 65_533, "65532 parts"),
        (shapes.global_variables, LANGUAGES, 65_600, "65535"),
        (shapes.long_array, LANGUAGES, 2**30, "4 GiB"),
        (shapes.doubling_macros, C_FAMILY, 40, "4000000"),
    ),
)
def test_past_a_limit(shape, language, size, limit):
    error = refusal(shape(language, size), language)
    assert error.line > 0
    assert limit in error.message.replace(",", "")


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize(
    ("limit", "statement"), [("TOKENS", ";"), ("INSTRUCTIONS", f"x = {'~' * 20}x;")]
)
def test_past_the_limits_that_bound_memory(limit, statement, language, monkeypatch):
    # Compiled code has the limit built in, and is quick enough to reach it.
    if limits.__file__.endswith(".py"):
        monkeypatch.setattr(limits, limit, 3_000)
    size = getattr(limits, limit)
    error = refusal(
        shader(language, statement * (size if limit == "TOKENS" else size // 20)), language
    )
    assert error.line > 0
    assert limit.lower() in error.message


@pytest.mark.parametrize(
    ("shape", "language", "size"),
    table(
        (shapes.negations, LANGUAGES, 20_000),
        (shapes.swizzles, LANGUAGES, 20_000),
        (shapes.choices, C_FAMILY, 5_000),
        (shapes.assignments, C_FAMILY, 20_000),
        (shapes.else_ifs, LANGUAGES, 1_100),
        (shapes.constructs, LANGUAGES, 20),
        (shapes.long_name, LANGUAGES, 300_000),
    ),
)
def test_a_valid_module_or_a_located_error(shape, language, size):
    try:
        validate(compile_on_small_stack(shape(language, size), language).spirv)
    except spirula.CompileError:
        assert refusal(shape(language, size), language).line > 0


@pytest.mark.parametrize("optimize", [False, True])
@pytest.mark.parametrize("language", LANGUAGES)
def test_a_long_array_costs_what_a_short_one_does(language, optimize):
    short, long = (
        compile_on_small_stack(shapes.long_array(language, length), language, optimize=optimize)
        for length in (1000, 100_000_000)
    )
    validate(long.spirv)
    assert len(long.spirv) == len(short.spirv)


@pytest.mark.parametrize("language", C_FAMILY)
def test_includes(language):
    def count_down(name, includer, is_system):
        return name, f'#include "{int(name) - 1}"' if name != "1" else ""

    def source(name):
        return shader(language, declarations=f'#include "{name}"')

    validate(compile_on_small_stack(source(199), language, include_callback=count_down).spirv)
    assert "200" in refusal(source(202), language, include_callback=count_down).message

    cycle = {"a.h": '#include "b.h"', "b.h": '#include "a.h"'}
    error = refusal(source("a.h"), language, include_callback=lambda name, *_: (name, cycle[name]))
    assert "a.h" in error.message
    assert "b.h" in error.message


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_size_of_a_source(language):
    assert "64 MB" in refusal(b" " * (64 * 2**20 + 1), language).message


@pytest.mark.parametrize("language", C_FAMILY)
def test_includes_count_towards_the_size(language):
    source = shader(language, declarations='#include "large.h"')
    error = refusal(source, language, include_callback=lambda name, *_: (name, b" " * 64 * 2**20))
    assert error.line == 3
    assert "64 MB" in error.message


@pytest.mark.parametrize("language", LANGUAGES)
def test_blocks_at_the_limit_are_valid_or_reported(language):
    """spirv-val would take minutes over these, so the constructs are counted here."""
    try:
        module = compile_on_small_stack(shapes.constructs(language, 250), language)
    except spirula.CompileError:
        assert "1,023 levels" in refusal(shapes.constructs(language, 250), language).message
        return
    open_merges, deepest = [], 0
    for line in map(str.split, module.disassemble().splitlines()):
        if line[:1] == ["OpSelectionMerge"]:
            open_merges.append(line[1])
            deepest = max(deepest, len(open_merges))
        elif line[2:] == ["OpLabel"] and line[:1] == open_merges[-1:]:
            open_merges.pop()
    assert 250 < deepest <= 1023


@pytest.mark.parametrize(
    ("shape", "language", "limit", "size", "words"),
    table(
        (shapes.local_variables, LANGUAGES, "LOCAL_VARIABLES", 524_300, "variables in a function"),
        (shapes.ids, LANGUAGES, "ID_BOUND", 4_300_000, "ids"),
    ),
)
def test_the_largest_limits(shape, language, limit, size, words, monkeypatch):
    """Interpreted, the real ones take minutes to reach. Compiled, they are constants."""
    if limits.__file__.endswith(".py"):
        monkeypatch.setattr(limits, limit, getattr(limits, limit) // 1000)
        size = size // 1000 + 2000
    elif limit == "ID_BOUND":  # Plain code passes this one first.
        limit, words = "INSTRUCTIONS", "instructions"
    error = refusal(shape(language, size), language)
    assert error.line > 0
    assert f"{getattr(limits, limit):,} {words}" in error.message


@pytest.mark.parametrize(
    ("shape", "language", "size"),
    table(
        (shapes.functions, LANGUAGES, 10),
        (shapes.terms, LANGUAGES, 500),
        (shapes.else_ifs, LANGUAGES, 100),
        (shapes.constant_table, LANGUAGES, 500),
        (shapes.macro_uses, C_FAMILY, 30),
    ),
)
def test_memory_grows_linearly(shape, language, size):
    def peak(size):
        source = shape(language, size)
        tracemalloc.start()
        try:
            spirula.compile(source, language=language, stage="compute", optimize=True)
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    peak(size)  # Imports and tables are behind us.
    assert peak(8 * size) < 12 * peak(size)


@pytest.mark.parametrize("interface", INTERFACES)
@pytest.mark.parametrize("language", LANGUAGES)
def test_every_interface_tells_a_limit_and_its_place(language, interface, folder):
    path = folder / f"a.comp.{language}"
    path.write_text(shapes.parentheses(language, 5000))
    assert re.search(r"a\.comp\.\w+:5:.* 255", messages(interface, path))
