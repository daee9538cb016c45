"""Writes the structured tree as SPIR-V's blocks, merges, branches and phis."""

from __future__ import annotations

from typing import Final

from mypy_extensions import i64

from spirula.ir import codes, ops
from spirula.ir.annotations import NON_UNIFORM, RELAXED
from spirula.ir.types import VOID
from spirula.ir.values import (
    NO_VALUES,
    Block,
    Call,
    If,
    Instruction,
    Loop,
    Phi,
    Switch,
    Undefined,
    Value,
)
from spirula.source import limits
from spirula.spirv.writer.emitter import Emitter, Join
from spirula.spirv.writer.words import begin, patch, put, write, write1, write2, write3

_WORD: Final = 0xFFFF_FFFF


def write_control(w: Emitter, instruction: Instruction) -> None:
    op = instruction.op
    args = instruction.rest
    if isinstance(instruction, Call):
        type_id = w.declared.logical(instruction.type)
        w.start_typed(instruction, codes.OP_FUNCTION_CALL, type_id, len(args) + 1)
        put(w.code, w.function_id(instruction.function))
        w.put_operands(args)
    elif not op.effects & ops.TERMINATES:
        _construct(w, instruction)
    elif op is ops.RETURN:
        write_return(w, args)
    elif op is ops.YIELD:
        _jump(w, w.yield_to, args)
    elif op is ops.BREAK:
        _jump(w, w.break_to, args)
    elif op is ops.CONTINUE:
        _jump(w, w.continue_to, args)
    elif op is ops.REPEAT:
        _jump(w, w.repeat_to, args)
    else:
        again, leave = w.repeat_to, w.break_to
        assert again is not None
        assert leave is not None
        _arrive(w, again, args[1 : 1 + len(again.phis)])
        _arrive(w, leave, args[1 + len(again.phis) :])
        write3(w.code, codes.OP_BRANCH_CONDITIONAL, w.operand(args[0]), again.label, leave.label)
        w.label = 0


def write_return(w: Emitter, args: list[Value]) -> None:
    """A function that ends with no value for its result gives an undefined one."""
    result = w.function.result
    if result is VOID:
        begin(w.code, codes.OP_RETURN, 0)
    else:
        value = w.operand(args[0]) if args else w.declared.undefined(result)
        write1(w.code, codes.OP_RETURN_VALUE, value)
    w.label = 0


def _construct(w: Emitter, instruction: Instruction) -> None:
    w.depth += 1
    w.out.check_count(w.depth, limits.NESTED_CONSTRUCTS, "levels of nested control flow")
    if isinstance(instruction, If):
        _if(w, instruction)
    elif isinstance(instruction, Loop):
        _loop(w, instruction)
    elif isinstance(instruction, Switch):
        _switch(w, instruction)
    w.depth -= 1


def _arrive(w: Emitter, join: Join, args: list[Value]) -> None:
    join.is_reached = True
    if join.phis:
        if join.arrivals is None:
            join.arrivals = []
        arrival: list[int] = []
        for position, arg in enumerate(args):
            arrival.append(w.operand(arg))
            join.phis[position].flags |= arg.flags & NON_UNIFORM
        arrival.append(w.label)
        join.arrivals.append(arrival)


def _jump(w: Emitter, join: Join | None, args: list[Value]) -> None:
    assert join is not None
    _arrive(w, join, args)
    write1(w.code, codes.OP_BRANCH, join.label)
    w.label = 0


def _enter(w: Emitter, join: Join) -> None:
    """Go on at a join. One that nothing reaches ends at once, and so the rest is not written."""
    w.open_block(join.label)
    if not join.is_reached:
        for phi in join.phis:
            w.alias(phi, Undefined(phi.type))
        # Every path through a continue construct must lead on to its end, even one never taken.
        if w.open_continuings == 0:
            begin(w.code, codes.OP_UNREACHABLE, 0)
            w.label = 0
    elif join.arrivals is not None:
        w.out.check_count(
            len(join.arrivals), limits.INSTRUCTION_WORDS // 2 - 2, "ways to one place"
        )
        for position, phi in enumerate(join.phis):
            _start_phi(w, phi, len(join.arrivals))
            for arrival in join.arrivals:
                put(w.code, arrival[position])
                put(w.code, arrival[-1])


def _start_phi(w: Emitter, phi: Phi, ways: i64) -> None:
    w.start_typed(phi, codes.OP_PHI, w.declared.logical(phi.type), 2 * ways)
    w.out.require_arithmetic(phi.type)
    if phi.flags & RELAXED:
        w.out.decorate(i64(phi.id), codes.DECORATION_RELAXED_PRECISION)


def _run(w: Emitter, block: Block, end: Join) -> None:
    w.block(block)
    if w.label != 0:
        _jump(w, end, [Undefined(phi.type) for phi in end.phis] if end.phis else NO_VALUES)


