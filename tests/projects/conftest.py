import json
import subprocess
import sys
from pathlib import Path

import pytest

import spirula
from spirula.cli import main

SHADER = """#version 450
#include "size.h"
#if EXTRA
#include "extra.h"
#endif
layout(local_size_x = SIZE, local_size_y = N) in;
void main() {}
"""
TOML = """output = "out"
include_dirs = ["common"]

[[shader]]
source = "shaders/*.comp"
permutations = { EXTRA = [0, 1], N = %s }
"""


class Project:
    """A small project in the working directory. Its modules differ in their workgroup's size."""

    def __init__(self, capsys):
        self._capsys = capsys
        self.errors = ""
        self.write("shaders/a.comp", SHADER)
        self.write("common/size.h", "#define SIZE 2\n")
        self.write("common/extra.h", "")
        self.set_count(3)

    def write(self, name, text):
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text, "utf-8")

    def set_count(self, count, more=""):
        self.write("spirula.toml", TOML % list(range(1, count + 1)) + more)

    def build(self, *arguments, status=0):
        """Returns the last line."""
        found = main(["build", "--jobs", "1", *arguments])
        printed, self.errors = self._capsys.readouterr()
        assert found == status, self.errors
        return printed.strip()

    def start(self, *arguments, **settings):
        command = [sys.executable, "-m", "spirula", "build", *arguments]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        return subprocess.Popen(command, text=True, **(pipes | settings))

    def index(self):
        return json.loads(Path("out/index.json").read_bytes())["modules"]

    def sizes(self):
        """The x sizes that the indexed modules have. Each must have its own N for y."""
        sizes = set()
        for entry in self.index():
            reflection = spirula.reflect(Path("out", entry["file"]).read_bytes())
            x, y, _ = reflection.entry_point().workgroup_size
            assert y == entry["defines"]["N"]
            sizes.add(x)
        return sizes

    def outputs(self, folder="out"):
        paths = [each for each in Path(folder).rglob("*") if ".spirula" not in each.parts]
        return {
            str(each.relative_to(folder)): each.read_bytes() for each in paths if each.is_file()
        }


@pytest.fixture
def project(folder, capsys):
    return Project(capsys)
