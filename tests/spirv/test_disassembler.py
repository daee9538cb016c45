"""Disassembly is what spirv-as turns back into the same words."""

import array
import random
import struct

import pytest

import spirula
from spirula.cli import main
from support import compile_valid, run_tool
from support.environment import REPOSITORY

HEADER = "OpCapability Linkage\nOpMemoryModel Logical GLSL450\n"


def assemble(text, version="1.3"):
    command = [
        "spirv-as",
        "--preserve-numeric-ids",
        "--target-env",
        f"spv{version}",
        "-",
        "-o",
        "-",
    ]
    return run_tool(*command, stdin=text.encode(errors="surrogateescape"))


def assert_round_trip(spirv):
    assert assemble(spirula.disassemble(spirv), f"1.{spirv[5]}")[20:] == spirv[20:]


@pytest.mark.parametrize("debug", ["none", "lines", "full"])
@pytest.mark.parametrize("name", ["lighting.frag", "scene.wgsl"])
def test_modules(name, debug):
    path = REPOSITORY / "examples/deferred" / name
    module = compile_valid(path.read_bytes(), path=str(path), debug=debug, debug_source=True)
    assert_round_trip(module.spirv)


@pytest.mark.parametrize("width", [16, 32, 64])
def test_every_kind_of_float(width):
    chance, sign = random.Random(width), 1 << (width - 1)
    infinity = {16: 0x7C00, 32: 0x7F80_0000, 64: 0x7FF << 52}[width]
    edges = [0, 1, 3, infinity - 1, infinity, infinity + 1, sign - 1]
    patterns = (
        edges + [sign | bits for bits in edges] + [chance.getrandbits(width) for _ in range(500)]
    )
    lines = [f"%1 = OpTypeFloat {width}"]
    for number, bits in enumerate(patterns, 2):
        high = f"!{bits >> 32}" if width == 64 else ""
        lines.append(f"%{number} = OpConstant %1 !{bits & 0xFFFF_FFFF} {high}")
    assert_round_trip(assemble(HEADER + "\n".join(lines)))


def test_operands_are_spelt_by_their_kinds():
    lines = [
        'OpName %3 "a\\"b\\\\ é"',
        "%1 = OpTypeInt 64 1",
        "%2 = OpTypeFloat 32",
        "%3 = OpConstant %1 -5000000000",
        "%4 = OpConstant %2 0.1",
        "%5 = OpSpecConstantOp %1 CompositeExtract %3 1",
        "%6 = OpImageSampleExplicitLod %2 %3 %4 Lod|ConstOffset %4 %3",
        "OpStore %3 %4 Volatile|Aligned 16",
        "OpSwitch %3 %6 -5000000000 %6",
    ]
    text = spirula.disassemble(assemble(HEADER + "\n".join(lines)))
    assert [line.split("  ;")[0].strip() for line in text.splitlines()[6:]] == lines


def test_an_unknown_instruction_survives():
    assert_round_trip(assemble(HEADER + "%1 = OpTypeVoid") + struct.pack("2I", 2 << 16 | 0xFFF0, 7))


def test_the_other_byte_order():
    spirv = assemble(HEADER + 'OpSourceExtension "text"')
    swapped = array.array("I", spirv)
    swapped.byteswap()
    assert spirula.disassemble(swapped.tobytes()) == spirula.disassemble(spirv)


def test_the_command(folder, capsys):
    (folder / "a.spv").write_bytes(assemble(HEADER))
    assert main(["dis", "a.spv"]) == 0
    assert "OpMemoryModel Logical GLSL450\n" in capsys.readouterr().out
