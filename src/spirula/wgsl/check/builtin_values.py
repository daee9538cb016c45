"""The inputs and outputs that `@builtin` names."""

from __future__ import annotations

from typing import Final, final

from mypy_extensions import i64

from spirula.ir import codes
from spirula.ir.annotations import UNSET
from spirula.ir.types import BOOL, F32, U32, Type, vector
from spirula.wgsl import extensions
from spirula.wgsl.check.entities import COMPUTE, FRAGMENT, VERTEX
from spirula.wgsl.uniformity.traits import SCOPES, WORKGROUP


@final
class BuiltinValue:
    def __init__(
        self,
        code: i64,
        type_: Type,
        inputs: i64,
        outputs: i64 = 0,
        extension: str = "",
        varies: i64 = SCOPES,
    ) -> None:
        """`inputs` and `outputs` are sets of stages, and `varies` one of scopes of uniformity."""
        self.code = code
        self.type = type_
        self.inputs = inputs
        self.outputs = outputs
        self.extension = extension
        self.varies = varies


def _of_subgroups(code: i64, stages: i64, varies: i64) -> BuiltinValue:
    return BuiltinValue(code, U32, stages, 0, extensions.SUBGROUPS, varies)


_ID: Final = vector(U32, 3)

BUILTIN_VALUES: Final = {
    "vertex_index": BuiltinValue(codes.BUILTIN_VERTEX_INDEX, U32, VERTEX),
    "instance_index": BuiltinValue(codes.BUILTIN_INSTANCE_INDEX, U32, VERTEX),
    "clip_distances": BuiltinValue(
        codes.BUILTIN_CLIP_DISTANCE, F32, 0, VERTEX, extensions.CLIP_DISTANCES
    ),
    "position": BuiltinValue(codes.BUILTIN_POSITION, vector(F32, 4), FRAGMENT, VERTEX),
    "front_facing": BuiltinValue(codes.BUILTIN_FRONT_FACING, BOOL, FRAGMENT),
    "frag_depth": BuiltinValue(codes.BUILTIN_FRAG_DEPTH, F32, 0, FRAGMENT),
    "primitive_index": BuiltinValue(
        codes.BUILTIN_PRIMITIVE_ID, U32, FRAGMENT, 0, extensions.PRIMITIVE_INDEX
    ),
    "sample_index": BuiltinValue(codes.BUILTIN_SAMPLE_ID, U32, FRAGMENT),
    "sample_mask": BuiltinValue(codes.BUILTIN_SAMPLE_MASK, U32, FRAGMENT, FRAGMENT),
    "local_invocation_id": BuiltinValue(codes.BUILTIN_LOCAL_INVOCATION_ID, _ID, COMPUTE),
    "local_invocation_index": BuiltinValue(codes.BUILTIN_LOCAL_INVOCATION_INDEX, U32, COMPUTE),
    "global_invocation_id": BuiltinValue(codes.BUILTIN_GLOBAL_INVOCATION_ID, _ID, COMPUTE),
    "global_invocation_index": BuiltinValue(UNSET, U32, COMPUTE),
    "workgroup_id": BuiltinValue(codes.BUILTIN_WORKGROUP_ID, _ID, COMPUTE, varies=0),
    "workgroup_index": BuiltinValue(UNSET, U32, COMPUTE, varies=0),
    "num_workgroups": BuiltinValue(codes.BUILTIN_NUM_WORKGROUPS, _ID, COMPUTE, varies=0),
    "subgroup_invocation_id": _of_subgroups(
        codes.BUILTIN_SUBGROUP_LOCAL_INVOCATION_ID, FRAGMENT | COMPUTE, SCOPES
    ),
    "subgroup_size": _of_subgroups(codes.BUILTIN_SUBGROUP_SIZE, FRAGMENT | COMPUTE, 0),
    "subgroup_id": _of_subgroups(codes.BUILTIN_SUBGROUP_ID, COMPUTE, WORKGROUP),
    "num_subgroups": _of_subgroups(codes.BUILTIN_NUM_SUBGROUPS, COMPUTE, 0),
}
