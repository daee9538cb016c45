"""Reads `spirula.toml`."""

import glob
import os
import re
import tomllib
from dataclasses import dataclass, replace
from typing import Any

from spirula.api.files import read_file, refusal
from spirula.build.shaders import OPTION_KEYS, Shader, check_count, check_keys, read_shader
from spirula.options.record import Options
from spirula.source.characters import stray_character
from spirula.source.files import normalize

FILE_NAME = "spirula.toml"
VERSION = 1

_DEFAULT_OUTPUT = "build/shaders"


@dataclass
class Project:
    path: str
    root: str
    """The project file's folder, from which the shaders' paths start."""
    output: str
    shaders: list[Shader]


def read_project(path: str, output: str | None = None) -> Project:
    """`output` overrides the file's own. Raises `CompileError`."""
    text = normalize(read_file(path)).decode()
    root = os.path.dirname(path)
    try:
        document = _parse(text)
        check_keys(document, OPTION_KEYS | {"version", "output", "shader"})
        if document.get("version", VERSION) != VERSION:
            raise ValueError(f"version {document['version']!r} needs a newer Spirula")
        own_output = os.path.join(root, _path(document.get("output", _DEFAULT_OUTPUT), "output"))
        shaders = _shaders(document, root)
        check_count(shaders)
    except ValueError as error:
        raise refusal(path, str(error)) from None
    return Project(path, root, output or own_output, shaders)


def _parse(text: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except RecursionError:
        raise ValueError("its lists or tables nest too deeply") from None
    except tomllib.TOMLDecodeError as error:
        # A pasted character is often invisible, so it is named.
        if place := re.search(r"\(at line (\d+), column (\d+)\)$", str(error)):
            character = text.split("\n")[int(place[1]) - 1][int(place[2]) - 1 :][:1]
            if not character.isascii():
                raise ValueError(f"{stray_character(character)} {place[0]}") from None
        raise


def _path(value: object, key: str) -> str:
    if not isinstance(value, str) or not value or "\0" in value:
        raise ValueError(f"{key}: expected a path, found {value!r}")
    return value.replace("\\", "/")


def _shaders(document: dict[str, Any], root: str) -> list[Shader]:
    shared = {key: value for key, value in document.items() if key in OPTION_KEYS}
    Options(shared)
    tables = document.get("shader")
    if not isinstance(tables, list) or not all(isinstance(table, dict) for table in tables):
        raise ValueError("expected one or more [[shader]] tables")
    shaders = []
    for number, table in enumerate(tables, 1):
        try:
            model = read_shader("", table, shared)
            folders = model.keywords.get("include_dirs", [])
            model.keywords["include_dirs"] = [_path(each, "include_dirs") for each in folders]
            shaders += [replace(model, source=source) for source in _sources(table, root)]
        except ValueError as error:
            raise ValueError(f"[[shader]] number {number}: {error}") from None
    return shaders


def _sources(table: dict[str, Any], root: str) -> list[str]:
    if "source" not in table:
        raise ValueError("the key 'source' is missing")
    patterns = table["source"] if isinstance(table["source"], list) else [table["source"]]
    sources: dict[str, None] = {}
    for pattern in [_path(each, "source") for each in patterns or [patterns]]:
        is_name = os.path.isfile(os.path.join(root, pattern))
        found = [pattern] if is_name else glob.glob(pattern, root_dir=root or None, recursive=True)
        files = sorted(each for each in found if os.path.isfile(os.path.join(root, each)))
        if not files:
            raise ValueError(f"source: '{pattern}' matches no file")
        for file in files:
            relative = os.path.relpath(os.path.join(root, file), root or os.curdir)
            sources[relative.replace(os.sep, "/")] = None
    return list(sources)
