"""Makes a test of every shader that lies directly in a folder named `shaders`."""

import os

import pytest

os.environ.setdefault("SPIRULA_VERIFY", "1")  # Check the IR after every pass.
pytest.register_assert_rewrite("support")

from spirula.options.stages import language_of_path  # noqa: E402
from support import environment, shader_files  # noqa: E402

environment.use_installed_tools()


def pytest_collect_file(file_path, parent):
    if file_path.parent.name == "shaders" and language_of_path(file_path.name):
        return ShaderFile.from_parent(parent, path=file_path)
    return None


class ShaderFile(pytest.File):
    def collect(self):
        for case in shader_files.read_cases(self.path):
            yield pytest.Function.from_parent(self, name=case.label, callobj=case.run)


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """An empty working directory."""
    monkeypatch.chdir(tmp_path)
    return tmp_path
