"""Gives resources their descriptor sets and bindings."""

from __future__ import annotations

from typing import final

from spirula.ir.annotations import UNSET
from spirula.ir.module import Module
from spirula.ir.traversal import Reach
from spirula.ir.values import Global
from spirula.options.record import Options


@final
class Slots:
    """Which bindings of which sets are taken."""

    def __init__(self) -> None:
        self._taken: dict[int, set[int]] = {}
        self._lowest_free: dict[tuple[int, int], int] = {}

    def reserve(self, set_: int, binding: int, count: int = 1) -> None:
        taken = self._taken.get(set_)
        if taken is None:
            taken = self._taken[set_] = set()
        for offset in range(count):
            taken.add(binding + offset)

    def take(self, set_: int, start: int = 0, count: int = 1) -> int:
        """Reserve the lowest run of `count` free bindings from `start` on."""
        taken = self._taken.setdefault(set_, set())
        binding = self._lowest_free.get((set_, start), start)
        while binding in taken:
            binding += 1
        self._lowest_free[set_, start] = binding
        while not taken.isdisjoint(range(binding, binding + count)):
            binding += 1
        self.reserve(set_, binding, count)
        return binding


@final
class Resource:
    """A variable that needs a binding, and the class whose shift applies to it."""

    def __init__(self, variable: Global, shift_class: str) -> None:
        self.variable = variable
        self.shift_class = shift_class


def bind_in_order(module: Module, resources: list[Resource], options: Options) -> None:
    """glslang's convention.

    Given bindings are shifted. With `auto_bindings`, each other resource that is used takes the
    lowest free binding from its shift on: first those that name a set, then the rest.
    """
    unbound: list[Resource] = []
    for resource in resources:
        if resource.variable.binding == UNSET:
            unbound.append(resource)
    if unbound:
        unbound.sort(key=_names_no_set)
    for resource in resources:
        variable = resource.variable
        if variable.set == UNSET:
            variable.set = options.default_set
        if variable.binding != UNSET:
            variable.binding += options.binding_shift(resource.shift_class, variable.set)
    if not unbound:
        return
    slots = Slots()
    for resource in resources:
        if resource.variable.binding != UNSET:
            slots.reserve(resource.variable.set, resource.variable.binding)
    used = Reach([entry.function for entry in module.entry_points]).globals
    # Unused resources come last, so that they change nobody's number and share none.
    for resource in sorted(unbound, key=lambda resource: resource.variable not in used):
        variable = resource.variable
        shift = options.binding_shift(resource.shift_class, variable.set)
        variable.binding = slots.take(variable.set, shift)


def _names_no_set(resource: Resource) -> bool:
    return resource.variable.set == UNSET
