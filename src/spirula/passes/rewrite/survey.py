"""What the rewriter must know before it gets there: how variables are used, and who calls whom.

Instructions are numbered in program order within each function. An `If` or a `Switch` gets the
position of its end as its `mark`. That of a `Loop`, a variable or a function is an index.
"""

from __future__ import annotations

from typing import Final, final

from mypy_extensions import i32, i64, mypyc_attr

from spirula.ir import codes, device_ops, ops
from spirula.ir.module import Module
from spirula.ir.traversal import CACHED, STRETCH, prefetch, root_of
from spirula.ir.types import (
    HAS_OPAQUE,
    HAS_POINTER,
    POINTER,
    VECTOR,
    VOID,
    Type,
    has_state,
)
from spirula.ir.values import (
    NO_VALUES,
    RETURNS_INSIDE,
    Block,
    Call,
    Constant,
    Function,
    Global,
    If,
    Instruction,
    Loop,
    Named,
    Switch,
    Value,
)
from spirula.passes.rewrite.returns import nest_early_returns

# The uses of a variable.
READ: Final = 1 << 0
WRITTEN: Final = 1 << 1
PART_WRITTEN: Final = 1 << 2
INDEXED: Final = 1 << 3
"""An array or a matrix in it has an index that is not constant."""
ESCAPES: Final = 1 << 4
"""Something other than a load or a store takes a pointer into it."""
CROWDED: Final = 1 << 5
"""It is one of very many that are written among very many jumps, each of which would carry it."""

_MOST_CARRIED: Final = 100_000
"""Jumps times variables in one construct, on top of `_CARRIED_FACTOR` times its size."""
_CARRIED_FACTOR: Final = 64

DECLARES: Final = -1
"""The `mark` of a store that is its variable's `declaration`."""
NO_TEST: Final = -1
_NO_BLOCK: Final[Block] = []


def holds_resources(type_: Type) -> bool:
    """Whether it is or holds something that no variable of a function may hold."""
    return type_.traits & (HAS_OPAQUE | HAS_POINTER) != 0 and not has_state(type_)


@final
@mypyc_attr(acyclic=True)
class Variable:
    """A `Local`, a `Global` or a `Parameter`."""

    def __init__(self) -> None:
        self.uses: i64 = 0
        self.first: i32 = 0
        self.last: i32 = 0
        """The position after which its value does not matter."""
        self.declaration: Instruction | None = None
        """While its function is surveyed: a store to all of it that comes before each other use."""
        self.has_declaration = False
        self.block = _NO_BLOCK
        self.depth: i64 = 0
        """Of its first use, which is in `block`."""
        self.loop: LoopFacts | None = None
        """The innermost around its last use."""

    def is_declared_in(self, loop: LoopFacts) -> bool:
        return self.has_declaration and self.first > loop.start


@final
class LoopFacts:
    def __init__(self, outer: LoopFacts | None, start: i32, writes: i64, calls: i64) -> None:
        self.outer = outer
        self.start = start
        self.continuing: i32 = 0
        self.end: i32 = 0
        self.first_write = writes
        self.writes_end: i64 = 0
        self.first_call = calls
        self.calls_end: i64 = 0
        self.has_continue = False
        self.test: i64 = NO_TEST
        """The index in the body of the first `If` that breaks, if no `continue` comes before."""


@final
@mypyc_attr(acyclic=True)
class CallSite:
    def __init__(self, callee: Summary, at: i64, depth: i64, in_continuing: bool) -> None:
        self.callee = callee
        self.at = at
        self.depth = depth
        self.in_continuing = in_continuing
        self.args = NO_VALUES
        """Only if one is a pointer or holds a resource."""


_NO_CALLS: Final[list[CallSite]] = []
_NO_GLOBALS: Final[list[Global]] = []


@final
@mypyc_attr(acyclic=True)
class Summary:
    """Of a function. Its empty lists are shared, since a shader may have thousands of functions.

    `inlining` adds what it inlines to `size`, `depth` and `kills`.
    """

    def __init__(self, function: Function) -> None:
        self.function = function
        self.size: i64 = 0
        self.depth: i64 = 0
        self.calls = _NO_CALLS
        self.call_count: i64 = 0
        self.calls_seen: i64 = 0
        """For `inlining`, while it orders the functions."""
        self.writes = NO_VALUES
        """The pointers that it stores through or passes on, in order; a vector's for its part's.

        They are kept only if it has loops or `privates`.
        """
        self.privates = _NO_GLOBALS
        """The private globals that it uses."""
        self.is_root = False
        self.kills = False
        self.returns_early = False
        self.is_inlined = False
        """At every call, or else at none."""


