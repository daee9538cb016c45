"""Parses attributes and diagnostic filters, and checks that each is where it may be."""

from __future__ import annotations

from typing import Final, NoReturn, final

from mypy_extensions import i64

from spirula.wgsl.syntax import tokens as t
from spirula.wgsl.syntax.cursor import Cursor
from spirula.wgsl.syntax.expression_parser import parse_list
from spirula.wgsl.syntax.tree import Attribute, Filter, Word, find

# The places where attributes can stand, as bits.
ON_FUNCTION: Final[i64] = 1
ON_PARAMETER: Final[i64] = 2
ON_RESULT: Final[i64] = 4
ON_MEMBER: Final[i64] = 8
ON_VARIABLE: Final[i64] = 16
ON_OVERRIDE: Final[i64] = 32
ON_STATEMENT: Final[i64] = 64
ON_OTHER: Final[i64] = 128
_ON_INTERFACE: Final[i64] = ON_PARAMETER | ON_RESULT | ON_MEMBER

_PLACES: Final[dict[int, str]] = {
    ON_FUNCTION: "a function",
    ON_PARAMETER: "a parameter",
    ON_RESULT: "a return type",
    ON_MEMBER: "a member",
    ON_VARIABLE: "a module-scope 'var'",
    ON_OVERRIDE: "an 'override'",
    ON_STATEMENT: "this statement",
    ON_OTHER: "this declaration",
}


@final
class _Rule:
    """An attribute takes from one to `most` arguments, or with a `most` of 0 none."""

    def __init__(self, places: i64, most: i64, takes_words: bool = False) -> None:
        self.places = places
        self.most = most
        self.takes_words = takes_words


_DIAGNOSTIC: Final = _Rule(ON_FUNCTION | ON_STATEMENT, 2)
ATTRIBUTES: Final = {
    "align": _Rule(ON_MEMBER, 1),
    "binding": _Rule(ON_VARIABLE, 1),
    "blend_src": _Rule(ON_MEMBER, 1),
    "builtin": _Rule(_ON_INTERFACE, 2, takes_words=True),
    "compute": _Rule(ON_FUNCTION, 0),
    "const": _Rule(0, 0),
    "diagnostic": _DIAGNOSTIC,
    "fragment": _Rule(ON_FUNCTION, 0),
    "group": _Rule(ON_VARIABLE, 1),
    "id": _Rule(ON_OVERRIDE, 1),
    "input_attachment_index": _Rule(ON_VARIABLE, 1),
    "interpolate": _Rule(_ON_INTERFACE, 2, takes_words=True),
    "invariant": _Rule(_ON_INTERFACE, 0),
    "location": _Rule(_ON_INTERFACE, 1),
    "must_use": _Rule(ON_FUNCTION, 0),
    "size": _Rule(ON_MEMBER, 1),
    "subgroup_size": _Rule(ON_FUNCTION, 1),
    "vertex": _Rule(ON_FUNCTION, 0),
    "workgroup_size": _Rule(ON_FUNCTION, 3),
}
_UNSUPPORTED: Final = ("color",)

DERIVATIVE_UNIFORMITY: Final = "derivative_uniformity"
SUBGROUP_UNIFORMITY: Final = "subgroup_uniformity"
_FILTERABLE: Final = (DERIVATIVE_UNIFORMITY, SUBGROUP_UNIFORMITY)
_SEVERITIES: Final = ("error", "warning", "info", "off")


def parse_attributes(cursor: Cursor) -> Attribute | None:
    """Each `@diagnostic` also adds a filter to the unit, which `close_filters` gives its end."""
    if cursor.kind != t.AT:
        return None
    first: Attribute | None = None
    last: Attribute | None = None
    filters: dict[str, Filter] | None = None
    while cursor.accept(t.AT):
        at = cursor.at()
        name = cursor.word()
        rule = ATTRIBUTES.get(name) or _refuse_unknown(cursor, name, at)
        attribute = Attribute(at, name, rule.places)
        if rule is _DIAGNOSTIC:
            filters = filters or {}
            add_filter(cursor, at, filters, is_directive=False)
        else:
            _arguments(cursor, attribute, rule)
        if find(first, name) is not None:
            if rule is not _DIAGNOSTIC:
                cursor.report.error(at, f"'@{name}' is given twice")
        elif last is None:
            first = last = attribute
        else:
            last.next = attribute
            last = attribute
    return first


def _refuse_unknown(cursor: Cursor, name: str, at: i64) -> NoReturn:
    if name in _UNSUPPORTED:
        cursor.fail(at, f"'@{name}' is not supported")
    cursor.fail(at, f"unknown attribute '{name}'{cursor.report.suggestion(name, ATTRIBUTES)}")


def _arguments(cursor: Cursor, attribute: Attribute, rule: _Rule) -> None:
    if rule.most == 0:
        if cursor.kind == t.OPEN_PAREN:
            cursor.fail(cursor.at(), f"'@{attribute.name}' takes no arguments")
        return
    if cursor.kind != t.OPEN_PAREN:
        cursor.expected("'('")
    if rule.takes_words:
        cursor.advance()
        attribute.words = parse_words(cursor, t.CLOSE_PAREN)
    else:
        attribute.arguments = parse_list(cursor, t.CLOSE_PAREN)
    if not 1 <= len(attribute.arguments) + len(attribute.words) <= rule.most:
        count = "1 argument" if rule.most == 1 else f"1 to {rule.most} arguments"
        cursor.fail(attribute.at, f"'@{attribute.name}' takes {count}")


def _word(cursor: Cursor) -> Word:
    return Word(cursor.at(), cursor.word())


def parse_words(cursor: Cursor, closing: i64) -> list[Word]:
    words = [_word(cursor)]
    while cursor.continues_list(closing):
        words.append(_word(cursor))
    cursor.advance()
    return words


def placed(cursor: Cursor, attributes: Attribute | None, place: i64) -> Attribute | None:
    """The attributes, with an error for each that does not apply to `place`."""
    attribute = attributes
    while attribute is not None:
        if not attribute.places & place:
            text = f"'@{attribute.name}' does not apply to {_PLACES[place]}"
            cursor.report.error(attribute.at, text)
        attribute = attribute.next
    return attributes


def add_filter(cursor: Cursor, at: i64, siblings: dict[str, Filter], is_directive: bool) -> None:
    """Parse `(severity, rule)`. `siblings` are the filters with the same range, by rule."""
    report = cursor.report
    cursor.expect(t.OPEN_PAREN)
    severity = _word(cursor)
    cursor.expect(t.COMMA)
    word = _word(cursor)
    rule = word.text
    if cursor.accept(t.DOT):
        rule += "." + cursor.word()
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


def close_filters(cursor: Cursor, first: i64, last: i64) -> None:
    """End the range of these of the unit's filters at the cursor."""
    for index in range(first, last):
        cursor.unit.filters[index].end = cursor.at()
