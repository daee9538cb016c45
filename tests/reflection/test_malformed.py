"""A malformed or enormous module gives a description or `InvalidSpirvError`, and soon.

Nothing here is timed. Each module is one over which a careless reader would never finish.
"""

import struct

import pytest

import spirula
from spirula.cli import main
from spirula.ir import codes
from spirula.reflection.as_c import to_c_header
from spirula.reflection.as_json import to_json
from spirula.reflection.as_text import reflection_text
from support import run_tool, shapes
from support.languages import LANGUAGES, shader
from support.stack import on_small_stack

HEADER = "OpCapability Linkage\nOpMemoryModel Logical GLSL450\n"
TYPES = "%int = OpTypeInt 32 0\n%t0 = OpTypeFloat 32\n%one = OpConstant %int 1\n"


def assemble(*lines):
    return run_tool("spirv-as", "-", "-o", "-", stdin=(HEADER + "\n".join(lines)).encode())


def instruction(opcode, *words):
    return struct.pack(f"{len(words) + 1}I", (len(words) + 1) << 16 | opcode, *words)


def series(template, count):
    return "\n".join(template.format(n=n + 1, before=n) for n in range(count))


def buffer_of(type_, name="v"):
    return f"""%{name}_pointer = OpTypePointer StorageBuffer %{type_}
        %{name} = OpVariable %{name}_pointer StorageBuffer"""


def every_form(reflection):
    return [spell(reflection) for spell in (reflection_text, to_json, to_c_header)]


def test_an_operation_on_specialization_constants_does_not_nest():
    nested = instruction(codes.OP_SPEC_CONSTANT_OP, 1, 99, *[codes.OP_SPEC_CONSTANT_OP] * 60_000)
    assert spirula.disassemble(assemble(TYPES) + nested).count("!0x34") == 60_000


@pytest.mark.parametrize("read", [spirula.disassemble, spirula.reflect])
@pytest.mark.parametrize("id_", [0, 1])
def test_an_id_is_defined_once_and_is_not_zero(read, id_):
    with pytest.raises(spirula.InvalidSpirvError, match=f"cannot define %{id_}"):
        read(assemble(TYPES) + instruction(codes.OP_TYPE_VOID, id_))


@pytest.mark.parametrize("kind", [bytearray, memoryview])
def test_any_bytes_will_do(kind):
    spirv = spirula.compile(shader("wgsl")).spirv
    assert spirula.disassemble(kind(spirv)) == spirula.disassemble(spirv)
    assert spirula.reflect(kind(spirv)) == spirula.reflect(spirv)


@pytest.mark.parametrize(
    ("types", "message"),
    [
        (series("%t{n} = OpTypeStruct %t{before} %t{before}", 40), "more than 1,000,000 parts"),
        ("%t40 = OpTypeStruct %t40", "nest more than 255 deep"),
        ("%t40 = OpTypeArray %t40 %one", "nest more than 255 deep"),
        ("%t1 = OpTypeArray %t1 %one\n%t40 = OpTypeStruct %t1", "nest more than 255 deep"),
    ],
    ids=["doubling", "struct in itself", "array in itself", "member in itself"],
)
def test_a_type_without_end(types, message):
    with pytest.raises(spirula.InvalidSpirvError, match=message):
        spirula.reflect(assemble(TYPES, types, buffer_of("t40")))


def test_depth_that_is_reached_a_little_at_a_time():
    buffers = [buffer_of(f"t{n}", f"v{n}") for n in range(100, 2000, 100)]
    with pytest.raises(spirula.InvalidSpirvError, match="nest more than 255 deep"):
        spirula.reflect(assemble(TYPES, series("%t{n} = OpTypeStruct %t{before}", 2000), *buffers))


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_deepest_buffer_that_compiles(language, folder, capsys):
    structs = shapes.nested_structs(language, 254).split("\n")[2:255]
    declaration = {
        "glsl": "layout(binding = 1) buffer B { S253 m; } v;",
        "hlsl": "struct B { S253 m; }; ConstantBuffer<B> v;",
        "wgsl": "struct B { m: S253 } @group(0) @binding(1) var<storage> v: B;",
    }[language]
    path = folder / f"a.comp.{language}"
    path.write_text(shader(language, f"x = v{'.m' * 255};", "\n".join([*structs, declaration])))
    for flags in ([], ["--json"], ["--c-header"]):
        assert on_small_stack(main, ["reflect", str(path), *flags]) == 0
        assert "S0" in capsys.readouterr().out
    resource = on_small_stack(spirula.check, path, path).sets[0][1]
    values = on_small_stack(resource.unpack, b"\7" + bytes(15))
    assert on_small_stack(resource.pack, values)[0] == 7


