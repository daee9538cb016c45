import pickle
import re
from pathlib import Path

import pytest

from spirula.options.record import Options
from spirula.options.stages import language_of_path, stage_of_path
from spirula.options.values import READERS
from support.environment import REPOSITORY


def test_defaults():
    options = Options({})
    assert (options.target.vulkan, options.target.spirv) == (11, 13)
    assert (options.optimize, options.debug, options.defines) == (False, "names", {})


def test_values_are_normalised():
    options = Options(
        {
            "defines": {"A": 4, "B": True, "C": False, "D": None, "F(x)": "x", "G": 0.5},
            "include_dirs": (Path("a"),),
            "shader_model": "6.2",
            "glsl_version": "310es",
            "overrides": {7: 1.5},
            "target_env": "vulkan1.1",
            "spirv_version": "1.4",
        }
    )
    assert options.defines == {"A": "4", "B": "1", "C": "0", "D": "1", "F(x)": "x", "G": "0.5"}
    assert (options.include_dirs, options.shader_model, options.glsl_version) == (
        ["a"],
        62,
        "310 es",
    )
    assert (options.overrides, options.target.spirv) == ({"7": 1.5}, 14)


def test_a_shift_holds_for_every_set_that_has_none_of_its_own():
    options = Options({"binding_shifts": {"t": 100, "s": {"all": 5, "1": 7}, "u": {2: 9}}})
    shifts = [[options.binding_shift(each, set_) for set_ in range(3)] for each in "btsu"]
    assert shifts == [[0, 0, 0], [100, 100, 100], [5, 7, 5], [0, 0, 9]]


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"stage": "pixel"}, "stage: expected one of vertex, "),
        ({"optimize": "yes"}, "optimize: expected true or false, found 'yes'"),
        ({"include_dirs": "common"}, "include_dirs: expected a list, found 'common'"),
        ({"defines": {"A B": 1}}, "defines: expected a macro name, found 'A B'"),
        ({"defines": {"A": "1\n#define B"}}, "defines: expected one line of text"),
        ({"binding_shifts": {"x": 1}}, "binding_shifts: expected one of b, t, s, u"),
        ({"binding_shifts": {"t": -1}}, "binding_shifts: expected a whole number"),
    ],
)
def test_a_faulty_value_is_named(keywords, message):
    with pytest.raises(ValueError, match=re.escape(message)):
        Options(keywords)


def test_a_misspelt_keyword_gets_a_suggestion():
    with pytest.raises(TypeError, match="unknown option 'optimise'; did you mean 'optimize'"):
        Options({"optimise": True})


def test_copies():
    options = Options({"defines": {"A": 1}, "target_env": "vulkan1.3"})
    copy = pickle.loads(pickle.dumps(options.replace(optimize=True)))
    assert (copy.defines, copy.target.spirv, copy.optimize) == ({"A": "1"}, 16, True)
    assert not options.optimize


def test_every_keyword_is_an_attribute_and_is_in_the_manual():
    manual = (REPOSITORY / "docs/python-api.md").read_text("utf-8")
    assert [name for name in READERS if not hasattr(Options({}), name)] == []
    assert [name for name in READERS if f"`{name}`" not in manual] == []


@pytest.mark.parametrize(
    ("path", "language", "stage"),
    [
        ("a.frag", "glsl", "fragment"),
        ("dir.vert/A.COMP.HLSL", "hlsl", "compute"),
        ("a.hlsl.rgen", "hlsl", "ray_generation"),
        ("vert.wgsl", "wgsl", None),
        ("a.frag/notes", None, None),
    ],
)
def test_what_a_name_tells(path, language, stage):
    assert (language_of_path(path), stage_of_path(path)) == (language, stage)
