"""The words that may stand before a type, one bit each."""

from typing import Final

CONST: Final = 1 << 0
STATIC: Final = 1 << 1
UNIFORM: Final = 1 << 2
GROUP_SHARED: Final = 1 << 3
IN: Final = 1 << 4
OUT: Final = 1 << 5
ROW_MAJOR: Final = 1 << 6
COLUMN_MAJOR: Final = 1 << 7
PRECISE: Final = 1 << 8
COHERENT: Final = 1 << 9
UNSIGNED: Final = 1 << 10
EXTERN: Final = 1 << 11
IGNORED: Final = 1 << 12

NO_INTERPOLATION: Final = 1 << 13
NO_PERSPECTIVE: Final = 1 << 14
CENTROID: Final = 1 << 15
SAMPLE: Final = 1 << 16
LINEAR: Final = 1 << 17
INTERPOLATION: Final = NO_INTERPOLATION | NO_PERSPECTIVE | CENTROID | SAMPLE | LINEAR

POINT: Final = 1 << 18
LINE: Final = 1 << 19
TRIANGLE: Final = 1 << 20
LINE_ADJACENT: Final = 1 << 21
TRIANGLE_ADJACENT: Final = 1 << 22
PRIMITIVE: Final = POINT | LINE | TRIANGLE | LINE_ADJACENT | TRIANGLE_ADJACENT

VERTICES: Final = 1 << 23
INDICES: Final = 1 << 24
PRIMITIVES: Final = 1 << 25
PAYLOAD: Final = 1 << 26
MESH_BOUND: Final = VERTICES | INDICES | PRIMITIVES | PAYLOAD

# No word says these: they come with the types of those names, which are otherwise plain arrays.
INPUT_PATCH: Final = 1 << 27
OUTPUT_PATCH: Final = 1 << 28

KEYWORDS: Final[dict[str, int]] = {
    "const": CONST,
    "static": STATIC,
    "uniform": UNIFORM,
    "groupshared": GROUP_SHARED,
    "in": IN,
    "out": OUT,
    "inout": IN | OUT,
    "row_major": ROW_MAJOR,
    "column_major": COLUMN_MAJOR,
    "unsigned": UNSIGNED,
    "extern": EXTERN,
    "nointerpolation": NO_INTERPOLATION,
    "noperspective": NO_PERSPECTIVE,
    "inline": IGNORED,
    "export": IGNORED,
    "volatile": IGNORED,
    "snorm": IGNORED,
    "unorm": IGNORED,
    "typename": IGNORED,
}

CONTEXTUAL: Final = {
    "precise": PRECISE,
    "globallycoherent": COHERENT,
    "reordercoherent": COHERENT,
    "shared": IGNORED,
    "center": IGNORED,
    "centroid": CENTROID,
    "sample": SAMPLE,
    "linear": LINEAR,
    "point": POINT,
    "line": LINE,
    "triangle": TRIANGLE,
    "lineadj": LINE_ADJACENT,
    "triangleadj": TRIANGLE_ADJACENT,
    "vertices": VERTICES,
    "indices": INDICES,
    "primitives": PRIMITIVES,
    "payload": PAYLOAD,
}
"""Modifiers before another word, and names anywhere else."""

WORDS: Final = KEYWORDS | CONTEXTUAL

_OF_PARAMETERS: Final = IN | OUT | PRIMITIVE | MESH_BOUND
NOT_ON_PARAMETERS: Final = STATIC | EXTERN
NOT_ON_FIELDS: Final = _OF_PARAMETERS | GROUP_SHARED | EXTERN
NOT_ON_GLOBALS: Final = _OF_PARAMETERS
NOT_ON_LOCALS: Final = NOT_ON_FIELDS | INTERPOLATION | UNIFORM
