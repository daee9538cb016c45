"""The names of a project's modules: `lit.frag.SHADOWS=1.LIGHTS=4.spv`, in the source's folder."""

import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Iterator

from spirula.build.shaders import Permutation, Shader
from spirula.build.snapshot import digest
from spirula.options.values import macro_text

_LONGEST = 200
"""Bytes in a file's name. File systems stop at 255."""
_TAG = 12
_UNSAFE = re.compile(r"[^A-Za-z0-9_+-]")


def name_modules(shaders: list[Shader]) -> dict[Shader, dict[str, Permutation]]:
    """Each shader's permutations by the path of their module. Raises ValueError for a clash."""
    by_source: dict[str, list[Shader]] = defaultdict(list)
    for shader in shaders:
        by_source[shader.source].append(shader)
    owners: dict[str, Shader] = {}
    modules: dict[Shader, dict[str, Permutation]] = {}
    for shader in shaders:
        named = modules[shader] = {}
        for name, permutation in _names(shader, by_source[shader.source]):
            if name in owners:
                raise ValueError(
                    f"two outputs are named '{name}', from '{owners[name].source}' and"
                    f" '{shader.source}': list each once, or give one a 'suffix'"
                )
            owners[name], named[name] = shader, permutation
    return modules


def _names(shader: Shader, siblings: list[Shader]) -> Iterator[tuple[str, Permutation]]:
    parts = ["__" if part == ".." else part for part in shader.source.split("/")]
    folder = posixpath.join(*parts[:-1], "")
    stem = parts[-1] + "".join(f".{word}" for word in _distinctions(shader, siblings))
    labels = {}
    for axis in shader.axes:
        # Some file systems do not tell `a` from `A`.
        spellings = Counter(text.lower() for text in {choice.text for choice in axis})
        for macro, _, text in axis:
            labels[macro, text] = f".{_word(macro)}={_word(text, spellings[text.lower()] > 1)}"
    for permutation in shader.permutations():
        name = stem + "".join([labels[macro, text] for macro, _, text in permutation])
        if len(encoded := name.encode(errors="replace")) > _LONGEST:
            name = f"{encoded[: _LONGEST - _TAG].decode(errors='ignore')}~{digest(encoded)[:_TAG]}"
        yield f"{folder}{name}.spv", permutation


def _distinctions(shader: Shader, siblings: list[Shader]) -> Iterator[str]:
    """The entry point, the suffix, and what else differs between the tables of one source."""
    keywords = shader.keywords
    yield from map(_word, filter(None, [keywords.get("entry_point"), shader.suffix]))
    rivals = [
        other.keywords
        for other in siblings
        if (other.keywords.get("entry_point"), other.suffix)
        == (keywords.get("entry_point"), shader.suffix)
    ]
    if "stage" in keywords and any(each.get("stage") != keywords["stage"] for each in rivals):
        yield keywords["stage"]
    for macro, value in keywords.get("defines", {}).items():
        if any(each.get("defines", {}).get(macro) != value for each in rivals):
            yield f"{_word(macro)}={_word(macro_text(value))}"


def _word(text: str, is_ambiguous: bool = False) -> str:
    """Text that is safe in a name. A tag makes up for whatever had to go."""
    safe = _UNSAFE.sub("_", text)
    if safe == text and not is_ambiguous:
        return text
    return f"{safe[:32]}~{digest(text.encode(errors='replace'))[:_TAG]}"
