"""Checks that a module keeps the IR's rules. It finds our own mistakes, so only tests run it.

A value is visible from its definition to the end of its block, and leaves that block only as the
argument of a jump. A loop's `continuing` also sees what its body defines outside any construct.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Final, final

from spirula.ir import ops
from spirula.ir.module import Module
from spirula.ir.ops import Op
from spirula.ir.printer import print_function
from spirula.ir.traversal import Reach, is_terminated
from spirula.ir.types import (
    ATOMIC,
    BOOL,
    BOOLEAN,
    HAS_ABSTRACT,
    HAS_OPAQUE,
    HAS_POINTER,
    HAS_POISON,
    MATRIX,
    POINTER,
    REFERENCE,
    SCALAR,
    STRUCT,
    VECTOR,
    VOID,
    Type,
    is_integer,
)
from spirula.ir.values import (
    AT_RUN_TIME,
    NO_PHIS,
    Block,
    Call,
    Constant,
    Function,
    If,
    Instruction,
    Loop,
    Phi,
    Switch,
    Text,
    Undefined,
    Value,
)


def verify(module: Module, stage: str = "") -> None:
    """Raises AssertionError. `stage` says what has just made or changed the module."""
    assert not NO_PHIS, "something was appended to NO_PHIS"
    visible: set[Value] = set(module.globals)
    for function in Reach([entry.function for entry in module.entry_points]).functions:
        try:
            _Verifier(function, visible).check_function()
        except _FaultError as fault:
            where = f" after {stage}" if stage else ""
            raise AssertionError(f"faulty IR{where}: {fault}\n{print_function(function)}") from None


class _FaultError(Exception):
    pass


def _require(condition: bool, text: str) -> None:
    if not condition:
        raise _FaultError(text)


@final
class _Exits:
    """The phis that each kind of jump supplies, or `None` where that jump may not stand."""

    def __init__(
        self,
        on_yield: list[Phi] | None = None,
        on_break: list[Phi] | None = None,
        on_continue: list[Phi] | None = None,
        repeats: Loop | None = None,
    ) -> None:
        self.on_yield = on_yield
        self.on_break = on_break
        self.on_continue = on_continue
        self.repeats = repeats


@final
class _Verifier:
    def __init__(self, function: Function, visible: set[Value]) -> None:
        self._function = function
        self._visible = visible
        self._defined: list[Value] = []
        self._ever_defined: set[Value] = set()

    def check_function(self) -> None:
        for parameter in self._function.parameters:
            self._define(parameter)
        for variable in self._function.locals:
            self._define(variable)
        self._block(self._function.body, _Exits(), NO_PHIS)
        self._forget(0)

    def _define(self, value: Value) -> None:
        _require(value not in self._ever_defined, "a value is defined twice")
        self._ever_defined.add(value)
        self._visible.add(value)
        self._defined.append(value)

    def _define_phis(self, phis: list[Phi]) -> None:
        for phi in phis:
            self._define(phi)

    def _forget(self, count: int) -> None:
        while len(self._defined) > count:
            self._visible.remove(self._defined.pop())

    def _check_visible(self, args: list[Value], user: str) -> None:
        for position, arg in enumerate(args):
            is_free = arg.known != AT_RUN_TIME or isinstance(arg, Undefined | Text)
            if not (is_free or arg in self._visible) or arg.type.traits & _UNWRITABLE:
                what = f"{type(arg).__name__} of {arg.type!r}"
                raise _FaultError(f"argument {position} of {user}, a {what}, cannot be used there")

    def _scoped(self, block: Block, exits: _Exits, usual_exit: list[Phi]) -> None:
        outer = len(self._defined)
        self._block(block, exits, usual_exit)
        self._forget(outer)

    def _block(self, block: Block, exits: _Exits, usual_exit: list[Phi]) -> None:
        for instruction in block:
            op = instruction.op
            self._check_visible(instruction.args, op.name)
            if op.effects & ops.TERMINATES:
                _require(instruction is block[-1], f"{op.name} is not last in its block")
                self._terminator(instruction, exits)
            elif isinstance(instruction, If):
                self._if(instruction, exits)
            elif isinstance(instruction, Loop):
                self._loop(instruction)
            elif isinstance(instruction, Switch):
                self._switch(instruction, exits)
            elif not _is_well_typed(instruction):
                types = [arg.type for arg in instruction.args]
                raise _FaultError(f"{op.name} cannot make {instruction.type!r} of {types}")
            self._define(instruction)
        _require(is_terminated(block) or not usual_exit, "a block ends without the phis' values")

    def _terminator(self, jump: Instruction, exits: _Exits) -> None:
        op, args, loop = jump.op, jump.args, exits.repeats
        if op is ops.RETURN:
            result = self._function.result
            _require(_all_fit(args, [] if result is VOID else [result]), "return has a wrong type")
        elif op is ops.YIELD:
            _supplies(args, exits.on_yield, op.name)
        elif op is ops.BREAK:
            _supplies(args, exits.on_break, op.name)
        elif op is ops.CONTINUE:
            _supplies(args, exits.on_continue, op.name)
        elif op is ops.REPEAT:
            _supplies(args, None if loop is None else loop.phis, op.name)
        elif op is ops.REPEAT_IF:
            _supplies(
                args, None if loop is None else [Phi(BOOL), *loop.phis, *loop.results], op.name
            )

    def _if(self, branch: If, exits: _Exits) -> None:
        _require(branch.first.type is BOOL, "the condition of an if is not a bool")
        inner = _Exits(branch.results, exits.on_break, exits.on_continue)
        self._scoped(branch.then, inner, branch.results)
        self._scoped(branch.otherwise, inner, branch.results)
        self._define_phis(branch.results)

    def _loop(self, loop: Loop) -> None:
        _supplies(loop.rest, loop.phis, "the entry to a loop")
        outer = len(self._defined)
        self._define_phis(loop.phis)
        self._block(
            loop.body, _Exits(None, loop.results, loop.continuing_phis), loop.continuing_phis
        )
        self._define_phis(loop.continuing_phis)
        self._block(loop.continuing, _Exits(repeats=loop), loop.phis)
        self._forget(outer)
        self._define_phis(loop.results)

    def _switch(self, switch: Switch, exits: _Exits) -> None:
        selector, cases = switch.first.type, switch.cases
        _require(selector.kind == SCALAR and is_integer(selector), "a selector is not an integer")
        _require(sum([case.is_default for case in cases]) == 1, "a switch needs just one default")
        for position, case in enumerate(cases):
            self._check_visible(case.args, "a case")
            _supplies(case.args, case.phis, "the entry to a case")
            following = cases[position + 1].phis if position + 1 < len(cases) else None
            outer = len(self._defined)
            self._define_phis(case.phis)
            inner = _Exits(following, switch.results, exits.on_continue)
            self._block(case.body, inner, switch.results if following is None else following)
            self._forget(outer)
        self._define_phis(switch.results)


_UNWRITABLE: Final = HAS_ABSTRACT | HAS_POISON


def _supplies(args: list[Value], phis: list[Phi] | None, jump: str) -> None:
    if phis is None:
        raise _FaultError(f"{jump} has nowhere to go")
    _require(_all_fit(args, [phi.type for phi in phis]), f"{jump} does not match its phis")


def _fits(found: Type, wanted: Type) -> bool:
    """Resources may differ in format or storage until legalization has traced them."""
    if found is wanted or (wanted.kind == ATOMIC and found is wanted.element):
        return True
    is_resource = found.traits & wanted.traits & (HAS_OPAQUE | HAS_POINTER) != 0
    return is_resource and found.kind == wanted.kind


def _all_fit(args: list[Value], types: list[Type]) -> bool:
    return len(args) == len(types) and all(_fits(a.type, types[i]) for i, a in enumerate(args))


def _is_well_typed(instruction: Instruction) -> bool:
    if isinstance(instruction, Call):
        return _all_fit(instruction.args, [each.type for each in instruction.function.parameters])
    rule = _RULES.get(instruction.op)
    if rule is None and instruction.op.fold is not None:
        rule = _same_shape
    return rule is None or rule(instruction.type, instruction.args, instruction.literal)


def _same_shape(result: Type, args: list[Value], literal: int) -> bool:
    return result.kind <= VECTOR and all(arg.type.leaves == result.leaves for arg in args)


def _same_type(result: Type, args: list[Value], literal: int) -> bool:
    """SPIR-V's integer arithmetic does not mind signedness."""
    return _same_shape(result, args, literal) and all(_alike(arg.type, result) for arg in args)


