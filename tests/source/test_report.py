import pickle

import pytest

from spirula.source import limits
from spirula.source.diagnostics import CompileError
from spirula.source.files import LineCursor, SourceMap
from spirula.source.report import AbandonedError, Report


@pytest.fixture
def report():
    return Report(SourceMap())


def at(file, text):
    return file.base + file.data.index(text.encode())


def test_columns_count_characters_and_the_token_is_underlined(report):
    file = report.sources.add_file("a.frag", "// é\n\t/* é */ total += 1;\n")
    report.error(at(file, "total"), "no")
    (error,) = report.diagnostics()
    assert (error.line, error.column) == (2, 10)
    assert str(error).splitlines() == [
        "a.frag:2:10: error: no",
        "    2 |     /* é */ total += 1;",
        "      |             ^~~~~",
    ]


@pytest.mark.parametrize(
    ("dialect", "heading"),
    [
        ("glslang", "WARNING: a:1: odd"),
        ("glslc", "a:1: warning: odd"),
        ("dxc", "a:1:3: warning: odd"),
        ("tint", "a:1:3 warning: odd"),
    ],
)
def test_each_tool_has_its_format(report, dialect, heading):
    report.warning(at(report.sources.add_file("a", "x y"), "y"), "odd")
    assert report.diagnostics()[0].render(dialect).splitlines()[0] == heading


def test_a_shader_cannot_send_commands_to_the_terminal(report):
    file = report.sources.add_file("a", "x // \x1b[2J\n")
    report.error(file.base, "no")
    assert "\x1b" not in report.diagnostics()[0].render()
    assert "\x1b[1;31merror:" in report.diagnostics()[0].render(colour=True)


def test_a_long_line_is_cut_around_the_fault(report):
    file = report.sources.add_file("a", "x + " * 5000 + "wrong" + " + x" * 5000)
    report.error(at(file, "wrong"), "no")
    _, text, marks = str(report.diagnostics()[0]).splitlines()
    assert len(text) < 200
    assert text[marks.index("^") :].startswith("wrong")


def test_messages_come_once_each_in_reading_order(report):
    main = report.sources.add_file("main", "first\n#include\nlast\n")
    header = report.sources.add_file("header", "middle\n", at(main, "#"))
    for position, text in [(at(main, "last"), "3"), (header.base, "2"), (main.base, "1")] * 2:
        report.error(position, text)
    errors = report.diagnostics()
    assert [error.message for error in errors] == ["1", "2", "3"]
    assert [(note.file, note.line) for note in errors[1].notes] == [("main", 2)]


def test_an_error_in_a_macro_is_placed_at_its_use_and_traced(report):
    file = report.sources.add_file("a", "#define M bad\nx = M;\n")
    body = at(file, "bad")
    report.error(body + report.sources.add_expansion(body, body + 3, at(file, "M;")), "no")
    (error,) = report.diagnostics()
    assert (error.line, error.column) == (2, 5)
    assert [(n.message, n.line, n.column) for n in error.notes] == [
        ("expanded from macro 'M'", 1, 11)
    ]


def test_line_directives_renumber_what_follows(report):
    file = report.sources.add_file("a", "one\ntwo\nthree\nfour\n")
    file.renumber(file.data.index(b"two"), 40, "b")
    file.renumber(file.data.index(b"four"), 7)
    cursor = LineCursor(report.sources)
    words = ["one", "three", "ree", "four"]
    lines = [(cursor.seek(at(file, word)), cursor.path, cursor.line) for word in words]
    assert lines == [(True, "a", 1), (True, "b", 41), (False, "b", 41), (True, "b", 7)]


def test_near_misses_are_suggested(report):
    assert report.suggestion("Colour", ["normal", "colour"]) == "; did you mean 'colour'?"
    assert report.suggestion("depth", ["normal", "colour"]) == ""


def test_a_flood_of_errors_stops(report):
    for number in range(limits.ERRORS):
        report.error(0, str(number))
    with pytest.raises(AbandonedError):
        report.error(0, "one more")
    assert "stopping after" in report.diagnostics()[-1].message


def test_errors_travel_between_processes(report):
    file = report.sources.add_file("a", "x\n")
    report.error(file.base, "no").note(file.base, "here")
    error = CompileError(report.diagnostics())
    assert str(pickle.loads(pickle.dumps(error))) == str(error)
