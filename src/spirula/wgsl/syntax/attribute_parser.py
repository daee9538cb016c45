"""Parses attributes and diagnostic filters, and checks that each is where it may be."""

from __future__ import annotations

from typing import Final

from mypy_extensions import i64

from spirula.wgsl.syntax import tokens as t
from spirula.wgsl.syntax.cursor import Cursor
from spirula.wgsl.syntax.expression_parser import parse_list
from spirula.wgsl.syntax.tree import Attribute, Attributes, Expression, Filter, Word

ON_FUNCTION: Final = "a function"
ON_PARAMETER: Final = "a parameter"
ON_RESULT: Final = "a return type"
ON_MEMBER: Final = "a member"
ON_VARIABLE: Final = "a module-scope 'var'"
ON_OVERRIDE: Final = "an 'override'"
ON_STATEMENT: Final = "this statement"
ON_OTHER: Final = "this declaration"
_ON_INTERFACE: Final = (ON_PARAMETER, ON_RESULT, ON_MEMBER)

_RULES: Final[dict[str, tuple[int, int, tuple[str, ...]]]] = {
    # The fewest and the most arguments, and what it applies to.
    "align": (1, 1, (ON_MEMBER,)),
    "binding": (1, 1, (ON_VARIABLE,)),
    "blend_src": (1, 1, (ON_MEMBER,)),
    "builtin": (1, 2, _ON_INTERFACE),
    "compute": (0, 0, (ON_FUNCTION,)),
    "const": (0, 0, ()),
    "diagnostic": (2, 2, (ON_FUNCTION, ON_STATEMENT)),
    "fragment": (0, 0, (ON_FUNCTION,)),
    "group": (1, 1, (ON_VARIABLE,)),
    "id": (1, 1, (ON_OVERRIDE,)),
    "input_attachment_index": (1, 1, (ON_VARIABLE,)),
    "interpolate": (1, 2, _ON_INTERFACE),
    "invariant": (0, 0, _ON_INTERFACE),
    "location": (1, 1, _ON_INTERFACE),
    "must_use": (0, 0, (ON_FUNCTION,)),
    "size": (1, 1, (ON_MEMBER,)),
    "vertex": (0, 0, (ON_FUNCTION,)),
    "workgroup_size": (1, 3, (ON_FUNCTION,)),
}
_UNSUPPORTED: Final = ("color", "subgroup_size")

DERIVATIVE_UNIFORMITY: Final = "derivative_uniformity"
SUBGROUP_UNIFORMITY: Final = "subgroup_uniformity"
_FILTERABLE: Final = (DERIVATIVE_UNIFORMITY, SUBGROUP_UNIFORMITY)
_SEVERITIES: Final = ("error", "warning", "info", "off")


def parse_attributes(cursor: Cursor) -> Attributes | None:
    """Each `@diagnostic` also adds a filter to the unit, which `close_filters` gives its end."""
    if cursor.kind != t.AT:
        return None
    attributes: Attributes = {}
    filters: dict[str, Filter] | None = None
    while cursor.accept(t.AT):
        word = cursor.word()
        if word.text == "diagnostic":
            filters = filters or {}
            add_filter(cursor, word.at, filters, is_directive=False)
            attributes[word.text] = Attribute(word.at, word.text, [], [])
            continue
        if word.text in attributes:
            cursor.report.error(word.at, f"'@{word.text}' is given twice")
        attributes[word.text] = _attribute(cursor, word)
    return attributes


def _attribute(cursor: Cursor, word: Word) -> Attribute:
    name = word.text
    rule = _RULES.get(name)
    if rule is None:
        if name in _UNSUPPORTED:
            cursor.fail(word.at, f"'@{name}' is not supported")
        suggestion = cursor.report.suggestion(name, _RULES)
        cursor.fail(word.at, f"unknown attribute '{name}'{suggestion}")
    fewest, most, _ = rule
    arguments: list[Expression] = []
    words: list[Word] = []
    if most == 0:
        if cursor.kind == t.OPEN_PAREN:
            cursor.fail(cursor.at(), f"'@{name}' takes no arguments")
    elif cursor.kind != t.OPEN_PAREN:
        cursor.expected("'('")
    elif name in ("builtin", "interpolate"):
        cursor.advance()
        words = parse_words(cursor, t.CLOSE_PAREN)
    else:
        arguments = parse_list(cursor, t.CLOSE_PAREN)
    if not fewest <= len(arguments) + len(words) <= most:
        count = "1 argument" if most == 1 else f"{fewest} to {most} arguments"
        cursor.fail(word.at, f"'@{name}' takes {count}")
    return Attribute(word.at, name, arguments, words)


def parse_words(cursor: Cursor, closing: i64) -> list[Word]:
    words = [cursor.word()]
    while cursor.continues_list(closing):
        words.append(cursor.word())
    cursor.advance()
    return words


def placed(cursor: Cursor, attributes: Attributes | None, place: str) -> Attributes | None:
    """The attributes, with an error for each that does not apply to `place`."""
    if attributes is not None:
        for name, attribute in attributes.items():
            if place not in _RULES[name][2]:
                cursor.report.error(attribute.at, f"'@{name}' does not apply to {place}")
    return attributes


def add_filter(cursor: Cursor, at: i64, siblings: dict[str, Filter], is_directive: bool) -> None:
    """Parse `(severity, rule)`. `siblings` are the filters with the same range, by rule."""
    report = cursor.report
    cursor.expect(t.OPEN_PAREN)
    severity = cursor.word()
    cursor.expect(t.COMMA)
    word = cursor.word()
    rule = word.text
    if cursor.accept(t.DOT):
        rule += "." + cursor.word().text
    elif rule not in _FILTERABLE:
        text = f"unknown diagnostic rule '{rule}'{report.suggestion(rule, _FILTERABLE)}"
        report.warning(word.at, text, "unknown-diagnostic-rule")
    cursor.accept(t.COMMA)
    cursor.expect(t.CLOSE_PAREN)
    if severity.text not in _SEVERITIES:
        report.unknown(severity.at, "severity", severity.text, _SEVERITIES)
    other = siblings.get(rule)
    if other is None:
        siblings[rule] = Filter(at, severity.text, rule)
        cursor.unit.filters.append(siblings[rule])
    elif not is_directive or other.severity != severity.text:
        report.error(word.at, f"'{rule}' already has a severity").note(other.at, "given here")


def close_filters(cursor: Cursor, first: int, last: int) -> None:
    """End the range of these of the unit's filters at the cursor."""
    for index in range(first, last):
        cursor.unit.filters[index].end = cursor.at()
