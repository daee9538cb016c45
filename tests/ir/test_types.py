import pytest

from spirula.ir import codes, types
from spirula.ir.module import Module
from spirula.ir.types import BOOL, F32, I32, U32


def test_the_six_subpass_inputs_are_distinct_and_interned():
    made = [types.subpass_input(s, ms) for s in (F32, I32, U32) for ms in (False, True)]
    assert len(set(made)) == 6
    assert made[3] is types.image(codes.DIM_SUBPASS_DATA, I32, multisampled=True, storage=True)


@pytest.mark.parametrize(
    ("dim", "sampled", "properties"),
    [
        (codes.DIM_SUBPASS_DATA, F32, {"storage": True, "arrayed": True}),
        (codes.DIM_SUBPASS_DATA, F32, {}),
        (codes.DIM_3D, F32, {"arrayed": True}),
        (codes.DIM_CUBE, F32, {"multisampled": True}),
        (codes.DIM_2D, F32, {"storage": True, "depth": True}),
        (codes.DIM_2D, BOOL, {}),
    ],
)
def test_images_that_do_not_exist(dim, sampled, properties):
    assert types.image(dim, sampled, **properties) is None


def test_arrays_belong_to_their_module():
    module = Module()
    assert module.array(F32, 3) is module.array(F32, 3)
    assert module.array(F32, 3) is not Module().array(F32, 3)


def test_traits_reach_through_arrays_and_structs():
    inner = types.Struct("Inner", [types.Member("flag", BOOL), types.Member("small", types.U8)])
    outer = Module().array(inner, 0)
    wanted = types.HAS_BOOL | types.HAS_8_BIT | types.HAS_RUNTIME_ARRAY
    assert outer.traits & wanted == wanted
    assert not outer.traits & types.HAS_MATRIX
