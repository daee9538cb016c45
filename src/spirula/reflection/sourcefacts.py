"""What a shader's source says and its SPIR-V does not."""

from dataclasses import dataclass

from spirula.reflection.datatypes import DataType
from spirula.source.diagnostics import Diagnostic


@dataclass(frozen=True)
class SourceFacts:
    """About one global variable or specialization constant."""

    name: str = ""
    block_name: str = ""
    type: DataType | None = None
    """A buffer's contents, with the bools and matrices that its layout did away with."""
    semantic: str | None = None
    required: bool = False
    """A specialization constant that has no default."""
    declaration: Diagnostic | None = None


UNKNOWN = SourceFacts()
