"""The values of a module's constants, under given values for its specialization constants."""

import operator
from collections.abc import Callable, Mapping
from typing import Any

from spirula.ir import codes
from spirula.reflection.index import ModuleIndex, number
from spirula.spirv import numbers
from spirula.spirv.operands import decode
from spirula.spirv.reader import Instruction

_SPECIALIZABLE = range(codes.OP_SPEC_CONSTANT_TRUE, codes.OP_SPEC_CONSTANT_OP + 1)
_SCALAR_SPECIALIZABLE = range(codes.OP_SPEC_CONSTANT_TRUE, codes.OP_SPEC_CONSTANT + 1)
_LONGEST_VECTOR = 16


def _quotient(a: int, b: int) -> int:
    return abs(a) // abs(b) * (-1 if (a < 0) != (b < 0) else 1)


# What `OpSpecConstantOp` can do to scalars: with signed operands, and with unsigned ones.
_SIGNED: dict[int, Callable[..., Any]] = {
    codes.OP_S_CONVERT: int,
    codes.OP_S_NEGATE: operator.neg,
    codes.OP_S_DIV: _quotient,
    codes.OP_S_REM: lambda a, b: a - b * _quotient(a, b),
    codes.OP_S_MOD: operator.mod,
    codes.OP_SHIFT_RIGHT_ARITHMETIC: lambda a, b: a >> (b & 63),
    codes.OP_S_LESS_THAN: operator.lt,
    codes.OP_S_LESS_THAN_EQUAL: operator.le,
    codes.OP_S_GREATER_THAN: operator.gt,
    codes.OP_S_GREATER_THAN_EQUAL: operator.ge,
}
_UNSIGNED: dict[int, Callable[..., Any]] = {
    codes.OP_U_CONVERT: int,
    codes.OP_F_CONVERT: float,
    codes.OP_QUANTIZE_TO_F16: float,
    codes.OP_NOT: operator.invert,
    codes.OP_I_ADD: operator.add,
    codes.OP_I_SUB: operator.sub,
    codes.OP_I_MUL: operator.mul,
    codes.OP_U_DIV: operator.floordiv,
    codes.OP_U_MOD: operator.mod,
    codes.OP_SHIFT_LEFT_LOGICAL: lambda a, b: a << (b & 63),
    codes.OP_SHIFT_RIGHT_LOGICAL: lambda a, b: a >> (b & 63),
    codes.OP_BITWISE_AND: operator.and_,
    codes.OP_BITWISE_OR: operator.or_,
    codes.OP_BITWISE_XOR: operator.xor,
    codes.OP_LOGICAL_AND: operator.and_,
    codes.OP_LOGICAL_OR: operator.or_,
    codes.OP_LOGICAL_NOT: operator.not_,
    codes.OP_LOGICAL_EQUAL: operator.eq,
    codes.OP_LOGICAL_NOT_EQUAL: operator.ne,
    codes.OP_I_EQUAL: operator.eq,
    codes.OP_I_NOT_EQUAL: operator.ne,
    codes.OP_U_LESS_THAN: operator.lt,
    codes.OP_U_LESS_THAN_EQUAL: operator.le,
    codes.OP_U_GREATER_THAN: operator.gt,
    codes.OP_U_GREATER_THAN_EQUAL: operator.ge,
    codes.OP_SELECT: lambda condition, a, b: a if condition else b,
}


class Constants:
    """A composite's value is a list. One that cannot be known, such as `1 / 0`, is None."""

    def __init__(self, index: ModuleIndex, given: Mapping[int, object]) -> None:
        self._index = index
        self._given = given
        self.values: dict[int, Any] = {}
        # Constants are defined before they are used, so no recursion is needed.
        for instruction in index.constants:
            self.values[instruction.result] = self._evaluate(instruction)

    def is_specializable(self, id_: int) -> bool:
        return self._index.definition(id_).opcode in _SPECIALIZABLE

    def specialization_id(self, id_: int) -> int | None:
        if self._index.definition(id_).opcode not in _SCALAR_SPECIALIZABLE:
            return None
        return number(self._index.decorations[id_], codes.DECORATION_SPEC_ID)

    def _evaluate(self, instruction: Instruction) -> Any:
        specialization_id = self.specialization_id(instruction.result)
        if specialization_id is not None and specialization_id in self._given:
            return self._given[specialization_id]
        binary = self._index.binary
        match instruction.opcode:
            case codes.OP_CONSTANT_TRUE | codes.OP_SPEC_CONSTANT_TRUE:
                return True
            case codes.OP_CONSTANT_FALSE | codes.OP_SPEC_CONSTANT_FALSE:
                return False
            case codes.OP_CONSTANT | codes.OP_SPEC_CONSTANT:
                bits = decode(binary, instruction)[0][1]
                return numbers.value_of(binary.number_type(instruction), bits)
            case codes.OP_CONSTANT_NULL:
                type_ = binary.definition(instruction.type)
                return [0] * _components(type_) if type_.opcode == codes.OP_TYPE_VECTOR else 0
            case codes.OP_CONSTANT_COMPOSITE | codes.OP_SPEC_CONSTANT_COMPOSITE:
                return [self.values.get(word) for word in instruction.words]
            case codes.OP_SPEC_CONSTANT_OP:
                try:
                    return self._operate(instruction)
                except (ArithmeticError, LookupError, TypeError):
                    return None
        return None

    def _operate(self, instruction: Instruction) -> Any:
        opcode, *words = instruction.words
        if opcode == codes.OP_COMPOSITE_EXTRACT:
            value = self.values[words[0]]
            for step in words[1:]:
                value = value[step]
            return value
        if opcode == codes.OP_VECTOR_SHUFFLE:
            both = self._operand(words[0], None) + self._operand(words[1], None)
            return [both[component] for component in words[2:]]
        if opcode == codes.OP_SELECT and isinstance(self.values[words[0]], int):
            return self.values[words[1 if self.values[words[0]] else 2]]
        operation = _SIGNED.get(opcode) or _UNSIGNED[opcode]
        operands = [self._operand(word, opcode in _SIGNED) for word in words]
        if any(isinstance(each, list) for each in operands):
            return self._as(instruction.type, list(map(operation, *operands)), None)
        return self._as(instruction.type, operation(*operands), None)

    def _operand(self, id_: int, signed: bool | None) -> Any:
        return self._as(self._index.definition(id_).type, self.values[id_], signed)

    def _as(self, type_id: int, value: Any, signed: bool | None) -> Any:
        """`value` as a scalar or a vector: with the type's signedness, or with the one given."""
        type_ = self._index.definition(type_id)
        if type_.opcode != codes.OP_TYPE_VECTOR:
            return _scalar(type_, value, signed)
        component = self._index.definition(type_.words[0])
        return [_scalar(component, value[n], signed) for n in range(_components(type_))]


def _components(vector: Instruction) -> int:
    return min(vector.words[1], _LONGEST_VECTOR)


def _scalar(type_: Instruction, value: Any, signed: bool | None) -> int | float:
    """Raises TypeError for a value of another kind, which would grow without bound."""
    if type_.opcode == codes.OP_TYPE_INT:
        width, declared = type_.words
        is_signed = bool(declared) if signed is None else signed
        return numbers.wrapped(operator.index(value), min(width, 64), is_signed)
    return float(value) != 0 if type_.opcode == codes.OP_TYPE_BOOL else float(value)
