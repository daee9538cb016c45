"""Looks for patterns in a module's disassembly, as spirv-dis prints it with friendly names.

A pattern is part of one line, and starts and ends at the edges of words. In it, `%_` is any id,
`...` is any text, and `$name` is an id that is the same wherever `$name` appears.
"""

import re

from support.compiling import run_tool

_PLACEHOLDER = re.compile(r"(\$[a-z]\w*|%_(?!\w)|\.\.\.|\s+)")


def assembly(module):
    """The text of a `Module` or of SPIR-V bytes. Text stays as it is."""
    if isinstance(module, str):
        return module
    spirv = getattr(module, "spirv", module)
    text = run_tool("spirv-dis", "--no-indent", "--no-header", "--no-color", "-", stdin=spirv)
    return text.decode(errors="replace")


def assert_in_order(module, *patterns):
    """Each pattern matches a line after the one before it. Returns the ids of the `$names`."""
    text = assembly(module)
    reached = [0]
    found = _search(text, patterns, 0, 0, {}, reached)
    assert found is not None, f"no match for {patterns[reached[0]]!r} in:\n{text}"
    return found


def assert_absent(module, *patterns):
    text = assembly(module)
    for pattern in patterns:
        assert not count(text, pattern), f"found {pattern!r} in:\n{text}"


def count(module, pattern):
    """How many lines match."""
    return len(list(_expression(pattern, {}).finditer(assembly(module))))


def _search(text, patterns, index, start, ids, reached):
    if index == len(patterns):
        return ids
    reached[0] = max(reached[0], index)
    for match in _expression(patterns[index], ids).finditer(text, start):
        found = _search(text, patterns, index + 1, match.end(), ids | match.groupdict(), reached)
        # A later match can do better only if it binds other ids.
        if found is not None or not match.groupdict():
            return found
    return None


def _expression(pattern, ids):
    parts, seen = [], set()
    for part in _PLACEHOLDER.split(pattern.strip()):
        name = part[1:]
        if not _PLACEHOLDER.fullmatch(part):
            parts.append(re.escape(part))
        elif part[0] != "$":
            parts.append({"%_": r"%\w+", "...": ".*?"}.get(part, " +"))
        elif name in ids:
            parts.append(re.escape(ids[name]))
        else:
            parts.append(f"(?P={name})" if name in seen else rf"(?P<{name}>%\w+)")
            seen.add(name)
    return re.compile(rf"(?<!\w){''.join(parts)}(?!\w).*")
