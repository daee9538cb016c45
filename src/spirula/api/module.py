"""The result of a compile."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from spirula.api.pipeline import Output
    from spirula.reflection.describe import Specialization
    from spirula.reflection.model import Reflection


class Module:
    """A compiled shader."""

    def __init__(self, path: str, output: Output) -> None:
        self.path = path
        self.spirv = output.spirv
        self.warnings = output.warnings
        self.dependencies = output.dependencies
        """Every file that was read."""
        self._output: Output | None = output

    @cached_property
    def reflection(self) -> Reflection:
        """What `spirula.reflect` tells, with the source's own types, names and semantics."""
        return self.reflect({})

    def reflect(self, specialization: Specialization) -> Reflection:
        """The reflection under these values of specialization constants, by name or id."""
        from spirula.reflection.describe import describe
        from spirula.reflection.sourcefacts import facts_by_id

        output = self._output
        facts = facts_by_id(output.module, output.sources) if output and output.module else {}
        return describe(self.spirv, facts, specialization)

    def disassemble(self) -> str:
        """Text that spirv-as turns back into this module."""
        from spirula.spirv.disassembler import disassemble

        return disassemble(self.spirv)

    def __getstate__(self) -> dict[str, object]:
        """The IR cannot be pickled, so what it knows travels as the reflection."""
        return vars(self) | {"reflection": self.reflection, "_output": None}

    def __repr__(self) -> str:
        return f"<spirula.Module {self.path!r}, {len(self.spirv)} bytes>"
