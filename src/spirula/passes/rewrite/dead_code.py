"""Removes all that no effect depends on: instructions, phis, variables and whole constructs.

Nothing is live until an effect needs it, so a cycle that only feeds itself, such as the counter
of a loop that does nothing, goes too. The function must be fresh from the rewriter.

One backward walk meets each value after its uses. Only inside a construct can a value turn out to
be needed after the walk has passed it.
"""

from __future__ import annotations

from typing import Final, final

from mypy_extensions import i64

from spirula.ir import codes, ops
from spirula.ir.annotations import VOLATILE
from spirula.ir.builder import storage_of
from spirula.ir.traversal import STRETCH, prefetch
from spirula.ir.types import VOID
from spirula.ir.values import (
    ABSENT,
    AT_RUN_TIME,
    NO_VALUES,
    Block,
    Function,
    If,
    Instruction,
    Local,
    Loop,
    Phi,
    Switch,
    Value,
)
from spirula.passes.rewrite.memory import qualifiers_of
from spirula.passes.rewrite.merging import resolved

# Marks, above all the rewriter's serial numbers.
_PASSED: Final = 1 << 29
"""Not needed so far. A phi adds its position in its junction."""
_LIVE: Final = 1 << 30

# What a block holds.
_EFFECT: Final = 1 << 0
_BREAK: Final = 1 << 1
_CONTINUE: Final = 1 << 2

_REMOVED: Final = Value(VOID)


def remove_dead_code(function: Function) -> None:
    liveness, exits = _Liveness(), _Exits()
    body = function.body
    kept: Block = []
    while body:
        if len(body) % STRETCH == 0:
            prefetch(body, len(body) - STRETCH)
        instruction = body.pop()
        liveness.visit(instruction, NO_VALUES, exits)
        if instruction.op.form == ops.CONTROL:
            liveness.remove_dead_phis()
        if _sweep(instruction):
            kept.append(instruction)
    kept.reverse()
    function.body = kept
    function.locals = [variable for variable in function.locals if variable.mark == _LIVE]


@final
class _Junction:
    """Phis, with the arguments that each way to them supplies."""

    def __init__(self, construct: Instruction, phis: list[Phi]) -> None:
        self.construct = construct
        self.phis = phis
        self.arrivals: list[list[Value]] = []
        self.starts: list[int] = []
        """Where in each arrival the arguments for these phis start."""

    def add(self, args: list[Value], start: i64 = 0) -> None:
        self.arrivals.append(args)
        self.starts.append(start)

    def remove_dead_phis(self) -> None:
        """Their arguments are only struck out, since `REPEAT_IF` serves two junctions."""
        live = [phi for phi in self.phis if phi.mark == _LIVE]
        if len(live) == len(self.phis):
            return
        for position, phi in enumerate(self.phis):
            if phi.mark != _LIVE:
                for way, args in enumerate(self.arrivals):
                    args[self.starts[way] + position] = _REMOVED
        self.phis[:] = live


@final
class _Exits:
    """Where each kind of jump leads, if there are phis there."""

    def __init__(self) -> None:
        self.on_yield: _Junction | None = None
        self.on_break: _Junction | None = None
        self.on_continue: _Junction | None = None
        self.on_repeat: _Junction | None = None


