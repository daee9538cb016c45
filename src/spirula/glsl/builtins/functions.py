"""GLSL's builtin functions, but for those on images, which `textures` has."""

from __future__ import annotations

from typing import Final

from spirula.front.builtins import Table
from spirula.glsl.builtins import mathematics, rays, stages, subgroups, synchronization
from spirula.glsl.check.conversions import THREE_POSITIONS
from spirula.ir.types import ACCELERATION_STRUCTURE, RAY_QUERY

FUNCTIONS: Final = Table(
    {
        "accelerationStructure": ACCELERATION_STRUCTURE,
        "rayQuery": RAY_QUERY,
        "threePositions": THREE_POSITIONS,
    }
)

mathematics.add_rows(FUNCTIONS)
stages.add_rows(FUNCTIONS)
synchronization.add_rows(FUNCTIONS)
subgroups.add_rows(FUNCTIONS)
rays.add_rows(FUNCTIONS)
