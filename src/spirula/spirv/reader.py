"""Splits a SPIR-V module into instructions, and their words into typed operands."""

from array import array
from collections.abc import Sequence
from itertools import takewhile
from typing import Any, Final, TypeAlias, final

from mypy_extensions import mypyc_attr

from spirula.ir import codes
from spirula.spirv import grammar

HEADER_WORDS: Final = 5

ID: Final = "id"
STRING: Final = "string"
INTEGER: Final = "integer"
NUMBER: Final = "number"  # Its width and meaning come from a type. The value is its bits.
NAME: Final = "name"  # Of an extended instruction, or of a specialization constant's operation.
RAW: Final = "raw"  # A word that the grammar cannot explain.

_SWAPPED_MAGIC: Final = int.from_bytes(codes.MAGIC.to_bytes(4, "little"), "big")


@mypyc_attr(native_class=False)
class InvalidSpirvError(ValueError):
    """The bytes are not a well-formed SPIR-V module."""


Operand: TypeAlias = tuple[str, Any]
"""A kind, which is one of the constants above or an enumeration's name, and a value."""


@final
class Instruction:
    def __init__(self, opcode: int, type_: int, result: int, words: list[int]) -> None:
        self.opcode = opcode
        self.type = type_
        """The id of the result's type, or 0."""
        self.result = result
        self.words = words
        """The operands that follow those two."""


@final
class _Shape:
    """What the grammar says about one opcode."""

    def __init__(self, kinds: list[str]) -> None:
        self.has_type = "IdResultType" in kinds
        self.has_result = "IdResult" in kinds
        self.kinds = _without_result(kinds)
        # The optional operands that end most instructions are seldom there.
        ids = list(takewhile(lambda kind: kind.startswith("Id"), self.kinds))
        self.least_words = len([kind for kind in self.kinds if kind[-1] not in "?*"])
        self.leading_ids = 0xFFFF if ids and ids[-1].endswith("*") else len(ids)


_shapes: Final[dict[int, _Shape]] = {}


def _shape_of(opcode: int) -> _Shape:
    shape = _shapes.get(opcode)
    if shape is None:
        form = grammar.INSTRUCTIONS.get(opcode)
        shape = _shapes[opcode] = _Shape(form.kinds if form else [])
    return shape


@final
class Binary:
    def __init__(self, spirv: bytes) -> None:
        words = _words_of(spirv)
        self.version = (words[1] >> 16 & 0xFF, words[1] >> 8 & 0xFF)
        self.generator, self.bound = words[2:4]
        self.instructions = _split(words)
        self.definitions = {each.result: each for each in self.instructions if each.result}

    def definition(self, id_: int) -> Instruction:
        if id_ not in self.definitions:
            raise InvalidSpirvError(f"damaged SPIR-V: %{id_} is used but not defined")
        return self.definitions[id_]

    def operands(self, instruction: Instruction) -> list[Operand]:
        decoder = _Decoder(self, instruction)
        decoder.read_all(_shape_of(instruction.opcode).kinds)
        return decoder.operands + [(RAW, word) for word in decoder.rest()]

    def ids(self, instruction: Instruction) -> list[int]:
        """The operands that are ids."""
        if has_only_ids(instruction):
            return instruction.words
        return [value for kind, value in self.operands(instruction) if kind == ID]

    def number_type(self, instruction: Instruction) -> Instruction:
        """The type of the NUMBER operands of a constant or a switch."""
        is_switch = instruction.opcode == codes.OP_SWITCH
        typed = self.definition(instruction.words[0]) if is_switch else instruction
        type_ = self.definition(typed.type)
        is_number = type_.opcode in (codes.OP_TYPE_INT, codes.OP_TYPE_FLOAT)
        if not (is_number and type_.words and 0 < type_.words[0] <= 64):
            raise InvalidSpirvError(f"damaged SPIR-V: %{typed.type} is not a number's type")
        return type_


def has_only_ids(instruction: Instruction) -> bool:
    """Most instructions do, and need no decoding."""
    shape = _shape_of(instruction.opcode)
    return shape.least_words <= len(instruction.words) <= shape.leading_ids


def is_spirv(data: bytes) -> bool:
    return int.from_bytes(data[:4], "little") in (codes.MAGIC, _SWAPPED_MAGIC)


def read_string(words: Sequence[int]) -> tuple[str, int]:
    """The string at the start of `words`, and how many words it takes."""
    data = b"".join([word.to_bytes(4, "little") for word in words])
    end = data.find(b"\0")
    if end < 0:
        raise InvalidSpirvError("damaged SPIR-V: a string has no end")
    return data[:end].decode(errors="surrogateescape"), end // 4 + 1


def _words_of(spirv: bytes) -> list[int]:
    if not is_spirv(spirv):
        raise InvalidSpirvError("not a SPIR-V module: it does not start with the magic number")
    if len(spirv) % 4 or len(spirv) < 4 * HEADER_WORDS:
        raise InvalidSpirvError(f"truncated SPIR-V: it ends after {len(spirv)} bytes")
    words = array("I")
    words.frombytes(spirv)
    if words[0] != codes.MAGIC:
        words.byteswap()
    return words.tolist()


