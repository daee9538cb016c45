"""A module's instructions, indexed by what they say about each id."""

from collections import defaultdict
from typing import Final, TypeAlias

from mypy_extensions import i64

from spirula.ir import codes
from spirula.spirv import operands
from spirula.spirv.reader import Binary, Instruction, InvalidSpirvError, read_string, shape_of

Decorations: TypeAlias = dict[int, list[int]]
"""From a decoration to its operands."""

_MOST_IN_A_GROUP: Final = 64


class ModuleIndex:
    def __init__(self, spirv: bytes) -> None:
        self.binary = Binary(spirv)
        self.names: dict[int, str] = defaultdict(str)
        self.member_names: dict[tuple[int, int], str] = defaultdict(str)
        self.decorations: dict[int, Decorations] = defaultdict(dict)
        self.member_decorations: dict[tuple[int, int], Decorations] = defaultdict(dict)
        self.execution_modes: dict[int, Decorations] = defaultdict(dict)
        self.entry_points: list[Instruction] = []
        self.variables: list[Instruction] = []
        """The global ones."""
        self.language = codes.SOURCE_UNKNOWN
        self.constants: list[Instruction] = []
        """Whatever else has a type and stands outside the functions."""
        self._bodies: dict[int, int] = {}
        """Where each function starts."""

        for at in self.binary.starts:
            if self.binary.opcode(at) == codes.OP_FUNCTION:
                self._bodies[self.binary.word(at + 2)] = at
            elif not self._bodies:
                self._note(self.binary.instruction(at))
        self._wanted = {each.result for each in self.variables} | self._bodies.keys()

    def _note(self, instruction: Instruction) -> None:
        words = instruction.words
        match instruction.opcode:
            case codes.OP_SOURCE:
                self.language = words[0]
            case codes.OP_NAME:
                self.names[words[0]] = read_string(words, 1)[0]
            case codes.OP_MEMBER_NAME:
                self.member_names[words[0], words[1]] = read_string(words, 2)[0]
            case codes.OP_DECORATE | codes.OP_DECORATE_ID | codes.OP_DECORATE_STRING:
                self.decorations[words[0]][words[1]] = words[2:]
            case codes.OP_MEMBER_DECORATE | codes.OP_MEMBER_DECORATE_STRING:
                self.member_decorations[words[0], words[1]][words[2]] = words[3:]
            case codes.OP_GROUP_DECORATE:
                for target in words[1:]:
                    self.decorations[target] |= self._group(words[0])
            case codes.OP_GROUP_MEMBER_DECORATE:
                for member in zip(words[1::2], words[2::2], strict=False):
                    self.member_decorations[member] |= self._group(words[0])
            case codes.OP_EXECUTION_MODE | codes.OP_EXECUTION_MODE_ID:
                self.execution_modes[words[0]][words[1]] = words[2:]
            case codes.OP_ENTRY_POINT:
                self.entry_points.append(instruction)
            case codes.OP_VARIABLE | codes.OP_UNTYPED_VARIABLE_KHR:
                self.variables.append(instruction)
            case _ if instruction.type:
                self.constants.append(instruction)

    def _group(self, id_: int) -> Decorations:
        if len(self.decorations[id_]) > _MOST_IN_A_GROUP:
            raise InvalidSpirvError(f"damaged SPIR-V: the group %{id_} has too many decorations")
        return self.decorations[id_]

    def definition(self, id_: int) -> Instruction:
        return self.binary.definition(id_)

    def content(self, variable: Instruction) -> Instruction | None:
        """The type that a variable holds, if it has one."""
        is_typed = variable.opcode == codes.OP_VARIABLE
        words = self.definition(variable.type).words if is_typed else variable.words
        return self.definition(words[1]) if len(words) > 1 else None

    def used_by(self, functions: list[int]) -> set[int]:
        """The global variables and functions that some functions or their callees name."""
        found = set(functions)
        pending = list(found)
        while pending:
            fresh = self._mentioned_in(pending.pop()) - found
            found |= fresh
            pending += [id_ for id_ in fresh if id_ in self._bodies]
        return found

    def _mentioned_in(self, function: int) -> set[int]:
        binary, wanted = self.binary, self._wanted
        ids: set[int] = set()
        at = binary.end(self._bodies[function])
        while binary.opcode(at) not in (codes.OP_FUNCTION_END, codes.OP_FUNCTION):
            shape, end = shape_of(binary.opcode(at)), binary.end(at)
            first = at + shape.head_words
            for place in range(first, end):
                word = int(binary.word(place))
                if word not in wanted:
                    continue
                if place - first < shape.leading_ids:
                    ids.add(word)
                elif not shape.is_plain(end - first):
                    ids |= self._decoded_ids(at) & wanted
                    break
            at = end
        return ids

    def _decoded_ids(self, at: i64) -> set[int]:
        decoded = operands.decode(self.binary, self.binary.instruction(at))
        return {value for kind, value in decoded if kind == operands.ID}


def number(decorations: Decorations, decoration: int) -> int | None:
    """The operand of a decoration such as `Binding`, if it is there."""
    return decorations[decoration][0] if decoration in decorations else None