def _alike(a: Type, b: Type) -> bool:
    return a.width == b.width and (a.family == b.family or (is_integer(a) and is_integer(b)))


def _comparison(result: Type, args: list[Value], literal: int) -> bool:
    is_boolean = result.family == BOOLEAN
    return is_boolean and _same_shape(result, args, literal) and _alike(args[0].type, args[1].type)


def _select(result: Type, args: list[Value], literal: int) -> bool:
    condition = args[0].type
    suits = condition.family == BOOLEAN and condition.leaves == result.leaves
    return suits and _all_fit(args[1:], [result, result])


def _copy(result: Type, args: list[Value], literal: int) -> bool:
    source = args[0].type
    return _fits(source, result) or (source.shape == result.shape and _alike(source, result))


def _bitcast(result: Type, args: list[Value], literal: int) -> bool:
    source = args[0].type
    if REFERENCE in (result.kind, source.kind):
        return True
    return result.width * result.leaves == source.width * source.leaves


def _load(result: Type, args: list[Value], literal: int) -> bool:
    return args[0].type.kind == POINTER and _fits(result, args[0].type.element)


def _store(result: Type, args: list[Value], literal: int) -> bool:
    return result is VOID and _load(args[1].type, args, literal)


def _access(result: Type, args: list[Value], literal: int) -> bool:
    if args[0].type.kind not in (POINTER, REFERENCE) or result.kind != POINTER:
        return False
    type_ = args[0].type.element
    for index in args[1:]:
        if not (
            VECTOR <= type_.kind <= STRUCT and index.type.leaves == 1 and is_integer(index.type)
        ):
            return False
        if type_.kind != STRUCT:
            type_ = type_.element
        elif isinstance(index, Constant) and 0 <= index.integer < type_.count:
            type_ = type_.part(index.integer)
        else:
            return False
    return _fits(result.element, type_)


