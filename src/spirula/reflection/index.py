"""A module's instructions, indexed by what they say about each id."""

from collections import defaultdict
from collections.abc import Sequence
from typing import TypeAlias

from spirula.ir import codes
from spirula.spirv.reader import Binary, Instruction, read_string

Decorations: TypeAlias = dict[int, Sequence[int]]
"""From a decoration to its operands."""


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
        self._bodies: dict[int, list[Instruction]] = {}
        self._mentions: dict[int, set[int]] = {}

        body: list[Instruction] | None = None
        for instruction in self.binary.instructions:
            if instruction.opcode == codes.OP_FUNCTION:
                body = self._bodies[instruction.result] = []
            elif body is not None:
                body.append(instruction)
            else:
                self._note(instruction)
        self._wanted = {each.result for each in self.variables} | self._bodies.keys()

    def _note(self, instruction: Instruction) -> None:
        words = instruction.words
        match instruction.opcode:
            case codes.OP_SOURCE:
                self.language = words[0]
            case codes.OP_NAME:
                self.names[words[0]] = read_string(words[1:])[0]
            case codes.OP_MEMBER_NAME:
                self.member_names[words[0], words[1]] = read_string(words[2:])[0]
            case codes.OP_DECORATE | codes.OP_DECORATE_ID | codes.OP_DECORATE_STRING:
                self.decorations[words[0]][words[1]] = words[2:]
            case codes.OP_MEMBER_DECORATE | codes.OP_MEMBER_DECORATE_STRING:
                self.member_decorations[words[0], words[1]][words[2]] = words[3:]
            case codes.OP_GROUP_DECORATE:
                for target in words[1:]:
                    self.decorations[target] |= self.decorations[words[0]]
            case codes.OP_GROUP_MEMBER_DECORATE:
                for member in zip(words[1::2], words[2::2], strict=False):
                    self.member_decorations[member] |= self.decorations[words[0]]
            case codes.OP_EXECUTION_MODE | codes.OP_EXECUTION_MODE_ID:
                self.execution_modes[words[0]][words[1]] = words[2:]
            case codes.OP_ENTRY_POINT:
                self.entry_points.append(instruction)
            case codes.OP_VARIABLE | codes.OP_UNTYPED_VARIABLE_KHR:
                self.variables.append(instruction)

    def definition(self, id_: int) -> Instruction:
        return self.binary.definition(id_)

    def content(self, variable: Instruction) -> Instruction | None:
        """The type that a variable holds, if it has one."""
        is_typed = variable.opcode == codes.OP_VARIABLE
        words = self.definition(variable.type).words if is_typed else variable.words
        return self.definition(words[1]) if len(words) > 1 else None

    def used_by(self, function: int) -> set[int]:
        """The global variables and functions that a function or its callees name."""
        found, pending = {function}, [function]
        while pending:
            fresh = self._mentioned_in(pending.pop()) - found
            found |= fresh
            pending += [id_ for id_ in fresh if id_ in self._bodies]
        return found

    def _mentioned_in(self, function: int) -> set[int]:
        if function not in self._mentions:
            ids: set[int] = set()
            for instruction in self._bodies[function]:
                # Only decoding tells an id from a literal, but most instructions can be ruled out.
                if not self._wanted.isdisjoint(instruction.words):
                    ids.update(self.binary.ids(instruction))
            self._mentions[function] = ids & self._wanted
        return self._mentions[function]


def number(decorations: Decorations, decoration: int) -> int | None:
    """The operand of a decoration such as `Binding`, if it is there."""
    return decorations[decoration][0] if decoration in decorations else None
