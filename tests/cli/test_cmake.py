"""Real CMake and Ninja builds."""

import os

import pytest

import spirula
from support import run_tool

SHADER = """#version 450
#extension GL_GOOGLE_include_directive : require
#include "my size.h"
void main() {}
"""
COMMANDS = {
    "glslang": "spirula-glslang -V ${source} -o a.spv --depfile a.d",
    "glslc": "spirula-glslc ${source} -o a.spv -MD -MF a.d",
}


class Project:
    def __init__(self, folder):
        self.source, self.binary = folder / "source dir", folder / "binary dir"
        self.source.mkdir()
        (self.source / "a.comp").write_text(SHADER)
        self.set_size(2)

    def set_size(self, size):
        (self.source / "my size.h").write_text(f"layout(local_size_x = {size}) in;\n")

    def configure(self, text, *flags):
        header = "cmake_minimum_required(VERSION 3.20)\nproject(shaders NONE)\n"
        (self.source / "CMakeLists.txt").write_text(header + text)
        run_tool("cmake", "-G", "Ninja", "-S", self.source, "-B", self.binary, *flags)

    def build(self):
        return run_tool("cmake", "--build", self.binary).decode()

    def size_in(self, name):
        return spirula.reflect((self.binary / name).read_bytes()).entry_point().workgroup_size[0]


@pytest.mark.parametrize("tool", COMMANDS)
def test_a_drop_in_with_a_depfile(folder, tool):
    project = Project(folder)
    project.configure(f"""
        set(source "${{CMAKE_SOURCE_DIR}}/a.comp")
        add_custom_command(OUTPUT a.spv COMMAND {COMMANDS[tool]} DEPFILE a.d VERBATIM)
        add_custom_target(shaders ALL DEPENDS a.spv)""")
    project.build()
    assert project.size_in("a.spv") == 2
    assert "no work to do" in project.build()

    project.set_size(3)
    later = (project.binary / "a.spv").stat().st_mtime + 1
    os.utime(project.source / "my size.h", (later, later))
    project.build()
    assert project.size_in("a.spv") == 3


def test_the_cmake_function(folder):
    project = Project(folder)
    (project.source / "spirula.toml").write_text('[[shader]]\nsource = "*.comp"\n')
    package = run_tool("spirula", "build", "--cmake-dir").decode().strip()
    project.configure(
        "find_package(Spirula REQUIRED)\nspirula_add_shaders(modules)", f"-DSpirula_DIR={package}"
    )
    assert "1 compiled, 0 up to date" in project.build()
    assert "0 compiled, 1 up to date" in project.build()

    project.set_size(3)
    (project.source / "b.comp").write_text(SHADER)
    assert "2 compiled, 0 up to date" in project.build()
    assert project.size_in("modules/b.comp.spv") == 3