_RELEASED_FUNCTION: Final = Function("", VOID)
_RELEASED_VARIABLE: Final = Variable()


@final
class Survey:
    def __init__(self, module: Module, roots: list[Function]) -> None:
        self.variables: list[Variable] = []
        self.loops: list[LoopFacts] = []
        self.functions: list[Summary] = []
        """All that the roots reach."""
        self._open_blocks: list[Block] = []
        self._writes: list[Value] = []
        self._walked: i64 = 0
        self._position: i32 = 0
        self._loop: LoopFacts | None = None
        self._in_continuing = False
        self._jumps: i64 = 0
        """Of the open constructs."""
        self._returns: i64 = 0
        for variable in module.globals:
            self._add(variable)
        for root in roots:
            self._reach(root).is_root = True
        for summary in self.functions:
            self._summary = summary
            self._function(summary.function)

    def facts(self, variable: Value) -> Variable:
        return self.variables[variable.mark]

    def summary(self, function: Function) -> Summary:
        return self.functions[function.mark]

    def release(self, summary: Summary) -> None:
        """Free a function whose one copy has been made, while it is still in the cache."""
        function = summary.function
        for parameter in function.parameters:
            self.variables[parameter.mark] = _RELEASED_VARIABLE
        for local in function.locals:
            self.variables[local.mark] = _RELEASED_VARIABLE
        summary.function, summary.writes, summary.calls = _RELEASED_FUNCTION, NO_VALUES, _NO_CALLS

    def _add(self, variable: Value) -> None:
        variable.mark = len(self.variables)
        self.variables.append(Variable())

    def _reach(self, function: Function) -> Summary:
        if function.mark >= len(self.functions) or self.summary(function).function is not function:
            function.mark = len(self.functions)
            self.functions.append(Summary(function))
        return self.summary(function)

    def _function(self, function: Function) -> None:
        for parameter in function.parameters:
            self._add(parameter)
        for local in function.locals:
            self._add(local)
        if function.traits & RETURNS_INSIDE and not self._summary.is_root:
            nest_early_returns(function.body)
        self._position = 0
        self._jumps = 0
        earlier_loops = len(self.loops)
        self._block(function.body, True)
        self._check_crowding(0, 0, 0)
        if self._summary.privates or len(self.loops) > earlier_loops:
            self._summary.writes = self._writes
        self._writes = []
        self._summary.size = i64(self._position)
        for local in function.locals:
            variable = self.facts(local)
            if variable.declaration is not None:
                variable.declaration.mark = DECLARES
                variable.declaration, variable.has_declaration = None, True
            _extend_over_loops(variable)

    def _check_crowding(self, start: i32, jumps_before: i64, first_write: i64) -> None:
        """Keep time and size linear where a construct that ends here would need too many phis."""
        jumps, writes = self._jumps - jumps_before, self._writes
        most = _MOST_CARRIED + _CARRIED_FACTOR * i64(self._position - start)
        if jumps * (len(writes) - first_write) > most:
            roots = {root_of(pointer) for pointer in writes[first_write:]}
            if jumps * len(roots) > most:
                for root in roots:
                    if isinstance(root, Named):
                        self.facts(root).uses |= CROWDED

    def _block(self, block: Block, ends_function: bool) -> None:
        self._open_blocks.append(block)
        self._summary.depth = max(self._summary.depth, len(self._open_blocks))
        self._walked += len(block)
        for index in range(i64(len(block))):
            if self._walked > CACHED and index % STRETCH == 0:
                prefetch(block, index)
            instruction = block[index]
            self._position += 1
            op = instruction.op
            if op is ops.LOAD:
                self._use(instruction.first, READ, None)
            elif op is ops.STORE:
                self._store(instruction)
            elif op is ops.ACCESS:
                if _is_indexed(instruction):
                    self._use(instruction, INDEXED, None)
            elif op.form == ops.CONTROL:
                self._control(instruction, ends_function and instruction is block[-1])
            else:
                self._operation(instruction)
        self._open_blocks.pop()

    def _operation(self, instruction: Instruction) -> None:
        op = instruction.op
        traits = instruction.first.type.traits | instruction.second.type.traits
        if (traits | instruction.third.type.traits) & HAS_POINTER or instruction.rest:
            for arg in instruction.args:
                if arg.type.kind == POINTER:
                    self._use(arg, READ if op is device_ops.TEXEL_POINTER else ESCAPES, None)
        if op.effects & ops.TERMINATES and op.effects & ops.WRITES:
            self._summary.kills = True

    def _store(self, store: Instruction) -> None:
        pointer, value = store.first, store.second
        store.mark = 0
        if isinstance(pointer, Instruction):
            self._use(pointer, WRITTEN | PART_WRITTEN, None)
            if pointer.op is ops.ACCESS and pointer.first.type.element.kind == VECTOR:
                pointer = pointer.first
        else:
            self._use(pointer, WRITTEN, store)
        self._writes.append(pointer)
        if value.type.kind == POINTER:
            self._use(value, ESCAPES, None)

    def _use(self, pointer: Value, uses: i64, declaration: Instruction | None) -> None:
        root = root_of(pointer)
        if not isinstance(root, Named):
            return
        variable = self.variables[root.mark]
        variable.uses |= uses
        open_blocks = self._open_blocks
        if isinstance(root, Global):
            if root.storage == codes.STORAGE_PRIVATE and variable.block is not open_blocks[0]:
                variable.block = open_blocks[0]
                if self._summary.privates is _NO_GLOBALS:
                    self._summary.privates = []
                self._summary.privates.append(root)
            return
        if variable.first == 0:
            variable.first = self._position
            variable.declaration = declaration
            variable.depth = len(open_blocks) - 1
            variable.block = open_blocks[variable.depth]
        elif (
            variable.depth >= len(open_blocks) or open_blocks[variable.depth] is not variable.block
        ):
            variable.declaration = None
        variable.last = self._position
        variable.loop = self._loop

    def _control(self, instruction: Instruction, ends_function: bool) -> None:
        if isinstance(instruction, If):
            self._block(instruction.then, ends_function)
            self._block(instruction.otherwise, ends_function)
            instruction.mark = self._position
        elif isinstance(instruction, Call):
            self._call(instruction)
        elif not instruction.op.effects & ops.TERMINATES:
            self._breakable(instruction)
        else:
            self._jumps += i64(instruction.op is not ops.YIELD)
            self._operation(instruction)
            if instruction.op is ops.RETURN and not ends_function:
                self._summary.returns_early = True
                self._returns += 1
            elif instruction.op is ops.CONTINUE and self._loop is not None:
                self._loop.has_continue = True

    def _breakable(self, construct: Instruction) -> None:
        start, writes = self._position, len(self._writes)
        jumps, returns = self._jumps, self._returns
        if isinstance(construct, Loop):
            self._loop_facts(construct)
        elif isinstance(construct, Switch):
            self._jumps += len(construct.cases)
            for case in construct.cases:
                self._block(case.body, False)
            construct.mark = self._position
        self._check_crowding(start, jumps, writes)
        self._jumps = jumps + self._returns - returns

    def _call(self, call: Call) -> None:
        site = CallSite(
            self._reach(call.function), call.at, len(self._open_blocks), self._in_continuing
        )
        site.callee.call_count += 1
        if self._summary.calls is _NO_CALLS:
            self._summary.calls = []
        self._summary.calls.append(site)
        for arg in call.rest:
            if arg.type.traits & (HAS_OPAQUE | HAS_POINTER):
                site.args = call.rest
            if arg.type.kind == POINTER:
                self._use(arg, 0, None)
                self._writes.append(arg)

    def _loop_facts(self, loop: Loop) -> None:
        summary = self._summary
        facts = LoopFacts(self._loop, self._position, len(self._writes), len(summary.calls))
        self._loop = facts
        loop.mark = len(self.loops)
        self.loops.append(facts)
        self._block(loop.body, False)
        facts.continuing = self._position
        was_in_continuing = self._in_continuing
        self._in_continuing = True
        self._block(loop.continuing, False)
        self._in_continuing = was_in_continuing
        self._position += 1
        facts.end = self._position
        facts.writes_end = len(self._writes)
        facts.calls_end = len(summary.calls)
        facts.test = _find_test(loop.body, facts.has_continue)
        self._loop = facts.outer


def _is_indexed(access: Instruction) -> bool:
    type_ = access.first.type.element
    for position in range(i64(1), access.arity):
        index = access.arg(position)
        if isinstance(index, Constant):
            type_ = type_.part(index.integer)
        else:
            return type_.kind != VECTOR
    return False


def _extend_over_loops(variable: Variable) -> None:
    """A value may be wanted again in the next pass of each loop that does not declare it."""
    loop = variable.loop
    while loop is not None and not variable.is_declared_in(loop):
        variable.last = loop.end
        loop = loop.outer


def _find_test(body: Block, has_continue: bool) -> i64:
    for index, instruction in enumerate(body):
        if isinstance(instruction, If):
            arm = instruction.then or instruction.otherwise
            if len(arm) == 1 and arm[0].op is ops.BREAK:
                return index
        if has_continue and isinstance(instruction, (If, Switch)):
            break
    return NO_TEST
