"""Removes all that no effect depends on: instructions, phis, variables and whole constructs.

Nothing is live until an effect needs it, so a cycle that only feeds itself, such as the counter
of a loop that does nothing, goes too. The function must be fresh from the rewriter.
"""

from __future__ import annotations

from typing import Final, final

from mypy_extensions import i64

from spirula.ir import codes, ops
from spirula.ir.annotations import VOLATILE
from spirula.ir.builder import storage_of
from spirula.ir.types import VOID
from spirula.ir.values import (
    AT_RUN_TIME,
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

_LIVE: Final = 1 << 62

# What a block holds.
_EFFECT: Final = 1 << 0
_BREAK: Final = 1 << 1
_CONTINUE: Final = 1 << 2

_REMOVED: Final = Value(VOID)


def remove_dead_code(function: Function) -> None:
    liveness = _Liveness()
    liveness.scan(function.body, [], _Exits())
    liveness.spread()
    for junction in liveness.junctions:
        junction.remove_dead_phis()
    _sweep(function.body)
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
        self.junctions: list[_Junction] = []
        self._pending: list[Value] = []
        self._owners: dict[Value, _Junction] = {}
        """Of each phi, whose `mark` is its position there until it is live."""
        self._needs: dict[Value, list[Value]] = {}
        """Of each construct: its conditions, and the constructs in it that hold its exits."""

    def scan(self, block: Block, needs: list[Value], exits: _Exits) -> i64:
        """Make the effects live, and record what the phis and constructs depend on."""
        holds: i64 = 0
        for instruction in block:
            op = instruction.op
            if op.form != ops.CONTROL or op is ops.CALL or op is ops.RETURN:
                if op.effects & ops.WRITES or op is ops.RETURN or _is_volatile_load(instruction):
                    self._keep(instruction)
                    holds |= _EFFECT
            elif op.effects & ops.TERMINATES:
                holds |= _record_jump(instruction, needs, exits)
            else:
                inner = self._construct(instruction, exits)
                if inner & _EFFECT:
                    self._keep(instruction)
                if inner & (_BREAK | _CONTINUE):
                    needs.append(instruction)
                holds |= inner
        return holds

    def _construct(self, construct: Instruction, exits: _Exits) -> i64:
        needs = self._needs[construct] = [construct.first]
        if isinstance(construct, Loop):
            return self._loop(construct, needs)
        on_yield, on_break = exits.on_yield, exits.on_break
        holds: i64 = 0
        if isinstance(construct, If):
            exits.on_yield = self._junction(construct, construct.results)
            holds = self.scan(construct.then, needs, exits)
            holds |= self.scan(construct.otherwise, needs, exits)
        elif isinstance(construct, Switch):
            exits.on_break = self._junction(construct, construct.results)
            exits.on_yield = None
            for case in reversed(construct.cases):
                holds |= self.scan(case.body, needs, exits) & ~_BREAK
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
        holds = self.scan(loop.body, needs, exits) | self.scan(loop.continuing, needs, exits)
        never_ends = not holds & _BREAK
        return _EFFECT if never_ends else holds & _EFFECT

    def _junction(self, construct: Instruction, phis: list[Phi]) -> _Junction | None:
        if not phis:
            return None
        junction = _Junction(construct, phis)
        self.junctions.append(junction)
        for position, phi in enumerate(phis):
            phi.mark = position
            self._owners[phi] = junction
        return junction

    def spread(self) -> None:
        pending = self._pending
        while pending:
            value = pending.pop()
            if isinstance(value, Instruction):
                if value.op.form == ops.CONTROL and value in self._needs:
                    for need in self._needs[value]:
                        self._keep(resolved(need))
                else:
                    self._keep(resolved(value.first))
                    self._keep(resolved(value.second))
                    self._keep(resolved(value.third))
                    for arg in value.rest:
                        self._keep(resolved(arg))
            elif value.mark != _LIVE:
                position = value.mark
                value.mark = _LIVE
                junction = self._owners[value]
                self._keep(junction.construct)
                for way, args in enumerate(junction.arrivals):
                    self._keep(resolved(args[junction.starts[way] + position]))

    def _keep(self, value: Value) -> None:
        if value.mark == _LIVE or value.known != AT_RUN_TIME:
            return
        if isinstance(value, Instruction):
            value.mark = _LIVE
            self._pending.append(value)
        elif isinstance(value, Phi):
            self._pending.append(value)
        elif isinstance(value, Local):
            value.mark = _LIVE


def _is_volatile_load(instruction: Instruction) -> bool:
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


def _sweep(block: Block) -> None:
    kept: i64 = 0
    for instruction in block:
        op = instruction.op
        if instruction.mark != _LIVE and not op.effects & ops.TERMINATES:
            continue
        instruction.first = resolved(instruction.first)
        instruction.second = resolved(instruction.second)
        instruction.third = resolved(instruction.third)
        _settle(instruction.rest)
        if op is ops.YIELD and not instruction.rest:
            continue
        block[kept] = instruction
        kept += 1
        if op.form != ops.CONTROL:
            continue
        if isinstance(instruction, If):
            _sweep(instruction.then)
            _sweep(instruction.otherwise)
        elif isinstance(instruction, Loop):
            _sweep(instruction.body)
            _sweep(instruction.continuing)
        elif isinstance(instruction, Switch):
            for case in instruction.cases:
                _settle(case.args)
                _sweep(case.body)
    if kept < len(block):
        del block[kept:]


def _settle(args: list[Value]) -> None:
    """Drop the arguments that were struck out, and put in what replaces others."""
    for arg in args:
        if arg is _REMOVED or arg.replacement is not None:
            args[:] = [resolved(each) for each in args if each is not _REMOVED]
            return
