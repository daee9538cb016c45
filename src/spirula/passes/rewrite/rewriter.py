"""The forward walk over constructs. It folds branches, unrolls loops and makes the phis."""

from __future__ import annotations

from typing import Final, final

from mypy_extensions import i64

from spirula.front.control import can_speculate as can_speculate
from spirula.ir import codes, ops
from spirula.ir.traversal import root_of
from spirula.ir.types import BOOL
from spirula.ir.values import (
    Case,
    Constant,
    Global,
    If,
    Instruction,
    Local,
    Loop,
    Switch,
    Value,
    jump,
)
from spirula.passes.rewrite.algebra import simplified
from spirula.passes.rewrite.emitter import draft
from spirula.passes.rewrite.flow import NO_SLOTS, Target
from spirula.passes.rewrite.merging import Edge, can_select, merge, merge_by_select, resolved
from spirula.passes.rewrite.slots import Part, Slot
from spirula.passes.rewrite.survey import NO_TEST, LoopFacts, Summary, Survey, holds_resources
from spirula.passes.rewrite.walker import Walker, bind, value_of

_LARGEST_UNROLLED: Final = 2_000
"""In instructions walked. A larger loop keeps its hint, and the driver decides."""
_UNROLLING_BUDGET: Final = 100_000
"""The same for all loops, on top of `_UNROLLING_FACTOR` times the module."""
_UNROLLING_FACTOR: Final = 8

# How hard to try.
LIGHT: Final = 0
"""Touch only the functions and variables that SPIR-V cannot have."""
THOROUGH: Final = 1
UTMOST: Final = 2
"""Unroll even large loops, since the module is not legal otherwise."""

# How one pass of a loop that is being unrolled turns out.
_REPEATS: Final = 0
_ENDS: Final = 1
_UNDECIDED: Final = 2


