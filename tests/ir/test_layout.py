import pytest

from spirula.ir import layout as rules
from spirula.ir.module import Module
from spirula.ir.types import BOOL, F16, F32, F64, I32, U32, Member, Struct, matrix, vector

VEC2, VEC3, VEC4 = (vector(F32, count) for count in (2, 3, 4))


def struct(*types):
    return Struct("S", [Member(f"m{n}", type_) for n, type_ in enumerate(types)])


@pytest.mark.parametrize(
    ("rule", "strides", "last"),
    [(rules.STD140, (32, 160, 480), 976), (rules.STD430, (16, 96, 288), 592)],
)
def test_every_dimension_has_its_own_stride(rule, strides, last):
    module = Module()
    inner = struct(vector(U32, 3), module.array(matrix(F32, 2, 2), 4), U32)
    block = module.layouts(rule).of(struct(I32, module.array(module.array(inner, 3), 2), VEC2))
    outer = block.parts[1]
    row = outer.parts[0]
    assert (row.parts[0].parts[1].stride, row.stride, outer.stride) == strides
    assert block.offsets[2] == last


@pytest.mark.parametrize(
    ("rule", "offsets", "size"),
    [
        (rules.STD140, [0, 16, 32, 48, 80], 96),
        (rules.STD430, [0, 16, 32, 40, 48], 64),
        (rules.RELAXED_STD140, [0, 4, 16, 32, 64], 80),
        (rules.RELAXED_STD430, [0, 4, 16, 24, 32], 48),
        (rules.SCALAR_LAYOUT, [0, 4, 16, 24, 32], 36),
        (rules.DIRECT3D_CONSTANTS, [0, 4, 16, 32, 52], 56),
        (rules.DIRECT3D_STRUCTURED, [0, 4, 16, 24, 32], 36),
    ],
)
def test_each_rule_places_members(rule, offsets, size):
    module = Module()
    layout = module.layouts(rule).of(struct(F32, VEC3, VEC2, module.array(F32, 2), BOOL))
    assert (layout.offsets, layout.size) == (offsets, size)


def test_a_relaxed_vector_never_straddles_sixteen_bytes():
    layouts = Module().layouts(rules.RELAXED_STD430)
    assert layouts.of(struct(VEC2, VEC3)).offsets == [0, 16]
    assert layouts.of(struct(F16, vector(F16, 4))).offsets == [0, 2]
    assert layouts.of(struct(F64, vector(F64, 3))).offsets == [0, 16]


def test_majorness_is_inherited_unless_a_member_says_otherwise():
    inner = struct(matrix(F32, 2, 3), matrix(F32, 2, 3))
    inner.members[1].row_major = False
    inherited, own = Module().layouts(rules.STD430).of(struct(inner), True).parts[0].parts
    assert (inherited.row_major, inherited.stride, inherited.size) == (True, 8, 24)
    assert (own.row_major, own.stride, own.size) == (False, 16, 32)
    assert inherited.offset_of(1) + inherited.part(1).offset_of(2) == 4 + 2 * 8


def test_offsets_alignments_and_sizes_from_the_source():
    block = struct(F32, F32, F32, F32)
    block.members[1].offset = 20
    block.members[2].alignment = 32
    block.members[2].size = 12
    layout = Module().layouts(rules.WGSL_LAYOUT).of(block)
    assert (layout.offsets, layout.alignment, layout.size) == ([0, 20, 32, 44], 32, 64)


def test_an_overlap_is_found_in_any_order():
    block = struct(F32, VEC4)
    block.members[0].offset = 8
    block.members[1].offset = 0
    assert Module().layouts(rules.STD430).of(block).first_overlap() == 0


def test_a_huge_array_neither_overflows_nor_costs_anything():
    module = Module()
    type_ = VEC4
    for _ in range(5):
        type_ = module.array(type_, 2**31 - 1)
    assert module.layouts(rules.STD140).of(type_).size > 2**32


def test_equal_questions_get_one_layout():
    module = Module()
    array = module.array(VEC3, 2)
    layouts = module.layouts(rules.STD140)
    assert layouts.of(array) is layouts.of(module.array(VEC3, 2), row_major=True)
    assert layouts.of(array) is not module.layouts(rules.STD430).of(array)
