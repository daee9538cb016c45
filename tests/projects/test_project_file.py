"""What `spirula.toml` can say, and what comes of it."""

import json
from pathlib import Path

import pytest

import spirula

SHADER = '[[shader]]\nsource = "shaders/a.comp"\n'
SHARED = 'output = "out"\ninclude_dirs = ["common"]\ndefines = { N = 1 }\n'


def test_modules_and_their_index(project):
    project.set_count(2, "defines = { Q = 'x' }\nexclude = [{ EXTRA = 1, N = 2 }]\noptimize = true")
    assert project.build() == "3 compiled, 0 up to date, 0 failed"
    assert json.loads(Path("out/index.json").read_text())["version"] == 1
    defines = {"Q": "x", "EXTRA": 1, "N": 1}
    assert project.index()[2] == {
        "source": "shaders/a.comp",
        "entry_point": "main",
        "stage": "compute",
        "defines": defines,
        "file": "shaders/a.comp.EXTRA=1.N=1.spv",
    }
    module = spirula.compile_file(
        "shaders/a.comp", defines=defines, include_dirs=["common"], optimize=True
    )
    assert project.outputs()["shaders/a.comp.EXTRA=1.N=1.spv"] == module.spirv


def test_tables_of_one_source_are_told_apart(project):
    tables = [
        "defines = { N = 2 }\n",
        "defines = { N = 3 }\n",
        "suffix = 'fast'\noptimize = true\n",
    ]
    project.write("spirula.toml", SHARED + "".join(SHADER + table for table in tables))
    project.build()
    names = [entry["file"].removeprefix("shaders/a.comp") for entry in project.index()]
    assert names == [".N=2.spv", ".N=3.spv", ".fast.spv"]
    assert project.sizes() == {2}


def test_no_value_leads_out_of_the_folder(project, folder):
    values = ["../../x", "/x", "a b;$(c)", "a", "A", "a_b", "a.b", "é" * 300, ""]
    axes = f"V = {json.dumps(values)}, " + ", ".join(f"{'LONG' * 9}{n} = [0]" for n in range(9))
    project.write("spirula.toml", f"{SHARED}{SHADER}permutations = {{ {axes} }}")
    project.build()
    assert [entry["defines"]["V"] for entry in project.index()] == values
    modules = list(folder.rglob("*.spv"))
    assert {path.parent for path in modules} == {folder / "out/shaders"}
    assert len({path.name.lower() for path in modules}) == len(values)


def test_paths_start_from_the_project_file(project):
    text = (
        "include_dirs = [\"../common\"]\ndefines = { N = 1 }\n[[shader]]\nsource = '..\\shaders\\*'"
    )
    Path("inner").mkdir()
    Path("inner/spirula.toml").write_text(text, "utf-8-sig", newline="\r\n")
    project.build("inner")
    assert sorted(project.outputs("inner/build/shaders")) == ["__/shaders/a.comp.spv", "index.json"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("ouput = 'x'\n" + SHADER, "unknown key 'ouput'; did you mean 'output'?"),
        (SHADER + "permutation = {}", "number 1: unknown key 'permutation'; did you mean"),
        ("optimize = 1\n" + SHADER, "optimize: expected true or false, found 1"),
        ("version = 2\n" + SHADER, "version 2 needs a newer Spirula"),
        ("output = 3\n" + SHADER, "output: expected a path, found 3"),
        ("output = \n", "line 1"),
        (
            "\noutput =\u00a0'x'",
            "NO-BREAK SPACE; did you mean a plain space? (at line 2, column 9)",
        ),
        ("output = \u201cx\u201d", "LEFT DOUBLE QUOTATION MARK"),
        ("x = " + "[" * 5000, "nest too deeply"),
        ("", "expected one or more [[shader]] tables"),
        ("[[shader]]\nstage = 'vertex'", "the key 'source' is missing"),
        ("[[shader]]\nsource = '*.frag'", "'*.frag' matches no file"),
        (SHADER + "include_dirs = 'common'", "include_dirs: expected a list"),
        (SHADER + "permutations = { N = 1 }", "permutations.N: expected a list of values"),
        (SHADER + "permutations = { N = [[1]] }", "permutations.N: expected a string, a number"),
        (SHADER + "permutations = { NN = [1] }\nexclude = [{ N = 1 }]", "did you mean 'NN'?"),
        (SHADER + SHADER, "two outputs are named 'shaders/a.comp.spv'"),
        (SHADER + "permutations = { N = [1, '1'] }", "two outputs are named"),
        (
            SHADER + "[shader.permutations]\n" + "".join(f"M{n} = [0, 1]\n" for n in range(40)),
            "more than the limit of 1,000,000; 'shaders/a.comp' has 1,099,511,627,776",
        ),
    ],
)
def test_a_faulty_project(project, text, message):
    project.write("spirula.toml", text)
    project.build(status=1)
    assert project.errors.startswith("spirula.toml: error: ")
    assert message in project.errors
