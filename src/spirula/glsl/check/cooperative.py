"""Cooperative matrices: their types, operators and functions."""

from __future__ import annotations

from typing import Final, final

from mypy_extensions import i64, mypyc_attr

from spirula.cfamily import tree
from spirula.front import places
from spirula.front.context import IMPOSSIBLE
from spirula.front.expanders import NOTHING
from spirula.front.places import MemoryPlace, Place
from spirula.glsl.check import names
from spirula.glsl.check.conversions import conversion_cost, implicitly
from spirula.glsl.check.reading import writable
from spirula.glsl.context import GlslContext
from spirula.glsl.extensions import COOPERATIVE_MATRICES, extension
from spirula.glsl.tree import Coopmat
from spirula.ir import codes, ops
from spirula.ir import device_ops as device
from spirula.ir.annotations import READ_ONLY, WRITE_ONLY
from spirula.ir.builder import Builder, storage_of
from spirula.ir.ops import Op
from spirula.ir.specialization import is_constant_in
from spirula.ir.types import (
    ARRAY,
    BOOLEAN,
    COOPERATIVE,
    FLOAT,
    HAS_POISON,
    I32,
    POISON,
    SCALAR,
    SIGNED,
    U32,
    VECTOR,
    VOID,
    CooperativeMatrix,
    Type,
    is_integer,
    scalar_of,
)
from spirula.ir.values import POISONED, Constant, Undefined, Value

FUNCTIONS: Final = {"coopMatLoad": (5, 5), "coopMatStore": (5, 5), "coopMatMulAdd": (3, 4)}
"""The fewest and the most arguments of each."""

_ENABLED: Final = extension(COOPERATIVE_MATRICES)
_ANY_SIZE: Final = 0x7FFF_FFFF
_PARAMETERS: Final = [
    ("scope", codes.SCOPE_WORKGROUP, codes.SCOPE_SUBGROUP, "a workgroup or a subgroup"),
    ("number of rows", 1, _ANY_SIZE, "at least 1"),
    ("number of columns", 1, _ANY_SIZE, "at least 1"),
    ("use", 0, 2, "'gl_MatrixUseA', 'gl_MatrixUseB' or 'gl_MatrixUseAccumulator'"),
]
_ROWS: Final = 1
_COLUMNS: Final = 2
_USE: Final = 3
_SATURATING: Final = 0x10
_ARITHMETIC: Final = {
    ops.ADD: device.MATRIX_ADD,
    ops.SUBTRACT: device.MATRIX_SUBTRACT,
    ops.MULTIPLY: device.MATRIX_MULTIPLY,
    ops.DIVIDE: device.MATRIX_DIVIDE,
}
_SHARED_MEMORY: Final = (
    codes.STORAGE_WORKGROUP,
    codes.STORAGE_STORAGE_BUFFER,
    codes.STORAGE_PHYSICAL_STORAGE_BUFFER,
)


@final
@mypyc_attr(acyclic=True)
class _Component(Place):
    """One of the components that this invocation holds."""

    def __init__(self, matrix: MemoryPlace, index: Value) -> None:
        super().__init__(matrix.type.element, matrix.root, matrix.qualifiers)
        self._matrix = matrix
        self._index = index

    def load(self, build: Builder) -> Value:
        return build.emit(device.MATRIX_GET, self.type, [self._matrix.pointer(build), self._index])

    def store(self, build: Builder, value: Value) -> None:
        build.emit(device.MATRIX_SET, VOID, [self._matrix.pointer(build), self._index, value])


def matrix_type(cx: GlslContext, node: Coopmat) -> Type:
    scalar = names.type_named(cx, node.component, node.at)
    parameters = [_parameter(cx, given, n) for n, given in enumerate(node.parameters)]
    if scalar is POISON or POISONED in parameters or not cx.require(_ENABLED, node.at, "'coopmat'"):
        return POISON
    if scalar.kind != SCALAR or scalar.family == BOOLEAN:
        return cx.fail(node.at, f"a cooperative matrix cannot hold '{cx.spell(scalar)}'").type
    cx.module.vulkan_memory_model = True
    return _interned(cx, scalar, parameters)


