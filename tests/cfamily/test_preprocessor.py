import pytest

from spirula.cfamily.preprocessor import preprocess
from spirula.cfamily.rules import Rules
from spirula.cfamily.text import preprocessed_text
from spirula.cfamily.tokens import IDENTIFIER, KEYWORDS
from spirula.options.record import Options
from spirula.source.files import SourceMap
from spirula.source.report import AbandonedError, Report
from spirula.source.symbols import vocabulary


def run(source, files=None, **keywords):
    """The text that comes out, and the diagnostics."""
    if files is not None:
        keywords["include_callback"] = lambda name, *_: (
            (name, files[name]) if name in files else None
        )
    report = Report(SourceMap())
    file = report.sources.add_file("main", source)
    try:
        tokens = preprocess(
            file, Rules(vocabulary(KEYWORDS, IDENTIFIER).fresh()), Options(keywords), report
        )
    except AbandonedError:
        return "", report.diagnostics()
    return preprocessed_text(tokens, report.sources), report.diagnostics()


def words(source, files=None, **keywords):
    text, diagnostics = run(source, files, **keywords)
    assert diagnostics == []
    return " ".join(" ".join(line for line in text.splitlines() if line[:5] != "#line").split())


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("#define A B\n#define B A\nA B", "A B"),
        ("#define f(x) x + f(x)\nf(f(1))", "1 + f(1) + f(1 + f(1))"),
        ("#define f(a) a * g\n#define g(a) f(a)\nf(2)(9)", "2 * 9 * g"),
        ("#define f(x) [x]\nf f (1) f\n(2)", "f [1] [ 2]"),
        ("#define f() 1\nf()", "1"),
        ("#define f(a, b) b a\nf((1, 2), )", "(1, 2)"),
        (
            "#define J(a, b) a ## b\n#define xy 7\nJ(x, y) J(, y) J(x, ) J(1, 2) J(<, =)",
            "7 y x 12 <=",
        ),
        ("#define J(a, b, c) a ## b ## c\nJ(x, , z) J(, , ) J(p q, r, s t)", "xz p qrs t"),
        ("#define N 4\n#define J(a) v ## a\n#define K(a) J(a)\nJ(N) K(N)", "vN v4"),
        ('#define S(a) #a\nS( a  +"b\\n" )', r'"a +\"b\\n\""'),
        ("#define V(a, ...) f(a, ## __VA_ARGS__)\nV(1) V(1, 2, 3)", "f(1) f(1, 2, 3)"),
        ("#define P +\n+P", "+ +"),
        ("#define L __LINE__\n\nL\n#line 40\n__LINE__ __FILE__", '3 40 "main"'),
        ("ab\\\ncd +\\\n= 1\\\n.5", "abcd += 1.5"),
        ("#define M a /* \n */ b // c\nM", "a b"),
        ("#define f(x) x\nf(\n#ifdef f\n1\n#else\n2\n#endif\n)", "1"),
        (
            "#if 0\n/*\n#endif\n*/ it's\n#if 1\n#else\n#endif\n#elif 1\nyes\n#else\nn\n#endif",
            "yes",
        ),
        ("#define A 1\n#undef A\nA", "A"),
        ("#define A  1 + 2\n#define A 1  +  2 // same\nA", "1 + 2"),
    ],
)
def test_expansion(source, expected):
    assert words(source) == expected


@pytest.mark.parametrize(
    "condition",
    [
        "1 + 2 * 3 == 7",
        "-7 / 2 == -3 && -7 % 2 == -1",
        "-1 > 0u",
        "0x10 == 020 && (1 << 40) > 0",
        "~0 == -1 && !unknown",
        "1 || 1 / 0",
        "0 ? 1 / 0 : 1",
        "defined X && defined(X) && !defined Y && HAS",
        "TWICE(X) == 6",
    ],
)
def test_condition_holds(condition):
    macros = "#define X 3\n#define HAS defined(X)\n#define TWICE(a) a * 2\n"
    assert words(f"{macros}#if {condition}\nyes\n#endif") == "yes"


@pytest.mark.parametrize(
    ("source", "line", "text"),
    [
        ("\n#if 1\n", 2, "no '#endif'"),
        ("#endif", 1, "no '#if'"),
        ("#if 1\n#else\n#elif 1\n#endif", 3, "after '#else'"),
        ("#if 1 / 0\n#endif", 1, "division by zero"),
        ("#defin X", 1, "did you mean 'define'"),
        ("#error can't go on", 1, "can't go on"),
        ("#define f(a) a\nf(1, 2)", 2, "takes 1 argument, not 2"),
        ("#define f(a) a\nf(1", 2, "never closed"),
        ("#define f(a, a) a", 1, "a new name"),
        ("a\n/* b", 2, "never closed"),
        ("a\u00a0b", 1, "NO-BREAK SPACE"),
        ("\u201ca", 1, "LEFT DOUBLE QUOTATION MARK"),
        ("// note \\\nint x;", 1, "next line"),
        ('#include "absent"', 1, "cannot find"),
        ("#define f(a) a\n" + "f(" * 300 + ")" * 300, 2, "limit of 255"),
    ],
)
def test_diagnostic(source, line, text):
    (diagnostic,) = run(source, {})[1]
    assert diagnostic.line == line
    assert text in diagnostic.message


def test_half_of_a_shift_jis_character_continues_no_comment():
    assert words("// 表\nkept".encode("shift-jis")) == "kept"


def test_expansion_has_a_budget():
    doubling = "".join(f"#define M{n + 1} M{n} M{n}\n" for n in range(40))
    (diagnostic,) = run(f"#define M0 {'x ' * 5000}\n{doubling}M40")[1]
    assert "4,000,000 tokens" in diagnostic.message


def test_guards_and_pragma_once():
    files = {
        "g": "#ifndef G\n#define G\ng\n#endif",
        "o": "#pragma once\no",
        "p": "#ifndef G\n#endif\np",
    }
    source = "".join(f'#include "{name}"\n' for name in "ggoopp") + '#undef G\n#include "g"'
    assert words(source, files) == "g o p p g"


def test_include_cycle_is_named():
    (diagnostic,) = run('#include "a"', {"a": '#include "b"', "b": '#include "a"'})[1]
    assert "a -> b -> a" in diagnostic.message


def test_include_folders_and_backslashes(tmp_path):
    (tmp_path / "new").mkdir()
    (tmp_path / "new" / "a.h").write_text('#include "b.h"\na')
    (tmp_path / "new" / "b.h").write_text("b", "utf-16")
    source = '#include "new\\a.h"\n#define NAME <new/b.h>\n#include NAME'
    assert words(source, include_dirs=[tmp_path]) == "b a b"


def test_options_define_and_undefine():
    assert words("A B F(2)", defines={"A": 5, "B": 6, "F(x)": "-x"}, undefines=["B"]) == "5 B -2"


def test_text_keeps_lines():
    assert run("a\n#define X y\n\n  X b\n#pragma  keep\nc")[0] == "a\n\n\n  y b\n#pragma keep\nc\n"