def _construct(result: Type, args: list[Value], literal: int) -> bool:
    if result.kind != VECTOR:
        return result.kind >= MATRIX and _all_fit(
            args, [result.part(i) for i in range(result.count)]
        )
    are_parts = all(arg.type.kind <= VECTOR and arg.type.scalar is result.scalar for arg in args)
    return are_parts and sum([arg.type.leaves for arg in args]) == result.leaves


def _is_part(part: Type, whole: Type, index: int) -> bool:
    is_composite = VECTOR <= whole.kind <= STRUCT
    return is_composite and 0 <= index < whole.count and _fits(part, whole.part(index))


def _extract(result: Type, args: list[Value], literal: int) -> bool:
    return _is_part(result, args[0].type, literal)


def _insert(result: Type, args: list[Value], literal: int) -> bool:
    return _fits(args[1].type, result) and _is_part(args[0].type, result, literal)


def _shuffle(result: Type, args: list[Value], literal: int) -> bool:
    available = sum([arg.type.leaves for arg in args])
    are_vectors = all(arg.type.kind == VECTOR and arg.type.scalar is result.scalar for arg in args)
    return are_vectors and all(literal >> 4 * i & 15 < available for i in range(result.leaves))


_ARITHMETIC: Final = [
    *(ops.ADD, ops.SUBTRACT, ops.MULTIPLY, ops.DIVIDE, ops.REMAINDER, ops.MODULO, ops.NEGATE),
    *(ops.AND, ops.OR, ops.XOR, ops.COMPLEMENT, ops.NOT, ops.MIN, ops.MAX, ops.CLAMP, ops.MIX),
]
_COMPARISONS: Final = [
    *(ops.EQUAL, ops.NOT_EQUAL, ops.LESS, ops.GREATER, ops.LESS_EQUAL, ops.GREATER_EQUAL)
]
_RULES: Final[dict[Op, Callable[[Type, list[Value], int], bool]]] = {
    **dict.fromkeys(_ARITHMETIC, _same_type),
    **dict.fromkeys(_COMPARISONS, _comparison),
    ops.SHIFT_LEFT: _same_shape,
    ops.SHIFT_RIGHT: _same_shape,
    ops.COPY: _copy,
    ops.SELECT: _select,
    ops.BITCAST: _bitcast,
    ops.LOAD: _load,
    ops.STORE: _store,
    ops.ACCESS: _access,
    ops.CONSTRUCT: _construct,
    ops.EXTRACT: _extract,
    ops.INSERT: _insert,
    ops.SHUFFLE: _shuffle,
}
