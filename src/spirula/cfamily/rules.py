"""What a language tells the preprocessor."""

from __future__ import annotations

from spirula.cfamily.tree import Directive
from spirula.source.symbols import SymbolTable


class Rules:
    """The defaults are those of C++. One object serves one compilation."""

    def __init__(self, symbols: SymbolTable) -> None:
        self.symbols = symbols
        self.own_directives = ["pragma"]
        """The directives that go to `obey`, and into the tree."""
        self.is_strict = False
        """A differing redefinition, and text after a directive, are errors and not warnings."""
        self.undefined_is_zero = True
        """In `#if`, a name that is no macro counts as 0."""
        self.reserved_prefix = ""
        """A shader may not define or undefine macros that start so."""
        self.numbered_files = False
        """`__FILE__` is a number, which `#line` sets."""
        self.pastes_expanded = False
        """The arguments beside a `##` are expanded first, as in FXC."""
        self.line_bias = 0
        """Added to the number in `#line`."""
        self.include_refusal = ""
        """Why `#include` is an error just now, if it is."""

    def predefined(self, name: str) -> str | None:
        """The text of a word that the keyword table calls PREDEFINED, or None for no macro."""
        return None

    def obey(self, directive: Directive, is_first: bool) -> None:
        """Act on one of `own_directives`. Only comments stand before one that `is_first`."""
