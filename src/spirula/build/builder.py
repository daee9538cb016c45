"""Brings a project's output folder up to date."""

from collections import defaultdict
from concurrent.futures import BrokenExecutor, Executor
from contextlib import AbstractContextManager, closing, nullcontext
from dataclasses import dataclass
from typing import Protocol

from spirula.api.files import refusal
from spirula.build import executors, index
from spirula.build.engine import BATCH_SIZE, Engine
from spirula.build.naming import name_modules
from spirula.build.project import Project
from spirula.build.shaders import Permutation, Shader
from spirula.build.snapshot import Snapshot, digest
from spirula.build.store import Store, open_store
from spirula.build.worker import Outcome, compiler_identity
from spirula.source.diagnostics import Diagnostic

_WORTH_PROCESSES = 8
"""Fewer permutations are done before the processes would have started."""
_BATCHES_PER_JOB = 4


class Listener(Protocol):
    def start(self, total: int) -> None:
        """So many permutations are about to be compiled."""

    def advance(self, count: int) -> None: ...

    def tell(self, diagnostic: Diagnostic, defines: dict[str, object]) -> None:
        """A message that was not told before, and the first macros that brought it about."""


@dataclass
class Tally:
    compiled: int = 0
    up_to_date: int = 0
    failed: int = 0

    def __str__(self) -> str:
        return f"{self.compiled} compiled, {self.up_to_date} up to date, {self.failed} failed"


class Builder:
    """One build."""

    def __init__(self, project: Project, listener: Listener) -> None:
        self.snapshot = Snapshot(project.root)
        self._project = project
        self._listener = listener
        self._tally = Tally()
        self._built: set[str] = set()
        self._told: set[object] = set()
        try:
            self._modules = name_modules(project.shaders)
        except ValueError as error:
            raise refusal(project.path, str(error)) from None
        self._recipes = {shader: _recipe(shader) for shader in project.shaders}

    def run(self, jobs: int, scheduler: str | None) -> Tally:
        with open_store(self._project.output) as store:
            outdated = self._outdated(store)
            if total := sum(map(len, outdated.values())):
                self._listener.start(total)
                size = max(1, min(BATCH_SIZE, total // (jobs * _BATCHES_PER_JOB)))
                with _executor(total, jobs, scheduler) as executor:
                    self._compile(Engine(self.snapshot, executor, size), outdated, store)
            store.write(index.FILE_NAME, index.index_text(self._modules, self._built).encode())
            store.keep_only(self._built)
        return self._tally

    def _outdated(self, store: Store) -> dict[Shader, list[str]]:
        current = store.current_modules(self.snapshot)
        outdated: dict[Shader, list[str]] = defaultdict(list)
        for shader, named in self._modules.items():
            digests = current.get(self._recipes[shader], {})
            for name in named:
                if store.holds(name, digests.get(name)):
                    self._built.add(name)
                else:
                    outdated[shader].append(name)
        self._tally.up_to_date = len(self._built)
        return outdated

    def _compile(self, engine: Engine, outdated: dict[Shader, list[str]], store: Store) -> None:
        names = (name for some in outdated.values() for name in some)
        work = ((each, map(self._modules[each].__getitem__, outdated[each])) for each in outdated)
        try:
            with closing(engine.run(work)) as lots:
                for (shader, permutations), outcomes in lots:
                    self._tell(shader, permutations, outcomes)
                    self._save(shader, {next(names): each for each in outcomes}, store)
                    self._listener.advance(len(outcomes))
        except BrokenExecutor:
            raise refusal("", "a worker was killed; build again to finish the rest") from None

    def _tell(
        self, shader: Shader, permutations: list[Permutation], outcomes: list[Outcome]
    ) -> None:
        for permutation, outcome in zip(permutations, outcomes, strict=True):
            for each in outcome.diagnostics:
                if (key := (each.file, each.line, each.column, each.message)) not in self._told:
                    self._told.add(key)
                    self._listener.tell(each, shader.defines(permutation))

    def _save(self, shader: Shader, outcomes: dict[str, Outcome], store: Store) -> None:
        by_inputs: dict[tuple[str, ...], dict[str, bytes]] = defaultdict(dict)
        for name, (spirv, _, inputs) in outcomes.items():
            if spirv is None:
                store.remove(name)
                self._tally.failed += 1
            else:
                by_inputs[inputs][name] = spirv
        for inputs, modules in by_inputs.items():
            input_digests = {path: self.snapshot.digest_of(path) for path in inputs}
            store.add(self._recipes[shader], input_digests, modules)
            self._built.update(modules)
            self._tally.compiled += len(modules)


def _recipe(shader: Shader) -> str:
    recipe = compiler_identity(), shader.source, sorted(shader.keywords.items())
    return digest(ascii(recipe).encode())


def _executor(
    total: int, jobs: int, scheduler: str | None
) -> AbstractContextManager[Executor | None]:
    if scheduler is not None:
        return executors.cluster(scheduler)
    if jobs == 1 or total < _WORTH_PROCESSES:
        return nullcontext()
    return executors.local_processes(min(jobs, total))
