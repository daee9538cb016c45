"""What a builtin function asks of the place where it is called."""

from __future__ import annotations

from collections.abc import Callable
from typing import Final, TypeAlias, final

from mypy_extensions import i64

from spirula.front.builtins import Gate, Invocation
from spirula.ir.values import Value
from spirula.wgsl import extensions
from spirula.wgsl.check.context import Checker
from spirula.wgsl.check.entities import ANY_STAGE, COMPUTE, FRAGMENT
from spirula.wgsl.uniformity import traits


@final
class Rules(Gate):
    """A builtin with no rules is a pure function that constant expressions can call."""

    def __init__(
        self,
        stages: i64 = ANY_STAGE,
        uniformity: i64 = 0,
        extension: str = "",
        must_use: bool = True,
    ) -> None:
        self.stages = stages
        self.uniformity = uniformity
        self.extension = extension
        self.must_use = must_use


def _subgroup(uniformity: i64) -> Rules:
    return Rules(FRAGMENT | COMPUTE, uniformity, extensions.SUBGROUPS)


ANYWHERE: Final = Rules()
DERIVATIVE: Final = Rules(FRAGMENT, traits.DERIVATIVE)
BARRIER: Final = Rules(COMPUTE, traits.BARRIER, must_use=False)
UNIFORM_LOAD: Final = Rules(COMPUTE, traits.BARRIER | traits.LAST_ARGUMENT)
ATOMIC: Final = Rules(FRAGMENT | COMPUTE, traits.VARIES, must_use=False)
TEXEL_STORE: Final = Rules(FRAGMENT | COMPUTE, must_use=False)
ATTACHMENT: Final = Rules(FRAGMENT, traits.VARIES, extensions.INPUT_ATTACHMENTS)
CONSENSUS: Final = _subgroup(traits.SUBGROUP_CONSENSUS)
EXCHANGE: Final = _subgroup(traits.SUBGROUP_EXCHANGE)
RELATIVE_EXCHANGE: Final = _subgroup(traits.SUBGROUP_EXCHANGE | traits.LAST_ARGUMENT)

Handler: TypeAlias = Callable[[Checker, str, list[Value], i64], Value | None]
"""Takes the function's name and its arguments. It gives `None` if they do not suit."""


@final
class Generic:
    """A builtin that takes textures or pointers, and so has too many overloads to list."""

    def __init__(self, name: str, handler: Handler, rules: Rules = ANYWHERE) -> None:
        self.name = name
        self.handler = handler
        self.rules = rules


def checker_of(call: Invocation) -> Checker:
    cx = call.cx
    assert isinstance(cx, Checker)
    return cx
