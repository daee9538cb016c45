"""Makes instructions, and folds those whose arguments are constant.

It checks nothing: the types of arguments are the caller's business, and `verify` checks them in
tests. Anything built after a terminator is dropped.
"""

from __future__ import annotations

import math
from typing import Final, final

from mypy_extensions import i32, i64

from spirula.ir import codes, folding, ops
from spirula.ir.module import Module
from spirula.ir.ops import Op
from spirula.ir.scalars import round_float
from spirula.ir.specialization import specialize
from spirula.ir.types import (
    ATOMIC,
    BOOL,
    BOOLEAN,
    F32,
    FLOAT,
    HAS_COLLAPSED,
    I32,
    MATRIX,
    SCALAR,
    SIGNED,
    U32,
    UNSIGNED,
    VECTOR,
    VOID,
    Pointer,
    Type,
    matrix,
    scalar_of,
    vector,
    with_scalar,
)
from spirula.ir.values import (
    ABSENT,
    AT_RUN_TIME,
    NO_VALUES,
    NOW,
    RETURNS_INSIDE,
    WHEN_SPECIALIZED,
    Block,
    Call,
    Constant,
    Function,
    If,
    Instruction,
    Local,
    Loop,
    Phi,
    SpecOperation,
    Switch,
    Value,
    jump,
    operation,
    zero,
)
from spirula.source import limits

_SMALL_INDICES: Final = 33
_RECENT_SINGLES: Final = 61


class TooMuchCodeError(Exception):
    def __init__(self, at: int) -> None:
        super().__init__(
            f"the shader needs more than the limit of {limits.INSTRUCTIONS:,} instructions"
        )
        self.at = at


def swizzle_code(components: list[int]) -> i64:
    """The literal of a `SHUFFLE`."""
    code: i64 = 0
    shift: i64 = 0
    for component in components:
        code |= i64(component) << shift
        shift += 4
    return code


