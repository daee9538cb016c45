"""One source file with its options and permutations, from a `[[shader]]` table or from Python."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import product
from typing import Any, NamedTuple, TypeAlias

from spirula.options.record import Options
from spirula.options.values import READERS, macro_text, normalise
from spirula.source.spelling import suggestion

PERMUTATION_LIMIT = 1_000_000

# Functions can be neither written in TOML nor sent to another machine.
OPTION_KEYS = READERS.keys() - {"include_callback", "file_reader"}
_SHADER_KEYS = OPTION_KEYS | {"source", "suffix", "permutations", "exclude"}


class Choice(NamedTuple):
    """One value of one macro."""

    macro: str
    value: object
    text: str


Permutation: TypeAlias = tuple[Choice, ...]


@dataclass(eq=False)
class Shader:
    source: str
    keywords: dict[str, Any]
    """For `Options`. `defines` holds the macros that every permutation has."""
    axes: list[list[Choice]]
    exclusions: list[set[tuple[str, str]]]
    """A permutation that has all the macros and texts of one of these is left out."""
    suffix: str = ""

    @property
    def combinations(self) -> int:
        return math.prod(map(len, self.axes))

    def permutations(self) -> Iterator[Permutation]:
        if not self.exclusions:
            return product(*self.axes)
        return filter(self._is_wanted, product(*self.axes))

    def _is_wanted(self, permutation: Permutation) -> bool:
        chosen = {(choice.macro, choice.text) for choice in permutation}
        return not any(map(chosen.issuperset, self.exclusions))

    def defines(self, permutation: Permutation) -> dict[str, object]:
        fixed: dict[str, object] = self.keywords.get("defines", {})
        return fixed | {choice.macro: choice.value for choice in permutation}


def read_shader(source: str, table: Mapping[str, Any], shared: Mapping[str, Any]) -> Shader:
    """`table` adds to the `shared` settings. Raises ValueError for a faulty key or value."""
    check_keys(table, _SHADER_KEYS)
    settings = {**shared, **table}
    keywords = {key: value for key, value in settings.items() if key in OPTION_KEYS}
    Options(keywords)
    for key in shared.keys() & table.keys() & OPTION_KEYS:
        if isinstance(table[key], Mapping):
            keywords[key] = {**shared[key], **table[key]}
    if "include_dirs" in keywords:
        folders = [*(table.get("include_dirs") or ()), *(shared.get("include_dirs") or ())]
        keywords["include_dirs"] = normalise("include_dirs", folders)
    axes = _axes(settings.get("permutations", {}))
    suffix = settings.get("suffix", "")
    if not isinstance(suffix, str):
        raise ValueError(f"suffix: expected a string, found {suffix!r}")
    exclusions = _exclusions(settings.get("exclude", []), [axis[0].macro for axis in axes])
    return Shader(
        source, {k: v for k, v in keywords.items() if v is not None}, axes, exclusions, suffix
    )


def check_keys(table: Mapping[str, object], known: set[str]) -> None:
    for key in table:
        if key not in known:
            raise ValueError(f"unknown key '{key}'{suggestion(key, sorted(known))}")


def check_count(shaders: list[Shader]) -> None:
    total = sum(shader.combinations for shader in shaders)
    if total > PERMUTATION_LIMIT:
        largest = max(shaders, key=lambda shader: shader.combinations)
        raise ValueError(
            f"{total:,} permutations are more than the limit of {PERMUTATION_LIMIT:,};"
            f" '{largest.source}' has {largest.combinations:,}"
        )


def _axes(table: object) -> list[list[Choice]]:
    if not isinstance(table, Mapping):
        raise ValueError(f"permutations: expected a table of lists, found {table!r}")
    axes = []
    for macro, values in table.items():
        if not isinstance(values, list | tuple | range) or not values:
            raise ValueError(f"permutations.{macro}: expected a list of values, found {values!r}")
        axes.append([_choice(f"permutations.{macro}", macro, value) for value in values])
    return axes


def _choice(key: str, macro: str, value: object) -> Choice:
    try:
        normalise("defines", {macro: value})
    except ValueError as error:
        raise ValueError(key + str(error).removeprefix("defines")) from None
    return Choice(macro, value, macro_text(value))


def _exclusions(rules: object, macros: list[str]) -> list[set[tuple[str, str]]]:
    if not isinstance(rules, list | tuple) or not all(isinstance(r, Mapping) and r for r in rules):
        raise ValueError(f"exclude: expected a list of tables of macros, found {rules!r}")
    for macro in (macro for rule in rules for macro in rule if macro not in macros):
        raise ValueError(f"exclude: '{macro}' is not in permutations{suggestion(macro, macros)}")
    return [
        {(macro, _choice(f"exclude.{macro}", macro, value).text) for macro, value in rule.items()}
        for rule in rules
    ]
