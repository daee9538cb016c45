"""The names that HLSL knows, ready for a compilation's symbols to start from."""

from __future__ import annotations

from typing import Final

from spirula.cfamily import tokens as tk
from spirula.front.scopes import predeclare
from spirula.hlsl.builtin_types import fixed_types
from spirula.hlsl.intrinsics.table import TABLE
from spirula.hlsl.meanings import Alias
from spirula.hlsl.syntax.expression_parser import ROLES
from spirula.hlsl.syntax.keywords import KEYWORDS
from spirula.source.symbols import SymbolTable, vocabulary


def _made() -> SymbolTable:
    words = vocabulary(KEYWORDS, tk.IDENTIFIER, [*ROLES, *TABLE.names()])
    for name, type_ in fixed_types().items():
        predeclare(words.named(name), Alias(0, type_))
    return words


VOCABULARY: Final = _made()