def _without_result(kinds: list[str]) -> list[str]:
    return [kind for kind in kinds if not kind.startswith("IdResult")]


def _split(words: list[int]) -> list[Instruction]:
    instructions = []
    start = HEADER_WORDS
    while start < len(words):
        opcode, end = words[start] & 0xFFFF, start + (words[start] >> 16)
        shape = _shape_of(opcode)
        first = start + 1 + shape.has_type + shape.has_result
        if end > len(words):
            raise InvalidSpirvError(f"truncated SPIR-V: it ends inside word {start}'s instruction")
        if end < first:
            raise InvalidSpirvError(f"damaged SPIR-V: word {start}'s instruction is too short")
        type_ = words[start + 1] if shape.has_type else 0
        result = words[first - 1] if shape.has_result else 0
        instructions.append(Instruction(opcode, type_, result, words[first:end]))
        start = end
    _check_complete(instructions)
    return instructions


def _check_complete(instructions: list[Instruction]) -> None:
    """Notice a module that was cut off between two instructions."""
    has_memory_model = has_purpose = is_in_function = False
    named: set[int] = set()
    defined: set[int] = set()
    for each in instructions:
        opcode = each.opcode
        if opcode == codes.OP_FUNCTION_CALL:
            named.update(each.words[:1])
        elif opcode in (codes.OP_FUNCTION, codes.OP_FUNCTION_END):
            is_in_function = opcode == codes.OP_FUNCTION
            defined.add(each.result)
        elif opcode == codes.OP_ENTRY_POINT:
            named.update(each.words[1:2])
            has_purpose = True
        elif opcode == codes.OP_CAPABILITY:
            has_purpose = has_purpose or codes.CAPABILITY_LINKAGE in each.words
        elif opcode == codes.OP_MEMORY_MODEL:
            has_memory_model = True
    if is_in_function or not (has_memory_model and has_purpose and named <= defined):
        raise InvalidSpirvError("truncated SPIR-V: the module is incomplete")


@final
class _Decoder:
    """Reads one instruction's words by the kinds that the grammar gives."""

    def __init__(self, binary: Binary, instruction: Instruction) -> None:
        self.operands: list[Operand] = []
        self._binary = binary
        self._instruction = instruction
        self._words = instruction.words
        self._next = 0

    def rest(self) -> list[int]:
        return self._words[self._next :]

    def read_all(self, kinds: list[str]) -> None:
        for kind in kinds:
            if kind[-1] not in "?*":
                self._read(kind)
            while kind[-1] in "?*" and self._next < len(self._words):
                self._read(kind[:-1])
                if kind[-1] == "?":
                    break

    def _word(self) -> int:
        if self._next >= len(self._words):
            name = grammar.INSTRUCTIONS[self._instruction.opcode].name
            raise InvalidSpirvError(f"damaged SPIR-V: an {name} lacks operands")
        self._next += 1
        return self._words[self._next - 1]

    def _add(self, kind: str, value: object) -> None:
        self.operands.append((kind, value))

    def _read(self, kind: str) -> None:
        is_case = kind == "LiteralInteger" and self._instruction.opcode == codes.OP_SWITCH
        if kind.startswith("Id"):
            self._add(ID, self._word())
        elif kind == "LiteralString":
            text, length = read_string(self.rest())
            self._next += length
            self._add(STRING, text)
        elif kind == "LiteralContextDependentNumber" or is_case:
            is_wide = self._binary.number_type(self._instruction).words[0] > 32
            self._add(NUMBER, self._word() | (self._word() << 32 if is_wide else 0))
        elif kind == "LiteralInteger":
            self._add(INTEGER, self._word())
        elif kind == "LiteralExtInstInteger":
            self._extended_instruction()
        elif kind == "LiteralSpecConstantOpInteger":
            self._named(grammar.INSTRUCTIONS, RAW)
        elif kind in grammar.PAIRS:
            self.read_all(grammar.PAIRS[kind])
        elif kind in grammar.VALUES or kind in grammar.MASKS:
            self._enumerants(kind)
        else:
            self._add(RAW, self._word())

    def _extended_instruction(self) -> None:
        name = read_string(self._binary.definition(self._words[0]).words)[0]
        unknown = INTEGER if name.startswith("NonSemantic.") else RAW
        self._named(grammar.INSTRUCTION_SETS.get(name, {}), unknown)

    def _named(self, forms: grammar.Forms, kind_if_unknown: str) -> None:
        number = self._word()
        form = forms.get(number)
        if form is None:
            self._add(kind_if_unknown, number)
        else:
            is_core = forms is grammar.INSTRUCTIONS
            self._add(NAME, form.name.removeprefix("Op") if is_core else form.name)
            self.read_all(_without_result(form.kinds))

    def _enumerants(self, kind: str) -> None:
        word = self._word()
        forms = grammar.VALUES.get(kind) or grammar.MASKS[kind]
        is_mask = kind in grammar.MASKS and word != 0
        values = [1 << bit for bit in range(32) if word >> bit & 1] if is_mask else [word]
        if not forms.keys() >= set(values):
            self._add(RAW, word)
            return
        self._add(kind, "|".join(forms[value].name for value in values))
        for value in values:
            self.read_all(forms[value].kinds)
