"""Reads an instruction's words as operands, by the kinds that the grammar gives."""

from typing import Any, Final, TypeAlias, final

from spirula.ir import codes
from spirula.spirv import grammar
from spirula.spirv.reader import Binary, Instruction, InvalidSpirvError, read_string, shape_of

ID: Final = "id"
STRING: Final = "string"
INTEGER: Final = "integer"
NUMBER: Final = "number"  # Its width and meaning come from a type. The value is its bits.
NAME: Final = "name"  # Of an extended instruction, or of a specialization constant's operation.
RAW: Final = "raw"  # A word that the grammar cannot explain.

Operand: TypeAlias = tuple[str, Any]
"""A kind, which is one of the constants above or an enumeration's name, and a value."""


def decode(binary: Binary, instruction: Instruction) -> list[Operand]:
    decoder = _Decoder(binary, instruction)
    decoder.read_all(shape_of(instruction.opcode).kinds)
    decoder.read_rest()
    return decoder.operands


@final
class _Decoder:
    def __init__(self, binary: Binary, instruction: Instruction) -> None:
        self.operands: list[Operand] = []
        self._binary = binary
        self._instruction = instruction
        self._words = instruction.words
        self._next = 0

    def read_all(self, kinds: list[str]) -> None:
        for kind in kinds:
            if kind.endswith("*"):
                while self._next < len(self._words):
                    self._read(kind[:-1])
            elif not kind.endswith("?"):
                self._read(kind)
            elif self._next < len(self._words):
                self._read(kind[:-1])

    def read_rest(self) -> None:
        while self._next < len(self._words):
            self._add(RAW, self._word())

    def _word(self) -> int:
        if self._next >= len(self._words):
            name = shape_of(self._instruction.opcode).name
            raise InvalidSpirvError(f"damaged SPIR-V: an {name} lacks operands")
        self._next += 1
        return self._words[self._next - 1]

    def _add(self, kind: str, value: object) -> None:
        self.operands.append((kind, value))

    def _read(self, kind: str) -> None:
        is_case = self._instruction.opcode == codes.OP_SWITCH and kind == "LiteralInteger"
        if kind.startswith("Id"):
            self._add(ID, self._word())
        elif kind == "LiteralString":
            text, self._next = read_string(self._words, self._next)
            self._add(STRING, text)
        elif kind == "LiteralContextDependentNumber" or is_case:
            is_wide = self._binary.number_type(self._instruction).words[0] > 32
            self._add(NUMBER, self._word() | (self._word() << 32 if is_wide else 0))
        elif kind == "LiteralInteger":
            self._add(INTEGER, self._word())
        elif kind == "LiteralExtInstInteger":
            self._extended_instruction()
        elif kind == "LiteralSpecConstantOpInteger":
            self._specialized_operation()
        elif kind in grammar.VALUES:
            self._enumerants(kind, grammar.VALUES[kind], False)
        elif kind in grammar.MASKS:
            self._enumerants(kind, grammar.MASKS[kind], True)
        elif kind in grammar.PAIRS:
            self.read_all(grammar.PAIRS[kind])
        else:
            self._add(RAW, self._word())

    def _extended_instruction(self) -> None:
        name, number = self._binary.string(self._words[0]), self._word()
        forms = grammar.INSTRUCTION_SETS.get(name)
        form = forms.get(number) if forms else None
        if form is None:
            self._add(INTEGER if name.startswith("NonSemantic.") else RAW, number)
        else:
            self._add(NAME, form.name)
            self.read_all(form.kinds)

    def _specialized_operation(self) -> None:
        opcode = self._word()
        form = grammar.INSTRUCTIONS.get(opcode)
        if form is None or opcode == codes.OP_SPEC_CONSTANT_OP:  # It would nest without end.
            self._add(RAW, opcode)
        else:
            self._add(NAME, form.name.removeprefix("Op"))
            self.read_all(form.kinds)

    def _enumerants(self, kind: str, forms: grammar.Forms, is_mask: bool) -> None:
        word = rest = self._word()
        found: list[grammar.Form] = []
        while rest or not found:
            value = rest & -rest if is_mask else rest
            form = forms.get(value)
            if form is None:
                self._add(RAW, word)
                return
            found.append(form)
            rest -= value
        self._add(kind, "|".join([each.name for each in found]))
        for each in found:
            self.read_all(each.kinds)
