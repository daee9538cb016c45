"""Operations on specialization constants, and which of them SPIR-V has as constants."""

from __future__ import annotations

from typing import Final

from mypy_extensions import i64

from spirula.ir import folding, ops
from spirula.ir.ops import Op
from spirula.ir.types import FLOAT, HAS_COLLAPSED, UNSIGNED, VECTOR, Type, is_integer
from spirula.ir.values import NEVER, Constant, SpecConstant, SpecOperation, Value

_DEEPEST: Final = 200
"""A longer chain of operations goes on as ordinary code, which needs no recursion."""

_FOR_INTEGERS_AND_BOOLS: Final = frozenset(
    [
        *(ops.ADD, ops.SUBTRACT, ops.MULTIPLY, ops.DIVIDE, ops.REMAINDER, ops.MODULO, ops.NEGATE),
        *(ops.AND, ops.OR, ops.XOR, ops.COMPLEMENT, ops.NOT, ops.SHIFT_LEFT, ops.SHIFT_RIGHT),
        *(ops.EQUAL, ops.NOT_EQUAL, ops.LESS, ops.GREATER, ops.LESS_EQUAL, ops.GREATER_EQUAL),
        ops.SELECT,
    ]
)


def default_of(value: Value) -> Constant | None:
    """What a constant is, or a specialized one is unless the pipeline says otherwise."""
    if isinstance(value, Constant):
        return value
    if isinstance(value, SpecConstant):
        return value.default
    return value.default if isinstance(value, SpecOperation) else None


def is_constant_in(value: Value, spirv: i64) -> bool:
    """Whether a module of that version can have the value where SPIR-V wants a constant."""
    if isinstance(value, SpecOperation):
        return value.since <= spirv
    return isinstance(value, (Constant, SpecConstant))


def specialize(op: Op, type_: Type, args: list[Value], literal: i64) -> SpecOperation | None:
    """The operation on `args`, which are constants of either kind, if it can stand for one."""
    if not folding.can_fold(op):
        return None
    depth: i64 = 0
    since = _first_version(op, type_, args[0].type)
    defaults: list[Constant] = []
    for arg in args:
        if isinstance(arg, SpecOperation):
            depth = max(depth, arg.depth)
            since = max(since, arg.since)
        default = default_of(arg)
        if default is not None:
            defaults.append(default)
    if depth >= _DEEPEST:
        return None
    result = SpecOperation(op, type_, args, literal, depth + 1)
    result.since = since
    if len(defaults) == len(args):
        result.default = folding.fold(op, type_, defaults, literal)
    return result


def _first_version(op: Op, result: Type, operand: Type) -> i64:
    if (result.traits | operand.traits) & HAS_COLLAPSED:
        return NEVER
    if op.form == ops.COMPOSITE or op is ops.COPY:
        return 10
    if op is ops.RESIZE:
        return 14 if operand.family == UNSIGNED else 10
    if op is ops.BITCAST:
        same_size = result.kind <= VECTOR and result.width == operand.width
        return 10 if same_size and is_integer(result) and is_integer(operand) else NEVER
    if operand.family == FLOAT:
        return 10 if op is ops.TO_FLOAT or op is ops.QUANTIZE_TO_F16 else NEVER
    return 10 if op in _FOR_INTEGERS_AND_BOOLS else NEVER
