import pytest

from spirula.source.spelling import suggestion

KNOWN = ["color", "colors", "normalize", "normal", "Texture2D", "x", "vec3", "vec4", "größe"]


@pytest.mark.parametrize(
    ("name", "meant"),
    [
        ("colour", "color"),
        ("cloor", "color"),
        ("normalise", "normalize"),
        ("nrmal", "normal"),
        ("texture2d", "Texture2D"),
        ("X", "x"),
        ("vec5", "vec3"),
        ("größer", "größe"),
    ],
)
def test_the_nearest_name_is_offered(name, meant):
    for known in (KNOWN, KNOWN[::-1]):
        assert suggestion(name, known) == f"; did you mean '{meant}'?"


@pytest.mark.parametrize("name", ["y", "x", "", "position", "nor"])
def test_a_distant_name_is_not(name):
    assert suggestion(name, KNOWN) == ""
