"""The loop attributes that GLSL has besides those that it shares with HLSL."""

from __future__ import annotations

from typing import Final

from spirula.cfamily.tree import Attribute
from spirula.glsl.context import GlslContext
from spirula.ir import codes
from spirula.ir.types import is_integer
from spirula.ir.values import Constant, Loop

# The hints that take a number, in the order of SPIR-V's operands.
_COUNTED_HINTS: Final = {
    "dependency_length": codes.LOOP_DEPENDENCY_LENGTH,
    "min_iterations": codes.LOOP_MIN_ITERATIONS,
    "max_iterations": codes.LOOP_MAX_ITERATIONS,
    "iteration_multiple": codes.LOOP_ITERATION_MULTIPLE,
    "peel_count": codes.LOOP_PEEL_COUNT,
    "partial_count": codes.LOOP_PARTIAL_COUNT,
}


def add_hint(cx: GlslContext, loop: Loop, attribute: Attribute) -> None:
    version = cx.options.target.spirv
    if attribute.name == "dependency_infinite" and version >= 11:
        loop.literal |= codes.LOOP_DEPENDENCY_INFINITE
    bit = _COUNTED_HINTS.get(attribute.name)
    if bit is None:
        return
    count = cx.value(attribute.arguments[0]) if len(attribute.arguments) == 1 else None
    if not isinstance(count, Constant) or not is_integer(count.type) or count.integer < 1:
        text = f"'{attribute.name}' is ignored: it takes one positive constant"
        cx.report.warning(attribute.at, text, "ignored-attributes")
    elif version >= (11 if bit == codes.LOOP_DEPENDENCY_LENGTH else 14) and not loop.literal & bit:
        earlier = [
            other for other in _COUNTED_HINTS.values() if other < bit and loop.literal & other
        ]
        loop.hints = loop.hints or []
        loop.hints.insert(len(earlier), count.integer & 0x7FFF_FFFF)
        loop.literal |= bit