@final
class Builder:
    def __init__(self, module: Module, function: Function) -> None:
        self.module = module
        self.function = function
        self.block = function.body
        """Where instructions go. Set it to build elsewhere."""
        self.arm = self.around_arm = self.block
        """The arm of an `if` that was entered last, and the block that holds that `if`."""
        self.spares_loads = False
        self.at: i64 = 0
        """The position that they get."""
        self._room: i64 = limits.INSTRUCTIONS
        self._indices: list[Constant | None] = [None] * _SMALL_INDICES
        self._singles: list[Constant | None] = [None] * _RECENT_SINGLES

    def begin(self, function: Function) -> None:
        self.function = function
        self.block = function.body

    def note(self, traits: i64) -> None:
        """Tell the passes that the function has work for them."""
        self.function.traits |= traits
        self.module.traits |= traits

    # Constants.

    def index(self, number: i64) -> Constant:
        """An `i32` that is not negative."""
        if number >= _SMALL_INDICES:
            return Constant(I32, int(number))
        known = self._indices[number]
        if known is None:
            known = self._indices[number] = Constant(I32, int(number))
        return known

    def single(self, exact: float, written: float = 0.0) -> Constant:
        """The nearest `f32`. A shader repeats few numbers, so recent ones are shared."""
        number = round_float(exact, 32)
        is_shared = number < 1e9 and math.copysign(1.0, number) > 0.0
        cell = i64(int(number * 1000.0)) % _RECENT_SINGLES if is_shared else 0
        known = self._singles[cell] if is_shared else None
        if known is not None and known.written == written:
            held = known.number
            if isinstance(held, float) and held == number:
                return known
        made = Constant(F32, number)
        made.written = written
        if is_shared:
            self._singles[cell] = made
        return made

    def uint(self, number: int) -> Constant:
        return Constant(U32, number)

    def boolean(self, truth: bool) -> Constant:
        return Constant(BOOL, 1 if truth else 0)

    # Operations.

    def emit(self, op: Op, type_: Type, args: list[Value], literal: i64 = 0) -> Instruction:
        """Add an instruction as it is."""
        return self._add(operation(op, type_, args, literal, self.at))

    def emit_two(self, op: Op, type_: Type, a: Value, b: Value, literal: i64) -> Instruction:
        """`emit` with no list. `b` may be `ABSENT`."""
        return self._add(Instruction(op, type_, a, b, literal, self.at))

    def _add(self, instruction: Instruction) -> Instruction:
        self._room -= 1
        if self._room < 0:
            raise TooMuchCodeError(self.at)
        self.block.append(instruction)
        return instruction

    def apply(self, op: Op, type_: Type, a: Value, b: Value, literal: i64 = 0) -> Value:
        """`op` with no list. `b` may be `ABSENT`."""
        if a.known == AT_RUN_TIME or b.known == AT_RUN_TIME:
            return self.emit_two(op, type_, a, b, literal)
        return self.op(op, type_, [a] if b is ABSENT else [a, b], literal)

    def op(self, op: Op, type_: Type, args: list[Value], literal: i64 = 0) -> Value:
        """The result of an operation: a constant, a specialized one or a new instruction."""
        known: i32 = NOW
        for arg in args:
            if arg.known == AT_RUN_TIME:
                return self.emit(op, type_, args, literal)
            known = min(known, arg.known)
        if op.effects == 0 and args:
            if known == NOW:
                constants = [arg for arg in args if isinstance(arg, Constant)]
                folded = folding.fold(op, type_, constants, literal)
                if folded is not None:
                    return folded
            else:
                specialized = specialize(op, type_, args, literal)
                if specialized is not None:
                    return specialized
        return self.emit(op, type_, args, literal)

    def unary(self, op: Op, a: Value) -> Value:
        """An operation whose result has its argument's type. A matrix goes by columns."""
        return self._by_columns(op, a.type, a, ABSENT)

    def binary(self, op: Op, a: Value, b: Value) -> Value:
        """An operation whose result has the type of `a`. Matrices go by columns."""
        if isinstance(a, Constant) and isinstance(b, Constant) and a.type.kind == SCALAR:
            folded = folding.fold_scalars(op, a, b)
            if folded is not None:
                return folded
        return self._by_columns(op, a.type, a, b)

    def compare(self, op: Op, a: Value, b: Value) -> Value:
        """One `bool` for each component."""
        return self._by_columns(op, with_scalar(a.type, BOOL), a, b)

    def _by_columns(self, op: Op, type_: Type, a: Value, b: Value) -> Value:
        """`each` with no list."""
        if type_.kind != MATRIX:
            return self.apply(op, type_, a, b)
        return self.each(op, type_, [a] if b is ABSENT else [a, b])

    def each(self, op: Op, type_: Type, args: list[Value]) -> Value:
        """A component-wise operation. SPIR-V has none on matrices, so those go by columns."""
        if type_.kind != MATRIX:
            return self.op(op, type_, args)
        columns: list[Value] = []
        for index in range(type_.count):
            parts = [self.extract(a, index) if a.type.kind == MATRIX else a for a in args]
            columns.append(self.op(op, type_.element, parts))
        return self.construct(type_, columns)

    def select(self, condition: Value, a: Value, b: Value) -> Value:
        """`a` where the condition holds, else `b`. A scalar condition suits every type."""
        type_ = a.type
        if isinstance(condition, Constant) and condition.type.kind == SCALAR:
            return a if condition.number else b
        if type_.kind <= VECTOR or condition.type.kind != SCALAR:
            condition = self.splat(condition, with_scalar(type_, BOOL))
            return self.each(ops.SELECT, type_, [condition, a, b])
        branch = self.if_(condition)
        return self.join(branch, a, b)

    def reduce(self, op: Op, value: Value) -> Value:
        """`ANY` or `ALL` of a `bool` of any shape."""
        type_ = value.type
        if type_.kind == SCALAR:
            return value
        if type_.kind == VECTOR and type_.count > 1:
            return self.op(op, BOOL, [value])
        result = self.reduce(op, self.extract(value, 0))
        for index in range(1, type_.count):
            part = self.reduce(op, self.extract(value, index))
            result = self.binary(ops.OR if op is ops.ANY else ops.AND, result, part)
        return result

    # Linear algebra, for every numeric type.

    def dot(self, a: Value, b: Value) -> Value:
        type_ = a.type
        if type_.family == FLOAT and type_.count > 1:
            return self.apply(ops.DOT, type_.scalar, a, b)
        terms = self.components(self.binary(ops.MULTIPLY, a, b))
        total = terms[0]
        for term in terms[1:]:
            total = self.binary(ops.ADD, total, term)
        return total

    def scale(self, a: Value, factor: Value) -> Value:
        type_ = a.type
        if type_.kind == SCALAR or not _is_native(type_):
            return self.binary(ops.MULTIPLY, a, self.splat(factor, type_))
        op = ops.SCALE_VECTOR if type_.kind == VECTOR else ops.SCALE_MATRIX
        return self.apply(op, type_, a, factor)

    def product(self, a: Value, b: Value) -> Value:
        """The product of two matrices, or of a matrix and a vector in either order."""
        left, right = a.type, b.type
        native = _is_native(left) and _is_native(right)
        if left.kind == VECTOR:
            type_ = left.shapes[right.count]
            if native:
                return self.apply(ops.VECTOR_TIMES_MATRIX, type_, a, b)
            return self.construct(type_, [self.dot(a, column) for column in self.parts(b)])
        if right.kind == MATRIX:
            type_ = matrix(left.scalar, right.count, left.element.count)
            if native:
                return self.apply(ops.MATRIX_TIMES_MATRIX, type_, a, b)
            return self.construct(type_, [self.product(a, column) for column in self.parts(b)])
        if native:
            return self.apply(ops.MATRIX_TIMES_VECTOR, left.element, a, b)
        total = self.scale(self.extract(a, 0), self.extract(b, 0))
        for index in range(1, left.count):
            term = self.scale(self.extract(a, index), self.extract(b, index))
            total = self.binary(ops.ADD, total, term)
        return total

    def transpose(self, value: Value) -> Value:
        rows = value.type.element.count
        type_ = matrix(value.type.scalar, rows, value.type.count)
        if _is_native(type_):
            return self.op(ops.TRANSPOSE, type_, [value])
        components = self.components(value)
        columns = [self.construct(type_.element, components[row::rows]) for row in range(rows)]
        return self.construct(type_, columns)

    # Conversions.

    def convert(self, value: Value, type_: Type) -> Value:
        """The same numbers in another numeric type of the same shape."""
        source = value.type
        if source is type_:
            return value
        if isinstance(value, Constant):
            if type_ is F32 and isinstance(value.number, float) and source.kind == SCALAR:
                return self.single(value.number)
            return folding.convert(value, type_)
        if source.plain is type_.plain:
            return self.op(ops.COPY, type_, [value])
        if type_.family == BOOLEAN:
            return self.each(ops.NOT_EQUAL, type_, [value, zero(source)])
        if source.family == BOOLEAN:
            return self.each(ops.SELECT, type_, [value, folding.constant(type_, 1), zero(type_)])
        if type_.family == FLOAT:
            return self._by_columns(ops.TO_FLOAT, type_, value, ABSENT)
        if source.family == FLOAT:
            return self._by_columns(ops.TO_INTEGER, type_, value, ABSENT)
        if source.width == type_.width:
            return self._by_columns(ops.BITCAST, type_, value, ABSENT)
        if source.family == UNSIGNED and type_.family == SIGNED:
            # SPIR-V resizes an unsigned integer only to an unsigned one. Change the sign at the
            # greater width, since a device may have no more than storage for the lesser.
            widens = type_.width > source.width
            between = scalar_of(UNSIGNED if widens else SIGNED, max(source.width, type_.width))
            return self.convert(self.convert(value, with_scalar(type_, between)), type_)
        return self._by_columns(ops.RESIZE, type_, value, ABSENT)

    def bitcast(self, value: Value, type_: Type) -> Value:
        if value.type.plain is type_.plain:
            return self.convert(value, type_)
        return self._by_columns(ops.BITCAST, type_, value, ABSENT)

    # Composites.

    def construct(self, type_: Type, parts: list[Value]) -> Value:
        """A composite from all its parts. Those of a vector may be shorter vectors."""
        if len(parts) == 1 and parts[0].type is type_:
            return parts[0]
        if not parts:
            return zero(type_)
        if type_.kind == VECTOR and len(parts) != type_.count and _is_specialized(parts):
            parts = [component for part in parts for component in self.components(part)]
        return self.op(ops.CONSTRUCT, type_, parts)

    def splat(self, value: Value, type_: Type) -> Value:
        """A scalar in every component of `type_`. A value of that shape already stays as it is."""
        if value.type.shape == type_.shape:
            return value
        part = self.splat(value, type_.element)
        whole = with_scalar(type_, value.type.scalar)
        if isinstance(part, Constant):
            return Constant(whole, 0, [part] * type_.count)
        return self.op(ops.CONSTRUCT, whole, [part] * type_.count)

    def extract(self, value: Value, index: i64) -> Value:
        if value.known != AT_RUN_TIME:
            if isinstance(value, Constant):
                return value.part(index)
            if isinstance(value, SpecOperation) and value.op is ops.CONSTRUCT:
                return value.args[index]
        return self.apply(ops.EXTRACT, value.type.part(index), value, ABSENT, index)

    def insert(self, whole: Value, index: i64, part: Value) -> Value:
        return self.apply(ops.INSERT, whole.type, part, whole, index)

    def parts(self, value: Value) -> list[Value]:
        return [self.extract(value, index) for index in range(value.type.count)]

    def components(self, value: Value) -> list[Value]:
        """The scalars of a scalar, vector or matrix, column after column."""
        if value.type.kind == MATRIX:
            return [component for column in self.parts(value) for component in self.parts(column)]
        return self.parts(value) if value.type.kind == VECTOR else [value]

    def swizzle(self, value: Value, code: i64, count: i64) -> Value:
        """`count` components of a scalar or vector, picked by a `swizzle_code`. One is a scalar."""
        source = value.type
        type_ = vector(source.scalar, count)
        if source.count == 1:
            return self.splat(value if source.kind == SCALAR else self.extract(value, 0), type_)
        if count == 1:
            return self.extract(value, code)
        if type_ is source and code == 0x3210 & ((1 << 4 * count) - 1):
            return value
        return self.apply(ops.SHUFFLE, type_, value, ABSENT, code)

    def leading(self, value: Value, count: i64) -> Value:
        """The first `count` components of a vector."""
        return self.swizzle(value, 0x3210 & ((1 << 4 * count) - 1), count)

    # Memory.

    def local(self, name: str, type_: Type) -> Local:
        variable = Local(name, type_.pointer(codes.STORAGE_FUNCTION), self.at)
        self.function.locals.append(variable)
        return variable

    def load(self, pointer: Value) -> Value:
        type_ = pointer.type.element
        loaded = type_.element if type_.kind == ATOMIC else type_
        return self.emit_two(ops.LOAD, loaded, pointer, ABSENT, 0)

    def store(self, pointer: Value, value: Value) -> None:
        self.emit_two(ops.STORE, VOID, pointer, value, 0)

    def access(self, pointer: Value, indices: list[Value]) -> Value:
        """A pointer to a part of what a pointer or a `Reference` points at."""
        type_ = pointer.type.element
        args = [pointer]
        for index in indices:
            type_ = type_.part(index.integer if isinstance(index, Constant) else 0)
            args.append(index)
        return self.emit(ops.ACCESS, type_.pointer(storage_of(pointer)), args)

    # Control. A construct is added where the builder stands; fill its blocks by setting `block`.

    def call(self, function: Function, args: list[Value]) -> Call:
        call = Call(ops.CALL, function, args, self.at)
        self.block.append(call)
        return call

    def if_(self, condition: Value) -> If:
        branch = If(ops.IF, condition, self.at)
        self.block.append(branch)
        return branch

    def join(self, branch: If, when_true: Value, when_false: Value) -> Value:
        """End both blocks of an `If` with a value, and give the one that arrives."""
        branch.then.append(jump(ops.YIELD, [when_true], self.at))
        branch.otherwise.append(jump(ops.YIELD, [when_false], self.at))
        result = Phi(when_true.type)
        branch.results = [result]
        return result

    def loop(self) -> Loop:
        loop = Loop(ops.LOOP, self.at)
        self.block.append(loop)
        return loop

    def switch(self, selector: Value) -> Switch:
        switch = Switch(ops.SWITCH, selector, self.at)
        self.block.append(switch)
        return switch

    def terminate(self, op: Op, args: list[Value]) -> None:
        """End the block with a jump, a return or another terminator."""
        is_jump = op.form == ops.CONTROL
        if op is ops.RETURN and self.block is not self.function.body:
            self.function.traits |= RETURNS_INSIDE
        self.block.append(
            jump(op, args, self.at) if is_jump else operation(op, VOID, args, 0, self.at)
        )
        self.block = []

    def break_unless(self, condition: Value) -> None:
        if not isinstance(condition, Constant) or not condition.number:
            self.if_(condition).otherwise.append(jump(ops.BREAK, NO_VALUES, self.at))

    def counted_loop(self, count: Value) -> tuple[Block, Value]:
        """A loop from 0 to `count`: its body, to be filled, and the counter."""
        outer = self.block
        loop = self.loop()
        counter = Phi(count.type)
        loop.phis = [counter]
        loop.rest = [zero(count.type)]
        self.block = loop.continuing
        self.terminate(ops.REPEAT, [self.binary(ops.ADD, counter, Constant(count.type, 1))])
        self.block = loop.body
        self.break_unless(self.compare(ops.LESS, counter, count))
        self.block = outer
        return loop.body, counter


def storage_of(pointer: Value) -> i64:
    """The storage class that a pointer or a `Reference` points into."""
    type_ = pointer.type
    if isinstance(type_, Pointer):
        return type_.storage
    return codes.STORAGE_PHYSICAL_STORAGE_BUFFER


def _is_native(type_: Type) -> bool:
    """Whether SPIR-V's instructions of linear algebra take the type."""
    return type_.family == FLOAT and not type_.traits & HAS_COLLAPSED


def _is_specialized(values: list[Value]) -> bool:
    known: i32 = NOW
    for value in values:
        known = min(known, value.known)
    return known == WHEN_SPECIALIZED
