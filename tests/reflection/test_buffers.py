"""`pack`, `unpack` and `dtype`."""

import re
import sys

import numpy as np
import pytest

import spirula
from minivk import compute
from support import compile_valid


def block(members, qualifiers="layout(std140) uniform", before=""):
    declaration = f"layout(binding = 0) {qualifiers} B {{ {members} }} b;"
    source = f"#version 450\n{before}\n{declaration} void main() {{}}"
    return compile_valid(source, stage="compute").reflection.resource("b")


def floats(data):
    return np.frombuffer(data, "f4").tolist()


@pytest.fixture(scope="module")
def params():
    light = "struct Light { vec3 colour; uint flags; bool on; };"
    return block("mat3 view; Light lights[2]; float weights[2];", before=light)


@pytest.fixture
def values():
    lights = [{"colour": (n, 0, 0), "flags": n, "on": n == 1} for n in range(2)]
    return {"view": np.eye(3), "lights": lights, "weights": [0.5, 0.25]}


def test_values_are_padded_as_the_shader_expects(params, values):
    data = params.pack(values)
    assert len(data) == params.size == params.dtype.itemsize == 144
    assert floats(data[:48]) == [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0]
    assert np.frombuffer(data[92:100], "u4").tolist() == [1, 1]
    assert floats(data[112:]) == [0.5, 0, 0, 0, 0.25, 0, 0, 0]
    assert params.unpack(data)["lights"][1]["on"] is True


@pytest.mark.parametrize(
    ("majorness", "memory"),
    [("column_major", [1, 2, 3, 0, 4, 5, 6, 0]), ("row_major", [1, 4, 2, 5, 3, 6])],
)
def test_a_matrix_is_indexed_as_in_the_shader(majorness, memory):
    resource = block("mat2x3 m;", f"layout(std430, {majorness}) buffer")
    data = resource.pack({"m": [[1, 2, 3], [4, 5, 6]]})
    assert floats(data) == memory
    assert resource.unpack(data)["m"][1][0] == 4
    assert np.frombuffer(data, resource.dtype)[0]["m"][1][0] == 4


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda v: v.pop("view"), "b.view: no value was given"),
        (lambda v: v.update(veiw=1), "b.veiw: no such member; did you mean 'view'?"),
        (lambda v: v.update(view=np.eye(4)), "b.view: expected shape (3, 3), found (4, 4)"),
        (lambda v: v.update(view=1), "b.view: expected shape (3, 3), found ()"),
        (lambda v: v["lights"].pop(), "b.lights: expected 2 elements, found 1"),
        (lambda v: v["lights"][1].pop("on"), "b.lights[1].on: no value was given"),
        (lambda v: v["lights"][1].update(colour=(1, 2)), "b.lights[1].colour: expected shape (3,)"),
        (lambda v: v["lights"][0].update(flags=-1), "b.lights[0].flags: -1 does not fit uint32"),
        (lambda v: v["lights"][0].update(flags=0.5), "b.lights[0].flags: 0.5 does not fit uint32"),
        (lambda v: v.update(weights=[1, "2"]), "b.weights[1]: expected numbers"),
        (lambda v: v.update(weights=[1, 1e60]), "b.weights[1]: 1e+60 does not fit float32"),
        (lambda v: v.update(lights=[1, 2]), "b.lights[0]: expected a dict of colour, flags, on"),
    ],
)
def test_a_faulty_value_is_named_by_its_path(params, values, change, message):
    change(values)
    with pytest.raises(ValueError, match=re.escape(message)):
        params.pack(values)


def test_too_few_bytes_are_refused(params):
    with pytest.raises(ValueError, match="expected at least 132 bytes, found 76"):
        params.unpack(bytes(76))


@pytest.mark.parametrize("count", [0, 1, 40_000])
def test_a_runtime_sized_array_takes_rows_columns_and_records(count):
    particle = "struct P { vec3 at; float mass; vec2 uv; };"
    resource = block("uint n; P items[];", "layout(std430) buffer", particle)
    records = np.zeros(count, [("uv", "f8", 2), ("mass", "i4"), ("at", "f4", 3)])
    records["mass"] = np.arange(count)
    records["at"] = np.arange(3 * count).reshape(count, 3)
    data = resource.pack({"n": count, "items": records})
    assert (resource.size, len(data)) == (16, 16 + 32 * count)

    exact = np.frombuffer(data, resource.dtype_for(count))[0]["items"]
    np.testing.assert_array_equal(exact["at"], records["at"])
    columns = {name: records[name] for name in records.dtype.names}
    for items in (exact, columns, resource.unpack(data)["items"]):
        assert resource.pack({"n": count, "items": items}) == data


def test_a_specialization_constant_sizes_an_array():
    module = compile_valid(
        """#version 450
        layout(constant_id = 5) const int N = 2;
        layout(binding = 0) buffer B { float sum; vec2 items[N * 2 - 1]; };
        void main() { sum = items[items.length() - 1].y; }""",
        stage="compute",
    )
    assert module.reflection.resource("B").size == 8 + 3 * 8
    assert spirula.reflect(module.spirv, {5: 4}).resource("B").size == 8 + 7 * 8
    resource = module.reflect({"N": 3}).resource("B")
    assert resource.dtype["items"].shape == (5, 2)
    data = resource.pack({"sum": 0, "items": np.arange(10).reshape(5, 2)})
    assert resource.unpack(compute(module, {0: data}, specialization={"N": 3})[0])["sum"] == 9
    with pytest.raises(ValueError, match="no specialization constant 'M'"):
        module.reflect({"M": 1})
    for reflection in (module.reflect({"N": 0}), spirula.reflect(module.spirv, {5: 0})):
        assert reflection.resource("B").type.members[1].type.length == 0


def test_wide_and_narrow_numbers_keep_every_bit():
    types = "#extension GL_EXT_shader_explicit_arithmetic_types : require"
    resource = block("int8_t a; float16_t b; u64vec2 c; double d;", "layout(std430) buffer", types)
    values = resource.unpack(resource.pack({"a": -128, "b": 0.5, "c": [1, 2**64 - 1], "d": 0.1}))
    assert (values["a"], values["b"], values["c"].tolist(), values["d"]) == (
        -128,
        0.5,
        [1, 2**64 - 1],
        0.1,
    )


def test_only_buffers_pack():
    source = "#version 450\nlayout(binding = 0) uniform sampler2D t; void main() {}"
    with pytest.raises(TypeError, match="'t' is a sampler2D, not a buffer"):
        compile_valid(source, stage="fragment").reflection.resource("t").pack({})


def test_numpy_is_imported_only_to_pack():
    from support import run_tool

    program = """import sys, spirula
spirula.compile("#version 450\\nvoid main() {}", stage="compute").reflection
print("numpy" in sys.modules)"""
    assert run_tool(sys.executable, "-c", program).strip() == b"False"
