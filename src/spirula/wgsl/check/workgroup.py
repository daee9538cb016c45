"""Zeroes workgroup variables at the start of a shader, with its invocations sharing the work."""

from __future__ import annotations

from typing import Final

from spirula.front import places
from spirula.front.places import Place
from spirula.ir import codes, ops
from spirula.ir.builder import Builder
from spirula.ir.types import ATOMIC, HAS_ARRAY, U32, Array, Struct
from spirula.ir.values import Constant, Global, Value, zero
from spirula.wgsl.builtins.pointers import synchronize

_DEEPEST_SPLIT: Final = 3


def zero_workgroup(build: Builder, variables: list[Global], index: Value, size: Value) -> None:
    """`index` is this invocation's, among the `size` of the workgroup."""
    pieces: list[Value] = [places.at_pointer(variable) for variable in variables]
    for _ in range(_DEEPEST_SPLIT):
        pieces = [part for piece in pieces for part in _split(build, piece)]
    outer = build.block
    for piece in pieces:
        _zero(build, piece, index, size)
        build.block = outer
    synchronize(build, codes.SEMANTICS_WORKGROUP_MEMORY)


def _split(build: Builder, piece: Value) -> list[Value]:
    """The members of a structure that holds arrays, since those can be shared out."""
    if isinstance(piece.type, Struct) and piece.type.traits & HAS_ARRAY:
        return [places.member(build, piece, member) for member in range(piece.type.count)]
    return [piece]


def _zero(build: Builder, piece: Value, index: Value, size: Value) -> None:
    lengths: list[Value] = []
    count: Value = build.uint(1)
    type_ = piece.type
    while isinstance(type_, Array):
        lengths.append(build.convert(type_.length or build.uint(type_.count), U32))
        count = build.binary(ops.MULTIPLY, count, lengths[-1])
        type_ = type_.element
    whole_rounds = build.binary(ops.DIVIDE, build.binary(ops.SUBTRACT, count, build.uint(1)), size)
    if not isinstance(whole_rounds, Constant) or whole_rounds.number > 0:
        build.block, round_ = build.counted_loop(build.binary(ops.ADD, whole_rounds, build.uint(1)))
        index = build.binary(ops.ADD, build.binary(ops.MULTIPLY, round_, size), index)
    build.block = build.if_(build.compare(ops.LESS, index, count)).then
    for position, length in enumerate(lengths):
        if position == len(lengths) - 1:
            piece = places.element(build, piece, index)
        else:
            piece = places.element(build, piece, build.binary(ops.REMAINDER, index, length))
            index = build.binary(ops.DIVIDE, index, length)
    assert isinstance(piece, Place)
    piece.store(build, zero(type_.element if type_.kind == ATOMIC else type_))
