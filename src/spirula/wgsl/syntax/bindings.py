"""What a name refers to. The parser resolves names, and the checker says what they are worth."""

from __future__ import annotations

from typing import Final, final

from librt.vecs import append, vec
from mypy_extensions import i64

from spirula.front.scopes import Scopes
from spirula.source.report import Report
from spirula.source.symbols import Meaning, Symbol

UNDECLARED: Final[i64] = 0
"""Not declared by the module: predeclared, or unknown."""
VAR: Final[i64] = 1
LET: Final[i64] = 2
PARAMETER: Final[i64] = 3
CONST: Final[i64] = 4
OVERRIDE: Final[i64] = 5
FUNCTION: Final[i64] = 6
TYPE: Final[i64] = 7


@final
class Binding(Meaning):
    """One declaration of a name. A module-scope name has its binding from its first mention."""

    def __init__(self, at: i64, name: str, kind: i64) -> None:
        super().__init__(at)
        self.name = name
        self.kind = kind
        self.last_use: i64 = 0
        self.uses: list[Binding] | None = None
        """For a module-scope declaration, the module-scope names that it mentions."""
        self.first_use: i64 = 0
        """Where the positions of those mentions start, in the unit's `use_positions`."""
        self.entity: object = None
        """The value, type or function that the checker found it to be."""


@final
class Resolver:
    def __init__(self, report: Report) -> None:
        self.has_forward_use = False
        self._report = report
        self.scopes = Scopes()
        self.use_positions = vec[i64]()
        self._uses: list[Binding] = []
        self._declaration_start: i64 = 0
        self._declared: Binding | None = None

    def begin_declaration(self, at: i64) -> None:
        self._uses = []
        self._declaration_start = at
        self._declared = None

    def declare_global(self, at: i64, symbol: Symbol, kind: i64) -> Binding:
        binding = symbol.meaning
        if not isinstance(binding, Binding):
            symbol.meaning = binding = Binding(at, symbol.name, kind)
        elif binding.kind == UNDECLARED:
            self.has_forward_use = True
            binding.at = at
            binding.kind = kind
        else:
            self._refuse_twin(at, binding)
            binding = Binding(at, symbol.name, kind)
        self._declared = binding
        binding.uses = self._uses
        binding.first_use = len(self.use_positions) - len(self._uses)
        return binding

    def declare_local(self, at: i64, symbol: Symbol, kind: i64) -> Binding:
        binding = Binding(at, symbol.name, kind)
        earlier = self.scopes.declare(symbol, binding)
        if isinstance(earlier, Binding):
            self._refuse_twin(at, earlier)
        return binding

    def resolve(self, at: i64, symbol: Symbol) -> Binding:
        binding = symbol.meaning
        if not isinstance(binding, Binding):
            symbol.meaning = binding = Binding(at, symbol.name, UNDECLARED)
        if binding.depth == 0 and binding.last_use < self._declaration_start:
            self.has_forward_use = self.has_forward_use or binding is self._declared
            self._uses.append(binding)
            self.use_positions = append(self.use_positions, at)
        binding.last_use = at
        return binding

    def leave_to(self, depth: i64) -> None:
        while self.scopes.depth > depth:
            self.scopes.leave()

    def declared_after(self, at: i64) -> list[Binding]:
        """The local names in scope that were declared after `at`."""
        later: list[Binding] = []
        for symbol in reversed(self.scopes.visible()):
            binding = symbol.meaning
            if not isinstance(binding, Binding) or binding.at < at:
                break
            later.append(binding)
        return later

    def _refuse_twin(self, at: i64, earlier: Binding) -> None:
        error = self._report.error(at, f"'{earlier.name}' is already declared in this scope")
        error.note(earlier.at, "first declared here")