@final
class Rewriter(Walker):
    def __init__(self, survey: Survey, effort: i64) -> None:
        super().__init__(survey, effort == LIGHT)
        self._largest_unrolled: i64 = _UNROLLING_BUDGET if effort == UTMOST else _LARGEST_UNROLLED
        self.wants_another_round = False
        self._last_unrolled: i64 = _UNROLLING_BUDGET
        """The value of `walked` at which unrolling stops."""
        for summary in survey.functions:
            if not summary.is_inlined:
                self._last_unrolled += _UNROLLING_FACTOR * summary.size

    def construct(self, source: Instruction) -> bool:
        if isinstance(source, If):
            return self._if(source)
        outer_break, outer_continue = self.break_to, self.continue_to
        if isinstance(source, Loop):
            goes_on = self._loop(source)
        else:
            assert isinstance(source, Switch)
            goes_on = self._switch(source)
        self.break_to, self.continue_to = outer_break, outer_continue
        return goes_on

    # If.

    def _if(self, source: If) -> bool:
        results = self.flow.slots_for(source.results)
        condition = value_of(source.first)
        if isinstance(condition, Constant):
            goes_on = self.block(source.then if condition.number else source.otherwise, results)
        else:
            goes_on = self._branch(source, condition, results)
        bind(source.results, results)
        return goes_on

    def _branch(self, source: If, condition: Value, results: list[Slot]) -> bool:
        """Where one side leaves, the other goes after the `If`, and so needs no phis."""
        emit, slots, flow = self.emit, self.slots, self.flow
        then, otherwise = source.then, source.otherwise
        if isinstance(condition, Instruction) and condition.op is ops.NOT:
            condition = condition.first
            then, otherwise = otherwise, then
        branch = If(ops.IF, condition, source.at)
        branch.literal = source.literal
        emit.add(branch)

        scope = slots.enter(branch.then)
        first = flow.edge([], scope, source.mark) if self.block(then, results) else None
        slots.leave(scope)
        if first is None:
            return self.block(otherwise, results)
        scope = slots.enter(branch.otherwise)
        second = flow.edge([], scope, source.mark) if self.block(otherwise, results) else None
        slots.leave(scope)
        if second is None:
            flow.splice(branch.then, first)
            branch.then = []
        elif self._can_flatten(branch) and can_select(first) and can_select(second):
            emit.block.pop()
            emit.block.extend(branch.then)
            emit.block.extend(branch.otherwise)
            merge_by_select(emit, slots, condition, [first, second])
        else:
            branch.results = merge(emit, slots, [first, second], branch.mark)
            if branch.results:
                branch.then.append(jump(ops.YIELD, first.args, emit.at))
                branch.otherwise.append(jump(ops.YIELD, second.args, emit.at))
        return True

    def _can_flatten(self, branch: If) -> bool:
        if self.only_resources or branch.literal & codes.SELECTION_DONT_FLATTEN:
            return False
        return can_speculate(branch.then) and can_speculate(branch.otherwise)

    # Switch.

    def _switch(self, source: Switch) -> bool:
        flow = self.flow
        results = flow.slots_for(source.results)
        entries = [flow.slots_for(case.phis) for case in source.cases]
        for position, case in enumerate(source.cases):
            self.assign(entries[position], case.args)
        entries.append(results)
        selector = value_of(source.first)
        if isinstance(selector, Constant):
            goes_on = self._chosen_cases(source, selector, entries)
        else:
            goes_on = self._all_cases(source, selector, entries)
        bind(source.results, results)
        return goes_on

    def _chosen_cases(self, source: Switch, selector: Constant, entries: list[list[Slot]]) -> bool:
        wrapper = self.break_to = self.flow.open_wrapper(entries[-1], source.mark)
        for position in range(_chosen(source.cases, selector), len(source.cases)):
            case = source.cases[position]
            bind(case.phis, entries[position])
            if not self.block(case.body, entries[position + 1]):
                return self.flow.close_wrapper(wrapper, False)
        return self.flow.close_wrapper(wrapper, True)

    def _all_cases(self, source: Switch, selector: Value, entries: list[list[Slot]]) -> bool:
        emit, slots, flow = self.emit, self.slots, self.flow
        switch = Switch(ops.SWITCH, selector, source.at)
        switch.literal = source.literal
        emit.add(switch)
        end = self.break_to = flow.open(emit.block, entries[-1], source.mark)
        falling: Edge | None = None
        for position, case in enumerate(source.cases):
            copy = Case(case.values, case.is_default)
            switch.cases.append(copy)
            scope = slots.enter(copy.body)
            if falling is not None:
                copy.phis = merge(emit, slots, [Edge(copy.args, []), falling], switch.mark)
                falling = None
            bind(case.phis, entries[position])
            if self.block(case.body, entries[position + 1]):
                if case is source.cases[-1]:
                    flow.jump(end)
                else:
                    falling = flow.edge(emit.jump(ops.YIELD, []), scope, 0)
            slots.leave(scope)
        switch.results = flow.close(end)
        return flow.go_on(end)

    # Loop.

    def _loop(self, source: Loop) -> bool:
        flow = self.flow
        facts = self.survey.loops[source.mark]
        results, carried = flow.slots_for(source.results), flow.slots_for(source.phis)
        self.assign(carried, source.rest)
        goes_on: bool | None = None
        if (source.literal & codes.LOOP_UNROLL and not self.only_resources) or _runs_once(source):
            consumes, self.consumes = self.consumes, False
            goes_on = self._unrolled(source, facts, results, carried)
            self.consumes = consumes
        if goes_on is None:
            goes_on = self._kept(source, facts, results, carried)
        bind(source.results, results)
        return goes_on

    def _kept(
        self, source: Loop, facts: LoopFacts, results: list[Slot], carried: list[Slot]
    ) -> bool:
        emit, slots, flow = self.emit, self.slots, self.flow
        loop = Loop(ops.LOOP, source.at)
        loop.literal, loop.hints = source.literal, source.hints
        loop.phis, loop.rest = [], []
        emit.add(loop)
        self.memory.forget()
        end = self.break_to = flow.open(loop.body, results, facts.end)
        changing: list[Slot] = []
        for slot in carried + self._written_in(facts):
            if slot.value.mark < loop.mark:
                phi = emit.phi(slot.value.type)
                loop.phis.append(phi)
                loop.rest.append(slot.value)
                changing.append(slot)
                slots.write(slot, phi)
        bind(source.phis, carried)

        arrivals = flow.slots_for(source.continuing_phis)
        scope = slots.enter(loop.body)
        latch = self.continue_to = Target(
            ops.CONTINUE, scope, arrivals, flow.frame, facts.continuing
        )
        repeats = self.block(source.body, NO_SLOTS)
        if latch.edges:
            if repeats:
                flow.jump(latch)
            slots.leave(scope)
            emit.block = loop.continuing
            loop.continuing_phis = merge(emit, slots, latch.edges, scope.start)
            repeats = True
        emit.block = loop.continuing
        if repeats:
            bind(source.continuing_phis, arrivals)
            repeats = self.block(source.continuing, NO_SLOTS)
        if repeats:
            self._repeat(loop, self._condition_to_repeat(source, carried, end), changing, end)
        else:
            loop.continuing.clear()
            self._drop_steady_phis(loop, list(loop.phis))
        loop.results = flow.close(end)
        return flow.go_on(end)

    def _condition_to_repeat(self, source: Loop, carried: list[Slot], end: Target) -> Value:
        """Hand over the arguments of the jump that ends `continuing`."""
        last = source.continuing[-1] if source.continuing else source
        if last.op is ops.REPEAT_IF:
            self.assign(carried, last.rest, 1)
            self.assign(end.slots, last.rest, 1 + len(carried))
            return value_of(last.rest[0])
        self.assign(carried, last.rest)
        return Constant(BOOL, 1)

    def _repeat(self, loop: Loop, condition: Value, changing: list[Slot], end: Target) -> None:
        args = self._drop_steady_phis(loop, [resolved(slot.value) for slot in changing])
        if isinstance(condition, Constant) and condition.number:
            self.emit.jump(ops.REPEAT, args)
        else:
            self.flow.arrive(end, self.emit.jump(ops.REPEAT_IF, [condition, *args]))

    def _drop_steady_phis(self, loop: Loop, next_values: list[Value]) -> list[Value]:
        """Replace each phi that a pass leaves as it was. Gives the next values of the others."""
        phis, first_values = loop.phis, loop.rest
        loop.phis, loop.rest = [], []
        remaining: list[Value] = []
        for position, phi in enumerate(phis):
            first = first_values[position]
            if next_values[position] is phi:
                phi.replacement = first
                if isinstance(first, Constant) or holds_resources(phi.type):
                    self.wants_another_round = True
            else:
                loop.phis.append(phi)
                loop.rest.append(first)
                remaining.append(next_values[position])
        return remaining

    def _written_in(self, loop: LoopFacts) -> list[Slot]:
        """The slots that a loop may change and did not declare. One may come more than once."""
        summary = self.summary
        written: list[Slot] = []
        for index in range(loop.first_write, loop.writes_end):
            pointer = summary.writes[index]
            root = root_of(pointer)
            if not (isinstance(root, Local) and self.survey.facts(root).is_declared_in(loop)):
                _add_leaves(_slot_around(pointer), written)
        callees = [summary.calls[index].callee for index in range(loop.first_call, loop.calls_end)]
        seen: set[Summary] = set()
        for callee in callees:
            if callee.is_inlined and callee not in seen:
                seen.add(callee)
                callees.extend([site.callee for site in callee.calls])
                for pointer in callee.writes:
                    if isinstance(root_of(pointer), Global):
                        _add_leaves(_slot_around(pointer), written)
        return written

    # Unrolling.

    def _unrolled(
        self, source: Loop, facts: LoopFacts, results: list[Slot], carried: list[Slot]
    ) -> bool | None:
        """Walk pass after pass while the test is constant. If it is not, take it all back."""
        end = self.flow.open_wrapper(results, facts.end)
        outcome: i64 = _REPEATS
        last = min(self.walked + self._largest_unrolled, self._last_unrolled)
        while outcome == _REPEATS and (self.walked <= last or _runs_once(source)):
            bind(source.phis, carried)
            self.break_to = end
            outcome = self._one_pass(source, facts, carried, end)
            self.walked += 1
        if outcome == _ENDS:
            return self.flow.close_wrapper(end, False)
        self.flow.abandon(end)
        return None

    def _one_pass(self, source: Loop, facts: LoopFacts, carried: list[Slot], end: Target) -> i64:
        flow = self.flow
        body = source.body
        has_test = facts.test != NO_TEST and not _runs_once(source)
        if has_test:
            if not self.block(body[: facts.test], NO_SLOTS):
                return _ENDS
            if not isinstance(value_of(body[facts.test].first), Constant):
                return _UNDECIDED
            body = body[facts.test :]
        arrivals = flow.slots_for(source.continuing_phis)
        if facts.has_continue:
            latch = self.continue_to = flow.open_wrapper(arrivals, facts.continuing)
            goes_on = flow.close_wrapper(latch, self.block(body, NO_SLOTS))
        else:
            goes_on = self.block(body, NO_SLOTS)
        bind(source.continuing_phis, arrivals)
        if not goes_on or not self.block(source.continuing, NO_SLOTS):
            return _ENDS
        condition = self._condition_to_repeat(source, carried, end)
        if not has_test and not isinstance(condition, Constant):
            return _UNDECIDED
        stops = simplified(self.emit, draft(ops.NOT, BOOL, condition))
        return _REPEATS if flow.jump_if(stops, end) else _ENDS


