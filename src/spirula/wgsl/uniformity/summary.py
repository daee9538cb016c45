"""What the uniformity analysis remembers of a function for its callers."""

from __future__ import annotations

from typing import Final, final

from mypy_extensions import i64

from spirula.wgsl.syntax.tree import Call
from spirula.wgsl.uniformity.graph import Dependence

SEVERITIES: Final = ("error", "warning", "info")


@final
class Demand:
    """`node` must be uniform because of `call`, which is or which leads to `builtin`."""

    def __init__(
        self, node: i64, call: Call, builtin: Call, rule: str, severity: str, is_on_argument: bool
    ) -> None:
        self.node = node
        self.call = call
        self.builtin = builtin
        self.rule = rule
        self.severity = severity
        self.is_on_argument = is_on_argument

    def on(self, node: i64, call: Call | None = None) -> Demand:
        return Demand(
            node, call or self.call, self.builtin, self.rule, self.severity, self.is_on_argument
        )


@final
class Summary:
    """Its nodes are the function's inputs."""

    def __init__(self) -> None:
        self.demands: list[Demand] = []
        self.outputs: list[Dependence] = []
