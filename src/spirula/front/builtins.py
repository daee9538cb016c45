"""Tables of builtin functions: one notation for all three languages.

    table.row("clamp", "(T[N], T, T) -> T[N]", ops.CLAMP, T="f32 i32 u32", N="2..4")

A type is a scalar (`f32`, `bool`, ...), the variable `T` or `U`, or a name that the table was
given. `[3]` or `[N]` makes it a vector, where 1 is the scalar itself; `[C,R]` a matrix of `C`
columns and `R` rows. `N` is 1..4 and `C`, `R` and `K` are 2..4 unless the row says otherwise;
`N="any"` is every shape, HLSL's too. A parameter may be `out`, `inout`, `ref` or `const`.

Rows are expanded when their name is first used, and then kept.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Final, TypeAlias, final

from mypy_extensions import i64

from spirula.front.context import Context
from spirula.front.overloads import CONST, IN, MODE_WORDS, Signature
from spirula.ir.builder import Builder
from spirula.ir.ops import Op
from spirula.ir.types import SCALARS, SHAPES, VOID, Type, matrix
from spirula.ir.values import Value

_SCALAR_NAMES: Final = {scalar.name: scalar for scalar in SCALARS}
_NO_KEY: Final = -1


class Gate:
    """When a row is available. Each language has its own kind."""


@final
class Invocation:
    """A call of a builtin, for an expander.

    `in` arguments have been loaded and converted; the others are still places.
    """

    def __init__(self, cx: Context, overload: Overload, args: list[Value], at: i64) -> None:
        self.cx = cx
        self.build: Builder = cx.build
        self.name = overload.row.name
        self.op = overload.row.op
        self.literal = overload.row.literal
        self.result = overload.result
        self.args = args
        self.at = at


Expander: TypeAlias = Callable[[Invocation], Value]


@final
class Row:
    def __init__(
        self,
        name: str,
        signature: str,
        op: Op | None,
        expander: Expander | None,
        variables: dict[str, str],
        gate: Gate | None,
        literal: i64,
    ) -> None:
        self.name = name
        self.signature = signature
        self.op = op
        self.expander = expander
        self.variables = variables
        self.gate = gate
        self.literal = literal


@final
class Overload(Signature):
    def __init__(self, row: Row, parameters: list[Type], modes: list[int], result: Type) -> None:
        super().__init__(parameters, modes, result)
        self.row = row
        self.is_plain = modes.count(IN) == len(modes)
        """Every parameter is `IN`."""

    def invoke(self, cx: Context, args: list[Value], at: i64) -> Value:
        row = self.row
        if row.expander is not None:
            return row.expander(Invocation(cx, self, args, at))
        assert row.op is not None
        if row.op.fold is not None:
            return cx.build.each(row.op, self.result, args)
        return cx.build.op(row.op, self.result, args, row.literal)


@final
class Builtin:
    """All the overloads of one name."""

    def __init__(self, name: str, overloads: list[Overload]) -> None:
        self.name = name
        self.overloads = overloads
        self.by_place: i64 = 0
        """A bit for each position at which some overload takes a place, not a value."""
        self._exact: dict[int, Overload] = {}
        for overload in overloads:
            for position, mode in enumerate(overload.modes):
                if mode != IN and mode != CONST:
                    self.by_place |= 1 << position
            key: i64 = 0
            for type_ in overload.parameters:
                key = _extend_key(key, type_)
            if key != _NO_KEY:
                self._exact.setdefault(key, overload)

    def exact(self, args: list[Value]) -> Overload | None:
        """The first overload with just these numeric types: the usual case, and a quick one."""
        key: i64 = 0
        for arg in args:
            key = _extend_key(key, arg.type)
        return self._exact.get(key)


def _extend_key(key: i64, type_: Type) -> i64:
    return _NO_KEY if key < 0 or key >> 50 or type_.index < 0 else key << 9 | type_.index + 1


@final
class Table:
    def __init__(self, types: dict[str, Type] | None = None) -> None:
        self._types = {"void": VOID, **_SCALAR_NAMES, **(types or {})}
        self.rows: dict[str, list[Row]] = {}
        self._expanded: dict[str, Builtin] = {}

    def row(
        self,
        name: str,
        signature: str,
        op: Op | None = None,
        expand: Expander | None = None,
        *,
        gate: Gate | None = None,
        literal: int = 0,
        **variables: str,
    ) -> None:
        """With an expander, `op` and `literal` are only handed on to it."""
        row = Row(name, signature, op, expand, variables, gate, literal)
        self.rows.setdefault(name, []).append(row)

    def names(self) -> list[str]:
        return list(self.rows)

    def find(self, name: str) -> Builtin | None:
        builtin = self._expanded.get(name)
        if builtin is None and name in self.rows:
            overloads = [overload for row in self.rows[name] for overload in self._expand(row)]
            builtin = self._expanded.setdefault(name, Builtin(name, overloads))
        return builtin

    def instance(self, row: Row, scalars: dict[str, Type], sizes: dict[str, int]) -> Overload:
        """One overload of a row, for a language that deduces the variables from a call."""
        patterns, modes = _read_signature(row)
        types = [pattern.instance(scalars, self._types, sizes) for pattern in patterns]
        return Overload(row, types[:-1], modes, types[-1])

    def _expand(self, row: Row) -> list[Overload]:
        patterns, modes = _read_signature(row)
        overloads: list[Overload] = []
        for scalars in self._scalar_choices(row):
            for sizes in _size_choices(row, patterns):
                types = [pattern.instance(scalars, self._types, sizes) for pattern in patterns]
                overloads.append(Overload(row, types[:-1], modes, types[-1]))
        return overloads

    def _scalar_choices(self, row: Row) -> list[dict[str, Type]]:
        choices: list[dict[str, Type]] = [{}]
        for variable in ("T", "U"):
            if variable in row.variables:
                scalars = [self._types[name] for name in row.variables[variable].split()]
                choices = [{**chosen, variable: scalar} for chosen in choices for scalar in scalars]
        return choices


@final
class _Pattern:
    def __init__(self, text: str) -> None:
        self.base, _, sides = text.rstrip("]").partition("[")
        self.sides = sides.split(",") if sides else []

    def instance(
        self, scalars: dict[str, Type], named: dict[str, Type], sizes: dict[str, int]
    ) -> Type:
        base = scalars.get(self.base) or named[self.base]
        if len(self.sides) == 2:
            return matrix(base, _side(self.sides[0], sizes), _side(self.sides[1], sizes))
        if not self.sides:
            return base
        size = _side(self.sides[0], sizes)
        return base.shapes[-size if size <= 0 else 0 if size == 1 else size]


def _read_signature(row: Row) -> tuple[list[_Pattern], list[int]]:
    """The parameters and then the result; and the parameters' modes."""
    written, result = row.signature[1:].split(") -> ")
    patterns: list[_Pattern] = []
    modes: list[int] = []
    for parameter in written.split(", ") if written else []:
        mode, _, text = parameter.rpartition(" ")
        modes.append(MODE_WORDS[mode] if mode else IN)
        patterns.append(_Pattern(text))
    return [*patterns, _Pattern(result)], modes


def _side(text: str, sizes: dict[str, int]) -> int:
    return sizes[text] if text in sizes else int(text)


def _size_choices(row: Row, patterns: list[_Pattern]) -> list[dict[str, int]]:
    """A size of 0 or less stands for the shape with that number, negated."""
    choices: list[dict[str, int]] = [{}]
    for variable in sorted({side for p in patterns for side in p.sides if side.isalpha()}):
        span = row.variables.get(variable, "1..4" if variable == "N" else "2..4")
        sizes = range(0, -SHAPES, -1) if span == "any" else range(int(span[0]), int(span[-1]) + 1)
        choices = [{**chosen, variable: size} for chosen in choices for size in sizes]
    return choices
