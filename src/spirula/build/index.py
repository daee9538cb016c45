"""`index.json`, which tells a program where each permutation's module is."""

import json
from collections.abc import Container, Iterator, Mapping

from spirula.build.shaders import Permutation, Shader
from spirula.options.stages import WGSL, language_of_path, stage_of_path

FILE_NAME = "index.json"
VERSION = 1


def index_text(modules: Mapping[Shader, dict[str, Permutation]], built: Container[str]) -> str:
    """One line for each module that was built."""
    lines = [line for each, named in modules.items() for line in _lines(each, named, built)]
    rows = ",\n".join(lines)
    return f'{{"version": {VERSION}, "modules": [\n{rows}\n]}}\n'


def _lines(shader: Shader, named: dict[str, Permutation], built: Container[str]) -> Iterator[str]:
    """What the permutations share is encoded once: this runs for each on every build."""
    keywords = shader.keywords
    is_wgsl = keywords.get("language", language_of_path(shader.source)) == WGSL
    shared = {
        "source": shader.source,
        "entry_point": keywords.get("entry_point", None if is_wgsl else "main"),
        "stage": keywords.get("stage", None if is_wgsl else stage_of_path(shader.source)),
        **({"suffix": shader.suffix} if shader.suffix else {}),
    }
    start = json.dumps(shared).removesuffix("}")
    varied = {axis[0].macro for axis in shader.axes}
    fixed = [_pair(*each) for each in keywords.get("defines", {}).items() if each[0] not in varied]
    pairs = {
        id(choice): _pair(choice.macro, choice.value) for axis in shader.axes for choice in axis
    }
    for name, permutation in named.items():
        if name in built:
            defines = ", ".join(fixed + [pairs[id(choice)] for choice in permutation])
            yield f'{start}, "defines": {{{defines}}}, "file": {json.dumps(name)}}}'


def _pair(macro: str, value: object) -> str:
    try:
        return json.dumps({macro: value}, allow_nan=False)[1:-1]
    except ValueError:
        return _pair(macro, str(value))
