"""A file as people really save it gives the same module as the clean one."""

import re

import pytest

import spirula
from spirula.cli import main
from support import compile_valid, diagnostics, expect_error
from support.interfaces import INTERFACES, messages, module_from
from support.languages import C_FAMILY, LANGUAGES, shader

# The second byte of this character, in Shift-JIS, is a backslash.
ENDS_IN_BACKSLASH = "表"
SAVINGS = {
    "UTF-8 with a mark": lambda text: text.encode("utf-8-sig"),
    "UTF-16": lambda text: ("\ufeff" + text.replace("\n", "\r\n")).encode("utf-16-le"),
    "UTF-16, big-endian": lambda text: ("\ufeff" + text).encode("utf-16-be"),
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "CR": lambda text: text.replace("\n", "\r").encode(),
    "no final newline": lambda text: text.rstrip().encode(),
    "tabs": lambda text: text.replace(" ", "\t").encode(),
    "form feeds": lambda text: text.replace("= ", "=\f").encode(),
    "Latin-1": lambda text: text.replace("NOTE", "déjà vu é").encode("latin-1"),
    "Shift-JIS": lambda text: text.replace("NOTE", f"一覧{ENDS_IN_BACKSLASH}").encode("shift_jis"),
}
BODY = "/* NOTE */ x = x * 3; // NOTE\nx = x + 1;"


@pytest.mark.parametrize("saving", SAVINGS)
@pytest.mark.parametrize("language", LANGUAGES)
def test_a_source(language, saving):
    options = {"language": language, "stage": "compute"}
    text = shader(language, BODY)
    module = compile_valid(SAVINGS[saving](text), **options)
    assert (module.spirv, module.warnings) == (spirula.compile(text, **options).spirv, [])

    (error,) = diagnostics(SAVINGS[saving](text.replace("+ 1", "+ y")), **options)
    assert (error.line, error.column) == (6, 9)


@pytest.mark.parametrize("interface", INTERFACES)
@pytest.mark.parametrize("language", LANGUAGES)
def test_every_interface(language, interface, folder):
    text, clean = shader(language, BODY), folder / f"clean.comp.{language}"
    clean.write_text(text)
    expected = module_from(interface, clean)
    path = folder / "mes données" / f"À B.COMP.{language.upper()}"
    path.parent.mkdir()
    for save in SAVINGS.values():
        path.write_bytes(save(text))
        assert module_from(interface, path) == expected
        path.write_bytes(save(text.replace("+ 1", "+ y")))
        assert f"{path.name}:6:" in messages(interface, path)


@pytest.mark.parametrize("saving", SAVINGS)
def test_a_project_file(saving, folder):
    (folder / "a.comp").write_text(shader("glsl", "x = N;"))
    text = "# NOTE\n[[shader]]\nsource = 'a.comp' # NOTE\ndefines.N = 3\n"
    if saving == "form feeds":  # TOML forbids them.
        text = text.replace(" = ", "=")
    (folder / "spirula.toml").write_bytes(SAVINGS[saving](text))
    assert main(["build"]) == 0
    expected = spirula.compile_file("a.comp", defines={"N": 3}).spirv
    assert (folder / "build/shaders/a.comp.spv").read_bytes() == expected


@pytest.mark.parametrize("saving", SAVINGS)
@pytest.mark.parametrize("language", C_FAMILY)
def test_an_include_and_its_path(language, saving, folder):
    header = (
        "// NOTE\n#define TRIPLE(a) \\\n    ((a) * 3)\nint triple(int a) { return TRIPLE(a); }\n"
    )
    (folder / "mes données").mkdir()
    (folder / "mes données/é a.h").write_bytes(SAVINGS[saving](header))
    path = folder / f"À B.COMP.{language.upper()}"
    body = "x = triple(x);"
    path.write_text(shader(language, body, '#include "mes données\\é a.h"'), "utf-8")
    clean = spirula.compile(shader(language, body, header), language=language, stage="compute")
    assert spirula.compile_file(path).spirv == clean.spirv
    assert spirula.compile_many(path)[0].spirv == clean.spirv

    (folder / "mes données/é a.h").write_bytes(SAVINGS[saving](header.replace("int a", "num a")))
    first = diagnostics(path.read_bytes(), path=str(path))[0]
    assert (first.file, first.line, first.column) == (str(folder / "mes données/é a.h"), 4, 12)


