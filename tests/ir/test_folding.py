import math

import numpy as np
import pytest

from spirula.ir import ops
from spirula.ir.builder import Builder
from spirula.ir.folding import constant, fold, from_numbers, numbers_of
from spirula.ir.module import Module
from spirula.ir.specialization import default_of, is_constant_in
from spirula.ir.types import BOOL, F16, F32, I8, I32, I64, U8, U16, U32, U64, VOID, matrix, vector
from spirula.ir.values import Function, SpecConstant


@pytest.fixture
def build():
    return Builder(Module(), Function("f", VOID))


def folded(op, type_, *numbers):
    return fold(op, type_, [constant(type_, number) for number in numbers]).number


@pytest.mark.parametrize(
    ("op", "type_", "args", "result"),
    [
        (ops.ADD, I32, (2**31 - 1, 1), -(2**31)),
        (ops.SUBTRACT, U32, (0, 1), 2**32 - 1),
        (ops.MULTIPLY, U64, (2**63, 2), 0),
        (ops.NEGATE, I8, (-128,), -128),
        (ops.DIVIDE, I32, (-7, 2), -3),
        (ops.REMAINDER, I32, (-7, 2), -1),
        (ops.MODULO, I32, (-7, 2), 1),
        (ops.MODULO, F32, (-7.0, 2.0), 1.0),
        (ops.SHIFT_RIGHT, I32, (-8, 1), -4),
        (ops.SHIFT_RIGHT, U32, (2**31, 31), 1),
        (ops.SHIFT_LEFT, U8, (0x81, 1), 2),
        (ops.COMPLEMENT, U16, (1,), 0xFFFE),
        (ops.COUNT_BITS, I32, (-1,), 32),
        (ops.REVERSE_BITS, U32, (1,), 2**31),
        (ops.HIGHEST_BIT, I32, (-1,), -1),
        (ops.LOWEST_BIT, I32, (12,), 2),
        (ops.EXTRACT_BITS, I32, (0b1100, 2, 2), -1),
        (ops.EXTRACT_BITS, U32, (0b1100, 2, 2), 3),
        (ops.INSERT_BITS, U32, (0xFF, 0, 2, 3), 0xE3),
        (ops.ADD, F32, (2.0**24, 1.0), 2.0**24),
        (ops.MULTIPLY, F16, (300.0, 300.0), math.inf),
        (ops.DIVIDE, F32, (-1.0, 0.0), -math.inf),
        (ops.ROUND_EVEN, F32, (2.5,), 2.0),
        (ops.FRACT, F32, (-0.25,), 0.75),
        (ops.SMOOTH_STEP, F32, (0.0, 2.0, 0.5), 0.15625),
    ],
)
def test_scalars_fold_as_a_device_computes(op, type_, args, result):
    assert folded(op, type_, *args) == result


def test_what_is_undefined_is_not_a_number():
    assert math.isnan(folded(ops.SQRT, F32, -1.0))
    assert math.isnan(folded(ops.DIVIDE, F32, 0.0, 0.0))


def test_zero_keeps_its_sign():
    assert math.copysign(1, folded(ops.NEGATE, F32, 0.0)) == -1
    assert math.copysign(1, folded(ops.CEIL, F32, -0.5)) == -1


@pytest.mark.parametrize(
    ("source", "number", "target", "result"),
    [
        (F32, -1.9, I32, -1),
        (F32, 1e20, I32, 2**31 - 1),
        (I32, -1, U64, 2**64 - 1),
        (U32, 2**32 - 1, I64, 2**32 - 1),
        (I32, 2**24 + 1, F32, 2.0**24),
        (F32, 0.5, BOOL, 1),
    ],
)
def test_conversions(build, source, number, target, result):
    assert build.convert(constant(source, number), target).number == result


def test_linear_algebra_agrees_with_numpy(build):
    random = np.random.default_rng(7)
    a, b, square = (
        random.integers(-5, 6, shape).astype(float) for shape in [(3, 2), (4, 3), (3, 3)]
    )

    def columns(array):
        return from_numbers(matrix(F32, *array.shape), array.ravel().tolist())

    assert numbers_of(build.product(columns(a), columns(b))) == (b @ a).ravel().tolist()
    assert numbers_of(build.transpose(columns(a))) == a.T.ravel().tolist()
    inverse = fold(ops.INVERSE, matrix(F32, 3, 3), [columns(square)])
    assert numbers_of(inverse) == pytest.approx(np.linalg.inv(square).ravel().tolist(), rel=1e-6)
    assert build.block == []


def test_packing_and_bitcasts(build):
    halves = from_numbers(vector(F32, 2), [1.0, -2.0])
    assert fold(ops.PACK_HALF_2X16, U32, [halves]).number == 0xC000_3C00
    assert fold(ops.PACK_SNORM_2X16, U32, [halves]).number == 0x8001_7FFF
    assert build.bitcast(halves, U64).number == 0xC000_0000_3F80_0000


def test_the_bits_of_a_nan_are_left_to_the_device(build):
    build.bitcast(constant(U32, 0x7FC0_0001), F32)
    assert [instruction.op for instruction in build.block] == [ops.BITCAST]


def test_specialized_operations_know_their_default_and_their_first_version(build):
    count = SpecConstant("count", 0, constant(U16, 6))
    doubled = build.binary(ops.MULTIPLY, count, constant(U16, 2))
    widened = build.convert(doubled, U32)
    halved = build.binary(ops.DIVIDE, build.convert(widened, F32), constant(F32, 8))
    assert [default_of(value).number for value in (doubled, widened, halved)] == [12, 12, 1.5]
    assert [is_constant_in(value, 13) for value in (doubled, widened)] == [True, False]
    assert [is_constant_in(value, 16) for value in (widened, halved)] == [True, False]
    assert build.block == []
