"""What a builtin function needs of uniformity and what it gives, as bits."""

from typing import Final

from mypy_extensions import i64

# Uniformity is judged across the workgroup (or the draw), and again across the subgroup.
# With one of these bits, a call must be in control flow that is uniform at that scope.
WORKGROUP: Final[i64] = 1
SUBGROUP: Final[i64] = 2
SCOPES: Final[i64] = WORKGROUP | SUBGROUP

VARYING_SHIFT: Final[i64] = 2
"""A scope, shifted by this much, says that the result may vary within it."""
VARIES: Final[i64] = SCOPES << VARYING_SHIFT
FILTERABLE: Final[i64] = 16
"""A `diagnostic` filter can lift the requirement."""
LAST_ARGUMENT: Final[i64] = 32
"""The last argument must be uniform too."""

BARRIER: Final[i64] = WORKGROUP
DERIVATIVE: Final[i64] = WORKGROUP | FILTERABLE | VARIES
SUBGROUP_EXCHANGE: Final[i64] = SUBGROUP | FILTERABLE | VARIES
SUBGROUP_CONSENSUS: Final[i64] = SUBGROUP | FILTERABLE | WORKGROUP << VARYING_SHIFT
