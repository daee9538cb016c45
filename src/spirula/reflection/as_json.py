"""Reflection as JSON. Later versions only add fields, unless they raise `version`."""

import json
import math
from dataclasses import fields, is_dataclass

from spirula.reflection.datatypes import Array, DataType, Numeric, Struct
from spirula.reflection.model import Reflection
from spirula.source.guard import COMPILING

VERSION = 1

_DERIVED = ("type_name", "size", "required")
_KINDS = {Numeric: "numeric", Array: "array", Struct: "struct"}


def to_json(reflection: Reflection) -> str:
    pieces: list[str] = []
    with COMPILING:  # Types may nest deeply.
        _write({"version": VERSION, **_fields(reflection)}, "\n", pieces)
    return "".join(pieces) + "\n"


def _write(value: object, margin: str, pieces: list[str]) -> None:
    """`json.dumps` indents with nested generators, of which deep types overflow a small stack."""
    value = _fields(value) if is_dataclass(value) else value
    if not value or not isinstance(value, dict | tuple):
        pieces.append(json.dumps(value))
        return
    is_object = isinstance(value, dict)
    inner, separator = margin + "  ", "{" if is_object else "["
    for key, part in value.items() if isinstance(value, dict) else enumerate(value):
        pieces.append(f'{separator}{inner}"{key}": ' if is_object else separator + inner)
        _write(part, inner, pieces)
        separator = ","
    pieces.append(margin + ("}" if is_object else "]"))


def _fields(item: object) -> dict[str, object]:
    """One of reflection's dataclasses as a dict."""
    names = [each.name for each in fields(item) if each.repr]  # type: ignore[arg-type]
    names += [name for name in _DERIVED if hasattr(item, name)]
    record = {name: _finite(getattr(item, name)) for name in names}
    if isinstance(item, DataType):
        return {"kind": _KINDS.get(type(item), "opaque"), "name": item.name, **record}
    return record


def _finite(value: object) -> object:
    """JSON has no number for infinity or NaN."""
    return str(value) if isinstance(value, float) and not math.isfinite(value) else value