def _parameter(cx: GlslContext, node: tree.Expression, position: int) -> Value:
    what, least, most, wanted = _PARAMETERS[position]
    value = cx.value(node)
    if value.type is POISON:
        return POISONED
    if isinstance(value, Constant) and value.type.kind == SCALAR and is_integer(value.type):
        if not least <= value.integer <= most:
            return cx.fail(node.at, f"a cooperative matrix's {what} must be {wanted}")
        return Constant(U32, value.integer)
    if value.type not in (I32, U32) or not is_constant_in(value, cx.options.target.spirv):
        return cx.fail(node.at, f"a cooperative matrix's {what} must be a constant integer")
    return value


def _interned(cx: GlslContext, scalar: Type, parameters: list[Value]) -> Type:
    made = CooperativeMatrix(scalar, parameters)
    return cx.cooperative_types.setdefault((scalar, *_shape(made)), made)


def _shape(type_: CooperativeMatrix) -> list[object]:
    """The parameters, in a form that can be compared."""
    return [each.integer if isinstance(each, Constant) else each for each in type_.parameters]


def _differ(a: object, b: object) -> bool:
    """What is specialized is for the pipeline to get right."""
    return isinstance(a, int) and isinstance(b, int) and a != b


def construct(cx: GlslContext, type_: CooperativeMatrix, value: Value) -> Value | None:
    """From one number for all components, or from a matrix of the same shape."""
    build = cx.build
    source = value.type
    if source.kind == SCALAR:
        return build.emit(device.MATRIX_FILL, type_, [build.convert(value, type_.element)])
    if not isinstance(source, CooperativeMatrix):
        return None
    if any([_differ(a, b) for a, b in zip(_shape(source), _shape(type_), strict=True)]):
        return None
    if source is type_:
        return value
    if source.element is type_.element:
        return None
    if type_.family == FLOAT:
        return build.emit(device.MATRIX_TO_FLOAT, type_, [value])
    if source.family == FLOAT:
        return build.emit(device.MATRIX_TO_INTEGER, type_, [value])
    if source.element.width != type_.element.width:
        resized = _interned(cx, scalar_of(source.family, type_.element.width), type_.parameters)
        value = build.emit(device.MATRIX_RESIZE, resized, [value])
    return value if value.type is type_ else build.emit(device.MATRIX_BITCAST, type_, [value])


def operate(cx: GlslContext, op: Op, a: Value, b: Value) -> Value | None:
    if a.type is b.type and a.type.kind == COOPERATIVE and op in _ARITHMETIC:
        return cx.build.emit(_ARITHMETIC[op], a.type, [a, b])
    matrix, factor = (b, a) if a.type.kind == SCALAR else (a, b)
    scalar = matrix.type.element
    if op is not ops.MULTIPLY or matrix.type.kind != COOPERATIVE:
        return None
    if factor.type is not scalar and conversion_cost(cx, factor.type, scalar) == IMPOSSIBLE:
        return None
    factor = cx.build.convert(factor, scalar)
    return cx.build.emit(device.MATRIX_SCALE, matrix.type, [matrix, factor])


def component(cx: GlslContext, matrix: Value, index: Value) -> Value:
    if not isinstance(matrix, MemoryPlace):
        matrix = places.spilled(cx.build, matrix, READ_ONLY)
    return _Component(matrix, cx.build.convert(index, U32))


def length(cx: GlslContext, type_: Type) -> Value:
    return cx.build.convert(cx.build.emit(device.MATRIX_LENGTH, U32, [Undefined(type_)]), I32)


