"""SPIR-V as the text that spirv-as reads."""

from typing import Final

from librt.strings import StringWriter
from mypy_extensions import i64

from spirula.ir import codes
from spirula.spirv import numbers, operands
from spirula.spirv.operands import Operand
from spirula.spirv.reader import Binary, Instruction, read_string, shape_of

_MARGIN: Final = " " * 11
_RESULT_MARGINS: Final = [" " * (7 - digits) + "%" for digits in range(11)]
"""What stands before a result of so many digits, so that the opcodes line up."""


def disassemble(spirv: bytes | bytearray | memoryview) -> str:
    """Ids keep their numbers, so `spirv-as --preserve-numeric-ids` gives the same words back.

    Raises `InvalidSpirvError` for anything but a well-formed module.
    """
    binary = Binary(bytes(spirv))
    comments = _comments(binary)
    out = StringWriter()
    out.write(
        f"; SPIR-V\n; Version: {binary.version[0]}.{binary.version[1]}\n"
        f"; Generator: {binary.generator >> 16}; {binary.generator & 0xFFFF}\n"
        f"; Bound: {binary.bound}\n"
    )
    for at in binary.starts:
        _write_line(out, binary, at, comments)
    return out.getvalue()


def _comments(binary: Binary) -> dict[int, str]:
    """What ends the line of each id that has a name."""
    comments: dict[int, str] = {}
    for at in binary.starts:
        if binary.opcode(at) == codes.OP_NAME and (words := binary.instruction(at).words):
            name = read_string(words, 1)[0]
            comments[words[0]] = f"  ; {name}" if name and name.isprintable() else ""
    return comments


def _write_line(out: StringWriter, binary: Binary, at: i64, comments: dict[int, str]) -> None:
    opcode, end = binary.opcode(at), binary.end(at)
    shape = shape_of(opcode)
    first = at + shape.head_words
    result = int(binary.word(first - 1)) if shape.has_result else 0
    if opcode == codes.OP_FUNCTION:
        out.write("\n")
    if result:
        digits = str(result)
        out.write(_RESULT_MARGINS[len(digits)])
        out.write(digits)
        out.write(" = ")
    else:
        out.write(_MARGIN)
    out.write(shape.name or f"!{binary.word(at):#x}")
    if shape.has_type:
        out.write(" %")
        out.write(str(binary.word(at + 1)))
    if shape.is_plain(end - first):
        for place in range(first, end):
            out.write(" %" if place - first < shape.leading_ids else " ")
            out.write(str(binary.word(place)))
    else:
        instruction = binary.instruction(at)
        for operand in operands.decode(binary, instruction):
            out.write(" ")
            out.write(_spell(binary, instruction, operand))
    if result and result in comments:
        out.write(comments[result])
    out.write("\n")


def _spell(binary: Binary, instruction: Instruction, operand: Operand) -> str:
    kind, value = operand
    if kind == operands.ID:
        return f"%{value}"
    if kind == operands.STRING:
        return '"' + str(value).replace("\\", "\\\\").replace('"', '\\"') + '"'
    if kind == operands.NUMBER:
        return numbers.spell(binary.number_type(instruction), value)
    return f"!{value:#x}" if kind == operands.RAW else str(value)
