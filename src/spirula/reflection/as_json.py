"""Reflection as JSON. Later versions only add fields, unless they raise `version`."""

import json
import math
from dataclasses import fields

from spirula.reflection.datatypes import Array, DataType, Numeric, Struct
from spirula.reflection.model import Reflection

VERSION = 1

_DERIVED = ("type_name", "size", "required")
_KINDS = {Numeric: "numeric", Array: "array", Struct: "struct"}


def to_json(reflection: Reflection) -> str:
    return json.dumps({"version": VERSION, **_fields(reflection)}, indent=2, default=_fields) + "\n"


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
