"""`spirula.check`, and reflection of whatever a user has at hand."""

import os
from collections.abc import Iterable
from typing import TypeAlias

from spirula.api.files import read_file, refusal
from spirula.api.module import Module
from spirula.reflection.describe import reflect
from spirula.reflection.linking import PipelineLayout, Shader, link
from spirula.source.diagnostics import CompileError, Diagnostic
from spirula.spirv.reader import InvalidSpirvError, is_spirv

ShaderLike: TypeAlias = Module | bytes | str | os.PathLike[str]


def check(*shaders: ShaderLike | Iterable[ShaderLike], **options: object) -> PipelineLayout:
    """Check that the stages of one pipeline agree, and return their merged layout.

    A shader is a `Module`, SPIR-V bytes, or the path of a source or `.spv` file. `options` are
    for compiling the sources. Raises `CompileError` with every fault.
    """
    loaded: list[Shader] = []
    errors: list[Diagnostic] = []
    for given in shaders:
        for shader in [given] if isinstance(given, Module | bytes | str | os.PathLike) else given:
            try:
                loaded.append(load(shader, options))
            except CompileError as error:
                errors += error.diagnostics
    if errors:
        raise CompileError(errors)
    return link(loaded)


def load(shader: ShaderLike, options: dict[str, object]) -> Shader:
    if isinstance(shader, Module):
        return Shader(shader.path, shader.reflection)
    path = "<module>" if isinstance(shader, bytes) else os.fspath(shader)
    data = shader if isinstance(shader, bytes) else read_file(path)
    try:
        if data is shader or is_spirv(data) or path.lower().endswith(".spv"):
            return Shader(path, reflect(data))
        from spirula.api.compiling import compile

        return Shader(path, compile(data, path=path, **options).reflection)
    except InvalidSpirvError as error:
        raise refusal(path, str(error)) from None
