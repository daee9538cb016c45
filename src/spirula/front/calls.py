"""The graph of calls, for the languages in which a function may be used before it is defined."""

from __future__ import annotations

from typing import final

from spirula.ir.values import Call, Function
from spirula.source.report import Report


@final
class CallGraph:
    def __init__(self) -> None:
        self._calls: dict[Function, list[Call]] = {}

    def add(self, caller: Function, call: Call) -> None:
        calls = self._calls.get(caller)
        if calls is None:
            self._calls[caller] = [call]
        else:
            calls.append(call)

    def check(
        self, roots: list[Function], undefined: list[Function], report: Report
    ) -> list[Function]:
        """Report recursion, and calls of functions with no body. Returns what `roots` reach."""
        if not self._calls:
            return roots
        bodiless = set(undefined)
        is_open: dict[Function, bool] = {}
        for root in roots:
            if root in is_open:
                continue
            is_open[root] = True
            path = [(root, 0)]
            while path:
                function, position = path.pop()
                calls = self._calls.get(function)
                if calls is None or position == len(calls):
                    is_open[function] = False
                    continue
                path.append((function, position + 1))
                call = calls[position]
                callee = call.function
                state = is_open.get(callee)
                if state is None:
                    if callee in bodiless:
                        error = report.error(call.at, f"'{callee.name}' is never defined")
                        error.note(callee.at, "it is declared here")
                    is_open[callee] = True
                    path.append((callee, 0))
                elif state:
                    report.error(
                        call.at,
                        f"this call of '{callee.name}' is recursive: shaders cannot recurse",
                    )
        return list(is_open)
