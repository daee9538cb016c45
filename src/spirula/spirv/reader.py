"""Splits a SPIR-V module into instructions.

Most of a large module is code that its readers only skim, so an instruction is known by `at`, the
number of its first word, and becomes an object only when it is asked for.
"""

from array import array
from itertools import takewhile
from typing import Final, final

from librt.strings import read_u32_le
from librt.vecs import append, vec
from mypy_extensions import i64, mypyc_attr

from spirula.ir import codes
from spirula.spirv import grammar

_HEADER_WORDS: Final = 5
_SWAPPED_MAGIC: Final = int.from_bytes(codes.MAGIC.to_bytes(4, "little"), "big")
_ANY_NUMBER: Final = 0xFFFF


@mypyc_attr(native_class=False)
class InvalidSpirvError(ValueError):
    """The bytes are not a well-formed SPIR-V module."""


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
class Shape:
    """What the grammar says about one opcode. The name of an unknown one is empty."""

    def __init__(self, form: grammar.Form | None) -> None:
        self.name: str = form.name if form else ""
        self.has_type: bool = form is not None and form.has_type
        self.has_result: bool = form is not None and form.has_result
        self.kinds: list[str] = form.kinds if form else []
        self.head_words: i64 = 1 + int(self.has_type) + int(self.has_result)
        self.leading_ids: i64 = _leading(self.kinds, "Id")
        """So many of the first operands are ids."""
        self._least: i64 = len([kind for kind in self.kinds if kind[-1] not in "?*"])
        self._most = self.leading_ids + _leading(self.kinds[self.leading_ids :], "LiteralInteger")

    def is_plain(self, operands: i64) -> bool:
        """Whether so many operands are ids and then integers, which need no decoding."""
        return self._least <= operands <= self._most


def _leading(kinds: list[str], prefix: str) -> int:
    """How many of the first operands may be of such a kind."""
    run = list(takewhile(lambda kind: kind.startswith(prefix), kinds))
    return _ANY_NUMBER if run and run[-1].endswith("*") else len(run)


_shapes: Final[dict[int, Shape]] = {}


def shape_of(opcode: int) -> Shape:
    shape = _shapes.get(opcode)
    if shape is None:
        shape = _shapes[opcode] = Shape(grammar.INSTRUCTIONS.get(opcode))
    return shape


@final
class Binary:
    def __init__(self, spirv: bytes) -> None:
        self._data = _little_endian(spirv)
        self.version = (self._data[6], self._data[5])
        self.generator = int(self.word(2))
        self.bound = int(self.word(3))
        self.starts = vec[i64]()
        """Where each instruction is."""
        self._places: dict[int, int] = {}
        self._definitions: dict[int, Instruction] = {}
        self._strings: dict[int, str] = {}
        self._split()
        self._check_complete()

    def word(self, at: i64) -> i64:
        return i64(read_u32_le(self._data, at * 4))

    def opcode(self, at: i64) -> i64:
        return self.word(at) & 0xFFFF

    def end(self, at: i64) -> i64:
        return at + (self.word(at) >> 16)

    def instruction(self, at: i64) -> Instruction:
        opcode = self.opcode(at)
        shape = shape_of(opcode)
        first = at + shape.head_words
        words: list[int] = []
        for place in range(first, self.end(at)):
            words.append(self.word(place))
        type_ = self.word(at + 1) if shape.has_type else 0
        return Instruction(opcode, type_, self.word(first - 1) if shape.has_result else 0, words)

    def definition(self, id_: int) -> Instruction:
        if id_ not in self._definitions:
            if id_ not in self._places:
                raise InvalidSpirvError(f"damaged SPIR-V: %{id_} is used but not defined")
            self._definitions[id_] = self.instruction(self._places[id_])
        return self._definitions[id_]

    def string(self, id_: int) -> str:
        """The operand of a definition such as `OpExtInstImport`."""
        if id_ not in self._strings:
            self._strings[id_] = read_string(self.definition(id_).words)[0]
        return self._strings[id_]

    def number_type(self, instruction: Instruction) -> Instruction:
        """The type of the literals of a constant or a switch."""
        is_switch = instruction.opcode == codes.OP_SWITCH
        typed = self.definition(instruction.words[0]) if is_switch else instruction
        type_ = self.definition(typed.type)
        is_number = type_.opcode in (codes.OP_TYPE_INT, codes.OP_TYPE_FLOAT)
        if not (is_number and type_.words and 0 < type_.words[0] <= 64):
            raise InvalidSpirvError(f"damaged SPIR-V: %{typed.type} is not a number's type")
        return type_

    def _split(self) -> None:
        size: i64 = len(self._data) // 4
        at: i64 = _HEADER_WORDS
        starts, places = vec[i64](), self._places
        results: i64 = 0
        while at < size:
            shape, end = shape_of(self.opcode(at)), self.end(at)
            if end > size:
                raise InvalidSpirvError(f"truncated SPIR-V: it ends inside word {at}'s instruction")
            if end < at + shape.head_words:
                raise InvalidSpirvError(f"damaged SPIR-V: word {at}'s instruction is too short")
            if shape.has_result:
                result = self.word(at + shape.head_words - 1)
                places[result] = at
                results += 1
                if len(places) < results or result == 0:
                    raise InvalidSpirvError(f"damaged SPIR-V: word {at} cannot define %{result}")
            starts = append(starts, at)
            at = end
        self.starts = starts

    def _check_complete(self) -> None:
        """Notice a module that was cut off between two instructions."""
        has_memory_model = has_purpose = is_in_function = False
        named: set[int] = set()
        defined: set[int] = set()
        for at in self.starts:
            opcode = self.opcode(at)
            if opcode == codes.OP_FUNCTION_CALL:
                named.update(self.instruction(at).words[:1])
            elif opcode == codes.OP_FUNCTION:
                is_in_function = True
                defined.add(self.word(at + 2))
            elif opcode == codes.OP_FUNCTION_END:
                is_in_function = False
            elif opcode == codes.OP_ENTRY_POINT:
                named.update(self.instruction(at).words[1:2])
                has_purpose = True
            elif opcode == codes.OP_CAPABILITY:
                has_purpose = has_purpose or codes.CAPABILITY_LINKAGE in self.instruction(at).words
            elif opcode == codes.OP_MEMORY_MODEL:
                has_memory_model = True
        if is_in_function or not (has_memory_model and has_purpose and named <= defined):
            raise InvalidSpirvError("truncated SPIR-V: the module is incomplete")


def is_spirv(data: bytes) -> bool:
    return int.from_bytes(data[:4], "little") in (codes.MAGIC, _SWAPPED_MAGIC)


def read_string(words: list[int], start: int = 0) -> tuple[str, int]:
    """The string at `words[start]`, and the index of the word after it."""
    data = b"".join([word.to_bytes(4, "little") for word in words[start:]])
    end = data.find(b"\0")
    if end < 0:
        raise InvalidSpirvError("damaged SPIR-V: a string has no end")
    return data[:end].decode(errors="surrogateescape"), start + end // 4 + 1


def _little_endian(spirv: bytes) -> bytes:
    if not is_spirv(spirv):
        raise InvalidSpirvError("not a SPIR-V module: it does not start with the magic number")
    if len(spirv) % 4 or len(spirv) < 4 * _HEADER_WORDS:
        raise InvalidSpirvError(f"truncated SPIR-V: it ends after {len(spirv)} bytes")
    if int.from_bytes(spirv[:4], "little") == codes.MAGIC:
        return spirv
    words = array("I", spirv)
    words.byteswap()
    return words.tobytes()
