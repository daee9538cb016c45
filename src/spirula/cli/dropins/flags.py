"""Reads a peer's command line from a table of its flags.

A table maps spellings to an action. `-o FILE` takes the next argument, `-D<MACRO>` takes the rest
of its own, and `|` separates synonyms. The action gets the job and the flag's values. After a
spelling that ends in `...`, the action may take more from `job.pending`.
"""

from collections import deque
from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeAlias, TypeVar

from spirula.cli import console
from spirula.cli.console import UsageError
from spirula.cli.steps import split_define
from spirula.source.spelling import suggestion

Action: TypeAlias = Callable[..., object]

_Choice = TypeVar("_Choice")


class Job:
    """What one command line asks for."""

    def __init__(self, arguments: Iterable[str], **defaults: object) -> None:
        self.pending = deque(arguments)
        self.inputs: list[str] = []
        self.options: dict[str, Any] = defaults
        """Keywords for `Options`."""
        self.settings: dict[str, str] = {}
        """The rest: which outputs to write, and where."""
        self.staged: list[tuple[str, Action]] = []
        """What to do to the options of one stage's inputs only."""

    def add_input(self, path: str) -> None:
        self.inputs.append(path)

    def only_input(self) -> str:
        if len(self.inputs) != 1:
            raise UsageError(f"expected one input file, found {len(self.inputs)}")
        return self.inputs[0]


class FlagTable:
    def __init__(self, tool: str, rows: Mapping[str, Action]) -> None:
        self._tool = tool
        self._rows = rows
        self._whole: dict[str, tuple[int, Action]] = {"--help": (0, self._help)}
        self._prefixes: dict[str, Action] = {}
        for spellings, action in rows.items():
            for spelling in spellings.split(" | "):
                flag, *values = spelling.removesuffix(" ...").split()
                if "<" in flag:
                    self._prefixes[flag.partition("<")[0]] = action
                else:
                    self._whole[flag] = len(values), action
        self._longest_first = sorted(self._prefixes, key=len, reverse=True)

    def read(self, job: Job) -> None:
        while job.pending:
            argument = self.respell(job.pending.popleft())
            if argument in self._whole:
                count, action = self._whole[argument]
                if len(job.pending) < count:
                    raise UsageError(f"'{argument}' needs {count} value{'s' * (count > 1)}")
                _apply(argument, action, job, [job.pending.popleft() for _ in range(count)])
            elif not argument.startswith("-") or argument == "-":
                job.add_input(argument)
            elif prefix := self._prefix_of(argument):
                _apply(argument, self._prefixes[prefix], job, [argument[len(prefix) :]])
            else:
                raise UsageError(
                    f"'{argument}' is not supported{suggestion(argument, self._whole)}"
                )

    def respell(self, argument: str) -> str:
        """A hook for a tool that has a second way to write each flag."""
        return argument

    def knows(self, argument: str) -> bool:
        return argument in self._whole or bool(self._prefix_of(argument))

    def _prefix_of(self, argument: str) -> str:
        for prefix in self._longest_first:
            if argument.startswith(prefix) and argument != prefix:
                return prefix
        return ""

    def _help(self, job: Job) -> None:
        tool = self._tool
        heading = f"usage: spirula {tool} [FLAG]... FILE\n\nThese mean what they do in {tool}:"
        console.finish("\n  ".join([heading, *self._rows]))


def _apply(argument: str, action: Action, job: Job, values: list[str]) -> None:
    try:
        action(job, *values)
    except UsageError as error:
        raise UsageError(f"'{argument}': {error}") from None


def choose(choices: Mapping[str, _Choice], word: str) -> _Choice:
    if word not in choices:
        raise UsageError(f"'{word}' is not supported; expected one of {', '.join(choices)}")
    return choices[word]


def sets(**options: object) -> Action:
    """The flag stands for these options."""
    return lambda job: job.options.update(options)


def option(name: str, read: Callable[[str], object] = str) -> Action:
    """The flag's value is an option's."""
    return lambda job, value: job.options.update({name: read(value)})


def selects(choices: Mapping[str, Mapping[str, object]]) -> Action:
    """The flag's value stands for some options."""
    return lambda job, value: job.options.update(choose(choices, value))


def appends(name: str) -> Action:
    return lambda job, value: job.options.setdefault(name, []).append(value)


def setting(name: str, fixed: str = "") -> Action:
    """The flag's value, or `fixed` for a flag that has none, is kept in `Job.settings`."""

    def keep(job: Job, *values: str) -> None:
        job.settings[name] = values[0] if values else fixed

    return keep


def ignored(job: Job, *values: str) -> None:
    """For a flag that changes nothing in the module."""


def ask_for_help(job: Job) -> None:
    job.pending.appendleft("--help")


def show_version(job: Job) -> None:
    console.finish(console.version_line())


def define(job: Job, text: str) -> None:
    name, value = split_define(text)
    job.options.setdefault("defines", {})[name] = value
    if name in job.options.get("undefines", ()):
        job.options["undefines"] = [other for other in job.options["undefines"] if other != name]


def undefine(job: Job, name: str) -> None:
    job.options.get("defines", {}).pop(name, None)
    job.options.setdefault("undefines", []).append(name)


def add_shift(options: dict[str, Any], resource_class: str, set_: int | str, shift: int) -> None:
    """Copies what it changes, since the inputs of one job share their tables."""
    shifts = options.get("binding_shifts", {})
    by_set = shifts.get(resource_class, {}) | {set_: shift}
    options["binding_shifts"] = shifts | {resource_class: by_set}
