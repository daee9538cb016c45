"""Write src/spirula/ir/codes.py from the SPIR-V grammar.

Usage: python scripts/generate_codes.py FOLDER

FOLDER holds spirv.core.grammar.json, as include/spirv/unified1 of spirv-headers does.
"""

import json
import re
import sys
from pathlib import Path

OUTPUT = Path(__file__).parent.parent / "src/spirula/ir/codes.py"

PREFIXES = {
    "Capability": "CAPABILITY",
    "Decoration": "DECORATION",
    "BuiltIn": "BUILTIN",
    "StorageClass": "STORAGE",
    "ExecutionModel": "MODEL",
    "ExecutionMode": "MODE",
    "AddressingModel": "ADDRESSING",
    "MemoryModel": "MEMORY_MODEL",
    "SourceLanguage": "SOURCE",
    "Dim": "DIM",
    "ImageFormat": "FORMAT",
    "ImageOperands": "IMAGE_OPERAND",
    "Scope": "SCOPE",
    "MemorySemantics": "SEMANTICS",
    "MemoryAccess": "ACCESS",
    "GroupOperation": "GROUP",
    "LoopControl": "LOOP",
    "SelectionControl": "SELECTION",
    "FunctionControl": "FUNCTION",
    "FPRoundingMode": "ROUNDING",
    "RayFlags": "RAY_FLAG",
    "PackedVectorFormat": "DOT",
}
FOREIGN_SUFFIXES = ("INTEL", "ALTERA", "ARM", "QCOM", "AMDX", "VALVE")
KERNEL_CAPABILITIES = {
    "Addresses",
    "DeviceEnqueue",
    "GenericPointer",
    "ImageBasic",
    "Kernel",
    "LiteralSampler",
    "NamedBarrier",
    "PipeStorage",
    "Pipes",
    "SubgroupDispatch",
}
VENDOR = re.compile(r"(?=(?:KHR|EXT|NV|AMD|GOOGLE)$)")
WORD_START = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z0-9])(?=[A-Z][a-z])")


def constant_name(name):
    """`OpImageRead` becomes `OP_IMAGE_READ`, and `OpFAdd` becomes `OP_F_ADD`."""
    parts = VENDOR.split(name.replace("BuiltIn", "Builtin"))
    return "_".join(WORD_START.sub("_", part) for part in parts).upper()


def serves_shaders(name, entry):
    capabilities = set(entry.get("capabilities", ()))
    kernel_only = capabilities and capabilities <= KERNEL_CAPABILITIES
    return not (kernel_only or name.endswith(FOREIGN_SUFFIXES))


def section(title, prefix, entries, name_key, value_key):
    yield f"\n# {title}"
    for entry in entries:
        name = entry[name_key]
        if serves_shaders(name, entry):
            yield f"{prefix}{constant_name(name)}: Final = {entry[value_key]}"


def lines(folder):
    core = json.loads((folder / "spirv.core.grammar.json").read_bytes())
    extended = json.loads((folder / "extinst.glsl.std.450.grammar.json").read_bytes())
    kinds = {kind["kind"]: kind for kind in core["operand_kinds"]}
    yield '"""The numbers of SPIR-V. Written by scripts/generate_codes.py: do not edit."""\n'
    yield "from typing import Final\n"
    yield f"MAGIC: Final = {core['magic_number']}"
    yield from section("Instructions", "", core["instructions"], "opname", "opcode")
    for kind, prefix in PREFIXES.items():
        yield from section(kind, f"{prefix}_", kinds[kind]["enumerants"], "enumerant", "value")
    yield from section("GLSL.std.450", "GLSL_", extended["instructions"], "opname", "opcode")


if __name__ == "__main__":
    OUTPUT.write_text("\n".join(lines(Path(sys.argv[1]))) + "\n")
