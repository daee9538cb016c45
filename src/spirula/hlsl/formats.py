"""The formats of storage images, by the names that `vk::image_format` takes."""

from typing import Final

from spirula.ir.types import FLOAT, SIGNED, UNSIGNED, Type

# In the order of SPIR-V's numbers.
_NAMES: Final = (
    "unknown rgba32f rgba16f r32f rgba8 rgba8snorm rg32f rg16f r11g11b10f r16f rgba16 rgb10a2 rg16 "
    "rg8 r16 r8 rgba16snorm rg16snorm rg8snorm r16snorm r8snorm rgba32i rgba16i rgba8i r32i rg32i "
    "rg16i rg8i r16i r8i rgba32ui rgba16ui rgba8ui r32ui rgb10a2ui rg32ui rg16ui rg8ui r16ui r8ui "
    "r64ui r64i"
)
FORMATS: Final = {name: code for code, name in enumerate(_NAMES.split())}
_CHANNELS: Final = [len(set(name.removesuffix("snorm")) & set("rgba")) for name in FORMATS]


def channel_count(format_: int) -> int:
    return _CHANNELS[format_]


def holds(name: str, scalar: Type) -> bool:
    """Whether an image of that format can be read as `scalar`s."""
    family = UNSIGNED if name.endswith("ui") else SIGNED if name.endswith("i") else FLOAT
    return name == "unknown" or (family == scalar.family and ("64" in name) == (scalar.width == 64))