@pytest.mark.parametrize("line_end", ["\r\n", "\r"])
@pytest.mark.parametrize("language", C_FAMILY)
def test_a_backslash_joins_lines_however_they_end(language, line_end):
    options = {"language": language, "stage": "compute"}
    source = shader(language, "x = 1\\\n2;").replace("\n", line_end)
    clean = spirula.compile(shader(language, "x = 12;"), **options)
    assert compile_valid(source, **options).spirv == clean.spirv


@pytest.mark.parametrize(
    ("character", "name"), [("\u00a0", "no-break space"), ("\u201c", "quotation mark")]
)
@pytest.mark.parametrize("language", LANGUAGES)
def test_a_pasted_character_is_named(language, character, name):
    source = shader(language, f"x = {character}1;")
    first = diagnostics(source, language=language, stage="compute")[0]
    assert (first.line, first.column) == (5, 5)
    assert name in first.message.lower()


@pytest.mark.parametrize("language", C_FAMILY)
def test_a_comment_that_swallows_the_next_line(language):
    options = {"language": language, "stage": "compute"}
    module = compile_valid(shader(language, "// C:\\folder\\\nx = 2;"), **options)
    assert module.spirv == spirula.compile(shader(language), **options).spirv
    assert [each.line for each in module.warnings] == [5]


def test_no_comment_swallows_a_line_of_wgsl():
    module = compile_valid(shader("wgsl", "// C:\\folder\\\nx = 2;"))
    assert (module.spirv, module.warnings) == (spirula.compile(shader("wgsl", "x = 2;")).spirv, [])


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_nul_does_not_end_the_source(language):
    expect_error(shader(language) + "\0", "", 7, language=language, stage="compute")


@pytest.mark.parametrize(
    "command",
    [
        "compile {} --stage compute -x glsl -o {}",
        "glslang -V --quiet -S comp {} -o {}",
        "glslc -fshader-stage=comp {} -o {}",
        "dxc -spirv -T cs_6_0 {} -Fo {}",
        "tint --format spirv {} -o {}",
    ],
)
def test_a_file_that_is_no_shader_gets_one_line(command, folder, capsys):
    language = {"dxc": "hlsl", "tint": "wgsl"}.get(command.split()[0], "glsl")
    (folder / "good").write_text(shader(language))
    (folder / "empty").touch()
    (folder / "folder").mkdir()
    assert main(command.format("good", "module").split()) == 0
    for source, output, message in [
        ("missing", "out", "No such file"),
        ("folder", "out", "Is a directory"),
        ("empty", "out", "is empty"),
        ("module", "out", "is a SPIR-V module"),
        ("good", "good/out", "cannot write"),
    ]:
        assert main(command.format(source, output).split()) == 1
        (line,) = capsys.readouterr().err.splitlines()
        assert message in line
    assert not (folder / "out").exists()


@pytest.mark.parametrize("interface", INTERFACES)
@pytest.mark.parametrize("language", LANGUAGES)
def test_every_interface_refuses_what_is_no_shader(language, interface, folder):
    path = folder / f"a.comp.{language}"

    def assert_one_line(pattern):
        (line,) = messages(interface, path).splitlines()
        assert re.search(pattern, line)
        assert path.name in line

    assert_one_line("No such file|matches no file")
    path.mkdir()
    assert_one_line("Is a directory|matches no file")
    path.rmdir()
    path.touch()
    assert_one_line("is empty")
    if interface not in ("reflect", "check"):  # Those take modules too.
        path.write_bytes(spirula.compile(shader("wgsl")).spirv)
        assert_one_line("is a SPIR-V module")
