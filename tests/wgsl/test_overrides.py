import pytest

import spirula
from support import assembly, assert_absent, assert_in_order, compile_valid, expect_error

SOURCE = """
@id(7) override width: u32;
override gain = 2.0;
override unused: i32;
var<workgroup> cells: array<f32, u32(gain) * width>;
@compute @workgroup_size(width) fn main() { cells[0] = gain; }
"""
GIVEN = {"7": 3, "gain": 4}


def constants_of(module):
    return {each.name: each for each in module.reflection.specialization_constants}


def test_given_values_replace_overrides():
    text = assembly(compile_valid(SOURCE, language="wgsl", overrides=GIVEN))
    assert_in_order(text, "LocalSize 3 1 1", "OpTypeArray %float %uint_12")
    assert_absent(text, "SpecId")


def test_the_rest_stay_specialization_constants():
    constants = constants_of(compile_valid(SOURCE, language="wgsl", overrides={"gain": 4}))
    assert list(constants) == ["width"]
    assert (constants["width"].id, constants["width"].required) == (7, True)


def test_tint_replaces_all_and_needs_those_that_are_used():
    module = compile_valid(SOURCE, language="wgsl", dialect="tint", overrides={"width": 5})
    assert_in_order(assembly(module), "OpTypeArray %float %uint_10")
    expect_error(SOURCE, "'width' has no default", line=2, language="wgsl", dialect="tint")


@pytest.mark.parametrize(
    ("overrides", "message"),
    [
        ({}, "SPIR-V cannot specialize this size"),
        (GIVEN | {"gian": 1}, "did you mean 'gain'?"),
        ({"gain": 1, "width": -1}, "does not fit in 'u32'"),
        ({"gain": 1, "width": 1.5}, "does not fit in 'u32'"),
        ({"gain": 1e39}, "does not fit in 'f32'"),
        ({"gain": 1, "width": 0}, "must be above 0"),
    ],
)
def test_faults(overrides, message):
    with pytest.raises(spirula.CompileError) as refusal:
        spirula.compile(SOURCE, language="wgsl", overrides=overrides)
    assert message in str(refusal.value)


def test_a_fault_in_unused_code_does_not_count():
    source = "override n = 0; fn idle() -> i32 { return 1 / n; } @fragment fn main() { _ = n; }"
    compile_valid(source, language="wgsl", dialect="tint")
    used = source.replace("_ = n", "_ = idle()")
    expect_error(used, "division by zero", language="wgsl", dialect="tint")


def test_a_default_that_depends_on_an_override_can_have_an_id():
    source = "override a = 1; @id(3) override b = a + 1; @fragment fn main() { _ = b; }"
    constants = constants_of(compile_valid(source, language="wgsl"))
    assert {name: (c.id, c.default) for name, c in constants.items()} == {"a": (0, 1), "b": (3, 2)}
    given = compile_valid(source, language="wgsl", overrides={"a": 4})
    assert constants_of(given)["b"].default == 5
    expect_error(source, "SPIR-V cannot specialize 'b'", language="wgsl", target_env="wgpu")


@pytest.mark.parametrize(
    ("expression", "message"),
    [
        ("f32(1 << n)", "cannot be shifted by 40 bits"),
        ("select(1.0, 1e30, n > 0) * 1e30 / 1e30", "does not fit in 'f32'"),
        ("array(1e30, 2.0)[n - 40] * 1e30 / 1e30", "does not fit in 'f32'"),
    ],
)
def test_a_replaced_override_makes_nothing_abstract(expression, message):
    source = f"override n = 40u; @fragment fn main() {{ _ = {expression}; }}"
    expect_error(source, message, language="wgsl", dialect="tint")


def test_two_specialized_workgroup_sizes_need_vulkan_1_3():
    source = "override n = 1;" + "".join(
        f"@compute @workgroup_size(n) fn {name}() {{}}" for name in "ab"
    )
    expect_error(source, "give the size with 'overrides='", language="wgsl")
    compile_valid(source, language="wgsl", entry_point="b")
    compile_valid(source, language="wgsl", target_env="vulkan1.3")
