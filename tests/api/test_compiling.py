"""`spirula.compile`, `compile_file` and `Module`."""

import pickle
import sys

import pytest

import spirula
from support import run_tool

EMPTY = "#version 450\nvoid main() {}\n"


@pytest.mark.parametrize(
    ("source", "language"),
    [
        (EMPTY, "glsl"),
        ("[numthreads(1, 1, 1)] void main() {}", "hlsl"),
        ("@compute @workgroup_size(1) fn main() {}", "wgsl"),
    ],
)
def test_the_source_tells_its_language(source, language):
    assert spirula.compile(source, stage="compute").spirv == (
        spirula.compile(source.encode(), language=language, stage="compute").spirv
    )


def test_a_source_that_tells_nothing():
    with pytest.raises(spirula.CompileError, match="cannot tell the language"):
        spirula.compile("void main() {}", stage="compute")


def test_a_file_with_includes(folder):
    (folder / "common").mkdir()
    (folder / "common/size.h").write_text("layout(local_size_x = SIZE) in;")
    (folder / "a.comp").write_text('#version 450\n#include "size.h"\nvoid main() {}')
    module = spirula.compile_file("a.comp", include_dirs=["common"], defines={"SIZE": 4})
    assert module.dependencies == ["a.comp", "common/size.h"]
    assert module.reflection.entry_point().workgroup_size == (4, 1, 1)
    assert "LocalSize 4 1 1" in module.disassemble()


@pytest.mark.parametrize(
    ("name", "reason"), [("gone.frag", "No such file"), (".", "Is a directory")]
)
def test_an_unreadable_file(folder, name, reason):
    with pytest.raises(
        spirula.CompileError, match=f"^{name}: error: cannot read the file: {reason}"
    ):
        spirula.compile_file(name)


def test_modules_and_errors_can_be_pickled():
    source = "#version 450\nlayout(binding = 0) uniform U { bool b; }; void main() {}"
    module = spirula.compile(source, stage="compute")
    copy = pickle.loads(pickle.dumps(module))
    assert (copy.spirv, copy.reflection) == (module.spirv, module.reflection)
    with pytest.raises(spirula.CompileError) as refusal:
        spirula.compile(EMPTY + "}", stage="compute")
    assert str(pickle.loads(pickle.dumps(refusal.value))) == str(refusal.value)


def test_every_public_name_exists():
    assert all(callable(getattr(spirula, name)) for name in spirula.__all__)


def test_a_drop_in_imports_only_what_it_needs(folder, monkeypatch):
    monkeypatch.delenv("SPIRULA_VERIFY")
    (folder / "a.comp").write_text(EMPTY)
    program = (
        "import sys; from spirula.cli import main; main(['glslc', 'a.comp']); print(*sys.modules)"
    )
    loaded = set(run_tool(sys.executable, "-c", program).decode().split())
    assert (folder / "a.spv").exists()
    unwanted = {"argparse", "dataclasses", "json", "numpy", "spirula.hlsl", "spirula.wgsl"}
    assert not loaded & unwanted


def test_a_keyword_outranks_the_stage_pragma_which_outranks_the_name():
    source = "#version 450\n#pragma shader_stage(compute)\nvoid main() {}\n"
    assert "GLCompute" in spirula.compile(source, path="a.vert").disassemble()
    assert "Fragment" in spirula.compile(source, path="a.vert", stage="fragment").disassemble()