def _if(w: Emitter, branch: If) -> None:
    if _conditional_exit(w, branch):
        return
    out = w.out
    condition = w.operand(branch.first)
    merge = Join(out.new_id(), branch.results)
    # An arm with no code is a branch straight to the merge. Only one of the two may be.
    otherwise = _target(w, branch.otherwise, merge)
    then = out.new_id() if otherwise == merge.label else _target(w, branch.then, merge)
    write2(w.code, codes.OP_SELECTION_MERGE, merge.label, branch.literal)
    write3(w.code, codes.OP_BRANCH_CONDITIONAL, condition, then, otherwise)
    outer = w.yield_to
    w.yield_to = merge
    if then != merge.label:
        w.open_block(then)
        _run(w, branch.then, merge)
    if otherwise != merge.label:
        w.open_block(otherwise)
        _run(w, branch.otherwise, merge)
    w.yield_to = outer
    _enter(w, merge)


def _target(w: Emitter, arm: Block, merge: Join) -> i64:
    if arm and arm[0].op is not ops.YIELD:
        return w.out.new_id()
    _arrive(w, merge, arm[0].rest if arm else NO_VALUES)
    return merge.label


def _conditional_exit(w: Emitter, branch: If) -> bool:
    """An `If` that only leaves the loop needs no merge. That is the shape that drivers unroll."""
    taken = branch.then or branch.otherwise
    leave = w.break_to
    if not taken or taken[0].op is not ops.BREAK or (branch.then and branch.otherwise):
        return False
    if leave is None or not w.breaks_loop or branch.literal or branch.results:
        return False
    _arrive(w, leave, taken[0].rest)
    stay = w.out.new_id()
    first, second = (leave.label, stay) if branch.then else (stay, leave.label)
    write3(w.code, codes.OP_BRANCH_CONDITIONAL, w.operand(branch.first), first, second)
    w.open_block(stay)
    return True


def _loop(w: Emitter, loop: Loop) -> None:
    out = w.out
    code = w.code
    header = Join(out.new_id(), loop.phis)
    body = out.new_id()
    continuing = Join(out.new_id(), loop.continuing_phis)
    merge = Join(out.new_id(), loop.results)
    before = w.label
    write1(code, codes.OP_BRANCH, header.label)
    w.open_block(header.label)
    holes: list[int] = []
    for position, phi in enumerate(loop.phis):
        phi.flags |= loop.rest[position].flags & NON_UNIFORM
        _start_phi(w, phi, 2)
        put(code, w.operand(loop.rest[position]))
        put(code, before)
        holes.append(len(code))
        put(code, 0)
        put(code, 0)
    hints = loop.hints or []
    write(code, codes.OP_LOOP_MERGE, [merge.label, continuing.label, loop.literal, *hints])
    write1(code, codes.OP_BRANCH, body)

    outer = (w.break_to, w.continue_to, w.repeat_to, w.breaks_loop)
    w.break_to, w.continue_to, w.repeat_to, w.breaks_loop = merge, continuing, header, True
    w.open_block(body)
    _run(w, loop.body, continuing)
    if continuing.is_reached:
        _enter(w, continuing)
        w.open_continuings += 1
        _run(w, loop.continuing, header)
        w.open_continuings -= 1
    else:
        w.open_block(continuing.label)
        _run(w, [], header)
    w.break_to, w.continue_to, w.repeat_to, w.breaks_loop = outer

    if header.arrivals is not None:
        back = header.arrivals[0]
        for position, hole in enumerate(holes):
            patch(code, hole, back[position])
            patch(code, hole + 4, back[-1])
    _enter(w, merge)


def _switch(w: Emitter, switch: Switch) -> None:
    out = w.out
    selector = switch.first
    merge = Join(out.new_id(), switch.results)
    joins: list[Join] = []
    operands: list[int] = [w.operand(selector), 0]
    labels: i64 = 0
    for case in switch.cases:
        join = Join(out.new_id(), case.phis)
        joins.append(join)
        _arrive(w, join, case.args)
        if case.is_default:
            operands[1] = join.label
        for value in case.values:
            labels += 1
            operands.append(value & _WORD)
            if selector.type.width == 64:
                operands.append(value >> 32 & _WORD)
            operands.append(join.label)
    out.check_count(labels, limits.SWITCH_CASES, "cases in a switch")
    write2(w.code, codes.OP_SELECTION_MERGE, merge.label, switch.literal)
    write(w.code, codes.OP_SWITCH, operands)

    outer = (w.break_to, w.yield_to, w.breaks_loop)
    joins.append(merge)
    w.break_to, w.breaks_loop = merge, False
    for position, case in enumerate(switch.cases):
        w.yield_to = joins[position + 1]
        _enter(w, joins[position])
        _run(w, case.body, joins[position + 1])
    w.break_to, w.yield_to, w.breaks_loop = outer
    _enter(w, merge)