def test_a_source_with_a_billion_members_compiles_but_is_not_described(folder, capsys):
    structs = "struct S0 { int m; };" + series("struct S{n} {{ S{before} a, b; }};", 28)
    buffer = "layout(binding = 1) buffer B { S28 m; };"
    (folder / "a.comp").write_text(shader("glsl", "", structs + buffer))
    assert main(["compile", "a.comp"]) == 0
    for name in ("a.comp", "a.comp.spv"):
        assert main(["reflect", name]) == 1
        assert capsys.readouterr().err.startswith(f"{name}: error: too large to describe")


@pytest.mark.parametrize(
    "constants",
    [
        "%c0 = OpConstant %int 3\n"
        + series("%c{n} = OpSpecConstantOp %t0 IMul %c{before} %c{before}", 60),
        """%pair = OpTypeVector %int 2\n%c0 = OpConstantComposite %pair %one %one\n"""
        + series(f"%c{{n}} = OpSpecConstantOp %pair VectorShuffle %c0 %c0 {'0 ' * 1000}", 60),
        """%record = OpTypeStruct %int\n%list = OpConstantComposite %record %one
        %many = OpConstant %int 4000000000\n%c60 = OpSpecConstantOp %record IMul %many %list""",
    ],
    ids=["squares", "long vectors", "a multiple of a struct"],
)
def test_a_constant_of_the_wrong_type_has_no_value(constants):
    types = "%array = OpTypeArray %int %c60\n%block = OpTypeStruct %array"
    (resource,) = spirula.reflect(assemble(TYPES, constants, types, buffer_of("block"))).resources
    assert resource.members[0].type.length is None


def test_only_a_scalar_is_a_specialization_constant():
    composites = series("%c{n} = OpSpecConstantComposite %int %c{before} %c{before}", 60)
    spirv = assemble("OpDecorate %c60 SpecId 0", TYPES, "%c0 = OpConstant %int 0", composites)
    assert spirula.reflect(spirv).specialization_constants == ()


def test_a_count_of_descriptors_with_thousands_of_digits():
    arrays = series("%t{n} = OpTypeArray %t{before} %most", 250)
    most = f"%long = OpTypeInt 64 0\n%most = OpConstant %long {2**64 - 1}"
    reflection = spirula.reflect(assemble(TYPES, most, arrays, buffer_of("t250")))
    assert "4294967295" in reflection_text(reflection)


def test_thousands_of_members_with_one_name():
    names = series('OpMemberName %block {before} "m"', 5000)
    spirv = assemble(names, TYPES, "%block = OpTypeStruct" + " %int" * 5000, buffer_of("block"))
    reflection = spirula.reflect(spirv)
    assert len({each.name for each in reflection.resources[0].members}) == 5000
    assert sum(map(len, every_form(reflection))) < 3_000_000


def test_one_long_name_does_not_widen_every_row():
    name = f'OpMemberName %block 0 "{"n" * 100_000}"'
    spirv = assemble(name, TYPES, "%block = OpTypeStruct" + " %int" * 1000, buffer_of("block"))
    assert len(reflection_text(spirula.reflect(spirv))) < 300_000


def test_a_group_of_endless_decorations():
    decorations = [instruction(codes.OP_DECORATE, 50, 10_000 + n) for n in range(100)]
    spirv = assemble(TYPES) + b"".join(decorations) + instruction(codes.OP_GROUP_DECORATE, 50, 1)
    with pytest.raises(spirula.InvalidSpirvError, match="too many decorations"):
        spirula.reflect(spirv)


def test_the_widest_buffers_are_compared():
    def module(last):
        block = f"layout(binding = 1) buffer B {{ {series('int m{n};', 16_000)} {last} z; }};"
        return spirula.compile(shader("glsl", "x = m1;", block), stage="compute")

    with pytest.raises(spirula.CompileError, match=r"'z' \(float\) at byte 64000 here"):
        spirula.check(module("int"), module("float"))
