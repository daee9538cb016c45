"""The methods of structured and byte-address buffers."""

from __future__ import annotations

from typing import Final

from spirula.front import memory
from spirula.front.expanders import NOTHING
from spirula.front.places import Place, rvalue
from spirula.front.raw_memory import WordBuffer
from spirula.hlsl import layouts, registers, types
from spirula.hlsl.conversions import natural_type
from spirula.hlsl.intrinsics.memory import ATOMICS
from spirula.hlsl.methods.arguments import MethodCall
from spirula.hlsl.places import block_of, counter_of
from spirula.hlsl.types import Buffer
from spirula.ir import codes, device_ops, ops
from spirula.ir import types as ir
from spirula.ir.layout import DIRECT3D_STRUCTURED, Layout
from spirula.ir.ops import Op
from spirula.ir.types import F32, I32, U32, Type
from spirula.ir.values import Constant, Value

_WORD_COUNTS: Final = {"": 1, "2": 2, "3": 3, "4": 4}
_NOT_DATA: Final = types.HOLDS_RESOURCE | ir.HAS_RUNTIME_ARRAY


def _signed(name: str, opcode: int) -> Op:
    """An atomic that compares words as signed numbers."""
    return Op(name, opcode, form=ops.ATOMIC, effects=device_ops.ATOMIC_MIN.effects)


_SIGNED_ATOMICS: Final = {
    "InterlockedMin": _signed("atomic_signed_min", codes.OP_ATOMIC_S_MIN),
    "InterlockedMax": _signed("atomic_signed_max", codes.OP_ATOMIC_S_MAX),
}


def call(method: MethodCall, buffer: Buffer) -> Value:
    build = method.build
    name = method.name
    form = buffer.form
    if name == "GetDimensions":
        return _dimensions(method, buffer)
    if form == types.BYTES:
        return _by_bytes(method, buffer)
    if name == "Load" and form == types.STRUCTURED:
        return _without_status(method, _element(method, method.take(U32)).load(build))
    if name == "Append" and form == types.APPEND:
        value = method.take(buffer.content)
        _element(method, _count(method, 1)).store(build, value)
        return NOTHING
    if name == "Consume" and form == types.CONSUME:
        return _element(method, _count(method, -1)).load(build)
    if (
        form == types.STRUCTURED
        and name in ("IncrementCounter", "DecrementCounter")
        and buffer.counter
    ):
        return build.convert(_count(method, 1 if name == "IncrementCounter" else -1), U32)
    raise method.absent()


def _without_status(method: MethodCall, value: Value) -> Value:
    if method.left() == 1:
        method.cx.refuse_if_used(method.at, "Vulkan gives no status for a load from a buffer")
        method.give(method.build.uint(0))
    return value


def _element(method: MethodCall, index: Value) -> Place:
    place = registers.buffer_element(method.build, method.receiver, index)
    assert isinstance(place, Place)
    return place


def _count(method: MethodCall, change: int) -> Value:
    """Change the counter. Gives the index of the element that this adds or takes."""
    build = method.build
    step = Constant(I32, change)
    earlier = memory.atomic(
        build, device_ops.ATOMIC_ADD, counter_of(build, method.receiver), [step]
    )
    return earlier if change > 0 else build.binary(ops.ADD, earlier, step)


def _dimensions(method: MethodCall, buffer: Buffer) -> Value:
    build = method.build
    count = build.emit(ops.ARRAY_LENGTH, U32, [block_of(build, method.receiver).pointer(build)], 0)
    if buffer.form == types.BYTES:
        method.give(build.binary(ops.MULTIPLY, count, build.uint(4)))
    else:
        layout = layouts.layouts_for(method.cx, layouts.STORAGE).of(buffer.block)
        method.give(count)
        method.give(build.uint(layout.parts[0].stride))
    return NOTHING


def _by_bytes(method: MethodCall, buffer: Buffer) -> Value:
    build = method.build
    name = method.name
    words = WordBuffer(build, block_of(build, method.receiver).pointer(build))
    if name.startswith("Load") and name[4:] in _WORD_COUNTS:
        type_ = _moved_type(method, ir.vector(U32, _WORD_COUNTS[name[4:]]))
        stored = words.load(_layout(method, type_), method.take(U32))
        return _without_status(method, rvalue(build, registers.view(build, stored, type_)))
    if not buffer.is_writable:
        raise method.absent()
    if name.startswith("Store") and name[5:] in _WORD_COUNTS:
        offset = method.take(U32)
        type_ = ir.vector(U32, _WORD_COUNTS[name[5:]])
        if name == "Store" and method.left() and not method.cx.is_glslang:
            type_ = natural_type(method.args[1])
        type_ = _moved_type(method, type_)
        layout = _layout(method, type_)
        words.store(layout, offset, registers.as_stored(build, method.take(type_), layout.type))
        return NOTHING
    plain = name.removesuffix("Bitwise").removesuffix("Float")
    if name.endswith("64") and name[:-2] in ATOMICS:
        raise method.refuse(f"'{name}' is not supported")
    if plain not in ATOMICS:
        raise method.absent()
    index = build.binary(ops.SHIFT_RIGHT, method.take(U32), build.uint(2))
    _interlocked(method, plain, words.word_pointer(index))
    return NOTHING


def _interlocked(method: MethodCall, plain: str, pointer: Value) -> None:
    build = method.build
    op = ATOMICS[plain]
    scalar = U32 if plain == method.name else F32
    count = 2 if "Compare" in plain else 1
    if method.left() and _is_signed(method.args[1]):
        op = _SIGNED_ATOMICS.get(plain, op)
    operands = [build.bitcast(method.take(scalar), U32) for _ in range(count)]
    earlier = memory.atomic(build, op, pointer, operands[::-1])
    if plain.endswith("Exchange") or (method.left() and not plain.endswith("Store")):
        method.give(build.bitcast(earlier, scalar))


def _is_signed(operand: Value) -> bool:
    """A literal is unsigned here, unless it is negative."""
    if operand.type is ir.ABSTRACT_INT:
        return isinstance(operand, Constant) and operand.integer < 0
    return operand.type.plain is I32


def _moved_type(method: MethodCall, default: Type) -> Type:
    given = method.template_arguments
    type_ = given[0] if given else default
    if not isinstance(type_, Type) or type_.kind > ir.STRUCT or type_.traits & _NOT_DATA:
        raise method.refuse(f"'{method.name}' cannot move this type")
    return type_


def _layout(method: MethodCall, type_: Type) -> Layout:
    cx = method.cx
    is_column_major = not cx.options.legacy_buffer_matrix_order
    stored = registers.stored_type(cx, type_, is_column_major, registers.BYTES)
    return cx.module.layouts(DIRECT3D_STRUCTURED).of(stored, is_column_major)