def _chosen(cases: list[Case], selector: Constant) -> i64:
    mask = (1 << int(selector.type.width)) - 1
    default: i64 = 0
    for position, case in enumerate(cases):
        for number in case.values:
            if (number ^ selector.integer) & mask == 0:
                return position
        if case.is_default:
            default = position
    return default


def _runs_once(loop: Loop) -> bool:
    """Whether it is a `do { } while (false)`."""
    if not loop.continuing or loop.continuing[-1].op is not ops.REPEAT_IF:
        return False
    condition = loop.continuing[-1].rest[0]
    return isinstance(condition, Constant) and not condition.number


def _slot_around(pointer: Value) -> Value:
    """The smallest slot that holds all that a pointer of the source may point at, if one does."""
    return _narrowed(pointer)[0]


def _narrowed(pointer: Value) -> tuple[Value, bool]:
    """`_slot_around`, and whether the pointer points at all of that slot."""
    if not isinstance(pointer, Instruction):
        slot = value_of(pointer)
        is_exact = not isinstance(slot, Part)
        while isinstance(slot, Part):
            slot = slot.whole
        return slot, is_exact
    if pointer.op is not ops.ACCESS:
        return pointer, False
    slot, is_exact = _narrowed(pointer.first)
    for position in range(i64(1), pointer.arity):
        index = pointer.arg(position)
        if not (is_exact and isinstance(slot, Slot) and isinstance(index, Constant)):
            return slot, False
        if not 0 <= index.integer < len(slot.parts):
            return slot, False
        slot = slot.parts[index.integer]
    return slot, is_exact


def _add_leaves(slot: Value, leaves: list[Slot]) -> None:
    if isinstance(slot, Slot):
        if not slot.parts:
            leaves.append(slot)
        for part in slot.parts:
            _add_leaves(part, leaves)
