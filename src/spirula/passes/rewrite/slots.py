"""Variables that have left memory. A `Slot` has the value that its variable would hold by now.

Slots and their `Part`s stand in for pointers while a function is rewritten, and never enter the
IR. Every change is journaled, so that the rewriter can take back one branch before it walks the
next, and can tell what a jump brings to its target.
"""

from __future__ import annotations

from typing import Final, final

from mypy_extensions import i32, i64, mypyc_attr

from spirula.ir import ops
from spirula.ir.types import (
    HAS_ARRAY,
    HAS_MATRIX,
    HAS_SPECIALIZED_LENGTH,
    MATRIX,
    STRUCT,
    U32,
    VECTOR,
    VOID,
    Type,
)
from spirula.ir.values import Block, Constant, Instruction, Local, Named, Undefined, Value
from spirula.passes.rewrite.algebra import simplified
from spirula.passes.rewrite.composites import compose
from spirula.passes.rewrite.emitter import Emitter, draft, draft_of
from spirula.passes.rewrite.memory import Memory, is_out_of_range
from spirula.passes.rewrite.survey import (
    CROWDED,
    ESCAPES,
    INDEXED,
    PART_WRITTEN,
    READ,
    Variable,
    holds_resources,
)

NO_FRAME: Final = -1
_MOST_LEAVES_SPLIT: Final = 256
_MOST_RESOURCES_SPLIT: Final = 16_384
_NO_PARTS: Final[list[Value]] = []


@final
@mypyc_attr(acyclic=True)
class Slot(Value):
    """Its `type` is that of its content. One that is split has `parts` and no value of its own."""

    def __init__(self, value: Value, scope: i32) -> None:
        super().__init__(value.type)
        self.value = value
        self.parts = _NO_PARTS
        self.declared_in = scope
        self.journaled_in = scope
        self.frame: i64 = NO_FRAME
        self.last: i32 = 0
        """It is dead after this position in the function that is inlined `frame` deep."""
        self.incoming: list[Value] | None = None
        """While branches are being merged, its value at the end of each."""


@final
@mypyc_attr(acyclic=True)
class Part(Value):
    """A part of a slot that is not split, such as a component of a vector."""

    def __init__(self, type_: Type, whole: Value, index: Value) -> None:
        super().__init__(type_)
        self.whole = whole
        self.index = index


@final
class Sink(Value):
    """A variable that nothing reads."""


@final
@mypyc_attr(acyclic=True)
class Change:
    def __init__(self, slot: Slot, value: Value, journaled_in: i32) -> None:
        self.slot = slot
        self.value = value
        self.journaled_in = journaled_in


@final
@mypyc_attr(acyclic=True)
class Scope:
    """The state at the start of a construct, or of one of its blocks."""

    def __init__(self, start: i32, outer: i32, changes: i64, remembered: i64, block: Block) -> None:
        self.start = start
        """A serial number, which also names the scope."""
        self.outer = outer
        self.changes = changes
        self.remembered = remembered
        self.block = block


def can_promote(type_: Type, variable: Variable, only_resources: bool) -> bool:
    """Whether a variable that holds this type can leave memory."""
    uses = variable.uses
    if uses & ESCAPES:
        return False
    if holds_resources(type_):
        return True
    if only_resources:
        return False
    is_too_large = uses & PART_WRITTEN != 0 and type_.leaves > _MOST_LEAVES_SPLIT
    is_specialized = type_.traits & HAS_SPECIALIZED_LENGTH != 0
    is_awkward = is_too_large or is_specialized or uses & (INDEXED | CROWDED) != 0
    return not is_awkward or not uses & READ


