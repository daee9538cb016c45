"""`spirula.compile_many`."""

import os
from collections.abc import Iterable, Mapping
from concurrent.futures import Executor
from dataclasses import dataclass, field
from typing import Any, TypeAlias

from spirula.build.engine import Engine
from spirula.build.shaders import Shader, check_count, read_shader
from spirula.build.snapshot import Snapshot
from spirula.source.diagnostics import Diagnostic

ShaderRequest: TypeAlias = str | os.PathLike[str] | Mapping[str, Any]


@dataclass(frozen=True)
class Compiled:
    """One permutation of one shader."""

    source: str
    entry_point: str | None
    defines: dict[str, object]
    spirv: bytes | None = field(repr=False)
    """None if it failed."""
    diagnostics: list[Diagnostic]
    dependencies: list[str]


def compile_many(
    shaders: ShaderRequest | Iterable[ShaderRequest],
    *,
    executor: Executor | None = None,
    **settings: Any,
) -> list[Compiled]:
    """Compile every permutation of every shader, in order. A faulty one does not stop the rest.

    A shader is a path, or a mapping with the keys of a `[[shader]]` table. `settings` are such
    keys too, and hold for all. With no `executor`, the work is done in the calling thread.
    """
    requests = [shaders] if isinstance(shaders, str | os.PathLike | Mapping) else shaders
    read_shader("", settings, {})
    planned = [_shader(request, settings) for request in requests]
    check_count(planned)
    snapshot = Snapshot("")
    lots = Engine(snapshot, executor).run((each, each.permutations()) for each in planned)
    return [
        Compiled(
            shader.source,
            shader.keywords.get("entry_point"),
            shader.defines(permutation),
            outcome.spirv,
            outcome.diagnostics,
            [path for path in outcome.inputs if snapshot.read(path) is not None],
        )
        for (shader, permutations), outcomes in lots
        for permutation, outcome in zip(permutations, outcomes, strict=True)
    ]


def _shader(request: ShaderRequest, settings: dict[str, Any]) -> Shader:
    table = request if isinstance(request, Mapping) else {"source": request}
    if "source" not in table:
        raise ValueError("the key 'source' is missing")
    return read_shader(os.fspath(table["source"]), table, settings)