def call(cx: GlslContext, name: str, node: tree.Call) -> Value:
    at = node.at
    places_taken = {"coopMatLoad": (0, 1), "coopMatStore": (1,)}.get(name, ())
    args = [
        cx.expression(argument) if position in places_taken else cx.value(argument)
        for position, argument in enumerate(node.arguments)
    ]
    if not cx.require(_ENABLED, at, f"'{name}'") or any([a.type.traits & HAS_POISON for a in args]):
        return POISONED
    least, most = FUNCTIONS[name]
    if not least <= len(args) <= most:
        count = f"{least}" if least == most else f"{least} or {most}"
        return cx.fail(at, f"'{name}' takes {count} arguments, not {len(args)}")
    cx.build.at = at
    return _transfer(cx, name, args, at) if places_taken else _multiply_add(cx, args, at)


def _transfer(cx: GlslContext, name: str, args: list[Value], at: i64) -> Value:
    """A load or a store: the matrix, an array, the first element, the stride and the layout."""
    build = cx.build
    matrix, array, first, stride, layout = args
    is_load = name == "coopMatLoad"
    if matrix.type.kind != COOPERATIVE:
        return cx.fail(at, f"argument 1 of '{name}' must be a cooperative matrix")
    held = array.type.element
    if array.type.kind != ARRAY or held.kind > VECTOR or held.family == BOOLEAN:
        return cx.fail(at, f"argument 2 of '{name}' must be an array of numbers or of vectors")
    if not isinstance(array, MemoryPlace) or storage_of(array.root) not in _SHARED_MEMORY:
        return cx.fail(at, f"argument 2 of '{name}' must be in a buffer, or 'shared'")
    if array.qualifiers & (WRITE_ONLY if is_load else READ_ONLY):
        return cx.fail(at, f"argument 2 of '{name}' is '{'write' if is_load else 'read'}only'")
    first = implicitly(cx, first, U32, at, "the first element")
    stride = implicitly(cx, stride, U32, at, "the stride")
    if POISONED in (first, stride):
        return POISONED
    is_unknown = isinstance(layout, Constant) and layout.number not in (0, 1)
    if layout.type is not I32 or not is_constant_in(layout, cx.options.target.spirv) or is_unknown:
        return cx.fail(at, "the layout must be a constant 'gl_CooperativeMatrixLayout...'")
    pointer = MemoryPlace(held, array.root, array.qualifiers, array, first).pointer(build)
    if not is_load:
        return build.emit(device.MATRIX_STORE, VOID, [pointer, matrix, layout, stride])
    target = writable(cx, matrix, at, "pass for output")
    if target is None:
        return POISONED
    target.store(build, build.emit(device.MATRIX_LOAD, matrix.type, [pointer, layout, stride]))
    return NOTHING


def _multiply_add(cx: GlslContext, args: list[Value], at: i64) -> Value:
    shapes: list[list[object]] = []
    flags = 0
    for position, role in enumerate(["A", "B", "Accumulator"]):
        type_ = args[position].type
        if not isinstance(type_, CooperativeMatrix) or _differ(_shape(type_)[_USE], position):
            text = f"argument {position + 1} must be a cooperative matrix of 'gl_MatrixUse{role}'"
            return cx.fail(at, text)
        shapes.append(_shape(type_))
        # The accumulator's sign is the result's too, which has the next bit.
        flags |= (1, 2, 12)[position] if type_.family == SIGNED else 0
    a, b, c = shapes
    for one, other in ((a[_COLUMNS], b[_ROWS]), (a[_ROWS], c[_ROWS]), (b[_COLUMNS], c[_COLUMNS])):
        if _differ(one, other):
            return cx.fail(at, "'coopMatMulAdd' needs matrices of M by K, K by N, and M by N")
    for extra in args[3:]:
        if not isinstance(extra, Constant) or extra.type is not I32 or extra.integer & ~_SATURATING:
            return cx.fail(at, "argument 4 must be 0 or 'gl_MatrixOperandsSaturatingAccumulation'")
        flags |= extra.integer
    return cx.build.emit(device.MATRIX_MULTIPLY_ADD, args[2].type, args[:3], flags)
