import pytest

from support import expect_error


@pytest.mark.parametrize("others", [0, 100])
def test_a_repeated_member_is_blamed_where_it_repeats(others):
    between = "".join(f"m{n}: i32, " for n in range(others))
    source = (
        f"struct S {{\na: i32, {between}\na: i32 }}\n@compute @workgroup_size(1) fn main() {{}}"
    )
    expect_error(source, "there are two members 'a'", 3, language="wgsl")
