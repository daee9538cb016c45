"""What the notes of an error say, and `--emit ast` and `--emit ir`."""

import inspect
import re

from spirula.cfamily import tree as shared_tree
from spirula.cli import main
from spirula.glsl import tree
from support import diagnostics, expect_error


def test_an_error_is_traced_through_macros():
    source = """#version 450
#define INNER(v) v.nope
#define OUTER(v) INNER(v)
void main() { vec2 p; OUTER(p); }"""
    error = expect_error(source, "'nope' is not a swizzle", 4, stage="vertex")
    assert [(note.line, note.message) for note in error.notes] == [
        (3, "expanded from macro 'OUTER'"),
        (2, "expanded from macro 'INNER'"),
    ]


def test_a_call_that_fits_nothing_shows_the_nearest():
    source = "#version 450\nvoid take(int a, out vec2 b) {}\nvoid main() { take(1); }"
    error = expect_error(source, "'take(int)'", 3, stage="vertex")
    assert [(note.line, note.message) for note in error.notes] == [
        (2, "there is 'take(int, out vec2)'")
    ]


def test_an_error_names_the_extension_that_may_have_caused_it():
    source = "#version 450\n#extension GL_ARM_tensors : enable\nvoid main() { tensorSizeARM(); }"
    (error,) = diagnostics(source, stage="compute", warnings="ignore")
    assert (error.line, error.notes[0].line) == (3, 2)
    assert "GL_ARM_tensors is not supported" in error.notes[0].message


EVERY_NODE = """#version 450
#extension GL_EXT_debug_printf : require
#extension GL_EXT_control_flow_attributes : require
precision highp float;
layout(early_fragment_tests) in;
struct Pair { float list[2]; };
layout(binding = 0) uniform Block { int n; };
layout(binding = 1, input_attachment_index = 0) uniform subpassInput before;
layout(location = 0) out vec4 color;
#extension GL_KHR_cooperative_matrix : require
coopmat<float, 3, 8, 8, 0> tile;
float first(Pair pair) { return pair.list[0]; }
void main() {
    Pair pair = {{1.0, -2.0}};
    [[unroll]] for (int i = 0; i < n + 1 + 2; i++) { if (true) continue; else break; }
    while (bool more = n > 1) discard;
    switch (n) { case 1: debugPrintfEXT("one"); }
    color = (n, n > 0 ? subpassLoad(before) : vec4(first(pair)));
}"""


def emitted(form, folder):
    (folder / "all.frag").write_text(EVERY_NODE)
    assert main(["compile", "all.frag", "--emit", form, "-o", "all.txt"]) == 0
    return (folder / "all.txt").read_text()


def test_the_tree_shows_every_kind_of_node(folder):
    kinds = {
        name
        for module in (shared_tree, tree)
        for name, kind in inspect.getmembers(module, inspect.isclass)
        if issubclass(kind, shared_tree.Node) and kind.__module__ == module.__name__
    }
    only_elsewhere = {"Node", "Expression", "Statement", "Skipped"}
    assert kinds - set(re.findall(r"\w+", emitted("ast", folder))) == only_elsewhere


def test_the_ir_shows_a_subpass_load(folder):
    text = emitted("ir", folder)
    assert "image<subpass, f32, storage>> set 0 binding 1 attachment 0" in text
    assert re.search(r"vec4<f32> = image_read %\d+, vec2<i32>\(0, 0\)", text)
