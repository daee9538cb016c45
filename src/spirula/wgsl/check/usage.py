"""What an entry point mentions at any depth, and whether its stage may use all of that."""

from __future__ import annotations

from typing import final

from mypy_extensions import i64

from spirula.front.places import MemoryPlace
from spirula.ir import codes
from spirula.ir.annotations import COHERENT, UNSET, WRITE_ONLY
from spirula.ir.values import Global
from spirula.options import stages
from spirula.wgsl.check.context import Checker
from spirula.wgsl.check.entities import STAGE_BITS, Routine
from spirula.wgsl.syntax.bindings import Binding
from spirula.wgsl.syntax.tree import Unit


@final
class Usage:
    def __init__(self, cx: Checker, unit: Unit, entry: Binding, stage: str) -> None:
        self.bindings = {entry}
        self.variables: list[Global] = []
        self.reads_lanes = False
        self._cx = cx
        self._entry = entry
        self._stage = stage
        self._slots: dict[int, Global] = {}
        pending = [entry]
        for binding in pending:
            if isinstance(binding.entity, Routine):
                self._add_routine(binding.entity)
            for used in binding.uses or []:
                if used.uses is not None and used not in self.bindings:
                    self.bindings.add(used)
                    pending.append(used)
                    place = used.entity
                    if isinstance(place, MemoryPlace) and isinstance(place.root, Global):
                        self._add_variable(place.root)
                        if what := _unavailable(place.root, stage):
                            self._refuse(unit.position_of_use(binding, used), what)

    def _add_routine(self, routine: Routine) -> None:
        self.reads_lanes = self.reads_lanes or routine.reads_lanes
        for restriction in routine.restrictions:
            if not restriction.allowed & STAGE_BITS[self._stage]:
                self._refuse(restriction.at, f"'{restriction.what}'")

    def _add_variable(self, variable: Global) -> None:
        self.variables.append(variable)
        if variable.storage == codes.STORAGE_PUSH_CONSTANT:
            self._claim(UNSET, variable, "are both 'immediate'")
        elif variable.binding != UNSET:
            slot = int(variable.set) << 32 | int(variable.binding)
            self._claim(slot, variable, "have the same '@group' and '@binding'")

    def _claim(self, slot: int, variable: Global, clash: str) -> None:
        first = self._slots.setdefault(slot, variable)
        if first is not variable:
            text = f"'{self._entry.name}' uses '{first.name}' and '{variable.name}'"
            error = self._cx.report.error(variable.at, f"{text}, which {clash}")
            error.note(first.at, f"'{first.name}' is declared here")

    def _refuse(self, at: i64, what: str) -> None:
        error = self._cx.report.error(at, f"{what} cannot be used in a {self._stage} shader")
        error.note(self._entry.at, f"reached from '{self._entry.name}'")


def _unavailable(variable: Global, stage: str) -> str:
    """What kind of variable it is, if the stage cannot use that kind."""
    if variable.storage == codes.STORAGE_WORKGROUP:
        return "" if stage == stages.COMPUTE else "a 'workgroup' variable"
    if variable.attachment_index != UNSET:
        return "" if stage == stages.FRAGMENT else "an input attachment"
    is_writable = variable.annotations.qualifiers & (COHERENT | WRITE_ONLY) != 0
    return "a writable buffer or texture" if is_writable and stage == stages.VERTEX else ""
