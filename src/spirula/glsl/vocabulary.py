"""The names that GLSL knows, ready for a compilation's symbols to start from."""

from __future__ import annotations

from typing import Final

from spirula.cfamily import tokens as tk
from spirula.front.scopes import TypeMeaning, predeclare
from spirula.glsl.builtins.functions import FUNCTIONS
from spirula.glsl.builtins.textures import TEXTURE_FUNCTIONS
from spirula.glsl.builtins.types import TYPES
from spirula.glsl.declare.layouts import LAYOUTS
from spirula.glsl.rules import WORDS
from spirula.source.symbols import SymbolTable, vocabulary


def _made() -> SymbolTable:
    names = [*TYPES, *FUNCTIONS.rows, *TEXTURE_FUNCTIONS, *LAYOUTS]
    words = vocabulary(WORDS, tk.IDENTIFIER, names)
    for name, (type_, gate) in TYPES.items():
        if gate is None:
            predeclare(words.named(name), TypeMeaning(0, type_))
    return words


VOCABULARY: Final = _made()
