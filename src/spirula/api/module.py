"""The result of a compile."""

from __future__ import annotations

from typing import TYPE_CHECKING, final

from spirula.api.pipeline import Output
from spirula.source.diagnostics import Diagnostic
from spirula.source.files import SourceMap

if TYPE_CHECKING:
    from spirula.reflection.describe import Specialization
    from spirula.reflection.model import Reflection


@final
class Module:
    """A compiled shader."""

    def __init__(self, path: str, output: Output) -> None:
        self.path = path
        self.spirv = output.spirv
        self.warnings = output.warnings
        self.dependencies = output.dependencies
        """Every file that was read."""
        self._output = output
        self._reflection: Reflection | None = None

    @property
    def reflection(self) -> Reflection:
        """What `spirula.reflect` tells, with the source's own types, names and semantics."""
        if self._reflection is None:
            self._reflection = self.reflect({})
        return self._reflection

    def reflect(self, specialization: Specialization) -> Reflection:
        """The reflection under these values of specialization constants, by name or id."""
        from spirula.reflection.describe import describe
        from spirula.reflection.sourcefacts import facts_by_id

        output = self._output
        facts = facts_by_id(output.module, output.sources) if output.module else {}
        return describe(self.spirv, facts, specialization)

    def disassemble(self) -> str:
        """Text that spirv-as turns back into this module."""
        from spirula.spirv.disassembler import disassemble

        return disassemble(self.spirv)

    def __reduce__(self) -> tuple[object, ...]:
        """The IR cannot be pickled, so what it knows travels as the reflection."""
        return _restore, (self.path, self.spirv, self.warnings, self.dependencies, self.reflection)

    def __repr__(self) -> str:
        return f"<spirula.Module {self.path!r}, {len(self.spirv)} bytes>"


def _restore(
    path: str,
    spirv: bytes,
    warnings: list[Diagnostic],
    dependencies: list[str],
    reflection: Reflection,
) -> Module:
    output = Output(SourceMap())
    output.spirv, output.warnings, output.dependencies = spirv, warnings, dependencies
    module = Module(path, output)
    module._reflection = reflection
    return module
