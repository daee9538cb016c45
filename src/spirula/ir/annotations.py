"""What a variable or a struct member says about itself besides its type."""

from __future__ import annotations

from typing import Final, final

from mypy_extensions import i64, mypyc_attr

UNSET: Final = -1

# Qualifiers of stage inputs and outputs.
FLAT: Final = 1 << 0
NO_PERSPECTIVE: Final = 1 << 1
CENTROID: Final = 1 << 2
SAMPLE: Final = 1 << 3
PATCH: Final = 1 << 4
INVARIANT: Final = 1 << 5
PER_PRIMITIVE: Final = 1 << 6
PER_VERTEX: Final = 1 << 7

# Qualifiers of memory.
READ_ONLY: Final = 1 << 8
WRITE_ONLY: Final = 1 << 9
RESTRICT: Final = 1 << 10
VOLATILE: Final = 1 << 11
COHERENT: Final = 1 << 12
"""Among the queue family, unless one of the next four names another scope."""
DEVICE_COHERENT: Final = 1 << 13
WORKGROUP_COHERENT: Final = 1 << 14
SUBGROUP_COHERENT: Final = 1 << 15
SHADER_CALL_COHERENT: Final = 1 << 16
NON_PRIVATE: Final = 1 << 17
ANY_COHERENT: Final = (
    COHERENT | DEVICE_COHERENT | WORKGROUP_COHERENT | SUBGROUP_COHERENT | SHADER_CALL_COHERENT
)
MEMORY: Final = READ_ONLY | WRITE_ONLY | RESTRICT | VOLATILE | ANY_COHERENT | NON_PRIVATE

# Qualifiers of values. These three are also the bits of `Value.flags`.
RELAXED: Final = 1 << 18
PRECISE: Final = 1 << 19
NON_UNIFORM: Final = 1 << 20

QUALIFIER_NAMES: Final = {
    FLAT: "flat",
    NO_PERSPECTIVE: "no_perspective",
    CENTROID: "centroid",
    SAMPLE: "sample",
    PATCH: "patch",
    INVARIANT: "invariant",
    PER_PRIMITIVE: "per_primitive",
    PER_VERTEX: "per_vertex",
    READ_ONLY: "read_only",
    WRITE_ONLY: "write_only",
    RESTRICT: "restrict",
    VOLATILE: "volatile",
    COHERENT: "coherent",
    DEVICE_COHERENT: "device_coherent",
    WORKGROUP_COHERENT: "workgroup_coherent",
    SUBGROUP_COHERENT: "subgroup_coherent",
    SHADER_CALL_COHERENT: "shader_call_coherent",
    NON_PRIVATE: "non_private",
    RELAXED: "relaxed",
    PRECISE: "precise",
    NON_UNIFORM: "non_uniform",
}


@final
class Decoration:
    """A SPIR-V decoration that the compiler only passes on: one number, or one string."""

    def __init__(self, code: i64, number: i64 = UNSET, text: str = "") -> None:
        self.code = code
        self.number = number
        self.text = text


@final
@mypyc_attr(acyclic=True)
class Annotations:
    def __init__(self, qualifiers: i64 = 0) -> None:
        self.qualifiers = qualifiers
        self.builtin: i64 = UNSET
        self.location: i64 = UNSET
        self.component: i64 = UNSET
        self.index: i64 = UNSET
        """Which input of dual-source blending."""
        self.semantic = ""
        """HLSL's, for reflection. A module carries it only as one of `extra`."""
        self.extra: list[Decoration] | None = None

    def decorate(self, code: i64, number: i64 = UNSET, text: str = "") -> None:
        """It replaces an earlier one of its kind, since SPIR-V allows only one."""
        others = [other for other in self.extra or [] if other.code != code]
        self.extra = [*others, Decoration(code, number, text)]
