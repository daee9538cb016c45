"""`vk::ext_builtin_input`, for the builtins that no semantic and no intrinsic reaches."""

from __future__ import annotations

from typing import Final, final

from mypy_extensions import i64

from spirula.cfamily.tree import Attribute
from spirula.front.places import Place
from spirula.hlsl.context import Checker
from spirula.hlsl.intrinsics.memory import WITH_GROUPS
from spirula.hlsl.intrinsics.pipelines import ON_RAY
from spirula.hlsl.syntax import modifiers
from spirula.ir import codes
from spirula.ir import types as ir
from spirula.ir.annotations import READ_ONLY
from spirula.ir.builder import Builder
from spirula.ir.types import F32, U32, Type, vector
from spirula.ir.values import POISONED, Value, zero
from spirula.options import stages

_OF_SUBGROUPS: Final = {
    codes.BUILTIN_NUM_SUBGROUPS: U32,
    codes.BUILTIN_SUBGROUP_ID: U32,
    **dict.fromkeys(
        range(codes.BUILTIN_SUBGROUP_EQ_MASK, codes.BUILTIN_SUBGROUP_LT_MASK + 1), vector(U32, 4)
    ),
}
_CORNERS: Final = codes.BUILTIN_HIT_TRIANGLE_VERTEX_POSITIONS_KHR
"""An array of three."""
_INPUTS: Final[dict[int, tuple[Type, list[str]]]] = {
    codes.BUILTIN_NUM_WORKGROUPS: (vector(U32, 3), WITH_GROUPS),
    codes.BUILTIN_POINT_COORD: (vector(F32, 2), [stages.FRAGMENT]),
    codes.BUILTIN_SAMPLE_POSITION: (vector(F32, 2), [stages.FRAGMENT]),
    codes.BUILTIN_PATCH_VERTICES: (U32, [stages.TESS_CONTROL, stages.TESS_EVALUATION]),
    codes.BUILTIN_CULL_MASK_KHR: (U32, ON_RAY),
    _CORNERS: (vector(F32, 3), [stages.ANY_HIT, stages.CLOSEST_HIT]),
    **{builtin: (type_, WITH_GROUPS) for builtin, type_ in _OF_SUBGROUPS.items()},
}


def declare(cx: Checker, attribute: Attribute, type_: Type, given: i64, at: i64) -> Value:
    builtin = cx.attribute_number(attribute)
    if not given & modifiers.STATIC or not given & modifiers.CONST:
        return cx.fail(at, f"'{attribute.name}' is for a 'static const' variable")
    if builtin not in _INPUTS:
        is_number = ir.without_arrays(type_).kind <= ir.MATRIX
        return _Input(cx, builtin, type_, type_) if is_number else cx.fail(at, _refusal(builtin))
    held = _INPUTS[builtin][0]
    if builtin == _CORNERS:
        held = cx.module.array(held, 3)
    is_signed_twin = ir.is_integer(held) and type_ is ir.with_scalar(held, ir.I32)
    if type_ is not held and not is_signed_twin:
        return cx.fail(at, f"this builtin is of type '{cx.spell(held)}'")
    return _Input(cx, builtin, type_, held)


def _refusal(builtin: int) -> str:
    return f"builtin {builtin} is not supported by 'vk::ext_builtin_input'"


@final
class _Input(Place):
    """What is wrong with its stage is a fault only where it is read."""

    def __init__(self, cx: Checker, builtin: int, type_: Type, held: Type) -> None:
        super().__init__(type_, POISONED, READ_ONLY)
        self._cx = cx
        self._builtin = builtin
        self._held = held

    def load(self, build: Builder) -> Value:
        cx, builtin = self._cx, self._builtin
        if builtin not in _INPUTS:
            cx.refuse_if_used(build.at, _refusal(builtin))
            return zero(self.type)
        cx.only_in(build.at, "this builtin", _INPUTS[builtin][1])
        if builtin in _OF_SUBGROUPS and cx.options.target.spirv < 13:
            cx.refuse_if_used(build.at, "this builtin needs Vulkan 1.1 or later as the target")
        return build.convert(build.load(cx.builtin_input(builtin, self._held)), self.type)
