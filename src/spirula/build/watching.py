"""Builds a project again whenever something that matters to it changes."""

import os
from collections.abc import Callable, Iterable
from pathlib import Path

import watchfiles

from spirula.build import index
from spirula.build.store import STATE_FOLDER

_QUIET_MILLISECONDS = 200


def watch(project_path: str, build: Callable[[], Iterable[str]]) -> None:
    """Runs until Ctrl-C. `build` returns the paths that it read or looked for."""
    root = Path(project_path).resolve().parent
    inputs: set[Path] = set()
    while True:
        folders = _folders(root, inputs)
        is_due = True
        # The first yield comes once the watch stands, so that no change during a build is lost.
        for changes in watchfiles.watch(
            *folders,
            watch_filter=None,
            rust_timeout=_QUIET_MILLISECONDS,
            yield_on_timeout=True,
            ignore_permission_denied=True,
        ):
            if is_due or any(_matters(change, Path(path), inputs) for change, path in changes):
                is_due = False
                inputs = {Path(path).resolve() for path in [project_path, *build()]}
                if not _folders(root, inputs) <= folders:
                    break


def _folders(root: Path, inputs: set[Path]) -> set[Path]:
    outside = {path.parent for path in inputs if not path.is_relative_to(root)}
    return {root, *filter(os.path.isdir, outside)}


def _matters(change: watchfiles.Change, path: Path, inputs: set[Path]) -> bool:
    """An input has changed, or a file has come or gone, which a pattern may match."""
    if (
        path.suffix == ".spv"
        or path.name == index.FILE_NAME
        or {STATE_FOLDER, ".git"} & {*path.parts}
    ):
        return False
    return change != watchfiles.Change.modified or path in inputs
