"""Bounds the size of a description, and so the time and memory of all that walks one.

Thirty structs that each hold the one before twice are a small module with a billion members.
"""

from spirula.reflection.datatypes import Array, DataType, Struct
from spirula.spirv.reader import InvalidSpirvError

PARTS = 1_000_000
"""In a module's types, beyond one for each of its bytes."""
DEPTH = 255
"""Of structs and arrays inside one another, beyond a block and an array of descriptors."""
_CHARACTERS_IN_A_PART = 64


class Budget:
    def __init__(self, module_bytes: int) -> None:
        self._left = PARTS + module_bytes

    def spend(self, parts: int, *names: str) -> None:
        self._left -= parts + sum(map(len, names)) // _CHARACTERS_IN_A_PART
        if self._left < 0:
            raise InvalidSpirvError(
                f"too large to describe: written out, its types have more than {PARTS:,} parts"
            )

    def check_depth(self, depth: int) -> None:
        if depth > DEPTH + 2:
            raise InvalidSpirvError(f"too large to describe: its types nest more than {DEPTH} deep")

    def admit(self, type_: DataType, depth: int = 0) -> None:
        """Pay for one more place where a type is written out. Deep parts take longer lines."""
        self.check_depth(depth)
        self.spend(1 + depth // 2)
        if isinstance(type_, Array):
            self.admit(type_.element, depth + 1)
        elif isinstance(type_, Struct):
            self.spend(0, type_.name, *[member.name for member in type_.members])
            for member in type_.members:
                self.admit(member.type, depth + 1)
