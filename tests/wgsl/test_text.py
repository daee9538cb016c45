import pytest

from spirula.cli import main
from support import compile_valid, diagnostics, expect_error

ENTRY = "@fragment fn main() {}"


@pytest.mark.parametrize("blank", ["\v", "\f", "\x85", "\u2028", "\u2029"])
def test_every_line_break_ends_a_comment(blank):
    compile_valid(f"// é{blank}{ENTRY}\u200e", language="wgsl")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("const a = 012;", "cannot start with 0"),
        ("const a = 1.5u;", "'1.5u' is not a number"),
        ("const a = 0x;", "'0x' is not a number"),
        ("const a = 1e;", "'1e' is not a number"),
        ("const a = 1e999;", "does not fit in 'AbstractFloat'"),
        ("const a = 0x1p99999;", "does not fit in 'AbstractFloat'"),
        (f"const a = {'9' * 5000};", "does not fit in 'AbstractInt'"),
        ("const\xa0a = 1;", "NO-BREAK SPACE"),
        ("#define A 1", "unexpected character '#'"),
        ("/* /* */", "never closed"),
        ("// \0", "U+0000"),
        ("fn f() {", "found the end of the file"),
    ],
)
def test_faulty_text(text, message):
    expect_error(f"{ENTRY}\n{text}", message, line=2, language="wgsl")


def test_entry_points_are_chosen_by_name_or_stage():
    source = f"{ENTRY} @compute @workgroup_size(1) fn count() {{}}"

    def chosen(**options):
        module = compile_valid(source, language="wgsl", **options)
        return [entry.name for entry in module.reflection.entry_points]

    assert chosen() == ["main", "count"]
    assert chosen(entry_point="count") == chosen(stage="compute") == ["count"]
    (error,) = diagnostics(source, language="wgsl", entry_point="other")
    assert "has 'main' (fragment), 'count' (compute)" in error.message


def test_outline(folder):
    (folder / "a.wgsl").write_text("enable f16; fn f(a: i32) { for (;;) { var b = -a; b <<= 1; } }")
    assert main(["compile", "a.wgsl", "--emit", "ast", "-o", "a.txt"]) == 0
    text = (folder / "a.txt").read_text()
    for words in ["Directive keyword=enable", "Loop", "Unary operator=-", "Assignment operator=<<"]:
        assert words in text
