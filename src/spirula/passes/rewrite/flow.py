"""Jumps, and the constructs that they leave.

An inlined `return`, or a `break` in an unrolled loop, needs a place to go. It gets a wrapper: a
`Switch` with only a default. SPIR-V leaves one construct at a time, so a jump that has further to
go sets a flag, and is taken up again after each construct on its way:

    f() { for (...) { if (c) return; } rest; }
    switch { default: for (...) { if (c) { flag = true; break; } } if (flag) break; rest; }
"""

from __future__ import annotations

from typing import Final, final

from mypy_extensions import i32, i64

from spirula.ir import ops
from spirula.ir.ops import Op
from spirula.ir.types import BOOL, U32, VOID
from spirula.ir.values import ABSENT, Block, Case, Constant, If, Phi, Switch, Undefined, Value
from spirula.passes.rewrite.emitter import Emitter, draft
from spirula.passes.rewrite.merging import Edge, merge
from spirula.passes.rewrite.slots import Scope, Slot, Slots

NO_SLOTS: Final[list[Slot]] = []


@final
class Target:
    """Where jumps lead: the end of a construct, or the `continuing` of a loop."""

    def __init__(self, op: Op, scope: Scope, slots: list[Slot], frame: i64, position: i32) -> None:
        self.op = op
        self.scope = scope
        self.slots = slots
        """They take the arguments of the source's jumps."""
        self.frame = frame
        self.position = position
        self.edges: list[Edge] = []
        self.outer: Target | None = None
        """The construct around it that a `BREAK` would leave."""
        self.is_sought: Slot | None = None
        """The flag, of a wrapper."""
        self.onward: list[Target] = []
        """The wrappers that jumps to here are on their way to."""


@final
class Flow:
    """A method that gives a `bool` says whether control goes on after what it has made."""

    def __init__(self, emit: Emitter, slots: Slots) -> None:
        self._emit = emit
        self._slots = slots
        self._innermost: Target | None = None
        self.frame: i64 = 0
        """How many inlined calls are open."""

    def slots_for(self, phis: list[Phi]) -> list[Slot]:
        if not phis:
            return NO_SLOTS
        return [self._slots.temporary(Undefined(phi.type)) for phi in phis]

    def open(self, block: Block, slots: list[Slot], end: i32) -> Target:
        """Enter a loop or a switch, whose source ends at that position."""
        target = Target(ops.BREAK, self._slots.enter(block), slots, self.frame, end)
        target.outer = self._innermost
        self._innermost = target
        return target

    def abandon(self, target: Target) -> None:
        self._slots.leave(target.scope)
        self._innermost = target.outer

    def close(self, target: Target) -> list[Phi]:
        """Leave a construct, which must be the last instruction. Then call `go_on`."""
        self.abandon(target)
        return merge(self._emit, self._slots, target.edges, target.scope.start)

    def go_on(self, target: Target) -> bool:
        if not target.edges:
            return self.unreachable()
        for wrapper in target.onward:
            flag = wrapper.is_sought
            assert flag is not None
            if not self.jump_if(flag.value, wrapper):
                return False
            self._slots.write(flag, Constant(BOOL, 0))
        return True

    def open_wrapper(self, slots: list[Slot], end: i32) -> Target:
        target = self.open([], slots, end)
        target.is_sought = self._slots.temporary(Constant(BOOL, 0))
        return target

    def close_wrapper(self, target: Target, goes_on: bool) -> bool:
        emit = self._emit
        if goes_on:
            self.jump(target)
        body, edges = emit.block, target.edges
        if len(edges) == 1 and body[-1].rest is edges[0].args:
            # The one way out is at its very end, so the wrapper is not needed.
            body.pop()
            self.abandon(target)
            self.splice(body, edges[0])
            return self.go_on(target)
        switch = Switch(ops.SWITCH, Constant(U32, 0), emit.at)
        default = Case([], True)
        default.body = body
        switch.cases.append(default)
        target.scope.block.append(switch)
        switch.results = self.close(target)
        return self.go_on(target)

    def splice(self, block: Block, edge: Edge) -> None:
        """Take a block that has been left, and what it changed, into the current one."""
        self._emit.block.extend(block)
        for change in edge.changes:
            self._slots.write(change.slot, change.value)

    def edge(self, args: list[Value], scope: Scope, position: i32) -> Edge:
        return Edge(args, self._slots.changes_since(scope, self.frame, position))

    def jump(self, target: Target) -> None:
        innermost = self._innermost
        flag = target.is_sought
        if flag is not None and innermost is not None and innermost is not target:
            self._slots.write(flag, Constant(BOOL, 1))
            if target not in innermost.onward:
                innermost.onward.append(target)
            target = innermost
        self.arrive(target, self._emit.jump(target.op, []))

    def arrive(self, target: Target, args: list[Value]) -> None:
        changes = self._slots.changes_since(target.scope, target.frame, target.position)
        target.edges.append(Edge(args, changes))

    def jump_if(self, condition: Value, target: Target) -> bool:
        if isinstance(condition, Constant):
            if condition.number:
                self.jump(target)
            return not condition.number
        branch = If(ops.IF, condition, self._emit.at)
        self._emit.add(branch)
        scope = self._slots.enter(branch.then)
        self.jump(target)
        self._slots.leave(scope)
        return True

    def unreachable(self) -> bool:
        self._emit.emit(draft(ops.UNREACHABLE, VOID, ABSENT))
        return False
