"""The values of SPIR-V's numeric literals."""

import struct

from spirula.ir import codes
from spirula.spirv.reader import Instruction

# For each width of an IEEE float: its code in `struct`, and the bits of its fraction.
_FLOATS = {16: ("e", 10), 32: ("f", 23), 64: ("d", 52)}


def is_plain(type_: Instruction) -> bool:
    """Whether the type is an integer or an IEEE float, and not bfloat16 or the like."""
    return type_.opcode == codes.OP_TYPE_INT or (
        len(type_.words) == 1 and type_.words[0] in _FLOATS
    )


def wrapped(bits: int, width: int, signed: bool) -> int:
    bits &= (1 << width) - 1
    return bits - (1 << width) if signed and bits >> (width - 1) else bits


def value_of(type_: Instruction, bits: int) -> int | float:
    """A literal's value. That of a float which is not IEEE's is its bits."""
    width = type_.words[0]
    if type_.opcode == codes.OP_TYPE_INT or not is_plain(type_):
        return wrapped(bits, width, type_.opcode == codes.OP_TYPE_INT and any(type_.words[1:2]))
    data = wrapped(bits, width, False).to_bytes(width // 8, "little")
    return float(struct.unpack(f"<{_FLOATS[width][0]}", data)[0])


def spell(type_: Instruction, bits: int) -> str:
    """Text from which spirv-as makes exactly these bits."""
    if not is_plain(type_):
        return f"!{bits:#x}"
    value = value_of(type_, bits)
    if isinstance(value, int):
        return str(value)
    width = type_.words[0]
    fraction_bits = _FLOATS[width][1]
    top_exponent = (1 << (width - 1 - fraction_bits)) - 1
    exponent, fraction = bits >> fraction_bits & top_exponent, bits & (1 << fraction_bits) - 1
    if exponent == top_exponent:  # Infinity or NaN.
        sign = "-" * (bits >> (width - 1) & 1)
        digits = f"{fraction << (52 - fraction_bits):013x}".rstrip("0")
        return f"{sign}0x1{'.' * bool(digits)}{digits}p+{top_exponent // 2 + 1}"
    if exponent == 0 and fraction:  # Subnormal.
        return value.hex()
    return (_shortest_single(value) if width == 32 else repr(value)).removesuffix(".0")


def _shortest_single(value: float) -> str:
    exact = struct.pack("<f", value)
    for digits in (6, 7, 8):
        text = f"{value:.{digits}g}"
        if abs(value) < 3e38 and struct.pack("<f", float(text)) == exact:
            return text
    return f"{value:.9g}"