@final
class _Liveness:
    def __init__(self) -> None:
        self._open: list[_Junction] = []
        self._closed: list[_Junction] = []
        self._late: list[Value] = []
        """Needed after they were passed."""
        self._owners: dict[Value, _Junction] = {}
        self._needs: dict[Value, list[Value]] = {}
        """Of each construct: its conditions, and the constructs in it that hold its exits."""

    def visit(self, instruction: Instruction, needs: list[Value], exits: _Exits) -> i64:
        """Make live what it depends on, if it is live or has an effect. Gives what it holds."""
        op = instruction.op
        if op.form != ops.CONTROL or op is ops.CALL or op is ops.RETURN:
            has_effect = (
                op.effects & ops.WRITES != 0 or op is ops.RETURN or _is_volatile(instruction)
            )
            if has_effect or instruction.mark == _LIVE:
                self._keep_with_arguments(instruction)
            else:
                instruction.mark = _PASSED
            return _EFFECT if has_effect else 0
        if op.effects & ops.TERMINATES:
            return _record_jump(instruction, needs, exits)
        outer_junctions = len(self._open)
        holds = self._construct(instruction, exits)
        while len(self._open) > outer_junctions:
            self._close(self._open.pop())
        instruction.mark = _PASSED
        if holds & _EFFECT:
            self._late.append(instruction)
        if holds & (_BREAK | _CONTINUE):
            needs.append(instruction)
        self._catch_up()
        return holds

    def remove_dead_phis(self) -> None:
        """After an outermost construct, in which nothing more can become live."""
        while self._closed:
            self._closed.pop().remove_dead_phis()
        self._owners.clear()
        self._needs.clear()

    def _block(self, block: Block, needs: list[Value], exits: _Exits) -> i64:
        holds: i64 = 0
        for instruction in reversed(block):
            holds |= self.visit(instruction, needs, exits)
        return holds

    def _construct(self, construct: Instruction, exits: _Exits) -> i64:
        needs = self._needs[construct] = [construct.first]
        if isinstance(construct, Loop):
            return self._loop(construct, needs)
        on_yield, on_break = exits.on_yield, exits.on_break
        holds: i64 = 0
        if isinstance(construct, If):
            exits.on_yield = self._junction(construct, construct.results)
            holds = self._block(construct.then, needs, exits)
            holds |= self._block(construct.otherwise, needs, exits)
        elif isinstance(construct, Switch):
            exits.on_break = self._junction(construct, construct.results)
            exits.on_yield = None
            for case in reversed(construct.cases):
                holds |= self._block(case.body, needs, exits) & ~_BREAK
                exits.on_yield = entry = self._junction(construct, case.phis)
                if entry is not None:
                    entry.add(case.args)
        exits.on_yield, exits.on_break = on_yield, on_break
        return holds

    def _loop(self, loop: Loop, needs: list[Value]) -> i64:
        exits = _Exits()
        exits.on_break = self._junction(loop, loop.results)
        exits.on_continue = self._junction(loop, loop.continuing_phis)
        exits.on_repeat = header = self._junction(loop, loop.phis)
        if header is not None:
            header.add(loop.rest)
        holds = self._block(loop.continuing, needs, exits) | self._block(loop.body, needs, exits)
        never_ends = not holds & _BREAK
        return _EFFECT if never_ends else holds & _EFFECT

    def _junction(self, construct: Instruction, phis: list[Phi]) -> _Junction | None:
        if not phis:
            return None
        junction = _Junction(construct, phis)
        self._open.append(junction)
        return junction

    def _close(self, junction: _Junction) -> None:
        """All the ways to it are known."""
        self._closed.append(junction)
        for position, phi in enumerate(junction.phis):
            if phi.mark == _LIVE:
                self._late.append(phi)
            phi.mark = _PASSED + position
            self._owners[phi] = junction

    def _catch_up(self) -> None:
        while self._late:
            value = self._late.pop()
            mark, value.mark = value.mark, _LIVE
            if mark == _LIVE:
                continue
            if not isinstance(value, Instruction):
                junction = self._owners[value]
                self._keep(junction.construct)
                for way, args in enumerate(junction.arrivals):
                    self._keep(resolved(args[junction.starts[way] + mark - _PASSED]))
            elif value.op.form == ops.CONTROL and value in self._needs:
                for need in self._needs[value]:
                    self._keep(resolved(need))
            else:
                self._keep_with_arguments(value)

    def _keep_with_arguments(self, instruction: Instruction) -> None:
        instruction.mark = _LIVE
        if instruction.first.replacement is not None:
            instruction.first = resolved(instruction.first)
        self._keep(instruction.first)
        if instruction.second is not ABSENT:
            instruction.second = resolved(instruction.second)
            instruction.third = resolved(instruction.third)
            self._keep(instruction.second)
            self._keep(instruction.third)
        if instruction.rest:
            _settle(instruction.rest)
            for arg in instruction.rest:
                self._keep(arg)

    def _keep(self, value: Value) -> None:
        if value.mark == _LIVE or value.known != AT_RUN_TIME:
            return
        if value.mark >= _PASSED:
            self._late.append(value)
        elif _belongs_to_function(value):
            value.mark = _LIVE


def _belongs_to_function(value: Value) -> bool:
    """Not written in place: mypyc sets an attribute of a union by name."""
    return isinstance(value, (Instruction, Phi, Local))


def _is_volatile(instruction: Instruction) -> bool:
    if instruction.op is not ops.LOAD:
        return False
    pointer = instruction.first
    storage = storage_of(pointer)
    if storage != codes.STORAGE_STORAGE_BUFFER and storage != codes.STORAGE_PHYSICAL_STORAGE_BUFFER:
        return False
    return qualifiers_of(pointer) & VOLATILE != 0


def _record_jump(jump: Instruction, needs: list[Value], exits: _Exits) -> i64:
    op, args = jump.op, jump.rest
    if op is ops.REPEAT_IF:
        needs.append(args[0])
        if exits.on_repeat is not None:
            exits.on_repeat.add(args, 1)
        if exits.on_break is not None:
            exits.on_break.add(args, len(args) - len(exits.on_break.phis))
        return _BREAK
    if op is ops.YIELD or op is ops.REPEAT:
        junction = exits.on_yield if op is ops.YIELD else exits.on_repeat
    else:
        junction = exits.on_break if op is ops.BREAK else exits.on_continue
    if junction is not None:
        junction.add(args)
    return _BREAK if op is ops.BREAK else _CONTINUE if op is ops.CONTINUE else 0


def _sweep(instruction: Instruction) -> bool:
    """Remove what is dead inside it, and say whether it stays."""
    op = instruction.op
    if instruction.mark != _LIVE and not op.effects & ops.TERMINATES:
        return False
    if op.form != ops.CONTROL:
        return True
    instruction.first = resolved(instruction.first)
    _settle(instruction.rest)
    if isinstance(instruction, If):
        _sweep_block(instruction.then)
        _sweep_block(instruction.otherwise)
    elif isinstance(instruction, Loop):
        _sweep_block(instruction.body)
        _sweep_block(instruction.continuing)
    elif isinstance(instruction, Switch):
        for case in instruction.cases:
            _settle(case.args)
            _sweep_block(case.body)
    return op is not ops.YIELD or len(instruction.rest) > 0


def _sweep_block(block: Block) -> None:
    kept: i64 = 0
    for instruction in block:
        if _sweep(instruction):
            block[kept] = instruction
            kept += 1
    if kept < len(block):
        del block[kept:]


def _settle(args: list[Value]) -> None:
    """Drop the arguments that were struck out, and put in what replaces others."""
    for arg in args:
        if arg is _REMOVED or arg.replacement is not None:
            args[:] = [resolved(each) for each in args if each is not _REMOVED]
            return
