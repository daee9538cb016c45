"""`spirula.compile` and `spirula.compile_file`."""

from __future__ import annotations

import os
import re
from typing import Final

from spirula.api import pipeline
from spirula.api.files import read_file, refusal
from spirula.api.module import Module
from spirula.options.record import Options
from spirula.options.stages import GLSL, HLSL, WGSL, language_of_path, stage_of_path
from spirula.source.files import normalize

# What only one of the languages can say.
_TELLTALES: Final = {
    GLSL: rb"(?m)^\s*#\s*version\b",
    WGSL: rb"(?m)^[^/\n]*\bfn\s+\w+\s*\(",
    HLSL: rb"(?i):\s*SV_\w|\[\s*(numthreads|shader)\s*\(",
}


def compile(source: str | bytes, *, path: str = "<source>", **options: object) -> Module:
    """Compile a shader's text. The keywords are the attributes of `Options`.

    `path` names the source in messages, and `#include "..."` starts from its folder. Raises
    `CompileError` for a faulty shader, and TypeError or ValueError for a faulty option.
    """
    return Module(path, pipeline.run(source, path, options_for(source, path, options)))


def compile_file(path: str | os.PathLike[str], **options: object) -> Module:
    """Compile a file. Its name gives the language and the stage, unless keywords do."""
    name = os.fspath(path)
    return compile(read_file(name), path=name, **options)


def options_for(source: str | bytes, path: str, keywords: dict[str, object]) -> Options:
    """The options, with the language and the stage filled in where the file tells them."""
    options = Options(keywords)
    if options.language is not None and options.stage is not None:
        return options
    language = options.language or language_of_path(path) or _language_of_text(source, path)
    # WGSL and DXC's libraries name their own stages. So may GLSL, whose pragma outranks its name.
    has_pragma = language == GLSL and options.dialect != "glslang"
    names_its_stages = has_pragma or language == WGSL or options.dialect == "dxc"
    stage = options.stage or (None if names_its_stages else stage_of_path(path))
    if language == options.language and stage == options.stage:
        return options
    return options.replace(language=language, stage=stage)


def _language_of_text(source: str | bytes, path: str) -> str:
    text = normalize(source)
    for language, telltale in _TELLTALES.items():
        if re.search(telltale, text):
            return language
    raise refusal(path, "cannot tell the language: name it as glsl, hlsl or wgsl")
