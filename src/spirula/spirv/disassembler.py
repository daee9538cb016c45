"""SPIR-V as the text that spirv-as reads."""

from typing import Final

from spirula.ir import codes
from spirula.spirv import grammar, numbers, reader
from spirula.spirv.reader import Binary, Instruction, Operand

_RESULT_COLUMN: Final = 10
_NAMES: Final = {opcode: form.name for opcode, form in grammar.INSTRUCTIONS.items()}


def disassemble(spirv: bytes) -> str:
    """Ids keep their numbers, so `spirv-as --preserve-numeric-ids` gives the same words back.

    Raises `InvalidSpirvError` for anything but a well-formed module.
    """
    binary = Binary(spirv)
    names = {
        each.words[0]: reader.read_string(each.words[1:])[0]
        for each in binary.instructions
        if each.opcode == codes.OP_NAME and each.words
    }
    lines = [
        "; SPIR-V",
        f"; Version: {binary.version[0]}.{binary.version[1]}",
        f"; Generator: {binary.generator >> 16}; {binary.generator & 0xFFFF}",
        f"; Bound: {binary.bound}",
    ]
    for instruction in binary.instructions:
        if instruction.opcode == codes.OP_FUNCTION:
            lines.append("")
        name = names.get(instruction.result, "")
        comment = f"  ; {name}" if name and name.isprintable() else ""
        lines.append(_line(binary, instruction) + comment)
    return "\n".join(lines) + "\n"


def _line(binary: Binary, instruction: Instruction) -> str:
    name = _NAMES.get(instruction.opcode)
    words = [name or f"!{(len(instruction.words) + 1) << 16 | instruction.opcode:#x}"]
    if instruction.type:
        words.append(f"%{instruction.type}")
    if reader.has_only_ids(instruction):
        words += [f"%{id_}" for id_ in instruction.words]
    else:
        words += [_spell(binary, instruction, operand) for operand in binary.operands(instruction)]
    result = f"%{instruction.result} =" if instruction.result else ""
    return f"{result.rjust(_RESULT_COLUMN)} {' '.join(words)}"


def _spell(binary: Binary, instruction: Instruction, operand: Operand) -> str:
    kind, value = operand
    if kind == reader.ID:
        return f"%{value}"
    if kind == reader.STRING:
        return '"' + str(value).replace("\\", "\\\\").replace('"', '\\"') + '"'
    if kind == reader.NUMBER:
        return numbers.spell(binary.number_type(instruction), value)
    return f"!{value:#x}" if kind == reader.RAW else str(value)
