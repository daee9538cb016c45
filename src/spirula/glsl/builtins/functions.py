"""GLSL's builtin functions, but for those on images, which `textures` has."""

from __future__ import annotations

from typing import Final

from spirula.front.builtins import Table
from spirula.glsl.builtins import mathematics, rays, stages, subgroups, synchronization

FUNCTIONS: Final = Table(rays.TYPES)

mathematics.add_rows(FUNCTIONS)
stages.add_rows(FUNCTIONS)
synchronization.add_rows(FUNCTIONS)
subgroups.add_rows(FUNCTIONS)
rays.add_rows(FUNCTIONS)
