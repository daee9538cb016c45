"""The result of a compile."""

from __future__ import annotations

from typing import final

from spirula.api.pipeline import Output
from spirula.source.diagnostics import Diagnostic


@final
class Module:
    """A compiled shader."""

    def __init__(self, output: Output) -> None:
        self.spirv: bytes = output.spirv
        self.warnings: list[Diagnostic] = output.warnings
        self.dependencies: list[str] = output.dependencies
        """Every file that was read."""

    def disassemble(self) -> str:
        """Text that spirv-as turns back into this module."""
        from spirula.spirv.disassembler import disassemble

        return disassemble(self.spirv)

    def __repr__(self) -> str:
        return f"<spirula.Module of {len(self.spirv)} bytes>"
