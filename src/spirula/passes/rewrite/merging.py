"""Gives each slot its value where several ways meet.

That is a new phi, unless all the ways bring one value. No phi may be a resource, so the steps
that reach a resource are taken again after the ways have met:

    phi(load(&textures[i]), load(&textures[j]))     load(&textures[phi(i, j)])
"""

from __future__ import annotations

from typing import final

from mypy_extensions import i32, i64, mypyc_attr

from spirula.ir import device_ops, ops
from spirula.ir.types import ARRAY, HAS_SMALL, VECTOR
from spirula.ir.values import Instruction, Phi, Undefined, Value
from spirula.passes.rewrite.algebra import select
from spirula.passes.rewrite.emitter import Emitter, draft_of, is_same
from spirula.passes.rewrite.slots import Change, Slot, Slots
from spirula.passes.rewrite.survey import holds_resources


@final
@mypyc_attr(acyclic=True)
class Edge:
    """One way to a meeting place. `args` are its jump's, and get its value for each phi."""

    def __init__(self, args: list[Value], changes: list[Change]) -> None:
        self.args = args
        self.changes = changes


def merge(emit: Emitter, slots: Slots, edges: list[Edge], start: i32) -> list[Phi]:
    """The slots must be as they were at `start`, after which all the edges' values were made."""
    meeting = _Meeting(emit, edges, start)
    for slot in _changed(edges):
        slots.write(slot, meeting.value_of(_take_incoming(slot)))
    return meeting.phis


def can_select(edge: Edge) -> bool:
    for change in edge.changes:
        if change.slot.type.kind > VECTOR or change.slot.type.traits & HAS_SMALL:
            return False
    return True


def merge_by_select(emit: Emitter, slots: Slots, condition: Value, edges: list[Edge]) -> None:
    """For the two branches of an `If` that have both been run."""
    for slot in _changed(edges):
        incoming = _take_incoming(slot)
        slots.write(slot, select(emit, condition, incoming[0], incoming[1]))


def resolved(value: Value) -> Value:
    """A loop's phi that turns out never to change is replaced by its first value."""
    while value.replacement is not None:
        value = value.replacement
    return value


def _changed(edges: list[Edge]) -> list[Slot]:
    changed: list[Slot] = []
    for position, edge in enumerate(edges):
        for change in edge.changes:
            slot = change.slot
            incoming = slot.incoming
            if incoming is None:
                incoming = slot.incoming = [slot.value] * len(edges)
                changed.append(slot)
            incoming[position] = resolved(change.value)
    return changed


def _take_incoming(slot: Slot) -> list[Value]:
    incoming = slot.incoming
    assert incoming is not None
    slot.incoming = None
    return incoming


@final
@mypyc_attr(acyclic=True)
class _Meeting:
    def __init__(self, emit: Emitter, edges: list[Edge], start: i32) -> None:
        self._emit = emit
        self._edges = edges
        self._start = start
        self.phis: list[Phi] = []

    def value_of(self, incoming: list[Value]) -> Value:
        first = incoming[0]
        is_one_value = True
        for value in incoming:
            if isinstance(first, Undefined):
                first = value
            elif not isinstance(value, Undefined) and not is_same(value, first):
                is_one_value = False
        if is_one_value and first.mark < self._start:
            return first
        is_retraced = holds_resources(first.type) and isinstance(first, Instruction)
        if is_retraced and isinstance(first, Instruction) and _take_same_step(first, incoming):
            args = [self.value_of(_arguments(incoming, first, n)) for n in range(first.arity)]
            return self._emit.numbered(draft_of(first.op, first.type, args, first.flags))
        phi = self._emit.phi(first.type)
        self.phis.append(phi)
        for position, edge in enumerate(self._edges):
            edge.args.append(incoming[position])
        return phi


def _arguments(incoming: list[Value], model: Instruction, position: i64) -> list[Value]:
    absent = Undefined(model.arg(position).type)
    return [
        resolved(value.arg(position)) if isinstance(value, Instruction) else absent
        for value in incoming
    ]


def _take_same_step(model: Instruction, incoming: list[Value]) -> bool:
    op = model.op
    if op not in (ops.LOAD, ops.ACCESS, ops.CONSTRUCT, ops.COPY, device_ops.COMBINE):
        return False
    for value in incoming:
        if isinstance(value, Undefined):
            continue
        if not isinstance(value, Instruction) or value.op is not op or value.type is not model.type:
            return False
        if value.arity != model.arity:
            return False
        for position, arg in enumerate(value.args):
            wanted = model.arg(position)
            picks_descriptor = position == 1 and model.first.type.element.kind == ARRAY
            must_match = op is ops.ACCESS and not picks_descriptor
            if not (is_same(arg, wanted) if must_match else arg.type is wanted.type):
                return False
    return True