@final
class Slots:
    def __init__(self, emit: Emitter, memory: Memory) -> None:
        self._emit = emit
        self._memory = memory
        self._journal: list[Change] = []
        self._scope: i32 = 0

    # Scopes.

    def enter(self, block: Block) -> Scope:
        """Go on in another block, until `leave`."""
        emit = self._emit
        start = emit.next_serial()
        scope = Scope(start, self._scope, len(self._journal), emit.available.count, emit.block)
        self._scope = start
        emit.block = block
        self._memory.keep_stores()
        return scope

    def leave(self, scope: Scope) -> None:
        """Take back all that has happened since `enter`, but for the instructions made."""
        journal = self._journal
        while len(journal) > scope.changes:
            change = journal.pop()
            change.slot.value = change.value
            change.slot.journaled_in = change.journaled_in
        self._scope = scope.outer
        self._emit.block = scope.block
        self._emit.available.forget_since(scope.remembered)
        self._memory.keep_stores()

    def changes_since(self, scope: Scope, frame: i64, position: i32) -> list[Change]:
        """The new values of the slots that matter outside the scope, after that position."""
        changes: list[Change] = []
        for index in range(scope.changes, len(self._journal)):
            slot = self._journal[index].slot
            if slot.declared_in < scope.start and (slot.frame != frame or slot.last > position):
                changes.append(Change(slot, slot.value, 0))
        return changes

    def write(self, slot: Slot, value: Value) -> None:
        if slot.journaled_in != self._scope:
            self._journal.append(Change(slot, slot.value, slot.journaled_in))
            slot.journaled_in = self._scope
        slot.value = value

    # Making slots.

    def temporary(self, value: Value) -> Slot:
        """One that lasts to the end of the current scope."""
        return Slot(value, self._scope)

    def promote(self, variable: Named, facts: Variable, frame: i64) -> Value:
        """What stands for a variable that `can_promote`."""
        type_ = variable.type.element
        if not facts.uses & READ:
            return Sink(type_)
        return self._split(variable, type_, facts, frame)

    def _split(self, variable: Named, type_: Type, facts: Variable, frame: i64) -> Value:
        has_parts = MATRIX <= type_.kind <= STRUCT and type_.leaves > 0
        is_split = has_parts and facts.uses & PART_WRITTEN != 0
        if holds_resources(type_):
            is_split = type_.kind == STRUCT or (is_split and type_.leaves <= _MOST_RESOURCES_SPLIT)
        elif type_.traits & (HAS_ARRAY | HAS_MATRIX) and not can_promote(type_, facts, False):
            # The data beside a resource may have to stay in memory.
            return self._emit.local(variable.name, type_, variable.at)
        slot = Slot(Undefined(type_), self._scope)
        slot.frame = frame
        slot.last = facts.last
        if is_split:
            slot.parts = [
                self._split(variable, type_.part(index), facts, frame)
                for index in range(type_.count)
            ]
        return slot

    def declare(self, slot: Slot) -> None:
        """Start it anew. It is now dead outside the current scope."""
        slot.declared_in = slot.journaled_in = self._scope
        for part in slot.parts:
            if isinstance(part, Slot):
                self.declare(part)

    # Loads and stores, through a pointer or through what stands in for one.

    def access(self, new: Instruction) -> Value:
        """The result of a `draft` of an `ACCESS`."""
        pointer = new.first
        if not isinstance(pointer, (Slot, Part)):
            return pointer if isinstance(pointer, Sink) else self._memory.access(new)
        for position in range(i64(1), new.arity):
            if isinstance(pointer, Local):
                path = [pointer, *new.args[position:]]
                return self._memory.access(draft_of(ops.ACCESS, VOID, path, new.flags))
            index = new.arg(position)
            type_ = pointer.type
            number: i64 = 0
            if isinstance(index, Constant):
                if is_out_of_range(type_, index):
                    index = Constant(U32, 0)
                number = index.integer
            if isinstance(pointer, Slot) and pointer.parts and isinstance(index, Constant):
                pointer = pointer.parts[number]
            else:
                pointer = Part(type_.part(number), pointer, index)
        return pointer

    def _element(self, variable: Value, index: Value) -> Value:
        return self._memory.access(draft(ops.ACCESS, VOID, variable, index))

    def load(self, pointer: Value) -> Value:
        if isinstance(pointer, Slot):
            if not pointer.parts:
                return pointer.value
            parts = [self.load(part) for part in pointer.parts]
            return compose(self._emit, draft_of(ops.CONSTRUCT, pointer.type, parts))
        if not isinstance(pointer, Part):
            return self._memory.load(pointer, pointer.type.element)
        whole, index = self.load(pointer.whole), pointer.index
        if isinstance(index, Constant):
            return self._memory.part_of(whole, index.integer)
        if whole.type.kind == VECTOR and whole.type.count > 1:
            return simplified(self._emit, draft(ops.EXTRACT_DYNAMIC, pointer.type, whole, index))
        if whole.type.kind == VECTOR:
            return self._memory.part_of(whole, 0)
        part = self._memory.loaded_part(whole, index)
        return self.load(self._element(self.spill(whole), index)) if part is None else part

    def store(self, pointer: Value, value: Value) -> None:
        if isinstance(pointer, Slot):
            if not pointer.parts:
                self.write(pointer, value)
            for index, part in enumerate(pointer.parts):
                self.store(part, self._memory.part_of(value, index))
        elif isinstance(pointer, Part):
            self.store(
                pointer.whole, self._replaced(self.load(pointer.whole), pointer.index, value)
            )
        elif not isinstance(pointer, Sink):
            self._memory.store(pointer, value)

    def _replaced(self, whole: Value, index: Value, part: Value) -> Value:
        type_ = whole.type
        if type_.count == 1:
            return compose(self._emit, draft(ops.CONSTRUCT, type_, part))
        if isinstance(index, Constant):
            return compose(self._emit, draft(ops.INSERT, type_, part, whole, index.integer))
        if type_.kind == VECTOR:
            return simplified(self._emit, draft_of(ops.INSERT_DYNAMIC, type_, [whole, part, index]))
        copy = self.spill(whole)
        self.store(self._element(copy, index), part)
        return self.load(copy)

    def spill(self, value: Value) -> Value:
        """A variable that holds the value. If that is a resource, a later round must remove it."""
        copy = self._emit.local("", value.type, self._emit.at)
        self._memory.store(copy, value)
        return copy
