"""What glslang's and glslc's command lines share: binding flags that may name one stage."""

from functools import partial
from typing import Any

from spirula.cli.console import UsageError
from spirula.cli.dropins.flags import Action, Job, add_shift
from spirula.cli.steps import whole_number
from spirula.options.stages import STAGE_OF_EXTENSION, STAGE_OF_PRAGMA, stage_of_path

STAGE_NAMES = STAGE_OF_EXTENSION | STAGE_OF_PRAGMA
_EVERY_STAGE = ""


def shifts(resource_class: str) -> Action:
    """Reads `[STAGE] SHIFT`, or `[STAGE] SHIFT SET [SHIFT SET]...`."""

    def read(job: Job) -> None:
        stage = _take_stage(job)
        numbers = _take_numbers(job)
        if not numbers or (len(numbers) > 1 and len(numbers) % 2):
            raise UsageError("expected a shift, or pairs of a shift and a set")
        sets: list[int | str] = [*numbers[1::2]] or ["all"]
        for shift, set_ in zip(numbers[::2], sets, strict=True):
            change = partial(add_shift, resource_class=resource_class, set_=set_, shift=shift)
            job.staged.append((stage, change))

    return read


def resource_set_binding(job: Job) -> None:
    """Reads `[STAGE] SET`, or `[STAGE] REGISTER SET BINDING [REGISTER SET BINDING]...`."""
    stage = _take_stage(job)
    pending = job.pending
    if pending and pending[0].isdecimal():
        default_set = int(pending.popleft())
        job.staged.append((stage, lambda options: options.update(default_set=default_set)))
        return
    bindings: dict[str, list[int]] = {}
    while len(pending) >= 3 and pending[0][:1].isalpha() and pending[1].isdecimal():
        register = pending.popleft()
        bindings[register] = [whole_number(pending.popleft()) for _ in range(2)]
    if not bindings:
        raise UsageError("expected a set, or a register with its set and binding")
    job.staged.append((stage, partial(_add_register_bindings, bindings=bindings)))


def _add_register_bindings(options: dict[str, Any], bindings: dict[str, list[int]]) -> None:
    options["register_bindings"] = options.get("register_bindings", {}) | bindings


def options_of_input(job: Job, path: str, **own: object) -> dict[str, Any]:
    """The job's options, with the input's stage and what was asked for that stage."""
    options = job.options | own
    options["stage"] = stage = options.get("stage") or stage_of_path(path)
    for wanted, change in job.staged:
        if wanted in (_EVERY_STAGE, stage):
            change(options)
    return options


def _take_stage(job: Job) -> str:
    if job.pending and job.pending[0] in STAGE_NAMES:
        return STAGE_NAMES[job.pending.popleft()]
    return _EVERY_STAGE


def _take_numbers(job: Job) -> list[int]:
    numbers = []
    while job.pending and job.pending[0].isdecimal():
        numbers.append(int(job.pending.popleft()))
    return numbers
